//! The view of the world: the camera, and the layers that are drawn through it.

pub mod camera;
mod directions;
pub mod gpu;
mod impact;
mod mesh;
pub mod overlays;
pub mod pen;
pub mod specks;

use std::sync::Arc;

use eframe::egui::emath::easing;
use eframe::egui::{Align2, Color32, FontId, PointerButton, Response, Sense, Ui, vec2};

use super::app::{App, Mode};
use super::panels::score;
use super::session::snapshot::Snapshot;
use super::session::{Overlay, Tab};
use super::theme;
use camera::Lens;
use pen::Pen;

impl App {
    pub fn scene(&mut self, ui: &mut Ui, snap: &Arc<Snapshot>) {
        let (whole, painter) = ui.allocate_painter(ui.available_size(), Sense::hover());
        // Its rim is left to the handles that resize the panels.
        let rim = ui.style().interaction.resize_grab_radius_side;
        let response = ui
            .interact(whole.rect.shrink(rim), whole.id.with("scene"), Sense::click_and_drag())
            .with_new_rect(whole.rect);
        let rect = response.rect;
        if rect.size().min_elem() < 40.0 {
            return;
        }
        self.view = rect;
        if !self.tools.is_dragging() {
            self.camera.update(snap, rect);
        }
        let cue = self.aimed_ball(snap).filter(|_| self.camera.behind_cue);
        let share = self.ctx.animate_bool_with_time_and_easing(
            response.id,
            cue.is_some(),
            0.6,
            easing::cubic_in_out,
        );
        self.camera.stand(cue.map(|body| (body.position, self.tools.cue.strike.aim)), share.into());
        let lens = self.camera.lens(rect);
        let pen = Pen { painter, lens };
        self.gpu.ground(&pen.painter, lens, snap);
        overlays::beneath(&pen, snap, &self.wants);
        if self.wants.shows(Overlay::Fields) {
            directions::draw(&pen, snap);
        }
        specks::draw(&pen, snap, &mut self.specks);
        self.gpu.balls(&pen.painter, lens, snap.world.space());
        overlays::over(&pen, snap, &self.wants);
        if let Some(detail) =
            snap.detail.as_ref().filter(|own| own.event.time == snap.time && snap.still)
        {
            self.within_impact.take_if(|_| detail.forces.is_none());
            if self.mode == Mode::Play && !(snap.over && snap.contest.is_some()) {
                impact::draw(
                    &pen,
                    snap,
                    detail,
                    self.within_impact.filter(|_| self.wants.tab == Some(Tab::Events)),
                );
            }
        }
        let taken = self.use_tools(&response, &pen, snap);
        self.steer(&response, &lens, snap, taken);
        self.captions(&pen, snap);
        snap.contest.iter().for_each(|contest| score::board(ui, rect, snap, contest));
    }

    /// Orbits, pans and zooms. A tool may have `taken` the primary button.
    fn steer(&mut self, response: &Response, lens: &Lens, snap: &Snapshot, taken: bool) {
        let (scroll, pinch, shift) = response.ctx.input(|input| {
            (input.smooth_scroll_delta.y, input.zoom_delta(), input.modifiers.shift)
        });
        let primary = response.dragged_by(PointerButton::Primary);
        if let Some(fingers) =
            response.ctx.multi_touch().filter(|own| response.rect.contains(own.start_pos))
        {
            self.camera.pan(lens, fingers.translation_delta);
        } else if primary && !taken && (!lens.flat && !shift || self.camera.is_behind_cue()) {
            self.camera.orbit(response.drag_delta());
        } else if response.dragged() && !(primary && taken) {
            self.camera.pan(lens, response.drag_delta());
        }
        let factor = f64::from(pinch) * libm::exp(0.002 * f64::from(scroll));
        let fingers = response
            .ctx
            .multi_touch()
            .map(|own| own.center_pos)
            .filter(|&at| response.rect.contains(at));
        if let Some(pointer) = fingers.or(response.hover_pos()).filter(|_| factor != 1.0) {
            let [x, y] = snap.region.centre_and_size().1;
            self.camera.zoom(lens, factor, pointer, x.max(y));
            response.ctx.request_repaint();
        }
    }

    /// The scenario's description and its reader's warnings in corners, and any passing message below.
    fn captions(&mut self, pen: &Pen, snap: &Snapshot) {
        let (painter, rect) = (&pen.painter, pen.lens.rect);
        let plate = |text: &str, anchor: Align2, offset, color: Color32, fill| {
            let galley =
                painter.layout(text.into(), FontId::proportional(13.5), color, rect.width() - 60.0);
            let place = anchor.anchor_size(anchor.pos_in_rect(&rect) + offset, galley.size());
            painter.rect_filled(place.expand2(vec2(10.0, 6.0)), 6.0, fill);
            painter.galley(place.min, galley, color);
        };
        let shade = theme::BACKDROP.gamma_multiply(0.75);
        if let Some(line) = snap.description.lines().next().filter(|_| self.mode == Mode::Play) {
            let line: String = line.chars().take(300).collect();
            plate(&line, Align2::LEFT_TOP, vec2(18.0, 14.0), theme::TEXT, shade);
        }
        if snap.starts.is_some() {
            let text = "Changes act from the start. Rings show where the balls begin.";
            plate(text, Align2::LEFT_TOP, vec2(18.0, 14.0), theme::ACCENT, shade);
        }
        if !snap.warnings.is_empty() {
            plate(&snap.warnings, Align2::LEFT_BOTTOM, vec2(18.0, -108.0), theme::AMBER, shade);
        }
        if let Some(note) = overlays::why_empty(pen, snap, &self.wants) {
            plate(note, Align2::CENTER_BOTTOM, vec2(0.0, -36.0), theme::WEAK, shade);
        }
        if painter.ctx().input(|input| !input.raw.hovered_files.is_empty()) {
            let text = "Drop a scenario, a map or a recording to open it";
            plate(text, Align2::CENTER_CENTER, vec2(0.0, 0.0), Color32::WHITE, theme::SELECTED);
        }
        let refusal = snap.forecast.as_ref().and_then(|forecast| forecast.refusal.as_deref());
        let message =
            refusal.map(|text| (text, true)).or(self.toast.as_ref().map(|t| (&*t.text, t.bad)));
        if let Some((text, bad)) = message {
            let fill = if bad { Color32::from_rgb(0x7a, 0x26, 0x26) } else { theme::RAISED };
            plate(text, Align2::CENTER_BOTTOM, vec2(0.0, -72.0), Color32::WHITE, fill);
        }
    }
}
