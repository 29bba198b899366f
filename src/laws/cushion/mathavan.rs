//! The cushion of S. Mathavan, M. R. Jackson and R. M. Parkin (2010), doi 10.1243/09544062JMES1964.
//!
//! The nose presses the ball on to the slate, so the ball rubs on both. The impact is followed with the
//! nose's impulse in place of time, and ends when the nose has given back e² of the work done on it.
//!
//! The paper has the ball on the cloth. Here the slate's support fades as the ball rises, and with none
//! the equations are Han's.
//!
//! It cannot add energy at any step length: each push is booked at its exact work, and friction stops at
//! most the slip that it acts on.

use std::hint::cold_path;

use super::{Friction, Nose, Sphere};
use crate::math::{Vec3, max, min};
use crate::model::Motion;

/// One step changes the speed towards the cushion by this share of it. Against steps a thousand times
/// shorter, that moves a rebound by under 0.3% of the speed; the measurements scatter by 2%.
const STEP: f64 = 1.0 / 32.0;

/// The share of a step that may be pushed without rubbing, at the very end.
const LAST_PUSH: f64 = 1e-3;

/// An impact takes about 70 steps. Only a friction far above 1 can wedge the ball for this many.
const MOST_STEPS: u32 = 2000;

/// A ball against the nose, for unit mass.
struct Squeeze {
    /// The direction in which the nose's push moves the ball.
    drive: Vec3,
    ball: Sphere,
    /// The square of the restitution.
    resilience: f64,
    /// Twice the work that the nose has yet to give back.
    stored: f64,
}

impl Squeeze {
    fn speed(&self) -> f64 {
        self.ball.velocity.dot(&self.drive)
    }

    /// The speed that the nose would yet add, were there no friction.
    fn owed(&self) -> f64 {
        let speed = self.speed();
        let kept = if speed < 0.0 { self.resilience } else { 1.0 };
        max(0.0, (self.stored + kept * speed * speed).sqrt() - speed)
    }

    /// The nose adds `change` to the outward speed.
    fn push(&mut self, change: f64) {
        let squares = |speed: f64| [min(speed, 0.0), max(speed, 0.0)].map(|part| part * part);
        let (before, after) = (squares(self.speed()), squares(self.speed() + change));
        let gain = self.resilience * (before[0] - after[0]) - (after[1] - before[1]);
        self.stored = max(0.0, self.stored + gain);
        self.ball.velocity += self.drive * change;
    }
}

/// The smaller of two numbers, which is nearly always the `usual` one. Unlike `min`, a branch lets the processor go on
/// with that one while it still works out the other, which saves a quarter of an impact's time.
#[inline(always)]
fn rarely_less(usual: f64, other: f64) -> f64 {
    if other < usual {
        cold_path();
        return other;
    }
    usual
}

/// The motion after a rebound, or `None` if the ball wedges.
pub fn rebound(
    radius: f64,
    motion: &Motion,
    nose: Nose,
    restitution: f64,
    friction: Friction,
) -> Option<Motion> {
    integrate(radius, motion, nose, restitution, friction, (STEP, MOST_STEPS))
}

fn integrate(
    radius: f64,
    motion: &Motion,
    nose: Nose,
    restitution: f64,
    friction: Friction,
    (share, most_steps): (f64, u32),
) -> Option<Motion> {
    let mut squeeze = Squeeze {
        drive: nose.drive(),
        ball: Sphere { velocity: motion.velocity, turning: motion.spin * radius },
        resilience: restitution * restitution,
        stored: 0.0,
    };
    // The slate takes the rest of the nose's impulse.
    let impulse_per_speed = 1.0 / nose.unborne(nose.normal).norm();
    let mut fastest = 0.0;
    for _ in 0..most_steps {
        if -squeeze.speed() > fastest {
            cold_path();
            fastest = -squeeze.speed();
        }
        let (owed, full) = (squeeze.owed(), share * fastest);
        if owed <= LAST_PUSH * full {
            squeeze.push(owed);
            let Sphere { velocity, turning } = squeeze.ball;
            return Some(Motion { velocity, spin: turning / radius, ..*motion });
        }
        let step = rarely_less(full, owed);
        squeeze.push(0.5 * step);
        nose.apply_friction(&mut squeeze.ball, step * impulse_per_speed, friction, 1.0);
        squeeze.push(rarely_less(0.5 * step, squeeze.owed()));
    }
    None
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::laws::Impact;
    use crate::laws::ball::against_fixed;
    use crate::math::random::Random;
    use crate::math::{UP, ZERO, heading};
    use crate::model::{Ball, Physics};

    const OUT: Vec3 = Vec3::new(0.0, -1.0, 0.0);

    fn nose(sine: f64, support: f64) -> Nose {
        Nose { normal: OUT * (1.0 - sine * sine).sqrt() - UP * sine, support }
    }

    fn arriving(random: &mut Random, most_spin: f64) -> Motion {
        let spin = Vec3::from_fn(|_, _| random.range(-most_spin, most_spin));
        Motion { position: ZERO, velocity: heading(random.range(0.01, 3.13)), spin }
    }

    /// The paper's equations in components, by Euler's method: R = 1, and the cushion lies towards +y.
    fn as_published(motion: &Motion, [e, wall, cloth]: [f64; 3]) -> Motion {
        let (sin, cos, dp) = (0.4, 0.84_f64.sqrt(), 2e-5);
        let (mut v, mut w) = (motion.velocity, motion.spin);
        let (mut taken, mut given) = (0.0, 0.0);
        while v.y > 0.0 || given < e * e * taken {
            let phi = heading(libm::atan2(-v.y * sin + w.x, v.x + w.y * sin - w.z * cos));
            let psi = heading(libm::atan2(v.y + w.x, v.x - w.y));
            let load = cloth * (sin + wall * phi.y * cos);
            *(if v.y > 0.0 { &mut taken } else { &mut given }) += dp * v.y.abs();
            v.x -= dp * (wall * phi.x + load * psi.x);
            v.y -= dp * (cos - wall * sin * phi.y + load * psi.y);
            w.x -= 2.5 * dp * (wall * phi.y + load * psi.y);
            w.y -= 2.5 * dp * (wall * sin * phi.x - load * psi.x);
            w.z += 2.5 * dp * wall * cos * phi.x;
        }
        Motion { velocity: v, spin: w, ..*motion }
    }

    #[test]
    fn it_solves_the_published_equations() {
        let mut random = Random::new(1, 0);
        let friction = Friction { nose: 0.14, cloth: 0.212 };
        for _ in 0..60 {
            let motion = arriving(&mut random, 2.0);
            let published = as_published(&motion, [0.98, 0.14, 0.212]);
            for (steps, allowed) in [((STEP, MOST_STEPS), 3e-3), ((1e-3 * STEP, 200_000), 2e-4)] {
                let ours = integrate(1.0, &motion, nose(0.4, 1.0), 0.98, friction, steps).unwrap();
                assert!((ours.velocity - published.velocity).norm() < allowed, "{motion:?}");
                assert!((ours.spin - published.spin).norm() < 2.5 * allowed, "{motion:?}");
            }
        }
    }

    #[test]
    fn no_coefficients_add_energy_or_leave_the_ball_closing() {
        let energy = |m: &Motion| m.velocity.norm_squared() + 0.4 * m.spin.norm_squared();
        let mut random = Random::new(2, 0);
        let mut solved = 0;
        for _ in 0..20_000 {
            let most_spin = [0.0, 2.0, 1e4][random.below(3)];
            let motion = arriving(&mut random, most_spin);
            let restitution = [0.0, 1.0, random.unit()][random.below(3)];
            let [friction, cloth] = [(); 2].map(|()| [0.0, 0.2, 1.0, 100.0][random.below(4)]);
            let support = [1.0, random.unit()][random.below(2)];
            let nose = nose(random.range(0.0, 0.5), support);
            let case = format!("{motion:?} {nose:?} {restitution} {friction} {cloth}");
            match rebound(1.0, &motion, nose, restitution, Friction { nose: friction, cloth }) {
                Some(after) => {
                    assert!(energy(&after) <= energy(&motion) * (1.0 + 1e-13), "{case}");
                    assert!(after.velocity.dot(&nose.drive()) >= -1e-12, "{case}");
                    solved += 1;
                }
                None => assert!(friction.max(cloth) >= 1.0, "{case}"),
            }
        }
        assert!(solved > 15_000, "{solved}");
    }

    #[test]
    fn without_the_slate_it_is_hans_law() {
        let (mut random, ball) = (Random::new(3, 0), Ball::new("a", 1.0, 1.0, Physics::POOL));
        for _ in 0..200 {
            let (mut motion, nose) = (arriving(&mut random, 2.0), nose(0.3, 0.0));
            let ours =
                rebound(1.0, &motion, nose, 0.9, Friction { nose: 0.2, cloth: 0.2 }).unwrap();
            let contact =
                Impact { normal: nose.normal, restitution: 0.9, friction: 0.2, e_tangential: 0.0 };
            against_fixed(&ball, &mut motion, &contact);
            assert!((ours.velocity - motion.velocity).norm() < 1e-4);
            assert!((ours.spin - motion.spin).norm() < 1e-4);
        }
    }
}
