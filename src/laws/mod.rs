//! The physical laws, as pure functions of one ball or one contact, and the trait through which a program
//! replaces any of them.

pub mod ball;
mod choices;
pub mod cloth;
pub mod cue;
pub mod cushion;
pub mod fracture;
pub mod heat;
pub mod merger;
pub mod restitution;

use crate::math::Vec3;
use crate::model::{Ball, Ending, Motion, MotionState, Strike};

/// How a ball will move until its next change of state.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Plan {
    /// Metres per second squared.
    pub acceleration: Vec3,
    /// Radians per second squared. Vertical spin that is decaying stops at zero.
    pub spin_rate: Vec3,
    /// Seconds until the engine asks again. May be infinite. A flight ends at the slate in any case.
    pub duration: f64,
    pub(crate) ending: Ending,
}

impl Plan {
    /// Constant rates of change for `duration` seconds, which must be positive.
    pub fn new(acceleration: Vec3, spin_rate: Vec3, duration: f64) -> Self {
        Self { acceleration, spin_rate, duration, ending: Ending::Replan }
    }
}

/// One contact at the moment of impact.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Impact {
    /// Of unit length, from the other surface towards the (first) ball.
    pub normal: Vec3,
    /// The pair's restitution; zero for a slow impact, or once the rate limiter has stepped in.
    pub restitution: f64,
    /// The pair's coefficient of friction.
    pub friction: f64,
    /// The share of their slip that the surfaces throw back, if friction can.
    pub e_tangential: f64,
}

/// Motion models, state determination and impact laws.
///
/// Each method defaults to the law that the ball's [`Physics`](crate::Physics) names, so implement
/// only those you mean to replace. A law must be a pure function, and must not add energy: the engine
/// keeps balls apart whatever it does, but does not correct it. Changes to a position are ignored.
///
/// Contacts that take their impulses at the very same moment, and lasting contacts, are solved
/// together from the balls' coefficients, without these methods. Where you replace the rebound of balls
/// or cushions, their impacts are taken in turn, as under [`ImpactModel::Rigid`](crate::ImpactModel).
///
/// ```
/// use carom::{Ball, Impact, Laws, Motion, Simulation, StandardLaws, World};
///
/// /// Cushions that take all spin away.
/// struct Sticky;
///
/// impl Laws for Sticky {
///     fn cushion_impact(&self, ball: &Ball, motion: &mut Motion, contact: &Impact) {
///         StandardLaws.cushion_impact(ball, motion, contact);
///         motion.spin *= 0.0;
///     }
/// }
///
/// let mut sim = Simulation::with_laws(&World::load("break")?, std::sync::Arc::new(Sticky));
/// sim.run()?;
/// assert!(sim.at_rest());
/// # Ok::<(), carom::Error>(())
/// ```
pub trait Laws: Send + Sync {
    /// The kind of motion that a ball is in. A run is at rest when all are stationary.
    #[inline]
    fn state(&self, ball: &Ball, motion: &Motion) -> MotionState {
        cloth::state(ball, motion)
    }

    /// How a ball in `state` moves on.
    #[inline(always)]
    fn plan(&self, ball: &Ball, motion: &Motion, state: MotionState) -> Plan {
        cloth::plan(ball, motion, state)
    }

    /// Two balls rebound.
    fn ball_impact(&self, balls: [&Ball; 2], motions: [&mut Motion; 2], contact: &Impact) {
        ball::between_balls(balls, motions, contact);
    }

    /// A ball rebounds from a cushion, or from the top of its rail.
    fn cushion_impact(&self, ball: &Ball, motion: &mut Motion, contact: &Impact) {
        cushion::rebound(ball, motion, contact);
    }

    /// A ball rebounds from the slate.
    fn slate_impact(&self, ball: &Ball, motion: &mut Motion, contact: &Impact) {
        ball::against_fixed(ball, motion, contact);
    }

    /// The cue strikes a ball. The slate takes any downward velocity afterwards.
    fn cue_impact(&self, ball: &Ball, motion: &mut Motion, strike: &Strike) {
        cue::strike(ball, motion, strike);
    }
}

/// The built-in laws. Call them from your own to build on them.
#[derive(Clone, Copy, Debug, Default)]
pub struct StandardLaws;

impl Laws for StandardLaws {}
