//! Finding room for the balls of a map that start on top of each other, or on a shape.

use rustc_hash::FxHashMap;

use super::RADIUS;
use crate::math::{Vec3, heading};
use crate::model::{Obstacle, Obstacles, Profile, Solid, Table};
use crate::scenario::fill::scatter::Scatter;

/// Each point, or a free place near it on the same side of every edge. Those with room stay where they
/// are. An error is the number of a ball for which no place was found.
pub fn part(points: &[[f64; 2]], shapes: &[Obstacle]) -> Result<Vec<[f64; 2]>, usize> {
    /// Between one trial place and the next of a sunflower spiral, which covers the plane evenly.
    const GOLDEN_ANGLE: f64 = 2.399_963_229_728_653;
    let obstacles = Obstacles::new(shapes.to_vec(), &Table::open());
    let mut scatter = Scatter::new(points.len(), 2.0 * RADIUS, Profile::Simple2d.space());
    let mut settle = |from: [f64; 2], to: [f64; 2]| {
        let [start, end] = [from, to].map(|[x, y]| Vec3::new(x, y, 0.0));
        let mut free = scatter.clear(end, RADIUS);
        if free {
            obstacles.for_each_near(end, RADIUS + (end - start).norm(), |edge| {
                let solid = obstacles.edges[edge as usize].solid;
let is_between = matches!(solid, Solid::Capsule { ends, .. } if straddle(ends, [start, end]) && straddle([start, end], ends));
free &= solid.distance(end).0 >= RADIUS && !is_between;
            });
        }
        free.then(|| scatter.put(end, RADIUS)).is_some()
    };
    let crowded: Vec<_> =
        (0..points.len()).filter(|&index| !settle(points[index], points[index])).collect();

    let mut parted = points.to_vec();
    let mut trials = 0..100 * crowded.len() + 100_000;
    // How far the spiral has got from each small square, so that a crowd does not search the same ground again.
    let mut reached: FxHashMap<[i64; 2], u32> = FxHashMap::default();
    for index in crowded {
        let [x, y] = points[index];
        let turn = reached.entry([x, y].map(|value| libm::floor(value) as i64)).or_default();
        let mut places = trials.by_ref().map(|_| {
            *turn += 1;
            let offset = heading(GOLDEN_ANGLE * f64::from(*turn))
                * (0.25 * RADIUS * f64::from(*turn).sqrt());
            // To a tenth of a pixel, so that the map reads well when it is saved.
            [x + offset.x, y + offset.y].map(|value| libm::round(10.0 * value) / 10.0)
        });
        parted[index] = places.find(|&place| settle([x, y], place)).ok_or(index)?;
    }
    Ok(parted)
}

/// Whether the two `points` are on opposite sides of the line through `from` and `to`, or the second on it.
fn straddle([from, to]: [Vec3; 2], points: [Vec3; 2]) -> bool {
    let [first, second] = points.map(|point| (to - from).cross(&(point - from)).z);
    first != 0.0 && first * second <= 0.0
}
