//! Telling when a run to rest would never end.

use super::forces::pass;
use super::state::State;
use super::{Simulation, plan};
use crate::model::{Ball, BallModel, Error, MotionState, Obstacle, Space, World};

/// A run to rest must lose this fraction of its kinetic energy within each [`patience`] events.
const LEAST_LOSS: f64 = 1e-3;

/// Many times the events that the slowest lossy worlds need to lose [`LEAST_LOSS`].
fn patience(balls: usize) -> u64 {
    200_000 + 1000 * balls as u64
}

/// Watches a run to rest, once its commands are done, for signs that it is slowing.
#[derive(Default)]
pub struct Watchdog {
    /// The count of events at the next check.
    next_check: u64,
    /// The total energy at the last check.
    energy: Option<f64>,
}

impl Watchdog {
    /// Fails if nothing can take energy away, or if next to none has gone since the last check.
    #[inline]
    pub fn check(&mut self, sim: &Simulation) -> Result<(), Error> {
        let state @ State { bodies, .. } = &sim.state;
        if sim.events() < self.next_check || !state.commands_to_come().is_empty() {
            return Ok(());
        }
        self.next_check = sim.events() + patience(bodies.count());
        let own = sim.energy();
        let energy = own + sim.potential_energy();
        let Some(before) = self.energy.replace(energy) else {
            return check_unstirred(state)
                .and_then(|()| check_anchored(state))
                .and_then(|()| check_lossy(state));
        };
        let height = |ball: usize| bodies.position(ball).z - bodies.balls[ball].radius;
        let lift =
            |ball: usize| -plan::free_fall(state, ball).z * bodies.balls[ball].mass * height(ball);
        if before - energy > LEAST_LOSS * (own - bodies.in_play().map(lift).sum::<f64>()).abs() {
            return Ok(());
        }
        // A wall or growth that is still closing in may yet stall.
        if state.is_stirred() && energy > 2.0 * before {
            return Ok(());
        }
        let events = patience(bodies.count());
        Err(Error::Endless(format!("it has lost next to no energy in its last {events} events")))
    }
}

/// Fails if a ball still moves, in a run that has no more events.
pub fn check_at_rest(state: &State) -> Result<(), Error> {
    first_moving(state).map_or(Ok(()), |ball| {
        Err(Error::Endless(format!("nothing will ever stop ball {:?}", ball.id)))
    })
}

fn first_moving(State { bodies, .. }: &State) -> Option<&Ball> {
    let moving =
        bodies.in_play().find(|&ball| bodies.segment(ball).state != MotionState::Stationary);
    moving.map(|ball| &bodies.balls[ball])
}

/// Fails if something will go on giving the balls energy.
fn check_unstirred(State { world, bodies, .. }: &State) -> Result<(), Error> {
    let swings = bodies.walls.drives.0.iter().any(|drive| drive.motion.angular_frequency() > 0.0);
    match (world.temperatures().next(), swings) {
        (Some(_), _) => Err(Error::Endless("a hot wall or a thermostat keeps it moving".into())),
        (_, true) => Err(Error::Endless("a wall oscillates".into())),
        _ => Ok(()),
    }
}

/// Fails if ticks would never end: only balls that something fixed holds still can rest in a field.
fn check_anchored(State { world, bodies, ticker, .. }: &State) -> Result<(), Error> {
    let has_support = !world.table.rails.is_empty()
        || !world.obstacles.edges.is_empty()
        || bodies.balls.iter().any(|ball| ball.pinned);
    let anchored = bodies.space.has_slate()
        || (has_support && bodies.in_play().any(|ball| bodies.collides(ball)));
    let reason = if ticker.time == f64::INFINITY {
        return Ok(());
    } else if pass::is_time_dependent(world)
        || world.thermal().is_some_and(|thermal| thermal.radiation)
    {
        "its forces or temperatures change with time"
    } else if !anchored {
        "it has fields, and nothing fixed for a body to rest on"
    } else {
        return Ok(());
    };
    Err(Error::Endless(reason.into()))
}

/// Fails if a ball moves and nothing can take its energy.
fn check_lossy(state @ State { world, bodies, .. }: &State) -> Result<(), Error> {
    let keeps_energy = state.own_laws.is_none()
        && !removes_or_slows(world)
        && bodies.balls.iter().all(|ball| is_lossless(ball, bodies.space));
    if keeps_energy && first_moving(state).is_some() {
        return Err(Error::Endless("it has no friction, and every impact is elastic".into()));
    }
    Ok(())
}

/// Whether the world has losses that no ball's coefficients tell of.
fn removes_or_slows(world: &World) -> bool {
    let lossy = |own: &Obstacle| {
        own.motion.is_some()
            || own.restitution.is_some_and(|e| e < 1.0)
            || own.friction.is_some_and(|mu| mu > 0.0)
    };
    !world.table.pockets.is_empty()
        || world.ticking().is_some()
        || !world.zones().is_empty()
        || world.obstacles().iter().any(lossy)
}

fn is_lossless(Ball { physics, .. }: &Ball, space: Space) -> bool {
    let no_cloth = !physics.motion_model.has_cloth()
        || physics.mu_sliding + physics.mu_rolling + physics.mu_spinning == 0.0;
    let level = !space.has_slate()
        || (physics.cushion_model.is_level() && physics.e_slate == 1.0 && physics.hop);
    let smooth = match physics.ball_model {
        BallModel::Smooth => true,
        BallModel::Frictional => physics.mu_ball == 0.0,
        BallModel::SlipDependent => false,
    };
    no_cloth
        && level
        && smooth
        && physics.mu_cushion == 0.0
        && !physics.merge
        && !physics.follows_speed()
        && physics.e_ball == 1.0
        && physics.e_cushion == 1.0
}
