//! How good a game looks for a player, without simulating. It is on the scale of a chance of winning a rack.

use std::f64::consts::SQRT_2;

use crate::Strike;
use crate::game::{Choice, Game, Hand};
use crate::shot::{Candidate, Noise};

/// What it is worth to be at the table: snookered, with a ball to hit but none to pot, with a certain pot, and with
/// the cue ball in hand.
const SNOOKERED: f64 = 0.25;
const NO_POT: f64 = 0.42;
const CERTAIN_POT: f64 = 0.85;
const IN_HAND: f64 = 0.87;

/// What a point is worth where there are pockets, and where there are none and points come one at a time.
const POINT: [f64; 2] = [0.02, 0.5];

/// What it costs to be one foul nearer to losing by fouls.
const FOUL: f64 = 0.02;

/// Even a perfect stroke should prefer easy pots, which leave more ways to play position. So no error of aim is
/// taken to be less than this many radians.
const LEAST_ERROR: f64 = 0.002;

/// Roughly the chance of making a pot.
fn ease(game: &Game, candidate: &Candidate, noise: &Noise) -> f64 {
    let error = noise.aim.max(LEAST_ERROR);
    let raised = game.least_elevation(Strike::new(1.0, candidate.aim).with_offset(0.0, 0.2));
    // A steep cue swerves the ball, and limits what else it can do.
    let margin = candidate.margin * libm::cos(raised) * libm::cos(raised);
    // The second term goes on rising after a pot is certain, which keeps the cue ball near its work.
    0.75 * libm::erf(margin / (SQRT_2 * error)) + 0.25 * margin / (margin + 3.0 * error)
}

fn has_pockets(game: &Game) -> bool {
    game.equipment().world().table().pocket_shapes().is_some()
}

/// The part of a game's worth to `player` that comes from the score.
pub fn lead(game: &Game, player: usize) -> f64 {
    let score = game.situation().score.map(f64::from);
    POINT[usize::from(!has_pockets(game))] * (score[player] - score[1 - player])
}

/// The worth of a game to `player`. The two players' add up to 1.
pub fn worth(game: &Game, player: usize, noise: &Noise) -> f64 {
    let situation = game.situation();
    let (own, other) = (situation.player, situation.opponent());
    let fouls =
        f64::from(situation.fouls_in_a_row[own]) - f64::from(situation.fouls_in_a_row[other]);
    let outlook = match situation.winner {
        Some(winner) => f64::from(winner == own),
        None if !has_pockets(game) => 0.5,
        None if situation.choices.contains(&Choice::PassBack) => {
            let table = at_the_table(game, noise);
            table.max(1.0 - table) - FOUL * fouls
        }
        None => at_the_table(game, noise) - FOUL * fouls,
    };
    let worth = outlook + lead(game, own);
    if player == own { worth } else { 1.0 - worth }
}

/// What the position is worth to the player who must shoot from it.
fn at_the_table(game: &Game, noise: &Noise) -> f64 {
    let situation = game.situation();
    match situation.in_hand {
        Some(Hand::Anywhere) => return IN_HAND,
        Some(_) => return 0.5 * (NO_POT + IN_HAND),
        None => {}
    }
    let candidates = game.candidates(false);
    let mut eases = candidates.iter().map(|candidate| ease(game, candidate, noise));
    let Some(first) = eases.next() else {
        let blockers = situation.object_balls() - game.on();
        let is_snookered = game.equipment().is_snookered(situation, game.on(), blockers);
        return if is_snookered { SNOOKERED } else { NO_POT };
    };
    // A second pot is a way out if the first leads nowhere.
    let second = eases.next().unwrap_or(0.0);
    let ease = 0.93 * first.max(second) + 0.07 * first.min(second);
    NO_POT + (CERTAIN_POT - NO_POT) * ease * ease
}
