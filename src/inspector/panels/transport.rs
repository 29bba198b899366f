//! The buttons that move along the timeline.

use eframe::egui::{
    Align, Color32, ComboBox, Layout, ProgressBar, Rect, RichText, Role, Sense, Shape, Stroke, Ui,
    WidgetInfo, vec2,
};

use super::bar::lasting_menu;
use crate::inspector::app::App;
use crate::inspector::keys::Action;
use crate::inspector::layout::Room;
use crate::inspector::session::snapshot::Snapshot;
use crate::inspector::session::{Move, Request};
use crate::inspector::theme;
use crate::inspector::widgets::{section, words};
use crate::model::EventKind;

/// A part of an icon, across a square from -1 to 1.
#[derive(Clone, Copy)]
enum Glyph {
    Bar(f32),
    /// From its base to its tip.
    Arrow(f32, f32),
}

fn icon_button(ui: &mut Ui, name: &str, key: &str, glyphs: &[Glyph], main: bool) -> bool {
    let (rect, response) =
        ui.allocate_exact_size(vec2(if main { 46.0 } else { 32.0 }, 26.0), Sense::click());
    response.widget_info(|| WidgetInfo::labeled(Role::Button, true, name));
    let fill = if main { theme::SELECTED } else { theme::RAISED };
    let fill = if response.hovered() { fill.gamma_multiply(1.3) } else { fill };
    ui.painter().rect_filled(rect, 5.0, fill);
    let at = |x: f32, y: f32| rect.center() + 6.0 * vec2(x, y);
    for &glyph in glyphs {
        ui.painter().add(match glyph {
            Glyph::Bar(x) => Shape::rect_filled(
                Rect::from_two_pos(at(x - 0.22, -1.0), at(x + 0.22, 1.0)),
                0.5,
                Color32::WHITE,
            ),
            Glyph::Arrow(base, tip) => {
                let side = (tip - base).signum();
                Shape::convex_polygon(
                    vec![at(base, -side), at(tip, 0.0), at(base, side)],
                    Color32::WHITE,
                    Stroke::NONE,
                )
            }
        });
    }
    response.on_hover_text(format!("{name} ({key})")).clicked()
}

fn times(speed: f64) -> String {
    if speed < 0.2 { format!("1/{}×", (1.0 / speed).round()) } else { format!("{speed}×") }
}

impl App {
    pub fn transport(&mut self, ui: &mut Ui, snap: &Snapshot) {
        use Glyph::{Arrow, Bar};
        self.timeline(ui, snap);
        ui.horizontal(|ui| {
            let (name, glyphs) = if self.playing {
                ("Pause", &[Bar(-0.5), Bar(0.5)][..])
            } else {
                ("Run", &[Arrow(-0.7, 1.0)][..])
            };
            let mut button = |name, key, glyphs: &[Glyph], action| {
                if icon_button(ui, name, key, glyphs, action == Action::Play) {
                    self.act(action);
                }
            };
            let rewind = [Bar(-1.2), Arrow(0.2, -1.0), Arrow(1.4, 0.2)];
            let back = Action::Go(Move::Back { of_ball: false });
            let forward = Action::Go(Move::Forward { of_ball: false });
            button("Back to the start", "Home", &rewind, Action::Go(Move::Start));
            button("Previous event", "Left", &[Arrow(0.2, -1.1), Bar(0.8)], back);
            button(name, "Space", glyphs, Action::Play);
            button("Next event", "Right", &[Bar(-0.8), Arrow(-0.2, 1.1)], forward);
            ui.add_space(8.0);
            let is_ample = self.room == Room::Ample;
            if is_ample {
                self.speed_menu(ui, snap);
                ui.add_space(8.0);
            }
            let readout = |text: String| {
                RichText::new(text).monospace().size(if is_ample { 14.0 } else { 12.0 })
            };
            ui.label(readout(snap.clock.exact(snap.time)));
            if self.room != Room::Upright {
                ui.label(readout(format!("of {}", snap.clock.rough(snap.span[1]))).weak());
                ui.label(readout(format!("  event {}", snap.events)).weak());
            }
            if self.is_slow() && !self.playing {
                ui.spinner();
                ui.weak("Working");
            }
            ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
                if is_ample {
                    self.break_menu(ui);
                    self.folding(ui, ui.ctx().content_rect().width() >= 1200.0);
                } else {
                    lasting_menu(ui, "More", |ui| {
                        ui.horizontal_wrapped(|ui| self.speeds(ui));
                        self.folding(ui, true);
                        self.breaks(ui);
                    });
                }
                if let Some(failure) = &snap.failure {
                    let button = ui.button(RichText::new("Audit failed").color(theme::RED));
                    let tip = format!("Go to the fault: {}", words(failure.check.name()));
                    if button.on_hover_text(tip).clicked() {
                        self.go(Move::Time(failure.time));
                    }
                }
            });
        });
        if let Some(share) = snap.progress {
            ui.horizontal(|ui| {
                if ui.button("Cancel saving").clicked() {
                    self.send(Request::CancelSaving);
                }
                ui.add(ProgressBar::new(share).desired_height(8.0));
            });
        }
    }

    fn speeds(&mut self, ui: &mut Ui) {
        for speed in [0.001, 0.01, 0.05, 0.1, 0.25, 0.5, 1.0, 2.0, 5.0, 20.0] {
            ui.selectable_value(&mut self.speed, speed, times(speed));
        }
    }

    fn speed_menu(&mut self, ui: &mut Ui, snap: &Snapshot) {
        let label = ui.weak("Speed");
        let menu = ComboBox::from_id_salt("speed")
            .selected_text(times(self.speed))
            .width(72.0)
            .height(400.0);
        menu.show_ui(ui, |ui| self.speeds(ui)).response.labelled_by(label.id);
        if snap.pace != 1.0 {
            ui.weak(format!("of {} a second", snap.clock.rough(snap.pace)));
        }
    }

    fn folding(&mut self, ui: &mut Ui, is_roomy: bool) {
        ui.checkbox(
            &mut self.wants.fold,
            if is_roomy { "Fold held steps and ticks" } else { "Fold" },
        )
        .on_hover_text("Leave held steps and ticks out of the log, and step over them");
    }

    fn break_menu(&mut self, ui: &mut Ui) {
        let breaks = &self.wants.breaks;
        let name = match breaks.kinds.len() + usize::from(breaks.ball) + usize::from(breaks.audit) {
            0 => "Break on…".into(),
            count => format!("Break on ({count})"),
        };
        lasting_menu(ui, &name, |ui| self.breaks(ui));
    }

    fn breaks(&mut self, ui: &mut Ui) {
        let breaks = &mut self.wants.breaks;
        ui.set_width(340.0);
        section(ui, "Stop playing at");
        ui.checkbox(&mut breaks.ball, "Any event of the selected ball");
        ui.checkbox(&mut breaks.audit, "An audit failure");
        section(ui, "Kinds of event");
        ui.columns(3, |columns| {
            for (place, kind) in EventKind::ALL.iter().enumerate() {
                let column = &mut columns[3 * place / EventKind::ALL.len()];
                let tick = column.checkbox(&mut breaks.kinds.contains(kind), words(kind.name()));
                if tick.changed() && !breaks.kinds.remove(kind) {
                    breaks.kinds.insert(*kind);
                }
            }
        });
    }
}
