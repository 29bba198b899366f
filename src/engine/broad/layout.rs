//! What kind of crowd the balls are, and where a grid for them should lie.

use std::array::from_fn;

use crate::detect::grid::Coverage;
use crate::engine::bodies::Bodies;
use crate::math::boxes::Bounds;
use crate::math::{leading, max, min};
use crate::model::{Ball, Edges, World};
use crate::solver::contact::between;

/// Whether the balls have no slate, and nothing to meet or cross.
pub fn is_collisionless(world: &World, balls: &[Ball]) -> bool {
    !world.space().has_slate()
        && world.space().period().is_none()
        && world.zones().is_empty()
        && balls.iter().all(|ball| !ball.physics.collisions)
}

/// The restitution between any two balls, if they are a gas: smooth rigid discs that are all alike in it, and
/// that move in straight lines.
pub fn gas_restitution(world: &World, balls: &[Ball]) -> Option<f64> {
    let bare = world.space().is_planar()
        && !world.is_driven()
        && world.thermal().is_none()
        && world.fracture().is_none()
        && !world.sandbox.yielding;
    let restitution = balls.first().map(|first| between(first, first).0)?;
    (bare && balls.iter().all(|ball| suits_gas(ball, restitution))).then_some(restitution)
}

/// Whether a ball can be part of a gas with this `restitution`.
pub fn suits_gas(ball: &Ball, restitution: f64) -> bool {
    !ball.pinned
        && ball.mass > 0.0
        && ball.turns()
        && !(ball.physics.ensemble || ball.physics.merge || ball.physics.follows_speed())
        && ball.physics.collisions
        && !ball.physics.impact_model.shares_impacts()
        && between(ball, ball) == (restitution, 0.0)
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
