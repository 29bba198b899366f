//! One set of three-cushion. The player who opens strikes the ball named `cue`, and the other the yellow.

use super::{Discipline, Evidence, Rules, check_equipment};
use crate::game::{BallSet, Equipment, Foul, Situation};
use crate::math::level;
use crate::model::Error;

/// The length of a set.
const POINTS_TO_WIN: i32 = 15;

#[derive(Debug)]
pub struct ThreeCushion;

impl Rules for ThreeCushion {
    fn name(&self) -> &str {
        Discipline::ThreeCushion.name()
    }

    fn start(&self, equipment: &Equipment, situation: &mut Situation) -> Result<(), Error> {
        let others = ["yellow", "red"];
        situation.points_to_win = Some(POINTS_TO_WIN);
        check_equipment(Discipline::ThreeCushion, equipment, &others, |ball| {
            others.contains(&equipment.id(ball))
        })
    }

    fn on(&self, equipment: &Equipment, situation: &Situation) -> Result<BallSet, Error> {
        if situation.object_balls().len() < 2 {
            return Err(Error::Refused("three-cushion needs all three balls on the table".into()));
        }
        Ok(situation
            .object_balls()
            .filter(|ball| !situation.is_break || equipment.id(ball) == "red"))
    }

    fn judge(&self, shot: &Evidence, after: &mut Situation) -> Result<Option<Foul>, Error> {
        let Evidence { equipment, before, .. } = *shot;
        // The opening shot must go straight to the red.
        let first = shot.outcome.incidents_of(before.cue).next().and_then(|first| first.other());
        let is_bad_opening = before.is_break && !first.is_some_and(|ball| shot.on.contains(ball));
        let foul = (shot.lost_ball())
            .or(shot.pushed().then_some(Foul::PushStroke))
            .or(is_bad_opening.then_some(Foul::WrongBallFirst));
        if foul.is_none() && is_point(shot) {
            after.score[before.player] += 1;
            if after.points_to_win.is_some_and(|target| after.score[before.player] >= target) {
                after.winner = Some(before.player);
            }
        } else {
            after.pass();
            after.cue = equipment.index(if equipment.id(before.cue) == "cue" {
                "yellow"
            } else {
                "cue"
            })?;
            respot(equipment, after);
        }
        Ok(foul)
    }
}

/// Whether the cue ball hit both balls, and three cushions before the second.
fn is_point(shot: &Evidence) -> bool {
    let (mut first, mut cushions) = (None, 0);
    for incident in shot.outcome.incidents_of(shot.before.cue) {
        match incident.other() {
            Some(ball) if *first.get_or_insert(ball) != ball => return cushions >= 3,
            Some(_) => {}
            None => cushions += u32::from(incident.is_cushion()),
        }
    }
    false
}

/// A ball that has left the table comes back: the red on the foot spot, the incoming player's on the head spot,
/// and the other on the centre spot. If its spot is covered, it takes that of the ball that covers it.
fn respot(equipment: &Equipment, after: &mut Situation) {
    let (spots, cue) = (equipment.spots, after.cue);
    let own = |ball: usize| match equipment.id(ball) {
        "red" => spots.foot,
        _ if ball == cue => spots.head,
        _ => spots.centre,
    };
    for ball in 0..after.position.len() {
        if after.position[ball].is_some() {
            continue;
        }
        let mut spot = own(ball);
        if !equipment.is_vacant(after, ball, spot) {
            let layout = equipment.layout(after);
            let distance = |other: usize| (layout.centre(other) - level(spot)).norm();
            let others = layout.on_table().map(|(other, _)| other);
            spot = others.min_by(|&a, &b| distance(a).total_cmp(&distance(b))).map_or(spot, own);
        }
        equipment.spot(after, ball, spot);
    }
}
