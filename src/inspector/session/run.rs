//! One version of a run: a playhead, a scout that goes ahead of it, and what they have seen.

use std::sync::Arc;

use web_time::Instant;

use super::cursor::{Cursor, Source};
use super::edit;
use super::files::Tape;
use super::journal::Journal;
use super::overview::Overview;
use crate::engine::Simulation;
use crate::model::{Command, Error, Event, Physics, World};
use crate::record::{Point, Recording, Timeline};

/// How far the scout goes ahead of the playhead, in seconds of watching.
pub const LOOK_AHEAD: f64 = 60.0;

pub struct Run {
    pub playhead: Cursor,
    scout: Option<Cursor>,
    pub journal: Journal,
    pub overview: Overview,
    /// Where the run begins.
    pub start: Point,
    /// The commands that were given during the run, with their times.
    given: Vec<(f64, Command)>,
    /// Present if it is a recording.
    pub tape: Option<Tape>,
    /// The seconds of the run that pass in one second of watching, at normal speed.
    pub pace: f64,
    /// Whether the scout has met a fault, and can go no further.
    stuck: bool,
}

impl Run {
    pub fn live(sim: Simulation) -> Self {
        Self::new(Cursor::live(Timeline::new(sim)))
    }

    /// Of a recording that has been opened twice: for the playhead, and for the scout.
    pub fn recorded(both: [Recording; 2], tape: Tape) -> Self {
        let [playhead, scout] =
            both.map(|recording| Cursor::new(Source::Recorded(recording.into())));
        Self { scout: Some(scout), tape: Some(tape), ..Self::new(playhead) }
    }

    /// A run of another world, at the pace of this one.
    pub fn again(&self, world: &World) -> Self {
        Self { pace: self.pace, ..Self::live(Simulation::new(world)) }
    }

    /// Begins with each ball turned as its namesake is in the `other` run.
    pub fn turn_balls_as(&mut self, other: &Self) {
        for (index, ball) in self.playhead.balls().iter().enumerate() {
            let namesake = other.playhead.balls().iter().position(|own| own.id == ball.id);
            if let Some(piece) = namesake.and_then(|own| other.journal.piece(own, u64::MAX)) {
                self.journal.turn(index, piece.turned_at(piece.segment.start));
            }
        }
    }

    /// Takes the playhead of a shot to where its balls are at rest.
    pub fn finish(&mut self) -> Result<(), Error> {
        while self.overview.rest.is_none() {
            if self.advance(self.playhead.time() + LOOK_AHEAD)?.is_none() {
                break;
            }
        }
        let end = self.overview.rest.unwrap_or(self.overview.time).max(self.start.time);
        self.approach(u64::MAX, end)?;
        while self.advance(end)?.is_some() {}
        Ok(())
    }

    /// Whether any command was given during the run.
    pub fn has_commands(&self) -> bool {
        !self.given.is_empty()
    }

    /// Its end if that has been seen, and otherwise as far as has been.
    pub fn known_end(&self) -> f64 {
        let seen = if self.tape.is_some() { f64::MAX } else { self.overview.time };
        self.end().map_or(seen, |end| end.min(seen)).max(self.playhead.time())
    }

    fn new(playhead: Cursor) -> Self {
        let (journal, pace) = (Journal::new(&playhead), pace(&playhead));
        let interval = pace * if journal.crowd { 0.1 } else { 0.02 };
        let interval = interval.min(playhead.world().until().map_or(interval, |end| end / 100.0));
        // A crowd's potential energy costs as much as a tick.
        let ticks = playhead
            .world()
            .ticking()
            .and_then(|field| field.fixed_step())
            .filter(|_| journal.crowd)
            .map_or(0.0, |step| 8.0 * step);
        let mut overview = Overview::new(&playhead, interval.max(ticks).max(1e-6 * pace));
        if !journal.crowd {
            overview.audit(&playhead);
        }
        let start = playhead.place();
        let (given, tape, scout) = (Vec::new(), None, None);
        Self { playhead, scout, journal, overview, start, given, tape, pace, stuck: false }
    }

    /// Where the run ends, as far as is known. A world's own `until` counts from the last command given.
    pub fn end(&self) -> Option<f64> {
        if let Some(recording) = self.playhead.recording() {
            return Some(*recording.time_range().end());
        }
        let since = self.given.last().map_or(0.0, |(time, _)| *time);
        let until = self.playhead.world().until().map(|until| since + until);
        until.into_iter().chain(self.overview.rest).reduce(f64::min)
    }

    /// The time beyond which nothing can happen, if that is known.
    pub fn last_instant(&self) -> Option<f64> {
        if self.tape.is_some() { self.end() } else { self.overview.rest }
    }

    /// Moves the playhead past the next event if it comes by `time`, and otherwise to `time`.
    pub fn advance(&mut self, time: f64) -> Result<Option<Event>, Error> {
        let event = pass(&mut self.playhead, &mut self.journal, &mut self.overview, time)?;
        self.journal.trim(self.playhead.events());
        Ok(event)
    }

    /// Takes the playhead as near as a checkpoint allows, without passing this many events or this time.
    pub fn approach(&mut self, events: u64, time: f64) -> Result<(), Error> {
        self.playhead.approach(events.max(self.start.events), time.max(self.start.time))?;
        if !self.journal.range().contains(&self.playhead.events()) {
            (self.journal, self.stuck) = (Journal::new(&self.playhead), false);
        }
        Ok(())
    }

    /// Looks ahead until the deadline. Returns whether there is more to see.
    pub fn scout(&mut self, deadline: Instant) -> bool {
        let time = self.playhead.time();
        let horizon = match self.end() {
            Some(end) if time < end && self.overview.rest.is_none() => end + self.pace,
            _ => time + self.pace * if self.end().is_some() { 3.0 } else { LOOK_AHEAD },
        };
        let horizon = horizon.min(time + self.pace * LOOK_AHEAD);
        let horizon = self.last_instant().map_or(horizon, |last| last.min(horizon));
        self.journal.trim(self.playhead.events());
        let blind = self.playhead.recording().is_some_and(Recording::shows_only_checkpoints);
        if blind || self.journal.crowd || self.stuck || self.journal.is_full() {
            return false;
        }
        let useful = self.playhead.events()..=*self.journal.range().end();
        if !self.scout.as_ref().is_some_and(|scout| useful.contains(&scout.events())) {
            match (self.playhead.timeline(), &mut self.scout) {
                (Some(timeline), scout) => *scout = Some(Cursor::live(timeline.clone())),
                (None, Some(scout)) => self.stuck = scout.approach(*useful.end(), horizon).is_err(),
                (None, None) => {}
            }
        }
        let Some(scout) = &mut self.scout else { return false };
        while scout.time() <= horizon && !self.journal.is_full() {
            match pass(scout, &mut self.journal, &mut self.overview, horizon) {
                Ok(Some(_)) if Instant::now() >= deadline => return true,
                Ok(Some(_)) => {}
                Ok(None) => break,
                // The playhead will meet the same fault, and report it there.
                Err(_) => {
                    self.stuck = true;
                    break;
                }
            }
        }
        false
    }

    /// Lets go of what can be worked out again, while another version is in use.
    pub fn shed(&mut self) {
        if self.journal.is_large() {
            self.journal = Journal::new(&self.playhead);
            self.scout.take_if(|scout| scout.timeline().is_some());
        }
    }

    /// The world that gives this run from its start, with the commands given since.
    pub fn scenario(&self) -> World {
        let mut world = self.playhead.world().clone();
        let commands = Arc::make_mut(&mut world.commands);
        commands.extend(self.given.iter().cloned());
        commands.sort_by(|a, b| a.0.total_cmp(&b.0));
        world.until = world.until.map(|until| until + self.given.last().map_or(0.0, |last| last.0));
        world
    }

    /// The world's coefficients, as commands have left them by now.
    pub fn physics(&self) -> Physics {
        let (world, now) = (self.playhead.world(), self.playhead.time());
        let mut past: Vec<_> =
            world.commands.iter().chain(&self.given).filter(|c| c.0 <= now).collect();
        past.sort_by(|a, b| a.0.total_cmp(&b.0));
        let mut physics = world.physics().clone();
        for (_, command) in past {
            if let Command::Set { ball: None, parameter, value } = command {
                parameter.set(&mut physics, *value);
            }
        }
        physics
    }

    pub fn has_snapped(&self, bond: usize) -> bool {
        let mut past = self.overview.snapped.iter().filter(|(at, _)| *at <= self.playhead.events());
        past.any(|(_, snapped)| *snapped as usize == bond)
    }

    /// A world that begins as this one is now. One with walls that can move begins as it always did.
    pub fn present(&self) -> World {
        let (cursor, time) = (&self.playhead, self.playhead.time());
        let mut world = cursor.world().clone();
        if time == 0.0 || !world.obstacles.movable.is_empty() {
            return world;
        }
        let start = |segment: &crate::model::Segment| {
            let mut motion = segment.at(time);
            motion.position = world.space().wrap(motion.position);
            motion
        };
        world.starts = cursor.segments().iter().map(|segment| start(&segment)).collect();
        let grown = |(ball, segment): (&crate::Ball, crate::Segment)| crate::Ball {
            radius: ball.radius_after(time - segment.start),
            ..ball.clone()
        };
        let balls: Vec<_> =
            cursor.balls().iter().zip(cursor.segments().iter()).map(grown).collect();
        (world.balls, world.physics) = (balls.into(), self.physics().into());
        let later = world.commands.iter().filter(|(at, _)| *at > time);
        world.commands =
            Arc::new(later.map(|(at, command)| (at - time, command.clone())).collect());
        let bonds = world.sandbox.bonds.iter().enumerate();
        let whole = bonds.filter(|(index, _)| !self.has_snapped(*index)).map(|(_, b)| *b).collect();
        Arc::make_mut(&mut world.sandbox).bonds = whole;
        let state = |index: usize| cursor.segments().of(index).state;
        edit::respot_by_adding(&mut world, |index| {
            !state(index).in_play() && state(index) != crate::MotionState::Removed
        });
        edit::keep_balls(&mut world, |index| state(index).in_play());
        world
    }

    /// The timeline, if a command given now would go on from its past and not begin a new run.
    pub fn continuing(&self) -> Option<&Timeline> {
        self.playhead.timeline().filter(|_| self.playhead.time() > 0.0)
    }

    /// The run that follows from commands at the playhead of its own `timeline`. This one stays as it is.
    pub fn branch(&self, timeline: &Timeline, commands: Vec<Command>) -> Result<Self, Error> {
        let playhead = Cursor::live(timeline.branch());
        let now = playhead.time();
        let mut run = Self {
            journal: self.journal.up_to(playhead.events()),
            overview: self.overview.up_to(&playhead),
            given: self.given.iter().filter(|(time, _)| *time <= now).cloned().collect(),
            playhead,
            scout: None,
            tape: None,
            stuck: false,
            ..*self
        };
        for command in commands {
            // A saved scenario gives a command before any other event at its time. So that it replays
            // bit for bit, this one comes at the next instant that has none.
            while run.advance(run.playhead.time().next_up())?.is_some() {}
            run.command(command)?;
        }
        Ok(run)
    }

    /// Carries out a command at the playhead, which must be as far as the run has been worked out.
    pub fn command(&mut self, command: Command) -> Result<(), Error> {
        self.overview.rest = None;
        if !self.journal.crowd {
            self.overview.audit(&self.playhead);
        }
        let event = self.playhead.apply(command.clone())?;
        self.journal.add(&self.playhead, &event);
        self.overview.add(&self.playhead, &event);
        self.given.push((event.time, command));
        Ok(())
    }

    /// A simulation with the future that a shot at the playhead would give.
    pub fn trial(&self, command: Command) -> Result<Simulation, Error> {
        let mut sim = match (self.continuing(), self.playhead.simulation()) {
            (Some(timeline), _) => timeline.simulation().clone(),
            // Building a whole crowd again takes too long for a preview.
            (None, Some(sim)) if self.journal.crowd => sim.clone(),
            _ => return edit::opening_with(self.present(), command),
        };
        while sim.step_until(sim.time().next_up())?.is_some() {}
        sim.apply(command)?;
        Ok(sim)
    }
}

/// Moves a cursor past its next event or to `time`, stopping on the way for the overview's samples.
fn pass(
    cursor: &mut Cursor,
    journal: &mut Journal,
    overview: &mut Overview,
    time: f64,
) -> Result<Option<Event>, Error> {
    loop {
        let stop = time.min(overview.next_sample()).max(cursor.time());
        if let Some(event) = cursor.advance(stop)? {
            journal.add(cursor, &event);
            overview.add(cursor, &event);
            return Ok(Some(event));
        }
        overview.reach(cursor);
        if stop >= time || cursor.time() < stop {
            return Ok(None);
        }
    }
}

/// Real time, unless a planar run would then be over in a blink or seem to stand still.
fn pace(cursor: &Cursor) -> f64 {
    let world = cursor.world();
    let recorded = cursor.recording().map(|tape| tape.time_range().end() - cursor.time());
    let span = recorded.or(world.until()).unwrap_or_else(|| {
        let region = crate::render::region::of_scene(world, cursor.view());
        let fastest = cursor.view().in_play().map(|(_, s)| s.velocity.norm()).fold(0.0, f64::max);
        10.0 * region.centre_and_size().1[0] / fastest
    });
    if world.space().has_slate() || (0.5..=120.0).contains(&span) || !span.is_normal() {
        return 1.0;
    }
    libm::pow(10.0, libm::round(libm::log10(span / 20.0)))
}
