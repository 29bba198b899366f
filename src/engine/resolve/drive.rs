//! Moving walls and growth: booking their work, and stalling them when they would crush what they push.
//!
//! Balls that lie still against each other are crushed when no velocities can open all their contacts. Balls that
//! bounce would never get so far, as they only hit ever more often. They count as jammed at a great pressure.

use std::sync::Arc;

use crate::engine::bodies::Bodies;
use crate::engine::resolution::{Disruption, Resolution};
use crate::engine::state::State;
use crate::engine::works::Gauge;
use crate::math::{ZERO, max};
use crate::model::{EventKind, Partner, Solid, Supplier, Supply, WallMotion};
use crate::solver::contact::Contact;
use crate::solver::system::{Given, System};
use crate::solver::tuning::{
    CRUSHING_SPEED, GAUGE_IMPULSE, GAUGE_WEIGHT, GROWTH_STEP, JAMMING_PRESSURE, WEDGED_SPEED,
};

/// Whether a wall that is moving, or growth, has a part in any contact of `system`.
#[inline]
pub fn is_driven(bodies: &Bodies, system: &System) -> bool {
    system.has_drives()
        && system.contacts.iter().any(|c| c.swell != 0.0 || bodies.walls.is_moving(c.partner))
}

/// Books what the walls have given `system`, and the joules and watts of its growth. Any power lasts as long as the
/// new segment of `ball`. Returns the joules in all.
pub fn book(
    state: &mut State,
    system: &System,
    out: &mut Resolution,
    ball: usize,
    [joules, watts]: [f64; 2],
) -> f64 {
    if system.balls().iter().all(|body| state.bodies.balls[body.index as usize].mass == 0.0) {
        return 0.0;
    }
    let first = out.supplies.len();
    for (drive, &Given { impulse, force, acceleration }) in (0..).zip(&system.given) {
        let velocity = state.bodies.walls.drives.0[drive as usize].velocity_at(out.time);
        let (watts, watts_per_second) = (force.dot(&velocity), force.dot(&acceleration));
        let supply = Supply::of(Supplier::Wall(drive), ball, impulse.dot(&velocity));
        if impulse != supply.impulse || force != supply.force {
            out.supplies.push(Supply { watts, watts_per_second, impulse, force, ..supply });
        }
    }
    if joules != 0.0 || watts != 0.0 {
        out.supplies.push(Supply { watts, ..Supply::of(Supplier::Growth, ball, joules) });
    }
    out.supplies[first..].iter().for_each(|&supply| state.works.running.begin(supply, out.time));
    out.supplies[first..].iter().map(|supply| supply.joules).sum()
}

/// Books the impact that `system` has taken, and lets the gauges feel it. Returns the joules that it was given.
pub fn book_impact(state: &mut State, system: &System, out: &mut Resolution) -> f64 {
    for contact in system.contacts.iter().filter(|contact| contact.impulse > 0.0) {
        for pusher in pushers(system, contact) {
            press(state, out, pusher, contact.impulse);
        }
    }
    let swelling = system.contacts.iter().map(|contact| contact.impulse * contact.swell).sum();
    book(state, system, out, system.ball_at(system.first_ball), [swelling, 0.0])
}

/// The wall that advances on `contact`, and the growth that closes it, each with the contact's ball.
fn pushers(
    system: &System,
    contact: &Contact,
) -> impl Iterator<Item = (usize, Option<Partner>)> + use<> {
    let ball = system.ball_at(contact.a);
    let wall = (system.advance(contact) > contact.swell).then_some((ball, Some(contact.partner)));
    wall.into_iter().chain((contact.swell > 0.0).then_some((ball, None)))
}

/// Lists for stalling all that pushes on `system`.
pub fn crush(system: &System, out: &mut Resolution) {
    out.to_stall.extend(system.contacts.iter().flat_map(|contact| pushers(system, contact)));
}

/// Whether an impact that has just been solved shows that `system` is being crushed. No ball was faster than `speed`
/// before it, and contacts that close at up to `deferred` are left to a held step.
pub fn is_crushed(
    bodies: &Bodies,
    system: &System,
    out: &Resolution,
    [speed, deferred]: [f64; 2],
) -> bool {
    let advance =
        system.contacts.iter().fold(0.0, |most, contact| max(most, system.advance(contact)));
    let closing = system
        .contacts
        .iter()
        .fold(0.0, |most, contact| max(most, -contact.opening(&system.bodies)));
    let noise = bodies.settings.speed_noise(system.top_speed());
    let is_stuck = closing > max(max(CRUSHING_SPEED * advance, deferred), noise);
    let is_wedged = system.top_speed() > WEDGED_SPEED * (speed + advance);
    let is_endless = 2 * out.repeats > 3 * Resolution::stall_limit(bodies.count());
    advance > 0.0 && (is_endless || ((is_stuck || is_wedged) && system.carrier().is_none()))
}

/// Adds an `impulse` to the gauge of a wall, or of growth, and lists that for stalling after two high readings.
pub fn press(
    state: &mut State,
    out: &mut Resolution,
    (ball, wall): (usize, Option<Partner>),
    impulse: f64,
) {
    let State { bodies, works, .. } = state;
    let drive = wall.and_then(|wall| bodies.walls.edge(wall)?.drive);
    let gauge =
        drive.map_or(&mut works.growth_gauge, |drive| &mut works.wall_gauges[drive as usize]);
    gauge.impulse += impulse;
    if gauge.impulse < gauge.wanted {
        return;
    }
    let advance = wall
        .and_then(|wall| bodies.walls.drive(wall))
        .map_or(0.0, |drive| drive.motion.top_speed());
    let (mut count, mut mass, mut momentum, mut weight, mut size) = (0.0, 0.0, 0.0, 0.0, 0.0);
    for index in
        (0..bodies.count()).filter(|&index| bodies.collides(index) && !bodies.balls[index].pinned)
    {
        let (own, segment) = (&bodies.balls[index], bodies.segment(index));
        let share = own.inertial_mass();
        // A point never fills any room. It counts as far smaller than its world, and far larger than the tolerance.
        let radius = if own.radius > 0.0 { own.radius } else { 1e6 * bodies.settings.tolerance };
        momentum += share * (segment.velocity_at(bodies.now).norm() + advance + own.growth);
        (count, mass, weight, size) = (
            count + 1.0,
            mass + share,
            weight + share * segment.field.norm(),
            size + share * radius,
        );
    }
    // A wall presses through so many layers of balls, and growth presses at each of them.
    let layers = libm::pow(count, 1.0 / bodies.space.axes() as f64);
    let impulse = gauge.impulse / if drive.is_some() { 1.0 } else { layers };
    let elapsed = bodies.now - gauge.since;
    let is_high = gauge.wanted > 0.0
        && 2.0 * size * layers * impulse > JAMMING_PRESSURE * momentum * momentum * elapsed
        && impulse > GAUGE_WEIGHT * weight * elapsed;
    if is_high && gauge.was_high {
        out.to_stall.push((ball, wall));
    }
    let wanted = GAUGE_IMPULSE * momentum * if drive.is_some() { 1.0 } else { layers };
    *gauge = Gauge { impulse: 0.0, since: bodies.now, wanted, was_high: is_high };
}

/// How much more a ball can grow within `partner`, if that is a hollow, or an arc that holds it as one does.
pub fn room_in_hollow(bodies: &Bodies, ball: usize, partner: Partner) -> Option<f64> {
    let round = match bodies.walls.edge(partner)?.solid {
        Solid::Hollow(round) => round,
        Solid::Arc(bow) if bow.is_wide => bow.circle,
        _ => return None,
    };
    let offset = bodies.walls.drive(partner).map_or(ZERO, |drive| drive.offset_at(bodies.now));
    let is_inside = round.beyond(bodies.position(ball) - offset).0 < 0.0;
    is_inside.then(|| round.radius - bodies.settings.clearance(bodies.radius(ball)))
}

/// Lists growth for stalling if a ball fills a hollow, or will soon be too large for its periodic box. Fuzz case:
/// `growing-to-fill-a-hollow`.
pub fn check_size(bodies: &Bodies, out: &mut Resolution) {
    let (least, skin) = (bodies.space.least_period(), bodies.settings.skin());
    let fills_hollow = |ball: usize| {
        let (mut fills, reach) = (false, bodies.radius(ball) + skin);
        bodies.walls.for_each_edge_near(bodies.position(ball), reach, bodies.now, |edge| {
            let room = room_in_hollow(bodies, ball, Partner::Edge(edge));
            fills |= room.is_some_and(|room| room <= bodies.settings.tolerance);
        });
        fills && bodies.collides(ball)
    };
    let is_too_large = |&ball: &usize| {
        bodies.balls[ball].growth != 0.0
            && (4.0 * ((1.0 + 2.0 * GROWTH_STEP) * bodies.radius(ball) + skin) >= least
                || fills_hollow(ball))
    };
    let ball = out.restarted.balls.iter().map(|&ball| ball as usize).find(is_too_large);
    out.to_stall.extend(ball.map(|ball| (ball, None)));
}

/// Stops all that is listed in `out.to_stall`, each with an event.
pub fn stall(state: &mut State, out: &mut Resolution) {
    for (ball, wall) in std::mem::take(&mut out.to_stall) {
        let bodies = &state.bodies;
        match wall.and_then(|wall| bodies.walls.edge(wall)?.drive) {
            Some(drive) if !bodies.walls.drives.0[drive as usize].motion.is_still() => {
                set_motion(state, out, drive as usize, WallMotion::default());
            }
            None if bodies.balls[ball].growth != 0.0
                || bodies.balls.iter().any(|own| own.growth != 0.0) =>
            {
                stop_growth(state, out);
            }
            _ => continue,
        }
        out.note(EventKind::Stall, ball).partner = wall;
    }
}

/// Gives a wall another `motion` from now on.
pub fn set_motion(state: &mut State, out: &mut Resolution, drive: usize, motion: WallMotion) {
    state.bodies.walls.drives.set(drive, motion, out.time);
    state.works.wall_gauges[drive] = Gauge::default();
    state.wake_all(out);
    out.disruption = Disruption::Everything;
}

fn stop_growth(state: &mut State, out: &mut Resolution) {
    for ball in 0..state.bodies.count() {
        if state.bodies.balls[ball].growth == 0.0 {
            continue;
        }
        let (in_play, motion) = (state.bodies.is_in_play(ball), state.bodies.motion(ball));
        if in_play {
            state.restart(out, ball, motion);
            state.bodies.grow(ball);
            Arc::make_mut(&mut state.bodies.balls)[ball].growth = 0.0;
            state.restart(out, ball, motion);
            // It may have been restarted already, and have taken a held step since.
            out.to_hold.extend(state.contacts.islands.of(ball).map(|_| ball as u32));
        }
    }
    state.works.growth_gauge = Gauge::default();
    out.disruption = Disruption::Everything;
}
