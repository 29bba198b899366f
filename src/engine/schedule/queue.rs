//! The event queue: a min-heap with one entry per ball, laid out as a tournament.
//!
//! Each ball has a leaf of its own, and each node holds the least of its four children. A change replays
//! the one way to the root, which takes no branch that a processor could guess wrong.

use super::key::Key;

/// Four siblings, in one cache line.
#[derive(Clone, Copy, Debug)]
#[repr(align(64))]
struct Match([Key; 4]);

#[derive(Clone, Debug)]
pub struct Queue {
    /// The keys are counted through all of these. The winner of match `m` is key `m - 1`.
    matches: Vec<Match>,
    /// The key that is the first ball's.
    leaves: usize,
    first: Key,
}

impl Queue {
    /// A queue in which none of `count` balls is ever due.
    pub fn new(count: usize) -> Self {
        let matches = count.saturating_sub(1).div_ceil(3).max(count.min(1));
        Self {
            matches: vec![Match([Key::NEVER; 4]); matches],
            leaves: matches.saturating_sub(1),
            first: Key::NEVER,
        }
    }

    /// Makes sure of a leaf for each of `count` balls. It grows by doubling.
    pub fn make_room(&mut self, count: usize) {
        if self.leaves + count > 4 * self.matches.len() {
            let old = std::mem::replace(self, Self::new(2 * count));
            let keys = old.matches.iter().flat_map(|siblings| siblings.0).skip(old.leaves);
            keys.enumerate().for_each(|(ball, key)| _ = self.set(ball, key));
        }
    }

    #[inline]
    pub fn first(&self) -> Key {
        self.first
    }

    /// The key of each ball that has anything due.
    #[cfg(feature = "window")]
    pub fn keys(&self) -> impl Iterator<Item = Key> {
        let all = self.matches.iter().flat_map(|siblings| siblings.0);
        all.skip(self.leaves).filter(|&key| key != Key::NEVER)
    }

    /// Replaces a ball's key. Returns the earliest key in the ball's sixty-fourth part of the queue, if that has
    /// changed. It will soon reach the top, so what it needs is worth fetching.
    #[inline]
    pub fn set(&mut self, ball: usize, mut key: Key) -> Option<Key> {
        /// The keys of the third round from the top.
        const THIRD: std::ops::Range<usize> = 4 + 16..4 + 16 + 64;
        let (mut place, mut soon) = (self.leaves + ball, [Key::NEVER; 2]);
        if key == Key::NEVER && self.matches[place / 4].0[place % 4] == key {
            return None;
        }
        loop {
            let (Match(keys), own) = (&mut self.matches[place / 4], place % 4);
            if THIRD.contains(&place) {
                soon = [keys[own], key];
            }
            keys[own] = key;
            key = key.least(keys[own ^ 1].least(keys[own ^ 2]).least(keys[own ^ 3]));
            if place < 4 {
                break;
            }

            place = place / 4 - 1;
        }
        self.first = key;
        (soon[0] != soon[1]).then_some(soon[1])
    }

    /// Brings into the cache the lowest rounds of a ball's way to the root.
    #[inline]
    pub fn fetch(&self, ball: usize) {
        let mut place = (self.leaves + ball) / 4;
        for _ in 0..3 {
            prefetch_index::prefetch_index(&self.matches, place);
            place = place.saturating_sub(1) / 4;
        }
    }
}

impl Default for Queue {
    fn default() -> Self {
        Self::new(0)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::math::random::Random;

    #[test]
    fn the_first_is_the_least_of_all_keys() {
        let mut random = Random::new(1, 0);
        for count in (1..40).chain([64, 65, 66, 1000]) {
            let (mut queue, mut keys) = (Queue::new(count / 3), vec![Key::NEVER; count]);
            for _ in 0..20 * count {
                let (ball, time) = (random.below(count), random.below(50) as f64);
                keys[ball] =
                    if time > 40.0 { Key::NEVER } else { Key::crossing(time, ball as u32) };
                queue.make_room(ball + 1);
                queue.set(ball, keys[ball]);
                assert_eq!(Some(&queue.first()), keys.iter().min());
            }
        }
    }
}
