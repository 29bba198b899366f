//! Draw mode's panel: the tools, and the numbers of what they add.

use eframe::egui::{Button, DragValue, Label, TextEdit, Ui};

use super::draw::{Draw, Tool};
use super::forms;
use crate::inspector::app::App;
use crate::inspector::session::edit::Edit;
use crate::inspector::session::snapshot::Snapshot;
use crate::inspector::theme;
use crate::inspector::widgets::{
    ANY, NOT_NEGATIVE, POSITIVE, choice, color, hint, number, row, section, segments, table,
};
use crate::model::{Acts, FormulaField};

fn instructions(tool: Tool) -> &'static str {
    match tool {
        Tool::Ball => "Click to place a ball, or drag to give it a velocity.",
        Tool::Gas => "Drag out a rectangle to fill with balls that move at random.",
        Tool::Rack => "Click where the front ball goes. A scene has one rack.",
        Tool::Line => "Drag from one end of the wall to the other.",
        Tool::Polygon => "Drag from the centre of a regular polygon to a corner.",
        Tool::Outline => {
            "Click each corner. Click the first again to close the shape, or press Enter to leave it open."
        }
        Tool::Circle => "Drag from the centre to the rim.",
        Tool::Arc => "Drag from one end of the arc to the other. It runs anticlockwise.",
        Tool::Mover => {
            "A wall that moves. Drag from one end to the other; x is along it, and y across."
        }
        Tool::Zone => "Drag out a region that acts on the balls within it.",
        Tool::Bond => "Drag from one ball to another. The spring is at rest at that length.",
        Tool::Field => "Give the two components as formulas of x, y, t and the ball's own numbers.",
    }
}

fn tool_form(ui: &mut Ui, snap: &Snapshot, draw: &mut Draw) {
    if matches!(draw.tool, Tool::Ball | Tool::Circle) && snap.world.space().is_volume() {
        number(ui, "at height", &mut draw.height, ANY, "m");
    }
    if matches!(draw.tool, Tool::Ball | Tool::Gas) {
        number(ui, "radius", &mut draw.ball.radius, POSITIVE, "m");
        number(ui, "mass", &mut draw.ball.mass, POSITIVE, "kg");
        color(ui, &mut draw.ball.color);
    }
    match draw.tool {
        Tool::Ball => {
            number(ui, "charge", &mut draw.ball.charge, ANY, "C");
            forms::flag(ui, "pinned", &mut draw.ball.pinned);
        }
        Tool::Gas => {
            row(ui, "count", |ui| ui.add(DragValue::new(&mut draw.count).range(1..=1_000_000)));
            number(ui, "rms speed", &mut draw.rms_speed, NOT_NEGATIVE, "m/s");
        }
        Tool::Rack => {
            let games = ["8-ball", "9-ball", "10-ball", "snooker", "three-cushion", "triangle"]
                .map(|own| (own, own));
            draw.game = choice(ui, "game", draw.game, games).unwrap_or(draw.game);
        }
        Tool::Polygon => {
            _ = row(ui, "sides", |ui| {
                ui.add(DragValue::new(&mut draw.sides).range(3..=10_000).speed(0.1))
            })
        }
        Tool::Circle => _ = forms::flag(ui, "hollow", &mut draw.is_hollow),
        Tool::Arc => {
            forms::angle(ui, "angle", &mut draw.sweep);
            draw.sweep = draw.sweep.clamp(1f64.to_radians(), 359f64.to_radians());
        }
        Tool::Mover => _ = forms::wall_motion(ui, &mut draw.motion, 2, 1.0 / snap.pace),
        Tool::Zone => {
            let shapes = [("rectangle", false), ("circle", true)];
            draw.is_round = choice(ui, "shape", shapes[usize::from(draw.is_round)].0, shapes)
                .unwrap_or(draw.is_round);
            forms::effect(ui, snap, &mut draw.effect);
        }
        Tool::Bond => _ = forms::bond(ui, &mut draw.bond),
        Tool::Field => {
            let kinds = Acts::ALL.iter().map(|&acts| (acts.name(), acts));
            draw.acts = choice(ui, "acts as", draw.acts.name(), kinds).unwrap_or(draw.acts);
            for (name, text) in ["along x", "along y"].into_iter().zip(&mut draw.formulas) {
                let field = TextEdit::singleline(text).code_editor().lock_focus(false);
                row(ui, name, |ui| ui.add_sized([128.0, 20.0], field));
            }
        }
        Tool::Line | Tool::Outline => {}
    }
}

impl App {
    pub fn draw_panel(&mut self, ui: &mut Ui, snap: &Snapshot) {
        let draw = &mut self.tools.draw;
        section(ui, "Add");
        for tools in Tool::ALL.chunks(if ui.available_width() > 340.0 { 6 } else { 3 }) {
            if let Some(tool) = segments(ui, ui.available_width(), draw.tool, tools, Tool::name) {
                draw.cancel();
                draw.tool = tool;
            }
        }
        hint(ui, instructions(draw.tool));
        ui.add_space(4.0);
        table(ui, "tool", |ui| tool_form(ui, snap, draw));
        match draw.tool {
            Tool::Gas if ui.button("Fill the whole table").clicked() => {
                self.edit(self.tools.draw.gas(snap, None))
            }
            Tool::Rack if ui.button("Rack on the spot").clicked() => {
                self.edit(self.tools.draw.rack(None))
            }
            Tool::Field => self.formula_fields(ui, snap),
            _ => {}
        }
        self.when_changes_act(ui, snap);
        self.tools.grid.form(ui);
    }

    fn formula_fields(&mut self, ui: &mut Ui, snap: &Snapshot) {
        let Draw { formulas: [x, y], acts, .. } = &self.tools.draw;
        match FormulaField::new(*acts, x, y) {
            Ok(field) if ui.add(Button::new("Add the field").fill(theme::SELECTED)).clicked() => {
                self.edit(Edit::sandbox("Add a field", |sandbox| sandbox.formulas.push(field)));
            }
            Ok(_) => {}
            Err(error) => _ = ui.colored_label(theme::RED, error.to_string()),
        }
        for (index, field) in snap.world.sandbox.formulas.iter().enumerate() {
            section(ui, &format!("Field {}: {}", index + 1, field.acts.name()));
            ui.add(Label::new(format!("({}, {})", field.x.text(), field.y.text())).wrap());
            if ui.button("Remove").clicked() {
                self.edit(Edit::sandbox("Remove a field", move |sandbox| {
                    drop((index < sandbox.formulas.len()).then(|| sandbox.formulas.remove(index)));
                }));
            }
        }
    }
}
