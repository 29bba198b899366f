//! What a program can ask of a simulation. None of it changes a run.

use std::sync::Arc;

use serde::Serialize;

use super::bodies::Bodies;
use super::forces::pass::Pass;
#[cfg(feature = "window")]
use super::{Pending, broad::Index, forces::pass::source};
use super::{Saved, Simulation};
use crate::laws::Laws;
use crate::model::{
    Ball, Command, Counts, Field, MotionState, Segments, State, StateView, Supply, World,
};
#[cfg(feature = "window")]
use crate::{detect::grid::Layout, field::Forces, model::Partner};

/// The work that a run has taken. It depends on the broad phase and on the version, as events do not.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
pub struct Counters {
    /// Searches for what is next due for a ball.
    pub predictions: u64,
    /// Entries that reached the top of the queue after the other ball had changed course.
    pub stale_entries: u64,
    pub cell_crossings: u64,
    /// The contact solvers' rounds, steps and sweeps.
    pub sweeps: u64,
    /// Held steps that were solved and thrown away, as unsound or too coarse.
    pub retries: u64,
}

impl Simulation {
    /// Seconds since the start.
    pub fn time(&self) -> f64 {
        self.state.bodies.now
    }

    /// How many events there have been.
    pub fn events(&self) -> u64 {
        self.total
    }

    /// How many events of each kind there have been.
    pub fn counts(&self) -> Counts {
        self.counts
    }

    /// Every ball, now.
    pub fn state(&self) -> State {
        self.view().state()
    }

    pub(crate) fn view(&self) -> StateView<'_> {
        let Bodies { space, now, balls, segments, walls, .. } = &self.state.bodies;
        StateView {
            space: *space,
            time: *now,
            counts: self.counts,
            balls,
            segments,
            obstacles: &walls.obstacles,
            drives: &walls.drives,
        }
    }

    /// Whether nothing moves, and nothing more is going to happen.
    pub fn at_rest(&self) -> bool {
        self.latest.undelivered() == 0
            && self.state.ticker.time == f64::INFINITY
            && self.state.commands_to_come().is_empty()
            && !self.state.is_stirred()
            && self.state.bodies.segments.iter().all(|s| {
                !s.state.in_play()
                    || (s.state == MotionState::Stationary && s.horizon == f64::INFINITY)
            })
    }

    /// The energy of motion, spin and height of the balls in play, in joules.
    pub fn energy(&self) -> f64 {
        self.state.bodies.energy()
    }

    /// The world that the run began from.
    pub fn world(&self) -> &World {
        &self.state.world
    }

    /// Every ball that has existed, by the index that events use.
    pub fn balls(&self) -> &[Ball] {
        &self.state.bodies.balls
    }

    /// The segment that each of [`balls`](Self::balls) is on.
    pub fn segments(&self) -> &Segments {
        &self.state.bodies.segments
    }

    /// The balls that the latest event put on new segments. Only the first event of a resolution has any.
    pub fn started(&self) -> &[u32] {
        if self.latest.delivered == 1 { &self.latest.restarted.balls } else { &[] }
    }

    /// Whether the latest resolution has an event of this `kind`.
    pub(crate) fn latest_has(&self, kind: crate::model::EventKind) -> bool {
        self.latest.events.iter().any(|event| event.kind == kind)
    }

    /// Whether any ball grows, or has grown.
    pub(crate) fn grows(&self) -> bool {
        self.state.bodies.grows()
    }

    /// The command behind the latest event, if that was the first of its resolution.
    pub fn command(&self) -> Option<&Command> {
        self.latest.command.as_ref().filter(|_| self.latest.delivered == 1)
    }

    /// The energy that walls, heat and growth gave with the latest event, if that was the first of its resolution.
    pub(crate) fn supplies(&self) -> &[Supply] {
        if self.latest.delivered == 1 { &self.latest.supplies } else { &[] }
    }

    /// Why the latest event's command was refused.
    pub fn refusal(&self) -> Option<&str> {
        self.latest.refusal.as_deref()
    }

    /// How many events of the latest resolution [`step`](Self::step) has yet to return.
    pub fn undelivered(&self) -> usize {
        self.latest.undelivered()
    }

    /// The physics revision of the recording that this run was resumed from, if that is not
    /// [`PHYSICS_REVISION`](crate::PHYSICS_REVISION). The run then goes on from the recorded state under
    /// this Carom's physics, and so not as the recorded one did.
    pub fn revised_from(&self) -> Option<u32> {
        self.revised_from
    }

    /// [`revised_from`](Self::revised_from) in a sentence for the user.
    #[cfg(any(feature = "cli", feature = "python"))]
    pub(crate) fn revision_notice(&self) -> Option<String> {
        self.revised_from.map(|revision| {
            format!(
                "the run was made with physics revision {revision}, and goes on from {:?} s under revision \
                 {}; from there it will differ from the original",
                self.time(),
                super::PHYSICS_REVISION
            )
        })
    }

    /// The potential energy of the uniform field, pair forces, bonds and soft contacts, in joules. That of the
    /// uniform field counts from the origin, and not along an axis that repeats.
    pub fn potential_energy(&self) -> f64 {
        self.spare_pass().potential_energy(&self.state, &self.cache.broad).iter().sum()
    }

    fn spare_pass(&self) -> Pass {
        Pass { forces: self.scratch.pass.forces.clone(), ..Pass::default() }
    }

    /// The energy that stepping the forces has made, or if negative destroyed, as a share of the kinetic and
    /// mutual energy. It counts from the start or from the checkpoint that the run was restored from. `None` unless
    /// the world has pair forces, bonds or soft balls, and no force without a potential.
    pub fn drift(&self) -> Option<f64> {
        let Self { state, cache, .. } = self;
        (state.drift.is_kept && !self.is_at_light_speed())
            .then(|| state.drift.up_to_date(state, &cache.broad, &mut self.spare_pass()).share())
    }

    /// How many impacts the rate limiter has made inelastic, since the start or the checkpoint that the run was
    /// restored from.
    pub fn limited_impacts(&self) -> u64 {
        self.limited
    }

    /// Names the balls that have made a run to a time very slow, and the remedies, if any have.
    pub fn slowed(&self) -> Option<&str> {
        self.slowed.as_deref()
    }

    fn is_at_light_speed(&self) -> bool {
        let (bodies, light) = (&self.state.bodies, Field::LIGHT_SPEED);
        self.world().field.is_some_and(|field| field.top_speed() == light)
            && bodies.in_play().any(|ball| bodies.motion(ball).velocity.norm() > 0.999 * light)
    }

    /// Reasons to doubt the run so far, each a sentence with its remedy.
    pub fn warnings(&self) -> Vec<String> {
        let remedy = match self.world().field.and_then(|field| field.fixed_step()) {
            Some(_) => "leave `step` out of [field], or make it shorter",
            None => "make `accuracy` in [field] smaller, or `theta` if there are over 512 bodies",
        };
        let drift = self.drift().filter(|drift| drift.is_nan() || drift.abs() > Field::LARGE_DRIFT).map(|drift| {
            format!("the energy has drifted by {:+.1}%, so the result is not to be trusted; {remedy}", 100.0 * drift)
        });
        let light = self.is_at_light_speed().then(|| {
            "a body has reached the speed of light, and Carom has no relativity; `faster_than_light = true` in \
             [field] lifts the limit"
                .into()
        });
        drift.into_iter().chain(light).collect()
    }

    #[cfg(feature = "cli")]
    pub(crate) fn counters(&self) -> Counters {
        Counters {
            sweeps: self.scratch.sweeps,
            retries: self.scratch.stepper.retries,
            ..self.cache.schedule.counters
        }
    }

    /// How many of the world's commands have been carried out.
    pub(crate) fn commands_done(&self) -> usize {
        self.state.commands_done
    }

    /// The laws, unless they are the standard ones.
    pub(crate) fn own_laws(&self) -> Option<Arc<dyn Laws>> {
        self.state.own_laws.clone()
    }

    pub(crate) fn save(&self) -> Saved {
        Saved::of(self)
    }
}

/// Views of the engine's own structures.
#[cfg(feature = "window")]
impl Simulation {
    /// The first `most` entries of the queue, in order of time: all of them, or one ball's.
    pub(crate) fn pending(&self, most: usize, of: Option<usize>) -> Vec<Pending> {
        self.cache.schedule.pending(&self.state, most, of)
    }

    /// The forces of the first shared impact that `world` has within so many `seconds`.
    pub(crate) fn shared_impact(
        world: &World,
        seconds: f64,
    ) -> Option<crate::solver::hertz::Trace> {
        let mut sim = Self::new(world);
        sim.scratch.hertz.trace = Some(Default::default());
        let mut events = std::iter::from_fn(|| sim.step_until(seconds).ok().flatten());
        events.by_ref().take(1000).find(|event| event.solver == crate::model::Solver::Hertz)?;
        sim.scratch.hertz.trace
    }

    /// The broad phase's cells, if the world is large enough to have any.
    pub(crate) fn grid(&self) -> Option<Layout> {
        match &self.cache.broad.index {
            Index::Grid(grid) => Some(grid.layout()),
            Index::Deep(grid) => Some(grid.layout()),
            Index::Boxes(_) => None,
        }
    }

    /// What a smaller world has instead: the corners of a box around each segment, where that is finite.
    pub(crate) fn boxes(&self) -> impl Iterator<Item = [[f64; 2]; 2]> {
        let boxes =
            if let Index::Boxes(boxes) = &self.cache.broad.index { &boxes[..] } else { &[] };
        let corners = boxes.iter().map(|bounds| [bounds.low, bounds.high]);
        corners.filter(|[low, high]| {
            low[0] <= high[0] && (high[0] - low[0] + high[1] - low[1]).is_finite()
        })
    }

    /// Each held contact: the place of its island among them all, its ball, and what that is held against.
    pub(crate) fn held_contacts(&self) -> impl Iterator<Item = (usize, usize, Partner)> {
        self.state.contacts.islands.save().into_iter().enumerate().flat_map(|(place, island)| {
            island.links.into_iter().map(move |link| (place, link.ball as usize, link.partner))
        })
    }

    /// The cells of the tree that a tick would build now, parents first. There are none
    /// where forces are summed directly.
    pub(crate) fn tree_cells(&self) -> Vec<crate::math::boxes::Bounds<3>> {
        let Some(field) = &self.state.world.field else { return Vec::new() };
        let sources: Vec<_> =
            (0..self.state.bodies.count()).map(|ball| source(&self.state, ball)).collect();
        Forces::default().cells((field, self.state.bodies.space), &sources)
    }
}

impl std::fmt::Debug for Simulation {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let mut fields = f.debug_struct("Simulation");
        fields
            .field("time", &self.time())
            .field("events", &self.events())
            .field("balls", &self.balls().len());
        fields.finish_non_exhaustive()
    }
}
