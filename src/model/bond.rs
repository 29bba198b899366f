//! Springs and ropes between balls.

use serde::{Deserialize, Serialize};

use super::declare;

declare! {
    /// An elastic link between two centres, which on cloth ignores their heights. It goes when either ball does.
    /// Its numbers are in SI units.
    ///
    /// At a length `L`, with `x = L − rest`, its tension is
    /// `stiffness·x·|x/rest_length|^(exponent − 1) + damping·dL/dt`. The rest length at time `t` is
    /// `rest_length·(1 + amplitude·sin(2π·t/period + phase))`.
    #[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
    #[non_exhaustive]
    pub struct Bond {
        /// The tension for each unit of stretch.
        pub stiffness: f64 = amount(D::STIFFNESS).required(),
        /// The tension for each unit of the rate of stretch.
        pub damping: f64 = amount(D::DRAG),
        /// The power of the stretch, from 1, which is Hooke's law, to 16, which is steeper than any material.
        pub exponent: f64 = between(1.0, 16.0),
        /// The swing of the rest length, as a fraction of it from 0 to 1.
        pub amplitude: f64 = between(0.0, 1.0),
        /// The period of the rest length's swing.
        pub period: f64 = positive(D::TIME),
        /// The phase of the rest length's swing.
        pub phase: f64 = signed(D::ANGLE),
        /// A tension above this snaps the bond.
        pub breaking_tension: Option<f64> = amount(D::FORCE),
        ..{
            /// The indices of two different balls.
            pub balls: [u32; 2],
            /// The distance between centres at which there is no tension. Positive, unless `exponent` is 1.
            pub rest_length: f64,
            /// Whether it only pulls, and only while stretched, as a rope does.
            pub slack: bool,
        }
    }
}

impl Bond {
    /// An undamped, unbreakable spring that obeys Hooke's law.
    pub fn spring(balls: [u32; 2], stiffness: f64, rest_length: f64) -> Self {
        Self {
            balls,
            stiffness,
            rest_length,
            damping: 0.0,
            exponent: 1.0,
            slack: false,
            amplitude: 0.0,
            period: 1.0,
            phase: 0.0,
            breaking_tension: None,
        }
    }

    /// The rest length at `time`.
    pub(crate) fn rest_at(&self, time: f64) -> f64 {
        if self.amplitude == 0.0 {
            return self.rest_length;
        }
        let angle = std::f64::consts::TAU * time / self.period + self.phase;
        self.rest_length * (1.0 + self.amplitude * libm::sin(angle))
    }
}
