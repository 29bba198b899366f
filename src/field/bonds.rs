//! The pull of a bond.

use crate::math::{Vec3, ZERO, max};
use crate::model::Bond;

/// What a bond does at one instant.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Pull {
    /// Newtons; negative when it pushes.
    pub tension: f64,
    /// On the first ball. The second takes its opposite.
    pub force: Vec3,
    /// The power that damping takes, in watts.
    pub loss: f64,
}

/// The tension for each further metre of stretch, when the balls are `length` apart at `time`.
pub fn stiffness(bond: &Bond, length: f64, time: f64) -> f64 {
    let stretch = length - bond.rest_at(time);
    let strain = if bond.slack { max(0.0, stretch) } else { stretch.abs() } / bond.rest_length;
    bond.stiffness * bond.exponent * libm::pow(strain, bond.exponent - 1.0)
}

/// The energy stored when the balls are `apart` at `time`, in joules.
pub fn energy(bond: &Bond, apart: Vec3, time: f64) -> f64 {
    let stretch = apart.norm() - bond.rest_at(time);
    pull(bond, apart, ZERO, time).tension * stretch / (bond.exponent + 1.0)
}

/// The pull at `time`, when the first ball is `apart` from the second and moving at `velocity` from it.
/// On cloth both are level.
pub fn pull(bond: &Bond, apart: Vec3, velocity: Vec3, time: f64) -> Pull {
    let length = apart.norm();
    let stretch = length - bond.rest_at(time);
    if length == 0.0 || (bond.slack && stretch <= 0.0) {
        return Pull { tension: 0.0, force: ZERO, loss: 0.0 };
    }
    let mut elastic = bond.stiffness * stretch;
    if bond.exponent != 1.0 {
        elastic *= libm::pow((stretch / bond.rest_length).abs(), bond.exponent - 1.0);
    }
    let rate = velocity.dot(&apart) / length;
    let tension = elastic + bond.damping * rate;
    let tension = if bond.slack { max(0.0, tension) } else { tension };
    Pull { tension, force: apart * (-tension / length), loss: (tension - elastic) * rate }
}
