//! How walls move, and the energy that walls, heat and growth supply.

use std::f64::consts::TAU;

use serde::{Deserialize, Serialize};

use super::check::Checked;
use super::key::Declared;
use super::{Command, Event, EventKind, Obstacles, Partner, Period, Solid, Space, Table, declare};
use crate::math::boxes::Bounds;
use crate::math::{Vec3, ZERO};

declare! {
    /// How a wall moves, in SI units. After `t` seconds it has gone
    /// `velocity·t + amplitude·(sin(2π·frequency·t + phase) − sin(phase))`.
    #[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
    #[non_exhaustive]
    pub struct WallMotion {
        /// Its steady velocity.
        pub velocity: Vec3 = signed(D::SPEED),
        /// How far it swings to either side.
        pub amplitude: Vec3 = signed(D::LENGTH).needs("frequency"),
        /// Swings in a second.
        pub frequency: f64 = amount(D::RATE).needs("amplitude"),
        /// Where in its swing it begins. At 0 it is in the middle, and at -90 deg at the end opposite to `amplitude`.
        pub phase: f64 = of(D::ANGLE).within(-1e6, 1e6, "an angle in radians").needs("amplitude"),
    }

    /// Andersen's thermostat: now and then a ball takes a new velocity from Maxwell's distribution.
    #[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
    #[non_exhaustive]
    pub struct Thermostat {
        /// The temperature times Boltzmann's constant, in place of `temperature`.
        pub kt: f64 = positive(D::ENERGY),
        /// How often each ball takes one, on average.
        pub rate: f64 = positive(D::RATE).required(),
    }
}

impl Thermostat {
    /// Boltzmann's constant, in J/K. It is exact.
    pub const BOLTZMANN: f64 = 1.380_649e-23;

    /// One at `kt` joules, which acts on each ball `rate` times a second.
    pub fn new(kt: f64, rate: f64) -> Self {
        Self { kt, rate }
    }
}

impl WallMotion {
    /// At a steady velocity.
    pub fn steady(velocity: impl Into<Vec3>) -> Self {
        Self { velocity: velocity.into(), ..Self::default() }
    }

    /// To and fro, `frequency` times a second.
    pub fn oscillating(amplitude: impl Into<Vec3>, frequency: f64) -> Self {
        Self { amplitude: amplitude.into(), frequency, ..Self::default() }
    }

    /// The radians a second of its swing; zero if it has none.
    #[inline]
    pub(crate) fn angular_frequency(&self) -> f64 {
        if self.amplitude == ZERO { 0.0 } else { TAU * self.frequency }
    }

    #[inline]
    pub(crate) fn is_still(&self) -> bool {
        self.velocity == ZERO && self.angular_frequency() == 0.0
    }

    /// Its greatest speed, or a little more.
    pub(crate) fn top_speed(&self) -> f64 {
        self.velocity.norm() + self.amplitude.norm() * self.angular_frequency()
    }

    /// Its greatest acceleration.
    pub(crate) fn top_acceleration(&self) -> f64 {
        self.amplitude.norm() * self.angular_frequency() * self.angular_frequency()
    }

    /// Fails if a wall of these `solids`, which has already gone by `offset`, cannot move so in `space`.
    pub(crate) fn check(
        &self,
        solids: impl Iterator<Item = Solid>,
        offset: Vec3,
        space: Space,
    ) -> Checked {
        self.check_ranges().map_err(|(_, message)| ("motion", format!("motion: {message}")))?;
        let fail = |message: &str| Err(("motion", message.into()));
        if !space.is_volume() && (self.velocity.z != 0.0 || self.amplitude.z != 0.0) {
            return fail("a wall moves along z only with profile = \"simple3d\"");
        }
        if self.amplitude != ZERO && self.frequency == 0.0 {
            return fail("a wall with an amplitude needs a frequency above zero");
        }
        let middle = offset - self.amplitude * libm::sin(self.phase);
        let stays = |solid: Solid, period: Period| {
            (0..3).filter(|&axis| solid.repeats(period)[axis].is_finite()).all(|axis| {
                let ([low, high], swing) = (solid.extent(axis), self.amplitude[axis].abs());
                self.velocity[axis] == 0.0
                    && low + middle[axis] >= swing
                    && high + middle[axis] + swing <= period[axis]
            })
        };
        if solids.into_iter().all(|solid| stays(solid, space.periods())) {
            return Ok(());
        }
        fail(
            "this motion takes the wall out of the periodic box; a plane or a `side` can slide along it for ever",
        )
    }
}

/// The course of a wall since its motion was last set.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Drive {
    pub motion: WallMotion,
    pub since: f64,
    /// How far it had gone by then.
    pub origin: Vec3,
}

impl Drive {
    #[inline]
    fn angle(&self, time: f64) -> f64 {
        self.motion.angular_frequency() * (time - self.since) + self.motion.phase
    }

    /// Where the middle of its swing is at `time`, from where the wall began.
    #[inline]
    pub fn middle_at(&self, time: f64) -> Vec3 {
        let steady = self.origin + self.motion.velocity * (time - self.since);
        if self.motion.amplitude == ZERO {
            steady
        } else {
            steady - self.motion.amplitude * libm::sin(self.motion.phase)
        }
    }

    /// How far the wall has gone by `time`.
    #[inline]
    pub fn offset_at(&self, time: f64) -> Vec3 {
        self.middle_at(time) + self.swing_at(time)
    }

    #[inline]
    fn swing_at(&self, time: f64) -> Vec3 {
        if self.motion.amplitude == ZERO {
            ZERO
        } else {
            self.motion.amplitude * libm::sin(self.angle(time))
        }
    }

    #[inline]
    pub fn velocity_at(&self, time: f64) -> Vec3 {
        let (WallMotion { velocity, amplitude, .. }, rate) =
            (self.motion, self.motion.angular_frequency());
        if rate == 0.0 {
            velocity
        } else {
            velocity + amplitude * (rate * libm::cos(self.angle(time)))
        }
    }

    #[inline]
    pub fn acceleration_at(&self, time: f64) -> Vec3 {
        let rate = self.motion.angular_frequency();
        self.swing_at(time) * (-rate * rate)
    }
}

/// The drive of each obstacle that can move, in their order.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Drives(pub Vec<Drive>);

impl Drives {
    /// The greatest speed that any of the walls reaches.
    pub fn top_speed(&self) -> f64 {
        self.0.iter().map(|drive| drive.motion.top_speed()).fold(0.0, f64::max)
    }

    /// At time zero.
    pub fn new(obstacles: &Obstacles) -> Self {
        let motions = obstacles.list.iter().filter_map(|obstacle| obstacle.motion);
        Self(motions.map(|motion| Drive { motion, ..Drive::default() }).collect())
    }

    /// Gives one another `motion` from `time` on.
    pub fn set(&mut self, drive: usize, motion: WallMotion, time: f64) {
        self.0[drive] = Drive { motion, since: time, origin: self.0[drive].offset_at(time) };
    }

    /// Follows an event of a run, and the command behind it.
    pub fn note(&mut self, obstacles: &Obstacles, event: &Event, command: Option<&Command>) {
        let change = match (event.kind, event.partner, command) {
            (EventKind::Stall, Some(Partner::Edge(edge)), _) => {
                let drive = obstacles.edges.get(edge as usize).and_then(|edge| edge.drive);
                drive.map(|drive| (drive as usize, WallMotion::default()))
            }
            (EventKind::Command, _, Some(Command::MoveWall { wall, motion })) => {
                obstacles.drive_named(wall).map(|drive| (drive, *motion))
            }
            _ => None,
        };
        if let Some((drive, motion)) = change {
            self.set(drive, motion, event.time);
        }
    }

    /// Each obstacle that can move, at `time`.
    pub fn states(&self, obstacles: &Obstacles, time: f64) -> Vec<WallState> {
        let state = |(drive, &(index, _)): (&Drive, &(u32, _))| WallState {
            id: obstacles.list[index as usize].name(index as usize),
            offset: drive.offset_at(time),
            velocity: drive.velocity_at(time),
        };
        self.0.iter().zip(&obstacles.movable).map(state).collect()
    }

    /// How far the obstacle with this index has gone by `time`.
    pub fn offset_of(&self, obstacles: &Obstacles, index: usize, time: f64) -> Vec3 {
        let drive = obstacles.movable.binary_search_by_key(&index, |own| own.0 as usize);
        drive.map_or(ZERO, |drive| self.0[drive].offset_at(time))
    }

    /// The box of this `table` at `time`, with its sides where they have moved.
    pub fn box_at(&self, obstacles: &Obstacles, table: &Table, time: f64) -> Bounds<3> {
        let mut bounds = Bounds { low: [0.0; 3], high: table.sides() };
        for (&(index, _), drive) in obstacles.movable.iter().zip(&self.0) {
            for side in obstacles.list[index as usize].sides_taken() {
                let ends = if side.is_far() { &mut bounds.high } else { &mut bounds.low };
                ends[side.axis()] += drive.offset_at(time)[side.axis()];
            }
        }
        bounds
    }

    /// Whether they could be those of these `obstacles` at `time`.
    pub fn suit(&self, obstacles: &Obstacles, time: f64) -> bool {
        let is_sound = |own: &Drive| {
            own.motion.check_ranges().is_ok()
                && (0.0..=time).contains(&own.since)
                && crate::math::finite(own.origin)
        };
        self.0.len() == obstacles.movable.len() && self.0.iter().all(is_sound)
    }
}

/// What gives balls energy through their contacts, or takes it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Supplier {
    /// The obstacle with this place among those that can move.
    Wall(u32),
    HotWall,
    Thermostat,
    Growth,
}

/// What one supplier gives in a resolution: at its instant, and through the held step that it begins.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Supply {
    pub by: Supplier,
    /// The power lasts as long as the segment that this ball begins.
    pub ball: u32,
    pub joules: f64,
    pub watts: f64,
    pub watts_per_second: f64,
    /// What a wall gives the balls.
    pub impulse: Vec3,
    pub force: Vec3,
}

impl Supply {
    /// One that is over in an instant.
    pub fn of(by: Supplier, ball: usize, joules: f64) -> Self {
        Self {
            by,
            ball: ball as u32,
            joules,
            watts: 0.0,
            watts_per_second: 0.0,
            impulse: ZERO,
            force: ZERO,
        }
    }

    /// Whether it goes on after its instant.
    pub fn lasts(&self) -> bool {
        self.watts != 0.0 || self.watts_per_second != 0.0 || self.force != ZERO
    }

    /// The joules of its power over the first `span` seconds.
    pub fn over(&self, span: f64) -> f64 {
        (self.watts + 0.5 * self.watts_per_second * span) * span
    }
}

/// The supplies of the held steps that are under way, by their balls, each with the time at which it began.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Running(std::collections::BTreeMap<u32, Vec<(f64, Supply)>>);

impl Running {
    pub fn begin(&mut self, supply: Supply, time: f64) {
        if supply.lasts() {
            self.0.entry(supply.ball).or_default().push((time, supply));
        }
    }

    /// Ends those of a ball at `time`. Returns each with the seconds that it has lasted.
    #[inline]
    pub fn end(&mut self, ball: u32, time: f64) -> impl Iterator<Item = (Supply, f64)> + use<> {
        self.0
            .remove(&ball)
            .into_iter()
            .flatten()
            .map(move |(since, supply)| (supply, time - since))
    }

    /// Each after the time at which it began.
    pub fn begun(&self) -> impl Iterator<Item = (f64, Supply)> {
        self.0.values().flatten().copied()
    }

    #[inline]
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// Each with the seconds that it has lasted by `time`.
    pub fn all(&self, time: f64) -> impl Iterator<Item = (Supply, f64)> {
        self.begun().map(move |(since, supply)| (supply, time - since))
    }
}

/// An obstacle that can move, at one instant, in SI units.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct WallState {
    /// Its [name](super::Obstacle::name).
    pub id: String,
    /// How far it has gone since time zero.
    pub offset: Vec3,
    /// Its velocity.
    pub velocity: Vec3,
}
