//! Aiming to pot a ball: find the range of aims that sinks it, and take the middle.

use std::f64::consts::FRAC_PI_2;

use super::Shooter;
use super::aim::{MOST_EVENTS, Pair, bearing, centre, wrapped};
use crate::laws::cue;
use crate::math::{Vec3, heading, max, min};
use crate::model::{Error, Event, EventKind, Motion, Partner, Strike};

/// How many aims to try across the pocket at first.
const NARROW_SCAN: usize = 16;

/// How many aims to try over a wider range, if none of the narrow scan pots.
const WIDE_SCAN: usize = 256;

/// Radians by which the wide scan reaches beyond the pocket on each side: more than throw, or a rail that
/// the ball lies on, can turn the ball.
const THROW: f64 = 0.17;

/// Halvings of the step of a scan, to find each edge of the range that pots.
const EDGE_HALVINGS: u32 = 6;

/// A ball that has got this many of its radii farther from its goal than it once was has missed it. So
/// it may rattle in the jaws or brush a rail, and may not go round the table.
const RETREAT: f64 = 5.0;

/// Speeds to try, as multiples of one that only just carries the ball to the pocket.
const PACES: [f64; 6] = [1.3, 1.7, 1.1, 2.3, 3.2, 4.5];

/// The softest stroke that is chosen unasked, in m/s.
const SOFTEST: f64 = 0.3;

/// The hardest stroke that is chosen unasked, in m/s.
const HARDEST: f64 = 12.0;

/// What a trial stroke did.
#[derive(Clone, Copy, PartialEq)]
enum Attempt {
    Potted,
    Missed,
    /// It was spoiled by the ball with this index.
    Blocked(usize),
}

/// One ball and one pocket.
struct Pot<'a> {
    shooter: &'a Shooter,
    pair: Pair<'a>,
    pocket: u32,
    hole: Vec3,
    /// From the ball to the hole.
    path: Vec3,
}

impl Shooter {
    /// Aims `strike` to pot `ball` directly in the pocket with this number. The aim is the middle
    /// of the range that does so. It is an error if there is none.
    pub fn aim_to_pot(&self, strike: Strike, ball: &str, pocket: u32) -> Result<Strike, Error> {
        Pot::new(self, ball, pocket)?.aim(strike)
    }

    /// Aims `strike` to pot `ball` in `pocket`, and also chooses its speed: a gentle one, and one that
    /// keeps the struck ball on the table if any that it tries does.
    pub fn find_pot(&self, strike: Strike, ball: &str, pocket: u32) -> Result<Strike, Error> {
        let pot = Pot::new(self, ball, pocket)?;
        let least = pot.least_speed(Strike { speed: 1.0, ..strike })?;
        let mut best: Option<Result<Strike, Error>> = None;
        for pace in PACES {
            let aimed = pot.aim(Strike { speed: min(pace * least, HARDEST), ..strike });
            if let Ok(strike) = aimed
                && !self.scratches(strike)?
            {
                return aimed;
            }
            if best.as_ref().is_none_or(|best| best.is_err() && aimed.is_ok()) {
                best = Some(aimed);
            }
        }
        best.expect("there is a pace to try")
    }

    fn scratches(&self, strike: Strike) -> Result<bool, Error> {
        let mut sim = self.struck_in(&self.start, strike)?;
        let last = sim.events() + MOST_EVENTS as u64;
        while sim.events() < last && sim.step()?.is_some() {}
        Ok(!sim.segments().of(self.struck).state.in_play())
    }
}

impl<'a> Pot<'a> {
    fn new(shooter: &'a Shooter, ball: &str, pocket: u32) -> Result<Self, Error> {
        shooter.check_pocket(pocket as usize)?;
        let pair = Pair::new(shooter, ball)?;
        let hole = shooter.start.world().table().pockets[pocket as usize].centre;
        let path = hole - centre(&shooter.start, pair.target);
        Ok(Self { shooter, pair, pocket, hole, path })
    }

    /// From the struck ball to where it would touch the target on the line to the hole.
    fn approach(&self) -> Vec3 {
        self.pair.line() - self.path.normalize() * self.pair.span()
    }

    fn cut(&self) -> f64 {
        wrapped(bearing(self.path) - bearing(self.approach())).abs()
    }

    /// Roughly the cue speed that just carries the target to the hole, from a stroke of 1 m/s.
    fn least_speed(&self, unit: Strike) -> Result<f64, Error> {
        unit.check().map_err(|(_, cause)| Error::Refused(cause))?;
        let balls = self.shooter.start.balls();
        let (struck, target) = (&balls[self.shooter.struck], &balls[self.pair.target]);
        let physics = &target.physics;
        // A ball that starts without spin rolls at 5/7 of its speed, and then slows evenly.
        let before = |after: f64, distance: f64| {
            (after * after + 2.0 * physics.mu_rolling * physics.gravity * distance).sqrt()
        };
        let passed_on = (1.0 + physics.e_ball) * struck.mass / (struck.mass + target.mass);
        let share = passed_on * max(0.1, libm::cos(self.cut()));
        let at_contact = 1.4 * before(0.0, self.path.norm()) / share;
        let mut motion = Motion::at_rest(Vec3::z() * struck.radius);
        cue::strike(struck, &mut motion, &unit);
        let rolling = (motion.velocity * 5.0 + motion.spin.cross(&motion.position) * 2.0) / 7.0;
        // Heavy draw never rolls forwards, and arrives while it still slides.
        let gain = max(rolling.xy().norm(), 0.5 * motion.velocity.xy().norm());
        Ok(max(SOFTEST, before(at_contact, self.approach().norm()) / gain))
    }

    fn aim(&self, strike: Strike) -> Result<Strike, Error> {
        let start = &self.shooter.start;
        let reach = start.world().table().pockets[self.pocket as usize].radius + self.pair.span();
        let (towards, half) = (bearing(self.path), libm::atan(reach / self.path.norm()));
        let full = bearing(self.pair.line());
        let sending = |direction: f64| {
            let wanted = wrapped(towards - full) + direction;
            self.pair.solve(strike, |_, _, departure| wrapped(departure - full) - wanted)
        };
        // The aim that meets the target at this angle from the line to the hole, were there no rail.
        let meeting = |direction: f64| {
            let (line, span) = (self.pair.line(), self.pair.span());
            let thinnest = libm::acos(min(1.0, span / line.norm()));
            let angle = (wrapped(towards - full) + direction).clamp(-thinnest, thinnest);
            self.pair.through(strike, line - heading(full + angle) * span)
        };
        let mut aim = None;
        if self.cut() < FRAC_PI_2 + half {
            aim = self.scan(strike, [sending(half)?.aim, sending(-half)?.aim], NARROW_SCAN)?;
            if aim.is_none() {
                let range = [meeting(half + THROW)?.aim, meeting(-half - THROW)?.aim];
                aim = self.scan(strike, range, WIDE_SCAN)?;
            }
        }
        match aim {
            Some(aim) => Ok(self.shooter.as_played(Strike { aim: wrapped(aim), ..strike })),
            None => Err(self.refusal(sending(0.0)?)?),
        }
    }

    /// The middle of the longest run of `count` aims that all pot.
    fn scan(
        &self,
        strike: Strike,
        [low, high]: [f64; 2],
        count: usize,
    ) -> Result<Option<f64>, Error> {
        let pots = |place: f64| {
            let aim = low + wrapped(high - low) * place / count as f64;
            self.attempt(Strike { aim, ..strike }).map(|attempt| attempt == Attempt::Potted)
        };
        let (mut first, mut longest) = (0, 0..0);
        for place in 0..=count {
            if !pots(place as f64)? {
                first = place + 1;
            } else if place + 1 - first > longest.len() {
                longest = first..place + 1;
            }
        }
        if longest.is_empty() {
            return Ok(None);
        }
        let (first, last) = (longest.start as f64, (longest.end - 1) as f64);
        // A pot is a yes or a no, with no slope for a root finder to use.
        let edge = |inside: f64, outwards: f64| {
            let mut steps = (1..=EDGE_HALVINGS).map(|halving| outwards / f64::from(1 << halving));
            steps.try_fold(inside, |inside, step| {
                pots(inside + step).map(|pots| if pots { inside + step } else { inside })
            })
        };
        let middle = 0.5 * (edge(first, -1.0)? + edge(last, 1.0)?);
        // Between two aims that pot there can be one that rattles out.
        let place =
            if pots(middle)? { middle } else { ((longest.start + longest.end - 1) / 2) as f64 };
        Ok(Some(low + wrapped(high - low) * place / count as f64))
    }

    /// Plays a stroke among all the balls, until it is clear how it ends.
    fn attempt(&self, strike: Strike) -> Result<Attempt, Error> {
        let (shooter, target) = (self.shooter, self.pair.target);
        let mut sim = shooter.struck_in(&shooter.start, strike)?;
        let retreat = RETREAT * sim.balls()[target].radius;
        let (mut hit, mut nearest) = (false, f64::INFINITY);
        for _ in 0..MOST_EVENTS {
            let Some(event) = sim.step()? else { break };
            let involves = |ball: usize| event.balls().any(|other| other == ball);
            if event.kind == EventKind::BallBall
                && (involves(target) || !hit && involves(shooter.struck))
            {
                match event.balls().find(|&ball| ball != target && ball != shooter.struck) {
                    Some(other) => return Ok(Attempt::Blocked(other)),
                    None => hit = true,
                }
            }
            let distance = (centre(&sim, target) - self.hole).norm();
            nearest = min(nearest, distance);
            let apart = (centre(&sim, target) - centre(&sim, shooter.struck)).norm();
            // A ball on the rail is potted by meeting the rail just before it.
            let astray =
                !hit && shooter.met(&event).is_some() && apart > self.pair.span() + retreat;
            match event {
                Event { partner: Some(Partner::Pocket(pocket)), .. } if involves(target) => {
                    let right = hit && pocket == self.pocket;
                    return Ok(if right { Attempt::Potted } else { Attempt::Missed });
                }
                _ if astray || distance > nearest + retreat => break,
                _ => {}
            }
        }
        Ok(Attempt::Missed)
    }

    /// Why `strike`, the likeliest, does not pot.
    fn refusal(&self, strike: Strike) -> Result<Error, Error> {
        let shooter = self.shooter;
        let (name, pocket) = (shooter.name(self.pair.target), self.pocket);
        let met = shooter.approach(&shooter.start, strike)?.met;
        let cause = match self.attempt(strike)? {
            _ if self.cut() >= FRAC_PI_2 => {
                format!("the cut is {:.0} degrees", self.cut().to_degrees())
            }
            Attempt::Blocked(other) => format!("ball {} is in the way", shooter.name(other)),
            _ if !matches!(met, Some(Partner::Ball(_))) => {
                shooter.stopped_short(met, self.pair.target).to_string()
            }
            _ => format!(
                "at {:.2} m/s it stops short, or the jaws do not take it from that angle",
                strike.speed
            ),
        };
        Ok(Error::Refused(format!("cannot pot ball {name} in pocket {pocket}: {cause}")))
    }
}
