//! From a world back to a scenario file.

use std::fmt::{Display, Write};
use std::sync::Arc;

use serde_json::json;

use super::ball::{Defaults, Own};
use super::builder::TableSpec;
use super::keys::{Head, Movement, Outline, Start, Wall};
use super::links::{BondKind, Link};
use super::words::escaped;
use super::{PhysicsPreset, Scenario, TablePreset, color};
use crate::model::key::{Declared, Json, Key, Kind, List};
use crate::model::{
    Ball, Bond, Command, Field, FormulaField, Fracture, Material, Motion, Physics, PocketShape,
    Properties, Strike, Table, Thermal, WallMotion, World, Zone,
};

impl World {
    /// A scenario in TOML that reads back as this world, bit for bit. Racks and fills are written
    /// out ball by ball, and values that are the defaults are left out.
    pub fn to_toml(&self) -> String {
        let mut out = Toml::default();
        let Self { profile, until, seed, .. } = *self;
        out.stated(&Head { profile: Some(profile), until, seed, ..Head::default() });
        let builder = self.setting();
        out.section("table", |out| out.table(self));
        let presets = builder.defaults();
        out.section("physics", |out| {
            out.put("preset", builder.preset.map(PhysicsPreset::name));
            out.physics(&self.physics, &presets.physics);
        });
        out.section("contact", |out| out.stated(&builder.contact));
        if let Some(field) = &self.field {
            out.heading("field").changed(field, &Field::new(0.0));
        }
        for obstacle in self.obstacles() {
            out.heading("[obstacle]").wall(obstacle.into());
        }
        let defaults = Defaults { physics: self.physics.clone(), ..presets };
        for (ball, start) in self.balls.iter().zip(self.starts.iter()) {
            out.heading("[ball]").ball("id", ball, &start, &defaults);
        }
        out.sandbox(self);
        for (time, command) in self.commands.iter() {
            out.heading("[command]").put("time", *time).command(command, &defaults);
        }
        out.0
    }
}

impl Scenario {
    /// The description and the world, as [`World::to_toml`] writes it, and a map's window and labels.
    /// Expectations are left out.
    pub fn to_toml(&self) -> String {
        let mut out = Toml::default();
        out.stated(&Head { description: self.description.clone(), ..Head::default() });
        out.0 += &self.world.to_toml();
        if let Some(window) = &self.window {
            out.heading("map").put("size", window.size).put("labels", json!(window.labels));
        }
        out.0
    }
}

/// A value, other than a table, as TOML writes it.
fn literal(value: &Json) -> String {
    match value {
        Json::Array(items) => {
            format!("[{}]", items.iter().map(literal).collect::<Vec<_>>().join(", "))
        }
        // `Debug` gives the shortest digits that round-trip, in a form that TOML reads as a float.
        Json::Number(number) if number.is_f64() => format!("{:?}", number.as_f64().unwrap_or(0.0)),
        // TOML's whole numbers are signed.
        Json::Number(number) if !number.is_i64() => format!("\"{number}\""),
        // TOML has JSON's escapes.
        other => escaped(&other.to_string()).into(),
    }
}

/// Whether two values are equal, and in the signs of their zeros too.
fn identical(a: &Json, b: &Json) -> bool {
    match (a, b) {
        (Json::Array(a), Json::Array(b)) => {
            a.len() == b.len() && a.iter().zip(b).all(|(a, b)| identical(a, b))
        }
        _ => a == b && a.as_f64().map(f64::to_bits) == b.as_f64().map(f64::to_bits),
    }
}

/// The keys that are required, and those in which `own` differs from `usual`, with their values.
fn changes<T: Declared>(own: &T, usual: &T) -> impl Iterator<Item = (&'static Key, Json)> {
    let differs = |((key, own), (_, usual)): ((&'static Key, Json), (_, Json))| {
        (key.required || !identical(&own, &usual)).then_some((key, own))
    };
    own.values().zip(usual.values()).filter_map(differs)
}

#[derive(Default)]
pub(super) struct Toml(pub String);

impl Toml {
    fn heading(&mut self, name: &str) -> &mut Self {
        self.0.extend(["\n[", name, "]\n"]);
        self
    }

    /// A heading and its keys, or nothing if it has none.
    fn section(&mut self, name: &str, write: impl FnOnce(&mut Self)) {
        let mut body = Self::default();
        write(&mut body);
        if !body.0.is_empty() {
            self.heading(name).0 += &body.0;
        }
    }

    /// Writes a key, unless it has no value. A table becomes dotted keys.
    pub fn put(&mut self, name: impl Display, value: impl Into<Json>) -> &mut Self {
        match value.into() {
            Json::Null => {}
            Json::Object(table) => {
                for (inner, value) in table {
                    self.put(format!("{name}.{inner}"), value);
                }
            }
            value => writeln!(self.0, "{name} = {}", literal(&value)).expect("a string takes text"),
        }
        self
    }

    /// Writes a value in the form that its key asks for.
    fn key(&mut self, key: &Key, mut value: Json) {
        match (key.kind, &mut value) {
            (_, Json::Null) if key.auto => value = "auto".into(),
            (Kind::Color, _) => value = serde_json::from_value(value).ok().map(color::hex).into(),
            (Kind::List(List { level: true, .. }), Json::Array(vector)) => {
                vector.pop_if(|z| identical(z, &0.0.into()));
            }
            (Kind::Several(Kind::Word(_)), Json::Array(words)) if words.len() == 1 => {
                value = words.remove(0)
            }
            _ => {}
        }
        self.put(key.name, value);
    }

    fn motion(&mut self, motion: &WallMotion) {
        let is_steady = *motion == WallMotion::steady(motion.velocity);
        for (key, value) in motion.values().take(if is_steady { 1 } else { usize::MAX }) {
            self.put(format!("motion.{}", key.name), value);
        }
    }

    /// Writes the keys that a reader who assumes `usual` must be told.
    pub fn changed<T: Declared>(&mut self, own: &T, usual: &T) {
        changes(own, usual).for_each(|(key, value)| self.key(key, value));
    }

    /// Writes the keys that are required, and those that do not have their defaults.
    pub fn stated<T: Declared + Default>(&mut self, own: &T) {
        self.changed(own, &T::default());
    }

    pub fn wall(&mut self, wall: Wall) {
        let motion = wall.motion;
        self.stated(&Wall { motion: None, ..wall });
        motion.iter().for_each(|motion| self.motion(motion));
    }

    pub fn table(&mut self, world: &World) {
        self.stated(&TableSpec::of(&world.table));
        self.pockets(&world.table);
    }

    fn pockets(&mut self, table: &Table) {
        let Some((own, usual)) = table.shapes.zip(table.preset.and_then(TablePreset::pockets))
        else {
            return;
        };
        for (name, own, usual) in
            [("corner", own.corner, usual.corner), ("side", own.side, usual.side)]
        {
            let hole_radius = usual.with_mouth(own.mouth).hole_radius;
            for (key, value) in changes(&own, &PocketShape { hole_radius, ..usual }) {
                self.put(format!("{name}.{}", key.name), value);
            }
        }
    }

    fn physics(&mut self, own: &Physics, usual: &Physics) {
        // Stating a number can change a law or another number, and a reader will do the same.
        let mut assumed = usual.clone();
        for (parameter, value) in own.numbers() {
            if !usual.numbers().any(|(same, v)| same == parameter && v.to_bits() == value.to_bits())
            {
                assumed.make_way_for(parameter);
            }
        }
        self.changed(own, &assumed);
    }

    /// Writes two numbers if the height is `usual_z`, and else three.
    fn start(&mut self, position: crate::Vec3, usual_z: f64) {
        let length = if position.z.to_bits() == usual_z.to_bits() { 2 } else { 3 };
        self.stated(&Start { position: position.as_slice()[..length].into() });
    }

    pub fn ball(&mut self, id_key: &str, ball: &Ball, motion: &Motion, defaults: &Defaults) {
        let Motion { position, velocity, spin } = *motion;
        self.put(id_key, ball.id()).start(position, ball.resting_height());
        self.stated(&Movement { velocity, spin });
        self.changed(&Properties::of(ball), &Properties::of(&defaults.ball("")));
        self.stated(&Own::of(ball));
        if let Some(material) = &ball.material {
            self.changed(&**material, &Material::RIGID);
        }
        if !Arc::ptr_eq(&ball.physics, &defaults.physics) {
            self.physics(&ball.physics, &defaults.physics);
        }
    }

    pub fn zone(&mut self, zone: &Zone) {
        let (kind, values) = zone.effect.values();
        self.put("kind", kind).stated(&Outline::from(zone.shape));
        values.into_iter().for_each(|(key, value)| self.key(key, value));
    }

    pub fn formula(&mut self, formula: &FormulaField) {
        self.put("kind", formula.acts.name());
        self.put("x", formula.x.text()).put("y", formula.y.text());
        self.put("z", formula.z.as_ref().map(|z| z.text()));
    }

    pub fn bond(&mut self, bond: &Bond, world: &World) {
        self.stated(&Link {
            kind: bond.slack.then_some(BondKind::Rope),
            balls: bond.balls.map(|index| world.balls[index as usize].id().into()).into(),
            rest_length: Some(bond.rest_length),
            ..Link::default()
        });
        let usual = Link::default().bond;
        // A bond that swings must state its period.
        let period = if bond.amplitude == 0.0 { usual.period } else { f64::NAN };
        self.changed(bond, &Bond { period, ..usual });
    }

    fn sandbox(&mut self, world: &World) {
        world.zones().iter().for_each(|zone| self.heading("[zone]").zone(zone));
        world.sandbox.formulas.iter().for_each(|own| self.heading("[formula]").formula(own));
        world.bonds().iter().for_each(|bond| self.heading("[bond]").bond(bond, world));
        if let Some(thermal) = world.thermal() {
            self.heading("thermal").changed(thermal, &Thermal::default());
        }
        if let Some(thermostat) = world.thermostat() {
            self.heading("thermostat").put("kt", thermostat.kt).put("rate", thermostat.rate);
        }
        if let Some(fracture) = world.fracture() {
            self.heading("fracture").changed(fracture, &Fracture::new(0.0));
        }
    }

    pub fn command(&mut self, command: &Command, defaults: &Defaults) {
        match command {
            Command::Strike { ball, strike } => {
                self.put("kind", "strike").put("ball", &**ball);
                self.changed(strike, &Strike::new(0.0, 0.0));
            }
            &Command::SetVelocity { ref ball, velocity, spin } => {
                self.put("kind", "set_velocity").put("ball", &**ball);
                self.stated(&Movement { velocity, spin });
            }
            Command::Add { ball, motion } => {
                self.put("kind", "add").ball("ball", ball, motion, defaults);
            }
            Command::Move { ball, position } => {
                self.put("kind", "move").put("ball", &**ball).start(*position, 0.0);
            }
            Command::MoveWall { wall, motion } => {
                self.put("kind", "move_wall").put("wall", &**wall).motion(motion)
            }
            Command::Remove { ball } => {
                self.put("kind", "remove").put("ball", &**ball);
            }
            Command::Set { ball, parameter, value } => {
                self.put("kind", "set").put("ball", ball.as_deref());
                self.put("parameter", parameter.name()).put("value", *value);
            }
        }
    }
}
