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
mod diagram;
pub(crate) mod drawing;
mod film;
pub(crate) mod look;
pub(crate) mod markings;
pub(crate) mod outline;
mod raster;
mod reel;
pub(crate) mod region;
mod svg;
pub(crate) mod trail;
pub(crate) mod wire;

use std::path::Path;

pub use look::Coloring;

use crate::engine::Simulation;
use crate::model::{Error, World, named};
use crate::record::Recording;
use crate::scenario::words::quoted;
use animation::Animation;
use diagram::Diagram;
use film::Film;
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
    }
}

impl Format {
    /// The format that a file's extension names.
    pub fn of(path: impl AsRef<Path>) -> Result<Self, Error> {
        let (path, remedy) = (path.as_ref(), "end its name in .png, .svg or .gif");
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
}

impl Picture {
    const WIDTHS: std::ops::RangeInclusive<u32> = 64..=8192;
    const DURATIONS: std::ops::RangeInclusive<f64> = 0.04..=120.0;
    /// A GIF counts in hundredths of a second.
    const FRAME_DELAY: u16 = 4;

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

    /// In pixels, from 64 to 8192: by default 1280, or 800 for a GIF. The height follows from the scene.
    pub fn width(self, pixels: u32) -> Self {
        Self { width: Some(pixels), ..self }
    }

    /// How many seconds a GIF lasts, up to 120: by default as long as the run, but from 2 to 12.
    pub fn duration(self, seconds: f64) -> Self {
        Self { duration: Some(seconds), ..self }
    }

    /// What the balls' colours show.
    pub fn coloring(self, coloring: Coloring) -> Self {
        Self { coloring, ..self }
    }

    /// Runs a world, and gives the bytes of the picture's file.
    pub fn of_world(&self, world: &World, format: Format) -> Result<Vec<u8>, Error> {
        let start = &Simulation::new(world);
        self.draw(Reel::Live { start, sim: Box::new(start.clone()) }, format)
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
        self.draw(Reel::Recorded(recording), format)
    }

    fn draw(&self, mut reel: Reel, format: Format) -> Result<Vec<u8>, Error> {
        let width = self.width.unwrap_or(if format == Format::Gif { 800 } else { 1280 });
        if !Self::WIDTHS.contains(&width) {
            return Err(Error::Refused(format!("width must be from 64 to 8192, not {width}")));
        }
        if let Some(seconds) = self.duration.filter(|seconds| !Self::DURATIONS.contains(seconds)) {
            return Err(Error::Refused(format!(
                "duration must be from 0.04 to 120 seconds, not {seconds:?}"
            )));
        }
        if self.duration.is_some() && format != Format::Gif {
            return Err(Error::Refused(
                "only a GIF has a duration; to end the run sooner, use `at`".into(),
            ));
        }
        let (start, mut film) = (reel.view().time, Film::new(&reel, self.coloring));
        film.run(&mut reel, self.at)?;
        let diagram = Diagram::new(self, width, &reel, &film);
        match format {
            Format::Svg => return Ok(diagram.draw(&reel, &film).svg().into_bytes()),
            Format::Png => return diagram.draw(&reel, &film).png(),
            Format::Gif => {}
        }
        let end = reel.view().time;
        let seconds = self.duration.unwrap_or((end - start).clamp(2.0, 12.0));
        let frames =
            if end > start { (seconds * 100.0) as u32 / u32::from(Self::FRAME_DELAY) } else { 0 };
        reel.rewind()?;
        film = Film::new(&reel, self.coloring);
        let mut animation = Animation::new(diagram.size)?;
        for frame in 0..frames {
            let time = start + (end - start) * f64::from(frame) / f64::from(frames);
            film.run(&mut reel, Some(time))?;
            animation.add(&diagram.draw(&reel, &film), Self::FRAME_DELAY)?;
        }
        film.run(&mut reel, Some(end))?;
        animation.add(&diagram.draw(&reel, &film), 100)?;
        animation.finish()
    }
}
