//! Turning a candidate into a stroke that pots.
//!
//! The secant method corrects the aim that geometry gives. Each trial simulates only the two or three balls that
//! take part, and only until the last of them is on its way. The result is then played among all the balls.

use std::ops::ControlFlow;

use super::aim::{MOST_EVENTS, wrapped};
use super::batch::{Halt, numbered};
use super::{Candidate, Layout, Route, Shooter};
use crate::engine::Simulation;
use crate::math::{Vec3, flat, level, max, min};
use crate::model::{Error, EventKind, MotionState, Partner, Segment, Strike};

/// The most trials in one search for an aim.
const MOST_TRIALS: usize = 10;

/// A search ends when the ball passes its mark by this share of the leeway.
const PRECISION: f64 = 0.06;

/// The marks to try in turn, in leeways to the left of the middle of the pocket.
const MARKS: [f64; 3] = [0.0, 0.6, -0.6];

/// What one of the balls of a trial must meet next. They are numbered in the order in which they move.
#[derive(Clone, Copy, PartialEq)]
enum Leg {
    /// This ball hits the next.
    Ball(usize),
    /// This ball hits a cushion.
    Cushion(usize),
}

/// Some of the balls, the legs that they must complete, and the point that the last of them must then pass.
struct Trial<'a> {
    layout: &'a Layout<'a>,
    start: Simulation,
    legs: &'a [Leg],
    target: Vec3,
}

impl Shooter {
    /// Aims `strike` to make one of this shooter's [`candidates`](Self::candidates), and raises it to its least
    /// elevation. `None` means that no aim was found at this speed and spin. An aim that is returned has been
    /// played, and pots the ball; the struck ball may still scratch.
    pub fn aim(&self, candidate: &Candidate, strike: Strike) -> Result<Option<Strike>, Error> {
        self.check_aimable()?;
        self.layout().aim(candidate, strike)
    }

    /// Does the same as [`aim`](Self::aim) for each pair, on all cores.
    pub fn aim_batch(&self, aims: &[(Candidate, Strike)]) -> Result<Vec<Option<Strike>>, Error> {
        self.aim_batch_unless(aims, &mut || false)
    }

    pub(crate) fn aim_batch_unless(
        &self,
        aims: &[(Candidate, Strike)],
        halt: Halt,
    ) -> Result<Vec<Option<Strike>>, Error> {
        self.check_aimable()?;
        let aim = |number: usize, _: Halt| {
            let (candidate, strike) = &aims[number];
            self.layout().aim(candidate, *strike).map_err(|error| numbered(number, error))
        };
        let mut strikes = Vec::with_capacity(aims.len());
        self.in_order(aims.len(), aim, halt, |_, strike| {
            strikes.push(strike);
            ControlFlow::Continue(())
        })?;
        Ok(strikes)
    }
}

impl Layout<'_> {
    /// A playable stroke that makes the candidate, if one is found.
    pub fn aim(&self, candidate: &Candidate, strike: Strike) -> Result<Option<Strike>, Error> {
        let (first, ball) = (candidate.first(), candidate.ball);
        let is_object =
            |own: usize| own != self.struck && matches!(self.position.get(own), Some(Some(_)));
        if !(is_object(first) && is_object(ball)) {
            return Err(Error::Refused("this candidate belongs to another position".into()));
        }
        let (balls, legs): (&[usize], &[Leg]) = match candidate.route {
            Route::Direct => (&[self.struck, ball], &[Leg::Ball(0)]),
            Route::Bank(_) => (&[self.struck, ball], &[Leg::Ball(0), Leg::Cushion(1)]),
            Route::Kick(_) => (&[self.struck, ball], &[Leg::Cushion(0), Leg::Ball(0)]),
            Route::Combination(_) => (&[self.struck, first, ball], &[Leg::Ball(0), Leg::Ball(1)]),
        };
        let mut strike = Strike { aim: candidate.aim, ..strike };
        // Squirt, swerve or a cushion could make the first trial miss the ball, so the struck ball goes alone first.
        let is_kick = matches!(candidate.route, Route::Kick(_));
        if is_kick || strike.side != 0.0 {
            let alone = self.trial(&balls[..1], &legs[..usize::from(is_kick)], candidate.ghost)?;
            let precision = 0.02 * self.balls()[self.struck].radius;
            let slope = match candidate.route {
                Route::Kick(side) => -self.kick_length(side, level(candidate.ghost)),
                _ => (level(candidate.ghost) - self.centre(self.struck)).norm(),
            };
            let Some(aim) = alone.solve(strike, slope, 0.0, precision)? else { return Ok(None) };
            strike.aim = aim;
        }
        let trial = self.trial(balls, legs, candidate.target)?;
        // Each ball and each cushion on the way turns an error to the other side.
        let slope = candidate.leeway / candidate.margin * if legs.len() == 1 { -1.0 } else { 1.0 };
        for mark in MARKS.map(|mark| mark * candidate.leeway) {
            let found = trial.solve(strike, slope, mark, PRECISION * candidate.leeway)?;
            let Some(aim) = found else { break };
            strike.aim = aim;
            let played = self.raised(Strike { aim: wrapped(aim), ..strike });
            match self.attempt(candidate, played)? {
                Attempt::Potted => return Ok(Some(played)),
                Attempt::Rattled => {}
                Attempt::Spoiled => break,
            }
        }
        Ok(None)
    }

    fn trial<'a>(
        &'a self,
        balls: &[usize],
        legs: &'a [Leg],
        target: [f64; 2],
    ) -> Result<Trial<'a>, Error> {
        Ok(Trial { layout: self, start: self.simulation_of(balls)?, legs, target: level(target) })
    }

    /// Plays a stroke among all the balls, until the candidate's ball drops or the wrong one is hit.
    fn attempt(&self, candidate: &Candidate, strike: Strike) -> Result<Attempt, Error> {
        let outcome = self.play_until(strike, &mut || false, |so_far, indices| {
            so_far.first_contact.is_some_and(|ball| indices[ball] != candidate.first())
                || so_far.pocketed().any(|ball| indices[ball] == candidate.ball)
        })?;
        let near = 3.0 * self.balls()[candidate.ball].radius;
        let hit_a_jaw = outcome.incidents_of(candidate.ball).any(|incident| {
            incident.is_cushion() && (level(incident.at) - level(candidate.target)).norm() < near
        });
        Ok(match outcome.balls[candidate.ball].pocket {
            _ if outcome.first_contact != Some(candidate.first()) => Attempt::Spoiled,
            Some(pocket) if pocket == candidate.pocket => Attempt::Potted,
            _ if hit_a_jaw => Attempt::Rattled,
            _ => Attempt::Spoiled,
        })
    }
}

enum Attempt {
    Potted,
    /// The jaws threw it out, so another part of the pocket may take it.
    Rattled,
    Spoiled,
}

impl Trial<'_> {
    /// The aim at which the last ball passes `mark` metres to the left of the target. The search starts with the
    /// stroke's aim, and a guess at the `slope`: the metres to the left for each radian.
    fn solve(
        &self,
        strike: Strike,
        slope: f64,
        mark: f64,
        precision: f64,
    ) -> Result<Option<f64>, Error> {
        let (mut aim, mut last) = (strike.aim, None::<(f64, f64)>);
        for _ in 0..MOST_TRIALS {
            let miss =
                self.miss(self.layout.raised(Strike { aim, ..strike }))?.map(|miss| miss - mark);
            let next = match (miss, last) {
                (Some(miss), _) if miss.abs() <= precision => return Ok(Some(aim)),
                (Some(miss), None) => aim - miss / slope,
                (Some(miss), Some((earlier, its_miss))) => {
                    aim - miss * (aim - earlier) / (miss - its_miss)
                }
                (None, Some((earlier, _))) => 0.5 * (aim + earlier),
                (None, None) => break,
            };
            last = miss.map(|miss| (aim, miss)).or(last);
            // No real shot is half a radian from its geometry.
            if !(-0.5..0.5).contains(&(next - strike.aim)) {
                break;
            }
            aim = next;
        }
        Ok(None)
    }

    /// How far to the left of the target the last ball passes, in metres, if every leg is completed.
    fn miss(&self, strike: Strike) -> Result<Option<f64>, Error> {
        let mut sim = self.start.clone();
        sim.strike(&self.start.balls()[0].id, strike)?;
        let last = sim.balls().len() - 1;
        let mut legs = self.legs;
        for _ in 0..MOST_EVENTS {
            let segment = sim.segments().of(last);
            let is_on_its_way = legs.is_empty() && sim.undelivered() == 0;
            if is_on_its_way && segment.state != MotionState::Airborne {
                return Ok(self.passing(&segment));
            }
            let Some(event) = sim.step()? else { break };
            let met = match (event.kind, event.ball, event.partner) {
                (EventKind::BallBall, Some(ball), Some(Partner::Ball(_))) => {
                    Leg::Ball(ball as usize)
                }
                (EventKind::Cushion | EventKind::Pocket, Some(ball), _) => {
                    Leg::Cushion(ball as usize)
                }
                _ => continue,
            };
            match legs {
                [] if is_on_its_way && met == Leg::Cushion(last) => {
                    return Ok(self.passing(&segment));
                }
                [next, rest @ ..] if *next == met => legs = rest,
                // A ball that should hit the next has gone past it, unless the two are on the same rail.
                [Leg::Ball(ball), ..] if met == Leg::Cushion(*ball) => {
                    let centre = |ball: usize| sim.segments().of(ball).position_at(sim.time());
                    if (centre(*ball) - centre(ball + 1)).norm() > 4.0 * sim.balls()[*ball].radius {
                        break;
                    }
                }
                _ => {}
            }
        }
        Ok(None)
    }

    /// How far to the left of the target a ball passes that follows this segment, and then goes straight on.
    fn passing(&self, segment: &Segment) -> Option<f64> {
        let speed = flat(segment.velocity).norm();
        let arrival = (self.target - flat(segment.position)).norm() / max(speed, f64::MIN_POSITIVE);
        let is_curving = segment.state == MotionState::Sliding;
        let span = if is_curving { min(arrival, segment.horizon - segment.start) } else { 0.0 };
        let direction = flat(segment.velocity + segment.acceleration * span).try_normalize(0.0)?;
        Some(direction.cross(&(flat(segment.position_at(segment.start + span)) - self.target)).z)
    }
}
