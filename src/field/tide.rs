//! Whether a tide tears a body apart.

use std::f64::consts::PI;

use super::Source;
use crate::math::{Vec3, max};
use crate::model::{Ball, PairForce};

/// Only this many of the heaviest bodies raise tides.
const RAISERS: usize = 16;

/// Fills `heaviest` with the indices of the sources that raise tides, heaviest first.
pub fn find_raisers(sources: &[Source], heaviest: &mut Vec<usize>) {
    heaviest.clear();
    for (index, source) in sources.iter().enumerate() {
        let place = heaviest.partition_point(|&other| sources[other].mass >= source.mass);
        if place < RAISERS {
            heaviest.truncate(RAISERS - 1);
            heaviest.insert(place, index);
        }
    }
}

/// Whether the `raisers` that outweigh a ball stretch it more than its gravity and its strength hold.
/// Without strength, and near one body, that is within the rigid Roche distance R·(2M/m)^(1/3).
pub fn tears<'a>(
    gravity: &PairForce,
    (ball, own): (&Ball, &Source),
    raisers: impl Iterator<Item = &'a Source>,
) -> bool {
    let Some(strength) = ball.material().strength else { return false };
    // The tidal tensor, over G.
    let mut tensor = nalgebra::Matrix3::zeros();
    for raiser in raisers.filter(|raiser| raiser.mass > own.mass && own.mass > 0.0) {
        let apart = own.position - raiser.position;
        let squared = apart.norm_squared() + gravity.softening * gravity.softening;
        if apart.norm_squared() > gravity.cutoff * gravity.cutoff {
            let size = raiser.mass / (squared * squared.sqrt());
            tensor += (apart * apart.transpose() * (3.0 / squared) - nalgebra::Matrix3::identity())
                * size;
        }
    }
    let stretch = largest_eigenvalue(&tensor);
    let section = ball.radius * ball.radius;
    gravity.constant * (stretch * ball.radius - ball.mass / section)
        > strength * PI * section / ball.mass
}

/// Of a symmetric matrix, by the trigonometric solution of its cubic (Smith, 1961).
fn largest_eigenvalue(matrix: &nalgebra::Matrix3<f64>) -> f64 {
    let (mean, scale) =
        (matrix.trace() / 3.0, matrix.iter().fold(0.0, |most, entry| max(most, entry.abs())));
    let centred = (matrix - nalgebra::Matrix3::identity() * mean) / scale;
    let spread = (centred.norm_squared() / 6.0).sqrt();
    if spread.is_nan() || spread == 0.0 {
        return mean;
    }
    let [a, b, c] = [0, 1, 2].map(|column| Vec3::from(centred.column(column)) / spread);
    let cosine = (0.5 * a.dot(&b.cross(&c))).clamp(-1.0, 1.0);
    mean + 2.0 * scale * spread * libm::cos(libm::acos(cosine) / 3.0)
}
