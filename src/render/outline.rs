//! The shapes of a table, its zones and its bonds, as seen from above.

use crate::math::{Vec3, heading};
use crate::model::{Bond, Rail, Region, Round, Shape, StateView, Table};

/// The widths of the cushions, and of cushions and frame together, in metres.
pub fn rail_widths(table: &Table) -> [f64; 2] {
    let [x, y] = table.railed_size().unwrap_or_default();
    let frame = (0.03 * x.max(y)).max(0.15);
    [frame / 3.0, frame]
}

/// Each cushion from above: a convex polygon whose first and last corners lie against the frame.
pub fn cushions(table: &Table) -> Vec<Vec<[f64; 2]>> {
    let Some([x, y]) = table.railed_size() else { return Vec::new() };
    let [w, _] = rail_widths(table);
    if table.pockets.is_empty() {
        let corners = [[0.0, 0.0], [x, 0.0], [x, y], [0.0, y]];
        let outer = [[-w, -w], [x + w, -w], [x + w, y + w], [-w, y + w]];
        let side = |k: usize| vec![outer[k], corners[k], corners[(k + 1) % 4], outer[(k + 1) % 4]];
        return (0..4).map(side).collect();
    }
    table.rails.iter().map(|rail| jawed(rail, w)).collect()
}

fn jawed(rail: &Rail, width: f64) -> Vec<[f64; 2]> {
    const PIECES: u32 = 8;
    let nose = rail.nose;
    let mut corners = Vec::new();
    for (face, arc) in &rail.jaws {
        // From the nose round the arc, and then along the jaw to the frame.
        let round = (0..=PIECES).map(|k| f64::from(k) / f64::from(PIECES));
        let mut end: Vec<Vec3> = round
            .map(|share| {
                arc.centre + nose.normal.lerp(&face.normal, share).normalize() * arc.radius
            })
            .collect();
        let last = arc.centre + face.normal * arc.radius;
        let back = face.normal * face.normal.dot(&nose.normal) - nose.normal;
        let left = width + nose.normal.dot(&last) - nose.offset;
        end.push(last + back * (left.max(0.0) / back.norm_squared()));
        if corners.is_empty() {
            end.reverse();
        }
        corners.extend(end.iter().map(|corner| [corner.x, corner.y]));
    }
    corners
}

/// The frame's outer edge, anticlockwise, with round corners.
pub fn frame(table: &Table) -> Vec<[f64; 2]> {
    let Some([x, y]) = table.railed_size() else { return Vec::new() };
    let [_, width] = rail_widths(table);
    let (inset, radius) = (0.4 * width, 0.6 * width);
    let centres =
        [[x + inset, y + inset], [-inset, y + inset], [-inset, -inset], [x + inset, -inset]];
    let corner = |(quarter, [x, y]): (u32, [f64; 2])| {
        (0..=8).map(move |k| {
            let spoke = heading(f64::from(8 * quarter + k) * std::f64::consts::PI / 16.0) * radius;
            [x + spoke.x, y + spoke.y]
        })
    };
    (0..).zip(centres).flat_map(corner).collect()
}

/// A zone's edge, anticlockwise.
pub fn zone(shape: &Shape) -> Vec<[f64; 2]> {
    match shape.region() {
        Region::Box(crate::math::boxes::Bounds {
            low: [west, south, _],
            high: [east, north, _],
        }) => vec![[west, south], [east, south], [east, north], [west, north]],
        Region::Round(Round { centre, radius, .. }) => (0..64)
            .map(|k| heading(f64::from(k) * std::f64::consts::PI / 32.0) * radius)
            .map(|spoke| [centre.x + spoke.x, centre.y + spoke.y])
            .collect(),
    }
}

/// The ends of a bond, while both of its balls are in play. It takes the short way in a periodic box.
pub fn bond(bond: &Bond, StateView { space, time, segments, .. }: StateView) -> Option<[Vec3; 2]> {
    let [a, b] = bond.balls.map(|ball| segments.get(ball as usize).filter(|s| s.state.in_play()));
    let from = space.wrap(a?.position_at(time));
    Some([from, from + space.nearest_image(b?.position_at(time) - from)])
}
