//! `--measure`: sums over the whole world at even intervals, as CSV.

use std::io::{self, Write};

use super::Status;
use super::observer::Observer;
use super::stream::Output;
use crate::engine::{Simulation, Stop};
use crate::measure::{Meter, Reading};
use crate::model::{Error, Event};

/// A run that has an end is cut into this many intervals, unless `--every` is given.
const INTERVALS: f64 = 100.0;
/// About 200 GB of text.
const MOST_ROWS: f64 = 1e9;

pub struct Measure {
    /// `None` after a failure.
    meter: Option<Meter>,
    out: Output,
}

impl Measure {
    pub fn new(
        mut out: Output,
        sim: &Simulation,
        every: Option<f64>,
        end: Option<f64>,
    ) -> Result<Self, Error> {
        let length = end.map(|end| end - sim.time()).filter(|&length| length > 0.0);
        let usual =
            length.map_or(INTERVALS * sim.world().settings.step, |length| length / INTERVALS);
        let every = every.unwrap_or(usual);
        let meter = Some(Meter::new(sim, every)?);
        if length.is_some_and(|length| length / every > MOST_ROWS) {
            return Err(Error::Refused(format!(
                "that is too many samples (at most {MOST_ROWS:e}); raise --every"
            )));
        }
        let names: Vec<_> = Reading::columns(sim.world())
            .iter()
            .map(|name| {
                if name
                    .chars()
                    .all(|letter| letter.is_ascii_alphanumeric() || "_-".contains(letter))
                {
                    name.clone()
                } else {
                    super::output::text_cell(name)
                }
            })
            .collect();
        writeln!(out, "{}", names.join(",")).map_err(|error| Error::Io(error.to_string()))?;
        Ok(Self { meter, out })
    }

    fn write(&mut self, sim: &Simulation, samples: Result<Vec<Reading>, Error>) -> io::Result<()> {
        for sample in samples.inspect_err(|_| self.meter = None).map_err(io::Error::other)? {
            write!(self.out, "{:?},{}", sample.measurement.time, sample.measurement.balls)?;
            for value in &sample.row(sim.world())[2..] {
                write!(
                    self.out,
                    ",{}",
                    if value.is_nan() { String::new() } else { format!("{value:?}") }
                )?;
            }
            writeln!(self.out)?;
        }
        Ok(())
    }
}

impl Observer for Measure {
    fn event(&mut self, sim: &Simulation, event: &Event) -> io::Result<()> {
        let samples = self.meter.as_mut().map(|meter| meter.read(sim, event));
        samples.map_or(Ok(()), |samples| self.write(sim, samples))
    }

    fn finish(mut self: Box<Self>, sim: &Simulation, _: Option<Stop>) -> io::Result<Status> {
        let written =
            self.meter.take().map_or(Ok(()), |meter| self.write(sim, meter.last_readings(sim)));
        self.out.flush().and(written).map(|()| Status::Success)
    }
}
