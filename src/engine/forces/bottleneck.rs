//! What holds a chosen step back, and how to tell the user.

use super::angle;
use super::limits::share_of_a_time_scale;
use crate::engine::state::State;
use crate::math::max;
use crate::model::Effect;

/// What held the latest step back.
#[derive(Clone, Copy, Debug, Default)]
pub struct Bottleneck {
    /// The ball, or the pair.
    pub balls: [usize; 2],
    /// Whether nearly all the other balls could take a step a hundred times as long.
    pub alone: bool,
}

impl Bottleneck {
    /// Names the balls and the remedies, after `problem`.
    pub fn explain(&self, state @ State { bodies, .. }: &State, problem: &str) -> String {
        let (cause, remedy) = match self.dragged_ball(state) {
            Some(ball) => (
                format!("the drag of a viscosity zone on ball {:?}", bodies.balls[ball].id),
                "give the ball more mass or the zone less `drag`",
            ),
            None => self.force(state),
        };
        format!(
            "at time {:?} {problem}, to follow {cause}; {remedy}, or state a `step` in [field] and accept its error",
            bodies.now
        )
    }

    /// The ball that a zone's drag slows so fast as to account for the step, if there is one. Verlet's steps allow for
    /// the lightest ball wherever it is, and those of high order only for one that they find in the zone.
    fn dragged_ball(&self, State { bodies, world, ticker, .. }: &State) -> Option<usize> {
        let drag = world.zones().iter().fold(0.0, |most, zone| match zone.effect {
            Effect::Viscosity { drag } => max(most, drag),
            _ => most,
        });
        let mass = |ball: &usize| bodies.balls[*ball].inertial_mass();
        let free = || bodies.in_play().filter(|&ball| !bodies.balls[ball].pinned);
        let ball = if ticker.is_planned() {
            self.balls[0]
        } else {
            free().min_by(|a, b| mass(a).total_cmp(&mass(b)))?
        };
        let share = share_of_a_time_scale(angle(&world.field?, free().count()));
        (drag * ticker.pace.as_ref()?.step > 0.5 * share * mass(&ball)).then_some(ball)
    }

    /// The force that is to blame, and the remedy for it.
    fn force(&self, State { bodies, world, .. }: &State) -> (String, &'static str) {
        let [ball, mut other] = self.balls;
        let distance = |other: &usize| {
            bodies.space.separation(bodies.position(ball), bodies.position(*other)).norm()
        };
        let has_pairs = world.field.is_some_and(|field| field.has_pair_forces());
        if other == ball && (has_pairs || world.sandbox.formulas.is_empty()) {
            let others = bodies.in_play().filter(|&other| other != ball);
            other = others.min_by(|a, b| distance(a).total_cmp(&distance(b))).unwrap_or(ball);
        }
        let [a, b] = [ball, other].map(|index| &bodies.balls[index].id);
        let cause = if other == ball {
            format!("the force on ball {a:?}")
        } else {
            format!(
                "the force between balls {a:?} and {b:?}, which are {:.1e} m apart",
                distance(&other)
            )
        };
        let remedy = if has_pairs {
            "give the pair force a `softening`, give the bodies radii and let them collide"
        } else {
            "make the bond or the contact less stiff, or the formula smoother"
        };
        (cause, remedy)
    }
}
