//! A ball crosses the edge of a zone.

use super::room;
use crate::detect::zone::PUT_THERE;
use crate::engine::bodies::Bodies;
use crate::engine::broad::BroadPhase;
use crate::engine::forces::ticker::Upset;
use crate::engine::resolution::{Disruption, Resolution};
use crate::engine::state::State;
use crate::math::boxes::Bounds;
use crate::math::{Vec3, ZERO, largest};
use crate::model::{Effect, EventKind, Motion, MotionState, Partner, Region, Shape, Tier, Zone};

/// Takes a ball into or out of the zone with this `number`, and does what the zone does at its edge.
pub fn cross(
    ball: usize,
    number: u32,
    state: &mut State,
    broad: &BroadPhase,
    out: &mut Resolution,
) {
    let Zone { shape, effect } = state.world.zones()[number as usize];
    let (inside, mut motion) = (state.zones.contains(ball, number), state.bodies.motion(ball));
    // The segment that ends here belongs to the zones that the ball was in.
    state.restart(out, ball, motion);
    let (edge, now) = (Partner::Zone(number), state.bodies.now);
    let turns = state.contacts.limiter.impacts(ball as u32, edge, now, f64::INFINITY);
    let kind = match effect {
        Effect::Annihilation => EventKind::Annihilate,
        Effect::Periodic if inside => go_round(
            &state.bodies,
            broad,
            ball,
            &shape,
            &mut motion,
            Tier::after(turns) != Tier::Normal,
        ),
        _ if inside => EventKind::Leave,
        _ => EventKind::Enter,
    };
    match kind {
        EventKind::Enter => _ = state.zones.inside.insert((ball as u32, number)),
        EventKind::Leave => _ = state.zones.inside.remove(&(ball as u32, number)),
        EventKind::Blocked => state.contacts.limiter.set(
            ball as u32,
            edge,
            turns + 1,
            now,
            state.bodies.settings.window,
        ),
        _ => {}
    }
    if kind == EventKind::Blocked && state.ticker.ticks() {
        let normal = (motion.velocity - state.bodies.motion(ball).velocity).normalize();
        let ball = ball as u32;
        state.ticker.note(Upset::Bounce { time: now, ball, other: None, normal, restitution: 1.0 });
    }
    if kind == EventKind::Annihilate {
        state.take_out(out, ball, MotionState::Removed);
    } else {
        state.restart(out, ball, motion);
        out.disruption = Disruption::BallsMoved;
    }
    out.note(kind, ball).partner = Some(edge);
}

/// Takes a ball that is leaving a periodic zone to its far side, or turns it back. One that is `squeezed`
/// against the edge would be turned back without end, and is let out. Fuzz case:
/// `squeezed-against-a-periodic-zone`.
fn go_round(
    bodies: &Bodies,
    broad: &BroadPhase,
    ball: usize,
    shape: &Shape,
    motion: &mut Motion,
    squeezed: bool,
) -> EventKind {
    let settings = &bodies.settings;
    let spoke = bodies.space.nearest_image(shape.across(motion.position) - shape.centre());
    if shape.beyond(shape.centre() + spoke) > PUT_THERE * settings.tolerance {
        return EventKind::Leave;
    }
    let (outwards, across) = match shape.region() {
        Region::Round(_) => (spoke.normalize(), 2.0 * spoke.norm()),
        Region::Box(Bounds { low, high }) => {
            // At a corner, it is a side that the ball is heading through.
            let acceleration = bodies.segment(ball).acceleration;
            let leaving = |axis: usize| {
                let heading = if motion.velocity[axis] == 0.0 {
                    acceleration[axis]
                } else {
                    motion.velocity[axis]
                };
                let beyond = spoke[axis].abs() - 0.5 * (high[axis] - low[axis]);
                (beyond > -settings.tolerance && heading * spoke[axis] > 0.0, beyond)
            };
            let axis = (1..shape.axes())
                .fold(0, |best, axis| if leaving(axis) > leaving(best) { axis } else { best });
            let mut outwards: Vec3 = ZERO;
            outwards[axis] = spoke[axis].signum();
            (outwards, high[axis] - low[axis])
        }
    };
    let (far, speed) = (motion.position - outwards * across, motion.velocity.dot(&outwards));
    // A ball that only clips a circle would go round its sliver without end.
    let chord = across * speed / shape.across(motion.velocity).norm();
    if matches!(shape.region(), Region::Round(_)) && chord < settings.skin() {
        EventKind::Leave
    } else if room::check(
        bodies,
        broad,
        (ball, &bodies.ball_now(ball)),
        bodies.space.wrap(far),
        0.25,
    )
    .is_ok()
        && !room::would_squeeze(bodies, broad, ball, bodies.space.wrap(far))
    {
        motion.position = far;
        EventKind::Wrap
    } else if !squeezed && speed > settings.speed_noise(largest(motion.velocity)) {
        motion.velocity -= outwards * (2.0 * speed);
        EventKind::Blocked
    } else {
        EventKind::Leave
    }
}
