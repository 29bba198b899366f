//! The least elevation of a cue.

use std::f64::consts::{FRAC_PI_2, TAU};

use carom::shot::Shooter;
use carom::{Strike, Vec3};

use super::{R, table};

const BALLS: [(&str, [f64; 2]); 3] = [("cue", [0.2, 0.15]), ("1", [0.29, 0.19]), ("2", [0.2, 0.7])];

/// The least gap between a cue and the rails or the balls, by walking along it.
fn gap(strike: Strike) -> f64 {
    let (forward, up) = (Vec3::new(libm::cos(strike.aim), libm::sin(strike.aim), 0.0), Vec3::z());
    let (cos, sin) = (libm::cos(strike.elevation), libm::sin(strike.elevation));
    let back = up * sin - forward * cos;
    let offset = (forward * sin + up * cos) * strike.top + forward.cross(&up) * strike.side;
    let tip = Vec3::new(0.2, 0.15, R) + (offset + back * (1.0 - offset.norm_squared()).sqrt()) * R;
    let gaps = (0..=1470).map(|millimetres| {
        let along = f64::from(millimetres) * 1e-3;
        let point = tip + back * along;
        let inside = point.x.min(2.54 - point.x).min(point.y).min(1.27 - point.y);
        let beside = inside.max(-0.13 - inside).max(0.0);
        let rail = libm::hypot(beside, (point.z - 1.27 * R).max(0.0));
        let balls = BALLS[1..].iter().map(|(_, [x, y])| (point - Vec3::new(*x, *y, R)).norm() - R);
        balls.fold(rail, f64::min) - (0.0065 + 0.0085 * along / 1.47)
    });
    gaps.fold(f64::INFINITY, f64::min)
}

#[test]
fn a_cue_at_its_least_elevation_just_clears_everything() {
    let shooter = Shooter::new(&table("realistic", &BALLS), "cue").unwrap();
    for k in 0..300 {
        let (side, top) = (0.3 * f64::from(k % 3 - 1), 0.2 * f64::from(k % 5 - 2));
        let level = Strike::new(1.0, TAU * f64::from(k) / 300.0).with_offset(side, top);
        let least = shooter.least_elevation(level);
        let gap = gap(level.with_elevation(least));
        assert!(gap > -3e-4 && (least == 0.0 || gap < 3e-3), "{level:?} at {least}: {gap}");
    }
}

#[test]
fn a_ball_frozen_to_the_rail_behind_it_takes_follow_but_no_level_draw() {
    let shooter =
        Shooter::new(&table("realistic", &[("cue", [R, 0.6]), ("9", [0.4, 0.6])]), "cue").unwrap();
    let [follow, draw] = [0.5, -0.4].map(|top| Strike::new(2.0, 0.0).with_offset(0.0, top));
    assert!(shooter.least_elevation(follow) < 0.02);
    let least = shooter.least_elevation(draw);
    assert!(0.7 < least && least < FRAC_PI_2);
    assert_eq!(shooter.clone().playable().play(draw), shooter.play(draw.with_elevation(least)));
}

#[test]
fn a_playable_shooter_allows_for_the_swerve_of_the_raised_cue() {
    let world = table("realistic", &[("cue", [0.15, 0.3]), ("9", [1.9, 0.9])]);
    let level = Shooter::new(&world, "cue").unwrap();
    let (playable, stroke) =
        (level.clone().playable(), Strike::new(2.5, 0.0).with_offset(0.4, -0.2));
    let (goal, aimed) =
        (level.goal("pot 9 in 3").unwrap(), playable.aim_to_pot(stroke, "9", 3).unwrap());
    assert!(aimed.elevation > 0.1 && aimed.elevation == level.least_elevation(aimed));
    assert!(goal.met(&level.play(aimed).unwrap()));
    assert!(!goal.met(&playable.play(level.aim_to_pot(stroke, "9", 3).unwrap()).unwrap()));
}
