//! When a ball first touches a wall that moves or is concave, or grows into one.
//!
//! It is conservative advancement, as in [`wall`](super::wall). Each step is a time within which the ball surely does
//! not touch. Outside a convex solid that is the time to its tangent plane, and inside a hollow it is the root of a
//! quartic. A wall's swing is no polynomial, so it is taken as a parabola with a bound on the error.

use super::Watch;
use super::wall::STEPS;
use crate::math::roots::{quadratic_descent, quartic_descent};
use crate::math::{Vec3, ZERO, largest, max, min};
use crate::model::{Bow, Drive, Round, Segment, Settings, Solid};

/// The radians of a wall's swing over which it is taken as a parabola: a long stride, and a precise one.
const STRIDES: [f64; 2] = [1.0, 0.03];

/// A ball as it sets out on a segment.
#[derive(Clone, Copy)]
pub struct Mover<'a> {
    pub segment: &'a Segment,
    /// How far from a wall its centre must keep at the segment's start, and how fast that grows.
    pub clearance: f64,
    pub growth: f64,
}

/// The path of a ball as a wall sees it, `p + v·t + half_a·t²`, give or take `swing` times `error[0] + error[1]·t²`.
#[derive(Clone, Copy)]
struct Sweep {
    p: Vec3,
    v: Vec3,
    half_a: Vec3,
    clearance: f64,
    growth: f64,
    swing: Vec3,
    error: [f64; 2],
    /// No smaller gap can be told from zero.
    noise: f64,
    /// The longest time for which it holds, or that matters.
    span: f64,
}

impl Sweep {
    /// `gap` less the error, or `None` if that leaves no room. Without an error there is always a little.
    fn room(&self, gap: f64, swing: f64) -> Option<f64> {
        let error = swing * self.error[0];
        (error == 0.0 || gap > error + self.noise).then(|| max(gap - error, self.noise))
    }

    /// How long it keeps `clearance` from a plane, which is this far off along its normal.
    fn before_plane(&self, (distance, normal): (f64, Vec3), [clearance, growth]: [f64; 2]) -> f64 {
        let swing = normal.dot(&self.swing).abs();
        self.room(distance - clearance, swing).map_or(0.0, |room| {
            quadratic_descent(
                room,
                normal.dot(&self.v) - growth,
                normal.dot(&self.half_a) - swing * self.error[1],
            )
        })
    }

    fn outside(&self, tangent: (f64, Vec3)) -> f64 {
        self.before_plane(tangent, [self.clearance, self.growth])
    }

    fn inside(&self, round: &Round) -> f64 {
        let [p, v, half_a, swing] =
            [self.p - round.centre, self.v, self.half_a, self.swing].map(|own| round.across(own));
        let (distance, swing) = (p.norm(), swing.norm());
        let Some(room) = self.room(round.radius - distance - self.clearance, swing) else {
            return 0.0;
        };
        // The centre must keep within `reach − growth·t − bend·t²` of the middle.
        let (reach, growth, bend) = (distance + room, self.growth, swing * self.error[1]);
        let c = [
            room * (reach + distance),
            -2.0 * (reach * growth + p.dot(&v)),
            growth * growth - v.norm_squared() - 2.0 * (reach * bend + p.dot(&half_a)),
            2.0 * (growth * bend - v.dot(&half_a)),
            bend * bend - half_a.norm_squared(),
        ];
        let vanishes = quadratic_descent(reach, -growth, -bend);
        if half_a == ZERO && bend == 0.0 {
            return min(quadratic_descent(c[0], c[1], c[2]), vanishes);
        }
        // Its acceleration has carried it across the whole hollow by then, whatever its velocity.
        let pull = half_a.norm();
        let gone = if pull > 0.0 {
            2.0 * (v.norm() / pull + (2.0 * reach / pull).sqrt())
        } else {
            f64::INFINITY
        };
        let span = min(self.span, min(gone, vanishes));
        let value = |t: f64| {
            let value = c[0] + t * (c[1] + t * (c[2] + t * (c[3] + t * c[4])));
            (value, c[1] + t * (2.0 * c[2] + t * (3.0 * c[3] + t * 4.0 * c[4])))
        };
        quartic_descent(&c, span, value).unwrap_or(span)
    }

    /// The whole circle bounds an arc. Beside it, so do its two ends, until the ball comes within its angle.
    fn beside(&self, bow: &Bow) -> f64 {
        let (tangent @ (beyond, _), faces) = (bow.circle.beyond(self.p), bow.faces(self.p));
        let of_circle = match beyond {
            _ if !faces && beyond.abs() < self.clearance + self.noise => 0.0,
            0.0.. => self.outside(tangent),
            _ => self.inside(&bow.circle),
        };
        if faces {
            return of_circle;
        }
        let [a, b] = bow.limits().map(|limit| {
            let distance = limit.dot(&(self.p - bow.circle.centre));
            if distance > 0.0 {
                self.before_plane((distance, limit), [-self.noise, 0.0])
            } else {
                0.0
            }
        });
        let [first, last] = bow.beyond_ends(self.p).map(|end| self.outside(end));
        max(of_circle, min(if bow.is_wide { min(a, b) } else { max(a, b) }, min(first, last)))
    }

    /// A time within which it surely does not touch `solid`.
    fn clear_of(&self, solid: &Solid) -> f64 {
        let time = match solid {
            Solid::Hollow(round) => self.inside(round),
            Solid::Arc(bow) => self.beside(bow),
            convex => self.outside(convex.distance(self.p)),
        };
        min(time, self.span)
    }
}

/// The time at which a ball touches `solid`, which a `drive` may move.
pub fn contact_time(
    Mover { segment, clearance, growth }: Mover,
    (solid, drive): (&Solid, Option<&Drive>),
    watch: Watch,
    before: f64,
    settings: &Settings,
) -> Option<f64> {
    let drive = drive.copied().unwrap_or_default();
    let (rate, swing) = (drive.motion.angular_frequency(), drive.motion.amplitude);
    let (mut time, mut level) = (max(segment.start, drive.since), None);
    let last = min(min(segment.horizon, before) * (1.0 + 4.0 * f64::EPSILON), f64::MAX);
    for step in 0..STEPS {
        if time > last {
            return None;
        }
        let (position, velocity, offset) =
            (segment.position_at(time), segment.velocity_at(time), drive.offset_at(time));
        let (p, v) = (position - offset, velocity - drive.velocity_at(time));
        let clearance = clearance + growth * (time - segment.start);
        let (distance, normal) = solid.distance(p);
        let opening = normal.dot(&v) - growth;
        let speeds = largest(velocity) + drive.motion.top_speed() + growth;
        let noise =
            settings.gap_noise(largest(position) + largest(offset) + clearance + speeds * time);
        let half_a = (segment.acceleration - drive.acceleration_at(time)) * 0.5;
        let level = match level {
            // Once it has left the wall, it comes back to the wall itself. Otherwise each bounce would be deeper.
            Some(_) if watch == Watch::Free && distance - clearance > noise => *level.insert(0.0),
            Some(level) => level,
            None => match watch.level(
                [distance - clearance, opening, normal.dot(&half_a)],
                [noise, settings.speed_noise(speeds)],
                settings,
            ) {
                Some(found) => *level.insert(found),
                None => return Some(time),
            },
        };
        let (clearance, noise) = (clearance + level, 0.25 * noise);
        let span =
            2.0 * max(segment.horizon - time, 0.0) + 8.0 * f64::EPSILON * time + f64::MIN_POSITIVE;
        let near = Sweep { p, v, half_a, clearance, growth, swing, error: [0.0; 2], noise, span };
        let stride = if rate == 0.0 {
            near.clear_of(solid)
        } else {
            // The cubic term of a swing, A·(ωt)³/6, is within a quadratic over each stride.
            let within = |angle: f64| Sweep {
                error: [0.0, rate * rate * angle / 6.0],
                span: angle / rate,
                ..near
            };
            let (p, v) = (position - drive.middle_at(time), velocity - drive.motion.velocity);
            let envelope =
                Sweep { p, v, half_a: segment.acceleration * 0.5, error: [1.0, 0.0], ..near };
            let is_clear = solid.distance(p).0 > clearance;
            let far = if is_clear { envelope.clear_of(solid) } else { 0.0 };
            STRIDES.into_iter().fold(far, |best, angle| max(best, within(angle).clear_of(solid)))
        };
        let (gap, next) = (
            distance - clearance,
            time + if step == 0 && level < 0.0 { 0.5 * stride } else { stride },
        );
        let steep = || {
            !solid.is_convex()
                || gap < -noise
                || opening * opening * clearance > 8.0 * noise * v.norm_squared()
                || largest(position) > settings.reach()
        };
        if (gap <= 2.0 * noise && opening < 0.0 && next < f64::INFINITY && steep()) || next == time
        {
            break;
        }
        time = next;
    }
    (time <= segment.horizon && time < f64::INFINITY).then_some(time)
}
