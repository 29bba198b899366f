//! Drawing what surrounds the balls: obstacles that touch them, pins and fields.

use std::f64::consts::TAU;

use super::generate::Draft;
use crate::math::{UP, Vec3, ZERO, flat, heading};
use crate::model::{Field, Obstacle, Obstacles, PairForce, Solid};
use crate::scenario::WorldBuilder;

pub fn add(draft: &mut Draft, mut builder: WorldBuilder) -> WorldBuilder {
    // Obstacles tend to lie where the uniform field presses the balls.
    let down = draft.direction();
    for _ in 0..draft.dice.pick(&[0, 0, 1, 2, 4]) {
        let side =
            if down.z == 0.0 && draft.dice.chance(0.6) { down } else { draft.dice.direction() };
        let ball = draft.any_ball();
        let mut obstacle = shape(draft, ball, side);
        obstacle.restitution = draft.dice.chance(0.3).then(|| draft.dice.restitution());
        obstacle.friction = draft.dice.chance(0.3).then(|| draft.dice.friction(0.2, 2.0));
        if has_room(draft, &obstacle) {
            builder = builder.obstacle(obstacle);
        }
    }
    for _ in 0..draft.dice.pick(&[0, 0, 0, 1, 2]) {
        let index = draft.any_ball();
        let (ball, motion) = &mut draft.balls[index];
        (ball.pinned, motion.velocity, motion.spin) = (true, ZERO, ZERO);
    }
    if draft.dice.chance(0.5) {
        draft.field_mut().uniform = down * draft.acceleration();
    }
    if !draft.table.is_periodic() && draft.dice.chance(0.4) {
        pair_forces(draft);
    }
    builder
}

impl Draft {
    /// The field, whose step is left to the loader or is anything up to a crossing time.
    pub fn field_mut(&mut self) -> &mut Field {
        let step =
            if self.dice.chance(0.6) { 0.0 } else { self.time() * self.dice.magnitude(1e-3, 1.0) };
        self.field.get_or_insert(Field::new(step))
    }

    /// A ball's place on the cloth, and the distance from there to a surface that all but touches it.
    fn clearance(&mut self, ball: usize) -> (Vec3, f64) {
        (flat(self.balls[ball].1.position), self.balls[ball].0.radius + self.gap())
    }
}

/// An upright obstacle that all but touches a ball on this level `side`.
pub fn shape(draft: &mut Draft, ball: usize, side: Vec3) -> Obstacle {
    let shapes: [fn(&mut Draft, usize, Vec3) -> Obstacle; 4] = [floor, wedge, peg, cage];
    draft.dice.pick(&shapes)(draft, ball, side)
}

pub fn has_room(draft: &Draft, obstacle: &Obstacle) -> bool {
    let period = draft.table.periods();
    let is_within = |solid: &Solid| {
        let ends =
            |axis: usize| solid.extent(axis).iter().all(|end| (0.0..period[axis]).contains(end));
        (0..3).all(|axis| solid.repeats(period)[axis].is_infinite() || ends(axis))
    };
    let edges = Obstacles::new(vec![obstacle.clone()], &draft.table).edges;
    obstacle.solids(&draft.table).iter().all(is_within)
        && draft.balls.iter().all(|(ball, motion)| {
            edges.iter().all(|edge| {
                edge.solid.distance(motion.position).0 - ball.radius >= -draft.tolerance
            })
        })
}

fn chain(points: impl IntoIterator<Item = Vec3>) -> Obstacle {
    Obstacle::chain(points.into_iter().map(|point| [point.x, point.y]).collect::<Vec<_>>())
}

/// A floor under a ball, in pieces, flat or nearly so, often with a joint or an end right beneath.
fn floor(draft: &mut Draft, ball: usize, down: Vec3) -> Obstacle {
    let ((centre, depth), dice) = (draft.clearance(ball), &mut draft.dice);
    let piece = UP.cross(&down) * (depth * dice.magnitude(1e-3, 20.0));
    let (pieces, thickness) =
        (dice.count(1, 8), if dice.chance(0.8) { 0.0 } else { depth * dice.magnitude(1e-6, 1.0) });
    let before =
        dice.count(0, pieces) as f64 + if dice.chance(0.5) { 0.0 } else { dice.range(-0.5, 0.5) };
    let bumps = if dice.chance(0.6) { 0.0 } else { depth * dice.magnitude(1e-12, 0.3) };
    let points = (0..=pieces).map(|k| {
        centre + piece * (k as f64 - before) + down * (depth + thickness + dice.range(0.0, bumps))
    });
    Obstacle { radius: thickness, ..chain(points) }
}

/// A V around a ball, from nearly flat to nearly parallel.
fn wedge(draft: &mut Draft, ball: usize, down: Vec3) -> Obstacle {
    let ((centre, depth), dice) = (draft.clearance(ball), &mut draft.dice);
    let spread = heading(dice.magnitude(1e-3, 1.57));
    let tip = centre + down * (depth / spread.y);
    let length = depth * (1.0 / spread.y + dice.magnitude(0.1, 10.0));
    let arm = |side: f64| tip + (UP.cross(&down) * (side * spread.y) - down * spread.x) * length;
    chain([arm(-1.0), tip, arm(1.0)])
}

/// A point or a circle beside a ball.
fn peg(draft: &mut Draft, ball: usize, side: Vec3) -> Obstacle {
    let ((centre, depth), dice) = (draft.clearance(ball), &mut draft.dice);
    let radius = if dice.chance(0.3) { 0.0 } else { depth * dice.magnitude(1e-3, 100.0) };
    Obstacle { radius, ..chain([centre + side * (depth + radius)]) }
}

/// A regular polygon around a ball that it just fits or has room in, or a star.
fn cage(draft: &mut Draft, ball: usize, _: Vec3) -> Obstacle {
    let ((centre, depth), dice) = (draft.clearance(ball), &mut draft.dice);
    let sides = dice.pick(&[3, 4, 4, 5, 6, 12, 40]);
    let room = if dice.chance(0.3) { 1.0 } else { dice.magnitude(1.001, 20.0) };
    let (turn, points) =
        (TAU / sides as f64, if dice.chance(0.7) { 1.0 } else { dice.magnitude(1.001, 5.0) });
    let corner = |k: usize| {
        let reach = depth * room * [1.0, points][k % 2] / heading(0.5 * turn).x;
        centre + heading(turn * (k as f64 + 0.5)) * reach
    };
    Obstacle { closed: true, ..chain((0..sides).map(corner)) }
}

/// Forces that give the largest touching balls one of the world's accelerations.
fn pair_forces(draft: &mut Draft) {
    let (radius, [lightest, heaviest]) = (draft.radii[1], draft.masses);
    let force = |draft: &mut Draft, unit: f64| {
        let [softening, cutoff] = [0.3, 0.15].map(|chance| {
            if draft.dice.chance(chance) { radius * draft.dice.magnitude(1e-2, 5.0) } else { 0.0 }
        });
        let constant = draft.acceleration() * radius * radius * unit;
        draft.dice.chance(0.5).then_some(PairForce { constant, softening, cutoff })
    };
    let forces =
        [1.0 / heaviest, lightest, lightest * radius * radius].map(|unit| force(draft, unit));
    let forces = if draft.space().is_volume() { [forces[0], forces[1], None] } else { forces };
    let theta = draft.dice.pick(&[0.0, 0.5, 1.0]);
    let speed_limit = draft.dice.chance(0.1).then(|| draft.speed());
    let cull_radius = draft.dice.chance(0.15).then(|| draft.point(0.0).norm() + radius);
    let field = draft.field_mut();
    [field.gravity, field.coulomb, field.magnetic] = forces;
    (field.theta, field.speed_limit, field.cull_radius) = (theta, speed_limit, cull_radius);
    for (ball, _) in &mut draft.balls {
        [ball.charge, ball.moment] = [(); 2].map(|()| draft.dice.pick(&[-1.0, -0.3, 0.0, 1.0]));
    }
}
