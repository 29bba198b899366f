//! The open run and its history. All of it lives off the drawing thread, and none of it knows of egui.
//!
//! The window sends [`Request`]s, and draws the latest [`Snapshot`].

mod cursor;
pub mod edit;
pub mod files;
mod forecast;
pub mod gap;
mod journal;
mod moving;
pub mod overview;
mod run;
mod sketch;
pub mod snapshot;
pub mod worker;

use std::collections::BTreeSet;
use std::path::PathBuf;
use std::time::Instant;

use crate::model::{Command, Error, EventKind, named};
use crate::render::Coloring;
use crate::scenario::Scenario;
use edit::Edit;
use files::{Blank, Document, Kind};
use forecast::Forecast;
use moving::Goal;
pub use moving::Move;
pub use run::Run;

/// How long a potted ball takes to drop out of sight, in seconds.
const DROP: f64 = 0.3;

#[expect(clippy::large_enum_variant, reason = "a few are sent in a second, and none is kept")]
pub enum Request {
    Open(PathBuf),
    New(Blank),
    Save(PathBuf, Kind),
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
    Opened,
    Saved(PathBuf),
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
}

impl Wants {
    pub fn shows(&self, overlay: Overlay) -> bool {
        self.overlays.contains(&overlay)
    }
}

struct Version {
    /// Never used again.
    serial: u64,
    label: String,
    run: Run,
}

#[derive(Default)]
pub struct Session {
    name: String,
    description: String,
    /// What was opened, unless that was a recording.
    origin: Option<Scenario>,
    history: Vec<Version>,
    current: usize,
    serials: u64,
    /// The serial of the version that was opened or last saved.
    saved: u64,
    wants: Wants,
    /// The index of the selected ball.
    selected: Option<usize>,
    goal: Option<Goal>,
    news: Vec<News>,
    forecast: Option<Forecast>,
    names: snapshot::Names,
}

impl Session {
    pub fn new(Document { name, description, origin, run, .. }: Document) -> Self {
        Self {
            history: vec![Version { serial: 0, label: format!("Open {name}"), run }],
            name,
            description,
            origin,
            news: vec![News::Opened],
            ..Self::default()
        }
    }

    fn run(&self) -> &Run {
        &self.history[self.current].run
    }

    fn run_mut(&mut self) -> &mut Run {
        &mut self.history[self.current].run
    }

    fn handle(&mut self, request: Request) {
        let of_file = matches!(request, Request::Open(_) | Request::New(_) | Request::Save(..));
        let news = if of_file { News::Failed } else { News::Refused };
        if let Err(error) = self.carry_out(request) {
            self.news.push(news(error.to_string()));
        }
        self.find_selected();
    }

    fn carry_out(&mut self, request: Request) -> Result<(), Error> {
        match request {
            Request::Open(path) => self.replace(Document::open(&path)?),
            Request::New(blank) => self.replace(Document::blank(blank)?),
            Request::Save(path, kind) => self.save(path, kind)?,
            Request::Move(how) => self.begin(how)?,
            Request::Edit(edit) => self.edit(edit)?,
            Request::Version(index) => self.turn_to(index),
            Request::Undo => self.turn_to(self.current.saturating_sub(1)),
            Request::Redo => self.turn_to(self.current + 1),
            Request::Want(wants) => self.wants = wants,
            Request::Stop => self.goal = None,
        }
        Ok(())
    }

    fn replace(&mut self, document: Document) {
        let old = std::mem::replace(self, Self::new(document));
        self.wants = old.wants;
        self.news.splice(..0, old.news);
    }

    fn save(&mut self, path: PathBuf, kind: Kind) -> Result<(), Error> {
        if files::save(self.run(), self.origin.as_ref(), &path, kind)? {
            (self.name, self.saved) = (files::name_of(&path), self.history[self.current].serial);
            self.news.push(News::Saved(path));
        } else {
            self.news.push(News::Notice(format!(
                "Saved {}, but a map holds only shapes, and balls' places, velocities and colours. Save a scenario to keep the rest.",
                path.display()
            )));
        }
        Ok(())
    }

    fn edit(&mut self, Edit { label, change }: Edit) -> Result<(), Error> {
        /// The history holds about this many balls in all its versions.
        const MOST_BALLS: usize = 2_000_000;
        let run = self.run().edited(change)?;
        if run.playhead.time() < self.run().playhead.time() {
            let notice =
                "This moment is now time zero of a new branch. Undo returns to the old one.";
            self.news.push(News::Notice(notice.into()));
        }
        let most = (MOST_BALLS / (1 + run.playhead.balls().len())).clamp(2, 200);
        self.run_mut().shed();
        self.history.truncate(self.current + 1);
        self.history.drain(..(self.history.len() + 1).saturating_sub(most));
        self.serials += 1;
        self.current = self.history.len();
        self.history.push(Version { serial: self.serials, label, run });
        Ok(())
    }

    fn turn_to(&mut self, index: usize) {
        if index < self.history.len() && index != self.current {
            self.run_mut().shed();
            self.current = index;
        }
    }

    fn find_selected(&mut self) {
        let (run, id) = (&mut self.history[self.current].run, self.wants.ball.as_ref());
        let balls = run.playhead.balls();
        if self.selected.and_then(|index| balls.get(index)).map(|ball| ball.id())
            != id.map(String::as_str)
            || id.is_none()
        {
            self.selected = id.and_then(|id| balls.iter().rposition(|ball| ball.id == *id));
        }
        run.journal.watch(&run.playhead, self.selected);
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
