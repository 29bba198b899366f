//! Turning losses into heat, and exchanging heat with the surroundings.
//!
//! A ball is warmed when its segment ends, by the energy that it lost along it. What held contacts pass from
//! ball to ball is no loss, so the balls of an island pool theirs.

use std::sync::Arc;

use crate::engine::bodies::Bodies;
use crate::engine::resolution::Resolution;
use crate::engine::state::State;
use crate::laws::heat;
use crate::math::max;
use crate::model::{Effect, EventKind, MotionState, Segment, World};

/// Whether any ball's temperature can change.
pub fn is_kept(world: &World) -> bool {
    world.thermal().is_some()
        || world.zones().iter().any(|zone| matches!(zone.effect, Effect::Thermal { .. }))
}

/// Brings a ball's temperature up to date at the end of `segment`, which is now.
pub fn end_segment(state: &mut State, out: &mut Resolution, index: usize, segment: &Segment) {
    let State { world, bodies, zones, .. } = state;
    let span = bodies.now - segment.start;
    if span == 0.0 || !segment.state.in_play() {
        return;
    }
    if !matches!(segment.state, MotionState::Moving | MotionState::Airborne) || segment.held {
        let (ball, from, to) =
            (&bodies.balls[index], segment.at(segment.start), segment.at(bodies.now));
        let travel = (from.velocity + to.velocity) * (0.5 * span);
        let lost = ball.energy(&from) - ball.energy(&to) + ball.mass * segment.field.dot(&travel);
        if segment.held {
            out.pending_heat.resize(bodies.count(), 0.0);
            out.pending_heat[index] += lost;
        } else {
            warm(world, bodies, index, lost);
        }
    }
    let mut temperature = match world.thermal() {
        Some(thermal) if thermal.radiation => heat::radiate(&bodies.balls[index], thermal, span),
        _ => bodies.balls[index].temperature,
    };
    for zone in zones.of(world, index) {
        if let Effect::Thermal { temperature: bath, rate } = zone.effect {
            temperature = heat::bathe(temperature, bath, rate, span);
        }
    }
    set_temperature(bodies, index, temperature);
}

/// Whether a ball's temperature changes with time alone.
pub fn is_exposed(State { world, zones, .. }: &State, ball: usize) -> bool {
    world.thermal().is_some_and(|thermal| thermal.radiation)
        || zones.of(world, ball).any(|zone| matches!(zone.effect, Effect::Thermal { .. }))
}

/// Shares `lost` joules equally among those of `balls` that have mass.
pub fn share(
    world: &World,
    bodies: &mut Bodies,
    balls: impl Iterator<Item = u32> + Clone,
    lost: f64,
) {
    let each =
        lost / balls.clone().filter(|&ball| bodies.balls[ball as usize].mass > 0.0).count() as f64;
    balls.for_each(|ball| warm(world, bodies, ball as usize, each));
}

/// Shares what each retired island lost in its last step equally among its balls that are still in play, or gives it
/// to the ball that they have all merged into.
/// Fuzz case: `island-splits-while-warming`.
pub fn pool(State { world, bodies, contacts, .. }: &mut State, out: &mut Resolution) {
    out.pending_heat.resize(bodies.count(), 0.0);
    for balls in contacts.islands.retired() {
        let lost =
            balls.iter().map(|&ball| std::mem::take(&mut out.pending_heat[ball as usize])).sum();
        let mut left: Vec<u32> =
            balls.iter().copied().filter(|&ball| bodies.is_in_play(ball as usize)).collect();
        if left.is_empty() {
            // Fuzz case: `merging-while-held`.
            let merger = out.events.iter().find(|event| event.kind == EventKind::Merge);
            left.extend(merger.and_then(|event| event.ball));
        }
        share(world, bodies, if left.is_empty() { balls } else { &left }.iter().copied(), lost);
    }
}

/// Gives a ball `heat` joules, in a world where losses become heat.
pub fn warm(world: &World, bodies: &mut Bodies, index: usize, heat: f64) {
    if world.thermal().is_some() && bodies.balls[index].mass > 0.0 {
        let ball = &bodies.balls[index];
        set_temperature(bodies, index, max(0.0, ball.temperature + heat / ball.heat_capacity()));
    }
}

fn set_temperature(bodies: &mut Bodies, ball: usize, temperature: f64) {
    if bodies.balls[ball].temperature != temperature {
        Arc::make_mut(&mut bodies.balls)[ball].temperature = temperature;
    }
}
