//! The bars and panels around the scene.

mod ball;
mod bar;
pub mod browser;
mod events;
mod forces;
mod game;
mod physics;
pub mod score;
pub mod statistics;
mod timeline;
mod transport;

use eframe::egui::{ScrollArea, Ui};

use super::app::{App, Mode};
use super::session::snapshot::Snapshot;
use super::session::{Move, Tab};
use super::theme;
use super::widgets::{event_row, hint, section, segments, words};
use crate::engine::Pending;

fn scrolling(ui: &mut Ui, id: &str, contents: impl FnOnce(&mut Ui)) {
    ScrollArea::vertical().id_salt(id).auto_shrink(false).show(ui, contents);
}

impl App {
    pub fn left_panel(&mut self, ui: &mut Ui, snap: &Snapshot) {
        match self.mode {
            Mode::Play => scrolling(ui, "play", |ui| {
                match &snap.contest {
                    Some(contest) => self.game_panel(ui, snap, contest),
                    None => self.shot_panel(ui, snap),
                }
                if snap.world.space().is_volume() {
                    self.slice_panel(ui);
                }
                self.scenarios(ui, snap);
            }),
            Mode::Draw => scrolling(ui, "draw", |ui| self.draw_panel(ui, snap)),
            Mode::Edit => scrolling(ui, "edit", |ui| self.edit_panel(ui, snap)),
        }
    }

    /// The choice of when edits and settings act from.
    pub fn when_changes_act(&mut self, ui: &mut Ui, snap: &Snapshot) {
        section(ui, "Changes act");
        if snap.recorded || snap.contest.is_some() {
            return hint(
                ui,
                "A change makes a new scene of the balls as they are now. Undo comes back here.",
            );
        }
        let name = |from_now| if from_now { "From now" } else { "From the start" };
        let picked = segments(ui, ui.available_width(), self.wants.from_now, &[false, true], name);
        self.wants.from_now = picked.unwrap_or(self.wants.from_now);
    }

    pub fn right_panel(&mut self, ui: &mut Ui, snap: &Snapshot, tab: Tab) {
        self.wants.tab =
            Some(segments(ui, ui.available_width(), tab, Tab::ALL, Tab::name).unwrap_or(tab));
        ui.add_space(2.0);
        match tab {
            Tab::Events => self.events_panel(ui, snap),
            Tab::Ball => scrolling(ui, "ball", |ui| self.ball_panel(ui, snap)),
            Tab::Queue => self.queue_panel(ui, snap),
            Tab::Physics => scrolling(ui, "physics", |ui| self.physics_panel(ui, snap)),
            Tab::Statistics => {
                scrolling(ui, "statistics", |ui| statistics::panel(ui, snap, &self.rates))
            }
        }
    }

    fn queue_panel(&mut self, ui: &mut Ui, snap: &Snapshot) {
        if snap.recorded {
            return hint(ui, "A recording plays without the engine, so it has no queue.");
        }
        hint(
            ui,
            "Each ball's earliest prediction. Only the first is certain: an event cancels the predictions about its balls. Click one to go to its time.",
        );
        if snap.queue.is_empty() {
            ui.label("Nothing is pending.");
        }
        scrolling(ui, "queue", |ui| {
            ui.spacing_mut().item_spacing.y = 0.0;
            for &Pending { time, what, ball, partner, stale } in &snap.queue {
                let parties = snap.parties(ball, partner) + if stale { " (stale)" } else { "" };
                let color = if partner.is_some() { theme::AMBER } else { theme::WEAK };
                let cells = [String::new(), snap.clock.digits(time), words(what), parties];
                if event_row(ui, cells, color, false, !stale).clicked() {
                    self.go(Move::Time(time));
                }
            }
        });
    }
}
