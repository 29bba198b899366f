//! A validated starting point for a run.

use std::sync::Arc;

use super::{
    Ball, Bond, Command, Effect, Field, Fracture, Obstacle, Obstacles, Physics, Profile, Region,
    Sandbox, Settings, Space, Starts, Table, Thermal, Thermostat, WallMotion, Zone,
};
use crate::math::boxes::Bounds;
use crate::math::{Vec3, min};

/// Everything that a run starts from, already validated. Cloning it is cheap.
#[derive(Clone, Debug, PartialEq)]
pub struct World {
    pub(crate) profile: Profile,
    pub(crate) table: Arc<Table>,
    pub(crate) obstacles: Arc<Obstacles>,
    /// Present whenever the sandbox needs ticks.
    pub(crate) field: Option<Field>,
    pub(crate) sandbox: Arc<Sandbox>,
    pub(crate) physics: Arc<Physics>,
    pub(crate) balls: Arc<Vec<Ball>>,
    /// Each ball's motion at time zero.
    pub(crate) starts: Starts,
    /// In order of time, and in the order written among equal times.
    pub(crate) commands: Arc<Vec<(f64, Command)>>,
    pub(crate) settings: Settings,
    /// Whether every impact slower than `v_low` is inelastic. Otherwise each contact has its own threshold.
    pub(crate) fixed_threshold: bool,
    pub(crate) until: Option<f64>,
    pub(crate) seed: u64,
    pub(crate) warnings: Remarks<Arc<[String]>>,
    /// The unit of time that its file counts in, unless that is the second: its length in seconds, and its name.
    pub(crate) time_unit: Remarks<Option<(f64, Arc<str>)>>,
}

/// What a reader has to say of a file. It is no part of the world, and so never makes two differ.
#[derive(Clone, Default)]
pub struct Remarks<T>(pub T);

impl<T> PartialEq for Remarks<T> {
    fn eq(&self, _: &Self) -> bool {
        true
    }
}

impl<T> std::fmt::Debug for Remarks<T> {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        f.write_str("..")
    }
}

impl World {
    /// The kind of space.
    pub fn profile(&self) -> Profile {
        self.profile
    }

    /// What was changed or left out in reading its file, such as a column that is not known. Show these to
    /// whoever chose the file.
    pub fn warnings(&self) -> &[String] {
        &self.warnings.0
    }

    /// The table.
    pub fn table(&self) -> &Table {
        &self.table
    }

    /// The height of the cushions' nose above the cloth as the first ball meets it, in metres. `None` in a
    /// plane, and without cushions or balls.
    pub fn nose_height(&self) -> Option<f64> {
        let has_nose = self.profile.space().has_slate() && !self.table.rails.is_empty();
        self.balls.first().filter(|_| has_nose).map(Ball::rail_height)
    }

    /// The obstacles.
    pub fn obstacles(&self) -> &[Obstacle] {
        self.obstacles.stated()
    }

    /// Whether drag or a formula puts a force on bodies whatever their mass.
    pub(crate) fn has_bare_forces(&self) -> bool {
        self.sandbox.formulas.iter().any(|formula| formula.acts == super::Acts::Force)
            || self
                .zones()
                .iter()
                .any(|zone| matches!(zone.effect, super::Effect::Viscosity { .. }))
    }

    /// The index among [`obstacles`](Self::obstacles) of the one that has this edge. `None` for a side of a
    /// box that no obstacle stands for.
    pub fn obstacle_of(&self, edge: u32) -> Option<usize> {
        let index = self.obstacles.edges.get(edge as usize)?.obstacle as usize;
        (index < self.obstacles().len()).then_some(index)
    }

    /// The forces that act at a distance.
    pub fn field(&self) -> Option<&Field> {
        self.field.as_ref()
    }

    /// The zones.
    pub fn zones(&self) -> &[Zone] {
        &self.sandbox.zones
    }

    /// The bonds at time zero.
    pub fn bonds(&self) -> &[Bond] {
        &self.sandbox.bonds
    }

    /// The heat budget, if losses become heat.
    pub fn thermal(&self) -> Option<&Thermal> {
        self.sandbox.thermal.as_ref()
    }

    /// The thermostat, if it has one.
    pub fn thermostat(&self) -> Option<&Thermostat> {
        self.sandbox.thermostat.as_ref()
    }

    /// Each motion that a wall has at first, or that one of its commands gives.
    pub(crate) fn wall_motions(&self) -> impl Iterator<Item = &WallMotion> {
        let later = self.commands.iter().filter_map(|(_, command)| match command {
            Command::MoveWall { motion, .. } => Some(motion),
            _ => None,
        });
        self.obstacles().iter().filter_map(|obstacle| obstacle.motion.as_ref()).chain(later)
    }

    /// The `kt` of each hot wall, and of the thermostat.
    pub(crate) fn temperatures(&self) -> impl Iterator<Item = f64> {
        self.obstacles()
            .iter()
            .filter_map(|obstacle| obstacle.kt)
            .chain(self.thermostat().map(|own| own.kt))
    }

    /// Its uniform field, less the parts along axes that repeat, which have no potential.
    pub(crate) fn conservative_pull(&self) -> Vec3 {
        let (uniform, period) =
            (self.field.map_or(Vec3::zeros(), |field| field.uniform), self.table.periods());
        Vec3::from_fn(|axis, _| if period[axis].is_finite() { 0.0 } else { uniform[axis] })
    }

    /// How balls shatter, if any can.
    pub fn fracture(&self) -> Option<&Fracture> {
        self.sandbox.fracture.as_ref()
    }

    /// Its field, if that must be worked out at ticks. A uniform one need not, unless it could bring a body
    /// near the speed of light.
    pub(crate) fn ticking(&self) -> Option<&Field> {
        self.field.as_ref().filter(|field| {
            let limits = field.speed_limit.is_some() || field.cull_radius.is_some();
            let (pull, [x, y, z]) = (field.uniform.norm(), self.table.sides());
            let is_closed = self.table.walled_sides().count() == 2 * self.space().axes();
            let fall = if is_closed { (2.0 * pull * (x + y + z)).sqrt() } else { f64::INFINITY };
            let fast = min(pull * self.until.unwrap_or(0.0), fall) > 0.5 * field.top_speed();
            field.has_pair_forces() || limits || fast || self.sandbox.ticks()
        })
    }

    /// Whether it has forces that are worked out at ticks, and all of them have a potential. Its energy then
    /// changes only by losses, by commands, and as balls come and go.
    pub(crate) fn has_potential(&self) -> bool {
        let (Some(field), parts) = (self.ticking(), &self.sandbox) else { return false };
        let is_inert =
            |zone: &Zone| matches!(zone.effect, Effect::Annihilation | Effect::Thermal { .. });
        (field.has_pair_forces() || parts.yielding || !parts.bonds.is_empty())
            && field.speed_limit.is_none()
            && field.uniform == self.conservative_pull()
            && parts.formulas.is_empty()
            && parts.zones.iter().all(is_inert)
            && parts.bonds.iter().all(|bond| bond.amplitude == 0.0)
            // Heat can change a soft ball's stiffness.
            && !(parts.yielding && parts.heats())
    }

    /// The rectangles of its periodic zones, across whose seams balls meet. A periodic box has none.
    pub(crate) fn seams(&self) -> Vec<Bounds<3>> {
        let zones = self
            .zones()
            .iter()
            .filter(|zone| zone.effect == Effect::Periodic && !self.table.is_periodic());
        let boxes = zones.filter_map(|zone| match zone.shape.region() {
            Region::Box(bounds) => Some(bounds),
            Region::Round(_) => None,
        });
        boxes.collect()
    }

    /// Whether a ball can jump to the far side of a periodic box or zone.
    #[cfg(feature = "cli")]
    pub(crate) fn wraps(&self) -> bool {
        self.table.is_periodic() || self.zones().iter().any(|zone| zone.effect == Effect::Periodic)
    }

    /// Whether it has a field or a zone, which can accelerate a ball that touches nothing.
    pub(crate) fn is_driven(&self) -> bool {
        self.field.is_some() || !self.zones().is_empty()
    }

    /// Whether `mu_rolling` can act: on cloth, or elsewhere where a force can press rough surfaces together.
    pub(crate) fn can_resist_rolling(&self) -> bool {
        let is_rough = |physics: &Physics| physics.mu_cushion > 0.0 || physics.mu_ball > 0.0;
        let has_friction = is_rough(&self.physics)
            || self.balls.iter().any(|ball| is_rough(&ball.physics))
            || self.obstacles().iter().any(|own| own.friction.is_some_and(|mu| mu > 0.0));
        let presses = |own: &Obstacle| own.motion.is_some() || own.hollow;
        let is_pressed =
            self.is_driven() || self.sandbox.ticks() || self.obstacles().iter().any(presses);
        self.space().has_slate() || (has_friction && is_pressed)
    }

    /// The space that the balls move in.
    #[inline]
    pub(crate) fn space(&self) -> Space {
        self.profile.space().with_period(self.table.periods())
    }

    /// The coefficients and laws of balls that override none.
    pub fn physics(&self) -> &Physics {
        &self.physics
    }

    /// The balls at time zero. Events name a ball by its index here.
    pub fn balls(&self) -> &[Ball] {
        &self.balls
    }

    /// The contact tolerances.
    pub fn settings(&self) -> Settings {
        self.settings
    }

    /// The time at which a run ends, or `None` if it goes on until all is at rest.
    pub fn until(&self) -> Option<f64> {
        self.until
    }
}
