//! Aiming, judged by playing the strike in a plain simulation.

use std::f64::consts::FRAC_1_SQRT_2;

use carom::shot::Shooter;
use carom::{Command, EventKind, MotionState, Partner, Simulation, Strike, Vec3, World};
use rand_pcg::Pcg32;
use rand_pcg::rand_core::Rng;

use crate::{R, assert_refused, table};

fn struck(world: &World, strike: Strike) -> Simulation {
    let mut sim = Simulation::new(world);
    sim.strike("cue", strike).unwrap();
    sim
}

fn pocket_of(mut sim: Simulation, ball: u32) -> Option<usize> {
    std::iter::from_fn(|| sim.step().unwrap()).find_map(|event| match event.partner {
        Some(Partner::Pocket(pocket)) if event.ball == Some(ball) => Some(pocket as usize),
        _ => None,
    })
}

/// A plain stroke, one that squirts, and one that also swerves.
fn strokes() -> [Strike; 3] {
    let plain = Strike::new(2.0, 0.0);
    [plain, plain.with_offset(0.45, -0.2), plain.with_offset(-0.4, 0.0).with_elevation(0.3)]
}

#[test]
fn the_ball_passes_over_the_point_despite_squirt_and_swerve() {
    let (world, point) = (table("pool", &[("cue", [0.5, 0.4])]), [1.9, 0.8]);
    let miss = |strike| {
        let mut sim = struck(&world, strike);
        let mut time = 0.0;
        // Steps that shrink with the distance left close in on the line x = 1.9.
        while let left @ 1e-12.. = point[0] - sim.state().balls[0].position.x {
            time += left / 4.0;
            sim.run_until(time).unwrap();
        }
        (sim.state().balls[0].position.y - point[1]).abs()
    };
    for (number, stroke) in strokes().into_iter().enumerate() {
        let aimed = Shooter::new(&world, "cue").unwrap().aim_at_point(stroke, point).unwrap();
        assert!(miss(aimed) < 1e-9);
        let mut naive = stroke;
        naive.aim = libm::atan2(0.4, 1.4);
        assert_eq!(miss(naive) > 0.01, number > 0);
    }
}

#[test]
fn the_ball_sets_off_at_the_cut_despite_throw() {
    let world = table("realistic", &[("cue", [1.9, 0.6]), ("9", [1.0, 0.61]), ("1", [2.2, 1.0])]);
    let shooter = Shooter::new(&world, "cue").unwrap();
    for stroke in strokes() {
        for degrees in [-75.0_f64, -30.0, 0.0, 10.0, 60.0] {
            let mut sim =
                struck(&world, shooter.aim_at_ball(stroke, "9", degrees.to_radians()).unwrap());
            while sim.step().unwrap().unwrap().kind != EventKind::BallBall {}
            let balls = sim.state().balls;
            let (line, away) =
                (balls[0].position.xy() - Vec3::new(1.9, 0.6, 0.0).xy(), balls[1].velocity.xy());
            let cut = libm::atan2(line.perp(&away), line.dot(&away)).to_degrees();
            assert!((cut - degrees).abs() < 1e-6, "{cut} {stroke:?}");
        }
    }
}

#[test]
fn smooth_balls_are_aimed_at_the_ghost_ball() {
    let world = World::from_toml(
        "profile = 'simple2d'
         table.edges = 'open'
         physics.radius = 1
         ball = [{ id = 'cue', position = [0, 0] }, { id = '1', position = [10, 0] }]",
    );
    let shooter = Shooter::new(&world.unwrap(), "cue").unwrap();
    let half_ball = shooter.aim_at_ball(Strike::new(1.0, 0.0), "1", 30_f64.to_radians()).unwrap();
    assert!((half_ball.aim + libm::asin(0.1)).abs() < 1e-10, "{half_ball:?}");
}

/// Random pots on a nine-foot table: nothing in the way, a cut under 60 degrees, and a line on which a
/// ball rolled at the middle of the pocket's mouth drops.
fn random_pots(preset: &str, seed: u64) -> impl Iterator<Item = (World, usize)> {
    let mut random = Pcg32::new(seed, 0);
    let inset = 0.5 * 0.118 * FRAC_1_SQRT_2;
    let (far, wide) = (2.54 - inset, 1.27 - inset);
    let mouths =
        [[inset, inset], [1.27, 0.0], [far, inset], [far, wide], [1.27, 1.27], [inset, wide]];
    std::iter::repeat(()).filter_map(move |()| {
        let mut unit = || f64::from(random.next_u32()) / 4294967296.0;
        let [cue, ball] = [(); 2]
            .map(|()| Vec3::new(R + unit() * (2.54 - 2.0 * R), R + unit() * (1.27 - 2.0 * R), 0.0));
        let pocket = (6.0 * unit()) as usize;
        let line = (Vec3::new(mouths[pocket][0], mouths[pocket][1], 0.0) - ball).normalize();
        let ghost = ball - line * (2.0 * R);
        let on_table = (R..2.54 - R).contains(&ghost.x) && (R..1.27 - R).contains(&ghost.y);
        if !on_table
            || (ghost - cue).normalize().dot(&line) <= 0.5
            || (ball - cue).norm() <= 2.0 * R
        {
            return None;
        }
        let mut alone = Simulation::new(&table(preset, &[("9", [ball.x, ball.y])]));
        let spin = Vec3::z().cross(&line) / R;
        alone.apply(Command::SetVelocity { ball: "9".into(), velocity: line, spin }).unwrap();
        let mut cushions = alone.clone();
        cushions.run().unwrap();
        let direct = cushions.time() < 3.5 && cushions.counts().of(EventKind::Cushion) <= 2;
        (direct && pocket_of(alone, 0) == Some(pocket))
            .then(|| (table(preset, &[("cue", [cue.x, cue.y]), ("9", [ball.x, ball.y])]), pocket))
    })
}

#[test]
fn ninety_nine_in_a_hundred_random_pots_go_in() {
    let [plain, spinning, _] = strokes();
    let cases = [
        ("pool", plain, true),
        ("realistic", plain, true),
        ("realistic", spinning, true),
        ("pool", plain, false),
    ];
    for (seed, (preset, stroke, choose_speed)) in (0..).zip(cases) {
        let (mut potted, mut scratched) = (0, 0);
        for (world, pocket) in random_pots(preset, seed).take(1000) {
            let shooter = Shooter::new(&world, "cue").unwrap();
            let aim = if choose_speed { Shooter::find_pot } else { Shooter::aim_to_pot };
            match aim(&shooter, stroke, "9", pocket as u32) {
                Ok(strike) => {
                    assert_eq!(
                        pocket_of(struck(&world, strike), 1),
                        Some(pocket),
                        "{}",
                        world.to_toml()
                    );
                    potted += 1;
                    scratched += u32::from(pocket_of(struck(&world, strike), 0).is_some());
                }
                Err(error) => println!("{error}\n{}", world.to_toml()),
            }
        }
        println!(
            "{preset}, side {}, speed chosen {choose_speed}: {potted} potted, {scratched} scratched",
            stroke.side
        );
        assert!(potted >= 990);
    }
}

#[test]
fn a_pot_is_aimed_at_the_middle_of_what_goes_in() {
    let world = table("pool", &[("cue", [0.6, 0.6]), ("9", [1.9, 0.9])]);
    let strike =
        Shooter::new(&world, "cue").unwrap().aim_to_pot(Strike::new(2.0, 0.0), "9", 3).unwrap();
    let [left, right] = [1e-5, -1e-5].map(|step| {
        let pots = |&steps: &i32| {
            pocket_of(struck(&world, Strike::new(2.0, strike.aim + step * f64::from(steps))), 1)
                == Some(3)
        };
        (0..).take_while(pots).count()
    });
    assert!(left > 100 && left.abs_diff(right) < 5, "{left} {right}");
}

#[test]
fn a_ball_frozen_on_the_rail_is_potted_along_it() {
    for preset in ["pool", "realistic"] {
        let world = table(preset, &[("cue", [1.4, 0.5]), ("9", [2.0, R])]);
        let strike =
            Shooter::new(&world, "cue").unwrap().find_pot(Strike::new(0.0, 0.0), "9", 2).unwrap();
        assert_eq!(pocket_of(struck(&world, strike), 1), Some(2));
    }
}

#[test]
fn a_chosen_speed_does_not_follow_the_ball_in() {
    let world = table("pool", &[("cue", [1.27, 0.9]), ("9", [1.27, 0.3])]);
    let shooter = Shooter::new(&world, "cue").unwrap();
    let follow = Strike::new(2.0, 0.0).with_offset(0.0, 0.3);
    let end = |strike| shooter.play(strike).unwrap().balls[0].state;
    assert_eq!(end(shooter.aim_to_pot(follow, "9", 1).unwrap()), MotionState::Pocketed);
    assert_eq!(end(shooter.find_pot(follow, "9", 1).unwrap()), MotionState::Stationary);
}

#[test]
fn what_cannot_be_done_says_why() {
    let balls = [("cue", [0.6, 0.6]), ("9", [1.9, 0.9]), ("5", [1.25, 0.75]), ("2", [0.6, 0.3])];
    let shooter = Shooter::new(&table("pool", &balls), "cue").unwrap();
    let stroke = Strike::new(2.0, 0.0);
    assert_refused(shooter.aim_at_ball(stroke, "9", 0.0), "ball \"5\" is in the way");
    assert_refused(shooter.aim_to_pot(stroke, "9", 3), "ball \"5\" is in the way");
    assert_refused(shooter.find_pot(stroke, "2", 4), "the cut is 1");
    assert_refused(shooter.aim_at_ball(Strike::new(0.01, 0.0), "2", 0.0), "too soft");
    assert_refused(shooter.aim_at_ball(stroke, "2", 1.57), "so thinly");
    assert_refused(shooter.aim_at_ball(stroke, "2", 30.0), "under 90 degrees");
    assert_refused(shooter.aim_at_ball(stroke, "cue", 0.0), "being struck");
    assert_refused(shooter.aim_to_pot(stroke, "8", 0), "the balls are cue, 9, 5, 2");
    assert_refused(shooter.aim_to_pot(stroke, "9", 6), "from 0 to 5");
    assert_refused(shooter.find_pot(stroke.with_offset(2.0, 0.0), "9", 3), "side must be");
    assert_refused(shooter.aim_at_point(stroke, [f64::NAN, 0.0]), "finite point");
}
