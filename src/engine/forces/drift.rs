//! The *drift*: the energy that stepping forces has made or destroyed, in a world whose forces have a potential.
//!
//! Every other change of energy is booked as it happens. Now and then the total is worked out, and whatever the
//! books do not explain is drift. Where balls or bonds come or go the potential jumps, so the stretch in which
//! that happens is left out. No run depends on any of this, and a checkpoint does not keep it.

use super::pass::Pass;
use crate::engine::broad::BroadPhase;
use crate::engine::state::State;
use crate::math::max;
use crate::model::{Ball, Field, MotionState, Segment};

/// Ticks between totals, each of which costs about as much as a tick. After a jump the next comes sooner.
const TICKS: [u32; 2] = [128, 8];

#[derive(Clone, Copy, Debug, Default)]
pub struct Drift {
    /// Whether the world's forces have a potential.
    pub is_kept: bool,
    /// Whether segments are being renewed by a tick's kicks, which are not booked.
    pub kicking: bool,
    /// The joules that impacts, friction, damping and commands have given the balls.
    pub booked: f64,
    /// The part of those that damping and soft friction took.
    pub damped: f64,
    /// The kinetic energy that heat baths have taken away, each time that they gave a ball another.
    pub replaced: f64,
    /// The total less `booked` when it was last worked out, unless it has jumped since.
    anchor: Option<f64>,
    /// When that was, and how many ticks there have been since.
    time: f64,
    ticks: Option<u32>,
    /// The drift so far, in joules.
    joules: f64,
    /// The size of the energy, kinetic and mutual: at first, and integrated over `span` seconds.
    first_size: f64,
    size_integral: f64,
    span: f64,
}

/// What a ball has lost to cloth and held contacts along `segment`, up to `time`, as a negative gain.
fn gain_along(ball: &Ball, segment: &Segment, time: f64) -> f64 {
    if !segment.state.in_play()
        || (!segment.held && matches!(segment.state, MotionState::Moving | MotionState::Airborne))
    {
        return 0.0;
    }
    let (from, to) = (segment.at(segment.start), segment.at(time));
    let travel = (from.velocity + to.velocity) * (0.5 * (time - segment.start));
    ball.energy(&to) - ball.energy(&from) - ball.mass * segment.field.dot(&travel)
}

impl Drift {
    pub fn new(is_kept: bool) -> Self {
        Self { is_kept, ..Self::default() }
    }

    /// Notes that the potential has jumped.
    pub fn break_off(&mut self) {
        self.anchor = None;
    }

    /// Books a ball's change from its `old` segment to a `new` one.
    pub fn book(&mut self, ball: &Ball, old: &Segment, new: &Segment) {
        self.booked += gain_along(ball, old, new.start);
        if !self.kicking {
            self.booked += ball.energy(&new.at(new.start)) - ball.energy(&old.at(new.start));
        }
    }

    /// The accounts after one more tick.
    #[must_use]
    pub fn after_tick(mut self, state: &State, broad: &BroadPhase, pass: &mut Pass) -> Self {
        self.ticks = self.ticks.map(|ticks| ticks + 1);
        let is_due =
            self.ticks.is_none_or(|ticks| ticks >= TICKS[usize::from(self.anchor.is_none())]);
        if is_due { self.up_to_date(state, broad, pass) } else { self }
    }

    /// The accounts with the total worked out now.
    #[must_use]
    pub fn up_to_date(mut self, state: &State, broad: &BroadPhase, pass: &mut Pass) -> Self {
        let (bodies, [uniform, mutual]) = (&state.bodies, pass.potential_energy(state, broad));
        let pending =
            |ball: usize| gain_along(&bodies.balls[ball], &bodies.segment(ball), bodies.now);
        let (own, pending) = (bodies.energy(), bodies.in_play().map(pending).sum::<f64>());
        let (total, size) = (own + uniform + mutual - self.booked - pending, own + mutual.abs());
        self.joules += self.anchor.map_or(0.0, |anchor| total - anchor);
        if self.ticks.is_none() {
            self.first_size = size;
        } else {
            self.size_integral += size * (bodies.now - self.time);
            self.span += bodies.now - self.time;
        }
        // A ball that grows into a soft one does work that is not booked.
        let swells = state.world.sandbox.yielding && bodies.is_growing();
        Self { anchor: (!swells).then_some(total), time: bodies.now, ticks: Some(0), ..self }
    }

    /// The drift as a share of the energy's size: its first, its mean over time, or all that has been lost,
    /// whichever is largest.
    pub fn share(&self) -> f64 {
        let mean = if self.span > 0.0 { self.size_integral / self.span } else { 0.0 };
        let lost = max(-self.booked, self.replaced);
        let size = max(max(self.first_size, mean), lost) + Field::DAMPING_WEIGHT * self.damped;
        if size > 0.0 { self.joules / size } else { 0.0 }
    }
}
