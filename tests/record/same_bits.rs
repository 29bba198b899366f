//! Straight, sliced, restored, recorded and sought runs have the same bits.

use std::ops::ControlFlow::Continue;
use std::sync::Arc;

use carom::record::{Detail, Recorder, Recording, Timeline, Verdict};
use carom::{Ball, Command, Laws, Limits, Motion, Parameter, Simulation, Stop, Strike, Vec3};

use crate::runs::{
    Dice, Target, bits, every_scenario, gas, limits, record, record_from, run, sample,
};

#[test]
fn every_scenario_is_the_same_however_it_is_reached() {
    std::thread::scope(|threads| {
        for half in 0..2 {
            threads.spawn(move || reach_every_other_scenario(half));
        }
    });
}

fn reach_every_other_scenario(first: usize) {
    let mut dice = Dice::new(1);
    for (name, world) in every_scenario().into_iter().skip(first).step_by(2) {
        let (end, stop, events) = run(Simulation::new(&world), limits(&world));
        let mut recordings = [Detail::Full, Detail::Checkpoints]
            .map(|detail| Recording::from_bytes(record(&world, detail)).unwrap());
        let mut timeline = Timeline::with_budget(Simulation::new(&world), 40_000);
        for (turn, target) in dice.targets(&events, 12).into_iter().enumerate() {
            let straight = target.reached(&world);
            let expected = (bits(&straight.state()), straight.checkpoint());
            let same = |sim: &Simulation| (bits(&sim.state()), sim.checkpoint()) == expected;

            for recording in &mut recordings {
                match target {
                    Target::Time(time) => recording.seek(time).unwrap(),
                    Target::Event(number) => recording.seek_event(number).unwrap(),
                }
                assert_eq!(bits(&recording.state()), expected.0, "{name}: played to {target:?}");
            }
            assert!(same(&recordings[turn % 2].resume().unwrap()), "{name}: resumed at {target:?}");

            match target {
                Target::Time(time) => timeline.seek(time).unwrap(),
                Target::Event(number) => timeline.seek_event(number).unwrap(),
            }
            assert!(same(timeline.simulation()), "{name}: sought to {target:?}");

            let restored = Simulation::from_checkpoint(&expected.1).unwrap();
            let (restored, _, later) = run(restored, limits(&world));
            assert!(later == events[straight.events() as usize..], "{name}: from {target:?}");
            assert!(restored.checkpoint() == end.checkpoint(), "{name}: restored at {target:?}");
        }
        for recording in &mut recordings {
            assert_eq!(recording.verify(), Verdict::Same(end.events()), "{name}");
            recording.rewind().unwrap();
            let played: Vec<_> = std::iter::from_fn(|| recording.step().unwrap()).collect();
            assert!(played == events, "{name}");
            recording.seek_end().unwrap();
            assert_eq!(
                (bits(&recording.state()), recording.stop()),
                (bits(&end.state()), Some(stop))
            );
        }
    }
}

#[test]
fn a_run_that_is_sliced_and_restored_writes_the_bytes_of_a_straight_one() {
    let mut dice = Dice::new(2);
    for (name, world) in every_scenario() {
        let (_, _, events) = run(Simulation::new(&world), limits(&world));
        let mut sim = Simulation::new(&world);
        let mut recorder = Recorder::new(&sim, Vec::new()).unwrap();
        let mut go = |sim: &mut Simulation, limits| {
            let stop = sim.run_with(limits, |sim, event| {
                recorder.observe(sim, event).unwrap();
                Continue(())
            });
            stop.unwrap()
        };
        while let Some(next) = events.get(sim.events() as usize + dice.below(events.len() / 8 + 2))
        {
            let halfway = 0.5 * (sim.time() + next.time);
            go(&mut sim, Limits::default().until(halfway).max_events(events.len() as u64));
            let one_more = (sim.events() + 1).min(events.len() as u64);
            go(&mut sim, Limits::default().max_events(one_more));
            sim = Simulation::from_checkpoint(&sim.checkpoint()).unwrap();
        }
        let stop = go(&mut sim, limits(&world));
        assert!(recorder.finish(&sim, stop).unwrap() == record(&world, Detail::Full), "{name}");
    }
}

#[test]
fn live_commands_are_recorded_and_given_again() {
    let world = sample();
    let ball = Ball::new("guest", 0.02, 0.1, world.physics().clone());
    let commands = [
        (0.0, Command::Add { ball, motion: Motion::at_rest(Vec3::new(0.1, 0.9, 0.0)) }),
        (0.3, Command::Strike { ball: "guest".into(), strike: Strike::new(1.0, -0.3) }),
        (0.3, Command::Set { ball: None, parameter: Parameter::ECushion, value: 0.7 }),
        (
            1.0,
            Command::Set { ball: Some("guest".into()), parameter: Parameter::Radius, value: 0.019 },
        ),
        (1.2, Command::Remove { ball: "guest".into() }),
        (30.0, Command::SetVelocity { ball: "cue".into(), velocity: Vec3::x(), spin: Vec3::z() }),
    ];
    for detail in [Detail::Full, Detail::Checkpoints] {
        let mut sim = Simulation::new(&world);
        let mut recorder = Recorder::with_detail(&sim, Vec::new(), detail).unwrap();
        let mut states = Vec::new();
        for (time, command) in commands.clone() {
            // The first command goes before the world's own strike at the same instant.
            while time > 0.0
                && let Some(event) = sim.step_until(time).unwrap()
            {
                recorder.observe(&sim, &event).unwrap();
                states.push(sim.clone());
            }
            sim.apply(command).unwrap();
        }
        let pending = sim.checkpoint();
        let mut recording =
            Recording::from_bytes(recorder.finish(&sim, Stop::Time).unwrap()).unwrap();
        assert_eq!(recording.verify(), Verdict::Same(sim.events()));
        for state in states.iter().rev() {
            recording.seek_event(state.events()).unwrap();
            assert_eq!(bits(&recording.state()), bits(&state.state()));
            assert!(recording.resume().unwrap().checkpoint() == state.checkpoint());
        }

        // The last command has taken effect, and its event is still to come.
        let restored = Simulation::from_checkpoint(&pending).unwrap();
        let mut sequel =
            Recording::from_bytes(record_from(restored, Limits::default(), detail)).unwrap();
        let (end, _, events) = run(sim, Limits::default());
        assert_eq!(sequel.verify(), Verdict::Same(events.len() as u64));
        assert_eq!(bits(&sequel.state()), bits(&end.state()));
    }
}

#[test]
fn a_run_under_its_own_laws_plays_without_them_and_resumes_only_with_them() {
    struct Sticky;
    impl Laws for Sticky {
        fn cue_impact(&self, _: &Ball, motion: &mut Motion, strike: &Strike) {
            motion.velocity.x = 0.1 * strike.speed;
        }
    }
    let start = || Simulation::with_laws(&sample(), Arc::new(Sticky));
    let expected = bits(&run(start(), Limits::default()).0.state());
    let mut recording =
        Recording::from_bytes(record_from(start(), Limits::default(), Detail::Full)).unwrap();
    assert!(recording.resume().unwrap_err().to_string().contains("laws of its own"));
    recording.seek_end().unwrap();
    assert_eq!(bits(&recording.state()), expected);

    let mut recording = recording.with_laws(Arc::new(Sticky));
    assert!(matches!(recording.verify(), Verdict::Same(_)));
    recording.rewind().unwrap();
    assert_eq!(bits(&run(recording.resume().unwrap(), Limits::default()).0.state()), expected);

    let mut timeline = Timeline::new(start());
    timeline.seek(1.0).unwrap();
    timeline.seek_event(0).unwrap();
    assert_eq!(bits(&run(timeline.simulation().clone(), Limits::default()).0.state()), expected);
}

#[test]
fn the_recorder_holds_no_more_memory_as_the_run_grows() {
    let peak = |events| {
        let mut sim = Simulation::new(&gas());
        let heap = allocation_counter::measure(|| {
            let mut recorder = Recorder::new(&sim, std::io::sink()).unwrap();
            while sim.events() < events {
                let event = sim.step().unwrap().unwrap();
                recorder.observe(&sim, &event).unwrap();
            }
        });
        heap.bytes_max
    };
    let (short, long) = (peak(30_000), peak(200_000));
    assert!(long < short + short / 10, "{short} bytes, then {long}");
}
