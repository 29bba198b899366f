//! A lone impact: one contact, whose bodies take no other impulse at that moment. It has a closed form,
//! which the [`Laws`] give.

use super::body::Body;
use super::contact::Contact;
use crate::laws::{self, Impact, Laws};
use crate::model::{Ball, Motion, Partner, Tier};

/// The restitution of an impact at the normal speed `opening`, where the surfaces' is `own`. It is zero for
/// a lossy impact that is no faster than `threshold`, or that brings the rate limiter's count to too many `impacts`.
#[inline]
pub fn restitution(own: f64, impacts: u32, opening: f64, threshold: f64) -> f64 {
    let bounces = opening < -threshold && Tier::after(impacts) == Tier::Normal;
    if own == 1.0 || bounces { own } else { 0.0 }
}

/// Counts an impact of `contact` for the rate limiter, and returns its restitution. Repeats slower than
/// its threshold are not impacts of their own, only the first one dying away.
#[inline]
pub(super) fn count_impact(contact: &mut Contact, bodies: &[Body], balls: &[Ball]) -> f64 {
    let opening = contact.opening(bodies);
    let restitution =
        restitution(contact.restitution, contact.impacts + 1, opening, contact.threshold);
    if contact.restitution < 1.0 && (opening < -contact.threshold || contact.impulse == 0.0) {
        contact.impacts += 1;
    }
    if restitution > 0.0 { contact.restitution_at(-opening, bodies, balls) } else { 0.0 }
}

/// Makes the two bodies of `contact` rebound, and adds the normal impulse to the contact's total.
#[inline]
pub fn bounce(contact: &mut Contact, bodies: &mut [Body], balls: &[Ball], laws: &dyn Laws) {
    let restitution = count_impact(contact, bodies, balls);
    contact.follow_slip(bodies);
    let e_tangential = if restitution > 0.0 {
        contact.least_of(bodies, balls, |own| own.e_tangential)
    } else {
        0.0
    };
    let impact =
        Impact { normal: contact.normal, restitution, friction: contact.friction, e_tangential };
    let second = &bodies[contact.b];
    let [own, theirs] = if contact.swell == 0.0 {
        rebound([&bodies[contact.a], second], contact.partner, &impact, balls, laws)
    } else {
        // The laws know only the centres' velocities, so one ball's stands in for that of its surface. That rounds
        // it, which costs the lighter ball less momentum. Fuzz case: `growing-into-a-heavy-ball`.
        let mut pair = [bodies[contact.a], *second];
        let side = usize::from(!second.is_kinematic() && second.mass < pair[0].mass);
        let swell = contact.normal * [contact.swell, -contact.swell][side];
        pair[side].motion.velocity -= swell;
        let mut after = rebound(pair.each_ref(), contact.partner, &impact, balls, laws);
        after[side].velocity += swell;
        after
    };
    let body = &bodies[contact.a];
    contact.impulse += body.mass * (own.velocity - body.motion.velocity).dot(&contact.normal).abs();
    for (place, after) in [(contact.a, own), (contact.b, theirs)] {
        // A law may not move a ball.
        let motion = &mut bodies[place].motion;
        (motion.velocity, motion.spin) = (after.velocity, after.spin);
    }
}

/// The motions of two bodies after a lone `impact`, by the law that suits `partner`, the second body.
#[inline]
pub fn rebound(
    [first, second]: [&Body; 2],
    partner: Partner,
    impact: &Impact,
    balls: &[Ball],
    laws: &dyn Laws,
) -> [Motion; 2] {
    let ball = &balls[first.index as usize];
    let (mut own, mut theirs) = (first.motion, second.motion);
    if !second.is_kinematic() {
        laws.ball_impact([ball, &balls[second.index as usize]], [&mut own, &mut theirs], impact);
        return [own, theirs];
    }
    // The laws for walls are written in the wall's own frame.
    own.velocity -= theirs.velocity;
    match partner {
        Partner::Ball(_) => laws::ball::against_fixed(ball, &mut own, impact),
        Partner::Slate => laws.slate_impact(ball, &mut own, impact),
        _ => laws.cushion_impact(ball, &mut own, impact),
    }
    // Subtracting the negative, unlike adding a zero, keeps the sign of a zero.
    own.velocity -= crate::math::ZERO - theirs.velocity;
    [own, theirs]
}
