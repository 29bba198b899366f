//! The JSON that commands print. Its numbers round-trip, and nothing in it varies between runs.

use std::io::{self, Write};

use serde::{Serialize, Serializer};
use serde_json::ser::Formatter;

use crate::model::{Counts, EventKind, StateView, WallState};
use crate::scenario::words::escaped;

/// JSON's own rules leave some characters bare that can steer a terminal.
struct Escaping;

impl Formatter for Escaping {
    fn write_string_fragment<W: Write + ?Sized>(
        &mut self,
        out: &mut W,
        text: &str,
    ) -> io::Result<()> {
        out.write_all(escaped(text).as_bytes())
    }
}

/// Writes `value` as one line.
pub fn write_line(mut out: impl Write, value: &impl Serialize) -> io::Result<()> {
    value.serialize(&mut serde_json::Serializer::with_formatter(&mut out, Escaping))?;
    out.write_all(b"\n")
}

/// The kinds of event that have happened, and always the three that every run may have.
pub struct Tally(pub Counts);

impl Tally {
    pub fn entries(&self) -> impl Iterator<Item = (EventKind, u64)> {
        let always = [EventKind::BallBall, EventKind::Cushion, EventKind::Transition];
        let all = EventKind::ALL.iter().map(|&kind| (kind, self.0.of(kind)));
        all.filter(move |(kind, count)| *count > 0 || always.contains(kind))
    }
}

impl Serialize for Tally {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_map(self.entries().map(|(kind, count)| (kind.name(), count)))
    }
}

#[derive(Serialize)]
struct Outcome<'a> {
    time: f64,
    stop: &'a str,
    digest: String,
    counts: Tally,
    #[serde(serialize_with = "each_ball")]
    balls: &'a StateView<'a>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    walls: Vec<WallState>,
}

fn each_ball<S: Serializer>(view: &&StateView, serializer: S) -> Result<S::Ok, S::Error> {
    serializer.collect_seq(view.balls())
}

/// Writes the state in which a run stopped, and why it did.
pub fn write_state(out: &mut dyn Write, state: &StateView, stop: &str) -> io::Result<()> {
    let (digest, counts) = (state.digest(), Tally(state.counts));
    write_line(
        out,
        &Outcome { time: state.time, stop, digest, counts, balls: state, walls: state.walls() },
    )
}
