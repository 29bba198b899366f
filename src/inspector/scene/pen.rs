//! Lines, marks and words at places in the world.

use eframe::egui::{Align2, Color32, FontId, Painter, Pos2, Rect, Shape, Stroke, Vec2, vec2};

use super::camera::Lens;
use crate::inspector::session::snapshot::{Ghost, Path};
use crate::inspector::theme::rgb;
use crate::math::boxes::Bounds;
use crate::math::{Vec3, level};
use crate::render::trail::Leg;

pub struct Pen {
    pub painter: Painter,
    pub lens: Lens,
}

impl Pen {
    pub fn spots(&self, points: impl IntoIterator<Item = Vec3>) -> Vec<Pos2> {
        let mut spots: Vec<_> = points.into_iter().filter_map(|p| self.lens.spot(p)).collect();
        let last = spots.last().copied();
        spots.dedup_by(|next, kept| next.distance_sq(*kept) < 1.0 && Some(*next) != last);
        spots.dedup();
        spots
    }

    pub fn line(&self, points: impl IntoIterator<Item = Vec3>, stroke: Stroke) {
        // A sharp bend is drawn as two lines, as its mitre would be a spike.
        let (spots, mut start) = (self.spots(points), 0);
        for end in 1..spots.len() {
            let bends = |next: &Pos2| {
                (spots[end] - spots[end - 1]).normalized().dot((*next - spots[end]).normalized())
                    < 0.5
            };
            if spots.get(end + 1).is_none_or(bends) {
                self.painter.line(spots[start..=end].to_vec(), stroke);
                start = end;
            }
        }
    }

    pub fn dashes(&self, points: impl IntoIterator<Item = Vec3>, stroke: Stroke) {
        let spots = self.spots(points);
        // Close up, a line can be millions of dashes long.
        if spots.windows(2).map(|pair| pair[0].distance(pair[1])).sum::<f32>() < 2e4 {
            self.painter.extend(Shape::dashed_line(&spots, stroke, 5.0, 4.0));
        } else {
            self.painter.line(spots, stroke);
        }
    }

    /// A line through points on the ground.
    pub fn outline(&self, points: &[[f64; 2]], closed: bool, stroke: Stroke) {
        let again = points.first().filter(|_| closed && points.len() > 2);
        self.line(points.iter().chain(again).copied().map(level), stroke);
    }

    /// Fills a convex polygon on the ground.
    pub fn fill(&self, points: &[[f64; 2]], color: Color32) {
        let mut spots = self.spots(points.iter().copied().map(level));
        spots.reverse();
        self.painter.add(Shape::convex_polygon(spots, color, Stroke::NONE));
    }

    pub fn rectangle(&self, Bounds { low, high }: Bounds, stroke: Stroke) {
        self.outline(&[low, [high[0], low[1]], high, [low[0], high[1]]], true, stroke);
    }

    /// A circle that faces the eye, `margin` screen points outside a sphere.
    pub fn ring(&self, centre: Vec3, radius: f64, margin: f32, fill: Color32, stroke: Stroke) {
        if let Some(spot) = self.lens.spot(centre) {
            self.painter.circle(spot, self.lens.size(centre, radius) + margin, fill, stroke);
        }
    }

    pub fn arrow(&self, from: Vec3, by: Vec3, stroke: Stroke) {
        let (Some(tail), Some(tip)) = (self.lens.spot(from), self.lens.spot(from + by)) else {
            return;
        };
        let length = tail.distance(tip);
        if length > 2.0 {
            let back = (tail - tip) / length * (0.4 * length).min(5.0 + 2.5 * stroke.width);
            let (base, wing) = (tip + back, 0.42 * back.rot90());
            self.painter.line_segment([tail, base], stroke);
            let head = vec![tip, base + wing, base - wing];
            self.painter.add(Shape::convex_polygon(head, stroke.color, Stroke::NONE));
        }
    }

    /// Something to take hold of.
    pub fn handle(&self, point: Vec3, color: Color32) {
        if let Some(spot) = self.lens.spot(point) {
            let square = Rect::from_center_size(spot, Vec2::splat(7.0));
            self.painter.rect_filled(square.expand(1.0), 2.0, Color32::BLACK);
            self.painter.rect_filled(square, 1.5, color);
        }
    }

    /// Words on a dark plate, `above` screen points over a place.
    pub fn label(&self, point: Vec3, above: f32, text: impl ToString, color: Color32) {
        self.lens
            .spot(point)
            .into_iter()
            .for_each(|spot| self.words(spot - vec2(0.0, above), &text.to_string(), color));
    }

    /// Words on a dark plate, which stands on a spot of the screen.
    pub fn words(&self, spot: Pos2, text: &str, color: Color32) {
        let galley = self.painter.layout_no_wrap(text.into(), FontId::proportional(12.0), color);
        let rect = Align2::CENTER_BOTTOM.anchor_size(spot, galley.size());
        self.painter.rect_filled(rect.expand2(vec2(4.0, 1.0)), 4.0, Color32::from_black_alpha(150));
        self.painter.galley(rect.min, galley, color);
    }

    pub fn paths(&self, paths: &[Path], width: f32, opacity: f32, dashed: bool) {
        for path in paths {
            let stroke = Stroke::new(width, rgb(path.color).gamma_multiply(opacity));
            for (leg, points) in &path.strokes {
                if dashed || *leg == Leg::Air {
                    self.dashes(points.iter().copied(), stroke);
                } else {
                    self.line(points.iter().copied(), stroke);
                }
            }
        }
    }

    pub fn ghosts(&self, ghosts: &[Ghost]) {
        for Ghost { position, radius, color } in ghosts {
            let color = rgb(*color);
            self.ring(*position, *radius, 0.0, color.gamma_multiply(0.22), Stroke::new(1.2, color));
        }
    }
}
