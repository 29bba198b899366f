//! Times in a unit that suits the run: seconds on a table, Myr for a galaxy.

use super::look::figure;
use crate::model::World;
use crate::scenario::units::YEAR;

const UNITS: [(f64, &str); 12] = [
    (1e-18, "as"),
    (1e-15, "fs"),
    (1e-12, "ps"),
    (1e-9, "ns"),
    (1e-6, "µs"),
    (1e-3, "ms"),
    (1.0, "s"),
    (3600.0, "h"),
    (86400.0, "days"),
    (YEAR, "yr"),
    (1e3 * YEAR, "kyr"),
    (1e6 * YEAR, "Myr"),
];

#[derive(Clone, Debug)]
pub struct Clock {
    /// In one unit.
    pub seconds: f64,
    pub unit: String,
}

impl Clock {
    /// The unit of the world's file, or else one that suits a `span` of so many seconds.
    pub fn new(world: &World, span: f64) -> Self {
        match &world.time_unit.0 {
            Some((seconds, unit)) => Self { seconds: *seconds, unit: unit.to_string() },
            None if span == 0.0 || (0.01..1e4).contains(&span) => Self::suiting(1.0),
            None => Self::suiting(span),
        }
    }

    /// The largest unit of which one passes in a `span` of so many seconds.
    pub fn suiting(span: f64) -> Self {
        let (seconds, unit) = UNITS.into_iter().rfind(|(own, _)| *own <= span).unwrap_or(UNITS[0]);
        Self { seconds, unit: unit.into() }
    }

    /// To so many significant digits, with the unit.
    pub fn rounded(&self, time: f64, digits: usize) -> String {
        format!("{} {}", figure(time / self.seconds, digits), self.unit)
    }
}

#[cfg(feature = "window")]
impl Clock {
    /// Eight characters without the unit, so that a column of them lines up and a running one stays put.
    pub fn digits(&self, time: f64) -> String {
        let value = time / self.seconds;
        if value != 0.0 && !(1e-4..1e6).contains(&value) {
            return format!("{value:.3e}");
        }
        let whole = format!("{value:.0}").len();
        format!("{value:.*}", 7 - whole)
    }

    pub fn exact(&self, time: f64) -> String {
        format!("{} {}", self.digits(time), self.unit)
    }

    pub fn rough(&self, time: f64) -> String {
        self.rounded(time, 3)
    }
}
