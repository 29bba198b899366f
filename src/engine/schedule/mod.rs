//! The schedule: what is due next for each ball.
//!
//! A ball keeps only its earliest prediction. When a ball begins a segment it is predicted against all its
//! neighbours. Their entries about it go *stale*, and are made again when they reach the top of the queue. So
//! one of a pair's two entries is never later than their contact.

mod key;
pub mod lines;
#[cfg(feature = "window")]
pub mod pending;
mod predict;
mod queue;

use std::hint::select_unpredictable;

use super::Counters;
use super::broad::BroadPhase;
use super::broad::prefetch::{self, Prefetcher};
use super::state::State;
use crate::model::Partner;
pub use key::Due;
use key::Key;
use predict::{Prediction, ends_with_tick, predict};
use queue::Queue;

/// A grid that offers a ball more neighbours than this, on the whole, no longer fits where the balls are.
const CROWDED: u64 = 40;

/// A grid in which a segment takes more crossings than this, on the whole, is too fine.
const CROSSINGS: u64 = 32;

/// A new anchor in neighbour lists counts as this many crossings.
const ANCHORING: u64 = 32;

/// A grid is given up after this many crossings that each come as soon as the clock allows. Rounding then
/// hides where a ball is.
const CRAWL: u32 = 100_000;

/// The schedule is made afresh long before its epochs overflow.
const LAST_EPOCH: u32 = u32::MAX / 2;

/// A prediction whose time has come.
#[derive(Clone, Copy, Debug)]
pub struct Predicted {
    pub time: f64,
    /// Of a pair, the lower one that is not pinned.
    pub ball: usize,
    pub due: Due,
}

/// An *epoch* counts the segments that all balls have begun. These are the epochs at which one ball began its
/// own, and at which it was last predicted.
#[derive(Clone, Copy, Debug, Default)]
struct Epochs {
    begun: u32,
    predicted: u32,
}

/// How well the grid suits the balls.
#[derive(Clone, Copy, Debug, Default)]
struct GridFit {
    /// Crossings that came as soon as the clock allows.
    crawled: u32,
    /// The crossings so far, less [`CROSSINGS`] for each segment begun.
    excess_crossings: u64,
    /// The neighbours looked at since the last review, and how many the next one waits for.
    visits: u64,
    review_at: u64,
    /// The count of predictions at the last review.
    reviewed: u64,
}

#[derive(Clone, Debug, Default)]
pub struct Schedule {
    queue: Queue,
    epochs: Vec<Epochs>,
    epoch: u32,
    prefetcher: Prefetcher,
    fit: GridFit,
    /// How far cell crossings have been carried out. That can be beyond the clock.
    pub looked_ahead: f64,
    /// Its own work since the run began.
    pub counters: Counters,
}

impl Schedule {
    /// Predicts afresh for every ball.
    pub fn rebuild(&mut self, state: &State, broad: &BroadPhase) {
        let (count, now) = (state.bodies.count(), state.bodies.now);
        *self = Self { looked_ahead: now, counters: self.counters, ..Self::default() };
        self.fit.reviewed = self.counters.predictions;
        (self.queue, self.epochs) = (Queue::new(count), vec![Epochs::default(); count]);
        (0..count)
            .for_each(|ball| self.enter(state, broad, ball, predict(state, broad, ball, now)));
        self.fit.review_at = 16 * self.fit.visits + 4 * CROWDED * count as u64;
    }

    /// Gives entries to the balls that have been added, of this `count` in all. None is due until it is predicted.
    pub fn make_room(&mut self, count: usize) {
        self.queue.make_room(count);
        self.epochs.resize(count, Epochs::default());
    }

    /// The earliest thing that is due, if that is no later than `limit`. Stale entries and crossings of cells
    /// are dealt with on the way. The entry stays in the queue until its ball is predicted again.
    #[inline]
    pub fn next(
        &mut self,
        state: &mut State,
        broad: &mut BroadPhase,
        limit: f64,
    ) -> Option<Predicted> {
        loop {
            let key = self.queue.first();
            let (time, (ball, other)) = (key.time(), key.ids());
            if time > limit {
                return None;
            }
            if key.is_meeting() {
                if !self.is_stale(key) {
                    let [ball, other] = state.bodies.in_order(ball, other as usize);
                    return Some(Predicted {
                        time,
                        ball,
                        due: Due::Contact(Partner::Ball(other as u32)),
                    });
                }
                self.counters.stale_entries += 1;
            } else if let Some(due) = key.due() {
                // A tick that has been brought forward renews the segments that end with it, as any tick does.
                if due != Due::Horizon || !ends_with_tick(state, &state.bodies.segment(ball)) {
                    return Some(Predicted { time, ball, due });
                }
            } else if self.crosses_too_often() && self.coarsen(state, broad) {
                continue;
            } else {
                self.fit.excess_crossings += if broad.neighbours.is_some() { ANCHORING } else { 1 };
                self.fit.crawled += u32::from(time == self.looked_ahead.next_up());
                self.counters.cell_crossings += 1;
                self.looked_ahead = time;
                broad.update(&state.bodies, ball, time);
            }
            self.enter(state, broad, ball, predict(state, broad, ball, time));
        }
    }

    /// Predicts again for the balls that have `restarted` on new segments.
    #[inline]
    pub fn repredict(&mut self, state: &State, broad: &mut BroadPhase, restarted: &[u32]) {
        let now = state.bodies.now;
        for &ball in restarted {
            self.outdate(ball as usize);
            broad.update(&state.bodies, ball as usize, now);
        }
        for &ball in restarted {
            self.enter(state, broad, ball as usize, predict(state, broad, ball as usize, now));
        }
    }

    /// Makes other balls' entries about this one stale, as it has begun a segment.
    #[inline]
    pub fn outdate(&mut self, ball: usize) {
        self.fit.excess_crossings = self.fit.excess_crossings.saturating_sub(CROSSINGS);
        self.epoch += 1;
        self.epochs[ball].begun = self.epoch;
    }

    /// Replaces a ball's entry.
    #[inline]
    pub fn enter(
        &mut self,
        state: &State,
        broad: &BroadPhase,
        ball: usize,
        prediction: Prediction,
    ) {
        self.fit.visits += prediction.visits;
        self.counters.predictions += 1;
        self.epochs[ball].predicted = self.epoch;
        let soon = self.queue.set(ball, prediction.key);
        if state.bodies.segments.lines().len() >= prefetch::LEAST
            && let Some(soon) = soon
        {
            self.prefetch(state, broad, soon);
        }
    }

    #[inline(never)]
    fn prefetch(&mut self, state: &State, broad: &BroadPhase, soon: Key) {
        let (ball, other) = soon.ids();
        let pair = [ball, select_unpredictable(soon.is_meeting(), other as usize, ball)];
        for ball in pair {
            self.queue.fetch(ball);
            prefetch_index::prefetch_index(&self.epochs, ball);
        }
        self.prefetcher.advance(broad, state.bodies.segments.lines(), pair);
    }

    /// Whether the partner in a meeting has begun a segment since that was predicted.
    #[inline]
    fn is_stale(&self, meeting: Key) -> bool {
        let (ball, other) = meeting.ids();
        self.epochs[other as usize].begun > self.epochs[ball].predicted
    }

    /// Whether [`Schedule::has_outgrown`] has work to do. That comes so seldom that laying the grid out
    /// again never costs more than a small share of the work since the last time.
    #[inline]
    pub fn needs_review(&self) -> bool {
        self.fit.visits > self.fit.review_at || self.epoch > LAST_EPOCH
    }

    /// Whether the grid should be laid out again.
    #[inline]
    pub fn has_outgrown(&mut self, state: &State, broad: &BroadPhase) -> bool {
        if !self.needs_review() {
            return false;
        }
        let crowded = self.fit.visits > CROWDED * (self.counters.predictions - self.fit.reviewed);
        (self.fit.visits, self.fit.reviewed) = (0, self.counters.predictions);
        self.epoch > LAST_EPOCH || broad.is_outgrown(&state.bodies, crowded)
    }

    #[inline]
    fn crosses_too_often(&self) -> bool {
        self.fit.crawled > CRAWL || self.fit.excess_crossings > CROSSINGS * self.epochs.len() as u64
    }

    /// Starts again on larger cells, or on none if the crossings crawl. Returns `false` if the cells are as
    /// large as they can be.
    #[cold]
    fn coarsen(&mut self, state: &mut State, broad: &mut BroadPhase) -> bool {
        if self.fit.crawled > CRAWL {
            broad.abandon_grid();
        } else if !broad.coarsen() {
            self.fit.excess_crossings = 0;
            return false;
        }
        broad.rebuild(&state.world, &mut state.bodies);
        self.rebuild(state, broad);
        true
    }
}
