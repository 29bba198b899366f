//! What the WPA's rules of 8-ball, 9-ball and 10-ball share.

use super::Evidence;
use crate::game::{Call, Equipment, Foul, Hand};

/// How many object balls a break that pockets none must drive to a rail.
const BALLS_TO_RAIL: usize = 4;

/// The number on a ball. It is 0 for the cue ball.
pub fn number(equipment: &Equipment, ball: usize) -> u32 {
    equipment.id(ball).parse().unwrap_or(0)
}

/// Whether a break failed to open the rack.
pub fn is_weak_break(shot: &Evidence) -> bool {
    shot.potted().is_empty() && shot.driven_to_rail().len() < BALLS_TO_RAIL
}

/// The standard foul that a shot made, if any.
pub fn foul(shot: &Evidence) -> Option<Foul> {
    if shot.call == Call::PushOut {
        return shot.lost_ball();
    }
    let first = shot.hit_first();
    shot.lost_ball().or(if first.is_empty() {
        Some(Foul::NoContact)
    } else if (first & shot.on).is_empty() {
        // Of two balls that are hit at once, the legal one is taken to be first.
        Some(Foul::WrongBallFirst)
    } else if stayed_behind_head_string(shot) {
        Some(Foul::BehindHeadString)
    } else if shot.before.is_break {
        is_weak_break(shot).then_some(Foul::IllegalBreak)
    } else {
        (shot.potted().is_empty() && !reached_rail(shot)).then_some(Foul::NoRail)
    })
}

/// Whether any ball hit a rail at the instant of the first contact, or later.
fn reached_rail(shot: &Evidence) -> bool {
    let incidents = &shot.outcome.incidents;
    let contact = incidents.iter().find(|own| own.other().is_some());
    contact.is_some_and(|contact| {
        incidents.iter().any(|own| own.is_cushion() && own.time >= contact.time)
    })
}

/// Whether a cue ball that had to cross the head string hit a ball behind it without doing so.
fn stayed_behind_head_string(shot: &Evidence) -> bool {
    let is_behind = |at: [f64; 2]| at[0] < shot.equipment.spots.head[0];
    let mut cushions =
        shot.outcome.incidents_of(shot.before.cue).take_while(|own| own.is_cushion());
    shot.before.in_hand == Some(Hand::BehindHeadString)
        && shot.hit_first().iter().all(|ball| shot.before.position[ball].is_some_and(is_behind))
        && cushions.all(|cushion| is_behind(cushion.at))
}
