//! Batches, outcomes, goals and noise.

use carom::shot::{Noise, Shooter};
use carom::{MotionState, Scenario, Simulation, Strike, World};

use crate::{assert_refused, table};

fn threads(shooter: &Shooter, count: usize) -> Shooter {
    shooter.clone().with_threads(count.try_into().unwrap())
}

#[test]
fn a_batch_has_the_bits_of_separate_runs_on_any_number_of_threads() {
    let world = |strike: &Strike| {
        World::from_toml(&format!(
            "table.preset = 'american-9ft'
             rack.game = '9-ball'
             strike = [{{ ball = 'cue', speed = {}, aim = {} }}]",
            strike.speed, strike.aim
        ))
        .unwrap()
    };
    let strikes: Vec<_> =
        (0..150).map(|n| Strike::new(f64::from(1 + n % 8), 3e-4 * f64::from(n))).collect();
    let shooter = Shooter::new(&world(&strikes[7]), "cue").unwrap();
    let outcomes = threads(&shooter, 1).batch(&strikes).unwrap();
    for (strike, outcome) in strikes.iter().zip(&outcomes) {
        let mut sim = Simulation::new(&world(strike));
        let mut bounces: Vec<_> = std::iter::from_fn(|| sim.step().unwrap())
            .filter(|event| event.kind == carom::EventKind::Cushion)
            .collect();
        // A ball that takes two impulses from a rail within milliseconds may not have left it between them.
        let impulses = bounces.len();
        bounces.sort_by_key(|event| event.ball);
        bounces
            .dedup_by(|b, a| (a.ball, a.partner) == (b.ball, b.partner) && b.time - a.time < 0.005);
        assert_eq!(outcome.time, sim.time());
        for (fate, ball) in outcome.balls.iter().zip(sim.state().balls) {
            assert_eq!((fate.position, fate.state), (ball.position, ball.state));
            assert_eq!(fate.pocket.is_some(), ball.state == MotionState::Pocketed);
        }
        let cushions: u32 = outcome.balls.iter().map(|fate| fate.cushions).sum();
        assert!((bounces.len()..=impulses).contains(&(cushions as usize)));
    }
    for count in [2, 3, 64] {
        assert_eq!(threads(&shooter, count).batch(&strikes).unwrap(), outcomes);
    }
    assert_eq!(shooter.batch(&[]).unwrap(), []);
}

#[test]
fn a_scenarios_own_strike_gives_its_own_run() {
    let mut compared = 0;
    for name in Scenario::built_in() {
        let world = World::load(name).unwrap();
        let Ok(shooter) = Shooter::new(&world, "cue") else { continue };
        let Some(strike) = shooter.planned() else { continue };
        let mut sim = Simulation::new(&world);
        sim.run().unwrap();
        let outcome = shooter.play(strike).unwrap();
        let existing = outcome.balls.iter().filter(|fate| fate.state != MotionState::Removed);
        assert!(
            existing.map(|fate| fate.position).eq(sim.state().balls.iter().map(|b| b.position)),
            "{name}"
        );
        compared += 1;
    }
    assert!(compared >= 10, "{compared}");
}

#[test]
fn an_error_names_the_first_bad_shot() {
    let shooter = Shooter::new(&World::load("nine-ball").unwrap(), "cue").unwrap();
    let mut strikes = [Strike::new(1.0, 0.0); 100];
    (strikes[40].speed, strikes[90].top) = (f64::NAN, 3.0);
    assert_refused(shooter.batch(&strikes), "shot 40: speed must be");
    assert_refused(
        Shooter::new(&World::load("nine-ball").unwrap(), "Cue"),
        "did you mean \"cue\"?",
    );

    let endless =
        World::from_toml("profile = 'simple2d'\nball = [{ id = 'a', position = [1, 1] }]");
    let shooter = Shooter::new(&endless.unwrap(), "a").unwrap();
    assert_refused(
        threads(&shooter, 2).batch(&[Strike::new(1.0, 0.0); 5000]),
        "never comes to rest",
    );
}

/// The 9 lies straight in front of the side pocket at y = 0.
fn straight_in() -> (Shooter, Strike) {
    let world = table("pool", &[("cue", [1.27, 0.9]), ("9", [1.27, 0.3]), ("a, b", [0.3, 0.3])]);
    (Shooter::new(&world, "cue").unwrap(), Strike::new(2.0, -std::f64::consts::FRAC_PI_2))
}

#[test]
fn goals_judge_what_happened() {
    let (shooter, stroke) = straight_in();
    // A stop shot, a follow shot into the same pocket, a miss up and down the table, and a miscue.
    let strikes = [
        stroke.with_offset(0.0, -0.25),
        stroke.with_offset(0.0, 0.4),
        Strike::new(3.0, 0.0),
        Strike::new(0.1, 0.0).with_offset(0.9, 0.0),
    ];
    let outcomes = shooter.batch(&strikes).unwrap();
    assert_eq!(outcomes[1].pocketed().collect::<Vec<_>>(), [0, 1]);
    for (goal, expected) in [
        ("pot 9", "yynn"),
        ("Pot 9 in 1, NO scratch", "ynnn"),
        ("pot 9 in 4", "nnnn"),
        ("pot any and scratch", "nynn"),
        ("pot cue", "nynn"),
        ("pot 'a, b' or 9;", "yynn"),
        ("pot \"a, b\"", "nnnn"),
        ("hit 9 first", "yynn"),
        ("not hit any", "nnyy"),
        ("2 cushions", "nnyn"),
        ("9 cushions", "nnnn"),
        ("no cushion", "yyny"),
        ("cushion after contact", "nnnn"),
        ("miscue", "nnny"),
        ("leave cue within 30cm of 1.27 0.35", "ynnn"),
    ] {
        let read = shooter.goal(goal).unwrap();
        let met: String = outcomes.iter().map(|o| if read.met(o) { 'y' } else { 'n' }).collect();
        assert_eq!(met, expected, "{goal}");
    }
    let cut = shooter.play(shooter.aim_at_ball(stroke, "9", 0.7).unwrap()).unwrap();
    assert!(shooter.goal("cushion after contact, not pot 9 in 1").unwrap().met(&cut));
}

#[test]
fn a_goal_that_cannot_be_read_says_why() {
    let (shooter, _) = straight_in();
    for (goal, words) in [
        (" , ", "it is empty"),
        ("pot", "cannot read \"pot\""),
        ("no", "cannot read"),
        ("pot 8", "no ball \"8\""),
        ("pot 9 no scratch", "with commas between them"),
        ("pot 9 in 6", "no pocket 6"),
        ("pot 'a", "never closed"),
        ("é cushions", "cannot read"),
        ("leave cue within 3kg of 1 1", "a mass"),
    ] {
        assert_refused(shooter.goal(goal), words);
    }
}

#[test]
fn the_chance_is_the_normal_integral_over_the_aims_that_hit() {
    let (shooter, strike) = straight_in();
    let (goal, width) =
        (shooter.goal("hit 9 first, no cushion").unwrap(), libm::asin(2.0 * crate::R / 0.6));
    // So soft that the cue ball only just gets there, and never to a cushion.
    let strike = Strike::new(0.4, strike.aim);
    let noise = Noise::new(10_000, 7).with_aim(width);
    let chances = threads(&shooter, 3)
        .chances(&[strike, Strike::new(0.4, 0.0), strike], &goal, &noise)
        .unwrap();
    assert!((chances[0] - 0.6827).abs() < 0.014, "{chances:?}");
    assert_eq!(chances[1..], [0.0, chances[0]]);
    assert_eq!(threads(&shooter, 1).chances(&[strike], &goal, &noise).unwrap(), chances[..1]);
    assert_ne!(
        shooter.chances(&[strike], &goal, &Noise::new(10_000, 8).with_aim(width)).unwrap(),
        chances[..1]
    );
}

#[test]
fn wild_noise_still_gives_possible_strokes_and_bad_noise_is_refused() {
    let (shooter, strike) = straight_in();
    let goal = shooter.goal("miscue").unwrap();
    let wild = Noise::new(300, 1).with_speed(3.0).with_elevation(2.0).with_offset(5.0, 5.0);
    assert!(shooter.chances(&[strike], &goal, &wild).unwrap()[0] > 0.95);
    assert_refused(shooter.chances(&[strike], &goal, &wild.with_aim(-1.0)), "noise in aim");
    assert_refused(shooter.chances(&[strike], &goal, &Noise::new(0, 1)), "at least one trial");
}

fn with_cue(rest: &str) -> World {
    World::from_toml(&format!(
        "table.preset = 'american-9ft'\n[[ball]]\nid = 'cue'\nposition = [0.5, 0.5]\n{rest}"
    ))
    .unwrap()
}

#[test]
fn the_planned_strike_comes_before_all_else_at_its_time() {
    let strike = "[[strike]]\nball = 'cue'\ntime = 1\nspeed = 0.4\n";
    let others = [
        "[[command]]\nkind = 'set'\ntime = 1\nparameter = 'mass'\nvalue = 0.3",
        "[field]\nstep = 0.25\nspeed_limit = 0.3",
    ];
    for other in others {
        let world = with_cue(&format!("{strike}{other}"));
        let (shooter, mut sim) = (Shooter::new(&world, "cue").unwrap(), Simulation::new(&world));
        sim.run().unwrap();
        let outcome = shooter.play(shooter.planned().unwrap()).unwrap();
        assert_eq!(outcome.balls[0].position, sim.state().balls[0].position, "{other}");
    }
}

#[test]
fn a_shot_takes_the_place_of_a_starting_velocity() {
    let play =
        |rest| Shooter::new(&with_cue(rest), "cue").unwrap().play(Strike::new(1.0, 0.3)).unwrap();
    assert_eq!(play("velocity = [8, 0]\nspin = 5"), play(""));
}

#[test]
fn a_strike_after_the_end_is_refused() {
    let text = "until = 0.5\nball = [{ id = 'cue', position = [1, 1] }]\nstrike = [{ ball = 'cue', time = 1, speed = 1 }]";
    assert_refused(Shooter::new(&World::from_toml(text).unwrap(), "cue"), "later than the strike");
}

#[test]
fn a_scratch_counts_though_the_ball_is_put_back() {
    let world = with_cue("[[command]]\nkind = 'move'\ntime = 5\nball = 'cue'\nposition = [1, 0.5]");
    let shooter = Shooter::new(&world, "cue").unwrap();
    let outcome = shooter.play(Strike::new(1.0, -0.75 * std::f64::consts::PI)).unwrap();
    assert!(outcome.balls[0].state.in_play() && shooter.goal("scratch").unwrap().met(&outcome));
}
