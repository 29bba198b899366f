//! The cushion of S. Mathavan, M. R. Jackson and R. M. Parkin (2010), doi 10.1243/09544062JMES1964.
//!
//! The nose presses the ball on to the slate, so the ball rubs on both. The impact is followed with the
//! nose's impulse in place of time, and ends when the nose has given back e² of the work done on it.
//!
//! The paper has the ball on the cloth. Here the slate's support fades as the ball rises, and with none
//! the equations are Han's.
//!
//! Only the two slips and the speed towards the nose are followed, for a ball of unit mass and radius. A slip, and an
//! impulse of friction, has one part along the cushion and one across it.

use super::{Friction, Nose};
use crate::math::{UP, Vec3, flat, max, min};
use crate::model::Motion;

/// A full step changes the speed towards the cushion by this share of it, where the two frictions add up to
/// [`USUAL_FRICTION`] or less. Against steps a thousand times shorter, that moves a rebound by under 0.3% of the
/// speed; the measurements scatter by 2%.
const STEP: f64 = 0.3;
const USUAL_FRICTION: f64 = 0.45;

/// Friction turns quickly where a slip is small. So a step is at most this share of a full one, plus this share of
/// the slip: at the nose, and on the cloth.
const NEAR_NOSE: Pair = [0.12, 0.35];
const NEAR_CLOTH: Pair = [0.08, 0.2];

/// How many times more a slip on the cloth counts for that, once the push is making it grow.
const RECEDING: f64 = 10.0;

/// The share of a step that is taken at the last one's rates, at the very end.
const LAST_PUSH: f64 = 5e-3;

/// Friction that leaves the ball less than this share of a push is wedging it.
const WEDGED: f64 = 0.2;

/// An impact takes about 12 steps. Only a friction far above 1 can wedge the ball for this many.
const MOST_STEPS: u32 = 2000;

type Pair = [f64; 2];

/// The impulses of one step, or of several.
#[derive(Clone, Copy, Default)]
struct Impulses {
    /// The speed that the nose's push adds.
    push: f64,
    nose: Pair,
    cloth: Pair,
}

impl Impulses {
    #[inline(always)]
    fn add(&mut self, other: &Self, share: f64) {
        self.push += share * other.push;
        self.nose = [0, 1].map(|k| self.nose[k] + share * other.nose[k]);
        self.cloth = [0, 1].map(|k| self.cloth[k] + share * other.cloth[k]);
    }
}

/// What each impulse does to the slips. As much is done to the outward speed by friction as to its slip by the push.
struct Response {
    /// Of the nose's slip to its own friction, and of either slip to the other's.
    nose: Pair,
    mutual: Pair,
    /// Of the slips across the cushion, at the nose and on the cloth, to the push.
    pushed: Pair,
    /// The most friction at the nose for each unit of push, and on the cloth for each of push and of that friction.
    nose_limit: f64,
    cloth_limit: Pair,
}

/// A ball against the nose.
#[derive(Clone, Copy)]
struct Squeeze {
    /// Along the direction in which the nose's push moves the ball.
    speed: f64,
    nose: Pair,
    cloth: Pair,
    /// Twice the work that the nose has yet to give back.
    stored: f64,
}

#[inline(always)]
fn length([x, y]: Pair) -> f64 {
    (x * x + y * y).sqrt()
}

/// The impulse of friction, of at most `limit`, over a step in which a slip would go from `first` to `free` without it.
/// A unit impulse changes the slip by `give`.
///
/// The slips are averaged with a weight that is right to second order for one that turns, or passes through zero,
/// and that falls smoothly to what just stops one.
#[inline(always)]
fn rub(first: Pair, free: Pair, limit: f64, give: f64) -> Pair {
    let reach = max(length(free), give * limit);
    let left = reach - give * limit;
    let scale = -limit / (left * length(first) + reach * reach + f64::MIN_POSITIVE);
    [0, 1].map(|k| (left * first[k] + reach * free[k]) * scale)
}

impl Squeeze {
    /// The impulses of a step in which the nose adds `push`. They are guessed to be at these `rates` for each unit of it.
    #[inline(always)]
    fn step(&self, response: &Response, push: f64, rates: &Impulses) -> Impulses {
        let &Response { nose: own, mutual, pushed, nose_limit, cloth_limit } = response;
        let give = 0.5 * (own[0] + own[1]);
        let free = [0, 1].map(|k| {
            let rate = (own[k] - give) * rates.nose[k] + mutual[k] * rates.cloth[k];
            (self.nose[k] + [0.0, pushed[0]][k] * push) + rate * push
        });
        let nose = rub(self.nose, free, nose_limit * push, give);
        let free =
            [0, 1].map(|k| (self.cloth[k] + [0.0, pushed[1]][k] * push) + mutual[k] * nose[k]);
        let limit = max(0.0, cloth_limit[0] * push + cloth_limit[1] * nose[1]);
        Impulses { push, nose, cloth: rub(self.cloth, free, limit, 3.5) }
    }

    /// Takes a step's impulses. The nose gives back `resilience` of the work done on it.
    #[inline(always)]
    fn take(
        &mut self,
        response: &Response,
        &Impulses { push, nose, cloth }: &Impulses,
        resilience: f64,
    ) {
        let &Response { nose: own, mutual, pushed, .. } = response;
        for k in 0..2 {
            self.nose[k] = (self.nose[k] + [0.0, pushed[0]][k] * push + own[k] * nose[k])
                + mutual[k] * cloth[k];
            self.cloth[k] =
                (self.cloth[k] + [0.0, pushed[1]][k] * push + mutual[k] * nose[k]) + 3.5 * cloth[k];
        }
        let (from, to) =
            (self.speed, self.speed + push + pushed[0] * nose[1] + pushed[1] * cloth[1]);
        let squares = |speed: f64| speed * speed * if speed < 0.0 { resilience } else { 1.0 };
        self.stored += match (from < 0.0, to < 0.0) {
            (true, true) => -resilience * push * (from + to),
            (false, false) => -push * (from + to),
            _ => push * (squares(from) - squares(to)) / (to - from),
        };
        self.speed = to;
    }

    /// The push that the nose would yet give, were each unit of it to add `slope` to the speed.
    #[inline(always)]
    fn owed(&self, resilience: f64, slope: f64) -> f64 {
        let kept = if self.speed < 0.0 { resilience } else { 1.0 };
        (max(0.0, slope * self.stored + kept * self.speed * self.speed).sqrt() - self.speed) / slope
    }

    /// The impulses of the whole impact, in steps of this `share` of the speed.
    #[inline(always)]
    fn follow(
        mut self,
        response: &Response,
        resilience: f64,
        (share, most_steps): (f64, u32),
    ) -> Option<Impulses> {
        let (mut total, mut full) = (Impulses::default(), share * -self.speed);
        if full <= 0.0 {
            return Some(total);
        }
        let mut rates = Impulses::default();
        rates.add(&self.step(response, full, &total), 1.0 / full);
        for _ in 0..most_steps {
            let mut slope =
                1.0 + response.pushed[0] * rates.nose[1] + response.pushed[1] * rates.cloth[1];
            if slope < WEDGED {
                (rates, slope) = (Impulses { push: 1.0, ..Impulses::default() }, 1.0);
                full = max(full, share * -self.speed);
            }
            let cloth = length(self.cloth) + RECEDING * max(0.0, self.cloth[1]);
            let near = |[least, share]: Pair, slip: f64| least * full + share * slip;
            let mut push =
                min(full, min(near(NEAR_NOSE, length(self.nose)), near(NEAR_CLOTH, cloth)));
            // As a branch, this lets the processor begin the step before it has worked out what is owed.
            let owed = self.owed(resilience, slope);
            if owed < push {
                std::hint::cold_path();
                if owed <= LAST_PUSH * full {
                    total.add(&rates, owed);
                    return Some(total);
                }
                push = owed;
            }
            let step = self.step(response, push, &rates);
            self.take(response, &step, resilience);
            total.add(&step, 1.0);
            let inverse = 1.0 / push;
            rates = Impulses {
                push: 1.0,
                nose: step.nose.map(|part| part * inverse),
                cloth: step.cloth.map(|part| part * inverse),
            };
        }
        None
    }
}

/// The motion after a rebound, or `None` if the ball wedges or would gain energy.
pub fn rebound(
    radius: f64,
    motion: &Motion,
    nose: Nose,
    restitution: f64,
    friction: Friction,
) -> Option<Motion> {
    let share = STEP * min(1.0, USUAL_FRICTION / (friction.nose + friction.cloth));
    integrate(radius, motion, nose, restitution, friction, (max(share, STEP / 16.0), MOST_STEPS))
}

fn integrate(
    radius: f64,
    motion: &Motion,
    nose: Nose,
    restitution: f64,
    friction: Friction,
    steps: (f64, u32),
) -> Option<Motion> {
    let (Nose { normal, support }, velocity, turning) =
        (nose, motion.velocity, motion.spin * radius);
    let (sine, cosine) = (-normal.z, flat(normal).norm());
    let out = if cosine > 0.0 { flat(normal) * (1.0 / cosine) } else { Vec3::x() };
    let (along, across) = (UP.cross(&out), out * sine + UP * cosine);
    // The slate takes the rest of the nose's impulse.
    let impulse_per_speed = 1.0 / nose.unborne(normal).norm();
    let (drive, lift) = (nose.unborne(normal) * impulse_per_speed, nose.unborne(across));
    // For each part of the friction at the nose and on the cloth: how it moves the ball, and how it turns it.
    let on_nose = [[along, -across], [lift, along]];
    let on_cloth = [[along, out], [out, -along]];
    let slip = |[linear, angular]: [Vec3; 2]| velocity.dot(&linear) + turning.dot(&angular);
    let response = Response {
        nose: [3.5, 2.5 + lift.norm_squared()],
        mutual: [1.0 - 2.5 * sine, sine - 2.5],
        pushed: [drive.dot(&lift), drive.dot(&out)],
        nose_limit: friction.nose * impulse_per_speed,
        cloth_limit: [sine * impulse_per_speed, -cosine]
            .map(|part| part * support * friction.cloth),
    };
    let squeeze = Squeeze {
        speed: velocity.dot(&drive),
        nose: on_nose.map(slip),
        cloth: on_cloth.map(slip),
        stored: 0.0,
    };
    let total = squeeze.follow(&response, restitution * restitution, steps)?;
    let [pushed, turned] = [0, 1].map(|effect| {
        let part =
            |k: usize| on_nose[k][effect] * total.nose[k] + on_cloth[k][effect] * total.cloth[k];
        part(0) + part(1)
    });
    let (pushed, turned) = (pushed + drive * total.push, turned * 2.5);
    // Rounding must not leave it closing.
    let pushed = pushed - drive * min(0.0, (velocity + pushed).dot(&drive));
    let gain = pushed.dot(&(velocity * 2.0 + pushed)) + 0.4 * turned.dot(&(turning * 2.0 + turned));
    let rounding = 16.0 * f64::EPSILON * velocity.norm_squared();
    (gain <= rounding).then(|| Motion {
        velocity: velocity + pushed,
        spin: motion.spin + turned / radius,
        ..*motion
    })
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
