//! What kind of crowd the balls are, and where a grid for them should lie.

use std::array::from_fn;
use std::f64::consts::FRAC_PI_3;

use crate::detect::grid::{Coverage, Grid};
use crate::engine::bodies::Bodies;
use crate::math::boxes::Bounds;
use crate::math::{Vec3, leading, max, min};
use crate::model::{Ball, Edges, World};
use crate::solver::contact::between;

/// Whether the balls have no slate, and nothing to meet or cross.
pub fn is_collisionless(world: &World, balls: &[Ball]) -> bool {
    !world.space().has_slate()
        && world.space().period().is_none()
        && world.zones().is_empty()
        && balls.iter().all(|ball| !ball.physics.collisions)
}

/// What the balls of a *gas* have in common. They are rigid, and move in straight lines.
#[derive(Clone, Copy, Debug)]
pub struct Gas {
    /// Between any two.
    pub restitution: f64,
    /// Whether no two have any friction.
    pub is_smooth: bool,
    /// That of each free ball, if they are all alike.
    pub mass: Option<f64>,
}

impl Gas {
    /// `None` unless the balls are one.
    pub fn of(world: &World, balls: &[Ball]) -> Option<Self> {
        let is_bare = !world.space().has_slate()
            && !world.is_driven()
            && world.thermal().is_none()
            && world.fracture().is_none()
            && !world.sandbox.yielding;
        let first = balls.iter().find(|ball| !ball.pinned).filter(|_| is_bare)?;
        let gas = Self {
            restitution: between(first, first).0,
            is_smooth: balls.iter().all(|ball| between(ball, ball).1 == 0.0),
            mass: Some(first.mass)
                .filter(|&mass| balls.iter().all(|ball| ball.pinned || ball.mass == mass)),
        };
        balls.iter().all(|ball| gas.admits(ball)).then_some(gas)
    }

    /// Whether a ball can be part of it.
    pub fn admits(&self, ball: &Ball) -> bool {
        let ((restitution, friction), physics) = (between(ball, ball), &*ball.physics);
        let is_alike = ball.mass > 0.0
            && self.mass.is_none_or(|mass| ball.mass == mass)
            && restitution == self.restitution;
        (ball.pinned || is_alike)
            && (friction == 0.0 || !self.is_smooth)
            && ball.turns()
            && ball.growth == 0.0
            && physics.collisions
            && !(physics.ensemble || physics.merge || physics.follows_speed())
            && !physics.impact_model.shares_impacts()
    }
}

/// For each list of a gas's `grid`, whether no ball in it can touch a fixed obstacle. Empty if there is no telling.
pub fn open_cells<const D: usize>(
    grid: &Grid<D>,
    Bodies { walls, settings, .. }: &Bodies,
) -> Vec<bool> {
    let obstacles = &*walls.obstacles;
    if obstacles.edges.is_empty() || grid.is_focused() {
        return Vec::new();
    }
    let is_open = |(centre, reach): (Vec3, f64)| {
        let (mut is_open, reach) = (true, reach + 4.0 * settings.tolerance);
        obstacles.fixed.for_each_near(&obstacles.edges, centre, reach, &mut |edge| {
            is_open &= obstacles.edges[edge as usize].solid.distance(centre).0 > reach;
        });
        is_open
    };
    grid.extents().map(|extent| extent.is_some_and(is_open)).collect()
}

/// The length of a leash, over the spacing of the balls.
const LEASH: f64 = 0.27;

/// The leash for neighbour lists, if the spheres fill at least this `packing` of the space and are of like sizes.
pub fn leash(balls: &[Ball], space: &Coverage<3>, packing: f64) -> Option<f64> {
    let volume: f64 = space.busy.unwrap_or(space.area).size().iter().product();
    let (count, radii) = (balls.len() as f64, balls.iter().map(|ball| ball.radius));
    let mean = radii.clone().sum::<f64>() / count;
    let is_dense = count * 4.0 * FRAC_PI_3 * mean * mean * mean >= packing * volume;
    (is_dense && volume > 0.0 && radii.fold(0.0, max) <= 2.0 * mean)
        .then(|| LEASH * libm::cbrt(volume / count))
}

/// The table, or in the open some room around the balls; and the part of it where they crowd, widened
/// `spread` times.
pub fn coverage<const D: usize>(bodies: &Bodies, spread: f64) -> Coverage<D> {
    let table = &bodies.walls.table;
    let area = Bounds { low: [0.0; D], high: from_fn(|axis| table.sides()[axis]) };
    let periodic = from_fn(|axis| table.edges[axis] == Edges::Periodic);
    let mut coverage = Coverage { area, busy: None, periodic };
    let colliding =
        (0..bodies.count()).filter(|&ball| periodic != [true; D] && bodies.collides(ball));
    let mut places: Vec<[f64; D]> = colliding.map(|ball| leading(bodies.position(ball))).collect();
    let Some(last) = places.len().checked_sub(1) else { return coverage };
    let mut busy = area;
    for axis in (0..D).filter(|&axis| !periodic[axis]) {
        let [least, low, high, most] = [0, last / 4, last - last / 4, last].map(|rank| {
            places.select_nth_unstable_by(rank, |a, b| a[axis].total_cmp(&b[axis])).1[axis]
        });
        // Twice the middle half, which for an even spread is all of it.
        let margin = (spread - 0.5) * (high - low);
        (busy.low[axis], busy.high[axis]) = (low - margin, high + margin);
        if table.edges[axis] == Edges::Open {
            (coverage.area.low[axis], coverage.area.high[axis]) =
                (least - (high - low), most + (high - low));
        } else if !bodies.walls.drives.0.is_empty() {
            // A side may have moved out.
            (coverage.area.low[axis], coverage.area.high[axis]) =
                (min(least, 0.0), max(most, area.high[axis]));
        }
    }
    let measure = |bounds: &Bounds<D>| bounds.size().iter().product::<f64>();
    let is_open = table.edges[..D].contains(&Edges::Open);
    coverage.busy = (is_open || 8.0 * measure(&busy) < measure(&coverage.area)).then_some(busy);
    coverage
}
