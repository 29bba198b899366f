//! Commands.

use serde::{Deserialize, Serialize};

use super::ball::{Balls, Motion};
use super::drive::WallMotion;
use super::mirror::{Stored, mirror};
use super::{Read, Vector, named, number};
use crate::model::{self, Parameter};

#[derive(Serialize, Deserialize)]
pub(in crate::record) struct Command(Variant);

#[derive(Serialize, Deserialize)]
enum Variant {
    Strike(String, Strike),
    SetVelocity(String, Vector, Vector),
    Add(Balls, Motion),
    Move(String, Vector),
    Remove(String),
    Set(Option<String>, String, f64),
    MoveWall(String, WallMotion),
}

impl Command {
    pub fn new(command: &model::Command) -> Self {
        Self(match command.clone() {
            model::Command::Strike { ball, strike } => {
                Variant::Strike(ball, Strike::store(&strike))
            }
            model::Command::SetVelocity { ball, velocity, spin } => {
                Variant::SetVelocity(ball, velocity.into(), spin.into())
            }
            model::Command::Add { ball, motion } => {
                Variant::Add(Balls::new([&ball]), Motion::store(&motion))
            }
            model::Command::Move { ball, position } => Variant::Move(ball, position.into()),
            model::Command::Remove { ball } => Variant::Remove(ball),
            model::Command::MoveWall { wall, motion } => {
                Variant::MoveWall(wall, Stored::store(&motion))
            }
            model::Command::Set { ball, parameter, value } => {
                Variant::Set(ball, parameter.name().into(), value)
            }
        })
    }

    pub fn read(self) -> Read<model::Command> {
        let command = match self.0 {
            Variant::Strike(ball, strike) => {
                model::Command::Strike { ball, strike: strike.load()? }
            }
            Variant::SetVelocity(ball, velocity, spin) => {
                model::Command::SetVelocity { ball, velocity: velocity.read()?, spin: spin.read()? }
            }
            Variant::Add(balls, motion) => {
                let ball = balls.read()?.pop().ok_or("a command adds no ball")?;
                model::Command::Add { ball, motion: motion.load()? }
            }
            Variant::Move(ball, position) => {
                model::Command::Move { ball, position: position.read()? }
            }
            Variant::Remove(ball) => model::Command::Remove { ball },
            Variant::MoveWall(wall, motion) => {
                model::Command::MoveWall { wall, motion: motion.load()? }
            }
            Variant::Set(ball, name, value) => {
                model::Command::Set { ball, parameter: named(Parameter::from_name, &name)?, value }
            }
        };
        Ok(command)
    }
}

mirror! {
    struct Strike {
        speed: f64,
        aim: f64,
        elevation: f64,
        side: f64,
        top: f64,
        cue_mass: f64,
        end_mass: f64,
        e_tip: f64,
        miscue_limit: f64,
    }
}

/// A command and its time.
#[derive(Serialize, Deserialize)]
pub(in crate::record) struct Scheduled(f64, Command);

impl Scheduled {
    pub fn new(time: f64, command: &model::Command) -> Self {
        Self(time, Command::new(command))
    }

    pub fn read(self) -> Read<(f64, model::Command)> {
        Ok((number(self.0)?, self.1.read()?))
    }
}
