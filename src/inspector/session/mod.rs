//! The open run and its history. All of it works in slices of time, apart from the drawing, and none of it knows of egui.
//!
//! The window sends [`Request`]s, and draws the latest [`Snapshot`](snapshot::Snapshot).

pub mod contest;
mod cursor;
pub mod detail;
pub mod edit;
pub mod files;
mod forecast;
pub mod gap;
mod history;
mod journal;
pub mod link;
mod moving;
pub mod overview;
mod run;
mod saving;
mod sketch;
pub mod snapshot;
pub mod worker;
mod workings;

use std::collections::BTreeSet;
use std::path::PathBuf;

use web_time::Instant;

use crate::game::Decision;
use crate::model::{Command, Error, EventKind, named};
use crate::render::{Coloring, View};
use crate::scenario::design::Design;
use contest::Act;
use edit::Edit;
use files::{Document, Home, Source, Subject};
use forecast::Forecast;
use history::{History, Version};
use moving::Goal;
pub use moving::Move;
pub use run::Run;
pub use saving::Kind;

/// How long a potted ball takes to drop out of sight, in seconds.
const DROP: f64 = 0.3;

#[allow(clippy::large_enum_variant, reason = "a few are sent in a second, and none is kept")]
pub enum Request {
    Open(Source),
    Save(PathBuf, Kind),
    /// Saves to the present version's own file, unless another program has changed that.
    SaveHome,
    /// Gives up the file that is being made.
    CancelSaving,
    /// Asks for a link to the playhead.
    #[cfg(target_arch = "wasm32")]
    Share,
    /// Asks for a small picture of a built-in scenario.
    Thumbnail(&'static str),
    Game(Act),
    Move(Move),
    /// Gives up the move in progress, and those that wait.
    Stop,
    Edit(Edit),
    /// Goes to a place in the history.
    Version(usize),
    Undo,
    Redo,
    Want(Wants),
}

/// What has come of requests.
#[derive(Clone, Debug, PartialEq)]
pub enum News {
    /// A scene is open, at its start or else at a place that a link gave.
    Opened {
        is_at_start: bool,
    },
    /// The work is safe in the file of this name.
    Saved(String),
    /// Another program has changed this file, so it has not been written.
    Outdated(PathBuf, Kind),
    #[cfg(target_arch = "wasm32")]
    Link(String),
    /// A link to the latest work, for a page to open again after a reload, and whether that work is unsaved.
    #[cfg(target_arch = "wasm32")]
    Keep(Option<String>, bool),
    /// A scenario's name, and its picture's size and bytes.
    Thumbnail(&'static str, [usize; 2], Vec<u8>),
    /// A shot of a game has been struck, and is there to watch.
    Struck,
    Hint(Decision),
    /// Playing has stopped, for this reason if it is worth telling.
    Halted(Option<String>),
    Notice(String),
    /// A file could not be opened or saved.
    Failed(String),
    /// An edit or a move could not be made.
    Refused(String),
}

named! {
    /// What can be drawn over the scene.
    Overlay {
        Tails = "Tails (T)",
        Future = "Future paths (F)",
        Collisions = "Next collisions (C)",
        Vectors = "Velocity and spin",
        Labels = "Names",
Fields = "Directions of fields",
        Contacts = "Contacts and islands",
        Grid = "Grid cells",
        HitBoxes = "Obstacle hit boxes",
        Quadtree = "Quadtree cells",
    }
}

named! {
    /// The panels that take turns beside the scene.
    Tab {
        Events = "Events",
        Ball = "Ball",
        Queue = "Queue",
        Physics = "Physics",
        Statistics = "Stats",
    }
}

/// When playing stops by itself.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Breaks {
    pub kinds: BTreeSet<EventKind>,
    /// At any event of the selected ball.
    pub ball: bool,
    pub audit: bool,
}

/// What the window is showing, so that nothing else need be worked out.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Wants {
    pub coloring: Coloring,
    /// The id of the selected ball.
    pub ball: Option<String>,
    pub overlays: BTreeSet<Overlay>,
    pub tab: Option<Tab>,
    /// Whether held steps and ticks are left out of the log and of stepping.
    pub fold: bool,
    /// Words that the log's events must match.
    pub filter: String,
    pub breaks: Breaks,
    /// The shot that is being aimed.
    pub shot: Option<Command>,
    /// Whether its forecast ends just after the first contact.
    pub is_guide_short: bool,
    /// Whether edits and settings act from the playhead on, and not from the start.
    pub from_now: bool,
    /// Whether the tools for drawing and editing are out.
    pub is_editing: bool,
    /// The times that the timeline spans, if it is zoomed.
    pub window: Option<[f64; 2]>,
    pub slice: Option<Slice>,
    /// Where an exported picture is seen from.
    pub view: View,
}

/// The part of a world in three dimensions that is shown.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Slice {
    pub axis: usize,
    /// Where its middle is, and how thick it is, as shares of the scene along the axis.
    pub middle: f64,
    pub thickness: f64,
}

impl Slice {
    /// Where it begins and ends.
    pub fn ends(self, scene: &crate::math::boxes::Bounds<3>) -> [f64; 2] {
        let (low, high) = (scene.low[self.axis], scene.high[self.axis]);
        [-0.5, 0.5]
            .map(|side| low + (high - low) * (self.middle + side * self.thickness).clamp(0.0, 1.0))
    }
}

impl Wants {
    pub fn shows(&self, overlay: Overlay) -> bool {
        self.overlays.contains(&overlay)
    }
}

pub struct Session {
    name: String,
    history: History,
    /// The file that was opened or last saved, and the line of versions that it is the file of.
    home: Option<(Home, u64)>,
    wants: Wants,
    /// The index of the selected ball.
    selected: Option<usize>,
    goal: Option<Goal>,
    task: Option<saving::Task>,
    news: Vec<News>,
    forecast: Option<Forecast>,
    forces: detail::LatestForces,
    names: snapshot::Names,
}

impl Session {
    pub fn new(Document { name, subject, run, home, place, is_unsaved }: Document) -> Self {
        let mut session = Self {
            history: History::new(format!("Open {name}"), subject, run, !is_unsaved),
            name,
            home: home.map(|home| (home, 0)),
            wants: Wants::default(),
            selected: None,
            goal: None,
            task: None,
            news: vec![News::Opened { is_at_start: place.is_none() }],
            forecast: None,
            forces: Default::default(),
            names: Default::default(),
        };
        place.into_iter().for_each(|place| session.handle(Request::Move(place)));
        session
    }

    fn version(&self) -> &Version {
        self.history.version()
    }

    fn run(&self) -> &Run {
        &self.version().run
    }

    fn run_mut(&mut self) -> &mut Run {
        &mut self.history.versions[self.history.current].run
    }

    fn design(&self) -> Result<Design, Error> {
        self.version().design()
    }

    fn description(&self) -> String {
        match &self.version().subject {
            Subject::Design(design) => design.scenario().description().into(),
            Subject::Game(_) => String::new(),
            Subject::Recording => {
                self.run().playhead.recording().map(files::describe).unwrap_or_default()
            }
        }
    }

    fn handle(&mut self, request: Request) {
        let of_file = matches!(request, Request::Open(_) | Request::Save(..) | Request::SaveHome);
        #[cfg(target_arch = "wasm32")]
        let is_change = of_file
            || matches!(
                request,
                Request::Edit(_)
                    | Request::Game(_)
                    | Request::Version(_)
                    | Request::Undo
                    | Request::Redo
            );
        match self.carry_out(request) {
            Err(error) if of_file => self.news.push(News::Failed(error.to_string())),
            Err(error) => self.news.push(News::Refused(error.to_string())),
            #[cfg(target_arch = "wasm32")]
            Ok(()) if is_change => self.keep(),
            Ok(()) => {}
        }
        self.find_selected();
    }

    fn carry_out(&mut self, request: Request) -> Result<(), Error> {
        match request {
            Request::Open(source) => self.replace(Document::open(&source)?),
            Request::Save(path, kind) => self.save(path, kind)?,
            Request::SaveHome => match self.home().cloned() {
                Some(home) if home.has_changed() => {
                    self.news.push(News::Outdated(home.path, home.kind))
                }
                Some(home) => self.save(home.path, home.kind)?,
                None => {
                    return Err(Error::Refused(
                        "this has no file yet; choose File, Save as".into(),
                    ));
                }
            },
            Request::CancelSaving => self.task = None,
            #[cfg(target_arch = "wasm32")]
            Request::Share => {
                self.news.push(News::Link(self.link(self.history.current, Some(self.place()))?))
            }
            Request::Thumbnail(name) => {
                let (size, pixels) = crate::render::thumbnail(&crate::World::load(name)?, 120)?;
                self.news.push(News::Thumbnail(name, size, pixels));
            }
            Request::Game(act) => self.act(act)?,
            Request::Move(how) => self.begin(how)?,
            Request::Edit(edit) => self.edit(edit)?,
            Request::Version(place) => self.turn_to(Some(place))?,
            Request::Undo => self.turn_to(self.history.parent_of(self.history.current))?,
            Request::Redo => self.turn_to(self.history.child())?,
            Request::Want(wants) => self.wants = wants,
            Request::Stop => self.goal = None,
        }
        Ok(())
    }

    /// Tells a page what to open again after a reload.
    #[cfg(target_arch = "wasm32")]
    fn keep(&mut self) {
        let at_risk = self.history.at_risk();
        let link = self.link(at_risk.unwrap_or(self.history.current), None).ok();
        self.news.push(News::Keep(link, at_risk.is_some()));
    }

    fn replace(&mut self, document: Document) {
        let old = std::mem::replace(self, Self::new(document));
        (self.wants, self.task) = (old.wants, old.task);
        self.news.splice(..0, old.news);
    }

    /// A game is taken up with its balls at rest.
    fn turn_to(&mut self, place: Option<usize>) -> Result<(), Error> {
        place.into_iter().for_each(|place| self.history.turn_to(place));
        if self.contest().is_some() { self.run_mut().finish() } else { Ok(()) }
    }

    fn find_selected(&mut self) {
        let (run, id) =
            (&mut self.history.versions[self.history.current].run, self.wants.ball.as_ref());
        let balls = run.playhead.balls();
        if self.selected.and_then(|index| balls.get(index)).map(|ball| ball.id())
            != id.map(String::as_str)
            || id.is_none()
        {
            self.selected = id.and_then(|id| balls.iter().rposition(|ball| ball.id == *id));
        }
        run.journal.watch(&run.playhead, self.selected, self.wants.shows(Overlay::Tails));
    }

    /// Goes on with the move in progress until the deadline.
    fn pursue(&mut self, deadline: Instant) {
        if let Err(error) = self.work(deadline) {
            self.goal = None;
            self.news.extend([News::Halted(None), News::Refused(error.to_string())]);
        }
        self.find_selected();
    }
}
