//! Play mode: the choice of a shot, and the sling.

use std::sync::Arc;

use eframe::egui::{Color32, CursorIcon, Stroke, Ui};

use super::{Pointer, ball_at};
use crate::inspector::app::App;
use crate::inspector::scene::overlays::arrow_time;
use crate::inspector::scene::pen::Pen;
use crate::inspector::session::edit::Edit;
use crate::inspector::session::snapshot::Snapshot;
use crate::inspector::theme;
use crate::inspector::widgets::{hint, section, segments};
use crate::math::{Vec3, ZERO};
use crate::model::{Ball, Command, Motion, named};
use crate::render::look::figure;

named! {
    /// How a shot is made.
    Means {
        Sling = "Sling",
        New = "New ball",
        Cue = "Cue",
    }
}

#[derive(Default)]
pub struct Sling {
    /// Whether a drag on empty space slings a new ball.
    makes_balls: bool,
    pub pull: Option<Pull>,
}

/// A sling that is drawn back.
pub struct Pull {
    id: String,
    /// Where the ball is to be added, if it is a new one.
    new_at: Option<Vec3>,
    velocity: Vec3,
}

impl App {
    pub(super) fn sling_command(&self, snap: &Snapshot) -> Option<Command> {
        let Pull { id, new_at, velocity } =
            self.tools.sling.pull.as_ref().filter(|pull| pull.velocity != ZERO)?;
        let Some(position) = *new_at else {
            return Some(Command::SetVelocity {
                ball: id.clone(),
                velocity: *velocity,
                spin: ZERO,
            });
        };
        let physics = Arc::new(snap.physics.clone());
        let ball =
            Ball { id: id.as_str().into(), physics, pinned: false, ..self.tools.draw.ball.clone() };
        Some(Command::Add { ball, motion: Motion { position, velocity: *velocity, spin: ZERO } })
    }

    pub(super) fn sling(&mut self, pointer: Option<Pointer>, pen: &Pen, snap: &Snapshot) {
        let Some(pointer) = pointer else {
            self.tools.sling.pull = None;
            return;
        };
        let under = ball_at(&snap.bodies, &pen.lens, pointer.began.unwrap_or(pointer.spot));
        if under.is_some() {
            self.ctx.set_cursor_icon(CursorIcon::Grab);
        }
        if pointer.clicked || (pointer.began.is_some() && under.is_some()) {
            self.select(snap, under);
        }
        // In a box full of balls, a drag must still be able to turn the view.
        let is_packed =
            snap.world.space().is_volume() && snap.bodies.len() > crate::render::look::FEW;
        if let Some(spot) = pointer.began {
            let is_chosen =
                |index: u32| snap.chosen.as_ref().is_some_and(|own| own.index == index as usize);
            let start = under
                .filter(|body| !is_packed || is_chosen(body.index))
                .map(|body| (snap.name_of(body).into(), None));
            let new = || {
                let at = self.tools.grid.point(&pen.lens, spot, self.tools.draw.height_in(snap))?;
                Some((super::draw::new_ids(snap).next()?, Some(at)))
                    .filter(|_| self.tools.sling.makes_balls)
            };
            self.tools.sling.pull =
                start.or_else(new).map(|(id, new_at)| Pull { id, new_at, velocity: ZERO });
            self.playing &= self.tools.sling.pull.is_none();
        }
        let Some(pull) = &mut self.tools.sling.pull else { return };
        let old = snap.body_named(&pull.id).map(|body| (body.position, body.radius));
        let stroke = Stroke::new(2.0, theme::ACCENT);
        if let Some((centre, radius)) =
            pull.new_at.map(|at| (at, self.tools.draw.ball.radius)).or(old)
            && let Some(hand) = pen.lens.ground(pointer.spot, centre.z)
        {
            // Letting go on the ball itself is no shot.
            let speed = ((centre - hand).norm() - radius).max(0.0) / arrow_time(snap);
            pull.velocity = (centre - hand).try_normalize(0.0).unwrap_or(ZERO) * speed;
            pen.ring(centre, radius, 0.0, theme::ACCENT.gamma_multiply(0.3), stroke);
            pen.line([hand, centre], stroke);
            pen.ring(hand, 0.0, 4.0, theme::ACCENT, Stroke::NONE);
            pen.label(hand, 10.0, format!("{} m/s", figure(speed, 3)), Color32::WHITE);
        }
        if pointer.released {
            let label = format!("Sling {}", pull.id);
            if let Some(command) = self.sling_command(snap) {
                self.wants.shot = None;
                self.edit(Edit::shot(label, command));
                self.playing = true;
            }
            self.tools.sling.pull = None;
        }
    }

    pub fn shot_panel(&mut self, ui: &mut Ui, snap: &Snapshot) {
        section(ui, "Shot");
        let means = match (self.tools.cue.is_out, self.tools.sling.makes_balls) {
            (true, _) => Means::Cue,
            (_, true) => Means::New,
            _ => Means::Sling,
        };
        let usable = &Means::ALL[..if snap.on_cloth() { 3 } else { 2 }];
        if let Some(means) = segments(ui, ui.available_width(), means, usable, Means::name) {
            self.tools.sling.makes_balls = means == Means::New;
            self.take_out_cue(means == Means::Cue);
        }
        match means {
            Means::Sling => {
                hint(ui, "Drag back from a ball and let go. Its true path shows as you aim.")
            }
            Means::New => {
                hint(ui, "Drag back from empty space and let go, to sling a new ball from there.")
            }
            Means::Cue => {
                self.cue_controls(ui, snap);
                self.offer_respot(ui, snap);
                hint(
                    ui,
                    "Click the table to aim there, or drag back from the ball. Enter strikes.",
                );
            }
        }
    }
}
