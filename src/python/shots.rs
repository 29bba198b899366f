//! Aiming and batches. A strike crosses as its nine numbers, in the order of its fields.

use std::num::NonZeroUsize;

use numpy::PyReadonlyArray1;
use pyo3::prelude::*;

use super::position::Position;
use super::tables::Column;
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

/// The strikes whose numbers lie one after another in `rows`.
fn strikes(rows: PyReadonlyArray1<f64>) -> PyResult<Vec<Strike>> {
    Ok(rows.as_slice()?.as_chunks().0.iter().copied().map(strike).collect())
}

/// What came of a batch. It reaches Python as a dict.
#[derive(Default, IntoPyObject)]
pub struct Outcomes {
    // These have a row for each shot.
    time: Column<f64>,
    first_contact: Column<i32>,
    cushions_after_contact: Column<i32>,
    miscue: Column<bool>,
    success: Column<bool>,
    // These have a row for each of the position's balls in each shot.
    position: Column<f64>,
    motion: Column<u8>,
    pocket: Column<i32>,
    cushions: Column<i32>,
    hit: Column<bool>,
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

    fn batch(
        &self,
        py: Python,
        rows: PyReadonlyArray1<f64>,
        goal: Option<&str>,
        threads: Option<NonZeroUsize>,
    ) -> PyResult<Outcomes> {
        let (strikes, balls) = (strikes(rows)?, self.0.simulation().balls().len());
        interruptibly(py, |halt| {
            let goal = goal.map(|text| self.0.goal(text)).transpose()?;
            // Positions take most of the room, so a batch that is too large is refused here.
            let position = Column::with_room(strikes.len(), 3 * balls)?;
            let mut all = Outcomes { position, ..Outcomes::default() };
            self.on(threads).batch_unless(&strikes, halt, |outcome| {
                all.time.0.push(outcome.time);
                all.first_contact.index(outcome.first_contact.map(|ball| ball as u32));
                all.cushions_after_contact.index(Some(outcome.cushions_after_contact));
                all.miscue.0.push(outcome.miscue);
                all.success.0.extend(goal.as_ref().map(|goal| goal.met(&outcome)));
                for fate in &outcome.balls[..balls] {
                    all.position.0.extend(&fate.position);
                    all.motion.0.push(fate.state as u8);
                    all.pocket.index(fate.pocket);
                    all.cushions.index(Some(fate.cushions));
                    all.hit.0.push(fate.hit);
                }
            })?;
            Ok(all)
        })
    }

    /// `noise` is the trials, the seed, and the deviations in the order of a strike's numbers.
    fn chances(
        &self,
        py: Python,
        rows: PyReadonlyArray1<f64>,
        goal: &str,
        noise: (u32, u64, [f64; 5]),
        threads: Option<NonZeroUsize>,
    ) -> PyResult<Column<f64>> {
        let (trials, seed, [speed, aim, elevation, side, top]) = noise;
        let noise = Noise { trials, seed, speed, aim, elevation, side, top, ..Noise::new(1, 0) };
        let strikes = strikes(rows)?;
        interruptibly(py, |halt| {
            self.on(threads).chances_unless(&strikes, &self.0.goal(goal)?, &noise, halt).map(Column)
        })
    }
}
