//! Arithmetic on as many numbers at once as the processor takes.
//!
//! Every operation here is correctly rounded and none is fused, so a lane holds the same bits at any
//! width. All must be inlined into the function that `pulp` compiles for the instruction set.

use std::ops::{Add, Div, Mul, Sub};

use pulp::{Scalar, Simd};

/// The most lanes that any instruction set has. Every other width divides it.
pub(super) const WIDEST: usize = 8;

/// One number in each lane of `K` registers of the instruction set `S`. A division or a square root takes
/// long to finish, and the other registers' work fills the wait.
#[derive(Clone, Copy)]
pub(super) struct Lanes<S: Simd, const K: usize = 1>(S, [S::f64s; K]);

impl<S: Simd, const K: usize> Lanes<S, K> {
    #[inline(always)]
    pub fn splat(simd: S, value: f64) -> Self {
        Self(simd, [simd.splat_f64s(value); K])
    }

    /// The numbers from `values[at]` on.
    #[inline(always)]
    pub fn load(simd: S, values: &[f64], at: usize) -> Self {
        let mut lanes = Self::splat(simd, 0.0);
        lanes.1.copy_from_slice(S::as_simd_f64s(&values[at..at + K * S::F64_LANES]).0);
        lanes
    }

    #[inline(always)]
    pub fn store(self, values: &mut [f64], at: usize) {
        S::as_mut_simd_f64s(&mut values[at..at + K * S::F64_LANES]).0.copy_from_slice(&self.1);
    }

    /// `value` in every lane of the same instruction set.
    #[inline(always)]
    pub fn all(self, value: f64) -> Self {
        Self::splat(self.0, value)
    }

    #[inline(always)]
    pub fn sqrt(mut self) -> Self {
        for k in 0..K {
            self.1[k] = self.0.sqrt_f64s(self.1[k]);
        }
        self
    }

    /// `below` in the lanes that are less than `limit`, and `otherwise` in the rest.
    #[inline(always)]
    pub fn if_below(mut self, limit: f64, below: f64, otherwise: Self) -> Self {
        for k in 0..K {
            let mask = self.0.less_than_f64s(self.1[k], self.0.splat_f64s(limit));
            self.1[k] = self.0.select_f64s(mask, self.0.splat_f64s(below), otherwise.1[k]);
        }
        self
    }
}

/// A vector of `D` axes in each lane. These are plain loops, as a closure might be compiled without the instruction
/// set.
pub(super) mod vector {
    use super::{Lanes, Simd};

    #[inline(always)]
    pub fn dot<S: Simd, const K: usize, const D: usize>(
        a: [Lanes<S, K>; D],
        b: [Lanes<S, K>; D],
    ) -> Lanes<S, K> {
        let mut sum = a[0] * b[0];
        for axis in 1..D {
            sum = sum + a[axis] * b[axis];
        }
        sum
    }

    #[inline(always)]
    pub fn plus<S: Simd, const K: usize, const D: usize>(
        mut a: [Lanes<S, K>; D],
        b: [Lanes<S, K>; D],
    ) -> [Lanes<S, K>; D] {
        for axis in 0..D {
            a[axis] = a[axis] + b[axis];
        }
        a
    }

    #[inline(always)]
    pub fn from_point<S: Simd, const K: usize, const D: usize>(
        mut a: [Lanes<S, K>; D],
        point: &[f64; D],
    ) -> [Lanes<S, K>; D] {
        for axis in 0..D {
            a[axis] = a[axis] - point[axis];
        }
        a
    }

    #[inline(always)]
    pub fn times<S: Simd, const K: usize, const D: usize>(
        mut a: [Lanes<S, K>; D],
        factor: Lanes<S, K>,
    ) -> [Lanes<S, K>; D] {
        for part in &mut a {
            *part = *part * factor;
        }
        a
    }
}

impl Lanes<Scalar> {
    #[inline(always)]
    pub fn one(value: f64) -> Self {
        Self(Scalar, [value])
    }

    #[inline(always)]
    pub fn get(self) -> f64 {
        self.1[0]
    }
}

macro_rules! operator {
    ($name:ident, $method:ident, $instruction:ident) => {
        impl<S: Simd, const K: usize> $name for Lanes<S, K> {
            type Output = Self;
            #[inline(always)]
            fn $method(mut self, other: Self) -> Self {
                for k in 0..K {
                    self.1[k] = self.0.$instruction(self.1[k], other.1[k]);
                }
                self
            }
        }

        impl<S: Simd, const K: usize> $name<f64> for Lanes<S, K> {
            type Output = Self;
            #[inline(always)]
            fn $method(self, other: f64) -> Self {
                self.$method(self.all(other))
            }
        }
    };
}

operator!(Add, add, add_f64s);
operator!(Sub, sub, sub_f64s);
operator!(Mul, mul, mul_f64s);
operator!(Div, div, div_f64s);
