//! A set of bodies and the contacts among them: the input and the output of every solver.

use std::ops::Range;

use super::active_set::ActiveSet;
use super::body::Body;
use super::conjugate::Conjugate;
use super::contact::Contact;
use super::pile::Pile;
use super::tuning::SQUEEZING_SPEED;
use crate::math::{Vec3, ZERO, largest, max};
use crate::model::{Ball, Partner, Solver};

/// The place in [`System::bodies`] of the kinematic body that stands for all that is fixed.
pub const TABLE: usize = 0;

/// What a wall that can move gives the balls of a system.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Given {
    /// At once.
    pub impulse: Vec3,
    /// Through a held step, in which the wall has this `acceleration`.
    pub force: Vec3,
    pub acceleration: Vec3,
}

/// Bodies and their contacts. The buffers are kept from one event to the next.
#[derive(Clone, Debug)]
pub struct System {
    /// The table, any walls that move, and then the balls. A body's index here is its *place*.
    pub bodies: Vec<Body>,
    /// The place of the first ball.
    pub first_ball: usize,
    pub contacts: Vec<Contact>,
    /// The hardest method used so far.
    pub solver: Solver,
    /// Rounds of impacts, or sweeps, so far.
    pub sweeps: u32,
    /// Whether its balls keep to a plane.
    pub planar: bool,
    /// Whether its balls have no slate.
    pub is_bare: bool,
    /// For each wall that can move.
    pub given: Vec<Given>,
    /// Whether any ball of the world grows.
    pub grows: bool,
    /// The joules that growth gives in the projection that begins a held step.
    pub swelling: f64,
    pub(super) conjugate: Conjugate,
    pub(super) active_set: ActiveSet,
    pub(super) pile: Pile,
}

impl System {
    /// An empty system with room for `capacity` balls, and to solve for `together` at once.
    pub fn new(capacity: usize, together: usize) -> Self {
        let mut bodies = Vec::with_capacity(capacity + 1);
        bodies.push(Body::kinematic(ZERO));
        Self {
            bodies,
            first_ball: 1,
            contacts: Vec::with_capacity(4 * capacity + 2),
            solver: Solver::None,
            sweeps: 0,
            planar: false,
            is_bare: false,
            given: Vec::new(),
            grows: false,
            swelling: 0.0,
            conjugate: Conjugate::default(),
            active_set: ActiveSet::new(together),
            pile: Pile::default(),
        }
    }

    /// Empties it of all but the table, and adds these moving `walls`.
    #[inline]
    pub fn reset(&mut self, walls: impl Iterator<Item = Body>) {
        self.bodies.truncate(1);
        self.bodies.extend(walls);
        self.first_ball = self.bodies.len();
        self.given.clear();
        self.given.resize(self.first_ball - 1, Given::default());
        self.contacts.clear();
        (self.solver, self.sweeps) = (Solver::None, 0);
    }

    /// Whether a wall that can move, or growth, could act on it.
    #[inline]
    pub fn has_drives(&self) -> bool {
        self.first_ball > 1 || self.grows
    }

    /// Whether `contact` is with a wall that can move.
    #[inline]
    pub fn is_movable(&self, contact: &Contact) -> bool {
        (1..self.first_ball).contains(&contact.b)
    }

    /// The speed at which a wall or growth closes `contact`.
    #[inline]
    pub fn advance(&self, contact: &Contact) -> f64 {
        let wall =
            if self.is_movable(contact) { self.bodies[contact.b].motion.velocity } else { ZERO };
        wall.dot(&contact.normal) + contact.swell
    }

    /// Notes that the body at `place` has given an `impulse`, if it is a wall that can move.
    #[inline]
    pub(super) fn note_given(&mut self, place: usize, impulse: Vec3) {
        if let Some(given) = self.given.get_mut(place.wrapping_sub(1)) {
            given.impulse += impulse;
        }
    }

    /// Notes the load of each contact with a wall that can move, as an impulse.
    pub(super) fn note_loads_given(&mut self) {
        for row in 0..if self.given.is_empty() { 0 } else { self.contacts.len() } {
            let contact = &self.contacts[row];
            self.note_given(contact.b, contact.normal * contact.load.push + contact.load.friction);
        }
    }

    /// The place of a wall with which all the balls could move as one, and close no contact. If there is one, they
    /// are not being crushed.
    pub fn carrier(&self) -> Option<usize> {
        let anchors = || self.contacts.iter().filter(|contact| contact.is_anchored(&self.bodies));
        let velocity = |place: usize| self.bodies[place].motion.velocity;
        let carries = |&wall: &usize| {
            anchors().all(|c| {
                (velocity(wall) - velocity(c.b)).dot(&c.normal) >= -1e-12 * velocity(wall).norm()
            })
        };
        let touched =
            (1..self.first_ball).filter(|&wall| anchors().any(|contact| contact.b == wall));
        touched
            .chain([TABLE])
            .find(carries)
            .filter(|_| self.contacts.iter().all(|contact| contact.swell == 0.0))
    }

    /// Whether a solver has passed a real ball's `impulse` through a test particle. No solver can carry that across
    /// so great a ratio of masses. Fuzz case: `a-test-particle-in-a-rack`.
    #[inline]
    pub fn squeezes_test_particle(&self, impulse: impl Fn(&Contact) -> f64) -> bool {
        let is_test = |place: usize| self.bodies[place].mass == Ball::TEST_MASS;
        self.contacts.len() > 1
            && self.is_bare
            && self.contacts.iter().any(|own| {
                (is_test(own.a) || is_test(own.b))
                    && impulse(own) > SQUEEZING_SPEED * Ball::TEST_MASS
            })
    }

    /// Undoes an impact, and has the balls, which had these `velocities`, move as one: with a wall if they touch any,
    /// and otherwise with their momentum.
    pub fn jam(&mut self, velocities: impl Fn(usize) -> Vec3) {
        let mass: f64 = self.balls().iter().map(|body| body.mass).sum();
        let mean = self
            .balls()
            .iter()
            .map(|body| velocities(body.index as usize) * (body.mass / mass))
            .sum::<Vec3>();
        let is_anchored = self.contacts.iter().any(|contact| contact.is_anchored(&self.bodies));
        let wall = self.carrier().filter(|_| is_anchored).unwrap_or(TABLE);
        let velocity = if is_anchored { self.bodies[wall].motion.velocity } else { mean };
        self.given.fill(Given::default());
        self.note_given(wall, (velocity - mean) * mass);
        self.contacts.iter_mut().for_each(|contact| contact.impulse = 0.0);
        for body in &mut self.bodies[self.first_ball..] {
            (body.motion.velocity, body.motion.spin, body.changed) = (velocity, ZERO, true);
        }
    }

    /// The bodies that are balls.
    #[inline]
    pub fn balls(&self) -> &[Body] {
        &self.bodies[self.first_ball..]
    }

    #[inline]
    pub fn ball_places(&self) -> Range<usize> {
        self.first_ball..self.bodies.len()
    }

    /// The index in the world of the ball at `place`.
    #[inline]
    pub fn ball_at(&self, place: usize) -> usize {
        self.bodies[place].index as usize
    }

    /// The contacts with balls and walls, which leaves out those with the slate.
    #[inline]
    pub fn side_contacts(&self) -> impl Iterator<Item = &Contact> {
        self.contacts.iter().filter(|contact| contact.partner != Partner::Slate)
    }

    /// The fastest component of any centre's velocity.
    #[inline]
    pub fn top_speed(&self) -> f64 {
        self.balls().iter().fold(0.0, |top, body| max(top, largest(body.motion.velocity)))
    }

    /// Takes the vertical freedom from grounded balls that may not hop.
    pub(super) fn pin_to_cloth(&mut self, balls: &[Ball]) {
        for body in &mut self.bodies {
            if body.grounded && !balls[body.index as usize].physics.hop {
                (body.inv_mass.z, body.motion.velocity.z) = (0.0, 0.0);
            }
        }
        for contact in &mut self.contacts {
            contact.update_effective_mass(&self.bodies);
        }
    }
}
