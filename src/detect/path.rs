//! Where a segment can go: the box around it, the boxes that it reaches, and the images that it meets.

use std::ops::Range;

use crate::math::boxes::Bounds;
use crate::math::roots::{FOREVER, quadratic_descent};
use crate::math::{Vec3, max, min};
use crate::model::{Drive, Period, Segment};

/// Everything within `margin` of the centre's path, from the start of `segment` to `end`.
#[inline]
pub fn bounds<const D: usize>(segment: &Segment, end: f64, margin: f64) -> Bounds<D> {
    sweep([segment.position, segment.velocity, segment.acceleration], end - segment.start, margin)
}

#[inline]
fn sweep<const D: usize>([p, v, a]: [Vec3; 3], span: f64, margin: f64) -> Bounds<D> {
    // The travel is stretched a little, to cover its own rounding.
    const STRETCH: f64 = 1.0 + 1e-12;
    let (span, mut bounds) = (min(span, FOREVER), Bounds::EMPTY);
    for axis in 0..D {
        let (v, a) = (v[axis], a[axis]);
        // The time at which it turns back, kept within the span. With no acceleration any will do.
        let turn = max(0.0, min(span, -v / a));
        let [middle, end] = [turn, span].map(|t| STRETCH * t * (v + 0.5 * a * t));
        bounds.low[axis] = p[axis] + (min(0.0, min(middle, end)) - margin);
        bounds.high[axis] = p[axis] + (max(0.0, max(middle, end)) + margin);
    }
    bounds
}

/// A time within `segment`, counted from its start, before which the centre is not within `margin` of
/// `target`. It is known not to be until `t`. Infinite if it never is.
#[inline]
pub fn arrival(segment: &Segment, target: &Bounds, margin: f64, mut t: f64) -> f64 {
    let half_a = segment.acceleration * 0.5;
    // The box is convex, so the plane at its nearest point comes first. A second plane settles most
    // of the boxes that the path only passes.
    for _ in 0..2 {
        let offset = target.offset(segment.position + (segment.velocity + half_a * t) * t);
        let distance = offset.norm();
        if !(distance > margin && distance < f64::INFINITY) {
            break;
        }
        let (normal, velocity) = (offset / distance, segment.velocity + segment.acceleration * t);
        t += quadratic_descent(distance - margin, normal.dot(&velocity), normal.dot(&half_a));
        if t == f64::INFINITY {
            break;
        }
    }
    t
}

/// The path of a ball on `segment`, from its start, as the middle of a wall's swing sees it.
pub fn relative(segment: &Segment, drive: &Drive) -> Segment {
    let position = segment.position - drive.middle_at(segment.start);
    Segment { position, velocity: segment.velocity - drive.motion.velocity, ..*segment }
}

/// Seconds until a centre has gone half a period along any axis.
#[inline]
pub fn half_way_round(velocity: Vec3, acceleration: Vec3, period: Period) -> f64 {
    (0..3).filter(|&axis| period[axis] < f64::INFINITY).fold(f64::INFINITY, |first, axis| {
        let (half, v, half_a) = (0.5 * period[axis], velocity[axis], 0.5 * acceleration[axis]);
        min(first, min(quadratic_descent(half, v, half_a), quadratic_descent(half, -v, -half_a)))
    })
}

/// Calls `visit` with each whole number of periods by which `b` can be shifted to come within `reach` of
/// `a`, between `now` and `end`.
#[inline]
pub fn for_each_image(
    [a, b]: [&Segment; 2],
    reach: f64,
    period: Period,
    Range { start: now, end }: Range<f64>,
    mut visit: impl FnMut(Vec3),
) {
    let apart = [
        a.position_at(now) - b.position_at(now),
        a.velocity_at(now) - b.velocity_at(now),
        a.acceleration - b.acceleration,
    ];
    let way: Bounds<3> = sweep(apart, min(end, min(a.horizon, b.horizon)) - now, reach);
    // Neither centre is ever more than half a period outside the box.
    let shifts = |axis: usize| {
        if period[axis] == f64::INFINITY {
            return 0..1;
        }
        let mut within = 0u32;
        for place in 0..5 {
            let shift = f64::from(place - 2) * period[axis];
            within |= u32::from((way.low[axis] <= shift) & (shift <= way.high[axis])) << place;
        }
        within.trailing_zeros() as i32 - 2..30 - within.leading_zeros() as i32
    };
    let along =
        |count: i32, axis: usize| if count == 0 { 0.0 } else { f64::from(count) * period[axis] };
    let (rows, layers) = (shifts(1), shifts(2));
    for i in shifts(0) {
        for j in rows.clone() {
            layers.clone().for_each(|k| visit(Vec3::new(along(i, 0), along(j, 1), along(k, 2))));
        }
    }
}
