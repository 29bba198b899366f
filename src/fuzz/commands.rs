//! Drawing commands for the middle of a run. Some cannot take effect, and must be refused cleanly.

use std::f64::consts::{FRAC_PI_2, TAU};

use super::generate::Draft;
use crate::math::UP;
use crate::model::{Command, Motion, Parameter, Strike};
use crate::scenario::WorldBuilder;

pub fn schedule(draft: &mut Draft, mut builder: WorldBuilder) -> WorldBuilder {
    if draft.balls.is_empty() || draft.dice.chance(0.6) {
        return builder;
    }
    let crossing = (draft.radii[1] / draft.speed()).min(0.1);
    let mut time = 0.0;
    for number in 0..draft.dice.count(1, 5) {
        if draft.dice.chance(0.7) {
            time += crossing * draft.dice.magnitude(1e-4, 30.0);
        }
        builder = builder.command(time, command(draft, number));
    }
    builder
}

fn command(draft: &mut Draft, number: usize) -> Command {
    let index = draft.dice.count(0, draft.balls.len() - 1);
    let (ball, radius) = (draft.balls[index].0.id.to_string(), draft.balls[index].0.radius);
    let direction = draft.direction();
    let lift =
        if draft.profile.space().has_slate() && draft.dice.chance(0.3) { UP } else { UP * 0.0 };
    let velocity = (direction + lift * draft.dice.range(-1.0, 1.0)) * draft.speed();
    match draft.dice.count(0, 9) {
        0..=2 => Command::Strike { ball, strike: strike(draft) },
        3 | 4 => Command::SetVelocity { ball, velocity, spin: draft.spin(radius, direction) },
        5 => {
            let ball = draft.ball(format!("added{number}"));
            let position = draft.point(ball.radius) + lift * (3.0 * draft.radii[1]);
            Command::Add {
                motion: Motion { position, velocity, spin: draft.spin(ball.radius, direction) },
                ball,
            }
        }
        6 => Command::Move { ball, position: draft.point(radius) + lift * (3.0 * draft.radii[1]) },
        7 => Command::Remove { ball },
        _ => {
            let parameter = draft.dice.pick(Parameter::ALL);
            let value = match parameter {
                Parameter::EBall | Parameter::ECushion | Parameter::ESlate => {
                    draft.dice.restitution()
                }
                Parameter::Growth => draft.dice.pick(&[0.0, 0.01, 1.0]) * draft.speed(),
                Parameter::Gravity => draft.dice.magnitude(0.5, 100.0),
                Parameter::CushionHeight => draft.dice.range(0.005, 0.08),
                Parameter::CushionRatio => draft.dice.range(1.0, 2.0),
                Parameter::ImpactModulus => draft.dice.magnitude(1e4, 1e16),
                Parameter::Mass => draft.dice.magnitude(draft.masses[0], draft.masses[1]),
                Parameter::Radius => draft.dice.magnitude(draft.radii[0], draft.radii[1]),
                _ => draft.dice.friction(0.05, 0.5),
            };
            Command::Set { ball: draft.dice.chance(0.5).then_some(ball), parameter, value }
        }
    }
}

fn strike(draft: &mut Draft) -> Strike {
    let (speed, dice) = (draft.speed(), &mut draft.dice);
    let elevation = if dice.chance(0.5) { 0.0 } else { dice.magnitude(1e-3, FRAC_PI_2) };
    Strike::new(speed, dice.range(0.0, TAU))
        .with_elevation(elevation)
        .with_offset(dice.range(-0.7, 0.7), dice.range(-0.7, 0.7))
}
