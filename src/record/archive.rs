//! An open file: its world, and its checkpoints and spans on demand.

use std::io;
use std::sync::Arc;

use super::chunk::{Chunk, ChunkReader, FORMAT_VERSION, Kind, PREAMBLE, Point, SIGNATURE, Source};
use super::contents::{Warnings, contents};
use super::frame::{Entry, Frame};
use super::recorder::STOPS;
use super::stored::{self, Codes, Flaw, Opening, Origin, Outline, Read};
use crate::engine::{PHYSICS_REVISION, Shown, Simulation, Stop};
use crate::laws::Laws;
use crate::model::{Command, Error, Event, World, check};

pub(super) struct Archive {
    reader: ChunkReader,
    codes: Codes,
    /// Well formed, but not validated.
    pub world: World,
    pub origin: Origin,
    /// The laws that the run was made with, if it had its own and they have been given.
    pub laws: Option<Arc<dyn Laws>>,
    /// Every chunk whose header is sound.
    chunks: Vec<Chunk>,
    pub checkpoints: Vec<Chunk>,
    pub spans: Vec<Chunk>,
    /// Where the last chunk leaves the run.
    pub end: Point,
    /// `None` if the file has no end mark.
    pub stop: Option<Stop>,
    pub damage: Warnings,
}

pub(super) fn unread(error: io::Error) -> Error {
    Error::Io(format!("cannot read the recording: {error}"))
}

fn check_preamble(bytes: &[u8]) -> Result<(), String> {
    let (signature, version) = bytes.split_at(bytes.len().min(SIGNATURE.len()));
    if !SIGNATURE.starts_with(signature) {
        return Err("this is not a Carom recording, or its first bytes are damaged".into());
    }
    match version.try_into().map(u32::from_le_bytes) {
        Err(_) if bytes.is_empty() => Err("the recording is empty".into()),
        Err(_) => Err("the recording is cut short within its first bytes".into()),
        Ok(0) => Err("the recording's format version is damaged".into()),
        Ok(1..=FORMAT_VERSION) => Ok(()),
        Ok(version) => Err(format!(
            "the recording has format version {version}, which is newer than this Carom can read \
             (up to version {FORMAT_VERSION}); use a newer Carom"
        )),
    }
}

/// Reads and decodes a chunk. Damage is both noted and returned.
fn load<T>(
    reader: &mut ChunkReader,
    damage: &mut Warnings,
    chunk: &Chunk,
    decode: impl FnOnce(&[u8]) -> Read<T>,
) -> Result<T, Error> {
    let body = reader.body(chunk).map_err(unread)?;
    let value = body.ok_or_else(|| BAD_CHECKSUM.into()).and_then(|body| decode(&body));
    value.map_err(|why| note(damage, chunk, &why))
}

const BAD_CHECKSUM: &str = "its checksum is wrong";

/// Adds a chunk's fault to the `damage`, and gives it as an error.
pub(super) fn note(damage: &mut Warnings, chunk: &Chunk, why: &Flaw) -> Error {
    let fault = match why {
        Flaw::Damage(_) => "is damaged",
        Flaw::Newer(_) => "cannot be read",
    };
    let message = format!("{} {fault}: {why}", chunk.describe());
    damage.add(message.clone());
    Error::Recording(message)
}

impl Archive {
    pub fn open(source: Box<dyn Source>) -> Result<Self, Error> {
        let mut reader = ChunkReader::new(source).map_err(unread)?;
        check_preamble(&reader.bytes(0, PREAMBLE).map_err(unread)?).map_err(Error::Recording)?;
        let mut damage = Warnings::default();
        let chunks = contents(&mut reader, &mut damage).map_err(unread)?;
        let (Some(first @ Chunk { kind: Kind::World, .. }), Some(last)) =
            (chunks.first(), chunks.last())
        else {
            let why = damage.all().first().map_or("it is cut short", String::as_str);
            return Err(Error::Recording(format!(
                "the recording has no whole world to play: {why}"
            )));
        };
        let decode = |body: &[u8]| stored::decode::<Opening>(body)?.read();
        let (world, codes, origin) = load(&mut reader, &mut damage, first, decode)?;
        let of_kind = |kind| chunks.iter().filter(|chunk| chunk.kind == kind).copied().collect();
        Ok(Self {
            checkpoints: of_kind(Kind::Checkpoint),
            spans: of_kind(Kind::Span),
            end: last.end,
            stop: STOPS.get(usize::from(last.stop)).copied().filter(|_| last.kind == Kind::End),
            reader,
            codes,
            world,
            origin,
            laws: None,
            chunks,
            damage,
        })
    }

    /// Where the recording begins.
    pub fn start(&self) -> Point {
        self.chunks[0].end
    }

    /// Compares every chunk with its checksum.
    pub fn check(&mut self) -> Result<(), Error> {
        for chunk in &self.chunks {
            if self.reader.stored(chunk).map_err(unread)?.is_none() {
                note(&mut self.damage, chunk, &BAD_CHECKSUM.into());
            }
        }
        Ok(())
    }

    /// The frame, and the engine's part still encoded.
    pub fn checkpoint(&mut self, chunk: &Chunk) -> Result<(Frame, Vec<u8>), Error> {
        load(&mut self.reader, &mut self.damage, chunk, |body| {
            stored::decode::<stored::Checkpoint>(body)?.read(&self.world, chunk.end, &self.codes)
        })
    }

    /// The entries of a span in a full recording. None may be before `after`.
    pub fn entries(&mut self, chunk: &Chunk, mut after: f64) -> Result<Vec<Entry>, Error> {
        load(&mut self.reader, &mut self.damage, chunk, |mut body| {
            let mut entries = Vec::with_capacity((chunk.end.events - chunk.first) as usize);
            for _ in chunk.first..chunk.end.events {
                let entry = stored::take::<stored::Entry>(&mut body)?.read(&self.codes)?;
                if entry.event.time < std::mem::replace(&mut after, entry.event.time) {
                    return Err("its events are out of order".into());
                }
                entries.push(entry);
            }
            let agrees = body.is_empty() && after == chunk.end.time;
            if agrees { Ok(entries) } else { Err("it disagrees with its header".into()) }
        })
    }

    /// The entries of a span that has only an outline, from a simulation that stands at its start.
    pub fn simulate(&mut self, chunk: &Chunk, sim: &mut Simulation) -> Result<Vec<Entry>, Error> {
        let (commands, wanted) = load(&mut self.reader, &mut self.damage, chunk, |body| {
            let Outline { commands, hash } = stored::decode(body)?;
            let commands =
                commands.into_iter().map(|(before, command)| Ok((before, command.read()?)));
            Ok((commands.collect::<Read<Vec<_>>>()?, hash))
        })?;
        let mut commands = commands.iter().peekable();
        let (mut entries, mut hash) = (Vec::new(), 0);
        for before in chunk.first..chunk.end.events {
            let live = commands.next_if(|command| command.0 == before);
            let Ok(Some(entry)) = rerun(sim, live.map(|(_, (time, command))| (*time, command)))
            else {
                break;
            };
            hash = entry.hash(hash);
            entries.push(entry);
        }
        if hash == wanted && Point::of(sim) == chunk.end {
            return Ok(entries);
        }
        Err(Error::Recording(format!(
            "simulating again gives other events than were recorded, between events {} and {}",
            chunk.first + 1,
            chunk.end.events
        )))
    }

    /// The world, if it is fit to simulate.
    pub fn valid_world(&self) -> Result<World, Error> {
        let unfit =
            |error| Error::Recording(format!("the recording's world is not valid: {error}"));
        self.world.validate().map_err(unfit)?;
        Ok(self.world.clone())
    }

    /// Says why this Carom cannot reproduce the run, if it cannot.
    pub fn check_reproducible(&self) -> Result<(), Error> {
        let recorded = self.origin.physics_revision;
        if recorded != PHYSICS_REVISION {
            return Err(Error::Recording(format!(
                "the physics revision has changed, from {recorded} in the recording to \
                 {PHYSICS_REVISION} in this Carom, so the run cannot be simulated again"
            )));
        }
        self.check_laws()
    }

    fn check_laws(&self) -> Result<(), Error> {
        if self.origin.custom_laws && self.laws.is_none() {
            return Err(Error::Recording(
                "the run used laws of its own, and cannot be simulated again without them".into(),
            ));
        }
        Ok(())
    }

    /// A simulation that goes on from `frame` under this Carom's physics, which is not the recording's.
    pub fn take_over(&self, frame: &Frame) -> Result<Simulation, Error> {
        self.check_laws()?;
        frame
            .balls
            .iter()
            .try_for_each(check::parameters)
            .map_err(|(_, why)| Error::Recording(why))?;
        let shown = Shown {
            revision: self.origin.physics_revision,
            time: frame.at.time,
            counts: frame.counts,
            balls: &frame.balls,
            segments: frame.segments.iter().collect(),
            occupied: frame.ties.occupied.iter().copied().collect(),
            snapped: frame.ties.snapped.clone(),
            ahead: frame.ahead,
            drives: frame.ties.drives.clone(),
        };
        shown.take_over(&self.valid_world()?, self.laws.clone())
    }

    /// The simulation that a checkpoint holds.
    pub fn restore(&self, frame: &Frame, engine: &[u8]) -> Result<Simulation, Error> {
        self.check_reproducible()?;
        stored::Engine::restore(&self.valid_world()?, self.laws.clone(), frame, engine, &self.codes)
    }
}

/// Simulates the next event of a run again, first giving the command that was given `live` just before it.
pub(super) fn rerun(
    sim: &mut Simulation,
    live: Option<(f64, &Command)>,
) -> Result<Option<Entry>, Error> {
    let known = sim.balls().len();
    let event = match live {
        Some((time, command)) => reapply(sim, time, command)?,
        None => sim.step()?,
    };
    Ok(event.map(|event| Entry::capture(sim, &event, live.is_some(), known)))
}

/// Gives a command again at its time. Returns the next event, which is the command's unless the run has
/// gone differently.
pub(super) fn reapply(
    sim: &mut Simulation,
    time: f64,
    command: &Command,
) -> Result<Option<Event>, Error> {
    // A checkpoint that is ahead has had the command already.
    if sim.undelivered() == 0 {
        // At the present time there may be events to come, which the command went before.
        if sim.time() < time
            && let Some(early) = sim.step_until(time)?
        {
            return Ok(Some(early));
        }
        sim.apply(command.clone())?;
    }
    sim.step()
}
