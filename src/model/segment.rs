//! How a ball moves: an instant of motion, and the polynomial it follows between events.

use serde::{Deserialize, Serialize};

use super::physics::named;
use crate::math::{Vec3, ZERO, opposed};

/// Where a ball is and how it moves, at one instant.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Motion {
    /// Of the centre, in metres. A ball on the cloth has z = radius.
    pub position: Vec3,
    /// Metres per second.
    pub velocity: Vec3,
    /// Angular velocity in radians per second, by the right-hand rule.
    pub spin: Vec3,
}

impl Motion {
    /// At rest at `position`.
    pub fn at_rest(position: Vec3) -> Self {
        Self { position, velocity: ZERO, spin: ZERO }
    }
}

named! {
    /// The kind of motion that a ball is in.
    MotionState {
        /// At rest.
        Stationary = "stationary",
        /// Turning about the vertical, in one place.
        Spinning = "spinning",
        /// Rolling on the cloth without slip.
        Rolling = "rolling",
        /// Slipping over the cloth.
        Sliding = "sliding",
        /// Off the cloth.
        Airborne = "airborne",
        /// Moving in a world without cloth.
        Moving = "moving",
        /// Dropped into a pocket.
        Pocketed = "pocketed",
        /// Gone over a rail, or come to rest on one.
        OffTable = "off_table",
        /// Taken away by a command, or culled.
        Removed = "removed",
    }
}

impl MotionState {
    /// Whether the ball still takes part in the run.
    #[inline]
    pub fn in_play(self) -> bool {
        !matches!(self, Self::Pocketed | Self::OffTable | Self::Removed)
    }
}

/// What happens when a segment reaches its horizon.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Ending {
    /// Nothing but a new segment.
    Replan,
    /// The slip over the cloth has ended.
    Roll,
    /// The centre has stopped.
    Stop,
    /// The vertical spin has ended too.
    Rest,
    /// The ball meets the slate.
    Land,
    /// The ball has gone half way round a periodic box, and its position must be brought back into it.
    Wrap,
}

/// One piece of a ball's path: position `p + v·t + a·t²/2` and spin `ω + α·t`, with `t` counted from
/// `start`. A ball that is out of play keeps a last, motionless segment where it left.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Segment {
    /// When it begins, in seconds.
    pub start: f64,
    /// When it ends unless an event ends it sooner. May be infinite.
    pub horizon: f64,
    /// At `start`.
    pub position: Vec3,
    /// At `start`.
    pub velocity: Vec3,
    /// Constant.
    pub acceleration: Vec3,
    /// At `start`.
    pub spin: Vec3,
    /// Constant, but the decaying vertical spin of a ball that is not held stops at zero.
    pub spin_rate: Vec3,
    /// The acceleration that fields give the ball. With friction and contacts, and gravity in the
    /// pool profile, it makes up `acceleration`.
    pub field: Vec3,
    /// The kind of motion.
    pub state: MotionState,
    /// Whether the ball belongs to an island of lasting contacts.
    pub held: bool,
    pub(crate) ending: Ending,
}

impl Segment {
    /// A segment that stays at `position` for ever.
    pub(crate) fn still(start: f64, position: Vec3, state: MotionState) -> Self {
        Self {
            start,
            horizon: f64::INFINITY,
            position,
            velocity: ZERO,
            acceleration: ZERO,
            spin: ZERO,
            spin_rate: ZERO,
            field: ZERO,
            state,
            held: false,
            ending: Ending::Replan,
        }
    }

    /// The centre at `time`.
    #[inline]
    pub fn position_at(&self, time: f64) -> Vec3 {
        let t = time - self.start;
        self.position + (self.velocity + self.acceleration * (0.5 * t)) * t
    }

    /// The velocity at `time`.
    #[inline]
    pub fn velocity_at(&self, time: f64) -> Vec3 {
        self.velocity + self.acceleration * (time - self.start)
    }

    /// The spin at `time`.
    #[inline]
    pub fn spin_at(&self, time: f64) -> Vec3 {
        let mut spin = self.spin + self.spin_rate * (time - self.start);
        if !self.held && opposed(spin.z, self.spin.z) {
            spin.z = 0.0;
        }
        spin
    }

    /// Position, velocity and spin at `time`.
    #[inline]
    pub fn at(&self, time: f64) -> Motion {
        Motion {
            position: self.position_at(time),
            velocity: self.velocity_at(time),
            spin: self.spin_at(time),
        }
    }
}
