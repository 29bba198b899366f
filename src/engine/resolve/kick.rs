//! The second half of a tick: each ball takes its new pull and its kick, and begins a segment.

use crate::engine::bodies::Bodies;
use crate::engine::forces::heat;
use crate::engine::forces::pass::{Friction, Pass, SHARE};
use crate::engine::plan;
use crate::engine::resolution::Resolution;
use crate::engine::state::State;
use crate::laws::{StandardLaws, cloth};
use crate::math::{Vec3, ZERO, capped, max};
use crate::model::{Field, Motion, MotionState, Partner, Segment};
use crate::solver::tuning::LIMIT_REPEATS;

/// What a tick does to one ball.
#[derive(Clone, Copy)]
struct Kick<'a> {
    field: &'a Field,
    pull: Vec3,
    velocity: Vec3,
    /// N·m·s.
    angular_impulse: Vec3,
    /// Whether impacts and ticks have been taking turns at this instant.
    follows_impact: bool,
}

impl Kick<'_> {
    /// Replaces the `kept` pull of a ball on `segment`. Returns its motion now, and whether the segment can go on.
    #[inline]
    fn apply(
        self,
        state: &State,
        index: usize,
        segment: &Segment,
        kept: &mut Vec3,
    ) -> (Motion, bool) {
        let Self { field, pull: new, velocity, angular_impulse, follows_impact } = self;
        let ball = &state.bodies.balls[index];
        let old = if ball.pinned { new } else { std::mem::replace(kept, new) };
        let mut motion = state.bodies.motion_on(segment, ball.radius);
        if segment.horizon == state.bodies.now && !segment.held {
            cloth::conclude(ball.radius, &mut motion, segment.ending);
        }
        let unchanged = || {
            (velocity, angular_impulse) == (ZERO, ZERO)
                && plan::field_with(state, index, &motion, Some(new)) == segment.field
        };
        let lasts = segment.horizon == f64::INFINITY && segment.state == MotionState::Stationary;
        let steady = lasts && new == old && (ball.pinned || unchanged());
        // Fuzz case: `torn-while-asleep`.
        let asleep = segment.held && lasts;
        if !asleep && !ball.pinned {
            let space = state.bodies.space;
            let before = space.along_axes(motion.velocity);
            motion.velocity += velocity;
            if angular_impulse != ZERO && ball.turns() {
                motion.spin += angular_impulse / ball.inertia();
            }
            let (after, top) = (space.along_axes(motion.velocity), state.ticker.top_speed);
            // A ball that a wall has only just sent off must get away first. Fuzz case: `wall-over-the-speed-limit`.
            let escapes = || {
                let Bodies { walls, settings, now, .. } = &state.bodies;
                let (mut touches, reach) =
                    (false, settings.clearance(ball.radius) + settings.tolerance);
                walls.for_each_edge_near(motion.position, reach, *now, |edge| {
                    let wall = Partner::Edge(edge);
                    touches |= walls.is_moving(wall)
                        && state.bodies.gap(index, motion.position, wall).0 <= settings.tolerance;
                });
                touches && !segment.held
            };
            // So must one that the limit keeps sending back into another. Fuzz case: `impacts-over-the-speed-limit`.
            if after.norm_squared() > top * top && !follows_impact && !escapes() {
                // A body that was set going faster than light keeps its speed.
                let held = capped(after, field.speed_limit.unwrap_or(max(top, before.norm())));
                motion.velocity = (motion.velocity - after) + held;
            }
        }
        (motion, steady)
    }
}

/// Kicks every ball in play by what is in `pass`, after a step of `elapsed` seconds with so many `impacts`.
pub fn all(
    field: &Field,
    (elapsed, impacts): (f64, usize),
    state: &mut State,
    pass: &mut Pass,
    out: &mut Resolution,
) {
    let follows_impact = elapsed == 0.0 && impacts > 0 && out.repeats > LIMIT_REPEATS;
    let independent = state.own_laws.is_none()
        && !state.keeps_heat
        && !state.bodies.space.has_slate()
        && pass.friction.is_empty()
        && state.contacts.islands.is_empty();
    if independent && state.bodies.count() > SHARE {
        return in_parallel(field, follows_impact, state, pass, out);
    }
    state.drift.kicking = true;
    for ball in 0..state.bodies.count() {
        let segment = state.bodies.segment(ball);
        if !segment.state.in_play() {
            continue;
        }
        // Friction is summed over the step by the trapezium rule, as forces are.
        let [old, new]: [Friction; 2] = [&state.ticker.friction, &pass.friction]
            .map(|all| all.get(ball).copied().unwrap_or_default());
        let angular_impulse = (old.torque + new.torque) * (0.5 * elapsed);
        let lost = 0.5 * elapsed * (old.power + new.power);
        let kick = Kick {
            field,
            pull: pass.pulls[ball],
            velocity: pass.kicks[ball],
            angular_impulse,
            follows_impact,
        };
        let mut kept = state.ticker.pulls[ball];
        let (motion, steady) = kick.apply(state, ball, &segment, &mut kept);
        state.ticker.pulls[ball] = kept;
        state.drift.booked -= lost;
        state.drift.damped += lost.abs();
        let warms = state.keeps_heat && (lost != 0.0 || heat::is_exposed(state, ball));
        if !steady || warms {
            state.restart(out, ball, motion);
        }
        if warms {
            heat::warm(&state.world, &mut state.bodies, ball, lost);
        }
    }
    state.drift.kicking = false;
    state.ticker.friction.clone_from(&pass.friction);
}

/// Shares the kicks among threads, in a world where a ball's new segment affects nothing else.
fn in_parallel(
    field: &Field,
    follows_impact: bool,
    state: &mut State,
    pass: &mut Pass,
    out: &mut Resolution,
) {
    let mut segments = std::mem::take(state.bodies.segments.whole_mut());
    let mut pulls = std::mem::take(&mut state.ticker.pulls);
    pass.restarted.clear();
    pass.restarted.resize(segments.len(), false);
    let shares = (segments.chunks_mut(SHARE).zip(pulls.chunks_mut(SHARE)))
        .zip(pass.restarted.chunks_mut(SHARE))
        .enumerate();
    let (seen, new, kicks) = (&*state, &pass.pulls, &pass.kicks);
    pass.forces.share(shares, |(share, ((segments, pulls), restarted))| {
        for (place, segment) in segments.iter_mut().enumerate() {
            let ball = share * SHARE + place;
            if segment.state.in_play() {
                let kick = Kick {
                    field,
                    pull: new[ball],
                    velocity: kicks[ball],
                    angular_impulse: ZERO,
                    follows_impact,
                };
                let (motion, steady) = kick.apply(seen, ball, segment, &mut pulls[place]);
                if !steady {
                    *segment =
                        plan::pulled_segment(seen, &StandardLaws, ball, motion, Some(kick.pull));
                    restarted[place] = true;
                }
            }
        }
    });
    (*state.bodies.segments.whole_mut(), state.ticker.pulls) = (segments, pulls);
    for ball in (0..pass.restarted.len()).filter(|&ball| pass.restarted[ball]) {
        out.restarted.insert(ball);
    }
}
