//! A resolution: all that happens together at one instant. It is a resolver's only output, beside the new
//! segments themselves.

use super::Capacity;
use crate::model::{Command, Event, EventKind, Partner, Supply};
use crate::solver::tuning::{STALL_LIMIT, STALL_LIMIT_PER_BALL};

/// How far a resolution has left the broad phase behind, beyond new velocities.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Disruption {
    None,
    /// A restarted ball may have jumped to another place.
    BallsMoved,
    /// Balls have been added, or their properties have changed.
    BallsChanged,
    /// A wall has changed its motion, or growth has stalled.
    Everything,
}

/// A set of balls that is quick to add to and to empty.
#[derive(Clone, Debug)]
pub struct DirtySet {
    /// Ascending once the resolution is closed.
    pub balls: Vec<u32>,
    /// For each ball, while the resolution is open.
    is_member: Vec<bool>,
}

impl DirtySet {
    /// Returns whether the ball is new to the set.
    #[inline]
    pub fn insert(&mut self, ball: usize) -> bool {
        let is_new = !std::mem::replace(&mut self.is_member[ball], true);
        if is_new {
            self.balls.push(ball as u32);
        }
        is_new
    }

    #[inline]
    pub fn contains(&self, ball: usize) -> bool {
        self.is_member[ball]
    }
}

/// One is kept and used again, so that its lists need no allocating.
#[derive(Clone, Debug)]
pub struct Resolution {
    pub time: f64,
    /// How many resolutions came before it at this same time.
    pub repeats: u64,
    pub events: Vec<Event>,
    /// How many of `events` have been handed out.
    pub delivered: usize,
    /// The balls that began segments, and so must be predicted again.
    pub restarted: DirtySet,
    /// Balls whose lasting contacts must be solved before the resolution is over.
    pub to_hold: Vec<u32>,
    /// Each ball's loss in the held step that has just ended, in joules, until its island shares it out.
    pub pending_heat: Vec<f64>,
    pub disruption: Disruption,
    /// The energy that walls, heat and growth have given, and will through the held steps that it begins.
    pub supplies: Vec<Supply>,
    /// Each wall that must stall before it is over, with a ball that it would crush. No wall stands for growth.
    pub to_stall: Vec<(usize, Option<Partner>)>,
    /// The largest change of velocity that an impact has made, in a world with ticks.
    pub jolt: f64,
    /// Whether it is a volley on a pile, whose next step must stop what that has left closing.
    pub is_volley: bool,
    /// The command behind it, and why that was refused.
    pub command: Option<Command>,
    pub refusal: Option<String>,
}

impl Resolution {
    /// An empty one at time zero, for this many balls.
    pub fn new(count: usize) -> Self {
        let Capacity { balls, together } = Capacity::new(count);
        Self {
            time: 0.0,
            repeats: 0,
            events: Vec::with_capacity(4 * balls + 2),
            delivered: 0,
            restarted: DirtySet { balls: Vec::with_capacity(balls), is_member: vec![false; count] },
            to_hold: Vec::with_capacity(6 * together),
            pending_heat: Vec::new(),
            supplies: Vec::new(),
            to_stall: Vec::new(),
            disruption: Disruption::None,
            jolt: 0.0,
            is_volley: false,
            command: None,
            refusal: None,
        }
    }

    /// Forgets the last resolution, and opens one at `time`.
    #[inline]
    pub fn open(&mut self, time: f64) {
        debug_assert!(time >= self.time, "time never runs backwards");
        self.repeats = if time > self.time { 0 } else { self.repeats + 1 };
        self.events.clear();
        self.supplies.clear();
        self.restarted.balls.clear();
        (self.time, self.delivered, self.disruption, self.jolt) = (time, 0, Disruption::None, 0.0);
        self.is_volley = false;
        if self.command.is_some() {
            (self.command, self.refusal) = (None, None);
        }
    }

    /// Notes that balls have been added or changed, so that there are now `count`.
    pub fn change_balls(&mut self, count: usize) {
        self.disruption = self.disruption.max(Disruption::BallsChanged);
        self.restarted.is_member.resize(count, false);
    }

    /// After this many `repeats` in a world of so many `balls`, those involved are jammed.
    pub fn stall_limit(balls: usize) -> u64 {
        STALL_LIMIT + STALL_LIMIT_PER_BALL * balls as u64
    }

    /// Adds an event about one ball, for the caller to fill in.
    #[inline]
    pub fn note(&mut self, kind: EventKind, ball: usize) -> &mut Event {
        let place = self.events.len();
        self.events.push(Event::new(self.time, kind, Some(ball as u32)));
        &mut self.events[place]
    }

    /// Readies the events to be handed out.
    #[inline]
    pub fn close(&mut self) {
        debug_assert!(self.to_hold.is_empty(), "every lasting contact is solved");
        let DirtySet { balls, is_member } = &mut self.restarted;
        balls.sort_unstable();
        balls.iter().for_each(|&ball| is_member[ball as usize] = false);
        if self.events.is_empty() {
            // Only an island whose contacts have all opened leaves nothing else to say.
            self.events.push(Event::new(self.time, EventKind::Held, balls.first().copied()));
        }
        for (remaining, event) in (0..).zip(self.events.iter_mut().rev()) {
            event.remaining = remaining;
        }
    }

    #[inline]
    pub fn undelivered(&self) -> usize {
        self.events.len() - self.delivered
    }
}
