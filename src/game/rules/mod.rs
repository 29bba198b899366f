//! What rules are, and the five sets that are built in. docs/games.md says what each leaves out.

mod eight_ball;
mod evidence;
mod pool;
mod rotation;
mod snooker;
mod three_cushion;

use std::fmt::Debug;
use std::sync::Arc;

use super::{BallSet, Call, Equipment, Foul, Situation};
use crate::model::{Error, Profile, World, named};
use crate::scenario::words::{choose, quoted};
use crate::scenario::{Rack, WorldBuilder};
pub use evidence::Evidence;

/// The rules of a game. They keep no state: all of that is in the [`Situation`].
pub trait Rules: Debug + Send + Sync {
    /// What the game is called.
    fn name(&self) -> &str;

    /// Checks the equipment, and completes the first situation. That comes with the balls racked, player 0 to
    /// break, and as the cue ball the one named `cue`, or else the first.
    fn start(&self, _equipment: &Equipment, _situation: &mut Situation) -> Result<(), Error> {
        Ok(())
    }

    /// The balls that the cue ball may hit first. Until the game is over there must be one.
    fn on(&self, _equipment: &Equipment, situation: &Situation) -> Result<BallSet, Error> {
        Ok(situation.object_balls())
    }

    /// Fails if a player may not declare this.
    fn check_call(
        &self,
        _equipment: &Equipment,
        _situation: &Situation,
        _call: Call,
    ) -> Result<(), Error> {
        Ok(())
    }

    /// Says whether a shot was a foul, and makes `after` the situation that follows.
    ///
    /// `after` comes with the balls where the shot left them, the same player's turn, and no break, ball in hand,
    /// choice, push out or free ball. The game counts shots, visits and fouls, and finds a place for a cue ball that
    /// is given in hand.
    fn judge(&self, shot: &Evidence, after: &mut Situation) -> Result<Option<Foul>, Error>;
}

named! {
    /// A game whose rules are built in.
    Discipline {
        /// 8-ball, by the WPA's rules.
        EightBall = "8-ball",
        /// 9-ball, by the WPA's rules.
        NineBall = "9-ball",
        /// 10-ball, by the WPA's rules.
        TenBall = "10-ball",
        /// One frame of snooker.
        Snooker = "snooker",
        /// One set of three-cushion.
        ThreeCushion = "three-cushion",
    }
}

impl Discipline {
    /// The one with this name, or an error that lists them.
    pub fn named(name: &str) -> Result<Self, Error> {
        choose("game", name, Self::ALL, Self::name).map_err(Error::Refused)
    }

    /// Its rules.
    pub fn rules(self) -> Arc<dyn Rules> {
        match self {
            Self::EightBall => Arc::new(eight_ball::EightBall),
            Self::NineBall => Arc::new(rotation::Rotation::NineBall),
            Self::TenBall => Arc::new(rotation::Rotation::TenBall),
            Self::Snooker => Arc::new(snooker::Snooker),
            Self::ThreeCushion => Arc::new(three_cushion::ThreeCushion),
        }
    }

    /// A builder of its rack on its usual table, to seed or to change.
    pub fn builder(self) -> WorldBuilder {
        World::builder(Profile::Pool).rack(match self {
            Self::EightBall => Rack::eight_ball(),
            Self::NineBall => Rack::nine_ball(),
            Self::TenBall => Rack::ten_ball(),
            Self::Snooker => Rack::snooker(),
            Self::ThreeCushion => Rack::three_cushion(),
        })
    }
}

/// Fails unless the table has pockets just if the game needs them, there is a ball named `cue` and each that is
/// `needed`, and every other ball `belongs`.
fn check_equipment(
    discipline: Discipline,
    equipment: &Equipment,
    needed: &[&str],
    belongs: impl Fn(usize) -> bool,
) -> Result<(), Error> {
    let (name, world) = (discipline.name(), equipment.world());
    let needs_pockets = discipline != Discipline::ThreeCushion;
    if world.table().pocket_shapes().is_some() != needs_pockets {
        let kind = if needs_pockets { "with" } else { "without" };
        return Err(Error::Refused(format!("{name} needs a table {kind} pockets")));
    }
    if let Some(id) = needed.iter().chain(&["cue"]).find(|id| equipment.index(id).is_err()) {
        return Err(Error::Refused(format!("{name} needs a ball {}", quoted(id))));
    }
    match (0..world.balls().len()).find(|&ball| equipment.id(ball) != "cue" && !belongs(ball)) {
        Some(ball) => {
            Err(Error::Refused(format!("{name} has no ball {}", quoted(equipment.id(ball)))))
        }
        None => Ok(()),
    }
}
