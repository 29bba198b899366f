//! An impact on a pile: gathering the others that it is about to take, for the solver in `solver/volley.rs`.

use super::Scratch;
use super::gather::{Candidate, Reach};
use crate::engine::broad::BroadPhase;
use crate::engine::state::State;
use crate::math::{max, min};
use crate::model::Partner;
use crate::solver::tuning::VOLLEY_REACH;

/// Solves the contact of `ball` with `partner` as part of a volley. Returns `false` if it is on no pile, or that needs
/// another solver: its impacts are shared or elastic.
#[inline]
pub fn solve(
    ball: usize,
    partner: Partner,
    state: &State,
    broad: &BroadPhase,
    scratch: &mut Scratch,
) -> bool {
    let bodies = &state.bodies;
    if !state.in_pile(ball, partner) || bodies.balls[ball].physics.impact_model.shares_impacts() {
        return false;
    }
    let (tolerance, Scratch { gatherer, volley, .. }) = (bodies.settings.tolerance, scratch);
    let reach =
        |ball: usize| min(VOLLEY_REACH[0] * tolerance, VOLLEY_REACH[1] * bodies.radius(ball));
    // Balls that merge, and hot walls, must meet in their own time.
    let is_within_reach = |&Candidate { ball, partner, gap, .. }: &Candidate| {
        let merges = |ball: usize| bodies.balls[ball].physics.merge;
        let is_hot = || {
            bodies.walls.edge(partner).is_some_and(|edge| {
                bodies.walls.obstacles.list[edge.obstacle as usize].kt.is_some()
            })
        };
        gap <= tolerance
            || (gap <= reach(ball)
                && match partner {
                    Partner::Ball(other) => {
                        gap <= reach(other as usize) && !(merges(ball) && merges(other as usize))
                    }
                    _ => !is_hot(),
                })
    };
    let sides = max(reach(ball), tolerance);
    gatherer.gather(bodies, broad, ball, Reach { sides, slate: 0.0 }, is_within_reach);
    let system = &mut gatherer.system;
    let is_plain = system.contacts.iter().all(|contact| contact.restitution < 1.0);
    if is_plain {
        volley.resolve(system, &bodies.balls, state.laws(), &bodies.settings);
    }
    is_plain
}
