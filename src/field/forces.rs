//! The force pass: every force of a field, by whichever method suits the number of bodies.

use pulp::Arch;

use super::direct::{self, Direct};
use super::law::{Body, FARTHEST, Falloff, Law};
use super::sum::{Quantity, Sum};
use super::tree::Tree;
use super::walk::{Interactions, Walk};
use crate::math::{Vec3, ZERO, leading};
use crate::model::{Ball, Field, Space};
use crate::threads::ThreadPool;

/// A force among this many bodies or fewer is summed exactly whatever θ, as a tree saves no time.
pub const DIRECT_LIMIT: usize = 512;

/// Fewer bodies than this do not repay waking other threads.
const THREADED_FROM: usize = 2048;

/// A body as the pair forces see it. With a strength of zero it neither exerts nor feels that force.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Source {
    /// Metres. Its z counts only in a volume.
    pub position: Vec3,
    /// Its inertial mass: positive, and infinite for a body that nothing moves. Kilograms.
    pub inertia: f64,
    /// Its gravitational mass, which for a test particle is [`Ball::TEST_MASS`]. Kilograms.
    pub mass: f64,
    /// Its charge. Coulombs.
    pub charge: f64,
    /// Its magnetic moment along z. A·m².
    pub moment: f64,
}

/// One of a field's pair forces.
pub(super) struct Force {
    pub law: Law,
    /// Positive if like signs repel.
    pub constant: f64,
    pub strength: fn(&Source) -> f64,
}

impl Force {
    #[inline(always)]
    pub fn each_of(field: &Field, mut visit: impl FnMut(Self)) {
        let mut visit = |force: &Option<_>, falloff, sign: f64, strength| {
            if let Some(force) = force {
                let law = Law::new(falloff, force);
                visit(Self { law, constant: sign * force.constant, strength });
            }
        };
        visit(&field.gravity, Falloff::InverseSquare, -1.0, |source| source.mass);
        visit(&field.coulomb, Falloff::InverseSquare, 1.0, |source| source.charge);
        visit(&field.magnetic, Falloff::InverseFourth, 1.0, |source| source.moment);
    }

    /// Adds to the acceleration of each of `bodies` that of the field it lies in.
    #[inline]
    fn accelerate<const D: usize>(
        &self,
        sources: &[Source],
        bodies: &[Body<D>],
        fields: impl Iterator<Item = [f64; D]>,
        accelerations: &mut [Vec3],
    ) {
        for (body, field) in bodies.iter().zip(fields) {
            let response = self.constant * (body.strength / sources[body.index].inertia);
            (0..D).for_each(|axis| accelerations[body.index][axis] += response * field[axis]);
        }
    }
}

/// Works out pair forces. It keeps only threads and spare memory between calls, so every result
/// depends on that call's arguments alone. A clone shares the threads and copies no memory.
#[derive(Default)]
pub struct Forces {
    pub(super) arch: Arch,
    pool: ThreadPool,
    pub(super) flat: Crowd<2>,
    pub(super) deep: Crowd<3>,
}

/// The bodies that take part in the force at hand, along `D` axes, and the memory for summing it.
#[derive(Default)]
pub(super) struct Crowd<const D: usize> {
    pub bodies: Vec<Body<D>>,
    /// Test particles that only feel it. Beside a tree there are none, as they are then among its bodies.
    pub tracers: Vec<Body<D>>,
    direct: Direct,
    tree: Tree<D>,
    lists: Vec<Interactions<D>>,
    results: Vec<[f64; D]>,
}

/// What a force is worked out with.
#[derive(Clone, Copy)]
struct Task<'a> {
    arch: Arch,
    pool: &'a ThreadPool,
    force: &'a Force,
    theta: f64,
    sources: &'a [Source],
}

impl Clone for Forces {
    fn clone(&self) -> Self {
        Self { arch: self.arch, pool: self.pool.clone(), ..Self::default() }
    }
}

impl Forces {
    /// Uses up to `threads` threads, started when first needed. Without the `threads` feature, and
    /// by default, it uses the caller's alone.
    pub fn new(threads: usize) -> Self {
        Self { pool: ThreadPool::new(threads), ..Self::default() }
    }

    /// Does every job, in any order, on the threads of the force pass.
    pub fn share<Job>(&self, jobs: impl Iterator<Item = Job> + Send, work: impl Fn(Job) + Sync) {
        self.pool.share(&mut vec![(); self.pool.threads()], jobs, |(), job| work(job));
    }

    /// Fills `accelerations` with that of each source by all the others. The uniform field is not included.
    pub fn accelerate(
        &mut self,
        (field, space): (&Field, Space),
        sources: &[Source],
        accelerations: &mut Vec<Vec3>,
    ) {
        accelerations.clear();
        accelerations.resize(sources.len(), ZERO);
        Force::each_of(field, |force| {
            let task = Task {
                arch: self.arch,
                pool: &self.pool,
                force: &force,
                theta: field.theta,
                sources,
            };
            if space.is_volume() {
                self.deep.accelerate(task, accelerations)
            } else {
                self.flat.accelerate(task, accelerations)
            }
        });
    }

    /// The potential energy of all pairs, zero at infinite separation and level inside the cut-off.
    /// It is exact whenever the accelerations are.
    pub fn potential_energy(&mut self, (field, space): (&Field, Space), sources: &[Source]) -> f64 {
        let mut total = 0.0;
        Force::each_of(field, |force| {
            let task = Task {
                arch: self.arch,
                pool: &self.pool,
                force: &force,
                theta: field.theta,
                sources,
            };
            total += force.constant
                * if space.is_volume() { self.deep.energy(task) } else { self.flat.energy(task) };
        });
        total
    }

    /// The cells, parents first, of the last tree that [`accelerate`](Self::accelerate) would build.
    #[cfg(any(test, feature = "window"))]
    pub fn cells(
        &mut self,
        (field, space): (&Field, Space),
        sources: &[Source],
    ) -> Vec<crate::math::boxes::Bounds<3>> {
        let mut cells = Vec::new();
        Force::each_of(field, |force| {
            let task = Task {
                arch: self.arch,
                pool: &self.pool,
                force: &force,
                theta: field.theta,
                sources,
            };
            let own = if space.is_volume() { self.deep.cells(task) } else { self.flat.cells(task) };
            cells = own.unwrap_or(std::mem::take(&mut cells));
        });
        cells
    }
}

impl<const D: usize> Crowd<D> {
    /// Lists the sources that take part in `force`.
    #[inline]
    pub fn gather(&mut self, force: &Force, sources: &[Source]) {
        self.bodies.clear();
        self.tracers.clear();
        for (index, source) in sources.iter().enumerate() {
            let (position, strength) = (leading::<D>(source.position), (force.strength)(source));
            if strength != 0.0 && position.iter().all(|part| part.abs() <= FARTHEST) {
                let list =
                    if strength == Ball::TEST_MASS { &mut self.tracers } else { &mut self.bodies };
                list.push(Body { position, strength, index });
            }
        }
        if self.bodies.len() > DIRECT_LIMIT {
            self.bodies.append(&mut self.tracers);
        }
    }

    /// Gathers for a task, and returns whether that needs a tree.
    #[inline]
    fn begin(&mut self, task: Task) -> bool {
        self.gather(task.force, task.sources);
        task.theta > 0.0 && self.bodies.len() > DIRECT_LIMIT
    }

    fn accelerate(
        &mut self,
        task @ Task { arch, force, sources, .. }: Task,
        accelerations: &mut [Vec3],
    ) {
        if self.begin(task) {
            self.walk(task, Quantity::Field);
            return force.accelerate(
                sources,
                &self.bodies,
                self.results.iter().copied(),
                accelerations,
            );
        }
        let Self { bodies, tracers, direct, results, .. } = self;
        force.accelerate(sources, bodies, direct.fields(arch, &force.law, bodies), accelerations);
        if !tracers.is_empty() {
            results.resize(tracers.len(), [0.0; D]);
            let (law, quantity) = (force.law, Quantity::Field);
            arch.dispatch(Sum { law, quantity, poles: &[], bodies, targets: tracers, results });
            force.accelerate(sources, tracers, results.iter().copied(), accelerations);
        }
    }

    /// Without the force's constant.
    fn energy(&mut self, task: Task) -> f64 {
        if !self.begin(task) {
            return direct::energy(&task.force.law, &self.bodies);
        }
        self.walk(task, Quantity::Energy);
        self.results.iter().map(|share| share[0]).sum()
    }

    /// Those of a flat tree have no height.
    #[cfg(any(test, feature = "window"))]
    fn cells(&mut self, task: Task) -> Option<Vec<crate::math::boxes::Bounds<3>>> {
        use crate::math::{boxes::Bounds, padded};
        self.begin(task).then(|| {
            self.tree.build(task.pool, &task.force.law, task.theta, &mut self.bodies);
            let all =
                self.tree.branches.iter().flat_map(|branch| &branch.cells).map(|cell| cell.bounds);
            all.map(|Bounds { low, high }| Bounds {
                low: padded(&low).into(),
                high: padded(&high).into(),
            })
            .collect()
        })
    }

    /// Sorts the bodies into a tree, and leaves a result for each.
    fn walk(
        &mut self,
        Task { arch, pool, force: &Force { law, .. }, theta, .. }: Task,
        quantity: Quantity,
    ) {
        let alone = ThreadPool::default();
        self.lists.resize_with(pool.threads(), Interactions::default);
        let pool = if self.bodies.len() < THREADED_FROM { &alone } else { pool };
        self.tree.build(pool, &law, theta, &mut self.bodies);
        self.results.resize(self.bodies.len(), [0.0; D]);
        let walk = Walk {
            arch,
            law,
            theta,
            quantity,
            tree: &self.tree,
            scale: self.tree.scale(),
            bodies: &self.bodies,
        };
        walk.run(pool, &mut self.lists, &mut self.results);
    }
}
