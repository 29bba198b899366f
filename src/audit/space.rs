//! The images of a periodic box. In any other space there is one image.

use crate::math::{Vec3, flat};
use crate::model::{Period, World};

#[derive(Clone, Copy, Debug)]
pub(super) struct Space {
    pub period: Period,
    /// Whether z is an axis like the others.
    pub is_volume: bool,
}

impl Space {
    pub fn of(world: &World) -> Self {
        Self { period: world.table.periods(), is_volume: world.space().is_volume() }
    }

    /// `vector`, less a height that fields and obstacles know nothing of.
    #[inline]
    pub fn along_axes(self, vector: Vec3) -> Vec3 {
        if self.is_volume { vector } else { flat(vector) }
    }

    /// The shifts of up to `reach` periods along each axis. The middle one is zero, and the second half
    /// are the opposites of the first.
    pub fn shifts(self, reach: i32) -> impl Iterator<Item = Vec3> + Clone {
        let along = move |axis: usize| {
            let (side, reach) =
                if self.period[axis].is_finite() { (self.period[axis], reach) } else { (0.0, 0) };
            (-reach..=reach).map(move |count| f64::from(count) * side)
        };
        along(0).flat_map(move |x| {
            along(1).flat_map(move |y| along(2).map(move |z| Vec3::new(x, y, z)))
        })
    }

    /// The shortest vector that differs from `apart` by whole periods.
    #[inline]
    pub fn shortest(self, mut apart: Vec3) -> Vec3 {
        for (axis, side) in self.period.into_iter().enumerate().filter(|(_, side)| side.is_finite())
        {
            apart[axis] -= side * (apart[axis] / side).round();
        }
        apart
    }
}
