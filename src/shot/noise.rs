//! A player's errors of execution.

use std::f64::consts::FRAC_PI_2;

use crate::math::random::Random;
use crate::math::{max, min};
use crate::model::{Error, Parameter, Strike};

/// A tip that would miss the ball touches it this many radii from the centre, and so miscues.
const RIM: f64 = 0.999;

/// Normal errors in a stroke, each with its standard deviation.
///
/// A trial's errors depend on the seed and the trial's number alone. So every strike meets the same
/// errors, which makes comparisons fair, and a search gives the same result however it is split up.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Noise {
    /// How many times each strike is tried.
    pub trials: u32,
    /// Picks the errors.
    pub seed: u64,
    /// The error of the cue's speed, in m/s.
    pub speed: f64,
    /// A further error of the cue's speed, as a share of that speed.
    pub relative_speed: f64,
    /// The error of the aim, in radians.
    pub aim: f64,
    /// The error of the cue's elevation, in radians.
    pub elevation: f64,
    /// The tip's error sideways, in radii.
    pub side: f64,
    /// The tip's error upwards, in radii.
    pub top: f64,
}

impl Noise {
    /// This many trials, so far without errors.
    pub fn new(trials: u32, seed: u64) -> Self {
        Self {
            trials,
            seed,
            speed: 0.0,
            relative_speed: 0.0,
            aim: 0.0,
            elevation: 0.0,
            side: 0.0,
            top: 0.0,
        }
    }

    /// Sets the standard deviation of the cue's speed, in m/s.
    #[must_use]
    pub fn with_speed(self, speed: f64) -> Self {
        Self { speed, ..self }
    }

    /// Sets the standard deviation of the cue's speed as a share of it, such as 0.02.
    #[must_use]
    pub fn with_relative_speed(self, relative_speed: f64) -> Self {
        Self { relative_speed, ..self }
    }

    /// Sets the standard deviation of the aim, in radians.
    #[must_use]
    pub fn with_aim(self, aim: f64) -> Self {
        Self { aim, ..self }
    }

    /// Sets the standard deviation of the cue's elevation, in radians.
    #[must_use]
    pub fn with_elevation(self, elevation: f64) -> Self {
        Self { elevation, ..self }
    }

    /// Sets the standard deviations of the tip's position, in radii.
    #[must_use]
    pub fn with_offset(self, side: f64, top: f64) -> Self {
        Self { side, top, ..self }
    }

    /// The stroke as it comes out in one trial. What would be impossible is cut back to the limit.
    pub fn disturb(&self, strike: Strike, trial: u32) -> Strike {
        let mut random = Random::new(self.seed, trial.into());
        let [speed, aim, elevation, side, top] =
            [self.speed, self.aim, self.elevation, self.side, self.top]
                .map(|deviation| deviation * random.normal());
        let speed = speed + strike.speed * self.relative_speed * random.normal();
        let (side, top) = (strike.side + side, strike.top + top);
        let offset_squared = side * side + top * top;
        let shrink = if offset_squared < 1.0 { 1.0 } else { RIM / offset_squared.sqrt() };
        Strike {
            speed: max(0.0, strike.speed + speed),
            aim: strike.aim + aim,
            elevation: min(max(0.0, strike.elevation + elevation), FRAC_PI_2),
            side: side * shrink,
            top: top * shrink,
            ..strike
        }
    }

    /// Fails if there are no trials, or a deviation is negative or absurd.
    pub fn check(&self) -> Result<(), Error> {
        if self.trials == 0 {
            return Err(Error::Refused("noise needs at least one trial".into()));
        }
        let deviations = [
            ("speed", self.speed, Parameter::MAGNITUDES[1]),
            ("relative_speed", self.relative_speed, 1e3),
            ("aim", self.aim, 1e3),
            ("elevation", self.elevation, 1e3),
            ("side", self.side, 1e3),
            ("top", self.top, 1e3),
        ];
        match deviations.iter().find(|(_, value, most)| !(0.0..=*most).contains(value)) {
            Some((name, value, most)) => Err(Error::Refused(format!(
                "the noise in {name} must be a standard deviation from 0 to {most:e}, not {value:?}"
            ))),
            None => Ok(()),
        }
    }
}
