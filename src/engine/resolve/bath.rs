//! Giving a ball a velocity at random, as a hot wall or the thermostat does.

use crate::engine::bodies::Bodies;
use crate::engine::forces::ticker::Upset;
use crate::engine::resolution::Resolution;
use crate::engine::state::State;
use crate::math::random::Random;
use crate::math::{Vec3, ZERO, max, tangential};
use crate::model::{Event, EventKind, Motion, Partner, Solver, Supplier, Supply};
use crate::solver::tuning::HOT_REPEATS;

/// The first of the random streams that belong to hot walls. Each ball has its own.
const WALL_STREAMS: u64 = 1 << 52;

/// Andersen's thermostat (1980): one ball, chosen at random, takes a velocity from Maxwell's distribution.
pub fn thermostat(state: &mut State, out: &mut Resolution) {
    let State { world, bodies, works, .. } = state;
    works.baths += 1;
    let mut random = works.schedule_bath(world, bodies.count(), bodies.now);
    let ball = random.below(bodies.count());
    let (kt, exists) = (world.thermostat().map(|own| own.kt), ball < bodies.count());
    let Some(kt) = kt.filter(|_| exists && is_free(state, ball)) else {
        return out.events.push(Event::new(out.time, EventKind::Thermostat, None));
    };
    let bodies = &state.bodies;
    let velocity = random.gaussian(bodies.space.axes()) * (kt / bodies.balls[ball].mass).sqrt();
    let joules = set_going(state, out, ball, velocity);
    out.supplies.push(Supply::of(Supplier::Thermostat, ball, joules));
    out.note(EventKind::Thermostat, ball);
}

/// Whether a ball can be given a temperature.
fn is_free(State { bodies, .. }: &State, ball: usize) -> bool {
    bodies.is_in_play(ball) && !bodies.balls[ball].pinned && bodies.balls[ball].mass > 0.0
}

/// Maxwell's diffuse wall: a ball leaves as one would that came through it from a gas at its temperature. Returns
/// `false`, having done nothing, unless the ball touches a hot `edge`, and has room to leave.
pub fn hot_wall(ball: usize, edge: u32, state: &mut State, out: &mut Resolution) -> bool {
    let (bodies, partner) = (&state.bodies, Partner::Edge(edge));
    let Some(kt) = bodies.walls.obstacles.owner(edge).kt else { return false };
    let (before, mass) = (bodies.motion(ball), bodies.balls[ball].mass);
    let (gap, normal) = bodies.gap(ball, before.position, partner);
    if gap > bodies.settings.tolerance
        || out.repeats > HOT_REPEATS
        || !is_free(state, ball)
        || is_wedged(bodies, ball, normal)
    {
        return false;
    }
    let seed = state.world.seed ^ bodies.now.to_bits().wrapping_add(out.repeats);
    let mut random = Random::new(seed, WALL_STREAMS + ball as u64);
    let thermal = normal * (2.0 * random.exponential()).sqrt()
        + tangential(random.gaussian(bodies.space.axes()), normal);
    let wall = bodies.walls.drive(partner).map_or(ZERO, |drive| drive.velocity_at(bodies.now));
    let velocity = wall + normal * bodies.balls[ball].growth + thermal * (kt / mass).sqrt();
    let impulse = bodies.space.along_axes(velocity - before.velocity) * mass;
    let drive = bodies.walls.edge(partner).and_then(|edge| edge.drive);
    let (joules, work) = (set_going(state, out, ball, velocity), impulse.dot(&wall));
    out.supplies.push(Supply::of(Supplier::HotWall, ball, joules - work));
    out.supplies.extend(
        drive.map(|drive| Supply { impulse, ..Supply::of(Supplier::Wall(drive), ball, work) }),
    );
    let push = max(0.0, impulse.dot(&normal));
    if wall.dot(&normal) > 0.0 {
        super::drive::press(state, out, (ball, Some(partner)), push);
    }
    // A wall that is too cold to lift the ball bears it. Fuzz case: `resting-on-a-cold-wall`.
    if !state.bodies.stays_clear(ball, partner, gap) {
        out.to_hold.push(ball as u32);
    }
    let event = out.note(EventKind::Cushion, ball);
    (event.partner, event.impulse, event.contacts, event.solver) =
        (Some(partner), push, 1, Solver::Lone);
    true
}

/// Whether a ball touches a wall that stands in the way of its leaving along `normal`. It would rattle there for ever.
fn is_wedged(bodies: &Bodies, ball: usize, normal: Vec3) -> bool {
    let (position, tolerance) = (bodies.motion(ball).position, bodies.settings.tolerance);
    let opposes = |wall: Partner| {
        let (gap, theirs) = bodies.gap(ball, position, wall);
        gap <= tolerance && theirs.dot(&normal) < 0.0
    };
    let mut found = (0..bodies.walls.table.rails.len() as u32).map(Partner::Rail).any(opposes);
    let reach = bodies.settings.clearance(bodies.radius(ball)) + 2.0 * tolerance;
    bodies.walls.for_each_edge_near(position, reach, bodies.now, |edge| {
        found |= opposes(Partner::Edge(edge))
    });
    found
}

/// Gives a ball this `velocity` along the axes of its space. Returns the energy that it gains.
fn set_going(state: &mut State, out: &mut Resolution, ball: usize, velocity: Vec3) -> f64 {
    let (before, space) = (state.bodies.motion(ball), state.bodies.space);
    let change = velocity - space.along_axes(before.velocity);
    let velocity = Vec3::new(
        velocity.x,
        velocity.y,
        if space.is_volume() { velocity.z } else { before.velocity.z },
    );
    state.restart(out, ball, Motion { velocity, ..before });
    state.ticker.note(Upset::Reset { time: out.time, ball: ball as u32 });
    out.jolt = if state.ticker.ticks() { max(out.jolt, change.norm()) } else { 0.0 };
    let half_mass = 0.5 * state.bodies.balls[ball].mass;
    state.drift.replaced += half_mass * space.along_axes(before.velocity).norm_squared();
    half_mass * change.dot(&(velocity + before.velocity))
}
