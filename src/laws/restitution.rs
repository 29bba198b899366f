//! Restitution that depends on the speed of an impact.

use crate::math::{min, roots};
use crate::model::{Physics, RestitutionModel};

/// Bridges, Hatzes and Lin (1984) measured 0.32·v^−0.234 for frosted ice, with v in cm/s. That is 1 at this speed.
const BRIDGES_SPEED: f64 = 7.7e-5;
const BRIDGES_POWER: f64 = -0.234;

/// The restitution of viscoelastic spheres, where `x` is the fifth root of the speed over one that the material
/// sets. They part when the force falls to zero, as Schwager and Pöschel (2008) have it. This is a fit to the integrated
/// motion, within 0.0005, that has the exact first order and the right power for fast impacts.
fn viscoelastic(x: f64) -> f64 {
    libm::pow(1.0 + x * (2.768256 + x * (3.40857 + x * (1.65498 + x * 0.5004))), -5.0 / 12.0)
}

impl Physics {
    /// Whether restitution depends on speed.
    #[inline]
    pub(crate) fn follows_speed(&self) -> bool {
        match self.restitution_model {
            RestitutionModel::Constant => false,
            RestitutionModel::Bridges | RestitutionModel::Viscoelastic => true,
        }
    }

    /// The restitution of an impact at this closing `speed`, for surfaces whose `stated` one holds at the
    /// `restitution_speed`.
    pub(crate) fn restitution_at(&self, stated: f64, speed: f64) -> f64 {
        let ratio = |usual: f64| speed / self.restitution_speed.unwrap_or(usual);
        match self.restitution_model {
            _ if stated == 0.0 || speed <= 0.0 => stated,
            RestitutionModel::Constant => stated,
            RestitutionModel::Bridges => {
                min(1.0, stated * libm::pow(ratio(BRIDGES_SPEED), BRIDGES_POWER))
            }
            RestitutionModel::Viscoelastic => {
                // The fit is below 2/x^(5/3).
                let ends = [0.0, 2.0 * libm::pow(stated, -0.6)];
                let at_stated =
                    roots::bracketed(|x| viscoelastic(x) - stated, ends, 1e-12).unwrap_or(0.0);
                viscoelastic(at_stated * libm::pow(ratio(1.0), 0.2))
            }
        }
    }
}
