//! Where balls may start: on the table, and inside nothing by more than the contact tolerance.

use std::ops::ControlFlow;

use super::neighbours::{Neighbours, Sphere};
use super::validate::{Fault, Place};
use super::words::quoted;
use crate::math::{Vec3, ZERO, flat};
use crate::model::{Ball, Starts, World};

/// Overlaps deeper than this share of the tolerance are parted, which leaves the engine the rest.
const SHALLOW: f64 = 0.25;
const PASSES: usize = 5;

/// Two surfaces near enough to meet while balls are being parted.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Contact {
    Balls(usize, usize),
    Rail(usize, usize),
    Edge(usize, u32),
}

impl Contact {
    /// The gap, and the direction in which the first ball must move to widen it.
    fn gap(self, world: &World, starts: &Starts) -> (f64, Vec3) {
        let at = |index: usize| world.space().project(starts.of(index).position);
        match self {
            Self::Balls(a, b) => {
                let apart = world.space().separation(at(a), at(b));
                let radii = world.balls[a].radius + world.balls[b].radius;
                (apart.norm() - radii, apart / apart.norm())
            }
            Self::Rail(index, rail) => {
                let ball = &world.balls[index];
                let (distance, normal) =
                    world.table.rails[rail].distance(at(index), world.space().rail_height(ball));
                (distance - world.settings.clearance(ball.radius), normal)
            }
            Self::Edge(index, edge) => {
                let (distance, normal) =
                    world.obstacles.edges[edge as usize].solid.distance(at(index));
                (distance - world.settings.clearance(world.balls[index].radius), normal)
            }
        }
    }
}

/// Lifts onto the cloth the balls that are sunk in it by no more than the tolerance. In a plane,
/// every ball is on it. In a periodic box, brings each ball inside.
pub fn seat(world: &mut World) {
    let space = world.space();
    for (ball, start) in world.balls.iter().zip(world.starts.whole_mut()) {
        start.position = space.wrap(start.position);
        let sunk = ball.radius - start.position.z;
        if space.is_planar()
            || (space.has_slate() && (0.0..=world.settings.tolerance).contains(&sunk))
        {
            start.position.z = ball.radius;
        }
    }
}

/// Whether a ball centred at `position` is in a pocket's hole or has passed it.
pub fn in_pocket(world: &World, ball: &Ball, position: Vec3) -> bool {
    let table = &world.table;
    let distance = |hole: Vec3| (flat(position) - hole).norm();
    let nearest =
        table.pockets.iter().min_by(|a, b| distance(a.centre).total_cmp(&distance(b.centre)));
    world.space().project(position).z <= ball.rail_height()
        && nearest.is_some_and(|pocket| {
            distance(pocket.centre) <= pocket.radius
                || table.beyond_noses(position) > table.beyond_noses(pocket.centre)
        })
}

/// Whether a ball of this `radius` at `position` overlaps an obstacle.
pub fn obstructed(world: &World, position: Vec3, radius: f64) -> bool {
    let mut hit = false;
    world.obstacles.for_each_near(position, radius, |edge| {
        hit |= world.obstacles.edges[edge as usize].solid.distance(position).0 < radius;
    });
    hit
}

/// Refuses balls that are off the table or inside something, and lists the close contacts.
pub fn check(world: &World) -> Result<Vec<Contact>, Fault> {
    let tolerance = world.settings.tolerance;
    // Parting moves each of two balls by at most the tolerance.
    let margin = 2.0 * tolerance;
    let mut close = Vec::new();
    for (index, (ball, start)) in world.balls.iter().zip(world.starts.iter()).enumerate() {
        let (position, radius) = (start.position, ball.radius);
        let fault = |what: &str, remedy: &str| {
            let (id, at) = (quoted(&ball.id), &position.as_slice()[..world.space().axes()]);
            Place::Ball(index).fault("position", format!("ball {id} at {at:?} {what}; {remedy}"))
        };
        if world.space().has_slate() && radius - position.z > tolerance {
            let remedy = format!(
                "give its position two numbers, or a height of at least {radius:?}; free space is profile = \"simple3d\""
            );
            return Err(fault("is sunk in the slate", &remedy));
        }
        let beyond = world.table.beyond_noses(position);
        if !ball.physics.collisions {
            continue;
        }
        let mut edges = Vec::new();
        world.obstacles.for_each_near(
            position,
            world.settings.clearance(radius) + margin,
            |edge| edges.push(edge),
        );
        edges.sort_unstable();
        for edge in edges {
            match Contact::Edge(index, edge).gap(world, &world.starts).0 {
                gap if gap < -tolerance => {
                    let Some(index) = world.obstacle_of(edge) else {
                        let remedy = format!(
                            "keep its position a radius ({radius:?} m) inside a box from the origin to {:?}",
                            world.table.sides()
                        );
                        return Err(fault(
                            &format!("is {:.3e} m into a side of the box", -gap),
                            &remedy,
                        ));
                    };
                    let what = format!("overlaps obstacle {} by {:.3e} m", index + 1, -gap);
                    return Err(fault(&what, "move one of them"));
                }
                gap if gap < margin => close.push(Contact::Edge(index, edge)),
                _ => {}
            }
        }
        let Some([x, y]) = world.table.size.filter(|_| world.table.enclosure.is_some()) else {
            continue;
        };
        let misplaced = |what: &str| {
            let remedy = if 2.0 * radius > x.min(y) {
                format!("with a radius of {radius:?} m it needs a larger table")
            } else {
                format!("keep its position a radius ({radius:?} m) inside [0, {x:?}] × [0, {y:?}]")
            };
            fault(what, &remedy)
        };
        if beyond > world.table.rail_width {
            return Err(misplaced("is off the table"));
        }
        for contact in (0..world.table.rails.len()).map(|rail| Contact::Rail(index, rail)) {
            match contact.gap(world, &world.starts).0 {
                gap if gap < -tolerance && beyond > 0.0 => {
                    return Err(misplaced("is off the table"));
                }
                gap if gap < -tolerance => {
                    return Err(misplaced(&format!("overlaps a cushion by {:.3e} m", -gap)));
                }
                gap if gap < margin => close.push(contact),
                _ => {}
            }
        }
        if in_pocket(world, ball, position) {
            return Err(misplaced("is off the table, in a pocket"));
        }
    }

    let neighbours = Neighbours::of(world);
    let solitary = world
        .balls
        .iter()
        .enumerate()
        .filter(|(_, ball)| ball.is_solitary() && ball.physics.collisions);
    let solitary = solitary.map(|(index, ball)| Sphere {
        centre: world.space().project(world.starts.of(index).position),
        radius: ball.radius,
        index,
    });
    for sphere in neighbours.spheres().copied().chain(solitary) {
        let found = neighbours.near(sphere.centre, sphere.radius + margin, &mut |other| {
            let (a, b) = (sphere.index.min(other.index), sphere.index.max(other.index));
            let (gap, _) = Contact::Balls(a, b).gap(world, &world.starts);
            // Soft balls may overlap, so long as there is a line between their centres to push along.
            let radii = sphere.radius + other.radius;
            if (world.balls[a].is_soft() || world.balls[b].is_soft()) && gap > tolerance - radii {
                return ControlFlow::Continue(());
            }
            if a != b && gap < -tolerance {
                return ControlFlow::Break((a, b, -gap));
            }
            if sphere.index < other.index || world.balls[sphere.index].is_solitary() {
                close.push(Contact::Balls(a, b));
            }
            ControlFlow::Continue(())
        });
        if let ControlFlow::Break((a, b, depth)) = found {
            let [first, second] = [&world.balls[a], &world.balls[b]];
            let apart =
                world.space().along_axes(world.starts.of(a).position - world.starts.of(b).position);
            let across = world.space().nearest_image(apart) != apart;
            let seam = if across { " across the side of the periodic box" } else { "" };
            let message = format!(
                "balls {} and {} overlap{seam} by {depth:.3e} m; their positions must be at least {:?} m apart",
                quoted(&first.id),
                quoted(&second.id),
                first.radius + second.radius
            );
            return Err(Place::Ball(b).fault("position", message));
        }
    }
    close.sort_unstable();
    close.dedup();
    Ok(close)
}

/// Parts the balls that overlap by most of the tolerance. Where that cannot be done without moving
/// one further than the tolerance, all stay as written. Either way, doing it again changes nothing.
pub fn part(world: &mut World, close: &[Contact]) {
    let tolerance = world.settings.tolerance;
    let parted = |starts: &Starts| {
        close.iter().all(|contact| contact.gap(world, starts).0 >= -SHALLOW * tolerance)
    };
    if parted(&world.starts) {
        return;
    }
    let mut starts = world.starts.clone();
    for _ in 0..PASSES {
        close.iter().for_each(|&contact| push_apart(world, &mut starts, contact));
        if parted(&starts) {
            let slight = |(index, ball): (usize, &Ball)| {
                let (new, old) = (starts.of(index).position, world.starts.of(index).position);
                (new - old).norm() <= tolerance
                    && (new.z >= ball.radius || world.space().is_volume())
            };
            if world.balls.iter().enumerate().all(slight) {
                starts
                    .whole_mut()
                    .iter_mut()
                    .for_each(|start| start.position = world.space().wrap(start.position));
                world.starts = starts;
            }
            return;
        }
    }
}

/// Closes one overlap exactly. A ball on the cloth stays on it.
fn push_apart(world: &World, starts: &mut Starts, contact: Contact) {
    let (gap, normal) = contact.gap(world, starts);
    let way = |i: usize| match &world.balls[i] {
        Ball { pinned: true, .. } => ZERO,
        ball if starts.of(i).position.z > ball.radius || world.space().is_volume() => normal,
        _ => flat(normal),
    };
    let moves = match contact {
        Contact::Balls(a, b) => [(a, way(a)), (b, -way(b))],
        Contact::Rail(ball, _) | Contact::Edge(ball, _) => [(ball, way(ball)), (ball, ZERO)],
    };
    let widening = (moves[0].1 - moves[1].1).dot(&normal);
    if gap < 0.0 && widening > 0.0 {
        for (ball, way) in moves {
            starts.whole_mut()[ball].position -= way * (gap / widening);
        }
    }
}
