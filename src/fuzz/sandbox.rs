//! Drawing the parts of the sandbox, at strengths that matter in the world's own scales.

use std::f64::consts::{PI, TAU};
use std::sync::Arc;

use super::generate::Draft;

use crate::model::{
    Acts, Ball, Bond, Effect, FormulaField, Fracture, Material, Melting, PairForce, Shape, Thermal,
    Zone,
};
use crate::scenario::WorldBuilder;

/// Adds two parts or more.
pub fn add(draft: &mut Draft, mut builder: WorldBuilder) -> WorldBuilder {
    let parts: [fn(&mut Draft, WorldBuilder) -> WorldBuilder; 8] =
        [zone, zone, zone, formula, bonds, heat, soften, weaken];
    for _ in 0..draft.dice.count(2, 5) {
        builder = draft.dice.pick(&parts)(draft, builder);
    }
    if draft.dice.chance(0.2) {
        draft.field_mut();
    }
    builder
}

impl Draft {
    /// Changes the material of one ball, of about half, or of all.
    fn remake(&mut self, change: impl Fn(&mut Self, &Ball, &mut Material)) {
        let (first, share) = (self.any_ball(), self.dice.pick(&[0.0, 0.5, 1.0]));
        for index in 0..self.balls.len() {
            if index == first || self.dice.chance(share) {
                let ball = self.balls[index].0.clone();
                let mut material = *ball.material();
                change(self, &ball, &mut material);
                self.balls[index].0.material = Some(Arc::new(material));
            }
        }
    }
}

/// Around a ball, or with its edge on one. Some are thinner than the tolerance.
fn shape(draft: &mut Draft) -> Shape {
    let index = draft.any_ball();
    let (place, radius) = (draft.space().along_axes(draft.balls[index].1.position), draft.radii[1]);
    let half = [(); 2].map(|()| {
        radius
            * if draft.dice.chance(0.1) {
                draft.dice.magnitude(1e-7, 1.0)
            } else {
                draft.dice.magnitude(0.3, 20.0)
            }
    });
    let away = if draft.dice.chance(0.5) {
        half[0] + draft.gap() * draft.dice.sign()
    } else {
        half[0] * draft.dice.range(0.0, 2.0)
    };
    let centre = place + draft.direction() * away;
    if draft.space().is_volume() && draft.dice.chance(0.7) {
        let corner = |side: f64| [0, 1, 2].map(|k| centre[k] + side * half[k % 2]);
        return if draft.dice.chance(0.5) {
            Shape::Sphere { center: centre.into(), radius: half[0] }
        } else {
            Shape::Box { low: corner(-1.0), high: corner(1.0) }
        };
    }
    if draft.dice.chance(0.4) {
        return Shape::Circle { center: [centre.x, centre.y], radius: half[0] };
    }
    let clip = |k: usize, value: f64| {
        if draft.table.periods()[k].is_finite() { value.clamp(0.0, draft.area[k]) } else { value }
    };
    let corner = |side: f64| [0, 1].map(|k| clip(k, centre[k] + side * half[k]));
    Shape::Rect { low: corner(-1.0), high: corner(1.0) }
}

fn zone(draft: &mut Draft, builder: WorldBuilder) -> WorldBuilder {
    let (time, strength) = (draft.time(), draft.acceleration());
    let (direction, dice) = (draft.direction() * strength, &mut draft.dice);
    let effect = match dice.count(0, 7) {
        0 => Effect::Periodic,
        1 => Effect::Viscosity { drag: dice.magnitude(draft.masses[0], draft.masses[1]) / time },
        2 if direction.z != 0.0 => Effect::SpatialField { acceleration: direction.into() },
        2 => Effect::Field { acceleration: [direction.x, direction.y] },
        3 => Effect::Thermal { temperature: dice.range(0.0, 2000.0), rate: 1.0 / time },
        4 => Effect::Annihilation,
        5 => Effect::Chaos {
            strength,
            length: draft.radii[1] * dice.magnitude(0.1, 10.0),
            period: time,
        },
        6 => Effect::Vortex { radial: direction.x, tangential: direction.y },
        _ => Effect::Null {
            gravity: dice.chance(0.7),
            charge: dice.chance(0.7),
            magnetism: dice.chance(0.7),
        },
    };
    builder.zone(Zone::new(shape(draft), effect))
}

fn formula(draft: &mut Draft, builder: WorldBuilder) -> WorldBuilder {
    let (acts, length, time) = (draft.dice.pick(Acts::ALL), draft.radii[1], draft.time());
    let size =
        draft.acceleration() * if acts == Acts::Acceleration { 1.0 } else { draft.masses[0] };
    let centre = draft.point(0.0);
    let [x, y, z] = [("x", centre.x), ("y", centre.y), ("z", centre.z)].map(|(axis, middle)| {
        let form = match draft.dice.count(0, 5) {
            0 => format!("({middle:e} - {axis}) / {length:e}"),
            1 => format!("sign({middle:e} - {axis})"),
            2 => format!("sin(x / {length:e} + t / {time:e}) * cos(y / {length:e})"),
            3 => format!("-tanh(v{axis} * {:e})", time / length),
            4 => format!("radius / {length:e} * 300 / (T + 300)"),
            _ => "0".into(),
        };
        format!("{size:e} * ({form})")
    });
    if acts == Acts::Electric {
        draft
            .balls
            .iter_mut()
            .for_each(|(ball, _)| ball.charge = draft.dice.pick(&[-1.0, 0.0, 1.0]));
    }
    let field = FormulaField::new(acts, &x, &y)
        .and_then(|field| if draft.space().is_volume() { field.with_z(&z) } else { Ok(field) });
    builder.formula(field.expect("each form is a sound formula"))
}

fn bonds(draft: &mut Draft, mut builder: WorldBuilder) -> WorldBuilder {
    let (time, space) = (draft.time(), draft.space());
    for _ in 0..draft.dice.count(1, 6) {
        let pair = [draft.any_ball(), draft.any_ball()];
        let ([a, b], dice) = (pair.map(|index| &draft.balls[index]), &mut draft.dice);
        let length = space.nearest_image(space.along_axes(a.1.position - b.1.position)).norm();
        if length == 0.0 {
            continue;
        }
        let mass = a.0.mass.min(b.0.mass);
        let rest_length = length * if dice.chance(0.4) { 1.0 } else { dice.magnitude(0.1, 3.0) };
        let stiffness = mass / (time * time);
        builder = builder.bond(Bond {
            damping: if dice.chance(0.5) { 0.0 } else { mass / time * dice.magnitude(1e-2, 4.0) },
            exponent: dice.pick(&[1.0, 1.0, 1.5, 3.0]),
            slack: dice.chance(0.3),
            amplitude: if dice.chance(0.8) { 0.0 } else { dice.magnitude(1e-2, 1.0) },
            period: time * dice.magnitude(1.0, 30.0),
            phase: dice.range(0.0, TAU),
            breaking_tension: dice
                .chance(0.3)
                .then(|| stiffness * length * dice.magnitude(1e-3, 1.0)),
            ..Bond::spring(pair.map(|index| index as u32), stiffness, rest_length)
        });
    }
    builder
}

/// Heat capacities so small that impacts melt some of the balls.
fn heat(draft: &mut Draft, builder: WorldBuilder) -> WorldBuilder {
    let speed = draft.speed();
    let specific_heat = speed * speed / draft.dice.magnitude(1.0, 1e3);
    draft.remake(|draft, _, material| {
        let dice = &mut draft.dice;
        (material.specific_heat, material.emissivity) = (specific_heat, dice.restitution());
        material.melting = dice.chance(0.5).then(|| Melting {
            restitution: Some(dice.restitution()),
            young: material.young.map(|young| young * dice.magnitude(1e-2, 2.0)),
            ..Melting::new(dice.range(280.0, 400.0), dice.magnitude(1e-2, 100.0))
        });
    });
    draft
        .balls
        .iter_mut()
        .for_each(|(ball, _)| ball.temperature = draft.dice.pick(&[0.0, 293.0, 293.0, 1500.0]));
    let capacity = specific_heat * draft.masses[0];
    let sigma = capacity / (draft.time() * 1e11 * draft.radii[1] * draft.radii[1]);
    builder.thermal(Thermal {
        radiation: draft.dice.chance(0.3),
        ambient: draft.dice.range(0.0, 600.0),
        sigma,
    })
}

/// Moduli at which an impact dents a ball by a thousandth of its radius, or goes right through it.
fn soften(draft: &mut Draft, builder: WorldBuilder) -> WorldBuilder {
    let stiffness = draft.acceleration() * draft.dice.magnitude(0.1, 1e4);
    draft.remake(|draft, ball, material| {
        material.young = Some(ball.mass * stiffness / (ball.radius * ball.radius));
        material.poisson = draft.dice.range(0.0, 0.5);
    });
    builder
}

/// Balls that impacts or tides shatter, with limits that some cascades reach.
fn weaken(draft: &mut Draft, builder: WorldBuilder) -> WorldBuilder {
    let tides = !draft.table.is_periodic() && draft.dice.chance(0.3);
    let (radius, pull) = (draft.radii[1], draft.acceleration());
    if tides {
        let constant = pull * radius * radius / draft.masses[1];
        draft.field_mut().gravity.get_or_insert(PairForce::new(constant));
    }
    draft.remake(|draft, ball, material| {
        let share = if draft.dice.chance(0.2) { 0.0 } else { draft.dice.magnitude(1e-3, 1.0) };
        if tides {
            material.strength = Some(share * pull * ball.mass / (PI * radius * radius));
        } else {
            material.integrity = Some(share * ball.mass * draft.speed());
        }
    });
    builder.fracture(Fracture {
        fragments: draft.dice.pick(&[4, 6, 6, 20]),
        smallest: draft.radii[0] * draft.dice.magnitude(0.03, 0.5),
        most_bodies: (draft.balls.len() + draft.dice.pick(&[5, 20, 60])) as u32,
    })
}
