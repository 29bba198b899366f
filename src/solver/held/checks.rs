//! Judging a held step: whether it keeps the invariants, and how accurate it is.

use super::{Scenery, Stepper};
use crate::math::roots::quadratic_minimum;
use crate::math::{ZERO, flat, largest, max, min};
use crate::model::{Partner, Settings};
use crate::solver::body::Body;
use crate::solver::system::System;
use crate::solver::tuning::{ENERGY_RIPPLE, KEPT_LIFT, KEPT_MOTION};

impl Stepper {
    /// Whether no gap closes and no energy appears during the first `h` seconds of a step of this `length`. On the
    /// way the energy may climb by what would lift the island by a `loan` of tolerances. A step that was solved
    /// `hard` may keep more of that.
    pub(super) fn is_sound(
        &self,
        system: &System,
        settings: &Settings,
        [h, length]: [f64; 2],
        (loan, hard): (f64, bool),
    ) -> bool {
        let apart = system.contacts.iter().enumerate().all(|(row, contact)| {
            let (a, b) = (&self.steps[contact.a], &self.steps[contact.b]);
            let bend = self.turn_of(row).map_or(0.0, |turn| turn.bend);
            let speed =
                (a.motion.velocity - b.motion.velocity).dot(&contact.normal) - contact.swell + bend;
            let rate = (a.acceleration - b.acceleration).dot(&contact.normal) - 2.0 * bend / length;
            let floor = 0.5 * (min(0.0, contact.gap) + settings.held_level(contact.gap));
            quadratic_minimum(contact.gap, speed, 0.5 * rate, h) >= floor
        });
        // The energy is E + power·t + curve·t². `size` sums mass times speed squared.
        let (mut power, mut curve, mut weight, mut size) = (0.0, 0.0, 0.0, 0.0);
        let (mut first_size, mut idle) = (0.0, 0.0);
        for (body, own) in system.bodies.iter().zip(&self.steps).skip(system.first_ball) {
            let (force, inertia) = (
                (own.acceleration - own.forcing.pull) * body.mass,
                if body.inv_inertia > 0.0 { 1.0 / body.inv_inertia } else { 0.0 },
            );
            power +=
                force.dot(&own.motion.velocity) + inertia * own.spin_rate.dot(&own.motion.spin);
            curve += 0.5 * (force.dot(&own.acceleration) + inertia * own.spin_rate.norm_squared());
            let (own_weight, own_size) = (
                body.mass * own.forcing.pull.norm(),
                body.mass * body.top_speed() * body.top_speed(),
            );
            (weight, size) = (weight + own_weight, size + own_size);
            // A ball that lies all but still on the slate needs no allowance for its height. Were its weight
            // counted, a lighter ball could gain that energy at every step. Fuzz case: `rocking-on-heavy-balls`.
            let level = own.motion.velocity.z == 0.0 && own.acceleration.z == 0.0;
            if body.grounded && level && flat(own.forcing.pull) == ZERO {
                idle += max(0.0, KEPT_LIFT * own_weight * settings.tolerance - 2.0 * own_size);
            }
            let first = Body { motion: own.initial, ..*body }.top_speed();
            first_size += body.mass * first * first;
        }
        // The work of walls and of growth is no gain.
        for contact in system.contacts.iter().filter(|_| self.is_driven) {
            let (load, wall) = (contact.load.times(1.0 / length), &self.steps[contact.b]);
            power -= load.push * contact.swell;
            if system.is_movable(contact) {
                let force = contact.normal * load.push + load.friction;
                power -= force.dot(&wall.motion.velocity);
                curve -= 0.5 * force.dot(&wall.acceleration);
                size += h * force.norm() * wall.motion.velocity.norm();
            }
        }
        // `lift` is the energy of raising the island by the tolerance. `kept` is the step's gain by its end,
        // and `climb` its greatest gain between any two moments.
        let (lift, rounding) = (weight * settings.tolerance, 1e-13 * size);
        let kept = h * (power + h * curve);
        let climb = max(
            -quadratic_minimum(0.0, -power, -curve, h),
            kept - quadratic_minimum(0.0, power, curve, h),
        );
        // The lesser of the sizes before and after the projection, so that a gain cannot excuse itself.
        let ripple = ENERGY_RIPPLE * min(size, first_size);
        let mut may_keep = max(0.0, KEPT_LIFT * lift - idle);
        if !(hard || system.is_pile()) {
            may_keep = min(may_keep, KEPT_MOTION * size);
        }
        apart
            && !system.squeezes_test_particle(|contact| contact.load.push)
            && climb <= loan * lift + ripple
            && kept <= may_keep + rounding
    }

    /// How far from where the previous forces would have taken it any ball's surface ends up.
    pub(super) fn error(&self, system: &System, h: f64) -> f64 {
        system.bodies.iter().zip(&self.steps).skip(system.first_ball).fold(
            0.0,
            |worst, (body, own)| {
                let turning = body.radius * largest(own.spin_rate - own.forcing.last_spin_rate);
                let change =
                    max(largest(own.acceleration - own.forcing.last_acceleration), turning);
                max(
                    worst,
                    h * (largest(own.motion.velocity - own.initial.velocity) + 0.5 * h * change),
                )
            },
        )
    }

    /// How far from an obstacle a ball ends up that its tangent plane has carried. Steady forces give no
    /// warning of a ledge.
    pub(super) fn overhang(&self, system: &System, h: f64, scenery: &impl Scenery) -> f64 {
        let bearing = system
            .contacts
            .iter()
            .filter(|c| matches!(c.partner, Partner::Edge(_)) && c.load.push > 0.0);
        bearing.fold(0.0, |worst, contact| {
            let travel = |place: usize| {
                let own = &self.steps[place];
                (own.motion.velocity + own.acceleration * (0.5 * h)) * h
            };
            let position = self.steps[contact.a].motion.position + travel(contact.a);
            let truly = scenery.gap(system.bodies[contact.a].index, contact.partner, position, h).0;
            let opened =
                (travel(contact.a) - travel(contact.b)).dot(&contact.normal) - contact.swell * h;
            let astray = truly - (contact.gap + opened);
            max(worst, if contact.curved { astray.abs() } else { astray })
        })
    }
}
