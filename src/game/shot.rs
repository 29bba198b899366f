//! What a player does at the table, and what the referee says of it.

use std::fmt;

use serde::{Deserialize, Serialize};

use crate::model::Strike;
use crate::shot::Outcome;

/// What a player declares before a shot.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Call {
    /// Nothing. In 8-ball and 10-ball an [obvious](super::Evidence::called_pot) pot then counts, and in snooker the
    /// ball that is hit first is taken as nominated.
    #[default]
    Nothing,
    /// This ball, in this pocket.
    Pot {
        /// The ball's index.
        ball: usize,
        /// The pocket's number.
        pocket: u32,
    },
    /// The ball with this index, as snooker's colour or free ball.
    Nominate(usize),
    /// A safety: in 8-ball and 10-ball the turn passes, whatever drops.
    Safety,
    /// A push out, on the shot after the break of 9-ball or 10-ball.
    PushOut,
}

impl Call {
    /// The ball that it names.
    pub fn ball(self) -> Option<usize> {
        match self {
            Self::Pot { ball, .. } | Self::Nominate(ball) => Some(ball),
            Self::Nothing | Self::Safety | Self::PushOut => None,
        }
    }
}

/// One shot of a game. A plain [`Strike`] converts to one.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Shot {
    /// The stroke. The game raises it to its least elevation.
    pub strike: Strike,
    /// What is declared.
    pub call: Call,
    /// Where to put a cue ball that is in hand. `None` plays it from where it lies.
    pub place: Option<[f64; 2]>,
}

impl From<Strike> for Shot {
    fn from(strike: Strike) -> Self {
        Self { strike, call: Call::Nothing, place: None }
    }
}

impl Shot {
    /// The same shot, with a declaration.
    #[must_use]
    pub fn calling(self, call: Call) -> Self {
        Self { call, ..self }
    }

    /// The same shot, with the cue ball put here first.
    #[must_use]
    pub fn from_place(self, place: [f64; 2]) -> Self {
        Self { place: Some(place), ..self }
    }
}

/// Why a shot was a foul. It prints as a sentence. Of several fouls, the one that is listed first is given.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Foul {
    /// The cue ball dropped, or left the table.
    Scratch,
    /// An object ball left the table.
    OffTable,
    /// The cue ball was played into a ball that it was touching.
    PushStroke,
    /// The cue ball jumped over a ball.
    Jump,
    /// The cue ball hit no ball.
    NoContact,
    /// The cue ball's first contact was with a ball that was not on.
    WrongBallFirst,
    /// The cue ball, played from behind the head string, hit a ball there without first crossing it.
    BehindHeadString,
    /// The break pocketed nothing, and drove fewer than four object balls to a rail.
    IllegalBreak,
    /// No ball dropped or reached a rail after the contact.
    NoRail,
    /// A ball that was not on dropped.
    WrongBallPotted,
    /// The opponent was left snookered by the free ball.
    SnookeredByFreeBall,
    /// A foul of someone's own rules, with its reason.
    Other(String),
}

impl Foul {
    /// The name used in output, and the reason in words.
    fn words(&self) -> (&str, &str) {
        match self {
            Self::Scratch => ("scratch", "the cue ball dropped or left the table"),
            Self::OffTable => ("off_table", "an object ball left the table"),
            Self::PushStroke => ("push_stroke", "the cue ball was played into a touching ball"),
            Self::Jump => ("jump", "the cue ball jumped over a ball"),
            Self::NoContact => ("no_contact", "the cue ball hit no ball"),
            Self::WrongBallFirst => ("wrong_ball_first", "the first ball hit was not on"),
            Self::BehindHeadString => {
                ("behind_head_string", "the cue ball hit a ball before crossing the head string")
            }
            Self::IllegalBreak => {
                ("illegal_break", "the break pocketed nothing and drove under four balls to a rail")
            }
            Self::NoRail => ("no_rail", "no ball dropped or reached a rail after the contact"),
            Self::WrongBallPotted => ("wrong_ball_potted", "a ball that was not on dropped"),
            Self::SnookeredByFreeBall => {
                ("snookered_by_free_ball", "the opponent was left snookered by the free ball")
            }
            Self::Other(reason) => (reason, reason),
        }
    }

    /// The name used in output.
    pub fn name(&self) -> &str {
        self.words().0
    }
}

impl fmt::Display for Foul {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(self.words().1)
    }
}

/// What came of a shot of a game.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Ruling {
    /// The shot as it was played, with its cue raised.
    pub shot: Shot,
    /// Why it was a foul, if it was.
    pub foul: Option<Foul>,
    /// Whether the same player shoots next. It is false once the game is over.
    pub keeps_turn: bool,
    /// What the shot added to its player's lead. A penalty is negative.
    pub points: i32,
    /// What the balls did, before any was spotted.
    pub outcome: Outcome,
}
