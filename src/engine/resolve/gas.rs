//! The fast path for a lone impact in a *gas*: many smooth discs, all of which move in straight lines.
//!
//! It gives the very bits of the general path in `contact.rs`, and leaves to that whatever is out of the
//! ordinary.

use crate::engine::bodies::Bodies;
use crate::engine::cache::Cache;
use crate::engine::resolution::Resolution;
use crate::engine::schedule::lines::{self, Scan};
use crate::engine::schedule::{Due, Predicted};
use crate::engine::state::State;
use crate::laws::ball::normal_impulse;
use crate::math::{Vec3, flat, largest, level, max, min};
use crate::model::{Event, EventKind, Line, Partner, Solver};
use crate::solver::lone;
use crate::solver::tuning::NUDGE_DEPTH;

/// Two discs just after they have hit.
struct Rebound {
    lines: [Line; 2],
    /// The speed at which their gap was opening, which is negative.
    opening: f64,
    impulse: f64,
}

/// Resolves a pair that touches nothing else, and predicts for it again. Returns `false`, having changed
/// nothing, if the general path must do that.
#[inline]
pub fn resolve(
    Predicted { time, ball, due }: Predicted,
    state: &mut State,
    cache: &mut Cache,
    out: &mut Resolution,
) -> bool {
    let Cache { broad, schedule, .. } = cache;
    let (Some(e), Due::Contact(partner @ Partner::Ball(other))) = (broad.gas, due) else {
        return false;
    };
    let (pair, lines) = ([ball, other as usize], state.bodies.segments.lines());
    if lines.is_empty() || state.own_laws.is_some() || time <= out.time || schedule.needs_review() {
        return false;
    }
    let before = [lines[pair[0]], lines[pair[1]]];
    let Some(Rebound { lines: after, opening, impulse }) = rebound(&state.bodies, before, time, e)
    else {
        return false;
    };
    let impacts = if e < 1.0 { state.impacts(ball, partner, time, opening) + 1 } else { 0 };
    // Nothing presses the discs of a gas together, so only rounding is too slow to bounce.
    let settings = &state.bodies.settings;
    let threshold = if state.world.fixed_threshold {
        settings.v_low
    } else {
        settings.speed_noise(0.0) / max(e, f64::EPSILON)
    };
    if lone::restitution(e, impacts, opening, threshold) != e
        || after.iter().any(|line| lines::is_by_a_wall(&state.bodies, line))
    {
        return false;
    }
    let set = |state: &mut State, [a, b]: [Line; 2]| {
        let lines = state.bodies.segments.lines_mut();
        (lines[pair[0]], lines[pair[1]]) = (a, b);
    };
    set(state, after);
    // One look around serves both to predict, and to see that each touches only the other.
    let (Some(first @ Scan { touching: 1, .. }), Some(second @ Scan { touching: 1, .. })) =
        (lines::scan(state, broad, pair[0], time), lines::scan(state, broad, pair[1], time))
    else {
        set(state, before);
        return false;
    };
    pair.into_iter().for_each(|ball| schedule.outdate(ball));
    schedule.enter(state, broad, pair[0], first.prediction);
    schedule.enter(state, broad, pair[1], second.prediction);
    if impacts > 0 {
        state.contacts.limiter.set(
            ball as u32,
            partner,
            impacts,
            time,
            state.bodies.settings.window,
        );
    }
    state.bodies.now = time;
    out.open(time);
    out.restarted.balls.extend_from_slice(&[ball as u32, other]);
    out.events.push(Event {
        partner: Some(partner),
        impulse,
        contacts: 1,
        sweeps: 1,
        solver: Solver::Lone,
        ..Event::new(time, EventKind::BallBall, Some(ball as u32))
    });
    true
}

/// The rebound at `time` of two discs whose restitution is `e`, if it is an ordinary one.
#[inline]
fn rebound(
    Bodies { space, settings, .. }: &Bodies,
    [a, b]: [Line; 2],
    time: f64,
    e: f64,
) -> Option<Rebound> {
    let extent = |[x, y]: [f64; 2]| max(x.abs(), y.abs());
    let travel =
        |line: &Line| max(extent(line.position), line.radius) + extent(line.velocity) * time;
    let (at_a, at_b) = (space.wrap(level(a.position_at(time))), level(b.position_at(time)));
    let between = flat(space.nearest_image(at_a - at_b));
    let distance = between.norm();
    let (normal, gap) = (between * (1.0 / distance), distance - (a.radius + b.radius));
    let (before_a, before_b) = (level(a.velocity), level(b.velocity));
    let opening = (before_a - before_b).dot(&normal);
    let (inv_mass_a, inv_mass_b) = (1.0 / a.mass, 1.0 / b.mass);
    let push = normal * normal_impulse(opening, 1.0 / (inv_mass_a + inv_mass_b), e);
    let (after_a, after_b) = (before_a + push * inv_mass_a, before_b - push * inv_mass_b);
    let impulse = a.mass * (after_a - before_a).dot(&normal).abs();
    let noise = settings.speed_noise(largest(before_a) + largest(before_b));
    let ordinary = (max(travel(&a), travel(&b)) <= settings.reach())
        & (gap.abs() < NUDGE_DEPTH * settings.tolerance)
        & (impulse > 0.0)
        & ((after_a - after_b).dot(&normal) > noise)
        // The general path takes a part of a velocity that is lost in rounding to be zero.
        & (min(after_a.x.abs(), after_a.y.abs()) > noise)
        & (min(after_b.x.abs(), after_b.y.abs()) > noise)
        & (opening < 0.0);
    let restarted = |line: Line, at: Vec3, v: Vec3| {
        let round = |[x, y, _]: [f64; 3]| min(0.5 * x / v.x.abs(), 0.5 * y / v.y.abs());
        let horizon = time + space.period().map_or(f64::INFINITY, round);
        // Adding zero drops the sign of a zero, as the general path's sums do.
        Line {
            start: time,
            horizon,
            position: [at.x + 0.0, at.y + 0.0],
            velocity: [v.x, v.y],
            ..line
        }
    };
    let lines = [restarted(a, at_a, after_a), restarted(b, space.wrap(at_b), after_b)];
    ordinary.then_some(Rebound { lines, opening, impulse })
}
