//! Breaking a ball into a ring of equal fragments.

use std::f64::consts::{PI, TAU};

use crate::math::random::Random;
use crate::math::{UP, Vec3, flat, heading};
use crate::model::{Ball, Fracture, Motion};

/// The share of its place in the ring that a fragment fills, so that none touches another.
const FILL: f64 = 0.98;

/// The fragments of one ball.
#[derive(Clone, Debug)]
pub struct Fragments {
    pub radius: f64,
    pub motions: Vec<Motion>,
}

/// The fragments of a ball in `motion`, unless they would be too small. They fly apart with `burst` joules.
///
/// They lie within the ball's own sphere, so they overlap nothing, and are denser than it was. The ring
/// turns as one body with the ball's angular momentum, and is made wide enough, with fragments small
/// enough, that this takes no more energy than the ball's spin had.
pub fn shatter(
    ball: &Ball,
    motion: &Motion,
    burst: f64,
    rules: &Fracture,
    random: &mut Random,
) -> Option<Fragments> {
    let count = 4 + random.below(rules.fragments.saturating_sub(3).max(1) as usize);
    let (first, sine) = (random.range(0.0, TAU), libm::sin(PI / count as f64));
    // In units of the ball's radius and mass: the ring's moments of inertia, level and upright.
    let factor = ball.physics.inertia_factor;
    let moments = |size: f64| {
        let (ring, own) = ((1.0 - size) * (1.0 - size), factor * size * size);
        [0.5 * ring + own, ring + own]
    };
    // In free space no plane is special, so the ring lies across the spin, or else across a seeded axis.
    let axes = ball.physics.motion_model.floats().then(|| {
        let pole = motion.spin.try_normalize(0.0).unwrap_or_else(|| random.gaussian(3).normalize());
        let first = pole.cross(&Vec3::ith(pole.iamin(), 1.0)).normalize();
        [first, pole.cross(&first), pole]
    });
    let turned = |v: Vec3| axes.map_or(v, |[x, y, z]| x * v.x + y * v.y + z * v.z);
    let own_spin = if axes.is_some() { UP * motion.spin.norm() } else { motion.spin };
    let (level, upright) = (flat(own_spin).norm_squared(), own_spin.z * own_spin.z);
    let mut size = FILL * sine / (1.0 + sine);
    while size > 0.1
        && factor * (level / moments(size)[0] + upright / moments(size)[1]) > level + upright
    {
        size *= 0.95;
    }
    let radius = size * ball.radius;
    // The mass of a hoop is farther out than that of any ring of fragments.
    if radius < rules.smallest || factor > moments(size)[1] && upright > 0.0 {
        return None;
    }
    let [across, about] = moments(size).map(|moment| factor / moment);
    let spin = turned(own_spin.component_mul(&Vec3::new(across, across, about)));
    let speed = (2.0 * burst / ball.mass).sqrt();
    let motions = (0..count).map(|k| {
        let outwards = turned(heading(first + TAU * k as f64 / count as f64));
        let arm = outwards * (ball.radius - radius);
        Motion {
            position: motion.position + arm,
            velocity: motion.velocity + spin.cross(&arm) + outwards * speed,
            spin,
        }
    });
    Some(Fragments { radius, motions: motions.collect() })
}
