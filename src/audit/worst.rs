//! The worst case of each check so far.

use super::report::{Check, Finding};
use crate::model::Ball;

/// A finding names at most this many balls.
const NAMED: usize = 4;

#[derive(Clone, Copy, Debug, Default)]
struct Case {
    /// `value / limit`, by which cases with different limits are ranked.
    severity: f64,
    value: f64,
    limit: f64,
    time: f64,
    balls: [Option<u32>; NAMED],
}

#[derive(Clone, Debug)]
pub(super) struct Worst {
    tolerance: f64,
    cases: [Case; Check::ALL.len()],
}

impl Worst {
    pub fn new(tolerance: f64) -> Self {
        let mut cases = [Case::default(); Check::ALL.len()];
        for check in [
            Check::BallOverlap,
            Check::RailOverlap,
            Check::ObstacleOverlap,
            Check::SlateOverlap,
            Check::Bounds,
            Check::Support,
        ] {
            cases[check as usize].limit = tolerance;
        }
        Self { tolerance, cases }
    }

    /// The contact tolerance. Metres.
    pub fn tolerance(&self) -> f64 {
        self.tolerance
    }

    /// How far from a wall the centre of a ball of this `radius` keeps. A point keeps so far that passing through a thin
    /// wall would be too deep an overlap.
    pub fn clearance(&self, radius: f64) -> f64 {
        crate::math::max(radius, 2.0 * self.tolerance)
    }

    /// Depths are searched for to within this, a thousandth of their limit. Metres.
    pub fn slack(&self) -> f64 {
        1e-3 * self.tolerance
    }

    pub fn value(&self, check: Check) -> f64 {
        self.cases[check as usize].value
    }

    /// Keeps the case if it is the worst yet. A value that is not a number is as bad as can be.
    #[inline]
    pub fn note(&mut self, check: Check, value: f64, limit: f64, time: f64, balls: &[u32]) {
        if value <= 0.0 {
            return;
        }
        let value = if value.is_nan() || limit.is_nan() { f64::INFINITY } else { value };
        let severity = if limit > 0.0 && value.is_finite() { value / limit } else { f64::INFINITY };
        let case = &mut self.cases[check as usize];
        if (severity, value) > (case.severity, case.value) {
            let balls = std::array::from_fn(|k| balls.get(k).copied());
            *case = Case { severity, value, limit, time, balls };
        }
    }

    /// Notes a length whose limit is the contact tolerance.
    #[inline]
    pub fn note_depth(&mut self, check: Check, depth: f64, time: f64, balls: &[u32]) {
        self.note(check, depth, self.tolerance, time, balls);
    }

    pub fn findings(&self, balls: &[Ball]) -> Vec<Finding> {
        let id = |index: &u32| balls.get(*index as usize).map(|ball| ball.id.to_string());
        let findings = Check::ALL.iter().zip(&self.cases).map(|(&check, case)| Finding {
            check,
            value: case.value,
            limit: case.limit,
            time: case.time,
            balls: case.balls.iter().flatten().filter_map(id).collect(),
        });
        findings.collect()
    }
}
