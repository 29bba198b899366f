//! The menus, and the choice of mode.

use eframe::egui::containers::menu::{MenuButton, MenuConfig};
use eframe::egui::{
    Align, Button, Color32, Layout, MenuBar, PopupCloseBehavior, Rect, Role, ScrollArea, Sense,
    Slider, Stroke, StrokeKind, Ui, UiBuilder, WidgetInfo, vec2,
};

use crate::inspector::app::{App, Intent, Mode};
use crate::inspector::keys::Action;
use crate::inspector::layout::Room;
use crate::inspector::platform::IS_PAGE;
use crate::inspector::scene::camera::Follow;
use crate::inspector::session::files::{Blank, Source};
use crate::inspector::session::snapshot::Snapshot;
use crate::inspector::session::{Kind, Overlay, Request, Slice};
use crate::inspector::theme;
use crate::inspector::widgets::{capital, row, section, segments, table};
use crate::render::{Coloring, View};

/// A menu of settings, which stays open while they are changed.
pub fn lasting_menu(ui: &mut Ui, name: &str, contents: impl FnOnce(&mut Ui)) {
    let config = MenuConfig::new().close_behavior(PopupCloseBehavior::CloseOnClickOutside);
    MenuButton::new(name).config(config).ui(ui, |ui| {
        let height = ui.ctx().content_rect().height() - 70.0;
        ScrollArea::vertical().max_height(height).min_scrolled_height(height).show(ui, contents)
    });
}

type Menu = fn(&mut App, &mut Ui, &Snapshot);

const MENUS: [(&str, Menu); 5] = [
    ("File", App::file_menu),
    ("Game", App::game_menu),
    ("History", App::history_menu),
    ("View", App::view_menu),
    ("Overlays", App::overlay_menu),
];

impl App {
    pub fn bar(&mut self, ui: &mut Ui, snap: &Snapshot) {
        let whole = Rect::from_min_size(ui.cursor().min, vec2(ui.available_width(), 24.0));
        let is_ample = self.room == Room::Ample;
        MenuBar::new().ui(ui, |ui| {
            ui.set_min_height(24.0);
            ui.spacing_mut().button_padding.x = 6.0;
            self.fold_button(ui, "Left panel", self.show_left, Action::Tools);
            if is_ample {
                MENUS
                    .into_iter()
                    .for_each(|(name, menu)| lasting_menu(ui, name, |ui| menu(self, ui, snap)));
            } else {
                lasting_menu(ui, "Menu", |ui| self.one_menu(ui, snap));
            }
            ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
                self.fold_button(ui, "Right panel", self.wants.tab.is_some(), Action::Details);
                if !is_ample {
                    return self.item(ui, "Undo", "", snap.can_undo, Action::Undo);
                }
                self.item(ui, "Keys", "", true, Action::Keys);
                self.item(ui, "Fit", "", true, Action::Fit);
                let view = if self.camera.flat { "3D view" } else { "Top view" };
                self.item(ui, view, "", !snap.world.space().is_planar(), Action::Flat);
                ui.separator();
                self.item(ui, "Redo", "", snap.can_redo, Action::Redo);
                self.item(ui, "Undo", "", snap.can_undo, Action::Undo);
            });
        });
        let width = if is_ample { 210.0 } else { 168.0 };
        let mut middle = ui.new_child(
            UiBuilder::new().max_rect(Rect::from_center_size(whole.center(), vec2(width, 24.0))),
        );
        if let Some(mode) = segments(&mut middle, width, self.mode, Mode::ALL, Mode::name) {
            self.set_mode(mode);
        }
    }

    /// A window with a panel at one side, which is filled while that panel is shown.
    fn fold_button(&mut self, ui: &mut Ui, name: &str, is_shown: bool, action: Action) {
        let (rect, response) = ui.allocate_exact_size(vec2(30.0, 24.0), Sense::click());
        response.widget_info(|| WidgetInfo::labeled(Role::Button, true, name));
        let (window, color) = (
            rect.shrink2(vec2(6.0, 5.0)),
            if response.hovered() { Color32::WHITE } else { theme::WEAK },
        );
        let (left, right) =
            window.split_left_right_at_fraction(if action == Action::Tools { 0.38 } else { 0.62 });
        let panel = if action == Action::Tools { left } else { right };
        let (fill, stroke) =
            (if is_shown { theme::ACCENT } else { Color32::TRANSPARENT }, Stroke::new(1.0, color));
        ui.painter().rect(panel, 1.0, fill, stroke, StrokeKind::Inside);
        ui.painter().rect_stroke(window, 2.0, stroke, StrokeKind::Inside);
        if response.on_hover_text(format!("{name}: fold or unfold")).clicked() {
            self.act(action);
        }
    }

    /// Every menu, one at a time.
    fn one_menu(&mut self, ui: &mut Ui, snap: &Snapshot) {
        let id = ui.make_persistent_id("menu");
        let shown = ui.data(|data| data.get_temp(id)).unwrap_or(0);
        ui.set_width(320.0);
        let shown =
            segments(ui, 320.0, shown, &[0, 1, 2, 3, 4], |place| MENUS[place].0).unwrap_or(shown);
        ui.data_mut(|data| data.insert_temp(id, shown));
        MENUS[shown].1(self, ui, snap);
    }

    /// A button that closes any menu that it is in.
    pub fn item(&mut self, ui: &mut Ui, name: &str, keys: &str, enabled: bool, action: Action) {
        let button =
            if keys.is_empty() { Button::new(name) } else { Button::new(name).shortcut_text(keys) };
        if ui.add_enabled(enabled, button).clicked() {
            self.act(action);
            eframe::egui::Popup::close_all(ui.ctx());
        }
    }

    fn file_menu(&mut self, ui: &mut Ui, snap: &Snapshot) {
        ui.set_min_width(240.0);
        for &blank in Blank::ALL {
            if ui.button(format!("New {}", blank.name())).clicked() {
                self.intend(Intent::Open(Source::Blank(blank)));
                ui.close();
            }
        }
        self.item(ui, "Open…", "Ctrl+O", true, Action::Open);
        ui.separator();
        self.item(ui, if IS_PAGE { "Download" } else { "Save" }, "Ctrl+S", true, Action::Save);
        let dots = if IS_PAGE { "" } else { "…" };
        for &kind in Kind::ALL {
            let suits = (kind != Kind::Game || snap.contest.is_some())
                && (kind != Kind::Map || snap.map.is_some());
            let verb = if kind.format().is_some() { "Export" } else { "Save as" };
            if kind == Kind::Png {
                ui.separator();
            }
            let keys = if kind == snap.usual_kind { "Ctrl+Shift+S" } else { "" };
            self.item(
                ui,
                &format!("{verb} a {}{dots}", kind.name()),
                keys,
                suits,
                Action::SaveAs(Some(kind)),
            );
        }
        let mut is_side = self.wants.view == View::Side && !snap.world.space().is_planar();
        ui.add_enabled_ui(!snap.world.space().is_planar(), |ui| {
            ui.checkbox(&mut is_side, "Export from the side")
        });
        self.wants.view = if is_side { View::Side } else { View::Auto };
        ui.separator();
        #[cfg(target_arch = "wasm32")]
        self.item(ui, "Copy a link to this instant", "L", true, Action::Share);
        #[cfg(not(target_arch = "wasm32"))]
        self.item(ui, "Quit", "Ctrl+Q", true, Action::Quit);
    }

    fn history_menu(&mut self, ui: &mut Ui, snap: &Snapshot) {
        let (versions, place) = &snap.history;
        ui.set_min_width(220.0);
        section(ui, "Every version, latest first");
        for (index, label) in versions.iter().enumerate().rev() {
            if ui.selectable_label(index == *place, label).clicked() {
                self.change_version(Request::Version(index));
                ui.close();
            }
        }
    }

    fn view_menu(&mut self, ui: &mut Ui, snap: &Snapshot) {
        let view = if self.camera.flat { "In perspective" } else { "From the top" };
        self.item(ui, view, "V", !snap.world.space().is_planar(), Action::Flat);
        self.item(ui, "Along the cue", "B", snap.on_cloth(), Action::BehindCue);
        self.item(ui, "Fit the scene", "0", true, Action::Fit);
        section(ui, "Follow");
        let follow = &mut self.camera.follow;
        ui.radio_value(follow, Follow::Nothing, "Nothing");
        ui.add_enabled_ui(snap.chosen.is_some(), |ui| {
            ui.radio_value(follow, Follow::Ball, "The selected ball")
        });
        ui.radio_value(follow, Follow::CentreOfMass, "The centre of mass");
        section(ui, "Colour by");
        for &coloring in Coloring::ALL {
            ui.radio_value(&mut self.wants.coloring, coloring, capital(coloring.name()));
        }
    }

    fn overlay_menu(&mut self, ui: &mut Ui, _: &Snapshot) {
        for &overlay in Overlay::ALL {
            if ui.checkbox(&mut self.wants.shows(overlay), overlay.name()).changed() {
                self.act(Action::Overlay(overlay));
            }
        }
    }

    /// For a world in three dimensions.
    pub fn slice_panel(&mut self, ui: &mut Ui) {
        section(ui, "Slice, to see inside");
        let (slice, name) = (&mut self.wants.slice, |axis: Option<usize>| {
            axis.map_or("Whole", |axis| ["x", "y", "z"][axis])
        });
        let axes = [None, Some(0), Some(1), Some(2)];
        if let Some(axis) =
            segments(ui, ui.available_width(), slice.map(|own| own.axis), &axes, name)
        {
            *slice = axis.map(|axis| Slice {
                axis,
                ..slice.unwrap_or(Slice { axis, middle: 0.5, thickness: 0.15 })
            });
        }
        let Some(slice) = slice else { return };
        ui.spacing_mut().slider_width = ui.available_width() - 104.0;
        table(ui, "slice", |ui| {
            row(ui, "place", |ui| {
                ui.add(Slider::new(&mut slice.middle, 0.0..=1.0).show_value(false))
            });
            row(ui, "thickness", |ui| {
                ui.add(Slider::new(&mut slice.thickness, 0.01..=1.0).show_value(false))
            });
        });
    }
}
