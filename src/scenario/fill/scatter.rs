//! Discs or spheres that are put down one at a time, in a hashed grid that finds those near a point.

use crate::math::{Vec3, max};
use crate::model::Space;

const NONE: u32 = u32::MAX;

struct Disc {
    point: Vec3,
    radius: f64,
    cell: [i64; 3],
    /// The one put into the same bucket before it.
    previous: u32,
}

pub struct Scatter {
    pitch: [f64; 3],
    space: Space,
    /// The number of cells along each axis that repeats. The box has a corner at the origin.
    cells: [Option<i64>; 3],
    latest: Vec<u32>,
    discs: Vec<Disc>,
}

impl Scatter {
    /// For about `count` discs, which matter to each other within `reach` between centres.
    pub fn new(count: usize, reach: f64, space: Space) -> Self {
        const MOST_CELLS: f64 = (1u64 << 40) as f64;
        let period = space.periods();
        let cells = period.map(|side| {
            side.is_finite().then(|| max(1.0, libm::floor(side / reach)).min(MOST_CELLS))
        });
        Self {
            pitch: [0, 1, 2].map(|axis| cells[axis].map_or(reach, |count| period[axis] / count)),
            space,
            cells: cells.map(|count| count.map(|count| count as i64)),
            latest: vec![NONE; (2 * count).next_power_of_two()],
            discs: Vec::with_capacity(count),
        }
    }

    pub fn points(&self) -> Vec<Vec3> {
        self.discs.iter().map(|disc| disc.point).collect()
    }

    fn wrapped(&self, cell: [i64; 3]) -> [i64; 3] {
        [0, 1, 2]
            .map(|axis| self.cells[axis].map_or(cell[axis], |count| cell[axis].rem_euclid(count)))
    }

    fn cell(&self, point: Vec3) -> [i64; 3] {
        self.wrapped([0, 1, 2].map(|axis| libm::floor(point[axis] / self.pitch[axis]) as i64))
    }

    fn bucket(&self, [i, j, k]: [i64; 3]) -> usize {
        let mixed =
            i.wrapping_add(j.wrapping_mul(0x9e37_79b1)).wrapping_add(k.wrapping_mul(0x85eb_ca77));
        mixed as usize & (self.latest.len() - 1)
    }

    pub fn put(&mut self, point: Vec3, radius: f64) {
        let cell = self.cell(point);
        let bucket = self.bucket(cell);
        let previous = std::mem::replace(&mut self.latest[bucket], self.discs.len() as u32);
        self.discs.push(Disc { point, radius, cell, previous });
    }

    /// The number of each disc that overlaps one of this `radius` at `point`.
    pub fn overlapping(&self, point: Vec3, radius: f64) -> impl Iterator<Item = usize> {
        let [i, j, k] = self.cell(point);
        // In a box under three cells wide, each is still visited once.
        let steps = move |axis: usize| {
            let count = if axis < self.space.axes() {
                self.cells[axis].map_or(3, |count| count.min(3))
            } else {
                1
            };
            [0, 1, -1].into_iter().take(count as usize)
        };
        let cells = steps(2).flat_map(move |up| {
            steps(1).flat_map(move |down| {
                steps(0).map(move |along| {
                    [i.wrapping_add(along), j.wrapping_add(down), k.wrapping_add(up)]
                })
            })
        });
        cells.flat_map(move |cell| {
            let cell = self.wrapped(cell);
            let listed = |number: u32| (number != NONE).then_some(number as usize);
            let first = listed(self.latest[self.bucket(cell)]);
            std::iter::successors(first, move |&number| listed(self.discs[number].previous)).filter(
                move |&number| {
                    let disc = &self.discs[number];
                    let apart = self.space.nearest_image(disc.point - point);
                    let reach = disc.radius + radius;
                    disc.cell == cell && apart.norm_squared() < reach * reach
                },
            )
        })
    }

    pub fn clear(&self, point: Vec3, radius: f64) -> bool {
        self.overlapping(point, radius).next().is_none()
    }

    /// Random sequential addition: each disc is thrown again until it lands where it is `free` and clear
    /// of the others. Returns whether all landed.
    pub fn throw(
        &mut self,
        radii: &[f64],
        mut draw: impl FnMut(f64) -> Vec3,
        free: impl Fn(Vec3, f64) -> bool,
    ) -> bool {
        let mut throws = 0..20 * radii.len() + 1000;
        radii.iter().all(|&radius| {
            let mut points = throws.by_ref().map(|_| draw(radius));
            let found = points.find(|&point| self.clear(point, radius) && free(point, radius));
            found.map(|point| self.put(point, radius)).is_some()
        })
    }
}
