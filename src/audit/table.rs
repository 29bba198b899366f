//! One ball against the table: the rails, the slate, the pockets, and the outer edge or periodic box.

use super::path::{Distance, Path, closest, from_origin};
use super::report::Check;
use super::track::Body;
use super::worst::Worst;
use crate::math::{UP, Vec3, ZERO, flat, min};
use crate::model::{MotionState, Rail, Segment, Table};

/// Checks a ball that follows `path` from the time `from`.
/// Its centre must then keep `clearance` from a rail.
pub(super) fn check_path(
    table: &Table,
    body: &Body,
    path: &Path,
    [from, clearance]: [f64; 2],
    worst: &mut Worst,
) {
    let ball = [body.index];
    if body.on_slate {
        let (height, t) = path.least_along(UP);
        worst.note_depth(Check::SlateOverlap, body.radius - height, from + t, &ball);
    }
    if !body.collides || body.pinned {
        return;
    }
    for (axis, side) in table.periods().into_iter().enumerate().filter(|(_, side)| side.is_finite())
    {
        for (inwards, edge) in [(1.0, 0.0), (-1.0, -side)] {
            let (least, t) = path.least_along(Vec3::ith(axis, inwards));
            worst.note_depth(Check::Bounds, edge - least - 0.5 * side, from + t, &ball);
        }
    }
    let Some(size) = table.size.filter(|_| !table.rails.is_empty()) else { return };
    let swept = path.bounds(0.0);
    let room = (0..2).map(|k| min(swept.low[k], size[k] - swept.high[k])).fold(f64::MAX, min);
    if room < clearance + body.growth * path.span {
        for rail in &table.rails {
            // Growth takes a ball's surface towards a rail, which with no slate is a plane, as a velocity would.
            let path = &Path { v: path.v - rail.nose.normal * body.growth, ..*path };
            let (nearest, t) = path.least_along(rail.nose.normal);
            let before_nose = nearest - rail.nose.offset;
            worst.note_depth(Check::Bounds, -before_nose - table.rail_width, from + t, &ball);
            let below = clearance - worst.value(Check::RailOverlap);
            let solid = |point| rail_distance(rail, body.rail_top, point);
            if before_nose < below
                && let Some((distance, t)) = closest(path, solid, below, worst.slack())
            {
                worst.note_depth(Check::RailOverlap, clearance - distance, from + t, &ball);
            }
        }
    }

    // A ball that is put over a hole drops at once, but is there for an instant.
    for pocket in table.pockets.iter().filter(|_| path.span > 0.0) {
        let (centre, radius) = (pocket.centre, pocket.radius);
        if (0..2).all(|k| swept.low[k] < centre[k] + radius && centre[k] - radius < swept.high[k]) {
            let hole = |point| {
                let (distance, outwards) = from_origin(flat(point) - centre);
                with_top((distance - radius, outwards), point.z - body.rail_top)
            };
            let below = -worst.value(Check::Bounds);
            if let Some((distance, t)) = closest(path, hole, below, worst.slack()) {
                worst.note_depth(Check::Bounds, -distance, from + t, &ball);
            }
        }
    }
}

/// Checks that a ball is where its new segment says: on the cloth, in a pocket or at a rail.
pub(super) fn check_place(table: &Table, body: &Body, segment: &Segment, worst: &mut Worst) {
    let at = segment.position;
    if body.pinned {
        let vectors = [segment.velocity, segment.acceleration, segment.spin, segment.spin_rate];
        return worst.note(
            Check::Pinned,
            f64::from(vectors != [ZERO; 4]),
            0.0,
            segment.start,
            &[body.index],
        );
    }
    let (check, astray) = match segment.state {
        MotionState::Removed => return,
        MotionState::Pocketed => {
            let outside = table.pockets.iter().map(|p| (flat(at) - p.centre).norm() - p.radius);
            (Check::Bounds, outside.fold(f64::INFINITY, min))
        }
        MotionState::OffTable => {
            let inside = table.rails.iter().map(|r| r.nose.normal.dot(&at) - r.nose.offset);
            (Check::Bounds, inside.fold(f64::INFINITY, min) - body.radius)
        }
        _ if !body.on_slate || segment.held || segment.acceleration.z < 0.0 => return,
        _ => (Check::Support, at.z - body.radius),
    };
    worst.note_depth(check, astray, segment.start, &[body.index]);
}

/// The signed distance from a rail whose top is at `height`.
///
/// Each rounded corner offers the one of its tangents that faces `point` most squarely, and the
/// straight sides are the tangents at the corners' ends. The farthest tangent gives the distance.
pub(super) fn rail_distance(rail: &Rail, height: f64, point: Vec3) -> Distance {
    let mut outline = (rail.nose.normal.dot(&point) - rail.nose.offset, rail.nose.normal);
    for (_, corner) in &rail.jaws {
        let spoke = flat(point) - corner.centre;
        let [first, last] = corner.normals;
        let normal = if first.cross(&spoke).z > 0.0 && spoke.cross(&last).z > 0.0 {
            from_origin(spoke).1
        } else if first.dot(&spoke) > last.dot(&spoke) {
            first
        } else {
            last
        };
        let distance = normal.dot(&spoke) - corner.radius;
        if distance > outline.0 {
            outline = (distance, normal);
        }
    }
    with_top(outline, point.z - height)
}

/// The signed distance from an upright prism, given that from its outline and the height `above` its top.
fn with_top((beside, outwards): Distance, above: f64) -> Distance {
    if beside > 0.0 && above > 0.0 {
        from_origin(outwards * beside + UP * above)
    } else if above > beside {
        (above, UP)
    } else {
        (beside, outwards)
    }
}
