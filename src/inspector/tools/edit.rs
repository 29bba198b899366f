//! Edit mode: picking things, dragging them and deleting them.

use eframe::egui::{Color32, CursorIcon, Pos2, Stroke};

use super::{Pointer, REACH, ball_at};
use crate::inspector::app::{App, Mode};
use crate::inspector::scene::camera::Lens;
use crate::inspector::scene::overlays::{self, arrow_time, double};
use crate::inspector::scene::pen::Pen;
use crate::inspector::session::edit::{Edit, index_of};
use crate::inspector::session::snapshot::Snapshot;
use crate::inspector::theme;
use crate::math::{Vec3, flat, level, planar};
use crate::model::{Bond, Command, Form, Obstacle, Shape, Solid, World};
use crate::render::outline;

#[derive(Clone, Debug, PartialEq)]
pub enum Target {
    Obstacle(usize),
    Zone(usize),
    /// By its balls' ids, as bonds that snap change the others' places.
    Bond([String; 2]),
}

/// What the pointer can take hold of.
#[derive(Clone, Debug)]
enum Part {
    Ball(usize),
    /// The tip of a ball's arrow.
    Velocity(usize),
    /// One handle of the target, or all of it.
    Of(Target, Option<usize>),
}

pub struct Grip {
    part: Part,
    from: Vec3,
}

pub fn remove<T>(list: &mut Vec<T>, index: usize) {
    if index < list.len() {
        list.remove(index);
    }
}

/// Whether a bond joins the balls with these ids.
pub fn joins(world: &World, ids: &[String; 2]) -> impl Fn(&Bond) -> bool + use<> {
    let balls = ids.each_ref().map(|id| index_of(world, id));
    move |bond| bond.balls.map(|ball| Some(ball as usize)) == balls
}

pub fn bond_ids(snap: &Snapshot, bond: &Bond) -> [String; 2] {
    bond.balls.map(|ball| snap.names.of(ball as usize).into())
}

fn zone_handles(shape: &Shape) -> Vec<[f64; 2]> {
    match *shape {
        Shape::Circle { center: [x, y], radius } => vec![[x + radius, y]],
        Shape::Rect { .. } => outline::zone(shape),
        Shape::Box { .. } | Shape::Sphere { .. } => Vec::new(),
    }
}

fn moved_zone(shape: Shape, handle: Option<usize>, by: Vec3) -> Shape {
    let shifted = |point| planar(level(point) + by);
    match (shape, handle) {
        (Shape::Rect { low, high }, None) => Shape::Rect { low: shifted(low), high: shifted(high) },
        (Shape::Box { low, high }, _) => {
            Shape::Box { low: (by + Vec3::from(low)).into(), high: (by + Vec3::from(high)).into() }
        }
        (Shape::Sphere { center, radius }, _) => {
            Shape::Sphere { center: (by + Vec3::from(center)).into(), radius }
        }
        (Shape::Circle { center, radius }, None) => {
            Shape::Circle { center: shifted(center), radius }
        }
        (Shape::Circle { center, radius }, Some(_)) => {
            Shape::Circle { center, radius: (radius + by.x).abs() }
        }
        (Shape::Rect { .. }, Some(corner)) => {
            let corners = zone_handles(&shape);
            let (moved, fixed) = (level(corners[corner]) + by, level(corners[(corner + 2) % 4]));
            Shape::Rect { low: planar(moved.inf(&fixed)), high: planar(moved.sup(&fixed)) }
        }
    }
}

fn moved_obstacle(obstacle: &Obstacle, vertex: Option<usize>, by: Vec3) -> Obstacle {
    let mut moved = obstacle.clone();
    let points =
        moved.points.iter_mut().enumerate().filter(|(k, _)| vertex.is_none_or(|v| v == *k));
    points.for_each(|(_, point)| *point = planar(level(*point) + by));
    if let Form::Sphere(center) | Form::Cylinder { center, .. } | Form::Plane { center, .. } =
        &mut moved.form
    {
        *center += by;
    }
    moved
}

/// By the number of edges that a ray from the point crosses.
fn encloses(obstacle: &Obstacle, point: Vec3) -> bool {
    let crosses = |[a, b]: &[Vec3; 2]| {
        (a.y > point.y) != (b.y > point.y)
            && point.x < a.x + (point.y - a.y) / (b.y - a.y) * (b.x - a.x)
    };
    obstacle.closed && obstacle.ends().filter(crosses).count() % 2 == 1
}

/// The tip of the selected ball's arrow. That of a resting ball waits beside it.
fn arrow_tip(snap: &Snapshot, lens: &Lens, ball: usize) -> Option<Vec3> {
    let body = snap.body(ball).filter(|body| body.in_play)?;
    let arrow = flat(double(body.velocity)) * arrow_time(snap);
    let clear = body.radius + f64::from(14.0 / lens.size(body.position, 1.0));
    let direction = arrow.try_normalize(0.0).unwrap_or(lens.axes[0]);
    Some(body.position + direction * arrow.norm().max(clear))
}

impl App {
    /// Small things win over large ones.
    fn part_at(&self, snap: &Snapshot, lens: &Lens, spot: Pos2) -> Option<Part> {
        let near = |point: Vec3| lens.spot(point).is_some_and(|other| other.distance(spot) < REACH);
        let chosen = snap.chosen.as_ref().map(|chosen| chosen.index);
        if let Some(ball) = chosen.filter(|&ball| arrow_tip(snap, lens, ball).is_some_and(near)) {
            return Some(Part::Velocity(ball));
        }
        if let Some(body) = ball_at(snap, lens, spot) {
            return Some(Part::Ball(body.index as usize));
        }
        let point = lens.ground(spot, 0.0)?;
        let reach = f64::from(REACH / lens.size(point, 1.0));
        // What was drawn last is on top.
        let obstacles = (snap.world.obstacles().iter().enumerate().rev())
            .map(|(index, shape)| (Target::Obstacle(index), shape));
        let zones = (snap.world.zones().iter().enumerate().rev())
            .map(|(index, zone)| (Target::Zone(index), &zone.shape));
        let handle = |target: Target, points: &[[f64; 2]]| {
            Some(Part::Of(target, Some(points.iter().position(|&point| near(level(point)))?)))
        };
        let touches = |ends: [Vec3; 2]| {
            Solid::Capsule { ends: ends.map(flat), radius: 0.0 }.distance(point).0 < reach
        };

        let on_bond = |(_, ends): &&(Bond, [Vec3; 2])| {
            touches(ends.map(|end| end + point - lens.ground(spot, end.z).unwrap_or(point)))
        };
        let vertices = obstacles.clone().map(|(it, shape)| handle(it, &shape.points));
        let corners = zones.clone().map(|(it, shape)| handle(it, &zone_handles(shape)));
        let bonds = snap.bonds.iter().filter(on_bond).map(|(b, _)| Target::Bond(bond_ids(snap, b)));
        let edges = obstacles.clone().filter(|(_, s)| {
            s.solids(snap.world.table()).iter().any(|solid| match solid {
                Solid::Capsule { .. } => solid.distance(point).0 < reach,
                _ => solid.distance(point).0.abs() < reach,
            })
        });
        let zones = zones.filter(|(_, shape)| shape.beyond(point) < reach).map(|(it, _)| it);
        let insides = obstacles.filter(|(_, shape)| encloses(shape, point)).map(|(it, _)| it);
        let wholes = bonds.chain(edges.map(|(it, _)| it)).chain(zones).chain(insides);
        vertices.chain(corners).flatten().chain(wholes.map(|it| Part::Of(it, None))).next()
    }

    pub(super) fn drag(&mut self, pointer: Option<Pointer>, pen: &Pen, snap: &Snapshot) {
        self.mark_handles(pen, snap);
        let Some(pointer) = pointer else {
            self.tools.grip = None;
            return;
        };
        let spot = pointer.began.unwrap_or(pointer.spot);
        let part = self.part_at(snap, &pen.lens, spot);
        if part.is_some() {
            self.ctx.set_cursor_icon(CursorIcon::Grab);
        }
        if pointer.clicked || (pointer.began.is_some() && part.is_some()) {
            let (ball, target) = match part.clone() {
                Some(Part::Ball(ball) | Part::Velocity(ball)) => (snap.body(ball), None),
                Some(Part::Of(target, _)) => (None, Some(target)),
                None => (None, None),
            };
            self.select(snap, ball);
            self.tools.target = target;
            let from = pen.lens.ground(spot, ball.map_or(0.0, |body| body.position.z));
            self.tools.grip = part
                .clone()
                .zip(from)
                .filter(|_| !pointer.clicked)
                .map(|(part, from)| Grip { part, from });
        }
        if let (true, Some(Part::Of(Target::Obstacle(index), vertex))) =
            (pointer.double_clicked, part)
        {
            self.toggle_vertex(snap, index, vertex, pen.lens.ground(spot, 0.0));
        }
        let Some(Grip { part, from }) = &self.tools.grip else { return };
        let edit = pen
            .lens
            .ground(pointer.spot, from.z)
            .and_then(|to| moved(pen, snap, part, to, to - from));
        if pointer.released {
            self.tools.grip = None;
            edit.into_iter().for_each(|edit| self.edit(edit));
        }
    }

    /// Removes a vertex, or adds one to the nearest edge.
    fn toggle_vertex(
        &mut self,
        snap: &Snapshot,
        index: usize,
        vertex: Option<usize>,
        at: Option<Vec3>,
    ) {
        let (mut shape, Some(at)) = (snap.world.obstacles()[index].clone(), at) else { return };
        let miss = |ends| Solid::Capsule { ends, radius: 0.0 }.distance(at).0;
        let nearest = shape.ends().map(miss).enumerate().min_by(|a, b| a.1.total_cmp(&b.1));
        match (vertex, nearest) {
            (Some(vertex), _) if shape.points.len() > 2 => _ = shape.points.remove(vertex),
            (None, Some((edge, _))) if shape.points.len() > 1 => {
                shape.points.insert(edge + 1, planar(at))
            }
            _ => return,
        }
        shape.closed &= shape.points.len() > 2;
        self.edit(replace_obstacle(
            if vertex.is_some() { "Remove a vertex" } else { "Add a vertex" },
            index,
            shape,
        ));
    }

    fn mark_handles(&self, pen: &Pen, snap: &Snapshot) {
        /// With more vertices than this, only the selected obstacle shows its own.
        const MOST: usize = 2000;
        let (world, stroke) = (&snap.world, Stroke::new(2.5, theme::ACCENT));
        let is = |target: Target| self.tools.target == Some(target);
        let color = |on| if on { theme::ACCENT } else { theme::TEXT };
        for (index, shape) in world.obstacles().iter().enumerate() {
            let on = is(Target::Obstacle(index));
            if on {
                pen.outline(&shape.points, shape.closed, stroke);
            }
            let shown = shape.points.iter().filter(|_| on || world.obstacles.edges.len() < MOST);
            shown.for_each(|&point| pen.handle(level(point), color(on)));
        }
        for (index, zone) in world.sandbox.zones.iter().enumerate() {
            let on = is(Target::Zone(index));
            if on {
                pen.outline(&outline::zone(&zone.shape), true, stroke);
            }
            zone_handles(&zone.shape)
                .into_iter()
                .for_each(|point| pen.handle(level(point), color(on)));
        }
        if matches!(self.tools.target, Some(Target::Bond(_))) {
            let ours = snap.bonds.iter().filter(|(bond, _)| is(Target::Bond(bond_ids(snap, bond))));
            ours.for_each(|(_, ends)| pen.line(*ends, stroke));
        }
        if let Some(body) = snap.selected()
            && let Some(tip) = arrow_tip(snap, &pen.lens, body.index as usize)
        {
            pen.arrow(
                body.position,
                flat(double(body.velocity)) * arrow_time(snap),
                Stroke::new(2.0, Color32::WHITE),
            );
            pen.handle(tip, theme::AMBER);
        }
    }

    pub fn delete_selection(&mut self) {
        if self.mode != Mode::Edit {
            return self.say("Switch to Edit mode to delete things.", false);
        }
        let edit = match (self.tools.target.take(), self.wants.ball.take()) {
            (Some(Target::Obstacle(index)), _) => {
                Edit::obstacles("Delete an obstacle", move |list| remove(list, index))
            }
            (Some(Target::Zone(index)), _) => {
                Edit::sandbox("Delete a zone", move |sandbox| remove(&mut sandbox.zones, index))
            }
            (Some(Target::Bond(ids)), _) => Edit::world("Delete a bond", move |world| {
                let ours = joins(world, &ids);
                std::sync::Arc::make_mut(&mut world.sandbox).bonds.retain(|bond| !ours(bond));
            }),
            (None, Some(ball)) => {
                Edit::commands(format!("Delete ball {ball}"), [Command::Remove { ball }])
            }
            (None, None) => return,
        };
        self.edit(edit);
    }
}

pub fn replace_obstacle(label: &str, index: usize, new: Obstacle) -> Edit {
    Edit::obstacles(label, move |list| {
        list.get_mut(index).into_iter().for_each(|old| *old = new.clone())
    })
}

pub fn replace_zone(label: &str, index: usize, new: crate::model::Zone) -> Edit {
    Edit::sandbox(label, move |sandbox| {
        sandbox.zones.get_mut(index).into_iter().for_each(|old| *old = new)
    })
}

/// Puts the selected ball somewhere else, still moving as it was.
pub fn move_ball(snap: &Snapshot, position: Vec3) -> Option<Edit> {
    let chosen = snap.chosen.as_ref()?;
    let (id, now) = (chosen.ball.id.to_string(), chosen.segment.at(snap.time));
    let label = format!("Move ball {id}");
    if snap.time == 0.0 {
        // Its opening shot stays as it is.
        return Some(Edit::ball(label, id, move |_, start| start.position = position));
    }
    let moving = now != crate::model::Motion::at_rest(now.position);
    let again = Command::SetVelocity { ball: id.clone(), velocity: now.velocity, spin: now.spin };
    let commands: Vec<_> =
        [Command::Move { ball: id, position }].into_iter().chain(moving.then_some(again)).collect();
    Some(Edit::commands(label, commands))
}

pub fn set_velocity(snap: &Snapshot, velocity: Vec3, spin: Vec3) -> Option<Edit> {
    let ball = snap.chosen.as_ref()?.ball.id.to_string();
    Some(Edit::commands(
        format!("Set the motion of {ball}"),
        [Command::SetVelocity { ball, velocity, spin }],
    ))
}

/// Shows a part dragged `by` so much `to` a point, and gives the edit that would put it there.
fn moved(pen: &Pen, snap: &Snapshot, part: &Part, to: Vec3, by: Vec3) -> Option<Edit> {
    let stroke = Stroke::new(2.0, theme::ACCENT);
    match *part {
        Part::Ball(ball) => {
            let body = snap.body(ball)?;
            pen.ring(
                body.position + by,
                body.radius,
                0.0,
                theme::rgb(body.paint.color).gamma_multiply(0.6),
                stroke,
            );
            snap.chosen.as_ref().filter(|chosen| chosen.index == ball)?;
            move_ball(snap, body.position + by)
        }
        Part::Velocity(ball) => {
            let (body, now) = (snap.body(ball)?, snap.chosen.as_ref()?.segment.at(snap.time));
            // Dropped on the ball, the arrow stops it.
            let arrow = Some(to - body.position)
                .filter(|arrow| arrow.norm() > body.radius)
                .unwrap_or_default();
            pen.arrow(body.position, arrow, stroke);
            set_velocity(snap, arrow / arrow_time(snap), now.spin)
        }
        Part::Of(Target::Obstacle(index), vertex) => {
            let shape = moved_obstacle(snap.world.obstacles().get(index)?, vertex, by);
            overlays::obstacle(pen, &shape, theme::ACCENT.gamma_multiply(0.8));
            Some(replace_obstacle(
                if vertex.is_some() { "Move a vertex" } else { "Move an obstacle" },
                index,
                shape,
            ))
        }
        Part::Of(Target::Zone(index), handle) => {
            let mut zone = *snap.world.sandbox.zones.get(index)?;
            zone.shape = moved_zone(zone.shape, handle, by);
            pen.outline(&outline::zone(&zone.shape), true, stroke);
            Some(replace_zone(
                if handle.is_some() { "Resize a zone" } else { "Move a zone" },
                index,
                zone,
            ))
        }
        Part::Of(Target::Bond(_), _) => None,
    }
}
