//! A tick: forces are worked out, and each ball takes the kick that its parabola has left out.

use super::{Scratch, kick, nudge, shatter};
use crate::engine::broad::BroadPhase;
use crate::engine::forces::pass::{self, Friction, Pass, View};
use crate::engine::forces::ticker::{Ticker, Upset};
use crate::engine::resolution::{Disruption, Resolution};
use crate::engine::state::State;
use crate::field::tide;
use crate::math::{ZERO, min};
use crate::model::{Error, Event, EventKind, Field, MotionState};

/// Resolves the tick that is due now. After an error the run cannot go on.
pub fn resolve(
    field: &Field,
    state: &mut State,
    broad: &BroadPhase,
    scratch: &mut Scratch,
    out: &mut Resolution,
) -> Result<(), Error> {
    let now = state.ticker.time;
    state.bodies.check_walls(now)?;
    out.events.push(Event::new(now, EventKind::Tick, None));
    let elapsed = state.ticker.advance();
    if field.fixed_step().is_some() && state.ticker.time <= now {
        return Err(Error::Numeric(format!(
            "at time {now:?} the clock can no longer tell ticks {:?} s apart; end the run sooner",
            field.step
        )));
    }
    cull_and_nudge(field, state, broad, scratch, out);
    pass::snap_bonds(state, out);
    let Scratch { pass, control, .. } = scratch;
    let impacts =
        state.ticker.upsets.iter().filter(|upset| matches!(upset, Upset::Bounce { .. })).count();
    pass.prepare(state, broad, field);
    if state.ticker.is_planned() {
        end_planned_step(state, pass);
        control.begin(state, &pass.kicks);
        let view = View::of(state, now, &control.starts);
        pass.run(View { places: Some(&control.places), ..view }, field)?;
        if impacts > 0 {
            // The impacts have only just changed the power of damping, so the step was not taken at its new value.
            let watts = |all: &[Friction]| all.iter().map(|own| own.power).sum::<f64>();
            state.drift.booked +=
                0.5 * elapsed * (watts(&pass.friction) - watts(&state.ticker.friction));
        }
    } else {
        let jumped = state.ticker.pace.as_ref().is_some_and(|pace| pace.jumped);
        let steady = if jumped { 0.0 } else { elapsed };
        pass.run(View { lag: 0.5 * steady, ..View::now(state) }, field)?;
        end_verlet_step(steady, state, pass);
        if field.fixed_step().is_none() {
            control.begin(state, &pass.kicks);
        }
    }
    match field.fixed_step() {
        Some(step) => pass.check_bounded(&state.bodies, step)?,
        None => control.choose((state, field), pass, (elapsed, impacts))?,
    }
    state.ticker.last = now;
    kick::all(field, (elapsed, impacts), state, pass, out);
    shatter::crush_soft_balls(state, &pass.soft_pairs, out);
    tear(field, state, pass, out);
    if out.restarted.balls.is_empty()
        && !pass::is_time_dependent(&state.world)
        && !state.is_stirred()
    {
        state.ticker.pause();
    }
    // The broad phase does not know of fragments yet.
    if state.drift.is_kept && out.disruption == Disruption::None {
        state.drift = state.drift.after_tick(state, broad, pass);
    }
    Ok(())
}

/// Finds Verlet's kicks: half the step times the change of the pull.
fn end_verlet_step(elapsed: f64, State { bodies, ticker, .. }: &mut State, pass: &mut Pass) {
    let (now, new) = (bodies.now, &pass.pulls);
    let whole = |ticker: &Ticker, ball: usize| (new[ball] - ticker.pulls[ball]) * (0.5 * elapsed);
    let share = |time: f64| 1.0 - min((now - time) / elapsed, 1.0);
    ticker.find_kicks(
        &bodies.balls,
        whole,
        |time| if elapsed > 0.0 { share(time) } else { 1.0 },
        &mut pass.kicks,
    );
}

/// Finds the kicks of a step of high order. If it was cut short, they are those of the cubic through its ends.
fn end_planned_step(State { bodies, ticker, .. }: &mut State, pass: &mut Pass) {
    let whole = |ticker: &Ticker, ball: usize| {
        let Some(pace) = &ticker.pace else { return ZERO };
        let done = (bodies.now - ticker.last) / (pace.end - ticker.last);
        let defect = pace.defects.get(ball).copied().unwrap_or_default();
        defect * (done * (3.0 * done - 2.0))
    };
    ticker.find_kicks(&bodies.balls, whole, |_| 1.0, &mut pass.kicks);
}

/// Culls the balls that are too far out, and parts the overlaps of islands whose steps end here.
fn cull_and_nudge(
    field: &Field,
    state: &mut State,
    broad: &BroadPhase,
    scratch: &mut Scratch,
    out: &mut Resolution,
) {
    if field.cull_radius.is_none() && state.contacts.islands.is_empty() {
        return;
    }
    for ball in 0..state.bodies.count() {
        let State { bodies, contacts, .. } = &*state;
        let beyond = |radius: f64| bodies.space.along_axes(bodies.position(ball)).norm() > radius;
        let leads_island =
            || contacts.islands.of(ball).is_some_and(|island| island.balls[0] as usize == ball);
        if bodies.is_in_play(ball) && field.cull_radius.is_some_and(beyond) {
            state.take_out(out, ball, MotionState::Removed);
            out.note(EventKind::Cull, ball);
        } else if bodies.segment(ball).horizon == bodies.now && leads_island() {
            nudge::island(ball, state, broad, &mut scratch.gatherer, out);
        }
    }
}

/// Shatters the balls that tides overcome.
fn tear(
    field: &Field,
    state: &mut State,
    Pass { sources, others, .. }: &mut Pass,
    out: &mut Resolution,
) {
    let Some(gravity) = field.gravity.filter(|_| state.world.sandbox.yielding) else { return };
    tide::find_raisers(sources, others);
    for (index, source) in sources.iter().enumerate() {
        let (ball, raisers) =
            (&state.bodies.balls[index], others.iter().map(|&other| &sources[other]));
        if !ball.pinned
            && state.bodies.is_in_play(index)
            && tide::tears(&gravity, (ball, source), raisers)
        {
            shatter::in_place(state, out, index, 0.0);
        }
    }
}
