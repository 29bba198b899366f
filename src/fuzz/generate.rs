//! Drawing a world: its table, its coefficients, and the spread of its sizes, masses and speeds.

use std::sync::Arc;

use super::dice::Dice;
use super::{commands, driven, layout, pile, sandbox, surround};
use crate::math::random::Random;
use crate::math::{Vec3, ZERO};
use crate::model::{
    Ball, BallModel, CueModel, CushionModel, Edges, Field, ImpactModel, Motion, MotionModel,
    Physics, Profile, Settings, Space, Table, TablePreset, World,
};
use crate::scenario::{PhysicsPreset, WorldBuilder};

const SPEEDS: [f64; 2] = [1e-6, 1e4];
const MASS_RATIO: f64 = 1e6;
const RADIUS_RATIO: f64 = 1e3;

/// The chance that a world which can be a pile is one. Each takes as long as several others.
const PILES: f64 = 0.03;

/// How much a world may hold. Each kind may have all that the one before has.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
enum Kind {
    Table,
    Surrounded,
    Sandbox,
    /// With walls that move or curve, growth, mergers or heat baths, and often in three dimensions.
    Driven,
}

/// A world under construction, and the ranges that its values come from.
pub struct Draft {
    pub dice: Dice,
    pub profile: Profile,
    pub table: Arc<Table>,
    /// Where balls go: the table, or a patch of open cloth.
    pub area: [f64; 2],
    pub physics: Arc<Physics>,
    /// The least and the greatest.
    pub radii: [f64; 2],
    pub masses: [f64; 2],
    pub speeds: [f64; 2],
    /// The contact tolerance, if a ball of the least radius is drawn.
    pub tolerance: f64,
    /// The chance that a ball has coefficients of its own.
    individual: f64,
    /// The chance that a ball has no mass.
    test_particles: f64,
    pub balls: Vec<(Ball, Motion)>,
    pub field: Option<Field>,
}

/// A case's kind, and its dice after choosing that. It is chosen once, so that the kinds that the loader
/// refuses more often keep their share.
fn begin(seed: u64, case: u64) -> (Kind, Dice) {
    let mut dice = Dice(Random::new(seed, case));
    (
        dice.pick(&[
            Kind::Table,
            Kind::Table,
            Kind::Surrounded,
            Kind::Sandbox,
            Kind::Driven,
            Kind::Driven,
        ]),
        dice,
    )
}

/// Whether a case mixes parts of the sandbox.
pub fn is_of_sandbox(seed: u64, case: u64) -> bool {
    begin(seed, case).0 == Kind::Sandbox
}

/// The world of one case. Counts in `redrawn` the drafts that the loader refused on the way.
pub fn draw(seed: u64, case: u64, redrawn: &mut u64) -> World {
    let (kind, mut dice) = begin(seed, case);
    loop {
        let (mut draft, mut builder) = Draft::new(dice, kind);
        if kind >= Kind::Surrounded && pile::fits(&draft) && draft.dice.chance(PILES) {
            builder = pile::add(&mut draft, builder);
        } else {
            layout::arrange(&mut draft);
        }
        if kind >= Kind::Surrounded && !draft.balls.is_empty() {
            if kind == Kind::Surrounded || draft.dice.chance(0.5) {
                builder = surround::add(&mut draft, builder);
            }
            if kind == Kind::Sandbox || (kind == Kind::Driven && draft.dice.chance(0.25)) {
                builder = sandbox::add(&mut draft, builder);
            }
            if kind == Kind::Driven && !(draft.space().is_volume() && draft.dice.chance(0.15)) {
                builder = driven::add(&mut draft, builder);
            }
            builder = draft.field.into_iter().fold(builder, WorldBuilder::field);
        }
        let builder =
            commands::schedule(&mut draft, builder).seed(draft.dice.count(0, 999_999) as u64);
        match draft.balls.drain(..).fold(builder, WorldBuilder::ball).build() {
            Ok(world) if !world.balls.is_empty() => {
                return with_rolling_resistance(world, &mut draft.dice);
            }
            _ => *redrawn += 1,
        }
        dice = draft.dice;
    }
}

/// `world`, perhaps with resistance to rolling if it has no cloth and that can act.
fn with_rolling_resistance(mut world: World, dice: &mut Dice) -> World {
    if !world.space().has_slate() && world.can_resist_rolling() && dice.chance(0.3) {
        let resistance = dice.friction(0.05, 0.5);
        let own = Arc::make_mut(&mut world.balls).iter_mut().map(|ball| &mut ball.physics);
        own.chain([&mut world.physics])
            .for_each(|physics| Arc::make_mut(physics).mu_rolling = resistance);
    }
    world
}

impl Draft {
    fn new(mut dice: Dice, kind: Kind) -> (Self, WorldBuilder) {
        let profile = if kind == Kind::Driven {
            match dice.count(0, 11) {
                0 => Profile::Pool,
                1..=5 => Profile::Simple2d,
                _ => Profile::Simple3d,
            }
        } else if dice.chance(if kind == Kind::Table { 0.6 } else { 0.3 }) {
            Profile::Pool
        } else {
            Profile::Simple2d
        };
        let mut builder = World::builder(profile);
        let mut radius = 0.0375;
        match dice.count(0, 9) {
            0..=6 if kind == Kind::Driven => {
                radius = dice.pick(&[0.0375, 0.5, 0.004]);
                let edges = [(); 3].map(|()| {
                    dice.pick(&[
                        Edges::Cushions,
                        Edges::Cushions,
                        Edges::Cushions,
                        Edges::Periodic,
                        Edges::Open,
                    ])
                });
                let edges = if dice.chance(0.5) {
                    edges
                } else {
                    [dice.pick(&[Edges::Cushions, Edges::Cushions, Edges::Periodic]); 3]
                };
                let [x, y, z] = edges.map(|own| match own {
                    Edges::Periodic => radius * dice.magnitude(4.5, 40.0),
                    _ if dice.chance(0.3) => radius * 2.0 * dice.count(1, 6) as f64,
                    _ => radius * dice.magnitude(2.1, 40.0),
                });
                builder = if profile.space().is_volume() {
                    builder.volume([x, y, z])
                } else {
                    builder.size([x, y])
                };
                builder = builder.edges(&edges[..profile.space().axes()]);
            }
            _ if kind == Kind::Driven => builder = builder.open(),
            0..=3 => (builder, radius) = (regulation(&mut dice, builder), 0.028575),
            4 | 5 => builder = builder.open(),
            6 => {}
            _ => {
                radius = dice.pick(&[0.0375, 0.03125, 0.5, 0.004]);
                // Some boxes fit a whole number of balls exactly.
                let mut side = || {
                    radius
                        * if dice.chance(0.4) {
                            2.0 * dice.count(1, 6) as f64
                        } else {
                            dice.magnitude(2.1, 40.0)
                        }
                };
                builder = builder.size([side(), side()]);
            }
        }
        if matches!(kind, Kind::Surrounded | Kind::Sandbox) && dice.chance(0.2) {
            builder = builder.periodic().size([(); 2].map(|()| radius * dice.magnitude(4.5, 40.0)));
        }
        let physics = Arc::new(physics(&mut dice, profile));
        let builder = builder.physics(physics.clone());
        let table =
            builder.clone().build().map_or_else(|_| Arc::new(Table::open()), |world| world.table);
        let spread = |dice: &mut Dice, chance: f64, most: f64| {
            if dice.chance(chance) { dice.magnitude(1.001, most) } else { 1.0 }
        };
        let radii = [radius / spread(&mut dice, 0.3, RADIUS_RATIO), radius];
        let lightest = dice.magnitude(1e-3, 100.0);
        let masses = [lightest, lightest * spread(&mut dice, 0.4, MASS_RATIO)];
        let speeds = match dice.count(0, 9) {
            0 | 1 => SPEEDS,
            2..=4 => [dice.magnitude(SPEEDS[0], SPEEDS[1]); 2],
            _ => [0.003, 12.0],
        };
        let settings = match profile {
            Profile::Pool => Settings::on_cloth(radii[0], physics.gravity),
            _ => Settings::in_plane(radii[0], 1.0),
        };
        let (area, individual) =
            (table.size.unwrap_or([30.0 * radius; 2]), dice.pick(&[0.0, 0.0, 0.0, 0.5]));
        let tolerance = settings.tolerance;
        let test_particles =
            if !profile.space().has_slate() && dice.chance(0.05) { 0.3 } else { 0.0 };
        (
            Self {
                dice,
                profile,
                table,
                area,
                physics,
                radii,
                masses,
                speeds,
                tolerance,
                individual,
                test_particles,
                balls: Vec::new(),
                field: None,
            },
            builder,
        )
    }

    pub fn ball(&mut self, id: String) -> Ball {
        let own = self.dice.chance(self.individual);
        let physics = if own {
            Arc::new(physics(&mut self.dice, self.profile))
        } else {
            self.physics.clone()
        };
        let [radius, mass] =
            [self.radii, self.masses].map(|[low, high]| self.dice.magnitude(low, high));
        let is_test_particle = self.dice.chance(self.test_particles);
        Ball::new(id, radius, if is_test_particle { 0.0 } else { mass }, physics)
    }

    pub fn space(&self) -> Space {
        self.profile.space().with_period(self.table.periods())
    }

    pub fn speed(&mut self) -> f64 {
        self.dice.magnitude(self.speeds[0], self.speeds[1])
    }

    /// A unit vector along the axes of the space.
    pub fn direction(&mut self) -> Vec3 {
        let level = self.dice.direction();
        match self.space().is_volume().then(|| self.dice.count(0, 3)) {
            None | Some(0) => level,
            Some(1) => level.yzx(),
            Some(2) => level.zxy(),
            Some(_) => self.dice.0.gaussian(3).normalize(),
        }
    }

    /// One of the balls, by its index.
    pub fn any_ball(&mut self) -> usize {
        self.dice.count(0, self.balls.len() - 1)
    }

    /// About the time in which a ball moves by the largest radius. On cloth, friction soon stops a slow one.
    pub fn time(&mut self) -> f64 {
        let time = self.radii[1] / self.speed() * self.dice.magnitude(0.1, 30.0);
        if self.profile.space().has_slate() { time.min(1.0) } else { time }
    }

    /// An acceleration that matters at the world's speeds.
    pub fn acceleration(&mut self) -> f64 {
        let time = self.time();
        self.radii[1] / (time * time)
    }

    /// No spin, topspin along `direction`, or any spin, with a surface speed unrelated to the ball's own.
    pub fn spin(&mut self, radius: f64, direction: Vec3) -> Vec3 {
        let rate = self.speed() / radius;
        match (self.dice.count(0, 3), self.profile) {
            (0, _) => ZERO,
            (1 | 2, Profile::Pool) => Vec3::z().cross(&direction) * rate,
            (_, Profile::Pool | Profile::Simple3d) => {
                Vec3::from_fn(|_, _| self.dice.range(-rate, rate))
            }
            _ => Vec3::z() * (rate * self.dice.sign()),
        }
    }

    /// A point on the cloth, or in three dimensions anywhere, at least `radius` from the noses, if there is room.
    pub fn point(&mut self, radius: f64) -> Vec3 {
        let [x, y] = self.area.map(|side| {
            if self.dice.chance(0.2) { 0.5 * side } else { self.dice.range(radius, side - radius) }
        });
        let depth = self.table.depth.unwrap_or(self.area[0]);
        let is_aloft = self.space().is_volume() && self.dice.chance(0.6);
        Vec3::new(x, y, if is_aloft { self.dice.range(radius, depth - radius) } else { radius })
    }
}

/// A regulation table, at times with pockets of any shape that the loader takes.
fn regulation(dice: &mut Dice, builder: WorldBuilder) -> WorldBuilder {
    let table = dice.pick(TablePreset::ALL);
    let Some(mut pockets) = table.pockets().filter(|_| dice.chance(0.3)) else {
        return builder.table(table);
    };
    for (shape, parallel) in [(&mut pockets.corner, 135.0), (&mut pockets.side, 90.0)] {
        *shape = shape.with_mouth(dice.range(0.05, 0.2));
        shape.jaw_angle = f64::to_radians(parallel + dice.pick(&[0.0, 7.0, 25.0]));
        (shape.jaw_radius, shape.shelf) = (dice.pick(&[0.0, 0.008, 0.08]), dice.range(0.0, 0.1));
    }
    builder.table(table).pockets(pockets)
}

fn physics(dice: &mut Dice, profile: Profile) -> Physics {
    let table = dice.chance(0.5).then(|| dice.pick(TablePreset::ALL));
    let mut physics = dice.pick(PhysicsPreset::ALL).physics_on(profile, table);
    if dice.chance(0.35) {
        return physics;
    }
    (physics.e_ball, physics.e_cushion) = (dice.restitution(), dice.restitution());
    (physics.mu_ball, physics.mu_cushion) = (dice.friction(0.05, 2.0), dice.friction(0.2, 2.0));
    physics.ball_model =
        if dice.chance(0.3) { dice.pick(BallModel::ALL) } else { BallModel::Frictional };
    physics.cue_model = dice.pick(CueModel::ALL);
    if dice.chance(0.4) {
        physics.impact_model = dice.pick(ImpactModel::ALL);
        physics.impact_modulus = dice.magnitude(1e4, 1e16);
    }
    if profile.space().has_slate() {
        (physics.e_slate, physics.hop) = (dice.restitution(), dice.chance(0.8));
        physics.cushion_model = dice.pick(CushionModel::ALL);
        physics.cushion_height = dice.chance(0.1).then(|| dice.range(0.0375, 0.08));
        physics.cushion_ratio = dice.chance(0.2).then(|| dice.pick(&[1.0, 1.01, 1.2, 2.0]));
        if dice.chance(0.4) {
            physics.gravity = dice.magnitude(0.5, 100.0);
            physics.mu_sliding = dice.friction(0.2, 2.0);
            (physics.mu_rolling, physics.mu_spinning) =
                (dice.friction(0.01, 0.3), dice.friction(0.044, 0.5));
            physics.motion_model =
                if dice.chance(0.1) { MotionModel::Free } else { MotionModel::Cloth };
        }
    }
    physics
}
