//! A run as plain data: the frame that holds every ball at an instant, and the entries that change it.

use std::collections::BTreeSet;
use std::sync::Arc;

use xxhash_rust::xxh3::xxh3_64_with_seed;

use super::chunk::Point;
use super::stored::Read;
use crate::engine::{Saved, Simulation};
use crate::model::{
    Ball, Command, Counts, Drives, Event, EventKind, Partner, Running, Segment, Segments, Supply,
};

/// A command, and what became of it.
#[derive(Clone, Debug)]
pub(super) struct Cause {
    pub command: Command,
    /// Whether it was given during the run, and so is not in the world.
    pub live: bool,
    pub refusal: Option<String>,
    /// The balls that it made or changed.
    pub balls: Vec<(u32, Ball)>,
}

/// An event, with all that it changed.
#[derive(Clone, Debug)]
pub(super) struct Entry {
    pub event: Event,
    pub started: Vec<(u32, Segment)>,
    pub cause: Option<Box<Cause>>,
    /// Of the started balls. Empty in a world where temperatures never change.
    pub temperatures: Vec<f64>,
    /// The balls that it made or merged, other than by its command.
    pub fragments: Vec<(u32, Ball)>,
    pub driving: Option<Box<Driving>>,
}

/// What an event has to do with moving walls, heat baths and growth.
#[derive(Clone, Debug, Default, PartialEq)]
pub(super) struct Driving {
    /// The radius and the growth of each started ball. Empty unless one of them grows, or growth may have stalled.
    pub sizes: Vec<[f64; 2]>,
    pub supplies: Vec<Supply>,
    /// Of all walls, if the event changed one.
    pub drives: Option<Drives>,
}

impl Driving {
    #[inline]
    fn capture(sim: &Simulation, event: &Event) -> Option<Box<Self>> {
        let size = |&ball: &u32| &sim.balls()[ball as usize];
        let sizes = sim.started().iter().map(size).map(|ball| [ball.radius, ball.growth]);

        let grows = !sim.started().is_empty()
            && (sim.latest_has(EventKind::Stall)
                || (sim.grows() && sizes.clone().any(|[_, growth]| growth != 0.0)));
        let is_redriven = event.kind == EventKind::Stall
            || matches!(sim.command(), Some(Command::MoveWall { .. }));
        let own = Self {
            sizes: if grows { sizes.collect() } else { Vec::new() },
            supplies: sim.supplies().to_vec(),
            drives: is_redriven.then(|| sim.view().drives.clone()),
        };
        (own != Self::default()).then(|| Box::new(own))
    }
}

impl Entry {
    /// From the event that `sim` has just returned. `live` says that its command, if it has one, is not
    /// one of the world's. There were `known` balls before it.
    pub fn capture(sim: &Simulation, event: &Event, live: bool, known: usize) -> Self {
        let cause = sim.command().map(|command| {
            let balls = (0..).zip(sim.balls());
            let copy = |(index, ball): (u32, &Ball)| (index, ball.clone());
            let named =
                |id: &str| balls.clone().filter(|(_, ball)| ball.id == id).map(copy).collect();
            let balls = match command {
                Command::Set { ball: None, .. } => balls.map(copy).collect(),
                Command::Set { ball: Some(id), .. } => named(id),
                Command::Add { ball, .. } => named(&ball.id),
                Command::Strike { .. }
                | Command::SetVelocity { .. }
                | Command::Move { .. }
                | Command::MoveWall { .. }
                | Command::Remove { .. } => Vec::new(),
            };
            let refusal = sim.refusal().map(String::from);
            Box::new(Cause { command: command.clone(), live, refusal, balls })
        });
        let started = sim.started().iter().map(|&ball| (ball, sim.segments().of(ball as usize)));
        let balls = sim.started().iter().map(|&index| (index, &sim.balls()[index as usize]));
        let heated = balls.clone().take(if sim.world().sandbox.heats() { usize::MAX } else { 0 });
        let first_fragment = match sim.command().filter(|_| sim.refusal().is_none()) {
            Some(Command::Add { .. }) => known + 1,
            _ => known,
        };
        let fragments = balls.filter(|(index, _)| {
            *index as usize >= first_fragment || sim.latest_has(EventKind::Merge)
        });
        Self {
            event: *event,
            started: started.collect(),
            cause,
            temperatures: heated.map(|(_, ball)| ball.temperature).collect(),
            fragments: fragments.map(|(index, ball)| (index, ball.clone())).collect(),
            driving: Driving::capture(sim, event),
        }
    }

    pub fn command(&self) -> Option<&Command> {
        self.cause.as_ref().map(|cause| &cause.command)
    }

    pub fn supplies(&self) -> &[Supply] {
        self.driving.as_ref().map_or(&[], |driving| &driving.supplies)
    }

    /// The time and the command, if a rerun has to give it again.
    pub fn live(&self) -> Option<(f64, &Command)> {
        self.cause
            .as_ref()
            .filter(|cause| cause.live)
            .map(|cause| (self.event.time, &cause.command))
    }

    /// Continues `hash` with the event's time and kind and the motions and temperatures that it starts.
    pub fn hash(&self, hash: u64) -> u64 {
        let hash = xxh3_64_with_seed(&self.event.time.to_le_bytes(), hash);
        let hash = xxh3_64_with_seed(self.event.kind.name().as_bytes(), hash);
        let hash = self
            .temperatures
            .iter()
            .fold(hash, |hash, kelvin| xxh3_64_with_seed(&kelvin.to_le_bytes(), hash));
        self.started.iter().fold(hash, |hash, (ball, segment)| {
            let bytes = bits(segment).map(u64::to_le_bytes);
            xxh3_64_with_seed(bytes.as_flattened(), hash ^ u64::from(*ball))
        })
    }

    /// Whether the same thing happened, to the bit.
    pub fn same(&self, other: &Self) -> bool {
        let pairs = self.started.iter().zip(&other.started);
        self.event == other.event
            && self.command() == other.command()
            && self.temperatures == other.temperatures
            && self.fragments == other.fragments
            && self.supplies() == other.supplies()
            && self.started.len() == other.started.len()
            && pairs.into_iter().all(|(a, b)| a.0 == b.0 && same_segment(&a.1, &b.1))
    }
}

fn bits(segment: &Segment) -> [u64; 20] {
    let Segment { start, horizon, position, velocity, acceleration, spin, spin_rate, .. } = segment;
    let vectors = [position, velocity, acceleration, spin, spin_rate, &segment.field];
    let mut numbers = [start, horizon].into_iter().chain(vectors.into_iter().flatten());
    std::array::from_fn(|_| numbers.next().map_or(0, |number| number.to_bits()))
}

pub(super) fn same_segment(a: &Segment, b: &Segment) -> bool {
    bits(a) == bits(b) && (a.state, a.held) == (b.state, b.held)
}

/// Which balls are in which zones, which bonds have snapped, and what walls are doing.
#[derive(Clone, Debug, Default)]
pub(super) struct Ties {
    /// A ball, then a zone.
    pub occupied: BTreeSet<(u32, u32)>,
    /// Ascending.
    pub snapped: Vec<u32>,
    pub drives: Drives,
    pub running: Running,
}

impl Ties {
    pub fn of(sim: &Simulation) -> Self {
        let Saved { occupied, ticker, drives, works, .. } = sim.save();
        let snapped = ticker.snapped.into_iter().collect();
        Self { occupied: occupied.into_iter().collect(), snapped, drives, running: works.running }
    }

    /// A checkpoint within a resolution already shows the events to come, so each may be told twice.
    #[inline]
    fn note(&mut self, event: &Event) {
        match (event.kind, event.ball, event.partner) {
            (EventKind::Enter, Some(ball), Some(Partner::Zone(zone))) => {
                self.occupied.insert((ball, zone));
            }
            (EventKind::Leave, Some(ball), Some(Partner::Zone(zone))) => {
                self.occupied.remove(&(ball, zone));
            }
            (EventKind::Snap, _, Some(Partner::Bond(bond))) => {
                if let Err(place) = self.snapped.binary_search(&bond) {
                    self.snapped.insert(place, bond);
                }
            }
            _ => {}
        }
    }
}

/// Every ball at one instant.
#[derive(Clone, Debug)]
pub(super) struct Frame {
    pub at: Point,
    pub counts: Counts,
    pub balls: Vec<Ball>,
    pub segments: Segments,
    pub ties: Ties,
    /// Whether it may show the effect of a command whose event is still to come.
    pub ahead: bool,
}

impl Point {
    pub fn of(sim: &Simulation) -> Self {
        Self { events: sim.events(), time: sim.time() }
    }
}

impl Frame {
    pub fn of(sim: &Simulation, ahead: bool) -> Self {
        let (balls, segments) = (sim.balls().to_vec(), sim.segments().clone());
        Self {
            at: Point::of(sim),
            counts: sim.counts(),
            balls,
            segments,
            ties: Ties::of(sim),
            ahead,
        }
    }

    /// Replaces balls, and appends those whose index is the next.
    pub fn change_balls(&mut self, changes: &[(u32, Ball)]) -> Read<()> {
        count_after(self.balls.len(), changes)?;
        for (index, ball) in changes {
            match self.balls.get_mut(*index as usize) {
                Some(old) => old.clone_from(ball),
                None => self.balls.push(ball.clone()),
            }
        }
        Ok(())
    }

    /// Moves on by one entry, or not at all if it does not fit.
    #[inline]
    pub fn apply(&mut self, entry: &Entry) -> Read<()> {
        let changes = entry.cause.as_ref().map_or(&[][..], |cause| &cause.balls);
        let count = count_after(count_after(self.balls.len(), changes)?, &entry.fragments)?;
        let started = || entry.started.iter().map(|(index, _)| *index as usize);
        if entry.event.balls().chain(started()).any(|index| index >= count) {
            return Err("an event names a ball that does not exist".into());
        }
        let drives = entry.driving.as_ref().and_then(|driving| driving.drives.as_ref());
        if drives.is_some_and(|drives| drives.0.len() != self.ties.drives.0.len()) {
            return Err("an event names a wall that does not exist".into());
        }
        if count > self.balls.len() {
            // The engine starts a new ball at once.
            let new = entry.started.iter().filter(|(index, _)| *index as usize >= self.balls.len());
            if !new.clone().map(|(index, _)| *index as usize).eq(self.balls.len()..count) {
                return Err("a ball has no segment".into());
            }
            self.segments.whole_mut().extend(new.map(|(_, segment)| *segment));
        }
        self.change_balls(changes)?;
        self.change_balls(&entry.fragments)?;
        for (index, segment) in &entry.started {
            self.segments.whole_mut()[*index as usize] = *segment;
        }
        for ((index, _), kelvin) in entry.started.iter().zip(&entry.temperatures) {
            self.balls[*index as usize].temperature = *kelvin;
        }
        if !self.ties.running.is_empty() {
            entry.started.iter().for_each(|(ball, _)| {
                self.ties.running.end(*ball, entry.event.time).for_each(drop)
            });
        }
        if let Some(Driving { sizes, supplies, drives }) = entry.driving.as_deref() {
            for (ball, size) in started().zip(sizes) {
                [self.balls[ball].radius, self.balls[ball].growth] = *size;
            }
            supplies.iter().for_each(|supply| self.ties.running.begin(*supply, entry.event.time));
            drives.iter().for_each(|drives| self.ties.drives.clone_from(drives));
        }
        self.ties.note(&entry.event);
        self.counts.add(entry.event.kind, 1);
        self.at = Point { events: self.at.events + 1, time: entry.event.time };
        self.ahead = false;
        Ok(())
    }
}

fn count_after(count: usize, changes: &[(u32, Ball)]) -> Read<usize> {
    changes.iter().try_fold(count, |count, &(index, _)| match index as usize {
        index if index <= count => Ok(count.max(index + 1)),
        _ => Err("a ball's index is out of range".into()),
    })
}

/// Equal, and in the signs of their zeros too.
pub(super) fn same_ball(a: &Ball, b: &Ball) -> bool {
    let bits = |ball: &Ball| ball.physics.numbers().map(|(_, value)| value.to_bits());
    let own = |ball: &Ball| ball.properties().map(f64::to_bits);
    a == b && own(a) == own(b) && (Arc::ptr_eq(&a.physics, &b.physics) || bits(a).eq(bits(b)))
}
