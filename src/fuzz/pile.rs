//! Drawing a pile: enough balls for its solvers, pressed into a trough, with others raining on them.

use std::sync::Arc;

use super::generate::Draft;
use crate::math::{Vec3, ZERO};
use crate::model::{Ball, ImpactModel, Obstacle, Physics};
use crate::scenario::WorldBuilder;
use crate::solver::tuning::PILE_BALLS;

/// Whether a world has no slate, and room for one.
pub fn fits(draft: &Draft) -> bool {
    !draft.space().has_slate() && draft.area.iter().all(|&side| side > 20.0 * draft.radii[1])
}

/// Lays one out, in place of the usual motifs.
pub fn add(draft: &mut Draft, builder: WorldBuilder) -> WorldBuilder {
    let (radius, columns) = (draft.radii[1], draft.dice.count(5, 8));
    let (pitch, shrunk) = (
        radius * (2.0 + draft.dice.pick(&[0.0, 1e-6, 1e-3])),
        draft.dice.pick(&[0.0, 0.0, 0.001, 0.02]),
    );
    let (rows, stagger) = (PILE_BALLS / columns + 2, draft.dice.pick(&[0.5, 0.5, 0.0]));
    let (width, rise) =
        (pitch * (columns as f64 + stagger), pitch * f64::sqrt(1.0 - stagger * stagger));
    // Balls that keep bouncing make no pile.
    let [e_ball, e_cushion] = [(); 2].map(|()| draft.dice.pick(&[0.0, 0.1, 0.5]));
    let physics = Arc::new(Physics {
        e_ball,
        e_cushion,
        impact_model: ImpactModel::Rigid,
        ..Physics::clone(&draft.physics)
    });
    let heaviest = draft.dice.pick(&[1.0, 1.0, 3.0, 100.0]);
    let put = |draft: &mut Draft, x: f64, y: f64, velocity: Vec3| {
        let size = radius * (1.0 - shrunk * draft.dice.range(0.0, 1.0));
        let mass = draft.masses[0] * draft.dice.magnitude(1.0, heaviest);
        let ball = Ball::new(format!("b{}", draft.balls.len()), size, mass, physics.clone());
        let height = if draft.space().is_volume() { radius + shrunk * x } else { ball.radius };
        draft.put(ball, Vec3::new(radius + x, radius + y, height), velocity);
    };
    for (row, column) in (0..rows * columns).map(|k| (k / columns, k % columns)) {
        put(draft, pitch * (column as f64 + stagger * (row % 2) as f64), rise * row as f64, ZERO);
    }
    let pull = draft.acceleration();
    for _ in 0..draft.dice.count(2, 6) {
        let [x, y] = [
            draft.dice.range(0.0, width - pitch),
            rise * rows as f64 + pitch * draft.dice.range(0.0, 1.0),
        ];
        let speed = (pull * radius).sqrt() * draft.dice.magnitude(0.3, 30.0);
        let velocity = (draft.direction() * 0.3 - Vec3::y()) * speed;
        put(draft, x, y, velocity);
    }
    draft.field_mut().uniform = Vec3::y() * -pull;
    let trough = Obstacle::chain([[0.0, width], [0.0, 0.0], [width, 0.0], [width, width]]);
    if super::surround::has_room(draft, &trough) { builder.obstacle(trough) } else { builder }
}
