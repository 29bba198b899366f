//! The shots of a game so far. Copies of a game share them, so a copy costs the same at any length.

use std::fmt;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::{Foul, Shot, Situation};

/// A shot that has been played.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct PastShot {
    /// Where the game stood as the cue struck: any choice was made, and the cue ball placed.
    pub before: Situation,
    /// The shot as it was played.
    pub shot: Shot,
    /// Why it was a foul, if it was.
    pub foul: Option<Foul>,
}

/// A list that grows at its head: the latest shot, and those before it.
#[derive(Clone, Default)]
pub(super) struct History(Option<Arc<(PastShot, History)>>);

impl History {
    pub fn push(&mut self, shot: PastShot) {
        *self = Self(Some(Arc::new((shot, std::mem::take(self)))));
    }

    /// From the first to the latest.
    pub fn shots(&self) -> Vec<&PastShot> {
        let links = std::iter::successors(self.0.as_deref(), |(_, earlier)| earlier.0.as_deref());
        let mut shots: Vec<_> = links.map(|(shot, _)| shot).collect();
        shots.reverse();
        shots
    }
}

impl fmt::Debug for History {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{} shots", self.shots().len())
    }
}

/// A loop, since dropping each link from within the last would overflow the stack in a long game.
impl Drop for History {
    fn drop(&mut self) {
        while let Some((_, mut earlier)) = self.0.take().and_then(Arc::into_inner) {
            self.0 = earlier.0.take();
        }
    }
}
