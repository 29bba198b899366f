//! Edit mode's panel: the numbers of whatever is selected, and of the world.

use std::sync::Arc;

use eframe::egui::{Button, RichText, Ui};

use super::edit::{
    Target, bond_ids, joins, move_ball, replace_obstacle, replace_zone, set_velocity,
};
use super::forms::{self, flag};
use crate::inspector::app::App;
use crate::inspector::session::edit::Edit;
use crate::inspector::session::snapshot::{Chosen, Snapshot};
use crate::inspector::theme;
use crate::inspector::widgets::{
    ANY, NOT_NEGATIVE, POSITIVE, ball_title, choice, color, hint, number, section, table,
};
use crate::model::{Ball, Bond, Command, Edges, Motion, Parameter, Table, TablePreset};

#[derive(Clone, Copy, PartialEq)]
enum Border {
    Walls,
    Periodic,
    Open,
    Pockets(TablePreset),
}

const BORDERS: [(&str, Border); 5] = [
    ("cushions", Border::Walls),
    ("periodic", Border::Periodic),
    ("open", Border::Open),
    ("pool pockets", Border::Pockets(TablePreset::American9ft)),
    ("snooker pockets", Border::Pockets(TablePreset::Snooker)),
];

impl Border {
    fn of(table: &Table) -> Self {
        match (table.size(), table.preset()) {
            (None, _) => Self::Open,
            _ if table.period().is_some() => Self::Periodic,
            (_, None | Some(TablePreset::Carom)) => Self::Walls,
            (_, Some(TablePreset::Snooker)) => Self::Pockets(TablePreset::Snooker),
            (_, Some(TablePreset::American9ft | TablePreset::American7ft)) => {
                Self::Pockets(TablePreset::American9ft)
            }
        }
    }

    /// A table with this border. If `old` has the same, it keeps its pockets and markings.
    fn table(self, old: &Table, size: [f64; 2]) -> Table {
        match (self, old.preset()) {
            (_, Some(preset)) if self == Self::of(old) => {
                Table::regulation(preset, size, old.pocket_shapes())
            }
            (Self::Walls, _) => Table::plain(size),
            (Self::Periodic, _) => {
                Table::boxed(size, None, [Edges::Periodic, Edges::Periodic, Edges::Open], &[])
            }
            (Self::Open, _) => Table::open(),
            (Self::Pockets(preset), _) => Table::regulation(preset, size, preset.pockets()),
        }
    }
}

impl App {
    pub fn edit_panel(&mut self, ui: &mut Ui, snap: &Snapshot) {
        let selected = match (&self.tools.target, &snap.chosen) {
            (Some(target), _) => Some(target_form(ui, snap, target)),
            (None, Some(chosen)) if chosen.segment.state.in_play() => {
                Some(ball_form(ui, snap, chosen))
            }
            _ => None,
        };
        match selected {
            Some(Some(edit)) => self.edit(edit),
            Some(None) => {
                ui.add_space(2.0);
                if ui.add(Button::new(RichText::new("Delete").color(theme::RED))).clicked() {
                    self.delete_selection();
                }
            }
            None => {
                section(ui, "Selection");
                hint(
                    ui,
                    "Click a ball, an obstacle, a zone or a bond to change it. Drag it, or one of its handles, to move it.",
                );
            }
        }
        section(ui, "World");
        if let Some(edit) = table(ui, "world", |ui| world_form(ui, snap)) {
            self.edit(edit);
        }
    }
}

fn ball_form(ui: &mut Ui, snap: &Snapshot, chosen: &Chosen) -> Option<Edit> {
    let (mut ball, mut now, mut edit) = (chosen.ball.clone(), chosen.segment.at(snap.time), None);
    now.position = snap.world.space().wrap(now.position);
    section(ui, &ball_title(&ball.id));
    hint(ui, "Drag the amber handle to set its velocity.");
    table(ui, "ball", |ui| {
        if number(ui, "x", &mut now.position.x, ANY, "m")
            | number(ui, "y", &mut now.position.y, ANY, "m")
        {
            edit = move_ball(snap, now.position);
        }
        if number(ui, "velocity x", &mut now.velocity.x, ANY, "m/s")
            | number(ui, "velocity y", &mut now.velocity.y, ANY, "m/s")
            | number(ui, "spin z", &mut now.spin.z, ANY, "rad/s")
        {
            edit = set_velocity(snap, now.velocity, now.spin);
        }
        let id = ball.id.to_string();
        let label = format!("Change ball {id}");
        for (index, (key, mut value)) in Ball::PROPERTIES.iter().zip(ball.properties()).enumerate()
        {
            if !forms::declared(ui, key, &mut value) {
                continue;
            }
            // A command can change a parameter during a run. Any other property changes from the start.
            edit = Some(match Parameter::from_name(key.name) {
                Some(parameter) => Edit::commands(
                    format!("Set the {} of {id}", key.name),
                    [Command::Set { ball: Some(id.clone()), parameter, value }],
                ),
                None => Edit::ball(label.clone(), id.clone(), move |old, _| {
                    old.properties_mut().skip(index).take(1).for_each(|(_, field)| *field = value);
                }),
            });
        }
        if color(ui, &mut ball.color) | flag(ui, "pinned", &mut ball.pinned) {
            edit = Some(Edit::ball(label, id, move |old, start| {
                (old.color, old.pinned) = (ball.color, ball.pinned);
                if ball.pinned {
                    *start = Motion::at_rest(start.position);
                }
            }));
        }
    });
    edit
}

fn target_form(ui: &mut Ui, snap: &Snapshot, target: &Target) -> Option<Edit> {
    match target {
        &Target::Obstacle(index) => {
            let mut shape = snap.world.obstacles().get(index)?.clone();
            section(ui, &format!("Obstacle {index}"));
            hint(ui, "Double-click an edge to add a vertex, or a vertex to remove it.");
            let changed = table(ui, "obstacle", |ui| {
                let mut changed = number(ui, "radius", &mut shape.radius, NOT_NEGATIVE, "m");
                for (name, own, mut value, most) in [
                    ("restitution", &mut shape.restitution, snap.physics.e_cushion, 1.0),
                    ("friction", &mut shape.friction, snap.physics.mu_cushion, 100.0),
                ] {
                    value = own.unwrap_or(value);
                    if number(ui, name, &mut value, 0.0..=most, "") {
                        (*own, changed) = (Some(value), true);
                    }
                }
                changed
                    | color(ui, &mut shape.color)
                    | (shape.points.len() > 2 && flag(ui, "closed", &mut shape.closed))
            });
            changed.then(|| replace_obstacle("Change an obstacle", index, shape))
        }
        &Target::Zone(index) => {
            let mut zone = *snap.world.sandbox.zones.get(index)?;
            section(ui, &format!("Zone {index}"));
            table(ui, "zone", |ui| forms::effect(ui, snap, &mut zone.effect))
                .then(|| replace_zone("Change a zone", index, zone))
        }
        Target::Bond(ids) => {
            let (mut new, _) = *snap.bonds.iter().find(|(bond, _)| bond_ids(snap, bond) == *ids)?;
            section(ui, &format!("Bond from {} to {}", ids[0], ids[1]));
            let changed = table(ui, "bond", |ui| {
                number(ui, "rest length", &mut new.rest_length, NOT_NEGATIVE, "m")
                    | forms::bond(ui, &mut new)
            });
            let ids = ids.clone();
            changed.then(|| {
                Edit::world("Change a bond", move |world| {
                    let ours = joins(world, &ids);
                    if let Some(old) =
                        Arc::make_mut(&mut world.sandbox).bonds.iter_mut().find(|bond| ours(bond))
                    {
                        *old = Bond { balls: old.balls, ..new };
                    }
                })
            })
        }
    }
}

fn world_form(ui: &mut Ui, snap: &Snapshot) -> Option<Edit> {
    let old = snap.world.table();
    let mut size = old.size().unwrap_or(snap.region.high.map(|edge| 1.2 * edge.abs().max(1e-3)));
    let current =
        BORDERS.into_iter().find(|(_, border)| *border == Border::of(old)).unwrap_or(BORDERS[0]);
    let usable = BORDERS
        .into_iter()
        .filter(|(_, border)| snap.on_cloth() || !matches!(border, Border::Pockets(_)));
    // A box that is deep, or has sides of several kinds, is described in its file.
    let is_usual = !snap.world.space().is_volume()
        && (old.size().is_none() || old.period().is_some() || old.railed_size().is_some());
    let border = is_usual.then(|| choice(ui, "border", current.0, usable)).flatten();
    let resized = is_usual
        && old.size().is_some()
        && (number(ui, "length", &mut size[0], POSITIVE, "m")
            | number(ui, "width", &mut size[1], POSITIVE, "m"));
    let (mut ends, mut until) =
        (snap.world.until().is_some(), snap.world.until().unwrap_or(10.0 * snap.pace));
    if flag(ui, "end time", &mut ends)
        | (ends && number(ui, "until", &mut until, NOT_NEGATIVE, "s"))
    {
        return Some(Edit::world("Change the end time", move |world| {
            world.until = ends.then_some(until)
        }));
    }
    let table = Arc::new(border.unwrap_or(current.1).table(old, size));
    (border.is_some() || resized)
        .then(|| Edit::world("Change the table", |world| world.table = table))
}
