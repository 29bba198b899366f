//! Changes that come from outside the simulation.

use std::f64::consts::FRAC_PI_2;

use serde::{Deserialize, Serialize};

use super::key::Declared;
use super::{Ball, Motion, Parameter, WallMotion, check, declare};
use crate::math::Vec3;

declare! {
    /// A stroke of the cue, in SI units and radians.
    #[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
    #[non_exhaustive]
    pub struct Strike {
        /// The speed of the cue.
        pub speed: f64 = amount(D::SPEED).required(),
        /// The direction of the cue, anticlockwise from +x.
        pub aim: f64 = of(D::ANGLE).within(-1e6, 1e6, "an angle in radians"),
        /// The angle of the cue above level; a raised cue strikes downwards.
        pub elevation: f64 = of(D::ANGLE).within(0.0, FRAC_PI_2, "from 0 to 90 degrees (1.57 rad)"),
        /// Offset of the contact point in radii, to the player's right.
        pub side: f64 = within(-1.0, 1.0, "from -1 to 1 radii"),
        /// Offset of the contact point in radii, upwards.
        pub top: f64 = within(-1.0, 1.0, "from -1 to 1 radii"),
        /// The mass of the whole cue.
        pub cue_mass: f64 = positive(D::MASS),
        /// The shaft's effective sideways mass, which causes squirt.
        pub end_mass: f64 = amount(D::MASS),
        /// Restitution of the tip.
        pub e_tip: f64 = within(0.0, 1.0, "from 0 to 1"),
        /// The offset, in radii, beyond which the tip slips.
        pub miscue_limit: f64 = within(0.0, 1.0, "from 0 to 1 radii"),
    }
}

impl Strike {
    /// A level stroke through the centre of the ball, with an ordinary cue.
    pub fn new(speed: f64, aim: f64) -> Self {
        Self {
            speed,
            aim,
            elevation: 0.0,
            side: 0.0,
            top: 0.0,
            cue_mass: 0.567,
            end_mass: 0.0057,
            e_tip: 0.73,
            miscue_limit: 0.55,
        }
    }

    /// The same stroke, with the tip `side` radii to the right and `top` radii up.
    #[must_use]
    pub fn with_offset(self, side: f64, top: f64) -> Self {
        Self { side, top, ..self }
    }

    /// The same stroke, with the cue raised by `elevation` radians.
    #[must_use]
    pub fn with_elevation(self, elevation: f64) -> Self {
        Self { elevation, ..self }
    }

    /// Fails if the stroke is impossible.
    pub(crate) fn check(&self) -> check::Checked {
        self.check_ranges()?;
        if self.side * self.side + self.top * self.top >= 1.0 {
            return Err(("side", "the tip misses the ball: keep side² + top² below 1".into()));
        }
        Ok(())
    }
}

/// A change from outside. Balls are named by id.
///
/// ```
/// use carom::{Command, Simulation, World};
///
/// let mut sim = Simulation::new(&World::load("nine-ball")?);
/// sim.apply(Command::Remove { ball: "9".into() })?;
/// assert!(sim.state().ball("9").is_none());
/// assert!(sim.apply(Command::Remove { ball: "9".into() }).is_err());
/// # Ok::<(), carom::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Command {
    /// Strike a ball with the cue.
    Strike {
        /// The ball.
        ball: String,
        /// The stroke.
        strike: Strike,
    },
    /// Give a ball a new velocity and spin.
    SetVelocity {
        /// The ball.
        ball: String,
        /// Metres per second.
        velocity: Vec3,
        /// Radians per second.
        spin: Vec3,
    },
    /// Put a new ball in the world.
    Add {
        /// The ball.
        ball: Ball,
        /// Where it starts, and how it moves.
        motion: Motion,
    },
    /// Put a ball somewhere else, at rest. This also brings back one that was pocketed.
    Move {
        /// The ball.
        ball: String,
        /// Its new centre. On cloth, a height below its radius means on the cloth.
        position: Vec3,
    },
    /// Take a ball out of the world.
    Remove {
        /// The ball.
        ball: String,
    },
    /// Change a number.
    Set {
        /// The ball, or `None` for every ball.
        ball: Option<String>,
        /// Which number.
        parameter: Parameter,
        /// Its new value.
        value: f64,
    },
    /// Give an obstacle that has a [`motion`](crate::Obstacle::motion) another, from where it now is.
    MoveWall {
        /// Its [name](crate::Obstacle::name).
        wall: String,
        /// Its new motion, whose time counts from now.
        motion: WallMotion,
    },
}

impl Command {
    /// Says what is wrong with the command's own numbers, whatever the state of the world.
    pub(crate) fn check(&self) -> Result<(), String> {
        let checked = match self {
            Self::Strike { strike, .. } => strike.check(),
            Self::SetVelocity { velocity, spin, .. } => {
                check::vector("velocity", *velocity).and(check::vector("spin", *spin))
            }
            Self::Add { ball, motion } => check::id(&ball.id).and(check::ball(ball, motion)),
            Self::Move { position, .. } => check::vector("position", *position),
            Self::Remove { .. } => Ok(()),
            // A ball may have what a test particle or a point cannot.
            Self::Set { parameter: own @ (Parameter::Mass | Parameter::Radius), value, .. } => {
                super::check::Range::Positive.check(own.name(), *value)
            }
            Self::MoveWall { motion, .. } => motion.check_ranges(),
            Self::Set { parameter, value, .. } => parameter.key().check(*value),
        };
        checked.map_err(|(_, message)| message)
    }
}
