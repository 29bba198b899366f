//! Streams written by hand, with and without faults, and random ones against dense sampling.

mod fracture;
mod heat;
mod worlds;
mod zones;

use std::sync::Arc;

use super::{Auditor, Check, Loss, Report};
use crate::math::Vec3;
use crate::math::random::Random;
use crate::model::{
    Ball, Command, Event, EventKind, MotionState, Partner, Physics, PocketShape, Pockets, Profile,
    Segment, Settings, Solver, Strike, Table, TablePreset, World,
};

const R: f64 = 0.03;
const MASS: f64 = 0.2;

/// A run whose events are made up.
struct Stream {
    balls: Vec<Ball>,
    auditor: Auditor,
}

impl Stream {
    fn new(table: Table, segments: &[Segment]) -> Self {
        Self::of(table, balls(segments.len()), segments)
    }

    fn of(table: Table, balls: Vec<Ball>, segments: &[Segment]) -> Self {
        Self::within(table, balls, segments, |_| {})
    }

    /// An audit of balls on `segments`, in a world that `furnish` has changed.
    fn within(
        table: Table,
        balls: Vec<Ball>,
        segments: &[Segment],
        furnish: impl FnOnce(&mut World),
    ) -> Self {
        let mut world = World {
            obstacles: Default::default(),
            sandbox: Default::default(),
            field: None,
            profile: Profile::Pool,
            table: Arc::new(table),
            physics: Arc::new(Physics::POOL),
            balls: Arc::default(),
            starts: Vec::new().into(),
            commands: Arc::default(),
            settings: Settings::on_cloth(R, 9.81),
            fixed_threshold: true,
            warnings: Default::default(),
            time_unit: Default::default(),
            until: None,
            seed: 0,
        };
        furnish(&mut world);
        Self {
            auditor: Auditor::start(
                &world,
                0.0,
                &balls,
                &crate::Segments::in_full(segments.to_vec()),
            ),
            balls,
        }
    }

    fn then(self, time: f64, kind: EventKind, started: &[(u32, Segment)]) -> Self {
        self.by(None, time, kind, started)
    }

    fn by(
        mut self,
        command: Option<Command>,
        time: f64,
        kind: EventKind,
        started: &[(u32, Segment)],
    ) -> Self {
        let event = Event { impulse: 1.0, ..Event::new(time, kind, Some(0)) };
        self.auditor.feed(&event, started.iter().copied(), &self.balls, (command.as_ref(), &[]));
        self
    }

    /// A whole resolution: each event's kind, ball and partner.
    fn all(
        mut self,
        time: f64,
        events: &[(EventKind, Option<u32>, Option<Partner>)],
        mut started: &[(u32, Segment)],
    ) -> Self {
        for (remaining, &(kind, ball, partner)) in (0..events.len() as u32).rev().zip(events) {
            let event = Event { remaining, partner, impulse: 1.0, ..Event::new(time, kind, ball) };
            self.auditor.feed(
                &event,
                std::mem::take(&mut started).iter().copied(),
                &self.balls,
                (None, &[]),
            );
        }
        self
    }

    fn until(self, time: f64) -> Report {
        self.auditor.close(time, &self.balls)
    }
}

fn balls(count: usize) -> Vec<Ball> {
    (0..count).map(|index| Ball::new(format!("b{index}"), R, MASS, Physics::POOL)).collect()
}

/// A ball at `place` with a level velocity.
fn drift(start: f64, [x, y]: [f64; 2], [vx, vy]: [f64; 2]) -> Segment {
    Segment {
        position: Vec3::new(x, y, R),
        velocity: Vec3::new(vx, vy, 0.0),
        ..glide(start, 0.0, 0.0)
    }
}

/// The same segment, under a field along x.
fn pulled(segment: Segment, field: f64) -> Segment {
    Segment { acceleration: Vec3::x() * field, field: Vec3::x() * field, ..segment }
}

fn removed(time: f64, x: f64) -> Segment {
    Segment { state: MotionState::Removed, ..glide(time, x, 0.0) }
}

/// A ball at (x, 0.5) that moves along x.
fn glide(start: f64, x: f64, speed: f64) -> Segment {
    let still = Segment::still(start, Vec3::new(x, 0.5, R), MotionState::Moving);
    Segment { velocity: Vec3::new(speed, 0.0, 0.0), ..still }
}

fn pocketed() -> Table {
    let corner = PocketShape {
        mouth: 0.12,
        jaw_angle: 2.4,
        jaw_radius: 0.02,
        shelf: 0.04,
        hole_radius: 0.06,
    };
    let side = PocketShape { jaw_angle: 1.8, shelf: -0.02, ..corner };
    Table::regulation(TablePreset::American9ft, [2.0, 1.0], Some(Pockets { corner, side }))
}

fn failures(report: &Report) -> Vec<Check> {
    report.failures().map(|finding| finding.check).collect()
}

/// The first ball reaches the second at time 1.
fn approach() -> Stream {
    Stream::new(Table::open(), &[glide(0.0, 0.0, 1.0), glide(0.0, 1.0 + 2.0 * R, 0.0)])
}

fn impact(kind: EventKind, shift: f64, speeds: [f64; 2]) -> Report {
    let after =
        [(0, glide(1.0, 1.0, speeds[0])), (1, glide(1.0, 1.0 + 2.0 * R + shift, speeds[1]))];
    approach().then(1.0, kind, &after).until(2.0)
}

#[test]
fn a_sound_impact_passes_and_its_loss_is_booked() {
    let report = impact(EventKind::BallBall, 0.0, [0.25, 0.75]);
    assert!(report.passed(), "{report}");
    assert!((report.ledger.lost(Loss::Balls) - 0.5 * MASS * 0.375).abs() < 1e-15);
    assert!((report.ledger.motion - 0.5 * MASS * 0.625).abs() < 1e-15);
}

#[test]
fn a_dropped_collision_is_found_between_events() {
    let report = approach().until(1000.0);
    assert_eq!(failures(&report), [Check::BallOverlap]);
    let finding = report.finding(Check::BallOverlap);
    assert!((finding.value - 2.0 * R).abs() < 1e-8 && (finding.time - 1.06).abs() < 1e-8);
    assert_eq!(finding.balls, ["b0", "b1"]);
}

#[test]
fn each_fault_of_an_impact_fails_its_own_check() {
    use EventKind::{BallBall, Graze, Nudge, Transition};
    let gain = [Check::ImpactEnergy, Check::EnergyRise];
    assert_eq!(failures(&impact(BallBall, 0.0, [-0.01, 1.01])), gain);
    assert_eq!(failures(&impact(BallBall, 0.0, [0.0, 1.0 - 1e-9])), [Check::Momentum]);
    assert_eq!(failures(&impact(BallBall, 1e-9, [0.0, 1.0])), [Check::PositionJump]);
    assert_eq!(failures(&impact(Nudge, 0.9e-6, [0.0, 1.0])), []);
    assert_eq!(failures(&impact(Nudge, 1.1e-6, [0.0, 1.0])), [Check::PositionJump]);
    assert_eq!(failures(&impact(Transition, 0.0, [0.0, 1.0])), [Check::VelocityJump]);
    assert_eq!(failures(&impact(Graze, 0.0, [0.5, 0.5])), [Check::EnergyBalance]);
    assert!(failures(&impact(BallBall, 0.0, [f64::NAN, 1.0])).contains(&Check::Finite));
}

#[test]
fn faults_of_time_and_of_indices_are_found() {
    let backwards = approach().then(0.5, EventKind::Graze, &[]).then(0.4, EventKind::Graze, &[]);
    assert_eq!(failures(&backwards.until(0.6)), [Check::TimeOrder]);
    let stranger = approach().then(0.5, EventKind::Graze, &[(7, glide(0.5, 9.0, 0.0))]);
    assert_eq!(failures(&stranger.until(0.6)), [Check::Finite]);
    let brief = [Segment { horizon: 1.0, ..glide(0.0, 0.0, 1.0) }];
    assert_eq!(failures(&Stream::new(Table::open(), &brief).until(1.0)), []);
    assert_eq!(failures(&Stream::new(Table::open(), &brief).until(1.001)), [Check::Horizon]);
}

#[test]
fn a_ball_must_be_where_the_table_lets_it_be() {
    let check = |segment| failures(&Stream::new(pocketed(), &[segment]).until(1.0));
    let at = |x, y, z| Segment::still(0.0, Vec3::new(x, y, z), MotionState::Stationary);
    assert_eq!(check(at(R, 0.5, R)), []);
    assert_eq!(check(at(R - 2e-6, 0.5, R)), [Check::RailOverlap]);
    assert_eq!(check(at(0.5, 0.5, R - 2e-6)), [Check::SlateOverlap]);
    assert_eq!(check(at(0.5, 0.5, R + 2e-6)), [Check::Support]);
    assert_eq!(check(Segment { held: true, ..at(-0.1, 0.5, 2.27 * R) }), []);
    assert_eq!(check(Segment { held: true, ..at(-0.14, 0.5, 2.27 * R) }), [Check::Bounds]);
    assert_eq!(check(at(1.0, -0.02, R)), [Check::Bounds]);
    assert_eq!(check(Segment { state: MotionState::Pocketed, ..at(1.0, -0.02, R) }), []);
    assert_eq!(check(Segment { state: MotionState::Pocketed, ..at(1.0, 0.5, R) }), [Check::Bounds]);
}

#[test]
fn balls_that_overlap_only_at_the_last_instant_are_found() {
    let report = Stream::new(Table::open(), &[glide(0.0, 0.0, 0.0), glide(0.0, R, 0.0)]).until(0.0);
    assert_eq!(failures(&report), [Check::BallOverlap]);
}

#[test]
fn commands_may_do_only_what_they_say() {
    let place = Some(Command::Move { ball: "b0".into(), position: Vec3::new(5.0, 0.5, R) });
    let moved = |index| {
        let started = [(index, glide(0.5, 5.0, 0.0))];
        failures(&approach().by(place.clone(), 0.5, EventKind::Command, &started).until(0.6))
    };
    assert_eq!((moved(0), moved(1)), (vec![], vec![Check::PositionJump]));

    let strike = Some(Command::Strike { ball: "b1".into(), strike: Strike::new(1.0, 0.0) });
    let struck = |speed| {
        let started = [(1, glide(0.5, 1.0 + 2.0 * R, speed))];
        approach().by(strike.clone(), 0.5, EventKind::Strike, &started).until(0.6)
    };
    assert!(struck(1.5).passed());
    assert!((struck(1.5).ledger.input - 0.5 * MASS * 2.25).abs() < 1e-15);
    assert_eq!(failures(&struck(1.7)), [Check::ImpactEnergy]);
}

#[test]
fn a_light_ball_cannot_hide_a_gain_beside_a_heavy_one() {
    let balls = [("light", 1.0), ("heavy", 1e6)].map(|(id, m)| Ball::new(id, R, m, Physics::POOL));
    let stream =
        Stream::of(Table::open(), balls.into(), &[glide(0.0, 0.0, 1.0), glide(0.0, 9.0, 1e4)]);
    let report =
        stream.then(1.0, EventKind::Cushion, &[(0, glide(1.0, 1.0, -1.000001))]).until(2.0);
    assert_eq!(failures(&report), [Check::ImpactEnergy]);
}

#[test]
fn the_rise_within_segments_matches_dense_sampling() {
    let mut random = Random::new(1, 0);
    for _ in 0..50 {
        let segments: Vec<_> = (0..5)
            .map(|index| {
                let mut vector = |size: f64| Vec3::from_fn(|_, _| random.range(-size, size));
                Segment {
                    acceleration: vector(1.0),
                    spin: vector(90.0),
                    spin_rate: vector(200.0),
                    velocity: vector(1.0),
                    state: MotionState::Sliding,
                    held: index == 0,
                    ..glide(0.0, 10.0 * f64::from(index), 0.0)
                }
            })
            .collect();
        let stream = Stream::new(Table::open(), &segments);
        let (mut lowest, mut rise) = (f64::MAX, 0.0_f64);
        for step in 0..=2000 {
            let at = |segment: &Segment| stream.balls[0].energy(&segment.at(f64::from(step) / 2e3));
            let total: f64 = segments.iter().map(at).sum();
            lowest = lowest.min(total);
            rise = rise.max(total - lowest);
        }
        let ledger = stream.until(1.0).ledger;
        assert!((ledger.rise - rise).abs() < 1e-5, "{} against {rise}", ledger.rise);
        assert!(ledger.unexplained().abs() < 1e-12);
    }
}

#[test]
fn a_fast_graze_of_a_tiny_ball_is_measured() {
    let balls = [("large", 30.0), ("tiny", R)].map(|(id, r)| Ball::new(id, r, 1.0, Physics::POOL));
    let large = Segment::still(0.0, Vec3::new(0.0, 0.0, 30.0), MotionState::Stationary);
    for depth in [0.9e-6, 1.1e-6] {
        let position = Vec3::new(-7e3, 30.0 + R - depth, 30.0);
        let tiny = Segment { position, held: true, ..glide(0.0, 0.0, 1e4) };
        let report = Stream::of(Table::open(), balls.to_vec(), &[large, tiny]).until(1.0);
        assert!((report.finding(Check::BallOverlap).value - depth).abs() <= 1e-9, "{report}");
        assert_eq!(report.passed(), depth < 1e-6);
    }
}

/// Balls that swerve at random through each other and the rails.
#[test]
fn depths_match_dense_sampling() {
    const STEPS: u32 = 1000;
    let (table, mut random) = (pocketed(), Random::new(2, 0));
    let mut overlaps = [0, 0];
    for count in [2, 3, 8, 15, 30, 60].into_iter().cycle().take(48) {
        let swerve = |start, position, random: &mut Random| {
            let mut vector = |size: f64| Vec3::from_fn(|_, _| random.range(-size, size));
            let (velocity, acceleration) = (vector(0.4), vector(3.0));
            Segment {
                velocity,
                acceleration,
                ..Segment::still(start, position, MotionState::Airborne)
            }
        };
        let mut segments = Vec::new();
        for _ in 0..count {
            let position = Vec3::new(random.range(0.0, 1.2), random.range(0.0, 0.4), 2.0 * R);
            segments.push(swerve(0.0, position, &mut random));
        }
        let mut stream = Stream::new(table.clone(), &segments);
        let mut sampled = [0.0_f64; 2];
        for step in 0..=STEPS {
            let time = 0.2 * f64::from(step) / f64::from(STEPS);
            let centres: Vec<_> =
                segments.iter().map(|segment| segment.position_at(time)).collect();
            for (index, centre) in centres.iter().enumerate() {
                let balls = centres[..index].iter().map(|other| 2.0 * R - (centre - other).norm());
                sampled[0] = balls.fold(sampled[0], f64::max);
                // The engine's distance from a rail is a true one only for centres outside it.
                let rails = table.rails.iter().map(|rail| R - rail.distance(*centre, 1.27 * R).0);
                sampled[1] = rails.fold(sampled[1], f64::max);
            }
            if step % 5 == 4 {
                let ball = random.below(count);
                segments[ball] = swerve(time, centres[ball], &mut random);
                stream = stream.then(time, EventKind::Jam, &[(ball as u32, segments[ball])]);
            }
        }
        let report = stream.until(0.2);
        for (k, check) in [Check::BallOverlap, Check::RailOverlap].into_iter().enumerate() {
            let found = report.finding(check).value;
            if k == 1 && sampled[k] > R {
                assert!(found >= R, "{found} against {}", sampled[k]);
            } else {
                assert!((-1e-9..2e-4).contains(&(found - sampled[k])), "{found}, {}", sampled[k]);
                overlaps[k] += u32::from(found > 0.0);
            }
        }
    }
    assert!(overlaps[0] > 20 && overlaps[1] > 5, "{overlaps:?}");
}

#[test]
fn one_overlap_among_ten_thousand_balls_is_found() {
    let place = |index: u32| Vec3::new(f64::from(index % 100), f64::from(index / 100), 0.0) * 0.1;
    let mut segments: Vec<_> = (0..10_000)
        .map(|index| Segment::still(0.0, place(index) + Vec3::z() * R, MotionState::Stationary))
        .collect();
    assert!(Stream::new(Table::open(), &segments).until(1.0).passed());
    segments[4999] = Segment { velocity: Vec3::y() * 0.040002, ..segments[4999] };
    let report = Stream::new(Table::open(), &segments).until(1.0);
    assert_eq!(failures(&report), [Check::BallOverlap]);
    assert_eq!(report.finding(Check::BallOverlap).balls, ["b4999", "b5099"]);
}

#[test]
fn an_impulse_across_a_gap_is_caught_unless_a_squeeze_could_close_it() {
    let reach = |gap: f64, solver| {
        let text =
            format!("ball = [{{ position = [1, 0.5] }}, {{ position = [{}, 0.5] }}]", 1.075 + gap);
        let sim = crate::Simulation::new(&World::from_toml(&text).unwrap());
        let mut auditor = Auditor::new(&sim);
        let hit = Event::new(0.0, EventKind::BallBall, Some(0));
        let hit = Event { partner: Some(Partner::Ball(1)), impulse: 0.1, solver, ..hit };
        auditor.feed(&hit, [], sim.balls(), (None, &[]));
        auditor.close(0.0, sim.balls()).finding(Check::Reach).passed()
    };
    assert!(reach(0.0, Solver::Lone) && !reach(1e-5, Solver::Lone));
    assert!(reach(0.007, Solver::Hertz) && !reach(0.008, Solver::Hertz));
    assert!(reach(0.0035, Solver::Volley) && !reach(0.004, Solver::Volley));
}

fn joined(size: [f64; 2]) -> Table {
    use crate::model::Edges::{Open, Periodic};
    Table::boxed(size, None, [Periodic, Periodic, Open], &[])
}
