//! What the engine reports, one event at a time.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::physics::named;

named! {
    /// What kind of thing happened.
    EventKind {
        /// A contact between two balls took an impulse.
        BallBall = "ball_ball",
        /// A contact with a cushion, a wall or an obstacle took an impulse.
        Cushion = "cushion",
        /// A ball passed from one motion state to the next.
        Transition = "transition",
        /// A ball landed on the slate, or was driven into it.
        Slate = "slate",
        /// The cue struck a ball.
        Strike = "strike",
        /// The cue struck a ball beyond its miscue limit, and the tip slipped.
        Miscue = "miscue",
        /// A ball dropped into a pocket.
        Pocket = "pocket",
        /// A ball left the table over a rail, or came to rest on one.
        OffTable = "off_table",
        /// An island of lasting contacts took a step, or let its balls go.
        Held = "held",
        /// A calm island went to sleep.
        Sleep = "sleep",
        /// Two surfaces touched and no impulse was needed.
        Graze = "graze",
        /// Balls were moved apart, by less than the contact tolerance.
        Nudge = "nudge",
        /// A solver ran out of budget, and its balls lost their relative motion.
        Jam = "jam",
        /// A command other than a strike took effect.
        Command = "command",
        /// A scheduled command could not take effect, and changed nothing.
        Refused = "refused",
        /// The fields were worked out afresh, and the balls took their kicks.
        Tick = "tick",
        /// A ball was brought back into the periodic box, or to the far side of a periodic zone. Its
        /// motion goes on as before.
        Wrap = "wrap",
        /// A ball was removed at a tick, for being beyond the cull radius.
        Cull = "cull",
        /// A ball's centre entered a zone.
        Enter = "enter",
        /// A ball's centre left a zone.
        Leave = "leave",
        /// A ball was turned back into a periodic zone, as there was no room at the far side.
        Blocked = "blocked",
        /// A zone removed a ball.
        Annihilate = "annihilate",
        /// A bond broke.
        Snap = "snap",
        /// A ball was removed, and fragments took its place.
        Shatter = "shatter",
        /// A ball took in its partner, which was removed.
        Merge = "merge",
        /// A moving wall stopped, as it would have crushed what it pushes. With no partner, all growth stopped, as the
        /// balls had jammed.
        Stall = "stall",
        /// The thermostat gave a ball a new velocity.
        Thermostat = "thermostat",
    }
}

/// What a ball touched.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Partner {
    /// The ball with this index.
    Ball(u32),
    /// The table's rail with this index.
    Rail(u32),
    /// The bed of the table.
    Slate,
    /// The table's pocket with this index.
    Pocket(u32),
    /// A piece of an obstacle, or a side of a box in three dimensions. [`World::obstacle_of`](super::World::obstacle_of) says which obstacle.
    Edge(u32),
    /// The zone with this index.
    Zone(u32),
    /// The bond with this index.
    Bond(u32),
}

impl Partner {
    /// What kind of thing it is, and its index among those.
    pub(crate) fn parts(self) -> (&'static str, Option<u32>) {
        match self {
            Self::Ball(index) => ("ball", Some(index)),
            Self::Rail(index) => ("rail", Some(index)),
            Self::Slate => ("slate", None),
            Self::Pocket(index) => ("pocket", Some(index)),
            Self::Edge(index) => ("edge", Some(index)),
            Self::Zone(index) => ("zone", Some(index)),
            Self::Bond(index) => ("bond", Some(index)),
        }
    }
}

named! {
    /// The hardest method that resolving an event needed.
    Solver {
        /// There were no contacts to solve.
        None = "none",
        /// The impact law of a single contact.
        Lone = "lone",
        /// Gauss-Seidel sweeps.
        Sweeps = "sweeps",
        /// An active-set solution, exact to rounding.
        Exact = "exact",
        /// Hertz's springs, followed through an impact that several contacts shared.
        Hertz = "hertz",
/// The impacts that a pile was about to take, each by its own law, at the instant of the first.
Volley = "volley",
    }
}

named! {
    /// How far the pair rate limiter had stepped in.
    Tier {
        /// Not at all.
        Normal = "normal",
        /// The pair had bounced so often that the impact was fully inelastic.
        Inelastic = "inelastic",
        /// The pair is held until its window ends.
        Held = "held",
    }
}

impl Tier {
    /// The tier of a pair that has had this many lossy impacts in a row, and barely parted between them.
    #[inline]
    pub(crate) fn after(impacts: u32) -> Self {
        match impacts {
            0..=30 => Self::Normal,
            31..=60 => Self::Inelastic,
            _ => Self::Held,
        }
    }
}

/// One thing that happened.
///
/// Several contacts can take impulses in one *resolution*. Each gets an event, all with the same
/// time. The balls change with the first of them, and `remaining` counts down to the last.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Event {
    /// Seconds.
    pub time: f64,
    /// What happened.
    pub kind: EventKind,
    /// The index of the ball, or the lowest index of several. A command may have none.
    pub ball: Option<u32>,
    /// What the ball touched. A held step names a rail, an edge or a pinned ball, if its island
    /// touches one.
    pub partner: Option<Partner>,
    /// The impulse along the contact's normal, in N·s.
    pub impulse: f64,
    /// The energy that a nudge added by lifting balls, in joules.
    pub nudge_energy: f64,
    /// How many more events belong to this resolution.
    pub remaining: u32,
    /// How many contacts were solved together.
    pub contacts: u32,
    /// How many rounds of impacts, steps of a shared impact, or sweeps of a held step, that took.
    pub sweeps: u32,
    /// The method used.
    pub solver: Solver,
    /// The rate limiter's tier for this contact.
    pub tier: Tier,
}

impl Event {
    /// An event that involves no contact.
    pub(crate) fn new(time: f64, kind: EventKind, ball: Option<u32>) -> Self {
        Self {
            time,
            kind,
            ball,
            partner: None,
            impulse: 0.0,
            nudge_energy: 0.0,
            remaining: 0,
            contacts: 0,
            sweeps: 0,
            solver: Solver::None,
            tier: Tier::Normal,
        }
    }

    /// The indices of the balls that the event names.
    pub fn balls(&self) -> impl Iterator<Item = usize> + use<> {
        let other = match self.partner {
            Some(Partner::Ball(index)) => Some(index),
            _ => None,
        };
        self.ball.into_iter().chain(other).map(|index| index as usize)
    }
}

/// How many events of each kind have happened.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(from = "BTreeMap<EventKind, u64>", into = "BTreeMap<EventKind, u64>")]
pub struct Counts([u64; EventKind::ALL.len()]);

impl From<BTreeMap<EventKind, u64>> for Counts {
    fn from(counts: BTreeMap<EventKind, u64>) -> Self {
        Self(std::array::from_fn(|kind| counts.get(&EventKind::ALL[kind]).copied().unwrap_or(0)))
    }
}

impl From<Counts> for BTreeMap<EventKind, u64> {
    fn from(counts: Counts) -> Self {
        EventKind::ALL.iter().copied().zip(counts.0).collect()
    }
}

impl Counts {
    /// The number of events of one kind.
    pub fn of(&self, kind: EventKind) -> u64 {
        self.0[kind as usize]
    }

    /// The number of events of all kinds.
    pub fn total(&self) -> u64 {
        self.0.iter().sum()
    }

    pub(crate) fn add(&mut self, kind: EventKind, count: u64) {
        self.0[kind as usize] += count;
    }
}
