//! Questions about a finished run, each answered from the bytes of its recording.

use std::io::Cursor;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use pyo3::prelude::*;
use pyo3::pybacked::PyBackedBytes;

use super::position::Position;
use super::tables::{self, Balls, Column, Events, StateParts};
use super::waiting::aside;
use crate::audit::{self, Loss, Work};
use crate::measure::{Meter, RadialDistribution, Reading, Unwrapper, Witness};
use crate::model::{Error, MotionState};
use crate::record::Recording;
use crate::render::{Coloring, Format, Picture, View};
use crate::scenario::words::choose;

#[pyclass(frozen, module = "carom._native")]
pub struct Playback(Arc<[u8]>);

/// The check's name, the value, the limit, the time, the balls, and whether it passed.
type Finding = (&'static str, f64, f64, f64, Vec<String>, bool);

/// The report as text, its findings, and its ledger.
type Audit = (String, Vec<Finding>, Vec<(String, f64)>);

impl Playback {
    fn ask<T: Send + 'static>(
        &self,
        py: Python,
        question: impl FnOnce(&mut Recording, &AtomicBool) -> Result<T, Error> + Send + 'static,
    ) -> PyResult<T> {
        let bytes = Cursor::new(self.0.clone());
        aside(py, |abandoned| question(&mut Recording::from_reader(bytes)?, abandoned))
    }
}

fn seek(recording: &mut Recording, time: Option<f64>) -> Result<(), Error> {
    match time {
        Some(time) => recording.seek(time),
        None => recording.seek_end(),
    }
}

#[pymethods]
impl Playback {
    #[new]
    fn new(recording: &[u8]) -> Self {
        Self(recording.into())
    }

    fn __getnewargs__(&self) -> (&[u8],) {
        (&self.0,)
    }

    fn __sizeof__(&self) -> usize {
        self.0.len()
    }

    /// Why the run stopped, unless the recording is cut short, and any damage.
    fn check(&self, py: Python) -> PyResult<(Option<&'static str>, Vec<String>)> {
        self.ask(py, |recording, _| {
            let damage = recording.check()?.to_vec();
            Ok((recording.stop().map(|stop| stop.name()), damage))
        })
    }

    /// At a time, or else at the end.
    fn state(&self, py: Python, time: Option<f64>) -> PyResult<StateParts> {
        self.ask(py, move |recording, _| {
            seek(recording, time)?;
            tables::state_parts(&recording.state(), recording.balls())
        })
    }

    fn resume(&self, py: Python, time: Option<f64>) -> PyResult<Position> {
        let sim = self.ask(py, move |recording, _| {
            seek(recording, time)?;
            recording.resume()
        })?;
        Position::resumed(py, sim)
    }

    /// The time of each checkpoint, and whether they are all that can be shown.
    fn checkpoints(&self, py: Python) -> PyResult<(Vec<f64>, bool)> {
        self.ask(py, |recording, _| {
            let times = recording.checkpoints().map(|(_, time)| time).collect();
            Ok((times, recording.shows_only_checkpoints()))
        })
    }

    fn events(&self, py: Python) -> PyResult<Events> {
        self.ask(py, |recording, abandoned| {
            let mut rows = Events::default();
            while let Some(event) = recording.step()?.filter(|_| !abandoned.load(Relaxed)) {
                rows.add(&event);
            }
            Ok(rows)
        })
    }

    /// For each event: its place, its normal, and then its two balls' velocities before, velocities after, spins
    /// before and spins after. What it lacks is NaN.
    fn details(&self, py: Python) -> PyResult<Column<f64>> {
        self.ask(py, |recording, abandoned| {
            let mut witness = Witness::start(recording.stored_world(), recording.segments());
            let mut rows = Column::default();
            while let Some(event) = recording.step()?.filter(|_| !abandoned.load(Relaxed)) {
                let details = witness.feed(&event, recording.started(), &recording.view());
                let motions =
                    [&details.before, &details.after].map(|each| [each.first(), each.get(1)]);
                let motions = motions.as_flattened().iter();
                let contact = [details.place(), details.touch.map(|touch| touch.normal)];
                let velocities = motions.clone().map(|motion| motion.map(|motion| motion.velocity));
                let spins = motions.map(|motion| motion.map(|motion| motion.spin));
                contact
                    .into_iter()
                    .chain(velocities)
                    .chain(spins)
                    .for_each(|vector| rows.vector(vector));
            }
            Ok(rows)
        })
    }

    /// The unwrapped position of each of so many balls at each time, ascending.
    fn paths(&self, py: Python, times: Vec<f64>, balls: usize) -> PyResult<Column<f64>> {
        self.ask(py, move |recording, abandoned| {
            let mut rows = Column::with_room(times.len().saturating_mul(balls), 3)?;
            let Some(&first) = times.first() else { return Ok(rows) };
            recording.seek(first)?;
            let mut unwrapper =
                Unwrapper::start(recording.stored_world(), recording.segments(), first);
            for time in times.into_iter().take_while(|_| !abandoned.load(Relaxed)) {
                unwrapper.follow(recording, time)?;
                for ball in 0..balls {
                    let exists = recording
                        .segments()
                        .get(ball)
                        .is_some_and(|own| own.state != MotionState::Removed);
                    rows.vector(unwrapper.position(ball, time).filter(|_| exists));
                }
            }
            Ok(rows)
        })
    }

    /// The middle of each bin, and g there.
    #[pyo3(signature = (times, bins, reach))]
    fn radial_distribution(
        &self,
        py: Python,
        times: Vec<f64>,
        bins: usize,
        reach: Option<f64>,
    ) -> PyResult<(Vec<f64>, Vec<f64>)> {
        self.ask(py, move |recording, abandoned| {
            let mut pairs = RadialDistribution::new(recording.stored_world(), bins, reach)?;
            for time in times.into_iter().take_while(|_| !abandoned.load(Relaxed)) {
                recording.seek(time)?;
                pairs.add(&recording.state());
            }
            Ok(pairs.values().unzip())
        })
    }

    /// A row for each of so many balls at each time.
    fn sample(&self, py: Python, times: Vec<f64>, balls: usize) -> PyResult<Balls> {
        self.ask(py, move |recording, abandoned| {
            let mut rows = Balls::with_room(times.len().saturating_mul(balls))?;
            for time in times.into_iter().take_while(|_| !abandoned.load(Relaxed)) {
                recording.seek(time)?;
                rows.add(&recording.state(), balls);
            }
            Ok(rows)
        })
    }

    /// The names of the measurements, and their rows end to end.
    #[pyo3(signature = (every))]
    fn measure(&self, py: Python, every: Option<f64>) -> PyResult<(Vec<String>, Vec<f64>)> {
        self.ask(py, move |recording, _| {
            let (readings, world) =
                (Meter::of_recording(recording, every)?, recording.stored_world());
            Ok((
                Reading::columns(world),
                readings.iter().flat_map(|reading| reading.row(world)).collect(),
            ))
        })
    }

    fn audit(&self, py: Python) -> PyResult<Audit> {
        let report = self.ask(py, |recording, _| audit::of_recording(recording))?;
        let findings = (report.findings.iter())
            .map(|f| (f.check.name(), f.value, f.limit, f.time, f.balls.clone(), f.passed()));
        let ledger = &report.ledger;
        let totals = [
            ("start", ledger.start),
            ("input", ledger.input),
            ("end", ledger.end()),
            ("unexplained", ledger.unexplained()),
        ];
        let heat = ledger.heat.iter().flat_map(|heat| {
            [
                ("heat_start", heat.start),
                ("heat_made", heat.made),
                ("heat_baths", heat.baths),
                ("heat_carried", heat.carried),
                ("heat_radiated", heat.radiated),
                ("heat_end", heat.end),
            ]
        });
        let accounts = (totals
            .into_iter()
            .chain(heat)
            .map(|(name, joules)| (name.to_owned(), joules)))
        .chain(Work::ALL.iter().map(|&by| (format!("work_{}", by.name()), ledger.work(by))))
        .chain(Loss::ALL.iter().map(|&to| (format!("lost_{}", to.name()), ledger.lost(to))));
        Ok((report.to_string(), findings.collect(), accounts.collect()))
    }

    #[expect(clippy::too_many_arguments, reason = "they are a Python call's")]
    fn render(
        &self,
        py: Python,
        name: &str,
        title: String,
        color: &str,
        view: &str,
        at: Option<f64>,
        width: Option<u32>,
        duration: Option<f64>,
    ) -> PyResult<Vec<u8>> {
        let (format, coloring) =
            (Format::of(name)?, choose("color", color, Coloring::ALL, Coloring::name));
        let view = choose("view", view, View::ALL, View::name).map_err(Error::Refused)?;
        let picture = Picture {
            title,
            at,
            width,
            duration,
            view,
            coloring: coloring.map_err(Error::Refused)?,
        };
        self.ask(py, move |recording, _| picture.of_recording(recording, format))
    }
}

/// The height of a PNG of ours, and its red, green, blue and alpha bytes.
#[pyfunction]
pub fn pixels(png: PyBackedBytes) -> PyResult<(u32, Column<u8>)> {
    let image =
        tiny_skia::Pixmap::decode_png(&png).map_err(|error| Error::Io(error.to_string()))?;
    Ok((image.height(), Column(image.take())))
}
