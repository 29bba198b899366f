//! The shots that a player thinks of. Each list of strokes is endless, and covers its choices evenly however soon it is cut off.

use std::f64::consts::TAU;

use crate::Strike;
use crate::game::{Call, Game, Hand, Shot};
use crate::shot::Candidate;

/// The farthest that the tip goes above or below the centre, and to a side, in radii. Both at once do not miscue.
const TOP: f64 = 0.45;
const SIDE: f64 = 0.25;

/// The hardest stroke that is tried, in m/s.
const HARDEST: f64 = 6.0;

/// The `k`th point of a sequence that fills the unit cube evenly. The first is its middle.
pub fn spread(k: usize) -> [f64; 4] {
    // The inverse powers of the root of x⁵ = x + 1.
    const STEPS: [f64; 4] =
        [0.856_674_883_854_5, 0.733_891_856_627_1, 0.628_706_721_037_8, 0.538_597_257_223_6];
    STEPS.map(|step| (0.5 + step * k as f64).fract())
}

pub fn bearing(from: [f64; 2], to: [f64; 2]) -> f64 {
    libm::atan2(to[1] - from[1], to[0] - from[0])
}

/// A value between two others, on a logarithmic scale.
fn between(low: f64, high: f64, share: f64) -> f64 {
    low * libm::pow(high / low, share)
}

/// A pot, with the game from which to play it: a copy in which any cue ball in hand has been placed.
#[derive(Clone)]
pub struct Pot {
    pub game: Game,
    pub candidate: Candidate,
}

impl Pot {
    /// The `k`th stroke to try, still to be aimed. The first is a plain one.
    pub fn stroke(&self, k: usize) -> Strike {
        let [pace, top, side, _] = spread(k);
        let gentle = self.candidate.speed.min(0.7 * HARDEST);
        if k == 0 {
            return Strike::new(1.25 * gentle, 0.0);
        }
        let speed = between(0.9 * gentle, (3.0 * gentle).clamp(4.0, HARDEST), pace);
        let side = if k.is_multiple_of(3) { SIDE * (2.0 * side - 1.0) } else { 0.0 };
        Strike::new(speed, 0.0).with_offset(side, TOP * (2.0 * top - 1.0))
    }

    fn call(&self) -> Call {
        Call::Pot { ball: self.candidate.ball, pocket: self.candidate.pocket }
    }

    /// The shot that plays an aimed stroke, with its call and its place.
    pub fn shot(&self, strike: Strike) -> Shot {
        placed(&self.game, Shot::from(strike).calling(self.call()))
    }
}

/// The shot, from where the cue ball lies in this game if it is in hand.
fn placed(game: &Game, shot: Shot) -> Shot {
    let situation = game.situation();
    let place = situation.in_hand.and(situation.position[situation.cue]);
    place.map_or(shot, |place| shot.from_place(place))
}

/// The pots on offer, the widest margin first. With ball in hand they are from many places.
pub fn pots(game: &Game, indirect: bool) -> Vec<Pot> {
    let from = |game: &Game, indirect: bool| -> Vec<Pot> {
        game.candidates(indirect)
            .into_iter()
            .map(|candidate| Pot { game: game.clone(), candidate })
            .collect()
    };
    let mut pots = from(game, indirect);
    for place in places(game) {
        let mut moved = game.clone();
        if moved.place(place).is_ok() {
            pots.extend(from(&moved, false).into_iter().take(1));
        }
    }
    pots.retain(|pot| {
        game.rules().check_call(game.equipment(), game.situation(), pot.call()).is_ok()
    });
    pots.sort_by(|a, b| b.candidate.margin.total_cmp(&a.candidate.margin));
    pots
}

/// Places to try a cue ball that is in hand. The game refuses those that it may not take.
fn places(game: &Game) -> Vec<[f64; 2]> {
    /// Radians off the straight line, since a small angle makes it easier to move the cue ball.
    const ANGLES: [f64; 3] = [0.0, 0.3, -0.3];
    /// Metres behind the object ball.
    const DISTANCES: [f64; 2] = [0.3, 0.15];
    let (situation, [length, width]) = (game.situation(), game.equipment().size());
    let mut places = Vec::new();
    match situation.in_hand {
        None => {}
        Some(Hand::Anywhere) => {
            for at in game.on().iter().filter_map(|ball| situation.position[ball]) {
                for pocket in game.equipment().world().table().pockets() {
                    let away = bearing([pocket.x, pocket.y], at);
                    for (angle, distance) in
                        ANGLES.into_iter().flat_map(|a| DISTANCES.map(|d| (away + a, d)))
                    {
                        places.push([
                            at[0] + distance * libm::cos(angle),
                            at[1] + distance * libm::sin(angle),
                        ]);
                    }
                }
            }
        }
        Some(_) => {
            places.extend((0..120).map(spread).map(|[x, y, ..]| [0.25 * length * x, width * y]))
        }
    }
    places
}

/// The `k`th shot that is not aimed at a pocket: a safety, an escape off the cushions, or in three-cushion a try
/// for a point. `any_way` says whether to look all round the table, or only straight at the balls that are on.
pub fn probe(game: &Game, k: usize, any_way: bool) -> Shot {
    let (situation, world) = (game.situation(), game.equipment().world());
    let [pace, top, side, across] = spread(k);
    let from = situation.position[situation.cue].unwrap_or_default();
    let target = game.on().iter().cycle().nth(k % game.on().len().max(1));
    let aim = match target.and_then(|ball| situation.position[ball]).filter(|_| !any_way) {
        Some(to) => {
            let distance = libm::hypot(to[0] - from[0], to[1] - from[1]);
            let sine = 2.0 * world.balls()[situation.cue].radius / distance;
            bearing(from, to) + libm::asin(sine.min(1.0) * (2.0 * across - 1.0))
        }
        None => TAU * across,
    };
    let strike = match world.table().pocket_shapes() {
        Some(_) => Strike::new(between(if any_way { 1.0 } else { 0.3 }, 3.5, pace), aim)
            .with_offset(0.0, 0.7 * TOP * (2.0 * top - 1.0)),
        None => Strike::new(between(1.6, 4.0, pace), aim)
            .with_offset(0.4 * (2.0 * side - 1.0), 0.45 * top - 0.1),
    };
    placed(game, strike.into())
}
