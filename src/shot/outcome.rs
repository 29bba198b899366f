//! What came of a shot.

use super::Position;
use crate::math::{Vec3, planar};
use crate::model::{MotionState, Partner};

/// What became of one ball.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Fate {
    /// Where its centre ended, or where it left play.
    pub position: Vec3,
    /// How it ended.
    pub state: MotionState,
    /// The pocket that this shot put it in.
    pub pocket: Option<u32>,
    /// How often it hit a cushion. A ball that is touching a rail has to leave it before it can hit it.
    pub cushions: u32,
    /// Whether the struck ball hit it.
    pub hit: bool,
}

impl Fate {
    /// Whether it dropped, even if a command then put it back, or ended off the table.
    pub(crate) fn left_play(&self) -> bool {
        self.pocket.is_some() || !self.state.in_play()
    }
}

/// A ball hit another, hit a cushion, or dropped.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Incident {
    /// The clock, in seconds.
    pub time: f64,
    /// The ball's index. Of two balls, it is the struck one if either is.
    pub ball: usize,
    /// What it met.
    pub partner: Partner,
    /// Where its centre was.
    pub at: [f64; 2],
}

impl Incident {
    /// The other ball, if two met.
    pub fn other(&self) -> Option<usize> {
        if let Partner::Ball(other) = self.partner { Some(other as usize) } else { None }
    }

    /// Whether the ball hit a cushion or an obstacle.
    pub fn is_cushion(&self) -> bool {
        matches!(self.partner, Partner::Rail(_) | Partner::Edge(_))
    }
}

/// What came of a shot.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Outcome {
    /// The clock when the shot was over, in seconds.
    pub time: f64,
    /// Each ball, by the index that events use.
    pub balls: Vec<Fate>,
    /// The ball that the struck ball hit first. Of several at one instant, the one that it hit hardest.
    pub first_contact: Option<usize>,
    /// How often any ball hit a cushion from then on.
    pub cushions_after_contact: u32,
    /// Whether the tip slipped.
    pub miscue: bool,
    /// Whether the struck ball passed over part of another before its first contact.
    pub jumped: bool,
    /// What happened, in order. Only the first [`MOST_INCIDENTS`](Self::MOST_INCIDENTS) are kept.
    pub incidents: Vec<Incident>,
}

impl Outcome {
    /// Ten times what a break has. It bounds the memory that a shot into a gas takes.
    pub const MOST_INCIDENTS: usize = 2048;

    /// Where the balls were left, for the next shot to start from.
    pub fn position(&self) -> Position {
        self.balls.iter().map(|fate| fate.state.in_play().then(|| planar(fate.position))).collect()
    }

    /// What one ball met, in order. For any but the struck ball, a meeting of two balls may be listed under
    /// the other one.
    pub fn incidents_of(&self, ball: usize) -> impl Iterator<Item = &Incident> + Clone {
        self.incidents.iter().filter(move |incident| incident.ball == ball)
    }

    /// The indices of the balls that the shot pocketed.
    pub fn pocketed(&self) -> impl Iterator<Item = usize> {
        self.balls.iter().enumerate().filter_map(|(index, fate)| fate.pocket.map(|_| index))
    }
}
