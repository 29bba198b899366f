//! 8-ball.

use super::pool::{self, number};
use super::{Discipline, Evidence, Rules, check_equipment};
use crate::game::{BallSet, Choice, Equipment, Foul, Group, Hand, Situation};
use crate::model::Error;

#[derive(Debug)]
pub struct EightBall;

fn group(equipment: &Equipment, ball: usize) -> Option<Group> {
    match number(equipment, ball) {
        1..=7 => Some(Group::Solids),
        9..=15 => Some(Group::Stripes),
        _ => None,
    }
}

impl Rules for EightBall {
    fn name(&self) -> &str {
        Discipline::EightBall.name()
    }

    fn start(&self, equipment: &Equipment, situation: &mut Situation) -> Result<(), Error> {
        situation.in_hand = Some(Hand::BehindHeadString);
        let belongs = |ball| (1..=15).contains(&number(equipment, ball));
        check_equipment(Discipline::EightBall, equipment, &["8"], belongs)
    }

    fn on(&self, equipment: &Equipment, situation: &Situation) -> Result<BallSet, Error> {
        let balls = situation.object_balls();
        let of = |wanted: Option<Group>| balls.filter(|ball| group(equipment, ball) == wanted);
        if of(None).is_empty() {
            return Err(Error::Refused("8-ball needs the 8 on the table".into()));
        }
        let is_cleared = |own: &Group| of(Some(*own)).is_empty();
        Ok(match situation.group_of(situation.player) {
            Some(own) if is_cleared(&own) => of(None),
            Some(own) => of(Some(own)),
            // On an open table, a player may claim a group that has gone, and shoot the 8.
            None if situation.is_break || Group::ALL.iter().any(is_cleared) => balls,
            None => balls - of(None),
        })
    }

    fn judge(&self, shot: &Evidence, after: &mut Situation) -> Result<Option<Foul>, Error> {
        let Evidence { equipment, before, .. } = *shot;
        let (foul, eight) = (pool::foul(shot), equipment.index("8")?);
        if before.is_break {
            judge_break(shot, foul.as_ref(), eight, after);
            return Ok(foul);
        }
        let made = shot.called_pot().filter(|&ball| foul.is_none() && shot.on.contains(ball));
        if after.position[eight].is_none() {
            after.winner =
                Some(if made == Some(eight) { before.player } else { before.opponent() });
        } else if let Some(ball) = made {
            // The situation names player 0's group, so player 1's pot gives that the other one.
            let is_solid = group(equipment, ball) == Some(Group::Solids);
            let first =
                if is_solid == (before.player == 0) { Group::Solids } else { Group::Stripes };
            after.group.get_or_insert(first);
        } else {
            after.pass();
            after.in_hand = foul.is_some().then_some(Hand::Anywhere);
        }
        Ok(foul)
    }
}

/// The table stays open after the break, and nothing that happens on it ends the game.
fn judge_break(shot: &Evidence, foul: Option<&Foul>, eight: usize, after: &mut Situation) {
    if foul.is_some() || shot.potted().is_empty() {
        after.pass();
    }
    if shot.scratched() {
        after.in_hand = Some(Hand::BehindHeadString);
    } else if !matches!(foul, None | Some(Foul::IllegalBreak)) {
        after.choices.push(Choice::TakeInHand);
    }
    if pool::is_weak_break(shot) {
        after.choices.extend([Choice::Rebreak, Choice::OpponentRebreaks]);
    } else if shot.potted().contains(eight) {
        after.choices.push(Choice::Rebreak);
    }
    if after.position[eight].is_none() {
        shot.equipment.spot(after, eight, shot.equipment.foot_spot());
    }
}
