//! `carom replay` and `carom diff`.

use std::io::Read;
use std::path::{Path, PathBuf};

use clap::Args;

use super::output::{note, print, print_with};
use super::{Status, json, seconds, sinks, summary};
use crate::audit;
use crate::engine::Stop;
use crate::model::{Error, StateView};
use crate::record::{Recording, SIGNATURE, Verdict};
use crate::scenario::words::printable;

/// Files up to this many bytes are checked whole, whatever part is asked for.
const SMALL: u64 = 16 << 20;

/// Whether `path` is to be read as a recording, by its name or by its first bytes.
pub fn is_recording(path: &Path) -> bool {
    let mut start = [0; SIGNATURE.len()];
    let mut signed = || {
        std::fs::File::open(path).and_then(|mut file| file.read_exact(&mut start)).is_ok()
            && start == SIGNATURE
    };
    path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("carom"))
        || (path.is_file() && signed())
}

/// A recording that warns of its faults when the command is done with it.
pub struct Opened {
    pub recording: Recording,
    name: String,
}

impl Opened {
    /// Looks for damage in all of the file if it is small or the `whole` is wanted.
    pub fn new(path: &Path, whole: bool) -> Result<Self, Error> {
        let mut recording = Recording::open(path)?;
        if whole || path.metadata().is_ok_and(|file| file.len() <= SMALL) {
            recording.check()?;
        }
        Ok(Self { recording, name: printable(&path.to_string_lossy()) })
    }
}

impl Drop for Opened {
    fn drop(&mut self) {
        let Self { recording, name } = self;
        recording
            .damage()
            .iter()
            .for_each(|damage| note(format_args!("warning: {name}: {damage}")));
        if recording.stop().is_none() {
            note(format_args!(
                "warning: {name} is cut short; its last whole chunk ends with event {} at {} s",
                recording.event_range().end(),
                recording.time_range().end()
            ));
        }
    }
}

#[derive(Args)]
pub struct Replay {
    /// A .carom file
    recording: PathBuf,
    /// Show the state at this time, and not at the end
    #[arg(long, value_name = "T", value_parser = seconds, allow_negative_numbers = true)]
    at: Option<f64>,
    /// Show the state after this many events, and not at the end
    #[arg(long, value_name = "N", conflicts_with = "at")]
    event: Option<u64>,
    /// Print the state as JSON
    #[arg(long)]
    json: bool,
    /// Simulate the run again, and name the first event that differs
    #[arg(long)]
    verify: bool,
    /// Check the recorded run for overlap, jumps, and gains of momentum or energy
    #[arg(long)]
    audit: bool,
}

impl Replay {
    pub fn execute(&self) -> Result<Status, Error> {
        let mut opened = Opened::new(&self.recording, self.at.is_none() && self.event.is_none())?;
        let recording = &mut opened.recording;
        let sought = self.seek(recording);
        // A run that cannot be reproduced fails its verification, which outranks showing nothing.
        let (table, balls) = (recording.view().table.clone(), recording.balls().to_vec());
        let (segments, StateView { time, counts, .. }) =
            (recording.segments().clone(), recording.view());
        let state = StateView { table: &table, time, counts, balls: &balls, segments: &segments };
        let verdict =
            (self.verify && !matches!(sought, Err(Error::Refused(_)))).then(|| recording.verify());
        let mut status = Status::Success;
        if let Some(verdict) = verdict {
            if self.json {
                note(&verdict);
            } else {
                print(format_args!("{verdict}\n"))?;
            }
            if !matches!(verdict, Verdict::Same(_)) {
                status = Status::Failed;
                if sought.is_err() {
                    return Ok(status);
                }
            }
        }
        let stop = sought?;
        if self.audit {
            status = status.max(sinks::announce(&audit::of_recording(recording)?, !self.json)?);
        }
        print_with(|out| {
            if self.json {
                return json::write_state(out, &state, stop.unwrap_or(Stop::Events).name());
            }
            let ending = match stop {
                _ if self.at.is_some() || self.event.is_some() => "Paused",
                Some(stop) => summary::ending(stop),
                None => "The recording breaks off",
            };
            summary::write_state(out, &state, ending)
        })?;
        Ok(status)
    }

    /// Moves to the place asked for. Returns why a run would stop there, unless only a fault explains it.
    fn seek(&self, recording: &mut Recording) -> Result<Option<Stop>, Error> {
        Ok(match (self.at, self.event) {
            (Some(time), _) => recording.seek(time).map(|()| Some(Stop::Time))?,
            (_, Some(number)) => recording.seek_event(number).map(|()| Some(Stop::Events))?,
            _ => {
                recording.seek_end()?;
                recording.stop().filter(|_| recording.events() == *recording.event_range().end())
            }
        })
    }
}

#[derive(Args)]
pub struct Diff {
    /// A .carom file
    first: PathBuf,
    /// Another
    second: PathBuf,
}

impl Diff {
    pub fn execute(&self) -> Result<Status, Error> {
        let (mut first, mut second) =
            (Opened::new(&self.first, true)?, Opened::new(&self.second, true)?);
        let differences = first.recording.diff(&mut second.recording)?;
        if differences.is_empty() {
            let [from, to] = [&first, &second].map(|opened| opened.recording.event_range());
            let (from, to) = (from.start().max(to.start()), to.end());
            print(format_args!(
                "the runs are the same, to the bit, from event {from} to event {to}"
            ))?;
            return Ok(Status::Success);
        }
        for (index, mut difference) in differences.into_iter().enumerate() {
            difference.headings = [first.name.clone(), second.name.clone()];
            print(format_args!("{}{difference}", if index > 0 { "\n" } else { "" }))?;
        }
        Ok(Status::Failed)
    }
}
