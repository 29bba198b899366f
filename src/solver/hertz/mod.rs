//! Impacts that overlap in time.
//!
//! A real impact lasts about 0.3 ms and squeezes the balls by more than the gaps in a rack. So this solver
//! follows every contact's spring through the impact, by leapfrog steps, and keeps only the velocities and
//! spins. No ball moves, and no time passes in the run.
//!
//! Each spring, by itself, gives the closed form of its lone impact. So the result passes into that of
//! pairs in turn as the gaps grow.

mod link;
mod spring;

pub use spring::{Spring, farthest_reach};

use super::cloth::Cloth;
use super::contact::Contact;
use super::system::System;
use super::tuning::{HERTZ_CORRECTION, HERTZ_END_SPEED, HERTZ_STEPS, HERTZ_STEPS_PER_CONTACT};
use crate::laws::cushion::Sphere;
use crate::math::{Vec3, max, min};
use crate::model::{Ball, Partner, Solver};
use link::{Kick, Link, Mover, Stage};

/// The impact that begins a squeeze.
#[derive(Clone, Copy, Debug)]
pub struct Onset {
    /// Its speed along the normal.
    pub closing: f64,
    /// Its balls' whole relative speed.
    pub speed: f64,
}

/// Buffers for [`Hertz::resolve`].
#[derive(Clone, Debug)]
pub struct Hertz {
    /// One for each of the system's bodies.
    movers: Vec<Mover>,
    cloths: Vec<Cloth>,
    /// One for each of its contacts but those with the slate.
    links: Vec<Link>,
    /// The links that are squeezed in this step, and their kicks.
    squeezed: Vec<usize>,
    kicks: Vec<Kick>,
    /// While this is present, the forces of the latest impact are kept in it.
    #[cfg(feature = "window")]
    pub trace: Option<Trace>,
}

/// The forces of a shared impact, step by step.
#[cfg(feature = "window")]
#[derive(Clone, Debug, Default)]
pub struct Trace {
    /// Each contact's ball and partner.
    pub contacts: Vec<(usize, Partner)>,
    /// The seconds since the impact began, and each contact's normal force then, in newtons.
    pub steps: Vec<(f64, Vec<f64>)>,
}

impl Hertz {
    /// Has room for `capacity` balls.
    pub fn new(capacity: usize) -> Self {
        Self {
            movers: Vec::with_capacity(2 * capacity),
            cloths: Vec::with_capacity(2 * capacity),
            links: Vec::with_capacity(3 * capacity),
            squeezed: Vec::with_capacity(3 * capacity),
            kicks: Vec::with_capacity(3 * capacity),
            #[cfg(feature = "window")]
            trace: None,
        }
    }

    /// Gives the balls their motions after the impact, and each contact its impulse.
    ///
    /// `meeting` gives the normal that a contact has when its gap closes at a relative velocity, or `None`
    /// if its surfaces would pass each other.
    ///
    /// Returns `false`, and leaves the balls as they were, if only one contact took part or the steps ran
    /// out. The rigid solver must then take the impact.
    pub fn resolve(
        &mut self,
        system: &mut System,
        balls: &[Ball],
        onset: Onset,
        meeting: impl Fn(usize, &Contact, Vec3) -> Option<Vec3>,
    ) -> bool {
        self.prepare(system, balls, onset);
        let negligible = HERTZ_END_SPEED * onset.closing;
        let mut step = None;
        for steps in 0..HERTZ_STEPS + HERTZ_STEPS_PER_CONTACT * self.links.len() {
            for link in &mut self.links {
                link.closing = -link.velocity(&self.movers).dot(&link.normal);
            }
            let Some(longest) = step.or_else(|| self.skip_to_next_touch(negligible)) else {
                return self.conclude(system, balls, steps);
            };
            let drift = self.begin_squeezes(system, balls, longest, &meeting);
            step = self.advance(system, drift, negligible);
            #[cfg(feature = "window")]
            self.keep_forces(system, steps, drift);
        }
        false
    }

    /// Adds the step with this `number`, which has taken `drift` seconds, to any trace. Moments in which nothing is
    /// squeezed are left out.
    #[cfg(feature = "window")]
    #[inline]
    fn keep_forces(&mut self, system: &System, number: usize, drift: f64) {
        let Some(trace) = &mut self.trace else { return };
        if number == 0 {
            let named = |link: &Link| (system.ball_at(link.a), system.contacts[link.row].partner);
            trace.contacts = self.links.iter().map(named).collect();
            trace.steps = vec![(0.0, vec![0.0; self.links.len()])];
        }
        let forces =
            self.links.iter().map(|link| if link.squeeze > 0.0 { link.force } else { 0.0 });
        let time = trace.steps.last().map_or(0.0, |(time, _)| time + drift);
        trace.steps.push((time, forces.collect()));
    }

    fn prepare(&mut self, system: &System, balls: &[Ball], onset: Onset) {
        self.movers.clear();
        self.movers.extend(system.bodies.iter().map(|body| Mover {
            motion: Sphere {
                velocity: body.motion.velocity,
                turning: body.motion.spin * body.radius,
            },
            inv_mass: body.inv_mass.x,
            load: 0.0,
            sunk: 0.0,
            sinking: 0.0,
        }));
        self.cloths.clear();
        self.cloths.extend(system.bodies.iter().map(|body| Cloth::under(body, balls)));
        self.links.clear();
        for (row, contact) in system.contacts.iter().enumerate() {
            let (ball, partner) = (system.bodies[contact.a].index as usize, contact.partner);
            if partner != Partner::Slate {
                let spring = Spring::new(balls, ball, partner, contact.restitution, onset.speed);
                self.links.push(Link::new(row, contact, spring));
            }
        }
    }

    /// Passes over a moment in which nothing is squeezed. Returns the step for the contact that ends it, or
    /// `None` if the impact is over: no contact that has taken part is closing again.
    fn skip_to_next_touch(&mut self, negligible: f64) -> Option<f64> {
        let closing = |link: &&Link| link.closing > negligible && link.stage != Stage::Passing;
        let has_begun = self.links.iter().any(|link| link.stage == Stage::Touched);
        if has_begun && !self.links.iter().filter(closing).any(|l| l.stage == Stage::Touched) {
            return None;
        }
        let wait = |link: &Link| max(0.0, -link.squeeze) / link.closing;
        let first = self.links.iter().filter(closing).min_by(|a, b| wait(a).total_cmp(&wait(b)))?;
        let (wait, step) =
            (wait(first), first.spring.step_on_touching(first.closing, f64::INFINITY));
        for link in &mut self.links {
            link.squeeze = min(0.0, link.squeeze + link.closing * wait);
        }
        Some(step)
    }

    /// Readies the contacts whose gaps close within `step`. Returns the step that suits them all.
    fn begin_squeezes(
        &mut self,
        system: &mut System,
        balls: &[Ball],
        step: f64,
        meeting: &impl Fn(usize, &Contact, Vec3) -> Option<Vec3>,
    ) -> f64 {
        let mut shortest = step;
        for link in &mut self.links {
            if link.squeeze > 0.0 || link.squeeze + link.closing * step <= 0.0 {
                continue;
            }
            let contact = &mut system.contacts[link.row];
            let (body, velocity) = (&system.bodies[contact.a], link.velocity(&self.movers));
            if link.stage != Stage::Touched {
                let Some(normal) = meeting(body.index as usize, contact, velocity) else {
                    (link.stage, link.squeeze, link.closing) = (Stage::Passing, 0.0, 0.0);
                    continue;
                };
                contact.normal = normal;
                Cloth::press(&mut self.cloths, contact, &system.bodies, balls);
            }
            let late = -link.squeeze / (link.closing * step);
            link.touch(contact, (body, &balls[body.index as usize]), &self.movers, late);
            link.closing = -velocity.dot(&link.normal);
            if link.closing > 0.0 {
                shortest = link.spring.step_on_touching(link.closing, shortest);
            }
        }
        shortest
    }

    /// One leapfrog step: the gaps drift, and the springs kick. Returns the length for the next, or `None`
    /// if nothing that matters is squeezed.
    fn advance(&mut self, system: &System, drift: f64, negligible: f64) -> Option<f64> {
        let (mut next, mut matters) = (drift, false);
        self.squeezed.clear();
        for (place, link) in self.links.iter_mut().enumerate() {
            let was_squeezed = link.squeeze > 0.0;
            link.squeeze = link.spring.squeezed(link.squeeze, link.closing * drift);
            if link.squeeze > 0.0 {
                link.force = link.spring.force(link.squeeze, &mut next);
                matters |= link.closing > negligible
                    || link.force * link.squeeze * link.spring.inv_mass > negligible * negligible;
                for body in [link.a, link.b] {
                    self.movers[body].load += link.force * self.movers[body].inv_mass;
                }
                self.squeezed.push(place);
            } else if was_squeezed {
                link.normal = system.contacts[link.row].normal;
            }
        }
        let span = 0.5 * (drift + next);
        self.kicks.clear();
        for &place in &self.squeezed {
            self.kicks.push(self.links[place].kick(&self.movers, drift, span));
        }
        for (&place, kick) in self.squeezed.iter().zip(&self.kicks) {
            for (body, sign) in [(self.links[place].a, 1.0), (self.links[place].b, -1.0)] {
                let Mover { motion, inv_mass, .. } = &mut self.movers[body];
                motion.velocity += kick.linear * (sign * *inv_mass);
                motion.turning += kick.angular * *inv_mass;
            }
        }
        for (mover, cloth) in self.movers.iter_mut().zip(&mut self.cloths) {
            mover.sinking = cloth.absorb(&mut mover.motion.velocity.z);
            mover.sunk += mover.sinking;
            mover.load = 0.0;
        }
        matters.then_some(next)
    }

    /// Gives the system its results, if more than one contact took part.
    ///
    /// With Δ their effect, the energy after α·Δ is a parabola in α. The impulses are scaled to where it
    /// is back at its first value if they would raise it, or if nothing in the impact can lose any.
    fn conclude(&self, system: &mut System, balls: &[Ball], steps: usize) -> bool {
        let pushed = || self.links.iter().filter(|link| link.impulse > 0.0);
        if pushed().count() < 2 {
            return false;
        }
        let (mut linear, mut quadratic) = (0.0, 0.0);
        for (body, Mover { motion, .. }) in system.bodies.iter().zip(&self.movers) {
            let (velocity, turning) = (body.motion.velocity, body.motion.spin * body.radius);
            let (pushed, turned) = (motion.velocity - velocity, motion.turning - turning);
            linear += body.mass * (velocity.dot(&pushed) + 0.4 * turning.dot(&turned));
            quadratic += 0.5 * body.mass * (pushed.norm_squared() + 0.4 * turned.norm_squared());
        }
        let is_elastic = |contact: &Contact| contact.restitution == 1.0 && contact.friction == 0.0;
        let lossless = pushed().all(|link| is_elastic(&system.contacts[link.row]))
            && self.movers.iter().all(|mover| mover.sunk == 0.0);
        let level = -linear / quadratic;
        let scale = if lossless { level } else { min(level, 1.0) };
        if !(1.0 - HERTZ_CORRECTION..=1.0 + HERTZ_CORRECTION).contains(&scale) {
            return false;
        }
        for link in pushed() {
            system.contacts[link.row].impulse = scale * link.impulse;
            (system.bodies[link.a].changed, system.bodies[link.b].changed) = (true, true);
        }
        for (body, mover) in system.bodies.iter_mut().zip(&self.movers).skip(system.first_ball) {
            let motion = &mut body.motion;
            motion.velocity += (mover.motion.velocity - motion.velocity) * scale;
            motion.spin +=
                (mover.motion.turning - motion.spin * body.radius) * (scale / body.radius);
            body.forbid_hop(balls);
        }
        (system.solver, system.sweeps) = (Solver::Hertz, steps as u32);
        true
    }
}
