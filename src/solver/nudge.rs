//! Parting balls that solver residue has pressed part of the way into each other.

use super::contact::Contact;
use super::projection::sweep;
use super::system::System;
use super::tuning;
use crate::math::{Vec3, ZERO, largest, max, min};
use crate::model::{Partner, Settings};

/// Moves the balls apart, each by at most half the tolerance, and marks those that it moves. Masses play
/// no part, so heavy balls cannot pin a light one. Returns `false`, having moved nothing, if the
/// deepest overlap would get no shallower.
pub fn part(system: &mut System, settings: &Settings) -> bool {
    // The velocities stand for displacements, and are not given back.
    for body in &mut system.bodies {
        body.motion.velocity = ZERO;
        body.inv_mass = if body.is_kinematic() { ZERO } else { Vec3::repeat(1.0) };
    }
    for contact in system.contacts.iter().filter(|c| c.partner == Partner::Slate && c.gap == 0.0) {
        system.bodies[contact.a].inv_mass.z = 0.0;
    }
    for contact in &mut system.contacts {
        contact.update_effective_mass(&system.bodies);
        (contact.target, contact.swell) = (-contact.gap, 0.0);
    }
    sweep(&mut system.bodies, &mut system.contacts, tuning::NUDGE_SWEEPS, 0.0, Contact::relax_push);
    let farthest =
        system.balls().iter().fold(0.0, |far, body| max(far, body.motion.velocity.norm()));
    let share = min(1.0, tuning::NUDGE_MOVE * settings.tolerance / farthest);
    let deepest = |share: f64| {
        system
            .contacts
            .iter()
            .fold(0.0, |low, c| min(low, c.gap + share * c.opening(&system.bodies)))
    };
    if deepest(share) < 0.9 * deepest(0.0) {
        return false;
    }
    for body in &mut system.bodies {
        body.changed = largest(body.motion.velocity) > 0.0;
        body.motion.position += body.motion.velocity * share;
    }
    true
}
