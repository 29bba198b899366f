//! Whole games: 8-ball, 9-ball, 10-ball, snooker and three-cushion, rules of your own, and a player.
//!
//! ```
//! use carom::Strike;
//! use carom::game::{Foul, Game, Hand, Player};
//!
//! let mut game = Game::new("9-ball", 1)?;
//! let ruling = game.play(Strike::new(0.5, 0.0))?;
//! assert_eq!(ruling.foul, Some(Foul::IllegalBreak));
//! assert_eq!((game.situation().player, game.situation().in_hand), (1, Some(Hand::Anywhere)));
//!
//! let player = Player::default().with_effort(100);
//! while game.situation().winner.is_none() {
//!     player.play(&mut game)?;
//! }
//! assert!(game.audit()?.passed());
//! # Ok::<(), carom::Error>(())
//! ```

mod ball_set;
mod equipment;
mod history;
mod play;
mod player;
mod replay;
mod rules;
mod shot;
mod situation;
mod stored;

pub use ball_set::BallSet;
pub use equipment::Equipment;
pub use history::PastShot;
pub use play::Game;
pub use player::{Decision, Player};
pub use rules::{Discipline, Evidence, Rules};
pub use shot::{Call, Foul, Ruling, Shot};
pub use situation::{Choice, Group, Hand, Situation};
