//! The event loop. ARCHITECTURE.md follows one collision through it.
//!
//! A [`Simulation`] has three parts: the `state`, which is all that the future depends on; the `cache`, which
//! can be rebuilt from that; and the `scratch` buffers. Each turn of the loop takes what is due from the
//! cache's `schedule`, has a function in `resolve` change the state, and predicts again for the balls that the
//! `resolution` lists.

mod bodies;
mod broad;
mod cache;
mod contacts;
mod crawl;
mod cuts;
mod endless;
mod forces;
mod look;
mod plan;
mod resolution;
mod resolve;
mod run;
mod saved;
mod schedule;
mod shown;
mod state;
#[cfg(test)]
mod tests;
mod works;

use std::sync::Arc;

use ordered_float::OrderedFloat;

pub use broad::BroadPhaseKind;
pub use contacts::islands::{Island, Link};
pub use contacts::limiter::Window;
pub use forces::ticker::Ticker;
pub use look::Counters;
pub use run::{Limits, Stop};
pub use saved::Saved;
#[cfg(feature = "window")]
pub use schedule::pending::Pending;
pub use shown::Shown;
pub use works::Works;

use crate::field::Forces;
use crate::laws::Laws;
use crate::math::finite;
use crate::model::{Command, Counts, Error, Event, Field, Segments, Strike, Tier, World};

use bodies::Bodies;
use broad::BroadPhase;
use cache::Cache;
use resolution::{Disruption, Resolution};
use resolve::Scratch;
use schedule::Predicted;
use state::State;

/// Rises whenever a change to the engine changes the bits of any run.
pub const PHYSICS_REVISION: u32 = 2;

/// Nothing happens later than this, in seconds. The root finder can see somewhat farther.
const END_OF_TIME: f64 = 1e50;

/// A world in motion.
///
/// Looking at it never changes it: stepping, stopping at a time and cloning all give the bits of a
/// straight run.
///
/// ```
/// use carom::{EventKind, Simulation, World};
///
/// let mut sim = Simulation::new(&World::load("break")?);
/// let mut straight = sim.clone();
/// while sim.step()?.is_some_and(|event| event.kind != EventKind::BallBall) {}
/// println!("the cue ball reaches the rack at {} s", sim.time());
///
/// sim.run()?;
/// straight.run()?;
/// assert_eq!(sim.state(), straight.state());
/// # Ok::<(), carom::Error>(())
/// ```
#[derive(Clone)]
pub struct Simulation {
    state: State,
    cache: Cache,
    scratch: Scratch,
    /// The latest resolution, whose events are handed out one at a time.
    latest: Resolution,
    /// The events handed out so far, by kind and in all.
    counts: Counts,
    total: u64,
    /// The impacts handed out that the rate limiter made inelastic. A checkpoint does not keep this.
    limited: u64,
    /// Why the run has at some time become very slow, if it has.
    slowed: Option<String>,
    /// Why the run cannot go on, after a faulty law or force.
    fault: Option<Error>,
    /// The other physics revision whose recording it was resumed from, if any.
    revised_from: Option<u32>,
}

/// What happens next. At one time, commands come first, then the thermostat, and the tick last.
enum Next {
    Command,
    Bath,
    Predicted(Predicted),
    Tick(Field),
}

impl Simulation {
    /// The world at time zero, before any event.
    pub fn new(world: &World) -> Self {
        Self::start(world, None, BroadPhaseKind::Automatic)
    }

    /// The world at time zero, under laws of your own.
    pub fn with_laws(world: &World, laws: Arc<dyn Laws>) -> Self {
        Self::start(world, Some(laws), BroadPhaseKind::Automatic)
    }

    pub(crate) fn start(world: &World, laws: Option<Arc<dyn Laws>>, kind: BroadPhaseKind) -> Self {
        let mut state =
            State::new(world, laws, Bodies::new(world, world.balls.clone(), Segments::default()));
        let is_gas = BroadPhase::new(kind).classify(world, &state.bodies);
        let segments = world
            .starts
            .iter()
            .enumerate()
            .map(|(ball, motion)| plan::free_segment(&state, ball, motion));
        state.bodies.segments = if is_gas {
            Segments::packed(&world.balls, segments, world.space().period())
        } else {
            Segments::in_full(segments.collect())
        };
        Self::around(state, kind)
    }

    /// An engine that goes on from `state`, and has handed out no event.
    fn around(mut state: State, kind: BroadPhaseKind) -> Self {
        let mut cache = Cache::new(kind);
        cache.rebuild(&mut state);
        let (scratch, latest) =
            (Scratch::new(state.bodies.count()), Resolution::new(state.bodies.count()));
        Self {
            state,
            cache,
            scratch,
            latest,
            counts: Counts::default(),
            total: 0,
            limited: 0,
            slowed: None,
            fault: None,
            revised_from: None,
        }
    }

    /// Lets the field pass use up to this many threads. That changes no bit of a run.
    pub fn set_threads(&mut self, threads: usize) {
        self.scratch.pass.forces = Forces::new(threads);
    }

    /// The next event, or `None` if there will never be another.
    pub fn step(&mut self) -> Result<Option<Event>, Error> {
        self.next_event(END_OF_TIME)
    }

    /// The next event, if it comes no later than `time`. Otherwise the clock moves on to `time`.
    pub fn step_until(&mut self, time: f64) -> Result<Option<Event>, Error> {
        let now = self.time();
        if !(now..=END_OF_TIME).contains(&time) {
            return Err(Error::Refused(format!(
                "cannot run to time {time:?}: give a time from {now:?} to {END_OF_TIME:e}"
            )));
        }
        let event = self.next_event(time)?;
        if event.is_none() {
            self.state.bodies.now = time;
        }
        Ok(event)
    }

    /// Carries out a command now. Its event is the next that [`step`](Self::step) returns.
    ///
    /// Earlier events that are still [`undelivered`](Self::undelivered) are counted and passed over, so
    /// step through them first if you are watching every event. After an error nothing has changed.
    pub fn apply(&mut self, command: Command) -> Result<(), Error> {
        self.check_sound()?;
        if self.cache.schedule.looked_ahead > self.time() {
            self.cache.rebuild(&mut self.state);
        }
        let change = resolve::command::prepare(&command, &mut self.state, &self.cache.broad)
            .map_err(Error::Refused)?;
        while self.deliver().is_some() {}
        self.open(self.time());
        resolve::command::resolve(command, Ok(change), &mut self.state, &mut self.latest);
        self.conclude()
    }

    /// Strikes the ball with this id now.
    pub fn strike(&mut self, id: &str, strike: Strike) -> Result<(), Error> {
        self.apply(Command::Strike { ball: id.into(), strike })
    }

    /// One turn of the loop, unless the latest resolution has events left: take what is due no later than
    /// `limit`, resolve it, hold the contacts that last, and predict again.
    fn next_event(&mut self, limit: f64) -> Result<Option<Event>, Error> {
        self.check_sound()?;
        if self.latest.undelivered() > 0 {
            return Ok(self.deliver());
        }
        match self.take_next(limit) {
            None => return Ok(None),
            Some(Next::Predicted(due)) => {
                if resolve::gas::resolve(due, &mut self.state, &mut self.cache, &mut self.latest) {
                    return Ok(self.deliver());
                }
                resolve::check_precision(due, &self.state.bodies)?;
                self.open(due.time);
                resolve::predicted(
                    due,
                    &mut self.state,
                    &self.cache.broad,
                    &mut self.scratch,
                    &mut self.latest,
                );
            }
            Some(Next::Command) => {
                let (time, command) = self.state.commands_to_come()[0].clone();
                self.state.commands_done += 1;
                self.open(time);
                let change =
                    resolve::command::prepare(&command, &mut self.state, &self.cache.broad);
                resolve::command::resolve(command, change, &mut self.state, &mut self.latest);
            }
            Some(Next::Bath) => {
                self.open(self.state.works.next_bath);
                resolve::bath::thermostat(&mut self.state, &mut self.latest);
            }
            Some(Next::Tick(field)) => {
                self.open(self.state.ticker.time);
                let Self { state, cache, scratch, latest, fault, .. } = self;
                resolve::tick::resolve(&field, state, &cache.broad, scratch, latest)
                    .map_err(|error| fault.insert(error).clone())?;
            }
        }
        self.conclude()?;
        Ok(self.deliver())
    }

    /// The earliest of the next command, the thermostat, the top of the queue and the next tick, if it is no later than `limit`.
    #[inline]
    fn take_next(&mut self, limit: f64) -> Option<Next> {
        let tick = OrderedFloat(self.state.ticker.time);
        let end = tick.min(OrderedFloat(limit));
        let command = self
            .state
            .commands_to_come()
            .first()
            .map(|&(time, _)| OrderedFloat(time))
            .filter(|&time| time <= end);
        let bath = Some(OrderedFloat(self.state.works.next_bath))
            .filter(|&time| time <= end && command.is_none_or(|own| time < own));
        let deadline = bath.or(command).map_or(end.0, |time| time.next_down());
        let Cache { broad, schedule, .. } = &mut self.cache;
        match schedule.next(&mut self.state, broad, deadline) {
            Some(due) if tick.is_finite() && cuts::must_precede(&self.state, due) => {
                self.state.ticker.interrupt(due.time);
                self.state.world.field.map(Next::Tick)
            }
            Some(due) => Some(Next::Predicted(due)),
            None if bath.is_some() => Some(Next::Bath),
            None if command.is_some() => Some(Next::Command),
            None => self.state.world.field.filter(|_| tick == end).map(Next::Tick),
        }
    }

    /// Moves the clock on to `time`, and opens a resolution there.
    #[inline]
    fn open(&mut self, time: f64) {
        self.state.bodies.now = time;
        self.latest.open(time);
    }

    /// Ends a resolution: holds the contacts that last, and predicts again.
    fn conclude(&mut self) -> Result<(), Error> {
        let Self { state, cache, scratch, latest, fault, .. } = self;
        cache.find_balls(state, latest);
        resolve::hold::resolve(state, &cache.broad, scratch, latest);
        if state.bodies.grows() {
            resolve::drive::check_size(&state.bodies, latest);
        }
        while !latest.to_stall.is_empty() {
            resolve::drive::stall(state, latest);
            cache.find_balls(state, latest);
            resolve::hold::resolve(state, &cache.broad, scratch, latest);
        }
        if state.bodies.grows() {
            latest.restarted.balls.iter().for_each(|&ball| state.bodies.grow(ball as usize));
        }
        latest.close();
        if !cache.broad.collisionless
            || state.own_laws.is_some()
            || latest.disruption != Disruption::None
        {
            check_segments(&state.bodies, latest).map_err(|error| fault.insert(error).clone())?;
            cache.repredict(state, latest);
        }
        cuts::follow(state, latest);
        Ok(())
    }

    /// Hands out the next event of the latest resolution, and counts it.
    #[inline]
    fn deliver(&mut self) -> Option<Event> {
        let event = *self.latest.events.get(self.latest.delivered)?;
        self.latest.delivered += 1;
        self.total += 1;
        self.limited += u64::from(event.tier != Tier::Normal);
        self.counts.add(event.kind, 1);
        Some(event)
    }

    #[inline]
    fn check_sound(&self) -> Result<(), Error> {
        self.fault.as_ref().map_or(Ok(()), |fault| Err(fault.clone()))
    }
}

/// Fails if a law has given a restarted ball a segment with which time could not advance.
#[inline]
fn check_segments(bodies: &Bodies, latest: &Resolution) -> Result<(), Error> {
    let stalled = latest.repeats > 2 * Resolution::stall_limit(bodies.count());
    let is_broken = |&&ball: &&u32| {
        let segment = &*bodies.segment(ball as usize);
        let sum = segment.velocity + segment.acceleration + segment.spin + segment.spin_rate;
        stalled || !(finite(sum) && segment.horizon >= segment.start)
    };
    let Some(&ball) = latest.restarted.balls.iter().find(is_broken) else { return Ok(()) };
    Err(Error::Numeric(format!(
        "at time {:?} a law gave ball {:?} a motion that is not finite, or that takes no time",
        bodies.now, bodies.balls[ball as usize].id
    )))
}

/// How much room the buffers are given at the start, so that a run need not allocate.
#[derive(Clone, Copy, Debug)]
struct Capacity {
    /// The balls of one impact.
    balls: usize,
    /// The balls that are solved at once.
    together: usize,
}

impl Capacity {
    /// For a world of `count` balls. Up to four seldom press together, and their shots are so short that
    /// making room for it would show.
    fn new(count: usize) -> Self {
        let balls = count.min(200);
        Self { balls, together: if count <= 4 { 0 } else { balls } }
    }
}
