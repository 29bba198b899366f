//! What the auditor knows of one ball.

use crate::math::{UP, Vec3, ZERO, finite, largest, opposed};
use crate::model::{Ball, Motion, MotionState, Profile, Segment};

use super::path::Path;

/// The relative rounding error allowed to a few dozen operations.
pub(super) const ROUNDING: f64 = 64.0 * f64::EPSILON;

/// The numbers of a ball that the checks need.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Body {
    pub index: u32,
    /// As of the start of its segment.
    pub radius: f64,
    pub growth: f64,
    pub mass: f64,
    pub inertia: f64,
    pub charge: f64,
    pub heat_capacity: f64,
    /// Zero with no slate.
    pub gravity: f64,
    /// Infinite with no slate.
    pub rail_top: f64,
    pub planar: bool,
    pub on_slate: bool,
    /// Whether it passes through others that are.
    pub solitary: bool,
    pub collides: bool,
    pub soft: bool,
    pub pinned: bool,
}

impl Body {
    pub fn new(index: u32, ball: &Ball, profile: Profile) -> Self {
        let (planar, on_slate) = (profile.space().is_planar(), profile.space().has_slate());
        Self {
            index,
            radius: ball.radius,
            growth: ball.growth,
            on_slate,
            solitary: ball.is_solitary(),
            mass: ball.mass,
            inertia: ball.inertia(),
            charge: ball.charge,
            heat_capacity: ball.heat_capacity(),
            gravity: if on_slate { ball.physics.gravity } else { 0.0 },
            rail_top: if on_slate { ball.rail_height() } else { f64::INFINITY },
            planar,
            collides: ball.physics.collisions,
            soft: ball.is_soft(),
            pinned: ball.pinned,
        }
    }

    /// `vector`, less a vertical part that the slate could change.
    pub fn unborne(&self, vector: Vec3) -> Vec3 {
        if self.on_slate || self.planar { crate::math::flat(vector) } else { vector }
    }

    pub fn weight(&self) -> f64 {
        self.mass * self.gravity
    }

    /// The energies of motion, spin and height.
    pub fn energies(&self, motion: &Motion) -> [f64; 3] {
        [
            0.5 * self.mass * motion.velocity.norm_squared(),
            0.5 * self.inertia * motion.spin.norm_squared(),
            self.weight() * (motion.position.z - self.radius),
        ]
    }

    /// What the energy of the spin that a soft contact can change gains between two instants. On cloth that is the
    /// vertical spin.
    pub fn turning_gain(&self, from: &Motion, to: &Motion) -> f64 {
        let parts = (to.spin - from.spin).component_mul(&(to.spin + from.spin));
        0.5 * self.inertia * if self.on_slate { parts.z } else { parts.sum() }
    }

    /// What the energies of motion and spin gain between two instants. It is taken as a difference
    /// times a sum, so that a small change to a large energy is not lost.
    pub fn kinetic_gain(&self, from: &Motion, to: &Motion) -> f64 {
        0.5 * self.mass * (to.velocity - from.velocity).dot(&(to.velocity + from.velocity))
            + 0.5 * self.inertia * (to.spin - from.spin).dot(&(to.spin + from.spin))
    }
}

/// A ball and its current segment.
#[derive(Clone, Copy, Debug)]
pub(super) struct Track {
    pub body: Body,
    pub segment: Segment,
    /// As of the segment's start.
    pub temperature: f64,
    /// The time up to which the segment has been checked.
    pub checked: f64,
    /// The watts that walls and growth give its island as the segment starts, and how fast they change.
    pub supplied: [f64; 2],
}

/// How fast a ball's energy changes.
#[derive(Clone, Copy, Debug)]
pub(super) struct Power {
    /// The time at which `watts` holds.
    pub time: f64,
    pub watts: f64,
    pub watts_per_second: f64,
    /// When this stops being true, because a vertical spin has run out.
    pub expires: f64,
}

impl Power {
    pub const NONE: Self =
        Self { time: 0.0, watts: 0.0, watts_per_second: 0.0, expires: f64::INFINITY };

    pub fn at(&self, time: f64) -> f64 {
        self.watts + self.watts_per_second * (time - self.time)
    }
}

impl Track {
    pub fn in_play(&self) -> bool {
        self.segment.state.in_play()
    }

    pub fn radius(&self, time: f64) -> f64 {
        if self.body.growth == 0.0 {
            self.body.radius
        } else {
            self.body.radius + self.body.growth * (time - self.segment.start)
        }
    }

    /// The joules that walls and growth give its island between two times.
    pub fn supply(&self, from: f64, to: f64) -> f64 {
        (self.supplied[0] + self.supplied[1] * (0.5 * (from + to) - self.segment.start))
            * (to - from)
    }

    pub fn moves(&self) -> bool {
        self.segment.velocity != ZERO || self.segment.acceleration != ZERO
    }

    /// The centre's path from `checked` to `time`.
    pub fn path(&self, time: f64) -> Path {
        let path = Path::of(&self.segment, self.checked, time);
        if self.body.planar { path.level() } else { path }
    }

    /// How far the centre moves between two times.
    pub fn way(&self, from: f64, to: f64) -> Vec3 {
        (self.segment.velocity_at(from) + self.segment.velocity_at(to)) * (0.5 * (to - from))
    }

    /// The energy that friction and contacts take between two times. They take none in free flight.
    pub fn loss(&self, from: f64, to: f64) -> f64 {
        let Self { body, segment, .. } = self;
        if !segment.held && matches!(segment.state, MotionState::Moving | MotionState::Airborne) {
            return 0.0;
        }
        let pull = segment.field * body.mass - UP * body.weight();
        pull.dot(&self.way(from, to)) - body.kinetic_gain(&segment.at(from), &segment.at(to))
            + self.supply(from, to)
    }

    pub fn heat(&self) -> f64 {
        self.body.heat_capacity * self.temperature
    }

    /// The same track without the kick of its field over `span`. A tick leaves this velocity as it was.
    pub fn unkicked(mut self, span: f64, time: f64) -> Self {
        let Motion { position, velocity, spin } = self.segment.at(time);
        let velocity = velocity - self.segment.field * span;
        self.segment = Segment { start: time, position, velocity, spin, ..self.segment };
        self
    }

    /// The energies of motion, spin and height. A ball that is out of play has none.
    pub fn energies(&self, time: f64) -> [f64; 3] {
        if self.in_play() { self.body.energies(&self.segment.at(time)) } else { [0.0; 3] }
    }

    pub fn power(&self, time: f64) -> Power {
        if !self.in_play() {
            return Power::NONE;
        }
        let Self { body, segment, .. } = self;
        let (mut spin_rate, mut expires) = (segment.spin_rate, f64::INFINITY);
        if !segment.held && opposed(segment.spin.z, spin_rate.z) {
            let stops = segment.start - segment.spin.z / spin_rate.z;
            if time < stops {
                expires = stops;
            } else {
                spin_rate.z = 0.0;
            }
        }
        // Every force but the weight and the field, whose work is counted apart.
        let force = (segment.acceleration - segment.field + UP * body.gravity) * body.mass;
        let torque = spin_rate * body.inertia;
        Power {
            time,
            watts: force.dot(&segment.velocity_at(time)) + torque.dot(&segment.spin_at(time))
                - (self.supplied[0] + self.supplied[1] * (time - segment.start)),
            watts_per_second: force.dot(&segment.acceleration) + torque.dot(&spin_rate)
                - self.supplied[1],
            expires,
        }
    }

    /// The size of the terms in the position at `time`, to which its rounding error is proportional.
    pub fn position_scale(&self, time: f64) -> f64 {
        let (segment, t) = (&self.segment, time - self.segment.start);
        largest(segment.position)
            + largest(segment.velocity) * t
            + largest(segment.acceleration) * t * t
    }

    /// How far rounding, of the position and of the time itself, may put the ball from its place.
    pub fn blur(&self, time: f64) -> f64 {
        ROUNDING * (self.position_scale(time) + largest(self.segment.velocity_at(time)) * time)
    }

    /// The size of the terms in the speed of the surface. An event's time is itself rounded, so rates count
    /// from time zero.
    pub fn speed_scale(&self, time: f64) -> f64 {
        let Segment { velocity, acceleration, spin, spin_rate, .. } = self.segment;
        largest(velocity)
            + largest(acceleration) * time
            + self.body.radius * (largest(spin) + largest(spin_rate) * time)
    }
}

/// Whether every number of `segment` is finite, but for a horizon that never comes.
pub(super) fn is_finite(segment: &Segment) -> bool {
    let Segment { position, velocity, acceleration, spin, spin_rate, field, .. } = *segment;
    segment.start.is_finite()
        && !segment.horizon.is_nan()
        && [position, velocity, acceleration, spin, spin_rate, field].into_iter().all(finite)
}
