//! Obstacles. What format 1 lacks of them is stored apart, for those that have any of it.

use serde::{Deserialize, Serialize};

use super::drive::WallMotion;
use super::mirror::{Stored, mirror};
use super::{Read, Vector, named};
use crate::model::{self, Side};

mirror! {
    struct Obstacle {
        points: Vec<[f64; 2]>,
        closed: bool,
        radius: f64,
        restitution: Option<f64>,
        friction: Option<f64>,
        color: Option<[u8; 3]>,
    } + extras - (form = model::Form::Upright, hollow = false, id = None, motion = None, kt = None)
}

/// The rest of an obstacle.
#[derive(Serialize, Deserialize)]
pub(super) struct Rest {
    index: u32,
    form: Form,
    hollow: bool,
    id: Option<String>,
    motion: Option<WallMotion>,
    kt: Option<f64>,
}

#[derive(Serialize, Deserialize)]
enum Form {
    Upright,
    Arc([f64; 2]),
    Sphere(Vector),
    Cylinder(Vector, Vector),
    Plane(Vector, Vector),
    Sides(Vec<String>),
}

impl Rest {
    pub fn of(index: usize, obstacle: &model::Obstacle) -> Option<Self> {
        let model::Obstacle { form, hollow, id, motion, kt, .. } = obstacle;
        let form = match form {
            model::Form::Upright if !hollow && id.is_none() && motion.is_none() && kt.is_none() => {
                return None;
            }
            model::Form::Upright => Form::Upright,
            &model::Form::Arc(angles) => Form::Arc(angles),
            &model::Form::Sphere(centre) => Form::Sphere(centre.into()),
            &model::Form::Cylinder { center, axis } => Form::Cylinder(center.into(), axis.into()),
            &model::Form::Plane { center, normal } => Form::Plane(center.into(), normal.into()),
            model::Form::Sides(sides) => {
                Form::Sides(sides.iter().map(|side| side.name().into()).collect())
            }
        };
        Some(Self {
            index: index as u32,
            form,
            hollow: *hollow,
            id: id.clone(),
            motion: Stored::store(motion),
            kt: *kt,
        })
    }

    pub fn add_to(self, obstacles: &mut [model::Obstacle]) -> Read<()> {
        let own = obstacles
            .get_mut(self.index as usize)
            .ok_or("it describes an obstacle that it lacks")?;
        own.form = match self.form {
            Form::Upright => model::Form::Upright,
            Form::Arc(angles) => model::Form::Arc(angles.load()?),
            Form::Sphere(centre) => model::Form::Sphere(centre.read()?),
            Form::Cylinder(center, axis) => {
                model::Form::Cylinder { center: center.read()?, axis: axis.read()? }
            }
            Form::Plane(center, normal) => {
                model::Form::Plane { center: center.read()?, normal: normal.read()? }
            }
            Form::Sides(sides) => model::Form::Sides(
                sides.iter().map(|side| named(Side::from_name, side)).collect::<Read<_>>()?,
            ),
        };
        (own.hollow, own.id, own.motion, own.kt) =
            (self.hollow, self.id, self.motion.load()?, self.kt.load()?);
        Ok(())
    }
}
