//! The inner loop of the tree: what a list of poles and bodies does at some points, in vector lanes.

use pulp::{Simd, WithSimd};

use super::lanes::{Lanes, WIDEST, vector};
use super::law::{Body, Falloff, Law, Pole};

/// What is worked out for each body.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Quantity {
    Field,
    /// Its share of the potential energy, in the first component.
    Energy,
}

/// The field or potential of poles and bodies at some targets. Each lane is a target, and takes them in order.
pub(super) struct Sum<'a, const D: usize> {
    pub law: Law,
    pub quantity: Quantity,
    pub poles: &'a [Pole<D>],
    pub bodies: &'a [Body<D>],
    pub targets: &'a [Body<D>],
    pub results: &'a mut [[f64; D]],
}

impl<const D: usize> Sum<'_, D> {
    #[inline(always)]
    fn field<S: Simd, const K: usize>(&self, at: [Lanes<S, K>; D]) -> [Lanes<S, K>; D] {
        let mut sum = [at[0].all(0.0); D];
        for pole in self.poles {
            sum =
                vector::plus(sum, self.law.pole_field(pole, vector::from_point(at, &pole.centre)));
        }
        for body in self.bodies {
            let d = vector::from_point(at, &body.position);
            sum = vector::plus(sum, vector::times(d, self.law.field_factor(d) * body.strength));
        }
        sum
    }

    /// In the first component.
    #[inline(always)]
    fn potential<S: Simd, const K: usize>(&self, at: [Lanes<S, K>; D]) -> [Lanes<S, K>; D] {
        let mut sum = [at[0].all(0.0); D];
        for pole in self.poles {
            sum[0] = sum[0] + self.law.pole_potential(pole, vector::from_point(at, &pole.centre));
        }
        for body in self.bodies {
            sum[0] =
                sum[0] + self.law.potential(vector::from_point(at, &body.position)) * body.strength;
        }
        sum
    }

    /// Does the targets from `first` on that fit in `K` registers. Returns how many lanes those have.
    #[inline(always)]
    fn some<S: Simd, const K: usize>(&mut self, simd: S, first: usize) -> usize {
        let targets = &self.targets[first..self.targets.len().min(first + K * S::F64_LANES)];
        // Spare lanes repeat the first target, and are thrown away.
        let mut columns = targets[0].position.map(|value| [value; 2 * WIDEST]);
        let mut at = [Lanes::<S, K>::splat(simd, 0.0); D];
        for (axis, column) in columns.iter_mut().enumerate() {
            column.iter_mut().zip(targets).for_each(|(lane, target)| *lane = target.position[axis]);
            at[axis] = Lanes::load(simd, column, 0);
        }
        let sum = match self.quantity {
            Quantity::Field => self.field(at),
            Quantity::Energy => self.potential(at),
        };
        for (axis, column) in columns.iter_mut().enumerate() {
            sum[axis].store(column, 0);
            let results = self.results[first..first + targets.len()].iter_mut();
            results.zip(&*column).for_each(|(result, &lane)| result[axis] = lane);
        }
        K * S::F64_LANES
    }

    #[inline(always)]
    fn all<S: Simd>(mut self, simd: S, falloff: Falloff) {
        self.law.falloff = falloff;
        let mut done = 0;
        while done < self.targets.len() {
            done += if self.targets.len() - done > S::F64_LANES {
                self.some::<S, 2>(simd, done)
            } else {
                self.some::<S, 1>(simd, done)
            };
        }
    }
}

impl<const D: usize> WithSimd for Sum<'_, D> {
    type Output = ();

    #[inline(always)]
    fn with_simd<S: Simd>(self, simd: S) {
        // Each falloff gets a loop of its own, with no test of it inside.
        match self.law.falloff {
            Falloff::InverseSquare => self.all(simd, Falloff::InverseSquare),
            Falloff::InverseFourth => self.all(simd, Falloff::InverseFourth),
        }
    }
}
