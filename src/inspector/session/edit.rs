//! Changes to a world.

use std::collections::BTreeSet;
use std::sync::Arc;

use crate::math::ZERO;
use crate::model::{Ball, Command, Error, Motion, Obstacle, Obstacles, Parameter, Physics, World};
use crate::scenario::scales;

pub enum Change {
    /// What the engine can do in the middle of a run. At time zero they change how the world begins.
    Commands(Vec<Command>),
    /// Anything else. The present becomes time zero of a new run.
    World(Box<dyn FnOnce(&mut World) + Send>),
}

/// A change, with the words that name it in the history.
pub struct Edit {
    pub label: String,
    pub change: Change,
}

impl Edit {
    pub fn commands(label: impl Into<String>, commands: impl Into<Vec<Command>>) -> Self {
        Self { label: label.into(), change: Change::Commands(commands.into()) }
    }

    pub fn world(
        label: impl Into<String>,
        change: impl FnOnce(&mut World) + Send + 'static,
    ) -> Self {
        Self { label: label.into(), change: Change::World(Box::new(change)) }
    }

    pub fn obstacles(
        label: impl Into<String>,
        change: impl FnOnce(&mut Vec<Obstacle>) + Send + 'static,
    ) -> Self {
        Self::world(label, |world| {
            let mut list = world.obstacles().to_vec();
            change(&mut list);
            world.obstacles = Obstacles::new(list, &world.table).into();
        })
    }

    pub fn sandbox(
        label: impl Into<String>,
        change: impl FnOnce(&mut crate::model::Sandbox) + Send + 'static,
    ) -> Self {
        Self::world(label, |world| change(Arc::make_mut(&mut world.sandbox)))
    }

    pub fn ball(
        label: impl Into<String>,
        id: String,
        change: impl FnOnce(&mut Ball, &mut Motion) + Send + 'static,
    ) -> Self {
        Self::world(label, move |world| with_ball(world, &id, change))
    }
}

pub fn index_of(world: &World, id: &str) -> Option<usize> {
    world.balls.iter().position(|ball| ball.id == id)
}

fn with_ball(world: &mut World, id: &str, change: impl FnOnce(&mut Ball, &mut Motion)) {
    if let Some(index) = index_of(world, id) {
        let starts = world.starts.whole_mut();
        change(&mut Arc::make_mut(&mut world.balls)[index], &mut starts[index]);
    }
}

/// Changes the coefficients of the world and of every ball. Those that shared them still do.
pub fn set_physics(world: &mut World, change: impl Fn(&mut Physics)) {
    let old = world.physics.clone();
    change(Arc::make_mut(&mut world.physics));
    for ball in Arc::make_mut(&mut world.balls) {
        if ball.physics == old {
            ball.physics = world.physics.clone();
        } else {
            change(Arc::make_mut(&mut ball.physics));
        }
    }
}

/// The ball that a command needs.
fn subject(command: &Command) -> Option<&str> {
    match command {
        Command::Strike { ball, .. }
        | Command::SetVelocity { ball, .. }
        | Command::Move { ball, .. }
        | Command::Remove { ball } => Some(ball),
        Command::Set { ball, .. } => ball.as_deref(),
        Command::Add { .. } | Command::MoveWall { .. } => None,
    }
}

/// Turns the first command that moves each ball that has `dropped` into one that adds it.
pub fn respot_by_adding(world: &mut World, dropped: impl Fn(usize) -> bool) {
    for (_, own) in world.balls.iter().enumerate().filter(|(index, _)| dropped(*index)) {
        for (_, command) in Arc::make_mut(&mut world.commands) {
            if let Command::Move { ball, position } = command
                && own.id == *ball
            {
                let mut motion = Motion::at_rest(*position);
                motion.position.z = position.z.max(own.radius);
                *command = Command::Add { ball: own.clone(), motion };
                break;
            }
        }
    }
}

/// Takes out the other balls, with their bonds, and the commands that name them until their ids are used again.
pub fn keep_balls(world: &mut World, keep: impl Fn(usize) -> bool) {
    let (kept, gone): (Vec<usize>, Vec<usize>) = (0..world.balls.len()).partition(|&i| keep(i));
    let mut missing: BTreeSet<&str> = gone.iter().map(|&index| world.balls[index].id()).collect();
    kept.iter().for_each(|&index| _ = missing.remove(world.balls[index].id()));
    Arc::make_mut(&mut world.commands).retain(|(_, command)| {
        if let Command::Add { ball, .. } = command {
            missing.remove(ball.id());
        }
        subject(command).is_none_or(|id| !missing.contains(id))
    });
    Arc::make_mut(&mut world.sandbox).bonds.retain_mut(|bond| {
        let places = bond.balls.map(|ball| kept.binary_search(&(ball as usize)));
        bond.balls = places.map(|place| place.unwrap_or_default() as u32);
        places.iter().all(Result::is_ok)
    });
    world.balls = Arc::new(kept.iter().map(|&index| world.balls[index].clone()).collect());
    world.starts = kept.iter().map(|&index| world.starts.of(index)).collect();
}

/// Makes a command part of how the world begins. A new shot replaces the ball's opening one.
fn fold(world: &mut World, command: Command) {
    if let Command::Strike { ball, .. } | Command::SetVelocity { ball, .. } = &command {
        Arc::make_mut(&mut world.commands).retain(|(time, old)| {
            let shot = matches!(old, Command::Strike { .. } | Command::SetVelocity { .. });
            !(*time == 0.0 && shot && subject(old) == Some(ball))
        });
    }
    match command {
        Command::Strike { ref ball, .. } => {
            with_ball(world, ball, |_, start| (start.velocity, start.spin) = (ZERO, ZERO));
            Arc::make_mut(&mut world.commands).insert(0, (0.0, command));
        }
        Command::SetVelocity { ball, velocity, spin } => {
            with_ball(world, &ball, |_, start| (start.velocity, start.spin) = (velocity, spin));
        }
        Command::Add { ball, motion } => {
            Arc::make_mut(&mut world.balls).push(ball);
            world.starts.whole_mut().push(motion);
        }
        Command::Move { ball, position } => with_ball(world, &ball, |ball, start| {
            *start = Motion::at_rest(position);
            start.position.z = position.z.max(ball.radius);
        }),
        Command::Remove { ball } => {
            let gone = index_of(world, &ball);
            keep_balls(world, |index| Some(index) != gone);
        }
        Command::MoveWall { .. } => Arc::make_mut(&mut world.commands).insert(0, (0.0, command)),
        Command::Set { ball: None, parameter, value } => {
            set_physics(world, |physics| parameter.set(physics, value));
        }
        Command::Set { ball: Some(id), parameter, value } => {
            with_ball(world, &id, |ball, start| match parameter {
                Parameter::Mass => ball.mass = value,
                Parameter::Growth => ball.growth = value,
                Parameter::Radius => {
                    start.position.z = value + (start.position.z - ball.radius);
                    ball.radius = value;
                }
                _ => parameter.set(Arc::make_mut(&mut ball.physics), value),
            });
        }
    }
}

/// The changed world. It is read back from the file that it would be saved as, so it passes every check
/// that a file must, and what is saved is what was seen.
pub fn applied(mut world: World, change: Change) -> Result<World, Error> {
    let (before, scaled) = (world.settings, world.settings == scales::settings(&world, None));
    match change {
        Change::Commands(commands) => {
            for command in commands {
                command.check().map_err(Error::Refused)?;
                fold(&mut world, command);
            }
        }
        Change::World(change) => change(&mut world),
    }
    let checked = |world: &World| World::from_toml(&world.to_toml());
    let world = checked(&world).map_err(without_place)?;
    let settings = scales::settings(&world, None);
    if !scaled || settings == before {
        return Ok(world);
    }
    // Balls in contact may not fit within a tighter tolerance.
    Ok(checked(&World { settings, ..world.clone() }).unwrap_or(world))
}

/// The message alone: its place is in a file that the user has never seen.
fn without_place(error: Error) -> Error {
    Error::Refused(match error {
        Error::Scenario(fault) => fault.message,
        other => other.to_string(),
    })
}
