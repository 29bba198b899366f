//! The accelerations that zones give the balls within them.

use xxhash_rust::xxh3::xxh3_64_with_seed;

use crate::math::{Vec3, flat, max};
use crate::model::{Ball, Effect, Motion, Zone};

/// A ball's way from `time` to the next tick, `span` seconds later.
pub struct Passage<'a> {
    pub ball: &'a Ball,
    pub motion: &'a Motion,
    pub time: f64,
    pub span: f64,
    /// The world's.
    pub seed: u64,
}

impl Passage<'_> {
    fn along_axes(&self, vector: Vec3) -> Vec3 {
        if self.ball.physics.motion_model.floats() { vector } else { flat(vector) }
    }
}

/// `field` with the zones' accelerations added, as one constant for the whole passage.
///
/// Those that vary are taken half way between its ends. That is the implicit midpoint rule, which is symmetric
/// in time, so an orbit in a vortex does not drift. Drag gives the velocity that exponential decay would at the
/// end, so no step is too long for it.
pub fn accelerate<'a>(
    zones: impl Iterator<Item = &'a Zone> + Clone,
    passage: &Passage,
    field: Vec3,
) -> Vec3 {
    /// Each gains a factor of a quarter of the square of the step, in radians of the motion.
    const ITERATIONS: usize = 4;
    let Passage { motion, span, .. } = *passage;
    let coasting = passage.along_axes(motion.position + motion.velocity * (0.5 * span));
    let curves = |zone: &Zone| matches!(zone.effect, Effect::Vortex { .. } | Effect::Chaos { .. });
    let iterations = if span > 0.0 && zones.clone().any(curves) { ITERATIONS } else { 1 };
    (0..iterations).fold(Vec3::zeros(), |guess, _| {
        at_midpoint(zones.clone(), passage, coasting + guess * (0.25 * span * span), field)
    })
}

/// `field` with the accelerations that zones give a ball at `halfway`.
fn at_midpoint<'a>(
    zones: impl Iterator<Item = &'a Zone>,
    passage @ &Passage { ball, motion, time, span, seed }: &Passage,
    halfway: Vec3,
    mut field: Vec3,
) -> Vec3 {
    let mut damping = 0.0;
    for zone in zones {
        let spoke = halfway - zone.shape.centre();
        match zone.effect {
            Effect::Viscosity { drag } => damping += drag / ball.inertial_mass(),
            Effect::Field { .. } | Effect::SpatialField { .. } => {
                field += zone.effect.steady_pull().unwrap_or_default()
            }
            Effect::Vortex { radial, tangential } => {
                let outwards = flat(spoke) / max(flat(spoke).norm(), ball.lever());
                field += outwards * radial + Vec3::new(-outwards.y, outwards.x, 0.0) * tangential;
            }
            Effect::Chaos { strength, length, period } => {
                let (at, when) = (spoke / length, (time + 0.5 * span) / period);
                let floats = ball.physics.motion_model.floats();
                field += if floats {
                    noise([at.x, at.y, at.z, when], seed)
                } else {
                    noise([at.x, at.y, when], seed)
                } * strength;
            }
            _ => {}
        }
    }
    if damping == 0.0 {
        return field;
    }
    let decay = damping * span;
    let share = if decay > 0.0 { -libm::expm1(-decay) / decay } else { 1.0 };
    (field - passage.along_axes(motion.velocity) * damping) * share
}

/// Gradient noise (Perlin, 2002) at a place and a time, with a component for each axis of the place. The vector has
/// an rms of 1.
fn noise<const N: usize>(point: [f64; N], seed: u64) -> Vec3 {
    // Integrated over a cell, each component has a mean square of 0.03675 in a plane, and 0.03839 in a volume.
    let scale = if N == 3 { 3.689 } else { 2.947 };
    let cell = point.map(libm::floor);
    let mut sum = Vec3::zeros();
    for corner in 0..1 << N {
        let (mut key, mut offset, mut weight) = ([[0; 8]; N], [0.0; N], 1.0);
        for axis in 0..N {
            let node = cell[axis] + f64::from(corner >> axis & 1);
            key[axis] = (node as i64).to_le_bytes();
            offset[axis] = point[axis] - node;
            let near = max(0.0, 1.0 - offset[axis].abs());
            weight *= near * near * near * (near * (6.0 * near - 15.0) + 10.0);
        }
        let hash = |seed| xxh3_64_with_seed(key.as_flattened(), seed).to_le_bytes();
        let bytes = [hash(seed), if N == 3 { [0; 8] } else { hash(!seed) }];
        for (sum, gradient) in sum.iter_mut().zip(bytes.as_flattened().chunks(4)).take(N - 1) {
            let slope = |axis: usize| (f64::from(gradient[axis]) - 127.5) / 127.5 * offset[axis];
            *sum += weight * (0..N).map(slope).sum::<f64>();
        }
    }
    sum * scale
}
