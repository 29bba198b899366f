//! Islands: the groups of balls that lasting contacts join, and the forces in those contacts.

use crate::model::Partner;
use crate::solver::contact::Load;
use crate::solver::held::SleepTimer;
use crate::solver::tuning::PILE_BALLS;

const NONE: u32 = u32::MAX;

/// A contact that an island's current step keeps open. Of two free balls, `ball` is the lower.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Link {
    pub ball: u32,
    pub partner: Partner,
    /// The force in the current step, which is the first guess for the next.
    pub force: Load,
}

/// Balls that take their steps together.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Island {
    /// Ascending.
    pub balls: Vec<u32>,
    /// Ascending by ball and partner.
    pub links: Vec<Link>,
    /// The length to try for the next step.
    pub step: f64,
    pub sleep: SleepTimer,
}

/// Every island. Those that dissolve keep their buffers for the next to form.
#[derive(Clone, Debug)]
pub struct Islands {
    slots: Vec<Island>,
    unused: Vec<u32>,
    /// Islands being solved again. They stay readable until [`Islands::free_retired`].
    retired: Vec<u32>,
    /// For each ball.
    seats: Vec<Seat>,
}

/// The slot of a ball's island, and where among that one's links the ball's own begin.
#[derive(Clone, Copy, Debug)]
struct Seat {
    slot: u32,
    first_link: u32,
}

impl Islands {
    /// No islands, with room for those that a handful of balls will form.
    pub fn new(capacity: usize) -> Self {
        let ready_made: u32 = if capacity == 0 { 0 } else { 4 };
        let ready = |_| Island {
            balls: Vec::with_capacity(capacity),
            links: Vec::with_capacity(4 * capacity),
            ..Island::default()
        };
        Self {
            slots: (0..ready_made).map(ready).collect(),
            unused: (0..ready_made).collect(),
            retired: Vec::with_capacity(ready_made as usize),
            seats: Vec::new(),
        }
    }

    pub fn resize(&mut self, balls: usize) {
        self.seats.resize(balls, Seat { slot: NONE, first_link: 0 });
    }

    #[inline]
    pub fn of(&self, ball: usize) -> Option<&Island> {
        self.slots.get(self.seats[ball].slot as usize)
    }

    pub fn is_empty(&self) -> bool {
        self.unused.len() == self.slots.len()
    }

    /// The link between a ball and `partner`, in either order.
    #[inline]
    pub fn link(&self, ball: usize, partner: Partner) -> Option<&Link> {
        let pair = match partner {
            // A pinned ball is in no island, and is always the partner.
            Partner::Ball(other)
                if (other as usize) < ball && self.seats[other as usize].slot != NONE =>
            {
                (other, Partner::Ball(ball as u32))
            }
            _ => (ball as u32, partner),
        };
        let (island, lower) = (self.of(ball)?, pair.0 as usize);
        let links = island.links.get(self.seats[lower].first_link as usize..)?;
        links.iter().take_while(|link| link.ball == pair.0).find(|link| link.partner == pair.1)
    }

    #[inline]
    pub fn holds(&self, ball: usize, partner: Partner) -> bool {
        self.link(ball, partner).is_some()
    }

    /// Whether a ball belongs to an island that is large enough to be a pile.
    #[inline]
    pub fn is_in_large(&self, ball: usize) -> bool {
        self.of(ball).is_some_and(|island| island.balls.len() > PILE_BALLS)
    }

    /// Marks a ball's island for replacement. Returns its balls, the first time.
    pub fn retire(&mut self, ball: usize) -> &[u32] {
        let slot = self.seats[ball].slot;
        if slot == NONE || self.retired.contains(&slot) {
            return &[];
        }
        self.retired.push(slot);
        &self.slots[slot as usize].balls
    }

    /// The balls of each island that is being replaced.
    pub fn retired(&self) -> impl Iterator<Item = &[u32]> {
        self.retired.iter().map(|&slot| &self.slots[slot as usize].balls[..])
    }

    /// Takes a ball out of its retired island.
    pub fn release(&mut self, ball: usize) {
        self.seats[ball].slot = NONE;
    }

    /// Forms an island.
    pub fn form(
        &mut self,
        balls: impl Iterator<Item = u32>,
        links: impl Iterator<Item = Link>,
        step: f64,
        sleep: SleepTimer,
    ) {
        let slot = self.unused.pop().unwrap_or_else(|| {
            self.slots.push(Island::default());
            self.slots.len() as u32 - 1
        });
        let island = &mut self.slots[slot as usize];
        island.balls.extend(balls);
        island.balls.sort_unstable();
        island.links.extend(links);
        island.links.sort_unstable_by_key(|link| (link.ball, link.partner));
        (island.step, island.sleep) = (step, sleep);
        island.balls.iter().for_each(|&ball| self.seats[ball as usize].slot = slot);

        for (place, link) in island.links.iter().enumerate().rev() {
            self.seats[link.ball as usize].first_link = place as u32;
        }
    }

    /// Frees the retired islands, all of whose balls have been released or have joined new ones.
    pub fn free_retired(&mut self) {
        for slot in self.retired.drain(..) {
            self.slots[slot as usize].balls.clear();
            self.slots[slot as usize].links.clear();
            self.unused.push(slot);
        }
    }

    /// Every island, in order of its lowest ball.
    pub fn save(&self) -> Vec<Island> {
        let mut islands: Vec<Island> =
            self.slots.iter().filter(|island| !island.balls.is_empty()).cloned().collect();
        islands.sort_unstable_by_key(|island| island.balls[0]);
        islands
    }
}
