//! Making a ball's next segment: the field that it feels, the motion that the laws give it, and where the
//! segment must end.

use super::bodies::Bodies;
use super::state::State;
use crate::detect::path;
use crate::field::zones;
use crate::laws::{Laws, Plan, StandardLaws};
use crate::math::roots::quadratic_descent;
use crate::math::{Vec3, ZERO, capped, max};
use crate::model::{Ball, Ending, Motion, MotionState, Segment};
use crate::solver::tuning::GROWTH_STEP;

/// The segment that the laws give a ball that is in `motion` now, and that no contact holds.
#[inline]
pub fn free_segment(state: &State, ball: usize, motion: Motion) -> Segment {
    // The built-in laws are named, so that they are inlined.
    match &state.own_laws {
        None => pulled_segment(state, &StandardLaws, ball, motion, state.ticker.pull(ball)),
        Some(laws) => pulled_segment(state, &**laws, ball, motion, state.ticker.pull(ball)),
    }
}

/// The free segment of a ball to which the latest tick gave this `pull`.
#[inline(always)]
pub fn pulled_segment(
    state: &State,
    laws: &(impl Laws + ?Sized),
    index: usize,
    mut motion: Motion,
    pull: Option<Vec3>,
) -> Segment {
    let (bodies, ball) = (&state.bodies, &state.bodies.balls[index]);
    motion.position = bodies.space.wrap(motion.position);
    if ball.pinned {
        return Segment::still(bodies.now, motion.position, MotionState::Stationary);
    }
    constrain(bodies, ball, &mut motion);
    let kind = laws.state(ball, &motion);
    let mut plan = laws.plan(ball, &motion, kind);
    let field = if state.driven { field_with(state, index, &motion, pull) } else { ZERO };
    if field == ZERO {
        return segment(state, ball, motion, plan, kind, 0.0);
    }
    plan.acceleration += field;
    let kind = if kind == MotionState::Stationary { MotionState::Moving } else { kind };
    let mut segment = Segment { field, ..segment(state, ball, motion, plan, kind, 0.0) };
    if is_dragged(state, ball, &segment) {
        (segment.horizon, segment.ending) = (bodies.now, Ending::Replan);
    }
    segment
}

/// Drops the motion that the space has no room for, and a hop too small to clear the tolerance.
#[inline]
fn constrain(Bodies { space, settings, .. }: &Bodies, ball: &Ball, motion: &mut Motion) {
    let rise = motion.velocity.z;
    if !ball.turns() {
        motion.spin = ZERO;
    }
    if space.is_planar() {
        (motion.position.z, motion.velocity.z, motion.spin.x, motion.spin.y) =
            (ball.radius, 0.0, 0.0, 0.0);
    } else if space.has_slate() && rise != 0.0 && motion.position.z <= ball.radius {
        let slight = rise * rise <= 2.0 * ball.physics.gravity * settings.tolerance;
        if !ball.physics.hop || (slight && rise > -settings.speed_noise(0.0)) {
            motion.velocity.z = 0.0;
        }
    }
}

/// The segment that begins now and follows `plan`. It is cut short where the ball sinks to `slate_level`, half
/// way round a periodic box, when it has grown a little, and at the next tick.
#[inline(always)]
pub fn segment(
    State { bodies, ticker, .. }: &State,
    ball: &Ball,
    Motion { position, velocity, spin }: Motion,
    Plan { mut acceleration, spin_rate, mut duration, mut ending }: Plan,
    state: MotionState,
    slate_level: f64,
) -> Segment {
    if bodies.space.is_planar() {
        acceleration.z = 0.0;
    } else if bodies.space.has_slate() {
        let height = position.z - ball.radius - slate_level;
        let flight = quadratic_descent(height, velocity.z, 0.5 * acceleration.z);
        if flight < duration {
            (duration, ending) = (flight, Ending::Land);
        }
    }
    if ball.growth * duration > GROWTH_STEP * ball.radius {
        (duration, ending) = (GROWTH_STEP * ball.radius / ball.growth, Ending::Replan);
    }
    if let Some(period) = bodies.space.period() {
        let round = path::half_way_round(velocity, acceleration, period);
        if round < duration {
            (duration, ending) = (round, Ending::Wrap);
        }
    }
    let (start, mut horizon) = (bodies.now, bodies.now + duration);
    if horizon > ticker.time && (state != MotionState::Stationary || duration < f64::INFINITY) {
        (horizon, ending) = (ticker.time, Ending::Replan);
    }
    let (field, held) = (ZERO, false);
    Segment {
        start,
        horizon,
        position,
        velocity,
        acceleration,
        spin,
        spin_rate,
        field,
        state,
        held,
        ending,
    }
}

/// The acceleration that fields and zones give a ball whose segment begins now in `motion`.
#[inline]
pub fn field_at(state: &State, ball: usize, motion: &Motion) -> Vec3 {
    if state.driven { field_with(state, ball, motion, state.ticker.pull(ball)) } else { ZERO }
}

/// The acceleration of a ball in `motion` to which the latest tick gave this `pull`.
#[inline]
pub fn field_with(state: &State, ball: usize, motion: &Motion, pull: Option<Vec3>) -> Vec3 {
    let (now, tick) = (state.bodies.now, state.ticker.time);
    field_over(state, ball, motion, pull, [now, if tick < f64::INFINITY { tick } else { now }])
}

/// The constant acceleration, between two times, of a ball that begins in `motion` and has this `pull`.
#[inline]
pub fn field_over(
    State { world, bodies, ticker, zones: occupancy, .. }: &State,
    ball: usize,
    motion: &Motion,
    pull: Option<Vec3>,
    [time, end]: [f64; 2],
) -> Vec3 {
    let mut field = world.field.as_ref().map_or(ZERO, |field| field.uniform);
    if let Some(pull) = pull {
        field += pull;
    }
    let span = end - time;
    if !occupancy.is_empty() && !ticker.is_planned() {
        let passage =
            zones::Passage { ball: &bodies.balls[ball], motion, time, span, seed: world.seed };
        field = zones::accelerate(occupancy.of(world, ball), &passage, field);
    }
    let velocity = bodies.space.along_axes(motion.velocity);
    let later = velocity + field * span;
    if span > 0.0 && later.norm_squared() > ticker.top_speed * ticker.top_speed {
        field = (capped(later, max(ticker.top_speed, velocity.norm())) - velocity) / span;
    }
    field
}

/// A ball's acceleration now, its weight included, were it to touch nothing.
#[inline]
pub fn free_fall(state: &State, ball: usize) -> Vec3 {
    let mut fall =
        if state.driven { field_at(state, ball, &state.bodies.motion(ball)) } else { ZERO };
    if state.bodies.space.has_slate() {
        fall.z = -state.bodies.balls[ball].physics.gravity;
    }
    fall
}

/// Whether a field drags a ball on this segment over cloth. Friction then turns as it goes, or holds it
/// still, so it moves by held steps.
#[inline]
pub fn is_dragged(state: &State, ball: &Ball, segment: &Segment) -> bool {
    state.driven
        && segment.field != ZERO
        && state.bodies.space.has_slate()
        && ball.physics.motion_model.has_cloth()
        && (segment.position.z <= ball.radius && segment.velocity.z == 0.0)
}
