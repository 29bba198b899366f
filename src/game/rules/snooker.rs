//! One frame of snooker.

use super::{Discipline, Evidence, Rules, check_equipment};
use crate::game::{BallSet, Call, Choice, Equipment, Foul, Hand, Situation};
use crate::math::random::Random;
use crate::model::{Error, Spots};
use crate::scenario::words::quoted;

/// In order of value, from 2.
const COLOURS: [&str; 6] = ["yellow", "green", "brown", "blue", "pink", "black"];

const RED: i32 = 1;
const BLACK: i32 = 7;
const LEAST_PENALTY: i32 = 4;

#[derive(Debug)]
pub struct Snooker;

/// The points that a ball is worth. It is 0 for the cue ball.
fn value(equipment: &Equipment, ball: usize) -> i32 {
    let id = equipment.id(ball);
    let colour =
        || (2..).zip(COLOURS).find(|&(_, colour)| colour == id).map_or(0, |(value, _)| value);
    if id.starts_with("red") { RED } else { colour() }
}

/// The balls that are on, but for a free ball.
fn really_on(equipment: &Equipment, situation: &Situation) -> BallSet {
    let balls = situation.object_balls();
    let lowest = balls.iter().map(|ball| value(equipment, ball)).min();
    balls.filter(|ball| match value(equipment, ball) {
        own if situation.on_colour => own > RED,
        own => Some(own) == lowest,
    })
}

/// What a stroke had to do, once its nomination is known.
struct Task {
    /// The balls that may be hit first.
    to_hit: BallSet,
    /// The balls that may drop.
    to_pot: BallSet,
    /// The value of the ball on.
    value: i32,
    /// The ball that stands in for the ball on.
    free_ball: Option<usize>,
}

impl Task {
    fn of(shot: &Evidence) -> Self {
        let Evidence { equipment, before, .. } = *shot;
        let on = really_on(equipment, before);
        let hit = shot.outcome.first_contact.filter(|&ball| shot.on.contains(ball));
        let nominated = shot.call.ball().or(hit);
        let only: BallSet = nominated.into_iter().collect();
        if before.on_colour {
            // A foul before any colour is nominated costs the most.
            let value = nominated.map_or(BLACK, |ball| value(equipment, ball));
            let to_hit = if only.is_empty() { on } else { only };
            return Self { to_hit, to_pot: only, value, free_ball: None };
        }
        let value = on.iter().map(|ball| value(equipment, ball)).max().unwrap_or(RED);
        match nominated.filter(|&ball| before.free_ball && !on.contains(ball)) {
            Some(ball) => Self {
                to_hit: only,
                to_pot: on.iter().chain([ball]).collect(),
                value,
                free_ball: Some(ball),
            },
            None => Self { to_hit: on, to_pot: on, value, free_ball: None },
        }
    }
}

impl Rules for Snooker {
    fn name(&self) -> &str {
        Discipline::Snooker.name()
    }

    fn start(&self, equipment: &Equipment, situation: &mut Situation) -> Result<(), Error> {
        situation.in_hand = Some(Hand::InTheD);
        check_equipment(Discipline::Snooker, equipment, &["black"], |ball| {
            value(equipment, ball) > 0
        })
    }

    fn on(&self, equipment: &Equipment, situation: &Situation) -> Result<BallSet, Error> {
        Ok(if situation.free_ball {
            situation.object_balls()
        } else {
            really_on(equipment, situation)
        })
    }

    fn check_call(
        &self,
        equipment: &Equipment,
        situation: &Situation,
        call: Call,
    ) -> Result<(), Error> {
        let on = self.on(equipment, situation)?;
        match call.ball().filter(|&ball| !on.contains(ball)) {
            Some(ball) => Err(Error::Refused(format!(
                "ball {} is not on, so it cannot be nominated",
                quoted(equipment.id(ball))
            ))),
            None => Ok(()),
        }
    }

    fn judge(&self, shot: &Evidence, after: &mut Situation) -> Result<Option<Foul>, Error> {
        let Evidence { equipment, before, .. } = *shot;
        let (task, potted) = (Task::of(shot), shot.potted());
        // Playing away from a touching ball that is on counts as hitting it.
        let touched = equipment.touching(before) & task.to_hit;
        let first = if touched.is_empty() || shot.pushed() { shot.hit_first() } else { touched };
        let mut foul = shot.lost_ball().or(if shot.pushed() {
            Some(Foul::PushStroke)
        } else if shot.outcome.jumped {
            Some(Foul::Jump)
        } else if first.is_empty() {
            Some(Foul::NoContact)
        } else if (first & task.to_hit).is_empty()
            || touched.is_empty() && !(first - task.to_pot).is_empty()
        {
            Some(Foul::WrongBallFirst)
        } else {
            (!(potted - task.to_pot).is_empty()).then_some(Foul::WrongBallPotted)
        });

        // A red stays down, and so does a colour that is potted in its turn at the end.
        let is_down = |ball: usize| {
            value(equipment, ball) == RED
                || foul.is_none() && !before.on_colour && task.free_ball != Some(ball)
        };
        let gone = before.object_balls() - after.object_balls();
        respot(equipment, after, gone.filter(|ball| !is_down(ball)));
        after.on_colour = foul.is_none() && !potted.is_empty() && task.value == RED;
        if foul.is_none() && potted.is_empty() && hides_behind_free_ball(equipment, &task, after) {
            foul = Some(Foul::SnookeredByFreeBall);
        }

        if foul.is_some() {
            let concerned = (first - task.to_pot).iter().chain((gone - task.to_pot).iter());
            let values = concerned.map(|ball| value(equipment, ball));
            after.score[before.opponent()] += values.fold(LEAST_PENALTY.max(task.value), i32::max);
            after.pass();
            after.choices.push(Choice::PassBack);
            after.in_hand = shot.scratched().then_some(Hand::InTheD);
            after.free_ball = is_snookered(equipment, after);
        } else if potted.is_empty() {
            after.pass();
        } else {
            // Each red scores. A free ball that drops with the colour on does not score twice.
            after.score[before.player] +=
                if task.value == RED { potted.len() as i32 } else { task.value };
        }
        let is_last = before.object_balls().len() == 1 && !before.on_colour;
        if is_last && (foul.is_some() || !potted.is_empty()) {
            end_frame(equipment, after)?;
        }
        Ok(foul)
    }
}

/// Whether the next player cannot hit both edges of any ball on, from anywhere that they may play.
fn is_snookered(equipment: &Equipment, situation: &Situation) -> bool {
    let on = really_on(equipment, situation);
    let blockers = situation.object_balls() - on;
    if situation.in_hand.is_none() {
        return equipment.is_snookered(situation, on, blockers);
    }
    let spacing = equipment.world().balls()[situation.cue].radius;
    equipment
        .places(situation, spacing)
        .all(|at| equipment.is_snookered_at(situation, at, on, blockers))
}

/// Laying a snooker behind the free ball is allowed only when just the pink and the black are left.
fn hides_behind_free_ball(equipment: &Equipment, task: &Task, after: &Situation) -> bool {
    task.free_ball.is_some()
        && after.object_balls().len() > 2
        && equipment.is_snookered(
            after,
            really_on(equipment, after),
            task.free_ball.into_iter().collect(),
        )
}

/// Each colour goes on its own spot, or else on the highest that is free, or else as near to its own as it can.
fn respot(equipment: &Equipment, situation: &mut Situation, balls: BallSet) {
    let Spots { yellow, green, brown, centre, foot, black, .. } = equipment.spots;
    let spots = [yellow, green, brown, centre, foot, black];
    let mut waiting: Vec<_> = balls.iter().map(|ball| (value(equipment, ball), ball)).collect();
    waiting.sort_by(|a, b| b.cmp(a));
    let own = |value: i32| spots[(value - 2).clamp(0, 5) as usize];
    waiting.retain(|&(value, ball)| {
        let is_vacant = equipment.is_vacant(situation, ball, own(value));
        situation.position[ball] = is_vacant.then(|| own(value));
        !is_vacant
    });
    for (value, ball) in waiting {
        let free = spots.into_iter().rfind(|&spot| equipment.is_vacant(situation, ball, spot));
        equipment.spot(situation, ball, free.unwrap_or(own(value)));
    }
}

/// The first score or foul on the last black ends the frame. If the scores are then level, the black is spotted
/// and lots are drawn for who plays from hand.
fn end_frame(equipment: &Equipment, after: &mut Situation) -> Result<(), Error> {
    let [first, second] = after.score;
    after.choices.clear();
    if first != second {
        after.winner = Some(usize::from(second > first));
        return Ok(());
    }
    after.position.fill(None);
    equipment.spot(after, equipment.index("black")?, equipment.spots.black);
    after.in_hand = Some(Hand::InTheD);
    after.player = Random::new(equipment.world().seed, u64::from(after.shots) + 1).below(2);
    Ok(())
}
