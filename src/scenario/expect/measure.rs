//! The numbers that expectations are about.

use crate::engine::Simulation;
use crate::math::{Vec3, ZERO, max};
use crate::model::{BallState, EventKind, Space, named};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Vector {
    Position,
    Velocity,
    Spin,
    /// Of many balls together.
    Momentum,
    /// The centre of mass of many balls.
    Centre,
}

#[derive(Clone, Debug)]
pub enum Measure {
    Component(Vector, usize),
    Direction(Vector),
    Speed,
    Distance,
    Temperature,
    Time,
    Energy,
    InPlay,
    Spread,
    MeanTemperature,
    Count(Vec<EventKind>),
}

impl Measure {
    /// Of the balls with the indices that `members` gives, all in play. `None` for a measure of one ball.
    pub fn of_many<I: Iterator<Item = usize>>(
        &self,
        sim: &Simulation,
        members: impl Fn() -> I,
    ) -> Option<f64> {
        let sum = |of: &dyn Fn(&BallState) -> f64| {
            let balls = members().filter_map(|index| sim.view().ball(index));
            balls.map(|ball| ball.mass * of(&ball)).sum::<f64>()
        };
        let mean = |of: &dyn Fn(&BallState) -> f64| sum(of) / sum(&|_| 1.0);
        Some(match self {
            Self::Time => sim.time(),
            Self::Energy => members().fold(0.0, |sum, index| {
                sum + sim.balls()[index].energy(&sim.segments().of(index).at(sim.time()))
            }),
            Self::InPlay => members().count() as f64,
            Self::Count(kinds) => kinds.iter().map(|&kind| sim.counts().of(kind) as f64).sum(),
            Self::Component(Vector::Momentum, axis) => sum(&|ball| ball.velocity[*axis]),
            Self::Component(Vector::Centre, axis) => mean(&|ball| ball.position[*axis]),
            Self::Spread => {
                let centre = Vec3::from([0, 1, 2].map(|axis| mean(&|ball| ball.position[axis])));
                mean(&|ball| sim.world().space().along_axes(ball.position - centre).norm_squared())
                    .sqrt()
            }
            Self::MeanTemperature => mean(&|ball| ball.temperature),
            Self::Component(..)
            | Self::Direction(_)
            | Self::Speed
            | Self::Distance
            | Self::Temperature => return None,
        })
    }

    pub fn of_ball(&self, ball: &BallState, origin: Option<&BallState>, space: Space) -> f64 {
        let relative =
            |vector: Vector| vector.of(ball) - origin.map_or(ZERO, |origin| vector.of(origin));
        match *self {
            Self::Component(vector, axis) => relative(vector)[axis],
            Self::Direction(vector) => libm::atan2(relative(vector).y, relative(vector).x),
            Self::Distance => space.along_axes(relative(Vector::Position)).norm(),
            Self::Temperature => ball.temperature,
            _ => relative(Vector::Velocity).norm(),
        }
    }
}

impl Vector {
    fn of(self, ball: &BallState) -> Vec3 {
        match self {
            Self::Position | Self::Centre => ball.position,
            Self::Velocity => ball.velocity,
            Self::Spin => ball.spin,
            Self::Momentum => ball.velocity * ball.mass,
        }
    }
}

named! {
    /// A sum that a closed world keeps.
    Conserved {
        /// Of motion, spin and height, of the uniform field, pair forces, bonds and soft contacts, and heat.
        Energy = "energy",
        /// In the plane, or in three dimensions.
        Momentum = "momentum",
        /// About the vertical through the origin, or in three dimensions about every axis. Spin is included.
        AngularMomentum = "angular_momentum",
        Mass = "mass",
        Charge = "charge",
    }
}

impl Conserved {
    /// Its change from `start` to `now`, as a share of the summed sizes of its parts.
    pub fn drift(self, start: &Simulation, now: &Simulation) -> f64 {
        let ((before, first), (after, second)) = (self.total(start), self.total(now));
        let change = (after - before).norm();
        if change == 0.0 { 0.0 } else { change / max(first, second) }
    }

    /// The sum, and the sum of the sizes of its parts. Heat has no natural zero, and so no size.
    fn total(self, sim: &Simulation) -> (Vec3, f64) {
        let potential = if let Self::Energy = self { sim.potential_energy() } else { 0.0 };
        let (mut sum, mut size) = (Vec3::x() * potential, potential.abs());
        for (ball, segment) in sim
            .balls()
            .iter()
            .zip(sim.segments().iter())
            .filter(|(_, segment)| segment.state.in_play())
        {
            let motion = segment.at(sim.time());
            let part = match self {
                Self::Energy => Vec3::x() * ball.energy(&motion),
                Self::Momentum => sim.world().space().along_axes(motion.velocity) * ball.mass,
                Self::AngularMomentum => {
                    let own = ball.mass * motion.position.cross(&motion.velocity)
                        + ball.inertia() * motion.spin;
                    if sim.world().space().is_volume() { own } else { Vec3::x() * own.z }
                }
                Self::Mass => Vec3::x() * ball.mass,
                Self::Charge => Vec3::x() * ball.charge,
            };
            (sum, size) = (sum + part, size + part.norm());
            if let (Self::Energy, Some(thermal)) = (self, sim.world().thermal()) {
                sum.x += ball.heat_capacity() * (ball.temperature - thermal.ambient);
            }
        }
        (sum, size)
    }
}
