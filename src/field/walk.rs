//! Walking the quadtree: each group lists what acts on it, then sums that list at each of its bodies.

use pulp::{Arch, Simd, WithSimd};

use super::crew::Crew;
use super::direct;
use super::lanes::{Lanes, WIDEST};
use super::law::{Body, Law, Pole};
use super::tree::{Cell, Tree};

/// The groups that a thread takes at a time.
const BATCH: usize = 16;

/// What a walk works out for each body.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Quantity {
    Field,
    /// Its share of the potential energy, in the first component.
    Energy,
}

/// What acts on one group.
#[derive(Default)]
#[repr(align(128))] // Each thread fills its own, and they must not share a cache line.
pub(super) struct Interactions {
    poles: Vec<Pole>,
    bodies: Vec<Body>,
}

/// One pass over a built tree.
pub(super) struct Walk<'a> {
    pub arch: Arch,
    pub law: Law,
    pub quantity: Quantity,
    pub tree: &'a Tree,
    /// In the tree's order.
    pub bodies: &'a [Body],
}

impl Walk<'_> {
    /// Fills `results`, one for each body. Each thread uses one of `lists`.
    pub fn run(&self, crew: &Crew, lists: &mut [Interactions], mut results: &mut [[f64; 2]]) {
        let batches = self.tree.branches.iter().flat_map(|branch| {
            branch.groups.chunks(BATCH).map(move |groups| (&branch.cells, groups))
        });
        let jobs = batches.map(|(cells, groups)| {
            let count = groups.iter().map(|&group| cells[group].bodies.len()).sum();
            (cells, groups, take(&mut results, count))
        });
        crew.share(lists, jobs, |list, (cells, groups, mut results)| {
            for group in groups.iter().map(|&group| &cells[group]) {
                self.group(group, list, take(&mut results, group.bodies.len()));
            }
        });
    }

    fn group(&self, group: &Cell, list: &mut Interactions, results: &mut [[f64; 2]]) {
        let targets = &self.bodies[group.bodies.clone()];
        self.list_others(group, list);
        if self.quantity == Quantity::Field && !group.bounds.is_point() {
            list.bodies.extend_from_slice(targets);
        }
        self.arch.dispatch(Sum { law: self.law, quantity: self.quantity, list, targets, results });
        if self.quantity == Quantity::Energy {
            for (result, target) in results.iter_mut().zip(targets) {
                result[0] *= 0.5 * target.strength;
            }
            results[0][0] += self.energy_within(group, targets);
        }
    }

    /// Lists everything outside `group`.
    fn list_others(&self, group: &Cell, list: &mut Interactions) {
        let silent_squared = self.law.silent * self.law.silent;
        list.poles.clear();
        list.bodies.clear();
        for branch in &self.tree.branches {
            let mut index = 0;
            while let Some(cell) = branch.cells.get(index) {
                let mut step = cell.span;
                if cell.bodies.contains(&group.bodies.start) {
                    step = if cell.bodies == group.bodies { cell.span } else { 1 };
                } else if group.bounds.nearest_squared(cell.pole.centre) > cell.opening_squared {
                    list.poles.push(cell.pole);
                } else if group.bounds.farthest_squared(&cell.bounds) < silent_squared {
                    // Wholly inside the cut-off, where the potential is level, its shape is nothing.
                    list.poles.push(Pole { spread: [0.0; 3], ..cell.pole });
                } else if cell.span == 1 {
                    list.bodies.extend_from_slice(&self.bodies[cell.bodies.clone()]);
                } else {
                    step = 1;
                }
                index += step;
            }
        }
    }

    /// The energy of a group's own pairs. Coincident bodies may be any number, so they are not paired off.
    fn energy_within(&self, group: &Cell, bodies: &[Body]) -> f64 {
        if !group.bounds.is_point() {
            return direct::energy(&self.law, bodies);
        }
        let potential = self.law.potential([Lanes::one(0.0); 2]).get();
        let (mut before, mut energy) = (0.0, 0.0);
        for body in bodies {
            energy += body.strength * (before * potential);
            before += body.strength;
        }
        energy
    }
}

/// Splits the first `count` results off.
fn take<'a>(results: &mut &'a mut [[f64; 2]], count: usize) -> &'a mut [[f64; 2]] {
    results.split_off_mut(..count).expect("the groups cover each body once")
}

/// The field or potential of a list at some targets. Each lane is a target, and takes the list in order.
struct Sum<'a> {
    law: Law,
    quantity: Quantity,
    list: &'a Interactions,
    targets: &'a [Body],
    results: &'a mut [[f64; 2]],
}

impl Sum<'_> {
    #[inline(always)]
    fn field<S: Simd, const K: usize>(&self, x: Lanes<S, K>, y: Lanes<S, K>) -> [Lanes<S, K>; 2] {
        let mut sum = [x.all(0.0); 2];
        for pole in &self.list.poles {
            let field = self.law.pole_field(pole, [x - pole.centre[0], y - pole.centre[1]]);
            sum = [sum[0] + field[0], sum[1] + field[1]];
        }
        for body in &self.list.bodies {
            let d = [x - body.position[0], y - body.position[1]];
            let factor = self.law.field_factor(d) * body.strength;
            sum = [sum[0] + d[0] * factor, sum[1] + d[1] * factor];
        }
        sum
    }

    #[inline(always)]
    fn potential<S: Simd, const K: usize>(&self, x: Lanes<S, K>, y: Lanes<S, K>) -> Lanes<S, K> {
        let mut sum = x.all(0.0);
        for pole in &self.list.poles {
            sum = sum + self.law.pole_potential(pole, [x - pole.centre[0], y - pole.centre[1]]);
        }
        for body in &self.list.bodies {
            let d = [x - body.position[0], y - body.position[1]];
            sum = sum + self.law.potential(d) * body.strength;
        }
        sum
    }
}

impl Sum<'_> {
    /// Does the targets from `first` on that fit in `K` registers. Returns how many lanes those have.
    #[inline(always)]
    fn some<S: Simd, const K: usize>(&mut self, simd: S, first: usize) -> usize {
        let targets = &self.targets[first..self.targets.len().min(first + K * S::F64_LANES)];
        // Spare lanes repeat the first target, and are thrown away.
        let [mut xs, mut ys] = targets[0].position.map(|value| [value; 2 * WIDEST]);
        for (lane, target) in targets.iter().enumerate() {
            [xs[lane], ys[lane]] = target.position;
        }
        let (x, y) = (Lanes::<S, K>::load(simd, &xs, 0), Lanes::load(simd, &ys, 0));
        let sum = match self.quantity {
            Quantity::Field => self.field(x, y),
            Quantity::Energy => [self.potential(x, y), x.all(0.0)],
        };
        sum[0].store(&mut xs, 0);
        sum[1].store(&mut ys, 0);
        for lane in 0..targets.len() {
            self.results[first + lane] = [xs[lane], ys[lane]];
        }
        K * S::F64_LANES
    }
}

impl WithSimd for Sum<'_> {
    type Output = ();

    #[inline(always)]
    fn with_simd<S: Simd>(mut self, simd: S) {
        let mut done = 0;
        while done < self.targets.len() {
            done += if self.targets.len() - done > S::F64_LANES {
                self.some::<S, 2>(simd, done)
            } else {
                self.some::<S, 1>(simd, done)
            };
        }
    }
}
