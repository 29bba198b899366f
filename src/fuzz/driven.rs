//! Drawing what drives balls through their contacts, and the further laws and shapes of the simple profiles.

use std::f64::consts::TAU;
use std::sync::Arc;

use super::generate::Draft;
use crate::math::{Vec3, ZERO, planar};
use crate::model::{Ball, Command, Obstacle, RestitutionModel, Side, Thermostat, WallMotion};
use crate::scenario::WorldBuilder;

/// Adds one part or more.
pub fn add(draft: &mut Draft, mut builder: WorldBuilder) -> WorldBuilder {
    let parts: [fn(&mut Draft, WorldBuilder) -> WorldBuilder; 10] =
        [wall, wall, wall, side, side, thermostat, grow, merge, laws, points];
    let choice = if draft.profile.space().has_slate() { &parts[..5] } else { &parts };
    for _ in 0..draft.dice.count(1, 4) {
        builder = draft.dice.pick(choice)(draft, builder);
    }
    builder
}

impl Draft {
    /// Changes one ball, about half, or all.
    fn change_some(&mut self, mut change: impl FnMut(&mut Ball)) {
        let (first, share) = (self.any_ball(), self.dice.pick(&[0.0, 0.5, 1.0, 1.0]));
        for (index, (ball, _)) in self.balls.iter_mut().enumerate() {
            if index == first || self.dice.chance(share) {
                change(ball);
            }
        }
    }

    /// An energy of the world's motions.
    fn energy(&mut self) -> f64 {
        let speed = self.speed();
        self.masses[0] * speed * speed
    }

    /// Steady, swinging, both or neither; often along `inwards`.
    fn wall_motion(&mut self, inwards: Vec3) -> WallMotion {
        let direction =
            |draft: &mut Self| if draft.dice.chance(0.6) { inwards } else { draft.direction() };
        let mut motion = WallMotion::default();
        if self.dice.chance(0.5) {
            let swing = self.radii[1] * self.dice.magnitude(1e-3, 3.0);
            motion = WallMotion::oscillating(direction(self) * swing, self.speed() / (TAU * swing));
            motion.phase = self.dice.pick(&[0.0, -0.25 * TAU, 1.0]);
        }
        if self.dice.chance(if motion.is_still() { 0.9 } else { 0.2 }) {
            motion.velocity = direction(self) * self.speed();
        }
        motion
    }

    /// Adds an obstacle that may move, at once or by command, or be hot.
    fn drive(
        &mut self,
        mut builder: WorldBuilder,
        mut own: Obstacle,
        inwards: Vec3,
    ) -> WorldBuilder {
        own.restitution = self.dice.chance(0.3).then(|| self.dice.restitution());
        own.friction = self.dice.chance(0.3).then(|| self.dice.friction(0.2, 2.0));
        if self.dice.chance(0.15) && !self.profile.space().has_slate() {
            (own.kt, own.restitution, own.friction) = (Some(self.energy()), None, None);
        } else if self.dice.chance(0.65) {
            let wall = format!("wall{}", builder.obstacles.len());
            (own.id, own.motion) = (Some(wall.clone()), Some(self.wall_motion(inwards)));
            if self.dice.chance(0.25) {
                let sign = self.dice.sign();
                builder = builder.command(
                    self.time(),
                    Command::MoveWall { wall, motion: self.wall_motion(inwards * sign) },
                );
            }
        }
        builder.obstacle(own)
    }
}

/// A wall of any shape that all but touches a ball.
fn wall(draft: &mut Draft, builder: WorldBuilder) -> WorldBuilder {
    let down = draft.field.and_then(|field| field.uniform.try_normalize(0.0));
    let towards = down.filter(|_| draft.dice.chance(0.6)).unwrap_or_else(|| draft.direction());
    let (ball, is_volume) = (draft.any_ball(), draft.space().is_volume());
    let (centre, depth) = (
        draft.space().along_axes(draft.balls[ball].1.position),
        draft.balls[ball].0.radius + draft.gap(),
    );
    let (touch, dice) = (centre + towards * depth, &mut draft.dice);
    let wide = depth * if dice.chance(0.1) { 1.001 } else { dice.magnitude(1.5, 100.0) };
    let is_hollow = dice.chance(0.6);
    let middle = touch + towards * if is_hollow { -wide } else { wide };
    let own = match dice.count(0, 5) {
        0 | 1 => Obstacle::plane(touch, -towards),
        2 if towards.z == 0.0 => {
            let facing = libm::atan2(touch.y - middle.y, touch.x - middle.x);
            let [before, after] =
                [(); 2].map(|()| if dice.chance(0.2) { 0.0 } else { dice.magnitude(1e-3, 3.1) });
            Obstacle::arc(planar(middle), wide, [facing - before, facing + after + 1e-3])
        }
        3 if towards.z == 0.0 => super::surround::shape(draft, ball, towards),
        _ if !is_volume => Obstacle { hollow: is_hollow, ..Obstacle::circle(planar(middle), wide) },
        4 => Obstacle { hollow: is_hollow, ..Obstacle::sphere(middle, wide) },
        _ => Obstacle {
            hollow: is_hollow,
            ..Obstacle::cylinder(middle, towards.cross(&draft.direction()), wide)
        },
    };
    let is_sound = !matches!(own.form, crate::model::Form::Cylinder { axis, .. } if axis == ZERO);
    if is_sound && super::surround::has_room(draft, &own) {
        draft.drive(builder, own, -towards)
    } else {
        builder
    }
}

/// One side of the box, or all that are left.
fn side(draft: &mut Draft, builder: WorldBuilder) -> WorldBuilder {
    let is_left =
        |side: &Side| !builder.obstacles.iter().any(|own| own.sides_taken().contains(side));
    let left: Vec<_> = draft.table.walled_sides().filter(is_left).collect();
    if left.is_empty() || draft.table.preset.is_some() {
        return wall(draft, builder);
    }
    let first = draft.dice.pick(&left);
    let inwards = Vec3::ith(first.axis(), if first.is_far() { -1.0 } else { 1.0 });
    let sides = if draft.dice.chance(0.3) { left } else { vec![first] };
    draft.drive(builder, Obstacle::sides(sides), inwards)
}

fn thermostat(draft: &mut Draft, builder: WorldBuilder) -> WorldBuilder {
    builder.thermostat(Thermostat::new(draft.energy(), 0.3 / draft.time()))
}

/// Balls that grow must be smooth.
fn grow(draft: &mut Draft, builder: WorldBuilder) -> WorldBuilder {
    let rate = draft.speed() * draft.dice.magnitude(1e-3, 1.0) / draft.radii[1];
    draft.change_some(|ball| {
        let physics = Arc::make_mut(&mut ball.physics);
        (physics.mu_ball, physics.mu_cushion, physics.ball_model) =
            (0.0, 0.0, crate::model::BallModel::Smooth);
        (physics.e_tangential, ball.growth) =
            (0.0, if ball.pinned { 0.0 } else { rate * ball.radius });
    });
    builder
}

fn merge(draft: &mut Draft, builder: WorldBuilder) -> WorldBuilder {
    draft.change_some(|ball| Arc::make_mut(&mut ball.physics).merge = true);
    builder
}

fn laws(draft: &mut Draft, builder: WorldBuilder) -> WorldBuilder {
    let (speed, dice) = (draft.speed(), &mut draft.dice);
    let (model, e_tangential, inertia_factor) =
        (dice.pick(RestitutionModel::ALL), dice.restitution(), dice.pick(&[0.01, 0.4, 0.5, 1.0]));
    draft.change_some(|ball| {
        let physics = Arc::make_mut(&mut ball.physics);
        (physics.restitution_model, physics.inertia_factor) = (model, inertia_factor);
        physics.restitution_speed = (model != RestitutionModel::Constant).then_some(speed);
        physics.e_tangential = if physics.mu_ball > 0.0 { e_tangential } else { 0.0 };
    });
    builder
}

/// Points, or an ensemble.
fn points(draft: &mut Draft, builder: WorldBuilder) -> WorldBuilder {
    let is_ensemble = draft.dice.chance(0.5);
    draft.change_some(|ball| match is_ensemble {
        true => Arc::make_mut(&mut ball.physics).ensemble = true,
        false => ball.radius = 0.0,
    });
    for (ball, motion) in draft.balls.iter_mut().filter(|(ball, _)| ball.radius == 0.0) {
        (motion.spin, ball.material) = (ZERO, None);
        motion.position.z *= f64::from(draft.profile.space().is_volume());
    }
    builder
}
