//! The parts of each ball's field, so that each has its own account of work.
//!
//! A segment gives only their sum. At each tick the force laws are applied again, to the auditor's own
//! copy of the balls.

use super::census::{Census, Couple};
use super::report::{Check, Work};
use super::worst::Worst;
use crate::field::{Forces, bonds, formulas, soft};
use crate::math::{Vec3, ZERO};
use crate::model::{Effect, Event, EventKind, Field, MotionState, World};

/// The order of a ball's pulls.
const ORDER: [Work; 4] = [Work::Bonds, Work::Soft, Work::Formulas, Work::Pairs];
/// The share of a breaking tension that rounding may take.
const NOISE: f64 = 1e-9;

/// Whether a zone's acceleration changes along a ball's way.
pub(super) fn varies(effect: &Effect) -> bool {
    matches!(effect, Effect::Viscosity { .. } | Effect::Chaos { .. } | Effect::Vortex { .. })
}

#[derive(Clone, Debug)]
pub(super) struct Parts {
    pub census: Census,
    field: Field,
    /// Each ball's accelerations, as of the latest tick.
    pulls: Vec<[Vec3; ORDER.len()]>,
    /// Each ball's accelerations, as of the tick before the latest.
    former: Vec<[Vec3; ORDER.len()]>,
    /// Each bond that could have snapped at that tick, and its tension over its breaking tension.
    strains: Vec<(u32, f64)>,
    /// The power that damping and soft friction took at that tick.
    watts: f64,
    /// The length of the step that it ended, and the energy that they took in that.
    elapsed: f64,
    pub damped: f64,
    /// That energy, had the power stayed as it was when the step began.
    pub damped_before: f64,
    /// How far the power at either end alone would put that out. Infinite if the first is not known.
    pub damped_leeway: f64,
    /// Whether the audit began since the latest tick, or a ball may have gone with its share of the power.
    pub is_power_unknown: bool,
}

/// Whether pair forces must be worked out again. Otherwise they are what the other parts leave.
fn needs_pairs(world: &World, field: &Field) -> bool {
    let varying = world.zones().iter().any(|zone| varies(&zone.effect));
    field.has_pair_forces() && (varying || field.speed_limit.is_some())
}

/// Whose is the part of a segment's field that is not known otherwise.
pub(super) fn remainder(world: &World) -> Work {
    match world.field {
        Some(field) if field.speed_limit.is_some() => Work::SpeedLimit,
        Some(field) if field.has_pair_forces() => Work::Pairs,
        _ => Work::Kicks,
    }
}

impl Parts {
    /// `None` for a world in which no part need be worked out.
    pub fn new(world: &World, census: impl FnOnce() -> Census) -> Option<Self> {
        let (field, sandbox) = (world.field?, &world.sandbox);
        let needed = sandbox.yielding || !sandbox.bonds.is_empty() || !sandbox.formulas.is_empty();
        (needed || world.has_potential() || needs_pairs(world, &field)).then(|| Self {
            census: census(),
            field,
            pulls: Vec::new(),
            former: Vec::new(),
            strains: Vec::new(),
            watts: 0.0,
            elapsed: 0.0,
            damped: 0.0,
            damped_before: 0.0,
            damped_leeway: 0.0,
            is_power_unknown: false,
        })
    }

    pub fn of(&self, ball: u32) -> impl Iterator<Item = (Work, Vec3)> {
        self.pulls.get(ball as usize).into_iter().flat_map(|pulls| ORDER.into_iter().zip(*pulls))
    }

    /// The change of velocity that each part gave a ball at the latest tick.
    pub fn kicks(&self, ball: u32) -> impl Iterator<Item = (Work, Vec3)> {
        let former = self.former.get(ball as usize).copied().unwrap_or_default();
        self.of(ball).zip(former).map(|((by, new), old)| (by, (new - old) * (0.5 * self.elapsed)))
    }

    /// Takes an event, before the segments that it starts. The latest tick ended a step of `elapsed` seconds.
    pub fn note(&mut self, event: &Event, time: f64, elapsed: f64) {
        use EventKind::{Annihilate, Command, Merge, OffTable, Pocket, Shatter};
        self.census.note(event);
        self.is_power_unknown |= self.watts != 0.0
            && matches!(event.kind, Annihilate | Command | Merge | OffTable | Pocket | Shatter);
        if event.kind == EventKind::Tick {
            let space = self.census.world.space();
            let beyond = |at: Vec3| {
                self.field.cull_radius.is_some_and(|most| space.along_axes(at).norm() > most)
            };
            let culled = self.census.segments.iter_mut().filter(|s| beyond(s.position_at(time)));
            culled.for_each(|segment| segment.state = MotionState::Removed);
            let before = self.watts;
            self.work_out(time);
            let unknown =
                std::mem::take(&mut self.is_power_unknown) || self.field.cull_radius.is_some();
            self.damped_leeway =
                if unknown { f64::INFINITY } else { 0.5 * elapsed * (before - self.watts).abs() };
            self.damped_before = elapsed * before;
            (self.elapsed, self.damped) = (elapsed, 0.5 * elapsed * (before + self.watts));
        }
    }

    /// Works out the forces at `time`, before any kick.
    pub fn work_out(&mut self, time: f64) {
        let Self { census, field, pulls, former, strains, watts: total, .. } = self;
        std::mem::swap(pulls, former);
        pulls.clear();
        pulls.resize(census.balls.len(), [ZERO; ORDER.len()]);
        strains.clear();
        *total = 0.0;
        let mut push = |part: usize, [a, b]: [usize; 2], force: Vec3, watts: f64| {
            pulls[a][part] += force * census.balls[a].inv_mass();
            pulls[b][part] -= force * census.balls[b].inv_mass();
            *total += watts;
        };
        for (number, bond, Couple { indices, span: [apart, velocity], .. }) in census.bonds(time) {
            let pull = bonds::pull(bond, apart, velocity, time);
            strains.push((number, bond.breaking_tension.map_or(0.0, |most| pull.tension / most)));
            if bond.breaking_tension.is_none_or(|most| pull.tension <= most) {
                push(0, indices, pull.force, pull.loss);
            }
        }
        for Couple { indices, motions, apart, reach, .. } in census.presses(time) {
            let balls = indices.map(|index| &census.balls[index]);
            if let Some(press) =
                soft::press(balls, motions.each_ref(), (apart, reach), field.fixed_step())
            {
                push(1, indices, press.force, press.loss);
            }
        }
        let (world, pairs) = (&census.world, needs_pairs(&census.world, field));
        if world.sandbox.formulas.is_empty() && !pairs {
            return;
        }
        let sources = census.sources(time);
        for index in census.in_play() {
            let (ball, motion) =
                ((&census.balls[index], sources[index].charge), census.segments[index].at(time));
            let found = formulas::acceleration(&world.sandbox.formulas, ball, &motion, time);
            pulls[index][2] = found.unwrap_or(ZERO);
        }
        if pairs {
            let mut found = Vec::new();
            Forces::default().accelerate((field, world.space()), &sources, &mut found);
            pulls.iter_mut().zip(found).for_each(|(pull, own)| pull[3] = own);
        }
    }

    /// Once a tick's events have all come: the bonds that snapped are those that were overstrained.
    pub fn check_bonds(&self, time: f64, worst: &mut Worst) {
        for &(bond, strain) in &self.strains {
            let wrong =
                if self.census.snapped.contains(&bond) { 1.0 - strain } else { strain - 1.0 };
            if !strain.is_nan() {
                worst.note(
                    Check::Bond,
                    wrong,
                    NOISE,
                    time,
                    &self.census.world.bonds()[bond as usize].balls,
                );
            }
        }
    }
}
