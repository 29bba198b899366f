//! What is due next for each ball.
//!
//! A ball keeps only its earliest prediction. When a ball begins a segment it is
//! predicted against all its neighbours. Their entries about it go stale, and are made again when they
//! reach the top. So one of a pair's two entries is never later than their contact.

use std::hint::select_unpredictable;

use super::islands::Islands;
use super::predict::Prediction;
use super::prefetch::{self, Prefetcher};
use super::queue::{Due, Key, Queue};
use super::scene::Scene;
use crate::model::Partner;

/// A grid that offers a ball more neighbours than this, on the whole, no longer fits where the balls are.
const CROWDED: u64 = 40;

/// A grid in which a segment takes more crossings than this, on the whole, is too fine.
const CROSSINGS: u64 = 32;

/// A grid is given up after this many crossings that each come as soon as the clock allows. Rounding then
/// hides where a ball is.
const CRAWL: u32 = 100_000;

/// The schedule is made afresh long before its epochs overflow.
const LAST_EPOCH: u32 = u32::MAX / 2;

/// How many segments had been begun, by all balls, when a ball began its own and when it was last predicted.
#[derive(Clone, Copy, Debug, Default)]
struct Epochs {
    begun: u32,
    predicted: u32,
}

#[derive(Clone, Debug, Default)]
pub struct Schedule {
    queue: Queue,
    epochs: Vec<Epochs>,
    epoch: u32,
    prefetcher: Prefetcher,
    /// How far cell crossings have been carried out. That can be beyond the scene's clock.
    pub looked_ahead: f64,
    crawled: u32,
    /// The crossings so far, less [`CROSSINGS`] for each segment begun.
    debt: u64,
    /// The neighbours looked at and the predictions made since the last review, and how many neighbours
    /// the next one waits for.
    visits: u64,
    predictions: u64,
    review_at: u64,
}

impl Schedule {
    pub fn rebuild(&mut self, scene: &Scene, islands: &Islands) {
        let count = scene.balls.len();
        *self = Self { looked_ahead: scene.now, ..Self::default() };
        (self.queue, self.epochs) = (Queue::new(count), vec![Epochs::default(); count]);
        (0..count)
            .for_each(|ball| self.enter(scene, ball, scene.predict(islands, ball, scene.now)));
        self.review_at = 16 * self.visits + 4 * CROWDED * count as u64;
    }

    /// Whether [`Schedule::has_outgrown`] has work to do. That comes so seldom that laying the grid out
    /// again never costs more than a small share of the work since the last time.
    #[inline]
    pub fn needs_review(&self) -> bool {
        self.visits > self.review_at || self.epoch > LAST_EPOCH
    }

    /// Whether the grid should be laid out again.
    #[inline]
    pub fn has_outgrown(&mut self, scene: &Scene) -> bool {
        if !self.needs_review() {
            return false;
        }
        let crowded =
            std::mem::take(&mut self.visits) > CROWDED * std::mem::take(&mut self.predictions);
        self.epoch > LAST_EPOCH || scene.needs_indexing(crowded)
    }

    /// Predicts again for balls that have begun segments.
    #[inline]
    pub fn renew(&mut self, scene: &mut Scene, islands: &Islands, started: &[u32]) {
        for &ball in started {
            self.outdate(ball as usize);
            scene.reindex(ball as usize, scene.now);
        }
        for &ball in started {
            self.enter(scene, ball as usize, scene.predict(islands, ball as usize, scene.now));
        }
    }

    /// Notes that a ball has begun a segment.
    #[inline]
    pub fn outdate(&mut self, ball: usize) {
        self.debt = self.debt.saturating_sub(CROSSINGS);
        self.epoch += 1;
        self.epochs[ball].begun = self.epoch;
    }

    /// Replaces a ball's entry.
    #[inline]
    pub fn enter(&mut self, scene: &Scene, ball: usize, Prediction { key, visits }: Prediction) {
        (self.visits, self.predictions) = (self.visits + visits, self.predictions + 1);
        self.epochs[ball].predicted = self.epoch;
        let soon = self.queue.set(ball, key);
        if scene.segments.lines().len() >= prefetch::LEAST
            && let Some(soon) = soon
        {
            self.fetch(scene, soon);
        }
    }

    #[inline(never)]
    fn fetch(&mut self, scene: &Scene, soon: Key) {
        let (ball, other) = soon.ids();
        let pair = [ball, select_unpredictable(soon.is_meeting(), other as usize, ball)];
        for ball in pair {
            self.queue.fetch(ball);
            prefetch_index::prefetch_index(&self.epochs, ball);
        }
        self.prefetcher.advance(scene, pair);
    }

    /// The earliest thing due no later than `limit`, and its ball: of a pair, the lower one that is not pinned.
    #[inline]
    pub fn next(
        &mut self,
        scene: &mut Scene,
        islands: &Islands,
        limit: f64,
    ) -> Option<(f64, usize, Due)> {
        loop {
            let key = self.queue.first();
            let (time, (ball, other)) = (key.time(), key.ids());
            if time > limit {
                return None;
            }
            if key.is_meeting() {
                if !self.is_stale(key) {
                    let [first, second] = scene.in_order(ball, other as usize);
                    return Some((time, first, Due::Contact(Partner::Ball(second as u32))));
                }
            } else if let Some(due) = key.due() {
                return Some((time, ball, due));
            } else if self.is_wasteful() && scene.coarsen(self.crawled > CRAWL) {
                self.rebuild(scene, islands);
                continue;
            } else {
                self.debt = if self.is_wasteful() { 0 } else { self.debt + 1 };
                self.crawled += u32::from(time == self.looked_ahead.next_up());
                self.looked_ahead = time;
                scene.reindex(ball, time);
            }
            self.enter(scene, ball, scene.predict(islands, ball, time));
        }
    }

    /// Each entry, and whether it is stale.
    #[cfg(feature = "inspector")]
    pub fn entries(&self) -> impl Iterator<Item = (Key, bool)> {
        self.queue.keys().map(|key| (key, key.is_meeting() && self.is_stale(key)))
    }

    #[inline]
    fn is_wasteful(&self) -> bool {
        self.crawled > CRAWL || self.debt > CROSSINGS * self.epochs.len() as u64
    }

    /// Whether the partner in a meeting has begun a segment since that was predicted.
    #[inline]
    fn is_stale(&self, meeting: Key) -> bool {
        let (ball, other) = meeting.ids();
        self.epochs[other as usize].begun > self.epochs[ball].predicted
    }
}
