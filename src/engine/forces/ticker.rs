//! When the next tick is, and what the latest one left for it.

use std::collections::BTreeSet;

use serde::{Deserialize, Serialize};

use super::pass::Friction;
use crate::math::{Vec3, ZERO, finite, max};
use crate::model::{Ball, World};

/// The number of the next tick while there is none: nothing moves, and no force changes.
const PAUSED: u64 = u64::MAX;

/// Something that has happened to a ball since the latest tick, and changes the kick that it is due.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Upset {
    /// It rebounded from another ball, or from something fixed. The part of the kick that had built up by then
    /// rebounds too.
    Bounce { time: f64, ball: u32, other: Option<u32>, normal: Vec3, restitution: f64 },
    /// A command replaced its motion, and with it the part of the kick that had built up.
    Reset { time: f64, ball: u32 },
    /// Its segment was cut short, and so had gained less from zones than this `velocity` that they owed it.
    Owed { ball: u32, velocity: Vec3 },
}

/// What the choice of one step passes on to the next.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Pace {
    /// The length to try next, in seconds. Zero before the first.
    pub step: f64,
    /// When the present step was planned to end.
    pub end: f64,
    /// In a step of high order, the velocity that each ball's parabola lacks at its end. Otherwise empty.
    pub defects: Vec<Vec3>,
    /// What rounding has left out of each ball's position over steps of high order.
    pub residuals: Vec<Vec3>,
    /// The ball that held the step back.
    pub focus: u32,
    /// An impact that changes a velocity by more than this ends a Verlet step early. m/s.
    pub surprise: f64,
    /// Whether a command or an impact has just made the forces jump, which Verlet's kick must not take for a steady change.
    pub jumped: bool,
    /// The impacts in a step, on a running average.
    pub crowding: f64,
    /// In a world with formulas, the most that each ball's velocity has differed from its first. m/s.
    pub peaks: Vec<f64>,
}

/// The ticker's part of a checkpoint.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Ticker {
    /// Seconds between ticks, if the world has ticks and states their step.
    step: Option<f64>,
    /// The number of the next tick, where the step is stated.
    next: u64,
    /// The time of the next tick: infinite if there is none.
    pub time: f64,
    /// The time of the latest tick.
    pub last: f64,
    /// The speed past which no force accelerates a body.
    pub top_speed: f64,
    /// Each ball's pull, without the uniform field's. That of zones is in it only during a step of high order.
    /// Empty in a world without ticks.
    pub pulls: Vec<Vec3>,
    /// Each ball's friction at the latest tick. Empty in a world with neither bonds nor soft balls.
    pub friction: Vec<Friction>,
    /// In order of time.
    pub upsets: Vec<Upset>,
    /// Present if the world has ticks, and no stated step.
    pub pace: Option<Pace>,
    /// The bonds that have snapped.
    pub snapped: BTreeSet<u32>,
}

impl Ticker {
    /// With the first tick at time zero.
    pub fn new(world: &World) -> Self {
        let Some(field) = world.ticking() else {
            return Self { time: f64::INFINITY, top_speed: f64::INFINITY, ..Self::default() };
        };
        let step = field.fixed_step();
        let pace = step.is_none().then(Pace::default);
        Self { step, pace, top_speed: field.top_speed(), ..Self::default() }
    }

    /// One whose next tick is the first after `now`, or is at `now` if only `counted` have come.
    pub fn from_time(world: &World, now: f64, counted: u64) -> Self {
        let mut ticker = Self { last: now, ..Self::new(world) };
        match ticker.step {
            Some(step) if counted as f64 * step >= now => ticker.set_next(counted),
            Some(step) => ticker.set_next(((now / step) as u64).saturating_add(1)),
            None => ticker.interrupt(now),
        }
        ticker
    }

    /// Whether the world has ticks, even if they are paused.
    #[inline]
    pub fn ticks(&self) -> bool {
        self.step.is_some() || self.pace.is_some()
    }

    /// Whether the balls are in a step of high order, which holds only while nothing disturbs them.
    #[inline]
    pub fn is_planned(&self) -> bool {
        self.pace.as_ref().is_some_and(|pace| !pace.defects.is_empty())
    }

    /// Gives new balls no pull, up to this count of `balls`.
    pub fn resize(&mut self, balls: usize) {
        self.pulls.resize(if self.ticks() { balls } else { 0 }, ZERO);
    }

    #[inline]
    pub fn pull(&self, ball: usize) -> Option<Vec3> {
        self.pulls.get(ball).copied()
    }

    fn set_next(&mut self, number: u64) {
        let step = self.step.filter(|_| number != PAUSED);
        (self.next, self.time) = (number, step.map_or(f64::INFINITY, |step| number as f64 * step));
    }

    /// Takes the tick that is due, and moves on to the next if the step is stated. Returns the seconds over
    /// which it kicks. Verlet's method begins with a drift, so for the first tick that is none.
    pub fn advance(&mut self) -> f64 {
        let Some(step) = self.step else { return self.time - self.last };
        self.set_next(self.next + 1);
        if self.next == 1 { 0.0 } else { step }
    }

    pub fn pause(&mut self) {
        self.set_next(PAUSED);
    }

    /// Lets paused ticks go on after `now`.
    pub fn resume(&mut self, now: f64) {
        if let Some(step) = self.step.filter(|_| self.next == PAUSED) {
            // If it is so late that the clock cannot tell one tick from the next, that tick reports it.
            self.set_next(((now / step) as u64).min(1 << 60) + 1);
            self.time = max(self.time, now);
        }
    }

    /// Ends the present step early, at `time`, unless the step is stated.
    pub fn interrupt(&mut self, time: f64) {
        if self.pace.is_some() {
            self.last = if self.time == f64::INFINITY { time } else { self.last };
            (self.next, self.time) = (0, time);
        }
    }

    #[inline]
    pub fn note(&mut self, upset: Upset) {
        if self.time < f64::INFINITY {
            self.upsets.push(upset);
        }
    }

    /// Fills `kicks` from `whole`, which gives the kick of a ball that nothing has upset. The share of that
    /// which had built up by some time is `share` of it.
    ///
    /// A kick makes up for the change of force that a parabola ignores. Were a bounce left out of that, each
    /// would err in energy with the same sign, and the total would drift.
    pub fn find_kicks(
        &mut self,
        balls: &[Ball],
        whole: impl Fn(&Self, usize) -> Vec3,
        share: impl Fn(f64) -> f64,
        kicks: &mut Vec<Vec3>,
    ) {
        kicks.clear();
        kicks.extend((0..balls.len()).map(|ball| whole(self, ball)));
        for &upset in &self.upsets {
            let so_far = |ball: u32, time: f64| {
                kicks[ball as usize] - whole(self, ball as usize) * (1.0 - share(time))
            };
            let changes = match upset {
                Upset::Owed { ball, velocity } => [Some((ball, velocity)), None],
                Upset::Reset { time, ball } => [Some((ball, -so_far(ball, time))), None],
                Upset::Bounce { time, ball, other, normal, restitution } => {
                    let (a, b) = (so_far(ball, time), other.map_or(ZERO, |b| so_far(b, time)));
                    let inv_mass = |ball: u32| 1.0 / balls[ball as usize].inertial_mass();
                    let impulse = -(1.0 + restitution) * (a - b).dot(&normal)
                        / (inv_mass(ball) + other.map_or(0.0, inv_mass));
                    let push = |ball, impulse: f64| (ball, normal * impulse * inv_mass(ball));
                    [Some(push(ball, impulse)), other.map(|other| push(other, -impulse))]
                }
            };
            changes.into_iter().flatten().for_each(|(ball, change)| kicks[ball as usize] += change);
        }
        self.upsets.clear();
    }

    /// Gives the `survivor` of a merger the mean pull of its parts, each of which has a share of the mass. Their pulls
    /// on each other cancel in that. A bounce that came before is forgotten, as it was between other masses.
    pub fn merge(&mut self, survivor: usize, shares: &[(usize, f64)]) {
        let defects = self.pace.as_mut().map(|pace| &mut pace.defects);
        for each in
            defects.into_iter().chain([&mut self.pulls]).filter(|each| survivor < each.len())
        {
            each[survivor] = shares
                .iter()
                .map(|&(ball, share)| each.get(ball).copied().unwrap_or_default() * share)
                .sum();
        }
        let is_part = |ball: u32| shares.iter().any(|part| part.0 == ball as usize);
        self.upsets.retain(|upset| !matches!(*upset, Upset::Bounce { ball, other, .. } if is_part(ball) || other.is_some_and(is_part)));
    }

    /// Whether one from a checkpoint suits a world with so many `balls`, at time `now`.
    pub fn suits(&self, world: &World, balls: usize, now: f64) -> bool {
        let fresh = Self::new(world);
        let known = |upset: &Upset| match *upset {
            Upset::Bounce { ball, other, .. } => ball.max(other.unwrap_or(0)) < balls as u32,
            Upset::Reset { ball, .. } | Upset::Owed { ball, .. } => ball < balls as u32,
        };
        let paced =
            |pace: &Pace| (0.0..=f64::MAX).contains(&pace.step) && pace.defects.len() <= balls;
        (self.step, self.top_speed, self.ticks()) == (fresh.step, fresh.top_speed, fresh.ticks())
            && self.pace.is_some() == fresh.pace.is_some()
            && self.pulls.len() == if self.ticks() { balls } else { 0 }
            && self.pulls.iter().copied().all(finite)
            && (self.last <= now && now <= self.time)
            && (self.time == f64::INFINITY || (self.ticks() && self.next < PAUSED / 2))
            && self.upsets.iter().all(known)
            && self.pace.as_ref().is_none_or(paced)
    }
}
