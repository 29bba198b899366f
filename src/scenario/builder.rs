//! Making a world in code. Scenario files are read into the same builder.

use std::sync::Arc;

use super::fill::Fill;
use super::links::Link;
use super::{Gas, NewBall, PhysicsPreset, Rack, TablePreset, scales};
use crate::model::{
    Bond, Command, Edges, Error, Field, FormulaField, Fracture, Obstacle, Physics, Pockets,
    Profile, Properties, Sandbox, Settings, Strike, Table, Thermal, Thermostat, World, Zone,
    declare,
};

declare! {
    /// A table as a scenario states it.
    #[derive(Clone, Debug, Default)]
    pub(super) struct TableSpec {
        /// What bounds the table: one word for all axes, or one for each. Left out: cushions, but in simple3d
        /// nothing unless there is a size.
        pub edges: Option<Vec<Edges>>,
        /// A regulation table, with its pockets, cloth, cushions and balls.
        pub preset: Option<TablePreset>,
        /// The distances between the cushion noses, along x and y, and in simple3d z.
        pub size: Option<Vec<f64>> = positive(D::LENGTH),
        ..{
            /// In place of the preset's pockets.
            pub pockets: Option<Pockets>,
        }
    }

    /// The contact tolerances that a scenario states. The others scale with the world.
    #[derive(Clone, Copy, Debug, Default)]
    pub(super) struct Contact {
        /// Surfaces this close touch; no overlap is deeper.
        pub tolerance: Option<f64> = positive(D::LENGTH),
        /// A slower impact is fully inelastic. Left out: only one whose bounce could not clear the tolerance.
        pub v_low: Option<f64> = positive(D::SPEED),
        /// The first step of an island of held contacts.
        pub step: Option<f64> = positive(D::TIME),
        /// The time over which the rate limiter counts a pair's impacts.
        pub window: Option<f64> = positive(D::TIME),
    }
}

impl TableSpec {
    /// The least that must be stated to get `table`.
    pub fn of(table: &Table) -> Self {
        let axes = if table.depth.is_some() { 3 } else { 2 };
        let edges = match &table.edges[..axes] {
            each if each.iter().any(|&own| own != each[0]) => Some(each.to_vec()),
            each => (each[0] != Edges::Cushions).then(|| vec![each[0]]),
        };
        let size = table.size.filter(|&size| table.preset.map(TablePreset::size) != Some(size));
        let size = size.map(|_| table.sides()[..axes].to_vec());
        let usual = table.preset.and_then(TablePreset::pockets);
        Self {
            edges,
            preset: table.preset,
            size,
            pockets: table.shapes.filter(|&own| Some(own) != usual),
        }
    }

    /// Whether there are cushions all round, or none are mentioned.
    pub fn is_cushioned(&self) -> bool {
        self.edges.iter().flatten().all(|&edges| edges == Edges::Cushions)
    }

    /// What bounds each axis of a space that has so many `axes`. `None` if the wrong number are stated.
    pub fn edges(&self, axes: usize) -> Option<[Edges; 3]> {
        let usual = [if axes == 3 && self.size.is_none() { Edges::Open } else { Edges::Cushions }];
        let stated = self.edges.as_deref().unwrap_or(&usual);
        let along =
            |axis: usize| if axis < axes { stated[axis % stated.len()] } else { Edges::Open };
        [1, axes].contains(&stated.len()).then(|| [0, 1, 2].map(along))
    }
}

impl Contact {
    /// Those of a world's tolerances that are not what `builder` would give it.
    pub(super) fn of(world: &World, builder: &WorldBuilder) -> Self {
        let stated = |own: f64, usual: f64| (own.to_bits() != usual.to_bits()).then_some(own);
        let own = world.settings;
        let tolerance = stated(own.tolerance, scales::settings(world, None).tolerance);
        let usual = scales::settings(world, tolerance);
        Self {
            tolerance,
            v_low: match (world.fixed_threshold, builder.fixes_threshold()) {
                (true, true) => stated(own.v_low, usual.v_low),
                (fixed, _) => fixed.then_some(own.v_low),
            },
            step: stated(own.step, usual.step),
            window: stated(own.window, usual.window),
        }
    }
}

/// Describes a world as a scenario file does, with the same defaults and the same checks.
///
/// ```
/// use carom::{NewBall, Profile, Strike, TablePreset, World};
///
/// let world = World::builder(Profile::Pool)
///     .table(TablePreset::American9ft)
///     .ball(NewBall::at("cue", [0.6, 0.6]))
///     .ball(NewBall::at("9", [1.9, 0.9]))
///     .strike("cue", Strike::new(2.0, 0.23).with_offset(0.0, -0.4))
///     .build()?;
/// assert_eq!(world.balls()[1].radius, 0.028575);
/// # Ok::<(), carom::Error>(())
/// ```
#[derive(Clone, Debug)]
#[must_use]
pub struct WorldBuilder {
    pub(super) profile: Profile,
    pub(super) preset: Option<PhysicsPreset>,
    pub(super) physics: Option<Arc<Physics>>,
    /// The radius and mass of a ball that states none.
    pub(super) body: Properties,
    pub(super) table: TableSpec,
    pub(crate) obstacles: Vec<Obstacle>,
    pub(super) field: Option<Field>,
    pub(super) sandbox: Sandbox,
    pub(super) links: Vec<Link>,
    pub(crate) balls: Vec<NewBall>,
    pub(super) rack: Option<Rack>,
    pub(super) fills: Vec<Fill>,
    pub(crate) commands: Vec<(f64, Command)>,
    pub(super) contact: Contact,
    pub(super) until: Option<f64>,
    pub(super) seed: u64,
}

impl World {
    /// Begins a world with no balls, on a table of 2.54 by 1.27 m without pockets, or in open space in three dimensions.
    pub fn builder(profile: Profile) -> WorldBuilder {
        WorldBuilder {
            profile,
            preset: None,
            physics: None,
            body: Properties::default(),
            table: TableSpec::default(),
            obstacles: Vec::new(),
            field: None,
            sandbox: Sandbox::default(),
            links: Vec::new(),
            balls: Vec::new(),
            rack: None,
            fills: Vec::new(),
            commands: Vec::new(),
            contact: Contact::default(),
            until: None,
            seed: 0,
        }
    }

    /// A builder that makes this world again, to add to or change. Racks, fills and chains are listed ball by
    /// ball. Balls that override no physics still follow the world's, and tolerances that scaled with the
    /// world still do.
    ///
    /// ```
    /// use carom::{NewBall, World};
    ///
    /// let world = World::load("nine-ball")?;
    /// assert_eq!(world.to_builder().build()?, world);
    /// let blocked = world.to_builder().ball(NewBall::at("blocker", [1.2, 0.3])).build()?;
    /// assert_eq!(blocked.balls().len(), world.balls().len() + 1);
    /// # Ok::<(), carom::Error>(())
    /// ```
    pub fn to_builder(&self) -> WorldBuilder {
        let balls = self.balls.iter().cloned().zip(self.starts.iter()).map(|pair| {
            let mut ball = NewBall::from(pair);
            ball.own.physics.take_if(|own| *own == self.physics);
            ball
        });
        WorldBuilder {
            physics: Some(self.physics.clone()),
            obstacles: self.obstacles().into(),
            field: self.field,
            sandbox: Sandbox::clone(&self.sandbox),
            balls: balls.collect(),
            commands: self.commands.to_vec(),
            until: self.until,
            seed: self.seed,
            ..self.setting()
        }
    }

    /// A builder with this world's profile, table and tolerances, and a preset if that decides how it bounces.
    pub(super) fn setting(&self) -> WorldBuilder {
        let mut builder =
            WorldBuilder { table: TableSpec::of(&self.table), ..Self::builder(self.profile) };
        if builder.fixes_threshold() && !self.fixed_threshold {
            let is_elastic = self.physics.e_ball == 1.0;
            builder.preset = Some(if is_elastic {
                PhysicsPreset::ZeroFriction
            } else {
                PhysicsPreset::Realistic
            });
        }
        WorldBuilder { contact: Contact::of(self, &builder), ..builder }
    }
}

impl WorldBuilder {
    /// Takes the coefficients from a preset.
    pub fn preset(self, preset: PhysicsPreset) -> Self {
        Self { preset: Some(preset), ..self }
    }

    /// Sets every coefficient and law, whatever the presets say.
    pub fn physics(mut self, physics: impl Into<Arc<Physics>>) -> Self {
        self.physics = Some(physics.into());
        self
    }

    /// Uses a regulation table, with its pockets and balls. Unless a [`preset`](Self::preset) is named
    /// too, it also brings its [own physics](TablePreset::physics).
    pub fn table(self, table: TablePreset) -> Self {
        Self { table: TableSpec { preset: Some(table), ..self.table }, ..self }
    }

    /// Gives a regulation table other pockets. Start from [`TablePreset::pockets`].
    pub fn pockets(self, pockets: Pockets) -> Self {
        Self { table: TableSpec { pockets: Some(pockets), ..self.table }, ..self }
    }

    /// Sets the playing area, in metres.
    pub fn size(self, size: [f64; 2]) -> Self {
        Self { table: TableSpec { size: Some(size.into()), ..self.table }, ..self }
    }

    /// Sets the size of a box in three dimensions, in metres.
    pub fn volume(self, size: [f64; 3]) -> Self {
        Self { table: TableSpec { size: Some(size.into()), ..self.table }, ..self }
    }

    /// Sets what bounds each axis, or all of them if one is given.
    pub fn edges(self, edges: impl Into<Vec<Edges>>) -> Self {
        Self { table: TableSpec { edges: Some(edges.into()), ..self.table }, ..self }
    }

    /// Takes the cushions and pockets away. A size then only says where racks and gases go.
    pub fn open(self) -> Self {
        self.edges([Edges::Open])
    }

    /// Joins the opposite sides of the playing area, in place of cushions and pockets.
    pub fn periodic(self) -> Self {
        self.edges([Edges::Periodic])
    }

    /// Adds a wall.
    pub fn obstacle(mut self, obstacle: Obstacle) -> Self {
        self.obstacles.push(obstacle);
        self
    }

    /// Sets the forces that act at a distance. With a step of zero, each is chosen to keep to the accuracy.
    pub fn field(self, field: Field) -> Self {
        Self { field: Some(field), ..self }
    }

    /// Adds a region that acts on the balls within it.
    pub fn zone(mut self, zone: Zone) -> Self {
        self.sandbox.zones.push(zone);
        self
    }

    /// Adds a field given by formulas.
    pub fn formula(mut self, formula: FormulaField) -> Self {
        self.sandbox.formulas.push(formula);
        self
    }

    /// Adds a spring or a rope. Balls are numbered as in [`World::balls`]: first those given to
    /// [`ball`](Self::ball), then the rack's, then the gases'.
    pub fn bond(mut self, bond: Bond) -> Self {
        self.sandbox.bonds.push(bond);
        self
    }

    /// Turns losses into heat.
    pub fn thermal(mut self, thermal: Thermal) -> Self {
        self.sandbox.thermal = Some(thermal);
        self
    }

    /// Holds the balls at a temperature.
    pub fn thermostat(mut self, thermostat: Thermostat) -> Self {
        self.sandbox.thermostat = Some(thermostat);
        self
    }

    /// Sets how balls shatter. Limits that are zero, or left unset, are chosen to suit the world.
    pub fn fracture(mut self, fracture: Fracture) -> Self {
        self.sandbox.fracture = Some(fracture);
        self
    }

    /// Adds a [`NewBall`], or a [`Ball`](crate::Ball) with its [`Motion`](crate::Motion).
    pub fn ball(mut self, ball: impl Into<NewBall>) -> Self {
        self.balls.push(ball.into());
        self
    }

    /// Racks the balls of a game, and a cue ball unless there is already a ball named `cue`. The game
    /// brings its own table, unless a table, a size or other edges are given.
    pub fn rack(self, rack: Rack) -> Self {
        Self { rack: Some(rack), ..self }
    }

    /// Scatters balls in the space that the others leave.
    pub fn gas(mut self, gas: Gas) -> Self {
        self.fills.push(gas.0);
        self
    }

    /// Strikes a ball at time zero.
    pub fn strike(self, ball: impl Into<String>, strike: Strike) -> Self {
        self.command(0.0, Command::Strike { ball: ball.into(), strike })
    }

    /// Schedules a command. Those with equal times take effect in the order given.
    pub fn command(mut self, time: f64, command: Command) -> Self {
        self.commands.push((time, command));
        self
    }

    /// Sets the contact tolerances, which otherwise scale with the world.
    pub fn settings(self, settings: Settings) -> Self {
        let Settings { tolerance, v_low, step, window } = settings;
        let [tolerance, v_low, step, window] = [tolerance, v_low, step, window].map(Some);
        Self { contact: Contact { tolerance, v_low, step, window }, ..self }
    }

    /// Ends the run at this time, and not when all is at rest.
    pub fn until(self, time: f64) -> Self {
        Self { until: Some(time), ..self }
    }

    /// Seeds the rack and the gases.
    pub fn seed(self, seed: u64) -> Self {
        Self { seed, ..self }
    }

    /// Places the balls and checks everything.
    pub fn build(self) -> Result<World, Error> {
        Ok(self.resolve()?)
    }
}
