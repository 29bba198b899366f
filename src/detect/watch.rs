//! The gap at which a contact fires.

use crate::math::min;
use crate::model::Settings;

/// How a pair is watched.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Watch {
    /// It fires when its gap is closed and shrinking.
    Free,
    /// A held step keeps it apart, up to a residual that must not fire.
    Held,
}

impl Watch {
    /// The gap at which a pair fires that begins with this `gap`, `opening` speed and `acceleration` apart, or
    /// `None` if it fires at once. Only the acceleration's sign matters.
    ///
    /// A free pair that begins touching, and does not close by more than rounding, fires a rounding
    /// error deeper than it began. Otherwise a ball rolling along a rail would fire for ever.
    #[inline]
    pub fn level(
        self,
        [gap, opening, acceleration]: [f64; 3],
        [gap_noise, speed_noise]: [f64; 2],
        settings: &Settings,
    ) -> Option<f64> {
        match self {
            Self::Held => Some(min(settings.held_level(gap), gap - gap_noise)),
            Self::Free if gap > gap_noise => Some(0.0),
            Self::Free if opening < -speed_noise => None,
            // So far out, rounding alone would sink it. The contact ends the run. Fuzz case: `along-a-wall-for-ever`.
            Self::Free if 4.0 * gap_noise > settings.tolerance => None,
            Self::Free if gap - gap_noise >= -settings.tolerance => Some(gap - gap_noise),
            // A scenario may begin with an overlap of the whole tolerance, which may get no deeper. Fuzz cases:
            // `wedged-as-deep-as-allowed`, `as-deep-as-allowed`, `gliding-as-deep-as-allowed`.
            Self::Free if opening > settings.v_low && acceleration < 0.0 => Some(gap),
            Self::Free if opening < 0.0 || acceleration < 0.0 => None,
            Self::Free => Some(gap - gap_noise),
        }
    }
}
