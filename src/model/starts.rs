//! Each ball's motion at time zero, kept small where all are level and none spins.

use std::sync::Arc;

use super::Motion;
use crate::math::{Vec3, ZERO};

/// Cloning it is cheap.
#[derive(Clone, Debug)]
pub enum Starts {
    Whole(Arc<Vec<Motion>>),
    /// Each position, and the two level parts of the velocity.
    Level(Arc<[[f64; 5]]>),
}

impl Starts {
    /// Fewer than this are not worth packing.
    const MANY: usize = 40;

    pub fn len(&self) -> usize {
        match self {
            Self::Whole(all) => all.len(),
            Self::Level(all) => all.len(),
        }
    }

    #[inline]
    pub fn of(&self, ball: usize) -> Motion {
        match self {
            Self::Whole(all) => all[ball],
            Self::Level(all) => {
                let [x, y, z, vx, vy] = all[ball];
                Motion {
                    position: Vec3::new(x, y, z),
                    velocity: Vec3::new(vx, vy, 0.0),
                    spin: ZERO,
                }
            }
        }
    }

    pub fn iter(&self) -> impl ExactSizeIterator<Item = Motion> + DoubleEndedIterator + Clone {
        (0..self.len()).map(|ball| self.of(ball))
    }

    /// All of them in full, as they are then kept.
    pub fn whole_mut(&mut self) -> &mut Vec<Motion> {
        if let Self::Level(_) = self {
            *self = self.iter().collect();
        }
        let Self::Whole(all) = self else { unreachable!("they have just been unpacked") };
        Arc::make_mut(all)
    }

    /// Drops the parts that are zero for every ball, if there are many.
    pub fn pack(&mut self) {
        let level = |m: Motion| m.spin.iter().chain([&m.velocity.z]).all(|x| x.to_bits() == 0);
        if self.len() > Self::MANY && self.iter().all(level) {
            let parts = |Motion { position: p, velocity: v, .. }| [p.x, p.y, p.z, v.x, v.y];
            *self = Self::Level(self.iter().map(parts).collect());
        }
    }
}

impl PartialEq for Starts {
    fn eq(&self, other: &Self) -> bool {
        self.iter().eq(other.iter())
    }
}

impl From<Vec<Motion>> for Starts {
    fn from(all: Vec<Motion>) -> Self {
        Self::Whole(all.into())
    }
}

impl FromIterator<Motion> for Starts {
    fn from_iter<All: IntoIterator<Item = Motion>>(all: All) -> Self {
        Vec::from_iter(all).into()
    }
}
