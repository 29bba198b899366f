//! Aiming and batches. A strike crosses as its nine numbers, in the order of its fields.

use std::num::NonZeroUsize;

use pyo3::prelude::*;

use super::position::Position;
use super::tables::Packed;
use super::waiting::interruptibly;
use crate::model::{Error, Strike};
use crate::shot::{self, Noise};

type Numbers = [f64; 9];

pub fn strike(numbers: Numbers) -> Strike {
    let [speed, aim, elevation, side, top, cue_mass, end_mass, e_tip, miscue_limit] = numbers;
    Strike { speed, aim, elevation, side, top, cue_mass, end_mass, e_tip, miscue_limit }
}

fn numbers(s: Strike) -> Numbers {
    [s.speed, s.aim, s.elevation, s.side, s.top, s.cue_mass, s.end_mass, s.e_tip, s.miscue_limit]
}

fn strikes(rows: &[u8]) -> Vec<Strike> {
    let rows = rows.as_chunks::<8>().0.as_chunks::<9>().0;
    rows.iter().map(|row| strike(row.map(f64::from_ne_bytes))).collect()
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
    fn new(py: Python, position: &Position, ball: &str, fresh: bool) -> PyResult<Self> {
        Ok(Self(py.detach(|| match fresh {
            true => shot::Shooter::new(position.0.world(), ball),
            false => shot::Shooter::from_simulation(&position.0, ball),
        })?))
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

    /// A row for each shot, and a row for each of the position's balls in each shot.
    #[pyo3(signature = (rows, goal, threads))]
    fn batch(
        &self,
        py: Python,
        rows: &[u8],
        goal: Option<&str>,
        threads: Option<NonZeroUsize>,
    ) -> PyResult<(Packed, Packed)> {
        interruptibly(py, |halt| {
            let goal = goal.map(|text| self.0.goal(text)).transpose()?;
            let (strikes, balls) = (strikes(rows), self.0.simulation().balls().len());
            let mut shots = Packed::with_capacity(24 * strikes.len())?;
            let mut fates = Packed::with_capacity(strikes.len().saturating_mul(40 * balls))?;
            self.on(threads).batch_unless(&strikes, halt, |outcome| {
                shots.floats(&[outcome.time]);
                shots.indices([
                    outcome.first_contact.map(|ball| ball as u32),
                    Some(outcome.cushions_after_contact),
                    Some(outcome.miscue.into()),
                    goal.as_ref().map(|goal| goal.met(&outcome).into()),
                ]);
                for fate in &outcome.balls[..balls] {
                    fates.floats(&fate.position);
                    fates.indices([
                        Some(fate.state as u32),
                        fate.pocket,
                        Some(fate.cushions),
                        Some(fate.hit.into()),
                    ]);
                }
            })?;
            Ok((shots, fates))
        })
    }

    /// `noise` is the trials, the seed, and the deviations in the order of a strike's numbers.
    #[pyo3(signature = (rows, goal, noise, threads))]
    fn chances(
        &self,
        py: Python,
        rows: &[u8],
        goal: &str,
        noise: (u32, u64, [f64; 5]),
        threads: Option<NonZeroUsize>,
    ) -> PyResult<Vec<f64>> {
        let (trials, seed, [speed, aim, elevation, side, top]) = noise;
        let noise = Noise { trials, seed, speed, aim, elevation, side, top };
        interruptibly(py, |halt| {
            self.on(threads).chances_unless(&strikes(rows), &self.0.goal(goal)?, &noise, halt)
        })
    }
}
