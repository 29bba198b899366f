//! A min-heap with one entry per ball, laid out as a tournament.
//!
//! Each ball has a leaf of its own, and each node holds the least of its four children. A change replays
//! the one way to the root, which takes no branch that a processor could guess wrong.

use std::hint::select_unpredictable;

use crate::detect::line::BATCH;
use crate::model::Partner;

/// Something that ends a ball's segment.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Due {
    Horizon,
    /// Into this pocket, or off the table.
    Exit(Option<u32>),
    Contact(Partner),
    /// Across the edge of this zone.
    Zone(u32),
}

/// What fires when: by time, then kind, then ids. Discovery order plays no part.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Key {
    /// The bits of a time that is not negative, which order as it does.
    time: u64,
    /// Three bits of the kind, two ids of thirty, and one that is set if the entry is the second id's.
    tie: u64,
}

impl Key {
    pub const NEVER: Self = Self { time: f64::INFINITY.to_bits(), tie: 0 };

    const ID: u64 = (1 << 30) - 1;

    #[inline]
    fn pack(time: f64, kind: u64, first: u32, second: u32, swapped: bool) -> Self {
        let tie = kind << 61 | u64::from(first) << 31 | u64::from(second) << 1 | u64::from(swapped);
        Self { time: time.to_bits() & u64::MAX >> 1, tie }
    }

    #[inline]
    pub fn new(time: f64, ball: u32, due: Due) -> Self {
        let (kind, second) = match due {
            Due::Horizon => (1, 0),
            Due::Exit(pocket) => (2, pocket.map_or(0, |pocket| pocket + 1)),
            Due::Contact(Partner::Ball(other)) => {
                return Self::pack(time, 3, ball.min(other), ball.max(other), other < ball);
            }
            Due::Contact(Partner::Rail(rail)) => (4, rail),
            Due::Contact(Partner::Edge(edge)) => (5, edge),
            Due::Contact(_) => (6, 0),
            Due::Zone(zone) => (7, zone),
        };
        Self::pack(time, kind, ball, second, false)
    }

    /// The first of a ball's meetings with `others`, at `times`.
    #[inline(always)]
    pub fn first_meeting(ball: u32, times: [f64; BATCH], others: &[u32; BATCH]) -> Self {
        // Of one ball's meetings at one time, that with the lowest partner comes first.
        let one = |lane: usize| Self { time: times[lane].to_bits(), tie: others[lane].into() };
        let two = |lane: usize| one(lane).least(one(lane + 1));
        let first = two(0).least(two(2)).least(two(4).least(two(6)));
        Self::new(first.time(), ball, Due::Contact(Partner::Ball(first.tie as u32)))
    }

    /// A change of cell. It goes before all else at its time, so that no event finds a ball in the wrong one.
    #[inline]
    pub fn crossing(time: f64, ball: u32) -> Self {
        Self::pack(time, 0, ball, 0, false)
    }

    /// After everything else at `time`, if that ever comes.
    #[inline]
    pub fn last_at(time: f64) -> Self {
        Self::pack(time, 7, Self::ID as u32, Self::ID as u32, true).least(Self::NEVER)
    }

    /// The earlier of the two, without a branch.
    #[inline]
    pub fn least(self, other: Self) -> Self {
        let sooner = other.time < self.time + u64::from(other.tie < self.tie);
        Self {
            time: select_unpredictable(sooner, other.time, self.time),
            tie: select_unpredictable(sooner, other.tie, self.tie),
        }
    }

    #[inline]
    pub fn time(self) -> f64 {
        f64::from_bits(self.time)
    }

    /// Whose entry it is, and the other id.
    #[inline]
    pub fn ids(self) -> (usize, u32) {
        let tie = self.tie;
        let (first, second) = ((tie >> 31 & Self::ID) as u32, (tie >> 1 & Self::ID) as u32);
        let swap = select_unpredictable(tie & 1 == 1, first ^ second, 0);
        ((first ^ swap) as usize, second ^ swap)
    }

    /// Whether it is a contact between two balls.
    #[inline]
    pub fn is_meeting(self) -> bool {
        self.tie >> 61 == 3
    }

    /// `None` is a change of cell.
    #[inline]
    pub fn due(self) -> Option<Due> {
        let other = self.ids().1;
        Some(match self.tie >> 61 {
            0 => return None,
            1 => Due::Horizon,
            2 => Due::Exit(other.checked_sub(1)),
            3 => Due::Contact(Partner::Ball(other)),
            4 => Due::Contact(Partner::Rail(other)),
            5 => Due::Contact(Partner::Edge(other)),
            6 => Due::Contact(Partner::Slate),
            _ => Due::Zone(other),
        })
    }
}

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

    #[inline]
    pub fn first(&self) -> Key {
        self.first
    }

    /// The key of each ball that has anything due.
    #[cfg(feature = "inspector")]
    pub fn keys(&self) -> impl Iterator<Item = Key> {
        let all = self.matches.iter().flat_map(|siblings| siblings.0);
        all.skip(self.leaves).filter(|&key| key != Key::NEVER)
    }

    /// Replaces a ball's key. Returns the first of its sixty-fourth part of the queue, if that is new.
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
            let (mut queue, mut keys) = (Queue::new(count), vec![Key::NEVER; count]);
            for _ in 0..20 * count {
                let (ball, time) = (random.below(count), random.below(50) as f64);
                keys[ball] =
                    if time > 40.0 { Key::NEVER } else { Key::crossing(time, ball as u32) };
                queue.set(ball, keys[ball]);
                assert_eq!(Some(&queue.first()), keys.iter().min());
            }
        }
    }

    #[test]
    fn a_key_gives_back_what_it_was_made_of_and_orders_by_kind() {
        let contacts =
            [Partner::Ball(2), Partner::Ball(9), Partner::Rail(0), Partner::Edge(1 << 29)];
        let dues = [Due::Horizon, Due::Exit(None), Due::Exit(Some(0))];
        let dues = dues.into_iter().chain(contacts.map(Due::Contact)).chain([Due::Zone(3)]);
        let mut last = Key::crossing(0.5, 7);
        for due in dues {
            let key = Key::new(0.5, 7, due);
            assert_eq!((key.time(), key.ids().0, key.due()), (0.5, 7, Some(due)));
            assert!(last < key && key < Key::last_at(0.5));
            last = key;
        }
        assert!(Key::new(-0.0, 7, Due::Horizon) < Key::crossing(5e-324, 0));
    }
}
