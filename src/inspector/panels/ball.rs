//! The ball inspector.

use eframe::egui::{Align, Layout, RichText, Ui};

use crate::inspector::app::App;

use crate::inspector::scene::camera::Follow;
use crate::inspector::session::Move;
use crate::inspector::session::snapshot::{Chosen, Snapshot};
use crate::inspector::theme;
use crate::inspector::widgets::{
    ROW, amount, ball_title, event_list, fact, hint, section, table, triple, words,
};
use crate::model::{Ball, Parameter};
use crate::render::look;

impl App {
    pub fn ball_panel(&mut self, ui: &mut Ui, snap: &Snapshot) {
        let Some(Chosen { ball, segment, next, history, .. }) = &snap.chosen else {
            hint(
                ui,
                "Click a ball to see how it moves, what will happen to it next, and what has.",
            );
            ui.horizontal_wrapped(|ui| {
                for name in snap.bodies.iter().take(40).map(|body| snap.name_of(body)) {
                    if ui.button(name).clicked() {
                        self.wants.ball = Some(name.into());
                    }
                }
            });
            return;
        };
        ui.with_layout(Layout::right_to_left(Align::Min), |ui| {
            let mut following = self.camera.follow == Follow::Ball;
            if ui.checkbox(&mut following, "Follow").changed() {
                self.camera.follow = if following { Follow::Ball } else { Follow::Nothing };
            }
            let state = words(segment.state.name()) + if segment.held { ", held" } else { "" };
            ui.label(
                RichText::new(state).color(theme::rgb(look::of_state(segment.state, segment.held))),
            );
            let name = eframe::egui::Label::new(RichText::new(ball_title(&ball.id)).heading());
            ui.with_layout(Layout::left_to_right(Align::Min), |ui| ui.add(name.truncate()));
        });
        let now = segment.at(snap.time);
        table(ui, "now", |ui| {
            fact(ui, "position, m", triple(snap.world.space().wrap(now.position)));
            fact(ui, "velocity, m/s", triple(now.velocity));
            fact(ui, "spin, rad/s", triple(now.spin));
            fact(ui, "speed", amount(now.velocity.norm(), "m/s"));
            fact(ui, "energy", amount(ball.energy(&now), "J"));
            fact(
                ui,
                "radius, mass",
                format!("{}, {}", amount(ball.radius, "m"), amount(ball.mass, "kg")),
            );
            let properties = Ball::PROPERTIES.iter().zip(ball.properties()).zip(Ball::USUAL);
            for ((key, value), usual) in properties {
                let is_shown_above = Parameter::from_name(key.name).is_some();
                let may_change = key.name == "temperature" && snap.world.thermal().is_some();
                if !is_shown_above && (value != usual || may_change) {
                    fact(ui, key.name, amount(value, &key.dimension.label()));
                }
            }
        });
        section(ui, "Segment");
        hint(ui, "Position p + v·t + a·t²/2 and spin ω + α·t.");
        table(ui, "segment", |ui| {
            fact(ui, "start", amount(segment.start, "s"));
            fact(ui, "horizon", amount(segment.horizon, "s"));
            let (position, spin) = (
                [segment.position, segment.velocity, segment.acceleration],
                [segment.spin, segment.spin_rate],
            );
            for (name, vector) in
                ["p", "v", "a", "ω", "α"].into_iter().zip(position.into_iter().chain(spin))
            {
                fact(ui, name, triple(vector));
            }
        });
        section(ui, "Next event");
        let sure = next.map(|event| (event.time, event.kind.name(), event.ball, event.partner));
        let predicted = snap.queue.first().map(|due| (due.time, due.what, due.ball, due.partner));
        match sure.or(predicted) {
            Some((time, kind, ball, partner)) => {
                let doubt = if sure.is_some() { "" } else { ", predicted" };
                let text = format!(
                    "{} at {}: {}{doubt}",
                    words(kind),
                    snap.clock.exact(time),
                    snap.parties(ball, partner)
                );
                if ui
                    .add(eframe::egui::Button::new(text).truncate())
                    .on_hover_text("Go there (Shift+Right)")
                    .clicked()
                {
                    self.go(Move::Forward { of_ball: true });
                }
            }
            None => hint(ui, "None is in sight."),
        }
        section(ui, "History");
        if history.is_empty() {
            hint(ui, "No events yet.");
        } else if let Some(number) =
            event_list(ui, "history", snap, history, (ui.available_height() - 4.0).max(4.0 * ROW))
        {
            self.go(Move::Event(number));
        }
    }
}
