//! From the tree of a file to a scenario.

mod expectations;
mod fills;
mod properties;
mod sandbox;
mod section;

use std::path::Path;

use super::ball::Defaults;
use super::fill::Layout;
use super::keys::{Head, Movement, Start};
use super::map::{self, Window};
use super::rack::Game;
use super::tree::{Node, Problem, Value};
use super::units::{self, System};
use super::validate::{Fault, Place};
use super::words::{choose, quoted};
use super::{
    MAX_BALLS, NewBall, PhysicsPreset, Rack, Scenario, TablePreset, WorldBuilder, migrate,
};
use crate::math::Vec3;
use crate::model::{
    self, Command, Dimension, Parameter, Physics, Pockets, Profile, Remarks, Strike, World,
};
use section::{Field, Read, Section, Source};

pub fn scenario(root: &Node, text: &str, folder: &Path) -> Read<Scenario> {
    let files = &Default::default();
    let si = Source { text, units: System::SI, folder, files };
    let stated = Section::top(root, &si)?.table("units")?;
    let source = Source { units: stated.as_ref().map_or(Ok(System::SI), units)?, ..si };
    let top = Section::top(root, &source)?;
    let head = top.read(Head::default())?;
    let mut warnings = Vec::new();
    let (builder, commands) = describe(&top, &head, &mut warnings)?;
    let migrate = |fault: Fault| {
        let again = (fault.key == "position").then(|| describe(&top, &head, &mut Vec::new()).ok());
        let former = again.flatten().and_then(|(builder, _)| builder.in_former_layout());
        let world = former.and_then(|former| former.resolve().ok());
        warnings.extend(world.is_some().then(|| migrate::WARNING.into()));
        world.ok_or_else(|| locate(fault, root, &commands))
    };
    let mut world = builder.resolve().or_else(migrate)?;
    warnings.extend(sandbox::frozen(&world));
    world.warnings = Remarks(warnings.into());
    world.time_unit = Remarks(stated.as_ref().and_then(|stated| time_unit(stated, source.units)));
    Ok(Scenario {
        description: head.description.trim().into(),
        expectations: expectations::read(&top, &world, text)?,
        world,
        files: files.take(),
        window: top.table("map")?.as_ref().map(window).transpose()?,
    })
}

/// All that the file says of its world, and where each of its commands is written.
fn describe<'a>(
    top: &Section<'a>,
    head: &Head,
    warnings: &mut Vec<String>,
) -> Read<(WorldBuilder, Vec<&'a Node<'a>>)> {
    let mut builder = setting(top, head)?;
    let count = |name| top.get(name).map_or(0, |field| field.node.items().len());
    builder.balls.reserve_exact(count("ball"));
    let context = Context {
        profile: builder.profile,
        table: builder.regulation(),
        defaults: builder.defaults(),
    };
    for (index, ball) in top.each("ball").enumerate() {
        let ball = ball?;
        let id = ball.optional("id")?.unwrap_or_else(|| format!("ball-{}", index + 1));
        let mut ball = context.ball(id, &ball)?;
        if let Some(before) = builder.balls.last() {
            ball.own.share_with(&before.own);
        }
        builder.balls.push(ball);
    }
    let mut listed = builder.balls.len();
    for fill in top.each("fill") {
        let fill = context.fill(&fill?, MAX_BALLS.saturating_sub(listed), warnings)?;
        listed += if matches!(fill.layout, Layout::Listed(_)) { fill.count } else { 0 };
        builder.fills.push(fill);
    }
    sandbox::read(top, &context, &mut builder)?;
    // Units whose speed is beyond that of light make a scenario's constants its own.
    if top.source.units.scale(Dimension::SPEED) > model::Field::LIGHT_SPEED
        && (builder.field.is_some() || builder.sandbox.ticks())
    {
        builder.field.get_or_insert(model::Field::new(0.0)).faster_than_light = true;
    }

    // Among equal times, strikes and commands take effect in the order written.
    let mut entries: Vec<_> = ["strike", "command"]
        .into_iter()
        .filter_map(|name| top.get(name))
        .flat_map(Field::items)
        .collect();
    entries.sort_by_key(|entry| entry.node.at);
    builder.commands.reserve_exact(entries.len());
    for entry in &entries {
        let entry = entry.section()?;
        builder.commands.push((entry.optional("time")?.unwrap_or(0.0), context.command(&entry)?));
    }
    Ok((builder, entries.into_iter().map(|entry| entry.node).collect()))
}

/// The key that a fault blames, or else the table that should have had it.
fn locate(fault: Fault, root: &Node, commands: &[&Node]) -> Problem {
    let item = |list, index: usize| root.child(list).and_then(|list| list.items().get(index));
    let table = match fault.place {
        Place::World => Some(root),
        Place::Physics => root.child("physics"),
        Place::Table => root.child("table"),
        Place::Contact => root.child("contact"),
        Place::Rack => root.child("rack"),
        Place::Field => root.child("field"),
        Place::Obstacle(index) => item("obstacle", index),
        Place::Thermal => root.child("thermal"),
        Place::Thermostat => root.child("thermostat"),
        Place::Fracture => root.child("fracture"),
        Place::Zone(index) => item("zone", index),
        Place::Bond(index) => item("bond", index),
        Place::Ball(index) => item("ball", index),
        Place::Fill(index) => item("fill", index),
        Place::Command(index) => commands.get(index).copied(),
    };
    let table = table.unwrap_or(root);
    let key = (table.child(fault.key)).or_else(|| {
        ["physics", "bead"].iter().find_map(|inner| table.child(inner)?.child(fault.key))
    });
    Problem::new(key.unwrap_or(table).at, fault.message)
}

/// What decides the defaults of balls: the profile, the rack, the table and the physics.
fn setting(top: &Section, head: &Head) -> Read<WorldBuilder> {
    let mut builder = World::builder(head.profile.unwrap_or(Profile::Pool)).seed(head.seed);
    builder.until = head.until;
    builder.rack = top.table("rack")?.as_ref().map(rack).transpose()?;
    if let Some(table) = top.table("table")? {
        builder.table = table.read(builder.table.clone())?;
        builder.table.pockets = pockets(&table, builder.regulation())?;
    }
    if let Some(section) = top.table("physics")? {
        if let Some(gravity) =
            section.get("gravity").filter(|_| builder.profile.space().is_volume())
        {
            return Err(gravity.problem(crate::model::check::NO_GRAVITY));
        }
        builder.preset = section.optional::<PhysicsPreset>("preset")?;
        let usual = Physics::clone(&builder.defaults().physics);
        builder.physics = Some(properties::physics(&section, usual)?.into());
        builder.body = section.read(builder.body)?;
    }
    if let Some(contact) = top.table("contact")? {
        builder.contact = contact.read(builder.contact)?;
    }
    Ok(builder)
}

/// The preset's pockets with the measurements that `table` states, if it states any.
fn pockets(table: &Section, preset: Option<TablePreset>) -> Read<Option<Pockets>> {
    let Some(stated) = table.get("corner").or(table.get("side")) else { return Ok(None) };
    let usual = preset.and_then(TablePreset::pockets);
    let mut pockets = usual.ok_or_else(|| stated.problem(super::pockets::NONE))?;
    for (name, shape) in [("corner", &mut pockets.corner), ("side", &mut pockets.side)] {
        let Some(section) = table.table(name)? else { continue };
        *shape =
            section.read(shape.with_mouth(section.optional("mouth")?.unwrap_or(shape.mouth)))?;
    }
    Ok(Some(pockets))
}

fn units(section: &Section) -> Read<System> {
    let mut system = System::SI;
    for field in &section.fields {
        field.refuse_celsius("a unit, which counts from absolute zero")?;
        let size = match &field.node.value {
            Value::Text(text) => {
                units::size_of(text, field.dimension).map_err(|cause| field.problem(cause))?
            }
            _ => field.number()?,
        };
        field.key.check(size).map_err(|(_, cause)| field.problem(format!("in SI, {cause}")))?;
        system.set(field.dimension, size);
    }
    Ok(system)
}

/// The length and the name of the unit of time in a `[units]` table.
fn time_unit(section: &Section, units: System) -> Option<(f64, std::sync::Arc<str>)> {
    let (field, seconds) = (section.get("time")?, units.scale(Dimension::TIME));
    let name = match &field.node.value {
        Value::Text(name) if name.trim().starts_with(char::is_alphabetic) => name.trim().into(),
        Value::Text(amount) => format!("× {}", amount.trim()),
        number => format!("× {number} s"),
    };
    (seconds != 1.0).then(|| (seconds, name.into()))
}

/// What a program that changes a file must know of it.
#[cfg(feature = "window")]
pub struct Outline {
    pub units: System,
    /// For each of the world's commands, its list and its place in that.
    pub commands: Vec<(&'static str, usize)>,
}

#[cfg(feature = "window")]
pub fn outline(root: &Node, text: &str) -> Read<Outline> {
    let si = Source { text, units: System::SI, folder: Path::new(""), files: &Default::default() };
    let units = Section::top(root, &si)?.table("units")?.as_ref().map_or(Ok(System::SI), units)?;
    let source = Source { units, ..si };
    let (top, mut entries) = (Section::top(root, &source)?, Vec::new());
    for list in ["strike", "command"] {
        for (place, entry) in top.each(list).enumerate() {
            let entry = entry?;
            let time: f64 = entry.optional("time")?.unwrap_or(0.0);
            entries.push((time, entry.node.at, (list, place)));
        }
    }
    entries.sort_by(|a, b| a.0.total_cmp(&b.0).then(a.1.cmp(&b.1)));
    Ok(Outline { units, commands: entries.into_iter().map(|entry| entry.2).collect() })
}

fn window(section: &Section) -> Read<Window> {
    let size = section.need("size")?;
    let mut window =
        Window { size: size.check().and_then(|()| size.value())?, ..Window::default() };
    for (name, field) in section.get("labels").map(Field::entries).transpose()?.unwrap_or_default()
    {
        let usual = choose("label", name, &map::LABELS, |label| label);
        let usual = usual.map_err(|cause| field.problem(cause))?;
        let label = |item: Field| match item.text()? {
            label if map::is_label(&label) => Ok(label),
            label => Err(item.problem(format!("a map cannot have the label {}", quoted(&label)))),
        };
        window.labels.insert(usual, field.items().map(label).collect::<Read<_>>()?);
    }
    Ok(window)
}

fn rack(section: &Section) -> Read<Rack> {
    match (section.need("game")?.value()?, section.get("rows")) {
        (game, Some(rows)) if game != Game::Triangle => {
            Err(rows.problem("only game = \"triangle\" takes a number of rows"))
        }
        (game, _) => section.read(Rack::new(game)),
    }
}

/// x and y, and the height if it is given.
fn start(section: &Section) -> Read<([f64; 2], Option<f64>)> {
    let Start { position } = section.read(Start::default())?;
    Ok(([position[0], position[1]], position.get(2).copied()))
}

/// What a ball's keys are read against.
struct Context {
    profile: Profile,
    table: Option<TablePreset>,
    defaults: Defaults,
}

impl Context {
    fn ball(&self, id: String, section: &Section) -> Read<NewBall> {
        let (position, height) = start(section)?;
        let Movement { velocity, spin } = section.read(Movement::default())?;
        Ok(NewBall { id, position, height, velocity, spin, own: self.own(section)? })
    }

    /// A `[[command]]`, or a `[[strike]]`, which has no `kind`.
    fn command(&self, section: &Section) -> Read<Command> {
        let ball = || section.need("ball")?.text();
        Ok(match section.variant {
            "set" => {
                let parameter: Parameter = section.need("parameter")?.value()?;
                let value = section.need("value")?.quantity(parameter.key().dimension)?;
                Command::Set { ball: section.optional("ball")?, parameter, value }
            }
            "set_velocity" => {
                let Movement { velocity, spin } = section.read(Movement::default())?;
                Command::SetVelocity { ball: ball()?, velocity, spin }
            }
            "add" => {
                let (ball, motion) = self.ball(ball()?, section)?.resolve(&self.defaults);
                Command::Add { ball, motion }
            }
            "move" => {
                let ([x, y], z) = start(section)?;
                Command::Move { ball: ball()?, position: Vec3::new(x, y, z.unwrap_or(0.0)) }
            }
            "remove" => Command::Remove { ball: ball()? },
            "move_wall" => Command::MoveWall {
                wall: section.need("wall")?.text()?,
                motion: sandbox::motion(section)?.unwrap_or_default(),
            },
            _ => Command::Strike { ball: ball()?, strike: section.read(Strike::new(0.0, 0.0))? },
        })
    }
}
