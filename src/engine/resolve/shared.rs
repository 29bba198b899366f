//! A *shared* impact: one whose squeeze lasts long enough to reach other balls or cushions, as in a rack. This
//! finds what it can reach, for the solver in `solver/hertz`.

use std::cell::LazyCell;

use super::Scratch;
use super::gather::{Candidate, Gatherer, Reach};
use crate::engine::bodies::Bodies;
use crate::engine::broad::BroadPhase;
use crate::engine::resolution::Resolution;
use crate::engine::state::State;
use crate::laws::{self, Laws, StandardLaws};
use crate::math::{Vec3, max, min};
use crate::model::{Ball, Partner, Tier};
use crate::solver::body::Body;
use crate::solver::contact::Contact;
use crate::solver::hertz::{Onset, Spring, farthest_reach};
use crate::solver::lone;
use crate::solver::system::System;
use crate::solver::tuning::{
    HERTZ_ADVANCES, HERTZ_REPEATS, HERTZ_SEARCHES, HERTZ_SPEED, HERTZ_TRAVEL,
};

/// An impact of a ball on its partner that others may share.
#[derive(Clone, Copy, Debug)]
pub struct Blow {
    ball: usize,
    partner: Partner,
    onset: Onset,
}

impl Blow {
    /// `None` if it is slow, or collapsing, or if either ball's model is rigid.
    #[inline]
    pub fn of(ball: usize, partner: Partner, state: &State, out: &Resolution) -> Option<Self> {
        let bodies = &state.bodies;
        let shares = |ball: usize| bodies.balls[ball].physics.impact_model.shares_impacts();
        let other = if let Partner::Ball(other) = partner { other as usize } else { ball };
        let is_driven = bodies.walls.drive(partner).is_some() || bodies.swell(ball, partner) != 0.0;
        if !(shares(ball) && shares(other)) || is_driven || out.repeats > HERTZ_REPEATS {
            return None;
        }
        let normal = bodies.gap(ball, bodies.space.wrap(bodies.position(ball)), partner).1;
        let velocity = bodies.relative_motion(ball, partner).0;
        let closing = -velocity.dot(&normal);
        let impacts = state.impacts(ball, partner, bodies.now, closing);
        // On cloth `v_low` is the table's own, and a slower squeeze is lost in the cloth's friction.
        let slow = if bodies.space.has_slate() {
            bodies.settings.v_low
        } else {
            state.bounce_threshold(ball, partner, normal)
        };
        (closing > slow && Tier::after(impacts + 1) == Tier::Normal).then(|| Self {
            ball,
            partner,
            onset: Onset { closing, speed: velocity.norm() },
        })
    }

    /// Gathers all that is within its reach, from ball `first` outwards, and solves that by Hertz's law.
    /// Returns `false` if no second contact takes part; the system then holds the touching balls, unsolved.
    pub fn share(
        self,
        first: usize,
        state: &State,
        broad: &BroadPhase,
        scratch: &mut Scratch,
    ) -> bool {
        let (bodies, Scratch { gatherer, hertz, .. }) = (&state.bodies, scratch);
        self.gather_within_reach(first, bodies, broad, gatherer);
        let system = &mut gatherer.system;
        if system.side_contacts().count() < 2 {
            return false;
        }
        let meeting =
            |ball, contact: &Contact, velocity| meeting_normal(bodies, ball, contact, velocity);
        let is_standard =
            state.own_laws.as_deref().is_none_or(|laws| are_standard(laws, system, &bodies.balls));
        if is_standard
            && suit_springs(system, &bodies.balls, self.onset)
            && hertz.resolve(system, &bodies.balls, self.onset, meeting)
        {
            return true;
        }
        gatherer.gather(bodies, broad, first, Reach::touching(&bodies.settings), |_| true);
        false
    }

    /// Takes in each gap that the balls could cross while the impact lasts.
    fn gather_within_reach(
        self,
        first: usize,
        bodies: &Bodies,
        broad: &BroadPhase,
        gatherer: &mut Gatherer,
    ) {
        let (Self { ball, partner, onset }, tolerance) = (self, bodies.settings.tolerance);
        let duration = |ball, partner, closing| {
            Spring::new(&bodies.balls, ball, partner, 1.0, onset.speed).duration(closing)
        };
        let other = if let Partner::Ball(other) = partner { other as usize } else { ball };
        let radius = max(bodies.balls[ball].radius, bodies.balls[other].radius);
        let reach = Reach { sides: max(HERTZ_TRAVEL * radius, tolerance), slate: 0.0 };
        // Most impacts have nothing near them, and never need their duration.
        let own_duration = LazyCell::new(|| duration(ball, partner, onset.closing));
        let (mut fastest, mut longest) = (onset.closing, 0.0);
        for _ in 0..HERTZ_SEARCHES {
            gatherer.gather(
                bodies,
                broad,
                first,
                reach,
                |&Candidate { ball, partner, gap, normal }| {
                    let travel = || {
                        let closing = -bodies.relative_motion(ball, partner).0.dot(&normal);
                        max(*own_duration, longest) * (closing + HERTZ_SPEED * fastest)
                    };
                    gap <= tolerance
                        || gap
                            <= min(
                                farthest_reach(&bodies.balls, &bodies.balls[ball], partner),
                                travel(),
                            )
                },
            );
            let system = &gatherer.system;
            if system.side_contacts().count() < 2 {
                return;
            }
            let before = HERTZ_SPEED * fastest * max(*own_duration, longest);
            for contact in system.side_contacts() {
                fastest = max(fastest, -contact.opening(&system.bodies));
                if !matches!(contact.partner, Partner::Ball(_)) {
                    longest =
                        max(longest, duration(system.ball_at(contact.a), contact.partner, fastest));
                }
            }
            // `HERTZ_SPEED` has a margin, so a reach that has grown by under a tenth needs no new search.
            if HERTZ_SPEED * fastest * max(*own_duration, longest) <= 1.1 * before {
                return;
            }
        }
    }
}

/// Whether the springs can take `system`: its balls are uniform spheres, and nothing drives them. If so, a restitution
/// that depends on speed is given its value at the `onset`.
fn suit_springs(system: &mut System, balls: &[Ball], onset: Onset) -> bool {
    let is_plain =
        |body: &Body| body.give == 3.5 && balls[body.index as usize].physics.e_tangential == 0.0;
    if !system.balls().iter().all(is_plain)
        || system.contacts.iter().any(|contact| system.is_movable(contact))
    {
        return false;
    }
    for contact in &mut system.contacts {
        contact.restitution = contact.restitution_at(onset.closing, &system.bodies, balls);
    }
    true
}

/// Whether a program's own `laws` give each contact of `system` the built-in rebound, which the springs
/// reproduce. One that it has replaced must not be passed over, so its impacts are taken in turn.
fn are_standard(laws: &dyn Laws, system: &System, balls: &[Ball]) -> bool {
    system.side_contacts().all(|contact @ &Contact { normal, restitution, friction, .. }| {
        let mut first = system.bodies[contact.a];
        first.motion.velocity -= normal * (1.0 + contact.opening(&system.bodies).abs());
        let (pair, impact) = (
            [&first, &system.bodies[contact.b]],
            laws::Impact { normal, restitution, friction, e_tangential: 0.0 },
        );
        let rebound = |laws| lone::rebound(pair, contact.partner, &impact, balls, laws);
        rebound(laws) == rebound(&StandardLaws)
    })
}

/// The normal that `contact` has when its gap closes, if its first `ball` goes straight on at a relative
/// `velocity`. `None` if it would miss.
fn meeting_normal(bodies: &Bodies, ball: usize, contact: &Contact, velocity: Vec3) -> Option<Vec3> {
    let tolerance = bodies.settings.tolerance;
    let (mut gap, mut normal) = (contact.gap, contact.normal);
    if gap <= tolerance {
        return Some(normal);
    }
    let mut position = bodies.motion(ball).position;
    for _ in 0..HERTZ_ADVANCES {
        let closing = -velocity.dot(&normal);
        if closing <= 0.0 {
            return None;
        }
        position += velocity * (gap / closing);
        (gap, normal) = bodies.gap(ball, position, contact.partner);
        if gap <= tolerance {
            return Some(normal);
        }
    }
    None
}
