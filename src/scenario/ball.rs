//! A ball as a scenario states it, with the rest left to the world's presets.

use std::f64::consts::PI;
use std::sync::Arc;

use super::MaterialPreset;
use crate::math::{Vec3, ZERO};
use crate::model::{Ball, Material, Motion, Physics, Properties, declare, with_properties};

/// What a ball has unless it states its own.
#[derive(Clone, Debug)]
pub(super) struct Defaults {
    pub physics: Arc<Physics>,
    pub radius: f64,
    pub mass: f64,
}

impl Defaults {
    /// A ball that states nothing.
    pub fn ball(&self, id: &str) -> Ball {
        Ball::new(id, self.radius, self.mass, self.physics.clone())
    }
}

declare! {
    /// What a ball states for itself.
    #[derive(Clone, Debug, Default)]
    pub(super) struct Own {
        /// True fixes a ball in place. It still attracts, repels and is hit.
        pub pinned: bool,
        /// A name, "#rrggbb", or `[red, green, blue]` from 0 to 255.
        pub color: Option<[u8; 3]>,
        /// A named material, whose typical values the other keys override.
        pub material: Option<MaterialPreset>,
        /// Gives the mass, as of a sphere.
        pub density: Option<f64> = positive(D::DENSITY).excludes("mass"),
        ..{
            pub numbers: Properties,
            /// Coefficients and laws. Without them, a named `material` gives `e_ball` and `mu_ball`.
            pub physics: Option<Arc<Physics>>,
            /// How it takes heat, yields and breaks.
            pub substance: Option<Arc<Material>>,
        }
    }
}

impl Own {
    /// Everything about `ball`, stated.
    pub fn of(ball: &Ball) -> Self {
        Self {
            pinned: ball.pinned,
            color: ball.color,
            material: None,
            density: None,
            numbers: Properties::of(ball),
            physics: Some(ball.physics.clone()),
            substance: ball.material.clone().filter(|material| **material != Material::RIGID),
        }
    }

    /// Takes the other's copy of its physics and its substance, where they are the same. That saves most of the memory
    /// of a long list.
    pub fn share_with(&mut self, other: &Self) {
        if self.physics == other.physics {
            self.physics.clone_from(&other.physics);
        }
        if self.substance == other.substance {
            self.substance.clone_from(&other.substance);
        }
    }

    pub fn set_substance(&mut self, material: Material) {
        self.substance = (material != Material::RIGID).then(|| material.into());
    }

    pub fn make_of(&mut self, preset: MaterialPreset) {
        let typical = preset.properties();
        self.set_substance(typical.material);
        self.material = Some(preset);
        self.density = Some(typical.density);
        self.numbers.temperature = self.numbers.temperature.or(typical.temperature);
        self.color = self.color.or(Some(typical.color));
    }

    /// The mass of a ball of this `radius`.
    pub fn mass(&self, radius: f64, defaults: &Defaults) -> f64 {
        let volume = 4.0 / 3.0 * PI * radius * radius * radius;
        self.numbers.mass.or(self.density.map(|density| density * volume)).unwrap_or(defaults.mass)
    }

    pub fn ball(&self, id: &str, defaults: &Defaults) -> Ball {
        let mut ball = self.numbers.given_to(defaults.ball(id));
        match (&self.physics, self.material) {
            (Some(own), _) => ball.physics = own.clone(),
            (None, Some(preset)) => {
                preset.properties().give_surface_to(Arc::make_mut(&mut ball.physics))
            }
            (None, None) => {}
        }
        let Self { pinned, color, .. } = *self;
        let mass = self.mass(ball.radius, defaults);
        Ball { mass, pinned, color, material: self.substance.clone(), ..ball }
    }
}

/// Gives [`NewBall`] a method for each numeric property.
macro_rules! define_setters {
    ($($(#[doc = $help:literal])+ $name:ident = $usual:expr, $($method:ident $arguments:tt).+;)*) => {$(
        $(#[doc = $help])+
        pub fn $name(mut self, $name: f64) -> Self {
            self.own.numbers.$name = Some($name);
            self
        }
    )*};
}

/// A ball for a [`WorldBuilder`](crate::WorldBuilder). What it does not state comes from the world's presets.
/// Its numbers are in SI units.
#[derive(Clone, Debug)]
#[must_use]
pub struct NewBall {
    pub(super) id: String,
    pub(super) position: [f64; 2],
    pub(super) height: Option<f64>,
    pub(crate) velocity: Vec3,
    pub(super) spin: Vec3,
    pub(super) own: Own,
}

impl NewBall {
    /// A ball at rest on the cloth.
    pub fn at(id: impl Into<String>, position: [f64; 2]) -> Self {
        let own = Own::default();
        Self { id: id.into(), position, height: None, velocity: ZERO, spin: ZERO, own }
    }

    /// A ball at rest at a point in three dimensions.
    pub fn in_space(id: impl Into<String>, [x, y, z]: [f64; 3]) -> Self {
        Self::at(id, [x, y]).height(z)
    }

    /// The height of its centre above the cloth, in metres.
    pub fn height(self, height: f64) -> Self {
        Self { height: Some(height), ..self }
    }

    /// Metres per second.
    pub fn velocity(self, velocity: impl Into<Vec3>) -> Self {
        Self { velocity: velocity.into(), ..self }
    }

    /// Radians per second.
    pub fn spin(self, spin: impl Into<Vec3>) -> Self {
        Self { spin: spin.into(), ..self }
    }

    with_properties!(define_setters);

    /// Fixes it in place.
    pub fn pinned(mut self) -> Self {
        self.own.pinned = true;
        self
    }

    /// Red, green and blue.
    pub fn color(mut self, color: [u8; 3]) -> Self {
        self.own.color = Some(color);
        self
    }

    /// How it takes heat, yields and breaks.
    pub fn material(mut self, material: Material) -> Self {
        self.own.set_substance(material);
        self
    }

    /// Makes it of a named material. A mass, colour or physics of its own still holds.
    pub fn made_of(mut self, preset: MaterialPreset) -> Self {
        self.own.make_of(preset);
        self
    }

    /// Its own coefficients and laws.
    pub fn physics(mut self, physics: impl Into<Arc<Physics>>) -> Self {
        self.own.physics = Some(physics.into());
        self
    }

    pub(super) fn resolve(self, defaults: &Defaults) -> (Ball, Motion) {
        let ball = self.own.ball(&self.id, defaults);
        let [x, y] = self.position;
        let position = Vec3::new(x, y, self.height.unwrap_or(ball.resting_height()));
        (ball, Motion { position, velocity: self.velocity, spin: self.spin })
    }
}

impl From<(Ball, Motion)> for NewBall {
    fn from((ball, motion): (Ball, Motion)) -> Self {
        let Motion { position, velocity, spin } = motion;
        let (id, own) = (ball.id().into(), Own::of(&ball));
        let height = Some(position.z);
        Self { id, position: [position.x, position.y], height, velocity, spin, own }
    }
}
