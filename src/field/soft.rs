//! Soft contacts: Hertz's repulsion (1882), with damping after Tsuji, Tanaka and Ishida (1992), and friction.

use std::f64::consts::PI;

use crate::math::{UP, Vec3, capped, flat, largest, max, min, tangential};
use crate::model::{Ball, Motion};
use crate::solver::contact::between;

/// No contact's damping or friction takes more than this share of a relative speed in one step. A ball
/// with six neighbours then stays stable.
const GENTLE: f64 = 0.25;

/// Where no step is stated, the share of a relative speed that damping or friction may take in a radian of the
/// contact's own vibration. A fixed step of 1/32 of an impact allows about as much.
const GENTLE_RATE: f64 = 2.5;

/// The share of a radius to which a soft ball's place must be known.
const BLUR: f64 = 1e-3;

/// What a soft contact does at one instant.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Press {
    /// On the first ball; level, unless the balls float. The second takes its opposite.
    pub force: Vec3,
    /// On each ball; about the vertical, unless they float.
    pub torques: [Vec3; 2],
    /// The power that damping and friction take, in watts.
    pub loss: f64,
}

/// The `k` in F = k·δ^(3/2): 4/3·E*·√R*. A rigid ball does not yield.
pub fn stiffness(balls: [&Ball; 2]) -> f64 {
    let [a, b] = balls.map(|ball| {
        let material = ball.material();
        material.young.map_or(0.0, |cold| {
            let young = material.melting.map_or(cold, |m| m.blend(cold, m.young, ball.temperature));
            (1.0 - material.poisson * material.poisson) / young
        })
    });
    4.0 / 3.0 / (a + b) / (1.0 / balls[0].radius + 1.0 / balls[1].radius).sqrt()
}

/// Whether a ball of this `radius` is so far out that rounding could pass for an overlap. Fuzz case:
/// `soft-ball-falling-for-ever`.
pub fn is_blurred(position: Vec3, radius: f64) -> bool {
    f64::EPSILON * largest(position) > BLUR * radius
}

/// The energy stored in two balls that `overlap`, in joules.
pub fn energy(balls: [&Ball; 2], overlap: f64) -> f64 {
    0.4 * stiffness(balls) * overlap * overlap * overlap.sqrt()
}

/// The angular frequency of small vibrations about an `overlap`.
pub fn frequency(balls @ [a, b]: [&Ball; 2], overlap: f64) -> f64 {
    (1.5 * stiffness(balls) * overlap.sqrt() * (a.inv_mass() + b.inv_mass())).sqrt()
}

/// The contact of two balls, the first `apart` from the second, if that is within the `reach` of their present radii.
/// Forces may be worked out at a fixed `step`.
pub fn press(
    balls: [&Ball; 2],
    [first, second]: [&Motion; 2],
    (apart, reach): (Vec3, f64),
    step: Option<f64>,
) -> Option<Press> {
    let ([a, b], distance) = (balls, apart.norm());
    let overlap = reach - distance;
    // Balls that are placed side by side may overlap by rounding. Fuzz case: `soft-balls-that-only-touch`.
    let rounding = 8.0 * f64::EPSILON * max(largest(first.position), largest(second.position));
    if overlap <= min(rounding, BLUR * reach) || distance == 0.0 {
        return None;
    }
    let floats = a.physics.motion_model.floats();
    let flat = |vector| if floats { vector } else { flat(vector) };
    let mass = 1.0 / (a.inv_mass() + b.inv_mass());
    let rate = step.map_or_else(|| GENTLE_RATE * frequency(balls, overlap), |step| GENTLE / step);
    let (normal, velocity) = (apart / distance, flat(first.velocity - second.velocity));
    let (restitution, friction) = between(a, b);
    let firmness = stiffness(balls) * overlap.sqrt();
    // With this coefficient the restitution is the same at every speed.
    let log = libm::log(restitution);
    let ratio = if restitution > 0.0 { -log / (log * log + PI * PI).sqrt() } else { 1.0 };
    let damping = min(ratio * (5.0 * mass * firmness).sqrt(), rate * mass);
    let opening = velocity.dot(&normal) - (a.growth + b.growth);
    let push = firmness * overlap - damping * opening;

    // The surfaces meet at one point, so that the pair's angular momentum is kept.
    let arms = balls.map(|ball| flat(apart) * (ball.radius / (a.radius + b.radius)));
    let spin = |motion: &Motion| if floats { motion.spin } else { UP * motion.spin.z };
    let turning = spin(first).cross(&arms[0]) + spin(second).cross(&arms[1]);
    let level = flat(apart).try_normalize(0.0).unwrap_or(Vec3::x());
    let slip = tangential(velocity, level) - turning;
    let give = 1.0 + max(a.turning_yield(), b.turning_yield());
    let rub = capped(slip * (-rate * mass / give), friction * max(0.0, push));
    Some(Press {
        force: flat(normal) * push + rub,
        torques: arms.map(|arm| rub.cross(&arm)),
        loss: damping * opening * opening - rub.dot(&slip),
    })
}
