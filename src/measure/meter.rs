//! Taking measurements at even intervals.

use super::interval::Interval;
use super::walls::Walls;
use super::{Measurement, Reading, census};
use crate::audit::Census;
use crate::engine::Simulation;
use crate::model::{Command, Error, Event, EventKind, StateView, Supply};

/// No more samples than this may fall between two events.
const MOST_AT_ONCE: f64 = 1e6;
/// A sample that is due this share of an interval before the end gives way to the one at the end.
const NEAR_END: f64 = 1e-6;

/// Measures a run at its start, at even intervals and at its end.
///
/// Make one from a simulation, show it every later event, and then [`finish`](Self::finish) it. A sample
/// includes the events at its very time, and is handed over once a later event shows that it is complete.
#[derive(Clone, Debug)]
pub struct Meter {
    census: Census,
    start: f64,
    every: f64,
    /// How many samples have been taken, and how many events the run has had.
    taken: u64,
    events: u64,
    interval: Interval,
    walls: Walls,
}

impl Meter {
    /// Begins at the simulation's present, with a sample `every` so many seconds.
    pub fn new(sim: &Simulation, every: f64) -> Result<Self, Error> {
        let walls = Walls::new(sim.view().drives, &sim.save().works.running, sim.time());
        Self::start((census(sim), walls), sim.time(), sim.events(), every)
    }

    fn start(
        (census, walls): (Census, Walls),
        start: f64,
        events: u64,
        every: f64,
    ) -> Result<Self, Error> {
        if !(every > 0.0 && every.is_finite()) {
            return Err(Error::Refused(format!(
                "the time between samples must be positive, not {every:?}"
            )));
        }
        let interval = Interval::new(start);
        Ok(Self { census, start, every, taken: 0, events, interval, walls })
    }

    /// Takes the event that `sim` has just returned, and gives the samples that were due before it. It is
    /// an error to leave an event out.
    pub fn observe(&mut self, sim: &Simulation, event: &Event) -> Result<Vec<Measurement>, Error> {
        self.read(sim, event).map(measurements)
    }

    /// As [`observe`](Self::observe), with the loads on the walls that can move.
    pub fn read(&mut self, sim: &Simulation, event: &Event) -> Result<Vec<Reading>, Error> {
        self.expect(sim, self.events + 1)?;
        self.feed(
            event,
            sim.started().iter().copied(),
            &sim.view(),
            (sim.command(), sim.supplies()),
        )
    }

    /// Takes an event, which has `started` some balls on the segments that they have in this `view`.
    fn feed(
        &mut self,
        event: &Event,
        started: impl Iterator<Item = u32>,
        view: &StateView,
        (command, supplies): (Option<&Command>, &[Supply]),
    ) -> Result<Vec<Reading>, Error> {
        let samples = self.samples_before(event.time)?;
        self.events += 1;
        self.interval.add_impact(&self.census, event, view);
        for index in started.map(|index| index as usize) {
            let (ball, known) = (&view.balls[index], self.census.balls.get(index));
            let is_changed = command.is_some()
                || known
                    .is_some_and(|known| (known.radius, known.mass) != (ball.radius, ball.mass));
            self.interval.add_flight(&self.census, index, event.time);
            self.census.restart(index, ball, view.segments.of(index), is_changed);
            self.walls.restart(index as u32, event.time);
        }
        self.walls.supply(supplies, event.time);
        if command.is_some() || event.kind == EventKind::Stall {
            self.walls.drives.clone_from(view.drives);
        }
        self.census.note(event);
        Ok(samples)
    }

    /// Measures the whole of a recording, with a sample `every` so many seconds or else a hundred times.
    #[cfg(feature = "python")]
    pub(crate) fn of_recording(
        recording: &mut crate::record::Recording,
        every: Option<f64>,
    ) -> Result<Vec<Reading>, Error> {
        recording.rewind()?;
        let (world, start, end) =
            (recording.world()?, recording.time(), *recording.time_range().end());
        let every = every.unwrap_or(if end > start { 0.01 * (end - start) } else { 1.0 });
        if every > 0.0 && (end - start) / every > 10.0 * MOST_AT_ONCE {
            return Err(Error::Refused(format!(
                "a sample every {every:?} s makes over ten million; measure less often"
            )));
        }
        let snapped = recording.snapped().iter().copied().collect();
        let census =
            Census { snapped, ..Census::new(&world, recording.balls(), recording.segments()) };
        let walls = Walls::new(recording.drives(), recording.running(), start);
        let (mut meter, mut samples) = (Self::start((census, walls), start, 0, every)?, Vec::new());
        while let Some(event) = recording.step()? {
            samples.extend(meter.feed(
                &event,
                recording.started(),
                &recording.view(),
                (recording.command(), recording.supplies()),
            )?);
        }
        samples.extend(meter.close(end)?);
        Ok(samples)
    }

    /// Gives the remaining samples, the last of them at the simulation's present.
    pub fn finish(self, sim: &Simulation) -> Result<Vec<Measurement>, Error> {
        self.last_readings(sim).map(measurements)
    }

    /// As [`finish`](Self::finish), with the loads on the walls that can move.
    pub fn last_readings(self, sim: &Simulation) -> Result<Vec<Reading>, Error> {
        self.expect(sim, self.events)?;
        self.close(sim.time())
    }

    fn close(mut self, end: f64) -> Result<Vec<Reading>, Error> {
        let mut samples =
            self.samples_before(end - NEAR_END * (end - self.start).min(self.every))?;
        samples.push(self.sample(end));
        Ok(samples)
    }

    fn expect(&self, sim: &Simulation, events: u64) -> Result<(), Error> {
        if sim.events() == events {
            return Ok(());
        }
        Err(Error::Refused(format!(
            "a meter must see every event once: it has seen {}, and the simulation is at {}",
            self.events,
            sim.events()
        )))
    }

    fn due(&self) -> f64 {
        self.start + self.taken as f64 * self.every
    }

    fn samples_before(&mut self, time: f64) -> Result<Vec<Reading>, Error> {
        if time - self.due() > MOST_AT_ONCE * self.every {
            return Err(Error::Refused(format!(
                "a sample every {:?} s makes more than {MOST_AT_ONCE:e} between two events; measure less often",
                self.every
            )));
        }
        let mut samples = Vec::new();
        while self.due() < time {
            samples.push(self.sample(self.due()));
        }
        Ok(samples)
    }

    fn sample(&mut self, time: f64) -> Reading {
        self.taken += 1;
        let interval = std::mem::replace(&mut self.interval, Interval::new(time));
        let walls = self.walls.measure(&self.census.world.obstacles, time, time - interval.start);
        Reading { measurement: interval.measure(&self.census, &self.walls.drives, time), walls }
    }
}

fn measurements(readings: Vec<Reading>) -> Vec<Measurement> {
    readings.into_iter().map(|reading| reading.measurement).collect()
}
