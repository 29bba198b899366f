//! Writing a solved held step back: the balls' segments, the island that is left, and the event.

use super::{Scratch, drive};
use crate::engine::contacts::islands::Link;
use crate::engine::forces::heat;
use crate::engine::plan;
use crate::engine::resolution::Resolution;
use crate::engine::state::State;
use crate::laws::Plan;
use crate::math::min;
use crate::model::{EventKind, Motion, MotionState, Partner, Segment};
use crate::solver::contact::Contact;
use crate::solver::held::{BodyStep, SleepTimer, Step};
use crate::solver::incidence::{FEW_CONTACTS, Incidence};
use crate::solver::system::System;

/// Puts the gathered balls on the segments of `step`, lets go of those that need no holding, and keeps the rest
/// as an island.
pub fn commit(
    step: Step,
    sleep: SleepTimer,
    state: &mut State,
    scratch: &mut Scratch,
    out: &mut Resolution,
) {
    let Scratch { gatherer, stepper, former, incidence, .. } = scratch;
    let (system, asleep) = (&gatherer.system, sleep.is_asleep());
    former.clear();
    incidence.clear();
    for place in system.ball_places() {
        let (ball, own) = (system.ball_at(place), &stepper.steps[place]);
        let segment = if asleep {
            sleeping_segment(state, ball, own)
        } else {
            held_segment(state, ball, own, step.length)
        };
        former.push(state.bodies.segments.replace(ball, segment));
    }
    for (place, former) in system.ball_places().zip(&*former) {
        let (ball, own) = (system.ball_at(place), &stepper.steps[place]);
        let released = !own.loaded && release(state, (system, incidence), place, own, former);
        // A free ball that only came near is back on the very segment that it had.
        if former.held || !released {
            out.restarted.insert(ball);
        }
        state.contacts.islands.release(ball);
        if state.drift.is_kept && (former.held || !released) {
            state.drift.book(&state.bodies.balls[ball], former, &state.bodies.segment(ball));
        }
    }
    let mut supplied = 0.0;
    if system.has_drives() {
        let members = system.balls().iter().map(|body| body.index as usize);
        let lowest = members.filter(|&ball| state.bodies.segment(ball).held).min();
        let watts =
            system.contacts.iter().map(|contact| contact.load.push * contact.swell).sum::<f64>()
                / step.length;
        supplied = lowest
            .map_or(0.0, |ball| drive::book(state, system, out, ball, [system.swelling, watts]));
    }
    if state.keeps_heat {
        warm(state, system, former, out, supplied);
    }

    let segments = &state.bodies.segments;
    let is_held =
        |place: usize| place < system.first_ball || segments.view(system.ball_at(place)).held;
    let balls = system
        .ball_places()
        .filter(|&place| is_held(place))
        .map(|place| system.bodies[place].index);
    let lowest = balls.clone().min();
    if lowest.is_some() {
        let links =
            system.contacts.iter().filter(|c| is_held(c.a) && is_held(c.b)).map(|contact| Link {
                ball: system.bodies[contact.a].index,
                partner: contact.partner,
                force: contact.load.times(1.0 / step.length),
            });
        // Every tick that changes the field wakes an island, and one that is still calm sleeps on.
        let sleep = if asleep && !state.ticker.ticks() { SleepTimer::default() } else { sleep };
        state.contacts.islands.form(balls, links, step.next, sleep);
    }

    let kinds = [
        (step.jammed, EventKind::Jam),
        (asleep, EventKind::Sleep),
        (!step.jammed && !asleep, EventKind::Held),
    ];
    for (_, kind) in kinds.into_iter().filter(|&(happened, _)| happened) {
        let event = out.note(kind, lowest.unwrap_or(system.balls()[0].index) as usize);
        let support = system
            .contacts
            .iter()
            .find(|c| c.is_anchored(&system.bodies) && c.partner != Partner::Slate);
        event.partner = support.map(|contact| contact.partner);
        (event.contacts, event.sweeps, event.solver) =
            (system.contacts.len() as u32, system.sweeps, system.solver);
    }
}

fn sleeping_segment(state: &State, ball: usize, own: &BodyStep) -> Segment {
    let field = plan::field_at(state, ball, &Motion::at_rest(own.motion.position));
    Segment {
        held: true,
        field,
        ..Segment::still(state.bodies.now, own.motion.position, MotionState::Stationary)
    }
}

fn held_segment(state: &State, ball: usize, own: &BodyStep, length: f64) -> Segment {
    let (ball, settings) = (&state.bodies.balls[ball], &state.bodies.settings);
    let height = own.motion.position.z - ball.radius;
    // A ball that the step holds on the slate lands only if it sinks well into it.
    let slate_level = if height <= settings.skin() { settings.held_level(height) } else { 0.0 };
    let (plan, kind) =
        (Plan::new(own.acceleration, own.spin_rate, length), own.state(ball, settings, length));
    let segment = plan::segment(state, ball, own.motion, plan, kind, min(slate_level, height));
    Segment { held: true, field: state.bodies.space.along_axes(own.forcing.pull), ..segment }
}

/// Puts the ball at `place`, which carries no force, on a free segment, if it would then stay clear of its
/// neighbours for a step. Returns whether it did.
fn release(
    state: &mut State,
    (system, incidence): (&System, &mut Incidence),
    place: usize,
    own: &BodyStep,
    former: &Segment,
) -> bool {
    let ball = system.ball_at(place);
    let free = if former.held { plan::free_segment(state, ball, own.initial) } else { *former };
    if plan::is_dragged(state, &state.bodies.balls[ball], &free) {
        return false;
    }
    let held = state.bodies.segments.replace(ball, free);
    let stays_clear = |c: &Contact| state.bodies.stays_clear(system.ball_at(c.a), c.partner, c.gap);
    let is_clear = if system.contacts.len() <= FEW_CONTACTS {
        system.contacts.iter().filter(|c| c.a == place || c.b == place).all(stays_clear)
    } else {
        if incidence.is_empty() {
            incidence.list(system);
        }
        incidence.of(place).iter().map(|&row| &system.contacts[row]).all(stays_clear)
    };
    if !is_clear {
        state.bodies.segments.set(ball, held);
    }
    is_clear
}

/// Brings temperatures up to date for the `former` segments, and turns what the step's projection lost into
/// heat. It was `supplied` with so many joules.
fn warm(
    state: &mut State,
    system: &System,
    former: &[Segment],
    out: &mut Resolution,
    supplied: f64,
) {
    let mut lost = supplied;
    for (body, former) in system.balls().iter().zip(former) {
        let index = body.index as usize;
        if state.bodies.segments.of(index) != *former {
            heat::end_segment(state, out, index, former);
            let (ball, now) = (&state.bodies.balls[index], state.bodies.now);
            lost += ball.energy(&former.at(now)) - ball.energy(&state.bodies.motion(index));
        }
    }
    let takers = system
        .balls()
        .iter()
        .map(|body| body.index)
        .filter(|&ball| out.restarted.contains(ball as usize));
    heat::share(&state.world, &mut state.bodies, takers, lost);
}
