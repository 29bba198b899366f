//! Moving back and forth in a live run.

use std::sync::Arc;

use super::archive::reapply;
use super::chunk::Point;
use super::stored::{self, Checkpoint, Codes, Engine};
use crate::engine::Simulation;
use crate::model::{Command, Error, Event};

/// The fewest events between checkpoints. There are also two for each ball, which keeps saving to a few
/// hundredths of the cost of simulating.
const SHORTEST_INTERVAL: u64 = 64;

/// A tick or a held step counts as one more event for every so many segments that it starts.
const SEGMENTS_AN_EVENT: u64 = 8;

/// A checkpoint, taken just after an event or where the timeline began.
#[derive(Clone, Debug)]
struct Mark {
    at: Point,
    event: Option<Event>,
    bytes: Arc<[u8]>,
}

impl Mark {
    fn new(sim: &Simulation, event: Option<Event>) -> Self {
        let bytes = stored::encoded(&Checkpoint::new(sim, false)).into();
        Self { at: Point::of(sim), event, bytes }
    }

    /// Counts its place in a list that may be half empty.
    fn size(&self) -> usize {
        self.bytes.len() + 2 * size_of::<Self>()
    }
}

/// A simulation that can also go back.
///
/// It keeps checkpoints as it goes, and reaches any instant by simulating from the one before. When they
/// outgrow its budget it drops every other one. Wherever it is, it has the bits of a straight run.
///
/// ```
/// use carom::record::Timeline;
/// use carom::{Simulation, World};
///
/// let mut timeline = Timeline::new(Simulation::new(&World::load("break")?));
/// timeline.seek(0.5)?;
/// let early = timeline.simulation().state();
/// timeline.seek(2.0)?;
/// timeline.seek(0.5)?;
/// assert_eq!(timeline.simulation().state(), early);
/// # Ok::<(), carom::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Timeline {
    sim: Simulation,
    /// The last event before the present.
    event: Option<Event>,
    marks: Vec<Mark>,
    /// The commands that were applied, each with its time and the number of events before it.
    commands: Vec<(Point, Command)>,
    /// Events between marks, and since the last one.
    interval: u64,
    unmarked: u64,
    budget: usize,
    used: usize,
}

impl Timeline {
    /// The budget of [`Timeline::new`], in bytes.
    pub const DEFAULT_BUDGET: usize = 64 << 20;

    /// A timeline that begins at the simulation's present.
    pub fn new(sim: Simulation) -> Self {
        Self::with_budget(sim, Self::DEFAULT_BUDGET)
    }

    /// A timeline whose checkpoints take at most `bytes`. The first is kept whatever its size.
    pub fn with_budget(sim: Simulation, bytes: usize) -> Self {
        let first = Mark::new(&sim, None);
        Self {
            event: None,
            commands: Vec::new(),
            interval: SHORTEST_INTERVAL + 2 * sim.balls().len() as u64,
            unmarked: 0,
            budget: bytes,
            used: first.size(),
            marks: vec![first],
            sim,
        }
    }

    /// The simulation, at the timeline's present.
    pub fn simulation(&self) -> &Simulation {
        &self.sim
    }

    /// The last event before the present, unless that was before the timeline began.
    pub fn last_event(&self) -> Option<Event> {
        self.event
    }

    /// The bytes that the checkpoints take.
    pub fn memory(&self) -> usize {
        self.used
    }

    /// Moves past the next event, if there is one.
    pub fn step(&mut self) -> Result<Option<Event>, Error> {
        self.advance(None)
    }

    /// As [`Simulation::run_with`], giving again any commands that were applied later than the present.
    #[cfg(any(feature = "python", all(feature = "javascript", target_arch = "wasm32")))]
    pub(crate) fn run_with(
        &mut self,
        limits: crate::engine::Limits,
        mut observe: impl FnMut(&Simulation, &Event) -> std::ops::ControlFlow<()>,
    ) -> Result<crate::engine::Stop, Error> {
        while self.commands.last().is_some_and(|(at, _)| at.events >= self.sim.events())
            && limits.max_events.is_none_or(|most| self.sim.events() < most)
            && let Some(event) = self.advance(limits.until)?
        {
            if observe(&self.sim, &event).is_break() {
                return Ok(crate::engine::Stop::Interrupted);
            }
        }
        let mut sim = self.sim.clone();
        let stop = sim.run_with(limits, |sim, event| {
            self.event = Some(*event);
            if self.count(sim.events(), [sim.started().len(), sim.balls().len()]) {
                self.keep(Mark::new(sim, self.event));
            }
            observe(sim, event)
        });
        self.sim = sim;
        stop
    }

    /// As [`Simulation::set_threads`], until the timeline next goes back.
    #[cfg(any(feature = "python", feature = "window"))]
    pub(crate) fn set_threads(&mut self, threads: usize) {
        self.sim.set_threads(threads);
    }

    /// Takes back the last event and returns it. The present is then just after the one before.
    pub fn step_back(&mut self) -> Result<Option<Event>, Error> {
        let Some(undone) = self.event else { return Ok(None) };
        self.seek_event(self.sim.events() - 1)?;
        Ok(Some(undone))
    }

    /// Moves to `time`, past every event up to and at it.
    pub fn seek(&mut self, time: f64) -> Result<(), Error> {
        let start = self.marks[0].at.time;
        if !(start..=f64::MAX).contains(&time) {
            return Err(Error::Refused(format!(
                "cannot seek to time {time}: give a finite time no earlier than {start}"
            )));
        }
        self.approach(self.sim.time() <= time, |at| at.time <= time)?;
        while self.advance(Some(time))?.is_some() {}
        Ok(())
    }

    /// Moves to just after the event with this number; the first event of a run is number 1. If the run
    /// ends sooner, that is an error and the present is its end.
    pub fn seek_event(&mut self, number: u64) -> Result<(), Error> {
        let missing = |why| Err(Error::Refused(format!("there is no event {number}: {why}")));
        let first = self.marks[0].at.events;
        if number < first {
            return missing(format!("the timeline begins after event {first}"));
        }
        self.approach(self.sim.events() < number, |at| at.events <= number)?;
        while self.sim.events() < number {
            if self.step()?.is_none() {
                return missing(format!("the run ends with event {}", self.sim.events()));
            }
        }
        Ok(())
    }

    /// Moves to just after the next event that names the ball or gives it a new segment. If there is none
    /// up to the time `until`, it stays where it is.
    pub fn next_event_of(&mut self, id: &str, until: f64) -> Result<Option<Event>, Error> {
        self.check_known(id)?;
        let until = Some(until).filter(|&until| until != f64::INFINITY);
        self.search(|timeline| {
            while let Some(event) = timeline.advance(until)? {
                if timeline.involves(&event, id) {
                    return Ok(Some(event));
                }
            }
            Ok(None)
        })
    }

    /// Moves back to just after the ball's previous event. If it has none, it stays where it is.
    pub fn previous_event_of(&mut self, id: &str) -> Result<Option<Event>, Error> {
        self.check_known(id)?;
        let stands_on_one = self.event.is_some_and(|event| event.time == self.sim.time());
        let mut last = self.sim.events() - u64::from(stands_on_one);
        self.search(|timeline| {
            while last > timeline.marks[0].at.events {
                timeline.approach(false, |at| at.events < last)?;
                let (first, mut found) = (timeline.sim.events(), None);
                while timeline.sim.events() < last
                    && let Some(event) = timeline.step()?
                {
                    found = timeline.involves(&event, id).then(|| timeline.sim.events()).or(found);
                }
                if let Some(number) = found {
                    return timeline.seek_event(number).map(|()| timeline.event);
                }
                last = first;
            }
            Ok(None)
        })
    }

    /// Carries out a command now, and moves past its event. Commands that were applied later than the
    /// present are forgotten; [`clone`](Clone::clone) the timeline first to keep them. After an error
    /// nothing has changed.
    pub fn apply(&mut self, command: Command) -> Result<Event, Error> {
        // Only a program's own laws can fail after the command has been accepted.
        let before = self.sim.own_laws().map(|_| self.sim.clone());
        if let Err(error) = self.sim.apply(command.clone()) {
            before.into_iter().for_each(|before| self.sim = before);
            return Err(error);
        }
        let at = Point::of(&self.sim);
        let event = self.sim.step()?.expect("a command that takes effect has an event");
        self.forget_after(at.events);
        self.commands.push((at, command));
        self.passed(event);
        Ok(event)
    }

    /// Notes a command that will be applied at `time`, after this many `events` and after any other command.
    #[cfg(feature = "python")]
    pub(crate) fn foresee(&mut self, events: u64, time: f64, command: Command) {
        self.commands.push((Point { events, time }, command));
    }

    /// A timeline with the same past, and without the commands that were applied later than the present.
    #[must_use]
    pub fn branch(&self) -> Self {
        let mut branch = self.clone();
        branch.forget_after(self.sim.events());
        branch
    }

    /// Goes as near as a checkpoint allows, without passing this many events or this time. Neither may
    /// be before the beginning.
    #[cfg(feature = "window")]
    pub(crate) fn approach_to(&mut self, events: u64, time: f64) -> Result<(), Error> {
        let early = |at: Point| at.events <= events && at.time <= time;
        self.approach(early(Point::of(&self.sim)), early)
    }

    /// Fails unless there has been such a ball, or a command will add it. A search for any other need never end.
    fn check_known(&self, id: &str) -> Result<(), Error> {
        let scheduled = self.sim.world().commands.iter().map(|(_, command)| command);
        let mut commands = scheduled.chain(self.commands.iter().map(|(_, command)| command));
        let known = self.sim.balls().iter().any(|ball| ball.id == id)
            || commands
                .any(|command| matches!(command, Command::Add { ball, .. } if ball.id == id));
        known.then_some(()).ok_or_else(|| Error::Refused(format!("there is no ball {id:?}")))
    }

    fn involves(&self, event: &Event, id: &str) -> bool {
        let started = self.sim.started().iter().map(|&index| index as usize);
        event.balls().chain(started).any(|index| self.sim.balls()[index].id == id)
    }

    /// Moves as `find` does if that finds an event, and otherwise not at all.
    fn search(
        &mut self,
        find: impl FnOnce(&mut Self) -> Result<Option<Event>, Error>,
    ) -> Result<Option<Event>, Error> {
        let present = (self.sim.clone(), self.event);
        let found = find(self);
        if !matches!(found, Ok(Some(_))) {
            (self.sim, self.event) = present;
        }
        found
    }

    fn forget_after(&mut self, events: u64) {
        self.commands.truncate(self.commands.partition_point(|(at, _)| at.events < events));
        let kept = self.marks.partition_point(|mark| mark.at.events <= events);
        self.used -= self.marks.drain(kept..).map(|mark| mark.size()).sum::<usize>();
    }

    /// Restores the last mark that is `early` enough, unless the present `may_stay` and is no further back.
    fn approach(&mut self, may_stay: bool, early: impl Fn(Point) -> bool) -> Result<(), Error> {
        let mark = &self.marks[self.marks.partition_point(|mark| early(mark.at)) - 1];
        if !(may_stay && self.sim.events() >= mark.at.events) {
            let (world, codes) = (self.sim.world(), Codes::current());
            let (frame, engine) = stored::decode::<Checkpoint>(&mark.bytes)
                .and_then(|checkpoint| checkpoint.read(world, mark.at, &codes))
                .map_err(|flaw| Error::Recording(flaw.to_string()))?;
            self.sim = Engine::restore(world, self.sim.own_laws(), &frame, &engine, &codes)?;
            (self.event, self.unmarked) = (mark.event, 0);
        }
        Ok(())
    }

    /// Moves past the next event if it comes no later than `until`, and otherwise to that time.
    pub(crate) fn advance(&mut self, until: Option<f64>) -> Result<Option<Event>, Error> {
        let next = self.commands.binary_search_by_key(&self.sim.events(), |(at, _)| at.events);
        let due = next.ok().map(|index| &self.commands[index]);
        let event = match (due.filter(|(at, _)| until.is_none_or(|until| at.time <= until)), until)
        {
            (Some((at, command)), _) => reapply(&mut self.sim, at.time, command)?,
            (None, Some(time)) => self.sim.step_until(time)?,
            (None, None) => self.sim.step()?,
        };
        Ok(event.inspect(|event| self.passed(*event)))
    }

    fn passed(&mut self, event: Event) {
        self.event = Some(event);
        if self.count(self.sim.events(), [self.sim.started().len(), self.sim.balls().len()]) {
            self.keep(Mark::new(&self.sim, self.event));
        }
    }

    /// Counts the event with this `number`, which `started` so many segments among so many `balls`. Returns whether a mark is due.
    fn count(&mut self, number: u64, [started, balls]: [usize; 2]) -> bool {
        let is_new = self.marks.last().is_none_or(|mark| number > mark.at.events);
        if is_new {
            self.unmarked += 1 + started as u64 / SEGMENTS_AN_EVENT;
        }
        is_new && self.unmarked >= self.interval.max(2 * balls as u64)
    }

    fn keep(&mut self, mark: Mark) {
        self.unmarked = 0;
        self.used += mark.size();
        self.marks.push(mark);
        while self.used > self.budget && self.marks.len() > 1 {
            self.marks = self.marks.drain(..).step_by(2).collect();
            self.used = self.marks.iter().map(Mark::size).sum();
            self.interval = self.interval.saturating_mul(2);
        }
    }
}
