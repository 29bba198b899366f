//! A player for every game. It uses only Carom's public interface, and is the worked example of that.
//!
//! For each decision it makes *plans*: pots, safeties and escapes. It plays each once with a perfect stroke, and
//! judges the game that results. Then it tries the best few with its own errors, and looks one shot further.

mod judgement;
mod openings;
mod plans;
mod search;

use crate::Error;
use crate::game::{Choice, Game, Ruling, Shot};
use crate::shot::Noise;
use search::Search;

/// What a player wants to do next.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Decision {
    /// Take one of the options that the rules give.
    Choose(Choice),
    /// Play this shot.
    Shoot(Shot),
}

/// Decides and plays shots. The same game always gives the same decision.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Player {
    effort: u32,
    noise: Noise,
    takes_easiest: bool,
}

/// A player with a perfect stroke.
impl Default for Player {
    fn default() -> Self {
        Self { effort: Self::USUAL_EFFORT, noise: Noise::new(1, 0), takes_easiest: false }
    }
}

impl Player {
    /// The effort of a player who is given none.
    pub const USUAL_EFFORT: u32 = 1000;

    /// The greatest effort, at which a decision takes about a minute.
    pub const MOST_EFFORT: u32 = 1_000_000;

    /// A game that has lasted so many shots is a stalemate.
    pub const MOST_SHOTS: u32 = 20_000;

    /// A player who takes the easiest pot with a plain stroke, and thinks neither of position nor of safety. It is a
    /// baseline to measure others against.
    pub fn easiest_pot() -> Self {
        Self { takes_easiest: true, ..Self::default() }
    }

    /// Sets how many shots it tries for one decision. Aiming a pot counts as one, and a shot into a pack as several.
    #[must_use]
    pub fn with_effort(self, effort: u32) -> Self {
        Self { effort, ..self }
    }

    /// Sets the errors with which it plays, and which it allows for. Their seed picks them; their trials are unused.
    #[must_use]
    pub fn with_noise(self, noise: Noise) -> Self {
        Self { noise, ..self }
    }

    /// What it would do now. A shot is as it is meant, without errors.
    pub fn decide(&self, game: &Game) -> Result<Decision, Error> {
        self.noise.check()?;
        if !(1..=Self::MOST_EFFORT).contains(&self.effort) {
            let (most, effort) = (Self::MOST_EFFORT, self.effort);
            return Err(Error::Refused(format!(
                "effort must be from 1 to {most} shots, not {effort}"
            )));
        }
        if let Some(winner) = game.situation().winner {
            return Err(Error::Refused(format!("the game is over: player {winner} has won")));
        }
        let mut search = Search::new(game, self.effort as usize, self.noise);
        if !self.takes_easiest
            && let Some(choice) = search.choice()?
        {
            return Ok(Decision::Choose(choice));
        }
        Ok(Decision::Shoot(match openings::hard_break(game) {
            Some(shot) => shot,
            None if self.takes_easiest => search.easiest()?,
            None => search.best()?,
        }))
    }

    /// Has players 0 and 1 play a game to its end. It is an error if they have not got there after
    /// [`MOST_SHOTS`](Self::MOST_SHOTS).
    pub fn finish(players: &[Self; 2], game: &mut Game) -> Result<(), Error> {
        while Self::take_turn(players, game)? {}
        Ok(())
    }

    /// One step of [`finish`](Self::finish): whoever's turn it is plays once. Returns whether the game goes on.
    pub fn take_turn(players: &[Self; 2], game: &mut Game) -> Result<bool, Error> {
        let situation = game.situation();
        if situation.winner.is_some() {
            return Ok(false);
        }
        if situation.shots >= Self::MOST_SHOTS {
            return Err(Error::Refused(format!(
                "there is no winner after {} shots; give the players more effort, or less noise",
                situation.shots
            )));
        }
        players[situation.player].play(game)?;
        Ok(game.situation().winner.is_none())
    }

    /// Decides, and does it: a choice, or a shot with its errors. A shot gives a ruling.
    pub fn play(&self, game: &mut Game) -> Result<Option<Ruling>, Error> {
        match self.decide(game)? {
            Decision::Choose(choice) => game.choose(choice).map(|()| None),
            Decision::Shoot(mut shot) => {
                shot.strike = self.noise.disturb(shot.strike, game.situation().shots);
                game.play(shot).map(Some)
            }
        }
    }
}
