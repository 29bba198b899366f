//! The conjugate sweeps of [`pile`](super::pile), for the piles that it cannot pack: those in three dimensions, and
//! those whose balls differ in their inertia factors.

use super::body::Body;
use super::contact::{Contact, Load};
use super::system::System;
use crate::math::{Vec3, max};
use crate::model::Solver;

/// Buffers for [`System::relax_conjugately`].
#[derive(Clone, Debug, Default)]
pub struct Conjugate {
    /// For each contact, the direction in which its load is being changed.
    loads: Vec<Load>,
    /// For each body, its velocity and spin before the latest sweep, and what those directions do to them.
    before: Vec<[Vec3; 2]>,
    directions: Vec<[Vec3; 2]>,
    /// The bodies and the loads as they were, for a projection that must be undone.
    kept: (Vec<Body>, Vec<Load>),
}

impl Load {
    fn plus(&self, other: &Self) -> Self {
        Self {
            push: self.push + other.push,
            friction: self.friction + other.friction,
            couple: self.couple + other.couple,
        }
    }
}

impl System {
    /// Brings the contacts of a pile to their targets, without friction. Unless something drives the pile, that
    /// never raises its kinetic energy.
    pub(super) fn project_pile(&mut self, most: u32, enough: f64) {
        if self.is_packable() {
            return self.relax_pile::<false>(most, enough, |_| 0.0);
        }
        let (mut bodies, mut loads) = std::mem::take(&mut self.conjugate.kept);
        bodies.clone_from(&self.bodies);
        loads.clear();
        loads.extend(self.contacts.iter().map(|contact| contact.load));
        self.relax_conjugately(most, enough, |_, contact, bodies| contact.relax_push(bodies));
        if self.has_gained(
            bodies.iter().zip(&self.bodies).map(|(old, new)| (old, new.motion.velocity)),
            |row| self.contacts[row].load.push - loads[row].push,
        ) {
            self.bodies.clone_from(&bodies);
            self.contacts.iter_mut().zip(&loads).for_each(|(contact, load)| contact.load = *load);
        }
        self.conjugate.kept = (bodies, loads);
    }

    /// Whether bodies that take new velocities gain more energy than walls and growth supply, when each contact
    /// gives this further `push`.
    pub(super) fn has_gained<'a>(
        &self,
        changes: impl Iterator<Item = (&'a Body, Vec3)>,
        push: impl Fn(usize) -> f64,
    ) -> bool {
        let gain = changes.map(|(body, new)| {
            body.mass * (new - body.motion.velocity).dot(&(new + body.motion.velocity))
        });
        let rows = self.contacts.iter().enumerate().filter(|_| self.has_drives());
        gain.sum::<f64>()
            > 2.0 * rows.map(|(row, contact)| push(row) * self.advance(contact)).sum::<f64>()
    }

    /// Sweeps `relax` over the contacts, each with its index, until no speed changes by more than `enough`, or for
    /// `most` sweeps.
    pub(super) fn relax_conjugately(
        &mut self,
        most: u32,
        enough: f64,
        relax: impl Fn(usize, &mut Contact, &mut [Body]) -> f64,
    ) {
        let Self {
            bodies, contacts, conjugate: Conjugate { loads, before, directions, .. }, ..
        } = self;
        let rates = |body: &Body| [body.motion.velocity, body.motion.spin];
        loads.clear();
        loads.resize(contacts.len(), Load::default());
        before.clear();
        before.extend(bodies.iter().map(rates));
        directions.clear();
        directions.resize(bodies.len(), Default::default());
        self.solver = self.solver.max(Solver::Sweeps);
        let (mut beta, mut last) = (0.0, 0.0);
        for done in 1..=most {
            let (mut largest, mut squares) = (0.0, 0.0);
            for (row, (contact, direction)) in contacts.iter_mut().zip(&mut *loads).enumerate() {
                let step = direction.times(beta);
                let old = contact.load.plus(&step);
                contact.load = old;
                let speed = relax(row, contact, bodies);
                *direction = step.plus(&contact.load.plus(&old.times(-1.0)));
                largest = max(largest, speed);
                squares += speed * speed * contact.effective_mass;
            }
            self.sweeps += 1;
            if largest <= enough || done == most {
                return;
            }
            let next = if squares < last { squares / last } else { 0.0 };
            for ((body, before), direction) in
                bodies.iter_mut().zip(&mut *before).zip(&mut *directions)
            {
                *direction = [0, 1].map(|k| direction[k] * beta + (rates(body)[k] - before[k]));
                body.motion.velocity += direction[0] * next;
                body.motion.spin += direction[1] * next;
                *before = rates(body);
            }
            (beta, last) = (next, squares);
        }
    }
}
