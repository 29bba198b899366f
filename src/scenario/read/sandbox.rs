//! Reading obstacles, fields, zones, formulas, bonds, heat and fracture.

use super::Context;
use super::section::{Field, Read, Section};
use crate::math::{max, min, padded, planar};
use crate::model::key::Json;
use crate::model::{
    self, Acts, Effect, Formula, FormulaField, Fracture, PairForce, Shape, Table, Thermal,
    Thermostat, WallMotion, World, Zone, substitute,
};
use crate::scenario::WorldBuilder;
use crate::scenario::keys::{Outline, Wall};
use crate::scenario::links::{BondKind, Link};
use crate::scenario::tree::{Problem, Value};
use crate::scenario::units::Dimension as D;
use crate::scenario::words::quoted;

pub fn read(top: &Section, context: &Context, builder: &mut WorldBuilder) -> Read<()> {
    let edges =
        builder.table.edges(context.profile.space().axes()).unwrap_or([model::Edges::Open; 3]);
    let walled: Vec<_> = Table { edges, ..Table::default() }.walled_sides().collect();
    for entry in top.each("obstacle") {
        builder.obstacles.push(obstacle(&entry?, &walled)?);
    }
    if let Some(section) = top.table("thermostat")? {
        let kt = kt(&section)?.map_or_else(|| section.need("kt").and_then(Field::number), Ok)?;
        builder.sandbox.thermostat =
            Some(Thermostat { kt, ..section.read(Thermostat::new(kt, 0.0))? });
    }
    builder.field = top.table("field")?.as_ref().map(field).transpose()?;
    builder.sandbox.zones = top.each("zone").map(|entry| zone(&entry?)).collect::<Read<_>>()?;
    builder.links = top.each("bond").map(|entry| link(&entry?, context)).collect::<Read<_>>()?;
    if let Some(thermal) = top.table("thermal")? {
        builder.sandbox.thermal = Some(thermal.read(Thermal::default())?);
    }
    if let Some(section) = top.table("fracture")? {
        let mut fracture = section.checked(Fracture::new(0.0))?;
        // Zero stands for a limit that was left out. One that is stated stops all shattering, as 1 does.
        fracture.most_bodies =
            fracture.most_bodies.max(section.get("most_bodies").is_some().into());
        builder.sandbox.fracture = Some(fracture);
    }
    for entry in top.each("formula") {
        builder.sandbox.formulas.push(formula_field(&entry?, builder)?);
    }
    Ok(())
}

fn obstacle(section: &Section, walled: &[model::Side]) -> Read<model::Obstacle> {
    let is_flat = section.get("side").or(section.get("normal")).is_some();
    match section.get("center") {
        Some(center) if !is_flat && section.get("radius").is_none() => {
            return Err(center.problem("needs `radius`; add it"));
        }
        None if !is_flat => drop(section.need("points")?),
        _ => {}
    }
    let wall =
        Wall { motion: motion(section)?, kt: kt(section)?, ..section.read(Wall::default())? };
    wall.obstacle(walled).or_else(|(key, why)| Err(section.need(key)?.problem(why)))
}

pub fn motion(section: &Section) -> Read<Option<WallMotion>> {
    section.table("motion")?.map(|own| own.read(WallMotion::default())).transpose()
}

/// The temperature that a table states, as an energy.
fn kt(section: &Section) -> Read<Option<f64>> {
    let kelvin = section
        .get("temperature")
        .map(|field| field.check().and_then(|()| field.number()))
        .transpose()?;
    Ok(section.optional("kt")?.or(kelvin.map(|kelvin| kelvin * Thermostat::BOLTZMANN)))
}

/// A warning if the temperatures are so low for the balls' masses that `kt` was surely meant.
pub fn frozen(world: &World) -> Option<String> {
    let hottest = world.temperatures().reduce(max)?;
    let lightest =
        world.balls.iter().map(|ball| ball.mass).filter(|&mass| mass > 0.0).reduce(min)?;
    let speed = (hottest / lightest).sqrt();
    (speed < 1e-7 * crate::scenario::scales::smallest_radius(world)).then(|| {
        format!("at its temperature a ball moves at only {speed:.0e} m/s; `temperature` is in kelvin, and `kt` is an energy, such as 1 where masses and speeds are near 1")
    })
}

fn field(section: &Section) -> Read<model::Field> {
    let force = |name, physical| {
        let (Some(field), usual) = (section.get(name), PairForce::new(physical)) else {
            return Ok(None);
        };
        match field.flag() {
            Ok(on) => Ok(on.then_some(usual)),
            Err(_) => field.section()?.read(usual).map(Some),
        }
    };
    Ok(model::Field {
        gravity: force("gravity", PairForce::GRAVITY)?,
        coulomb: force("coulomb", PairForce::COULOMB)?,
        magnetic: force("magnetic", PairForce::MAGNETIC)?,
        ..section.checked(model::Field::new(0.0))?
    })
}

fn zone(section: &Section) -> Read<Zone> {
    let shape = match section.read(Outline::default())? {
        Outline { center: Some(center), radius: Some(radius), .. } => match center[..] {
            [x, y] => Shape::Circle { center: [x, y], radius },
            _ => Shape::Sphere { center: padded(&center).into(), radius },
        },
        _ => {
            let rect = section.need("rect")?;
            let [a, b]: [Vec<f64>; 2] = rect.value()?;
            let [low, high] = [min, max].map(|pick| padded(&a).zip_map(&padded(&b), pick));
            match [a.len(), b.len()] {
                [2, 2] => Shape::Rect { low: planar(low), high: planar(high) },
                [3, 3] => Shape::Box { low: low.into(), high: high.into() },
                _ => return Err(rect.problem("give both corners two numbers, or both three")),
            }
        }
    };
    if section.variant == "null" {
        let listed: Option<Vec<String>> = section.optional("off")?;
        let off = |names: &[&str]| {
            listed.as_ref().is_none_or(|listed| listed.iter().any(|name| names.contains(&&**name)))
        };
        let (charge, magnetism) = (off(&["charge", "coulomb"]), off(&["magnetism", "magnetic"]));
        return Ok(Zone::new(
            shape,
            Effect::Null { gravity: off(&["gravity"]), charge, magnetism },
        ));
    }
    let fields = section.fields.iter().map(|field| Ok((field.key.name, field.json()?)));
    let mut fields: Json = fields.collect::<Read<_>>()?;
    let is_spatial = fields["acceleration"].as_array().is_some_and(|parts| parts.len() == 3);
    fields["kind"] = if is_spatial { "spatial_field" } else { section.variant }.into();
    let effect = serde_json::from_value(fields);
    Ok(Zone::new(shape, effect.map_err(|error| Problem::new(section.node.at, error.to_string()))?))
}

fn link(section: &Section, context: &Context) -> Read<Link> {
    /// How many beads a chain between just two balls has, unless it says.
    const BEADS: usize = 8;
    let mut link = section.read(Link::default())?;
    if link.group.is_none() && link.balls.len() < 2 {
        let message = "needs the ids of two balls or more, as in [\"a\", \"b\"]";
        return Err(section.need("balls")?.problem(message));
    }
    let is_chain = link.kind == Some(BondKind::Chain);
    if let Some(field) = section.get("beads").or(section.get("bead")).filter(|_| !is_chain) {
        return Err(field.problem("only kind = \"chain\" has beads"));
    }
    if is_chain && link.balls.len() == 2 && section.get("beads").is_none() {
        link.beads = BEADS;
    }
    link.bond = section.read(link.bond)?;
    link.bond.slack = match link.kind {
        None | Some(BondKind::Spring) => false,
        Some(BondKind::Rope | BondKind::Chain) => true,
    };
    if link.bond.amplitude != 0.0 {
        section.need("period")?;
    }
    if let Some(bead) = section.table("bead")? {
        link.bead = context.own(&bead)?;
    }
    Ok(link)
}

/// A world's formulas are in SI units and name only what is built in. So the scenario's own constants
/// and units are written into their text.
fn formula_field(section: &Section, builder: &WorldBuilder) -> Read<FormulaField> {
    let acts = section.optional("kind")?.unwrap_or(Acts::Acceleration);
    let constants = section.get("constants").map(constants).transpose()?.unwrap_or_default();
    let force = |pick: fn(model::Field) -> Option<PairForce>| Some(pick(builder.field?)?.constant);
    let overridden = [
        ("G", force(|field| field.gravity)),
        ("k_e", force(|field| field.coulomb)),
        ("k_m", force(|field| field.magnetic)),
        ("sigma", builder.sandbox.thermal.map(|thermal| thermal.sigma)),
    ];
    let units = &section.source.units;
    let in_si = |name: &str| {
        if let Some((_, value)) = constants.iter().find(|(known, _)| *known == name) {
            return Some(format!("({value:?})"));
        }
        let scale = units.scale(Formula::dimension_of(name)?);
        match overridden.iter().find(|(known, _)| *known == name) {
            Some((_, Some(value))) => Some(format!("({:?})", value / scale)),
            _ => (scale != 1.0).then(|| format!("({name}/{scale:?})")),
        }
    };
    let scale = units.scale(match acts {
        Acts::Force => D::FORCE,
        Acts::Acceleration => D::ACCELERATION,
        Acts::Electric => D::ELECTRIC,
    });
    let component = |field: Field| {
        let text = match field.node.value {
            Value::Number(_) => format!("{:?}", field.number()?),
            _ => field.text()?,
        };
        Formula::compile(&text, &constants)
            .map_err(|error| field.problem_within(error.at, &error))?;
        let text = substitute(&text, in_si);
        let text = if scale == 1.0 { text } else { format!("{scale:?}*({text})") };
        Formula::compile(&text, &[]).map_err(|error| {
            field.problem(format!("with its constants and units written in, {error}"))
        })
    };
    let zero = || Formula::new("0").expect("a number is a formula");
    let [x, y, z] = ["x", "y", "z"].map(|name| section.get(name).map(component).transpose());
    match (x?, y?, z?) {
        (None, None, None) => {
            Err(Problem::new(section.node.at, "`formula` needs `x`, `y` or both"))
        }
        (x, y, z) => {
            Ok(FormulaField { x: x.unwrap_or_else(zero), y: y.unwrap_or_else(zero), z, acts })
        }
    }
}

fn constants<'a>(field: Field<'a>) -> Read<Vec<(&'a str, f64)>> {
    const MOST: usize = 256;
    let entries = field.entries()?;
    if entries.len() > MOST {
        return Err(field.problem(format!("there are more than the limit of {MOST}")));
    }
    let constant = |(name, value): (&'a str, Field)| {
        if Formula::reserves(name) {
            return Err(
                value.problem(format!("{} is a variable or a function; rename it", quoted(name)))
            );
        }
        Ok((name, value.number()?))
    };
    entries.into_iter().map(constant).collect()
}
