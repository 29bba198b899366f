//! Building the quadtree, or in a volume the octree.
//!
//! Each cell is shrunk to its bodies before it is split, so an outlier costs one level however
//! far away it is. Every level at least halves the size, from `FARTHEST` down to a point at worst,
//! which bounds the depth below 730. Each sign has its own cells, so none is ever neutral.

use std::ops::Range;

use super::bounds::Bounds;
use super::law::{Body, Law, Pole};
use crate::math::max;
use crate::threads::ThreadPool;

/// A cell of more bodies than this is split.
const LEAF: usize = 24;

/// The most bodies that share one walk, unless they coincide.
const GROUP: usize = 128;

/// Whatever θ, a cell is opened within this many of its radii: inside one, its series diverges.
const LEAST_RADII: f64 = 1.25;

/// A box of bodies of one sign.
#[derive(Clone)]
pub(super) struct Cell<const D: usize> {
    pub pole: Pole<D>,
    /// Beyond this squared distance from its centre, the pole stands for the bodies.
    pub opening_squared: f64,
    /// The number of cells in its subtree, itself included. They follow it in its branch.
    pub span: usize,
    pub bodies: Range<usize>,
    pub bounds: Bounds<D>,
}

/// The subtree of one sign in one part of the root.
#[derive(Default)]
#[repr(align(128))] // Threads that grow neighbouring branches must not share a cache line.
pub(super) struct Branch<const D: usize> {
    /// Depth first.
    pub cells: Vec<Cell<D>>,
    /// The cells whose bodies share a walk. They cover the branch's bodies once, in order.
    pub groups: Vec<usize>,
}

/// A tree without its root, which every walk would open.
#[derive(Default)]
pub(super) struct Tree<const D: usize> {
    pub branches: Vec<Branch<D>>,
}

impl<const D: usize> Tree<D> {
    /// Its longest side, and the greatest strength of a branch.
    pub fn scale(&self) -> [f64; 2] {
        let tops = self.branches.iter().filter_map(|branch| branch.cells.first());
        let all = tops.clone().fold(Bounds::EMPTY, |all, top| all.with(top.bounds));
        [all.longest(), tops.fold(0.0, |most, top| max(most, top.pole.strength.abs()))]
    }

    /// Builds the tree, and sorts `bodies` so that those of each cell lie together.
    pub fn build(&mut self, pool: &ThreadPool, law: &Law, theta: f64, bodies: &mut [Body<D>]) {
        self.branches.resize_with(2 << D, Branch::default);
        let (positive, negative) = partition(bodies, |body| body.strength > 0.0);
        let parts = [positive, negative].map(|sign| split(&Bounds::of(sign), sign));
        let mut end = 0;
        let jobs = parts.into_iter().flatten().zip(&mut self.branches).map(|(bodies, branch)| {
            let start = end;
            end += bodies.len();
            (branch, bodies, start)
        });
        pool.share(&mut [(); 8], jobs, |(), (branch, bodies, start)| {
            branch.cells.clear();
            branch.groups.clear();
            if !bodies.is_empty() {
                Growth { branch, theta, cutoff: law.silent }.cell(bodies, start, false);
            }
        });
    }
}

struct Growth<'a, const D: usize> {
    branch: &'a mut Branch<D>,
    theta: f64,
    cutoff: f64,
}

impl<const D: usize> Growth<'_, D> {
    /// Adds the subtree of `bodies`, which begin at `start`. `grouped` if a cell above is their group.
    fn cell(&mut self, bodies: &mut [Body<D>], start: usize, grouped: bool) -> Pole<D> {
        let (index, count, bounds) = (self.branch.cells.len(), bodies.len(), Bounds::of(bodies));
        self.branch.cells.push(Cell {
            pole: Pole::NONE,
            opening_squared: 0.0,
            span: 0,
            bodies: 0..0,
            bounds,
        });
        let small = count <= GROUP || bounds.is_point();
        if small && !grouped {
            self.branch.groups.push(index);
        }
        let mut pole = if count <= LEAF || bounds.is_point() {
            Pole::merged(bounds.low, bodies.iter().map(Pole::of))
        } else {
            let (mut parts, mut used, mut next) = ([Pole::NONE; 8], 0, start);
            for part in split(&bounds, bodies).filter(|part| !part.is_empty()) {
                parts[used] = self.cell(part, next, small);
                used += 1;
                next += part.len();
            }
            Pole::merged(bounds.low, parts[..used].iter().copied())
        };
        pole.centre = bounds.clamp(pole.centre);
        self.branch.cells[index] = Cell {
            pole,
            opening_squared: self.opening_squared(&bounds, pole.centre),
            span: self.branch.cells.len() - index,
            bodies: start..start + count,
            bounds,
        };
        pole
    }

    /// A pole serves where s/d < θ and every one of its bodies is past the cut-off. That of
    /// coincident bodies is exact, and serves everywhere.
    fn opening_squared(&self, bounds: &Bounds<D>, centre: [f64; D]) -> f64 {
        if bounds.is_point() {
            return -1.0;
        }
        let radius = bounds.farthest_squared(&Bounds::point(centre)).sqrt();
        let distance = max(bounds.longest() / self.theta, LEAST_RADII * radius + self.cutoff);
        distance * distance
    }
}

/// Splits `bodies` at the middle of `bounds` into four parts, or eight. A narrow box is only cut across its length.
fn split<'a, const D: usize>(
    bounds: &Bounds<D>,
    bodies: &'a mut [Body<D>],
) -> impl Iterator<Item = &'a mut [Body<D>]> + use<'a, D> {
    let halve = |bodies: &'a mut [Body<D>], axis: usize| {
        if bounds.side(axis) < 0.5 * bounds.longest() {
            return bodies.split_at_mut(0);
        }
        // Between neighbouring numbers the middle rounds to an end, and must still part them.
        let middle = 0.5 * (bounds.low[axis] + bounds.high[axis]);
        let middle = if middle > bounds.low[axis] { middle } else { bounds.high[axis] };
        partition(bodies, |body| body.position[axis] < middle)
    };
    let mut parts: [&mut [Body<D>]; 8] = Default::default();
    parts[0] = bodies;
    for axis in (0..D).rev() {
        for first in (0..1 << D).step_by(2 << axis) {
            (parts[first], parts[first + (1 << axis)]) =
                halve(std::mem::take(&mut parts[first]), axis);
        }
    }
    parts.into_iter().take(1 << D)
}

/// The bodies that are `first`, and the rest. It always swaps, since a branch would be a coin toss.
#[inline]
fn partition<T>(bodies: &mut [T], first: impl Fn(&T) -> bool) -> (&mut [T], &mut [T]) {
    let mut count = 0;
    for index in 0..bodies.len() {
        let goes_first = first(&bodies[index]);
        bodies.swap(count, index);
        count += usize::from(goes_first);
    }
    bodies.split_at_mut(count)
}
