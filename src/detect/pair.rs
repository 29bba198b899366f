//! When two balls first touch.

use super::Watch;
use crate::math::roots::{quadratic_descent, quadratic_minimum, quartic_descent, stays_positive};
use crate::math::{Vec3, ZERO, largest, max, min};
use crate::model::{Segment, Settings, Space};

/// The time at which the centres on segments `a` and `b` are `distance` apart and closing, once `b` is
/// moved by `shift` to one of its periodic images.
#[inline(always)]
pub fn contact_time(
    [a, b]: [&Segment; 2],
    (distance, shift): (f64, Vec3),
    space: &Space,
    watch: Watch,
    before: f64,
    settings: &Settings,
) -> Option<f64> {
    let (start, end) = (max(a.start, b.start), min(a.horizon, b.horizon));
    let position = a.position_at(start);
    let p = space.project(position - b.position_at(start)) - shift;
    let (velocity_a, velocity_b) = (a.velocity_at(start), b.velocity_at(start));
    let (v, half_a) = (velocity_a - velocity_b, (a.acceleration - b.acceleration) * 0.5);

    let mut reach = distance;
    let near = distance + settings.tolerance;
    if watch == Watch::Held || p.norm_squared() <= near * near {
        let length = p.norm();
        let gap_noise = settings.gap_noise(largest(position) + distance);
        let speed_noise = settings.speed_noise(largest(velocity_a) + largest(velocity_b));
        let apart = [length - distance, p.dot(&v) / length, p.dot(&half_a)];
        let Some(level) = watch.level(apart, [gap_noise, speed_noise], settings) else {
            return Some(start);
        };
        reach += level;
    }
    let wanted = min(end, before) * (1.0 + 4.0 * f64::EPSILON) - start;
    approach(p, v, half_a, reach, end - start, wanted).map(|t| min(start + t, end))
}

/// [`contact_time`] for balls whose `distance` holds at the later of their segments' starts, and grows from then on.
pub fn growing_time(
    [a, b]: [&Segment; 2],
    (distance, growth, shift): (f64, f64, Vec3),
    space: &Space,
    watch: Watch,
    settings: &Settings,
) -> Option<f64> {
    let (start, end) = (max(a.start, b.start), min(a.horizon, b.horizon));
    let position = a.position_at(start);
    let p = space.project(position - b.position_at(start)) - shift;
    let (velocity_a, velocity_b) = (a.velocity_at(start), b.velocity_at(start));
    let (v, half_a, length) =
        (velocity_a - velocity_b, (a.acceleration - b.acceleration) * 0.5, p.norm());
    let gap_noise = settings.gap_noise(largest(position) + distance);
    let speed_noise = settings.speed_noise(largest(velocity_a) + largest(velocity_b) + growth);
    let apart = [length - distance, p.dot(&v) / length - growth, p.dot(&half_a)];
    let Some(level) = watch.level(apart, [gap_noise, speed_noise], settings) else {
        return Some(start);
    };
    let reach = distance + level;
    let c = [
        (length - reach) * (length + reach),
        2.0 * (p.dot(&v) - reach * growth),
        v.norm_squared() + 2.0 * p.dot(&half_a) - growth * growth,
        2.0 * v.dot(&half_a),
        half_a.norm_squared(),
    ];
    let t = if half_a == ZERO {
        quadratic_descent(c[0], c[1], c[2])
    } else {
        quartic_descent(&c, end - start, |t| {
            let (mean_velocity, reach) = (v + half_a * t, reach + growth * t);
            let r = p + mean_velocity * t;
            (
                r.norm_squared() - reach * reach,
                2.0 * (r.dot(&(mean_velocity + half_a * t)) - reach * growth),
            )
        })?
    };
    (t <= end - start && t < f64::INFINITY).then(|| min(start + t, end))
}

/// The first time within `span` at which |p + v·t + half_a·t²| is at most `reach` and shrinking.
/// One later than `wanted` may be left out.
#[inline(always)]
pub fn approach(p: Vec3, v: Vec3, half_a: Vec3, reach: f64, span: f64, wanted: f64) -> Option<f64> {
    let (c0, half_c1) = (p.norm_squared() - reach * reach, p.dot(&v));
    if half_a == ZERO {
        if half_c1 >= 0.0 {
            return None;
        }
        // The cross product keeps the digits that b² − ac would cancel for a distant pair.
        let discriminant = v.norm_squared() * reach * reach - p.cross(&v).norm_squared();
        let t = max(0.0, c0 / (discriminant.sqrt() - half_c1));
        return (discriminant > 0.0 && t <= span).then_some(t);
    }
    // The gap along the first line of centres is a lower bound, and settles most pairs.
    let bend = 2.0 * p.dot(&half_a);
    if quadratic_minimum(c0, 2.0 * half_c1, bend, wanted) > 1e-13 * p.norm_squared() {
        return None;
    }
    curved_approach([p, v, half_a], reach, span, wanted)
}

/// The rest of [`approach`], which few pairs get as far as.
#[inline(never)]
fn curved_approach([p, v, half_a]: [Vec3; 3], reach: f64, span: f64, wanted: f64) -> Option<f64> {
    let (c0, half_c1, bend) = (p.norm_squared() - reach * reach, p.dot(&v), 2.0 * p.dot(&half_a));
    let c =
        [c0, 2.0 * half_c1, v.norm_squared() + bend, 2.0 * v.dot(&half_a), half_a.norm_squared()];
    if stays_positive(&[c0 - 1e-14 * reach * reach, c[1], c[2], c[3], c[4]], wanted) {
        return None;
    }
    quartic_descent(&c, span, |t| {
        let mean_velocity = v + half_a * t;
        let r = p + mean_velocity * t;
        (r.norm_squared() - reach * reach, 2.0 * r.dot(&(mean_velocity + half_a * t)))
    })
}
