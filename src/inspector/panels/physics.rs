//! Presets, coefficients and fields.

use eframe::egui::Ui;

use crate::inspector::app::App;
use crate::inspector::session::edit::{Edit, set_physics};
use crate::inspector::session::snapshot::Snapshot;
use crate::inspector::widgets::{ANY, NOT_NEGATIVE, POSITIVE, number, section, slider, table};
use crate::model::{Command, Field, PairForce, Parameter};
use crate::scenario::PhysicsPreset;

/// Each with its name, the top of its slider, and whether it needs cloth.
const COEFFICIENTS: [(Parameter, &str, f64, bool); 9] = [
    (Parameter::Gravity, "gravity, m/s²", 30.0, true),
    (Parameter::MuSliding, "μ sliding", 1.0, true),
    (Parameter::MuRolling, "μ rolling", 0.1, true),
    (Parameter::MuSpinning, "μ spinning", 0.2, true),
    (Parameter::EBall, "e ball", 1.0, false),
    (Parameter::MuBall, "μ ball", 1.0, false),
    (Parameter::ECushion, "e cushion", 1.0, false),
    (Parameter::MuCushion, "μ cushion", 1.0, false),
    (Parameter::ESlate, "e slate", 1.0, true),
];

impl App {
    pub fn physics_panel(&mut self, ui: &mut Ui, snap: &Snapshot) {
        self.when_changes_act(ui, snap);
        section(ui, "Presets");
        ui.horizontal_wrapped(|ui| {
            for &preset in PhysicsPreset::ALL {
                let physics = preset.physics_on(snap.world.profile(), snap.world.table().preset());
                if ui
                    .add(eframe::egui::Button::new(preset.name()).selected(physics == snap.physics))
                    .clicked()
                {
                    let label = format!("Use the {} preset", preset.name());
                    self.edit(Edit::design(label, move |design| design.with_preset(preset)));
                }
            }
        });
        section(ui, "Friction μ and restitution e");
        ui.spacing_mut().slider_width = ui.available_width() - 168.0;
        table(ui, "coefficients", |ui| {
            for (parameter, mut value) in snap.physics.numbers() {
                let usable = |row: &&(Parameter, _, _, bool)| {
                    row.0 == parameter && (snap.on_cloth() || !row.3)
                };
                let Some(&(_, name, most, _)) = COEFFICIENTS.iter().find(usable) else { continue };
                if slider(ui, name, &mut value, 0.0..=most) {
                    let label = format!("Set {} to {value}", parameter.name());
                    self.edit(Edit::commands(
                        label,
                        [Command::Set { ball: None, parameter, value }],
                    ));
                }
            }
        });
        let mut collisions = snap.physics.collisions;
        if ui.checkbox(&mut collisions, "Balls collide").changed() {
            self.edit(Edit::world("Switch collisions", move |world| {
                set_physics(world, |p| p.collisions = collisions)
            }));
        }
        section(ui, "Fields");
        let mut field = snap.world.field().copied().unwrap_or(Field::new(0.0));
        if table(ui, "field", |ui| field_rows(ui, snap, &mut field)) {
            self.edit(Edit::world("Change the fields", move |world| world.field = Some(field)));
        }
    }
}

/// Returns whether anything has changed.
fn field_rows(ui: &mut Ui, snap: &Snapshot, field: &mut Field) -> bool {
    // A pull at which the bodies would cross the scene in a few seconds of watching.
    let usual = snap.region.centre_and_size().1[0] / (snap.pace * snap.pace);
    let most = if (0.5..100.0).contains(&usual) { 20.0 } else { usual };
    let mut changed = slider(ui, "pull x, m/s²", &mut field.uniform.x, -most..=most);
    changed |= slider(ui, "pull y, m/s²", &mut field.uniform.y, -most..=most);
    if snap.world.space().is_volume() {
        changed |= slider(ui, "pull z, m/s²", &mut field.uniform.z, -most..=most);
    }
    let forces = [
        ("Mutual gravity", "G", &mut field.gravity, PairForce::GRAVITY),
        ("Charge", "k", &mut field.coulomb, PairForce::COULOMB),
        ("Magnetism", "k magnetic", &mut field.magnetic, PairForce::MAGNETIC),
    ];
    for (name, symbol, force, constant) in forces {
        ui.label("");
        if ui.checkbox(&mut force.is_some(), name).changed() {
            (*force, changed) = (force.xor(Some(PairForce::new(constant))), true);
        }
        ui.end_row();
        if let Some(force) = force {
            changed |= number(ui, symbol, &mut force.constant, ANY, "");
            changed |= number(
                ui,
                &format!("{symbol}: softening"),
                &mut force.softening,
                NOT_NEGATIVE,
                "m",
            );
        }
    }
    if field.has_pair_forces() {
        changed |= slider(ui, "θ", &mut field.theta, 0.0..=2.0);
    }
    if snap.world.ticking().is_some() {
        changed |= number(ui, "step, or 0 to adapt", &mut field.step, NOT_NEGATIVE, "s");
        if field.fixed_step().is_none() {
            changed |= number(ui, "accuracy", &mut field.accuracy, POSITIVE, "");
        }
    }
    changed
}
