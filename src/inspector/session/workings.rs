//! The engine's own structures, for the overlays that show them.

use super::{Overlay, Session};
use crate::detect::grid::Layout;
use crate::math::boxes::Bounds;
use crate::math::{Vec3, ZERO};
use crate::model::Partner;

#[derive(Default)]
pub struct Workings {
    /// Each held contact: its island, and its two ends.
    pub contacts: Vec<(usize, [Vec3; 2])>,
    pub grid: Option<Layout>,
    /// What a world too small for a grid has instead: a box around each segment.
    pub boxes: Vec<Bounds>,
    pub cells: Vec<Bounds<3>>,
}

impl Session {
    pub(super) fn workings(&self) -> Workings {
        let (cursor, mut workings) = (&self.run().playhead, Workings::default());
        let (world, time) = (cursor.world(), cursor.time());

        let region = |[low, high]: [[f64; 2]; 2]| Bounds { low, high };
        let Some(sim) = cursor.simulation() else { return workings };
        if self.wants.shows(Overlay::Quadtree) {
            workings.cells = sim.tree_cells();
        }
        if self.wants.shows(Overlay::Grid) {
            (workings.grid, workings.boxes) = (sim.grid(), sim.boxes().map(region).collect());
        }
        if !self.wants.shows(Overlay::Contacts) {
            return workings;
        }
        let place = |ball: usize| world.space().wrap(cursor.segments().of(ball).position_at(time));
        for (island, ball, partner) in sim.held_contacts() {
            let (at, radius) = (place(ball), cursor.balls()[ball].radius);
            let apart = match partner {
                Partner::Ball(other) => world.space().nearest_image(at - place(other as usize)),
                Partner::Rail(rail) => {
                    world.table.rails[rail as usize].outline_distance(at).1 * radius
                }
                Partner::Edge(edge) => {
                    let edge = &world.obstacles.edges[edge as usize];
                    let offset = cursor.view().drives.offset_of(
                        &world.obstacles,
                        edge.obstacle as usize,
                        time,
                    );
                    edge.solid.distance(at - offset).1 * radius
                }
                _ => ZERO,
            };
            workings.contacts.push((island, [at, at - apart]));
        }
        workings
    }
}
