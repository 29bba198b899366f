//! The impulse of a single contact: Newton's restitution along the normal, Coulomb's friction across it.

use crate::laws::Impact;
use crate::math::{Vec3, capped, tangential};
use crate::model::{Ball, Motion};

/// Newton's law of impact: the normal impulse that turns a gap's `opening` speed, which is negative, into
/// `restitution` times its opposite.
#[inline]
pub fn normal_impulse(opening: f64, reduced_mass: f64, restitution: f64) -> f64 {
    -(1.0 + restitution) * opening * reduced_mass
}

/// Two impulses on the first body: the linear one, and the angular one divided by its radius. They follow from the
/// relative velocity of the touching surfaces and the reduced mass. The surfaces yield `give` times as much to a
/// tangential impulse as the centres do, which is 7/2 for spheres. Friction is the lesser of what stops the slip, or
/// throws it back, and what Coulomb allows (Walton, 1993).
#[inline]
fn impulse(surface_velocity: Vec3, reduced_mass: f64, give: f64, contact: &Impact) -> (Vec3, Vec3) {
    let push =
        normal_impulse(surface_velocity.dot(&contact.normal), reduced_mass, contact.restitution);
    let stop = tangential(surface_velocity, contact.normal)
        * (reduced_mass * (1.0 + contact.e_tangential) / -give);
    let friction = capped(stop, contact.friction * push);
    (contact.normal * push + friction, friction.cross(&contact.normal))
}

/// The friction between real balls whose surfaces slip at this speed, in m/s. The curve is pooltool's.
pub fn slip_friction(slip: f64) -> f64 {
    0.009951 + 0.108 * libm::exp(-1.088 * slip)
}

/// Two balls rebound, with throw and spin transfer.
#[inline]
pub fn between_balls([a, b]: [&Ball; 2], [first, second]: [&mut Motion; 2], contact: &Impact) {
    let turning = first.spin * a.radius + second.spin * b.radius;
    let surface_velocity = first.velocity - second.velocity - turning.cross(&contact.normal);
    let (inv_mass_a, inv_mass_b) = (1.0 / a.inertial_mass(), 1.0 / b.inertial_mass());
    let (reduced_mass, yield_a, yield_b) =
        (1.0 / (inv_mass_a + inv_mass_b), a.turning_yield(), b.turning_yield());
    let give = 1.0 + yield_a + (yield_b - yield_a) * (inv_mass_b * reduced_mass);
    let (linear, angular) = impulse(surface_velocity, reduced_mass, give, contact);
    first.velocity += linear * inv_mass_a;
    second.velocity -= linear * inv_mass_b;
    first.spin += angular * (yield_a * inv_mass_a / a.lever());
    second.spin += angular * (yield_b * inv_mass_b / b.lever());
}

/// A ball rebounds from something that does not move.
#[inline(always)]
pub fn against_fixed(ball: &Ball, motion: &mut Motion, contact: &Impact) {
    let surface_velocity = motion.velocity - (motion.spin * ball.radius).cross(&contact.normal);
    let (linear, angular) = impulse(surface_velocity, 1.0, 1.0 + ball.turning_yield(), contact);
    motion.velocity += linear;
    motion.spin += angular * (ball.turning_yield() / ball.lever());
}
