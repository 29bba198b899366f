//! The inner loop of the tree: what a list of poles and bodies does at some points, in vector lanes.

use pulp::{Simd, WithSimd};

use super::lanes::{Lanes, WIDEST};
use super::law::{Body, Falloff, Law, Pole};

/// What is worked out for each body.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Quantity {
    Field,
    /// Its share of the potential energy, in the first component.
    Energy,
}

/// The field or potential of poles and bodies at some targets. Each lane is a target, and takes them in order.
pub(super) struct Sum<'a> {
    pub law: Law,
    pub quantity: Quantity,
    pub poles: &'a [Pole],
    pub bodies: &'a [Body],
    pub targets: &'a [Body],
    pub results: &'a mut [[f64; 2]],
}

impl Sum<'_> {
    #[inline(always)]
    fn field<S: Simd, const K: usize>(&self, x: Lanes<S, K>, y: Lanes<S, K>) -> [Lanes<S, K>; 2] {
        let mut sum = [x.all(0.0); 2];
        for pole in self.poles {
            let field = self.law.pole_field(pole, [x - pole.centre[0], y - pole.centre[1]]);
            sum = [sum[0] + field[0], sum[1] + field[1]];
        }
        for body in self.bodies {
            let d = [x - body.position[0], y - body.position[1]];
            let factor = self.law.field_factor(d) * body.strength;
            sum = [sum[0] + d[0] * factor, sum[1] + d[1] * factor];
        }
        sum
    }

    #[inline(always)]
    fn potential<S: Simd, const K: usize>(&self, x: Lanes<S, K>, y: Lanes<S, K>) -> Lanes<S, K> {
        let mut sum = x.all(0.0);
        for pole in self.poles {
            sum = sum + self.law.pole_potential(pole, [x - pole.centre[0], y - pole.centre[1]]);
        }
        for body in self.bodies {
            let d = [x - body.position[0], y - body.position[1]];
            sum = sum + self.law.potential(d) * body.strength;
        }
        sum
    }

    /// Does the targets from `first` on that fit in `K` registers. Returns how many lanes those have.
    #[inline(always)]
    fn some<S: Simd, const K: usize>(&mut self, simd: S, first: usize) -> usize {
        let targets = &self.targets[first..self.targets.len().min(first + K * S::F64_LANES)];
        // Spare lanes repeat the first target, and are thrown away.
        let [mut xs, mut ys] = targets[0].position.map(|value| [value; 2 * WIDEST]);
        for (lane, target) in targets.iter().enumerate() {
            [xs[lane], ys[lane]] = target.position;
        }
        let (x, y) = (Lanes::<S, K>::load(simd, &xs, 0), Lanes::load(simd, &ys, 0));
        let sum = match self.quantity {
            Quantity::Field => self.field(x, y),
            Quantity::Energy => [self.potential(x, y), x.all(0.0)],
        };
        sum[0].store(&mut xs, 0);
        sum[1].store(&mut ys, 0);
        for lane in 0..targets.len() {
            self.results[first + lane] = [xs[lane], ys[lane]];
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

impl WithSimd for Sum<'_> {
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
