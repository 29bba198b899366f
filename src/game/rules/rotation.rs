//! 9-ball and 10-ball, in which the lowest ball must be hit first.

use super::pool::{self, number};
use super::{Discipline, Evidence, Rules, check_equipment};
use crate::game::{BallSet, Call, Choice, Equipment, Foul, Hand, Situation};
use crate::model::Error;

/// So many fouls in a row lose the game.
const FOULS_TO_LOSE: u32 = 3;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Rotation {
    NineBall,
    TenBall,
}

impl Rotation {
    /// The game, and the id of the ball that wins it.
    fn parts(self) -> (Discipline, &'static str) {
        match self {
            Self::NineBall => (Discipline::NineBall, "9"),
            Self::TenBall => (Discipline::TenBall, "10"),
        }
    }
}

impl Rules for Rotation {
    fn name(&self) -> &str {
        self.parts().0.name()
    }

    fn start(&self, equipment: &Equipment, situation: &mut Situation) -> Result<(), Error> {
        let (discipline, last) = self.parts();
        situation.in_hand = Some(Hand::BehindHeadString);
        let numbers = 1..=last.parse().unwrap_or(0);
        check_equipment(discipline, equipment, &[last], |ball| {
            numbers.contains(&number(equipment, ball))
        })
    }

    fn on(&self, equipment: &Equipment, situation: &Situation) -> Result<BallSet, Error> {
        let (balls, last) = (situation.object_balls(), self.parts().1);
        if !balls.contains(equipment.index(last)?) {
            return Err(Error::Refused(format!("{} needs the {last} on the table", self.name())));
        }
        Ok(balls.iter().min_by_key(|&ball| number(equipment, ball)).into_iter().collect())
    }

    fn judge(&self, shot: &Evidence, after: &mut Situation) -> Result<Option<Foul>, Error> {
        let Evidence { equipment, before, .. } = *shot;
        let (foul, potted) = (pool::foul(shot), shot.potted());
        let last = equipment.index(self.parts().1)?;
        let needs_call = *self == Self::TenBall && !before.is_break;
        let is_made = if needs_call { shot.called_pot().is_some() } else { !potted.is_empty() };
        if foul.is_some() {
            after.pass();
            after.in_hand = Some(Hand::Anywhere);
            if before.fouls_in_a_row[before.player] + 1 >= FOULS_TO_LOSE {
                after.winner = Some(before.opponent());
            }
        } else if shot.call == Call::PushOut || !is_made {
            after.pass();
            // The opponent may refuse a push out, and in 10-ball a position that an uncalled pot has left.
            if shot.call == Call::PushOut || !potted.is_empty() {
                after.choices.push(Choice::PassBack);
            }
        } else if potted.contains(last)
            && (*self == Self::NineBall || needs_call && before.object_balls().len() == 1)
        {
            after.winner = Some(before.player);
        }
        after.may_push_out = before.is_break && foul.is_none() && after.winner.is_none();
        if after.winner.is_none() && after.position[last].is_none() {
            equipment.spot(after, last, equipment.foot_spot());
        }
        Ok(foul)
    }
}
