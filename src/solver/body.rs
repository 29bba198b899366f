//! A body as the solvers see it: a ball, or a wall that no impulse can move.

use crate::math::{Vec3, ZERO, largest, max};
use crate::model::{Ball, Motion};

/// The `index` of a body that is no ball.
const NO_BALL: u32 = u32::MAX;

#[derive(Clone, Copy, Debug)]
pub struct Body {
    /// In the world's list of balls.
    pub index: u32,
    pub motion: Motion,
    pub radius: f64,
    pub mass: f64,
    /// Velocity per unit impulse along each axis. The vertical part is zero for a ball kept on the cloth.
    pub inv_mass: Vec3,
    /// Spin per unit angular impulse.
    pub inv_inertia: f64,
    /// How many times as much as its centre its surface yields to a tangential impulse: 7/2 for a uniform sphere.
    pub give: f64,
    /// Whether it touches the slate.
    pub grounded: bool,
    /// Whether a solver has changed its motion.
    pub changed: bool,
}

impl Body {
    #[inline]
    pub fn new(index: u32, ball: &Ball, motion: Motion, grounded: bool) -> Self {
        let (radius, mass) = (ball.radius, ball.inertial_mass());
        let inv_mass = 1.0 / mass;
        let give = 1.0 + ball.turning_yield();
        let inv_inertia = ball.turning_yield() * inv_mass / (ball.lever() * ball.lever());
        let inv_mass = Vec3::repeat(inv_mass);
        Self { index, motion, radius, mass, inv_mass, inv_inertia, give, grounded, changed: false }
    }

    /// A kinematic body: it keeps its `velocity` whatever hits it, and adds nothing to sums of energy.
    pub fn kinematic(velocity: Vec3) -> Self {
        Self {
            index: NO_BALL,
            motion: Motion { velocity, ..Motion::at_rest(ZERO) },
            radius: 0.0,
            mass: 0.0,
            inv_mass: ZERO,
            inv_inertia: 0.0,
            give: 1.0,
            grounded: false,
            changed: false,
        }
    }

    #[inline]
    pub fn is_kinematic(&self) -> bool {
        self.index == NO_BALL
    }

    /// Drops the vertical velocity of a ball that lies on the slate and may not hop.
    #[inline]
    pub fn forbid_hop(&mut self, balls: &[Ball]) {
        if self.grounded && !balls[self.index as usize].physics.hop {
            self.motion.velocity.z = 0.0;
        }
    }

    /// The largest component of the centre's velocity, or of the surface's about it.
    #[inline]
    pub fn top_speed(&self) -> f64 {
        max(largest(self.motion.velocity), self.radius * largest(self.motion.spin))
    }
}
