//! `carom render`: a picture of a run.

use std::io::Write;
use std::path::PathBuf;

use clap::Args;
use clap::builder::{PossibleValuesParser, TypedValueParser};

use super::output::finished;
use super::source::Opened;
use super::stream::Outputs;
use super::{Status, seconds};
use crate::model::Error;
use crate::record::is_recording;
use crate::render::{Coloring, Format, Picture, View};

#[derive(Args)]
pub struct Render {
    /// A built-in name, a scenario or map file, or a .carom recording
    source: PathBuf,
    /// Where to write: a .png or .svg diagram of the paths, an animated .gif, or an .html player
    #[arg(short, long, value_name = "F")]
    output: PathBuf,
    /// Show the run up to this time, and not to its end
    #[arg(long, value_name = "T", value_parser = seconds)]
    #[arg(allow_negative_numbers = true, visible_alias = "until")]
    at: Option<f64>,
    /// In pixels [default: 1280, or 800 for an animation]
    #[arg(long, value_name = "N")]
    width: Option<u32>,
    /// How long an animation lasts [default: as long as the run, but from 2 to 12 s]
    #[arg(long, value_name = "T", value_parser = seconds, allow_negative_numbers = true)]
    duration: Option<f64>,
    /// What the balls' colours show
    #[arg(long, value_name = "BY", default_value = "ball", value_parser = coloring())]
    color: Coloring,
    /// Where it is seen from
    #[arg(long, value_name = "FROM", default_value = "auto", value_parser = view())]
    view: View,
    /// The line above the picture [default: the scenario's description]
    #[arg(long, value_name = "TEXT")]
    title: Option<String>,
}

fn coloring() -> impl TypedValueParser<Value = Coloring> {
    PossibleValuesParser::new(Coloring::ALL.iter().map(|by| by.name()))
        .map(|name| Coloring::from_name(&name).unwrap_or_default())
}

fn view() -> impl TypedValueParser<Value = View> {
    PossibleValuesParser::new(View::ALL.iter().map(|from| from.name()))
        .map(|name| View::from_name(&name).unwrap_or_default())
}

impl Render {
    pub fn execute(&self) -> Result<Status, Error> {
        let format = Format::of(&self.output)?;
        let scenario =
            (!is_recording(&self.source)).then(|| super::load(&self.source)).transpose()?;
        let mut out = Outputs::beside(&self.source, scenario.as_ref()).open(&self.output)?;
        let bytes = match scenario {
            Some(scenario) => {
                self.picture(scenario.description()).of_world(scenario.world(), format)?
            }
            None => self
                .picture("")
                .of_recording(&mut Opened::new(&self.source, false)?.recording, format)?,
        };
        finished(out.write_all(&bytes).and_then(|()| out.flush())).map(|()| Status::Success)
    }

    fn picture(&self, description: &str) -> Picture {
        let name = self.source.file_name().unwrap_or_default().to_string_lossy();
        let title = self.title.as_deref().unwrap_or(if description.is_empty() {
            &name
        } else {
            description
        });
        let Self { at, width, duration, color: coloring, view, .. } = *self;
        Picture { title: title.into(), at, width, duration, coloring, view }
    }
}
