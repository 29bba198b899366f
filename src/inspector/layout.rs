//! Where the bars and the panels go, from a phone to a large screen.

use std::sync::Arc;

use eframe::egui::{CentralPanel, Frame, Margin, Panel, Ui, Vec2};

use super::app::App;
use super::session::Tab;
use super::theme;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Room {
    /// One panel at a time, below the scene.
    Upright,
    /// One panel at a time, beside the scene.
    Tight,
    Ample,
}

impl Room {
    pub fn of(window: Vec2) -> Self {
        match window.x {
            940.0.. => Self::Ample,
            _ if window.x > 1.2 * window.y => Self::Tight,
            _ => Self::Upright,
        }
    }
}

impl App {
    pub fn show_tools(&mut self, on: bool) {
        self.show_left = on;
        self.wants.tab.take_if(|_| on && self.room != Room::Ample);
    }

    pub fn show_tab(&mut self, tab: Option<Tab>) {
        (self.wants.tab, self.last_tab) = (tab, tab.or(self.wants.tab).unwrap_or(self.last_tab));
        self.show_left &= tab.is_none() || self.room == Room::Ample;
    }

    pub(super) fn lay_out(&mut self, ui: &mut Ui) {
        let (snap, window) = (Arc::clone(&self.snap), ui.available_size());
        if std::mem::replace(&mut self.room, Room::of(window)) != self.room {
            self.show_tools(self.show_left);
        }
        let frame = |x, y| Frame::new().fill(theme::PANEL).inner_margin(Margin::symmetric(x, y));
        Panel::top("bar").frame(frame(10, 6)).show(ui, |ui| self.bar(ui, &snap));
        Panel::bottom("transport").frame(frame(12, 6)).show(ui, |ui| self.transport(ui, &snap));
        let side = |panel: Panel, usual: f32, least: f32| {
            let usual = usual * if window.x >= 1600.0 { 1.2 } else { 1.0 };
            panel.default_size(usual).size_range(least..=usual.max(0.4 * window.x))
        };
        let sheet = |name| {
            Panel::bottom(name)
                .default_size(0.3 * window.y)
                .size_range(120.0..=120f32.max(0.65 * window.y))
        };
        let [tools, tabs] = match self.room {
            Room::Upright => [sheet("tools below"), sheet("tabs below")],
            _ => {
                [side(Panel::left("tools"), 244.0, 232.0), side(Panel::right("tabs"), 328.0, 312.0)]
            }
        };
        if self.show_left {
            tools.resizable(true).frame(frame(10, 4)).show(ui, |ui| self.left_panel(ui, &snap));
        }
        if let Some(tab) = self.wants.tab {
            tabs.resizable(true)
                .frame(frame(10, 8))
                .show(ui, |ui| self.right_panel(ui, &snap, tab));
        }
        CentralPanel::no_frame()
            .frame(Frame::new().fill(theme::BACKDROP))
            .show(ui, |ui| self.scene(ui, &snap));
        self.dialogs(&snap);
    }
}
