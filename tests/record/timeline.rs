//! Moving about in a timeline.

use carom::record::Timeline;
use carom::{Command, Limits, Simulation, Strike, World};

use crate::runs::{Target, bits, gas, run, sample};

fn strike(ball: &str) -> Command {
    Command::Strike { ball: ball.into(), strike: Strike::new(1.0, 2.0) }
}

fn present(timeline: &Timeline) -> String {
    bits(&timeline.simulation().state())
}

#[test]
fn stepping_back_undoes_every_event_in_turn() {
    let mut timeline = Timeline::new(Simulation::new(&World::load("break").unwrap()));
    let mut history = Vec::new();
    loop {
        let before = present(&timeline);
        let Some(event) = timeline.step().unwrap() else { break };
        history.push((event, before));
    }
    assert!(history.len() > 100, "too short to pass a checkpoint");
    while let Some((event, before)) = history.pop() {
        assert_eq!(timeline.step_back().unwrap(), Some(event));
        assert_eq!(present(&timeline), before);
    }
    assert_eq!(timeline.step_back().unwrap(), None);
}

#[test]
fn one_balls_events_are_visited_in_both_directions() {
    let mut sim = Simulation::new(&gas());
    let id = sim.balls()[7].id().to_owned();
    let (_, _, mut events) = run(sim.clone(), Limits::default().until(40.0));
    events.retain(|event| event.balls().any(|ball| ball == 7));
    let mut timeline = Timeline::new(sim.clone());
    for event in &events {
        assert_eq!(timeline.next_event_of(&id, 40.0).unwrap(), Some(*event));
    }
    let last = present(&timeline);
    assert_eq!(timeline.next_event_of(&id, 40.0).unwrap(), None);

    assert_eq!(present(&timeline), last);

    timeline.seek(40.0).unwrap();
    for event in events.iter().rev() {
        assert_eq!(timeline.previous_event_of(&id).unwrap(), Some(*event));
    }
    assert_eq!(timeline.previous_event_of(&id).unwrap(), None);
    sim.run_until(events[0].time).unwrap();
    assert_eq!(present(&timeline), bits(&sim.state()));
}

#[test]
fn checkpoints_stay_within_the_budget() {
    let world = gas();
    let expected = bits(&Target::Time(123.0).reached(&world).state());
    for budget in [0, 50_000] {
        let mut timeline = Timeline::with_budget(Simulation::new(&world), budget);
        let limit = budget.max(timeline.memory());
        let heap = allocation_counter::measure(|| {
            while timeline.simulation().events() < 50_000 {
                timeline.step().unwrap();
                assert!(timeline.memory() <= limit);
            }
        });
        // The simulation's own buffers grow a little too.
        assert!(heap.bytes_current < budget as i64 + 60_000, "{heap:?}");
        assert!(timeline.memory() > budget / 3);
        timeline.seek(123.0).unwrap();
        assert_eq!(present(&timeline), expected);
    }
}

/// One tick moves every ball, so marks that came every so many events would be far apart.
#[test]
fn a_world_of_ticks_has_frequent_checkpoints() {
    let text = "profile = 'simple2d'\ntable.edges = 'open'\nphysics.collisions = false
        field = { step = 1, gravity = true }
        fill = [{ kind = 'lattice', columns = 20, rows = 20, spacing = 1, origin = [0, 0] }]";
    let mut timeline = Timeline::new(Simulation::new(&carom::World::from_toml(text).unwrap()));
    let first = timeline.memory();
    timeline.seek(100.0).unwrap();
    assert!((4 * first..20 * first).contains(&timeline.memory()), "{first}, {}", timeline.memory());
}

#[test]
fn commands_are_replayed_and_a_branch_forgets_the_later_ones() {
    let world = gas();
    let id = &world.balls()[0].id();
    let straight = |strikes: &[f64]| {
        let mut sim = Simulation::new(&world);
        for &time in strikes {
            sim.run_until(time).unwrap();
            sim.apply(strike(id)).unwrap();
        }
        sim.run_until(40.0).unwrap();
        bits(&sim.state())
    };
    let at_end = |timeline: &mut Timeline| {
        timeline.seek(0.0).unwrap();
        timeline.seek(40.0).unwrap();
        present(timeline)
    };
    let mut timeline = Timeline::new(Simulation::new(&world));
    for time in [5.0, 20.0] {
        timeline.seek(40.0).unwrap();
        timeline.seek(time).unwrap();
        assert_eq!(timeline.apply(strike(id)).unwrap().time, time);
    }
    assert_eq!(at_end(&mut timeline), straight(&[5.0, 20.0]));

    timeline.seek(10.0).unwrap();
    let mut branch = timeline.branch();
    assert!(timeline.apply(strike("nobody")).is_err());
    assert_eq!(at_end(&mut branch), straight(&[5.0]));
    assert_eq!(at_end(&mut timeline), straight(&[5.0, 20.0]));

    timeline.seek(12.0).unwrap();
    timeline.apply(strike(id)).unwrap();
    assert_eq!(at_end(&mut timeline), straight(&[5.0, 12.0]));
}

#[test]
fn places_outside_the_run_are_refused() {
    let mut timeline = Timeline::new(Target::Time(1.0).reached(&sample()));
    for time in [0.5, -1.0, f64::NAN, f64::INFINITY] {
        assert!(timeline.seek(time).unwrap_err().to_string().contains("no earlier than 1"));
    }
    assert!(timeline.seek_event(0).unwrap_err().to_string().contains("begins after"));
    assert!(timeline.seek_event(u64::MAX).unwrap_err().to_string().contains("ends with"));
    assert!(timeline.simulation().at_rest());
}

#[test]
fn the_events_of_an_unknown_ball_are_not_searched_for() {
    let mut timeline = Timeline::new(Simulation::new(&World::load("gas").unwrap()));
    assert!(timeline.next_event_of("typo", f64::INFINITY).is_err());
    assert!(timeline.previous_event_of("typo").is_err());
}
