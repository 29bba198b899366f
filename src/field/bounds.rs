//! Boxes around bodies, and the distances between them.

use std::array::from_fn;

use super::law::{Body, NEAREST};
pub(super) use crate::math::boxes::Bounds;
use crate::math::{max, min};

/// The squared length of a vector.
#[inline(always)]
pub(super) fn squared<const D: usize>(part: impl Fn(usize) -> f64) -> f64 {
    (1..D).fold(part(0) * part(0), |sum, axis| sum + part(axis) * part(axis))
}

impl<const D: usize> Bounds<D> {
    /// The smallest that holds `bodies`.
    pub(super) fn of(bodies: &[Body<D>]) -> Self {
        bodies.iter().fold(Self::EMPTY, |all, body| all.with(Self::point(body.position)))
    }

    #[inline]
    pub(super) fn point(position: [f64; D]) -> Self {
        Self { low: position, high: position }
    }

    #[inline]
    pub(super) fn side(&self, axis: usize) -> f64 {
        self.high[axis] - self.low[axis]
    }

    #[inline]
    pub(super) fn longest(&self) -> f64 {
        (1..D).fold(self.side(0), |longest, axis| max(longest, self.side(axis)))
    }

    /// Whether its size is rounding error, even from the least distance at which a force acts.
    #[inline]
    pub(super) fn is_point(&self) -> bool {
        self.longest() < f64::EPSILON * NEAREST
    }

    /// Its point that is nearest to `position`.
    #[inline]
    pub(super) fn clamp(&self, position: [f64; D]) -> [f64; D] {
        from_fn(|axis| min(max(position[axis], self.low[axis]), self.high[axis]))
    }

    /// A point within it as seen from above, in coordinates that run from −1 to 1 along each side.
    #[inline]
    pub(super) fn local(&self, position: [f64; D]) -> [f64; 2] {
        [0, 1].map(|axis| match self.side(axis) {
            0.0 => 0.0,
            side => 2.0 * (position[axis] - self.low[axis]) / side - 1.0,
        })
    }

    /// The least squared distance to `position`.
    #[inline]
    pub(super) fn nearest_squared(&self, position: [f64; D]) -> f64 {
        let nearest = self.clamp(position);
        squared::<D>(|axis| position[axis] - nearest[axis])
    }

    /// The greatest squared distance to a point of `other`.
    #[inline]
    pub(super) fn farthest_squared(&self, other: &Self) -> f64 {
        squared::<D>(|axis| {
            max(self.high[axis] - other.low[axis], other.high[axis] - self.low[axis])
        })
    }
}
