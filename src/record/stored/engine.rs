//! What the engine remembers beside its segments. Only the physics revision that wrote this reads it, so
//! unlike the other stored types it may change, whenever that revision does.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::event::{Event, Partner};
use super::{Codes, Command, Read, Vector, decode, encoded, number};
use crate::engine::{self, Saved, Simulation};
use crate::laws::Laws;
use crate::model::{self, Error, World};
use crate::record::frame::Frame;
use crate::solver::contact::Load;
use crate::solver::held::SleepTimer;

#[derive(Serialize, Deserialize)]
struct Link {
    ball: u32,
    partner: Partner,
    push: f64,
    friction: Vector,
    couple: Vector,
}

#[derive(Serialize, Deserialize)]
struct Island {
    balls: Vec<u32>,
    links: Vec<Link>,
    step: f64,
    /// Calm steps in the low 16 bits, and the tremor in the high.
    drowsiness: u32,
}

impl Island {
    fn new(engine::Island { balls, links, step, sleep }: engine::Island) -> Self {
        let link = |engine::Link { ball, partner, force: Load { push, friction, couple } }| Link {
            ball,
            partner: Partner::new(Some(partner)),
            push,
            friction: friction.into(),
            couple: couple.into(),
        };
        let SleepTimer { calm, tremor } = sleep;
        let drowsiness = u32::from(tremor) << 16 | u32::from(calm);
        Self { balls, links: links.into_iter().map(link).collect(), step, drowsiness }
    }

    fn read(self) -> Read<engine::Island> {
        let link = |link: Link| {
            let (friction, couple) = (link.friction.read()?, link.couple.read()?);
            let force = Load { push: number(link.push)?, friction, couple };
            Ok(engine::Link { ball: link.ball, partner: present(link.partner)?, force })
        };
        let links = self.links.into_iter().map(link).collect::<Read<_>>()?;
        let sleep =
            SleepTimer { calm: self.drowsiness as u16, tremor: (self.drowsiness >> 16) as u16 };
        Ok(engine::Island { balls: self.balls, links, step: self.step, sleep })
    }
}

fn present(partner: Partner) -> Read<model::Partner> {
    partner.read().ok_or_else(|| "a contact has no partner".into())
}

/// A ball, its partner, the window's end, the latest impact's time and the count.
type Window = (u32, Partner, f64, f64, u32);

#[derive(Serialize, Deserialize)]
pub(in crate::record) struct Engine {
    islands: Vec<Island>,
    windows: Vec<Window>,
    next_command: u64,
    resolved_at: f64,
    stalled: u64,
    events: Vec<Event>,
    delivered: u64,
    started: Vec<u32>,
    command: Option<Command>,
    refusal: Option<String>,
    ticker: engine::Ticker,
    works: engine::Works,
    supplies: Vec<model::Supply>,
}

impl Engine {
    /// Encodes all that a frame does not hold.
    pub fn save(sim: &Simulation) -> Vec<u8> {
        let Saved {
            time: _,
            counts: _,
            balls: _,
            segments: _,
            islands,
            windows,
            next_command,
            resolved_at,
            stalled,
            events,
            delivered,
            started,
            command,
            refusal,
            ticker,
            works,
            supplies,
            occupied: _,
            drives: _,
        } = sim.save();
        let window = |engine::Window { ball, partner, end, last, impacts }| {
            (ball, Partner::new(Some(partner)), end, last, impacts)
        };
        encoded(&Self {
            islands: islands.into_iter().map(Island::new).collect(),
            windows: windows.into_iter().map(window).collect(),
            next_command: next_command as u64,
            resolved_at,
            stalled,
            events: events.iter().map(Event::new).collect(),
            delivered: delivered as u64,
            started,
            command: command.as_ref().map(Command::new),
            refusal,
            ticker,
            works,
            supplies,
        })
    }

    /// The simulation of a valid world at `frame`.
    pub fn restore(
        world: &World,
        laws: Option<Arc<dyn Laws>>,
        frame: &Frame,
        bytes: &[u8],
        codes: &Codes,
    ) -> Result<Simulation, Error> {
        let saved =
            decode::<Self>(bytes).and_then(|engine| engine.read(frame, codes)).map_err(|why| {
                Error::Recording(format!(
                    "the checkpoint at event {} is damaged: {why}",
                    frame.at.events
                ))
            })?;
        saved.restore(world, laws)
    }

    fn read(self, frame: &Frame, codes: &Codes) -> Read<Saved> {
        frame
            .balls
            .iter()
            .try_for_each(model::check::parameters)
            .map_err(|(_, message)| message)?;
        let window = |(ball, partner, end, last, impacts): Window| {
            Ok(engine::Window {
                ball,
                partner: present(partner)?,
                end: number(end)?,
                last: number(last)?,
                impacts,
            })
        };
        let count = |count: u64| usize::try_from(count).map_err(|_| "a count is too large");
        Ok(Saved {
            time: frame.at.time,
            counts: frame.counts,
            balls: Arc::new(frame.balls.clone()),
            segments: frame.segments.clone(),
            islands: self.islands.into_iter().map(Island::read).collect::<Read<_>>()?,
            windows: self.windows.into_iter().map(window).collect::<Read<_>>()?,
            next_command: count(self.next_command)?,
            resolved_at: number(self.resolved_at)?,
            stalled: self.stalled,
            events: self.events.iter().map(|event| event.read(codes)).collect::<Read<_>>()?,
            delivered: count(self.delivered)?,
            started: self.started,
            command: self.command.map(Command::read).transpose()?,
            refusal: self.refusal,
            ticker: self.ticker,
            works: self.works,
            supplies: self.supplies,
            drives: frame.ties.drives.clone(),
            occupied: frame.ties.occupied.iter().copied().collect(),
        })
    }
}
