//! The compliant cushion of W. J. Stronge, *Impact Mechanics* (2000), chapter 5.
//!
//! The nose is two linear springs. The normal one unloads 1/e² times as stiffly as it loads. The
//! tangential one stretches while the surfaces stick, so it can throw the slip back, and it yields at
//! Coulomb's limit.
//!
//! Here time is the normal spring's phase, so compression ends at π/2. Slip is in units of μ times the
//! closing speed, and friction in units of μ times the greatest normal force.

use std::f64::consts::FRAC_PI_2;

use crate::laws::Impact;
use crate::math::roots::bracketed;
use crate::math::{max, tangential};
use crate::model::Motion;

/// The tangential spring's frequency over the normal one's. The value is pooltool's.
const FREQUENCY: f64 = 1.8;

/// A sphere's surface yields this many times as much to a tangential impulse as its centre does.
const SURFACE: f64 = 3.5;

/// The normal spring's stiffness over the tangential one's: Stronge's η².
pub const STIFFNESS_RATIO: f64 = SURFACE / (FREQUENCY * FREQUENCY);

/// A ball of this `radius` rebounds from a compliant nose.
pub fn rebound(radius: f64, motion: &mut Motion, contact: &Impact) {
    let Impact { normal, restitution, friction, .. } = *contact;
    let surface = motion.velocity - (motion.spin * radius).cross(&normal);
    let (closing, slip) = (-surface.dot(&normal), tangential(surface, normal));
    motion.velocity += normal * ((1.0 + restitution) * closing);
    let (speed, unit) = (slip.norm(), friction * closing);
    if speed > 0.0 && unit > 0.0 {
        let kick = slip * (-unit * friction_impulse(speed / unit, restitution) / speed);
        motion.velocity += kick;
        motion.spin += kick.cross(&normal) * (2.5 / radius);
    }
}

/// The impulse of friction against a first `slip`, with restitution `e`. It is 1 + e if the surfaces
/// slide throughout.
fn friction_impulse(slip: f64, e: f64) -> f64 {
    let Some(stick) = Stick::first(slip, e) else { return 1.0 + e };
    let end = FRAC_PI_2 * (1.0 + e);
    // The normal force dies away, so the surfaces slide again before the end. `angle` is the unloading
    // spring's phase, from 0 to π/2, and the normal force is its cosine.
    let side = stick.friction(end).signum();
    let excess = |angle: f64| side * stick.friction(FRAC_PI_2 + e * angle) - libm::cos(angle);
    let earliest = if stick.start > FRAC_PI_2 { (stick.start - FRAC_PI_2) / e } else { 0.0 };
    let angle = bracketed(excess, [earliest, FRAC_PI_2], 1e-9).unwrap_or(FRAC_PI_2);
    (slip - stick.slip(FRAC_PI_2 + e * angle)) / SURFACE + side * e * (1.0 - libm::sin(angle))
}

/// The stretch of an impact in which the surfaces stick, and the tangential spring swings freely.
struct Stick {
    start: f64,
    /// At the start.
    first_friction: f64,
    first_slip: f64,
}

impl Stick {
    /// The surfaces stick once the spring stretches more slowly than Coulomb's limit rises. `None` if
    /// they never do.
    fn first(slip: f64, e: f64) -> Option<Self> {
        if slip <= STIFFNESS_RATIO {
            return Some(Self { start: 0.0, first_friction: 0.0, first_slip: slip });
        }
        if slip <= SURFACE {
            let cosine = (SURFACE - slip) / (SURFACE - STIFFNESS_RATIO);
            return Some(Self {
                start: libm::acos(cosine),
                first_friction: max(0.0, 1.0 - cosine * cosine).sqrt(),
                first_slip: STIFFNESS_RATIO * cosine,
            });
        }
        let room = SURFACE * e - STIFFNESS_RATIO / e;
        (slip - SURFACE < room).then(|| {
            let sine = (slip - SURFACE) / room;
            Self {
                start: FRAC_PI_2 + e * libm::asin(sine),
                first_friction: (1.0 - sine * sine).sqrt(),
                first_slip: -STIFFNESS_RATIO * sine / e,
            }
        })
    }

    fn friction(&self, time: f64) -> f64 {
        let (sine, cosine) = libm::sincos(FREQUENCY * (time - self.start));
        self.first_friction * cosine + self.first_slip * sine * (FREQUENCY / SURFACE)
    }

    fn slip(&self, time: f64) -> f64 {
        let (sine, cosine) = libm::sincos(FREQUENCY * (time - self.start));
        self.first_slip * cosine - self.first_friction * sine * (SURFACE / FREQUENCY)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The two springs and Coulomb's limit, in small steps.
    fn integrated(slip: f64, e: f64) -> f64 {
        let (steps, end) = (40_000, FRAC_PI_2 * (1.0 + e));
        let (h, mut friction, mut impulse) = (end / f64::from(steps), 0.0, 0.0);
        for time in (0..steps).map(|k| (f64::from(k) + 0.5) * h) {
            let limit =
                if time < FRAC_PI_2 { libm::sin(time) } else { libm::cos((time - FRAC_PI_2) / e) };
            friction += (slip - SURFACE * impulse) / STIFFNESS_RATIO * h;
            friction = friction.clamp(-limit, limit);
            impulse += friction * h;
        }
        impulse
    }

    #[test]
    fn the_closed_form_solves_the_springs_at_every_restitution_and_gains_no_energy() {
        for e in [0.0, 0.05, 0.3, 0.55, 0.56, 0.7, 0.85, 0.98, 1.0] {
            for slip in (1..80).map(|k| 0.1 * f64::from(k)) {
                let impulse = friction_impulse(slip, e);
                assert!((impulse - integrated(slip, e)).abs() < 2e-4, "{slip} {e}");
                assert!((slip - SURFACE * impulse).abs() <= slip, "{slip} {e}");
            }
        }
    }
}
