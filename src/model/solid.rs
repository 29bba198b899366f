//! The pieces that walls are made of, and the distance to each.

use super::Period;
use crate::math::boxes::Bounds;
use crate::math::{UP, Vec3, ZERO, flat, max, min, tangential};

/// A sphere, or a cylinder without ends.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Round {
    pub centre: Vec3,
    /// Of unit length for a cylinder, and zero for a sphere.
    pub axis: Vec3,
    pub radius: f64,
}

impl Round {
    /// `vector`, less its part along the axis.
    #[inline]
    pub fn across(&self, vector: Vec3) -> Vec3 {
        tangential(vector, self.axis)
    }

    /// How far `point` is outside it, and the direction in which that grows.
    #[inline]
    pub fn beyond(&self, point: Vec3) -> (f64, Vec3) {
        // Far along the axis, once would leave its rounding in the direction. Fuzz case: `far-along-a-cylinder`.
        let spoke = self.across(self.across(point - self.centre));
        let length = spoke.norm();
        // At the very centre every direction leads out.
        let any = || self.across(Vec3::ith(self.axis.iamin(), 1.0)).normalize();
        (length - self.radius, if length > 0.0 { spoke / length } else { any() })
    }
}

/// A part of an upright cylinder's surface.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Bow {
    pub circle: Round,
    /// The unit vectors from the centre to its two ends. It runs anticlockwise from the first.
    pub ends: [Vec3; 2],
    /// Whether it is more than a half circle.
    pub is_wide: bool,
}

impl Bow {
    /// For each end, the unit normal of the plane through it and the centre, pointing away from the arc.
    #[inline]
    pub fn limits(&self) -> [Vec3; 2] {
        [self.ends[0].cross(&UP), UP.cross(&self.ends[1])]
    }

    /// Whether `point` lies within its angle.
    #[inline]
    pub fn faces(&self, point: Vec3) -> bool {
        let [a, b] = self.limits().map(|limit| limit.dot(&(point - self.circle.centre)) <= 0.0);
        if self.is_wide { a || b } else { a && b }
    }

    /// The distance of `point` from each end, and the direction in which that grows.
    #[inline]
    pub fn beyond_ends(&self, point: Vec3) -> [(f64, Vec3); 2] {
        let Round { centre, radius, .. } = self.circle;
        self.ends
            .map(|end| Round { centre: centre + end * radius, axis: UP, radius: 0.0 }.beyond(point))
    }
}

/// One piece of a wall.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Solid {
    /// Everything within `radius` of an upright strip between two level points.
    Capsule { ends: [Vec3; 2], radius: f64 },
    /// Everything behind a plane.
    HalfSpace { point: Vec3, normal: Vec3 },
    /// The inside of a sphere or a cylinder.
    Ball(Round),
    /// The outside of one, which keeps balls in.
    Hollow(Round),
    /// A wall with two sides and no thickness.
    Arc(Bow),
}

impl Solid {
    /// The distance to `point`, negative inside, and the direction in which it grows.
    #[inline]
    pub fn distance(&self, point: Vec3) -> (f64, Vec3) {
        match *self {
            Self::Capsule { ends, radius } => capsule_distance(ends, radius, point),
            Self::HalfSpace { point: own, normal } => (normal.dot(&(point - own)), normal),
            Self::Ball(round) => round.beyond(point),
            Self::Hollow(round) => {
                let (beyond, outwards) = round.beyond(point);
                (-beyond, ZERO - outwards)
            }
            Self::Arc(bow) if bow.faces(point) => {
                let (beyond, outwards) = bow.circle.beyond(point);
                (beyond.abs(), if beyond < 0.0 { ZERO - outwards } else { outwards })
            }
            Self::Arc(bow) => {
                let [first, last] = bow.beyond_ends(point);
                if last.0 < first.0 { last } else { first }
            }
        }
    }

    /// Whether it lies wholly behind each of its tangent planes.
    #[inline]
    pub fn is_convex(&self) -> bool {
        !matches!(self, Self::Hollow(_) | Self::Arc(_))
    }

    /// Whether a ball that is held on it follows a curve.
    #[inline]
    pub fn is_curved(&self) -> bool {
        !matches!(self, Self::Capsule { .. } | Self::HalfSpace { .. })
    }

    /// The acceleration that keeps a centre at `point`, with this `velocity`, at its distance from a curved solid.
    pub fn centripetal(&self, point: Vec3, velocity: Vec3) -> f64 {
        let (distance, normal) = self.distance(point);
        let about = |round: &Round, bend: f64| {
            tangential(round.across(velocity), normal).norm_squared() / bend
        };
        match self {
            Self::Capsule { .. } | Self::HalfSpace { .. } => 0.0,
            Self::Arc(bow) if !bow.faces(point) => about(&bow.circle, distance),
            Self::Ball(round) | Self::Hollow(round) | Self::Arc(Bow { circle: round, .. }) => {
                about(round, round.across(point - round.centre).norm())
            }
        }
    }

    #[must_use]
    pub fn moved(self, shift: Vec3) -> Self {
        let moved = |round: Round| Round { centre: round.centre + shift, ..round };
        match self {
            Self::Capsule { ends, radius } => {
                Self::Capsule { ends: ends.map(|end| end + flat(shift)), radius }
            }
            Self::HalfSpace { point, normal } => Self::HalfSpace { point: point + shift, normal },
            Self::Ball(round) => Self::Ball(moved(round)),
            Self::Hollow(round) => Self::Hollow(moved(round)),
            Self::Arc(bow) => Self::Arc(Bow { circle: moved(bow.circle), ..bow }),
        }
    }

    /// Whether it is the same all along this axis.
    pub fn runs_along(&self, axis: usize) -> bool {
        match self {
            Self::Capsule { .. } | Self::Arc(_) => axis == 2,
            Self::HalfSpace { normal, .. } => normal[axis] == 0.0,
            Self::Ball(round) | Self::Hollow(round) => round.axis[axis].abs() == 1.0,
        }
    }

    /// Its least and greatest coordinate along an axis. They are infinite if it has no end there.
    pub fn extent(&self, axis: usize) -> [f64; 2] {
        match self {
            Self::Capsule { ends: [a, b], radius } if axis < 2 => {
                [min(a[axis], b[axis]) - radius, max(a[axis], b[axis]) + radius]
            }
            Self::Ball(round) | Self::Arc(Bow { circle: round, .. }) if round.axis[axis] == 0.0 => {
                [round.centre[axis] - round.radius, round.centre[axis] + round.radius]
            }
            _ => [f64::NEG_INFINITY, f64::INFINITY],
        }
    }

    /// The box around it as seen from above, if it has one.
    pub fn bounds(&self) -> Option<Bounds> {
        let [x, y] = [0, 1].map(|axis| self.extent(axis));
        (x[1] - x[0] + (y[1] - y[0]))
            .is_finite()
            .then_some(Bounds { low: [x[0], y[0]], high: [x[1], y[1]] })
    }

    /// The periods of a box in which it has images: those of the axes that it does not run along.
    pub fn repeats(&self, period: Period) -> Period {
        [0, 1, 2].map(|axis| if self.runs_along(axis) { f64::INFINITY } else { period[axis] })
    }
}

#[inline]
fn capsule_distance([from, to]: [Vec3; 2], radius: f64, point: Vec3) -> (f64, Vec3) {
    let (along, start, end) = (to - from, flat(point) - from, flat(point) - to);
    if start.dot(&along) > 0.0 && end.dot(&along) < 0.0 {
        let normal = Vec3::new(-along.y, along.x, 0.0) / along.norm();
        let side = if start.norm_squared() < end.norm_squared() { start } else { end }.dot(&normal);
        return (side.abs() - radius, normal * side.signum());
    }
    let spoke = if start.dot(&along) > 0.0 { end } else { start };
    let length = spoke.norm();
    (length - radius, spoke / length)
}
