//! The exact sum, which visits each pair once.

use pulp::{Arch, Scalar, Simd, WithSimd};

use super::lanes::{Lanes, WIDEST, vector};
use super::law::{Body, Law};

/// The potential energy of every pair among `bodies`, without the force's constant.
pub(super) fn energy<const D: usize>(law: &Law, bodies: &[Body<D>]) -> f64 {
    let mut total = 0.0;
    for (index, body) in bodies.iter().enumerate() {
        let mut potential = 0.0;
        for other in &bodies[..index] {
            let d: [_; D] =
                std::array::from_fn(|axis| Lanes::one(body.position[axis] - other.position[axis]));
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
    pub fn fields<const D: usize>(
        &mut self,
        arch: Arch,
        law: &Law,
        bodies: &[Body<D>],
    ) -> impl Iterator<Item = [f64; D]> {
        let count = bodies.len();
        self.columns.resize((2 * D + 1) * count, 0.0);
        let mut rest = &mut self.columns[..];
        let mut column = || rest.split_off_mut(..count).expect("there is room for each column");
        let (strength, mut place, mut field) =
            (column(), [(); D].map(|()| column()), [(); D].map(|()| column()));
        for (index, body) in bodies.iter().enumerate() {
            place.iter_mut().zip(body.position).for_each(|(column, value)| column[index] = value);
            strength[index] = body.strength;
        }
        let (place, columns) = (
            place.each_ref().map(|column| &**column),
            field.each_mut().map(|column| &mut **column),
        );
        arch.dispatch(Pairs { law: *law, place, strength, field: columns });
        (0..count).map(move |index| std::array::from_fn(|axis| field[axis][index]))
    }
}

/// Each list has a number for each body.
struct Pairs<'a, const D: usize> {
    law: Law,
    place: [&'a [f64]; D],
    strength: &'a [f64],
    field: [&'a mut [f64]; D],
}

impl<const D: usize> Pairs<'_, D> {
    /// Adds the field of body `i` to the bodies from `j` on, one a lane, and returns theirs at `i`.
    #[inline(always)]
    fn exchange<S: Simd>(&mut self, simd: S, i: usize, j: usize) -> [Lanes<S>; D] {
        let mut d = [Lanes::<S>::splat(simd, 0.0); D];
        for (part, column) in d.iter_mut().zip(self.place) {
            *part = Lanes::<S>::splat(simd, column[i]) - Lanes::<S>::load(simd, column, j);
        }
        let unit = vector::times(d, self.law.field_factor(d));
        for (part, column) in unit.iter().zip(&mut self.field) {
            (Lanes::<S>::load(simd, column, j) - *part * self.strength[i]).store(column, j);
        }
        vector::times(unit, Lanes::<S>::load(simd, self.strength, j))
    }

    /// Exchanges fields with the first `count` bodies, a multiple of `WIDEST`. The field at `i` is
    /// kept in `WIDEST` partial sums whatever the width, so that its order is always the same.
    #[inline(always)]
    fn exchange_blocks<S: Simd>(&mut self, simd: S, i: usize, count: usize) -> [f64; D] {
        let mut partial = [[0.0; WIDEST]; D];
        for lane in (0..WIDEST).step_by(S::F64_LANES) {
            let mut sum = [Lanes::<S>::splat(simd, 0.0); D];
            for block in 0..count / WIDEST {
                sum = vector::plus(sum, self.exchange(simd, i, block * WIDEST + lane));
            }
            for axis in 0..D {
                sum[axis].store(&mut partial[axis], lane);
            }
        }
        partial.map(|sums| sums.iter().sum())
    }
}

impl<const D: usize> WithSimd for Pairs<'_, D> {
    type Output = ();

    #[inline(always)]
    fn with_simd<S: Simd>(mut self, simd: S) {
        for i in 0..self.strength.len() {
            let whole = i - i % WIDEST;
            let sum = if whole > 0 { self.exchange_blocks(simd, i, whole) } else { [0.0; D] };
            let mut sum = sum.map(Lanes::one);
            for j in whole..i {
                sum = vector::plus(sum, self.exchange(Scalar, i, j));
            }
            self.field.iter_mut().zip(sum).for_each(|(column, part)| column[i] = part.get());
        }
    }
}
