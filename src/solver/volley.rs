//! A *volley*: the fast impacts that a pile is about to take, all at the instant of the first.
//!
//! Each impact has the pile's forces solved again, and thousands fall within a few steps as it lands. So those that
//! are imminent are taken together, across their small gaps. Each is a lone impact, and so makes no energy.

use std::collections::VecDeque;

use super::incidence::Incidence;
use super::lone;
use super::system::System;
use super::tuning::{VOLLEY_BOUNCES, VOLLEY_WINDOW};
use crate::laws::Laws;
use crate::model::{Ball, Settings, Solver};

/// Buffers for [`Volley::resolve`].
#[derive(Clone, Debug, Default)]
pub struct Volley {
    incidence: Incidence,
    /// The contacts that need a look, in turn, and whether each contact is among them.
    waiting: VecDeque<usize>,
    is_waiting: Vec<bool>,
}

/// Whether a `gap` that has this `opening` speed closes within a volley.
#[inline]
pub fn is_imminent(gap: f64, opening: f64, settings: &Settings) -> bool {
    gap <= settings.tolerance - opening * VOLLEY_WINDOW * settings.step
}

impl Volley {
    /// Gives the balls their velocities after the bounces, and each contact its impulse. Contacts that are slow, or
    /// have bounced too often, are left closing for the pile's next step to stop.
    pub fn resolve(
        &mut self,
        system: &mut System,
        balls: &[Ball],
        laws: &dyn Laws,
        settings: &Settings,
    ) {
        let slow = settings.v_pile();
        let is_due = |system: &System, row: usize| {
            let contact = &system.contacts[row];
            let opening = contact.opening(&system.bodies);
            opening < -slow
                && contact.impacts < VOLLEY_BOUNCES
                && is_imminent(contact.gap, opening, settings)
        };
        self.incidence.list(system);
        self.is_waiting.clear();
        self.is_waiting.extend((0..system.contacts.len()).map(|row| is_due(system, row)));
        self.waiting.extend((0..system.contacts.len()).filter(|&row| self.is_waiting[row]));
        while let Some(row) = self.waiting.pop_front() {
            self.is_waiting[row] = false;
            if !is_due(system, row) {
                continue;
            }
            let contact = &mut system.contacts[row];
            let (a, b, before) = (contact.a, contact.b, system.bodies[contact.a].motion.velocity);
            lone::bounce(contact, &mut system.bodies, balls, laws);
            system
                .note_given(b, (system.bodies[a].motion.velocity - before) * system.bodies[a].mass);
            system.sweeps += 1;
            for place in [a, b].into_iter().filter(|&place| place >= system.first_ball) {
                system.bodies[place].changed = true;
                for &next in self.incidence.of(place) {
                    if !std::mem::replace(&mut self.is_waiting[next], true) {
                        self.waiting.push_back(next);
                    }
                }
            }
        }
        system.solver = Solver::Volley;
    }
}
