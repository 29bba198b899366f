//! Changes to a world.

use std::collections::BTreeSet;
use std::sync::Arc;

use super::files::Subject;
use super::{News, Session};
use crate::engine::Simulation;
use crate::math::ZERO;
use crate::model::{Ball, Command, Error, Motion, Obstacle, Obstacles, Parameter, Physics, World};
use crate::scenario::design::Design;
use crate::scenario::scales;

type Rewrite = Box<dyn FnOnce(&Design) -> Result<Design, Error> + Send>;

pub enum Change {
    /// What the engine can do in the middle of a run. From the start, they change how the world begins.
    Commands(Vec<Command>),
    /// Commands that are given at the playhead, wherever other changes act from.
    Shot(Vec<Command>),
    /// Anything else. To make it from now, the present becomes time zero of a new run.
    Design(Rewrite),
}

/// A change, with the words that name it in the history.
pub struct Edit {
    pub label: String,
    pub change: Change,
}

impl Session {
    /// Whether a change would be to the start of the run.
    pub(super) fn edits_start(&self) -> bool {
        matches!(self.version().subject, Subject::Design(_))
            && !(self.wants.from_now && self.run().continuing().is_some())
    }

    pub(super) fn edit(&mut self, Edit { label, change }: Edit) -> Result<(), Error> {
        let (run, now) = (self.run(), self.run().playhead.time());
        let own =
            if let Subject::Design(design) = &self.version().subject { Some(design) } else { None };
        let from_start = match change {
            Change::Shot(_) => own.is_some() && run.continuing().is_none(),
            _ => self.edits_start(),
        };
        let rewrite: Rewrite = match (change, own.zip(run.continuing()).filter(|_| !from_start)) {
            (Change::Commands(commands) | Change::Shot(commands), Some((design, timeline))) => {
                let (subject, run) =
                    (Subject::Design(design.clone()), run.branch(timeline, commands)?);
                self.history.push(label, subject, run, false);
                return Ok(());
            }
            (Change::Commands(commands) | Change::Shot(commands), None) => Box::new(|design| {
                let mut world = design.world().clone();
                for command in commands {
                    command.check().map_err(Error::Refused)?;
                    fold(&mut world, command);
                }
                design.amended(&world)
            }),
            (Change::Design(rewrite), _) => rewrite,
        };
        let base = match own {
            Some(own) if !from_start => Design::of_world(run.present(), Some(own)),
            _ => self.design()?,
        };
        let design = rewrite(&base)?;
        let run = run.again(design.world());
        self.history.push(label, Subject::Design(design), run, !from_start);
        match (from_start, now > 0.0) {
            (true, true) => self.seek_time(now)?,
            (false, true) => self.news.push(News::Notice(
                "This moment is now the start of a new scene. Undo returns to the old one.".into(),
            )),
            (_, false) => {}
        }
        Ok(())
    }
}

impl Edit {
    pub fn commands(label: impl Into<String>, commands: impl Into<Vec<Command>>) -> Self {
        Self { label: label.into(), change: Change::Commands(commands.into()) }
    }

    pub fn shot(label: impl Into<String>, command: Command) -> Self {
        Self { label: label.into(), change: Change::Shot(vec![command]) }
    }

    pub fn design(
        label: impl Into<String>,
        rewrite: impl FnOnce(&Design) -> Result<Design, Error> + Send + 'static,
    ) -> Self {
        Self { label: label.into(), change: Change::Design(Box::new(rewrite)) }
    }

    pub fn world(
        label: impl Into<String>,
        change: impl FnOnce(&mut World) + Send + 'static,
    ) -> Self {
        Self::design(label, |design| {
            let mut world = design.world().clone();
            change(&mut world);
            design.amended(&world)
        })
    }

    pub fn obstacles(
        label: impl Into<String>,
        change: impl FnOnce(&mut Vec<Obstacle>) + Send + 'static,
    ) -> Self {
        Self::world(label, |world| with_obstacles(world, change))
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

pub fn with_obstacles(world: &mut World, change: impl FnOnce(&mut Vec<Obstacle>)) {
    let mut list = world.obstacles().to_vec();
    change(&mut list);
    world.obstacles = Obstacles::new(list, &world.table).into();
}

pub fn with_ball(world: &mut World, id: &str, change: impl FnOnce(&mut Ball, &mut Motion)) {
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

/// Takes out the balls with these ids, whether they are there at the start or a command adds them.
pub fn remove_balls(world: &mut World, ids: &BTreeSet<String>) {
    Arc::make_mut(&mut world.commands).retain(|(_, command)| {
        let id = if let Command::Add { ball, .. } = command {
            Some(ball.id())
        } else {
            subject(command)
        };
        id.is_none_or(|id| !ids.contains(id))
    });
    let balls = world.balls.clone();
    keep_balls(world, |index| !ids.contains(balls[index].id()));
}

/// Makes a command part of how the world begins. A new shot replaces the ball's opening one.
fn fold(world: &mut World, command: Command) {
    let is_opening_shot = |(time, old): &(f64, Command)| {
        let is_shot =
            |own: &Command| matches!(own, Command::Strike { .. } | Command::SetVelocity { .. });
        *time == 0.0 && is_shot(old) && is_shot(&command) && subject(old) == subject(&command)
    };
    let place = world.commands.iter().position(is_opening_shot);
    Arc::make_mut(&mut world.commands).retain(|old| !is_opening_shot(old));
    let place = place.unwrap_or(world.commands.partition_point(|(time, _)| *time == 0.0));
    match command {
        Command::Strike { ref ball, .. } => {
            with_ball(world, ball, |_, start| (start.velocity, start.spin) = (ZERO, ZERO));
            Arc::make_mut(&mut world.commands).insert(place, (0.0, command));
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
        Command::Remove { ball } => remove_balls(world, &[ball].into()),
        Command::MoveWall { .. } => {
            Arc::make_mut(&mut world.commands).insert(place, (0.0, command))
        }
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

/// A simulation of `world` with a shot as part of how it begins.
pub fn opening_with(mut world: World, shot: Command) -> Result<Simulation, Error> {
    Simulation::new(&world).apply(shot.clone())?;
    let is_scaled = world.settings == scales::settings(&world, None);
    fold(&mut world, shot);
    if is_scaled {
        world.settings = scales::settings(&world, None);
    }
    Ok(Simulation::new(&world))
}
