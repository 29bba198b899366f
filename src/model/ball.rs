//! What a ball is, apart from how it moves.

use std::sync::Arc;

use ecow::EcoString;
use serde::{Deserialize, Serialize};

use super::key::{Declared, Key};
use super::{Material, Motion, Physics, declare};

/// Hands the numeric properties of a ball to the macro `$then`: the help, name, default, dimension and range
/// of each.
///
/// This is their only declaration. A new one, added at the end, becomes a field of `Ball` and `BallState`, a
/// method of `NewBall`, a key of scenarios, a variable of formulas, a column of CSV files, a row in the
/// inspector, and part of the JSON, the digest, recordings and Python's states.
macro_rules! with_properties {
    ($then:ident) => {
        $then! {
            /// The radius of the ball. One with none is a point particle.
            radius = f64::NAN, amount(D::LENGTH).heading("r");
            /// The mass of the ball. One with none is a test particle, which moves no other.
            mass = f64::NAN, amount(D::MASS).symbol("m").heading("m");
            /// The absolute temperature of the ball.
            temperature = Ball::ROOM_TEMPERATURE, amount(D::TEMPERATURE).symbol("T");
            /// The electric charge of the ball.
            charge = 0.0, signed(D::CHARGE).symbol("q").heading("q");
            /// The magnetic dipole moment of the ball, along z.
            moment = 0.0, signed(D::MOMENT);
            /// How fast the radius grows, until the balls jam.
            growth = 0.0, amount(D::SPEED);
        }
    };
}
pub(crate) use with_properties;

macro_rules! define_ball {
    ($($(#[doc = $help:literal])+ $name:ident = $usual:expr, $($method:ident $arguments:tt).+;)*) => {
        /// A uniform sphere, in SI units.
        #[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
        #[non_exhaustive]
        pub struct Ball {
            /// Its name. A short one takes no allocation.
            pub(crate) id: EcoString,
            $($(#[doc = $help])+ pub $name: f64,)*
            /// Whether it is fixed in place. It still attracts and repels, and other balls rebound from it.
            pub pinned: bool,
            /// Red, green and blue.
            pub color: Option<[u8; 3]>,
            /// Its coefficients and laws. Balls that override nothing share the world's.
            pub physics: Arc<Physics>,
            /// What it is made of. `None` is [`Material::RIGID`].
            pub material: Option<Arc<Material>>,
        }

        impl Ball {
            /// The default of each of [`Self::PROPERTIES`]. NaN stands for one that the world decides.
            pub(crate) const USUAL: [f64; Self::PROPERTIES.len()] = [$($usual,)*];

            /// A free, neutral ball at room temperature.
            pub fn new(
                id: impl AsRef<str>,
                radius: f64,
                mass: f64,
                physics: impl Into<Arc<Physics>>,
            ) -> Self {
                let (id, physics) = (id.as_ref().into(), physics.into());
                let usual =
                    Self { id, $($name: $usual,)* pinned: false, color: None, physics, material: None };
                Self { radius, mass, ..usual }
            }

            /// The value of each of [`Self::PROPERTIES`].
            #[inline]
            pub(crate) fn properties(&self) -> [f64; Self::PROPERTIES.len()] {
                [$(self.$name,)*]
            }

            /// Each of [`Self::PROPERTIES`], with its field.
            pub(crate) fn properties_mut(&mut self) -> impl Iterator<Item = (&'static Key, &mut f64)> {
                Self::PROPERTIES.iter().zip([$(&mut self.$name,)*])
            }
        }

        declare! {
            /// The numeric properties that a ball states for itself.
            #[derive(Clone, Copy, Debug, Default)]
            pub struct Properties {
                $($(#[doc = $help])+ pub $name: Option<f64> = $($method $arguments).+,)*
            }
        }

        impl Properties {
            pub fn of(ball: &Ball) -> Self {
                Self { $($name: Some(ball.$name),)* }
            }

            /// These, but for each of `values` that is not NaN.
            pub fn overridden(&self, values: [f64; Ball::PROPERTIES.len()]) -> Self {
                let [$($name,)*] = values.map(|value| (!value.is_nan()).then_some(value));
                Self { $($name: $name.or(self.$name),)* }
            }

            /// `ball`, with the properties that are stated here.
            pub fn given_to(&self, ball: Ball) -> Ball {
                Ball { $($name: self.$name.unwrap_or(ball.$name),)* ..ball }
            }
        }
    };
}
with_properties!(define_ball);

impl Ball {
    /// The keys of a ball's numeric properties.
    pub(crate) const PROPERTIES: &[Key] = Properties::KEYS;

    /// The temperature of a ball that states none, in kelvin.
    pub(crate) const ROOM_TEMPERATURE: f64 = 293.0;

    /// What stands for the mass of a test particle where one is divided by: lost in rounding beside any real
    /// mass. Kilograms.
    pub(crate) const TEST_MASS: f64 = 1e-90;

    /// Its name, unique in its world.
    pub fn id(&self) -> &str {
        &self.id
    }

    /// What it is made of.
    #[inline]
    pub fn material(&self) -> &Material {
        self.material.as_deref().unwrap_or(&Material::RIGID)
    }

    /// Whether it meets other balls through Hertz's force.
    #[inline]
    pub(crate) fn is_soft(&self) -> bool {
        self.material.as_ref().is_some_and(|material| material.young.is_some())
    }

    /// A restitution whose `cold` value is this, at the ball's temperature.
    #[inline]
    pub(crate) fn restitution(&self, cold: f64) -> f64 {
        match self.material.as_ref().and_then(|material| material.melting.as_ref()) {
            Some(melting) => melting.blend(cold, melting.restitution, self.temperature),
            None => cold,
        }
    }

    /// The mass that an impulse is divided by.
    #[inline]
    pub(crate) fn inertial_mass(&self) -> f64 {
        if self.mass == 0.0 { Self::TEST_MASS } else { self.mass }
    }

    /// The velocity that a unit impulse gives it.
    #[inline]
    pub(crate) fn inv_mass(&self) -> f64 {
        if self.pinned { 0.0 } else { 1.0 / self.inertial_mass() }
    }

    /// Joules per kelvin.
    pub(crate) fn heat_capacity(&self) -> f64 {
        self.inertial_mass() * self.material().specific_heat
    }

    /// The moment of inertia: mR² times the `inertia_factor`, which is 2/5 for a uniform sphere.
    pub fn inertia(&self) -> f64 {
        self.physics.inertia_factor * self.mass * self.radius * self.radius
    }

    /// The z of its centre where a position is given without one.
    pub(crate) fn resting_height(&self) -> f64 {
        if self.physics.motion_model.floats() { 0.0 } else { self.radius }
    }

    /// Whether it can spin, which neither a point nor a growing ball does.
    #[inline]
    pub(crate) fn turns(&self) -> bool {
        self.radius > 0.0 && self.growth == 0.0
    }

    /// How much a tangential impulse changes the speed of its surface about its centre, for each unit by which it
    /// changes that of the centre: 5/2 for a uniform sphere.
    #[inline]
    pub(crate) fn turning_yield(&self) -> f64 {
        if self.turns() { 1.0 / self.physics.inertia_factor } else { 0.0 }
    }

    /// Its radius where that is divided by: for a point, one that is lost in rounding beside any other.
    #[inline]
    pub(crate) fn lever(&self) -> f64 {
        crate::math::max(self.radius, 1e-100)
    }

    /// Whether it passes through others of its kind: it is a point, or one of an ensemble.
    #[inline]
    pub(crate) fn is_solitary(&self) -> bool {
        self.radius == 0.0 || self.physics.ensemble
    }

    /// Its radius some seconds after that was last brought up to date.
    #[inline]
    pub(crate) fn radius_after(&self, span: f64) -> f64 {
        if self.growth == 0.0 { self.radius } else { self.radius + self.growth * span }
    }

    /// The energy of motion, spin and height above the cloth, in joules.
    pub fn energy(&self, motion: &Motion) -> f64 {
        0.5 * self.mass * motion.velocity.norm_squared()
            + 0.5 * self.inertia() * motion.spin.norm_squared()
            + self.mass * self.physics.weight() * (motion.position.z - self.radius)
    }

    /// The height of the cushion's nose as this ball meets it.
    #[inline]
    pub(crate) fn rail_height(&self) -> f64 {
        self.physics.nose_height(self.radius)
    }
}
