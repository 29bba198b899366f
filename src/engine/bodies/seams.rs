//! The seams of periodic zones that are rectangles or boxes. Two balls that are both within one meet across its sides, as in a
//! periodic box.
//!
//! A ball that comes in from outside may begin deep within another's image. Such a pair does not meet across the
//! seam until it has parted.

use super::Bodies;
use crate::detect::{Watch, pair};
use crate::math::boxes::Bounds;
use crate::math::{Vec3, max};

/// The vectors from a point to its nearest images in `zone`.
pub fn shifts(zone: Bounds<3>) -> impl Iterator<Item = Vec3> {
    crate::model::images(zone.size()).skip(1)
}

impl Bodies {
    fn holds(&self, zone: &Bounds<3>, points: [Vec3; 2]) -> bool {
        points.iter().all(|&point| zone.overlaps(&Bounds::around(point, self.settings.tolerance)))
    }

    /// The shifts to the images across which two balls at these `points` can meet, each with its zone.
    fn images(
        &self,
        [a, b]: [usize; 2],
        points: [Vec3; 2],
    ) -> impl Iterator<Item = (&Bounds<3>, Vec3)> {
        let deepest = self.balls[a].radius + self.balls[b].radius - self.settings.tolerance;
        let apart = self.space.project(points[0] - points[1]);
        // In a narrower zone a pair could touch in two places at once.
        let least = 2.0 * (deepest + 2.0 * self.settings.skin());
        let is_wide = move |zone: &&Bounds<3>| zone.size().iter().all(|&side| side > least);
        let zones = self.seams.iter().filter(is_wide).filter(move |zone| self.holds(zone, points));
        let all = zones.flat_map(|zone| shifts(*zone).map(move |shift| (zone, shift)));
        all.filter(move |(_, shift)| (apart - shift).norm() >= deepest)
    }

    /// The shortest vector from `other` to a ball at `position`, across a seam or not.
    #[inline(always)]
    pub fn separation(&self, ball: usize, position: Vec3, other: usize) -> Vec3 {
        let theirs = self.position(other);
        let direct = self.space.separation(position, theirs);
        if self.seams.is_empty() {
            direct
        } else {
            self.shortest([ball, other], [position, theirs], direct)
        }
    }

    #[inline(never)]
    fn shortest(&self, pair: [usize; 2], points: [Vec3; 2], direct: Vec3) -> Vec3 {
        let across = self.images(pair, points).map(|(_, shift)| direct - shift);
        across.fold(
            direct,
            |best, apart| if apart.norm_squared() < best.norm_squared() { apart } else { best },
        )
    }

    /// When two balls next touch across a seam, unless that is after `before`.
    #[inline(never)]
    pub(super) fn seam_time(
        &self,
        pair @ [a, b]: [usize; 2],
        watch: Watch,
        before: f64,
    ) -> Option<f64> {
        let segments = [&*self.segment(a), &*self.segment(b)];
        let points = |time| segments.map(|segment| segment.position_at(time));
        let distance = self.balls[a].radius + self.balls[b].radius;
        let images = self.images(pair, points(max(segments[0].start, segments[1].start)));
        let times = images.filter_map(|(zone, shift)| {
            pair::contact_time(
                segments,
                (distance, shift),
                &self.space,
                watch,
                before,
                &self.settings,
            )
            .filter(|&time| self.holds(zone, points(time)))
        });
        times.min_by(f64::total_cmp)
    }
}
