//! Ruling out, from one cache line each, the neighbours that a ball surely does not meet.

use crate::math::{max, min};
use crate::model::Segment;

/// Far more than the rounding of the sums here, as a share of their terms.
const ROUNDING: f64 = 64.0 * f64::EPSILON;

/// A ball seen from above, as a straight line and a bound on how fast it bends away from that.
#[derive(Clone, Copy, Debug, Default)]
#[repr(align(64))]
pub struct Course {
    time: f64,
    position: [f64; 2],
    velocity: [f64; 2],
    bend: f64,
    /// Its radius, and the rounding of its position.
    radius: f64,
}

impl Course {
    /// The tangent to `segment` at `time`.
    #[inline]
    pub fn new(segment: &Segment, radius: f64, time: f64) -> Self {
        let level = |v: crate::math::Vec3| v.x.abs() + v.y.abs();
        let (position, velocity) = (segment.position_at(time), segment.velocity_at(time));
        let (bend, t) = (level(segment.acceleration), time - segment.start);
        let size = level(segment.position) + (level(segment.velocity) + bend * t) * time;
        Self {
            time,
            position: [position.x, position.y],
            velocity: [velocity.x, velocity.y],
            bend: 0.5 * bend,
            radius: radius + ROUNDING * size,
        }
    }
}

/// One ball at one time, against which others' courses are tried.
#[derive(Clone, Copy, Debug)]
pub struct Sieve {
    own: Course,
    period: [f64; 2],
}

impl Sieve {
    /// `period` is infinite unless the box is periodic. In one that is, only nearest images are tried.
    #[inline]
    pub fn new(own: Course, period: [f64; 2]) -> Self {
        Self { own, period }
    }

    /// Whether the ball on `other` surely stays out of reach for `span` seconds.
    #[inline]
    pub fn misses(&self, other: &Course, span: f64) -> bool {
        let (own, age) = (&self.own, self.own.time - other.time);
        let way = [other.velocity[0] * age, other.velocity[1] * age];
        let nearest = |axis: usize| {
            let period = self.period[axis];
            let once = |apart: f64| {
                if apart.abs() > 0.5 * period { apart - period.copysign(apart) } else { apart }
            };
            // Neither is more than half a period outside the box.
            once(once(own.position[axis] - (other.position[axis] + way[axis])))
        };
        let (x, y) = (nearest(0), nearest(1));
        let (vx, vy) = (own.velocity[0] - other.velocity[0], own.velocity[1] - other.velocity[1]);
        let closest = || -(x * vx + y * vy) / (vx * vx + vy * vy + f64::MIN_POSITIVE);
        let t = if span == 0.0 { 0.0 } else { max(0.0, min(closest(), span)) };
        let mut reach = own.radius
            + other.radius
            + ROUNDING * (x.abs() + y.abs() + way[0].abs() + way[1].abs());
        if own.bend + other.bend > 0.0 {
            let longest = age.abs() + span;
            reach += own.bend * span * span + other.bend * longest * longest;
            // Its line may then lead to another image than its parabola does.
            if reach > 0.1 * min(self.period[0], self.period[1]) {
                return false;
            }
        }
        let (near_x, near_y) = (x + vx * t, y + vy * t);
        near_x * near_x + near_y * near_y > reach * reach
    }
}
