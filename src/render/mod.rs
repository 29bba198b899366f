//! Pictures of a run, made without a display or a GPU.
//!
//! ```
//! use carom::World;
//! use carom::render::{Format, Picture};
//!
//! let world = World::load("draw")?;
//! let svg = Picture::new().title("A draw shot").width(800).of_world(&world, Format::Svg)?;
//! assert!(svg.starts_with(b"<svg"));
//! # Ok::<(), carom::Error>(())
//! ```

mod animation;
pub(crate) mod clock;
mod diagram;
pub(crate) mod drawing;
mod film;
pub(crate) mod job;
pub(crate) mod labels;
pub(crate) mod look;
pub(crate) mod margins;
pub(crate) mod markings;
pub(crate) mod outline;
mod page;
mod raster;
pub(crate) mod reel;
pub(crate) mod region;
mod side;
mod svg;
pub(crate) mod trail;
pub(crate) mod wire;

use std::path::Path;

pub use look::Coloring;

use crate::engine::Simulation;
use crate::model::{Error, World, named};
use crate::record::Recording;
use crate::scenario::words::quoted;
use job::Job;
use reel::Reel;

named! {
    /// A kind of picture file, named by its extension.
    Format {
        /// A diagram of the paths, in pixels.
        Png = "png",
        /// A diagram of the paths, as shapes and text.
        Svg = "svg",
        /// An animation.
        Gif = "gif",
        /// A web page that plays the run, with a scrubber.
        Html = "html",
    }
}

named! {
    /// Where a picture is seen from.
    #[derive(Default)]
    View {
        /// From above, or in three dimensions from a slant.
        #[default]
        Auto = "auto",
        /// From above.
        Top = "top",
        /// Level. On cloth, it looks across the path of the ball that flies highest.
        Side = "side",
    }
}

impl Format {
    pub(crate) fn is_animated(self) -> bool {
        matches!(self, Self::Gif | Self::Html)
    }

    /// The format that a file's extension names.
    pub fn of(path: impl AsRef<Path>) -> Result<Self, Error> {
        let (path, remedy) = (path.as_ref(), "end its name in .png, .svg, .gif or .html");
        path.extension().and_then(|extension| Self::from_name(extension.to_str()?)).ok_or_else(
            || {
                let name = quoted(&path.to_string_lossy());
                Error::Refused(format!("cannot tell what kind of picture {name} is: {remedy}"))
            },
        )
    }
}

/// How to draw a run. The same run and settings give the same bytes.
#[derive(Clone, Debug, Default)]
#[must_use]
pub struct Picture {
    pub(crate) title: String,
    pub(crate) at: Option<f64>,
    pub(crate) width: Option<u32>,
    pub(crate) duration: Option<f64>,
    pub(crate) coloring: Coloring,
    pub(crate) view: View,
}

impl Picture {
    const WIDTHS: std::ops::RangeInclusive<u32> = 64..=8192;
    const DURATIONS: std::ops::RangeInclusive<f64> = 0.04..=120.0;

    /// The whole run, without a title.
    pub fn new() -> Self {
        Self::default()
    }

    /// Writes this line above the table.
    pub fn title(self, title: impl Into<String>) -> Self {
        Self { title: title.into(), ..self }
    }

    /// Shows the run up to this time, and not to its end.
    pub fn at(self, time: f64) -> Self {
        Self { at: Some(time), ..self }
    }

    /// In pixels, from 64 to 8192: by default 1280, or 800 for an animation. The height follows from the scene.
    pub fn width(self, pixels: u32) -> Self {
        Self { width: Some(pixels), ..self }
    }

    /// How many seconds an animation lasts, up to 120: by default as long as the run, but from 2 to 12.
    pub fn duration(self, seconds: f64) -> Self {
        Self { duration: Some(seconds), ..self }
    }

    /// What the balls' colours show.
    pub fn coloring(self, coloring: Coloring) -> Self {
        Self { coloring, ..self }
    }

    /// Where it is seen from.
    pub fn view(self, view: View) -> Self {
        Self { view, ..self }
    }

    /// Runs a world, and gives the bytes of the picture's file.
    pub fn of_world(&self, world: &World, format: Format) -> Result<Vec<u8>, Error> {
        Job::new(self.clone(), Reel::live(Simulation::new(world)), format, 1)?.finish()
    }

    /// Plays a recording from its start, and gives the bytes of the picture's file. This moves its playhead.
    pub fn of_recording(
        &self,
        recording: &mut Recording,
        format: Format,
    ) -> Result<Vec<u8>, Error> {
        if let Some(time) = self.at.filter(|_| recording.shows_only_checkpoints()) {
            // Any time but a checkpoint's is refused.
            recording.seek(time)?;
        }
        recording.rewind()?;
        Job::new(self.clone(), Reel::Recorded(Box::new(recording)), format, 1)?.finish()
    }

    fn width_as(&self, format: Format) -> u32 {
        self.width.unwrap_or(if format.is_animated() { 800 } else { 1280 })
    }

    fn check(&self, world: &World, format: Format) -> Result<(), Error> {
        let width = self.width_as(format);
        if !Self::WIDTHS.contains(&width) {
            return Err(Error::Refused(format!("width must be from 64 to 8192, not {width}")));
        }
        if let Some(seconds) = self.duration.filter(|seconds| !Self::DURATIONS.contains(seconds)) {
            return Err(Error::Refused(format!(
                "duration must be from 0.04 to 120 seconds, not {seconds:?}"
            )));
        }
        if self.duration.is_some() && !format.is_animated() {
            return Err(Error::Refused(
                "only a GIF or a page has a duration; to end the run sooner, use `at`".into(),
            ));
        }
        if self.view == View::Side && world.space().is_planar() {
            return Err(Error::Refused("a world in simple2d is flat, and has no side view".into()));
        }
        Ok(())
    }
}

/// The start of a run in a few pixels, without words: its width and height, and its red, green, blue and alpha bytes.
#[cfg(feature = "window")]
pub(crate) fn thumbnail(world: &World, width: u32) -> Result<([usize; 2], Vec<u8>), Error> {
    /// The segments that may be started for it.
    const WORK: usize = 4000;
    let (mut sim, mut work) = (Simulation::new(world), world.balls().len());
    while work < WORK && sim.step_until(world.until().unwrap_or(20.0))?.is_some() {
        work += 1 + sim.started().len();
    }
    let mut reel = Reel::live(Simulation::new(world));
    let mut film = film::Film::new(&reel, Coloring::Ball);
    if sim.time() > 0.0 {
        film.run(&mut reel, Some(sim.time()))?;
    }
    let pixels = diagram::Diagram::thumbnail(width, &reel, &film).draw(&reel, &film).pixels()?;
    Ok(([pixels.width() as usize, pixels.height() as usize], pixels.take()))
}
