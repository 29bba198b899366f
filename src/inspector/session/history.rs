//! Every version of the work. They form a tree, so an edit after an undo loses nothing.

use super::files::Subject;
use super::run::Run;
use crate::model::Error;
use crate::scenario::design::Design;

pub struct Version {
    /// Never used again.
    pub serial: u64,
    /// The serial of the version that it was made from.
    parent: Option<u64>,
    /// The serial of the version at which its design began. Only versions of one line share a file.
    pub line: u64,
    pub label: String,
    pub subject: Subject,
    pub run: Run,
}

impl Version {
    /// All that is needed to run it again: its start and its commands. For a game that is the position now, and for a
    /// recording the state at the playhead.
    pub fn design(&self) -> Result<Design, Error> {
        match &self.subject {
            Subject::Design(design) if self.run.has_commands() => {
                design.with_commands_of(&self.run.scenario())
            }
            Subject::Design(design) => Ok(design.clone()),
            Subject::Game(contest) => {
                Ok(Design::of_world(contest.position()?.world().clone(), None))
            }
            Subject::Recording => Ok(Design::of_world(self.run.present(), None)),
        }
    }
}

pub struct History {
    /// The oldest first.
    pub versions: Vec<Version>,
    pub current: usize,
    /// The serial of the version that was opened or last saved, unless that never was.
    saved: Option<u64>,
    /// The latest serial at that time.
    settled: u64,
}

impl History {
    pub fn new(label: String, subject: Subject, run: Run, is_saved: bool) -> Self {
        let first = Version { serial: 0, parent: None, line: 0, label, subject, run };
        Self { versions: vec![first], current: 0, saved: is_saved.then_some(0), settled: 0 }
    }

    pub fn version(&self) -> &Version {
        &self.versions[self.current]
    }

    pub fn latest(&self) -> usize {
        self.versions.len() - 1
    }

    /// Makes a new version the current one. It goes on the present line, or `begins_line`.
    pub fn push(&mut self, label: String, subject: Subject, run: Run, begins_line: bool) {
        /// The history holds about this many balls in all its versions.
        const MOST_BALLS: usize = 2_000_000;
        let most = (MOST_BALLS / (1 + run.playhead.balls().len())).clamp(2, 200);
        let serial = self.versions[self.latest()].serial + 1;
        let (parent, line) =
            (Some(self.version().serial), if begins_line { serial } else { self.version().line });
        self.versions[self.current].run.shed();
        self.versions.drain(..(self.versions.len() + 1).saturating_sub(most));
        self.current = self.versions.len();
        self.versions.push(Version { serial, parent, line, label, subject, run });
    }

    pub fn parent_of(&self, place: usize) -> Option<usize> {
        self.versions.iter().position(|own| Some(own.serial) == self.versions[place].parent)
    }

    /// The latest version that was made from the current one.
    pub fn child(&self) -> Option<usize> {
        self.versions.iter().rposition(|own| own.parent == Some(self.version().serial))
    }

    pub fn turn_to(&mut self, place: usize) {
        if place < self.versions.len() && place != self.current {
            self.versions[self.current].run.shed();
            self.current = place;
        }
    }

    pub fn mark_saved(&mut self) {
        (self.saved, self.settled) =
            (Some(self.version().serial), self.versions[self.latest()].serial);
    }

    /// The place of a version that closing would lose: the current one, or else one that was made since the last save.
    pub fn at_risk(&self) -> Option<usize> {
        if Some(self.version().serial) != self.saved {
            return Some(self.current);
        }
        (self.versions[self.latest()].serial > self.settled).then_some(self.latest())
    }
}
