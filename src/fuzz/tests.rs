//! The harness must catch faults that are planted in the engine, and pass the engine without them.

use std::ops::ControlFlow;
use std::sync::{Arc, Mutex};

use super::trial::Broken;
use super::*;
use crate::audit::{Auditor, Check};
use crate::engine::{BroadPhaseKind, Simulation};
use crate::laws::{Impact, Laws, Plan, StandardLaws};
use crate::math::Vec3;
use crate::model::{Ball, Error, Event, EventKind, Motion, MotionState};

/// The first failure of a short campaign, which must have shrunk to at most `balls` balls and must fail
/// again from its file.
fn caught(subject: &(impl Subject + Sync), balls: usize) -> Broken {
    let first = Mutex::new(None);
    campaign(subject, 1, 0..200, 1, |found| match found {
        Some(found) => {
            *first.lock().unwrap() = Some(found);
            ControlFlow::Break(())
        }
        None => ControlFlow::Continue(()),
    });
    let Found { world, failure, .. } =
        first.into_inner().unwrap().expect("the fault went unnoticed");
    assert!(world.balls.len() <= balls, "{}", world.to_toml());
    let saved = World::from_toml(&world.to_toml()).unwrap();
    assert_eq!(
        trial(subject, &saved, 0, &mut Tally::default()).unwrap_err().broken,
        failure.broken
    );
    assert!(trial(&Sound, &saved, 0, &mut Tally::default()).is_ok());
    failure.broken
}

/// An engine under faulty laws.
struct Under<L>(L);

impl<L: Laws + Copy + 'static> Subject for Under<L> {
    fn start(&self, world: &World, broad_phase: BroadPhaseKind) -> Simulation {
        Simulation::start(world, Some(Arc::new(self.0)), broad_phase)
    }

    fn restore(&self, sim: &Simulation) -> Result<Simulation, Error> {
        Ok(sim.clone())
    }
}

#[test]
fn a_dropped_collision_is_caught() {
    /// Never looks for a collision between two balls on open cloth.
    struct Blind;
    impl Subject for Blind {
        fn start(&self, world: &World, broad_phase: BroadPhaseKind) -> Simulation {
            let mut seen = world.clone();
            if world.table.size.is_none() && world.commands.is_empty() {
                Arc::make_mut(&mut seen.balls)
                    .iter_mut()
                    .skip(1)
                    .for_each(|ball| Arc::make_mut(&mut ball.physics).collisions = false);
            }
            Simulation::start(
                &World { until: world.until.or(Some(1e3)), ..seen },
                None,
                broad_phase,
            )
        }
    }
    assert_eq!(caught(&Blind, 2), Broken::Audit(Check::BallOverlap));
}

#[test]
fn an_energy_gain_is_caught() {
    #[derive(Clone, Copy)]
    struct Lively;
    impl Laws for Lively {
        fn ball_impact(&self, balls: [&Ball; 2], motions: [&mut Motion; 2], contact: &Impact) {
            StandardLaws.ball_impact(
                balls,
                motions,
                &Impact { restitution: contact.restitution * 1.000001, ..*contact },
            );
        }
    }
    assert!(matches!(
        caught(&Under(Lively), 3),
        Broken::Audit(Check::ImpactEnergy | Check::EnergyRise)
    ));
}

#[test]
fn a_threshold_that_follows_the_whole_world_is_caught() {
    /// Makes every impact inelastic that is slow beside the world's typical speed.
    struct Sticky;
    impl Subject for Sticky {
        fn start(&self, world: &World, broad_phase: BroadPhaseKind) -> Simulation {
            let fixed_threshold = world.fixed_threshold || world.field.is_none();
            Simulation::start(&World { fixed_threshold, ..world.clone() }, None, broad_phase)
        }
    }
    assert!(matches!(caught(&Sticky, 4), Broken::Truth(_)));
}

#[test]
fn a_teleport_is_caught() {
    /// Reports a ball a hundredth of the tolerance from where its cushion impact left it.
    struct Jumpy;
    impl Subject for Jumpy {
        fn show(&self, auditor: &mut Auditor, sim: &Simulation, event: &Event) {
            let shift = if event.kind == EventKind::Cushion {
                0.01 * sim.world().settings.tolerance
            } else {
                0.0
            };
            let started = sim.started().iter().map(|&ball| {
                let mut segment = sim.segments().of(ball as usize);
                segment.position += Vec3::x() * shift;
                (ball, segment)
            });
            auditor.feed(event, started, sim.balls(), (sim.command(), sim.supplies()));
        }
    }
    assert_eq!(caught(&Jumpy, 2), Broken::Audit(Check::PositionJump));
}

#[test]
fn a_stall_is_caught() {
    #[derive(Clone, Copy)]
    struct Dithering;
    impl Laws for Dithering {
        fn plan(&self, ball: &Ball, motion: &Motion, state: MotionState) -> Plan {
            let plan = StandardLaws.plan(ball, motion, state);
            if state == MotionState::Rolling {
                Plan::new(plan.acceleration, plan.spin_rate, 1e-14)
            } else {
                plan
            }
        }
    }
    assert_eq!(caught(&Under(Dithering), 1), Broken::Progress);
}

#[test]
fn a_checkpoint_that_forgets_warm_starts_is_caught() {
    struct Forgetful;
    impl Subject for Forgetful {
        fn restore(&self, sim: &Simulation) -> Result<Simulation, Error> {
            let mut saved = sim.save();
            saved
                .islands
                .iter_mut()
                .flat_map(|island| &mut island.links)
                .for_each(|link| link.force = Default::default());
            saved.restore(sim.world(), None)
        }
    }
    assert_eq!(caught(&Forgetful, 4), Broken::RestoredTwin);
}

#[test]
fn the_engine_passes_and_every_branch_is_reached() {
    let [alone, shared] = [(60, 1), (60, 3)].map(|(cases, threads)| {
        campaign(&Sound, 7, 0..cases, threads, |_| ControlFlow::Continue(()))
    });
    assert_eq!(alone, shared);
    let is_pile = |&case: &u64| {
        Some(draw(1, case, &mut 0))
            .is_some_and(|world| world.balls.len() > 40 && world.field.is_some())
    };
    let cases = (0..700).chain((700..).filter(is_pile).take(12));
    let tally = campaign(&Sound, 1, cases, 2, |found| {
        assert!(found.is_none(), "{found:?}");
        ControlFlow::Continue(())
    });
    for (heading, counts) in &tally.reached()[1..] {
        assert!(counts.iter().all(|&(_, count)| count > 0), "{heading}: {counts:?}");
    }
}

#[test]
fn the_sandbox_is_in_the_sixth_of_the_cases_that_are_said_to_have_it_and_in_few_others() {
    let (mixed, plain): (Vec<u64>, Vec<u64>) = (0..400).partition(|&case| is_of_sandbox(1, case));
    let with_parts = |cases: &[u64]| {
        cases.iter().filter(|&&case| *draw(1, case, &mut 0).sandbox != Default::default()).count()
    };
    assert!((45..90).contains(&with_parts(&mixed)));
    assert!(with_parts(&plain) < plain.len() / 4);
}

#[test]
fn every_drawn_world_reads_back_from_its_file() {
    for case in 0..1500 {
        let world = draw(3, case, &mut 0);
        let read =
            World::from_toml(&world.to_toml()).unwrap_or_else(|error| panic!("{case}: {error}"));
        assert_eq!(read.to_toml(), world.to_toml(), "{case}");
        assert!(
            read.obstacles == world.obstacles
                && read.balls == world.balls
                && read.table == world.table,
            "{case}"
        );
    }
}

#[test]
fn the_cases_that_once_failed_pass() {
    let kept = std::fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/tests/fuzzed")).unwrap();
    let mut tally = Tally::default();
    for path in kept.map(|entry| entry.unwrap().path()) {
        let outcome = trial(&Sound, &World::load(&path).unwrap(), 0, &mut tally);
        assert!(outcome.is_ok(), "{}: {outcome:?}", path.display());
    }
    assert!(tally.cases() > 10);
}
