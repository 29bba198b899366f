//! The radii of balls that grow.
//!
//! Between resolutions, a ball's `radius` is that at the start of its segment. Within one it is left as it was, and
//! is brought up to date at the end.

use std::sync::Arc;

use super::Bodies;
use crate::math::roots::FOREVER;
use crate::model::Ball;

impl Bodies {
    /// Whether any ball grows, or has grown.
    #[inline]
    pub fn grows(&self) -> bool {
        !self.grown_at.is_empty()
    }

    /// Whether any ball in play is growing now.
    pub fn is_growing(&self) -> bool {
        self.grows() && self.in_play().any(|ball| self.balls[ball].growth != 0.0)
    }

    /// Takes note of a ball that is new or has changed, and whose radius is that of now.
    pub fn note_changed(&mut self, ball: usize) {
        let own = &self.balls[ball];
        self.any_special |= own.is_solitary();
        self.any_pinned |= own.pinned;
        if own.growth != 0.0 || self.grows() {
            self.grown_at.resize(self.balls.len(), self.now);
            self.grown_at[ball] = self.now;
        }
    }

    #[inline]
    pub fn radius_at(&self, ball: usize, time: f64) -> f64 {
        let own = &self.balls[ball];
        self.grown_at.get(ball).map_or(own.radius, |since| own.radius_after(time - since))
    }

    /// The radius now of a ball in play.
    #[inline]
    pub fn radius(&self, ball: usize) -> f64 {
        self.radius_at(ball, self.now)
    }

    /// The greatest radius that a ball has on its segment.
    #[inline]
    pub fn outer_radius(&self, ball: usize) -> f64 {
        if self.grows() && self.is_in_play(ball) {
            self.radius_at(ball, self.segment(ball).horizon.min(FOREVER))
        } else {
            self.balls[ball].radius
        }
    }

    /// A ball, with its radius of now.
    pub fn ball_now(&self, ball: usize) -> Ball {
        let own = self.balls[ball].clone();
        if self.is_in_play(ball) { Ball { radius: self.radius(ball), ..own } } else { own }
    }

    /// Brings up to date the radius of a ball that has just begun a segment.
    pub fn grow(&mut self, ball: usize) {
        let radius = self.radius(ball);
        self.grown_at[ball] = self.now;
        if radius != self.balls[ball].radius {
            Arc::make_mut(&mut self.balls)[ball].radius = radius;
            if self.space.is_planar() {
                self.segments.whole_mut()[ball].position.z = radius;
            }
        }
    }
}
