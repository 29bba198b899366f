//! A set of a game's balls.

use std::ops::{BitAnd, Sub};

/// A set of balls, by their indices.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct BallSet(u64);

impl BallSet {
    /// The most balls that a game can have.
    pub const CAPACITY: usize = 64;

    /// Whether the ball is in the set.
    pub fn contains(self, ball: usize) -> bool {
        ball < Self::CAPACITY && self.0 >> ball & 1 == 1
    }

    /// Whether there is no ball in it.
    pub fn is_empty(self) -> bool {
        self.0 == 0
    }

    /// How many balls are in it.
    pub fn len(self) -> usize {
        self.0.count_ones() as usize
    }

    /// The indices, ascending.
    pub fn iter(self) -> impl Iterator<Item = usize> + Clone {
        let rests = std::iter::successors(Some(self.0), |rest| Some(rest & rest.wrapping_sub(1)));
        rests.take_while(|&rest| rest != 0).map(|rest| rest.trailing_zeros() as usize)
    }

    /// Those of its balls that pass a test.
    #[must_use]
    pub fn filter(self, test: impl Fn(usize) -> bool) -> Self {
        self.iter().filter(|&ball| test(ball)).collect()
    }
}

/// An index that no game has is left out.
impl FromIterator<usize> for BallSet {
    fn from_iter<All: IntoIterator<Item = usize>>(all: All) -> Self {
        Self(
            all.into_iter()
                .filter(|&ball| ball < Self::CAPACITY)
                .fold(0, |set, ball| set | 1 << ball),
        )
    }
}

/// The balls that are in both.
impl BitAnd for BallSet {
    type Output = Self;

    fn bitand(self, other: Self) -> Self {
        Self(self.0 & other.0)
    }
}

/// The balls of the first that are not in the second.
impl Sub for BallSet {
    type Output = Self;

    fn sub(self, other: Self) -> Self {
        Self(self.0 & !other.0)
    }
}
