//! The events that cut a chosen step short, because they do what its trial could not foresee.

use super::forces;
use super::resolution::{Disruption, Resolution};
use super::resolve;
use super::schedule::{Due, Predicted};
use super::state::State;
use crate::field::DIRECT_LIMIT;
use crate::math::max;
use crate::model::{Effect, EventKind, Partner};
use crate::solver::tuning::NUDGE_DEPTH;

/// Whether a tick must come just before what is `due`.
#[inline]
pub fn must_precede(state: &State, due @ Predicted { time, ball, .. }: Predicted) -> bool {
    let State { bodies, ticker, .. } = state;
    let is_late = |zone: Option<u32>| {
        end_across(state, zone).is_some_and(|end| end < time) && bodies.segment(ball).start < time
    };
    match due.due {
        Due::Contact(partner) => {
            // An overlap that needs parting cannot wait, as each new segment may sink by another rounding error.
            // Fuzz case: `creeping-into-a-wall`.
            let deep = -NUDGE_DEPTH * bodies.settings.tolerance;
            stops_for_impacts(state)
                && ticker.last < time
                && resolve::check_precision(due, bodies).is_ok()
                && bodies.gap(ball, bodies.position(ball), partner).0 >= deep
        }
        Due::Zone(zone) => is_late(Some(zone)),
        Due::Exit(_) => is_late(None),
        Due::Horizon => false,
    }
}

/// Brings the next tick forward if the `latest` resolution calls for that.
#[inline]
pub fn follow(state: &mut State, latest: &Resolution) {
    let now = latest.time;
    let across = match (latest.events[0].kind, latest.events[0].partner) {
        (_, Some(Partner::Zone(zone))) => end_across(state, Some(zone)),
        (EventKind::Pocket | EventKind::OffTable, _) => end_across(state, None),
        _ => None,
    };
    let is_struck = latest.jolt > 0.0 && stops_for_impacts(state);
    if is_struck || across.is_some_and(|end| end < now) {
        state.ticker.pace.iter_mut().for_each(|pace| pace.jumped = true);
    }
    if is_struck || upsets_step(state, latest) {
        state.ticker.interrupt(now);
    } else if let Some(end) = across.filter(|&end| end < state.ticker.time) {
        state.ticker.interrupt(max(now, end));
    }
}

/// Whether the present step is one that [stops for impacts](forces::stops_for_impacts).
#[inline]
fn stops_for_impacts(State { bodies, ticker, .. }: &State) -> bool {
    ticker.pace.is_some() && forces::stops_for_impacts(bodies.count(), ticker.is_planned())
}

/// When the present step of Verlet's method must end if, in it, a ball crosses the edge of this `zone` or else leaves the
/// table. `None` if that makes no force jump. Fuzz cases: `leaving-a-null-zone`, `a-soft-ball-wraps-into-another`.
///
/// The jump gets a step of no length to itself. In a crowd that needs a tree, so many balls cross that they share one
/// which is short enough for the accuracy.
fn end_across(State { world, bodies, ticker, .. }: &State, zone: Option<u32>) -> Option<f64> {
    let (pace, field) = (ticker.pace.as_ref().filter(|_| !ticker.is_planned())?, world.field?);
    let (is_soft, is_crowd) = (world.sandbox.yielding, bodies.count() > DIRECT_LIMIT);
    let is_mutual = field.has_pair_forces() || !world.bonds().is_empty() || is_soft;
    let jumps = match zone.map(|zone| world.zones()[zone as usize].effect) {
        Some(Effect::Null { .. } | Effect::Periodic) => {
            is_mutual || !world.sandbox.formulas.is_empty()
        }
        Some(Effect::Annihilation) | None => is_mutual,
        Some(_) => false,
    };
    // A step in which no force varied says nothing of how long one may be.
    let is_shared = is_crowd && !is_soft && pace.surprise < f64::INFINITY;
    let share = if is_shared { forces::angle(&field, bodies.count()) } else { 0.0 };
    jumps.then_some(ticker.last + share * (pace.end - ticker.last))
}

/// Whether a resolution has done what the choice of the present step did not foresee, so that a tick must follow.
#[inline]
fn upsets_step(state: &State, latest: &Resolution) -> bool {
    let Some(pace) = &state.ticker.pace else { return false };
    if latest.events[0].kind == EventKind::Tick {
        return latest.disruption >= Disruption::BallsChanged;
    }
    // A step that was chosen among balls at rest says nothing of where one goes that has been set going.
    let is_stirred =
        !latest.supplies.is_empty() && latest.jolt > 0.0 && pace.surprise == f64::INFINITY;
    state.ticker.is_planned()
        || latest.command.is_some()
        || latest.jolt > pace.surprise
        || is_stirred
}
