//! A simulation at one instant, which nothing changes. A world is one at time zero.

use std::collections::BTreeMap;
use std::ffi::CString;
use std::path::PathBuf;

use pyo3::exceptions::PyUserWarning;
use pyo3::prelude::*;

use super::tables::{StateParts, state_parts};
use super::waiting::aside;
use crate::engine::Simulation;
use crate::model::key::{Declared, Json, Key};
use crate::model::{Ball, Error, Motion, Segment};
use crate::scenario::Scenario;

#[pyclass(frozen, module = "carom._native")]
pub struct Position(pub Simulation);

/// The start of a scenario, and its description. It raises the reader's warnings.
fn start(
    py: Python,
    read: impl FnOnce() -> Result<Scenario, Error> + Send + 'static,
) -> PyResult<(Position, String)> {
    let (position, description) = aside(py, |_| {
        let scenario = read()?;
        Ok((Position(Simulation::new(scenario.world())), scenario.description().to_owned()))
    })?;
    position.0.world().warnings().iter().try_for_each(|warning| warn(py, warning))?;
    Ok((position, description))
}

/// Raises a `UserWarning` at the line that called the package.
fn warn(py: Python, text: &str) -> PyResult<()> {
    PyErr::warn(py, &py.get_type::<PyUserWarning>(), &CString::new(text)?, 2)
}

/// About how many bytes a simulation takes: each ball with its start, its segment and its entry in the queue.
pub fn footprint(sim: &Simulation) -> usize {
    let ball = size_of::<Ball>() + size_of::<Motion>() + size_of::<Segment>() + 64;
    size_of::<Simulation>() + ball * sim.balls().len()
}

impl Position {
    /// Warns if `sim` goes on under other physics than it was stored with.
    pub fn resumed(py: Python, sim: Simulation) -> PyResult<Self> {
        sim.revision_notice().map_or(Ok(()), |notice| warn(py, &notice))?;
        Ok(Self(sim))
    }
}

#[pymethods]
impl Position {
    #[new]
    fn new(py: Python, checkpoint: &[u8]) -> PyResult<Self> {
        Self::resumed(py, py.detach(|| Simulation::from_checkpoint(checkpoint))?)
    }

    fn __getnewargs__(&self, py: Python) -> (Vec<u8>,) {
        (py.detach(|| self.0.checkpoint()),)
    }

    #[staticmethod]
    fn load(py: Python, source: PathBuf) -> PyResult<(Self, String)> {
        start(py, || Scenario::load(source))
    }

    #[staticmethod]
    fn from_toml(py: Python, text: String) -> PyResult<(Self, String)> {
        start(py, move || Scenario::from_toml(&text))
    }

    #[staticmethod]
    fn from_json(py: Python, text: String) -> PyResult<(Self, String)> {
        start(py, move || Scenario::from_json(&text))
    }

    fn __sizeof__(&self) -> usize {
        footprint(&self.0)
    }

    fn to_toml(&self, py: Python) -> String {
        py.detach(|| self.0.world().to_toml())
    }

    fn state(&self) -> Result<StateParts, Error> {
        state_parts(&self.0.state(), self.0.balls())
    }

    fn size(&self) -> Option<(f64, f64)> {
        self.0.world().table().size().map(Into::into)
    }

    fn depth(&self) -> Option<f64> {
        self.0.world().table().depth()
    }

    fn pockets(&self) -> Vec<(f64, f64)> {
        self.0.world().table().pockets().map(|centre| (centre.x, centre.y)).collect()
    }

    fn preset(&self) -> Option<&'static str> {
        self.0.world().table().preset().map(|preset| preset.name())
    }

    fn nose_height(&self) -> Option<f64> {
        self.0.world().nose_height()
    }

    /// The measurements of the corner and the side pockets, by their keys.
    fn pocket_shapes(&self) -> Option<[BTreeMap<&'static str, f64>; 2]> {
        let both = self.0.world().table().pocket_shapes()?;
        let number = |(key, value): (&Key, Json)| Some((key.name, value.as_f64()?));
        Some([both.corner, both.side].map(|shape| shape.values().filter_map(number).collect()))
    }

    fn until(&self) -> Option<f64> {
        self.0.world().until()
    }
}
