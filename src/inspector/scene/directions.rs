//! Which way fields and zones push.

use eframe::egui::{Stroke, vec2};

use super::overlays::faint;
use super::pen::Pen;
use crate::field::zones::{Passage, accelerate};
use crate::inspector::session::snapshot::Snapshot;
use crate::inspector::theme::{self, rgb};
use crate::math::{Vec3, ZERO};
use crate::model::{Ball, Motion, Variables};
use crate::render::look::{self, figure};

/// Between arrows, in screen points.
const SPACING: f32 = 40.0;

/// The most zones whose arrows are drawn.
const MOST_ZONES: usize = 64;

/// Arrows of direction and relative strength, for a ball of unit mass and charge at rest. In three dimensions they lie in the
/// level plane through the middle of the scene.
pub fn draw(pen: &Pen, snap: &Snapshot) {
    let world = &snap.world;
    world.field().into_iter().for_each(|field| uniform(pen, field.uniform));
    if world.zones().is_empty() && world.sandbox.formulas.is_empty() {
        return;
    }
    let probe = Ball {
        charge: 1.0,
        ..Ball::new("probe", 1e-9 * pen.lens.distance, 1.0, world.physics.clone())
    };
    let (rect, height) = (pen.lens.rect, snap.scene.centre_and_size().0[2]);
    let [columns, rows] = [rect.width(), rect.height()].map(|side| (side / SPACING) as u16);
    let spot = |k: u16| {
        rect.min + SPACING * vec2(f32::from(k % columns) + 0.7, f32::from(k / columns) + 0.7)
    };
    let size = world.table().size();
    let inside =
        |at: &Vec3| size.is_none_or(|[x, y]| (0.0..x).contains(&at.x) && (0.0..y).contains(&at.y));
    let points = (0..columns.saturating_mul(rows)).filter_map(|k| pen.lens.ground(spot(k), height));
    let points: Vec<_> = points.filter(inside).collect();
    for field in &world.sandbox.formulas {
        let value = |&at: &Vec3| {
            let variables = Variables::of(&probe, at, ZERO, snap.time);
            let z = field.z.as_ref().map_or(0.0, |z| z.eval(&variables));
            (at, Vec3::new(field.x.eval(&variables), field.y.eval(&variables), z))
        };
        arrows(pen, points.iter().map(value).collect(), faint(theme::GREEN, 0.45));
    }
    for zone in world.zones().iter().take(MOST_ZONES) {
        let value = |at: Vec3| {
            let passage = Passage {
                ball: &probe,
                motion: &Motion::at_rest(at),
                time: snap.time,
                span: 0.0,
                seed: world.seed,
            };
            (at, accelerate([zone].into_iter(), &passage, ZERO))
        };
        let mut within: Vec<_> =
            points.iter().copied().filter(|&at| zone.shape.beyond(at) < 0.0).collect();
        within.extend(within.is_empty().then(|| zone.shape.centre()));
        arrows(
            pen,
            within.into_iter().map(value).collect(),
            faint(rgb(look::of_effect(&zone.effect).1), 0.7),
        );
    }
}

fn arrows(pen: &Pen, mut values: Vec<(Vec3, Vec3)>, stroke: Stroke) {
    values.retain(|(_, value)| value.norm().is_normal());
    let longest = values.iter().map(|(_, value)| value.norm()).fold(0.0, f64::max);
    for (at, value) in values {
        let length =
            f64::from(0.6 * SPACING / pen.lens.size(at, 1.0)) * (value.norm() / longest).sqrt();
        let arrow = value.normalize() * length;
        pen.arrow(at - 0.5 * arrow, arrow, stroke);
    }
}

/// A field that is the same everywhere needs only one arrow, in a corner.
fn uniform(pen: &Pen, pull: Vec3) {
    let Some(way) = pull.try_normalize(0.0) else { return };
    let (centre, [right, up, _]) = (pen.lens.rect.right_bottom() - vec2(46.0, 74.0), pen.lens.axes);
    let arrow = 32.0 * vec2(way.dot(&right) as f32, -way.dot(&up) as f32);
    pen.painter.arrow(centre - 0.5 * arrow, arrow, Stroke::new(1.5, theme::GREEN));
    pen.words(centre + vec2(0.0, 38.0), &format!("{} m/s²", figure(pull.norm(), 3)), theme::GREEN);
}
