//! The longest step that the pairs of a direct sum allow. Forces that are sampled can hide a tight pair whose
//! pull is small beside the rest, or a flyby that falls between two samples.

use super::forces::{Crowd, DIRECT_LIMIT, Force, Forces, Source};
use super::law::Falloff;
use crate::math::{Vec3, leading, max, min, padded};
use crate::model::{Field, Motion, Space};

/// The share of its distance that a pair may cover in one step of a flyby.
const APPROACH: f64 = 0.25;

/// How closely steps must follow pairs.
#[derive(Clone, Copy, Debug)]
pub struct Care {
    /// The most that a pair's mutual orbit may turn in a step.
    pub angle: f64,
    /// The largest deflection of a flyby that may be stepped over.
    pub deflection: f64,
    /// Whether an impact may end the step at a flyby's nearest, whose pull would then be taken to have acted for
    /// half of it. Fuzz case: `bouncing-through-a-point-mass`.
    pub may_be_cut: bool,
}

impl Forces {
    /// Shortens `step` until it keeps to the `care` for every pair. Returns that step, and the pair that set it if
    /// any did.
    pub fn encounter_step(
        &mut self,
        (field, space): (&Field, Space),
        bodies: (&[Source], &[Motion]),
        care: Care,
        step: f64,
    ) -> (f64, Option<[usize; 2]>) {
        if space.is_volume() {
            self.deep.encounter_step(field, bodies, care, step)
        } else {
            self.flat.encounter_step(field, bodies, care, step)
        }
    }
}

impl<const D: usize> Crowd<D> {
    fn encounter_step(
        &mut self,
        field: &Field,
        (sources, motions): (&[Source], &[Motion]),
        Care { angle, deflection, may_be_cut }: Care,
        mut step: f64,
    ) -> (f64, Option<[usize; 2]>) {
        let mut closest = None;
        Force::each_of(field, |force| {
            self.gather(&force, sources);
            if self.bodies.len() > DIRECT_LIMIT {
                return;
            }
            let (law, count) = (force.law, self.bodies.len());
            let eased = |apart: Vec3| {
                max(apart.norm_squared(), law.silent * law.silent) + law.softening_squared
            };
            let steepness =
                |squared| if law.falloff == Falloff::InverseSquare { 1.0 } else { squared };
            for (place, a) in self.bodies.iter().chain(&self.tracers).enumerate() {
                let (own, response) = (&motions[a.index], a.strength / sources[a.index].inertia);
                for b in &self.bodies[..place.min(count)] {
                    let theirs = &motions[b.index];
                    let (apart, velocity) = (
                        padded(&leading::<D>(own.position - theirs.position)),
                        padded(&leading::<D>(own.velocity - theirs.velocity)),
                    );
                    // The pair's relative acceleration at unit distance.
                    let coupling = (force.constant
                        * (response * b.strength
                            + a.strength * b.strength / sources[b.index].inertia))
                        .abs();
                    let (squared, speed_squared) = (eased(apart), velocity.norm_squared());
                    let room = angle * angle * squared * steepness(squared);
                    let pull = coupling * step * step;
                    let mut limit = step;
                    if pull * pull > room * room * squared
                        && apart.norm_squared() > law.silent * law.silent
                    {
                        limit = (room * squared.sqrt() / coupling).sqrt();
                    }
                    if speed_squared * limit * limit > APPROACH * APPROACH * squared {
                        let when = min(max(0.0, -apart.dot(&velocity) / speed_squared), limit);
                        let nearest = eased(apart + velocity * when);
                        // The peak of the pull acts as if over this much of the pair's path.
                        let sampled =
                            if may_be_cut { 0.5 * limit * speed_squared.sqrt() } else { 0.0 };
                        let path = max(nearest.sqrt(), sampled);
                        if coupling * path
                            >= deflection * speed_squared * nearest * steepness(nearest)
                        {
                            limit = APPROACH * (squared / speed_squared).sqrt();
                        }
                    }
                    if limit < step {
                        (step, closest) = (limit, Some([b.index, a.index]));
                    }
                }
            }
        });
        (step, closest)
    }
}
