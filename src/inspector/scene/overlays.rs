//! All of the scene that is drawn with lines: beneath the balls, and over them.

use eframe::egui::{Align2, Color32, FontId, Rect, Shape, Stroke, pos2, vec2};

use super::mesh::Mesh;
use super::pen::Pen;
use crate::detect::grid::Layout;
use crate::inspector::session::snapshot::{Body, Snapshot, Workings};
use crate::inspector::session::{Overlay, Wants};
use crate::inspector::theme::{self, rgb};
use crate::math::boxes::Bounds;
use crate::math::{Vec3, ZERO, level};
use crate::model::{Ball, MotionState, Obstacle, Variables};
use crate::render::{Coloring, look};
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
fn faint(color: Color32, opacity: f32) -> Stroke {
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

pub fn beneath(pen: &Pen, snap: &Snapshot, wants: &Wants, editing: bool) {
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
    if editing || wants.shows(Overlay::Vectors) {
        formulas(pen, snap);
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
        Tails if crowd && snap.chosen.is_none() => Some("Select a ball to see its tail."),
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

/// The formula fields' direction and relative strength, for a ball of unit mass and charge at rest.
fn formulas(pen: &Pen, snap: &Snapshot) {
    const SPACING: f32 = 44.0;
    let probe = Ball { charge: 1.0, ..Ball::new("probe", 1.0, 1.0, snap.world.physics.clone()) };
    let rect = pen.lens.rect;
    let [columns, rows] = [rect.width(), rect.height()].map(|side| (side / SPACING) as u16);
    let spot = |k: u16| {
        rect.min + SPACING * vec2(f32::from(k % columns) + 0.7, f32::from(k / columns) + 0.7)
    };
    let points = (0..columns.saturating_mul(rows)).filter_map(|k| pen.lens.ground(spot(k), 0.0));
    let size = snap.world.table().size();
    let inside =
        |at: &Vec3| size.is_none_or(|[x, y]| (0.0..x).contains(&at.x) && (0.0..y).contains(&at.y));
    let points: Vec<_> = points.filter(inside).collect();
    for field in &snap.world.sandbox.formulas {
        let value = |&at: &Vec3| {
            let variables = Variables::of(&probe, at, ZERO, snap.time);
            (at, Vec3::new(field.x.eval(&variables), field.y.eval(&variables), 0.0))
        };
        let arrows: Vec<_> =
            points.iter().map(value).filter(|(_, v)| v.norm().is_normal()).collect();
        let longest = arrows.iter().map(|(_, value)| value.norm()).fold(0.0, f64::max);
        for (at, value) in arrows {
            let length =
                f64::from(0.7 * SPACING / pen.lens.size(at, 1.0)) * (value.norm() / longest).sqrt();
            pen.arrow(at, value.normalize() * length, faint(theme::GREEN, 0.5));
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
        snap.bodies.iter().filter(visible).take(300).for_each(|body| name(body, theme::TEXT));
    }
    let ring = |body: &Body, margin, stroke| {
        pen.ring(body.position, body.radius, margin, Color32::TRANSPARENT, stroke)
    };
    let current = snap.detail.iter().filter(|detail| detail.event.time == snap.time && snap.still);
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
        word(format!("{}  {low}", snap.scale.coloring.name()), theme::TEXT, 0.0);
        for k in 0..50_u8 {
            let corner = pos2(left + 2.0 * f32::from(k), rect.bottom() - 8.0);
            let cell = Rect::from_min_size(corner, vec2(2.5, 8.0));
            painter.rect_filled(cell, 0.0, rgb(snap.scale.color(f64::from(k) / 49.0)));
        }
    } else if snap.scale.coloring == Coloring::State {
        use MotionState::{Airborne, Moving, Rolling, Sliding, Spinning, Stationary};
        let states = if snap.on_cloth() {
            &[Airborne, Sliding, Rolling, Spinning, Stationary][..]
        } else {
            &[Moving, Stationary]
        };
        word("held".into(), rgb(look::of_state(Moving, true)), 10.0);
        for &state in states {
            word(state.name().into(), rgb(look::of_state(state, false)), 10.0);
        }
    }
}
