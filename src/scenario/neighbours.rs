//! Finding the balls near a point, in a world that is still being made.

use std::ops::ControlFlow;

use crate::math::Vec3;
use crate::math::boxes::{Bounds, BoxTree};
use crate::model::{World, images};

/// The most spheres in a box that is not split.
const LEAF: usize = 8;

/// Up to this many balls share one tree.
const ONE_TREE: usize = 256;

#[derive(Clone, Copy, Debug)]
pub struct Sphere {
    pub centre: Vec3,
    pub radius: f64,
    /// Of the ball, in its world.
    pub index: usize,
}

/// The balls of a world that collide, at time zero. Solitary ones are left out, as any number may lie in one place.
pub struct Neighbours {
    /// Each holds a run of the world's balls, from the index beside it, and is over twice as long as the next.
    trees: Vec<(usize, BoxTree<Sphere, 3>)>,
    /// How many of the world's balls it has been shown.
    known: usize,
    /// Where the images of a point lie: at the point itself, and around it in a periodic box.
    images: Vec<Vec3>,
}

fn tree(spheres: Vec<Sphere>) -> BoxTree<Sphere, 3> {
    BoxTree::new(spheres, LEAF, |sphere| Bounds::around(sphere.centre, sphere.radius))
}

impl Neighbours {
    pub fn of(world: &World) -> Self {
        let mut all = Self::new(Vec::new(), world);
        all.catch_up(world);
        all
    }

    pub fn new(spheres: Vec<Sphere>, world: &World) -> Self {
        let images = images(world.table.periods()).collect();
        Self { trees: vec![(0, tree(spheres))], known: 0, images }
    }

    /// Takes in the balls that `world` has gained. Trees of like sizes are merged, so each ball is sorted again
    /// only as often as the world doubles (Bentley and Saxe, 1980).
    pub fn catch_up(&mut self, world: &World) {
        let (mut first, end) = (self.known, world.balls.len());
        while let Some((start, _)) =
            self.trees.pop_if(|(start, _)| first - *start <= 2 * (end - first) || end <= ONE_TREE)
        {
            first = start;
        }
        let colliding = (first..end).filter(|&index| {
            world.balls[index].physics.collisions && !world.balls[index].is_solitary()
        });
        let mut spheres = Vec::with_capacity(colliding.clone().count());
        spheres.extend(colliding.map(|index| Sphere {
            centre: world.space().project(world.starts.of(index).position),
            radius: world.balls[index].radius,
            index,
        }));
        self.trees.push((first, tree(spheres)));
        self.known = end;
    }

    /// Every sphere, near ones together, in no fixed order.
    pub fn spheres(&self) -> impl Iterator<Item = &Sphere> {
        self.trees.iter().flat_map(|(_, tree)| tree.items())
    }

    /// Visits each sphere whose surface is nearer to `point` than `distance`.
    pub fn near<B>(
        &self,
        point: Vec3,
        distance: f64,
        visit: &mut impl FnMut(&Sphere) -> ControlFlow<B>,
    ) -> ControlFlow<B> {
        let mut flow = ControlFlow::Continue(());
        for point in self.images.iter().map(|shift| point + shift) {
            for (_, tree) in &self.trees {
                tree.for_each_in(&Bounds::around(point, distance), |sphere| {
                    let reach = sphere.radius + distance;
                    if flow.is_continue() && (sphere.centre - point).norm_squared() < reach * reach
                    {
                        flow = visit(sphere);
                    }
                });
            }
        }
        flow
    }
}
