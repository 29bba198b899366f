//! Candidate shots, and aiming them in batches.

use std::num::NonZeroUsize;

use carom::shot::{Route, Shooter};
use carom::{Strike, World};

use super::{R, assert_refused, table};

fn shooter(balls: &[(&str, [f64; 2])]) -> Shooter {
    Shooter::new(&table("realistic", balls), "cue").unwrap()
}

#[test]
fn a_straight_pot_has_the_margin_of_its_geometry_and_a_ball_in_the_way_removes_it() {
    let balls = [("cue", [1.27, 0.8]), ("1", [1.27, 0.4]), ("2", [1.28, 0.2])];
    let is_it =
        |own: &carom::shot::Candidate| (own.ball, own.pocket, own.route) == (1, 1, Route::Direct);
    let best = shooter(&balls[..2]).candidates().unwrap()[0];
    assert!(is_it(&best) && best.cut < 1e-6 && (best.ghost[1] - 0.4 - 2.0 * R).abs() < 1e-9);
    // A ball passes the jaws within about 4 cm of the middle, and an error of aim grows on the way.
    let expected = 0.04 / 0.4 * 2.0 * R / (0.4 - 2.0 * R);
    assert!((best.margin / expected - 1.0).abs() < 0.1, "{best:?}");
    assert!(!shooter(&balls).candidates().unwrap().iter().any(is_it));
}

#[test]
fn every_aim_that_is_found_pots_by_its_route_and_most_are_found() {
    let (mut tried, mut found) = ([0; 4], [0; 4]);
    for k in 0..12 {
        let at = |n: u32| {
            let step = f64::from(4 * k + n + 1);
            [0.1 + 2.3 * (0.754_877 * step).fract(), 0.1 + 1.07 * (0.569_840 * step).fract()]
        };
        let shooter = shooter(&[("cue", at(0)), ("1", at(1)), ("2", at(2)), ("3", at(3))]);
        let candidates = shooter.candidates().unwrap().into_iter().filter(|own| own.speed < 4.0);
        let side = 0.2 * f64::from(k % 3) - 0.2;
        let aims: Vec<_> = candidates
            .map(|own| (own, Strike::new(1.3 * own.speed, 0.0).with_offset(side, 0.1)))
            .collect();
        let strikes =
            shooter.clone().with_threads(NonZeroUsize::new(3).unwrap()).aim_batch(&aims).unwrap();
        for ((candidate, stroke), strike) in aims.iter().zip(strikes) {
            assert_eq!(strike, shooter.aim(candidate, *stroke).unwrap());
            let (ball, pocket) = (candidate.ball, candidate.pocket);
            let (kind, route) = match candidate.route {
                Route::Kick(_) => (1, format!("cushion before hit {ball}")),
                Route::Bank(_) => (2, format!("hit {ball} first")),
                Route::Combination(first) => (3, format!("hit {first} first")),
                _ => (0, format!("hit {ball} first")),
            };
            tried[kind] += 1;
            let Some(strike) = strike else { continue };
            found[kind] += 1;
            let outcome = shooter.play(strike).unwrap();
            assert!(
                shooter.goal(&format!("{route}, pot {ball} in {pocket}")).unwrap().met(&outcome),
                "{candidate:?}"
            );
            assert!(kind != 2 || outcome.balls[ball].cushions > 0);
            assert_eq!(strike.elevation, shooter.least_elevation(strike));
        }
    }
    let shares = [0, 1, 2, 3].map(|kind| f64::from(found[kind]) / f64::from(tried[kind]));
    assert!(shares[0] > 0.9 && shares.iter().all(|&share| share > 0.5), "{found:?} of {tried:?}");
}

#[test]
fn a_ball_on_the_rail_or_in_the_jaws_is_potted() {
    for (cue, ball) in
        [([1.7, 0.2], [2.2, R]), ([2.0, 0.5], [2.51, 0.03]), ([1.1, 0.4], [1.27, 0.01])]
    {
        let shooter = shooter(&[("cue", cue), ("1", ball)]);
        let best = shooter
            .candidates()
            .unwrap()
            .into_iter()
            .find(|own| own.route == Route::Direct)
            .unwrap();
        assert!(
            shooter.aim(&best, Strike::new(1.3 * best.speed, 0.0)).unwrap().is_some(),
            "{best:?}"
        );
    }
}

#[test]
fn too_soft_a_stroke_has_no_aim_and_bad_input_is_named() {
    let both = shooter(&[("cue", [1.27, 0.8]), ("1", [1.27, 0.4])]);
    let best = both.candidates().unwrap()[0];
    assert_eq!(both.aim(&best, Strike::new(0.1, 0.0)), Ok(None));
    assert_refused(both.aim_batch(&[(best, Strike::new(-1.0, 0.0))]), "shot 0: speed");
    assert_refused(
        shooter(&[("cue", [1.0, 1.0])]).aim(&best, Strike::new(1.0, 0.0)),
        "another position",
    );
    let carom = World::from_toml("rack.game = 'three-cushion'").unwrap();
    assert_refused(Shooter::new(&carom, "cue").unwrap().candidates(), "no pockets");
}
