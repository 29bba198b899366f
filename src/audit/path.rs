//! A parabola in space, and the closest that it comes to a shape.

use crate::math::{Vec3, flat, max, min};
use crate::model::Segment;

/// The points `p + v·t + a·t²/2`, for `t` from zero to `span`.
#[derive(Clone, Copy, Debug)]
pub(super) struct Path {
    pub p: Vec3,
    pub v: Vec3,
    pub a: Vec3,
    pub span: f64,
}

impl Path {
    /// The part of `segment` between two times.
    pub fn of(segment: &Segment, from: f64, to: f64) -> Self {
        let (p, v, a) = (segment.position, segment.velocity, segment.acceleration);
        Self { p, v, a, span: 0.0 }.part(from - segment.start, to - from)
    }

    /// The path that starts `delay` later and lasts for `span`.
    pub fn part(&self, delay: f64, span: f64) -> Self {
        Self { p: self.at(delay), v: self.v + self.a * delay, a: self.a, span }
    }

    /// This path as seen from a point that follows `origin`.
    pub fn seen_from(&self, origin: &Self) -> Self {
        Self { p: self.p - origin.p, v: self.v - origin.v, a: self.a - origin.a, span: self.span }
    }

    pub fn moved(&self, shift: Vec3) -> Self {
        Self { p: self.p + shift, ..*self }
    }

    /// The path as seen from above.
    pub fn level(&self) -> Self {
        Self { p: flat(self.p), v: flat(self.v), a: flat(self.a), span: self.span }
    }

    pub fn at(&self, t: f64) -> Vec3 {
        self.p + self.v * t + self.a * (0.5 * t * t)
    }

    /// The least value of `direction·point` on the path, and when it is reached.
    pub fn least_along(&self, direction: Vec3) -> (f64, f64) {
        let (fall, t) = dip(direction.dot(&self.v), direction.dot(&self.a), self.span);
        (direction.dot(&self.p) + fall, t)
    }

    /// The smallest upright box around the path, widened by `margin`.
    pub fn bounds(&self, margin: f64) -> Bounds {
        let low = |k: usize| self.p[k] + dip(self.v[k], self.a[k], self.span).0 - margin;
        let high = |k: usize| self.p[k] - dip(-self.v[k], -self.a[k], self.span).0 + margin;
        Bounds { low: [0, 1, 2].map(low), high: [0, 1, 2].map(high) }
    }
}

/// The least value of `slope·t + curve·t²/2` for `t` from zero to `span`, and the `t` that gives it.
pub(super) fn dip(slope: f64, curve: f64, span: f64) -> (f64, f64) {
    let turns = slope < 0.0 && -slope < curve * span;
    let t = if turns { -slope / curve } else { span };
    let value = (slope + 0.5 * curve * t) * t;
    if value < 0.0 { (value, t) } else { (0.0, 0.0) }
}

/// A box with sides along the axes.
#[derive(Clone, Copy, Debug)]
pub(super) struct Bounds {
    pub low: [f64; 3],
    pub high: [f64; 3],
}

impl Bounds {
    pub const EMPTY: Self = Self { low: [f64::INFINITY; 3], high: [f64::NEG_INFINITY; 3] };

    pub fn around(centre: Vec3, margin: f64) -> Self {
        Self { low: [-margin; 3], high: [margin; 3] }.moved(centre)
    }

    /// The same, at every height.
    pub fn upright(mut self) -> Self {
        (self.low[2], self.high[2]) = (f64::MIN, f64::MAX);
        self
    }

    #[inline]
    pub fn moved(&self, shift: Vec3) -> Self {
        let [low, high] =
            [self.low, self.high].map(|[x, y, z]| [x + shift.x, y + shift.y, z + shift.z]);
        Self { low, high }
    }

    /// The least and the greatest value of a level `direction·point` within it.
    pub fn extent_along(&self, direction: Vec3) -> [f64; 2] {
        let [x, y] = [0, 1].map(|k| [self.low[k], self.high[k]].map(|side| side * direction[k]));
        [min(x[0], x[1]) + min(y[0], y[1]), max(x[0], x[1]) + max(y[0], y[1])]
    }

    pub fn meets(&self, other: &Self) -> bool {
        (self.low[0] <= other.high[0])
            & (other.low[0] <= self.high[0])
            & (self.low[1] <= other.high[1])
            & (other.low[1] <= self.high[1])
            & (self.low[2] <= other.high[2])
            & (other.low[2] <= self.high[2])
    }

    pub fn with(&self, other: &Self) -> Self {
        Self {
            low: [0, 1, 2].map(|k| min(self.low[k], other.low[k])),
            high: [0, 1, 2].map(|k| max(self.high[k], other.high[k])),
        }
    }
}

/// The signed distance from a convex shape to a point, and its gradient.
pub(super) type Distance = (f64, Vec3);

#[derive(Clone, Copy)]
struct Sample {
    t: f64,
    distance: f64,
    /// The first and second derivatives in time of the distance to the tangent plane.
    slope: f64,
    curve: f64,
}

/// Far more samples than any search needs. Past it, a lower bound stands in for the distance.
const SAMPLE_BUDGET: u32 = 1 << 20;

struct Search<'a, F> {
    path: &'a Path,
    shape: F,
    slack: f64,
    least: f64,
    when: Option<f64>,
    samples: u32,
}

/// The least distance from `shape` to `path` and its time, if it is less than `below`. The distance is
/// one that the path really has, and exceeds the true least by at most `slack`.
///
/// This is branch and bound, and finds no roots. The distance to a convex shape is at least the distance
/// to any of its tangent planes, which along a parabola is a quadratic with a known minimum.
pub(super) fn closest(
    path: &Path,
    shape: impl Fn(Vec3) -> Distance,
    below: f64,
    slack: f64,
) -> Option<(f64, f64)> {
    let mut search = Search { path, shape, slack, least: below, when: None, samples: 0 };
    let (first, last) = (search.sample(0.0), search.sample(path.span));
    search.between(first, last);
    search.when.map(|t| (search.least, t))
}

impl<F: Fn(Vec3) -> Distance> Search<'_, F> {
    fn sample(&mut self, t: f64) -> Sample {
        let (distance, normal) = (self.shape)(self.path.at(t));
        self.samples += 1;
        if distance < self.least {
            (self.least, self.when) = (distance, Some(t));
        }
        let velocity = self.path.v + self.path.a * t;
        Sample { t, distance, slope: normal.dot(&velocity), curve: normal.dot(&self.path.a) }
    }

    fn between(&mut self, first: Sample, last: Sample) {
        let span = last.t - first.t;
        let ahead = |span| first.distance + dip(first.slope, first.curve, span).0;
        let behind = |span| last.distance + dip(-last.slope, last.curve, span).0;
        let bound = max(max(ahead(span), behind(span)), min(ahead(0.5 * span), behind(0.5 * span)));
        let t = first.t + 0.5 * span;
        if !(bound < self.least - self.slack && first.t < t && t < last.t) {
            return;
        }
        if self.samples > SAMPLE_BUDGET {
            (self.least, self.when) = (bound, Some(t));
            return;
        }
        let middle = self.sample(t);
        let halves = [(first, middle), (middle, last)];
        // Downhill first, so that the other half is more often ruled out.
        let downhill = usize::from(middle.slope < 0.0);
        for (from, to) in [halves[downhill], halves[1 - downhill]] {
            self.between(from, to);
        }
    }
}

/// Raises `found` to the greatest `depth` on a path that begins at `start`, with its time. Depth must be convex, as the
/// distance out of a convex shape is: a parabola lies within the triangle of its ends and the meeting of their tangents.
/// `depth` takes the greatest over some points.
pub(super) fn farthest(
    path: &Path,
    start: f64,
    (depth, slack): (&impl Fn(&[Vec3]) -> f64, f64),
    found: &mut (f64, f64),
    budget: &mut u32,
) {
    let half = 0.5 * path.span;
    if depth(&[path.p, path.p + path.v * half, path.at(path.span)]) <= found.0 + slack
        || *budget == 0
    {
        return;
    }
    *budget -= 1;
    for t in [0.0, half, path.span] {
        let own = depth(&[path.at(t)]);
        if own > found.0 {
            *found = (own, start + t);
        }
    }
    for delay in [0.0, half] {
        farthest(&path.part(delay, half), start + delay, (depth, slack), found, budget);
    }
}

/// The distance from the origin.
pub(super) fn from_origin(point: Vec3) -> Distance {
    let length = point.norm();
    (length, if length > 0.0 { point / length } else { point })
}
