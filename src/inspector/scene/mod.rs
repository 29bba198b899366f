//! The view of the world: the camera, and the layers that are drawn through it.

pub mod camera;
pub mod gpu;
mod mesh;
pub mod overlays;
pub mod pen;
pub mod specks;

use std::sync::Arc;

use eframe::egui::{Align2, Color32, FontId, PointerButton, Response, Sense, Ui, vec2};

use super::app::{App, Mode};
use super::session::snapshot::Snapshot;
use super::theme;
use camera::Lens;
use pen::Pen;

impl App {
    pub fn scene(&mut self, ui: &mut Ui, snap: &Arc<Snapshot>) {
        let (response, painter) = ui.allocate_painter(ui.available_size(), Sense::click_and_drag());
        let rect = response.rect;
        if rect.size().min_elem() < 40.0 {
            return;
        }
        self.view = rect;
        if !self.tools.is_dragging() {
            self.camera.update(snap, rect);
        }
        let lens = self.camera.lens(rect);
        let pen = Pen { painter, lens };
        self.gpu.ground(&pen.painter, lens, snap);
        overlays::beneath(&pen, snap, &self.wants, self.mode != Mode::Play);
        specks::draw(&pen, snap, &mut self.specks);
        self.gpu.balls(&pen.painter, lens, snap.world.space());
        overlays::over(&pen, snap, &self.wants);
        let taken = self.use_tools(&response, &pen, snap);
        self.steer(&response, &lens, snap, taken);
        self.captions(&pen, snap);
    }

    /// Orbits, pans and zooms. A tool may have `taken` the primary button.
    fn steer(&mut self, response: &Response, lens: &Lens, snap: &Snapshot, taken: bool) {
        let (scroll, pinch, shift) = response.ctx.input(|input| {
            (input.smooth_scroll_delta.y, input.zoom_delta(), input.modifiers.shift)
        });
        let primary = response.dragged_by(PointerButton::Primary);
        if primary && !taken && !shift && !lens.flat {
            self.camera.orbit(response.drag_delta());
        } else if response.dragged() && !(primary && taken) {
            self.camera.pan(lens, response.drag_delta());
        }
        let factor = f64::from(pinch) * libm::exp(0.002 * f64::from(scroll));
        if let Some(pointer) = response.hover_pos().filter(|_| factor != 1.0) {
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
