//! A ball touches something: gather all that takes part, solve the impact, and start the balls again.

use super::gather::Reach;
use super::{Scratch, bath, drive, merge, nudge, shared, shatter, volley};
use crate::engine::bodies::Bodies;
use crate::engine::broad::BroadPhase;
use crate::engine::forces::ticker::Upset;
use crate::engine::resolution::Resolution;
use crate::engine::state::State;
use crate::math::{largest, max};
use crate::model::{Event, EventKind, Motion, Partner, Solver, Tier};
use crate::solver::body::Body;
use crate::solver::contact::Contact;
use crate::solver::impact::Rules;
use crate::solver::system::System;
use crate::solver::tuning::{LAST_BOUNCE, NUDGE_DEPTH};

/// How an impact was solved.
#[derive(Clone, Copy, Debug, Default)]
struct Solved {
    /// Whether the solver ran out of rounds, and made the bounces that were still due inelastic.
    jammed: bool,
    /// Whether slow contacts were left to the held step of their pile.
    deferred: bool,
}

/// Resolves the contact of `ball` with `partner`.
pub fn resolve(
    ball: usize,
    partner: Partner,
    state: &mut State,
    broad: &BroadPhase,
    scratch: &mut Scratch,
    out: &mut Resolution,
) {
    let is_settled = match partner {
        Partner::Ball(other) => merge::resolve([ball, other as usize], state, broad, out),
        Partner::Edge(_) if state.bodies.balls[ball].pinned => {
            out.to_stall
                .extend(is_touching(&state.bodies, ball, partner).then_some((ball, Some(partner))));
            drive::stall(state, out);
            if out.events.is_empty() {
                out.note(EventKind::Graze, ball).partner = Some(partner);
            }
            state.restart(out, ball, state.bodies.motion(ball));
            true
        }
        Partner::Edge(edge) => bath::hot_wall(ball, edge, state, out),
        _ => false,
    };
    if is_settled {
        return;
    }
    let solved = if volley::solve(ball, partner, state, broad, scratch) {
        out.is_volley = true;
        Solved { jammed: false, deferred: true }
    } else if gather_and_share(ball, partner, state, broad, scratch, out) {
        count_shared_impacts(state, &mut scratch.gatherer.system);
        Solved::default()
    } else if drive::is_driven(&state.bodies, &scratch.gatherer.system) {
        solve_driven(ball, partner, state, broad, scratch, out)
    } else {
        solve_rigid(ball, partner, state, scratch)
    };
    let system = &mut scratch.gatherer.system;
    let supplied = if system.has_drives() { drive::book_impact(state, system, out) } else { 0.0 };
    scratch.sweeps += u64::from(system.sweeps);
    let spends_loss = state.keeps_heat || state.world.fracture().is_some();
    let lost = if spends_loss { energy_lost(&state.bodies, system) + supplied } else { 0.0 };
    debug_assert!(
        state.own_laws.is_some() || !gains_energy(&state.bodies, system, supplied),
        "an impact made energy"
    );

    report_impacts(state, system, out, ball, partner);
    if solved.jammed {
        out.note(EventKind::Jam, ball);
    }
    // The ball whose entry fired always begins anew, so that this prediction is not made again.
    system.bodies[system.first_ball].changed = true;
    for body in system.balls().iter().filter(|body| body.changed) {
        let (ball, walls) = (body.index as usize, &system.bodies[1..system.first_ball]);
        if state.ticker.ticks() {
            out.jolt =
                max(out.jolt, (body.motion.velocity - state.bodies.motion(ball).velocity).norm());
        }
        state.restart(out, ball, without_rounding(&state.bodies, body, walls));
    }
    if state.ticker.ticks() {
        note_bounces(state, system);
    }
    find_lasting_contacts(state, system, solved.deferred, out);
    if spends_loss {
        shatter::spend_loss(state, system, out, lost);
    }
}

fn is_touching(bodies: &Bodies, ball: usize, partner: Partner) -> bool {
    bodies.gap(ball, bodies.position(ball), partner).0 <= bodies.settings.tolerance
}

/// [`solve_rigid`] where a wall or growth pushes. If that would crush the balls, it stalls, and they are solved again.
fn solve_driven(
    ball: usize,
    partner: Partner,
    state: &mut State,
    broad: &BroadPhase,
    scratch: &mut Scratch,
    out: &mut Resolution,
) -> Solved {
    loop {
        let speed = scratch.gatherer.system.top_speed();
        let solved = solve_rigid(ball, partner, state, scratch);
        let (system, settings) = (&scratch.gatherer.system, state.bodies.settings);
        if !drive::is_crushed(
            &state.bodies,
            system,
            out,
            [speed, if solved.deferred { settings.v_pile() } else { 0.0 }],
        ) {
            return solved;
        }
        drive::crush(system, out);
        drive::stall(state, out);
        scratch.gatherer.gather(&state.bodies, broad, ball, Reach::touching(&settings), |_| true);
    }
}

/// Fills the system with the bodies of an impact, and parts their overlaps.
///
/// Returns `true` if several contacts have shared the impact by Hertz's law, which solves it. Otherwise the
/// system holds the balls that touch, for [`solve_rigid`].
fn gather_and_share(
    ball: usize,
    partner: Partner,
    state: &mut State,
    broad: &BroadPhase,
    scratch: &mut Scratch,
    out: &mut Resolution,
) -> bool {
    let touching = Reach::touching(&state.bodies.settings);
    let shareable = shared::Blow::of(ball, partner, state, out);
    match shareable {
        Some(_) if partner == Partner::Slate => {
            // A landing is solved alone. If it drives the ball into another, that is a later impact.
            scratch.gatherer.gather(&state.bodies, broad, ball, Reach::SLATE_ONLY, |_| true);
            return false;
        }
        Some(impact) if impact.share(ball, state, broad, scratch) => return true,
        // Trying to share it has gathered the balls that touch.
        Some(_) => {}
        None => scratch.gatherer.gather(&state.bodies, broad, ball, touching, |_| true),
    }
    let deep = -NUDGE_DEPTH * state.bodies.settings.tolerance;
    if scratch.gatherer.system.contacts.iter().any(|contact| contact.gap < deep) {
        nudge::around(ball, state, broad, &mut scratch.gatherer, out);
        scratch.gatherer.gather(&state.bodies, broad, ball, touching, |_| true);
    }
    if shareable.is_some() {
        return false;
    }
    // A slow contact may be due at the same instant as a fast one that it touches.
    let system = &scratch.gatherer.system;
    let fast =
        system.side_contacts().filter(|contact| contact.opening(&system.bodies) < 0.0).find_map(
            |contact| shared::Blow::of(system.ball_at(contact.a), contact.partner, state, out),
        );
    fast.is_some_and(|impact| impact.share(ball, state, broad, scratch))
}

/// Solves the gathered balls as rigid bodies. Most impacts are lone ones, and take one round of this.
fn solve_rigid(ball: usize, partner: Partner, state: &State, scratch: &mut Scratch) -> Solved {
    let (Bodies { balls, settings, now, .. }, system) =
        (&state.bodies, &mut scratch.gatherer.system);
    let fastest = system.contacts.iter().fold(0.0, |most, c| max(most, -c.opening(&system.bodies)));
    for contact in &mut system.contacts {
        let (body, opening) = (&system.bodies[contact.a], contact.opening(&system.bodies));
        let ball = body.index as usize;
        contact.threshold = if state.world.fixed_threshold {
            settings.v_low
        } else if contact.restitution < 1.0 {
            // It is the rebound that must clear the tolerance.
            let least = state.bounce_threshold(ball, contact.partner, contact.normal);
            max(least / max(contact.restitution, f64::EPSILON), LAST_BOUNCE * fastest)
        } else {
            LAST_BOUNCE * fastest
        };
        // A ball that lies on the slate is not bouncing on it.
        if contact.restitution < 1.0 && (contact.partner != Partner::Slate || opening < 0.0) {
            contact.impacts = state.impacts(ball, contact.partner, *now, opening);
        }
    }
    let deferred = state.in_pile(ball, partner);
    let deferred_speed = if deferred { settings.v_pile() } else { 0.0 };
    let rules = Rules { balls, laws: state.laws(), settings, deferred_speed };
    let is_solved = scratch.cluster.resolve(system, rules);
    // Fuzz case: `a-test-particle-in-a-wedge`.
    let left = max(deferred_speed, settings.speed_noise(2.0 * system.top_speed()));
    let is_squeezed = system.squeezes_test_particle(|contact| {
        if contact.opening(&system.bodies) < -left { f64::INFINITY } else { contact.impulse }
    });
    // Contacts that all but oppose each other can take impulses so large that their rounding makes energy. Fuzz case:
    // `wedged-between-two-pins`.
    let is_wedged = system.solver != Solver::Lone
        && state.own_laws.is_none()
        && !system.has_drives()
        && gains_energy(&state.bodies, system, 0.0);
    if is_squeezed || is_wedged {
        system.jam(|ball| state.bodies.motion(ball).velocity);
    }
    Solved { jammed: !is_solved || is_squeezed || is_wedged, deferred }
}

/// Tells the ticker of each contact that took an impulse, so that the next kick can allow for it.
fn note_bounces(state: &mut State, system: &System) {
    for contact in system.side_contacts().filter(|contact| contact.impulse > 0.0) {
        let [a, b] = [contact.a, contact.b].map(|place| &system.bodies[place]);
        let bounced =
            contact.opening(&system.bodies) > state.bodies.settings.speed_noise(a.top_speed());
        state.ticker.note(Upset::Bounce {
            time: state.bodies.now,
            ball: a.index,
            other: (!b.is_kinematic()).then_some(b.index),
            normal: state.bodies.space.along_axes(contact.normal),
            restitution: if bounced { contact.restitution } else { 0.0 },
        });
    }
}

/// Counts one more impact, for the rate limiter, on each lossy contact that took an impulse.
fn count_shared_impacts(state: &State, system: &mut System) {
    for contact in system.contacts.iter_mut().filter(|c| c.restitution < 1.0 && c.impulse > 0.0) {
        let ball = system.bodies[contact.a].index as usize;
        let opening = state.bodies.relative_motion(ball, contact.partner).0.dot(&contact.normal);
        contact.impacts = state.impacts(ball, contact.partner, state.bodies.now, opening) + 1;
    }
}

/// The energy that the system just solved takes from its balls, which are still on their old segments. Those
/// that it leaves alone would only add their rounding. Fuzz case: `cold-ball-beside-a-top`.
fn energy_lost(bodies: &Bodies, system: &System) -> f64 {
    let losses = system.balls().iter().filter(|body| body.changed).map(|body| {
        let (index, ball) = (body.index as usize, &bodies.balls[body.index as usize]);
        ball.energy(&bodies.motion(index)) - ball.energy(&body.motion)
    });
    losses.sum()
}

/// Whether the system has gained more than rounding can explain, beyond what was `supplied`, with no
/// restitution above 1 that a test of the auditor has planted.
fn gains_energy(bodies: &Bodies, system: &System, supplied: f64) -> bool {
    let v_low = bodies.settings.v_low;
    let walls =
        system.bodies[..system.first_ball].iter().map(|wall| wall.top_speed()).fold(0.0, max);
    let sizes = system.balls().iter().map(|body| {
        bodies.balls[body.index as usize].energy(&body.motion).abs()
            + body.mass * (v_low * v_low + 1e-5 * walls * walls)
    });
    system.contacts.iter().all(|contact| contact.restitution <= 1.0)
        && -energy_lost(bodies, system) - supplied > 1e-9 * (sizes.sum::<f64>() + supplied.abs())
}

/// The motion of a ball, less any part of its velocity that is only the impact's rounding. However slowly one of the
/// `walls` moves, a ball must keep up with it. Fuzz cases: `residual-drift`, `carried-in-a-wedge-for-years`.
#[inline]
fn without_rounding(bodies: &Bodies, ball: &Body, walls: &[Body]) -> Motion {
    let (mut motion, former) = (ball.motion, bodies.segment(ball.index as usize).velocity);
    let noise = 0.1 * bodies.settings.speed_noise(largest(former));
    for (axis, part) in motion.velocity.iter_mut().enumerate() {
        if part.abs() <= noise && walls.iter().all(|wall| wall.motion.velocity[axis] == 0.0) {
            *part = 0.0;
        }
    }
    motion
}

/// Writes an event for each contact that took an impulse, and gives the limiter its count. If none did, the
/// predicted contact of `ball` with `partner` was a graze.
fn report_impacts(
    state: &mut State,
    system: &System,
    out: &mut Resolution,
    ball: usize,
    partner: Partner,
) {
    let (Bodies { now, settings, .. }, earlier) = (&state.bodies, out.events.len());
    let touches = |c: &Contact| c.partner != Partner::Slate && c.gap <= settings.tolerance;
    let contacts = system.contacts.iter().filter(|c| touches(c) || c.impulse > 0.0).count() as u32;
    for contact in system.contacts.iter().filter(|contact| contact.impulse > 0.0) {
        let ball = system.bodies[contact.a].index;
        if contact.impacts > 0 {
            state.contacts.limiter.set(
                ball,
                contact.partner,
                contact.impacts,
                *now,
                settings.window,
            );
        }
        let kind = match contact.partner {
            Partner::Ball(_) => EventKind::BallBall,
            Partner::Slate => EventKind::Slate,
            _ => EventKind::Cushion,
        };
        out.events.push(Event {
            partner: Some(contact.partner),
            impulse: contact.impulse,
            contacts,
            sweeps: system.sweeps,
            solver: system.solver,
            tier: Tier::after(contact.impacts),
            ..Event::new(*now, kind, Some(ball))
        });
    }
    if out.events.len() == earlier {
        out.note(EventKind::Graze, ball).partner = Some(partner);
    }
}

/// Lists for holding the balls whose contacts last: left alone, they would close again within one held step.
fn find_lasting_contacts(state: &State, system: &System, in_pile: bool, out: &mut Resolution) {
    let (bodies, settings) = (&state.bodies, state.bodies.held_settings());
    for contact in system.side_contacts().filter(|contact| contact.gap <= settings.tolerance) {
        let ball = system.ball_at(contact.a);
        if in_pile && state.contacts.islands.holds(ball, contact.partner) {
            // Its island is solved again in any case if either ball has changed.
            continue;
        }
        let (velocity, acceleration) = bodies.relative_motion(ball, contact.partner);
        let slow =
            velocity.dot(&contact.normal) - contact.swell <= 2.0 * settings.step * acceleration;
        // An edge in another's shadow has that one's normal, which says nothing of its own gap.
        let doubtful = matches!(contact.partner, Partner::Edge(_));
        if (slow || doubtful) && !bodies.stays_clear(ball, contact.partner, contact.gap) {
            out.to_hold.push(ball as u32);
        }
    }
}
