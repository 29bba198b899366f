//! Ruling out, from one cache line each, the neighbours that a ball surely does not meet.

use crate::math::{leading, max, min, nearest_whole};
use crate::model::Segment;

/// Far more than the rounding of the sums here, as a share of their terms.
const ROUNDING: f64 = 64.0 * f64::EPSILON;

/// A ball along the first `D` axes, as a straight line and a bound on how fast it bends away from that.
#[derive(Clone, Copy, Debug)]
#[repr(align(64))]
pub struct Course<const D: usize> {
    time: f64,
    position: [f64; D],
    velocity: [f64; D],
    bend: f64,
    /// Its radius, and the rounding of its position.
    radius: f64,
}

impl<const D: usize> Course<D> {
    pub const NONE: Self =
        Self { time: 0.0, position: [0.0; D], velocity: [0.0; D], bend: 0.0, radius: 0.0 };

    /// The tangent to `segment` at `time`.
    #[inline]
    pub fn new(segment: &Segment, radius: f64, time: f64) -> Self {
        let level = |v: crate::math::Vec3| sum::<D>(|axis| v[axis].abs());
        let (position, velocity) = (segment.position_at(time), segment.velocity_at(time));
        let (bend, t) = (level(segment.acceleration), time - segment.start);
        let size = level(segment.position) + (level(segment.velocity) + bend * t) * time;
        Self {
            time,
            position: leading(position),
            velocity: leading(velocity),
            bend: 0.5 * bend,
            radius: radius + ROUNDING * size,
        }
    }
}

/// One ball at one time, against which others' courses are tried.
#[derive(Clone, Copy, Debug)]
pub struct Sieve<const D: usize> {
    own: Course<D>,
    /// The period of each axis, and one over it. Both are zero for one that does not repeat.
    periods: [[f64; D]; 2],
    /// A course that may bend farther could lead to another image than its line does.
    farthest: f64,
}

#[inline(always)]
fn sum<const D: usize>(term: impl Fn(usize) -> f64) -> f64 {
    (1..D).fold(term(0), |sum, axis| sum + term(axis))
}

impl<const D: usize> Sieve<D> {
    /// In a periodic box, only nearest images are tried.
    #[inline]
    pub fn new(own: Course<D>, periods: [[f64; D]; 2]) -> Self {
        Self { own, periods, farthest: 0.1 / periods[1].into_iter().fold(0.0, max) }
    }

    /// Whether the ball on `other` surely stays out of reach for `span` seconds.
    #[inline(always)]
    pub fn misses(&self, other: &Course<D>, span: f64) -> bool {
        let (own, age) = (&self.own, self.own.time - other.time);
        let way = other.velocity.map(|part| part * age);
        let nearest = |axis: usize| {
            let apart = own.position[axis] - (other.position[axis] + way[axis]);
            apart - self.periods[0][axis] * nearest_whole(apart * self.periods[1][axis])
        };
        let p: [f64; D] = std::array::from_fn(nearest);
        let v: [f64; D] = std::array::from_fn(|axis| own.velocity[axis] - other.velocity[axis]);
        let closest =
            || -sum::<D>(|k| p[k] * v[k]) / (sum::<D>(|k| v[k] * v[k]) + f64::MIN_POSITIVE);
        let t = if span == 0.0 { 0.0 } else { max(0.0, min(closest(), span)) };
        let mut reach =
            own.radius + other.radius + ROUNDING * sum::<D>(|k| p[k].abs() + way[k].abs());
        let (longest, bends) = (age.abs() + span, own.bend + other.bend > 0.0);
        let bent = own.bend * span * span + other.bend * longest * longest;
        reach += if bends { bent } else { 0.0 };
        let is_sure = !bends | (reach <= self.farthest);
        is_sure & (sum::<D>(|k| (p[k] + v[k] * t) * (p[k] + v[k] * t)) > reach * reach)
    }
}
