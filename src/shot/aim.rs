//! Aiming at a point and at a ball. Each answer is found by simulating, so it allows for squirt, swerve
//! and throw under whatever laws the world has.

use std::f64::consts::{FRAC_PI_2, PI, TAU};

use super::Shooter;
use crate::engine::Simulation;
use crate::math::roots::bracketed;
use crate::math::{Vec3, flat, min};
use crate::model::{Command, Error, Event, EventKind, Partner, Strike};

/// Aiming clears the table ball by ball, which takes time in the square of their number.
const MOST_BALLS: usize = 1000;

/// A trial stroke has shown what it does long before this many events.
pub(super) const MOST_EVENTS: usize = 5000;

/// The search for an aim ends when it is known to this many radians.
const AIM_PRECISION: f64 = 3e-12;

/// The search also ends when the target sets off within this many radians of the direction that is wanted.
/// Rounding in a simulated shot is a hundred times less.
const DEPARTURE_PRECISION: f64 = 1e-11;

/// Radians by which a cut may differ from the one that was asked for.
const CUT_TOLERANCE: f64 = 1e-4;

/// The direction of `v`, anticlockwise from +x.
pub(super) fn bearing(v: Vec3) -> f64 {
    libm::atan2(v.y, v.x)
}

/// An angle, brought by whole turns to between −π and π.
pub(super) fn wrapped(angle: f64) -> f64 {
    libm::remainder(angle, TAU)
}

pub(super) fn centre(sim: &Simulation, ball: usize) -> Vec3 {
    flat(sim.segments().of(ball).position_at(sim.time()))
}

/// How the struck ball's first approach ended.
pub(super) struct Approach {
    /// Where the struck ball made its first contact, or stopped.
    pub end: Vec3,
    /// What the struck ball met first.
    pub met: Option<Partner>,
    /// The simulation just after the approach.
    pub after: Simulation,
}

/// A position with only the struck ball and its target left in it.
pub(super) struct Pair<'a> {
    shooter: &'a Shooter,
    position: Simulation,
    pub target: usize,
}

impl Shooter {
    /// Aims `strike` so that the ball's centre passes over `point` if it gets that far. Other
    /// balls are ignored.
    pub fn aim_at_point(&self, strike: Strike, point: [f64; 2]) -> Result<Strike, Error> {
        let point = Vec3::new(point[0], point[1], 0.0);
        let distance = (point - centre(&self.start, self.struck)).norm();
        if !(distance > 0.0 && distance.is_finite()) {
            let name = self.name(self.struck);
            return Err(Error::Refused(format!(
                "aim at a finite point other than the centre of ball {name}"
            )));
        }
        Ok(self.as_played(self.aim_through(&self.cleared(self.struck)?, strike, point)?))
    }

    /// Aims `strike` so that `ball` sets off `cut` radians to the left of the line from the
    /// struck ball's start to where it makes contact. Zero is a full hit, and a negative cut goes right.
    ///
    /// It is an error if the stroke cannot do that, or if something is in the way.
    pub fn aim_at_ball(&self, strike: Strike, ball: &str, cut: f64) -> Result<Strike, Error> {
        if cut.is_nan() || cut.abs() >= FRAC_PI_2 {
            return Err(Error::Refused(format!(
                "a cut must be under 90 degrees (1.57 rad) to either side, not {cut:?} rad"
            )));
        }
        let (pair, from) = (Pair::new(self, ball)?, centre(&self.start, self.struck));
        // Balls that touch have no line of approach but that of the cue.
        let touching = pair.gap() <= self.start.world().settings().tolerance;
        let excess = |aim: f64, contact: Vec3, departure: f64| {
            wrapped(departure - if touching { aim } else { bearing(contact - from) }) - cut
        };
        let strike = pair.solve(strike, excess)?;
        let approach = self.approach(&self.start, strike)?;
        let departure = bearing(approach.after.segments().of(pair.target).velocity);
        match approach.met {
            Some(Partner::Ball(met)) if met as usize == pair.target => {
                if excess(strike.aim, approach.end, departure).abs() <= CUT_TOLERANCE {
                    return Ok(self.as_played(strike));
                }
                let name = self.name(pair.target);
                Err(Error::Refused(format!(
                    "this stroke cannot cut ball {name} so thinly from here"
                )))
            }
            met => Err(self.stopped_short(met, pair.target)),
        }
    }

    /// The direction of a ball's centre from the struck ball's.
    #[cfg(feature = "cli")]
    pub(crate) fn line_to(&self, ball: &str) -> Result<f64, Error> {
        Ok(bearing(centre(&self.start, self.target(ball)?) - centre(&self.start, self.struck)))
    }

    fn target(&self, ball: &str) -> Result<usize, Error> {
        let target = self.in_play(ball)?;
        if target == self.struck {
            let name = self.name(target);
            return Err(Error::Refused(format!(
                "ball {name} is the one being struck; aim at another"
            )));
        }
        Ok(target)
    }

    /// Why the struck ball did not get to `target`.
    pub(super) fn stopped_short(&self, met: Option<Partner>, target: usize) -> Error {
        let target = self.name(target);
        Error::Refused(match met {
            Some(Partner::Ball(other)) => {
                format!("ball {} is in the way of ball {target}", self.name(other as usize))
            }
            Some(Partner::Pocket(_)) => format!("a pocket is in the way of ball {target}"),
            Some(_) => format!("a cushion is in the way of ball {target}"),
            None => {
                format!("this stroke does not reach ball {target}; it is too soft, or it jumps")
            }
        })
    }

    /// The position without any ball but the struck one and `kept`.
    fn cleared(&self, kept: usize) -> Result<Simulation, Error> {
        if self.start.balls().len() > MOST_BALLS {
            return Err(Error::Refused(format!("aiming takes worlds of up to {MOST_BALLS} balls")));
        }
        let mut sim = self.start.clone();
        for (index, ball) in self.start.balls().iter().enumerate() {
            if index != self.struck
                && index != kept
                && self.start.segments().of(index).state.in_play()
            {
                sim.apply(Command::Remove { ball: ball.id.to_string() })?;
            }
        }
        Ok(sim)
    }

    /// Turns the stroke by however much its ball misses `point`, until it does not. On open cloth one turn
    /// is exact, because the whole path turns with the cue.
    fn aim_through(
        &self,
        position: &Simulation,
        mut strike: Strike,
        point: Vec3,
    ) -> Result<Strike, Error> {
        let from = centre(position, self.struck);
        strike.aim = bearing(point - from);
        for _ in 0..20 {
            let path = self.reach(position, strike, (point - from).norm())? - from;
            let miss = wrapped(bearing(path) - bearing(point - from));
            if path.norm_squared() == 0.0 || miss.abs() < 1e-13 {
                break;
            }
            strike.aim = wrapped(strike.aim - miss);
        }
        Ok(strike)
    }

    /// Where the struck ball is on getting `range` from its start, or on stopping or meeting something.
    fn reach(&self, position: &Simulation, strike: Strike, range: f64) -> Result<Vec3, Error> {
        let from = centre(position, self.struck);
        let mut sim = self.struck_in(position, strike)?;
        for _ in 0..MOST_EVENTS {
            let (segment, event) = (sim.segments().of(self.struck), sim.step()?);
            let beyond = |time: f64| (flat(segment.position_at(time)) - from).norm() - range;
            // With no event to come, the ball is still or else goes straight on for ever.
            let speed = segment.velocity.norm();
            let coast = if speed > 0.0 { 2.0 * range / speed } else { 0.0 };
            let end = event.map_or(sim.time() + coast, |event| event.time);
            if beyond(end) >= 0.0 {
                let time = bracketed(beyond, [segment.start, end], 4.0 * f64::EPSILON * end);
                return Ok(flat(segment.position_at(time.unwrap_or(segment.start))));
            }
            if event.is_none_or(|event| self.met(&event).is_some()) {
                break;
            }
        }
        Ok(centre(&sim, self.struck))
    }

    /// What the struck ball meets in this event, other than the slate.
    pub(super) fn met(&self, event: &Event) -> Option<Partner> {
        event.balls().find(|&ball| ball == self.struck)?;
        match event.kind {
            EventKind::BallBall => event
                .balls()
                .find(|&ball| ball != self.struck)
                .map(|ball| Partner::Ball(ball as u32)),
            EventKind::Cushion | EventKind::Pocket => event.partner,
            _ => None,
        }
    }

    /// Plays the stroke until its ball first meets something.
    pub(super) fn approach(
        &self,
        position: &Simulation,
        strike: Strike,
    ) -> Result<Approach, Error> {
        let (mut sim, mut met) = (self.struck_in(position, strike)?, None);
        for _ in 0..MOST_EVENTS {
            let Some(event) = sim.step()? else { break };
            // Of several contacts at one instant, a ball is what counts.
            met = met.into_iter().chain(self.met(&event)).min();
            if met.is_some() && event.remaining == 0 {
                break;
            }
        }
        Ok(Approach { end: centre(&sim, self.struck), met, after: sim })
    }
}

impl<'a> Pair<'a> {
    pub fn new(shooter: &'a Shooter, ball: &str) -> Result<Self, Error> {
        let target = shooter.target(ball)?;
        Ok(Self { shooter, position: shooter.cleared(target)?, target })
    }

    /// The distance between the centres at contact.
    pub fn span(&self) -> f64 {
        let balls = self.position.balls();
        balls[self.shooter.struck].radius + balls[self.target].radius
    }

    /// From the struck ball to the target.
    pub fn line(&self) -> Vec3 {
        centre(&self.position, self.target) - centre(&self.position, self.shooter.struck)
    }

    /// The stroke that heads for the point this far from the struck ball.
    pub fn through(&self, strike: Strike, offset: Vec3) -> Result<Strike, Error> {
        let point = centre(&self.position, self.shooter.struck) + offset;
        self.shooter.aim_through(&self.position, strike, point)
    }

    fn gap(&self) -> f64 {
        self.line().norm() - self.span()
    }

    /// The stroke at which `excess` is zero, or else the thinnest hit on the side where it would be.
    /// `excess` takes the aim, the point of contact and the target's bearing as it sets off, and says how
    /// far to the left that is of what is wanted.
    pub fn solve(
        &self,
        strike: Strike,
        excess: impl Fn(f64, Vec3, f64) -> f64,
    ) -> Result<Strike, Error> {
        let (shooter, position, line) = (self.shooter, &self.position, self.line());
        let full = self.through(strike, line)?;
        // Twice the target's width, since a curved path sees it wider than a straight one does.
        let half = min(2.0 * libm::asin(min(1.0, self.span() / line.norm())), FRAC_PI_2);
        let [right, left] = [full.aim - half, full.aim + half];
        let (mut best, mut least, mut failure) = (full.aim, f64::INFINITY, None);
        let mut try_aim = |aim: f64| {
            // To pass on the right is to send the target left, so a miss there is the greatest excess.
            let miss = PI.copysign(full.aim - aim);
            if aim <= right || aim >= left {
                return Ok(miss);
            }
            let Approach { end, met, after } =
                shooter.approach(position, Strike { aim, ..full })?;
            if !matches!(met, Some(Partner::Ball(_))) {
                return Ok(miss);
            }
            let excess = excess(aim, end, bearing(after.segments().of(self.target).velocity));
            if excess.abs() < least {
                (best, least) = (aim, excess.abs());
            }
            Ok(if excess.abs() < DEPARTURE_PRECISION { 0.0 } else { excess })
        };
        // An error counts as a root, to end the search. The answer is the best hit that was tried, because
        // the bracket may close on the edge between a hit and a miss.
        let search = |aim| try_aim(aim).map_err(|error| failure = Some(error)).unwrap_or(0.0);
        bracketed(search, [right, left], AIM_PRECISION);
        failure.map_or(Ok(Strike { aim: best, ..full }), Err)
    }
}
