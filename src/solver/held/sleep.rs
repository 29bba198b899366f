//! When an island has come to rest.

use super::Stepper;
use crate::math::{largest, max};
use crate::model::Settings;
use crate::solver::system::System;
use crate::solver::tuning::{
    CALM_SPEED, CALM_STEPS, CALM_TIME, SLEEPING_TREMOR, SLOW_SPEED, TREMBLING_TURN, TREMOR,
};

/// How an island moves in one step. All but the first rest on something.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Activity {
    Moving,
    Slow,
    /// Slow, and its motion turns by more than 20°.
    Trembling,
    Calm,
}

/// How near an island is to sleep. It belongs to the island, as balls come and go.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct SleepTimer {
    /// Calm steps in a row.
    pub calm: u16,
    /// Since the last moving step, up by [`TREMOR`] for each that trembled and down by one for each other.
    pub tremor: u16,
}

impl SleepTimer {
    /// The timer of the island that two form when they join.
    #[must_use]
    pub fn with(self, other: Self) -> Self {
        Self { calm: self.calm.min(other.calm), tremor: self.tremor.max(other.tremor) }
    }

    /// The timer after one more step.
    #[must_use]
    pub fn after(self, activity: Activity) -> Self {
        let calm = if activity == Activity::Calm { self.calm.min(CALM_STEPS - 1) + 1 } else { 0 };
        let tremor = match activity {
            Activity::Moving => 0,
            Activity::Trembling => self.tremor.min(SLEEPING_TREMOR - TREMOR) + TREMOR,
            Activity::Slow | Activity::Calm => self.tremor.saturating_sub(1),
        };
        Self { calm, tremor }
    }

    pub fn is_asleep(self) -> bool {
        self.calm >= CALM_STEPS || self.tremor >= SLEEPING_TREMOR
    }
}

impl Stepper {
    /// How the island moves in the step of `h` seconds that has just been solved.
    pub(super) fn activity(&self, system: &System, settings: &Settings, h: f64) -> Activity {
        let supported = system
            .contacts
            .iter()
            .any(|contact| contact.is_anchored(&system.bodies) && contact.load.push > 0.0);
        if !supported
            || self.is_driven
            || system.balls().iter().any(|body| body.top_speed() > SLOW_SPEED * settings.v_low)
        {
            return Activity::Moving;
        }
        let (still, mut calm) = (CALM_SPEED * settings.v_low, true);
        let unit = max(settings.step, 4.8 * settings.tolerance / settings.v_low);
        let (mut first, mut last, mut both) = (0.0, 0.0, 0.0);
        for (body, own) in system.bodies.iter().zip(&self.steps).skip(system.first_ball) {
            let rate = max(largest(own.acceleration), body.radius * largest(own.spin_rate));
            calm &= body.top_speed() <= still && rate * CALM_TIME * unit <= still;
            let (from, to) = (own.initial.velocity, own.motion.velocity + own.acceleration * h);
            first += body.mass * from.norm_squared();
            last += body.mass * to.norm_squared();
            both += body.mass * from.dot(&to);
        }
        if calm {
            Activity::Calm
        } else if both * both.abs() < TREMBLING_TURN * first * last {
            Activity::Trembling
        } else {
            Activity::Slow
        }
    }
}
