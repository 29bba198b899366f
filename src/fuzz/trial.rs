//! One case: an audited run, in step with its twins. All that it does follows from the world alone.

use std::fmt;
use std::panic::{AssertUnwindSafe, catch_unwind};

use super::tally::{End, Tally};
use super::truth;
use crate::audit::{Auditor, Check, Finding};
use crate::engine::{BroadPhaseKind, Simulation};
use crate::math::random::Random;
use crate::math::{largest, max, min};
use crate::model::{Error, Event, EventKind, MotionModel, World};
use crate::solver::tuning::{CURVE_STEP, SHORTEST_STEP};

/// Events compared with the twins. A world that must rest then runs on alone, for up to [`TO_REST`].
const BUDGET: u64 = 1000;
const TO_REST: u64 = 200_000;

/// The same in a world with a hollow, round which a ball may roll for hundreds of turns, at a thousand held steps each.
const TO_REST_IN_A_HOLLOW: u64 = 5 * TO_REST;

/// Resolutions over which progress is measured.
const WINDOW: u32 = 300;

/// Resolutions allowed to each ball in the time that the fastest takes to cross the tolerance, or in the
/// shortest held step if that is less.
const PER_TICK: f64 = 10.0;

/// The engine under test. Tests of the harness plant faults by overriding these.
pub trait Subject {
    fn start(&self, world: &World, broad_phase: BroadPhaseKind) -> Simulation {
        Simulation::start(world, None, broad_phase)
    }

    fn restore(&self, sim: &Simulation) -> Result<Simulation, Error> {
        sim.save().restore(sim.world(), None)
    }

    fn show(&self, auditor: &mut Auditor, sim: &Simulation, event: &Event) {
        auditor.observe(sim, event);
    }
}

/// The engine as it is.
pub struct Sound;

impl Subject for Sound {}

/// The promise that a case broke.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Broken {
    Audit(Check),
    /// Time all but stopped.
    Progress,
    /// Balls on cloth with friction did not come to rest.
    Rest,
    AllPairsTwin,
    RestoredTwin,
    /// A change that cannot matter did.
    Truth(truth::Change),
    Panic,
}

#[derive(Clone, Debug)]
pub struct Failure {
    pub broken: Broken,
    pub detail: String,
    /// How far the run had got.
    pub time: f64,
}

impl fmt::Display for Failure {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(&self.detail)
    }
}

/// Runs one world, and adds what it reached to `tally` under the number `case`.
pub fn trial(
    subject: &impl Subject,
    world: &World,
    case: u64,
    tally: &mut Tally,
) -> Result<(), Failure> {
    let outcome = catch_unwind(AssertUnwindSafe(|| run(subject, world, case, tally)))
        .unwrap_or_else(|panic| {
            let message = panic
                .downcast_ref::<String>()
                .map(String::as_str)
                .or(panic.downcast_ref::<&str>().copied());
            Err(Failure {
                broken: Broken::Panic,
                detail: format!("panic: {}", message.unwrap_or("no message")),
                time: f64::INFINITY,
            })
        });
    tally.end(world, *outcome.as_ref().unwrap_or(&End::Failed));
    outcome.map(|_| ())
}

fn run(
    subject: &impl Subject,
    world: &World,
    case: u64,
    tally: &mut Tally,
) -> Result<End, Failure> {
    let mut random = Random::new(world.seed, 0);
    let mut sim =
        subject.start(world, BroadPhaseKind::Grid(libm::pow(4.0, random.range(-2.0, 1.0))));
    let mut twins = vec![(Broken::AllPairsTwin, subject.start(world, BroadPhaseKind::AllPairs))];
    let mut restore_at = libm::pow(200.0, random.unit()) as u64;
    let mut auditor = Auditor::start(world, 0.0, &world.balls, sim.segments());
    let mut progress = Progress::default();
    let is_hollow = world.obstacles().iter().any(|obstacle| obstacle.hollow);
    let to_rest = if is_hollow { TO_REST_IN_A_HOLLOW } else { TO_REST };
    let end = loop {
        let failed = |broken, detail: String, time| Err(Failure { broken, detail, time });
        if sim.events() == BUDGET {
            twins.clear();
            if !must_rest(&sim) {
                break Ok(End::Budget);
            }
        } else if sim.events() == to_rest {
            break failed(Broken::Rest, format!("not at rest after {to_rest} events"), sim.time());
        } else if sim.events() == restore_at && sim.events() < BUDGET {
            restore_at += 1 + 2 * restore_at;
            twins.retain(|twin| twin.0 != Broken::RestoredTwin);
            match subject.restore(&sim) {
                Ok(twin) => twins.push((Broken::RestoredTwin, twin)),
                Err(error) => break failed(Broken::RestoredTwin, error.to_string(), sim.time()),
            }
        }
        let next = step(&mut sim);
        let mut stepped = twins.iter_mut().map(|(broken, twin)| (*broken, step(twin), twin));
        if let Some((broken, theirs, _)) =
            stepped.find(|(_, theirs, twin)| *theirs != next || !alike(twin, &sim))
        {
            // Beyond double precision, whether two balls seem to meet is itself a matter of rounding.
            if !(is_imprecise(&theirs) || is_imprecise(&next)) {
                let detail = format!(
                    "{broken:?} differs at event {}: {theirs:?}, not {next:?}",
                    sim.events()
                );
                break failed(broken, detail, sim.time());
            }
            twins.clear();
        }
        match next {
            Ok(Some(event)) => {
                subject.show(&mut auditor, &sim, &event);
                tally.event(&event);
                if let Err(detail) = progress.note(&sim, &event) {
                    break failed(Broken::Progress, detail, sim.time());
                }
            }
            Ok(None) => break Ok(if sim.at_rest() { End::Rest } else { End::Quiet }),
            Err(_) if is_imprecise(&next) => break Ok(End::Imprecise),
            Err(Error::Unstable(_)) => {
                break Ok(End::Stiff);
            }
            Err(error) => break failed(Broken::Progress, error.to_string(), sim.time()),
        }
    };
    let time = sim.time();
    let report = auditor.finish(&sim);
    tally.audit(&report, case);
    // A stated step is drawn at random, and answers for no error.
    let is_stated = world.field.is_some_and(|field| field.fixed_step().is_some());
    let counts = |finding: &&Finding| match finding.check {
        Check::MissedEvents => end.is_ok(),
        // Steps that collapse to the rounding of the clock err before the run ends with that error.
        Check::EnergyDrift if matches!(end, Ok(End::Stiff)) => false,
        // Soft balls at different heights push each other only in the plane, which no potential does.
        Check::EnergyDrift => !(is_stated || (world.sandbox.yielding && world.space().has_slate())),
        _ => true,
    };
    if let Some(finding) = report.failures().find(counts) {
        return Err(Failure {
            broken: Broken::Audit(finding.check),
            detail: finding.to_string(),
            time,
        });
    }
    match twins
        .iter()
        .find(|(_, twin)| end.is_ok() && twin.state().digest() != sim.state().digest())
    {
        Some(&(broken, _)) => {
            Err(Failure { broken, detail: format!("{broken:?} ends with another digest"), time })
        }
        None => {
            tally.truth_twins += if end.is_ok() { truth::check(subject, world)? } else { 0 };
            end
        }
    }
}

fn step(sim: &mut Simulation) -> Result<Option<Event>, Error> {
    match sim.world().until {
        Some(until) => sim.step_until(until),
        None => sim.step(),
    }
}

fn is_imprecise(step: &Result<Option<Event>, Error>) -> bool {
    matches!(step, Err(Error::Imprecise(_)))
}

fn alike(a: &Simulation, b: &Simulation) -> bool {
    a.started() == b.started()
        && a.started()
            .iter()
            .all(|&ball| a.segments().of(ball as usize) == b.segments().of(ball as usize))
}

/// Whether every ball in play is at a playing speed on an ordinary cloth, with nothing near elastic and
/// nothing to drive it.
fn must_rest(sim: &Simulation) -> bool {
    let lossy = |restitution: f64| restitution <= 0.99;
    let mut in_play = sim
        .balls()
        .iter()
        .zip(sim.segments().iter())
        .filter(|(_, segment)| segment.state.in_play());
    let lightest = in_play.clone().fold(f64::INFINITY, |least, (ball, _)| min(least, ball.mass));
    let damped = in_play.all(|(ball, _)| {
        let (p, hot) = (&ball.physics, ball.material().melting.and_then(|hot| hot.restitution));
        let cloth = match p.motion_model {
            MotionModel::Cloth => p.mu_sliding >= 0.05 && min(p.mu_rolling, p.mu_spinning) >= 0.005,
            MotionModel::Free | MotionModel::Floating => false,
        };
        cloth
            && p.gravity >= 1.0
            && [p.e_slate, p.e_ball, p.e_cushion].into_iter().chain(hot).all(lossy)
    });
    let world = sim.world();
    let undriven = world.field.is_none()
        && world.zones().is_empty()
        && world.obstacles.movable.is_empty()
        && world.obstacles().iter().filter_map(|obstacle| obstacle.restitution).all(lossy);
    let changing = sim.world().commands.last().is_some_and(|(time, _)| *time >= sim.time());
    sim.world().space().has_slate()
        && damped
        && undriven
        && !changing
        && sim.energy() <= 0.5 * lightest * 20.0 * 20.0
}

/// Watches that the clock keeps moving.
#[derive(Default)]
struct Progress {
    since: f64,
    resolutions: u32,
    top_speed: f64,
    /// Whether the resolution at hand is a tick whose step adapts.
    ticked: bool,
}

impl Progress {
    fn note(&mut self, sim: &Simulation, event: &Event) -> Result<(), String> {
        let speeds =
            sim.started().iter().map(|&ball| largest(sim.segments().of(ball as usize).velocity));
        self.top_speed = speeds.fold(self.top_speed, max);
        // A step that adapts is as short as the forces need, and reports its own collapse.
        let adapts = sim.world().field.is_some_and(|field| field.fixed_step().is_none());
        self.ticked |= adapts && event.kind == EventKind::Tick;
        self.resolutions += u32::from(event.remaining == 0 && !std::mem::take(&mut self.ticked));
        if self.resolutions < WINDOW {
            return Ok(());
        }
        let settings = sim.world().settings;
        let is_curved = sim.world().obstacles.edges.iter().any(|edge| edge.solid.is_curved());
        let shortest = settings.step * SHORTEST_STEP * if is_curved { CURVE_STEP } else { 1.0 };
        let walls = sim.view().drives.0.iter().map(|drive| drive.motion.top_speed());
        let tick = min(shortest, settings.tolerance / walls.fold(self.top_speed, max));
        let step = sim.world().ticking().and_then(|field| field.fixed_step());
        let tick = step.map_or(tick, |step| min(tick, step));
        let tick = sim.world().thermostat().map_or(tick, |bath| min(tick, 1.0 / bath.rate));
        let balls = sim.segments().len().max(1);
        let gained = event.time
            - std::mem::replace(self, Self { since: event.time, ..Self::default() }).since;
        if gained * PER_TICK * balls as f64 >= f64::from(WINDOW) * tick {
            return Ok(());
        }
        Err(format!("stalled: {WINDOW} resolutions took only {gained:e} s, up to {} s", event.time))
    }
}
