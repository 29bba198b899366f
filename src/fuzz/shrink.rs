//! Making a failing world as small and plain as it can be while it still breaks the same promise.

use std::sync::Arc;

use super::tally::Tally;
use super::trial::{Failure, Subject, trial};
use crate::math::ZERO;
use crate::model::{Ball, Field, Material, Obstacles, Physics, Sandbox, Table, World};
use crate::scenario::PhysicsPreset;

/// The most simpler worlds to try, and the most events to spend on them.
const ATTEMPTS: usize = 1500;
const EVENTS: u64 = 3_000_000;

type Edit = Box<dyn Fn(&mut World)>;

pub fn shrink(subject: &impl Subject, mut world: World, mut failure: Failure) -> (World, Failure) {
    let (mut attempts, mut shrinking, mut spent) = (0, true, Tally::default());
    // Fewer balls may take longer to fail, so the run is cut short only when nothing else can go.
    let mut timed = false;
    while std::mem::take(&mut shrinking) || !std::mem::replace(&mut timed, true) {
        for edit in edits(&world).into_iter().chain(cut_short(&world, &failure).filter(|_| timed)) {
            let mut simpler = world.clone();
            edit(&mut simpler);
            if simpler == world || attempts == ATTEMPTS || spent.events() > EVENTS {
                continue;
            }
            attempts += 1;
            // Only what survives being saved and loaded is of any use.
            let Ok(simpler) = World::from_toml(&simpler.to_toml()) else { continue };
            match trial(subject, &simpler, 0, &mut spent) {
                Err(again) if again.broken == failure.broken && simpler != world => {
                    (world, failure, shrinking) = (simpler, again, true)
                }
                _ => {}
            }
        }
    }
    (world, failure)
}

/// Ends the run soon after its failure.
fn cut_short(world: &World, &Failure { time, .. }: &Failure) -> Option<Edit> {
    let is_long = time.is_finite() && world.until.is_none_or(|until| until > 2.0 * time);
    is_long.then(|| -> Edit { Box::new(move |world| world.until = Some(rounded(1.2 * time))) })
}

/// The simplifications to try, boldest first. Lists are edited from the back, so that indices hold.
fn edits(world: &World) -> Vec<Edit> {
    let mut edits: Vec<Edit> = Vec::new();
    for index in (0..world.commands.len()).rev() {
        edits.push(Box::new(move |world| drop(Arc::make_mut(&mut world.commands).remove(index))));
    }
    edits.extend(part_edits(world));
    for index in (0..world.balls.len()).rev() {
        edits.push(Box::new(move |world| remove_ball(world, index)));
    }
    edits.push(Box::new(|world| world.table = Arc::new(Table::open())));
    for plainer in PLAINER {
        edits.push(Box::new(move |world| {
            let preset = if world.space().has_slate() {
                PhysicsPreset::Pool
            } else {
                PhysicsPreset::ZeroFriction
            };
            let usual = preset.physics(world.profile);
            let balls = Arc::make_mut(&mut world.balls).iter_mut().map(|ball| &mut ball.physics);
            balls
                .chain([&mut world.physics])
                .for_each(|physics| plainer(Arc::make_mut(physics), &usual));
        }));
    }
    for index in 0..world.balls.len() {
        for change in OF_ONE_BALL {
            edits.push(Box::new(move |world| {
                if index < world.balls.len() {
                    change(world, index);
                }
            }));
        }
    }
    edits
}

fn remove_ball(world: &mut World, index: usize) {
    Arc::make_mut(&mut world.balls).remove(index);
    world.starts.whole_mut().remove(index);
    let bonds = &mut Arc::make_mut(&mut world.sandbox).bonds;
    bonds.retain(|bond| !bond.balls.contains(&(index as u32)));
    for ball in bonds.iter_mut().flat_map(|bond| &mut bond.balls) {
        *ball -= u32::from(*ball as usize > index);
    }
}

/// Takes away each obstacle, force, part of the sandbox and property of the balls.
fn part_edits(world: &World) -> Vec<Edit> {
    type Removal = fn(&mut Sandbox, usize);
    let mut edits: Vec<Edit> = Vec::new();
    for index in (0..world.obstacles().len()).rev() {
        edits.push(Box::new(move |world| {
            let mut list = world.obstacles().to_vec();
            list.remove(index);
            world.obstacles = Obstacles::new(list, &world.table).into();
        }));
    }
    let parts = &world.sandbox;
    let lists: [(usize, Removal); 5] = [
        (parts.zones.len(), |parts, index| _ = parts.zones.remove(index)),
        (parts.bonds.len(), |parts, index| _ = parts.bonds.remove(index)),
        (parts.formulas.len(), |parts, index| _ = parts.formulas.remove(index)),
        (1, |parts, _| parts.thermal = None),
        (1, |parts, _| parts.thermostat = None),
    ];
    for (count, remove) in lists {
        for index in (0..count).rev() {
            edits.push(Box::new(move |world| remove(Arc::make_mut(&mut world.sandbox), index)));
        }
    }
    for change in OF_THE_FIELD {
        edits.push(Box::new(move |world| world.field.iter_mut().for_each(change)));
    }
    for change in OF_ALL_BALLS {
        edits.push(Box::new(move |world| {
            Arc::make_mut(&mut world.balls).iter_mut().for_each(change)
        }));
    }
    edits
}

const OF_THE_FIELD: [fn(&mut Field); 6] = [
    |field| field.uniform = ZERO,
    |field| field.gravity = None,
    |field| field.coulomb = None,
    |field| field.magnetic = None,
    |field| field.speed_limit = None,
    |field| field.cull_radius = None,
];

const OF_ALL_BALLS: [fn(&mut Ball); 10] = [
    |ball| ball.growth = 0.0,
    |ball| Arc::make_mut(&mut ball.physics).merge = false,
    |ball| Arc::make_mut(&mut ball.physics).ensemble = false,
    |ball| ball.pinned = false,
    |ball| (ball.charge, ball.moment) = (0.0, 0.0),
    |ball| ball.temperature = Ball::ROOM_TEMPERATURE,
    |ball| ball.material = None,
    |ball| remake(ball, |material| material.melting = None),
    |ball| remake(ball, |material| material.young = None),
    |ball| remake(ball, |material| (material.integrity, material.strength) = (None, None)),
];

fn remake(ball: &mut Ball, change: fn(&mut Material)) {
    ball.material.iter_mut().map(Arc::make_mut).for_each(change);
}

const PLAINER: [fn(&mut Physics, &Physics); 8] = [
    |p, usual| *p = usual.clone(),
    |p, usual| {
        (p.gravity, p.mu_sliding, p.mu_rolling, p.mu_spinning) =
            (usual.gravity, usual.mu_sliding, usual.mu_rolling, usual.mu_spinning)
    },
    |p, usual| {
        (p.e_cushion, p.mu_cushion) = (usual.e_cushion, usual.mu_cushion);
        (p.cushion_height, p.cushion_ratio) = (None, None);
    },
    |p, usual| {
        (p.cue_model, p.cushion_model, p.ball_model) =
            (usual.cue_model, usual.cushion_model, usual.ball_model)
    },
    |p, usual| (p.e_slate, p.hop) = (usual.e_slate, usual.hop),
    |p, usual| (p.impact_model, p.impact_modulus) = (usual.impact_model, usual.impact_modulus),
    |p, usual| p.e_ball = usual.e_ball,
    |p, usual| p.mu_ball = usual.mu_ball,
];

const OF_ONE_BALL: [fn(&mut World, usize); 6] = [
    |world, index| Arc::make_mut(&mut world.balls)[index].physics = world.physics.clone(),
    |world, index| world.starts.whole_mut()[index].spin = ZERO,
    |world, index| world.starts.whole_mut()[index].velocity = ZERO,
    |world, index| Arc::make_mut(&mut world.balls)[index].mass = rounded(world.balls[index].mass),
    |world, index| {
        let motion = &mut world.starts.whole_mut()[index];
        (motion.velocity, motion.spin) = (motion.velocity.map(rounded), motion.spin.map(rounded));
    },
    |world, index| {
        world.starts.whole_mut()[index].position.iter_mut().take(2).for_each(|x| *x = rounded(*x))
    },
];

/// To three significant digits.
fn rounded(value: f64) -> f64 {
    format!("{value:.2e}").parse().unwrap_or(value)
}
