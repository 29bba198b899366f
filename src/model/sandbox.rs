//! The parts that a world may have beside balls, walls and pair forces.

use serde::{Deserialize, Serialize};

use super::{Bond, FormulaField, Thermostat, Zone, declare};

/// A world's optional parts.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Sandbox {
    pub zones: Vec<Zone>,
    pub bonds: Vec<Bond>,
    pub formulas: Vec<FormulaField>,
    /// If present, losses become heat.
    pub thermal: Option<Thermal>,
    pub thermostat: Option<Thermostat>,
    /// Present if any ball can shatter.
    pub fracture: Option<Fracture>,
    /// Whether any ball is soft, or has a strength against tides. Only then may one such be added.
    pub yielding: bool,
}

impl Sandbox {
    /// Whether temperatures can change.
    pub fn heats(&self) -> bool {
        let bath = |zone: &Zone| matches!(zone.effect, super::Effect::Thermal { .. });
        self.thermal.is_some() || self.zones.iter().any(bath)
    }

    /// Whether any part needs ticks.
    pub fn ticks(&self) -> bool {
        self.yielding
            || !self.bonds.is_empty()
            || !self.formulas.is_empty()
            || self.zones.iter().any(|zone| zone.effect.ticks())
            || self.thermal.is_some_and(|thermal| thermal.radiation)
    }
}

declare! {
    /// The heat budget of a world in which losses become heat, in SI units.
    #[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
    #[non_exhaustive]
    pub struct Thermal {
        /// Whether balls radiate.
        pub radiation: bool,
        /// The temperature of the surroundings.
        pub ambient: f64 = amount(D::TEMPERATURE),
        /// The Stefan-Boltzmann constant.
        pub sigma: f64 = positive(D::RADIANCE),
    }
}

impl Thermal {
    /// The Stefan-Boltzmann constant, from CODATA 2022.
    pub(crate) const SIGMA: f64 = 5.670_374_419e-8;
}

impl Default for Thermal {
    /// No radiation, room temperature, and the physical σ.
    fn default() -> Self {
        Self { radiation: false, ambient: super::Ball::ROOM_TEMPERATURE, sigma: Self::SIGMA }
    }
}

declare! {
    /// How balls shatter, and where a cascade ends.
    #[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
    #[non_exhaustive]
    pub struct Fracture {
        /// A ball breaks into a seeded number of equal fragments, from 4 up to this, which is at most 64.
        pub fragments: u32 = between(4.0, 64.0),
        /// A ball whose fragments would have a smaller radius stays whole. Tolerances are set by this radius,
        /// as by the smallest ball's.
        pub smallest: f64 = positive(D::LENGTH),
        /// A ball stays whole if its fragments would bring the balls ever made to more than this.
        pub most_bodies: u32 = between(0.0, 2e7),
    }
}

impl Fracture {
    /// Up to six fragments at a time, and none smaller than `smallest`. Its `most_bodies` is zero, for which a
    /// builder takes 10,000 more than there are at the start.
    pub fn new(smallest: f64) -> Self {
        Self { fragments: 6, smallest, most_bodies: 0 }
    }
}
