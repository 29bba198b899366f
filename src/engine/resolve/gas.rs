//! The fast path for a lone impact in a *gas*: many rigid balls, all of which move in straight lines.
//!
//! It gives the very bits of the general path in `contact.rs`, and leaves to that whatever is out of the
//! ordinary.

use crate::engine::bodies::Bodies;
use crate::engine::broad::Gas;
use crate::engine::cache::Cache;
use crate::engine::resolution::Resolution;
use crate::engine::schedule::lines::{self, Scan};
use crate::engine::schedule::{Due, Predicted};
use crate::engine::state::State;
use crate::laws::StandardLaws;
use crate::laws::ball::normal_impulse;
use crate::math::{Vec3, ZERO, largest, leading, max, min, padded};
use crate::model::{Event, EventKind, Line, Motion, Partner, Solver};
use crate::solver::body::Body;
use crate::solver::contact::Contact;
use crate::solver::lone;
use crate::solver::tuning::NUDGE_DEPTH;

/// Two balls just after they have hit.
struct Rebound {
    lines: [Line; 2],
    spins: [Vec3; 2],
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
    let (Some(gas), Due::Contact(partner @ Partner::Ball(other))) = (broad.gas, due) else {
        return false;
    };
    let (pair, lines) = ([ball, other as usize], state.bodies.segments.lines());
    if lines.is_empty() || state.own_laws.is_some() || time <= out.time || schedule.needs_review() {
        return false;
    }
    let (before, bodies, e) = ([lines[pair[0]], lines[pair[1]]], &state.bodies, gas.restitution);
    let found = match bodies.space.is_volume() {
        _ if bodies.is_pinned(pair[1]) => None,
        true => rebound::<3>(bodies, gas, (pair, before), time),
        false => rebound::<2>(bodies, gas, (pair, before), time),
    };
    let Some(Rebound { lines: after, spins, opening, impulse }) = found else { return false };
    let impacts = if e < 1.0 { state.impacts(ball, partner, time, opening) + 1 } else { 0 };
    // Nothing presses the balls of a gas together, so only rounding is too slow to bounce.
    let settings = &state.bodies.settings;
    let threshold = if state.world.fixed_threshold {
        settings.v_low
    } else {
        settings.speed_noise(0.0) / max(e, f64::EPSILON)
    };
    if lone::restitution(e, impacts, opening, threshold) != e
        || pair.into_iter().zip(&after).any(|own| lines::is_by_a_wall(&state.bodies, broad, own))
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
    for (ball, spin) in pair.into_iter().zip(spins) {
        state.bodies.segments.set_spin(ball, spin);
        schedule.outdate(ball);
    }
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

/// The rebound at `time` of a `pair` on these lines, along `D` axes, if it is an ordinary one.
#[inline(always)]
fn rebound<const D: usize>(
    bodies: &Bodies,
    gas: Gas,
    (pair, [a, b]): ([usize; 2], [Line; 2]),
    time: f64,
) -> Option<Rebound> {
    let (Bodies { space, settings, segments, .. }, along) =
        (bodies, |vector: Vec3| padded(&leading::<D>(vector)));
    let travel =
        |line: &Line| largest(line.position.into()) + largest(along(line.velocity.into())) * time;
    let (at_a, at_b) = (space.wrap(a.position_at(time)), b.position_at(time));
    let between = along(space.nearest_image(along(at_a - at_b)));
    let distance = between.norm();
    let (normal, gap) = (along(between * (1.0 / distance)), distance - (a.radius + b.radius));
    let before = [along(a.velocity.into()), along(b.velocity.into())];
    let opening = (before[0] - before[1]).dot(&normal);
    let [mass_a, mass_b] = pair.map(|ball| gas.mass.unwrap_or_else(|| bodies.balls[ball].mass));
    let (after, spins) = if gas.is_smooth && !segments.has_spins() {
        let (inv_mass_a, inv_mass_b) = (1.0 / mass_a, 1.0 / mass_b);
        let push =
            normal * normal_impulse(opening, 1.0 / (inv_mass_a + inv_mass_b), gas.restitution);
        ([before[0] + push * inv_mass_a, before[1] - push * inv_mass_b], [ZERO; 2])
    } else {
        with_spin(bodies, pair, before, normal)
    };
    let [after_a, after_b] = [along(after[0]), along(after[1])];
    let impulse = mass_a * (after_a - before[0]).dot(&normal).abs();
    let noise = settings.speed_noise(largest(before[0]) + largest(before[1]));
    let ordinary = (max(travel(&a), travel(&b)) <= settings.reach())
        & (gap.abs() < NUDGE_DEPTH * settings.tolerance)
        & (impulse > 0.0)
        & ((after_a - after_b).dot(&normal) > noise)
        // The general path takes a part of a velocity that is lost in rounding to be zero.
        & ((0..D).fold(f64::INFINITY, |least, k| min(least, min(after_a[k].abs(), after_b[k].abs()))) > noise)
        & (opening < 0.0);
    // Adding zero drops the sign of a zero, as the general path's sums do.
    let restarted = |line: Line, at: Vec3, v: Vec3| Line {
        start: time,
        position: (at + ZERO).into(),
        velocity: v.into(),
        ..line
    };
    let lines = [restarted(a, at_a, after_a), restarted(b, space.wrap(at_b), after_b)];
    ordinary.then_some(Rebound { lines, spins, opening, impulse })
}

/// The velocities and the spins of a `pair` that has rebounded from these `velocities`, by the full law.
#[inline(never)]
fn with_spin(
    bodies: &Bodies,
    pair: [usize; 2],
    velocities: [Vec3; 2],
    normal: Vec3,
) -> ([Vec3; 2], [Vec3; 2]) {
    let balls = pair.map(|ball| &bodies.balls[ball]);
    let mut both = [0, 1].map(|side| {
        let motion = Motion {
            position: ZERO,
            velocity: velocities[side],
            spin: bodies.segments.spin(pair[side]) + ZERO,
        };
        Body::new(pair[side] as u32, balls[side], motion, false)
    });
    let mut contact = Contact::new(
        (0, balls[0]),
        Some((1, balls[1])),
        Partner::Ball(pair[1] as u32),
        0.0,
        normal,
    );
    lone::bounce(&mut contact, &mut both, &bodies.balls, &StandardLaws);
    let kept =
        |spin: Vec3| if bodies.space.is_planar() { Vec3::new(0.0, 0.0, spin.z) } else { spin };
    (both.map(|body| body.motion.velocity), both.map(|body| kept(body.motion.spin)))
}
