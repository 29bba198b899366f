//! A place in a run, whether that is simulated or recorded.

use crate::audit::Auditor;
use crate::engine::Simulation;
use crate::model::{Ball, Command, Error, Event, Segment, Segments, StateView, World};
use crate::record::{Point, Recording, Timeline};

/// The most balls whose change by one resolution is kept, beside those that its first event names.
const MOST_CHANGES: usize = 256;

/// The threads for pair forces. One core is left to the window.
fn threads() -> usize {
    std::thread::available_parallelism().map_or(1, |cores| (cores.get() - 1).max(1))
}

pub enum Source {
    Live(Box<Timeline>),
    Recorded(Box<Recording>),
}

pub struct Cursor {
    source: Source,
    /// The segments as of the last event, so that the next can be compared with them.
    shadow: Vec<Segment>,
    /// The balls that the last resolution changed, each with the segment that it was on before.
    pub changes: Vec<(usize, Segment)>,
    /// Whether the last event was the last of its resolution.
    resolved: bool,
}

impl Cursor {
    pub fn new(source: Source) -> Self {
        let mut cursor = Self { source, shadow: Vec::new(), changes: Vec::new(), resolved: true };
        cursor.shadow = cursor.segments().iter().collect();
        cursor
    }

    pub fn live(mut timeline: Timeline) -> Self {
        timeline.set_threads(threads());
        Self::new(Source::Live(Box::new(timeline)))
    }

    pub fn timeline(&self) -> Option<&Timeline> {
        match &self.source {
            Source::Live(timeline) => Some(timeline),
            Source::Recorded(_) => None,
        }
    }

    pub fn recording(&self) -> Option<&Recording> {
        match &self.source {
            Source::Live(_) => None,
            Source::Recorded(recording) => Some(recording),
        }
    }

    pub fn simulation(&self) -> Option<&Simulation> {
        self.timeline().map(Timeline::simulation)
    }

    fn ask<'a, T>(&'a self, live: fn(&'a Simulation) -> T, recorded: fn(&'a Recording) -> T) -> T {
        match &self.source {
            Source::Live(timeline) => live(timeline.simulation()),
            Source::Recorded(recording) => recorded(recording),
        }
    }

    pub fn world(&self) -> &World {
        self.ask(Simulation::world, Recording::stored_world)
    }

    pub fn time(&self) -> f64 {
        self.ask(Simulation::time, Recording::time)
    }

    pub fn events(&self) -> u64 {
        self.ask(Simulation::events, Recording::events)
    }

    pub fn place(&self) -> Point {
        Point { events: self.events(), time: self.time() }
    }

    pub fn view(&self) -> StateView<'_> {
        self.ask(Simulation::view, Recording::view)
    }

    pub fn balls(&self) -> &[Ball] {
        self.ask(Simulation::balls, Recording::balls)
    }

    pub fn segments(&self) -> &Segments {
        self.ask(Simulation::segments, Recording::segments)
    }

    /// The command behind the event just passed.
    pub fn command(&self) -> Option<&Command> {
        self.ask(Simulation::command, Recording::command)
    }

    /// What walls, heat and growth supplied in it.
    pub fn supplies(&self) -> &[crate::model::Supply] {
        self.ask(Simulation::supplies, Recording::supplies)
    }

    /// The balls that the event just passed put on new segments.
    pub fn started(&self) -> impl Iterator<Item = u32> {
        let live = self.simulation().into_iter().flat_map(|sim| sim.started().iter().copied());
        live.chain(self.recording().into_iter().flat_map(Recording::started))
    }

    /// An auditor that begins here.
    pub fn auditor(&self) -> Auditor {
        self.ask(Auditor::new, |tape| {
            let auditor =
                Auditor::start(tape.stored_world(), tape.time(), tape.balls(), tape.segments());
            auditor.driven(tape.drives(), tape.running()).after(
                tape.events(),
                tape.occupied(),
                tape.snapped(),
            )
        })
    }

    /// Moves past the next event if it comes by `time`, and otherwise to `time` or a recording's end.
    pub fn advance(&mut self, time: f64) -> Result<Option<Event>, Error> {
        let event = match &mut self.source {
            Source::Live(timeline) => timeline.advance(Some(time))?,
            Source::Recorded(recording) => {
                let event = recording.step_by(time)?;
                if event.is_none() {
                    recording.seek(time.min(*recording.time_range().end()))?;
                }
                event
            }
        };
        Ok(event.inspect(|event| self.passed(event)))
    }

    /// Carries out a command in a live run, and moves past its event.
    pub fn apply(&mut self, command: Command) -> Result<Event, Error> {
        let Source::Live(timeline) = &mut self.source else {
            return Err(Error::Refused("a recording takes no commands".into()));
        };
        timeline.apply(command).inspect(|event| self.passed(event))
    }

    /// Goes as near as a checkpoint allows, without passing this many events or this time.
    pub fn approach(&mut self, events: u64, time: f64) -> Result<(), Error> {
        let before = self.place();
        match &mut self.source {
            Source::Live(timeline) => timeline.approach_to(events, time)?,
            Source::Recorded(recording) => recording.approach_to(events, time)?,
        }
        if self.place() != before {
            if let Source::Live(timeline) = &mut self.source {
                timeline.set_threads(threads());
            }
            (self.shadow, self.changes, self.resolved) =
                (self.segments().iter().collect(), Vec::new(), true);
        }
        Ok(())
    }

    fn passed(&mut self, event: &Event) {
        let mut shadow = std::mem::take(&mut self.shadow);
        let mut changes = std::mem::take(&mut self.changes);
        if std::mem::replace(&mut self.resolved, event.remaining == 0) {
            changes.clear();
        }
        let (segments, known) = (self.segments(), shadow.len());
        shadow.extend((known..segments.len()).map(|ball| segments.of(ball)));
        for index in self.started().map(|index| index as usize).filter(|&index| index < known) {
            let before = std::mem::replace(&mut shadow[index], segments.of(index));
            if changes.len() < MOST_CHANGES || event.balls().any(|named| named == index) {
                changes.push((index, before));
            }
        }
        (self.shadow, self.changes) = (shadow, changes);
    }
}
