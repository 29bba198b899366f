//! Opening: files, built-in scenarios, blank scenes, games and links.

use std::io::{self, Seek, Write};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use xxhash_rust::xxh3::xxh3_64;

use super::contest::{Contest, Setup};
use super::link::{Link, Scene};
use super::run::Run;
use super::{Kind, Move};
use crate::engine::{PHYSICS_REVISION, Simulation};
use crate::model::{Error, named};
use crate::record::{Recording, is_recording};
use crate::scenario::design::Design;
use crate::scenario::words::printable;
use crate::scenario::{Scenario, text};

named! {
    /// What there is to draw on.
    Blank {
        Table = "pool table",
        Sandbox = "sandbox",
        Box = "box in 3D",
        Map = "map",
    }
}

impl Blank {
    /// The file of a world of one ball at rest.
    fn file(self) -> (&'static str, &'static str) {
        let text = match self {
            Self::Table => {
                "[table]\npreset = \"american-9ft\"\n\n[[ball]]\nid = \"cue\"\nposition = [0.635, 0.635]\n"
            }
            Self::Sandbox => {
                "profile = \"simple2d\"\n\n[physics]\nradius = 0.25\nmass = 1\n\n[table]\nsize = [16, 10]\n\n\
                 [[ball]]\nid = \"1\"\nposition = [8, 5]\n"
            }
            Self::Box => {
                "profile = \"simple3d\"\n\n[physics]\nradius = 0.25\nmass = 1\n\n[table]\nsize = [10, 10, 10]\n\n\
                 [[ball]]\nid = \"1\"\nposition = [5, 5, 5]\n"
            }
            Self::Map => {
                "height: 500\nwidth: 800\ndraw_border: true\nplayers: 1\n\
                 start_x_coordinate: 400\nstart_y_coordinate: 100\nstart_x_velocity: 0\nstart_y_velocity: 0\n\
                 color_red_value: 247\ncolor_green_value: 185\ncolor_blue_value: 74\nshapes: 0\n"
            }
        };
        (if self == Self::Map { "untitled.txt" } else { "untitled.toml" }, text)
    }
}

/// Something to open.
#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(
    not(target_arch = "wasm32"),
    allow(dead_code, reason = "only a browser has links and uploads")
)]
pub enum Source {
    /// A built-in scenario by name, or a file.
    Path(PathBuf),
    /// A file that has been read already, with its name.
    Bytes(PathBuf, Arc<[u8]>),
    Blank(Blank),
    Game(Setup),
    /// What follows the `#` of a link.
    Link {
        text: String,
        is_unsaved: bool,
    },
}

/// A recording's bytes. Its file is kept open, in case another is saved in its place.
pub enum Tape {
    File(std::fs::File),
    Bytes(Arc<[u8]>),
}

impl Tape {
    pub fn copy_to(&self, out: &mut impl Write) -> io::Result<()> {
        match self {
            Self::Bytes(bytes) => out.write_all(bytes),
            Self::File(file) => {
                let mut file = file;
                file.rewind().and_then(|()| io::copy(&mut file, out)).map(drop)
            }
        }
    }
}

/// The file that saving writes to without asking.
#[derive(Clone, Debug)]
pub struct Home {
    pub path: PathBuf,
    pub kind: Kind,
    /// Of its bytes, when they were last read or written here.
    hash: Option<u64>,
}

impl Home {
    pub fn new(path: &Path, kind: Kind) -> Self {
        let path = std::path::absolute(path).unwrap_or(path.into());
        Self { hash: std::fs::read(&path).ok().map(|bytes| xxh3_64(&bytes)), path, kind }
    }

    /// Whether another program has written it since.
    pub fn has_changed(&self) -> bool {
        Self::new(&self.path, self.kind).hash.is_some_and(|now| Some(now) != self.hash)
    }
}

/// What a run is a run of.
#[derive(Clone)]
pub enum Subject {
    Design(Design),
    Game(Contest),
    Recording,
}

/// A run with its name.
pub struct Document {
    pub name: String,
    pub subject: Subject,
    pub run: Run,
    pub home: Option<Home>,
    /// Where in the run to go at first.
    pub place: Option<Move>,
    pub is_unsaved: bool,
}

pub fn name_of(path: &Path) -> String {
    printable(&path.file_stem().unwrap_or_default().to_string_lossy())
}

pub fn describe(recording: &Recording) -> String {
    let mut text = String::from("A recording");
    if recording.stop().is_none() {
        text += " that is cut short";
    }
    if recording.shows_only_checkpoints() {
        text += ", of which only the checkpoints can be shown";
    }
    if recording.physics_revision() != PHYSICS_REVISION {
        text += ". Another physics revision made it, and an edit goes on under today's";
    }
    text + "."
}

impl Document {
    pub fn open(source: &Source) -> Result<Self, Error> {
        let unread = |path: &Path, cause| {
            Error::Io(format!("{}: {cause}", printable(&path.to_string_lossy())))
        };
        match source {
            Source::Path(path) if is_recording(path) => {
                let both = [Recording::open(path)?, Recording::open(path)?];
                let file =
                    std::fs::File::open(path).map_err(|error| unread(path, error.to_string()))?;
                Ok(Self::new(
                    name_of(path),
                    Subject::Recording,
                    Run::recorded(both, Tape::File(file)),
                ))
            }
            Source::Path(path) if Kind::of(path) == Some(Kind::Game) => {
                let text = text::read(path).map_err(|cause| unread(path, cause))?;
                Ok(Self { home: Some(Home::new(path, Kind::Game)), ..Self::of_text(path, &text)? })
            }
            Source::Path(path) => {
                let design = Design::load(path)?;
                // Any other kind of file would lose its remarks or its layout, and so is never written unasked.
                let is_home =
                    design.is_toml() && Scenario::built_in_text(&path.to_string_lossy()).is_none();
                let home = (is_home && path.is_file()).then(|| Home::new(path, Kind::Scenario));
                Ok(Self { home, ..Self::of_design(name_of(path), design) })
            }
            Source::Bytes(name, bytes) if Kind::of(name) == Some(Kind::Recording) => {
                let open = || Recording::from_reader(io::Cursor::new(bytes.clone()));
                let run = Run::recorded([open()?, open()?], Tape::Bytes(bytes.clone()));
                Ok(Self::new(name_of(name), Subject::Recording, run))
            }
            Source::Bytes(name, bytes) => {
                Self::of_text(name, &text::of_bytes(bytes).map_err(|cause| unread(name, cause))?)
            }
            Source::Blank(blank) => Self::of_text(blank.file().0.as_ref(), blank.file().1),
            Source::Game(setup) => {
                Self::of_game(setup.discipline.name().into(), Contest::new(*setup)?)
            }
            Source::Link { text, is_unsaved } => {
                let Link { scene, place } = Link::read(text)?;
                let document = match scene {
                    Scene::BuiltIn(name) => Self::open(&Source::Path(name.into()))?,
                    Scene::NewGame(setup) => Self::open(&Source::Game(setup))?,
                    Scene::File { name, text } => Self::of_text(name.as_ref(), &text)?,
                };
                Ok(Self { place, is_unsaved: *is_unsaved, ..document })
            }
        }
    }

    pub fn new(name: String, subject: Subject, run: Run) -> Self {
        Self { name, subject, run, home: None, place: None, is_unsaved: false }
    }

    fn of_text(path: &Path, text: &str) -> Result<Self, Error> {
        match Kind::of(path) {
            Some(Kind::Game) => Self::of_game(name_of(path), Contest::from_json(text)?),
            _ => Ok(Self::of_design(name_of(path), Design::of_text(path, text)?)),
        }
    }

    fn of_design(name: String, design: Design) -> Self {
        let run = Run::live(Simulation::new(design.world()));
        Self::new(name, Subject::Design(design), run)
    }

    fn of_game(name: String, contest: Contest) -> Result<Self, Error> {
        let mut run = contest.last_shot(None)?;
        run.finish()?;
        Ok(Self::new(name, Subject::Game(contest), run))
    }
}
