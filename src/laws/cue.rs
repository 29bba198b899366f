//! The cue: a point impact off the ball's centre, with squirt and a miscue limit.

use crate::math::{UP, Vec3, ZERO, heading, max};
use crate::model::{Ball, Motion, Strike};

/// Whether the tip slips.
pub fn miscues(ball: &Ball, strike: &Strike) -> bool {
    let offset_squared = strike.side * strike.side + strike.top * strike.top;
    ball.physics.cue_model.has_tip() && offset_squared.sqrt() > strike.miscue_limit
}

/// Strikes a ball, which need not be at rest.
pub fn strike(ball: &Ball, motion: &mut Motion, strike: &Strike) {
    let (forward, raised) = (heading(strike.aim), heading(strike.elevation));
    let left = UP.cross(&forward);
    let cue = forward * raised.x - UP * raised.y;
    let offset = (forward * raised.y + UP * raised.x) * strike.top - left * strike.side;
    let inward = cue * (1.0 - offset.norm_squared()).sqrt() - offset;

    // A tip that grips pushes along the cue. One that slips pushes along the edge of its friction cone.
    let miscue = miscues(ball, strike);
    let direction = if miscue {
        let across = (cue - inward * cue.dot(&inward)).normalize();
        inward * (1.0 - strike.miscue_limit * strike.miscue_limit).sqrt()
            + across * strike.miscue_limit
    } else {
        cue
    };
    let lever = direction.cross(&inward);
    let along = cue.dot(&direction);
    let closing = strike.speed * along
        - motion.velocity.dot(&direction)
        - ball.radius * motion.spin.dot(&lever);
    let mobility = 1.0
        + along * along * ball.mass / strike.cue_mass
        + ball.turning_yield() * lever.norm_squared();
    let kick = (1.0 + strike.e_tip) * max(0.0, closing) / mobility;

    let squirts = ball.physics.cue_model.has_tip() && strike.end_mass > 0.0;
    let turn =
        heading(if squirts { squirt(strike.side, ball.mass / strike.end_mass) } else { 0.0 });
    let push = direction * kick;
    let squirted =
        Vec3::new(push.x * turn.x - push.y * turn.y, push.x * turn.y + push.y * turn.x, push.z);
    let budget = ball.energy(motion) + 0.5 * strike.cue_mass * strike.speed * strike.speed;
    motion.spin += lever * (ball.turning_yield() * kick / ball.lever());
    // Turning the kick of a ball that already moves can add energy. It may not add more than the cue had.
    let affordable =
        ball.energy(&Motion { velocity: motion.velocity + squirted, ..*motion }) <= budget;
    motion.velocity += if affordable || motion.velocity == ZERO { squirted } else { push };
}

/// The angle by which the shaft's end mass turns the ball away from the struck side (Alciatore, TP A.31).
fn squirt(side: f64, mass_ratio: f64) -> f64 {
    let depth_squared = 1.0 - side * side;
    libm::atan(2.5 * side * depth_squared.sqrt() / (1.0 + mass_ratio + 2.5 * depth_squared))
}
