//! That an impact passes its impulse only between surfaces that touch, or that a squeeze can bring together.

use super::obstacles::Obstacles;
use super::report::Check;
use super::space::Space;
use super::table::rail_distance;
use super::track::{ROUNDING, Track};
use super::worst::Worst;
use crate::math::boxes::Bounds;
use crate::math::{flat, min};
use crate::model::{Event, EventKind, Partner, Solver, Table};

/// The widest gap in a shared impact, in radii of the smaller ball.
const SQUEEZE: f64 = 0.2;

/// The same in a volley on a pile.
const VOLLEY: f64 = 0.1;

/// Checks an event against the balls as they are after it, when they have not moved.
pub(super) fn check(
    event: &Event,
    tracks: &[Track],
    (table, obstacles, space, seams): (&Table, &Obstacles, Space, &[Bounds<3>]),
    worst: &mut Worst,
) {
    let track = |index: u32| tracks.get(index as usize).filter(|track| track.in_play());
    let is_impact = matches!(event.kind, EventKind::BallBall | EventKind::Cushion);
    let Some(own) = event.ball.and_then(track).filter(|_| is_impact) else { return };
    let other = if let Some(Partner::Ball(other)) = event.partner { track(other) } else { None };
    let (body, time) = (&own.body, event.time);
    let position = own.segment.position_at(time);
    let radius = other.map_or(body.radius, |other| min(body.radius, other.body.radius));
    let squeeze = match event.solver {
        Solver::Hertz => SQUEEZE * radius,
        Solver::Volley => VOLLEY * radius,
        _ => 0.0,
    };
    let scale = own.position_scale(time) + other.map_or(0.0, |other| other.position_scale(time));
    let limit = squeeze
        + worst.tolerance()
        + ROUNDING * scale
        + if obstacles.drives.0.is_empty() { 0.0 } else { own.blur(time) };
    let clearance =
        if other.is_some() { own.radius(time) } else { worst.clearance(own.radius(time)) };
    let distance = match (event.partner, other) {
        (_, Some(other)) => {
            let theirs = other.segment.position_at(time);
            let around_both = seams.iter().filter(|zone| {
                [position, theirs].iter().all(|&point| zone.offset(point).norm() <= 2.0 * limit)
            });
            let across = around_both.map(|zone| Space { period: zone.size(), ..space });
            let ways = across.chain([space]).map(|space| space.shortest(position - theirs));
            let lengths = ways.map(|apart| if body.planar { flat(apart) } else { apart }.norm());
            lengths.fold(f64::INFINITY, min) - other.radius(time)
        }
        (Some(Partner::Rail(rail)), _) => {
            let rail = table.rails.get(rail as usize);
            rail.map_or(f64::INFINITY, |rail| rail_distance(rail, body.rail_top, position).0)
        }
        (Some(Partner::Edge(_)), _) => obstacles.distance(position, time, clearance + 2.0 * limit),
        _ => return,
    };
    let balls = [body.index, other.map_or(body.index, |other| other.body.index)];
    let named = &balls[..1 + usize::from(other.is_some())];
    worst.note(Check::Reach, distance - clearance, limit, time, named);
}
