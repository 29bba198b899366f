//! When a centre crosses the edge of a zone.

use crate::math::boxes::Bounds;
use crate::math::roots::{quadratic_descent, quartic_descent};
use crate::math::{Vec3, largest, min};
use crate::model::{Period, Region, Round, Segment, Settings, Shape, images};

/// A centre this many tolerances on the wrong side of an edge was put there, and has not crossed it.
pub const PUT_THERE: f64 = 0.75;

/// How many tolerances a loitering centre goes past an edge before it has crossed.
const SLACK: f64 = 0.25;

/// The time at which a centre that counts as `inside` leaves `shape`, or one that does not enters it.
/// In a periodic box, the nearest image of the shape is left and any is entered.
pub fn crossing_time(
    segment: &Segment,
    shape: &Shape,
    inside: bool,
    period: Period,
    settings: &Settings,
) -> Option<f64> {
    let from = |position: Vec3| Crossing { segment, position, inside, period, settings }.of(shape);
    let repeats =
        [0, 1, 2].map(|axis| if axis < shape.axes() { period[axis] } else { f64::INFINITY });
    let places = images(repeats).map(|shift| segment.position + shift);
    let t = if inside {
        from(
            places
                .min_by(|a, b| shape.beyond(*a).total_cmp(&shape.beyond(*b)))
                .unwrap_or(segment.position),
        )
    } else {
        places.map(from).fold(f64::INFINITY, min)
    };
    (t < f64::INFINITY && segment.start + t <= segment.horizon).then_some(segment.start + t)
}

struct Crossing<'a> {
    segment: &'a Segment,
    position: Vec3,
    inside: bool,
    period: Period,
    settings: &'a Settings,
}

impl Crossing<'_> {
    /// Seconds from the start of the segment; infinite if there is no crossing.
    fn of(&self, shape: &Shape) -> f64 {
        let side = if self.inside { -1.0 } else { 1.0 };
        if side * self.without_ends(shape).beyond(self.position)
            < -PUT_THERE * self.settings.tolerance
        {
            return 0.0;
        }
        match shape.region() {
            Region::Box(bounds) => self.of_box(&bounds, side),
            Region::Round(round) => self.of_round(&round, side),
        }
    }

    /// `shape`, less the ends of a stripe that goes all the way round. Fuzz case: `on-the-seam-of-a-whole-zone`.
    fn without_ends(&self, shape: &Shape) -> Shape {
        let Region::Box(mut bounds) = shape.region() else { return *shape };
        for axis in 0..3 {
            if self.is_endless(&bounds, axis) {
                (bounds.low[axis], bounds.high[axis]) = (f64::NEG_INFINITY, f64::INFINITY);
            }
        }
        Shape::Box { low: bounds.low, high: bounds.high }
    }

    /// Whether a box goes all the way round along an axis, but for rounding, or has no end there. Fuzz case:
    /// `zone-a-rounding-short`.
    fn is_endless(&self, bounds: &Bounds<3>, axis: usize) -> bool {
        bounds.size()[axis] >= self.period[axis] * (1.0 - 16.0 * f64::EPSILON)
    }

    /// How far past an edge a centre must go that begins `gap` short of it, with this `opening` speed. One that
    /// loiters there has to go a little beyond, or forces that meet at the edge would make it cross for ever. It
    /// loiters if its acceleration could stop it within that slack, or its held step ends first.
    fn overshoot(&self, gap: f64, opening: f64, width: f64) -> f64 {
        let Segment { start, horizon, acceleration, held, .. } = *self.segment;
        let slack = min(SLACK * self.settings.tolerance, 0.125 * width);
        let loiters = || {
            opening * opening <= 2.0 * slack * acceleration.norm()
                || (held && opening.abs() * (horizon - start) < slack)
        };
        if gap < slack && loiters() { slack } else { 0.0 }
    }

    fn of_box(&self, bounds @ Bounds { low, high }: &Bounds<3>, side: f64) -> f64 {
        let (p, v, half_a) =
            (self.position, self.segment.velocity, self.segment.acceleration * 0.5);
        let mut first = f64::INFINITY;
        for axis in (0..3).filter(|&axis| !self.is_endless(bounds, axis)) {
            let (width, across) = (high[axis] - low[axis], [(axis + 1) % 3, (axis + 2) % 3]);
            for (face, outwards) in [(low[axis], -1.0), (high[axis], 1.0)] {
                let sign = side * outwards;
                let (gap, opening) = (sign * (p[axis] - face), sign * v[axis]);
                let gap = gap + self.overshoot(gap, opening, width);
                let t = quadratic_descent(gap, opening, sign * half_a[axis]);
                if t < first {
                    let at = p + (v + half_a * t) * t;
                    let near_side = gap > 0.0 || outwards * (at[axis] - face) > -0.5 * width;
                    if self.inside
                        || (near_side
                            && across.iter().all(|&axis| self.is_between(at, t, bounds, axis)))
                    {
                        first = t;
                    }
                }
            }
        }
        first
    }

    /// Whether a centre that is `at` some place at time `t` is between the two sides along an `axis`.
    /// Within rounding of one, that depends on where it is heading.
    fn is_between(
        &self,
        at: Vec3,
        t: f64,
        bounds @ Bounds { low, high }: &Bounds<3>,
        axis: usize,
    ) -> bool {
        let drift = self.segment.velocity[axis] + self.segment.acceleration[axis] * t;
        let reach =
            largest(self.position) + at[axis].abs() + drift.abs() * (self.segment.start + t);
        let noise = self.settings.gap_noise(reach);
        let (ahead, behind) = if drift > 0.0 {
            (high[axis] - at[axis], at[axis] - low[axis])
        } else {
            (at[axis] - low[axis], high[axis] - at[axis])
        };
        self.is_endless(bounds, axis)
            || (behind >= -noise && if drift == 0.0 { ahead >= 0.0 } else { ahead > noise })
    }

    fn of_round(&self, round @ &Round { centre, radius, .. }: &Round, side: f64) -> f64 {
        let Segment { velocity, acceleration, .. } = *self.segment;
        let [p, v, half_a] =
            [self.position - centre, velocity, acceleration * 0.5].map(|own| round.across(own));
        let (distance, span) = (p.norm(), self.segment.horizon - self.segment.start);
        let gap = side * (distance - radius);
        let reach = radius - side * self.overshoot(gap, p.dot(&v) / distance, radius);
        let found = if !self.inside {
            super::pair::approach(p, v, half_a, reach, span, span)
        } else if half_a == crate::math::ZERO {
            let c0 = reach * reach - p.norm_squared();
            Some(quadratic_descent(c0, -2.0 * p.dot(&v), -v.norm_squared()))
        } else {
            let c = [
                reach * reach - p.norm_squared(),
                -2.0 * p.dot(&v),
                -v.norm_squared() - 2.0 * p.dot(&half_a),
                -2.0 * v.dot(&half_a),
                -half_a.norm_squared(),
            ];
            // Its acceleration has carried it across the whole circle by then, whatever its velocity.
            let pull = half_a.norm();
            let gone = 2.0 * (v.norm() / pull + (2.0 * reach / pull).sqrt());
            quartic_descent(&c, min(span, gone), |t| {
                let mean_velocity = v + half_a * t;
                let r = p + mean_velocity * t;
                (reach * reach - r.norm_squared(), -2.0 * r.dot(&(mean_velocity + half_a * t)))
            })
        };
        found.unwrap_or(f64::INFINITY)
    }
}
