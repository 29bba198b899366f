//! All of the scene that is drawn with lines: beneath the balls, and over them.

use eframe::egui::{Align2, Color32, FontId, Rect, Shape, Stroke, pos2, vec2};

use super::mesh::Mesh;
use super::pen::Pen;
use crate::detect::grid::Layout;
use crate::inspector::session::snapshot::{Body, Snapshot, Workings};
use crate::inspector::session::{Overlay, Wants};
use crate::inspector::theme::{self, rgb};
use crate::math::boxes::Bounds;
use crate::math::{Vec3, heading, level};
use crate::model::{Form, Obstacle, arc_sweep};
use crate::render::labels::{Labels, width_of};
use crate::render::look;
use crate::render::{outline, wire};

/// The most arrows, labels, contacts or boxes of one kind in a frame.
const MOST: usize = 4000;

/// A velocity is drawn as the way that it would go in this many seconds.
pub fn arrow_time(snap: &Snapshot) -> f64 {
    if snap.on_cloth() { 0.1 } else { 0.5 * snap.pace }
}

pub fn double([x, y, z]: [f32; 3]) -> Vec3 {
    Vec3::new(x.into(), y.into(), z.into())
}

/// A thin line that lets the scene show through.
pub fn faint(color: Color32, opacity: f32) -> Stroke {
    Stroke::new(1.0, color.gamma_multiply(opacity))
}

/// An obstacle that has points, as seen from above.
pub fn obstacle(pen: &Pen, obstacle: &Obstacle, color: Color32) {
    let Some(&first) = obstacle.points.first() else { return };
    let width = pen.lens.size(level(first), 2.0 * obstacle.radius);
    if obstacle.points.len() == 1 {
        let rim = crate::model::Shape::Circle { center: first, radius: obstacle.radius };
        pen.fill(&outline::zone(&rim), color);
    }
    pen.outline(&obstacle.points, obstacle.closed, Stroke::new(width.max(2.0), color));
    for &point in obstacle.points.iter().filter(|_| width > 2.0 && obstacle.points.len() > 1) {
        pen.ring(level(point), obstacle.radius, 0.0, color, Stroke::NONE);
    }
}

/// The line that an obstacle's surface or middle follows, as seen from above.
pub fn outline_of(pen: &Pen, obstacle: &Obstacle, stroke: Stroke) {
    let [from, sweep] = match (&obstacle.form, &obstacle.points[..]) {
        (Form::Arc(angles), _) => [angles[0], arc_sweep(*angles)],
        (_, [_]) => [0.0, std::f64::consts::TAU],
        _ => return pen.outline(&obstacle.points, obstacle.closed, stroke),
    };
    let spoke = |k: u32| heading(from + sweep * f64::from(k) / 64.0) * obstacle.radius;
    pen.line((0..=64).map(|k| level(obstacle.points[0]) + spoke(k)), stroke);
}

pub fn beneath(pen: &Pen, snap: &Snapshot, wants: &Wants) {
    let world = &snap.world;
    let (sketch, is_volume) = (&snap.sketch, world.space().is_volume());
    let mut floor = pen.spots(sketch.floor.iter().copied());
    floor.reverse();
    pen.painter.add(Shape::convex_polygon(floor, rgb(look::PLANE), Stroke::NONE));
    for (ends, is_walled) in &sketch.sides {
        let (ends, stroke) = (ends.iter().copied(), Stroke::new(1.5, theme::WEAK));
        if *is_walled { pen.line(ends, stroke) } else { pen.dashes(ends, stroke) }
    }
    for (place, zone) in world.zones().iter().enumerate() {
        let ((name, color), edge) = (look::of_effect(&zone.effect), outline::zone(&zone.shape));
        if is_volume {
            wire::zone(&zone.shape, &snap.scene)
                .into_iter()
                .for_each(|line| pen.line(line, faint(rgb(color), 0.8)));
        } else {
            pen.fill(&edge, rgb(color).gamma_multiply(0.14));
            pen.outline(&edge, true, faint(rgb(color), 0.8));
        }
        // Zones are often laid on one another, and their names must not be.
        let earlier = world.zones()[..place].iter().rev();
        let stacked =
            earlier.take_while(|other| other.shape.centre() == zone.shape.centre()).count();
        pen.label(zone.shape.centre(), -7.0 - 18.0 * stacked as f32, name, rgb(color));
    }
    if let Some(slice) = wants.slice.filter(|_| is_volume) {
        let (mut low, mut high) = (snap.scene.low, snap.scene.high);
        [low[slice.axis], high[slice.axis]] = slice.ends(&snap.scene);
        wire::zone(&crate::Shape::Box { low, high }, &snap.scene)
            .into_iter()
            .for_each(|line| pen.line(line, faint(theme::ACCENT, 0.7)));
    }
    for shape in
        world.obstacles().iter().filter(|own| world.space().is_planar() && Mesh::holds(own))
    {
        obstacle(pen, shape, rgb(wire::color(shape)));
    }
    sketch.moved.iter().for_each(|shape| obstacle(pen, shape, rgb(wire::color(shape))));
    for (line, color) in &sketch.wires {
        pen.line(line.iter().copied(), Stroke::new(2.0, rgb(*color)));
    }
    grid(pen, snap);
    let workings = &snap.workings;
    workings.boxes.iter().for_each(|&bounds| pen.rectangle(bounds, faint(Color32::WHITE, 0.45)));
    let large =
        |cell: &&Bounds<3>| pen.lens.size(pen.lens.target, cell.high[0] - cell.low[0]) > 3.0;
    for &cell @ Bounds { low, high } in workings.cells.iter().filter(large).take(MOST) {
        match is_volume {
            true => wire::zone(&crate::Shape::Box { low, high }, &cell)
                .into_iter()
                .for_each(|line| pen.line(line, faint(theme::GREEN, 0.25))),
            false => pen.rectangle(cell.along(), faint(theme::GREEN, 0.45)),
        }
    }
    for edge in world.obstacles.edges.iter().take(MOST).filter(|_| wants.shows(Overlay::HitBoxes)) {
        edge.solid
            .bounds()
            .into_iter()
            .for_each(|bounds| pen.rectangle(bounds, Stroke::new(1.0, theme::AMBER)));
    }

    let aiming = snap.forecast.is_some();
    pen.paths(&snap.tails, 1.4, if aiming { 0.25 } else { 0.7 }, false);
    match &snap.forecast {
        Some(forecast) => {
            pen.paths(&forecast.paths, 1.6, 0.95, false);
            pen.ghosts(&forecast.ghosts);
        }
        None => {
            pen.paths(&snap.future, 1.2, 0.8, snap.future.len() <= crate::render::look::FEW);
            pen.ghosts(&snap.ghosts);
        }
    }
}

/// Why an overlay that is switched on shows nothing, or not what its name says.
pub fn why_empty(pen: &Pen, snap: &Snapshot, wants: &Wants) -> Option<&'static str> {
    use Overlay::{Collisions, Contacts, Future, Grid, HitBoxes, Quadtree, Tails};
    let (Workings { grid, cells, .. }, crowd) = (&snap.workings, snap.crowd);
    let fine = |(_, [side, _], _): Layout| pen.lens.size(pen.lens.target, side) < 3.0;
    wants.overlays.iter().find_map(|overlay| match overlay {
        Contacts | Grid | Quadtree if snap.recorded => {
            Some("A recording has no islands, grid or quadtree.")
        }
        Future | Collisions if crowd => Some("A world this large is not simulated ahead."),
        Tails if crowd => {
            Some("Only a sample of so many balls have tails, and the one that is selected.")
        }
        Grid if grid.is_none() => {
            Some("So few balls need no grid, only a box around each segment.")
        }
        Grid if grid.is_some_and(fine) => Some("Zoom in to see the grid's cells."),
        HitBoxes if snap.world.obstacles().is_empty() => Some("There are no obstacles to box."),
        Quadtree if cells.is_empty() => Some("No force here is summed by a quadtree."),
        _ => None,
    })
}

fn grid(pen: &Pen, snap: &Snapshot) {
    let Some((origin, sides, shape)) = snap.workings.grid else { return };
    let stroke = Stroke::new(1.0, Color32::from_white_alpha(28));
    if pen.lens.size(pen.lens.target, sides[0]) < 3.0 {
        return;
    }
    for axis in [0, 1] {
        let middle = ((pen.lens.target[axis] - origin[axis]) / sides[axis]) as u32;
        for line in middle.saturating_sub(600)..=shape[axis].min(middle.saturating_add(600)) {
            let mut ends = [origin; 2];
            ends.iter_mut().for_each(|end| end[axis] += f64::from(line) * sides[axis]);
            ends[1][1 - axis] += f64::from(shape[1 - axis]) * sides[1 - axis];
            pen.outline(&ends, false, stroke);
        }
    }
}

pub fn over(pen: &Pen, snap: &Snapshot, wants: &Wants) {
    let visible = |body: &&Body| {
        body.in_play
            && pen.lens.spot(body.position).is_some_and(|spot| pen.lens.rect.contains(spot))
    };
    for (_, ends) in snap.bonds.iter().take(10 * MOST) {
        pen.line(*ends, Stroke::new(1.5, rgb(look::BOND)));
    }
    for &(island, [from, to]) in snap.workings.contacts.iter().take(5 * MOST) {
        const ISLANDS: [Color32; 4] = [Color32::WHITE, theme::AMBER, theme::GREEN, theme::RED];
        let color = ISLANDS[island % ISLANDS.len()];
        pen.line([from, to], Stroke::new(2.0, color));
        pen.ring(to, 0.0, 2.0, color, Stroke::NONE);
    }
    if wants.shows(Overlay::Vectors) {
        for body in snap.bodies.iter().filter(visible).take(MOST) {
            // The spin's arrow is as long as the velocity's when the ball rolls.
            let spin = double(body.spin) * body.radius;
            for (by, color) in [(double(body.velocity), Color32::WHITE), (spin, theme::AMBER)] {
                pen.arrow(body.position, by * arrow_time(snap), Stroke::new(1.5, color));
            }
        }
    }
    let name = |body: &Body, color| {
        let above = pen.lens.size(body.position, body.radius) + 7.0;
        pen.label(body.position, above, snap.name_of(body), color);
    };
    if wants.shows(Overlay::Labels) {
        let mut labels = Labels::within([pen.lens.rect.min.into(), pen.lens.rect.max.into()]);
        for body in snap.bodies.iter().filter(visible).take(300) {
            let (text, radius) = (snap.name_of(body), pen.lens.size(body.position, body.radius));
            let spot = pen.lens.spot(body.position).unwrap_or_default();
            if let Some(at) = labels.place([width_of(text, 12.0) + 8.0, 16.0], spot.into(), radius)
            {
                pen.words(pos2(at[0], at[1] + 7.0), text, theme::TEXT);
            }
        }
    }
    let ring = |body: &Body, margin, stroke| {
        pen.ring(body.position, body.radius, margin, Color32::TRANSPARENT, stroke)
    };
    // Between the shots of a game, a ring would seem to mark the ball to play.
    let is_marked = snap.still && snap.between_shots().is_none();
    let current = snap.detail.iter().filter(|detail| detail.event.time == snap.time && is_marked);
    for body in current.flat_map(|detail| detail.event.balls()).filter_map(|ball| snap.body(ball)) {
        ring(body, 2.5, Stroke::new(1.5, theme::AMBER));
    }
    if let Some(body) = snap.selected() {
        ring(body, 5.0, Stroke::new(2.0, theme::ACCENT));
        name(body, Color32::WHITE);
    }
    scales(pen, snap);
}

/// The keys to length and colour, along the bottom.
fn scales(pen: &Pen, snap: &Snapshot) {
    let (painter, rect, font) =
        (&pen.painter, pen.lens.rect.shrink2(vec2(14.0, 10.0)), FontId::proportional(12.0));
    let per_metre = pen.lens.flat_scale();
    if pen.lens.flat {
        let strip = pen.lens.rect.with_min_y(rect.bottom() - 16.0);
        painter.rect_filled(strip, 0.0, theme::BACKDROP.gamma_multiply(0.8));
    }
    if pen.lens.flat && per_metre.is_normal() {
        let (length, label) = look::round_length(110.0 / per_metre);
        let (left, y) = (rect.left(), rect.bottom());
        let right = left + (length * per_metre) as f32;
        let bar = vec![pos2(left, y - 5.0), pos2(left, y), pos2(right, y), pos2(right, y - 5.0)];
        painter.line(bar, Stroke::new(1.0, theme::TEXT));
        let at = pos2(right + 6.0, y + 3.0);
        painter.text(at, Align2::LEFT_BOTTOM, label, font.clone(), theme::TEXT);
    }
    let mut right = rect.right();
    let mut word = |text: String, color: Color32, gap: f32| {
        let at = pos2(right, rect.bottom() + 3.0);
        right = painter.text(at, Align2::RIGHT_BOTTOM, text, font.clone(), color).left() - gap;
        right
    };
    if let Some(unit) = snap.scale.unit() {
        let [low, high] = snap.scale.range.map(|value| look::figure(value, 3));
        let left = word(format!("{high} {unit}"), theme::TEXT, 112.0) + 6.0;
        word(format!("{}  {low}", snap.scale.coloring.name()), theme::TEXT, 16.0);
        for k in 0..50_u8 {
            let corner = pos2(left + 2.0 * f32::from(k), rect.bottom() - 8.0);
            let cell = Rect::from_min_size(corner, vec2(2.5, 8.0));
            painter.rect_filled(cell, 0.0, rgb(snap.scale.color(f64::from(k) / 49.0)));
        }
    }
    for (name, color) in snap.legend.iter().rev() {
        word(name.clone(), rgb(*color), 12.0);
    }
}
