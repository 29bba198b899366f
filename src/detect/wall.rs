//! When a ball first touches a rail, or an edge of an obstacle.
//!
//! Either is convex, so the ball cannot reach it before reaching the plane tangent to its nearest
//! point. That time is the root of a quadratic. On a flat face it is the answer; at an arc or along the
//! top edge, repeating the step converges as Newton's method does, and never passes the contact.

use super::Watch;
use super::general::Mover;
use crate::math::roots::quadratic_descent;
use crate::math::{Vec3, largest, max, min};
use crate::model::{Face, Segment, Settings};

/// If the steps run out, the time reached is given as a contact. The ball is found not to touch, and
/// goes on from there.
pub(super) const STEPS: usize = 200;

/// The time at which a ball touches a wall. `distance` gives a point's distance from the wall
/// and the direction in which that grows. A rail lies wholly behind its `nose`.
#[inline]
pub fn contact_time(
    Mover { segment, clearance: radius, growth }: Mover,
    (distance, nose): (impl Fn(Vec3) -> (f64, Vec3), Option<&Face>),
    watch: Watch,
    before: f64,
    settings: &Settings,
) -> Option<f64> {
    let Segment { start, position, velocity, acceleration, .. } = *segment;
    let half_a = acceleration * 0.5;
    let last = min(segment.horizon, before) * (1.0 + 4.0 * f64::EPSILON) - start;
    let size = largest(position) + radius;
    let (mut t, mut level) = (0.0, 0.0);
    let clear = nose.map(|nose| (nose.normal, nose.normal.dot(&position) - nose.offset - radius));
    if let Some((nose, clearance)) =
        clear.filter(|&(_, gap)| watch == Watch::Free && gap > settings.tolerance)
    {
        t = quadratic_descent(clearance, nose.dot(&velocity) - growth, nose.dot(&half_a));
    } else {
        let (distance, normal) = distance(position);
        let (gap_noise, speed_noise) =
            (settings.gap_noise(size), settings.speed_noise(largest(velocity) + growth));
        let apart = [distance - radius, normal.dot(&velocity) - growth, normal.dot(&half_a)];
        let Some(found) = watch.level(apart, [gap_noise, speed_noise], settings) else {
            return Some(start);
        };
        level = found;
    }
    for _ in 0..STEPS {
        if t > last || t == f64::INFINITY {
            return None;
        }
        let travel = (velocity + half_a * t) * t;
        let (distance, normal) = distance(position + travel);
        let moving = velocity + acceleration * t;
        let (gap, opening) = (distance - radius - growth * t - level, normal.dot(&moving) - growth);
        let noise = 0.25 * settings.gap_noise(size + largest(travel));
        let next = t + quadratic_descent(max(gap, noise), opening, normal.dot(&half_a));
        // A gap this small is the contact, unless the surface may yet curve away from a ball so nearly
        // parallel to it. Too far out to tell, it is one, and the run ends there. Fuzz case: `all-but-parallel`.
        let steep = || {
            gap < -noise
                || opening * opening * radius > 8.0 * noise * moving.norm_squared()
                || largest(travel) > settings.reach()
        };
        if (gap <= noise && opening < 0.0 && next < f64::INFINITY && steep()) || next == t {
            break;
        }
        t = next;
    }
    (start + t <= segment.horizon).then_some(start + t)
}
