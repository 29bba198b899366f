//! Two balls that collide become one, with any others that this would then overlap.

use std::sync::Arc;

use super::room;
use crate::engine::bodies::Bodies;
use crate::engine::broad::BroadPhase;
use crate::engine::forces::heat;
use crate::engine::resolution::Resolution;
use crate::engine::state::State;
use crate::laws::merger;
use crate::math::max;
use crate::model::{Ball, EventKind, Motion, MotionState, Partner};

/// How many tolerances deep the new ball may lie in anything.
const DEEPEST: f64 = 0.25;

/// Merges a `pair` that touches. Returns `false`, having done nothing, unless both merge, and the ball that they make
/// has room among the walls and the balls that do not.
pub fn resolve(
    pair: [usize; 2],
    state: &mut State,
    broad: &BroadPhase,
    out: &mut Resolution,
) -> bool {
    let bodies = &state.bodies;
    if !pair.iter().all(|&ball| bodies.balls[ball].physics.merge) {
        return false;
    }
    let Some(group) = group_with_room(bodies, broad, pair) else { return false };
    let (survivor, speed) = (group[0], bodies.motion(group[0]).velocity);
    // The heat of the segments that end here is that of the balls as they were.
    group.iter().for_each(|&ball| state.restart(out, ball, state.bodies.motion(ball)));
    let bodies = &state.bodies;
    let (ball, motion) = merged(bodies, &group);
    let energy = |&part: &usize| bodies.balls[part].energy(&bodies.motion(part));
    let lost = group.iter().map(energy).sum::<f64>() - ball.energy(&motion);
    if !ball.pinned {
        let share =
            |&part: &usize| (part, bodies.balls[part].inertial_mass() / ball.inertial_mass());
        let shares: Vec<_> = group.iter().map(share).collect();
        state.ticker.merge(survivor, &shares);
    }
    for &part in &group[1..] {
        let bodies = &state.bodies;
        let impulse =
            bodies.balls[part].mass * (motion.velocity - bodies.motion(part).velocity).norm();
        state.take_out(out, part, MotionState::Removed);
        let event = out.note(EventKind::Merge, survivor);
        (event.partner, event.impulse) = (Some(Partner::Ball(part as u32)), impulse);
    }
    Arc::make_mut(&mut state.bodies.balls)[survivor] = ball;
    state.bodies.note_changed(survivor);
    out.change_balls(state.bodies.count());
    state.wake_if_pinned(out, survivor);
    state.restart(out, survivor, motion);
    heat::warm(&state.world, &mut state.bodies, survivor, lost);
    out.jolt =
        if state.ticker.ticks() { max(out.jolt, (motion.velocity - speed).norm()) } else { 0.0 };
    true
}

/// The balls that become one, with the survivor first: a pinned one, or else the heaviest.
fn group_with_room(bodies: &Bodies, broad: &BroadPhase, pair: [usize; 2]) -> Option<Vec<usize>> {
    let mut group = pair.to_vec();
    loop {
        let rank = |&ball: &usize| {
            (bodies.balls[ball].pinned, bodies.balls[ball].mass, std::cmp::Reverse(ball))
        };
        group.sort_by(|a, b| rank(b).partial_cmp(&rank(a)).unwrap_or(std::cmp::Ordering::Equal));
        let (ball, Motion { position, .. }) = merged(bodies, &group);
        let position = bodies.space.wrap(position);
        room::among_walls(bodies, &ball, position, DEEPEST).ok()?;
        let mut others = room::overlapped(bodies, broad, (group[0], &ball), position, DEEPEST);
        others.retain(|other| !group.contains(other));
        if others.is_empty() {
            return Some(group);
        }
        let joins =
            |&other: &usize| bodies.balls[other].physics.merge && !bodies.balls[other].pinned;
        others.iter().all(joins).then(|| group.extend(others))?;
    }
}

fn merged(bodies: &Bodies, group: &[usize]) -> (Ball, Motion) {
    let origin = bodies.motion(group[0]).position;
    let part = |&ball: &usize| {
        let apart = if ball == group[0] {
            crate::math::ZERO
        } else {
            bodies.separation(group[0], origin, ball)
        };
        (bodies.balls[ball].clone(), Motion { position: origin - apart, ..bodies.motion(ball) })
    };
    let (ball, mut motion) = merger::merged(&group.iter().map(part).collect::<Vec<_>>());
    if bodies.space.is_planar() {
        motion.position.z = ball.radius;
    }
    (ball, motion)
}
