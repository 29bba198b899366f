//! Goals that know the order of events, alternatives and groups; and shots that stop early.

use std::f64::consts::FRAC_PI_2;

use carom::shot::{Outcome, Shooter};
use carom::{EventKind, Strike, World};

use super::{R, assert_refused, table};

fn carom() -> Shooter {
    let text = "table.preset = 'carom'
        ball = [{ id = 'cue', position = [0.9, 0.5] }, { id = 'red', position = [1.1, 0.4] },
                { id = 'yellow', position = [0.3, 0.25] }]";
    Shooter::new(&World::from_toml(text).unwrap(), "cue").unwrap()
}

fn sweep(count: u32) -> Vec<Strike> {
    (0..count).map(|k| Strike::new(2.5, -0.75 + 0.6 * f64::from(k) / f64::from(count))).collect()
}

/// What the cue ball met, from the engine's own events: `c` for a cushion, or a ball's initial.
fn story(shooter: &Shooter, strike: Strike) -> String {
    let mut sim = shooter.simulation().clone();
    sim.strike("cue", strike).unwrap();
    let events = std::iter::from_fn(|| sim.step().unwrap()).filter(|event| event.ball == Some(0));
    let letters = events.filter_map(|event| match event.kind {
        EventKind::Cushion => Some('c'),
        EventKind::BallBall => Some(if event.balls().any(|ball| ball == 1) { 'r' } else { 'y' }),
        _ => None,
    });
    letters.collect()
}

#[test]
fn before_and_then_follow_the_engines_events() {
    let (shooter, strikes) = (carom(), sweep(600));
    let goals = [
        "3 cushions before hit 2 balls",
        "hit red, hit yellow, 3 cushions",
        "hit yellow then 2 cushions",
    ];
    let [point, unordered, then] = goals.map(|text| shooter.goal(text).unwrap());
    let (mut points, mut false_points) = (0, 0);
    for (outcome, &strike) in shooter.batch(&strikes).unwrap().iter().zip(&strikes) {
        let story = story(&shooter, strike);
        let cushions = |part: &str| part.matches('c').count();
        let second = story.find('r').zip(story.find('y')).map(|(red, yellow)| red.max(yellow));
        let is_point = second.is_some_and(|second| cushions(&story[..second]) >= 3);
        assert_eq!(point.met(outcome), is_point, "{story}");
        assert_eq!(
            then.met(outcome),
            story.split_once('y').is_some_and(|(_, rest)| cushions(rest) >= 2)
        );
        points += u32::from(is_point);
        false_points += u32::from(unordered.met(outcome) && !is_point);
    }
    assert!(points > 0 && false_points > 0, "{points} {false_points}");
}

#[test]
fn stopping_early_changes_no_answer() {
    let (shooter, strikes) = (carom(), sweep(150));
    let outcomes = shooter.batch(&strikes).unwrap();
    for text in [
        "hit red first, no hit yellow",
        "cushion before hit red or hit yellow",
        "not hit red then 4 cushions",
        "hit yellow or leave red within 80cm of 2 1",
    ] {
        let goal = shooter.goal(text).unwrap();
        let whole: Vec<_> = outcomes.iter().map(|outcome| goal.met(outcome)).collect();
        assert_eq!(shooter.successes(&strikes, &goal).unwrap(), whole, "{text}");
        assert!(whole.contains(&true) && whole.contains(&false), "{text}");
    }
}

#[test]
fn alternatives_and_groups() {
    let balls =
        [("cue", [1.27, 0.6]), ("3", [1.27, 0.2]), ("12", [2.0, 1.0]), ("red-1", [2.2, 1.0])];
    let shooter = Shooter::new(&table("realistic", &balls), "cue").unwrap();
    let outcome = shooter.play(Strike::new(2.0, -FRAC_PI_2).with_offset(0.0, -0.3)).unwrap();
    for (text, met) in [
        ("pot solids", true),
        ("pot stripes or red-*", false),
        ("pot 12 or 3 in 1", true),
        ("pot 12 or hit solids first", true),
        ("pot 12 or 3 cushions", false),
        ("scratch or no pot 12, hit 3 then pot 3", true),
        ("pot 3 then hit 3", false),
        ("pot 2 balls", false),
    ] {
        assert_eq!(shooter.goal(text).unwrap().met(&outcome), met, "{text}");
    }
    assert_refused(shooter.goal("pot blue-*"), "no ball is in the group");
    assert_refused(shooter.goal("hit 3 then scratch"), "joins only");
    assert_refused(shooter.goal("hit 3 then"), "cannot read");
    assert_refused(shooter.goal("hit 3 then cushion before pot 3"), "separate clauses");
}

#[test]
fn a_frozen_ball_hits_its_rail_only_after_leaving_it() {
    let world = table("realistic", &[("cue", [0.6, R])]);
    let shooter = Shooter::new(&world, "cue").unwrap();
    for (speed, comes_back) in [(0.3, false), (2.0, true)] {
        let strike = Strike::new(speed, -FRAC_PI_2);
        let hits = shooter.play(strike).unwrap().balls[0].cushions as usize;
        assert_eq!((hits, hits >= 2), (story(&shooter, strike).len() - 1, comes_back));
    }
}

#[test]
fn a_recorded_run_has_the_outcome_of_its_shot() {
    let world = World::load("nine-ball").unwrap();
    let mut sim = carom::Simulation::new(&world);
    let mut recorder = carom::record::Recorder::new(&sim, Vec::new()).unwrap();
    while let Some(event) = sim.step().unwrap() {
        recorder.observe(&sim, &event).unwrap();
    }
    let bytes = recorder.finish(&sim, carom::Stop::Rest).unwrap();
    let shots = Outcome::of_recording(&mut carom::record::Recording::from_bytes(bytes).unwrap());
    let shooter = Shooter::new(&world, "cue").unwrap();
    assert_eq!(shots.unwrap(), [(0, shooter.play(shooter.planned().unwrap()).unwrap())]);
}
