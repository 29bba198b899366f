//! The space that balls move in: how many dimensions it has, and which of its sides are joined.

use super::Ball;
use super::physics::named;
use crate::math::{Vec3, flat};

named! {
    /// A preset for the kind of space that the balls move in.
    Profile {
        /// Three dimensions: a slate, gravity, and rails that a ball can clear.
        Pool = "pool",
        /// A plane. Heights play no part, and spin is about the vertical only.
        Simple2d = "simple2d",
        /// Free space, in which z is an axis like the others.
        Simple3d = "simple3d",
    }
}

impl Profile {
    /// Its space, with no sides joined.
    #[inline]
    pub(crate) fn space(self) -> Space {
        Space { profile: self, period: None }
    }
}

/// Along each axis, the length after which it repeats. That is infinite for one that does not.
pub type Period = [f64; 3];

/// Answers every question about the kind of space, so that no other code compares profiles.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Space {
    profile: Profile,
    period: Option<Period>,
}

impl Space {
    /// The same space with its sides joined along each axis that has a finite period.
    #[inline]
    pub fn with_period(self, period: Period) -> Self {
        Self { period: period.iter().any(|side| side.is_finite()).then_some(period), ..self }
    }

    /// `None` if no sides are joined.
    #[inline]
    pub fn period(self) -> Option<Period> {
        self.period
    }

    /// The period of each axis, whether or not any repeats.
    #[inline]
    pub fn periods(self) -> Period {
        self.period.unwrap_or([f64::INFINITY; 3])
    }

    /// The shortest period; infinite if no axis repeats.
    pub fn least_period(self) -> f64 {
        self.periods().into_iter().fold(f64::INFINITY, crate::math::min)
    }

    /// Whether heights play no part, and spin is about the vertical only.
    #[inline]
    pub fn is_planar(self) -> bool {
        self.profile == Profile::Simple2d
    }

    /// Whether gravity presses the balls on a slate, whose rails have a top that a ball can clear.
    #[inline]
    pub fn has_slate(self) -> bool {
        self.profile == Profile::Pool
    }

    /// Whether z is an axis like the others, along which fields act and boxes end.
    #[inline]
    pub fn is_volume(self) -> bool {
        self.profile == Profile::Simple3d
    }

    /// How many axes fields and boxes have.
    #[inline]
    pub fn axes(self) -> usize {
        if self.is_volume() { 3 } else { 2 }
    }

    /// The part of `vector` along the [`axes`](Self::axes).
    #[inline]
    pub fn along_axes(self, vector: Vec3) -> Vec3 {
        if self.is_volume() { vector } else { flat(vector) }
    }

    /// `vector`, less any part along an axis that the space lacks.
    #[inline]
    pub fn project(self, vector: Vec3) -> Vec3 {
        if self.is_planar() { flat(vector) } else { vector }
    }

    /// The shortest vector from centre `b` to centre `a`.
    #[inline]
    pub fn separation(self, a: Vec3, b: Vec3) -> Vec3 {
        self.nearest_image(self.project(a - b))
    }

    /// The height of the rails for `ball`.
    #[inline]
    pub fn rail_height(self, ball: &Ball) -> f64 {
        if self.has_slate() { ball.rail_height() } else { f64::INFINITY }
    }

    /// The image of `point` that lies within one period of the origin along each axis that repeats.
    #[inline]
    pub fn wrap(self, mut point: Vec3) -> Vec3 {
        let Some(period) = self.period else { return point };
        for (axis, side) in period.into_iter().enumerate() {
            if !(0.0..side).contains(&point[axis]) && side < f64::INFINITY {
                let inside = point[axis] - side * libm::floor(point[axis] / side);
                // Rounding can leave it on the far side, or just below zero.
                point[axis] = if (0.0..side).contains(&inside) { inside } else { 0.0 };
            }
        }
        point
    }

    /// The shortest of the vectors that join two points `apart`, through joined sides or not.
    #[inline]
    pub fn nearest_image(self, mut apart: Vec3) -> Vec3 {
        let Some(period) = self.period else { return apart };
        for (axis, side) in period.into_iter().enumerate() {
            if apart[axis].abs() > 0.5 * side {
                apart[axis] -= side * libm::round(apart[axis] / side);
            }
        }
        apart
    }
}

/// The vectors from a point to itself, which comes first, and to each of its nearest images.
pub fn images(period: Period) -> impl Iterator<Item = Vec3> + Clone {
    let along = move |axis: usize| {
        let side = period[axis];
        [0.0, -side, side].into_iter().take(if side < f64::INFINITY { 3 } else { 1 })
    };
    along(0)
        .flat_map(move |x| along(1).flat_map(move |y| along(2).map(move |z| Vec3::new(x, y, z))))
}
