//! What each choice of law implies. Code asks these in place of comparing a model with `==`, and each is an
//! exhaustive match, so that a new law does not compile until it has answered them. Cushions have their own
//! in `cushion/mod.rs`.

use crate::model::{BallModel, CueModel, ImpactModel, MotionModel};

impl MotionModel {
    /// Whether the slate rubs on a ball.
    #[inline]
    pub(crate) fn has_cloth(self) -> bool {
        match self {
            Self::Cloth => true,
            Self::Free | Self::Floating => false,
        }
    }
}

impl CueModel {
    /// Whether the cue has a tip, which can miscue and squirt.
    pub(crate) fn has_tip(self) -> bool {
        match self {
            Self::Tip => true,
            Self::Ideal => false,
        }
    }
}

impl ImpactModel {
    /// Whether an impact lasts long enough for others nearby to share it.
    #[inline]
    pub(crate) fn shares_impacts(self) -> bool {
        match self {
            Self::Hertz => true,
            Self::Rigid => false,
        }
    }
}

impl BallModel {
    /// Whether the friction between balls depends on how fast they slip.
    #[inline]
    pub(crate) fn follows_slip(self) -> bool {
        match self {
            Self::SlipDependent => true,
            Self::Frictional | Self::Smooth => false,
        }
    }

    /// The model of a pair: smooth if either ball is, and otherwise slip-dependent if either is.
    #[inline]
    pub(crate) fn with(self, other: Self) -> Self {
        match (self, other) {
            (Self::Smooth, _) | (_, Self::Smooth) => Self::Smooth,
            (Self::SlipDependent, _) | (_, Self::SlipDependent) => Self::SlipDependent,
            (Self::Frictional, Self::Frictional) => Self::Frictional,
        }
    }
}
