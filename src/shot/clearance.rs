//! How far a cue must be raised to clear the rails and the balls behind the one that it strikes.
//!
//! The cue is a cone. Whatever its elevation, its axis passes the ball's centre at the tip's offset. So in the
//! upright plane through the axis, the least elevation is that of a tangent to a circle around each obstacle.

use std::f64::consts::FRAC_PI_2;

use super::Layout;
use crate::math::boxes::Bounds;
use crate::math::{UP, heading, level, max, min};
use crate::model::Strike;

/// The length of an ordinary pool cue, in metres.
const LENGTH: f64 = 1.47;

/// Its radius at the tip and at the butt, in metres.
const RADII: [f64; 2] = [0.0065, 0.015];

/// The cue's radius at this distance from the tip.
fn radius_at(distance: f64) -> f64 {
    RADII[0] + (RADII[1] - RADII[0]) * (distance / LENGTH).clamp(0.0, 1.0)
}

impl Layout<'_> {
    /// The stroke with its cue raised as far as it must be. An impossible stroke is left for the engine to refuse.
    pub fn raised(&self, strike: Strike) -> Strike {
        let least = self.least_elevation(strike);
        if (0.0..least).contains(&strike.elevation) { strike.with_elevation(least) } else { strike }
    }

    /// In radians. It is a right angle if no elevation clears everything.
    pub fn least_elevation(&self, strike: Strike) -> f64 {
        if !self.source.world().space().has_slate() {
            return 0.0;
        }
        let ball = &self.balls()[self.struck];
        let back = -heading(strike.aim);
        let right = UP.cross(&back);
        let origin = self.centre(self.struck) + right * (strike.side * ball.radius);
        let mut least = 0.0;
        // The axis must pass `room` above a point that is `behind` the ball's centre and `above` it.
        let mut clear = |behind: f64, above: f64, room: f64| {
            let sine = (room - strike.top * ball.radius) / (behind * behind + above * above).sqrt();
            least = max(least, libm::atan2(above, behind) + libm::asin(sine.clamp(-1.0, 1.0)));
        };
        if let Some(Bounds { low, high }) = self.table().enclosure {
            let sides = [0, 1].map(|axis| {
                [(origin[axis] - low[axis], -back[axis]), (high[axis] - origin[axis], back[axis])]
            });
            for (gap, closing) in sides
                .into_iter()
                .flatten()
                .filter(|&(gap, closing)| closing > 0.0 && gap.is_finite())
            {
                // A cue that crosses a rail at a slant reaches it with its flank first.
                let flank = radius_at(gap / closing) * max(0.0, 1.0 - closing * closing).sqrt();
                let behind = max(ball.radius, (gap - flank) / closing);
                if behind < LENGTH + ball.radius {
                    let above = ball.rail_height() - ball.radius;
                    // A cue that is nearly level thickens faster than it rises, so the far edge counts too.
                    for behind in [behind, min(behind + self.table().rail_width / closing, LENGTH)]
                    {
                        clear(behind, above, radius_at(behind - ball.radius));
                    }
                }
            }
        }
        for (other, at) in self.on_table().filter(|&(other, _)| other != self.struck) {
            let (offset, radius) = (level(at) - origin, self.balls()[other].radius);
            let (behind, aside) = (offset.dot(&back), offset.dot(&right));
            let reach = radius + radius_at(behind - ball.radius);
            if 0.0 < behind && behind < LENGTH + ball.radius + radius && aside.abs() < reach {
                clear(behind, radius - ball.radius, (reach * reach - aside * aside).sqrt());
            }
        }
        min(least, FRAC_PI_2)
    }
}
