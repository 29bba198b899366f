//! Playing a recording.

use std::fmt;
use std::io::{Cursor, Read, Seek};
use std::path::Path;
use std::sync::Arc;

use super::archive::{Archive, note, rerun};
use super::chunk::{Chunk, Point};
use super::frame::{Entry, Frame};
use super::recorder::Detail;
use crate::engine::{PHYSICS_REVISION, Simulation, Stop};
use crate::laws::Laws;
use crate::model::{Ball, Command, Drives, Error, Event, Segments, State, StateView, World};

/// How a recording without events gets them.
enum Engine {
    /// Still as the checkpoint under the playhead stores it.
    Stored(Vec<u8>),
    /// At the start of the next span.
    Running(Box<Simulation>),
    /// It failed, and only a checkpoint can bring it back.
    Failed(Error),
}

/// A `.carom` recording, and a playhead that moves through it. The playhead begins at the start.
///
/// Only the chunks that are needed are read. If a move fails, as it does on reaching damage, the
/// playhead is at some sound instant and can be moved again.
pub struct Recording {
    pub(super) archive: Archive,
    pub(super) frame: Frame,
    /// The entry that the playhead has just passed.
    pub(super) last: Option<Entry>,
    /// The span that the playhead is in, and its entries still to come.
    span: Option<(Chunk, std::vec::IntoIter<Entry>)>,
    engine: Engine,
}

impl fmt::Debug for Recording {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let (at, end) = (&self.frame.at, &self.archive.end);
        f.debug_struct("Recording").field("at", at).field("end", end).finish_non_exhaustive()
    }
}

impl Recording {
    /// Opens a file.
    pub fn open(path: impl AsRef<Path>) -> Result<Self, Error> {
        let path = path.as_ref();
        let unread = |why: &dyn fmt::Display| Error::Io(format!("cannot read {path:?}: {why}"));
        // Opening a pipe could wait for ever, and it could not be sought.
        if !path.metadata().map_err(|error| unread(&error))?.is_file() {
            return Err(unread(&"it is not a regular file"));
        }
        let file = std::fs::File::open(path).map_err(|error| unread(&error))?;
        Self::from_reader(file).map_err(|error| match error {
            Error::Recording(why) => Error::Recording(format!("{path:?}: {why}")),
            other => other,
        })
    }

    /// Opens a recording that is in memory.
    pub fn from_bytes(bytes: impl Into<Vec<u8>>) -> Result<Self, Error> {
        Self::from_reader(Cursor::new(bytes.into()))
    }

    /// Opens a recording that is all of `source`.
    pub fn from_reader(source: impl Read + Seek + Send + 'static) -> Result<Self, Error> {
        let mut archive = Archive::open(Box::new(source))?;
        let mut failure =
            Error::Recording("the recording is cut short before its first state".into());
        for chunk in archive.checkpoints.clone() {
            match archive.checkpoint(&chunk) {
                Ok((frame, engine)) => {
                    let engine = Engine::Stored(engine);
                    return Ok(Self { archive, frame, last: None, span: None, engine });
                }
                Err(error) => failure = error,
            }
        }
        Err(failure)
    }

    /// Gives the laws that the run was made with, if they were not Carom's own. Only simulating again
    /// needs them.
    #[must_use]
    pub fn with_laws(mut self, laws: Arc<dyn Laws>) -> Self {
        self.archive.laws = Some(laws);
        self
    }

    /// The world that the run began from. It is an error if this Carom would not accept that world;
    /// the recording plays all the same.
    pub fn world(&self) -> Result<World, Error> {
        self.archive.valid_world()
    }

    /// The same world as it is stored, to be looked at and not simulated.
    #[cfg(feature = "render")]
    pub(crate) fn stored_world(&self) -> &World {
        &self.archive.world
    }

    /// Moves past the next event, if it comes no later than `time`.
    #[cfg(feature = "render")]
    pub(crate) fn step_by(&mut self, time: f64) -> Result<Option<Event>, Error> {
        self.step_if(|event| event.time <= time)
    }

    /// Goes as near as a checkpoint allows, without passing this many events or this time.
    #[cfg(feature = "render")]
    pub(crate) fn approach_to(&mut self, events: u64, time: f64) -> Result<(), Error> {
        let early = |at: Point| at.events <= events && at.time <= time;
        self.approach(early(self.frame.at), early)
    }

    /// The [`PHYSICS_REVISION`](crate::PHYSICS_REVISION) that made the run.
    pub fn physics_revision(&self) -> u32 {
        self.archive.origin.physics_revision
    }

    /// How much of the run is kept.
    pub fn detail(&self) -> Detail {
        if self.archive.origin.has_events { Detail::Full } else { Detail::Checkpoints }
    }

    /// The number of events before each checkpoint, and its time.
    pub fn checkpoints(&self) -> impl DoubleEndedIterator<Item = (u64, f64)> {
        self.archive.checkpoints.iter().map(|chunk| (chunk.end.events, chunk.end.time))
    }

    /// Whether its [`checkpoints`](Self::checkpoints) are all that can be shown: it keeps no events, and
    /// another physics revision made it, so what lies between them cannot be simulated again.
    pub fn shows_only_checkpoints(&self) -> bool {
        self.detail() == Detail::Checkpoints && self.physics_revision() != PHYSICS_REVISION
    }

    /// Moves to the last checkpoint that is `early` enough, which must be at the place that was `wanted`.
    fn seek_checkpoint(
        &mut self,
        early: impl Fn(Point) -> bool,
        wanted: impl Fn(Point) -> bool,
    ) -> Result<(), Error> {
        self.approach(false, early)?;
        if wanted(self.frame.at) { Ok(()) } else { Err(self.between_checkpoints()) }
    }

    /// The refusal to go on from the checkpoint under the playhead, when only checkpoints can be shown.
    fn between_checkpoints(&self) -> Error {
        let Point { events, time } = self.frame.at;
        let next = self.checkpoints().find(|&next| next > (events, time));
        let next = next
            .map_or(String::new(), |(events, time)| format!(" and event {events} at {time:?} s"));
        Error::Refused(format!(
            "the recording keeps only checkpoints, and the physics revision has changed from {} to \
             {PHYSICS_REVISION}, so nothing between them can be shown; the nearest are event {events} at \
             {time:?} s{next}",
            self.physics_revision()
        ))
    }

    /// The times at which the recording begins and ends.
    pub fn time_range(&self) -> std::ops::RangeInclusive<f64> {
        self.archive.start().time..=self.archive.end.time
    }

    /// The numbers of events that had happened when the recording began and ended.
    pub fn event_range(&self) -> std::ops::RangeInclusive<u64> {
        self.archive.start().events..=self.archive.end.events
    }

    /// Why the run stopped, or `None` if the recording is cut short.
    pub fn stop(&self) -> Option<Stop> {
        self.archive.stop
    }

    /// The damage that has been met so far, in words.
    pub fn damage(&self) -> &[String] {
        self.archive.damage.all()
    }

    /// Reads the whole file to find all of its damage.
    pub fn check(&mut self) -> Result<&[String], Error> {
        self.archive.check()?;
        Ok(self.damage())
    }

    /// The playhead's time.
    pub fn time(&self) -> f64 {
        self.frame.at.time
    }

    /// The number of events before the playhead.
    pub fn events(&self) -> u64 {
        self.frame.at.events
    }

    /// Every ball at the playhead.
    pub fn state(&self) -> State {
        self.view().state()
    }

    pub(crate) fn view(&self) -> StateView<'_> {
        let Frame { at, counts, ref balls, ref segments, .. } = self.frame;
        let (obstacles, drives) = (&*self.archive.world.obstacles, self.drives());
        StateView {
            space: self.archive.world.space(),
            time: at.time,
            counts,
            balls,
            segments,
            obstacles,
            drives,
        }
    }

    /// The balls, by the indices that events use.
    pub fn balls(&self) -> &[Ball] {
        &self.frame.balls
    }

    /// Each ball's current segment.
    pub fn segments(&self) -> &Segments {
        &self.frame.segments
    }

    /// The indices of the bonds that have snapped, ascending.
    pub fn snapped(&self) -> &[u32] {
        &self.frame.ties.snapped
    }

    /// Each ball with each zone that it is in.
    #[cfg(any(feature = "cli", feature = "python", feature = "window"))]
    pub(crate) fn occupied(&self) -> Vec<(u32, u32)> {
        self.frame.ties.occupied.iter().copied().collect()
    }

    /// The balls whose segments began with the event that [`step`](Self::step) has just returned.
    pub fn started(&self) -> impl Iterator<Item = u32> {
        self.last.iter().flat_map(|entry| entry.started.iter().map(|(ball, _)| *ball))
    }

    /// The command behind that event.
    pub fn command(&self) -> Option<&Command> {
        self.last.as_ref()?.command()
    }

    /// What walls, heat and growth supplied in that event.
    #[cfg(any(feature = "cli", feature = "python", feature = "window"))]
    pub(crate) fn supplies(&self) -> &[crate::model::Supply] {
        self.last.as_ref().map_or(&[], Entry::supplies)
    }

    /// The course of each wall that can move.
    pub(crate) fn drives(&self) -> &Drives {
        &self.frame.ties.drives
    }

    /// The supplies that are under way.
    #[cfg(any(feature = "cli", feature = "python", feature = "window"))]
    pub(crate) fn running(&self) -> &crate::model::Running {
        &self.frame.ties.running
    }

    /// Why that command was refused, if it was.
    pub fn refusal(&self) -> Option<&str> {
        self.last.as_ref()?.cause.as_ref()?.refusal.as_deref()
    }

    /// Moves past the next event. `None` means that there are no more.
    pub fn step(&mut self) -> Result<Option<Event>, Error> {
        self.step_if(|_| true)
    }

    /// Moves to `time`, past every event up to and at it. A run that came to rest can be sought beyond
    /// its end.
    pub fn seek(&mut self, time: f64) -> Result<(), Error> {
        let range = self.time_range();
        let latest = if self.stop() == Some(Stop::Rest) { f64::MAX } else { *range.end() };
        if !(*range.start()..=latest).contains(&time) {
            let (start, end) = range.into_inner();
            return Err(Error::Refused(format!(
                "time {time} is not in the recording, which runs from {start} to {end} s"
            )));
        }
        if self.shows_only_checkpoints() {
            let last = self.archive.end.events;
            self.seek_checkpoint(|at| at.time <= time, |at| at.time == time || at.events == last)?;
        } else {
            self.approach(self.time() <= time, |at| at.time <= time)?;
            while self.step_if(|event| event.time <= time)?.is_some() {}
        }
        // Adding zero turns -0 into 0.
        self.frame.at.time = time + 0.0;
        Ok(())
    }

    /// Moves to just after the event with this number. The first event of a run is number 1.
    pub fn seek_event(&mut self, number: u64) -> Result<(), Error> {
        let start = self.archive.start();
        if !self.event_range().contains(&number) {
            return Err(Error::Refused(format!(
                "event {number} is not in the recording, which runs from event {} to {}",
                start.events, self.archive.end.events
            )));
        }
        if self.shows_only_checkpoints() {
            return self.seek_checkpoint(|at| at.events <= number, |at| at.events == number);
        }
        // A checkpoint can be later than the last event before it, so that event is always played.
        self.approach(self.events() < number, |at| at.events < number || at == start)?;
        while self.events() < number && self.step()?.is_some() {}
        Ok(())
    }

    /// Moves to the start, or to the first sound instant.
    pub fn rewind(&mut self) -> Result<(), Error> {
        let mut checkpoints = 0..self.archive.checkpoints.len();
        checkpoints.find(|&index| self.jump(index).is_ok()).map_or_else(|| self.jump(0), |_| Ok(()))
    }

    /// Moves to the end, or to the last sound instant.
    pub fn seek_end(&mut self) -> Result<(), Error> {
        self.approach(false, |_| true)?;
        if self.shows_only_checkpoints() {
            return Ok(());
        }
        loop {
            match self.step() {
                Ok(Some(_)) => {}
                Ok(None) => break,
                Err(Error::Recording(_)) if !self.damage().is_empty() => return Ok(()),
                Err(error) => return Err(error),
            }
        }
        self.frame.at.time = self.archive.end.time;
        Ok(())
    }

    /// A simulation that goes on from the playhead, with the bits that the recorded one would have had.
    /// Commands that the recorded run was given later are not given again, unless its world holds them.
    ///
    /// If another physics revision made the recording, the simulation goes on from the same state under
    /// this Carom's physics, and [`Simulation::revised_from`] says so.
    pub fn resume(&mut self) -> Result<Simulation, Error> {
        if self.physics_revision() != PHYSICS_REVISION {
            return self.archive.take_over(&self.frame);
        }
        self.archive.check_reproducible()?;
        let target = self.frame.at;
        self.approach(false, |at| at.events <= target.events && at.time <= target.time)?;
        let mut sim = self.simulation()?;
        let mut agrees = true;
        while agrees && self.events() < target.events && self.step()?.is_some() {
            let entry = self.last.as_ref().expect("a step keeps its entry");
            agrees = rerun(&mut sim, entry.live())?.is_some_and(|again| again.same(entry));
        }
        if agrees && sim.time() < target.time {
            agrees = sim.step_until(target.time)?.is_none();
            self.frame.at.time = target.time;
        }
        if agrees {
            return Ok(sim);
        }
        Err(Error::Recording(format!(
            "simulating again gives other events than were recorded, near event {}",
            self.events()
        )))
    }

    /// The simulation of the checkpoint that the playhead has just jumped to.
    pub(super) fn simulation(&self) -> Result<Simulation, Error> {
        match &self.engine {
            Engine::Stored(engine) => self.archive.restore(&self.frame, engine),
            Engine::Running(sim) => Ok(Simulation::clone(sim)),
            Engine::Failed(error) => Err(error.clone()),
        }
    }

    /// Jumps to the last sound checkpoint that is `early` enough, unless the playhead `may_stay` and is
    /// no further back.
    fn approach(&mut self, may_stay: bool, early: impl Fn(Point) -> bool) -> Result<(), Error> {
        let mut failure = Error::Recording("the start of the recording is damaged".into());
        for index in (0..self.archive.checkpoints.partition_point(|chunk| early(chunk.end))).rev() {
            let (at, there) = (self.frame.at, self.archive.checkpoints[index].end);
            if may_stay && at.events >= there.events && at.time >= there.time {
                return Ok(());
            }
            match self.jump(index) {
                Err(error @ Error::Recording(_)) => failure = error,
                done => return done,
            }
        }
        Err(failure)
    }

    fn jump(&mut self, checkpoint: usize) -> Result<(), Error> {
        let chunk = self.archive.checkpoints[checkpoint];
        let (frame, engine) = self.archive.checkpoint(&chunk)?;
        (self.frame, self.engine, self.last, self.span) =
            (frame, Engine::Stored(engine), None, None);
        Ok(())
    }

    #[inline]
    fn step_if(&mut self, wanted: impl Fn(&Event) -> bool) -> Result<Option<Event>, Error> {
        if self.span.as_ref().is_none_or(|(_, entries)| entries.len() == 0) {
            self.span = None;
            self.span = self.next_span()?;
        }
        let Some((chunk, entries)) = &mut self.span else { return Ok(None) };
        let Some(entry) = entries.as_slice().first().filter(|entry| wanted(&entry.event)) else {
            return Ok(None);
        };
        self.frame.apply(entry).map_err(|why| note(&mut self.archive.damage, chunk, &why))?;
        self.last = entries.next();
        Ok(self.last.as_ref().map(|entry| entry.event))
    }

    fn next_span(&mut self) -> Result<Option<(Chunk, std::vec::IntoIter<Entry>)>, Error> {
        let Point { events, time } = self.frame.at;
        if events == self.archive.end.events {
            return Ok(None);
        }
        if self.shows_only_checkpoints() {
            return Err(self.between_checkpoints());
        }
        let spans = &self.archive.spans;
        let next = spans.get(spans.partition_point(|span| span.first < events));
        let Some(&chunk) = next.filter(|span| span.first == events) else {
            let resumes = next.map_or(self.archive.end.events, |span| span.first);
            let message = format!("events {} to {resumes} are lost to damage", events + 1);
            self.archive.damage.add(message.clone());
            return Err(Error::Recording(message));
        };
        let entries = if self.detail() == Detail::Full {
            self.archive.entries(&chunk, time)?
        } else {
            self.simulate(&chunk)?
        };
        Ok(Some((chunk, entries.into_iter())))
    }

    fn simulate(&mut self, chunk: &Chunk) -> Result<Vec<Entry>, Error> {
        if !matches!(self.engine, Engine::Running(_)) {
            self.engine = Engine::Running(Box::new(self.simulation()?));
        }
        let Engine::Running(sim) = &mut self.engine else {
            unreachable!("it has just been started")
        };
        let entries = self.archive.simulate(chunk, sim);
        entries.inspect_err(|error| self.engine = Engine::Failed(error.clone()))
    }
}
