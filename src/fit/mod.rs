//! Fitting a table: the constants of its cloth and cushions, and each stroke, from tracked positions.
//!
//! Each shot is first fitted alone, over a stretch of time that grows, since a small error in a stroke is a large
//! one after a few bounces. Then the constants are fitted to all shots together. Every fourth shot is held out of
//! that, and its error says how well the constants do on shots that they have not seen.

mod least_squares;
mod shot;
mod tracks;

use std::fmt::Write;
use std::num::NonZeroUsize;
use std::ops::ControlFlow;

use crate::model::{Error, Physics, Strike, World};
use crate::shot::{check_plain, in_order, threads_for};
use least_squares::Normal;
use shot::{CONSTANTS, Estimate, Model, Scales};
pub use tracks::Tracks;

/// One shot in so many is held out.
const HELD_OUT: usize = 4;

/// A shot whose error is this many times the median is left out: a break, a miscue, or a fault of the tracker.
const OUTLIER: f64 = 3.0;

/// A constant whose standard error is more than this share of it is not determined by the shots.
const LOOSEST: f64 = 0.05;

/// The most steps of the fit to all shots together.
const MOST_STEPS: usize = 12;

/// One constant of the table.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Constant {
    /// Its key in `[physics]`.
    pub name: &'static str,
    /// The fitted value, or the world's own if the shots do not determine it.
    pub value: f64,
    /// The standard error, if they do. It allows for the tracker's noise, and not for faults of the laws.
    pub error: Option<f64>,
}

/// One shot, as it was fitted.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct FittedShot {
    /// Its name in the tracks.
    pub name: String,
    /// The id of the ball that was struck.
    pub ball: String,
    /// When it was struck, by the tracks' clock.
    pub time: f64,
    /// The stroke, with the usual cue.
    pub strike: Strike,
    /// The root mean square distance between the tracked and the simulated balls that moved, in metres.
    pub error: f64,
    /// Whether it was held out of the fit of the constants.
    pub is_held_out: bool,
    /// Whether it was left out of that fit, for an error far above the others'.
    pub is_outlier: bool,
}

/// What [`fit`] found.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Fit {
    /// The world's physics, with the fitted constants.
    pub physics: Physics,
    /// Those constants.
    pub constants: Vec<Constant>,
    /// The shots, in the order of the tracks.
    pub shots: Vec<FittedShot>,
    /// The tracker's noise in each coordinate, as the jitter of the tracks shows it, in metres.
    pub noise: f64,
}

impl Fit {
    /// The median error of the shots that were held out, or of the others, in metres.
    pub fn median_error(&self, held_out: bool) -> f64 {
        median(self.shots.iter().filter(|shot| shot.is_held_out == held_out).map(|shot| shot.error))
    }

    /// A `[physics]` section with the constants that were determined.
    pub fn to_toml(&self) -> String {
        let mut text = String::from("[physics]\n");
        for Constant { name, value, error } in &self.constants {
            let _ = match error {
                Some(error) => writeln!(text, "{name} = {value:.6} # standard error {error:.1e}"),
                None => writeln!(text, "# {name} is not determined by these shots"),
            };
        }
        text
    }
}

/// It is zero if there are no values.
fn median(values: impl Iterator<Item = f64>) -> f64 {
    let mut values: Vec<_> = values.collect();
    values.sort_by(f64::total_cmp);
    values.get(values.len() / 2).copied().unwrap_or(0.0)
}

/// Does a job for each of some shots, on so many threads or else on every core.
fn each<T: Send>(
    threads: Option<NonZeroUsize>,
    count: usize,
    job: impl Fn(usize) -> T + Sync,
) -> Result<Vec<T>, Error> {
    let mut results = Vec::new();
    in_order(
        threads_for(threads, count),
        count,
        |k, _| Ok(job(k)),
        &mut || false,
        |_, result| {
            results.push(result);
            ControlFlow::Continue(())
        },
    )?;
    Ok(results)
}

/// Fits a table to tracks. The world gives the table, the laws, the constants to start from and, by its first ball,
/// the size and mass of every ball. The result does not depend on `threads`.
pub fn fit(world: &World, tracks: &Tracks, threads: Option<NonZeroUsize>) -> Result<Fit, Error> {
    check_plain(world)?;
    if tracks.shots.len() < HELD_OUT {
        let count = tracks.shots.len();
        return Err(Error::Refused(format!("a fit needs at least {HELD_OUT} shots, not {count}")));
    }
    let noise = tracks.noise();
    let models: Vec<_> =
        tracks.shots.iter().map(|shot| Model::new(world, shot, noise)).collect::<Result<_, _>>()?;
    let is_held_out = |shot: usize| shot % HELD_OUT == HELD_OUT - 1;
    let training: Vec<_> = (0..models.len()).filter(|&shot| !is_held_out(shot)).collect();

    let mut estimates =
        each(threads, training.len(), |k| models[training[k]].fit(Scales::default(), true))?;
    let mut scales: Scales =
        std::array::from_fn(|k| median(estimates.iter().map(|own| own.scales[k])));
    let (mut errors, mut is_kept) = ([f64::INFINITY; CONSTANTS.len()], Vec::new());
    // Rough constants can make a good shot look like an outlier, so each is fitted and judged again with better ones.
    for is_rough in [true, false] {
        estimates = each(threads, training.len(), |k| {
            let model = &models[training[k]];
            let afresh =
                if is_rough { model.fit(scales, false) } else { model.fit_thoroughly(scales) };
            model.adjust(&estimates[k], scales).or_better(afresh)
        })?;
        let worst = OUTLIER * median(estimates.iter().map(|own| own.error)).max(noise);
        is_kept = estimates.iter().map(|own| own.error <= worst && own.cost.is_finite()).collect();

        let kept: Vec<_> = (0..training.len()).filter(|&k| is_kept[k]).collect();
        let pairs = kept.iter().map(|&k| (&models[training[k]], estimates[k].clone())).collect();
        let fitted;
        (errors, fitted) = fit_together(pairs, &mut scales, threads)?;
        kept.iter().zip(fitted).for_each(|(&k, estimate)| estimates[k] = estimate);
    }
    for (scale, _) in scales.iter_mut().zip(errors).filter(|(_, error)| *error > LOOSEST) {
        *scale = 0.0;
    }

    let shots = each(threads, models.len(), |shot| {
        let (model, place) = (&models[shot], training.binary_search(&shot).ok());
        let estimate = place
            .map_or_else(|| model.fit_thoroughly(scales), |k| model.adjust(&estimates[k], scales));
        model.report(&estimate, place.is_none(), place.is_some_and(|k| !is_kept[k]))
    })?;
    let mut physics = shot::scaled(world.physics(), scales);
    let constants = CONSTANTS.iter().zip(errors).map(|((name, field), error)| {
        let value = *field(&mut physics);
        Constant { name, value, error: (error <= LOOSEST).then_some(error * value) }
    });
    Ok(Fit { constants: constants.collect(), physics, shots, noise })
}

/// Improves the constants by Gauss and Newton's method, with the strokes fitted again at each step. Returns each
/// constant's standard error as a share of it, and the strokes.
fn fit_together(
    shots: Vec<(&Model, Estimate)>,
    scales: &mut Scales,
    threads: Option<NonZeroUsize>,
) -> Result<(Scales, Vec<Estimate>), Error> {
    let (models, mut estimates): (Vec<_>, Vec<_>) = shots.into_iter().unzip();
    let total = |estimates: &[Estimate]| estimates.iter().map(|own| own.cost).sum::<f64>();
    let mut errors = [f64::INFINITY; CONSTANTS.len()];
    for _ in 0..MOST_STEPS {
        // The slight damping holds a constant that no shot depends on where it is.
        let mut normal = Normal::damping(CONSTANTS.len(), 1.0);
        let parts = each(threads, models.len(), |k| models[k].constants_normal(&estimates[k]))?;
        parts.iter().flatten().for_each(|part| normal.add(part));
        let Some(step) = normal.step(0.0) else { break };
        // Residuals are in units of the noise, and any misfit beyond that widens the errors.
        let spread = (total(&estimates) / normal.count.max(1) as f64).max(1.0);
        errors = std::array::from_fn(|k| (spread * normal.variance(k)).sqrt());
        let before = total(&estimates);
        for share in [1.0, 0.3, 0.1] {
            let tried = std::array::from_fn(|k| scales[k] + (share * step[k]).clamp(-0.3, 0.3));
            let adjusted = each(threads, models.len(), |k| models[k].adjust(&estimates[k], tried))?;
            if total(&adjusted) < before {
                (*scales, estimates) = (tried, adjusted);
                break;
            }
        }
        if before - total(&estimates) < spread {
            break;
        }
    }
    Ok((errors, estimates))
}
