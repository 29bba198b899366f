//! The break of a pool game.

use super::plans::{bearing, spread};
use crate::Strike;
use crate::game::{Game, Hand, Shot};

/// The cue's speed, in m/s. It gives the ball about 10 m/s, as a good amateur does.
const BREAK_SPEED: f64 = 7.5;

/// A hard, full hit on the front ball, if this is such a break. It is not searched, because no player can see
/// the hairline gaps that decide it.
pub fn hard_break(game: &Game) -> Option<Shot> {
    let situation = game.situation();
    if !(situation.is_break && situation.in_hand == Some(Hand::BehindHeadString)) {
        return None;
    }
    let balls = game.on().iter().filter_map(|ball| situation.position[ball]);
    let front = balls.min_by(|a, b| a[0].total_cmp(&b[0]))?;
    let [length, width] = game.equipment().size();
    // A second break of the same rack is from another place.
    let place = [0.24 * length, width * (0.2 + 0.2 * spread(situation.shots as usize)[0])];
    game.clone().place(place).ok()?;
    let strike = Strike::new(BREAK_SPEED, bearing(place, front)).with_offset(0.0, -0.05);
    Some(Shot::from(strike).from_place(place))
}
