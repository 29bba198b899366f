//! A game as JSON. `tests/game/samples` keeps a file of each format, which must go on opening.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::{Discipline, Equipment, Game, PastShot, Rules, Situation};
use crate::model::{Error, World};
use crate::scenario::words::quoted;

const FORMAT: u32 = 1;

#[derive(Serialize, Deserialize)]
struct Stored {
    format: u32,
    rules: String,
    /// As a scenario, in TOML.
    world: String,
    history: Vec<PastShot>,
    situation: Situation,
}

#[derive(Deserialize)]
struct Header {
    format: u32,
}

impl Game {
    /// The whole game as text: its rules' name, its table, its shots and where it stands.
    pub fn to_json(&self) -> String {
        let stored = Stored {
            format: FORMAT,
            rules: self.rules.name().into(),
            world: self.equipment.world().to_toml(),
            history: self.history().into_iter().cloned().collect(),
            situation: self.now.clone(),
        };
        serde_json::to_string(&stored).expect("a game has only plain data")
    }

    /// The game that gave this text, which goes on bit for bit. Give the `rules` unless they are built in.
    pub fn from_json(text: &str, rules: Option<Arc<dyn Rules>>) -> Result<Self, Error> {
        let refused = |cause: String| Error::Refused(format!("cannot read the game: {cause}"));
        let unreadable = |error: serde_json::Error| refused(error.to_string());
        let Header { format } = serde_json::from_str(text).map_err(unreadable)?;
        if format != FORMAT {
            return Err(refused(format!("it has format {format}, and this Carom reads {FORMAT}")));
        }
        let mut stored: Stored = serde_json::from_str(text).map_err(unreadable)?;
        let rules = rules.or_else(|| Discipline::from_name(&stored.rules).map(Discipline::rules));
        let Some(rules) = rules.filter(|rules| rules.name() == stored.rules) else {
            return Err(refused(format!("it needs the rules named {}", quoted(&stored.rules))));
        };
        let equipment = Arc::new(Equipment::new(&World::from_toml(&stored.world)?)?);
        let (now, on, history) = Default::default();
        let mut game = Self { rules, equipment, now, on, history };
        for mut past in stored.history {
            game.check(&mut past.before, |_| true)?;
            game.history.push(past);
        }
        game.check(&mut stored.situation, |_| true)?;
        game.enter(stored.situation)?;
        Ok(game)
    }
}
