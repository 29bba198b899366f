//! Stopping every contact of a system from closing, by the cheapest method that suits its size.

use super::body::Body;
use super::contact::Contact;
use super::system::System;
use super::tuning::Effort;
use crate::math::max;
use crate::model::Solver;

/// Sweeps `relax` over the contacts until no speed changes by more than `enough`. Returns how many
/// sweeps that took, at most `most`.
#[inline]
pub fn sweep(
    bodies: &mut [Body],
    contacts: &mut [Contact],
    most: u32,
    enough: f64,
    relax: impl Fn(&mut Contact, &mut [Body]) -> f64,
) -> u32 {
    for done in 1..=most {
        if contacts.iter_mut().fold(0.0, |change, contact| max(change, relax(contact, bodies)))
            <= enough
        {
            return done;
        }
    }
    most
}

impl System {
    /// Whether some contact falls short of its target by more than `noise`.
    pub(super) fn closing(&self, noise: f64) -> bool {
        self.contacts.iter().any(|contact| contact.target - contact.opening(&self.bodies) > noise)
    }

    /// Adds the least normal impulses that bring every contact to its target. Neither method can raise
    /// the kinetic energy, even if it stops early.
    pub(super) fn project(&mut self, effort: Effort, noise: f64) {
        if !self.closing(noise) {
            return;
        }
        if self.balls().len() <= effort.exact_balls {
            self.active_set.project(&mut self.bodies, &mut self.contacts, noise);
            self.solver = Solver::Exact;
        } else if self.is_pile() {
            self.project_pile(effort.sweeps, noise);
        } else {
            sweep(&mut self.bodies, &mut self.contacts, effort.sweeps, noise, Contact::relax_push);
            self.solver = self.solver.max(Solver::Sweeps);
        }
    }
}
