//! What a referee has seen of a shot.

use crate::game::{BallSet, Call, Equipment, Foul, Situation};
use crate::math::planar;
use crate::model::MotionState;
use crate::shot::{Fate, Outcome, distance_from_path};

/// A ball that meets a cushion within this many radii of its straight line to the pocket has brushed a rail or a
/// jaw. Farther away, it has been banked.
const BRUSH: f64 = 3.0;

/// A shot that is to be judged.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Evidence<'a> {
    /// The table and the balls.
    pub equipment: &'a Equipment,
    /// Where the game stood as the cue struck.
    pub before: &'a Situation,
    /// The balls that were on.
    pub on: BallSet,
    /// What the player declared.
    pub call: Call,
    /// What the balls did.
    pub outcome: &'a Outcome,
}

impl Evidence<'_> {
    fn object_balls(&self, test: impl Fn(&Fate) -> bool) -> BallSet {
        self.before.object_balls().filter(|ball| test(&self.outcome.balls[ball]))
    }

    /// The object balls that dropped.
    pub fn potted(&self) -> BallSet {
        self.object_balls(|fate| fate.pocket.is_some())
    }

    /// The object balls that left the table.
    pub fn off_table(&self) -> BallSet {
        self.object_balls(|fate| fate.state == MotionState::OffTable)
    }

    /// The object balls that were driven to a rail.
    pub fn driven_to_rail(&self) -> BallSet {
        self.object_balls(|fate| fate.cushions > 0)
    }

    /// Whether the cue ball dropped or left the table.
    pub fn scratched(&self) -> bool {
        !self.outcome.balls[self.before.cue].state.in_play()
    }

    /// The foul, in every game, of losing the cue ball or sending any ball off the table.
    pub fn lost_ball(&self) -> Option<Foul> {
        let off_table = (!self.off_table().is_empty()).then_some(Foul::OffTable);
        self.scratched().then_some(Foul::Scratch).or(off_table)
    }

    /// The ball that the cue ball hit first, or all that it hit at that instant.
    pub fn hit_first(&self) -> BallSet {
        let hits = self.outcome.incidents_of(self.before.cue).filter(|own| own.other().is_some());
        let time = hits.clone().next().map(|first| first.time);
        hits.take_while(|hit| Some(hit.time) == time).filter_map(|hit| hit.other()).collect()
    }

    /// Whether the stroke drove the cue ball into a ball that it was touching.
    pub fn pushed(&self) -> bool {
        let first = self.outcome.incidents_of(self.before.cue).next();
        let is_at_once = first
            .is_some_and(|first| first.other().is_some() && first.time < self.before.clock + 1e-3);
        is_at_once && !(self.hit_first() & self.equipment.touching(self.before)).is_empty()
    }

    /// The ball that was called, if it dropped in the pocket that was called.
    ///
    /// An obvious pot needs no call: the cue ball goes straight to a ball, and that ball goes straight in.
    pub fn called_pot(&self) -> Option<usize> {
        let ball = self.call.ball().or(self.outcome.first_contact)?;
        let fate = &self.outcome.balls[ball];
        let is_made = match self.call {
            Call::Pot { pocket, .. } => fate.pocket == Some(pocket),
            Call::Nothing | Call::Nominate(_) => fate.pocket.is_some() && self.is_obvious(ball),
            Call::Safety | Call::PushOut => false,
        };
        is_made.then_some(ball)
    }

    fn is_obvious(&self, ball: usize) -> bool {
        let Some(start) = self.before.position[ball] else { return false };
        let line = [start, planar(self.outcome.balls[ball].position)];
        let near = BRUSH * self.equipment.world().balls()[ball].radius;
        let mut is_hit = false;
        self.outcome.first_contact == Some(ball)
            && self.outcome.incidents.iter().all(|incident| {
                let is_cue = incident.ball == self.before.cue;
                is_hit |= is_cue && incident.other().is_some();
                match incident.other() {
                    Some(other) => is_cue || incident.ball != ball && other != ball,
                    None if incident.ball == ball || is_cue && !is_hit => {
                        distance_from_path(incident.at, line) < near
                    }
                    None => true,
                }
            })
    }
}
