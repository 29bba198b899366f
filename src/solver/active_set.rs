//! The exact projection of velocities onto those that close no contact.
//!
//! Sweeps need about as many passes as the mass ratio to carry an impulse through a light ball. This
//! is the dual active-set method of Goldfarb and Idnani (1983), which does not. It works on rows scaled
//! by the square root of inverse mass and keeps them orthogonal, so a ratio of 1e6 costs three digits.

use super::body::Body;
use super::contact::Contact;
use super::system::TABLE;
use super::tuning::{DEPENDENT_SHARE, ROUTINE};
use crate::math::{Vec3, max};

/// Buffers for [`ActiveSet::project`].
#[derive(Clone, Debug)]
pub struct ActiveSet {
    /// The unit of inverse mass: 1 or ½, so that doubling every mass changes no bit of a square root.
    unit: f64,
    /// The square root of each body's inverse mass.
    scale: Vec<Vec3>,
    /// The contacts being kept at their targets, and the impulse that each has been given.
    active: Vec<(usize, f64)>,
    /// Contacts that rounding has made impossible to improve.
    stuck: Vec<usize>,
    /// An orthonormal basis of the active rows, one vector per body in each.
    basis: Vec<Vec3>,
    /// The active rows in that basis: a packed triangle, whose row k has k + 1 entries.
    triangle: Vec<f64>,
    /// The part of the entering row that the basis does not span, and its coordinates in the basis.
    remainder: Vec<Vec3>,
    coordinates: Vec<f64>,
    /// How fast each active impulse falls as the entering one grows.
    trade: Vec<f64>,
}

impl ActiveSet {
    pub fn new(capacity: usize) -> Self {
        let bodies = if capacity == 0 { 0 } else { capacity.min(ROUTINE.exact_balls) + 1 };
        let rows = 3 * bodies;
        Self {
            unit: 1.0,
            scale: Vec::with_capacity(bodies),
            active: Vec::with_capacity(rows),
            stuck: Vec::with_capacity(rows),
            basis: Vec::with_capacity(rows * bodies),
            triangle: Vec::with_capacity(rows * (rows + 1) / 2),
            remainder: Vec::with_capacity(bodies),
            coordinates: Vec::with_capacity(rows),
            trade: Vec::with_capacity(rows),
        }
    }

    /// Adds the least impulses that bring every contact within `noise` of its target, or above it.
    /// If the budget runs out, or they cannot all be met, some contacts are left short.
    pub fn project(&mut self, bodies: &mut [Body], contacts: &mut [Contact], noise: f64) {
        self.scale.clear();
        let exponent = bodies
            .iter()
            .find(|body| !body.is_kinematic())
            .map_or(0, |body| libm::ilogb(body.inv_mass.x));
        self.unit = if exponent % 2 == 0 { 1.0 } else { 0.5 };
        self.scale.extend(bodies.iter().map(|body| (body.inv_mass / self.unit).map(f64::sqrt)));
        self.active.clear();
        self.stuck.clear();
        self.truncate(0);
        for _ in 0..16 + 4 * contacts.len() {
            let mut worst = (noise, None);
            for (row, contact) in contacts.iter().enumerate() {
                let shortfall = contact.target - contact.opening(bodies);
                if shortfall > worst.0 && contact.effective_mass > 0.0 && !self.has(row) {
                    worst = (shortfall, Some(row));
                }
            }
            let Some(row) = worst.1 else { break };
            self.enter(row, bodies, contacts);
        }
        for &(row, impulse) in &self.active {
            contacts[row].load.push += impulse;
        }
    }

    fn has(&self, row: usize) -> bool {
        self.active.iter().any(|&(other, _)| other == row) || self.stuck.contains(&row)
    }

    /// Raises one contact to its target, letting go of each active contact whose impulse falls to zero.
    fn enter(&mut self, row: usize, bodies: &mut [Body], contacts: &mut [Contact]) {
        let contact = contacts[row];
        let mut impulse = 0.0;
        // Each pass but the last lets go of an active contact.
        loop {
            let spare = self.orthogonalise(&contact);
            let independent =
                spare * self.unit * contact.effective_mass > DEPENDENT_SHARE * DEPENDENT_SHARE;
            let shortfall = max(0.0, contact.target - contact.opening(bodies));
            let full = if independent { shortfall / (spare * self.unit) } else { f64::INFINITY };
            let (step, leaving) = self.longest_step(full);
            if step == f64::INFINITY {
                contacts[row].load.push += impulse;
                self.stuck.push(row);
                return;
            }
            if independent {
                for ((body, part), scale) in bodies.iter_mut().zip(&self.remainder).zip(&self.scale)
                {
                    body.motion.velocity += part.component_mul(scale) * (step * self.unit);
                }
            }
            for ((_, given), trade) in self.active.iter_mut().zip(&self.trade) {
                *given = max(0.0, *given - step * trade);
            }
            impulse += step;
            let Some(leaving) = leaving else {
                self.active.push((row, impulse));
                self.extend(spare);
                return;
            };
            self.active.remove(leaving);
            self.truncate(leaving);
            for place in leaving..self.active.len() {
                let spare = self.orthogonalise(&contacts[self.active[place].0]);
                self.extend(spare);
            }
        }
    }

    /// Splits a contact's row into `coordinates` and `remainder`, and returns the latter's squared length.
    fn orthogonalise(&mut self, contact: &Contact) -> f64 {
        let width = self.scale.len();
        self.remainder.clear();
        self.remainder.resize(width, Vec3::zeros());
        self.remainder[contact.a] = contact.normal.component_mul(&self.scale[contact.a]);
        if contact.b != TABLE {
            self.remainder[contact.b] = -contact.normal.component_mul(&self.scale[contact.b]);
        }
        self.coordinates.clear();
        self.coordinates.resize(self.basis.len() / width, 0.0);
        // The second pass of Gram-Schmidt removes what the first one's rounding left.
        for _ in 0..2 {
            for (unit, coordinate) in self.basis.chunks_exact(width).zip(&mut self.coordinates) {
                let along: f64 = unit.iter().zip(&self.remainder).map(|(u, r)| u.dot(r)).sum();
                if along != 0.0 {
                    self.remainder.iter_mut().zip(unit).for_each(|(r, u)| *r -= u * along);
                    *coordinate += along;
                }
            }
        }
        self.remainder.iter().map(Vec3::norm_squared).sum()
    }

    /// How far the entering impulse can grow, up to `full`, and which active contact stops it sooner.
    fn longest_step(&mut self, full: f64) -> (f64, Option<usize>) {
        self.trade.clone_from(&self.coordinates);
        let mut longest = (full, None);
        for place in (0..self.trade.len()).rev() {
            let row = &self.triangle[place * (place + 1) / 2..][..=place];
            let trade = self.trade[place] / row[place];
            self.trade[place] = trade;
            self.trade
                .iter_mut()
                .zip(&row[..place])
                .for_each(|(earlier, entry)| *earlier -= entry * trade);
            if trade > DEPENDENT_SHARE && self.active[place].1 / trade < longest.0 {
                longest = (self.active[place].1 / trade, Some(place));
            }
        }
        longest
    }

    fn extend(&mut self, spare: f64) {
        let length = spare.sqrt();
        self.basis.extend(self.remainder.iter().map(|part| part / length));
        self.triangle.extend_from_slice(&self.coordinates);
        self.triangle.push(length);
    }

    fn truncate(&mut self, rows: usize) {
        self.basis.truncate(rows * self.scale.len());
        self.triangle.truncate(rows * (rows + 1) / 2);
    }
}
