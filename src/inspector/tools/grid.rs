//! Turning the pointer into round coordinates, and snapping it to a grid and to corners.

use eframe::egui::{Color32, Pos2, Stroke, Ui};

use super::REACH;
use crate::inspector::scene::camera::Lens;
use crate::inspector::scene::pen::Pen;
use crate::inspector::session::snapshot::Snapshot;
use crate::inspector::widgets::{POSITIVE, number, row, table};
use crate::math::{Vec3, level};
use crate::render::look::round_down;

pub struct Grid {
    pub is_on: bool,
    /// In metres.
    step: f64,
}

/// `value` without the digits that are finer than `fineness`, so that a file has 0.3 and not 0.30000000000000004.
pub fn rounded(value: f64, fineness: f64) -> f64 {
    let power = libm::floor(libm::log10(fineness));
    let scale = libm::pow(10.0, power.abs());
    let round =
        if power < 0.0 { (value * scale).round() / scale } else { (value / scale).round() * scale };
    if round.is_finite() { round + 0.0 } else { value }
}

impl Grid {
    pub fn new(snap: &Snapshot) -> Self {
        Self { is_on: false, step: round_down(snap.region.centre_and_size().1[0] / 30.0) }
    }

    /// The nearest point of the grid to `at`; or if that is off, a point with no more digits than the screen can show.
    pub fn nearest(&self, lens: &Lens, at: Vec3) -> Vec3 {
        let round = |own: f64| match self.is_on {
            true => rounded((own / self.step).round() * self.step, 1e-6 * self.step),
            false => rounded(own, 1.0 / lens.flat_scale()),
        };
        Vec3::new(round(at.x), round(at.y), at.z)
    }

    /// The point at this height that is meant by a spot of the screen.
    pub fn point(&self, lens: &Lens, spot: Pos2, height: f64) -> Option<Vec3> {
        lens.ground(spot, height).map(|at| self.nearest(lens, at))
    }

    /// As [`nearest`](Self::nearest), but while the grid is on, a corner of an obstacle that is within reach wins.
    pub fn or_corner(&self, snap: &Snapshot, lens: &Lens, at: Vec3) -> Vec3 {
        let corners =
            snap.world.obstacles().iter().flat_map(|own| &own.points).filter(|_| self.is_on);
        let is_near = |corner: &Vec3| lens.size(at, (corner - at).norm()) < REACH;
        corners
            .map(|&own| level(own) + Vec3::z() * at.z)
            .find(is_near)
            .unwrap_or_else(|| self.nearest(lens, at))
    }

    pub fn draw(&self, pen: &Pen, snap: &Snapshot) {
        if !self.is_on || pen.lens.size(pen.lens.target, self.step) < 5.0 {
            return;
        }
        let (middle, reach) = (pen.lens.target, pen.lens.distance);
        let (mut low, mut high) =
            ([middle.x - reach, middle.y - reach], [middle.x + reach, middle.y + reach]);
        if let Some(size) = snap.world.table().size() {
            (low, high) =
                (low.map(|end| end.max(0.0)), [0, 1].map(|axis| high[axis].min(size[axis])));
        }
        for axis in [0, 1] {
            let lines =
                (0..2000).map(|k| ((low[axis] / self.step).ceil() + f64::from(k)) * self.step);
            for line in lines.take_while(|&line| line <= high[axis]) {
                let mut ends = [low, high];
                ends.iter_mut().for_each(|end| end[axis] = line);
                pen.outline(&ends, false, Stroke::new(1.0, Color32::from_white_alpha(16)));
            }
        }
    }

    pub fn form(&mut self, ui: &mut Ui) {
        table(ui, "grid", |ui| {
            row(ui, "snap", |ui| ui.checkbox(&mut self.is_on, ""))
                .on_hover_text("To the grid, and to corners (G)");
            if self.is_on {
                number(ui, "grid", &mut self.step, POSITIVE, "m");
            }
        });
    }
}
