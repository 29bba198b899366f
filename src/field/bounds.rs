//! Upright rectangles, and the distances between them.

use super::law::{Body, NEAREST};
use crate::math::{max, min};

/// The smallest upright rectangle that holds some bodies.
#[derive(Clone, Copy, Default)]
pub(super) struct Bounds {
    pub low: [f64; 2],
    pub high: [f64; 2],
}

impl Bounds {
    pub fn of(bodies: &[Body]) -> Self {
        let (mut low, mut high) = ([f64::INFINITY; 2], [f64::NEG_INFINITY; 2]);
        for &Body { position: [x, y], .. } in bodies {
            low = [min(low[0], x), min(low[1], y)];
            high = [max(high[0], x), max(high[1], y)];
        }
        Self { low, high }
    }

    #[inline]
    pub fn point(position: [f64; 2]) -> Self {
        Self { low: position, high: position }
    }

    #[inline]
    pub fn side(&self, axis: usize) -> f64 {
        self.high[axis] - self.low[axis]
    }

    /// The longer side.
    #[inline]
    pub fn size(&self) -> f64 {
        max(self.side(0), self.side(1))
    }

    /// Whether its size is rounding error, even from the least distance at which a force acts.
    #[inline]
    pub fn is_point(&self) -> bool {
        self.size() < f64::EPSILON * NEAREST
    }

    /// The point of the rectangle that is nearest to `position`.
    #[inline]
    pub fn clamp(&self, [x, y]: [f64; 2]) -> [f64; 2] {
        [min(max(x, self.low[0]), self.high[0]), min(max(y, self.low[1]), self.high[1])]
    }

    /// A point of the rectangle, in coordinates that run from −1 to 1 along each side.
    #[inline]
    pub fn local(&self, position: [f64; 2]) -> [f64; 2] {
        [0, 1].map(|axis| match self.side(axis) {
            0.0 => 0.0,
            side => 2.0 * (position[axis] - self.low[axis]) / side - 1.0,
        })
    }

    /// The least squared distance to `position`.
    #[inline]
    pub fn nearest_squared(&self, position: [f64; 2]) -> f64 {
        let nearest = self.clamp(position);
        let (x, y) = (position[0] - nearest[0], position[1] - nearest[1]);
        x * x + y * y
    }

    /// The greatest squared distance to a point of `other`.
    #[inline]
    pub fn farthest_squared(&self, other: &Self) -> f64 {
        let x = max(self.high[0] - other.low[0], other.high[0] - self.low[0]);
        let y = max(self.high[1] - other.low[1], other.high[1] - self.low[1]);
        x * x + y * y
    }
}
