//! When a disc meets each of its neighbours, where all move in straight lines.
//!
//! The times have the bits that [`pair`](super::pair) would give. The loops are written for vector lanes,
//! and no branch depends on a neighbour, since each would be a coin toss.

use crate::math::{max, nearest_whole};
use crate::model::Line;

/// The neighbours that are looked at together.
pub const BATCH: usize = 8;

/// One disc, looking around.
#[derive(Clone, Copy)]
pub struct Lookout<'a> {
    pub own: &'a Line,
    pub now: f64,
    /// The period of each axis, along which only the nearest images are tried, and one over it. Both are zero for an
    /// axis that does not repeat.
    pub periods: &'a [[f64; 2]; 2],
    /// Discs touch if they are this close when the later of their lines begins.
    pub margin: f64,
}

impl Lookout<'_> {
    /// When it meets each of `others`, and how many of them it touches. It may be among them itself.
    ///
    /// A pair that touches and closes needs the full rule, and is given a time of zero.
    #[inline(always)]
    pub fn meet(&self, lines: &[Line], others: &[u32; BATCH]) -> ([f64; BATCH], u32) {
        let Self { own, now, periods: [period, frequency], margin } = *self;
        let mut parts = [[0.0; BATCH]; 6];
        for lane in 0..BATCH {
            let Line { start, position: [x, y], velocity: [vx, vy], radius, .. } =
                lines[others[lane] as usize];
            for (part, value) in parts.iter_mut().zip([x, y, vx, vy, start, radius]) {
                part[lane] = value;
            }
        }
        let (mut times, mut touching) = ([0.0; BATCH], 0);
        for lane in 0..BATCH {
            let (began, reach) = (parts[4][lane], own.radius + parts[5][lane]);
            let start = max(own.start, began);
            let relative = |axis: usize| {
                let (position, velocity) = (parts[axis][lane], parts[2 + axis][lane]);
                let apart = (own.position[axis] + own.velocity[axis] * (start - own.start))
                    - (position + velocity * (start - began));
                let v = own.velocity[axis] - velocity;
                let image = nearest_whole((apart + v * (now - start)) * frequency[axis]);
                (apart - image * period[axis], v)
            };
            let ((x, vx), (y, vy)) = (relative(0), relative(1));
            let (squared, along, across) = (x * x + y * y, x * vx + y * vy, x * vy - y * vx);
            let discriminant = (vx * vx + vy * vy) * reach * reach - across * across;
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
