//! `carom export`: states at a fixed rate, as CSV or extended XYZ.

use std::io::{self, Write};
use std::ops::{ControlFlow, RangeInclusive};
use std::path::PathBuf;

use clap::Args;

use super::output::{finished, note, text_cell};
use super::progress::Bar;
use super::source::Opened;
use super::stream::Outputs;
use super::{Status, interrupt, seconds, thread_count, xyz};
use crate::engine::{Limits, Simulation, Stop};
use crate::math::Vec3;
use crate::measure::Unwrapper;
use crate::model::{Ball, Error, StateView, World};
use crate::record::is_recording;
use crate::scenario::Scenario;
use crate::scenario::text::has_extension;

/// The ball's properties follow these.
const COLUMNS: &str = "time,id,state,x,y,z,vx,vy,vz,wx,wy,wz";
/// About 200 GB of text.
const MOST_ROWS: f64 = 1e9;
/// Sample numbers up to this are exact as floats.
const LAST_SAMPLE: f64 = (1_u64 << 52) as f64;

#[derive(Args)]
pub struct Export {
    /// A built-in name, a scenario or map file, or a .carom recording
    source: PathBuf,
    /// Samples a second; they fall on whole multiples of 1/HZ
    #[arg(long, value_name = "HZ", default_value = "60", value_parser = rate)]
    #[arg(allow_negative_numbers = true)]
    rate: f64,
    /// Begin at this time
    #[arg(long, value_name = "T", value_parser = seconds, allow_negative_numbers = true)]
    from: Option<f64>,
    /// End at this time, and not where the run does
    #[arg(long, value_name = "T", value_parser = seconds, allow_negative_numbers = true)]
    until: Option<f64>,
    /// Give positions only within a periodic box, and not unwrapped
    #[arg(long)]
    wrap: bool,
    /// Where to write: .xyz for extended XYZ, or else CSV (- for standard output)
    #[arg(short, long, value_name = "F", default_value = "-")]
    output: PathBuf,
}

fn rate(text: &str) -> Result<f64, String> {
    let rate = text.to_ascii_lowercase().trim_end_matches("hz").trim().parse::<f64>().ok();
    rate.filter(|rate| rate.is_normal() && *rate > 0.0)
        .ok_or_else(|| "a rate must be a positive number, such as 60".into())
}

/// A run that is sampled, forwards only.
enum Source {
    Live(Box<Simulation>),
    Stored(Box<Opened>),
}

impl Source {
    fn world(&self) -> &World {
        match self {
            Self::Live(sim) => sim.world(),
            Self::Stored(opened) => opened.recording.stored_world(),
        }
    }

    fn view(&self) -> StateView<'_> {
        match self {
            Self::Live(sim) => sim.view(),
            Self::Stored(opened) => opened.recording.view(),
        }
    }

    /// Moves to `time`, and shows `unwrapper` the events on the way. Returns `false` if that instant is lost to
    /// damage, or if a signal has come.
    fn reach(&mut self, time: f64, unwrapper: &mut Option<Unwrapper>) -> Result<bool, Error> {
        let recording = match self {
            Self::Stored(opened) => &mut opened.recording,
            Self::Live(sim) => {
                let stop = sim.run_with(Limits::default().until(time), |sim, event| {
                    unwrapper.iter_mut().for_each(|unwrapper| unwrapper.observe(sim, event));
                    if interrupt::pressed() {
                        ControlFlow::Break(())
                    } else {
                        ControlFlow::Continue(())
                    }
                });
                return Ok(stop? == Stop::Time);
            }
        };
        // Past damage, the count of wraps begins again.
        unwrapper.take_if(|unwrapper| unwrapper.follow(recording, time).is_err());
        match recording.seek(time) {
            // A warning says that there is damage.
            Err(Error::Recording(_)) if !recording.damage().is_empty() => Ok(false),
            sought => sought.map(|()| true),
        }
    }
}

impl Export {
    pub fn execute(&self) -> Result<Status, Error> {
        if !is_recording(&self.source) {
            let scenario = super::load(&self.source)?;
            let mut sim = Simulation::new(scenario.world());
            sim.set_threads(thread_count(None));
            let end = match self.until.or(sim.world().until()) {
                Some(end) => end,
                None => {
                    let mut ahead = sim.clone();
                    ahead.run().map(|_| ahead.time())?
                }
            };
            let (times, balls) = (self.from.unwrap_or(0.0)..=end, sim.balls().len());
            let samples = self.samples(times.clone(), balls)?;
            return self.write(Source::Live(sim.into()), Some(&scenario), times, samples);
        }
        let opened = Opened::new(&self.source, false)?;
        let recording = &opened.recording;
        let (start, end) = recording.time_range().into_inner();
        let times = self.from.unwrap_or(start)..=self.until.unwrap_or(end);
        if recording.shows_only_checkpoints() {
            let mut samples: Vec<f64> = recording.checkpoints().map(|(_, time)| time).collect();
            samples.dedup();
            samples.retain(|time| times.contains(time));
            return self.write(Source::Stored(opened.into()), None, times, samples);
        }
        let (balls, mut source) = (recording.balls().len(), Source::Stored(opened.into()));
        // Either end may be out of range, and that must be known before the output changes.
        source.reach(*times.end(), &mut None).and(source.reach(*times.start(), &mut None))?;
        self.write(source, None, times.clone(), self.samples(times, balls)?)
    }

    /// The whole multiples of the period within `times`.
    fn samples(
        &self,
        times: RangeInclusive<f64>,
        balls: usize,
    ) -> Result<impl Iterator<Item = f64>, Error> {
        let (from, until) = (*times.start(), *times.end());
        if from > until {
            return Err(Error::Refused(format!("--from {from} is after the end, at {until} s")));
        }
        let (first, last) = ((from * self.rate).floor(), (until * self.rate).ceil());
        if last > LAST_SAMPLE || (last - first) * balls.max(1) as f64 > MOST_ROWS {
            return Err(Error::Refused(format!(
                "that is too many samples (at most {MOST_ROWS:e} rows); lower --rate or --until"
            )));
        }
        let all = (first as u64..=last as u64).map(|number| number as f64 / self.rate);
        Ok(all.filter(move |time| times.contains(time)))
    }

    fn write(
        &self,
        mut source: Source,
        scenario: Option<&Scenario>,
        times: RangeInclusive<f64>,
        samples: impl IntoIterator<Item = f64>,
    ) -> Result<Status, Error> {
        let is_xyz =
            ["xyz", "extxyz"].iter().any(|extension| has_extension(&self.output, extension));
        let has_gaps =
            matches!(&source, Source::Stored(opened) if opened.recording.shows_only_checkpoints());
        let unwraps = source.world().wraps() && !self.wrap;
        if unwraps && has_gaps {
            note(
                "warning: checkpoints alone cannot be unwrapped, so every position is within the box",
            );
        }
        let (unwraps, (from, until)) = (unwraps && !has_gaps, times.into_inner());
        let (mut out, mut bar) =
            (Outputs::beside(&self.source, scenario).open(&self.output)?, Bar::new());
        let (mut written, mut unwrapper, mut done) = (Ok(()), None, 0);
        if !is_xyz {
            let properties: Vec<_> = Ball::PROPERTIES.iter().map(|key| key.name).collect();
            written = writeln!(
                out,
                "{COLUMNS},{}{}",
                properties.join(","),
                if unwraps { &",xu,yu,zu"[..3 * source.world().space().axes()] } else { "" }
            );
        }
        interrupt::listen();
        for time in samples {
            if written.is_err() || interrupt::pressed() {
                break;
            }
            let reached = source.reach(time, &mut unwrapper);
            if reached.is_err() && done > 0 {
                // A run that fails keeps its samples so far, and its own error is the one to report.
                let _ = out.flush();
            }
            if reached? {
                let (world, view) = (source.world(), source.view());
                if unwraps && unwrapper.is_none() {
                    unwrapper = Some(Unwrapper::start(world, view.segments, time));
                }
                let unwrapped = |ball| unwrapper.as_ref()?.position(ball, time);
                let sample = match is_xyz {
                    true => xyz::write_frame(&mut out, view, world, unwrapped),
                    false => write_rows(&mut out, view, unwrapped),
                };
                (written, done) = (sample.and_then(|()| out.offer_flush()), done + 1);
            }
            bar.show(Some((time - from) / (until - from)), || format!("{time:.3} s"));
        }
        if done == 0 && interrupt::pressed() {
            return Ok(Status::Interrupted);
        }
        finished(written.and_then(|()| out.flush())).map(|()| Status::Success)
    }
}

fn write_rows(
    out: &mut impl Write,
    view: StateView,
    unwrapped: impl Fn(usize) -> Option<Vec3>,
) -> io::Result<()> {
    (0..view.balls.len()).try_for_each(|index| {
        let Some(ball) = view.ball(index) else { return Ok(()) };
        write!(out, "{:?},{},{}", view.time, text_cell(&ball.id), ball.state.name())?;
        let vectors = [&ball.position, &ball.velocity, &ball.spin].into_iter().flatten();
        vectors.chain(&ball.properties()).try_for_each(|value| write!(out, ",{value:?}"))?;
        unwrapped(index)
            .iter()
            .flatten()
            .take(view.space.axes())
            .try_for_each(|value| write!(out, ",{value:?}"))?;
        writeln!(out)
    })
}
