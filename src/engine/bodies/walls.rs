//! The rails, the obstacles and the slate, as kinematic bodies: shapes that follow a course of their own,
//! and that no impulse can move.

use std::sync::Arc;

use crate::math::{UP, Vec3};
use crate::model::{Ball, Drive, Drives, Edge, Obstacles, Partner, Table, World};
use crate::solver::body::Body;
use crate::solver::contact::against;
use crate::solver::system::TABLE;

/// Every wall. A [`Partner`] that is no ball names a piece of one.
#[derive(Clone, Debug)]
pub struct Walls {
    pub table: Arc<Table>,
    pub obstacles: Arc<Obstacles>,
    /// All other walls are fixed, and share the solvers' body [`TABLE`].
    pub drives: Drives,
}

impl Walls {
    pub fn new(world: &World) -> Self {
        Self {
            table: world.table.clone(),
            obstacles: world.obstacles.clone(),
            drives: Drives::new(&world.obstacles),
        }
    }

    #[inline]
    pub fn edge(&self, partner: Partner) -> Option<&Edge> {
        if let Partner::Edge(edge) = partner {
            Some(&self.obstacles.edges[edge as usize])
        } else {
            None
        }
    }

    /// The course that a wall follows, if it can move.
    #[inline]
    pub fn drive(&self, partner: Partner) -> Option<&Drive> {
        Some(&self.drives.0[self.edge(partner)?.drive? as usize])
    }

    #[inline]
    pub fn is_moving(&self, partner: Partner) -> bool {
        self.drive(partner).is_some_and(|drive| !drive.motion.is_still())
    }

    /// The solvers' bodies for the walls that can move, at `time`.
    #[inline]
    pub fn solver_bodies(&self, time: f64) -> impl Iterator<Item = Body> {
        self.drives.0.iter().map(move |drive| Body::kinematic(drive.velocity_at(time)))
    }

    /// The place of a wall's body in a system that begins with [`Walls::solver_bodies`].
    #[inline]
    pub fn solver_place(&self, partner: Partner) -> usize {
        self.edge(partner)
            .and_then(|edge| edge.drive)
            .map_or(TABLE, |drive| TABLE + 1 + drive as usize)
    }

    /// Calls `visit` once with each edge that may be within `reach` of `point` at `time`, in no particular order.
    #[inline]
    pub fn for_each_edge_near(&self, point: Vec3, reach: f64, time: f64, visit: impl FnMut(u32)) {
        self.obstacles.for_each_near_at(point, reach, Some((&self.drives, time)), visit);
    }

    /// The distance from a wall to `point` at `time`, and the direction in which that grows.
    #[inline]
    pub fn distance(
        &self,
        partner: Partner,
        point: Vec3,
        rail_height: f64,
        time: f64,
    ) -> (f64, Vec3) {
        match partner {
            Partner::Rail(rail) => self.table.rails[rail as usize].distance(point, rail_height),
            Partner::Edge(edge) => {
                let point =
                    self.drive(partner).map_or(point, |drive| point - drive.offset_at(time));
                self.obstacles.edges[edge as usize].solid.distance(point)
            }
            _ => (point.z, UP),
        }
    }

    /// The restitution and the friction between `ball` and a rail or an edge.
    pub fn coefficients(&self, ball: &Ball, partner: Partner) -> (f64, f64) {
        against(ball, self.edge(partner).map(|edge| &self.obstacles.list[edge.obstacle as usize]))
    }
}
