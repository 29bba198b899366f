//! The checks on what surrounds the balls: obstacles, fields and a periodic box.

use super::keys::Wall;
use super::scales;
use super::validate::{Fault, Place, every_ball};
use super::words::quoted;
use crate::math::{ZERO, max};
use crate::model::key::Declared;
use crate::model::{Field, Form, Obstacle, Solid, Space, Table, WallMotion, World};

use crate::solver::tuning::GROWTH_STEP;

/// The most points that all obstacles together may have.
pub const MAX_POINTS: usize = 2_000_000;

/// The most obstacles that can move. Each ball is tried against each.
pub const MAX_MOVABLE: usize = 1000;

/// Checks obstacles before they are indexed.
pub fn obstacles(list: &[Obstacle], table: &Table, space: Space) -> Result<(), Fault> {
    let (mut points, mut movable) = (0, 0);
    let (mut names, mut sides) =
        (std::collections::BTreeSet::new(), std::collections::BTreeSet::new());
    for (index, each) in list.iter().enumerate() {
        let place = Place::Obstacle(index);
        points += each.points.len();
        if points > MAX_POINTS {
            let message = format!("the obstacles have more than the limit of {MAX_POINTS} points");
            return Err(place.fault("points", message));
        }
        movable += usize::from(each.motion.is_some());
        let checked = if movable > MAX_MOVABLE {
            Err(place.fault(
                "motion",
                format!("more than the limit of {MAX_MOVABLE} obstacles can move"),
            ))
        } else if (each.id.is_some() || each.motion.is_some()) && !names.insert(each.name(index)) {
            Err(place.fault(
                "id",
                format!("two obstacles are called {}; rename one", quoted(&each.name(index))),
            ))
        } else if let Some(side) = each.sides_taken().iter().find(|&&side| !sides.insert(side)) {
            Err(place.fault("side", format!("the side {} is given twice; remove one", side.name())))
        } else {
            form(each, table, space, place).and_then(|()| within_box(each, table, space, place))
        };
        checked.map_err(|fault| fault.numbered("obstacle", index))?;
    }
    Ok(())
}

/// Checks that an obstacle's numbers make a shape that the space has room for.
fn form(obstacle: &Obstacle, table: &Table, space: Space, place: Place) -> Result<(), Fault> {
    let Obstacle { points, radius, form, hollow, .. } = obstacle;
    place.blame(Wall::from(obstacle).check_ranges())?;
    let is_round = matches!(form, Form::Sphere(_) | Form::Cylinder { .. })
        || (*form == Form::Upright && points.len() == 1);
    let (key, message) = match form {
        Form::Upright | Form::Arc(_) if points.is_empty() => {
            ("points", "points is empty; give at least one [x, y]")
        }
        Form::Arc(_) if points.len() > 1 => ("arc", "an arc has a `center`, and no `points`"),
        Form::Arc([from, to]) if from == to => {
            ("arc", "arc must be two different angles, as in [\"90 deg\", \"270 deg\"]")
        }
        _ if *hollow && !is_round => (
            "hollow",
            "only a circle, a sphere or a cylinder can be hollow; the edges of any other shape have two sides",
        ),
        Form::Arc(_) | Form::Sphere(_) | Form::Cylinder { .. } if *radius == 0.0 => {
            ("radius", "this shape needs a radius above zero")
        }
        Form::Upright if *hollow && *radius == 0.0 => {
            ("radius", "a hollow circle needs a radius above zero")
        }
        Form::Sphere(_) | Form::Cylinder { .. } if !space.is_volume() => {
            ("center", "a sphere or a cylinder needs profile = \"simple3d\"")
        }
        Form::Cylinder { axis, .. } if *axis == ZERO => {
            ("axis", "axis must be a direction, and not zero")
        }
        Form::Plane { normal, .. } if *normal == ZERO => {
            ("normal", "normal must be a direction, and not zero")
        }
        Form::Plane { normal, .. } if normal.z != 0.0 && !space.is_volume() => {
            ("normal", "a plane that is not upright needs profile = \"simple3d\"")
        }
        Form::Plane { .. } | Form::Sides(_) if *radius != 0.0 => {
            ("radius", "a plane has no radius; remove it")
        }
        Form::Sides(_) if table.preset.is_some() => (
            "side",
            "the cushions of a regulation table are its own; give [table] a size in place of its preset",
        ),
        Form::Sides(sides)
            if sides.is_empty()
                || !sides.iter().all(|&side| table.walled_sides().any(|own| own == side)) =>
        {
            (
                "side",
                "the table has no such side; it has two for each axis whose edges are cushions",
            )
        }
        _ => return Ok(()),
    };
    Err(place.fault(key, message))
}

/// Checks that an obstacle keeps within a periodic box, along each axis that it does not run along.
fn within_box(obstacle: &Obstacle, table: &Table, space: Space, place: Place) -> Result<(), Fault> {
    if space.period().is_none() && obstacle.motion.is_none() {
        return Ok(());
    }
    let solids = obstacle.solids(table);
    let leaves = |solid: &Solid, axis: usize| {
        let ([low, high], side) = (solid.extent(axis), solid.repeats(space.periods())[axis]);
        side.is_finite() && (low < 0.0 || high > side)
    };
    if let Some(axis) = (0..3).find(|&axis| solids.iter().any(|solid| leaves(solid, axis))) {
        let (name, side) = (["x", "y", "z"][axis], space.periods()[axis]);
        let message = format!(
            "it leaves the periodic box; keep all of it within [0, {side:?}] along {name}, or let it run along {name}"
        );
        return Err(
            place.fault(if obstacle.points.len() > 1 { "points" } else { "center" }, message)
        );
    }
    obstacle
        .motion
        .map_or(Ok(()), |motion| place.blame(motion.check(solids.into_iter(), ZERO, space)))
}

/// Checks a command that gives a `wall` this `motion`.
pub fn wall_command(
    world: &World,
    wall: &str,
    motion: &WallMotion,
    place: Place,
) -> Result<(), Fault> {
    let Some(drive) = world.obstacles.drive_named(wall) else {
        return Err(place
            .fault("wall", format!("there is no obstacle {}; give one that `id`", quoted(wall))));
    };
    // Where it will be by then is known only when the command is due.
    let own = world
        .obstacles
        .edges
        .iter()
        .filter(|edge| edge.drive == Some(drive as u32) && motion.amplitude == ZERO);
    let steady = own.take(1).map(|edge| edge.solid);
    place.blame(motion.check(steady, ZERO, world.space()))
}

/// Checks a field's numbers, all but its step.
pub fn field(field: &Field, space: Space) -> Result<(), Fault> {
    let place = Place::Field;
    place.blame(Field { step: 1.0, ..*field }.check_ranges())?;
    if field.magnetic.is_some() && space.is_volume() {
        let message = "the magnetic force is that of dipoles side by side in a plane, and does not hold in simple3d";
        return Err(place.fault("magnetic", message));
    }
    if field.uniform.z != 0.0 && !space.is_volume() {
        let message = "uniform lies in the plane; `gravity` in [physics] presses balls on the cloth, and profile = \"simple3d\" has a z";
        return Err(place.fault("uniform", message));
    }
    let needs_centre = [
        ("gravity", field.gravity.is_some()),
        ("coulomb", field.coulomb.is_some()),
        ("magnetic", field.magnetic.is_some()),
        ("cull_radius", field.cull_radius.is_some()),
    ];
    let Some((key, _)) =
        needs_centre.into_iter().find(|&(_, used)| used && space.period().is_some())
    else {
        return Ok(());
    };
    let message = format!(
        "{key} cannot be used in a periodic box, which has no centre and no one distance between \
         two balls; use edges = \"open\" or \"cushions\""
    );
    Err(place.fault(key, message))
}

/// Pair forces know nothing of heights, so one ball right above another would feel a force without
/// bound. Balls that lie on the cloth are two radii apart, so a cut-off at one
/// changes nothing for them.
pub fn cut_off_stacks(world: &mut World) {
    if world.space().has_slate() && every_ball(world).all(|ball| ball.physics.collisions) {
        let least = scales::smallest_radius(world);
        let forces =
            world.field.iter_mut().flat_map(|f| [&mut f.gravity, &mut f.coulomb, &mut f.magnetic]);
        forces.flatten().for_each(|force| force.cutoff = max(force.cutoff, least));
    }
}

/// A world in which a ball begins faster than light is not in SI units, and has no such limit.
pub fn allow_stated_speeds(world: &mut World) {
    if let Some(field) = &mut world.field {
        field.faster_than_light |=
            world.starts.iter().any(|start| start.velocity.norm() > Field::LIGHT_SPEED);
    }
}

/// Checks that no ball in a periodic box can touch two images of another at once.
pub fn period(world: &World) -> Result<(), Fault> {
    let room =
        if every_ball(world).any(|ball| ball.growth > 0.0) { 1.0 + GROWTH_STEP } else { 1.0 };
    let least = 4.0 * (room * scales::largest_radius(world) + world.settings.skin());
    if world.space().least_period() > least {
        return Ok(());
    }
    let message = format!(
        "each side of a periodic box must be longer than two diameters of its largest ball, and a \
         little to spare: make size more than {least:e} m"
    );
    Err(Place::Table.fault("size", message))
}
