//! Boxes, and a tree of them.

use super::{Vec3, max, min};

/// A box along the first `D` axes. With two, it holds every height.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Bounds<const D: usize = 2> {
    pub low: [f64; D],
    pub high: [f64; D],
}

impl<const D: usize> Bounds<D> {
    /// Overlaps nothing.
    pub const EMPTY: Self = Self { low: [f64::INFINITY; D], high: [f64::NEG_INFINITY; D] };
    /// Overlaps everything but [`Bounds::EMPTY`].
    pub const ALL: Self = Self { low: [f64::MIN; D], high: [f64::MAX; D] };

    /// Everything within `margin` of `point`.
    #[inline]
    pub fn around(point: Vec3, margin: f64) -> Self {
        use std::array::from_fn;
        Self {
            low: from_fn(|axis| point[axis] - margin),
            high: from_fn(|axis| point[axis] + margin),
        }
    }

    /// The least box that holds both.
    #[must_use]
    pub fn with(self, other: Self) -> Self {
        Self {
            low: std::array::from_fn(|axis| min(self.low[axis], other.low[axis])),
            high: std::array::from_fn(|axis| max(self.high[axis], other.high[axis])),
        }
    }

    #[inline]
    pub fn overlaps(&self, other: &Self) -> bool {
        (0..D).fold(true, |all, k| {
            all & (self.low[k] <= other.high[k]) & (other.low[k] <= self.high[k])
        })
    }

    /// The same box along `E` axes. It has no end along one that it lacked.
    #[inline]
    pub fn along<const E: usize>(&self) -> Bounds<E> {
        Bounds {
            low: std::array::from_fn(|axis| self.low.get(axis).copied().unwrap_or(f64::MIN)),
            high: std::array::from_fn(|axis| self.high.get(axis).copied().unwrap_or(f64::MAX)),
        }
    }

    /// Its length along each axis.
    #[inline]
    pub fn size(&self) -> [f64; D] {
        std::array::from_fn(|axis| self.high[axis] - self.low[axis])
    }

    /// The distance between opposite corners, along the first so many `axes`.
    pub fn diagonal(&self, axes: usize) -> f64 {
        self.size().iter().take(axes).map(|side| side * side).sum::<f64>().sqrt()
    }

    /// The vector from its nearest point to `point`; zero inside.
    #[inline]
    pub fn offset(&self, point: Vec3) -> Vec3 {
        let beyond =
            |axis: usize| point[axis] - max(self.low[axis], min(point[axis], self.high[axis]));
        Vec3::new(beyond(0), beyond(1), if D > 2 { beyond(D - 1) } else { 0.0 })
    }
}

impl Bounds {
    /// Whether any of it lies where `normal·p ≤ offset`.
    #[inline]
    pub fn reaches(&self, normal: Vec3, offset: f64) -> bool {
        let least = |axis: usize| {
            normal[axis] * if normal[axis] > 0.0 { self.low[axis] } else { self.high[axis] }
        };
        least(0) + least(1) <= offset
    }

    /// Whether it lies strictly inside `outer`, grown by `margin`.
    #[inline]
    pub fn inside(&self, outer: &Self, margin: f64) -> bool {
        (self.low[0] > outer.low[0] - margin)
            & (self.low[1] > outer.low[1] - margin)
            & (self.high[0] < outer.high[0] + margin)
            & (self.high[1] < outer.high[1] + margin)
    }
}

/// A balanced tree of boxes around items.
#[derive(Clone, Debug, PartialEq)]
pub struct BoxTree<T, const D: usize = 2> {
    /// In the order of the leaves.
    items: Vec<T>,
    /// Box `i` holds a run of items, whose halves are in boxes `2i + 1` and `2i + 2` unless it is a leaf.
    boxes: Vec<Bounds<D>>,
    /// The most items in a leaf.
    leaf: usize,
}

impl<T, const D: usize> Default for BoxTree<T, D> {
    fn default() -> Self {
        Self::new(Vec::new(), 1, |_| Bounds::EMPTY)
    }
}

impl<T, const D: usize> BoxTree<T, D> {
    /// A tree with up to `leaf` items in each of its smallest boxes.
    pub fn new(mut items: Vec<T>, leaf: usize, bounds: impl Fn(&T) -> Bounds<D>) -> Self {
        let mut boxes = vec![Bounds::EMPTY; 2 * items.len().div_ceil(leaf).next_power_of_two() - 1];
        Self::split(&mut items, leaf, &bounds, &mut boxes, 0);
        Self { items, boxes, leaf }
    }

    fn split(
        items: &mut [T],
        leaf: usize,
        bounds: &impl Fn(&T) -> Bounds<D>,
        boxes: &mut [Bounds<D>],
        node: usize,
    ) {
        let whole = items.iter().fold(Bounds::EMPTY, |whole, item| whole.with(bounds(item)));
        boxes[node] = whole;
        if items.len() > leaf {
            let size = whole.size();
            let axis = (1..D)
                .fold(0, |longest, axis| if size[axis] > size[longest] { axis } else { longest });
            let middle = |item: &T| bounds(item).low[axis] + bounds(item).high[axis];
            let half = items.len() / 2;
            items.select_nth_unstable_by(half, |a, b| middle(a).total_cmp(&middle(b)));
            Self::split(&mut items[..half], leaf, bounds, boxes, 2 * node + 1);
            Self::split(&mut items[half..], leaf, bounds, boxes, 2 * node + 2);
        }
    }

    /// Every item, near ones together.
    pub fn items(&self) -> &[T] {
        &self.items
    }

    /// Visits items, the likeliest first. `score` gives a box a lower bound on the scores of all within
    /// it, knowing its parent's. `visit` takes an item, and returns the highest score still of interest,
    /// which begins as `wanted`.
    #[inline]
    pub fn search(
        &self,
        mut wanted: f64,
        score: impl Fn(&Bounds<D>, f64) -> f64,
        mut visit: impl FnMut(&T) -> f64,
    ) {
        if self.items.is_empty() {
            return;
        }
        // The tree is balanced, and has fewer than 2³² items.
        let (mut stack, mut height) = ([(0, &self.items[..], score(&self.boxes[0], 0.0)); 34], 1);
        while height > 0 {
            height -= 1;
            let (node, items, least) = stack[height];
            if least > wanted || least == f64::INFINITY {
                continue;
            }
            if items.len() <= self.leaf {
                items.iter().for_each(|item| wanted = visit(item));
                continue;
            }
            let (left, right) = items.split_at(items.len() / 2);
            let [a, b] = [(2 * node + 1, left), (2 * node + 2, right)]
                .map(|(child, items)| (child, items, score(&self.boxes[child], least)));
            (stack[height], stack[height + 1]) = if a.2 <= b.2 { (b, a) } else { (a, b) };
            height += 2;
        }
    }

    /// Visits the items of every leaf that overlaps `region`.
    #[inline]
    pub fn for_each_in(&self, region: &Bounds<D>, mut visit: impl FnMut(&T)) {
        let score =
            |bounds: &Bounds<D>, _| if bounds.overlaps(region) { 0.0 } else { f64::INFINITY };
        self.search(0.0, score, |item| {
            visit(item);
            0.0
        });
    }
}
