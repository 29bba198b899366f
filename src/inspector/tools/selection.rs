//! What is selected in Edit mode, and moving, turning, copying and deleting all of it.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use super::draw::new_ids;
use super::grid::rounded;
use crate::inspector::app::{App, Mode};
use crate::inspector::session::edit::{Edit, index_of, remove_balls, with_obstacles};
use crate::inspector::session::snapshot::{Body, Snapshot};
use crate::math::boxes::Bounds;
use crate::math::{Vec3, ZERO, heading, level, planar};
use crate::model::{Ball, Bond, Command, Effect, Form, Motion, Obstacle, Shape, World, Zone};

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Selection {
    pub balls: BTreeSet<String>,
    pub obstacles: BTreeSet<usize>,
    pub zones: BTreeSet<usize>,
    /// By their balls' ids, as bonds that snap change the others' places.
    pub bonds: BTreeSet<[String; 2]>,
}

/// A turn about the vertical through a point, and then a move.
#[derive(Clone, Copy, Debug)]
pub struct Shift {
    about: Vec3,
    /// Anticlockwise, in radians.
    angle: f64,
    by: Vec3,
}

impl Shift {
    pub fn by(by: Vec3) -> Self {
        Self { about: ZERO, angle: 0.0, by }
    }

    fn vector(self, vector: Vec3) -> Vec3 {
        if self.angle == 0.0 {
            return vector;
        }
        let way = heading(self.angle);
        let tidy = |own: f64| rounded(own, 1e-12 * vector.amax());
        Vec3::new(
            tidy(way.x * vector.x - way.y * vector.y),
            tidy(way.y * vector.x + way.x * vector.y),
            vector.z,
        )
    }

    pub fn point(self, point: Vec3) -> Vec3 {
        let turned =
            if self.angle == 0.0 { point } else { self.about + self.vector(point - self.about) };
        let moved = turned + self.by;
        let fineness = 1e-12 * moved.amax().max(point.amax());
        let height = if self.by.z == 0.0 { point.z } else { moved.z };
        Vec3::new(moved.x, moved.y, height)
            .zip_map(&point, |new, old| if new == old { old } else { rounded(new, fineness) })
    }

    fn planar(self, point: [f64; 2]) -> [f64; 2] {
        planar(self.point(level(point)))
    }

    fn motion(self, Motion { position, velocity, spin }: Motion) -> Motion {
        Motion {
            position: self.point(position),
            velocity: self.vector(velocity),
            spin: self.vector(spin),
        }
    }

    pub fn obstacle(self, obstacle: &Obstacle) -> Obstacle {
        let mut moved = obstacle.clone();
        moved.points.iter_mut().for_each(|point| *point = self.planar(*point));
        match &mut moved.form {
            Form::Arc(angles) => *angles = angles.map(|own| own + self.angle),
            Form::Sphere(center) => *center = self.point(*center),
            Form::Cylinder { center, axis: way } | Form::Plane { center, normal: way } => {
                (*center, *way) = (self.point(*center), self.vector(*way));
            }
            Form::Upright | Form::Sides(_) => {}
        }
        if let Some(motion) = &mut moved.motion {
            (motion.velocity, motion.amplitude) =
                (self.vector(motion.velocity), self.vector(motion.amplitude));
        }
        moved
    }

    /// Its sides stay along the axes.
    pub fn zone(self, Zone { shape, effect }: Zone) -> Zone {
        let slide = if self.angle == 0.0 {
            self
        } else {
            Self::by(self.point(shape.centre()) - shape.centre())
        };
        let spatial = |point: [f64; 3]| slide.point(point.into()).into();
        let shape = match shape {
            Shape::Rect { low, high } => {
                Shape::Rect { low: slide.planar(low), high: slide.planar(high) }
            }
            Shape::Circle { center, radius } => {
                Shape::Circle { center: slide.planar(center), radius }
            }
            Shape::Box { low, high } => Shape::Box { low: spatial(low), high: spatial(high) },
            Shape::Sphere { center, radius } => Shape::Sphere { center: spatial(center), radius },
        };
        let effect = match effect {
            Effect::Field { acceleration } => {
                Effect::Field { acceleration: planar(self.vector(level(acceleration))) }
            }
            other => other,
        };
        Zone::new(shape, effect)
    }
}

fn without<T>(list: &mut Vec<T>, places: &BTreeSet<usize>) {
    let mut place = 0..;
    list.retain(|_| place.next().is_some_and(|place| !places.contains(&place)));
}

pub fn bond_ids(world: &World, bond: &Bond) -> [String; 2] {
    bond.balls.map(|ball| world.balls[ball as usize].id().into())
}

impl Selection {
    pub fn len(&self) -> usize {
        self.balls.len() + self.obstacles.len() + self.zones.len() + self.bonds.len()
    }

    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    pub fn holds(&self, other: &Self) -> bool {
        other.balls.is_subset(&self.balls)
            && other.obstacles.is_subset(&self.obstacles)
            && other.zones.is_subset(&self.zones)
            && other.bonds.is_subset(&self.bonds)
    }

    /// Adds what it lacks of the `other`, and drops what it has.
    pub fn toggle(&mut self, other: &Self) {
        *self = Self {
            balls: &self.balls ^ &other.balls,
            obstacles: &self.obstacles ^ &other.obstacles,
            zones: &self.zones ^ &other.zones,
            bonds: &self.bonds ^ &other.bonds,
        };
    }

    /// Everything whose centre or corners all pass a test.
    pub fn of_all(snap: &Snapshot, passes: impl Fn(Vec3) -> bool) -> Self {
        let balls = snap.subjects().iter().filter(|body| body.in_play && passes(body.position));
        let (obstacles, zones) = (snap.world.obstacles(), snap.world.zones());
        let is_taken = |own: &Obstacle| anchors(own).next().is_some() && anchors(own).all(&passes);
        Self {
            balls: balls.map(|body| snap.name_of(body).into()).collect(),
            obstacles: (0..obstacles.len()).filter(|&own| is_taken(&obstacles[own])).collect(),
            zones: (0..zones.len()).filter(|&own| passes(zones[own].shape.centre())).collect(),
            bonds: BTreeSet::new(),
        }
    }

    pub fn bodies<'a>(&'a self, snap: &'a Snapshot) -> impl Iterator<Item = &'a Body> {
        let all = if self.balls.is_empty() { &[] } else { snap.subjects() };
        all.iter().filter(|body| body.in_play && self.balls.contains(snap.name_of(body)))
    }

    pub fn bounds(&self, snap: &Snapshot) -> Bounds<3> {
        let mut bounds = Bounds::EMPTY;
        self.bodies(snap).for_each(|body| bounds.take(body.position.into(), body.radius));
        for obstacle in self.obstacles.iter().filter_map(|&own| snap.world.obstacles().get(own)) {
            anchors(obstacle).for_each(|at| bounds.take(at.into(), obstacle.radius));
        }
        for zone in self.zones.iter().filter_map(|&own| snap.world.zones().get(own)) {
            let Bounds { low, high } = zone.shape.bounds();
            [low, high].into_iter().for_each(|corner| bounds.take(level(corner).into(), 0.0));
        }
        bounds
    }

    pub fn shifted(&self, label: &str, shift: Shift) -> Edit {
        let own = self.clone();
        Edit::world(label, move |world| {
            for (ball, start) in world.balls.iter().zip(world.starts.whole_mut()) {
                if own.balls.contains(ball.id()) {
                    *start = shift.motion(*start);
                }
            }
            with_obstacles(world, |list| {
                let chosen =
                    list.iter_mut().enumerate().filter(|(place, _)| own.obstacles.contains(place));
                chosen.for_each(|(_, obstacle)| *obstacle = shift.obstacle(obstacle));
            });
            let zones = Arc::make_mut(&mut world.sandbox).zones.iter_mut().enumerate();
            zones
                .filter(|(place, _)| own.zones.contains(place))
                .for_each(|(_, zone)| *zone = shift.zone(*zone));
        })
    }

    /// Adds shifted copies to `world`, whose balls take the new `ids`. Bonds within the selection are copied too.
    fn copy_into(&self, world: &mut World, ids: &BTreeSet<String>, shift: Shift) {
        let originals: Vec<_> = (0..world.balls.len())
            .filter(|&own| self.balls.contains(world.balls[own].id()))
            .collect();
        let mut copies = BTreeMap::new();
        for (original, id) in originals.into_iter().zip(ids) {
            let (ball, start) =
                (world.balls[original].clone(), shift.motion(world.starts.of(original)));
            copies.insert(original as u32, world.balls.len() as u32);
            Arc::make_mut(&mut world.balls).push(Ball { id: id.as_str().into(), ..ball });
            world.starts.whole_mut().push(start);
        }
        with_obstacles(world, |list| {
            let copies: Vec<_> = self
                .obstacles
                .iter()
                .filter_map(|&own| Some(shift.obstacle(list.get(own)?)))
                .collect();
            list.extend(copies.into_iter().map(|copy| Obstacle { id: None, ..copy }));
        });
        let sandbox = Arc::make_mut(&mut world.sandbox);
        let zones: Vec<_> = self
            .zones
            .iter()
            .filter_map(|&own| Some(shift.zone(*sandbox.zones.get(own)?)))
            .collect();
        let copied = |bond: &Bond| {
            Some(Bond {
                balls: [*copies.get(&bond.balls[0])?, *copies.get(&bond.balls[1])?],
                ..*bond
            })
        };
        let bonds: Vec<_> = sandbox.bonds.iter().filter_map(copied).collect();
        sandbox.zones.extend(zones);
        sandbox.bonds.extend(bonds);
    }

    fn deleted(self) -> Edit {
        if let Some(ball) = self.balls.first().filter(|_| self.len() == 1) {
            return Edit::commands(
                format!("Delete ball {ball}"),
                [Command::Remove { ball: ball.clone() }],
            );
        }
        Edit::world("Delete the selection", move |world| {
            with_obstacles(world, |list| without(list, &self.obstacles));
            let is_cut = |ids: &[String; 2]| {
                ids.each_ref().map(|id| index_of(world, id).map(|own| own as u32))
            };
            let cut: Vec<_> = self.bonds.iter().map(is_cut).collect();
            let sandbox = Arc::make_mut(&mut world.sandbox);
            without(&mut sandbox.zones, &self.zones);
            sandbox.bonds.retain(|bond| !cut.contains(&bond.balls.map(Some)));
            remove_balls(world, &self.balls);
        })
    }
}

/// The points that say where an obstacle is.
pub fn anchors(obstacle: &Obstacle) -> impl Iterator<Item = Vec3> {
    let centre = match obstacle.form {
        Form::Sphere(center) | Form::Cylinder { center, .. } | Form::Plane { center, .. } => {
            Some(center)
        }
        Form::Upright | Form::Arc(_) | Form::Sides(_) => None,
    };
    obstacle.points.iter().copied().map(level).chain(centre)
}

impl App {
    /// A lone ball is the inspector's selected ball too.
    pub(super) fn set_selection(&mut self, selection: Selection) {
        self.wants.ball = selection.balls.first().filter(|_| selection.len() == 1).cloned();
        self.tools.selection = selection;
    }

    /// Says why not, if there is nothing to act on.
    fn has_selection(&mut self) -> bool {
        let is_ready = self.mode == Mode::Edit && !self.tools.selection.is_empty();
        if !is_ready {
            self.say("Select something first, in Edit mode.", false);
        }
        is_ready
    }

    pub fn select_all(&mut self) {
        self.set_mode(Mode::Edit);
        self.set_selection(Selection::of_all(&self.snap, |_| true));
    }

    pub fn delete_selection(&mut self) {
        if self.has_selection() {
            self.edit(self.tools.selection.clone().deleted());
            self.set_selection(Selection::default());
        }
    }

    pub fn turn_selection(&mut self, degrees: f64) {
        if self.has_selection() {
            let about = self.tools.selection.bounds(&self.snap).centre_and_size().0.into();
            let shift = Shift { about, angle: degrees.to_radians(), by: ZERO };
            self.edit(self.tools.selection.shifted(&format!("Turn by {degrees}°"), shift));
        }
    }

    /// The copies go on the first side of the selection that has room, and are selected.
    pub fn duplicate_selection(&mut self) {
        if !self.has_selection() {
            return;
        }
        let (snap, own) = (self.snap.clone(), self.tools.selection.clone());
        let [x, y, _] = own.bounds(&snap).centre_and_size().1;
        let gap = 0.02 * snap.region.centre_and_size().1[0];
        let [x, y] = [x, y].map(|side| rounded(side + gap, 0.3 * gap));
        let after =
            |count: usize, chosen: &BTreeSet<usize>| (count..count + chosen.len()).collect();
        let copies = Selection {
            balls: new_ids(&snap).take(own.balls.len()).collect(),
            obstacles: after(snap.world.obstacles().len(), &own.obstacles),
            zones: after(snap.world.zones().len(), &own.zones),
            bonds: BTreeSet::new(),
        };
        let ids = copies.balls.clone();
        self.edit(Edit::design("Duplicate", move |design| {
            let beside = |by: [f64; 2]| {
                let mut world = design.world().clone();
                own.copy_into(&mut world, &ids, Shift::by(level(by)));
                design.amended(&world)
            };
            [[-x, 0.0], [0.0, y], [0.0, -y]]
                .into_iter()
                .fold(beside([x, 0.0]), |tried, by| tried.or_else(|_| beside(by)))
        }));
        self.set_selection(copies);
    }
}
