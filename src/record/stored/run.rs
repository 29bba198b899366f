//! The bodies of spans and checkpoints.

use serde::{Deserialize, Serialize};

use super::ball::Balls;
use super::drive::{Drive, Supply};
use super::event::{Event, Segment};
use super::mirror::Stored;
use super::{Codes, Command, Engine, Read, Scheduled, number};
use crate::engine::Simulation;
use crate::model::{self, Counts, EventKind};
use crate::record::chunk::Point;
use crate::record::frame::{self, Frame, Ties};

/// Some balls and their indices.
#[derive(Serialize, Deserialize)]
struct Changes(Vec<u32>, Balls);

impl Changes {
    fn new<'a>(changes: impl Iterator<Item = (u32, &'a model::Ball)>) -> Self {
        let (indices, balls): (_, Vec<_>) = changes.unzip();
        Self(indices, Balls::new(balls))
    }

    fn read(self) -> Read<Vec<(u32, model::Ball)>> {
        Ok(self.0.into_iter().zip(self.1.read()?).collect())
    }
}

#[derive(Serialize, Deserialize)]
struct Cause {
    command: Command,
    live: bool,
    refusal: Option<String>,
    balls: Changes,
}

/// A span of a full recording is a row of these.
#[derive(Serialize, Deserialize)]
pub(in crate::record) struct Entry {
    event: Event,
    started: Vec<(u32, Segment)>,
    cause: Option<Box<Cause>>,
    effects: Vec<Effect>,
}

/// What an event does to balls beside starting them.
#[derive(Serialize, Deserialize)]
enum Effect {
    /// One for each ball that is started.
    Temperatures(Vec<f64>),
    Fragments(Changes),
    /// The radius and the growth of each ball that is started. From format 2, like those below.
    Sizes(Vec<[f64; 2]>),
    Supplies(Vec<Supply>),
    Drives(Vec<Drive>),
}

impl Entry {
    pub fn new(
        frame::Entry { event, started, cause, temperatures, fragments, driving }: &frame::Entry,
    ) -> Self {
        let cause = cause.as_deref().map(|frame::Cause { command, live, refusal, balls }| Cause {
            command: Command::new(command),
            live: *live,
            refusal: refusal.clone(),
            balls: Changes::new(balls.iter().map(|(index, ball)| (*index, ball))),
        });
        let mut effects = Vec::new();
        if !temperatures.is_empty() {
            effects.push(Effect::Temperatures(temperatures.clone()));
        }
        if !fragments.is_empty() {
            effects.push(Effect::Fragments(Changes::new(
                fragments.iter().map(|(index, ball)| (*index, ball)),
            )));
        }
        if let Some(frame::Driving { sizes, supplies, drives }) = driving.as_deref() {
            effects.extend((!sizes.is_empty()).then(|| Effect::Sizes(sizes.clone())));
            effects
                .extend((!supplies.is_empty()).then(|| Effect::Supplies(Stored::store(supplies))));
            effects.extend(drives.as_ref().map(|drives| Effect::Drives(Stored::store(&drives.0))));
        }
        Self {
            event: Event::new(event),
            started: started
                .iter()
                .map(|(i, segment)| (*i, Segment::new(segment, event.time)))
                .collect(),
            cause: cause.map(Box::new),
            effects,
        }
    }

    pub fn read(self, codes: &Codes) -> Read<frame::Entry> {
        let event = self.event.read(codes)?;
        let mut started = Vec::with_capacity(self.started.len());
        for (index, segment) in &self.started {
            started.push((*index, segment.read(event.time, codes)?));
        }
        let cause = self.cause.map(|cause| {
            let (command, balls) = (cause.command.read()?, cause.balls.read()?);
            Read::Ok(Box::new(frame::Cause {
                command,
                live: cause.live,
                refusal: cause.refusal,
                balls,
            }))
        });
        let (mut temperatures, mut fragments) = (Vec::new(), Vec::new());
        let mut driving: Option<Box<frame::Driving>> = None;
        for effect in self.effects {
            match effect {
                Effect::Temperatures(list) => {
                    temperatures = list.into_iter().map(number).collect::<Read<_>>()?
                }
                Effect::Fragments(balls) => fragments = balls.read()?,
                Effect::Sizes(sizes) => driving.get_or_insert_default().sizes = sizes.load()?,
                Effect::Supplies(supplies) => {
                    driving.get_or_insert_default().supplies = supplies.load()?
                }
                Effect::Drives(drives) => {
                    driving.get_or_insert_default().drives = Some(model::Drives(drives.load()?))
                }
            }
        }
        Ok(frame::Entry {
            event,
            started,
            cause: cause.transpose()?,
            temperatures,
            fragments,
            driving,
        })
    }
}

/// A span of a recording without events.
#[derive(Default, Serialize, Deserialize)]
pub(in crate::record) struct Outline {
    /// The commands that the world does not hold, each after the number of events before it.
    pub commands: Vec<(u64, Scheduled)>,
    /// Of the events, by [`frame::Entry::hash`].
    pub hash: u64,
}

#[derive(Serialize, Deserialize)]
pub(in crate::record) struct Checkpoint {
    /// The kinds that have happened, and how often.
    counts: Vec<(u8, u64)>,
    /// The balls that are not as the world has them.
    balls: Changes,
    segments: Vec<Segment>,
    /// Whether a command has taken effect whose event is still to come.
    ahead: bool,
    /// An encoded [`Engine`], which only the same physics revision reads.
    engine: Vec<u8>,
    ties: Vec<Tie>,
}

#[derive(Serialize, Deserialize)]
enum Tie {
    /// Each ball with each zone that it is in.
    Occupied(Vec<(u32, u32)>),
    Snapped(Vec<u32>),
    /// From format 2, like that below.
    Drives(Vec<Drive>),
    /// Each supply that is under way, after the time at which it began.
    Running(Vec<(f64, Supply)>),
}

impl Checkpoint {
    pub fn new(sim: &Simulation, ahead: bool) -> Self {
        let counts = EventKind::ALL.iter().map(|&kind| (kind as u8, sim.counts().of(kind)));
        let changed = (0..).zip(sim.balls()).filter(|&(index, ball)| {
            sim.world().balls.get(index as usize).is_none_or(|first| !frame::same_ball(first, ball))
        });
        let Ties { occupied, snapped, drives, running } = Ties::of(sim);
        let running: Vec<_> = running.begun().collect();
        let ties = [
            (!occupied.is_empty()).then(|| Tie::Occupied(occupied.into_iter().collect())),
            (!snapped.is_empty()).then_some(Tie::Snapped(snapped)),
            (!drives.0.is_empty()).then(|| Tie::Drives(Stored::store(&drives.0))),
            (!running.is_empty()).then(|| Tie::Running(Stored::store(&running))),
        ];
        Self {
            counts: counts.filter(|&(_, count)| count > 0).collect(),
            balls: Changes::new(changed),
            segments: sim.segments().iter().map(|s| Segment::new(&s, sim.time())).collect(),
            ahead,
            engine: Engine::save(sim),
            ties: ties.into_iter().flatten().collect(),
        }
    }

    /// The frame, and the engine's part still encoded.
    pub fn read(self, world: &model::World, at: Point, codes: &Codes) -> Read<(Frame, Vec<u8>)> {
        let total = self.counts.iter().try_fold(0_u64, |sum, &(_, count)| sum.checked_add(count));
        if total != Some(at.events) {
            return Err("its counts do not add up".into());
        }
        let mut counts = Counts::default();
        for (kind, count) in self.counts {
            counts.add(codes.kinds.read(kind)?, count);
        }
        let (balls, segments) = (world.balls.to_vec(), model::Segments::default());
        let mut ties = Ties::default();
        for tie in self.ties {
            match tie {
                Tie::Drives(drives) => ties.drives.0 = drives.load()?,
                Tie::Running(supplies) => {
                    for each in supplies {
                        let (since, supply) = each.load()?;
                        ties.running.begin(supply, since);
                    }
                }
                Tie::Occupied(pairs) => ties.occupied = pairs.into_iter().collect(),
                Tie::Snapped(bonds) if bonds.is_sorted_by(|a, b| a < b) => ties.snapped = bonds,
                Tie::Snapped(_) => return Err("its snapped bonds are out of order".into()),
            }
        }
        if !ties.drives.suit(&world.obstacles, at.time) {
            return Err("its moving walls are not those of its world".into());
        }
        let mut frame = Frame { at, counts, balls, segments, ties, ahead: self.ahead };
        frame.change_balls(&self.balls.read()?)?;
        if frame.balls.len() != self.segments.len() {
            return Err("its balls and their segments differ in number".into());
        }
        let segments = self.segments.iter().map(|s| s.read(at.time, codes));
        frame.segments = model::Segments::in_full(segments.collect::<Read<_>>()?);
        Ok((frame, self.engine))
    }
}
