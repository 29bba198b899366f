//! A tree of boxes, split at medians.

use super::path::{Bounds, Path};
use crate::math::Vec3;

/// So few items are compared one by one.
const LEAF: usize = 12;

#[derive(Clone, Debug)]
pub(super) struct Tree<T> {
    /// After a change to these, [`build`](Self::build) again.
    pub items: Vec<(Bounds, T)>,
    /// The box of each node. Node `n` has the children `2n` and `2n + 1`.
    nodes: Vec<Bounds>,
}

/// A node, and the items under it.
type Node<'a, T> = (usize, &'a [(Bounds, T)]);

impl<T> Tree<T> {
    pub fn new(items: Vec<(Bounds, T)>) -> Self {
        let mut tree = Self { items, nodes: Vec::new() };
        tree.build();
        tree
    }

    /// Puts the items in another order.
    pub fn build(&mut self) {
        self.nodes.clear();
        self.nodes.resize(4 * self.items.len().div_ceil(LEAF) + 2, Bounds::EMPTY);
        split(&mut self.nodes, 1, &mut self.items);
    }

    /// Visits at least the items whose boxes come within `margin` of `path`.
    pub fn along(&self, path: &Path, margin: f64, mut visit: impl FnMut(&T)) {
        let swept = path.bounds(margin);
        if !swept.meets(&self.nodes[1]) {
            return;
        }
        // A long diagonal path has a large box, but lies in a narrow band.
        let chord = path.at(path.span) - path.p;
        let across = Vec3::new(-chord.y, chord.x, 0.0);
        let width = margin * across.norm();
        let band = [path.least_along(across).0 - width, width - path.least_along(-across).0];
        let near = |bounds: &Bounds| {
            let [least, most] = bounds.extent_along(across);
            bounds.meets(&swept) && least <= band[1] && band[0] <= most
        };
        self.search((1, &self.items), &near, &mut visit);
    }

    fn search(&self, node: Node<T>, near: &impl Fn(&Bounds) -> bool, visit: &mut impl FnMut(&T)) {
        if near(&self.nodes[node.0]) {
            match children(node) {
                Some(halves) => halves.into_iter().for_each(|half| self.search(half, near, visit)),
                None => node.1.iter().filter(|item| near(&item.0)).for_each(|item| visit(&item.1)),
            }
        }
    }

    /// Visits each pair of items whose boxes meet.
    pub fn pairs(&self, mut visit: impl FnMut(&T, &T)) {
        self.within((1, &self.items), &mut visit);
    }

    /// Visits each ordered pair whose boxes meet once the second is moved by `shift`.
    pub fn shifted_pairs(&self, shift: Vec3, mut visit: impl FnMut(&T, &T)) {
        self.across((1, &self.items), (1, &self.items), shift, &mut visit);
    }

    fn within(&self, node: Node<T>, visit: &mut impl FnMut(&T, &T)) {
        if let Some([left, right]) = children(node) {
            self.within(left, visit);
            self.within(right, visit);
            self.across(left, right, Vec3::zeros(), visit);
        } else {
            for (index, (bounds, item)) in node.1.iter().enumerate() {
                let others = node.1[..index].iter().filter(|other| other.0.meets(bounds));
                others.for_each(|other| visit(item, &other.1));
            }
        }
    }

    fn across(&self, one: Node<T>, other: Node<T>, shift: Vec3, visit: &mut impl FnMut(&T, &T)) {
        if !self.nodes[one.0].meets(&self.nodes[other.0].moved(shift)) {
            return;
        }
        match (children(one).filter(|_| one.1.len() >= other.1.len()), children(other)) {
            (Some(halves), _) => {
                halves.into_iter().for_each(|half| self.across(half, other, shift, visit))
            }
            (_, Some(halves)) => {
                halves.into_iter().for_each(|half| self.across(one, half, shift, visit))
            }
            _ => {
                for (bounds, second) in other.1 {
                    let bounds = bounds.moved(shift);
                    let firsts = one.1.iter().filter(|first| first.0.meets(&bounds));
                    firsts.for_each(|first| visit(&first.1, second));
                }
            }
        }
    }
}

fn children<T>((node, items): Node<T>) -> Option<[Node<T>; 2]> {
    let (left, right) = items.split_at(items.len() / 2);
    (items.len() > LEAF).then_some([(2 * node, left), (2 * node + 1, right)])
}

/// Splits `items` at the median of the longer side, all the way down.
fn split<T>(nodes: &mut [Bounds], node: usize, items: &mut [(Bounds, T)]) {
    let all = items.iter().fold(Bounds::EMPTY, |all, item| all.with(&item.0));
    nodes[node] = all;
    if items.len() > LEAF {
        // What has no end along z is not told apart by it.
        let side = |axis: usize| {
            Some(all.high[axis] - all.low[axis]).filter(|side| side.is_finite()).unwrap_or(0.0)
        };
        let axis =
            (1..3).fold(0, |longest, axis| if side(axis) > side(longest) { axis } else { longest });
        let centre = |item: &(Bounds, T)| item.0.low[axis] + item.0.high[axis];
        let half = items.len() / 2;
        items.select_nth_unstable_by(half, |a, b| centre(a).total_cmp(&centre(b)));
        let (left, right) = items.split_at_mut(half);
        split(nodes, 2 * node, left);
        split(nodes, 2 * node + 1, right);
    }
}
