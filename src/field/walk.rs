//! Walking the tree: each group lists what acts on it, then sums that list at each of its bodies.
//! In a plane, what is far from the group is summed at eight points only, and interpolated.

use pulp::Arch;

use super::direct;
use super::lanes::Lanes;
use super::law::{Body, Law, Pole};
use super::patch::{self, NODES, Patch};
use super::single::{Frame, LEAST_THETA, SingleSum, Sources};
use super::sum::{Quantity, Sum};
use super::tree::{Cell, Tree};
use crate::math::{leading, level, min};
use crate::threads::ThreadPool;

/// The groups that a thread takes at a time.
const BATCH: usize = 16;

/// What acts on one group.
#[derive(Default)]
#[repr(align(128))] // Each thread fills its own, and they must not share a cache line.
pub(super) struct Interactions<const D: usize> {
    far: Vec<Pole<D>>,
    poles: Vec<Pole<D>>,
    bodies: Vec<Body<D>>,
    single: Sources<D>,
    /// The targets that single precision cannot do.
    crowded: Vec<usize>,
}

/// One pass over a built tree.
pub(super) struct Walk<'a, const D: usize> {
    pub arch: Arch,
    pub law: Law,
    pub theta: f64,
    pub quantity: Quantity,
    pub tree: &'a Tree<D>,
    /// That of the tree.
    pub scale: [f64; 2],
    /// In the tree's order.
    pub bodies: &'a [Body<D>],
}

impl<const D: usize> Walk<'_, D> {
    /// Fills `results`, one for each body. Each thread uses one of `lists`.
    pub fn run(
        &self,
        pool: &ThreadPool,
        lists: &mut [Interactions<D>],
        mut results: &mut [[f64; D]],
    ) {
        let batches = self.tree.branches.iter().flat_map(|branch| {
            branch.groups.chunks(BATCH).map(move |groups| (&branch.cells, groups))
        });
        let jobs = batches.map(|(cells, groups)| {
            let count = groups.iter().map(|&group| cells[group].bodies.len()).sum();
            (cells, groups, take(&mut results, count))
        });
        pool.share(lists, jobs, |list, (cells, groups, mut results)| {
            for group in groups.iter().map(|&group| &cells[group]) {
                self.group(group, list, take(&mut results, group.bodies.len()));
            }
        });
    }

    fn group(&self, group: &Cell<D>, list: &mut Interactions<D>, results: &mut [[f64; D]]) {
        let targets = &self.bodies[group.bodies.clone()];
        self.list_others(group, list);
        if self.quantity == Quantity::Field && !group.bounds.is_point() {
            list.bodies.extend_from_slice(targets);
        }
        let is_rough = self.quantity == Quantity::Field
            && self.theta >= LEAST_THETA
            && !group.bounds.is_point();
        let frame = Frame::of(&group.bounds, &self.law, self.scale).filter(|_| is_rough);
        let Interactions { far, poles, bodies, single, crowded } = list;
        let mut sum = |sources @ (poles, bodies), targets: &[Body<D>], results: &mut [[f64; D]]| {
            let Some(frame) = frame else { return self.sum(sources, targets, results) };
            let (law, buffers) = (self.law, &mut *single);
            self.arch.dispatch(SingleSum {
                law,
                frame,
                poles,
                bodies,
                targets,
                results,
                buffers,
                crowded,
            });
            for place in crowded.drain(..) {
                self.sum(sources, &targets[place..=place], &mut results[place..=place]);
            }
        };
        sum((&poles[..], &bodies[..]), targets, results);
        if !far.is_empty() {
            let nodes = patch::nodes(&group.bounds.along())
                .map(|node| Body { position: leading(level(node)), ..targets[0] });
            let mut values = [[0.0; D]; NODES];
            sum((&far[..], &[]), &nodes, &mut values);
            self.add_far(values, group, results);
        }
        if self.quantity == Quantity::Energy {
            for (result, target) in results.iter_mut().zip(targets) {
                result[0] *= 0.5 * target.strength;
            }
            results[0][0] += self.energy_within(group, targets);
        }
    }

    fn sum(
        &self,
        (poles, bodies): (&[Pole<D>], &[Body<D>]),
        targets: &[Body<D>],
        results: &mut [[f64; D]],
    ) {
        let Self { law, quantity, .. } = *self;
        self.arch.dispatch(Sum { law, quantity, poles, bodies, targets, results });
    }

    /// Adds the field of the far poles, which has these `values` at the group's nodes.
    fn add_far(&self, values: [[f64; D]; NODES], group: &Cell<D>, results: &mut [[f64; D]]) {
        let targets = &self.bodies[group.bodies.clone()];
        let [x, y] = [0, 1].map(|axis| Patch::through(values.map(|value| value[axis])));
        for (result, target) in results.iter_mut().zip(targets) {
            let place = group.bounds.local(target.position);
            result[0] += x.at(place);
            result[1] += y.at(place);
        }
    }

    /// A test of whether a pole, at some squared distance, may be interpolated over `group`: that must err
    /// no more than the pole's own series does. So one that is nearly a point, such as a sun's, never is.
    #[inline]
    fn far_from(&self, group: &Cell<D>) -> impl Fn(&Pole<D>, f64) -> bool {
        // A few bodies cost less than the nodes would.
        let size = if D == 2 && group.bodies.len() > NODES {
            group.bounds.longest()
        } else {
            f64::INFINITY
        };
        let far = 0.5 * self.law.n() * size / min(self.theta, 1.0);
        move |pole, squared| (squared > far * far) & (pole.trace() > size * size / 16.0)
    }

    /// Lists everything outside `group`.
    fn list_others(&self, group: &Cell<D>, list: &mut Interactions<D>) {
        let silent_squared = self.law.silent * self.law.silent;
        let is_far = self.far_from(group);
        list.far.clear();
        list.poles.clear();
        list.bodies.clear();
        for branch in &self.tree.branches {
            let mut index = 0;
            while let Some(cell) = branch.cells.get(index) {
                let (mut step, squared) =
                    (cell.span, group.bounds.nearest_squared(cell.pole.centre));
                if cell.bodies.contains(&group.bodies.start) {
                    step = if cell.bodies == group.bodies { cell.span } else { 1 };
                } else if squared > cell.opening_squared {
                    if is_far(&cell.pole, squared) { &mut list.far } else { &mut list.poles }
                        .push(cell.pole);
                } else if group.bounds.farthest_squared(&cell.bounds) < silent_squared {
                    // Wholly inside the cut-off, where the potential is level, its shape is nothing.
                    list.poles.push(Pole { spread: [0.0; D], skew: [0.0; D], ..cell.pole });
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
    fn energy_within(&self, group: &Cell<D>, bodies: &[Body<D>]) -> f64 {
        if !group.bounds.is_point() {
            return direct::energy(&self.law, bodies);
        }
        let potential = self.law.potential([Lanes::one(0.0); D]).get();
        let (mut before, mut energy) = (0.0, 0.0);
        for body in bodies {
            energy += body.strength * (before * potential);
            before += body.strength;
        }
        energy
    }
}

/// Splits the first `count` results off.
fn take<'a, const D: usize>(results: &mut &'a mut [[f64; D]], count: usize) -> &'a mut [[f64; D]] {
    results.split_off_mut(..count).expect("the groups cover each body once")
}
