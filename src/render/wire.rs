//! Boxes, walls and zones as lines in space, which pictures and the inspector share.

use std::f64::consts::TAU;

use super::look::{self, Rgb};
use crate::math::boxes::Bounds;
use crate::math::{UP, Vec3, heading, level, tangential};
use crate::model::{
    Edges, Form, Obstacle, Region, Round, Shape, Side, StateView, World, arc_sweep,
};

/// A line through some points.
pub type Wire = Vec<Vec3>;

/// The pieces of a whole circle.
const PIECES: u32 = 96;

/// The corners of each of a box's twelve edges, with the axis that it runs along.
fn edges() -> impl Iterator<Item = ([usize; 2], usize)> {
    (0..3).flat_map(|axis| {
        (0..8)
            .filter(move |corner| corner >> axis & 1 == 0)
            .map(move |corner| ([corner, corner | 1 << axis], axis))
    })
}

/// The edges of the table's box now, and whether there is a wall along each. An open axis runs through the `scene`.
pub fn sides(world: &World, view: &StateView, scene: &Bounds<3>) -> Vec<(Wire, bool)> {
    let (table, axes) = (&world.table, world.space().axes());
    let bounds = box_now(world, view, scene);
    let own = edges().filter(|&([_, far], _)| table.size().is_some() && far < 1 << axes);
    own.filter_map(|(corners, along)| {
        let kinds = || (0..axes).filter(|&axis| axis != along).map(|axis| table.edges[axis]);
        let is_walled = kinds().any(|own| own == Edges::Cushions);
        kinds()
            .all(|own| own != Edges::Open)
            .then(|| (corners.map(|corner| bounds.corner(corner)).into(), is_walled))
    })
    .collect()
}

/// The table's box now. An open axis runs through the `scene`.
pub fn box_now(world: &World, view: &StateView, scene: &Bounds<3>) -> Bounds<3> {
    let mut bounds = view.drives.box_at(view.obstacles, &world.table, view.time);
    for axis in (0..3).filter(|&axis| world.table.edges[axis] == Edges::Open) {
        (bounds.low[axis], bounds.high[axis]) = (scene.low[axis], scene.high[axis]);
    }
    bounds
}

/// Whether an obstacle is a thick line or a disc as seen from above, and so needs no wires there.
pub fn is_solid(obstacle: &Obstacle) -> bool {
    obstacle.form == Form::Upright && !obstacle.hollow
}

/// That of a hot wall is red, and that of one that can move amber, unless it has its own.
pub fn color(obstacle: &Obstacle) -> Rgb {
    let by_kind = obstacle.kt.map(|_| look::HOT).or(obstacle.motion.map(|_| look::DRIVEN));
    obstacle.color.or(by_kind).unwrap_or(look::WALL)
}

/// The obstacle with this index, where it is now. What has no end is cut off at the edge of the `scene`.
pub fn obstacle(world: &World, view: &StateView, index: usize, scene: &Bounds<3>) -> Vec<Wire> {
    let (own, is_volume) = (&world.obstacles()[index], world.space().is_volume());
    let offset = view.drives.offset_of(view.obstacles, index, view.time);
    let arc = |[from, to]: [f64; 2]| {
        let (centre, turn) = (level(own.points[0]) + offset, arc_sweep([from, to]));
        (0..=PIECES)
            .map(|k| centre + heading(from + turn * f64::from(k) / f64::from(PIECES)) * own.radius)
            .collect()
    };
    let upright = |plan: Wire| if is_volume { raised(&plan, scene) } else { vec![plan] };
    match &own.form {
        Form::Upright if own.points.len() == 1 => upright(arc([0.0, TAU])),
        Form::Upright => {
            own.ends().flat_map(|ends| upright(ends.map(|end| end + offset).into())).collect()
        }
        Form::Arc(angles) => upright(arc(*angles)),
        Form::Sphere(centre) => sphere(centre + offset, own.radius),
        Form::Cylinder { center, axis } => cylinder(
            Round { centre: center + offset, axis: axis.normalize(), radius: own.radius },
            scene,
        ),
        Form::Plane { center, normal } => vec![section(scene, center + offset, normal.normalize())],
        Form::Sides(sides) => {
            sides.iter().map(|&side| face(&box_now(world, view, scene), side)).collect()
        }
    }
}

/// A zone in three dimensions.
pub fn zone(shape: &Shape, scene: &Bounds<3>) -> Vec<Wire> {
    match shape.region() {
        Region::Round(round) if shape.axes() == 3 => sphere(round.centre, round.radius),
        Region::Round(round) => cylinder(round, scene),
        Region::Box(mut bounds) => {
            if shape.axes() == 2 {
                (bounds.low[2], bounds.high[2]) = (scene.low[2], scene.high[2]);
            }
            edges().map(|(corners, _)| corners.map(|corner| bounds.corner(corner)).into()).collect()
        }
    }
}

/// A level line at the bottom and the top of the `scene`, joined at its ends.
fn raised(plan: &Wire, scene: &Bounds<3>) -> Vec<Wire> {
    let [low, high] = [scene.low[2], scene.high[2]]
        .map(|z| plan.iter().map(|at| Vec3::new(at.x, at.y, z)).collect::<Wire>());
    let last = plan.len() - 1;
    vec![vec![low[0], high[0]], vec![low[last], high[last]], low, high]
}

/// Two unit vectors at right angles to each other and to `axis`.
fn across(axis: Vec3) -> [Vec3; 2] {
    let first = tangential(Vec3::ith(axis.iamin(), 1.0), axis).normalize();
    [first, axis.cross(&first)]
}

fn ring(centre: Vec3, axis: Vec3, radius: f64) -> Wire {
    let [first, second] = across(axis);
    let turns = (0..=PIECES).map(|k| heading(TAU * f64::from(k) / f64::from(PIECES)) * radius);
    turns.map(|turn| centre + first * turn.x + second * turn.y).collect()
}

fn sphere(centre: Vec3, radius: f64) -> Vec<Wire> {
    [Vec3::x(), Vec3::y(), UP].map(|axis| ring(centre, axis, radius)).into()
}

fn cylinder(Round { centre, axis, radius }: Round, scene: &Bounds<3>) -> Vec<Wire> {
    let along = (0..8).map(|corner| axis.dot(&(scene.corner(corner) - centre)));
    let ends = [along.clone().fold(f64::MAX, f64::min), along.fold(f64::MIN, f64::max)];
    let [near, far] = ends.map(|end| ring(centre + axis * end, axis, radius));
    let mut wires: Vec<_> =
        (0..near.len() - 1).step_by(near.len() / 8).map(|k| vec![near[k], far[k]]).collect();
    wires.extend([near, far]);
    wires
}

/// The outline of the part of a plane that lies within the `scene`, or just outside it.
fn section(scene: &Bounds<3>, point: Vec3, normal: Vec3) -> Wire {
    let margin = 1e-6 * scene.diagonal(3);
    let scene =
        Bounds { low: scene.low.map(|end| end - margin), high: scene.high.map(|end| end + margin) };
    let crossing = |(corners, _): ([usize; 2], usize)| {
        let [a, b] = corners.map(|corner| scene.corner(corner));
        let share = normal.dot(&(point - a)) / normal.dot(&(b - a));
        (0.0..=1.0).contains(&share).then(|| a.lerp(&b, share))
    };
    let mut corners: Wire = edges().filter_map(crossing).collect();
    let (middle, [first, second]) =
        (corners.iter().sum::<Vec3>() / corners.len() as f64, across(normal));
    let angle = |at: &Vec3| libm::atan2(second.dot(&(at - middle)), first.dot(&(at - middle)));
    corners.sort_by(|a, b| angle(a).total_cmp(&angle(b)));
    corners.extend(corners.first().copied());
    corners
}

fn face(bounds: &Bounds<3>, side: Side) -> Wire {
    let [own, first, second] = [0, 1, 2].map(|k| 1 << ((side.axis() + k) % 3));
    let base = if side.is_far() { own } else { 0 };
    [0, first, first | second, second, 0].map(|corner| bounds.corner(base | corner)).into()
}
