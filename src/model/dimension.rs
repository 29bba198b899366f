//! Physical dimensions, such as length or speed.

/// A kind of quantity.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Dimension {
    /// Of length, mass, time, temperature, angle and charge. Angle counts, so that degrees are never taken
    /// for a coefficient, nor turns per second for radians per second.
    pub(crate) powers: [i32; 6],
    /// As a message names it.
    pub name: &'static str,
    /// The unit of a bare number.
    pub unit: &'static str,
}

impl Dimension {
    pub const PURE: Self = Self::new([0, 0, 0, 0, 0, 0], "a pure number", "");
    pub const LENGTH: Self = Self::new([1, 0, 0, 0, 0, 0], "a length", "m");
    pub const MASS: Self = Self::new([0, 1, 0, 0, 0, 0], "a mass", "kg");
    pub const TIME: Self = Self::new([0, 0, 1, 0, 0, 0], "a time", "s");
    pub const TEMPERATURE: Self = Self::new([0, 0, 0, 1, 0, 0], "a temperature", "K");
    pub const ANGLE: Self = Self::new([0, 0, 0, 0, 1, 0], "an angle", "rad");
    pub const SPEED: Self = Self::new([1, 0, -1, 0, 0, 0], "a speed", "m/s");
    pub const ACCELERATION: Self = Self::new([1, 0, -2, 0, 0, 0], "an acceleration", "m/s^2");
    pub const SPIN: Self = Self::new([0, 0, -1, 0, 1, 0], "a rate of spin", "rad/s");
    pub const MOMENTUM: Self = Self::new([1, 1, -1, 0, 0, 0], "a momentum", "kg m/s");
    pub const FORCE: Self = Self::new([1, 1, -2, 0, 0, 0], "a force", "N");
    pub const ENERGY: Self = Self::new([2, 1, -2, 0, 0, 0], "an energy", "J");
    pub const CHARGE: Self = Self::new([0, 0, 0, 0, 0, 1], "a charge", "C");
    pub const CURRENT: Self = Self::new([0, 0, -1, 0, 0, 1], "a current", "A");
    pub const MOMENT: Self = Self::new([2, 0, -1, 0, 0, 1], "a magnetic moment", "A m^2");
    pub const GRAVITY: Self =
        Self::new([3, -1, -2, 0, 0, 0], "a constant of gravity", "N m^2/kg^2");
    pub const COULOMB: Self = Self::new([3, 1, -2, 0, 0, -2], "a Coulomb constant", "N m^2/C^2");
    pub const MAGNETIC: Self = Self::new([1, 1, 0, 0, 0, -2], "a magnetic constant", "N/A^2");
    pub const RATE: Self = Self::new([0, 0, -1, 0, 0, 0], "a rate", "1/s");
    pub const POWER: Self = Self::new([2, 1, -3, 0, 0, 0], "a power", "W");
    pub const DRAG: Self = Self::new([0, 1, -1, 0, 0, 0], "a force per speed", "N s/m");
    pub const STIFFNESS: Self = Self::new([0, 1, -2, 0, 0, 0], "a stiffness", "N/m");
    pub const PRESSURE: Self = Self::new([-1, 1, -2, 0, 0, 0], "a pressure", "Pa");
    pub const DENSITY: Self = Self::new([-3, 1, 0, 0, 0, 0], "a density", "kg/m^3");
    pub const ELECTRIC: Self = Self::new([1, 1, -2, 0, 0, -1], "an electric field", "N/C");
    pub const HEAT_CAPACITY: Self = Self::new([2, 1, -2, -1, 0, 0], "a heat capacity", "J/K");
    pub const SPECIFIC_HEAT: Self = Self::new([2, 0, -2, -1, 0, 0], "a specific heat", "J/kg/K");
    pub const RADIANCE: Self = Self::new([0, 1, -3, -4, 0, 0], "a radiation constant", "W/m^2/K^4");
    /// Stands for the dimension of the key whose table this one is in, as for `constant` in `gravity`.
    pub const OF_TABLE: Self = Self::new([0; 6], "a quantity", "SI units");

    /// Its unit, as a label shows it.
    #[cfg(feature = "window")]
    pub(crate) fn label(self) -> String {
        self.unit.replace("^2", "²").replace("^3", "³").replace(' ', "·")
    }

    /// This dimension, for a key within a table whose own key has the `outer` one.
    pub(crate) fn or(self, outer: Self) -> Self {
        if self == Self::OF_TABLE { outer } else { self }
    }

    const fn new(powers: [i32; 6], name: &'static str, unit: &'static str) -> Self {
        Self { powers, name, unit }
    }
}
