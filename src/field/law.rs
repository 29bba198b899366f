//! The field and potential of one body, and of a distant cell.
//!
//! With `d` the offset from a source and `R² = d² + softening²`, unit strength has the field `d/Rⁿ`
//! and the potential `1/((n − 2)·Rⁿ⁻²)`. Masses and charges have n = 3, and aligned dipoles n = 5.

use pulp::Simd;

use super::lanes::{Lanes, vector};
use crate::math::max;
use crate::model::PairForce;

/// Bodies nearer than this coincide. Its inverse fifth power leaves room for any real strength. Metres.
pub(super) const NEAREST: f64 = 1e-50;

/// A body with a larger coordinate has left the field. Squared distances stay finite. Metres.
pub(super) const FARTHEST: f64 = 1e150;

/// A body as one force sees it.
#[derive(Clone, Copy)]
pub(super) struct Body<const D: usize> {
    pub position: [f64; D],
    /// Its mass, charge or moment; never zero.
    pub strength: f64,
    /// Its place in the caller's list.
    pub index: usize,
}

/// Bodies of one sign, expanded about their centre of strength, where they have no dipole term.
#[derive(Clone, Copy)]
pub(super) struct Pole<const D: usize> {
    pub centre: [f64; D],
    pub strength: f64,
    /// The second moments along each axis, per unit strength. The trace is kept: neither a softened
    /// potential nor that of dipoles is harmonic.
    pub spread: [f64; D],
    /// The mixed moments xy, and in a volume xz and yz.
    pub skew: [f64; D],
}

impl<const D: usize> Pole<D> {
    pub const NONE: Self =
        Self { centre: [0.0; D], strength: 0.0, spread: [0.0; D], skew: [0.0; D] };

    /// A body, which has no spread.
    #[inline]
    pub fn of(body: &Body<D>) -> Self {
        Self { centre: body.position, strength: body.strength, ..Self::NONE }
    }

    /// The second moment along two axes.
    #[inline(always)]
    pub fn moment(&self, i: usize, j: usize) -> f64 {
        if i == j { self.spread[i] } else { self.skew[i + j - 1] }
    }

    #[inline(always)]
    pub fn trace(&self) -> f64 {
        self.spread[1..].iter().fold(self.spread[0], |sum, moment| sum + moment)
    }

    /// The sum of `parts`. Offsets are taken from `origin`, a point among them, to keep their digits.
    #[inline]
    pub fn merged(origin: [f64; D], parts: impl Iterator<Item = Self> + Clone) -> Self {
        let strength: f64 = parts.clone().map(|part| part.strength).sum();
        let mut sum = Self { strength, ..Self::NONE };
        for part in parts {
            let share = part.strength / strength;
            let offset: [f64; D] = std::array::from_fn(|axis| part.centre[axis] - origin[axis]);
            for i in 0..D {
                sum.centre[i] += share * offset[i];
                sum.spread[i] += share * (part.spread[i] + offset[i] * offset[i]);
                for j in 0..i {
                    sum.skew[i + j - 1] += share * (part.moment(i, j) + offset[j] * offset[i]);
                }
            }
        }
        let mean = sum.centre;
        for i in 0..D {
            sum.centre[i] += origin[i];
            sum.spread[i] -= mean[i] * mean[i];
            (0..i).for_each(|j| sum.skew[i + j - 1] -= mean[j] * mean[i]);
        }
        sum
    }

    /// `I·d/R²`, and `tr I/R²` and `d·I·d/R⁴`, for the second moments `I`, given `w = 1/R²`. Dividing first keeps
    /// every product in range.
    #[inline(always)]
    fn contract<S: Simd, const K: usize>(
        &self,
        d: [Lanes<S, K>; D],
        w: Lanes<S, K>,
    ) -> ([Lanes<S, K>; D], [Lanes<S, K>; 2]) {
        let scaled = vector::times(d, w);
        let mut product = scaled;
        for (i, row) in product.iter_mut().enumerate() {
            *row = scaled[0] * self.moment(i, 0);
            for (j, &part) in scaled.iter().enumerate().skip(1) {
                *row = *row + part * self.moment(i, j);
            }
        }
        (product, [w * self.trace(), vector::dot(scaled, product)])
    }
}

/// How a force falls off with distance.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Falloff {
    InverseSquare,
    InverseFourth,
}

/// The shape of a force, without its constant.
#[derive(Clone, Copy)]
pub(super) struct Law {
    pub falloff: Falloff,
    pub softening_squared: f64,
    cutoff: f64,
    /// The distance below which there is no force.
    pub silent: f64,
}

impl Law {
    #[inline]
    pub fn new(falloff: Falloff, force: &PairForce) -> Self {
        Self {
            falloff,
            softening_squared: force.softening * force.softening,
            cutoff: force.cutoff,
            silent: max(force.cutoff, NEAREST),
        }
    }

    #[inline(always)]
    pub fn n(&self) -> f64 {
        if self.falloff == Falloff::InverseSquare { 3.0 } else { 5.0 }
    }

    /// `1/Rⁿ⁻²`, given `w = 1/R²`.
    #[inline(always)]
    fn power<S: Simd, const K: usize>(&self, w: Lanes<S, K>) -> Lanes<S, K> {
        if self.falloff == Falloff::InverseSquare { w.sqrt() } else { w.sqrt() * w }
    }

    /// `1/R²`, or zero where there is no force.
    #[inline(always)]
    fn w_for_field<S: Simd, const K: usize, const D: usize>(
        &self,
        d: [Lanes<S, K>; D],
    ) -> Lanes<S, K> {
        let (squared, silent) = (vector::dot(d, d), self.silent * self.silent);
        squared.if_below(silent, 0.0, squared.all(1.0) / (squared + self.softening_squared))
    }

    /// `1/R²`, level inside the cut-off, or zero where it would be infinite.
    #[inline(always)]
    fn w_for_potential<S: Simd, const K: usize, const D: usize>(
        &self,
        d: [Lanes<S, K>; D],
    ) -> Lanes<S, K> {
        let (squared, level) = (vector::dot(d, d), self.cutoff * self.cutoff);
        let softened = squared.if_below(level, level, squared) + self.softening_squared;
        softened.if_below(NEAREST * NEAREST, 0.0, squared.all(1.0) / softened)
    }

    /// `1/Rⁿ`: the field of unit strength is `d` times this.
    #[inline(always)]
    pub fn field_factor<S: Simd, const K: usize, const D: usize>(
        &self,
        d: [Lanes<S, K>; D],
    ) -> Lanes<S, K> {
        let w = self.w_for_field(d);
        self.power(w) * w
    }

    /// The potential of unit strength.
    #[inline(always)]
    pub fn potential<S: Simd, const K: usize, const D: usize>(
        &self,
        d: [Lanes<S, K>; D],
    ) -> Lanes<S, K> {
        self.power(self.w_for_potential(d)) * (1.0 / (self.n() - 2.0))
    }

    /// The field of `pole`, to second order in its size.
    #[inline(always)]
    pub fn pole_field<S: Simd, const K: usize, const D: usize>(
        &self,
        pole: &Pole<D>,
        d: [Lanes<S, K>; D],
    ) -> [Lanes<S, K>; D] {
        let (n, w) = (self.n(), self.w_for_field(d));
        let (mut field, [trace, along]) = pole.contract(d, w);
        let radial = along * (0.5 * (n + 2.0)) - trace * 0.5 + 1.0 / n;
        let factor = self.power(w) * (w * (n * pole.strength));
        for axis in 0..D {
            field[axis] = (d[axis] * radial - field[axis]) * factor;
        }
        field
    }

    /// The potential of `pole`, to second order in its size.
    #[inline(always)]
    pub fn pole_potential<S: Simd, const K: usize, const D: usize>(
        &self,
        pole: &Pole<D>,
        d: [Lanes<S, K>; D],
    ) -> Lanes<S, K> {
        let (n, w) = (self.n(), self.w_for_potential(d));
        let (_, [trace, along]) = pole.contract(d, w);
        (along * (0.5 * n) - trace * 0.5 + 1.0 / (n - 2.0)) * self.power(w) * pole.strength
    }
}
