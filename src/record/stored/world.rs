//! The world and its table.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::ball::{Balls, Motion, Physics};
use super::legend::Legend;
use super::mirror::{Stored, mirror};
use super::parts::{Part, Walls};
use super::{Codes, Read, Scheduled, Vector, named, number};
use crate::engine::{PHYSICS_REVISION, Simulation};
use crate::model::{self, Profile, TablePreset};

/// What made a recording, and what it keeps.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub(in crate::record) struct Origin {
    pub physics_revision: u32,
    pub custom_laws: bool,
    /// Whether spans hold every event, or only an outline.
    pub has_events: bool,
}

/// The first chunk of a file.
#[derive(Serialize, Deserialize)]
pub(in crate::record) struct Opening {
    origin: Origin,
    legend: Legend,
    world: World,
}

impl Opening {
    pub fn new(sim: &Simulation, has_events: bool) -> Self {
        let custom_laws = sim.own_laws().is_some();
        let origin = Origin { physics_revision: PHYSICS_REVISION, custom_laws, has_events };
        Self { origin, legend: Legend::current(), world: World::new(sim.world()) }
    }

    /// The world is only well formed. Validate it before simulating it.
    pub fn read(self) -> Read<(model::World, Codes, Origin)> {
        Ok((self.world.read()?, self.legend.codes(), self.origin))
    }
}

#[derive(Serialize, Deserialize)]
struct World {
    profile: String,
    table: Table,
    physics: Physics,
    balls: Balls,
    starts: Vec<Motion>,
    commands: Vec<Scheduled>,
    settings: Settings,
    until: Option<f64>,
    seed: u64,
    parts: Vec<Part>,
}

impl World {
    fn new(world: &model::World) -> Self {
        let model::World {
            profile,
            table,
            physics,
            balls,
            starts,
            commands,
            settings,
            until,
            seed,
            obstacles: _,
            field: _,
            sandbox: _,
            fixed_threshold: _,
            warnings: _,
            time_unit: _,
        } = world;
        Self {
            profile: profile.name().into(),
            table: Table::new(table),
            physics: Physics::new(physics),
            balls: Balls::new(balls.iter()),
            starts: starts.iter().map(|start| Motion::store(&start)).collect(),
            commands: commands
                .iter()
                .map(|(time, command)| Scheduled::new(*time, command))
                .collect(),
            settings: Settings::store(settings),
            until: *until,
            seed: *seed,
            parts: Part::all_of(world),
        }
    }

    fn read(self) -> Read<model::World> {
        let Settings { tolerance, v_low, step, window } = self.settings;
        if ![tolerance, v_low, step, window].iter().all(|&value| value > 0.0) {
            return Err("its tolerances are not positive".into());
        }
        let balls = self.balls.read()?;
        if balls.len() != self.starts.len() {
            return Err("its balls and their motions differ in number".into());
        }
        let mut world = model::World {
            sandbox: Default::default(),
            obstacles: Default::default(),
            field: None,
            fixed_threshold: true,
            warnings: Default::default(),
            time_unit: Default::default(),
            profile: named(Profile::from_name, &self.profile)?,
            table: Arc::new(self.table.read()?),
            physics: Arc::new(self.physics.read()?),
            balls: Arc::new(balls),
            starts: self.starts.into_iter().map(Motion::load).collect::<Read<_>>()?,
            commands: Arc::new(
                self.commands.into_iter().map(Scheduled::read).collect::<Read<_>>()?,
            ),
            settings: self.settings.load()?,
            until: self.until.map(number).transpose()?,
            seed: self.seed,
        };
        let mut walls = Walls::default();
        self.parts.into_iter().try_for_each(|part| part.add_to(&mut world, &mut walls))?;
        walls.add_to(&mut world)?;
        if world.table.preset.is_none() && !world.table.pockets.is_empty() {
            name_format_1_table(Arc::make_mut(&mut world.table));
        }
        Ok(world)
    }
}

/// Format 1 stores a table's rails and holes, but not which regulation table it is. The holes tell.
fn name_format_1_table(table: &mut model::Table) {
    let hole = table.pockets[0].radius;
    let fits = |preset: &&TablePreset| {
        preset.format_1_pockets().is_some_and(|shapes| shapes.corner.hole_radius == hole)
    };
    let fitting = TablePreset::ALL.iter().filter(fits);
    table.preset = fitting.min_by_key(|preset| Some(preset.size()) != table.size).copied();
    table.shapes = table.preset.and_then(TablePreset::format_1_pockets);
}

mirror! {
    struct Settings { tolerance: f64, v_low: f64, step: f64, window: f64 }
    struct Rail { nose: Face, jaws: Vec<(Face, RailArc)> }
    struct Face { normal: Vector, offset: f64 }
    struct RailArc { centre: Vector, radius: f64, normals: [Vector; 2] }
    struct Pocket { centre: Vector, radius: f64 }
}

#[derive(Serialize, Deserialize)]
struct Table {
    size: Option<[f64; 2]>,
    rails: Vec<Rail>,
    pockets: Vec<Pocket>,
    rail_width: f64,
}

impl Table {
    fn new(table: &model::Table) -> Self {
        // The rest is stored as parts, or follows from them.
        let model::Table {
            size,
            rails,
            pockets,
            rail_width,
            depth: _,
            edges: _,
            enclosure: _,
            preset: _,
            shapes: _,
        } = table;
        let (rails, pockets) = (Stored::store(rails), Stored::store(pockets));
        Self { size: *size, rails, pockets, rail_width: *rail_width }
    }

    fn read(self) -> Read<model::Table> {
        let size: Option<[f64; 2]> = self.size.load()?;
        Ok(model::Table {
            rails: self.rails.load()?,
            pockets: self.pockets.load()?,
            rail_width: number(self.rail_width)?,
            ..size.map_or_else(model::Table::open, model::Table::plain)
        })
    }
}
