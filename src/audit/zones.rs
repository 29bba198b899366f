//! Which zones each ball is said to be in, against where it really is.

use std::collections::BTreeSet;

use super::boxes::Tree;
use super::path::{Bounds, Distance, closest, farthest, from_origin};
use super::report::Check;
use super::space::Space;
use super::track::Track;
use super::worst::Worst;
use crate::math::{Vec3, ZERO, flat, level, max, min};
use crate::model::{Effect, EventKind, Shape, Zone};

/// Far more halvings than any search for the farthest point needs.
const HALVINGS: u32 = 1 << 12;

#[derive(Clone, Debug)]
pub(super) struct Zones {
    space: Space,
    list: Vec<Zone>,
    tree: Tree<u32>,
    /// A ball, then a zone that its events have put it in.
    pub occupied: BTreeSet<(u32, u32)>,
}

fn bounds(shape: Shape) -> Bounds {
    match shape {
        Shape::Rect { low, high } => {
            Bounds { low: level(low).into(), high: level(high).into() }.upright()
        }
        Shape::Circle { center, radius } => Bounds::around(level(center), radius).upright(),
        Shape::Box { low, high } => Bounds { low, high },
        Shape::Sphere { center, radius } => Bounds::around(center.into(), radius),
    }
}

/// The constant acceleration within a zone.
pub(super) fn pull_of(zone: &Zone) -> Vec3 {
    zone.effect.steady_pull().unwrap_or(ZERO)
}

/// The signed distance from a zone to a point; for a rectangle or a box, from its farthest side.
fn distance(shape: Shape, point: Vec3) -> Distance {
    let round = |spoke: Vec3, radius: f64| {
        let (length, outwards) = from_origin(spoke);
        (length - radius, outwards)
    };
    match shape {
        Shape::Rect { .. } | Shape::Box { .. } => {
            let Bounds { low, high } = bounds(shape);
            let sides = |k: usize| {
                [(low[k] - point[k], Vec3::ith(k, -1.0)), (point[k] - high[k], Vec3::ith(k, 1.0))]
            };
            (0..shape.axes())
                .flat_map(sides)
                .fold(sides(0)[0], |best, side| if side.0 > best.0 { side } else { best })
        }
        Shape::Circle { center, radius } => round(flat(point) - level(center), radius),
        Shape::Sphere { center, radius } => round(point - Vec3::from(center), radius),
    }
}

impl Zones {
    pub fn new(list: &[Zone], space: Space) -> Self {
        let tree = Tree::new(list.iter().map(|zone| bounds(zone.shape)).zip(0..).collect());
        Self { space, list: list.to_vec(), tree, occupied: BTreeSet::new() }
    }

    pub fn is_empty(&self) -> bool {
        self.list.is_empty()
    }

    /// The zones that a ball is said to be in.
    pub fn of(&self, ball: u32) -> impl Iterator<Item = &Zone> {
        let own = self.occupied.range((ball, 0)..=(ball, u32::MAX));
        own.filter_map(|&(_, zone)| self.list.get(zone as usize))
    }

    /// The acceleration that field zones give a ball.
    pub fn acceleration(&self, ball: u32) -> Vec3 {
        self.of(ball).map(pull_of).sum()
    }

    /// A ball that has left play is in no zone.
    pub fn forget(&mut self, ball: u32) {
        self.occupied.extract_if((ball, 0)..=(ball, u32::MAX), |_| true).for_each(drop);
    }

    /// The least, over a zone's images, of the distance to the farthest of `points`.
    fn beyond(&self, shape: Shape, points: &[Vec3]) -> f64 {
        let farthest =
            |shift| points.iter().map(|&p| distance(shape, p + shift).0).fold(f64::MIN, max);
        self.space.shifts(1).map(farthest).fold(f64::MAX, min)
    }

    /// Takes an event about a zone, across which a ball went from `before` to `after`.
    pub fn cross(
        &mut self,
        kind: EventKind,
        zone: u32,
        [before, after]: [&Track; 2],
        time: f64,
        worst: &mut Worst,
    ) {
        let ball = after.body.index;
        let Some(&Zone { shape, effect }) = self.list.get(zone as usize) else {
            return worst.note(Check::Finite, 1.0, 0.0, time, &[ball]);
        };
        let places = [before, after].map(|track| track.segment.position_at(time));
        let [was, is] = places.map(|place| self.beyond(shape, &[place]));
        let astray = match (kind, effect) {
            (EventKind::Enter, _) | (EventKind::Annihilate, Effect::Annihilation) => min(was, is),
            (EventKind::Leave, _) if !after.in_play() => 0.0,
            (EventKind::Leave, _) => -max(was, is),
            (EventKind::Blocked, Effect::Periodic) => was.abs(),
            (EventKind::Wrap, Effect::Periodic) => {
                max(max(was.abs(), is.abs()), self.off_far_side(shape, places))
            }
            _ => f64::INFINITY,
        };
        if kind == EventKind::Leave {
            self.occupied.remove(&(ball, zone));
        } else if kind == EventKind::Enter && effect != Effect::Annihilation && after.in_play() {
            self.occupied.insert((ball, zone));
        }
        worst.note(Check::Zone, astray, worst.tolerance() + before.blur(time), time, &[ball]);
    }

    /// How far a wrap is from straight across a rectangle, or through the centre of a circle.
    fn off_far_side(&self, shape: Shape, [from, to]: [Vec3; 2]) -> f64 {
        let Bounds { low, high } = bounds(shape);
        let [low, high] = [low, high].map(|corner| shape.across(corner.into()));
        let miss = |apart: Vec3| self.space.shortest(shape.across(apart)).norm();
        if matches!(shape, Shape::Circle { .. } | Shape::Sphere { .. }) {
            return 0.5 * miss(from + to - low - high);
        }
        let period = (high - low).map(|side| if side > 0.0 { side } else { f64::INFINITY }).into();
        let ways = Space { period, ..self.space }.shifts(1);
        0.5 * ways.filter(|&way| way != ZERO).map(|way| miss(to - from - way)).fold(f64::MAX, min)
    }

    /// Checks that a ball stays in the zones that it is said to be in, and out of the others, from
    /// `checked` to `time`.
    pub fn check(&self, track: &Track, time: f64, worst: &mut Worst) {
        if self.is_empty() || time <= track.checked {
            return;
        }
        let (ball, path) = (track.body.index, track.path(time));
        let (limit, slack) =
            (worst.tolerance() + track.blur(time), worst.slack() + track.blur(time));
        let known = |worst: &Worst| min(worst.value(Check::Zone), worst.tolerance());
        for zone in self.of(ball) {
            let (mut found, mut budget) = ((known(worst), 0.0), HALVINGS);
            farthest(
                &path,
                0.0,
                (&|points| self.beyond(zone.shape, points), slack),
                &mut found,
                &mut budget,
            );
            if found.0 > known(worst) {
                worst.note(Check::Zone, found.0, limit, track.checked + found.1, &[ball]);
            }
        }
        for shift in self.space.shifts(1) {
            let path = path.moved(shift);
            self.tree.along(&path, 0.0, |&zone| {
                let shape = |point| distance(self.list[zone as usize].shape, point);
                if !self.occupied.contains(&(ball, zone))
                    && let Some((distance, t)) = closest(&path, shape, -known(worst), slack)
                {
                    worst.note(Check::Zone, -distance, limit, track.checked + t, &[ball]);
                }
            });
        }
    }
}
