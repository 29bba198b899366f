//! The box and the walls of a world at one instant, as lines.

use crate::math::boxes::Bounds;
use crate::math::{Vec3, level, planar};
use crate::model::{Obstacle, StateView, World};
use crate::render::look::Rgb;
use crate::render::wire::{self, Wire};

#[derive(Default)]
pub struct Sketch {
    /// The corners of the bottom of a box that has no cloth.
    pub floor: Vec<Vec3>,
    /// The edges of a box that has no table's rails, and whether there is a wall along each.
    pub sides: Vec<(Wire, bool)>,
    /// The obstacles that are thick lines or discs, and can move, where they are now.
    pub moved: Vec<Obstacle>,
    /// The obstacles of any other shape.
    pub wires: Vec<(Wire, Rgb)>,
}

impl Sketch {
    pub fn new(world: &World, view: &StateView, scene: &Bounds<3>) -> Self {
        let (space, mut sketch) = (world.space(), Self::default());
        if world.table.size().is_some() && !space.has_slate() {
            sketch.floor =
                [0, 1, 3, 2].map(|corner| wire::box_now(world, view, scene).corner(corner)).into();
        }
        if !space.has_slate() || world.table.railed_size().is_none() {
            sketch.sides = wire::sides(world, view, scene);
        }
        for (index, own) in world.obstacles().iter().enumerate() {
            if space.is_volume() || !wire::is_solid(own) {
                sketch.wires.extend(
                    wire::obstacle(world, view, index, scene)
                        .into_iter()
                        .map(|line| (line, wire::color(own))),
                );
            } else if own.motion.is_some() {
                let offset = view.drives.offset_of(view.obstacles, index, view.time);
                let points =
                    own.points.iter().map(|&point| planar(level(point) + offset)).collect();
                sketch.moved.push(Obstacle { points, ..own.clone() });
            }
        }
        sketch
    }
}
