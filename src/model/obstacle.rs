//! Walls of any shape, as a scenario states them.

use std::f64::consts::{PI, TAU};

use serde::{Deserialize, Serialize};

use super::physics::named;
use super::solid::{Bow, Round, Solid};
use super::{Table, WallMotion};
use crate::math::{UP, Vec3, ZERO, heading, level};

named! {
    /// A side of the table's box.
    Side {
        /// At x = 0.
        XMin = "x_min",
        /// At the greatest x.
        XMax = "x_max",
        /// At y = 0.
        YMin = "y_min",
        /// At the greatest y.
        YMax = "y_max",
        /// At z = 0.
        ZMin = "z_min",
        /// At the greatest z.
        ZMax = "z_max",
    }
}

impl Side {
    /// The axis that it ends: 0, 1 or 2.
    pub fn axis(self) -> usize {
        self as usize / 2
    }

    /// Whether it is the far side of its axis.
    pub(crate) fn is_far(self) -> bool {
        self as usize % 2 == 1
    }
}

/// The shape of an [`Obstacle`]. Lengths are in metres.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Form {
    /// Everything within the obstacle's radius of the path through its points, at every height.
    Upright,
    /// A thin piece of the circle about the obstacle's one point, at every height. It runs anticlockwise between two
    /// angles, in radians from +x.
    Arc([f64; 2]),
    /// A sphere about this centre.
    Sphere(Vec3),
    /// A cylinder without ends.
    Cylinder {
        /// A point on its axis.
        center: Vec3,
        /// The direction of its axis.
        axis: Vec3,
    },
    /// Everything behind a plane.
    Plane {
        /// A point on it.
        center: Vec3,
        /// The direction in which the balls are.
        normal: Vec3,
    },
    /// These sides of the table's box, in place of their cushions.
    Sides(Vec<Side>),
}

/// A wall that no ball can clear: a line, a chain, a polygon, a circle, or another [`Form`].
///
/// Edges have two sides, so a polygon can keep balls in as well as out. A circle is one point with a radius, and is
/// solid unless it is `hollow`.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Obstacle {
    /// In metres. An upright obstacle has at least one, an arc has its centre, and any other has none.
    pub points: Vec<[f64; 2]>,
    /// Whether the last point is joined to the first.
    pub closed: bool,
    /// Metres. Zero gives exact corners.
    pub radius: f64,
    /// In place of each ball's `e_cushion`.
    pub restitution: Option<f64>,
    /// In place of each ball's `mu_cushion`.
    pub friction: Option<f64>,
    /// Red, green and blue.
    pub color: Option<[u8; 3]>,
    /// Its shape.
    pub form: Form,
    /// Whether a circle, a sphere or a cylinder keeps balls in.
    pub hollow: bool,
    /// Its name, for commands and output.
    pub id: Option<String>,
    /// How it moves at first. Only an obstacle that has this can be moved by a command, and has its force measured.
    pub motion: Option<WallMotion>,
    /// If it is a hot wall, its temperature times Boltzmann's constant, in joules.
    pub kt: Option<f64>,
}

impl Obstacle {
    /// A line or an open chain.
    pub fn chain(points: impl Into<Vec<[f64; 2]>>) -> Self {
        Self {
            points: points.into(),
            closed: false,
            radius: 0.0,
            restitution: None,
            friction: None,
            color: None,
            form: Form::Upright,
            hollow: false,
            id: None,
            motion: None,
            kt: None,
        }
    }

    /// A polygon, convex or not.
    pub fn polygon(points: impl Into<Vec<[f64; 2]>>) -> Self {
        Self { closed: true, ..Self::chain(points) }
    }

    /// A solid circle.
    pub fn circle(centre: [f64; 2], radius: f64) -> Self {
        Self { radius, ..Self::chain([centre]) }
    }

    /// A piece of a circle, anticlockwise between two `angles`.
    pub fn arc(centre: [f64; 2], radius: f64, angles: [f64; 2]) -> Self {
        Self { form: Form::Arc(angles), ..Self::circle(centre, radius) }
    }

    /// A solid sphere.
    pub fn sphere(centre: impl Into<Vec3>, radius: f64) -> Self {
        Self { radius, ..Self::of(Form::Sphere(centre.into())) }
    }

    /// A solid cylinder without ends, whose `axis` passes through `centre`.
    pub fn cylinder(centre: impl Into<Vec3>, axis: impl Into<Vec3>, radius: f64) -> Self {
        Self { radius, ..Self::of(Form::Cylinder { center: centre.into(), axis: axis.into() }) }
    }

    /// The plane through `point` that keeps balls on the side of its `normal`.
    pub fn plane(point: impl Into<Vec3>, normal: impl Into<Vec3>) -> Self {
        Self::of(Form::Plane { center: point.into(), normal: normal.into() })
    }

    /// Sides of the table's box, so that they can move together, or be hot, or have coefficients of their own.
    pub fn sides(sides: impl Into<Vec<Side>>) -> Self {
        Self::of(Form::Sides(sides.into()))
    }

    fn of(form: Form) -> Self {
        Self { form, ..Self::chain([]) }
    }

    /// The same circle, sphere or cylinder, keeping balls in.
    #[must_use]
    pub fn hollowed(self) -> Self {
        Self { hollow: true, ..self }
    }

    /// The same obstacle, in `motion`.
    #[must_use]
    pub fn moving(self, motion: WallMotion) -> Self {
        Self { motion: Some(motion), ..self }
    }

    /// Its `id`, or else a name from its `index` among the world's obstacles, which counts from 1.
    pub fn name(&self, index: usize) -> String {
        self.id.clone().unwrap_or_else(|| format!("obstacle-{}", index + 1))
    }

    /// The sides of the box that it stands for.
    pub(crate) fn sides_taken(&self) -> &[Side] {
        if let Form::Sides(sides) = &self.form { sides } else { &[] }
    }

    /// The ends of each edge, with z = 0. A lone point is an edge of no length.
    pub(crate) fn ends(&self) -> impl Iterator<Item = [Vec3; 2]> {
        let count = self.points.len();
        let edges =
            if count == 1 || (self.closed && count > 2) { count } else { count.saturating_sub(1) };
        (0..edges).map(move |k| [k, (k + 1) % count].map(|k| level(self.points[k])))
    }

    /// Its pieces, on this `table`.
    pub(crate) fn solids(&self, table: &Table) -> Vec<Solid> {
        let radius = self.radius;
        let first = self.points.first().copied().map_or(ZERO, level);
        let round = |centre, axis| Round { centre, axis, radius };
        let filled =
            |round| vec![if self.hollow { Solid::Hollow(round) } else { Solid::Ball(round) }];
        let unit = |vector: Vec3| (vector / crate::math::largest(vector)).normalize();
        match self.form {
            Form::Upright if self.hollow => filled(round(first, UP)),
            Form::Upright => self.ends().map(|ends| Solid::Capsule { ends, radius }).collect(),
            Form::Arc(angles) => {
                let is_wide = sweep(angles) > PI;
                let bow = Bow { circle: round(first, UP), ends: angles.map(heading), is_wide };
                // A piece has one contact, and a ball can rest on both ends at once. Fuzz case: `wedged-in-an-arc`.
                let tips = bow
                    .ends
                    .map(|end| Solid::Capsule { ends: [first + end * radius; 2], radius: 0.0 });
                let is_whole = sweep(angles) == TAU;
                [Solid::Arc(bow)]
                    .into_iter()
                    .chain(tips.into_iter().filter(|_| !is_whole))
                    .collect()
            }
            Form::Sphere(centre) => filled(round(centre, ZERO)),
            Form::Cylinder { center, axis } => filled(round(center, unit(axis))),
            Form::Plane { center, normal } => {
                vec![Solid::HalfSpace { point: center, normal: unit(normal) }]
            }
            Form::Sides(ref sides) => sides.iter().map(|&side| table.solid_of(side)).collect(),
        }
    }
}

/// The angle of an arc, anticlockwise from the first of these `angles` to the second: more than 0, and up to a turn.
pub(crate) fn sweep([from, to]: [f64; 2]) -> f64 {
    to - from - TAU * (libm::ceil((to - from) / TAU) - 1.0)
}
