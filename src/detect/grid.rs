//! The broad phase: cells, each wider than any ball kept in it.
//!
//! A ball stays in its cell until its centre is a margin outside, so it cannot dither on an edge. Border
//! cells reach to infinity, so an escaping ball stops crossing; in a periodic box they are joined
//! instead. Where the balls crowd into a part of the space, cells far apart share their lists, so that
//! small cells cost no more memory. The few balls too large for a cell are neighbours of all the others,
//! and themselves look only at the cells around them.

use std::array::from_fn;

use prefetch_index::prefetch_index as fetch;

use super::lists::{Lists, Ring};
use crate::math::boxes::Bounds;

use crate::math::roots::quadratic_descent;
use crate::math::{Vec3, max, min, nearest_whole, padded};
use crate::model::{Line, Segment};

const NONE: u32 = u32::MAX;
const LARGE: u32 = u32::MAX - 1;

/// How far a centre may stray from its cell, as a fraction of the side.
const STRAY: f64 = 0.01;

/// The part of space that a grid covers.
#[derive(Clone, Copy, Debug)]
pub struct Coverage<const D: usize> {
    pub area: Bounds<D>,
    /// The part that holds most of the balls, unless they are spread over all of it.
    pub busy: Option<Bounds<D>>,
    /// Along each axis, whether the opposite sides of `area` are joined.
    pub periodic: [bool; D],
}

/// A ball too large for a cell, and where it was when it last looked around.
#[derive(Clone, Copy, Debug)]
struct Large {
    index: u32,
    anchor: Vec3,
    radius: f64,
}

/// Where the cells are: the lowest corner, the sides of one, and the columns and rows.
#[cfg(feature = "window")]
pub type Layout = ([f64; 2], [f64; 2], [u32; 2]);

#[derive(Clone, Debug)]
pub struct Grid<const D: usize> {
    origin: [f64; D],
    sides: [f64; D],
    /// One over `sides`.
    density: [f64; D],
    /// The period of each axis, and one over it. Both are zero for one that does not repeat.
    periods: [[f64; D]; 2],
    shape: [u32; D],
    periodic: [bool; D],
    /// Along each axis, the bits of a cell's place that choose a list, and the number of lists.
    masks: [u32; D],
    lists: [u32; D],
    /// The largest radius that fits a cell.
    radius: f64,
    /// The balls of each cell, and last the large ones.
    members: Lists,
    /// Each ball's cell, as its place along each axis in an equal share of the bits.
    cells: Vec<u32>,
    large: Vec<Large>,
}

impl<const D: usize> Grid<D> {
    const BITS: usize = 32 / D;
    /// The most cells along an axis.
    const WIDEST: f64 = ((1 << Self::BITS) - 2) as f64;

    /// An empty grid for balls of these `radii`, that finds every pair within `reach` of touching. There
    /// is about one cell to `crowding` balls.
    pub fn new(space: Coverage<D>, mut radii: Vec<f64>, reach: f64, crowding: f64) -> Self {
        let count = radii.len();
        let exempt = (count / 8).min(32.max(count.isqrt() / 2));
        let usual = if count == 0 {
            reach
        } else {
            *radii.select_nth_unstable_by(count - 1 - exempt, f64::total_cmp).1
        };
        let radius = radii
            .iter()
            .filter(|&&radius| radius <= 2.0 * usual)
            .fold(usual, |most, &radius| max(most, radius));
        let size = |area: Bounds<D>| area.size().map(|side| max(0.0, side));
        let (extent, busy) = (size(space.area), size(space.busy.unwrap_or(space.area)));
        let cells = max(1.0, count as f64 / crowding);
        // The balls may lie in a sheet or along a line.
        let mut longest = busy;
        longest.sort_by(|a, b| b.total_cmp(a));
        let mut roomy =
            max((longest[0] * longest[1] / cells).sqrt(), longest[0] / min(cells, Self::WIDEST));
        if D > 2 {
            roomy = max(roomy, libm::cbrt(busy.iter().product::<f64>() / cells));
        }
        let Bounds { low, high } = space.busy.unwrap_or(space.area);
        // Far out, a cell's margin must still be wider than the rounding of a coordinate.
        let coarse = low.into_iter().chain(high).fold(0.0, |most, x| max(most, 1e-11 * x.abs()));
        let side = max((2.0 * radius + reach) / (1.0 - 4.0 * STRAY), max(roomy, coarse));
        let radius = max(radius, 0.5 * (side * (1.0 - 5.0 * STRAY) - reach));
        let across = |length: f64, axis: usize| {
            let exact = length / side;
            (min(if space.periodic[axis] { exact.floor() } else { exact.ceil() }, Self::WIDEST)
                as u32)
                .max(1)
        };
        let shape: [u32; D] = from_fn(|axis| across(extent[axis], axis));
        let mut origin = space.area.low;
        let (mut lists, mut masks) = (shape, [u32::MAX; D]);
        for axis in (0..D).filter(|&axis| !space.periodic[axis]) {
            let needed = across(busy[axis], axis).max(4).next_power_of_two();
            if let Some(busy) = space.busy.filter(|_| needed < shape[axis]) {
                (lists[axis], masks[axis]) = (needed, needed - 1);
                origin[axis] = max(origin[axis], busy.low[axis] - 0.5 * Self::WIDEST * side);
            }
        }
        let period: [f64; D] =
            from_fn(|axis| if space.periodic[axis] { extent[axis] } else { 0.0 });
        let sides = from_fn(|axis| {
            if space.periodic[axis] { extent[axis] / f64::from(shape[axis]) } else { side }
        });
        Self {
            origin,
            sides,
            density: sides.map(f64::recip),
            periods: [period, period.map(|side| if side > 0.0 { side.recip() } else { 0.0 })],
            shape,
            periodic: space.periodic,
            masks,
            lists,
            radius,
            members: Lists::new(
                lists.iter().map(|&count| count as usize).product::<usize>() + 1,
                count,
            ),
            cells: vec![NONE; count],
            large: Vec::new(),
        }
    }

    /// Lets it hold this many balls, in the same cells.
    pub fn make_room(&mut self, count: usize) {
        self.cells.resize(count, NONE);
        self.members.make_room(count);
    }

    #[cfg(feature = "window")]
    pub fn layout(&self) -> Layout {
        (from_fn(|k| self.origin[k]), from_fn(|k| self.sides[k]), from_fn(|k| self.shape[k]))
    }

    /// The place of `cell` along each axis.
    #[inline(always)]
    fn places(cell: u32) -> [u32; D] {
        from_fn(|axis| cell >> (axis * Self::BITS) & ((1 << Self::BITS) - 1))
    }

    #[inline(always)]
    fn list(&self, places: [u32; D]) -> usize {
        (0..D)
            .rev()
            .fold(0, |list, axis| list * self.lists[axis] + (places[axis] & self.masks[axis]))
            as usize
    }

    /// The list that the balls of `cell` are in.
    #[inline]
    fn list_of(&self, cell: u32) -> usize {
        if cell == LARGE {
            self.lists.iter().product::<u32>() as usize
        } else {
            self.list(Self::places(cell))
        }
    }

    #[inline]
    pub fn periods(&self) -> &[[f64; D]; 2] {
        &self.periods
    }

    /// The number of the cell at `coordinate`. In a periodic box it may lie outside the grid.
    #[inline]
    fn number(&self, coordinate: f64, axis: usize) -> i32 {
        let exact = (coordinate - self.origin[axis]) * self.density[axis];
        if self.periodic[axis] {
            nearest_whole(exact - 0.5) as i32
        } else {
            (exact as i32).clamp(0, self.shape[axis] as i32 - 1)
        }
    }

    /// Puts a ball in the cell that holds `position`, taking it from wherever it was.
    #[inline]
    pub fn place(&mut self, index: usize, position: Vec3, radius: f64) {
        if radius > self.radius {
            self.remove(index);
            self.large.push(Large { index: index as u32, anchor: position, radius });
            return self.insert(index, LARGE);
        }
        let cell = (0..D).fold(0, |cell, axis| {
            let (number, cells) = (self.number(position[axis], axis), self.shape[axis]);
            let place = if (number as u32) < cells {
                number as u32
            } else {
                number.rem_euclid(cells as i32) as u32
            };
            cell | place << (axis * Self::BITS)
        });
        if self.cells[index] != cell {
            self.remove(index);
            self.insert(index, cell);
        }
    }

    #[inline]
    fn insert(&mut self, index: usize, cell: u32) {
        self.cells[index] = cell;
        self.members.insert(self.list_of(cell), index);
    }

    #[inline]
    pub fn remove(&mut self, index: usize) {
        let cell = std::mem::replace(&mut self.cells[index], NONE);
        match cell {
            NONE => return,
            LARGE => self.large.retain(|other| other.index as usize != index),
            _ => {}
        }
        self.members.remove(self.list_of(cell), index);
    }

    /// Calls `visit` with every other ball that may be near this one, in no particular order.
    #[inline]
    pub fn for_each_near(&self, index: usize, mut visit: impl FnMut(usize)) {
        let (mut others, mut ring) = (
            |other| {
                if other != index {
                    visit(other)
                }
            },
            Ring::of(index),
        );
        if self.find_ring(index, &mut ring) {
            return ring.balls().iter().for_each(|&other| others(other as usize));
        }
        self.for_each_around(index, others);
    }

    /// Visits every ball in the cells around one, that ball included, however many there are.
    #[inline]
    pub fn for_each_around(&self, index: usize, visit: impl FnMut(usize)) {
        let cell = self.cells[index];
        let block = match self.large_one(index) {
            Some(large) => self.block(&self.surroundings(large)),
            None => Self::places(cell).map(|place| [place as i32 - 1, place as i32 + 1]),
        };
        self.for_each_among(block, visit);
    }

    /// Along an axis, what a cell's place and those on either side add to the number of a list. Past a border, the far
    /// side stands in for the cells that are missing.
    #[inline(always)]
    fn around(&self, cell: u32, axis: usize) -> [u32; 3] {
        let (own, last) = (Self::places(cell)[axis] & self.masks[axis], self.lists[axis] - 1);
        let stride: u32 = self.lists[..axis].iter().product();
        let [before, after] =
            [if own == 0 { last } else { own - 1 }, if own == last { 0 } else { own + 1 }];
        [before * stride, own * stride, after * stride]
    }

    /// Fills a ring with the balls of a ball's cell, those of the cells around, and the large ones; unless it is
    /// large, the grid is narrow, or there are too many.
    #[inline(always)]
    pub fn find_ring<const SIZE: usize>(&self, index: usize, ring: &mut Ring<SIZE>) -> bool {
        let cell = self.cells[index];
        if (cell >= LARGE) | self.lists.iter().fold(false, |narrow, &count| narrow | (count < 3)) {
            return false;
        }
        let (columns, rows, large) =
            (self.around(cell, 0), self.around(cell, 1), self.list_of(LARGE) as u32);
        if D == 2 {
            let mut lists = [large; 10];
            (0..9).for_each(|k| lists[k] = rows[k / 3] + columns[k % 3]);
            return self.members.fill(ring, lists);
        }
        let (layers, mut lists) = (self.around(cell, D - 1), [large; 28]);
        for (layer, lists) in layers.into_iter().zip(lists.as_chunks_mut::<9>().0) {
            (0..9).for_each(|k| lists[k] = layer + rows[k / 3] + columns[k % 3]);
        }
        self.members.fill(ring, lists)
    }

    /// The list that a ball is in.
    #[inline]
    pub fn list_of_ball(&self, index: usize) -> usize {
        self.list_of(self.cells[index])
    }

    /// For each list but that of the large balls, the middle of its cell and how far from that its balls can reach.
    /// `None` for a cell without an end. The grid must not be focused.
    pub fn extents(&self) -> impl Iterator<Item = Option<(Vec3, f64)>> {
        let reach = (0.5 + 2.0 * STRAY) * padded(&self.sides).norm() + self.radius;
        (0..self.list_of(LARGE) as u32).map(move |list| {
            let places: [u32; D] = from_fn(|axis| {
                list / self.lists[..axis].iter().product::<u32>() % self.lists[axis]
            });
            let is_inner = |axis: usize| {
                self.periodic[axis] || (1..self.shape[axis] - 1).contains(&places[axis])
            };
            let middle: [f64; D] = from_fn(|axis| {
                self.origin[axis] + (f64::from(places[axis]) + 0.5) * self.sides[axis]
            });
            (0..D).all(is_inner).then(|| (padded(&middle), reach))
        })
    }

    /// The first of three steps that bring what [`Grid::find_ring`] will read into the cache.
    #[inline]
    pub fn fetch_cell(&self, index: usize) {
        fetch(&self.cells, index);
    }

    #[inline]
    pub fn fetch_lists(&self, index: usize) {
        self.for_each_row(index, |list| self.members.fetch_head(list.wrapping_add(1)));
    }

    /// The last step also brings each neighbour's entry in `records`.
    #[inline]
    pub fn fetch_ring<T>(&self, index: usize, records: &[T]) {
        self.for_each_row(index, |list| self.members.fetch_records(list, records));
    }

    /// Gives the first list of each row of a ball's ring, or nonsense by a border.
    #[inline(always)]
    fn for_each_row(&self, index: usize, mut visit: impl FnMut(usize)) {
        let (cell, stride) = (self.cells[index], self.lists[0]);
        let own = (cell >> 16 & self.masks[1])
            .wrapping_mul(stride)
            .wrapping_add(cell & 0xffff & self.masks[0]);
        for list in [own.wrapping_sub(stride), own, own.wrapping_add(stride)] {
            visit(list.wrapping_sub(1) as usize);
        }
    }

    /// Whether its cells are sized for a crowd in a small part of the space.
    pub fn is_focused(&self) -> bool {
        self.masks != [u32::MAX; D]
    }

    /// Whether two neighbours can meet only as their nearest images until one of them crosses.
    #[inline]
    pub fn offers_nearest_images(&self) -> bool {
        (0..D).all(|axis| !self.periodic[axis] || (self.shape[axis] >= 5 && self.large.is_empty()))
    }

    /// Calls `visit` with every ball that may be near `region`.
    pub fn for_each_in(&self, region: &Bounds<D>, visit: impl FnMut(usize)) {
        self.for_each_among(self.block(region), visit);
    }

    /// Along each axis, the first and the last of the cells at and next to `region`.
    fn block(&self, region: &Bounds<D>) -> [[i32; 2]; D] {
        // Far more than any grid has, and safe to add to.
        let number = |coordinate, axis| self.number(coordinate, axis).clamp(-(1 << 28), 1 << 28);
        from_fn(|axis| [number(region.low[axis], axis) - 1, number(region.high[axis], axis) + 1])
    }

    /// Visits the balls of a block of cells, once each, and the large ones.
    #[inline]
    fn for_each_among(&self, block: [[i32; 2]; D], mut visit: impl FnMut(usize)) {
        let runs: [(u32, u32); D] = from_fn(|axis| {
            let ([first, last], cells) = (block[axis], self.shape[axis] as i32);
            if self.periodic[axis] {
                let first =
                    if (0..cells).contains(&first) { first } else { first.rem_euclid(cells) };
                (first as u32, (last - block[axis][0] + 1).min(cells) as u32)
            } else {
                let count = (last.min(cells - 1) - first.max(0)) as u32;
                (first.max(0) as u32, count.min(self.masks[axis]) + 1)
            }
        });
        let wrap = |place: u32, axis: usize| {
            if place < self.shape[axis] { place } else { place - self.shape[axis] }
        };
        // Along an axis, what each place of its run adds to the number of a list.
        let along = |axis: usize| {
            let (first, count) = runs.get(axis).copied().unwrap_or((0, 1));
            let stride: u32 = self.lists.iter().take(axis).product();
            (first..first + count).map(move |place| {
                if axis < D { (wrap(place, axis) & self.masks[axis]) * stride } else { 0 }
            })
        };
        for layer in along(2) {
            for row in along(1) {
                along(0).for_each(|column| {
                    self.members.for_each((layer + row + column) as usize, &mut visit)
                });
            }
        }
        self.large.iter().for_each(|other| visit(other.index as usize));
    }

    #[inline]
    fn large_one(&self, index: usize) -> Option<&Large> {
        let all = if self.cells[index] == LARGE { &self.large[..] } else { &[] };
        all.iter().find(|large| large.index as usize == index)
    }

    /// How far a large ball may go along any axis before it looks around again.
    fn leash(&self, large: &Large) -> f64 {
        0.25 * large.radius
    }

    fn surroundings(&self, large: &Large) -> Bounds<D> {
        Bounds::around(large.anchor, large.radius + 2.0 * self.leash(large))
    }

    /// [`Grid::crossing_time`] for a ball that has a ring, in a grid that offers nearest images.
    #[inline(always)]
    pub fn line_crossing_time(&self, index: usize, line: &Line, now: f64) -> f64 {
        let (cell, position, [period, frequency]) =
            (self.cells[index], line.position_at(now), self.periods);
        let along = |axis: usize, place: u32| {
            let (side, v) = (self.sides[axis], line.velocity[axis]);
            let offset = position[axis] - self.origin[axis] - (f64::from(place) + 0.5) * side;
            let offset = offset - period[axis] * nearest_whole(offset * frequency[axis]);
            let time = (((0.5 + STRAY) * side).copysign(v) - offset) / v;
            let border = if v.is_sign_negative() { 0 } else { self.shape[axis] - 1 };
            if !self.periodic[axis] && place == border { f64::INFINITY } else { time }
        };
        let mut soonest = f64::INFINITY;
        for (axis, place) in Self::places(cell).into_iter().enumerate() {
            soonest = min(soonest, along(axis, place));
        }
        if now + soonest > now { now + soonest } else { now.next_up() }
    }

    /// The first time after `now` at which the ball strays from its cell; infinite if it never does.
    #[inline]
    pub fn crossing_time(&self, index: usize, segment: &Segment, now: f64) -> f64 {
        let (cell, large) = (self.cells[index], self.large_one(index));
        let (position, velocity) = (segment.position_at(now), segment.velocity_at(now));
        let mut soonest = f64::INFINITY;
        for (axis, place) in Self::places(cell).into_iter().enumerate() {
            let periodic = self.periodic[axis];
            let (side, cells) = (self.sides[axis], self.shape[axis]);
            let from_origin = position[axis] - self.origin[axis];
            // How far it may go down the axis, and up it.
            let mut room = [f64::INFINITY; 2];
            if let Some(large) = large {
                let (moved, leash) = (position[axis] - large.anchor[axis], self.leash(large));
                // Past the border, it sees no new cell until it is back.
                let beyond = [from_origin - f64::from(cells) * side, -from_origin];
                let anchored = large.anchor[axis] - self.origin[axis];
                let outside = [
                    anchored + 2.0 * large.radius < 0.0,
                    anchored - 2.0 * large.radius > f64::from(cells) * side,
                ];
                for (end, moved) in [moved, -moved].into_iter().enumerate() {
                    if periodic {
                        room[end] = leash + moved;
                    } else if !outside[end] {
                        room[end] = max(leash + moved, beyond[end] - 2.0 * large.radius);
                    }
                }
            } else {
                let mut within = from_origin - f64::from(place) * side;
                if periodic && (within - 0.5 * side).abs() > 0.75 * side {
                    let period = f64::from(cells) * side;
                    within -= period * libm::round((within - 0.5 * side) / period);
                }
                let joined = periodic && cells > 3;
                if joined || (!periodic && place > 0) {
                    room[0] = within + STRAY * side;
                }
                if joined || (!periodic && place + 1 < cells) {
                    room[1] = (1.0 + STRAY) * side - within;
                }
            }
            let (v, half_a) = (velocity[axis], 0.5 * segment.acceleration[axis]);
            for (room, sign) in room.into_iter().zip([1.0, -1.0]) {
                if room < f64::INFINITY {
                    soonest = min(soonest, quadratic_descent(room, sign * v, sign * half_a));
                }
            }
        }
        max(now + soonest, now.next_up())
    }
}
