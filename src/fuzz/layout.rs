//! Putting balls where engines go wrong: frozen together, on rails, in jaws, on top of each other.

use std::f64::consts::{FRAC_PI_3, TAU};

use super::generate::Draft;
use crate::math::{UP, Vec3, ZERO, flat, heading};
use crate::model::{Ball, Motion, Side};

/// Lays out a few motifs, and sets something going.
pub fn arrange(draft: &mut Draft) {
    let motifs: [fn(&mut Draft); 6] = [chain, rack, on_rail, in_jaws, tie, scatter];
    for _ in 0..draft.dice.count(1, 2) {
        draft.dice.pick(&motifs)(draft);
    }
    let attacks: [fn(&mut Draft, usize); 5] = [drive, drive, shoot, graze, from_above];
    for _ in 0..draft.dice.count(1, 3) {
        if !draft.balls.is_empty() {
            let target = draft.dice.count(0, draft.balls.len() - 1);
            draft.dice.pick(&attacks)(draft, target);
        }
    }
}

impl Draft {
    fn next_ball(&mut self) -> Ball {
        self.ball(format!("b{}", self.balls.len()))
    }

    /// Adds a ball if it has room, and returns its index.
    pub fn put(&mut self, ball: Ball, position: Vec3, velocity: Vec3) -> Option<usize> {
        let apart = |(other, motion): &(Ball, Motion)| {
            self.space().separation(position, motion.position).norm() - ball.radius - other.radius
                >= -self.tolerance
        };
        let height = self.space().rail_height(&ball);
        let clear = self
            .table
            .rails
            .iter()
            .all(|rail| rail.distance(position, height).0 - ball.radius >= -self.tolerance);
        let on_table =
            self.table.beyond_noses(position) < self.table.rail_width && position.z >= ball.radius;
        let is_within = |side: Side| {
            self.table.solid_of(side).distance(position).0 - ball.radius >= -self.tolerance
        };
        let on_table = if self.space().is_volume() {
            self.table.walled_sides().all(is_within)
        } else {
            on_table
        };
        (clear && on_table && self.balls.iter().all(apart)).then(|| {
            self.balls.push((ball, Motion { position, velocity, spin: ZERO }));
            self.balls.len() - 1
        })
    }

    /// Where a ball of `radius` on the cloth is `gap` from ball `other`, in `direction`.
    fn beside(&self, other: usize, radius: f64, direction: Vec3, gap: f64) -> Vec3 {
        let (ball, motion) = &self.balls[other];
        if self.space().is_volume() {
            return motion.position + direction * (ball.radius + radius + gap);
        }
        let rise = if self.profile.space().has_slate() { radius - motion.position.z } else { 0.0 };
        let distance = ball.radius + radius + gap;
        flat(motion.position)
            + direction * (distance * distance - rise * rise).abs().sqrt()
            + UP * radius
    }

    pub fn gap(&mut self) -> f64 {
        self.dice.gap(self.tolerance, self.radii[1])
    }

    fn put_anywhere(&mut self) -> Option<usize> {
        let ball = self.next_ball();
        let position = self.point(ball.radius);
        self.put(ball, position, ZERO)
    }

    /// Continues a row of balls from `last`, straight or crooked.
    fn extend(&mut self, mut last: Option<usize>, mut direction: Vec3, count: usize) {
        let (crooked, same_gap) =
            (self.dice.chance(0.3), self.dice.chance(0.6).then(|| self.gap()));
        for _ in 0..count {
            let Some(previous) = last else { return };
            if crooked {
                direction =
                    (direction + self.direction() * self.dice.magnitude(1e-9, 0.9)).normalize();
            }
            let (ball, gap) = (self.next_ball(), same_gap.unwrap_or_else(|| self.gap()));
            let position = self.beside(previous, ball.radius, direction, gap);
            last = self.put(ball, position, ZERO);
        }
    }
}

fn chain(draft: &mut Draft) {
    let (first, direction, count) =
        (draft.put_anywhere(), draft.direction(), draft.dice.count(1, 6));
    draft.extend(first, direction, count);
}

/// A triangle of equal balls, frozen or nearly so.
fn rack(draft: &mut Draft) {
    let radius = draft.next_ball().radius;
    let (apex, angle, pitch) =
        (draft.point(radius), draft.dice.pick(&[0.0, 0.3, FRAC_PI_3]), 2.0 * radius + draft.gap());
    let [u, v] = [angle, angle + FRAC_PI_3].map(|angle| heading(angle) * pitch);
    let rows = if draft.dice.chance(0.01) {
        draft.dice.count(6, 9)
    } else {
        draft.dice.pick(&[2, 2, 3, 3, 4, 5])
    };
    for (row, place) in (0..rows).flat_map(|row| (0..=row).map(move |place| (row, place))) {
        let ball = Ball { radius, ..draft.next_ball() };
        draft.put(ball, apex + u * (row - place) as f64 + v * place as f64, ZERO);
    }
    // In three dimensions the second layer of a pyramid lies in its hollows.
    let above = (u + v) / 3.0 + UP * (pitch * f64::sqrt(2.0 / 3.0));
    for (row, place) in (0..rows - 1).flat_map(|row| (0..=row).map(move |place| (row, place))) {
        if draft.space().is_volume() && draft.dice.chance(0.7) {
            let ball = Ball { radius, ..draft.next_ball() };
            draft.put(ball, apex + above + u * (row - place) as f64 + v * place as f64, ZERO);
        }
    }
}

/// A ball on a cushion or in a corner, and a row from it, along the rail or away from it.
fn on_rail(draft: &mut Draft) {
    let ball = draft.next_ball();
    let mut position = draft.point(ball.radius);
    let axis = draft.dice.count(0, 1);
    for axis in [axis, 1 - axis].into_iter().take(draft.dice.count(1, 2)) {
        let inset = ball.radius + draft.gap();
        position[axis] = draft.dice.pick(&[inset, draft.area[axis] - inset]);
    }
    let (first, direction, count) =
        (draft.put(ball, position, ZERO), draft.direction(), draft.dice.count(0, 6));
    draft.extend(first, direction, count);
}

/// Balls against the arcs and faces of a pocket's jaws.
fn in_jaws(draft: &mut Draft) {
    let table = draft.table.clone();
    if table.pockets.is_empty() {
        return on_rail(draft);
    }
    let rail = &table.rails[draft.dice.count(0, table.rails.len() - 1)];
    let (_, arc) = draft.dice.pick(&rail.jaws);
    let ball = draft.next_ball();
    let near = arc.centre
        + (arc.normals[0] + arc.normals[1] + draft.dice.direction() * 1.5)
            * (arc.radius + ball.radius);
    let (distance, normal) = rail.outline_distance(near);
    let position = near + normal * (ball.radius + draft.gap() - distance) + UP * ball.radius;
    let (first, count) = (draft.put(ball, position, ZERO), draft.dice.count(0, 2));
    draft.extend(first, normal, count);
}

/// Equal balls that all meet at one instant, with or without another in the middle.
fn tie(draft: &mut Draft) {
    let (model, count, speed) = (draft.next_ball(), draft.dice.count(2, 6), draft.speed());
    let (centre, distance) = (draft.point(model.radius), 2.0 * model.radius + draft.gap());
    let spokes = (0..count).map(|k| heading(TAU * k as f64 / count as f64));
    for spoke in spokes.chain(draft.dice.chance(0.5).then_some(ZERO)) {
        let ball = Ball { id: draft.next_ball().id, ..model.clone() };
        draft.put(ball, centre + spoke * distance, spoke * -speed);
    }
}

fn scatter(draft: &mut Draft) {
    let count =
        if draft.dice.chance(0.02) { draft.dice.count(41, 70) } else { draft.dice.count(1, 8) };
    for _ in 0..count {
        if let Some(index) = draft.put_anywhere().filter(|_| draft.dice.chance(0.7)) {
            drive(draft, index);
        }
    }
}

/// Sends a ball that is already placed off in any direction, or at its nearest neighbour.
fn drive(draft: &mut Draft, index: usize) {
    let from = draft.balls[index].1.position;
    let towards = draft
        .balls
        .iter()
        .map(|(_, motion)| draft.space().along_axes(motion.position - from))
        .filter(|line| *line != ZERO);
    let nearest = towards
        .min_by(|a, b| a.norm_squared().total_cmp(&b.norm_squared()))
        .filter(|_| draft.dice.chance(0.5));
    let direction = nearest.map_or_else(|| draft.direction(), |line| line.normalize());
    let speed = if draft.dice.chance(0.2) { 0.0 } else { draft.speed() };
    let spin = draft.spin(draft.balls[index].0.radius, direction);
    draft.balls[index].1 = Motion { position: from, velocity: direction * speed, spin };
}

/// A new ball, sent at `target` from close by.
fn shoot(draft: &mut Draft, target: usize) {
    let (ball, direction, gap, speed) =
        (draft.next_ball(), draft.direction(), draft.gap(), draft.speed());
    let (position, spin) =
        (draft.beside(target, ball.radius, -direction, gap), draft.spin(ball.radius, direction));
    if let Some(index) = draft.put(ball, position, direction * speed) {
        draft.balls[index].1.spin = spin;
    }
}

/// A new ball, sent along a line that all but misses `target`.
fn graze(draft: &mut Draft, target: usize) {
    let (ball, direction, speed) = (draft.next_ball(), draft.dice.direction(), draft.speed());
    let miss = draft.dice.gap(draft.tolerance, draft.tolerance) * draft.dice.sign();
    let run_up = direction * draft.dice.gap(0.0, 4.0 * draft.radii[1]);
    let position = draft.beside(target, ball.radius, UP.cross(&direction), miss) - run_up;
    draft.put(ball, position, direction * speed);
}

/// A new ball that rests on `target`, falls on it, or jumps at it.
fn from_above(draft: &mut Draft, target: usize) {
    if draft.profile.space().is_planar() {
        return shoot(draft, target);
    }
    let ball = draft.next_ball();
    let lean = if draft.dice.chance(0.2) { 0.0 } else { draft.dice.magnitude(1e-9, 3.0) };
    let line = (UP + draft.dice.direction() * lean).normalize();
    let (other, motion) = &draft.balls[target];
    let (base, radii) = (motion.position, other.radius + ball.radius);
    let position = base + line * (radii + draft.dice.gap(draft.tolerance, 4.0 * draft.radii[1]));
    let speed = if draft.dice.chance(0.4) { 0.0 } else { draft.speed() };
    let spin = draft.spin(ball.radius, line);
    if let Some(index) = draft.put(ball, position, line * -speed) {
        draft.balls[index].1.spin = spin;
    }
}
