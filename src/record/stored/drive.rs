//! Walls' motions, and what walls, heat and growth supply.

use serde::{Deserialize, Serialize};

use super::mirror::{Stored, mirror};
use super::{Read, Vector};
use crate::model;

mirror! {
    struct WallMotion { velocity: Vector, amplitude: Vector, frequency: f64, phase: f64 } + extras
    struct Drive { motion: WallMotion, since: f64, origin: Vector }
    struct Thermostat { kt: f64, rate: f64 }

    struct Supply {
        by: Supplier,
        ball: u32,
        joules: f64,
        watts: f64,
        watts_per_second: f64,
        impulse: Vector,
        force: Vector,
    }
}

#[derive(Serialize, Deserialize)]
enum Supplier {
    Wall(u32),
    HotWall,
    Thermostat,
    Growth,
}

impl Stored<model::Supplier> for Supplier {
    fn store(supplier: &model::Supplier) -> Self {
        match *supplier {
            model::Supplier::Wall(drive) => Self::Wall(drive),
            model::Supplier::HotWall => Self::HotWall,
            model::Supplier::Thermostat => Self::Thermostat,
            model::Supplier::Growth => Self::Growth,
        }
    }

    fn load(self) -> Read<model::Supplier> {
        Ok(match self {
            Self::Wall(drive) => model::Supplier::Wall(drive),
            Self::HotWall => model::Supplier::HotWall,
            Self::Thermostat => model::Supplier::Thermostat,
            Self::Growth => model::Supplier::Growth,
        })
    }
}
