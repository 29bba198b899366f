//! The tree's sum in single precision, which is as reproducible as double and over twice as fast.
//!
//! Places are measured from the middle of a group, in its own size, so a force errs by under 10⁻⁵. That is far less
//! than the tree does. A target that is too near a source for that is found out, and left to double precision.

use pulp::{Simd, WithSimd};

use super::bounds::Bounds;
use super::law::{Body, Falloff, Law, Pole};

/// Below this θ the tree is accurate enough for single precision to show.
pub(super) const LEAST_THETA: f64 = 0.3;

/// In a group's size, the farthest source whose fifth power leaves room for the strengths.
const FARTHEST: f64 = 1e4;

/// In a group's size, the nearest that a source may be to a target. Rounding moves its force by up to 10⁻⁴.
const NEAREST: f32 = 4e-3;

/// A source with less than this share of the greatest strength counts as none, as it would underflow.
const WEAKEST: f64 = 1e-17;

/// The units in which a group's sum is taken.
#[derive(Clone, Copy)]
pub(super) struct Frame<const D: usize> {
    origin: [f64; D],
    /// One over the unit of length, and over that of strength.
    per_length: f64,
    per_strength: f64,
    /// The unit of the field.
    field: f64,
}

impl<const D: usize> Frame<D> {
    /// For a `group` in a tree of this `size`, whose branches have up to this `strength`. `None` if single precision
    /// lacks the range.
    pub fn of(group: &Bounds<D>, law: &Law, [size, strength]: [f64; 2]) -> Option<Self> {
        let per_length = 1.0 / group.longest();
        let squared = per_length * per_length;
        let field =
            strength * squared * if law.falloff == Falloff::InverseSquare { 1.0 } else { squared };
        let origin = std::array::from_fn(|axis| 0.5 * (group.low[axis] + group.high[axis]));
        ((size + law.softening_squared.sqrt() + law.silent) * per_length <= FARTHEST
            && field.is_normal())
        .then_some(Self { origin, per_length, per_strength: 1.0 / strength, field })
    }

    #[inline(always)]
    fn place(&self, position: [f64; D]) -> [f32; D] {
        std::array::from_fn(|axis| ((position[axis] - self.origin[axis]) * self.per_length) as f32)
    }

    #[inline(always)]
    fn strength(&self, strength: f64) -> f32 {
        let share = strength * self.per_strength;
        if share.abs() < WEAKEST { 0.0 } else { share as f32 }
    }

    #[inline(always)]
    fn area(&self, area: f64) -> f32 {
        (area * self.per_length * self.per_length) as f32
    }
}

/// A [`Pole`] in a frame.
#[derive(Clone, Copy)]
struct Source<const D: usize> {
    centre: [f32; D],
    strength: f32,
    moments: [[f32; D]; D],
    trace: f32,
}

/// The sources of one group, in its frame.
#[derive(Default)]
pub(super) struct Sources<const D: usize> {
    poles: Vec<Source<D>>,
    bodies: Vec<([f32; D], f32)>,
}

/// The field of poles and bodies at some targets, as [`Sum`](super::sum::Sum) gives it.
pub(super) struct SingleSum<'a, const D: usize> {
    pub law: Law,
    pub frame: Frame<D>,
    pub poles: &'a [Pole<D>],
    pub bodies: &'a [Body<D>],
    pub targets: &'a [Body<D>],
    pub results: &'a mut [[f64; D]],
    pub buffers: &'a mut Sources<D>,
    /// Takes the place of each target that has a source too near it, other than itself.
    pub crowded: &'a mut Vec<usize>,
}

/// One over the square root of `x`, to 3·10⁻⁶, without the processor's slow divider. The bits of `x` give a guess (Lomont,
/// 2003), and two steps of Newton's method follow. The second is raised by half of what they would fall short by.
#[inline(always)]
fn inverse_root(x: f32) -> f32 {
    let (guess, half) = (f32::from_bits(0x5f37_5a86 - (x.to_bits() >> 1)), 0.5 * x);
    let better = guess * (1.5 - half * guess * guess);
    better * (1.500_002_4 - half * better * better)
}

/// The field at `N` targets, one in each lane, and how many sources each is too near.
struct Tally<const D: usize, const N: usize> {
    at: [[f32; N]; D],
    field: [[f32; N]; D],
    near: [f32; N],
    /// The squares of the softening and of the cut-off.
    softening: f32,
    silent: f32,
}

impl<const D: usize, const N: usize> Tally<D, N> {
    /// The offset of one target from `centre`, and `1/R²` and `1/Rⁿ`, which are zero where there is no force.
    #[inline(always)]
    fn meet<const STEEP: bool>(&mut self, lane: usize, centre: [f32; D]) -> ([f32; D], f32, f32) {
        let (mut d, mut squared) = ([0.0; D], 0.0);
        for axis in 0..D {
            d[axis] = self.at[axis][lane] - centre[axis];
            squared = if axis == 0 { d[0] * d[0] } else { squared + d[axis] * d[axis] };
        }
        self.near[lane] += if squared < NEAREST * NEAREST { 1.0 } else { 0.0 };
        let root = inverse_root(squared + self.softening);
        let root = if squared < self.silent { 0.0 } else { root };
        let w = root * root;
        (d, w, if STEEP { root * w * w } else { root * w })
    }

    #[inline(always)]
    fn add_body<const STEEP: bool>(&mut self, &(centre, strength): &([f32; D], f32)) {
        for lane in 0..N {
            let (d, _, factor) = self.meet::<STEEP>(lane, centre);
            for (field, part) in self.field.iter_mut().zip(d) {
                field[lane] += part * (factor * strength);
            }
        }
    }

    /// The terms are those of [`Law::pole_field`].
    #[inline(always)]
    fn add_pole<const STEEP: bool>(&mut self, pole: &Source<D>) {
        let n: f32 = if STEEP { 5.0 } else { 3.0 };
        for lane in 0..N {
            let (d, w, factor) = self.meet::<STEEP>(lane, pole.centre);
            let (mut product, mut along) = ([0.0; D], 0.0);
            for i in 0..D {
                product[i] = pole.moments[i][0] * d[0];
                for (j, part) in d.iter().enumerate().skip(1) {
                    product[i] += pole.moments[i][j] * part;
                }
                product[i] *= w;
                along = if i == 0 { product[0] * d[0] } else { along + product[i] * d[i] };
            }
            let radial = (along * (0.5 * (n + 2.0)) - 0.5 * pole.trace) * w + 1.0 / n;
            for axis in 0..D {
                self.field[axis][lane] +=
                    (d[axis] * radial - product[axis]) * (factor * (n * pole.strength));
            }
        }
    }
}

impl<const D: usize> SingleSum<'_, D> {
    /// Does up to `N` targets, from `first` on. Returns `N`.
    #[inline(always)]
    fn some<const STEEP: bool, const N: usize>(&mut self, first: usize) -> usize {
        let (frame, targets) =
            (self.frame, &self.targets[first..self.targets.len().min(first + N)]);
        let mut tally = Tally {
            at: [[0.0; N]; D],
            field: [[0.0; N]; D],
            near: [0.0; N],
            softening: frame.area(self.law.softening_squared),
            silent: frame.area(self.law.silent * self.law.silent).max(NEAREST * NEAREST),
        };
        for (lane, target) in targets.iter().enumerate() {
            tally
                .at
                .iter_mut()
                .zip(frame.place(target.position))
                .for_each(|(at, part)| at[lane] = part);
        }
        for pole in &self.buffers.poles {
            tally.add_pole::<STEEP>(pole);
        }
        for body in &self.buffers.bodies {
            tally.add_body::<STEEP>(body);
        }
        for lane in 0..targets.len() {
            self.results[first + lane] =
                tally.field.map(|field| f64::from(field[lane]) * frame.field);
            self.crowded.extend((tally.near[lane] > 1.0).then_some(first + lane));
        }
        N
    }

    #[inline(always)]
    fn all<const STEEP: bool>(&mut self) {
        let mut done = 0;
        while done < self.targets.len() {
            done += if self.targets.len() - done > 8 {
                self.some::<STEEP, 16>(done)
            } else {
                self.some::<STEEP, 8>(done)
            };
        }
    }
}

impl<const D: usize> WithSimd for SingleSum<'_, D> {
    type Output = ();

    #[inline(always)]
    fn with_simd<S: Simd>(mut self, _: S) {
        let (frame, Sources { poles, bodies }) = (self.frame, &mut *self.buffers);
        poles.clear();
        poles.extend(self.poles.iter().map(|pole| Source {
            centre: frame.place(pole.centre),
            strength: frame.strength(pole.strength),
            moments: std::array::from_fn(|i| {
                std::array::from_fn(|j| frame.area(pole.moment(i, j)))
            }),
            trace: frame.area(pole.trace()),
        }));
        bodies.clear();
        bodies.extend(
            self.bodies
                .iter()
                .map(|body| (frame.place(body.position), frame.strength(body.strength))),
        );
        match self.law.falloff {
            Falloff::InverseSquare => self.all::<false>(),
            Falloff::InverseFourth => self.all::<true>(),
        }
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn the_inverse_root_is_as_close_as_it_says() {
        for x in (0..20_000).map(|k| libm::powf(10.0, k as f32 / 1000.0 - 10.0)) {
            assert!(
                (f64::from(super::inverse_root(x)) * f64::from(x).sqrt() - 1.0).abs() < 3e-6,
                "{x}"
            );
        }
    }
}
