//! A ball's path, as few points as show it truly.

use std::collections::VecDeque;

use crate::math::{Vec3, ZERO};
use crate::model::{MotionState, Segment, World};

/// A path may stray this far from the true one, in radii.
const STRAY: f64 = 0.03;
/// The cosine of the smallest turn that is kept as a corner: one degree.
const STRAIGHT: f64 = 0.999_85;

/// How a point is reached from the one before.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Leg {
    /// Not along any line: the path begins here, or the ball was moved, or crossed a periodic side.
    Gap,
    Ground,
    Air,
}

#[derive(Clone, Copy, Debug)]
pub struct Point {
    pub position: Vec3,
    pub leg: Leg,
}

/// The latest part of a path.
#[derive(Clone, Debug)]
pub struct Trail {
    pub points: VecDeque<Point>,
    most: usize,
    /// The direction in which the last leg set out.
    heading: Vec3,
}

impl Trail {
    /// An empty trail that keeps its last `most` points.
    pub fn new(most: usize) -> Self {
        Self { points: VecDeque::new(), most, heading: ZERO }
    }

    /// Adds the part of a segment between two times, for a ball of this `radius`.
    pub fn follow(&mut self, world: &World, radius: f64, segment: &Segment, [from, to]: [f64; 2]) {
        if !segment.state.in_play() {
            return;
        }
        let (first, span) = (world.space().wrap(segment.position_at(from)), to - from);
        // A point has no size to judge by.
        let radius = if radius > 0.0 { radius } else { 1e3 * world.settings.tolerance };
        if self.points.back().is_none_or(|last| (last.position - first).norm() > radius) {
            self.push(first, Leg::Gap);
        }
        // A chord over a time t strays a·t²/8 from its parabola.
        let mut pieces = span * (segment.acceleration.norm() / (8.0 * STRAY * radius)).sqrt();
        let side = Some(world.space().least_period()).filter(|side| side.is_finite());
        if let Some(side) = side {
            pieces += 64.0 * (segment.position_at(to) - segment.position_at(from)).norm() / side;
        }
        let pieces = (pieces.ceil() as u32).clamp(1, 1024);
        let leg = if segment.state == MotionState::Airborne { Leg::Air } else { Leg::Ground };
        for piece in 1..=pieces {
            let time = from + span * f64::from(piece) / f64::from(pieces);
            let position = world.space().wrap(segment.position_at(time));
            let last = self.points.back().map_or(position, |last| last.position);
            let crossed = side.is_some_and(|side| (position - last).norm() > 0.5 * side);
            self.push(position, if crossed { Leg::Gap } else { leg });
        }
    }

    fn push(&mut self, position: Vec3, leg: Leg) {
        if let Some(last) = self.points.back_mut().filter(|_| leg != Leg::Gap) {
            let Some(heading) = (position - last.position).try_normalize(0.0) else { return };
            if last.leg == leg && heading.dot(&self.heading) > STRAIGHT {
                last.position = position;
                return;
            }
            self.heading = heading;
        }
        self.points.push_back(Point { position, leg });
        if self.points.len() > self.most {
            self.points.pop_front();
        }
    }

    /// The unbroken runs of one kind of leg.
    pub fn strokes(&self) -> Vec<(Leg, Vec<Vec3>)> {
        let mut strokes: Vec<(Leg, Vec<Vec3>)> = Vec::new();
        let mut previous = Leg::Gap;
        for (from, to) in self.points.iter().zip(self.points.iter().skip(1)) {
            match strokes.last_mut() {
                _ if to.leg == Leg::Gap => {}
                Some((_, points)) if to.leg == previous => points.push(to.position),
                _ => strokes.push((to.leg, vec![from.position, to.position])),
            }
            previous = to.leg;
        }
        strokes
    }
}
