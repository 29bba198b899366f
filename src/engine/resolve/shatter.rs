//! Replacing a ball with its fragments.

use std::sync::Arc;

use crate::engine::forces::heat;
use crate::engine::forces::pass::View;
use crate::engine::resolution::Resolution;
use crate::engine::state::State;
use crate::laws::ball::normal_impulse;
use crate::laws::fracture::{self, Fragments};

use crate::math::random::Random;
use crate::model::{Ball, EventKind, Material, MotionState};
use crate::solver::contact::between;
use crate::solver::system::System;

/// The first of the random streams that belong to fracture. Each ball has its own.
const STREAMS: u64 = 1 << 48;

/// The share of an impact's loss with which fragments fly apart.
const BURST: f64 = 0.5;

/// Spends the energy `lost` in the impact of `system`: on the fragments of each ball that took more than its
/// integrity, and the rest as heat.
pub fn spend_loss(state: &mut State, system: &System, out: &mut Resolution, lost: f64) {
    let integrity =
        |ball: usize| state.bodies.balls.get(ball).and_then(|ball| ball.material().integrity);
    let mut overloaded: Vec<usize> = (system.contacts.iter())
        .flat_map(|contact| {
            [contact.a, contact.b].map(|place| (system.ball_at(place), contact.impulse))
        })
        .filter(|&(ball, impulse)| integrity(ball).is_some_and(|most| impulse > most))
        .map(|(ball, _)| ball)
        .collect();
    overloaded.sort_unstable();
    overloaded.dedup();
    let burst = if lost > 0.0 && !overloaded.is_empty() {
        BURST * lost / overloaded.len() as f64
    } else {
        0.0
    };
    let mut room = room(state);
    let broken: Vec<_> = (overloaded.into_iter())
        .filter_map(|ball| Some((ball, fragments(state, ball, burst)?)))
        .filter(|(_, made)| {
            room.checked_sub(made.motions.len()).inspect(|&left| room = left).is_some()
        })
        .collect();
    if state.keeps_heat {
        let takers = system.balls().iter().filter(|body| body.changed).map(|body| body.index);
        heat::share(&state.world, &mut state.bodies, takers, lost - burst * broken.len() as f64);
    }
    broken.into_iter().for_each(|(ball, fragments)| replace(state, out, ball, fragments));
}

/// Shatters each ball whose soft contact among `pairs` would give it more than its integrity. It breaks before it
/// can yield, so that impact is taken at once, as a rigid one is.
pub fn crush_soft_balls(state: &mut State, pairs: &[[usize; 2]], out: &mut Resolution) {
    for &pair in if state.world.fracture().is_some() { pairs } else { &[] } {
        let balls @ [a, b] = pair.map(|ball| &state.bodies.balls[ball]);
        let (mut motions, apart) = View::now(state).couple(pair);
        let (normal, mass) =
            (state.bodies.space.along_axes(apart).normalize(), 1.0 / (a.inv_mass() + b.inv_mass()));
        let (opening, e) =
            ((motions[0].velocity - motions[1].velocity).dot(&normal), between(a, b).0);
        let impulse = normal_impulse(opening, mass, e);
        let breaks = |&ball: &usize| {
            state.bodies.balls[ball].material().integrity.is_some_and(|most| impulse > most)
                && fragments(state, ball, 0.0).is_some_and(|made| made.motions.len() <= room(state))
        };
        let touch = apart.norm() < View::now(state).reach(pair)
            && pair.iter().all(|&ball| state.bodies.is_in_play(ball));
        let broken: Vec<usize> = pair.into_iter().filter(|ball| touch && breaks(ball)).collect();
        if broken.is_empty() {
            continue;
        }
        for (side, sign) in [1.0, -1.0].into_iter().enumerate() {
            motions[side].velocity += normal * (sign * impulse * balls[side].inv_mass());
        }
        let lost = 0.5 * mass * opening * opening * (1.0 - e * e);
        pair.into_iter().zip(motions).for_each(|(ball, motion)| state.restart(out, ball, motion));
        heat::share(
            &state.world,
            &mut state.bodies,
            pair.map(|ball| ball as u32).into_iter(),
            (1.0 - BURST) * lost,
        );
        broken
            .iter()
            .for_each(|&ball| in_place(state, out, ball, BURST * lost / broken.len() as f64));
    }
}

/// Shatters a ball where it is, unless a limit forbids it. Its fragments fly apart with `burst` joules.
pub fn in_place(state: &mut State, out: &mut Resolution, ball: usize, burst: f64) {
    if let Some(fragments) =
        fragments(state, ball, burst).filter(|made| made.motions.len() <= room(state))
    {
        replace(state, out, ball, fragments);
    }
}

/// How many more bodies may be made.
fn room(state: &State) -> usize {
    state
        .world
        .fracture()
        .map_or(0, |rules| rules.most_bodies as usize)
        .saturating_sub(state.bodies.count())
}

fn fragments(State { world, bodies, .. }: &State, ball: usize, burst: f64) -> Option<Fragments> {
    let mut random = Random::new(world.seed, STREAMS + ball as u64);
    fracture::shatter(
        &bodies.balls[ball],
        &bodies.motion(ball),
        burst,
        world.fracture()?,
        &mut random,
    )
}

fn replace(state: &mut State, out: &mut Resolution, index: usize, fragments: Fragments) {
    state.take_out(out, index, MotionState::Removed);
    out.note(EventKind::Shatter, index);
    let (parent, share) = (state.bodies.balls[index].clone(), 1.0 / fragments.motions.len() as f64);
    let integrity = parent.material().integrity.map(|whole| whole * share);
    let piece = Ball {
        radius: fragments.radius,
        mass: parent.mass * share,
        charge: parent.charge * share,
        moment: parent.moment * share,
        growth: 0.0,
        material: Some(Arc::new(Material { integrity, ..*parent.material() })),
        ..parent
    };
    for (number, motion) in (1..).zip(fragments.motions) {
        let mut id = format!("{}.{number}", piece.id);
        while state.roster.find(&state.bodies.balls, &id).is_some() {
            id.push('\'');
        }
        let fragment = state.bodies.push(Ball { id: id.into(), ..piece.clone() }, motion.position);
        state.ticker.pulls.extend(state.ticker.pull(index));
        state.make_room();
        out.change_balls(state.bodies.count());
        state.restart(out, fragment, motion);
    }
}
