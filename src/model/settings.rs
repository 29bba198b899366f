//! The tolerances of the contact solvers, and how they scale with a world.

use serde::{Deserialize, Serialize};

use crate::math::{max, min};

/// The tolerances of the contact solvers.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Settings {
    /// Surfaces this close are touching, and no overlap is ever deeper. Metres.
    pub tolerance: f64,
    /// What the solvers count as slow, in m/s. If it is stated, and under the `pool` preset, a slower impact is
    /// fully inelastic unless its restitution is exactly 1.
    pub v_low: f64,
    /// The step that an island of held contacts begins with. Seconds.
    pub step: f64,
    /// The time over which the rate limiter counts a pair's impacts. Seconds.
    pub window: f64,
}

impl Settings {
    const POOL: Self = Self { tolerance: 1e-6, v_low: 5e-3, step: 1e-3, window: 0.2 };

    /// For a world with cloth. Below a radius of 10 mm, or in other gravity, lengths, speeds and times
    /// change together so that a fall through the tolerance takes the same number of steps.
    pub(crate) fn on_cloth(smallest_radius: f64, gravity: f64) -> Self {
        let length = min(1.0, smallest_radius / 0.01);
        let time = (length * 9.81 / gravity).sqrt();
        Self {
            tolerance: Self::POOL.tolerance * length,
            v_low: Self::POOL.v_low * length / time,
            step: Self::POOL.step * time,
            window: Self::POOL.window * time,
        }
    }

    /// For a world without cloth whose moving balls have a typical `speed`.
    pub(crate) fn in_plane(smallest_radius: f64, speed: f64) -> Self {
        let speed = if speed > 0.0 { speed } else { 1.0 };
        let time = smallest_radius / speed;
        Self {
            tolerance: smallest_radius * (Self::POOL.tolerance / 0.0375),
            v_low: 1e-3 * speed,
            step: 0.1 * time,
            window: 4.0 * time,
        }
    }

    /// For a world without cloth in which fields press balls together with an `acceleration` of about this much.
    /// A pile needs a looser tolerance than a gas does, unless one is `stated`. `v_low` and the step follow from
    /// it as they do on cloth, though the balls' own `speed` may ask for a shorter step.
    pub(crate) fn in_field(
        smallest_radius: f64,
        speed: f64,
        acceleration: f64,
        stated: Option<f64>,
    ) -> Self {
        if acceleration <= 0.0 {
            return Self::in_plane(smallest_radius, speed);
        }
        let tolerance = stated.unwrap_or(5e-4 * smallest_radius);
        let fall = (tolerance / acceleration).sqrt();
        let crossing = smallest_radius / speed;
        Self {
            tolerance,
            v_low: 1.6 * tolerance / fall,
            step: min(3.0 * fall, 0.1 * crossing),
            window: min(600.0 * fall, 4.0 * crossing),
        }
    }

    /// How far from a wall the centre of a ball of this `radius` keeps. A point keeps a little off, so that it is
    /// always plainly on one side of a wall that has no thickness.
    #[inline]
    pub(crate) fn clearance(&self, radius: f64) -> f64 {
        max(radius, 2.0 * self.tolerance)
    }

    /// An island watches every contact this close, so that none closes unseen within a step. Metres.
    pub(crate) fn skin(&self) -> f64 {
        100.0 * self.tolerance
    }

    /// A pile takes lossy impacts slower than this within its steps, as it sees them coming across the
    /// skin. Each would otherwise cost a solution of the whole pile. m/s.
    pub(crate) fn v_pile(&self) -> f64 {
        max(self.v_low, self.skin() / self.step)
    }

    /// The gap at which a held pair that begins with `gap` is watched: half way to the deepest overlap
    /// allowed, less a margin for rounding. Metres.
    #[inline]
    pub(crate) fn held_level(&self, gap: f64) -> f64 {
        0.5 * (min(0.0, gap) - 0.9 * self.tolerance)
    }

    /// A gap this small is rounding error, among coordinates as large as `reach`. Metres.
    #[inline]
    pub(crate) fn gap_noise(&self, reach: f64) -> f64 {
        max(1e-6 * self.tolerance, 16.0 * f64::EPSILON * reach)
    }

    /// A closing speed this small is rounding error, among speeds as large as `speed`. m/s.
    #[inline]
    pub(crate) fn speed_noise(&self, speed: f64) -> f64 {
        1e-10 * self.v_low + 16.0 * f64::EPSILON * speed
    }

    /// The largest coordinate, or distance travelled since time zero, at which rounding stays far
    /// below the tolerance. Metres.
    pub(crate) fn reach(&self) -> f64 {
        self.tolerance / (256.0 * f64::EPSILON)
    }
}
