//! The checks that every world passes, wherever it came from.

use rustc_hash::FxHashSet;

use super::words::{nearest, quoted};
use super::{MAX_BALLS, PhysicsPreset, TablePreset, placement, sandbox, scales, surroundings};
use crate::math::boxes::Bounds;
use crate::math::{Vec3, largest, max};
use crate::model::check::Range;
use crate::model::key::Declared;
use crate::model::{
    Ball, Command, Effect, Error, Form, Motion, Parameter, Physics, Profile, RestitutionModel,
    Settings, World, check,
};
use crate::solver::contact::between;

/// The part of a scenario that a fault lies in.
#[derive(Clone, Copy, Debug)]
pub enum Place {
    World,
    Physics,
    Table,
    Contact,
    Rack,
    Field,
    Thermal,
    Fracture,
    Thermostat,
    Zone(usize),
    Bond(usize),
    Obstacle(usize),
    Ball(usize),
    Fill(usize),
    Command(usize),
}

/// Why a world is not valid. The message stands alone; the place and key let a reader find the line.
#[derive(Debug)]
pub struct Fault {
    pub place: Place,
    pub key: &'static str,
    pub message: String,
}

impl Place {
    pub fn fault(self, key: &'static str, message: impl Into<String>) -> Fault {
        Fault { place: self, key, message: message.into() }
    }

    pub fn blame(self, checked: check::Checked) -> Result<(), Fault> {
        checked.map_err(|(key, message)| self.fault(key, message))
    }
}

impl Fault {
    fn about(self, subject: &str, id: &str) -> Self {
        Self { message: format!("{subject} {}: {}", quoted(id), self.message), ..self }
    }

    /// Says which entry of a list is at fault, counting from 1.
    pub fn numbered(self, subject: &str, index: usize) -> Self {
        Self { message: format!("{subject} {}: {}", index + 1, self.message), ..self }
    }
}

impl From<Fault> for Error {
    fn from(fault: Fault) -> Self {
        Self::scenario(fault.message)
    }
}

impl World {
    /// Checks a world that is already resolved, such as one from a recording. Nothing is moved.
    pub(crate) fn validate(&self) -> Result<(), Error> {
        let sound = self.balls.len() == self.starts.len()
            && self.balls.len() <= MAX_BALLS
            && sandbox::complete(self)
            && self.commands.is_sorted_by(|a, b| a.0 <= b.0);
        if !sound {
            return Err(Error::scenario("the world's balls, commands or parts are inconsistent"));
        }
        physics(&self.physics, self.profile, Place::Physics)?;
        self.table.size.map_or(Ok(()), |_| size(&self.table.sides()[..self.space().axes()]))?;
        surroundings::obstacles(self.obstacles(), &self.table, self.space())?;
        self.field.iter().try_for_each(|field| surroundings::field(field, self.space()))?;
        contents(self)?;
        sandbox::parts(self)?;
        precision(self)?;
        placement::check(self)?;
        Ok(())
    }
}

pub fn physics(physics: &Physics, profile: Profile, place: Place) -> Result<(), Fault> {
    place.blame(physics.check_ranges())?;
    laws(physics, profile, place)
}

fn laws(physics: &Physics, profile: Profile, place: Place) -> Result<(), Fault> {
    let (space, name) = (profile.space(), profile.name());
    if physics.motion_model.floats() != space.is_volume()
        || (!space.has_slate() && physics.motion_model.has_cloth())
    {
        let message = match (space.has_slate(), space.is_volume()) {
            (true, _) => "motion_model = \"floating\" needs profile = \"simple3d\"".into(),
            (_, floats) => format!(
                "{name} has no cloth; motion_model must be {:?}",
                if floats { "floating" } else { "free" }
            ),
        };
        return Err(place.fault("motion_model", message));
    }
    if space.is_volume() && physics.gravity != Physics::ZERO_FRICTION.gravity {
        return Err(place.fault("gravity", check::NO_GRAVITY));
    }
    if !space.has_slate() && !physics.cushion_model.is_level() {
        return Err(place.fault(
            "cushion_model",
            format!("{name} has no heights of cushions; cushion_model must be \"reflect\""),
        ));
    }
    Ok(())
}

pub fn size(size: &[f64]) -> Result<(), Fault> {
    let [least, most] = Parameter::MAGNITUDES;
    if size.iter().all(|side| (least..=most).contains(side)) {
        return Ok(());
    }
    let message = format!("size must be lengths from {least:e} to {most:e}, not {size:?}");
    Err(Place::Table.fault("size", message))
}

pub fn amount(key: &'static str, value: f64, place: Place) -> Result<(), Fault> {
    place.blame(Range::Amount.check(key, value))
}

pub fn positive(key: &'static str, value: f64, place: Place) -> Result<(), Fault> {
    place.blame(Range::Positive.check(key, value))
}

pub fn vector(key: &'static str, value: Vec3, place: Place) -> Result<(), Fault> {
    place.blame(check::vector(key, value))
}

/// Checks that the profile has room for a motion.
fn movement(velocity: Vec3, spin: Vec3, profile: Profile, place: Place) -> Result<(), Fault> {
    if profile.space().is_planar() && velocity.z != 0.0 {
        let message = "simple2d is planar; make the velocity's z 0, or use profile = \"simple3d\"";
        return Err(place.fault("velocity", message));
    }
    if profile.space().is_planar() && (spin.x != 0.0 || spin.y != 0.0) {
        let message = "simple2d is planar; make the spin [0, 0, z], or use profile = \"simple3d\"";
        return Err(place.fault("spin", message));
    }
    Ok(())
}

/// Checks one ball's own numbers.
pub fn ball(ball: &Ball, motion: &Motion, profile: Profile, place: Place) -> Result<(), Fault> {
    place
        .blame(check::id(&ball.id))
        .and_then(|()| numbers(ball, motion, profile, place))
        .map_err(|fault| fault.about("ball", &ball.id))
}

/// Checks one ball's numbers, with nothing said of its id.
pub fn numbers(ball: &Ball, motion: &Motion, profile: Profile, place: Place) -> Result<(), Fault> {
    place.blame(check::ball(ball, motion))?;
    if profile.space().has_slate() {
        place.blame(check::on_cloth(ball))?;
    }
    laws(&ball.physics, profile, place)?;
    movement(motion.velocity, motion.spin, profile, place)
}

/// Checks the end time, and the numbers and ids of every ball and command.
pub fn contents(world: &World) -> Result<(), Fault> {
    world.until.map_or(Ok(()), |until| amount("until", until, Place::World))?;
    let repeated = |place: Place, key, id: &str| {
        place.fault(key, format!("two balls have the id {}; rename one", quoted(id)))
    };
    let mut ids = FxHashSet::with_capacity_and_hasher(world.balls.len(), Default::default());
    for (index, (each, start)) in world.balls.iter().zip(world.starts.iter()).enumerate() {
        ball(each, &start, world.profile, Place::Ball(index))?;
        if !ids.insert(each.id.as_str()) {
            return Err(repeated(Place::Ball(index), "id", &each.id));
        }
    }
    let mut removed = FxHashSet::default();
    for (index, (time, each)) in world.commands.iter().enumerate() {
        let place = Place::Command(index);
        amount("time", *time, place)?;
        command(each, world.profile, place)?;
        let id = match each {
            Command::Add { ball, .. } => {
                if !ids.insert(&ball.id) && !removed.remove(ball.id()) {
                    return Err(repeated(place, "ball", &ball.id));
                }
                continue;
            }
            Command::Set { ball: None, .. } => continue,
            Command::MoveWall { wall, motion } => {
                surroundings::wall_command(world, wall, motion, place)?;
                continue;
            }
            Command::Remove { ball } => {
                removed.insert(ball.as_str());
                ball
            }
            Command::Strike { ball, .. }
            | Command::SetVelocity { ball, .. }
            | Command::Move { ball, .. }
            | Command::Set { ball: Some(ball), .. } => ball,
        };
        if !ids.contains(id.as_str()) {
            return Err(place.fault("ball", unknown_ball(world, id)));
        }
    }
    Ok(())
}

/// Refuses what a new world states that could have no effect, or no finite one.
pub fn effects(world: &World) -> Result<(), Fault> {
    // A world of Carom 0.1 has its preset's cloth even in a plane, and did not state that.
    let cloth = |physics: &Physics| (physics.mu_rolling, physics.mu_spinning);
    let is_of_preset = |physics: &Physics| {
        let mut tables = TablePreset::ALL.iter().copied().map(Some).chain([None]);
        tables.any(|table| {
            PhysicsPreset::ALL
                .iter()
                .any(|preset| cloth(&preset.physics_on(Profile::Pool, table)) == cloth(physics))
        })
    };
    let rolls = |physics: &Physics| physics.mu_rolling != 0.0 && !is_of_preset(physics);
    if !world.can_resist_rolling()
        && (rolls(&world.physics)
            || every_ball(world).any(|ball| rolls(&ball.physics))
            || set_later(world, Parameter::MuRolling).any(|value| value != 0.0))
    {
        let message = "with no cloth, mu_rolling acts only where a force presses a ball on something \
                       rough, and here it would do nothing; remove it, slow the balls with a viscosity zone, or \
                       use profile = \"pool\"";
        return Err(Place::Physics.fault("mu_rolling", message));
    }
    contact_laws(world)?;
    let pushes = world.has_bare_forces();
    let bonded = world.bonds().iter().flat_map(|bond| bond.balls).map(|index| index as usize);
    let is_soft = every_ball(world).any(|ball| ball.is_soft() && ball.physics.collisions);
    let is_pushed = |&index: &usize| pushes || (is_soft && world.balls[index].physics.collisions);
    let mut pushed = bonded.chain((0..world.balls.len()).filter(is_pushed));
    let is_massless =
        |&index: &usize| world.balls.get(index).is_some_and(|b| b.mass == 0.0 && !b.pinned);
    pushed.find(is_massless).map_or(Ok(()), |index| {
        Err(Place::Ball(index)
            .fault("mass", check::NEEDS_MASS)
            .about("ball", &world.balls[index].id))
    })
}

/// Refuses a law of contact that could not act, and growth where it cannot be followed.
fn contact_laws(world: &World) -> Result<(), Fault> {
    let has_rough_wall =
        world.obstacles().iter().any(|own| own.friction.is_some_and(|mu| mu > 0.0));
    let grows_later = set_later(world, Parameter::Growth).any(|growth| growth > 0.0);
    for (index, ball) in every_ball(world).enumerate() {
        let physics = &*ball.physics;
        let is_rough = has_rough_wall || physics.mu_cushion > 0.0 || between(ball, ball).1 > 0.0;
        let is_elastic = physics.e_ball == 1.0
            && physics.e_cushion == 1.0
            && world.obstacles().iter().all(|own| own.restitution.is_none());
        let grows = ball.growth > 0.0 || (grows_later && !ball.pinned);
        let (key, message) = if physics.e_tangential > 0.0 && !is_rough {
            (
                "e_tangential",
                "e_tangential acts through friction, and there is none; set mu_ball or mu_cushion, to 100 for surfaces that never slip",
            )
        } else if physics.restitution_model == RestitutionModel::Viscoelastic && is_elastic {
            (
                "restitution_model",
                "a viscoelastic ball needs an e_ball or an e_cushion below 1, which is its restitution at restitution_speed",
            )
        } else if grows && is_rough {
            (
                "growth",
                "a ball that grows does not spin, and so must be smooth; make mu_ball, mu_cushion and each obstacle's friction 0",
            )
        } else if grows && !world.seams().is_empty() {
            ("growth", check::GROWTH_AT_SEAMS)
        } else {
            continue;
        };
        let is_shared = key != "growth" && std::sync::Arc::ptr_eq(&ball.physics, &world.physics);
        let place = if is_shared || index >= world.balls.len() {
            Place::Physics
        } else {
            Place::Ball(index)
        };
        return Err(place.fault(key, message));
    }
    Ok(())
}

/// The balls at the start, then those that commands add.
pub fn every_ball(world: &World) -> impl Iterator<Item = &Ball> {
    world.balls.iter().chain(world.commands.iter().filter_map(|(_, command)| match command {
        Command::Add { ball, .. } => Some(ball),
        _ => None,
    }))
}

pub fn unknown_ball(world: &World, id: &str) -> String {
    let remedy = match nearest(id, every_ball(world).map(|ball| ball.id.as_str())) {
        Some(near) if near == id => "it is added only later".into(),
        Some(near) => format!("did you mean {}?", quoted(near)),
        None => "use the id of a ball".into(),
    };
    format!("there is no ball {}; {remedy}", quoted(id))
}

fn command(command: &Command, profile: Profile, place: Place) -> Result<(), Fault> {
    match command {
        Command::Strike { ball, strike } => {
            let fault = |key, message: String| place.fault(key, message).about("strike on", ball);
            strike.check().map_err(|(key, message)| fault(key, message))?;
            for (key, value) in [("top", strike.top), ("elevation", strike.elevation)] {
                if profile.space().is_planar() && value != 0.0 {
                    let remedy = "or use profile = \"pool\"";
                    return Err(fault(key, format!("simple2d is planar; make {key} 0, {remedy}")));
                }
            }
        }
        Command::SetVelocity { velocity, spin, .. } => {
            vector("velocity", *velocity, place)?;
            vector("spin", *spin, place)?;
            movement(*velocity, *spin, profile, place)?;
        }
        Command::Add { ball: added, motion } => ball(added, motion, profile, place)?,
        Command::Move { position, .. } => vector("position", *position, place)?,
        Command::Remove { .. } | Command::Set { .. } | Command::MoveWall { .. } => {}
    }
    command.check().map_err(|message| place.fault("value", message))
}

/// Every value that commands give to `wanted`.
pub fn set_later(world: &World, wanted: Parameter) -> impl Iterator<Item = f64> {
    world.commands.iter().filter_map(move |(_, command)| match command {
        Command::Set { parameter, value, .. } if *parameter == wanted => Some(*value),
        _ => None,
    })
}

/// Checks the contact tolerances, and that double precision can resolve them all over the world.
pub fn precision(world: &World) -> Result<(), Fault> {
    let Settings { tolerance, v_low, step, window } = world.settings;
    for (key, value) in
        [("tolerance", tolerance), ("v_low", v_low), ("step", step), ("window", window)]
    {
        if !(1e-100..=1e100).contains(&value) {
            let message = format!("{key} must be positive (from 1e-100 to 1e100), not {value:?}");
            return Err(Place::Contact.fault(key, message));
        }
    }
    // An island's skin is a hundred tolerances thick, and must be thinner than a ball.
    let loosest = 0.01 * scales::smallest_radius(world);
    if tolerance > loosest {
        let message = format!("tolerance must be at most 1% of the smallest radius: {loosest:e} m");
        return Err(Place::Contact.fault("tolerance", message));
    }

    surroundings::period(world)?;
    let step = world.field.and_then(|field| field.fixed_step());
    step.map_or(Ok(()), |step| positive("step", step, Place::Field))?;

    let reach = world.settings.reach();
    let within = |length: f64, key: &'static str, place: Place| {
        if length <= reach {
            return Ok(());
        }
        let message = format!(
            "{key} reaches {length:e} m, but beyond {reach:.2e} m double precision cannot resolve the \
             contact tolerance of {tolerance:.2e} m; make the world smaller, the smallest ball \
             larger, or the tolerance in [contact] looser"
        );
        Err(place.fault(key, message))
    };
    let extent = |position: Vec3| largest(world.space().project(position));
    let placed = |ball: &Ball, motion: &Motion, place| {
        // Bodies in open space may never meet. A run stops if they do so too far out.
        if !ball.physics.collisions || world.table.size.is_none() {
            return Ok(());
        }
        (within(ball.radius, "radius", place))
            .and_then(|()| within(extent(motion.position), "position", place))
            .map_err(|fault| fault.about("ball", &ball.id))
    };
    if world.table.size.is_some() && every_ball(world).any(|ball| ball.physics.collisions) {
        within(largest(world.table.sides().into()), "size", Place::Table)?;
    }
    for (index, zone) in world.zones().iter().enumerate() {
        // Only a periodic zone puts balls at its sides. Any other may be as large as it likes.
        if zone.effect == Effect::Periodic && world.physics.collisions {
            let Bounds { low, high } = zone.shape.extent();
            let farthest = low
                .into_iter()
                .chain(high)
                .filter(|x| x.is_finite())
                .fold(0.0, |most, x| max(most, x.abs()));
            within(farthest, "rect", Place::Zone(index)).map_err(|f| f.numbered("zone", index))?;
        }
    }
    for (index, obstacle) in world.obstacles().iter().enumerate() {
        let centre = match obstacle.form {
            Form::Sphere(center) | Form::Cylinder { center, .. } | Form::Plane { center, .. } => {
                largest(center)
            }
            Form::Upright | Form::Arc(_) | Form::Sides(_) => 0.0,
        };
        let farthest = obstacle.points.iter().flatten().fold(centre, |most, x| max(most, x.abs()));
        within(farthest + obstacle.radius, "points", Place::Obstacle(index))
            .map_err(|fault| fault.numbered("obstacle", index))?;
    }
    for (index, (ball, start)) in world.balls.iter().zip(world.starts.iter()).enumerate() {
        placed(ball, &start, Place::Ball(index))?;
    }
    for (index, (_, command)) in world.commands.iter().enumerate() {
        let place = Place::Command(index);
        match command {
            Command::Add { ball, motion } => placed(ball, motion, place)?,
            Command::Move { position, .. }
                if world.physics.collisions && world.table.size.is_some() =>
            {
                within(extent(*position), "position", place)?;
            }
            Command::Set { parameter: Parameter::Radius, value, .. } => {
                within(*value, "value", place)?
            }
            _ => {}
        }
    }
    Ok(())
}
