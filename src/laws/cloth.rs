//! A ball by itself: which state it is in, and how it moves until the next one.

use crate::laws::Plan;
use crate::math::{Vec3, ZERO, flat};
use crate::model::{Ball, Ending, Motion, MotionState, Physics};

/// Slip below this fraction of the speed is the rounding error of a ball that rolls.
const ROLLING_SLIP: f64 = 1e-13;

/// Any more than this must die away as the ball rolls, or it would show as spin when that stops.
const LASTING_SLIP: f64 = 3e-14;

/// The velocity over the cloth of the ball's lowest point, u = v + R z×ω.
#[inline]
pub fn slip(radius: f64, motion: &Motion) -> Vec3 {
    Vec3::new(
        motion.velocity.x - radius * motion.spin.y,
        motion.velocity.y + radius * motion.spin.x,
        0.0,
    )
}

/// The horizontal spin z×v / R of a ball that rolls at `velocity`.
#[inline]
fn rolling_spin(radius: f64, velocity: Vec3) -> Vec3 {
    Vec3::new(-velocity.y, velocity.x, 0.0) / radius
}

/// The kind of motion that a ball is in.
#[inline]
pub fn state(ball: &Ball, motion: &Motion) -> MotionState {
    if (motion.position.z > ball.radius || motion.velocity.z != 0.0)
        && !ball.physics.motion_model.floats()
    {
        return MotionState::Airborne;
    }
    let speed_squared = motion.velocity.norm_squared();
    if !ball.physics.motion_model.has_cloth() {
        if speed_squared > 0.0 { MotionState::Moving } else { MotionState::Stationary }
    } else if slip(ball.radius, motion).norm_squared() > ROLLING_SLIP * ROLLING_SLIP * speed_squared
    {
        MotionState::Sliding
    } else if speed_squared > 0.0 {
        MotionState::Rolling
    } else if motion.spin.z != 0.0 {
        MotionState::Spinning
    } else {
        MotionState::Stationary
    }
}

/// The constant rates of change in `state`, and how long they last.
#[inline(always)]
pub fn plan(ball: &Ball, motion: &Motion, state: MotionState) -> Plan {
    let (physics, radius) = (&*ball.physics, ball.radius);
    let spin_decay = 2.5 * physics.mu_spinning * physics.gravity / radius;
    let twist = if motion.spin.z == 0.0 { 0.0 } else { -spin_decay.copysign(motion.spin.z) };
    let on_cloth = |acceleration: Vec3, turn: Vec3, duration: f64, ending: Ending| Plan {
        acceleration,
        spin_rate: Vec3::new(turn.x, turn.y, twist),
        duration,
        ending,
    };
    match state {
        // Friction slows the centre by μg and the slip 7/2 times as fast, without turning it.
        MotionState::Sliding => {
            let (slip, friction) = (slip(radius, motion), physics.mu_sliding * physics.gravity);
            let speed = slip.norm();
            let acceleration = slip * (-friction / speed);
            on_cloth(
                acceleration,
                rolling_spin(radius, acceleration) * -2.5,
                speed / (3.5 * friction),
                Ending::Roll,
            )
        }
        MotionState::Rolling => {
            let (speed, resistance) =
                (motion.velocity.norm(), physics.mu_rolling * physics.gravity);
            let acceleration = flat(motion.velocity * (-resistance / speed));
            let slips = slip(radius, motion).norm_squared()
                > (LASTING_SLIP * speed) * (LASTING_SLIP * speed);
            on_cloth(
                acceleration,
                if slips {
                    motion.spin * (-resistance / speed)
                } else {
                    rolling_spin(radius, acceleration)
                },
                speed / resistance,
                Ending::Stop,
            )
        }
        MotionState::Spinning => {
            on_cloth(ZERO, ZERO, motion.spin.z.abs() / spin_decay, Ending::Rest)
        }
        MotionState::Airborne => {
            Plan::new(Vec3::new(0.0, 0.0, -physics.gravity), ZERO, f64::INFINITY)
        }
        _ => Plan::new(ZERO, ZERO, f64::INFINITY),
    }
}

/// Removes the rounding error from a segment's last instant, so that the next state is exact.
#[inline]
pub fn conclude(radius: f64, motion: &mut Motion, ending: Ending) {
    match ending {
        Ending::Roll => {
            motion.velocity -= slip(radius, motion) * (2.0 / 7.0);
            motion.spin =
                rolling_spin(radius, motion.velocity) + Vec3::new(0.0, 0.0, motion.spin.z);
        }
        Ending::Stop => (motion.velocity, motion.spin) = (ZERO, Vec3::new(0.0, 0.0, motion.spin.z)),
        Ending::Rest => (motion.velocity, motion.spin) = (ZERO, ZERO),
        Ending::Replan | Ending::Land | Ending::Wrap => {}
    }
}

/// The sliding friction of whatever the ball lies on.
#[inline]
pub fn friction(physics: &Physics) -> f64 {
    if physics.motion_model.has_cloth() { physics.mu_sliding } else { 0.0 }
}

/// The share of an impact's downward kick that the slate takes from a ball whose centre is at `height`.
///
/// A real impact lasts long enough to press a low ball on to the cloth. So the share falls from 1 on the
/// cloth to 0 a quarter of a radius above it, and a tiny hop changes an impact only a little.
#[inline]
pub fn support(radius: f64, height: f64) -> f64 {
    const FADE: f64 = 0.25;
    (1.0 - (height - radius) / (FADE * crate::math::max(radius, f64::MIN_POSITIVE))).clamp(0.0, 1.0)
}

/// The share of a downward kick that the cloth absorbs without a rebound. `steepness` is the sine of the
/// angle at which another ball presses on this one from above; from 0.1 on, the slate rebounds in full.
/// So does a slate that is perfectly elastic.
#[inline]
pub fn absorption(ball: &Ball, height: f64, steepness: f64) -> f64 {
    const STEEP: f64 = 0.1;
    if ball.physics.e_slate == 1.0 || ball.physics.motion_model.floats() {
        return 0.0;
    }
    support(ball.radius, height) * (2.0 - 2.0 * steepness / STEEP).clamp(0.0, 1.0)
}
