//! Overlap between balls.
//!
//! Finished stretches of path collect in a batch. A tree of boxes, built for that batch alone, finds the
//! balls that may have met, and their paths are then compared stretch by stretch.

use super::boxes::Tree;
use super::obstacles::BLUR;
use super::path::{Bounds, Path, closest, from_origin};
use super::report::Check;
use super::space::Space;
use super::track::Body;
use super::worst::Worst;
use crate::math::{Vec3, ZERO, largest, max, min};

/// A batch holds a stretch for each ball, and at least this many.
const SMALLEST_BATCH: usize = 48;
/// Ends a trail's chain of stretches.
const NONE: usize = usize::MAX;

#[derive(Clone, Debug)]
struct Stretch {
    from: f64,
    to: f64,
    path: Path,
    /// At `from`.
    radius: f64,
    growth: f64,
    bounds: Bounds,
    /// The same trail's stretch before this one.
    earlier: usize,
}

/// Where one ball has been during the batch, without a jump.
#[derive(Clone, Copy, Debug)]
struct Trail {
    ball: u32,
    pinned: bool,
    solitary: bool,
    latest: usize,
}

#[derive(Clone, Debug)]
pub(super) struct Pairs {
    space: Space,
    stretches: Vec<Stretch>,
    trails: Tree<Trail>,
    /// The place of each ball's latest trail.
    places: Vec<usize>,
}

impl Pairs {
    pub fn new(space: Space) -> Self {
        Self { space, stretches: Vec::new(), trails: Tree::new(Vec::new()), places: Vec::new() }
    }

    pub fn is_full(&self, balls: usize) -> bool {
        self.stretches.len() >= balls.max(SMALLEST_BATCH)
    }

    /// Adds a stretch that is later than the ball's others.
    pub fn add(&mut self, body: &Body, radius: f64, path: Path, [from, to]: [f64; 2]) {
        let Body { index: ball, growth, pinned, solitary, .. } = *body;
        if self.places.len() <= ball as usize {
            self.places.resize(ball as usize + 1, NONE);
        }
        let (place, trails) = (&mut self.places[ball as usize], &mut self.trails.items);
        let bounds = path.bounds(radius + growth * path.span);
        if !trails.get(*place).is_some_and(|(so_far, _)| so_far.meets(&bounds)) {
            *place = trails.len();
            trails.push((bounds, Trail { ball, pinned, solitary, latest: NONE }));
        }
        let (so_far, trail) = &mut trails[*place];
        *so_far = so_far.with(&bounds);
        let earlier = std::mem::replace(&mut trail.latest, self.stretches.len());
        self.stretches.push(Stretch { from, to, path, radius, growth, bounds, earlier });
    }

    /// Checks the batch, which must hold every ball's path up to one time, and empties it.
    pub fn check(&mut self, worst: &mut Worst) {
        self.trails.build();
        self.trails.pairs(|one, other| self.follow(one, other, ZERO, worst));
        // Each ball is within half a period of the box, so images farther off cannot meet.
        for shift in self.space.shifts(2).take_while(|&shift| shift != ZERO) {
            self.trails.shifted_pairs(shift, |one, other| self.follow(one, other, shift, worst));
        }
        for (_, trail) in self.trails.items.drain(..) {
            self.places[trail.ball as usize] = NONE;
        }
        self.stretches.clear();
    }

    /// Compares two trails, the second moved by `shift`.
    #[inline]
    fn follow(&self, one: &Trail, other: &Trail, shift: Vec3, worst: &mut Worst) {
        if one.ball == other.ball
            || (one.pinned && other.pinned)
            || (one.solitary && other.solitary)
        {
            return;
        }
        let balls = [one.ball.min(other.ball), one.ball.max(other.ball)];
        let (mut i, mut j) = (one.latest, other.latest);
        while let (Some(a), Some(b)) = (self.stretches.get(i), self.stretches.get(j)) {
            if a.bounds.meets(&b.bounds.moved(shift)) {
                compare(a, b, shift, balls, worst);
            }
            if a.from >= b.from {
                i = a.earlier;
            }
            if b.from >= a.from {
                j = b.earlier;
            }
        }
    }
}

fn compare(a: &Stretch, b: &Stretch, shift: Vec3, balls: [u32; 2], worst: &mut Worst) {
    let (from, to) = (max(a.from, b.from), min(a.to, b.to));
    // Stretches that merely abut never coexist: a ball may be put where another has just been removed.
    if from >= to && (a.from, a.to) != (b.from, b.to) {
        return;
    }
    let [one, other] = [a, b].map(|stretch| stretch.path.part(from - stretch.from, to - from));
    let radius = |own: &Stretch| own.radius + own.growth * (from - own.from);
    let (apart, contact) = (one.seen_from(&other.moved(shift)), radius(a) + radius(b));
    if a.growth + b.growth > 0.0 {
        return compare_growing(&apart, [from, contact, a.growth + b.growth], balls, worst);
    }
    let below = contact - worst.value(Check::BallOverlap);
    if let Some((distance, t)) = closest(&apart, from_origin, below, worst.slack()) {
        // Balls that coast side by side may go so far that a coordinate's last bit is a whole ball.
        let rounding = 2.0 * f64::EPSILON * (largest(one.at(t)) + largest(other.at(t)));
        worst.note_depth(Check::BallOverlap, contact - distance - rounding, from + t, &balls);
    }
}

/// Compares balls that are `apart`, and that touch at a distance of `contact` at the time `from`, which grows. Along any
/// direction their gap is at least a quadratic, so the path is halved until that of its middle rules out an overlap.
fn compare_growing(
    apart: &Path,
    [from, contact, growth]: [f64; 3],
    balls: [u32; 2],
    worst: &mut Worst,
) {
    let half = 0.5 * apart.span;
    let (distance, normal) = from_origin(apart.at(half));
    worst.note_depth(Check::BallOverlap, contact + growth * half - distance, from + half, &balls);
    let least = Path { v: apart.v - normal * growth, ..*apart }.least_along(normal).0;
    let known = worst.value(Check::BallOverlap);
    if contact - least > known + BLUR * worst.tolerance()
        && known <= worst.tolerance()
        && from + half > from
    {
        for delay in [0.0, half] {
            compare_growing(
                &apart.part(delay, half),
                [from + delay, contact + growth * delay, growth],
                balls,
                worst,
            );
        }
    }
}
