//! Tables: convex rails made of lines and arcs, and the pockets between them.

use std::f64::consts::{FRAC_1_SQRT_2, PI};

use serde::{Deserialize, Serialize};

use super::{Period, Side, Solid, TablePreset, declare, named};
use crate::math::boxes::Bounds;
use crate::math::{UP, Vec3, ZERO, flat, heading, max};

/// A flat, vertical side of a rail: the points where `normal·p = offset`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Face {
    /// Horizontal, of unit length, out of the rail.
    pub normal: Vec3,
    pub offset: f64,
}

/// A rounded corner between two faces, tangent to both.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Arc {
    /// With z = 0.
    pub centre: Vec3,
    pub radius: f64,
    /// The normals at its two ends, anticlockwise and less than half a turn apart.
    pub normals: [Vec3; 2],
}

/// One cushion, seen from above: the convex region behind all of its faces, with rounded corners.
/// As a solid it reaches from the slate up to the nose's height, and has a flat top.
#[derive(Clone, Debug, PartialEq)]
pub struct Rail {
    /// The side that faces the playing area.
    pub nose: Face,
    /// The sides that lead into pockets.
    pub jaws: Vec<(Face, Arc)>,
}

impl Rail {
    /// Whether some of `region` lies behind each of its faces.
    #[inline]
    pub fn may_reach(&self, region: &Bounds) -> bool {
        let behind = |face: &Face| region.reaches(face.normal, face.offset);
        behind(&self.nose) && self.jaws.iter().all(|(face, _)| behind(face))
    }

    /// The horizontal distance from the rail to `point`, negative inside, and the direction in which
    /// it grows. For a convex region that is the largest distance to any tangent line.
    #[inline]
    pub fn outline_distance(&self, point: Vec3) -> (f64, Vec3) {
        let mut farthest = (self.nose.normal.dot(&point) - self.nose.offset, self.nose.normal);
        for (face, arc) in &self.jaws {
            let spoke = flat(point) - arc.centre;
            let [from, to] = arc.normals;
            if from.x * spoke.y > from.y * spoke.x && spoke.x * to.y > spoke.y * to.x {
                let length = spoke.norm();
                if length - arc.radius > farthest.0 {
                    farthest = (length - arc.radius, spoke / length);
                }
            }
            let distance = face.normal.dot(&point) - face.offset;
            if distance > farthest.0 {
                farthest = (distance, face.normal);
            }
        }
        farthest
    }

    /// The distance of `point` from the rail's solid, whose top is at `height`, and the normal towards it.
    #[inline(always)]
    pub fn distance(&self, point: Vec3, height: f64) -> (f64, Vec3) {
        let (beside, normal) = self.outline_distance(point);
        let above = point.z - height;
        if above <= 0.0 {
            (beside, normal)
        } else if beside <= 0.0 {
            (above, UP)
        } else {
            let distance = (beside * beside + above * above).sqrt();
            (distance, (normal * beside + UP * above) / distance)
        }
    }
}

/// A ball drops when its centre is within this circle and no higher than the rails.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Pocket {
    /// With z = 0.
    pub centre: Vec3,
    pub radius: f64,
}

declare! {
    /// The measurements of one kind of pocket, in metres and radians.
    #[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
    #[non_exhaustive]
    pub struct PocketShape {
        /// Between the two points where the noses would meet the jaws, were the corners sharp.
        pub mouth: f64 = positive(D::LENGTH),
        /// Between a nose and its jaw, through the cushion. The jaws are parallel at 135° in a corner, and at
        /// 90° in a side.
        pub jaw_angle: f64 = positive(D::ANGLE),
        /// Of the arc between nose and jaw.
        pub jaw_radius: f64 = amount(D::LENGTH),
        /// From the middle of the mouth to the edge of the hole.
        pub shelf: f64 = amount(D::LENGTH),
        /// Of the hole. Left out of a file: in proportion to the mouth.
        pub hole_radius: f64 = positive(D::LENGTH),
    }

    /// The shapes of a table's pockets.
    #[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
    pub struct Pockets {
        /// The four in the corners. Left out of a file: the preset's.
        pub corner: PocketShape,
        /// The two in the middles of the long rails. Left out of a file: the preset's.
        pub side: PocketShape,
    }
}

impl PocketShape {
    pub(crate) fn new(
        mouth: f64,
        degrees: f64,
        jaw_radius: f64,
        shelf: f64,
        hole_radius: f64,
    ) -> Self {
        Self { mouth, jaw_angle: degrees.to_radians(), jaw_radius, shelf, hole_radius }
    }

    /// The same pocket with another mouth, and a hole in proportion.
    #[must_use]
    pub fn with_mouth(self, mouth: f64) -> Self {
        Self { mouth, hole_radius: self.hole_radius * (mouth / self.mouth), ..self }
    }
}

named! {
    /// What bounds a table along one axis.
    Edges {
        /// A cushion or a wall at each end.
        Cushions = "cushions",
        /// Nothing.
        Open = "open",
        /// The two ends are joined.
        Periodic = "periodic",
    }
}

/// The surface or the box that the balls move in, and what bounds it. The default is cloth without end.
#[derive(Clone, Debug, PartialEq)]
pub struct Table {
    /// Between the noses. `None` is open cloth.
    pub(crate) size: Option<[f64; 2]>,
    /// In the plain order x = 0, x = length, y = 0, y = width; each long rail is in two halves when
    /// there are pockets.
    pub(crate) rails: Vec<Rail>,
    /// Anticlockwise from the corner at the origin.
    pub(crate) pockets: Vec<Pocket>,
    /// A ball whose centre is this far beyond a nose has left the table.
    pub(crate) rail_width: f64,
    /// The size along z of a box in a volume. Its sides are obstacles, and not rails.
    pub(crate) depth: Option<f64>,
    /// Along x, y and z.
    pub(crate) edges: [Edges; 3],
    /// The area between its rails, if it has any. That has no end where there is none.
    pub(crate) enclosure: Option<Bounds>,
    /// The regulation table that it is, or was made from. That gives its markings.
    pub(crate) preset: Option<TablePreset>,
    /// What `rails` and `pockets` were made from.
    pub(crate) shapes: Option<Pockets>,
}

impl Default for Table {
    fn default() -> Self {
        Self {
            size: None,
            rails: Vec::new(),
            pockets: Vec::new(),
            rail_width: 0.0,
            depth: None,
            edges: [Edges::Open; 3],
            enclosure: None,
            preset: None,
            shapes: None,
        }
    }
}

impl Table {
    /// Of a regulation table, from nose to outer edge, in metres.
    const RAIL_WIDTH: f64 = 0.13;

    /// Cloth without end.
    pub(crate) fn open() -> Self {
        Self::default()
    }

    /// A box with no pockets. In a plane or on cloth, each side that is walled has a rail, unless an obstacle has
    /// `taken` it.
    pub(crate) fn boxed(
        size: [f64; 2],
        depth: Option<f64>,
        edges: [Edges; 3],
        taken: &[Side],
    ) -> Self {
        if edges == [Edges::Open; 3] {
            return Self::open();
        }
        let mut table = Self { size: Some(size), depth, edges, ..Self::open() };
        let has_rail = |side: &Side| depth.is_none() && !taken.contains(side);
        for side in table.walled_sides().filter(has_rail) {
            let Bounds { low, high } = table.enclosure.get_or_insert(Bounds::ALL);
            match side.is_far() {
                true => high[side.axis()] = size[side.axis()],
                false => low[side.axis()] = 0.0,
            }
            table.rails.push(Rail { nose: Self::noses(size)[side as usize], jaws: Vec::new() });
            table.rail_width = Self::RAIL_WIDTH;
        }
        table
    }

    /// Four straight cushions.
    pub(crate) fn plain(size: [f64; 2]) -> Self {
        Self::boxed(size, None, [Edges::Cushions, Edges::Cushions, Edges::Open], &[])
    }

    /// A regulation table with a playing area of `size`, and these pockets or none.
    pub(crate) fn regulation(preset: TablePreset, size: [f64; 2], shapes: Option<Pockets>) -> Self {
        let table = shapes.map_or_else(|| Self::plain(size), |shapes| Self::pocketed(size, shapes));
        Self { preset: Some(preset), ..table }
    }

    /// Six cushions and six pockets, with the side pockets on the rails that run along x.
    fn pocketed(size: [f64; 2], shapes: Pockets) -> Self {
        let Pockets { corner, side } = shapes;
        let [length, width] = size;
        let [left, right, bottom, top] = Self::noses(size);
        let (inset, half) = (corner.mouth * FRAC_1_SQRT_2, 0.5 * side.mouth);
        // A rail's two ends: how far along its axis each lies, and the pocket that it leads into.
        let short = [(inset, corner), (width - inset, corner)];
        let near = [(inset, corner), (0.5 * length - half, side)];
        let far = [(0.5 * length + half, side), (length - inset, corner)];
        let rails =
            [(left, short), (right, short), (bottom, near), (bottom, far), (top, near), (top, far)]
                .map(|(nose, [low, high])| Rail {
                    nose,
                    jaws: vec![jaw(nose, -1.0, low), jaw(nose, 1.0, high)],
                });
        // A corner's mouth lies half its own width inside the corner.
        let out = (corner.shelf + corner.hole_radius - 0.5 * corner.mouth) * FRAC_1_SQRT_2;
        let depth = side.shelf + side.hole_radius;
        let pockets = [
            (-out, -out, corner),
            (0.5 * length, -depth, side),
            (length + out, -out, corner),
            (length + out, width + out, corner),
            (0.5 * length, width + depth, side),
            (-out, width + out, corner),
        ]
        .map(|(x, y, shape)| Pocket { centre: Vec3::new(x, y, 0.0), radius: shape.hole_radius });
        Self {
            rails: rails.into(),
            pockets: pockets.into(),
            shapes: Some(shapes),
            ..Self::plain(size)
        }
    }

    fn noses([length, width]: [f64; 2]) -> [Face; 4] {
        [(1.0, 0.0, 0.0), (-1.0, 0.0, -length), (0.0, 1.0, 0.0), (0.0, -1.0, -width)]
            .map(|(x, y, offset)| Face { normal: Vec3::new(x, y, 0.0), offset })
    }

    /// The playing area between the noses, in metres. `None` is open cloth.
    pub fn size(&self) -> Option<[f64; 2]> {
        self.size
    }

    /// The regulation table that this is, or was made from.
    pub fn preset(&self) -> Option<TablePreset> {
        self.preset
    }

    /// The mouths, jaws and shelves of its pockets, if it has any.
    pub fn pocket_shapes(&self) -> Option<Pockets> {
        self.shapes
    }

    /// The size along z of a box in three dimensions, in metres.
    pub fn depth(&self) -> Option<f64> {
        self.depth
    }

    /// What bounds it along x, y and z.
    pub fn edges(&self) -> [Edges; 3] {
        self.edges
    }

    /// The size of the box along x and y, if its opposite sides are joined along both.
    pub fn period(&self) -> Option<[f64; 2]> {
        self.size.filter(|_| self.edges[..2] == [Edges::Periodic; 2])
    }

    /// Its size, if it has rails all round.
    pub(crate) fn railed_size(&self) -> Option<[f64; 2]> {
        self.size.filter(|_| self.rails.len() >= 4)
    }

    /// Its size along x, y and z; zero where it has none.
    pub(crate) fn sides(&self) -> [f64; 3] {
        let [x, y] = self.size.unwrap_or_default();
        [x, y, self.depth.unwrap_or_default()]
    }

    #[inline]
    pub(crate) fn periods(&self) -> Period {
        let sides = self.sides();
        [0, 1, 2].map(
            |axis| if self.edges[axis] == Edges::Periodic { sides[axis] } else { f64::INFINITY },
        )
    }

    /// Whether the sides are joined along any axis.
    pub(crate) fn is_periodic(&self) -> bool {
        self.edges.contains(&Edges::Periodic)
    }

    /// The sides at which there is a rail or a wall.
    pub(crate) fn walled_sides(&self) -> impl Iterator<Item = Side> + use<> {
        let edges = self.edges;
        Side::ALL.iter().copied().filter(move |side| edges[side.axis()] == Edges::Cushions)
    }

    /// All that lies beyond a side.
    pub(crate) fn solid_of(&self, side: Side) -> Solid {
        let along = |length| Vec3::ith(side.axis(), length);
        match side.is_far() {
            true => {
                Solid::HalfSpace { point: along(self.sides()[side.axis()]), normal: along(-1.0) }
            }
            false => Solid::HalfSpace { point: ZERO, normal: along(1.0) },
        }
    }

    /// The centres of the pockets, anticlockwise from the corner at the origin.
    pub fn pockets(&self) -> impl Iterator<Item = Vec3> {
        self.pockets.iter().map(|pocket| pocket.centre)
    }

    #[cfg(feature = "render")]
    pub(crate) fn nearest_pocket(&self, point: Vec3) -> Option<Vec3> {
        self.pockets().min_by(|a, b| (a - point).norm().total_cmp(&(b - point).norm()))
    }

    /// How far `point` lies beyond the nearest nose line; negative within the playing area.
    #[inline]
    pub(crate) fn beyond_noses(&self, point: Vec3) -> f64 {
        self.enclosure.map_or(f64::NEG_INFINITY, |Bounds { low, high }| {
            max(max(low[0] - point.x, point.x - high[0]), max(low[1] - point.y, point.y - high[1]))
        })
    }
}

/// The jaw at one end of `nose`. `direction` is −1 for the end with the lower coordinate, else +1.
fn jaw(nose: Face, direction: f64, (along, shape): (f64, PocketShape)) -> (Face, Arc) {
    let axis = Vec3::new(nose.normal.y.abs(), nose.normal.x.abs(), 0.0);
    let tip = nose.normal * nose.offset + axis * along;
    let turn = heading(PI - shape.jaw_angle);
    let normal = nose.normal * turn.x + axis * (direction * turn.y);
    let centre = tip - (nose.normal + normal) * (shape.jaw_radius / (1.0 + turn.x));
    let anticlockwise = nose.normal.cross(&normal).z > 0.0;
    let normals = if anticlockwise { [nose.normal, normal] } else { [normal, nose.normal] };
    (Face { normal, offset: normal.dot(&tip) }, Arc { centre, radius: shape.jaw_radius, normals })
}
