//! The parts that a world may have beside its table and balls. One that it lacks takes no room.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::drive::Thermostat;
use super::mirror::{Stored, mirror};
use super::obstacle::{Obstacle, Rest};
use super::{Read, Vector, named};
use crate::model::{self, Acts, Edges, FormulaField, Sandbox, TablePreset};

#[derive(Serialize, Deserialize)]
pub(super) enum Part {
    /// Along x and y, in a plane or on cloth.
    Periodic,
    Obstacles(Vec<Obstacle>),
    Field(Box<Field>),
    Zones(Vec<Zone>),
    Bonds(Vec<Bond>),
    Thermal(Thermal),
    Fracture(Fracture),
    Yielding,
    Formulas(Vec<Formula>),
    /// The name of the regulation table, and the measurements of its corner and side pockets. From format 2.
    Regulation(String, Option<Pockets>),
    /// More of the field, which comes before it. From format 2.
    Stepping {
        accuracy: f64,
        faster_than_light: bool,
    },
    /// Each contact has its own threshold for bouncing. From format 2.
    LocalThreshold,
    /// The depth and the edges of a box that is deep, or has edges or rails of more than one kind. From format 2.
    Box(Option<f64>, [String; 3]),
    /// More of the obstacles, which come before it. From format 2.
    Forms(Vec<Rest>),
    /// The index and the component along z of each formula that has one. From format 2.
    Upward(Vec<(u32, String)>),
    /// From format 2.
    Thermostat(Thermostat),
}

impl Part {
    pub fn all_of(world: &model::World) -> Vec<Self> {
        let Sandbox { zones, bonds, formulas, thermal, thermostat, fracture, yielding } =
            &*world.sandbox;
        let (obstacles, table) = (&world.obstacles().to_vec(), &world.table);
        let forms: Vec<_> =
            obstacles.iter().enumerate().filter_map(|(index, own)| Rest::of(index, own)).collect();
        let upward = (0..)
            .zip(formulas)
            .filter_map(|(index, own)| Some((index, own.z.as_ref()?.text().into())));
        let upward: Vec<_> = upward.collect();
        let is_joined = table.edges == JOINED && table.depth.is_none();
        let is_plain = is_joined || table.size.is_none() || table.railed_size().is_some();
        let formula = |FormulaField { x, y, z: _, acts }: &FormulaField| Formula {
            acts: acts.name().into(),
            x: x.text().into(),
            y: y.text().into(),
        };
        let parts = [
            is_joined.then_some(Self::Periodic),
            (!is_plain)
                .then(|| Self::Box(table.depth, table.edges.map(|edges| edges.name().into()))),
            (!obstacles.is_empty()).then(|| Self::Obstacles(Stored::store(obstacles))),
            (!forms.is_empty()).then_some(Self::Forms(forms)),
            thermostat.as_ref().map(Thermostat::store).map(Self::Thermostat),
            world.field.map(|field| Self::Field(Box::new(Field::store(&field)))),
            world.field.map(|model::Field { accuracy, faster_than_light, .. }| Self::Stepping {
                accuracy,
                faster_than_light,
            }),
            (!world.fixed_threshold).then_some(Self::LocalThreshold),
            (!zones.is_empty()).then(|| Self::Zones(Stored::store(zones))),
            (!bonds.is_empty()).then(|| Self::Bonds(Stored::store(bonds))),
            thermal.as_ref().map(Thermal::store).map(Self::Thermal),
            fracture.as_ref().map(Fracture::store).map(Self::Fracture),
            yielding.then_some(Self::Yielding),
            (!formulas.is_empty()).then(|| Self::Formulas(formulas.iter().map(formula).collect())),
            table
                .preset
                .map(|preset| Self::Regulation(preset.name().into(), Stored::store(&table.shapes))),
            (!upward.is_empty()).then_some(Self::Upward(upward)),
        ];
        parts.into_iter().flatten().collect()
    }

    /// Obstacles go to `walls`, as does the shape of a box.
    pub fn add_to(self, world: &mut model::World, walls: &mut Walls) -> Read<()> {
        let sandbox = Arc::make_mut(&mut world.sandbox);
        match self {
            Self::Periodic => walls.shape = Some((None, JOINED)),
            Self::Box(depth, edges) => {
                let [x, y, z] = edges.map(|name| named(Edges::from_name, &name));
                walls.shape = Some((depth.load()?, [x?, y?, z?]));
            }
            Self::Obstacles(list) => walls.obstacles = list.load()?,
            Self::Forms(forms) => {
                forms.into_iter().try_for_each(|rest| rest.add_to(&mut walls.obstacles))?
            }
            Self::Thermostat(thermostat) => sandbox.thermostat = Some(thermostat.load()?),
            Self::Upward(components) => {
                for (index, text) in components {
                    let formula = sandbox
                        .formulas
                        .get_mut(index as usize)
                        .ok_or("it describes a formula that it lacks")?;
                    *formula = formula
                        .clone()
                        .with_z(&text)
                        .map_err(|error| format!("a formula cannot be read: {error}"))?;
                }
            }
            Self::Field(field) => world.field = Some(field.load()?),
            Self::Stepping { accuracy, faster_than_light } => {
                let field = world.field.as_mut().ok_or("it has an accuracy, and no field")?;
                (field.accuracy, field.faster_than_light) = (accuracy.load()?, faster_than_light);
            }
            Self::LocalThreshold => world.fixed_threshold = false,
            Self::Zones(zones) => sandbox.zones = zones.load()?,
            Self::Bonds(bonds) => {
                let mut ends = bonds.iter().flat_map(|bond| bond.balls);
                if ends.any(|ball| ball as usize >= world.balls.len()) {
                    return Err("a bond names a ball that does not exist".into());
                }
                sandbox.bonds = bonds.load()?;
            }
            Self::Thermal(thermal) => sandbox.thermal = Some(thermal.load()?),
            Self::Fracture(fracture) => sandbox.fracture = Some(fracture.load()?),
            Self::Regulation(name, shapes) => {
                let table = Arc::make_mut(&mut world.table);
                table.preset = Some(named(TablePreset::from_name, &name)?);
                table.shapes = shapes.load()?;
            }
            Self::Yielding => sandbox.yielding = true,
            Self::Formulas(formulas) => {
                let formula = |Formula { acts, x, y }| {
                    let field = FormulaField::new(named(Acts::from_name, &acts)?, &x, &y);
                    field.map_err(|error| format!("a formula cannot be read: {error}").into())
                };
                sandbox.formulas = formulas.into_iter().map(formula).collect::<Read<_>>()?;
            }
        }
        Ok(())
    }
}

const JOINED: [Edges; 3] = [Edges::Periodic, Edges::Periodic, Edges::Open];

/// The box and the obstacles, which depend on each other, as far as they have been read.
#[derive(Default)]
pub(super) struct Walls {
    /// The depth and the edges of a box that is not as its rails say.
    shape: Option<(Option<f64>, [Edges; 3])>,
    obstacles: Vec<model::Obstacle>,
}

impl Walls {
    pub fn add_to(self, world: &mut model::World) -> Read<()> {
        let needs_points =
            |own: &&model::Obstacle| matches!(own.form, model::Form::Upright | model::Form::Arc(_));
        if self.obstacles.iter().filter(needs_points).any(|own| own.points.is_empty()) {
            return Err("an obstacle has no points".into());
        }
        if let Some((depth, edges)) = self.shape {
            let is_sound = |size: &[f64; 2]| {
                size.iter().chain(&depth).all(|&side| side > 0.0)
                    && (depth.is_some() || edges[2] == Edges::Open)
            };
            let size = world.table.size.filter(is_sound).ok_or("its box is malformed")?;
            let taken: Vec<_> =
                self.obstacles.iter().flat_map(|own| own.sides_taken()).copied().collect();
            world.table = Arc::new(model::Table::boxed(size, depth, edges, &taken));
        }
        world.obstacles = Arc::new(model::Obstacles::new(self.obstacles, &world.table));
        Ok(())
    }
}

#[derive(Serialize, Deserialize)]
pub(super) struct Formula {
    acts: String,
    x: String,
    y: String,
}

mirror! {


    struct Field {
        step: f64,
        uniform: Vector,
        theta: f64,
        gravity: Option<PairForce>,
        coulomb: Option<PairForce>,
        magnetic: Option<PairForce>,
        speed_limit: Option<f64>,
        cull_radius: Option<f64>,
    } + extras - (accuracy = model::Field::DEFAULT_ACCURACY, faster_than_light = false)

    struct Bond {
        balls: [u32; 2],
        stiffness: f64,
        rest_length: f64,
        damping: f64,
        exponent: f64,
        amplitude: f64,
        period: f64,
        phase: f64,
        slack: bool,
        breaking_tension: Option<f64>,
    } + extras

    struct PairForce { constant: f64, softening: f64, cutoff: f64 }
    struct Zone { shape: Shape, effect: Effect }
    struct Thermal { radiation: bool, ambient: f64, sigma: f64 }
    struct Fracture { fragments: u32, smallest: f64, most_bodies: u32 }
    struct Pockets { corner: PocketShape, side: PocketShape }
    struct PocketShape { mouth: f64, jaw_angle: f64, jaw_radius: f64, shelf: f64, hole_radius: f64 }
}

mirror! {
    enum Shape {
        Rect { low: [f64; 2], high: [f64; 2] },
        Circle { center: [f64; 2], radius: f64 },
        Box { low: [f64; 3], high: [f64; 3] },
        Sphere { center: [f64; 3], radius: f64 },
    }

    enum Effect {
        Periodic {},
        Viscosity { drag: f64 },
        Field { acceleration: [f64; 2] },
        Thermal { temperature: f64, rate: f64 },
        Annihilation {},
        Chaos { strength: f64, length: f64, period: f64 },
        Vortex { radial: f64, tangential: f64 },
        Null { gravity: bool, charge: bool, magnetism: bool },
        SpatialField { acceleration: [f64; 3] },
    }
}
