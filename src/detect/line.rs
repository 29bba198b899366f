//! When a ball meets each of its neighbours, where all move in straight lines.
//!
//! The times have the bits that [`pair`](super::pair) would give. The loops are written for vector lanes,
//! and no branch depends on a neighbour, since each would be a coin toss.

use crate::math::{max, nearest_whole};
use crate::model::Line;

/// The neighbours that are looked at together.
pub const BATCH: usize = 8;

/// One ball, looking around along `D` axes.
#[derive(Clone, Copy)]
pub struct Lookout<'a, const D: usize> {
    pub own: &'a Line,
    pub now: f64,
    /// The period of each axis, along which only the nearest images are tried, and one over it. Both are zero for an
    /// axis that does not repeat.
    pub periods: &'a [[f64; D]; 2],
    /// Balls touch if they are this close when the later of their lines begins.
    pub margin: f64,
}

impl<const D: usize> Lookout<'_, D> {
    /// When it meets each of `others`, and how many of them it touches. It may be among them itself.
    ///
    /// A pair that touches and closes needs the full rule, and is given a time of zero.
    #[inline(always)]
    pub fn meet(&self, lines: &[Line], others: &[u32; BATCH]) -> ([f64; BATCH], u32) {
        if D > 2 && self.own.start == self.now {
            self.meet_from::<true>(lines, others)
        } else {
            self.meet_from::<false>(lines, others)
        }
    }

    /// A ball that is `FRESH` has only just begun its line, which saves some terms that are zero.
    #[inline(always)]
    fn meet_from<const FRESH: bool>(
        &self,
        lines: &[Line],
        others: &[u32; BATCH],
    ) -> ([f64; BATCH], u32) {
        let Self { own, now, periods: [period, frequency], margin } = *self;
        let ([mut positions, mut velocities], [mut starts, mut radii]) =
            ([[[0.0; BATCH]; D]; 2], [[0.0; BATCH]; 2]);
        for lane in 0..BATCH {
            let line = &lines[others[lane] as usize];
            for axis in 0..D {
                (positions[axis][lane], velocities[axis][lane]) =
                    (line.position[axis], line.velocity[axis]);
            }
            (starts[lane], radii[lane]) = (line.start, line.radius);
        }
        let (mut times, mut touching) = ([0.0; BATCH], 0);
        for lane in 0..BATCH {
            let (began, reach) = (starts[lane], own.radius + radii[lane]);
            let start = if FRESH { now } else { max(own.start, began) };
            let relative = |axis: usize| {
                let (position, velocity) = (positions[axis][lane], velocities[axis][lane]);
                let ours = if FRESH {
                    own.position[axis]
                } else {
                    own.position[axis] + own.velocity[axis] * (start - own.start)
                };
                let apart = ours - (position + velocity * (start - began));
                let v = own.velocity[axis] - velocity;
                let image = nearest_whole(
                    if FRESH { apart } else { apart + v * (now - start) } * frequency[axis],
                );
                (apart - image * period[axis], v)
            };
            let ((x, vx), (y, vy)) = (relative(0), relative(1));
            let (mut squared, mut along) = (x * x + y * y, x * vx + y * vy);
            let (mut speed_squared, mut across_squared) =
                (vx * vx + vy * vy, (x * vy - y * vx) * (x * vy - y * vx));
            if D > 2 {
                let (z, vz) = relative(D - 1);
                let across = [y * vz - z * vy, z * vx - x * vz];
                (squared, along, speed_squared) =
                    (squared + z * z, along + z * vz, speed_squared + vz * vz);
                across_squared += across[0] * across[0] + across[1] * across[1];
            }
            let discriminant = speed_squared * reach * reach - across_squared;
            let time = start + (squared - reach * reach) / (discriminant.sqrt() - along);
            let touches = squared < (reach + margin) * (reach + margin);
            let time = if discriminant > 0.0 { time } else { f64::INFINITY };
            let time = if touches { 0.0 } else { time };
            times[lane] = if along < 0.0 { time } else { f64::INFINITY };
            touching += u64::from(touches & (squared > 0.0));
        }
        (times, touching as u32)
    }
}
