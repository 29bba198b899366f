//! Games: each rule from a set position, a game as a value, and the player.

mod eight_ball;
mod player;
#[cfg(feature = "cli")]
mod program;
/// The player's own source, built outside the library to prove that it needs nothing private.
#[allow(dead_code, reason = "one decision is enough")]
#[path = "../../src/game/player/mod.rs"]
mod public_player;
mod rotation;
mod snooker;
mod three_cushion;
mod values;

use carom::game::{Call, Game, Shot, Situation};
use carom::{Error, Strike, game, shot};

/// The radius of a pool ball.
const R: f64 = 0.028575;

/// A ball here, with the cue ball at [`BEHIND`], lies straight into pocket 1 of a pool table.
const NEAR: [f64; 2] = [1.27, 0.2];
const BEHIND: [f64; 2] = [1.27, 0.6];

/// Out of the way.
const FAR: [f64; 2] = [2.2, 1.0];
const FARTHER: [f64; 2] = [2.3, 0.8];

/// A game in progress, with just these balls.
fn set(name: &str, balls: &[(&str, [f64; 2])]) -> Game {
    let mut game = Game::new(name, 1).unwrap();
    game.set_up(balls).unwrap();
    game
}

fn changed(mut game: Game, change: impl FnOnce(&mut Situation)) -> Game {
    let mut situation = game.situation().clone();
    change(&mut situation);
    game.arrange(situation).unwrap();
    game
}

fn index(game: &Game, id: &str) -> usize {
    game.equipment().index(id).unwrap()
}

fn place(game: &Game, id: &str) -> Option<[f64; 2]> {
    game.situation().position[index(game, id)]
}

fn on(game: &Game) -> Vec<&str> {
    game.on().iter().map(|ball| game.equipment().id(ball)).collect()
}

/// A stroke straight at a point.
fn towards(game: &Game, to: [f64; 2], speed: f64) -> Strike {
    let from = game.situation().position[game.situation().cue].unwrap();
    Strike::new(speed, libm::atan2(to[1] - from[1], to[0] - from[0]))
}

/// A full hit, after which the cue ball goes no further.
fn stop(game: &Game, id: &str) -> Shot {
    towards(game, place(game, id).unwrap(), 2.0).with_offset(0.0, -0.3).into()
}

/// A full hit, after which the cue ball follows the ball into the pocket.
fn follow(game: &Game, id: &str) -> Shot {
    towards(game, place(game, id).unwrap(), 1.5).with_offset(0.0, 0.4).into()
}

/// A full hit that moves the ball a few centimetres.
fn nudge(game: &Game, id: &str) -> Shot {
    towards(game, place(game, id).unwrap(), 0.36).into()
}

/// A stroke too soft to reach anything.
fn miss() -> Shot {
    Strike::new(0.05, 0.0).into()
}

/// A steep, hard stroke that sends the cue ball down on a ball 10 cm away, which then flies off the table.
fn launch(game: &Game, id: &str) -> Shot {
    let strokes = (0..400).map(|k| {
        towards(game, place(game, id).unwrap(), 5.0 + f64::from(k % 20) * 0.25)
            .with_elevation(0.1 + 0.025 * f64::from(k / 20))
    });
    let mut strokes = strokes.map(Shot::from);
    strokes
        .find(|&shot| {
            let outcome = game.clone().play(shot).unwrap().outcome;
            outcome.balls[index(game, id)].state == carom::MotionState::OffTable
                && outcome.balls[game.situation().cue].state.in_play()
        })
        .expect("some stroke sends just that ball off the table")
}

fn pot(game: &Game, id: &str, pocket: u32) -> Call {
    Call::Pot { ball: index(game, id), pocket }
}

#[track_caller]
fn assert_refused<T: std::fmt::Debug>(result: Result<T, Error>, words: &str) {
    let message = result.unwrap_err().to_string();
    assert!(message.contains(words), "{message}");
}
