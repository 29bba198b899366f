//! Aiming and batches. A strike crosses as its nine numbers, in the order of its fields.

use std::num::NonZeroUsize;

use numpy::PyReadonlyArray1;
use pyo3::prelude::*;

use super::candidates::{self, Row};
use super::outcomes::Outcomes;
use super::position::Position;
use super::tables::Column;
use super::waiting::interruptibly;
use crate::model::{Error, Strike};
use crate::shot::{self, Noise, Outcome};

pub type Numbers = [f64; 9];

pub fn strike(numbers: Numbers) -> Strike {
    let [speed, aim, elevation, side, top, cue_mass, end_mass, e_tip, miscue_limit] = numbers;
    Strike { speed, aim, elevation, side, top, cue_mass, end_mass, e_tip, miscue_limit }
}

pub fn numbers(s: Strike) -> Numbers {
    [s.speed, s.aim, s.elevation, s.side, s.top, s.cue_mass, s.end_mass, s.e_tip, s.miscue_limit]
}

/// The strikes whose numbers lie one after another in `rows`.
pub fn strikes(rows: PyReadonlyArray1<f64>) -> PyResult<Vec<Strike>> {
    Ok(rows.as_slice()?.as_chunks().0.iter().copied().map(strike).collect())
}

/// The trials, the seed, and the deviations: those of a strike's first five numbers, and of the relative speed.
pub type Errors = (u32, u64, [f64; 6]);

pub fn noise((trials, seed, deviations): Errors) -> Noise {
    let [speed, aim, elevation, side, top, relative_speed] = deviations;
    Noise { trials, seed, speed, relative_speed, aim, elevation, side, top }
}

/// A place whose numbers are not NaN.
pub fn place(at: [f64; 2]) -> Option<[f64; 2]> {
    (!at.iter().all(|x| x.is_nan())).then_some(at)
}

#[pyclass(frozen, module = "carom._native")]
pub struct Shooter(shot::Shooter);

impl Shooter {
    fn on(&self, threads: Option<NonZeroUsize>) -> shot::Shooter {
        threads.into_iter().fold(self.0.clone(), shot::Shooter::with_threads)
    }

    fn aim(
        &self,
        py: Python,
        how: impl FnOnce(&shot::Shooter) -> Result<Strike, Error> + Send,
    ) -> PyResult<Numbers> {
        Ok(numbers(py.detach(|| how(&self.0))?))
    }
}

#[pymethods]
impl Shooter {
    /// If `fresh`, shots take the place of the world's own strike.
    #[new]
    fn new(
        py: Python,
        position: &Position,
        ball: &str,
        fresh: bool,
        playable: bool,
    ) -> PyResult<Self> {
        let shooter = py.detach(|| match fresh {
            true => shot::Shooter::new(position.0.world(), ball),
            false => shot::Shooter::from_simulation(&position.0, ball),
        })?;
        Ok(Self(if playable { shooter.playable() } else { shooter }))
    }

    fn position(&self) -> Position {
        Position(self.0.simulation().clone())
    }

    fn planned(&self) -> Option<Numbers> {
        self.0.planned().map(numbers)
    }

    fn aim_at_point(&self, py: Python, stroke: Numbers, point: [f64; 2]) -> PyResult<Numbers> {
        self.aim(py, |shooter| shooter.aim_at_point(strike(stroke), point))
    }

    fn aim_at_ball(&self, py: Python, stroke: Numbers, ball: &str, cut: f64) -> PyResult<Numbers> {
        self.aim(py, |shooter| shooter.aim_at_ball(strike(stroke), ball, cut))
    }

    fn aim_to_pot(
        &self,
        py: Python,
        stroke: Numbers,
        ball: &str,
        pocket: u32,
        any_speed: bool,
    ) -> PyResult<Numbers> {
        let aim = if any_speed { shot::Shooter::find_pot } else { shot::Shooter::aim_to_pot };
        self.aim(py, |shooter| aim(shooter, strike(stroke), ball, pocket))
    }

    fn least_elevations(&self, rows: PyReadonlyArray1<f64>) -> PyResult<Column<f64>> {
        Ok(Column(
            strikes(rows)?.into_iter().map(|strike| self.0.least_elevation(strike)).collect(),
        ))
    }

    fn candidates(&self, py: Python) -> Result<Vec<Row>, Error> {
        Ok(py.detach(|| self.0.candidates())?.iter().map(candidates::row).collect())
    }

    /// For each candidate and strike, the aim and the elevation. Both are NaN if no aim is found.
    fn aim_batch(
        &self,
        py: Python,
        wanted: PyReadonlyArray1<f64>,
        rows: PyReadonlyArray1<f64>,
        threads: Option<NonZeroUsize>,
    ) -> PyResult<Column<f64>> {
        let wanted = wanted.as_slice()?.as_chunks().0.iter().map(candidates::from_row);
        let aims: Vec<_> = wanted.zip(strikes(rows)?).collect();
        let found = interruptibly(py, |halt| self.on(threads).aim_batch_unless(&aims, halt))?;
        let angles =
            |strike: Option<Strike>| strike.map_or([f64::NAN; 2], |s| [s.aim, s.elevation]);
        Ok(Column(found.into_iter().flat_map(angles).collect()))
    }

    /// `starts` is the places of the balls in each of some positions, and which position each shot is from.
    fn batch(
        &self,
        py: Python,
        rows: PyReadonlyArray1<f64>,
        starts: Option<(PyReadonlyArray1<f64>, PyReadonlyArray1<i64>)>,
        goal: Option<&str>,
        threads: Option<NonZeroUsize>,
    ) -> PyResult<Outcomes> {
        let (strikes, balls) = (strikes(rows)?, self.0.simulation().balls().len());
        let starts = match &starts {
            Some((places, which)) => {
                let places = places.as_slice()?.as_chunks().0.iter().copied().map(place);
                Some((places.collect::<Vec<_>>(), which.as_slice()?.to_vec()))
            }
            None => None,
        };
        interruptibly(py, |halt| {
            let goal = goal.map(|text| self.0.goal(text)).transpose()?;
            let mut all = Outcomes::with_room(strikes.len(), balls)?;
            let take = |outcome: Outcome| all.add(&outcome, balls, goal.as_ref());
            match &starts {
                None => self.on(threads).batch_unless(&strikes, halt, take)?,
                Some((places, which)) => {
                    let shot =
                        |k: usize| (&places[which[k] as usize * balls..][..balls], strikes[k]);
                    self.on(threads).batch_from_unless(strikes.len(), shot, halt, take)?;
                }
            }
            Ok(all)
        })
    }

    fn chances(
        &self,
        py: Python,
        rows: PyReadonlyArray1<f64>,
        goal: &str,
        errors: Errors,
        threads: Option<NonZeroUsize>,
    ) -> PyResult<Column<f64>> {
        let (strikes, noise) = (strikes(rows)?, noise(errors));
        interruptibly(py, |halt| {
            self.on(threads).chances_unless(&strikes, &self.0.goal(goal)?, &noise, halt).map(Column)
        })
    }
}
