//! What is worked out from the state to make it quick to search. Rebuilding it at any time changes no bit of
//! a run, so a checkpoint leaves it out.

use super::broad::{BroadPhase, BroadPhaseKind};
use super::resolution::{Disruption, Resolution};
use super::schedule::Schedule;
use super::state::State;

#[derive(Clone, Debug)]
pub struct Cache {
    pub broad: BroadPhase,
    pub schedule: Schedule,
    /// Whether the broad phase has been built afresh within this resolution, and the schedule has not.
    is_half_built: bool,
}

impl Cache {
    /// One that knows of no ball until it is rebuilt.
    pub fn new(kind: BroadPhaseKind) -> Self {
        Self { broad: BroadPhase::new(kind), schedule: Schedule::default(), is_half_built: false }
    }

    /// Builds the broad phase and the schedule from the segments alone.
    pub fn rebuild(&mut self, state: &mut State) {
        self.broad.rebuild(&state.world, &mut state.bodies);
        self.schedule.rebuild(state, &self.broad);
    }

    /// Tells the broad phase of balls that a resolver has moved or added, as they may be held at once. Fuzz
    /// case: `added-ball-held-at-once`.
    #[inline]
    pub fn find_balls(&mut self, state: &mut State, out: &Resolution) {
        match out.disruption {
            Disruption::None => {}
            Disruption::BallsMoved => self.update_restarted(state, out),
            Disruption::BallsChanged if self.broad.admit(&state.bodies, &out.restarted.balls) => {
                self.schedule.make_room(state.bodies.count());
                self.update_restarted(state, out);
            }
            Disruption::BallsChanged | Disruption::Everything => {
                self.broad.rebuild(&state.world, &mut state.bodies);
                self.is_half_built = true;
            }
        }
    }

    fn update_restarted(&mut self, state: &State, out: &Resolution) {
        for &ball in &out.restarted.balls {
            self.broad.update(&state.bodies, ball as usize, out.time);
        }
    }

    /// Predicts again after a resolution.
    #[inline]
    pub fn repredict(&mut self, state: &mut State, out: &Resolution) {
        if std::mem::take(&mut self.is_half_built) {
            self.update_restarted(state, out);
            self.schedule.rebuild(state, &self.broad);
        } else if self.schedule.has_outgrown(state, &self.broad) {
            self.broad.refine();
            self.rebuild(state);
        } else {
            self.schedule.repredict(state, &mut self.broad, &out.restarted.balls);
        }
    }
}
