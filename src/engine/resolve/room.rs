//! Whether there is room for a ball that a command, a zone or a merger puts somewhere.

use crate::engine::bodies::Bodies;
use crate::engine::broad::BroadPhase;
use crate::math::boxes::Bounds;
use crate::math::{Vec3, largest};
use crate::model::{Ball, Partner, check};
use crate::solver::tuning::GROWTH_STEP;

/// No ball but a point may be smaller than this many contact tolerances.
const SMALLEST: f64 = 100.0;

/// Says why `ball` cannot be at `position`, in place of the one with this `index` if there is one. It may overlap
/// things by `depth` tolerances.
pub fn check(
    bodies: &Bodies,
    broad: &BroadPhase,
    (index, ball): (usize, &Ball),
    position: Vec3,
    depth: f64,
) -> Result<(), String> {
    if !ball.physics.collisions {
        return Ok(());
    }
    among_walls(bodies, ball, position, depth)?;
    let lowest = overlapped(bodies, broad, (index, ball), position, depth).first().copied();
    lowest.map_or(Ok(()), |other| {
        Err(format!("ball {:?} would overlap ball {:?}", ball.id, bodies.balls[other].id))
    })
}

/// The part of [`check`] that leaves out other balls.
pub fn among_walls(bodies: &Bodies, ball: &Ball, position: Vec3, depth: f64) -> Result<(), String> {
    let (Ball { id, radius, .. }, settings, table) = (ball, &bodies.settings, &bodies.walls.table);
    if bodies.space.has_slate() {
        check::on_cloth(ball).map_err(|(_, why)| format!("ball {id:?}: {why}"))?;
    }
    if *radius > 0.0 && *radius < SMALLEST * settings.tolerance {
        return Err(format!(
            "ball {id:?} is too small for a contact tolerance of {:?} m",
            settings.tolerance
        ));
    }
    if table.size.is_some() && largest(position) + radius > settings.reach() {
        return Err(format!(
            "ball {id:?} is too far out for double precision; keep within {:.3e} m",
            settings.reach()
        ));
    }
    let clearance = settings.clearance(*radius);
    let overlaps = |wall: Partner| {
        let (distance, _) =
            bodies.walls.distance(wall, position, bodies.space.rail_height(ball), bodies.now);
        distance - clearance < -depth * settings.tolerance
    };
    let outer = if ball.growth == 0.0 { *radius } else { radius * (1.0 + GROWTH_STEP) };
    if bodies.space.least_period() <= 4.0 * (outer + settings.skin()) {
        return Err(format!("ball {id:?} is too large for the periodic box"));
    }
    let mut blocked = false;
    bodies.walls.for_each_edge_near(position, clearance, bodies.now, |edge| {
        blocked |= overlaps(Partner::Edge(edge))
    });
    if blocked {
        return Err(format!("ball {id:?} would overlap an obstacle, or a side of the box"));
    }
    if table.beyond_noses(position) >= table.rail_width
        || (0..table.rails.len() as u32).map(Partner::Rail).any(overlaps)
    {
        return Err(format!("ball {id:?} would be in a cushion, or off the table"));
    }
    Ok(())
}

/// Whether a ball at `position` would press into another where either is soft, which would store energy in them.
pub fn would_squeeze(bodies: &Bodies, broad: &BroadPhase, index: usize, position: Vec3) -> bool {
    let ball = bodies.ball_now(index);
    let is_soft = |other: &Ball| ball.is_soft() || other.is_soft();
    ball.physics.collisions
        && !overlapped_among(bodies, broad, (index, &ball), position, 0.0, is_soft).is_empty()
}

/// The balls, ascending, that it would overlap too deeply.
pub fn overlapped(
    bodies: &Bodies,
    broad: &BroadPhase,
    (index, ball): (usize, &Ball),
    position: Vec3,
    depth: f64,
) -> Vec<usize> {
    let are_rigid = |other: &Ball| !(ball.is_soft() || other.is_soft());
    overlapped_among(bodies, broad, (index, ball), position, depth, are_rigid)
}

/// The balls that `count`, ascending, which it would overlap by more than `depth` tolerances.
fn overlapped_among(
    bodies: &Bodies,
    broad: &BroadPhase,
    (index, ball): (usize, &Ball),
    position: Vec3,
    depth: f64,
    count: impl Fn(&Ball) -> bool,
) -> Vec<usize> {
    let mut found = Vec::new();
    if broad.solitary && ball.is_solitary() {
        return found;
    }
    broad.for_each_in(index, &Bounds::around(position, ball.radius), |other| {
        let theirs = &bodies.balls[other];
        let gap = bodies.space.separation(position, bodies.position(other)).norm()
            - (ball.radius + bodies.radius(other));
        let can_meet = !(ball.is_solitary() && theirs.is_solitary());
        if can_meet && count(theirs) && gap < -depth * bodies.settings.tolerance {
            found.push(other);
        }
    });
    found.sort_unstable();
    found
}
