//! Balls, their physics and their materials.

use std::collections::BTreeMap;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::mirror::{Stored, mirror};
use super::{Flaw, Read, Vector, encoded, named, number, numbers};
use crate::model::key::{Declared, Json};
use crate::model::{
    self, BallModel, CueModel, CushionModel, ImpactModel, MotionModel, Parameter, with_properties,
};

#[derive(Serialize, Deserialize)]
pub(super) struct Physics {
    /// By the names of their parameters.
    numbers: Vec<(String, f64)>,
    hop: bool,
    collisions: bool,
    motion_model: String,
    ball_model: String,
    cushion_model: String,
    cue_model: String,
    /// Empty in format 1.
    later_laws: Vec<Law>,
}

/// What format 1 lacks of a physics.
#[derive(Serialize, Deserialize)]
enum Law {
    Impact(String),
    /// Any other key that is not as in the frictionless preset, by name.
    Key(String, Value),
}

#[derive(Serialize, Deserialize)]
enum Value {
    Number(f64),
    Switch(bool),
    Name(String),
}

impl Physics {
    /// The keys, beside parameters, that have a place of their own here.
    const PLACED: [&str; 7] = [
        "hop",
        "collisions",
        "motion_model",
        "ball_model",
        "cushion_model",
        "cue_model",
        "impact_model",
    ];

    pub fn new(physics: &model::Physics) -> Self {
        let pairs = physics.values().zip(model::Physics::ZERO_FRICTION.values());
        let later = pairs.filter_map(|((key, value), (_, usual))| {
            let is_placed =
                Self::PLACED.contains(&key.name) || Parameter::from_name(key.name).is_some();
            let value = match value {
                _ if is_placed || value == usual => return None,
                Json::Bool(switch) => Value::Switch(switch),
                Json::String(name) => Value::Name(name),
                other => Value::Number(other.as_f64()?),
            };
            Some(Law::Key(key.name.into(), value))
        });
        Self {
            numbers: physics.numbers().map(|(key, value)| (key.name().into(), value)).collect(),
            hop: physics.hop,
            collisions: physics.collisions,
            motion_model: physics.motion_model.name().into(),
            ball_model: physics.ball_model.name().into(),
            cushion_model: physics.cushion_model.name().into(),
            cue_model: physics.cue_model.name().into(),
            later_laws: [Law::Impact(physics.impact_model.name().into())]
                .into_iter()
                .chain(later)
                .collect(),
        }
    }

    pub fn read(self) -> Read<model::Physics> {
        let mut physics = model::Physics::ZERO_FRICTION;
        for (name, value) in &self.numbers {
            named(Parameter::from_name, name)?.set(&mut physics, number(*value)?);
        }
        // A run of format 1 goes on under the impact model that its presets have today.
        let has_cloth = self.motion_model == MotionModel::Cloth.name() && physics.mu_sliding > 0.0;
        physics.impact_model = if has_cloth { ImpactModel::Hertz } else { ImpactModel::Rigid };
        for law in self.later_laws {
            let (name, value): (_, Json) = match law {
                Law::Impact(law) => ("impact_model".into(), law.into()),
                Law::Key(name, Value::Number(value)) => (name, number(value)?.into()),
                Law::Key(name, Value::Switch(switch)) => (name, switch.into()),
                Law::Key(name, Value::Name(law)) => (name, law.into()),
            };
            let unknown = Flaw::Newer(value.as_str().unwrap_or(&name).into());
            let is_known = model::Physics::KEYS.iter().any(|key| key.name == name);
            physics.set(&name, value).ok().filter(|()| is_known).ok_or(unknown)?;
        }
        Ok(model::Physics {
            hop: self.hop,
            collisions: self.collisions,
            motion_model: named(MotionModel::from_name, &self.motion_model)?,
            ball_model: named(BallModel::from_name, &self.ball_model)?,
            cushion_model: named(CushionModel::from_name, &self.cushion_model)?,
            cue_model: named(CueModel::from_name, &self.cue_model)?,
            ..physics
        })
    }
}

#[derive(Serialize, Deserialize)]
struct Ball {
    id: String,
    radius: f64,
    mass: f64,
    temperature: f64,
    /// An index into the list's physics.
    physics: u32,
    traits: Vec<Trait>,
}

/// Something that most balls do without.
#[derive(Serialize, Deserialize)]
enum Trait {
    Charge(f64),
    Moment(f64),
    Pinned,
    Color([u8; 3]),
    Material(Box<Material>),
    /// That of the latest ball in the list to have one.
    SameMaterial,
    /// Any other numeric property that is not at its default, by name.
    Property(String, f64),
}

mirror! {
    struct Material {
        specific_heat: f64,
        emissivity: f64,
        poisson: f64,
        young: Option<f64>,
        integrity: Option<f64>,
        strength: Option<f64>,
        melting: Option<Melting>,
    } + extras

    struct Melting { temperature: f64, width: f64, restitution: Option<f64>, young: Option<f64> }

    struct Motion { position: Vector, velocity: Vector, spin: Vector }
}

/// Names every field of a ball, so that a new one that is no numeric property must be stored here to compile.
macro_rules! name_every_field {
    ($($(#[doc = $help:literal])+ $name:ident = $usual:expr, $($method:ident $arguments:tt).+;)*) => {
        const _: fn(model::Ball) =
            |model::Ball { id: _, pinned: _, color: _, physics: _, material: _, $($name: _),* }| ();
    };
}
with_properties!(name_every_field);

/// The traits for a ball's numeric properties, other than those that every ball stores.
fn properties(ball: &model::Ball) -> impl Iterator<Item = Trait> {
    let all = model::Ball::PROPERTIES.iter().zip(ball.properties()).zip(model::Ball::USUAL);
    all.filter_map(|((key, value), usual)| match key.name {
        _ if value.to_bits() == usual.to_bits() => None,
        "radius" | "mass" | "temperature" => None,
        "charge" => Some(Trait::Charge(value)),
        "moment" => Some(Trait::Moment(value)),
        name => Some(Trait::Property(name.into(), value)),
    })
}

/// Some balls, with each distinct physics among them stored once.
#[derive(Serialize, Deserialize)]
pub(super) struct Balls {
    physics: Vec<Physics>,
    balls: Vec<Ball>,
}

impl Balls {
    pub fn new<'a>(balls: impl IntoIterator<Item = &'a model::Ball>) -> Self {
        let mut list = Self { physics: Vec::new(), balls: Vec::new() };
        let (mut known, mut previous) = (BTreeMap::new(), None);
        let mut last_material = None;
        for ball in balls {
            let model::Ball {
                id, radius, mass, temperature, pinned, color, physics, material, ..
            } = ball;
            let index = match previous {
                Some((same, index)) if Arc::ptr_eq(same, physics) => index,
                _ => {
                    let stored = Physics::new(physics);
                    *known.entry(encoded(&stored)).or_insert_with(|| {
                        list.physics.push(stored);
                        list.physics.len() as u32 - 1
                    })
                }
            };
            previous = Some((physics, index));
            let material = material.as_ref().map(|material| {
                let stored = Material::store(material);
                let bytes = Some(encoded(&stored));
                let same = last_material == bytes;
                last_material = bytes;
                if same { Trait::SameMaterial } else { Trait::Material(Box::new(stored)) }
            });
            let traits = [pinned.then_some(Trait::Pinned), color.map(Trait::Color), material];
            list.balls.push(Ball {
                id: id.to_string(),
                radius: *radius,
                mass: *mass,
                temperature: *temperature,
                physics: index,
                traits: properties(ball).chain(traits.into_iter().flatten()).collect(),
            });
        }
        list
    }

    pub fn read(self) -> Read<Vec<model::Ball>> {
        let is_format_1 = self.physics.iter().any(|physics| physics.later_laws.is_empty());
        let physics = self.physics.into_iter().map(|physics| physics.read().map(Arc::new));
        let physics = physics.collect::<Read<Vec<_>>>()?;
        let mut last_material = None;
        let ball = |stored: Ball| {
            let physics = physics.get(stored.physics as usize).ok_or("a ball has no physics")?;
            let [radius, mass, temperature] =
                numbers([stored.radius, stored.mass, stored.temperature])?;
            let mut ball = model::Ball {
                temperature,
                ..model::Ball::new(stored.id, radius, mass, physics.clone())
            };
            // Format 1 could state a nose below the centre, which its runs raised to the centre.
            if is_format_1 && ball.rail_height() < radius {
                Arc::make_mut(&mut ball.physics).cushion_height = Some(radius);
            }
            for each in stored.traits {
                match each {
                    Trait::Charge(charge) => ball.charge = number(charge)?,
                    Trait::Moment(moment) => ball.moment = number(moment)?,
                    Trait::Property(name, value) => {
                        let field = ball.properties_mut().find(|(key, _)| key.name == name);
                        *field.ok_or(Flaw::Newer(name))?.1 = number(value)?;
                    }
                    Trait::Pinned => ball.pinned = true,
                    Trait::Color(color) => ball.color = Some(color),
                    Trait::Material(material) => {
                        last_material = Some(Arc::new(material.load()?));
                        ball.material = last_material.clone();
                    }
                    Trait::SameMaterial => {
                        ball.material =
                            Some(last_material.clone().ok_or("a ball has no material")?);
                    }
                }
            }
            Ok(ball)
        };
        self.balls.into_iter().map(ball).collect()
    }
}
