//! Faults among periodic images, obstacles, pinned and soft balls, and ticks.

use super::*;
use crate::audit::Work;
use crate::model::{Effect, Field, Material, Obstacle, Obstacles, PairForce, Sandbox, Shape, Zone};

fn periodic(segments: &[Segment]) -> Stream {
    Stream::new(joined([1.0, 1.0]), segments)
}

#[test]
fn balls_overlap_across_a_seam_and_a_corner() {
    for (first, second) in
        [([0.01, 0.5], [0.96, 0.5]), ([0.5, 0.99], [0.5, 0.04]), ([0.01, 0.98], [0.98, 0.02])]
    {
        let report = periodic(&[first, second].map(|at| drift(0.0, at, [0.0; 2]))).until(1.0);
        assert_eq!(failures(&report), [Check::BallOverlap]);
        assert!((report.finding(Check::BallOverlap).value - 0.01).abs() < 1e-12);
    }
    // Each has run nearly half a period out, on opposite sides.
    let far =
        periodic(&[glide(0.0, 0.99, 0.49), drift(0.0, [0.01, 0.8], [-0.49, -0.3])]).until(1.0);
    assert!((far.finding(Check::BallOverlap).value - 0.02).abs() < 1e-12, "{far}");
}

#[test]
fn a_wrap_moves_a_ball_by_whole_periods_and_in_time() {
    let wrap = |x, speed| {
        let started = [(0, glide(0.5, x, speed))];
        failures(
            &periodic(&[glide(0.0, 0.75, 1.0)]).then(0.5, EventKind::Wrap, &started).until(1.0),
        )
    };
    assert_eq!(wrap(0.25, 1.0), []);
    assert_eq!(wrap(0.25 + 1e-9, 1.0), [Check::PositionJump]);
    assert_eq!(wrap(0.25, 1.0 - 1e-8), [Check::VelocityJump]);
    assert_eq!(failures(&periodic(&[glide(0.0, 0.75, 1.0)]).until(0.76)), [Check::Bounds]);
}

fn among(table: Table, obstacles: Vec<Obstacle>, segment: Segment) -> Report {
    let furnish =
        |world: &mut World| world.obstacles = Arc::new(Obstacles::new(obstacles, &world.table));
    Stream::within(table, balls(1), &[segment], furnish).until(1.0)
}

#[test]
fn edges_corners_circles_and_their_images_are_solid() {
    let depth = |table, obstacle| {
        let report = among(table, vec![obstacle], glide(0.0, 0.4, 1.0));
        assert!(failures(&report).iter().all(|&check| check == Check::ObstacleOverlap));
        (report.finding(Check::ObstacleOverlap).value * 1e8).round() / 1e8
    };
    let bend = [[0.9, 0.0], [2.0, 0.5], [0.9, 1.0]];
    assert_eq!(depth(Table::open(), Obstacle::chain(bend)), 0.0);
    assert_eq!(depth(Table::open(), Obstacle::polygon(bend)), R);
    assert_eq!(depth(Table::open(), Obstacle::chain([[0.9, 0.52], [0.9, 1.0]])), 0.01);
    assert_eq!(depth(Table::open(), Obstacle::circle([0.9, 0.3], 0.18)), 0.01);
    assert_eq!(depth(Table::open(), Obstacle::circle([0.2, 0.4], 0.08)), 0.0);
    assert_eq!(depth(joined([1.0; 2]), Obstacle::circle([0.2, 0.4], 0.08)), 0.01);
}

#[test]
fn depths_among_many_edges_match_dense_sampling() {
    let (mut random, mut overlaps) = (Random::new(3, 0), 0);
    for _ in 0..60 {
        let mut pair = |size: f64| [0; 2].map(|_| random.range(-size, size));
        let mut stroke = |_| {
            let ([x, y], [dx, dy]) = (pair(3.0), pair(0.1));
            Obstacle::chain([[x, y], [x + dx, y + dy]])
        };
        let obstacles: Vec<_> = (0..80).map(&mut stroke).collect();
        let [ax, ay] = pair(3.0);
        let segment =
            Segment { acceleration: Vec3::new(ax, ay, 0.0), ..drift(0.0, pair(1.0), pair(2.0)) };
        let edges = Obstacles::new(obstacles.clone(), &Table::open()).edges;
        let places = (0..=2000).map(|step| segment.position_at(f64::from(step) / 2e3));
        let depths =
            places.flat_map(|at| edges.iter().map(move |edge| R - edge.solid.distance(at).0));
        let sampled = depths.fold(0.0, f64::max);
        let found = among(Table::open(), obstacles, segment).finding(Check::ObstacleOverlap).value;
        assert!((-1e-9..2e-3).contains(&(found - sampled)), "{found} against {sampled}");
        overlaps += u32::from(found > 0.0);
    }
    assert!((10..50).contains(&overlaps), "{overlaps}");
}

#[test]
fn a_pinned_ball_takes_momentum_and_never_moves() {
    let rebound = |pinned, recoil| {
        let mut balls = balls(2);
        balls[1].pinned = pinned;
        let stream = Stream::of(
            Table::open(),
            balls,
            &[glide(0.0, 0.0, 1.0), glide(0.0, 1.0 + 2.0 * R, 0.0)],
        );
        let started = [(0, glide(1.0, 1.0, -0.5)), (1, glide(1.0, 1.0 + 2.0 * R, recoil))];
        failures(
            &stream
                .all(1.0, &[(EventKind::BallBall, Some(0), Some(Partner::Ball(1)))], &started)
                .until(2.0),
        )
    };
    assert_eq!(rebound(true, 0.0), []);
    assert_eq!(rebound(true, 1e-12), [Check::Pinned]);
    assert_eq!(rebound(false, 0.0), [Check::Momentum]);
}

#[test]
fn only_soft_contacts_may_overlap() {
    let mut balls = balls(3);
    balls[0].material = Some(Arc::new(Material { young: Some(1e6), ..Material::RIGID }));
    let row = |places: [f64; 3]| {
        let segments = places.map(|x| glide(0.0, x, 0.0));
        failures(&Stream::of(Table::plain([2.0, 1.0]), balls.clone(), &segments).until(1.0))
    };
    assert_eq!(row([0.5, 0.55, 0.7]), []);
    assert_eq!(row([0.5, 0.55, 0.6]), [Check::BallOverlap]);
    assert_eq!(row([0.02, 0.55, 0.7]), [Check::RailOverlap]);
}

#[test]
fn a_uniform_field_does_its_work_and_no_more() {
    let fall = |segment| {
        let field = Field { uniform: Vec3::x() * 2.0, ..Field::new(1.0) };
        Stream::within(Table::open(), balls(1), &[segment], |world| world.field = Some(field))
            .until(3.0)
    };
    let sound = pulled(glide(0.0, 0.0, 0.0), 2.0);
    assert!(fall(sound).passed());
    assert!((fall(sound).ledger.work(Work::Uniform) - MASS * 2.0 * 9.0).abs() < 1e-14);
    let eager = Segment { acceleration: Vec3::x() * 2.001, ..sound };
    assert_eq!(failures(&fall(eager)), [Check::EnergyRise, Check::EnergyBalance]);
    assert!(failures(&fall(pulled(sound, 2.001))).contains(&Check::Field));
}

/// A ball under a pull of 2 m/s², which is at x = 1 when the tick at time 1 is due.
fn pulled_by_nothing(cull_radius: Option<f64>, zones: Vec<Zone>) -> Stream {
    let field = Field { gravity: Some(PairForce::new(1.0)), cull_radius, ..Field::new(1.0) };
    let start = [pulled(glide(0.0, 0.0, 0.0), 2.0)];
    Stream::within(Table::open(), balls(1), &start, |world| {
        (world.field, world.sandbox) =
            (Some(field), Sandbox { zones, ..Sandbox::default() }.into());
    })
}

/// That ball in a world whose pull has no potential to be checked against, as a far zone hides gravity.
fn ticking(cull_radius: Option<f64>) -> Stream {
    let hides = Effect::Null { gravity: true, charge: false, magnetism: false };
    pulled_by_nothing(
        cull_radius,
        vec![Zone::new(Shape::Circle { center: [0.0, 99.0], radius: 1.0 }, hides)],
    )
}

#[test]
fn work_that_no_potential_pays_for_is_drift() {
    let stream = pulled_by_nothing(None, Vec::new()).all(0.0, &[TICK], &[]);
    assert_eq!(failures(&stream.until(0.9)), [Check::EnergyDrift]);
}

const TICK: (EventKind, Option<u32>, Option<Partner>) = (EventKind::Tick, None, None);

#[test]
fn a_tick_kicks_by_half_a_step_of_the_change() {
    let kicked = |speed| {
        ticking(None).all(1.0, &[TICK], &[(0, pulled(glide(1.0, 1.0, speed), 4.0))]).until(2.0)
    };
    let report = kicked(3.0);
    assert!(report.passed(), "{report}");
    assert!((report.ledger.work(Work::Pairs) - MASS * (2.0 + 2.5 + 4.0 * 5.0)).abs() < 1e-14);
    assert_eq!(failures(&kicked(3.0 + 1e-9)), [Check::Kick]);
    assert_eq!(failures(&kicked(2.0)), [Check::Kick]);
}

#[test]
fn no_tick_is_skipped_late_or_repeated() {
    let ticks = |times: &[f64]| {
        failures(
            &times
                .iter()
                .fold(ticking(None), |stream, &time| stream.all(time, &[TICK], &[]))
                .until(2.5),
        )
    };
    assert_eq!(ticks(&[0.0, 1.0, 2.0]), []);
    for times in [&[0.0, 2.0][..], &[0.0, 1.0], &[0.0, 1.0 + 1e-9, 2.0], &[1.0, 1.0, 2.0]] {
        assert_eq!(ticks(times), [Check::Tick], "{times:?}");
    }
    assert_eq!(failures(&approach().all(0.5, &[TICK], &[]).until(0.6)), [Check::Tick]);
}

#[test]
fn a_ball_is_culled_beyond_the_radius_and_only_there() {
    let (cull, gone) = ([TICK, (EventKind::Cull, Some(0), None)], [(0, removed(1.0, 1.0))]);
    let report = ticking(Some(1.1)).all(1.0, &cull, &gone).until(1.5);
    assert!(report.passed() && (report.ledger.lost(Loss::Gone) - 2.0 * MASS).abs() < 1e-15);
    assert_eq!(failures(&ticking(Some(1.2)).all(1.0, &cull, &gone).until(1.5)), [Check::Bounds]);
    assert_eq!(failures(&ticking(Some(1.1)).all(1.0, &[TICK], &[]).until(1.5)), [Check::Bounds]);
    assert_eq!(
        failures(&ticking(Some(1.2)).all(1.0, &[TICK], &gone).until(1.5)),
        [Check::Existence]
    );
}
