//! Where a game stands between two shots.

use serde::{Deserialize, Serialize};

use super::BallSet;
use crate::model::named;
use crate::shot::Position;

named! {
    /// Where a player with the cue ball in hand may put it.
    Hand {
        /// Wherever there is room.
        Anywhere = "anywhere",
        /// In the first quarter of the table. It must then cross the head string before it hits a ball there.
        BehindHeadString = "behind_head_string",
        /// In snooker's half circle.
        InTheD = "in_the_d",
    }
}

named! {
    /// One side's balls in 8-ball.
    Group {
        /// 1 to 7.
        Solids = "solids",
        /// 9 to 15.
        Stripes = "stripes",
    }
}

named! {
    /// An option that the rules give a player before a shot.
    Choice {
        /// Play the balls as they lie.
        Play = "play",
        /// Have the other player shoot from here.
        PassBack = "pass_back",
        /// Take the cue ball in hand behind the head string.
        TakeInHand = "take_in_hand",
        /// Rack again, and break.
        Rebreak = "rebreak",
        /// Rack again, and have the other player break.
        OpponentRebreaks = "opponent_rebreaks",
    }
}

/// All that the rest of a game depends on. Players are 0 and 1, and balls are known by their indices.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct Situation {
    /// Where the balls are. A cue ball that is in hand lies somewhere that it may be played from.
    pub position: Position,
    /// Whose turn it is.
    pub player: usize,
    /// The ball that they strike.
    pub cue: usize,
    /// Where they may put it, if it is in hand.
    pub in_hand: Option<Hand>,
    /// What they may do instead of playing the balls as they lie.
    pub choices: Vec<Choice>,
    /// Whether the next shot is the break.
    pub is_break: bool,
    /// Whether it may be a push out.
    pub may_push_out: bool,
    /// In 8-ball, player 0's group. `None` is an open table.
    pub group: Option<Group>,
    /// In snooker, whether a red has just been potted, so that a colour is on.
    pub on_colour: bool,
    /// In snooker, whether the player has a free ball.
    pub free_ball: bool,
    /// Each player's points.
    pub score: [i32; 2],
    /// In three-cushion, the score that wins.
    pub points_to_win: Option<i32>,
    /// How many of each player's latest shots were fouls.
    pub fouls_in_a_row: [u32; 2],
    /// Who has won, once the game is over.
    pub winner: Option<usize>,
    /// How many shots there have been.
    pub shots: u32,
    /// How many turns at the table both players have begun.
    pub visits: u32,
    /// How many fouls both players have made.
    pub fouls: u32,
    /// Whether the player's last shot kept the turn.
    pub(super) is_mid_visit: bool,
    /// When the next shot is played, in seconds from the first.
    pub(super) clock: f64,
}

impl Situation {
    /// The player whose turn it is not.
    pub fn opponent(&self) -> usize {
        self.player ^ 1
    }

    /// Ends the turn.
    pub fn pass(&mut self) {
        self.player = self.opponent();
    }

    /// The balls on the table, other than the cue ball.
    pub fn object_balls(&self) -> BallSet {
        (0..self.position.len())
            .filter(|&ball| ball != self.cue && self.position[ball].is_some())
            .collect()
    }

    /// A player's group in 8-ball, unless the table is open.
    pub fn group_of(&self, player: usize) -> Option<Group> {
        self.group.map(|first| match (first, player) {
            (_, 0) => first,
            (Group::Solids, _) => Group::Stripes,
            (Group::Stripes, _) => Group::Solids,
        })
    }
}
