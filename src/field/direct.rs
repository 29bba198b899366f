//! The exact sum, which visits each pair once.

use pulp::{Arch, Scalar, Simd, WithSimd};

use super::lanes::{Lanes, WIDEST};
use super::law::{Body, Law};

/// The potential energy of every pair among `bodies`, without the force's constant.
pub(super) fn energy(law: &Law, bodies: &[Body]) -> f64 {
    let mut total = 0.0;
    for (index, body) in bodies.iter().enumerate() {
        let mut potential = 0.0;
        for other in &bodies[..index] {
            let d = [0, 1].map(|axis| Lanes::one(body.position[axis] - other.position[axis]));
            potential += other.strength * law.potential(d).get();
        }
        total += body.strength * potential;
    }
    total
}

/// The working memory of the direct sum.
#[derive(Default)]
pub(super) struct Direct {
    columns: Vec<f64>,
}

impl Direct {
    /// The field at each of `bodies` from all the others.
    #[inline]
    pub fn fields(
        &mut self,
        arch: Arch,
        law: &Law,
        bodies: &[Body],
    ) -> impl Iterator<Item = [f64; 2]> {
        let count = bodies.len();
        self.columns.resize(5 * count, 0.0);
        let (x, rest) = self.columns.split_at_mut(count);
        let (y, rest) = rest.split_at_mut(count);
        let (strength, rest) = rest.split_at_mut(count);
        let (field_x, field_y) = rest.split_at_mut(count);
        for (index, body) in bodies.iter().enumerate() {
            [x[index], y[index]] = body.position;
            strength[index] = body.strength;
        }
        arch.dispatch(Pairs { law: *law, x, y, strength, field_x, field_y });
        field_x.iter().zip(&*field_y).map(|(&x, &y)| [x, y])
    }
}

struct Pairs<'a> {
    law: Law,
    x: &'a [f64],
    y: &'a [f64],
    strength: &'a [f64],
    field_x: &'a mut [f64],
    field_y: &'a mut [f64],
}

impl Pairs<'_> {
    /// Adds the field of body `i` to the bodies from `j` on, one a lane, and returns theirs at `i`.
    #[inline(always)]
    fn exchange<S: Simd>(&mut self, simd: S, i: usize, j: usize) -> [Lanes<S>; 2] {
        let x = Lanes::<S>::splat(simd, self.x[i]) - Lanes::<S>::load(simd, self.x, j);
        let y = Lanes::<S>::splat(simd, self.y[i]) - Lanes::<S>::load(simd, self.y, j);
        let factor = self.law.field_factor([x, y]);
        let (x, y) = (x * factor, y * factor);
        (Lanes::<S>::load(simd, self.field_x, j) - x * self.strength[i]).store(self.field_x, j);
        (Lanes::<S>::load(simd, self.field_y, j) - y * self.strength[i]).store(self.field_y, j);
        let strength = Lanes::<S>::load(simd, self.strength, j);
        [x * strength, y * strength]
    }

    /// Exchanges fields with the first `count` bodies, a multiple of `WIDEST`. The field at `i` is
    /// kept in `WIDEST` partial sums whatever the width, so that its order is always the same.
    #[inline(always)]
    fn exchange_blocks<S: Simd>(&mut self, simd: S, i: usize, count: usize) -> [f64; 2] {
        let mut partial = [[0.0; WIDEST]; 2];
        for lane in (0..WIDEST).step_by(S::F64_LANES) {
            let mut sum = [Lanes::<S>::splat(simd, 0.0); 2];
            for block in 0..count / WIDEST {
                let [x, y] = self.exchange(simd, i, block * WIDEST + lane);
                sum = [sum[0] + x, sum[1] + y];
            }
            sum[0].store(&mut partial[0], lane);
            sum[1].store(&mut partial[1], lane);
        }
        [partial[0].iter().sum(), partial[1].iter().sum()]
    }
}

impl WithSimd for Pairs<'_> {
    type Output = ();

    #[inline(always)]
    fn with_simd<S: Simd>(mut self, simd: S) {
        for i in 0..self.x.len() {
            let whole = i - i % WIDEST;
            let mut sum = if whole > 0 { self.exchange_blocks(simd, i, whole) } else { [0.0; 2] };
            for j in whole..i {
                let [x, y] = self.exchange(Scalar, i, j);
                sum = [sum[0] + x.get(), sum[1] + y.get()];
            }
            [self.field_x[i], self.field_y[i]] = sum;
        }
    }
}
