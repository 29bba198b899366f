//! The checks on zones, bonds, materials, heat and fracture.

use super::keys::Outline;
use super::scales;
use super::validate::{Fault, Place, amount, every_ball, positive};
use super::words::quoted;
use crate::math::min;
use crate::model::key::Declared;
use crate::model::{Ball, Bond, Effect, Fracture, Region, World, Zone};

/// The most zones, and the most formula fields. Every ball is tried against each.
pub const MAX_PARTS: usize = 10_000;

fn yields(ball: &Ball) -> bool {
    ball.is_soft() || ball.material().strength.is_some()
}

fn breaks(ball: &Ball) -> bool {
    ball.material().integrity.is_some() || ball.material().strength.is_some()
}

/// Whether any ball is soft or feels tides.
pub fn yielding(world: &World) -> bool {
    every_ball(world).any(yields)
}

/// The fracture of a world that states none. Its smallest breakable ball can break about twice over.
pub fn usual_fracture(world: &World) -> Option<Fracture> {
    let radii = every_ball(world).filter(|ball| breaks(ball)).map(|ball| ball.radius);
    let most_bodies = 10_000 + world.balls.len() as u32;
    Some(Fracture { most_bodies, ..Fracture::new(radii.reduce(min)? / 16.0) })
}

/// Checks every part's own numbers.
pub fn parts(world: &World) -> Result<(), Fault> {
    let sandbox = &world.sandbox;
    for (key, count) in [("zone", sandbox.zones.len()), ("formula", sandbox.formulas.len())] {
        if count > MAX_PARTS {
            let message = format!("there are more than the limit of {MAX_PARTS} {key}s");
            return Err(Place::World.fault(key, message));
        }
    }
    let least = scales::smallest_radius(world);
    for (index, each) in sandbox.zones.iter().enumerate() {
        zone(each, world, least, Place::Zone(index))
            .map_err(|fault| fault.numbered("zone", index))?;
    }
    for (index, each) in sandbox.bonds.iter().enumerate() {
        bond(each, world, Place::Bond(index))?;
    }
    sandbox.thermal.map_or(Ok(()), |thermal| Place::Thermal.blame(thermal.check_ranges()))?;
    sandbox.thermostat.map_or(Ok(()), |own| Place::Thermostat.blame(own.check_ranges()))?;
    if !world.space().is_volume() && sandbox.formulas.iter().any(|formula| formula.z.is_some()) {
        return Err(Place::World.fault("formula", "a formula for z needs profile = \"simple3d\""));
    }
    sandbox.fracture.map_or(Ok(()), |fracture| Place::Fracture.blame(fracture.check_ranges()))
}

/// Checks a fracture whose limits may still be zero, for unset.
pub fn fracture(fracture: Fracture) -> Result<(), Fault> {
    let smallest = if fracture.smallest == 0.0 { 1.0 } else { fracture.smallest };
    Place::Fracture.blame(Fracture { smallest, ..fracture }.check_ranges())
}

/// Whether a world has the parts that its balls need, and a step if it ticks.
pub fn complete(world: &World) -> bool {
    (world.sandbox.yielding || !yielding(world))
        && (world.sandbox.fracture.is_some() || !every_ball(world).any(breaks))
        && (world.field.is_some() || !world.sandbox.ticks())
}

/// `least` is the world's smallest radius.
fn zone(zone: &Zone, world: &World, least: f64, place: Place) -> Result<(), Fault> {
    place.blame(Outline::from(zone.shape).check_ranges())?;
    let (bounds, axes, period) = (zone.shape.extent(), zone.shape.axes(), world.table.periods());
    let width = bounds.size().into_iter().take(axes).fold(f64::INFINITY, min);
    let key = match zone.shape.region() {
        Region::Box(_) if width <= 0.0 => {
            return Err(
                place.fault("rect", "rect must be two opposite corners, with an area between")
            );
        }
        Region::Box(_) => "rect",
        Region::Round(_) => "center",
    };
    if !world.space().is_volume()
        && (axes == 3 || matches!(zone.effect, Effect::SpatialField { .. }))
    {
        return Err(place.fault(
            if axes == 3 { key } else { "acceleration" },
            "three numbers need profile = \"simple3d\"",
        ));
    }
    let leaves = |&axis: &usize| {
        period[axis].is_finite() && (bounds.low[axis] < 0.0 || bounds.high[axis] > period[axis])
    };
    if let Some(axis) = (0..axes).find(leaves) {
        let message = format!(
            "it leaves the periodic box; keep it within [0, {:?}] along {}",
            period[axis],
            ["x", "y", "z"][axis]
        );
        return Err(place.fault(key, message));
    }
    if zone.effect == Effect::Periodic && width < least {
        let message = format!(
            "a periodic zone must be at least {least:?} m across, the least radius of a ball"
        );
        return Err(place.fault(key, message));
    }
    place.blame(zone.effect.check_ranges())
}

/// Names the two balls of `bond` before a message about it.
fn between_balls(fault: Fault, bond: &Bond, world: &World) -> Fault {
    let [a, b] = bond.balls.map(|index| quoted(&world.balls[index as usize].id));
    Fault { message: format!("the bond between {a} and {b}: {}", fault.message), ..fault }
}

fn bond(bond: &Bond, world: &World, place: Place) -> Result<(), Fault> {
    if bond.balls.iter().any(|&index| index as usize >= world.balls.len()) {
        let message = format!(
            "a bond joins balls {:?}, but there are only {}",
            bond.balls,
            world.balls.len()
        );
        return Err(place.fault("balls", message));
    }
    let check = || {
        if bond.balls[0] == bond.balls[1] {
            return Err(place.fault("balls", "a bond needs two different balls"));
        }
        place.blame(bond.check_ranges())?;
        let rule = if bond.exponent == 1.0 { amount } else { positive };
        rule("rest_length", bond.rest_length, place)
    };
    check().map_err(|fault| between_balls(fault, bond, world))
}

/// How far a bond is stretched at time zero.
pub fn stretch(bond: &Bond, world: &World) -> f64 {
    let [a, b] = bond.balls.map(|index| world.starts.of(index as usize).position);
    world.space().along_axes(world.space().separation(a, b)).norm() - bond.rest_at(0.0)
}

/// Checks that the step can follow the stiffest bond and the shortest soft contact.
pub fn step(world: &World, step: f64) -> Result<(), Fault> {
    let too_long = |longest: f64, what: &str| {
        // Two figures, rounded down.
        let unit = libm::exp10(libm::floor(libm::log10(longest)) - 1.0);
        let fitting = libm::floor(longest / unit * (1.0 - 1e-9)) * unit;
        let message = format!(
            "a step of {step:e} s is too long for {what}; a step of {fitting:.1e} s would do, and an \
             eighth of that is accurate; or leave `step` out"
        );
        Place::Field.fault("step", message)
    };
    if let Some((longest, index)) = scales::bond_step(world).filter(|limit| step > limit.0) {
        let fault = too_long(longest, "its stiffness and damping");
        return Err(between_balls(fault, &world.bonds()[index], world));
    }
    match scales::soft_step(world).filter(|limit| step > limit.0) {
        Some((longest, pair)) => {
            let [a, b] = pair.map(|ball| quoted(&ball.id));
            Err(too_long(longest, &format!("the soft contact of balls {a} and {b}")))
        }
        None => Ok(()),
    }
}
