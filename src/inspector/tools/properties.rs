//! Edit mode's panel: the numbers of whatever is selected, and of the world.

use std::sync::Arc;

use eframe::egui::{Button, RichText, Ui};

use super::edit::{move_ball, replace_obstacle, replace_zone, set_velocity};
use super::forms::{self, flag, vector};
use super::selection::{Selection, Shift, bond_ids};
use crate::inspector::app::App;
use crate::inspector::keys::Action;
use crate::inspector::session::edit::{Edit, index_of};
use crate::inspector::session::snapshot::Snapshot;
use crate::inspector::theme;
use crate::inspector::widgets::{
    ANY, NOT_NEGATIVE, POSITIVE, ball_title, choice, color, hint, number, section, table,
};
use crate::math::Vec3;
use crate::model::{
    Ball, Bond, Command, Edges, Form, Motion, Obstacle, Parameter, Shape, Table, TablePreset,
    WallMotion,
};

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
        self.when_changes_act(ui, snap);
        self.tools.grid.form(ui);
        let selection = self.tools.selection.clone();
        if selection.is_empty() {
            section(ui, "Selection");
            hint(
                ui,
                "Click a thing to change it, and drag it or its handles to move it. Drag out a rectangle, or click with Shift, to select several.",
            );
        } else {
            let edit = if selection.len() == 1 {
                lone_form(ui, snap, &selection)
            } else {
                several_form(ui, snap, &selection)
            };
            edit.into_iter().for_each(|edit| self.edit(edit));
            let mut degrees = 0.0;
            if selection.bonds.len() < selection.len()
                && table(ui, "turn", |ui| number(ui, "turn by", &mut degrees, -360.0..=360.0, "°"))
            {
                self.turn_selection(degrees);
            }
            ui.horizontal(|ui| {
                self.item(ui, "Duplicate", "", true, Action::Duplicate);
                if ui.add(Button::new(RichText::new("Delete").color(theme::RED))).clicked() {
                    self.delete_selection();
                }
            });
        }
        if snap.world.space().is_volume() {
            self.slice_panel(ui);
        }
        section(ui, "World");
        if let Some(edit) = table(ui, "world", |ui| world_form(ui, snap)) {
            self.edit(edit);
        }
    }
}

fn several_form(ui: &mut Ui, snap: &Snapshot, selection: &Selection) -> Option<Edit> {
    section(ui, &format!("{} things", selection.len()));
    let centre = Vec3::from(selection.bounds(snap).centre_and_size().0);
    let (mut wanted, mut paint) = (centre, None);
    let (is_moved, is_painted) = table(ui, "several", |ui| {
        (
            vector(ui, "centre", wanted.as_mut_slice(), snap.world.space().axes(), "m"),
            color(ui, &mut paint),
        )
    });
    if is_moved {
        return Some(selection.shifted("Move the selection", Shift::by(wanted - centre)));
    }
    let own = selection.clone();
    is_painted.then(|| {
        Edit::world("Colour the selection", move |world| {
            let balls = Arc::make_mut(&mut world.balls).iter_mut();
            balls.filter(|ball| own.balls.contains(ball.id())).for_each(|ball| ball.color = paint);
            crate::inspector::session::edit::with_obstacles(world, |list| {
                list.iter_mut()
                    .enumerate()
                    .filter(|(place, _)| own.obstacles.contains(place))
                    .for_each(|(_, wall)| wall.color = paint);
            });
        })
    })
}

fn lone_form(ui: &mut Ui, snap: &Snapshot, selection: &Selection) -> Option<Edit> {
    if let Some(&index) = selection.obstacles.first() {
        let mut shape = snap.world.obstacles().get(index)?.clone();
        section(ui, &format!("Obstacle {index}"));
        if shape.points.len() > 1 {
            hint(ui, "Double-click an edge to add a vertex, or a vertex to remove it.");
        }
        return table(ui, "obstacle", |ui| obstacle_form(ui, snap, &mut shape))
            .then(|| replace_obstacle("Change an obstacle", index, shape));
    }
    if let Some(&index) = selection.zones.first() {
        let mut zone = *snap.world.sandbox.zones.get(index)?;
        section(ui, &format!("Zone {index}"));
        let changed = table(ui, "zone", |ui| {
            forms::effect(ui, snap, &mut zone.effect) | shape_form(ui, &mut zone.shape)
        });
        return changed.then(|| replace_zone("Change a zone", index, zone));
    }
    selection
        .bonds
        .first()
        .map_or_else(|| None, |ids| bond_form(ui, snap, ids))
        .or_else(|| selection.balls.first().and_then(|_| ball_form(ui, snap)))
}

fn ball_form(ui: &mut Ui, snap: &Snapshot) -> Option<Edit> {
    let chosen = snap.chosen.as_ref()?;
    section(ui, &ball_title(&chosen.ball.id));
    let Some((mut ball, mut now)) = chosen.subject.clone() else {
        hint(
            ui,
            if snap.edits_start {
                "It is not there at the start. Choose From now to change it."
            } else {
                "It is out of play."
            },
        );
        return None;
    };
    let (mut edit, axes) = (None, snap.world.space().axes());
    hint(ui, "Drag the amber handle to set its velocity.");
    table(ui, "ball", |ui| {
        if vector(ui, "", now.position.as_mut_slice(), axes, "m") {
            edit = move_ball(snap, now.position);
        }
        if vector(ui, "velocity", now.velocity.as_mut_slice(), axes, "m/s")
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

fn obstacle_form(ui: &mut Ui, snap: &Snapshot, shape: &mut Obstacle) -> bool {
    /// An obstacle of more vertices than this is moved by its handles.
    const MOST_TYPED: usize = 24;
    let (count, mut changed) = (shape.points.len(), false);
    for (place, point) in shape.points.iter_mut().enumerate().filter(|_| count <= MOST_TYPED) {
        changed |= vector(
            ui,
            &if count == 1 { "centre".into() } else { format!("point {}", place + 1) },
            point,
            2,
            "m",
        );
    }
    changed |= match &mut shape.form {
        Form::Arc([from, to]) => forms::angle(ui, "from", from) | forms::angle(ui, "to", to),
        Form::Sphere(center) => vector(ui, "centre", center.as_mut_slice(), 3, "m"),
        Form::Cylinder { center, axis: way } | Form::Plane { center, normal: way } => {
            vector(ui, "centre", center.as_mut_slice(), 3, "m")
                | vector(ui, "way", way.as_mut_slice(), 3, "")
        }
        Form::Upright | Form::Sides(_) => false,
    };
    changed |= number(ui, "radius", &mut shape.radius, NOT_NEGATIVE, "m");
    for (name, own, mut value, most) in [
        ("restitution", &mut shape.restitution, snap.physics.e_cushion, 1.0),
        ("friction", &mut shape.friction, snap.physics.mu_cushion, 100.0),
    ] {
        value = own.unwrap_or(value);
        if number(ui, name, &mut value, 0.0..=most, "") {
            (*own, changed) = (Some(value), true);
        }
    }
    let is_round = matches!(shape.form, Form::Sphere(_) | Form::Cylinder { .. })
        || (count == 1 && shape.form == Form::Upright);
    changed |= color(ui, &mut shape.color)
        | (count > 2 && flag(ui, "closed", &mut shape.closed))
        | (is_round && flag(ui, "hollow", &mut shape.hollow));
    if flag(ui, "moves", &mut shape.motion.is_some()) {
        (shape.motion, changed) = (shape.motion.xor(Some(WallMotion::default())), true);
    }
    changed
        | shape.motion.as_mut().is_some_and(|own| {
            forms::wall_motion(ui, own, snap.world.space().axes(), 1.0 / snap.pace)
        })
}

fn shape_form(ui: &mut Ui, shape: &mut Shape) -> bool {
    match shape {
        Shape::Rect { low, high } => {
            vector(ui, "from", low, 2, "m") | vector(ui, "to", high, 2, "m")
        }
        Shape::Box { low, high } => {
            vector(ui, "from", low, 3, "m") | vector(ui, "to", high, 3, "m")
        }
        Shape::Circle { center, radius } => {
            vector(ui, "centre", center, 2, "m") | number(ui, "radius", radius, POSITIVE, "m")
        }
        Shape::Sphere { center, radius } => {
            vector(ui, "centre", center, 3, "m") | number(ui, "radius", radius, POSITIVE, "m")
        }
    }
}

fn bond_form(ui: &mut Ui, snap: &Snapshot, ids: &[String; 2]) -> Option<Edit> {
    let (mut new, _) = *snap.bonds.iter().find(|(bond, _)| bond_ids(&snap.world, bond) == *ids)?;
    section(ui, &format!("Bond from {} to {}", ids[0], ids[1]));
    let changed = table(ui, "bond", |ui| {
        number(ui, "rest length", &mut new.rest_length, NOT_NEGATIVE, "m")
            | forms::bond(ui, &mut new)
    });
    let ids = ids.clone();
    changed.then(|| {
        Edit::world("Change a bond", move |world| {
            let balls = ids.map(|id| index_of(world, &id).map(|own| own as u32));
            let mut bonds = Arc::make_mut(&mut world.sandbox).bonds.iter_mut();
            bonds
                .find(|bond| bond.balls.map(Some) == balls)
                .into_iter()
                .for_each(|old| *old = Bond { balls: old.balls, ..new });
        })
    })
}

fn world_form(ui: &mut Ui, snap: &Snapshot) -> Option<Edit> {
    let reshaped = match snap.map {
        Some(window) => window_form(ui, window),
        None => table_form(ui, snap),
    };
    let (mut ends, mut until) =
        (snap.world.until().is_some(), snap.world.until().unwrap_or(10.0 * snap.pace));
    let is_retimed = flag(ui, "end time", &mut ends)
        | (ends && number(ui, "until", &mut until, NOT_NEGATIVE, "s"));
    reshaped.or(is_retimed.then(|| {
        Edit::world("Change the end time", move |world| world.until = ends.then_some(until))
    }))
}

/// A map has a window in place of a table, and its border is a shape within that.
fn window_form(ui: &mut Ui, (mut size, has_border): ([f64; 2], bool)) -> Option<Edit> {
    let kinds = [("open", false), ("walls", true)];
    let border = choice(ui, "border", kinds[usize::from(has_border)].0, kinds);
    let is_resized = number(ui, "width", &mut size[0], 41.0..=1e9, "px")
        | number(ui, "height", &mut size[1], 41.0..=1e9, "px");
    let change = move |design: &crate::scenario::design::Design| {
        design.with_window(size.map(f64::round), border.unwrap_or(has_border))
    };
    (border.is_some() || is_resized).then(|| Edit::design("Change the window", change))
}

fn table_form(ui: &mut Ui, snap: &Snapshot) -> Option<Edit> {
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
    let table = Arc::new(border.unwrap_or(current.1).table(old, size));
    (border.is_some() || resized)
        .then(|| Edit::world("Change the table", |world| world.table = table))
}
