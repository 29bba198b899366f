//! Edit mode: picking things, and dragging them.

use eframe::egui::{Color32, CursorIcon, Pos2, Rect, Stroke, StrokeKind};

use super::selection::{Selection, Shift, anchors, bond_ids};
use super::{Pointer, REACH, ball_at};
use crate::inspector::app::App;
use crate::inspector::scene::camera::Lens;
use crate::inspector::scene::overlays::{self, arrow_time, double};
use crate::inspector::scene::pen::Pen;
use crate::inspector::session::edit::Edit;
use crate::inspector::session::snapshot::{Body, Snapshot};
use crate::inspector::theme;
use crate::math::{Vec3, flat, level, planar};
use crate::model::{Bond, Command, Motion, Obstacle, Shape, Solid, Zone};
use crate::render::outline;

/// What the pointer can take hold of.
#[derive(Clone, Debug)]
enum Part {
    /// All of one thing, with the point of it that snaps to the grid.
    Whole(Selection, Vec3),
    /// The tip of the selected ball's arrow.
    Velocity(Body),
    /// An obstacle's, by their places.
    Vertex(usize, usize),
    /// A zone's.
    Corner(usize, usize),
}

pub struct Grip {
    /// With none, the drag selects all within a rectangle.
    part: Option<Part>,
    from: Pos2,
}

fn obstacle(index: usize) -> Selection {
    Selection { obstacles: [index].into(), ..Selection::default() }
}

fn zone(index: usize) -> Selection {
    Selection { zones: [index].into(), ..Selection::default() }
}

fn zone_handles(shape: &Shape) -> Vec<[f64; 2]> {
    match *shape {
        Shape::Circle { center: [x, y], radius } => vec![[x + radius, y]],
        Shape::Rect { .. } => outline::zone(shape),
        Shape::Box { .. } | Shape::Sphere { .. } => Vec::new(),
    }
}

/// With the handle at this place moved `to` a point.
fn resized(shape: Shape, handle: usize, to: Vec3) -> Shape {
    match shape {
        Shape::Circle { center, .. } => Shape::Circle { center, radius: (to.x - center[0]).abs() },
        _ => {
            let fixed = level(zone_handles(&shape)[(handle + 2) % 4]);
            Shape::Rect { low: planar(to.inf(&fixed)), high: planar(to.sup(&fixed)) }
        }
    }
}

/// By the number of edges that a ray from the point crosses.
fn encloses(obstacle: &Obstacle, point: Vec3) -> bool {
    let crosses = |[a, b]: &[Vec3; 2]| {
        (a.y > point.y) != (b.y > point.y)
            && point.x < a.x + (point.y - a.y) / (b.y - a.y) * (b.x - a.x)
    };
    obstacle.closed && obstacle.ends().filter(crosses).count() % 2 == 1
}

/// The tip of a ball's arrow. That of a resting ball waits beside it.
fn arrow_tip(snap: &Snapshot, lens: &Lens, body: &Body) -> Vec3 {
    let arrow = flat(double(body.velocity)) * arrow_time(snap);
    let clear = body.radius + f64::from(14.0 / lens.size(body.position, 1.0));
    body.position + arrow.try_normalize(0.0).unwrap_or(lens.axes[0]) * arrow.norm().max(clear)
}

impl App {
    /// The selected ball, if it is all that is selected.
    fn lone_ball<'a>(&'a self, snap: &'a Snapshot) -> Option<&'a Body> {
        self.tools.selection.bodies(snap).next().filter(|_| self.tools.selection.len() == 1)
    }

    /// Small things win over large ones.
    fn part_at(&self, snap: &Snapshot, lens: &Lens, spot: Pos2) -> Option<Part> {
        let near = |point: Vec3| lens.spot(point).is_some_and(|other| other.distance(spot) < REACH);
        if let Some(body) = self.lone_ball(snap).filter(|body| near(arrow_tip(snap, lens, body))) {
            return Some(Part::Velocity(*body));
        }
        // A ball on its way stands for its start.
        let running = || {
            snap.subjects()
                .get(ball_at(&snap.bodies, lens, spot)?.index as usize)
                .filter(|_| snap.starts.is_some())
        };
        if let Some(body) = ball_at(snap.subjects(), lens, spot).or_else(running) {
            return Some(Part::Whole(
                Selection { balls: [snap.name_of(body).into()].into(), ..Selection::default() },
                body.position,
            ));
        }
        let point = lens.ground(spot, 0.0)?;
        let reach = f64::from(REACH / lens.size(point, 1.0));
        // What was drawn last is on top.
        let obstacles = snap.world.obstacles().iter().enumerate().rev();
        let zones = snap.world.zones().iter().map(|own| &own.shape).enumerate().rev();
        let handle = |points: &[[f64; 2]]| points.iter().position(|&point| near(level(point)));
        let whole = |(index, own): (usize, &Obstacle)| {
            Part::Whole(obstacle(index), anchors(own).next().unwrap_or(point))
        };
        let on_bond = |(_, ends): &&(Bond, [Vec3; 2])| {
            let ends =
                ends.map(|end| flat(end + point - lens.ground(spot, end.z).unwrap_or(point)));
            Solid::Capsule { ends, radius: 0.0 }.distance(point).0 < reach
        };
        let on_edge = |(_, own): &(usize, &Obstacle)| {
            let gap = |solid: &Solid| {
                if let Solid::Capsule { .. } = solid {
                    solid.distance(point).0
                } else {
                    solid.distance(point).0.abs()
                }
            };
            anchors(own).any(near)
                || (anchors(own).next().is_some()
                    && own.solids(snap.world.table()).iter().any(|solid| gap(solid) < reach))
        };
        let bond = |(own, _): &(Bond, _)| {
            Part::Whole(
                Selection { bonds: [bond_ids(&snap.world, own)].into(), ..Selection::default() },
                point,
            )
        };
        let vertices = obstacles
            .clone()
            .filter_map(|(index, own)| Some(Part::Vertex(index, handle(&own.points)?)));
        let corners = zones
            .clone()
            .filter_map(|(index, own)| Some(Part::Corner(index, handle(&zone_handles(own))?)));
        let regions = zones
            .filter(|(_, own)| own.beyond(point) < reach)
            .map(|(index, own)| Part::Whole(zone(index), level(own.bounds().low)));
        (vertices.chain(corners))
            .chain(snap.bonds.iter().filter(on_bond).map(bond))
            .chain(obstacles.clone().filter(on_edge).map(whole))
            .chain(regions)
            .chain(obstacles.filter(|(_, own)| encloses(own, point)).map(whole))
            .next()
    }

    pub(super) fn drag(&mut self, pointer: Option<Pointer>, pen: &Pen, snap: &Snapshot) {
        self.mark_design(pen, snap);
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
        let picked = match &part {
            Some(Part::Whole(own, _)) => own.clone(),
            Some(Part::Velocity(_)) => self.tools.selection.clone(),
            Some(Part::Vertex(index, _)) => obstacle(*index),
            Some(Part::Corner(index, _)) => zone(*index),
            None => Selection::default(),
        };
        if pointer.clicked || (pointer.began.is_some() && !self.tools.selection.holds(&picked)) {
            self.pick(picked, pointer.shift);
        }
        if let Some(Part::Vertex(index, vertex)) = part.as_ref().filter(|_| pointer.double_clicked)
        {
            self.toggle_vertex(snap, *index, Some(*vertex), None);
        } else if let Some(Part::Whole(own, _)) = part.as_ref().filter(|_| pointer.double_clicked) {
            let at = self.tools.grid.point(&pen.lens, spot, 0.0);
            own.obstacles.iter().for_each(|&index| self.toggle_vertex(snap, index, None, at));
        }
        // In perspective, a plain drag on the background turns the view.
        if pointer.began.is_some() && (part.is_some() || pen.lens.flat || pointer.shift) {
            self.tools.grip = Some(Grip { part, from: spot });
        }
        let Some(Grip { part, from }) = &self.tools.grip else { return };
        let area = Rect::from_two_pos(*from, pointer.spot);
        let edit =
            part.as_ref().and_then(|part| self.moved(pen, snap, part, [*from, pointer.spot]));
        if part.is_none() {
            pen.painter.rect(
                area,
                0.0,
                theme::ACCENT.gamma_multiply(0.1),
                (1.0, theme::ACCENT),
                StrokeKind::Inside,
            );
        }
        match self.tools.grip.take_if(|_| pointer.released) {
            Some(Grip { part: None, .. }) => {
                let within = Selection::of_all(snap, |at| {
                    pen.lens.spot(at).is_some_and(|spot| area.contains(spot))
                });
                self.pick(within, pointer.shift && pen.lens.flat);
            }
            Some(_) => edit.into_iter().for_each(|edit| self.edit(edit)),
            None => {}
        }
    }

    fn pick(&mut self, mut picked: Selection, keeps_others: bool) {
        if keeps_others {
            picked.toggle(&self.tools.selection);
        }
        self.set_selection(picked);
    }

    /// Removes a vertex, or else adds one `at` a point of the nearest edge.
    fn toggle_vertex(
        &mut self,
        snap: &Snapshot,
        index: usize,
        vertex: Option<usize>,
        at: Option<Vec3>,
    ) {
        let mut shape = snap.world.obstacles()[index].clone();
        let miss = |ends| Solid::Capsule { ends, radius: 0.0 }.distance(at.unwrap_or_default()).0;
        let nearest = shape.ends().map(miss).enumerate().min_by(|a, b| a.1.total_cmp(&b.1));
        match (vertex, nearest.zip(at)) {
            (Some(vertex), _) if shape.points.len() > 2 => _ = shape.points.remove(vertex),
            (None, Some(((edge, _), at))) if shape.points.len() > 1 => {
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
        /// With more vertices than this, only the selected obstacles show their own.
        const MOST: usize = 2000;
        let (world, chosen) = (&snap.world, &self.tools.selection);
        let color = |on| if on { theme::ACCENT } else { theme::TEXT };
        self.outline_selection(pen, snap, Shift::by(Vec3::zeros()));
        for (index, shape) in world.obstacles().iter().enumerate() {
            let on = chosen.obstacles.contains(&index);
            anchors(shape)
                .filter(|_| on || world.obstacles.edges.len() < MOST)
                .for_each(|at| pen.handle(at, color(on)));
        }
        for (index, own) in world.zones().iter().enumerate() {
            zone_handles(&own.shape)
                .into_iter()
                .for_each(|at| pen.handle(level(at), color(chosen.zones.contains(&index))));
        }
        let bonds = snap.bonds.iter().filter(|(own, _)| {
            !chosen.bonds.is_empty() && chosen.bonds.contains(&bond_ids(world, own))
        });
        bonds.for_each(|(_, ends)| pen.line(*ends, Stroke::new(2.5, theme::ACCENT)));
        if let Some(body) = self.lone_ball(snap) {
            pen.arrow(
                body.position,
                flat(double(body.velocity)) * arrow_time(snap),
                Stroke::new(2.0, Color32::WHITE),
            );
            pen.handle(arrow_tip(snap, &pen.lens, body), theme::AMBER);
        }
    }

    /// Where the selection would be after a `shift`.
    fn outline_selection(&self, pen: &Pen, snap: &Snapshot, shift: Shift) {
        const MOST: usize = 3000;
        let (chosen, stroke) = (&self.tools.selection, Stroke::new(2.0, theme::ACCENT));
        for body in chosen.bodies(snap).take(MOST) {
            pen.ring(shift.point(body.position), body.radius, 1.5, Color32::TRANSPARENT, stroke);
        }
        for own in chosen.obstacles.iter().filter_map(|&index| snap.world.obstacles().get(index)) {
            overlays::outline_of(pen, &shift.obstacle(own), stroke);
        }
        for own in chosen.zones.iter().filter_map(|&index| snap.world.zones().get(index)) {
            pen.outline(&outline::zone(&shift.zone(*own).shape), true, stroke);
        }
    }

    /// Shows a part dragged between two spots, and gives the edit that would put it there.
    fn moved(
        &self,
        pen: &Pen,
        snap: &Snapshot,
        part: &Part,
        [from, to]: [Pos2; 2],
    ) -> Option<Edit> {
        let (lens, grid, stroke) = (&pen.lens, &self.tools.grid, Stroke::new(2.0, theme::ACCENT));
        let handle = || lens.ground(to, 0.0).map(|at| grid.or_corner(snap, lens, at));
        match part {
            Part::Whole(_, anchor) => {
                let by = lens.ground(to, anchor.z)? - lens.ground(from, anchor.z)?;
                let by = if grid.is_on {
                    grid.nearest(lens, anchor + by) - anchor
                } else {
                    grid.nearest(lens, by)
                };
                let shift = Shift::by(flat(by));
                self.outline_selection(pen, snap, shift);
                match self.lone_ball(snap) {
                    Some(body) => move_ball(snap, shift.point(body.position)),
                    None => Some(self.tools.selection.shifted("Move the selection", shift)),
                }
            }
            Part::Velocity(body) => {
                // Dropped on the ball, the arrow stops it.
                let arrow =
                    grid.nearest(lens, flat(lens.ground(to, body.position.z)? - body.position));
                let arrow = if arrow.norm() > body.radius { arrow } else { Vec3::zeros() };
                pen.arrow(body.position, arrow, stroke);
                let (_, now) = snap.chosen.as_ref()?.subject.as_ref()?;
                set_velocity(snap, arrow / arrow_time(snap) + Vec3::z() * now.velocity.z, now.spin)
            }
            &Part::Vertex(index, vertex) => {
                let mut shape = snap.world.obstacles().get(index)?.clone();
                *shape.points.get_mut(vertex)? = planar(handle()?);
                overlays::outline_of(pen, &shape, stroke);
                Some(replace_obstacle("Move a vertex", index, shape))
            }
            &Part::Corner(index, corner) => {
                let mut own = *snap.world.zones().get(index)?;
                own.shape = resized(own.shape, corner, handle()?);
                pen.outline(&outline::zone(&own.shape), true, stroke);
                Some(replace_zone("Resize a zone", index, own))
            }
        }
    }
}

pub fn replace_obstacle(label: &str, index: usize, new: Obstacle) -> Edit {
    Edit::obstacles(label, move |list| {
        list.get_mut(index).into_iter().for_each(|old| *old = new.clone())
    })
}

pub fn replace_zone(label: &str, index: usize, new: Zone) -> Edit {
    Edit::sandbox(label, move |sandbox| {
        sandbox.zones.get_mut(index).into_iter().for_each(|old| *old = new)
    })
}

/// Puts the selected ball somewhere else, still moving as it was.
pub fn move_ball(snap: &Snapshot, position: Vec3) -> Option<Edit> {
    let (ball, now) = snap.chosen.as_ref()?.subject.as_ref()?;
    let (id, label) = (ball.id.to_string(), format!("Move ball {}", ball.id));
    if snap.edits_start {
        // Its opening shot stays as it is.
        return Some(Edit::ball(label, id, move |_, start| start.position = position));
    }
    let again = Command::SetVelocity { ball: id.clone(), velocity: now.velocity, spin: now.spin };
    let again = (*now != Motion::at_rest(now.position)).then_some(again);
    Some(Edit::commands(
        label,
        Vec::from_iter([Command::Move { ball: id, position }].into_iter().chain(again)),
    ))
}

pub fn set_velocity(snap: &Snapshot, velocity: Vec3, spin: Vec3) -> Option<Edit> {
    let ball = snap.chosen.as_ref()?.ball.id.to_string();
    Some(Edit::commands(
        format!("Set the motion of {ball}"),
        [Command::SetVelocity { ball, velocity, spin }],
    ))
}
