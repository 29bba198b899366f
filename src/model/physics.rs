//! Coefficients, and the names of the laws that use them.

use serde::{Deserialize, Serialize};

use super::key::{Declared, Key};
use super::{Ball, declare};

declare! {
    /// The coefficients and laws of a world, or of one ball, in SI units.
    ///
    /// Two balls meet with the smaller of their restitutions and the geometric mean of their frictions.
    #[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
    #[non_exhaustive]
    pub struct Physics {
        /// The acceleration that presses balls on the cloth.
        pub gravity: f64 = positive(D::ACCELERATION),
        /// Friction of a ball that slides on the cloth or lands on it.
        pub mu_sliding: f64 = between(0.0, 100.0),
        /// Rolling resistance: of the cloth, or without cloth of each rough contact that bears a load.
        pub mu_rolling: f64 = between(0.0, 100.0),
        /// Vertical spin decays at 5·`mu_spinning`·`gravity` / 2R.
        pub mu_spinning: f64 = between(0.0, 100.0),
        /// Restitution between balls.
        pub e_ball: f64 = between(0.0, 1.0),
        /// Friction between balls.
        pub mu_ball: f64 = between(0.0, 100.0),
        /// Restitution of cushions.
        pub e_cushion: f64 = between(0.0, 1.0),
        /// Friction of cushions.
        pub mu_cushion: f64 = between(0.0, 100.0),
        /// Restitution of the slate.
        pub e_slate: f64 = between(0.0, 1.0),
        /// How much of their slip two rough surfaces throw back: 0 only stops it, and 1 reverses it.
        pub e_tangential: f64 = between(0.0, 1.0),
        /// The impact speed at which the restitutions have their stated values, where they depend on speed. Unset
        /// ("auto" in a file), it is 0.077 mm/s for Bridges's law and 1 m/s for the viscoelastic one.
        pub restitution_speed: Option<f64> = positive(D::SPEED).or_auto(),
        /// The moment of inertia over mR²: 0.4 for a uniform sphere, 0.5 for a disc, and 1 for a ring.
        pub inertia_factor: f64 = between(0.01, 1.0),
        /// The balls' Young's modulus in impacts that are shared by Hertz's law.
        pub impact_modulus: f64 = positive(D::PRESSURE),
        /// The height of the cushion's nose, in radii of the ball that meets it. Unset ("auto" in a file), it
        /// is 1.27, or 1.4 with Mathavan's cushion.
        pub cushion_ratio: Option<f64> = between(1.0, 2.0).or_auto(),
        /// The height of the cushion's nose above the cloth. Unset ("auto" in a file), `cushion_ratio` gives it.
        pub cushion_height: Option<f64> = positive(D::LENGTH).or_auto(),
        /// Whether an impact can lift a ball off the cloth.
        pub hop: bool,
        /// Whether balls meet each other and the cushions at all.
        pub collisions: bool,
        /// Whether a ball passes through others that have this too. It still meets walls, and the rest.
        pub ensemble: bool,
        /// Whether two balls that both have this become one when they collide.
        pub merge: bool,
        /// How restitution depends on the speed of an impact.
        pub restitution_model: RestitutionModel,
        /// How a ball moves between events.
        pub motion_model: MotionModel,
        /// How two balls rebound.
        pub ball_model: BallModel,
        /// How balls that touch, or nearly do, share an impact.
        pub impact_model: ImpactModel,
        /// How a ball rebounds from a cushion.
        pub cushion_model: CushionModel,
        /// How the cue sets a ball going.
        pub cue_model: CueModel,
    }
}

impl Physics {
    /// The `pool` preset.
    pub const POOL: Self = Self {
        gravity: 9.81,
        mu_sliding: 0.2,
        mu_rolling: 0.01,
        mu_spinning: 0.044,
        e_ball: 0.93,
        mu_ball: 0.05,
        e_cushion: 0.85,
        mu_cushion: 0.2,
        e_slate: 0.5,
        cushion_height: None,
        cushion_ratio: None,
        impact_modulus: 5.84e9,
        e_tangential: 0.0,
        restitution_speed: None,
        inertia_factor: 0.4,
        hop: true,
        collisions: true,
        ensemble: false,
        merge: false,
        restitution_model: RestitutionModel::Constant,
        motion_model: MotionModel::Cloth,
        ball_model: BallModel::Frictional,
        impact_model: ImpactModel::Hertz,
        cushion_model: CushionModel::Han2005,
        cue_model: CueModel::Tip,
    };

    /// The `zero-friction` preset: every restitution is 1 and every friction 0.
    pub const ZERO_FRICTION: Self = Self {
        mu_sliding: 0.0,
        mu_rolling: 0.0,
        mu_spinning: 0.0,
        e_ball: 1.0,
        mu_ball: 0.0,
        e_cushion: 1.0,
        mu_cushion: 0.0,
        e_slate: 1.0,
        impact_model: ImpactModel::Rigid,
        cushion_model: CushionModel::Reflect,
        ..Self::POOL
    };

    /// The `realistic` preset: the laws and coefficients that come closest to measured tables.
    pub const REALISTIC: Self = Self {
        mu_sliding: 0.212,
        e_ball: 0.95,
        e_cushion: 0.98,
        mu_cushion: 0.14,
        ball_model: BallModel::SlipDependent,
        cushion_model: CushionModel::Mathavan2010,
        ..Self::POOL
    };

    /// The acceleration with which a ball falls to the slate or the plane. In free space there is none.
    #[inline]
    pub(crate) fn weight(&self) -> f64 {
        if self.motion_model.floats() { 0.0 } else { self.gravity }
    }

    /// Each number that is set, with its parameter.
    pub(crate) fn numbers(&self) -> impl Iterator<Item = (Parameter, f64)> + use<> {
        (self.values())
            .filter_map(|(key, value)| Some((Parameter::from_name(key.name)?, value.as_f64()?)))
    }

    /// Undoes whatever would keep a new value of `parameter` from taking effect: for `mu_ball` a friction
    /// that depends on slip, and for `cushion_ratio` a stated height.
    pub(crate) fn make_way_for(&mut self, parameter: Parameter) {
        if parameter == Parameter::MuBall {
            self.ball_model = match self.ball_model {
                BallModel::SlipDependent | BallModel::Frictional => BallModel::Frictional,
                BallModel::Smooth => BallModel::Smooth,
            };
        } else if parameter == Parameter::CushionRatio {
            self.cushion_height = None;
        }
    }

    /// The height of the cushion's nose above the cloth for a ball of this `radius`, in metres.
    #[inline]
    pub fn nose_height(&self, radius: f64) -> f64 {
        let usual = match self.cushion_model {
            // Its coefficients were fitted with the nose of a snooker table.
            CushionModel::Mathavan2010 => 1.4,
            CushionModel::Han2005 | CushionModel::Reflect | CushionModel::Stronge => 1.27,
        };
        self.cushion_height.unwrap_or(self.cushion_ratio.unwrap_or(usual) * radius)
    }
}

/// Defines an enum whose variants have the names that files use.
macro_rules! named {
    ($(#[$meta:meta])* $type:ident { $($(#[$doc:meta])* $variant:ident = $name:literal,)* }) => {
        $(#[$meta])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, serde::Serialize, serde::Deserialize)]
        #[non_exhaustive]
        pub enum $type {
            $($(#[$doc])* #[serde(rename = $name)] $variant,)*
        }

        impl $crate::model::key::Data for $type {
            const KIND: $crate::model::key::Kind = $crate::model::key::Kind::Word(&[$($name,)*]);
        }

        #[allow(dead_code, reason = "a private enum may need only some of these")]
        impl $type {
            /// Every variant.
            pub const ALL: &[Self] = &[$(Self::$variant,)*];

            /// The name used in files and output.
            pub fn name(self) -> &'static str {
                match self {
                    $(Self::$variant => $name,)*
                }
            }

            /// The variant with this name, in any letter case.
            pub fn from_name(name: &str) -> Option<Self> {
                Self::ALL.iter().copied().find(|variant| variant.name().eq_ignore_ascii_case(name))
            }
        }
    };
}
pub(crate) use named;

named! {
    /// How a ball moves between events.
    MotionModel {
        /// It slides, rolls and spins on cloth, and flies above it.
        Cloth = "cloth",
        /// There is no cloth: it keeps its velocity and spin, unless it is in the air.
        Free = "free",
        /// There is no slate either: it keeps its velocity and spin at any height.
        Floating = "floating",
    }
}

named! {
    /// How restitution depends on the speed of an impact.
    RestitutionModel {
        /// It does not.
        Constant = "constant",
        /// Bridges, Hatzes and Lin (1984), for frosted ice: it falls as the speed to the power 0.234, and is at most 1.
        Bridges = "bridges",
        /// Hertz's force with the viscous damping of Brilliantov and others (1996): slow impacts are nearly elastic.
        Viscoelastic = "viscoelastic",
    }
}

impl MotionModel {
    /// Whether a ball has no slate or plane to lie on.
    #[inline]
    pub(crate) fn floats(self) -> bool {
        match self {
            Self::Floating => true,
            Self::Cloth | Self::Free => false,
        }
    }
}

named! {
    /// How two balls rebound.
    BallModel {
        /// Restitution with Coulomb friction, which gives throw and spin transfer.
        Frictional = "frictional",
        /// Restitution alone.
        Smooth = "smooth",
        /// As `Frictional`, with the friction of real balls in place of `mu_ball`: it falls as their
        /// surfaces slip faster. One such ball is enough to give it to a pair, unless the other is smooth.
        SlipDependent = "slip-dependent",
    }
}

named! {
    /// How balls that touch, or nearly do, share an impact. A lone pair rebounds alike under both.
    ImpactModel {
        /// Impacts overlap in time, as real ones do: every ball and cushion that the squeeze reaches takes
        /// part, through Hertz's force. Both balls of the first contact must have it.
        Hertz = "hertz",
        /// Only what is within the contact tolerance takes part, in rounds of simultaneous bounces.
        Rigid = "rigid",
    }
}

named! {
    /// How a ball rebounds from a cushion.
    CushionModel {
        /// Han (2005): the impulse's normal tilts with the height of the nose.
        Han2005 = "han2005",
        /// Restitution and friction about a level normal.
        Reflect = "reflect",
        /// Mathavan, Jackson and Parkin (2010): the ball rubs on the nose and on the cloth throughout the
        /// impact. As a ball rises off the cloth, this passes into Han's law.
        Mathavan2010 = "mathavan2010",
        /// Stronge (2000): the nose is a spring along the rail as well as into it, and can throw the slip
        /// back. It is pooltool's default.
        Stronge = "stronge",
    }
}

named! {
    /// How the cue sets a ball going.
    CueModel {
        /// An impact at the tip's offset, with squirt and a miscue limit.
        Tip = "tip",
        /// An impact at the tip's offset, with neither squirt nor miscue.
        Ideal = "ideal",
    }
}

named! {
    /// A number that a command can change.
    Parameter {
        /// [`Physics::gravity`].
        Gravity = "gravity",
        /// [`Physics::mu_sliding`].
        MuSliding = "mu_sliding",
        /// [`Physics::mu_rolling`].
        MuRolling = "mu_rolling",
        /// [`Physics::mu_spinning`].
        MuSpinning = "mu_spinning",
        /// [`Physics::e_ball`].
        EBall = "e_ball",
        /// [`Physics::mu_ball`].
        MuBall = "mu_ball",
        /// [`Physics::e_cushion`].
        ECushion = "e_cushion",
        /// [`Physics::mu_cushion`].
        MuCushion = "mu_cushion",
        /// [`Physics::e_slate`].
        ESlate = "e_slate",
        /// [`Physics::cushion_height`].
        CushionHeight = "cushion_height",
        /// [`Physics::cushion_ratio`].
        CushionRatio = "cushion_ratio",
        /// [`Physics::impact_modulus`].
        ImpactModulus = "impact_modulus",
        /// [`Ball::mass`](super::Ball::mass).
        Mass = "mass",
        /// [`Ball::radius`](super::Ball::radius).
        Radius = "radius",
        /// [`Ball::growth`](super::Ball::growth).
        Growth = "growth",
    }
}

impl Parameter {
    /// The smallest and largest magnitudes of a positive quantity. Products of several stay finite.
    pub(crate) const MAGNITUDES: [f64; 2] = [1e-50, 1e50];

    /// The key that declares it.
    pub(crate) fn key(self) -> &'static Key {
        let mut keys = Physics::KEYS.iter().chain(Ball::PROPERTIES);
        keys.find(|key| key.name == self.name()).expect("every parameter is a key")
    }

    /// Sets the parameter in `physics` to a finite value, which always takes effect. Mass, radius and growth belong
    /// to a ball, and change nothing here.
    pub(crate) fn set(self, physics: &mut Physics, value: f64) {
        physics.make_way_for(self);
        // Only a value that is not finite can fail, and it changes nothing.
        let _ = physics.set(self.name(), value.into());
    }
}
