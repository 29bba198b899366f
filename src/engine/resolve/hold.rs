//! Holding the contacts that last. A ball that keeps pushing another cannot be followed bounce by bounce, so
//! such balls form an *island*, which moves by *held steps* of constant force.

use super::gather::{Candidate, Gatherer, Reach};
use super::{Scratch, drive, held_step};
use crate::engine::bodies::Bodies;
use crate::engine::broad::BroadPhase;
use crate::engine::forces::heat;
use crate::engine::plan;
use crate::engine::resolution::Resolution;
use crate::engine::state::State;
use crate::math::{Vec3, max, min};
use crate::model::{EventKind, Partner, Settings, Tier};
use crate::solver::held::{Forcing, Scenery, SleepTimer, Span};
use crate::solver::system::System;
use crate::solver::tuning::{
    BORROWED_LIFT, CALM_SPEED, CURVE_STEP, ENERGY_RIPPLE, SAME_LENGTH, SHORT_STEP, SWING_ERROR,
    SWING_STEP, VOLLEY_WINDOW,
};
use crate::solver::volley;

/// Gives a new step to the island around each ball in `out.to_hold`, and to every island that one of those
/// disturbs.
#[inline]
pub fn resolve(state: &mut State, broad: &BroadPhase, scratch: &mut Scratch, out: &mut Resolution) {
    if out.to_hold.is_empty() {
        return;
    }
    let disturbed =
        out.events.iter().any(|event| !matches!(event.kind, EventKind::Nudge | EventKind::Tick));
    // The list grows as islands join and split.
    let mut next = 0;
    while let Some(&ball) = out.to_hold.get(next) {
        next += 1;
        if !scratch.gatherer.is_done(ball as usize) {
            step_island(ball as usize, disturbed, state, broad, scratch, out);
        }
    }
    scratch.gatherer.forget_done();
    out.to_hold.clear();
    if state.keeps_heat {
        heat::pool(state, out);
    }
    state.contacts.islands.free_retired();
    debug_assert!(
        out.restarted.balls.iter().map(|&ball| ball as usize).all(|ball| {
            state.bodies.segment(ball).held == state.contacts.islands.of(ball).is_some()
        }),
        "a ball is held just when it is in an island"
    );
}

/// Forms the island around a ball and gives it one step. It is `disturbed` if an impact or a command has come
/// between this step and the last.
fn step_island(
    ball: usize,
    disturbed: bool,
    state: &mut State,
    broad: &BroadPhase,
    scratch: &mut Scratch,
    out: &mut Resolution,
) {
    let Scratch { gatherer, stepper, .. } = scratch;
    gather_island(ball, disturbed, state, broad, gatherer, out);
    let system = &mut gatherer.system;

    // The islands that these balls were in pass on their length of step, their sleep timer and their forces.
    let (mut last_length, mut sleep) = (f64::INFINITY, None::<SleepTimer>);
    for body in system.balls() {
        if let Some(island) = state.contacts.islands.of(body.index as usize) {
            last_length = min(last_length, island.step);
            sleep = Some(island.sleep.with(sleep.unwrap_or(island.sleep)));
            let retired = state.contacts.islands.retire(body.index as usize);
            out.to_hold.extend_from_slice(retired);
            if let Some(&lowest) = retired.first().filter(|_| system.has_drives()) {
                end_supplies(lowest, state, out);
            }
        }
    }
    if system.side_contacts().next().is_none() && let_go(ball, state, out) {
        return;
    }
    for contact in &mut system.contacts {
        let link =
            state.contacts.islands.link(system.bodies[contact.a].index as usize, contact.partner);
        contact.last_force = link.map(|link| link.force).unwrap_or_default();
    }

    let (bodies, usual) = (&state.bodies, state.bodies.held_settings());
    let (is_driven, longest) =
        (drive::is_driven(bodies, system), longest_step(state, system, usual.step));
    let settings = &Settings { step: min(usual.step, longest), ..usual };
    stepper.prepare(system, &bodies.balls, settings, is_driven, |ball| Forcing {
        pull: plan::free_fall(state, ball),
        last_acceleration: bodies.segment(ball).acceleration,
        last_spin_rate: bodies.segment(ball).spin_rate,
    });

    let step = if out.repeats > Resolution::stall_limit(bodies.count()) {
        stepper.jam(system, settings, bodies)
    } else {
        let short = SHORT_STEP * settings.step;
        let length = if disturbed && system.is_pile() && state.driven {
            VOLLEY_WINDOW * settings.step
        } else if disturbed || last_length == f64::INFINITY {
            settings.step
        } else {
            min(max(last_length, short), longest)
        };
        // A step that would end just before the tick runs on to it, and the tick cuts it there.
        let cut = (state.ticker.time - bodies.now) * (1.0 + 1e-9);
        let length = if max(cut, short) < SAME_LENGTH * length { max(cut, short) } else { length };
        let rattles = disturbed
            && !system.is_pile()
            && system.side_contacts().any(|contact| contact.restitution >= 1.0);
        let span = Span { length, cut, follows_volley: out.is_volley, rattles };
        stepper.step(system, settings, span, bodies)
    };
    if step.crushed {
        drive::crush(system, out);
    }
    scratch.sweeps += u64::from(system.sweeps);
    held_step::commit(step, sleep.unwrap_or_default().after(step.activity), state, scratch, out);
}

/// Ends the work of walls and growth on the island whose lowest ball this is.
fn end_supplies(ball: u32, state: &mut State, out: &mut Resolution) {
    let joules: f64 =
        state.works.running.end(ball, out.time).map(|(supply, span)| supply.over(span)).sum();
    if state.keeps_heat {
        out.pending_heat.resize(state.bodies.count(), 0.0);
        out.pending_heat[ball as usize] += joules;
    }
    // A stall has the islands of this very resolution solved again.
    for supply in out.supplies.iter_mut().filter(|supply| supply.ball == ball) {
        (supply.watts, supply.watts_per_second, supply.force) = (0.0, 0.0, Vec3::zeros());
    }
}

/// The longest held step that a parabola can follow the walls of `system` through, where the `usual` one is this.
fn longest_step(state @ State { bodies, .. }: &State, system: &System, usual: f64) -> f64 {
    let (mut longest, tolerance) = (f64::INFINITY, bodies.settings.tolerance);
    for contact in &system.contacts {
        let Some(edge) = bodies.walls.edge(contact.partner) else { continue };
        let drive = bodies.walls.drive(contact.partner).copied().unwrap_or_default();
        let rate = drive.motion.angular_frequency();
        if rate > 0.0 {
            // The parabola to a swing's right place strays by a fortieth of its jerk times the cube of the step.
            let jerk = drive.motion.top_acceleration() * rate;
            longest = min(
                longest,
                min(libm::cbrt(40.0 * SWING_ERROR * tolerance / jerk), SWING_STEP / rate),
            );
        }
        if contact.swell > 0.0
            && let Some(room) =
                drive::room_in_hollow(bodies, system.ball_at(contact.a), contact.partner)
        {
            longest = min(longest, max(room - 0.5 * tolerance, 0.5 * tolerance) / contact.swell);
        }
        if contact.curved {
            // Along a parabola's chord of a curve the speed dips, which must stay within what the checks allow.
            let (ball, motion) = (system.ball_at(contact.a), system.bodies[contact.a].motion);
            let velocity = motion.velocity - drive.velocity_at(bodies.now);
            let turning =
                edge.solid.centripetal(motion.position - drive.offset_at(bodies.now), velocity);
            let pull = plan::free_fall(state, ball).norm();
            let dip = 0.5
                * (BORROWED_LIFT * pull * tolerance
                    + 0.5 * ENERGY_RIPPLE * velocity.norm_squared());
            longest = min(
                longest,
                max((8.0 * dip / (turning * (turning + pull))).sqrt(), usual * CURVE_STEP),
            );
        }
    }
    max(longest, 1024.0 * f64::EPSILON * bodies.now)
}

impl Scenery for Bodies {
    fn gap(&self, ball: u32, partner: Partner, position: Vec3, delay: f64) -> (f64, Vec3) {
        let (time, height) = (self.now + delay, self.space.rail_height(&self.balls[ball as usize]));
        let (distance, normal) = self.walls.distance(partner, position, height, time);
        (distance - self.settings.clearance(self.radius_at(ball as usize, time)), normal)
    }

    fn acceleration(&self, place: usize, h: f64) -> Vec3 {
        // That is the acceleration a third of the way through, but for terms of the second order.
        self.walls.drives.0[place - 1].acceleration_at(self.now + h / 3.0)
    }
}

/// Takes in every slow contact within the skin. A fast one is left to be an ordinary impact, unless the
/// island's own step set it closing, or the rate limiter has ended its bounces.
fn gather_island(
    first: usize,
    disturbed: bool,
    state: &State,
    broad: &BroadPhase,
    gatherer: &mut Gatherer,
    out: &Resolution,
) {
    let (State { bodies, contacts, .. }, settings) = (state, &state.bodies.settings);
    let is_free = bodies.is_in_play(first) && !bodies.balls[first].pinned;
    let reach = Reach::all_round(if is_free { settings.skin() } else { f64::NEG_INFINITY });
    let is_hit = |ball: usize| disturbed && out.restarted.contains(ball);
    gatherer.gather_once(
        bodies,
        broad,
        first,
        reach,
        |&Candidate { ball, partner, gap, normal }| {
            let (velocity, acceleration) = bodies.relative_motion(ball, partner);
            let opening = velocity.dot(&normal) - bodies.swell(ball, partner);
            let slow =
                || max(state.bounce_threshold(ball, partner, normal), CALM_SPEED * settings.v_low);
            if opening >= 0.0 || opening >= -slow() {
                let may_return = opening <= settings.v_low + 2.0 * settings.step * acceleration;
                return may_return
                    || gap <= settings.tolerance
                    || contacts.islands.holds(ball, partner);
            }
            let is_left = out.is_volley && volley::is_imminent(gap, opening, settings);
            if (is_left || opening >= -settings.v_pile())
                && state.in_pile(ball, partner)
                && bodies.restitution(ball, partner) < 1.0
            {
                return true;
            }
            let hit =
                is_hit(ball) || matches!(partner, Partner::Ball(other) if is_hit(other as usize));
            (!hit && contacts.islands.holds(ball, partner))
                || Tier::after(state.impacts(ball, partner, bodies.now, opening)) == Tier::Held
        },
    );
}

/// Lets go of a ball that touches nothing but the slate, unless a field drags it over that.
fn let_go(ball: usize, state: &mut State, out: &mut Resolution) -> bool {
    let former = state.bodies.segments.of(ball);
    let free = if former.held {
        plan::free_segment(state, ball, state.bodies.motion(ball))
    } else {
        former
    };
    if plan::is_dragged(state, &state.bodies.balls[ball], &free) {
        return false;
    }
    state.contacts.islands.release(ball);
    if former.held {
        state.begin_segment(out, ball, free);
    }
    true
}
