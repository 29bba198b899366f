//! From what a builder was told to a world: defaults, generated balls, derived settings and checks.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use super::ball::Defaults;
use super::builder::Contact;
use super::neighbours::Neighbours;
use super::validate::{self, Fault, Place};
use super::{MAX_BALLS, PhysicsPreset, Rack, TablePreset, WorldBuilder};
use super::{links, placement, pockets, sandbox, scales, surroundings};
use crate::model::key::Declared;
use crate::model::{
    Ball, Command, Edges, Field, Fracture, Motion, Obstacles, Profile, Roster, Settings, Table,
    World,
};

impl WorldBuilder {
    /// The table of the rack's game.
    fn table_of_game(&self) -> Option<TablePreset> {
        self.rack.as_ref().and_then(|rack| rack.game.table())
    }

    /// The regulation table: the one named, or else the game's if nothing else describes a table.
    pub(super) fn regulation(&self) -> Option<TablePreset> {
        let undescribed = self.table.size.is_none() && self.table.is_cushioned();
        self.table.preset.or(self.table_of_game().filter(|_| undescribed))
    }

    fn physics_preset(&self) -> PhysicsPreset {
        self.preset.unwrap_or(match self.profile {
            Profile::Pool if self.regulation().is_some() => PhysicsPreset::Realistic,
            Profile::Pool => PhysicsPreset::Pool,
            Profile::Simple2d | Profile::Simple3d => PhysicsPreset::ZeroFriction,
        })
    }

    /// Whether its preset makes `v_low` the threshold of every bounce.
    pub(super) fn fixes_threshold(&self) -> bool {
        self.profile.space().has_slate() && self.physics_preset() == PhysicsPreset::Pool
    }

    pub(super) fn defaults(&self) -> Defaults {
        let (table, preset) = (self.regulation(), self.physics_preset());
        let physics = self.physics.clone();
        let (radius, mass) =
            table.or(self.table_of_game()).map_or(preset.ball(), TablePreset::ball);
        Defaults {
            physics: physics.unwrap_or_else(|| preset.physics_on(self.profile, table).into()),
            radius: self.body.radius.unwrap_or(radius),
            mass: self.body.mass.unwrap_or(mass),
        }
    }

    /// The table, and the box over which balls are racked and scattered.
    fn resolve_table(&self) -> Result<(Table, [f64; 3]), Fault> {
        let (axes, fault) =
            (self.profile.space().axes(), |key, why: &str| Err(Place::Table.fault(key, why)));
        let Some(edges) = self.table.edges(axes) else {
            return fault(
                "edges",
                &format!("edges must be one word, or one for each of the {axes} axes"),
            );
        };
        let usual = self.table.preset.or(self.table_of_game()).unwrap_or(TablePreset::American9ft);
        let sides = match (self.table.size.as_deref(), axes) {
            (_, 3) if self.table.preset.is_some() => {
                return fault("preset", "simple3d has no regulation tables; give a size");
            }
            (_, 3) if self.rack.is_some() => {
                return Err(Place::Rack.fault("game", "simple3d has no racks; use a lattice"));
            }
            (Some(size), _) if size.len() == axes => size.to_vec(),
            (Some(_), 2) => {
                return fault("size", "a size of three numbers needs profile = \"simple3d\"");
            }
            (None, 2) => usual.size().into(),
            (None, _) if edges == [Edges::Open; 3] => vec![1.0; 3],
            _ => return fault("size", "a box in simple3d needs a size of three numbers"),
        };
        validate::size(&sides)?;
        let (size, depth) = ([sides[0], sides[1]], sides.get(2).copied());
        let taken: Vec<_> =
            self.obstacles.iter().flat_map(|obstacle| obstacle.sides_taken()).copied().collect();
        let table = match self.regulation().filter(|_| self.table.is_cushioned()) {
            None => Table::boxed(size, depth, edges, &taken),
            Some(preset) => {
                let shapes = preset.pockets().map(|usual| self.table.pockets.unwrap_or(usual));
                shapes.map_or(Ok(()), |shapes| pockets::check(size, shapes))?;
                Table::regulation(preset, size, shapes)
            }
        };
        if self.table.pockets.is_some() && table.shapes.is_none() {
            return Err(Place::Table.fault("preset", pockets::NONE));
        }
        Ok((table, crate::math::padded(&sides).into()))
    }

    /// How many balls there will be, found before any is made.
    fn count(&self) -> Result<usize, Fault> {
        let listed = (self.balls.len(), Place::World, "ball");
        let racked = self.rack.iter().map(|rack| (rack.most_balls(), Place::Rack, "rows"));
        let fills =
            self.fills.iter().enumerate().map(|(i, fill)| (fill.count, Place::Fill(i), "count"));
        racked.chain(fills).chain([listed]).try_fold(0usize, |sum, (count, place, key)| {
            Some(sum.saturating_add(count)).filter(|&sum| sum <= MAX_BALLS).ok_or_else(|| {
                place.fault(
                    key,
                    format!("{key} takes the world past the limit of {MAX_BALLS} balls"),
                )
            })
        })
    }

    pub(super) fn resolve(mut self) -> Result<World, Fault> {
        let defaults = self.defaults();
        validate::physics(&defaults.physics, self.profile, Place::Physics)?;
        Place::Physics.blame(self.body.check_ranges())?;
        let (table, sides) = self.resolve_table()?;
        let area = [sides[0], sides[1]];
        let count = self.count()?;
        let bounded_rack =
            self.rack.as_ref().filter(|_| table.size.is_some() && defaults.physics.collisions);
        bounded_rack.map_or(Ok(()), |rack| rack.check_fit(area, defaults.radius))?;
        let fixed_threshold = self.fixes_threshold() || self.contact.v_low.is_some();
        let commanded: BTreeSet<_> = (self.commands.iter())
            .filter_map(|(_, command)| {
                if let Command::MoveWall { wall, .. } = command { Some(wall) } else { None }
            })
            .collect();
        for (index, obstacle) in
            self.obstacles.iter_mut().enumerate().filter(|_| !commanded.is_empty())
        {
            obstacle.motion = obstacle
                .motion
                .or(commanded.contains(&obstacle.name(index)).then(Default::default));
        }
        let space = self.profile.space().with_period(table.periods());
        surroundings::obstacles(&self.obstacles, &table, space)?;
        if let Some(field) = &self.field {
            surroundings::field(field, space)?;
        }

        let mut order: Vec<usize> = (0..self.commands.len()).collect();
        order.sort_by(|&a, &b| self.commands[a].0.total_cmp(&self.commands[b].0));
        self.commands.sort_by(|a, b| a.0.total_cmp(&b.0));

        let mut made: (Vec<Ball>, Vec<Motion>) =
            (Vec::with_capacity(count), Vec::with_capacity(count));
        made.extend(self.balls.into_iter().map(|ball| ball.resolve(&defaults)));
        for (index, (ball, start)) in made.0.iter().zip(&made.1).enumerate() {
            validate::ball(ball, start, self.profile, Place::Ball(index))?;
        }
        // Where each generator's balls begin, so that a fault in one is blamed on its generator.
        let mut sources = Vec::new();
        if let Some(rack) = &self.rack {
            sources.push((made.0.len(), Place::Rack));
            let has_cue = made.0.iter().any(|ball| ball.id == Rack::CUE);
            let balls = rack.balls(area, defaults.radius, has_cue, self.seed)?;
            made.extend(balls.map(|ball| ball.resolve(&defaults)));
        }
        let mut world = World {
            obstacles: Obstacles::new(self.obstacles, &table).into(),
            field: self.field,
            sandbox: self.sandbox.into(),
            profile: self.profile,
            table: table.into(),
            physics: defaults.physics.clone(),
            balls: made.0.into(),
            starts: made.1.into(),
            commands: self.commands.into(),
            settings: Settings::on_cloth(defaults.radius, defaults.physics.gravity),
            fixed_threshold,
            until: self.until,
            seed: self.seed,
            warnings: Default::default(),
            time_unit: Default::default(),
        };
        let bounded =
            world.table.size.is_some() || self.table.size.is_some() || self.table.preset.is_some();
        // Fills of one name share a run of numbers.
        let mut numbered = BTreeMap::new();
        let (mut others, mut roster) = (Neighbours::new(Vec::new(), &world), Roster::default());
        for (index, fill) in self.fills.into_iter().enumerate() {
            sources.push((world.balls.len(), Place::Fill(index)));
            let next = numbered.entry(fill.name.clone()).or_insert(1);
            let first = std::mem::replace(next, *next + fill.count);
            fill.add(
                (&mut world, &mut others, &mut roster),
                &defaults,
                bounded.then_some(sides),
                index,
                first,
            )?;
        }
        debug_assert!(world.balls.len() <= count);
        drop(others);
        let mut first_bonds = Vec::new();
        links::join(&mut world, &mut roster, &self.links, &defaults, |world, place| {
            sources.push((world.balls.len(), place));
            first_bonds.push((world.bonds().len(), place));
        })?;
        drop((roster, self.links));

        finish(world, self.contact).map_err(|mut fault| {
            let source = |firsts: &[(usize, Place)], index| {
                firsts
                    .iter()
                    .rfind(|(first, _)| *first <= index)
                    .map_or(fault.place, |found| found.1)
            };
            let of_ball = matches!(fault.place, Place::Ball(_));
            fault.place = match fault.place {
                Place::Command(index) => Place::Command(order[index]),
                Place::Ball(index) => source(&sources, index),
                Place::Bond(index) => source(&first_bonds, index),
                other => other,
            };
            if of_ball && matches!(fault.place, Place::Bond(_)) {
                fault.message += "; for a chain, lower `beads` or the radius of its `bead`";
            }
            fault
        })
    }
}

/// Checks a world whose balls are all made, scales its settings, and seats the balls.
fn finish(mut world: World, contact: Contact) -> Result<World, Fault> {
    validate::contents(&world)?;
    validate::effects(&world)?;
    world.sandbox.fracture.map_or(Ok(()), sandbox::fracture)?;
    let (yielding, usual) = (sandbox::yielding(&world), sandbox::usual_fracture(&world));
    let parts = Arc::make_mut(&mut world.sandbox);
    parts.yielding = yielding;
    parts.fracture = match (parts.fracture, usual) {
        (Some(own), Some(usual)) => Some(Fracture {
            smallest: if own.smallest == 0.0 { usual.smallest } else { own.smallest },
            most_bodies: if own.most_bodies == 0 { usual.most_bodies } else { own.most_bodies },
            ..own
        }),
        (_, usual) => usual,
    };
    sandbox::parts(&world)?;
    if world.sandbox.ticks() {
        world.field.get_or_insert(Field::new(0.0));
    }
    // The z of a flat world's uniform field is zero, and has no sign.
    if !world.profile.space().is_volume() {
        world.field.iter_mut().for_each(|field| field.uniform.z = 0.0);
    }
    surroundings::cut_off_stacks(&mut world);
    surroundings::allow_stated_speeds(&mut world);
    let Contact { tolerance, v_low, step, window } = contact;
    let scaled = scales::settings(&world, tolerance);
    world.settings = Settings {
        tolerance: tolerance.unwrap_or(scaled.tolerance),
        v_low: v_low.unwrap_or(scaled.v_low),
        step: step.unwrap_or(scaled.step),
        window: window.unwrap_or(scaled.window),
    };
    validate::precision(&world)?;
    world
        .ticking()
        .and_then(Field::fixed_step)
        .map_or(Ok(()), |step| sandbox::step(&world, step))?;
    placement::seat(&mut world);
    let close = placement::check(&world)?;
    placement::part(&mut world, &close);
    world.starts.pack();
    Ok(world)
}
