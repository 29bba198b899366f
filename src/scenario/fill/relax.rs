//! Dense packing of discs or spheres of any sizes: put them down overlapping, then push them apart.
//!
//! It is gradient descent with momentum on the summed squares of the overlaps of slightly swollen discs,
//! and ends as soon as the true discs are clear.

use std::ops::ControlFlow;

use super::gas::Space;
use super::scatter::Scatter;
use crate::math::random::Random;
use crate::math::{Vec3, ZERO, max};

const SWELLING: f64 = 1.004;

/// The share of each overlap that is added to a disc's speed, and the share of its speed that it keeps.
const GAIN: f64 = 0.2;
const KEEP: f64 = 0.97;

/// The packing has jammed if the overlaps have not shrunk by a tenth in this many rounds.
const PATIENCE: usize = 300;

pub fn points(space: &Space, random: &mut Random) -> Option<Vec<Vec3>> {
    let (radii, skin) = (space.radii, 0.6 * space.largest);
    let mut throws = 0..100 * radii.len() + 1000;
    let mut throw = |radius: f64| {
        let mut points = throws.by_ref().map(|_| space.draw(radius, random));
        points.find(|&point| space.free(point, radius))
    };
    let mut points: Vec<Vec3> = radii.iter().map(|&radius| throw(radius)).collect::<Option<_>>()?;
    let mut speeds = vec![ZERO; radii.len()];
    let mut pushes = speeds.clone();
    let (mut listed, mut pairs) = (points.clone(), near_pairs(space, &points, skin));
    let metric = space.metric;
    let (mut best, mut waited) = (f64::INFINITY, 0);

    while waited < PATIENCE {
        if points.iter().zip(&listed).any(|(now, then)| (now - then).norm() > 0.5 * skin) {
            (listed, pairs) = (points.clone(), near_pairs(space, &points, skin));
        }
        let (mut energy, mut clear) = (0.0, true);
        let mut push = |distance: f64, away: Vec3, reach: f64, swollen: f64| {
            let depth = max(0.0, swollen - distance);
            // A margin, so that rounding cannot bring an overlap back.
            clear &= depth < 0.9 * (swollen - reach);
            energy += depth * depth;
            if distance > 0.0 { away * depth } else { ZERO }
        };
        for (index, sum) in pushes.iter_mut().enumerate() {
            *sum = ZERO;
            let radius = radii[index];
            surfaces(space, points[index], radius, |distance, away| {
                *sum += push(distance, away, radius, SWELLING * radius);
            });
        }
        for &[a, b] in &pairs {
            let [a, b] = [a as usize, b as usize];
            let apart = metric.separation(points[a], points[b]);
            let (distance, reach) = (apart.norm(), radii[a] + radii[b]);
            if distance < SWELLING * reach {
                let force = push(distance, apart / distance, reach, SWELLING * reach);
                pushes[a] += force;
                pushes[b] -= force;
            }
        }
        if clear {
            // Some may have been pushed through a wall, or into a pocket.
            let mut settled = true;
            for (point, &radius) in points.iter_mut().zip(radii) {
                if !space.free(*point, radius) {
                    (*point, settled, best) = (throw(radius)?, false, f64::INFINITY);
                }
            }
            if settled {
                return Some(points);
            }
            continue;
        }
        (best, waited) = if energy < 0.9 * best { (energy, 0) } else { (best, waited + 1) };
        let uphill =
            speeds.iter().zip(&pushes).map(|(speed, push)| speed.dot(push)).sum::<f64>() < 0.0;
        for ((point, speed), (push, radius)) in
            points.iter_mut().zip(&mut speeds).zip(pushes.iter().zip(radii))
        {
            *speed = crate::math::capped(
                *speed * if uphill { 0.0 } else { KEEP } + push * GAIN,
                0.25 * radius,
            );
            *point += *speed;
            for (axis, side) in space.ends() {
                point[axis] = point[axis].clamp(0.5 * radius, side - 0.5 * radius);
            }
        }
    }
    None
}

/// Every pair that could touch before either has moved by half the `skin`.
fn near_pairs(space: &Space, points: &[Vec3], skin: f64) -> Vec<[u32; 2]> {
    let reach = 2.0 * SWELLING * space.largest + skin;
    let (mut scatter, mut pairs) = (Scatter::new(points.len(), reach, space.metric), Vec::new());
    for ((&point, radius), index) in points.iter().zip(space.radii).zip(0..) {
        let radius = SWELLING * radius + 0.5 * skin;
        pairs.extend(scatter.overlapping(point, radius).map(|other| [index, other as u32]));
        scatter.put(point, radius);
    }
    pairs
}

/// Tells of the distance to each fixed surface near a disc, and the direction away from it.
fn surfaces(space: &Space, point: Vec3, radius: f64, mut tell: impl FnMut(f64, Vec3)) {
    for (axis, side) in space.ends() {
        tell(point[axis], Vec3::ith(axis, 1.0));
        tell(side - point[axis], Vec3::ith(axis, -1.0));
    }
    let world = space.room.world;
    let at = world.space().wrap(space.room.centre(space.in_world(point), radius));
    let _ = space.room.others.near::<()>(at, SWELLING * radius, &mut |other| {
        let apart = world.space().separation(at, other.centre);
        tell(apart.norm() - other.radius, world.space().along_axes(apart) / apart.norm());
        ControlFlow::Continue(())
    });
    // In order, as the order of a sum shows in its last bits.
    let mut edges = Vec::new();
    world.obstacles.for_each_near(at, SWELLING * radius, |edge| edges.push(edge));
    edges.sort_unstable();
    for edge in edges {
        let (distance, away) = world.obstacles.edges[edge as usize].solid.distance(at);
        tell(distance, away);
    }
}
