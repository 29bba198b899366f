//! The region that a view should hold.

use super::outline::rail_widths;
use crate::math::boxes::Bounds;
use crate::math::{Vec3, ZERO, level};
use crate::model::{Edges, Form, StateView, World};

/// The box that holds the table and the walls. Along an axis that nothing bounds it takes in the balls too, but for
/// the outermost few of a crowd. It is empty if there is nothing to hold.
pub fn of_scene(world: &World, state: StateView) -> Bounds<3> {
    let (table, space) = (&world.table, world.space());
    let border = if space.has_slate() && table.railed_size().is_some() {
        rail_widths(table)[1]
    } else {
        0.0
    };
    let mut region = Bounds::EMPTY;
    if table.size().is_some() {
        let now = state.drives.box_at(state.obstacles, table, state.time);
        let swings =
            state.drives.0.iter().fold(ZERO, |most, drive| most.sup(&drive.motion.amplitude.abs()));
        // A ball whose centre is within a periodic box may reach out of it.
        let overhang = || state.in_play().fold(0.0, |most: f64, (ball, _)| most.max(ball.radius));
        let swings = Vec3::from_fn(|axis, _| {
            if table.edges[axis] == Edges::Periodic { overhang() } else { swings[axis] }
        });
        region = Bounds {
            low: [0, 1, 2].map(|axis| now.low[axis].min(0.0) - border - swings[axis]),
            high: [0, 1, 2]
                .map(|axis| now.high[axis].max(table.sides()[axis]) + border + swings[axis]),
        };
    }
    let open: Vec<_> = (0..space.axes()).filter(|&axis| table.edges[axis] == Edges::Open).collect();
    let mut take = |axis: usize, ends: [f64; 2]| {
        if ends.iter().all(|end| end.is_finite()) {
            (region.low[axis], region.high[axis]) =
                (region.low[axis].min(ends[0]), region.high[axis].max(ends[1]));
        }
    };
    for &axis in &open {
        for shape in world.zones().iter().map(|zone| zone.shape).filter(|shape| axis < shape.axes())
        {
            take(axis, [shape.extent().low[axis], shape.extent().high[axis]]);
        }
        for (index, obstacle) in world.obstacles().iter().enumerate() {
            let offset = state.drives.offset_of(state.obstacles, index, state.time)[axis];
            let centre = match obstacle.form {
                Form::Sphere(center)
                | Form::Cylinder { center, .. }
                | Form::Plane { center, .. } => Some(center),
                Form::Upright | Form::Arc(_) | Form::Sides(_) => None,
            };
            let points =
                obstacle.points.iter().copied().map(level).filter(|_| axis < 2).chain(centre);
            points.for_each(|at: Vec3| {
                take(axis, [-1.0, 1.0].map(|sign| at[axis] + offset + sign * obstacle.radius))
            });
        }
        let discs: Vec<_> = state
            .in_play()
            .map(|(ball, s)| (s.position_at(state.time)[axis], ball.radius))
            .collect();
        let edge = |sign: f64| {
            let mut reach: Vec<f64> = discs.iter().map(|(at, radius)| sign * at + radius).collect();
            sign * *reach.select_nth_unstable_by(discs.len() / 100, |a, b| b.total_cmp(a)).1
        };
        if !discs.is_empty() {
            take(axis, [edge(-1.0), edge(1.0)]);
        }
    }
    if !space.is_volume() || region.low[2] > region.high[2] {
        (region.low[2], region.high[2]) = (0.0, 0.0);
    }
    region
}

/// A box as the region that a view holds.
impl<const D: usize> Bounds<D> {
    /// Grows to hold a disc or a sphere.
    pub fn take(&mut self, centre: [f64; D], radius: f64) {
        for (axis, at) in centre.into_iter().enumerate() {
            self.low[axis] = self.low[axis].min(at - radius);
            self.high[axis] = self.high[axis].max(at + radius);
        }
    }

    /// The middle, and sides that are never zero.
    pub fn centre_and_size(&self) -> ([f64; D], [f64; D]) {
        if self.low[0] > self.high[0] {
            return ([0.0; D], std::array::from_fn(|axis| if axis == 0 { 2.0 } else { 1.0 }));
        }
        let least = Some(1e-3 * self.size().into_iter().fold(0.0, f64::max))
            .filter(|&least| least > 0.0)
            .unwrap_or(1.0);
        (
            std::array::from_fn(|k| 0.5 * (self.low[k] + self.high[k])),
            self.size().map(|side| side.max(least)),
        )
    }
}

impl Bounds<3> {
    /// Bit `k` of the `number` chooses the high end of axis `k`.
    pub fn corner(&self, number: usize) -> Vec3 {
        Vec3::from_fn(
            |axis, _| if number >> axis & 1 == 1 { self.high[axis] } else { self.low[axis] },
        )
    }
}
