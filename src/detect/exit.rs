//! When a ball drops into a pocket or leaves the table.

use super::pair;
use crate::math::boxes::Bounds;
use crate::math::roots::quadratic_descent;
use crate::math::{flat, max, min};
use crate::model::{MotionState, Pocket, Segment, Table};

/// The time at which the ball goes, and the pocket that takes it, if one does. `path` bounds the part of
/// its way that matters, and a centre below `rim` is low enough to drop.
#[inline]
pub fn exit_time(
    segment: &Segment,
    path: &Bounds,
    rim: f64,
    table: &Table,
) -> Option<(f64, Option<u32>)> {
    // Every hole's centre lies beyond the noses.
    let widest =
        table.pockets.iter().take(2).fold(0.0, |widest, pocket| max(widest, pocket.radius));
    let area = table.enclosure.as_ref().filter(|area| !path.inside(area, -widest))?;
    if segment.state == MotionState::Stationary
        && segment.position.z > rim
        && table.beyond_noses(segment.position) > 0.0
    {
        return Some((segment.start, None));
    }
    let mut first = (f64::INFINITY, None);
    for (index, pocket) in (0..).zip(&table.pockets) {
        if path.overlaps(&Bounds::around(pocket.centre, pocket.radius)) {
            let time = segment.start + drop_time(segment, pocket, rim);
            if time < first.0 {
                first = (time, Some(index));
            }
        }
    }
    if !path.inside(area, table.rail_width) {
        let time = segment.start + edge_time(segment, area, table.rail_width);
        if time < first.0 {
            first = (time, None);
        }
    }
    (first.0 <= segment.horizon && first.0 < f64::INFINITY).then_some(first)
}

/// Seconds until the centre is both over the hole and below the rim.
fn drop_time(segment: &Segment, pocket: &Pocket, rim: f64) -> f64 {
    let at = |t: f64| segment.position_at(segment.start + t);
    let over =
        |t: f64| (flat(at(t)) - pocket.centre).norm_squared() <= pocket.radius * pocket.radius;
    if over(0.0) && segment.position.z <= rim {
        return 0.0;
    }
    let span = segment.horizon - segment.start;
    let (p, v, half_a) = (
        flat(segment.position) - pocket.centre,
        flat(segment.velocity),
        flat(segment.acceleration) * 0.5,
    );
    let enters =
        pair::approach(p, v, half_a, pocket.radius, span, span).filter(|&t| at(t).z <= rim);
    let sinks = quadratic_descent(
        segment.position.z - rim,
        segment.velocity.z,
        0.5 * segment.acceleration.z,
    );
    min(
        enters.unwrap_or(f64::INFINITY),
        if sinks <= span && over(sinks) { sinks } else { f64::INFINITY },
    )
}

/// Seconds until the centre passes the outer edge of the rails.
fn edge_time(segment: &Segment, area: &Bounds, rail_width: f64) -> f64 {
    (0..2).fold(f64::INFINITY, |first, axis| {
        let (p, v, half_a) =
            (segment.position[axis], segment.velocity[axis], 0.5 * segment.acceleration[axis]);
        let passes = |room: f64, sign: f64| match room {
            // A fragment of a large ball may begin out there.
            ..0.0 => 0.0,
            f64::MAX.. => f64::INFINITY,
            _ => quadratic_descent(room, sign * v, sign * half_a),
        };
        let low = passes(p + rail_width - area.low[axis], 1.0);
        min(first, min(low, passes(area.high[axis] + rail_width - p, -1.0)))
    })
}
