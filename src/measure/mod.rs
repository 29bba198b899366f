//! Measurements of a whole world over time: energies, momenta, pressure, stress and the rate of
//! collisions. Also the details of events, paths without their wraps, and the radial distribution.
//!
//! ```
//! use carom::measure::Meter;
//! use carom::{Simulation, World};
//!
//! let mut sim = Simulation::new(&World::load("break")?);
//! let (mut meter, mut samples) = (Meter::new(&sim, 0.5)?, Vec::new());
//! while let Some(event) = sim.step()? {
//!     samples.extend(meter.observe(&sim, &event)?);
//! }
//! samples.extend(meter.finish(&sim)?);
//! assert!(samples[1].energy() < samples[0].energy());
//! # Ok::<(), carom::Error>(())
//! ```

mod details;
mod interval;
mod meter;
mod structure;
mod unwrapping;
mod walls;

pub use details::{Details, Touch, Witness};
pub use meter::Meter;
pub use structure::RadialDistribution;
pub use unwrapping::Unwrapper;
pub use walls::WallLoad;

use crate::audit::Census;
use crate::engine::Simulation;
use crate::math::{Vec3, ZERO};

/// Sums over the balls in play at one instant, and rates over the interval before it. Units are SI.
#[derive(Clone, Copy, Debug, Default, PartialEq, serde::Serialize, serde::Deserialize)]
#[non_exhaustive]
pub struct Measurement {
    /// When it was taken.
    pub time: f64,
    /// How many balls are in play.
    pub balls: usize,
    /// The energy of their centres' motion.
    pub kinetic: f64,
    /// The energy of their spin.
    pub spin: f64,
    /// The energy of height, of the uniform field (from the origin, and not along a periodic axis), of pair
    /// forces, of bonds and of soft contacts.
    pub potential: f64,
    /// The heat that they hold above absolute zero, in a world where temperatures change. Otherwise zero.
    pub heat: f64,
    /// Their momentum.
    pub momentum: Vec3,
    /// About the vertical through the origin, spin included.
    pub angular_momentum: f64,
    /// The mean force on a unit length in N/m, or in three dimensions on a unit area in Pa: from impacts on the
    /// sides of the box, or in one that is periodic along every axis from the virial. `None` in open space, and at the start.
    pub pressure: Option<f64>,
    /// The impacts with other balls that a ball had each second, on average. `None` at the start.
    pub collision_rate: Option<f64>,
    /// The xx, yy and xy parts of the mean stress in the box, in the units of pressure. Compression is positive, so that the first
    /// two are the pressure in a fluid. `None` in open space, at the start, and while rigid balls rest on each other.
    #[serde(default)]
    pub stress: Option<[f64; 3]>,
    /// In three dimensions, its zz, xz and yz parts.
    #[serde(default)]
    pub stress_z: Option<[f64; 3]>,
}

/// A measurement, with the load on each wall that can move.
#[derive(Clone, Debug, PartialEq, serde::Serialize, serde::Deserialize)]
#[non_exhaustive]
pub struct Reading {
    /// Of the balls.
    pub measurement: Measurement,
    /// In the order of the world's obstacles.
    pub walls: Vec<WallLoad>,
}

impl Measurement {
    /// The simulation's present. It has no interval, and so no rates.
    pub fn of(sim: &Simulation) -> Self {
        Self::at(&census(sim), sim.time())
    }

    /// Kinetic, spin and potential energy together.
    pub fn energy(&self) -> f64 {
        self.kinetic + self.spin + self.potential
    }

    pub(crate) fn at(census: &Census, time: f64) -> Self {
        let world = &census.world;
        let (space, uniform) = (world.space(), world.field.map_or(ZERO, |field| field.uniform));
        let uniform =
            space.along_axes(uniform).zip_map(&space.periods().into(), |pull, period: f64| {
                if period.is_finite() { 0.0 } else { pull }
            });
        let mut sum = Self { time, potential: census.mutual_energy(time), ..Self::default() };
        let heats = world.sandbox.heats();
        for index in census.in_play() {
            let (ball, motion) = (&census.balls[index], census.segments[index].at(time));
            let (position, momentum) =
                (world.space().wrap(motion.position), motion.velocity * ball.mass);
            let height = if world.space().has_slate() { position.z - ball.radius } else { 0.0 };
            sum.balls += 1;
            sum.kinetic += 0.5 * momentum.dot(&motion.velocity);
            sum.spin += 0.5 * ball.inertia() * motion.spin.norm_squared();
            sum.potential += ball.mass * (ball.physics.gravity * height - uniform.dot(&position));
            sum.heat += if heats { ball.heat_capacity() * ball.temperature } else { 0.0 };
            sum.momentum += momentum;
            sum.angular_momentum += position.cross(&momentum).z + ball.inertia() * motion.spin.z;
        }
        sum
    }
}

/// A reading as a row of a table, as `--measure` and Python give it.
#[cfg(any(feature = "cli", feature = "python"))]
impl Reading {
    /// The simulation's present.
    #[cfg(feature = "python")]
    pub(crate) fn of(sim: &Simulation) -> Self {
        let walls = walls::Walls::new(sim.view().drives, &Default::default(), 0.0).measure(
            &sim.world().obstacles,
            sim.time(),
            0.0,
        );
        Self { measurement: Measurement::of(sim), walls }
    }

    pub(crate) fn columns(world: &crate::World) -> Vec<String> {
        let always = "time balls kinetic spin potential energy heat px py pz angular_momentum pressure collision_rate stress_xx stress_yy stress_xy";
        let upward = ["stress_zz", "stress_xz", "stress_yz"]
            .into_iter()
            .filter(|_| world.space().is_volume());
        let walls = world.obstacles.movable.iter().flat_map(|&(index, _)| {
            let id = world.obstacles.list[index as usize].name(index as usize);
            ["x", "y", "z", "fx", "fy", "fz", "work"].map(|part| format!("wall_{id}_{part}"))
        });
        always.split(' ').chain(upward).map(String::from).chain(walls).collect()
    }

    /// Every number, with NaN for a rate that it lacks.
    pub(crate) fn row(&self, world: &crate::World) -> Vec<f64> {
        let own = &self.measurement;
        let mut row = vec![
            own.time,
            own.balls as f64,
            own.kinetic,
            own.spin,
            own.potential,
            own.energy(),
            own.heat,
        ];
        row.extend(own.momentum.iter().chain([&own.angular_momentum]));
        row.extend([own.pressure, own.collision_rate].map(|rate| rate.unwrap_or(f64::NAN)));
        let stresses = [own.stress, own.stress_z].into_iter().take(world.space().axes() - 1);
        row.extend(stresses.flat_map(|parts| parts.unwrap_or([f64::NAN; 3])));
        for WallLoad { offset, force, work, .. } in &self.walls {
            row.extend(offset.iter().chain(&force.unwrap_or(Vec3::repeat(f64::NAN))).chain([work]));
        }
        row
    }
}

fn census(sim: &Simulation) -> Census {
    let snapped = sim.save().ticker.snapped;
    Census { snapped, ..Census::new(sim.world(), sim.balls(), sim.segments()) }
}
