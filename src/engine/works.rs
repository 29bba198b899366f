//! What the engine remembers of the things that drive balls through their contacts: walls, growth and the thermostat.

use serde::{Deserialize, Serialize};

use crate::math::max;
use crate::math::random::Random;
use crate::model::{Running, World};

/// The first of the random streams that belong to the thermostat. Each of its events has its own.
const BATH_STREAMS: u64 = 1 << 56;

/// Measures how hard a wall, or growth, presses balls that bounce.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Gauge {
    /// The impulse that it has given since this time.
    pub impulse: f64,
    pub since: f64,
    /// The impulse after which it is read; zero before the first reading.
    pub wanted: f64,
    /// Whether the last reading was that of a jam.
    pub was_high: bool,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Works {
    pub running: Running,
    /// For each wall that can move.
    pub wall_gauges: Vec<Gauge>,
    pub growth_gauge: Gauge,
    /// The time of the thermostat's next event, which is infinite without one, and how many it has had.
    pub next_bath: f64,
    pub baths: u64,
}

impl Works {
    /// For a world that has this many `balls` at time `now`, and has had so many `baths`.
    pub fn new(world: &World, balls: usize, now: f64, baths: u64) -> Self {
        let wall_gauges = vec![Gauge::default(); world.obstacles.movable.len()];
        let mut works = Self { wall_gauges, next_bath: f64::INFINITY, baths, ..Self::default() };
        if world.thermostat().is_some() {
            works.schedule_bath(world, balls, now);
        }
        works
    }

    /// Sets the time of the thermostat's next event, and returns random numbers for that of `now`.
    pub fn schedule_bath(&mut self, world: &World, balls: usize, now: f64) -> Random {
        let mut random = Random::new(world.seed, BATH_STREAMS + self.baths);
        let rate = world.thermostat().map_or(0.0, |own| own.rate) * balls.max(1) as f64;
        self.next_bath = max(now + random.exponential() / rate, now.next_up());
        random
    }

    /// Whether one from a checkpoint suits a world with so many `balls`, at time `now`.
    pub fn suits(&self, world: &World, balls: usize, now: f64) -> bool {
        self.wall_gauges.len() == world.obstacles.movable.len()
            && self.running.all(now).all(|(supply, _)| (supply.ball as usize) < balls)
            && self.baths < BATH_STREAMS
            && if world.thermostat().is_some() {
                self.next_bath >= now
            } else {
                self.next_bath == f64::INFINITY
            }
    }
}
