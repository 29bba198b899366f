//! `carom fit`: a table's constants, and each stroke, from tracked positions.

use std::io::Write;
use std::num::NonZeroUsize;
use std::path::PathBuf;

use clap::Args;

use super::output::{finished, note, text_cell};
use super::stream::Outputs;
use super::{Status, load};
use crate::fit::{self, FittedShot, Tracks};
use crate::model::{Error, Profile, Strike, TablePreset, World};
use crate::scenario::words::{printable, quoted};
use crate::scenario::{NewBall, text};

/// An error of more than so many times the noise on the shots that were held out is a poor fit.
const POOR: f64 = 10.0;

#[derive(Args)]
pub struct Fit {
    /// A CSV file with the columns shot, time, ball, x and y
    tracks: PathBuf,
    /// A named table, or a scenario with the table, the laws and a ball
    #[arg(long, value_name = "TABLE", default_value = "american-9ft")]
    table: PathBuf,
    /// Where to write the physics section
    #[arg(short, long, value_name = "F.toml", default_value = "-")]
    output: PathBuf,
    /// Also write each stroke and its error
    #[arg(long, value_name = "F.csv")]
    strokes: Option<PathBuf>,
    /// The most threads; results never depend on it [default: all cores]
    #[arg(long, value_name = "N")]
    threads: Option<NonZeroUsize>,
}

impl Fit {
    pub fn execute(&self) -> Result<Status, Error> {
        let preset = self.table.to_str().and_then(TablePreset::from_name);
        let scenario = preset.is_none().then(|| load(&self.table)).transpose()?;
        let world = match &scenario {
            Some(scenario) => scenario.world().clone(),
            None => {
                let builder = World::builder(Profile::Pool).ball(NewBall::at("cue", [0.5, 0.5]));
                preset.into_iter().fold(builder, |builder, own| builder.table(own)).build()?
            }
        };
        let name = printable(&self.tracks.to_string_lossy());
        let named = |cause: String| Error::Refused(format!("{name}: {cause}"));
        let tracks = Tracks::from_csv(&text::read(&self.tracks).map_err(named)?)
            .map_err(|error| named(error.to_string()))?;
        let same_file = |path: &PathBuf| {
            path.canonicalize()
                .is_ok_and(|own| self.table.canonicalize().is_ok_and(|table| own == table))
        };
        if scenario.is_some() && self.strokes.iter().chain([&self.output]).any(same_file) {
            return Err(Error::Io(
                "the table's scenario would be overwritten; name another file".into(),
            ));
        }
        let mut outputs = Outputs::beside(&self.tracks, scenario.as_ref());
        let mut section = outputs.open(&self.output)?;
        let strokes = self.strokes.as_deref().map(|path| outputs.open(path)).transpose()?;

        let fit =
            fit::fit(&world, &tracks, self.threads).map_err(|error| named(error.to_string()))?;
        finished(section.write_all(fit.to_toml().as_bytes()).and_then(|()| section.flush()))?;
        if let Some(mut out) = strokes {
            finished(write_strokes(&mut out, &fit.shots))?;
        }
        let held_out = fit.shots.iter().filter(|shot| shot.is_held_out).count();
        note(format_args!(
            "median error: {:.2} mm on {held_out} shots held out, and {:.2} mm on the other {}; noise alone gives {:.2} mm",
            1e3 * fit.median_error(true),
            1e3 * fit.median_error(false),
            fit.shots.len() - held_out,
            1e3 * std::f64::consts::SQRT_2 * fit.noise
        ));
        for shot in fit.shots.iter().filter(|shot| shot.is_outlier) {
            note(format_args!(
                "warning: shot {} is left out, with an error of {:.0} mm",
                quoted(&shot.name),
                1e3 * shot.error
            ));
        }
        if fit.median_error(true) > POOR * fit.noise {
            note(
                "warning: the fit is poor; check --table, and that each shot begins with the balls at rest",
            );
        }
        Ok(Status::Success)
    }
}

fn write_strokes(out: &mut impl Write, shots: &[FittedShot]) -> std::io::Result<()> {
    writeln!(out, "shot,ball,time,speed,aim,elevation,side,top,error,held_out,outlier")?;
    for FittedShot { name, ball, time, strike, error, is_held_out, is_outlier } in shots {
        let Strike { speed, aim, elevation, side, top, .. } = strike;
        let (name, ball) = (text_cell(name), text_cell(ball));
        writeln!(
            out,
            "{name},{ball},{time},{speed},{aim},{elevation},{side},{top},{error},{is_held_out},{is_outlier}"
        )?;
    }
    out.flush()
}
