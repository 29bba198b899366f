//! `carom._native`, the extension module under the Python package in `python/carom`.
//!
//! It is no part of the package's interface. Tables cross as NumPy arrays, and
//! everything slow runs without the GIL.

mod candidates;
mod games;
mod outcomes;
mod own_rules;
mod playback;
mod position;
mod saving;
mod shots;
mod tables;
mod timeline;
mod waiting;

use pyo3::exceptions::PyOSError;
use pyo3::prelude::*;

use crate::model::{Ball, Error, EventKind, MotionState};
use crate::scenario::Scenario;

mod raised {
    pyo3::import_exception!(carom, Error);
    pyo3::import_exception!(carom, ScenarioError);
    pyo3::import_exception!(carom, EndlessError);
    pyo3::import_exception!(carom, RecordingError);
}

impl From<Error> for PyErr {
    fn from(error: Error) -> Self {
        let message = error.to_string();
        let raised = match error {
            Error::Scenario(_) => raised::ScenarioError::new_err(message),
            Error::Endless(_) => raised::EndlessError::new_err(message),
            Error::Recording(_) => raised::RecordingError::new_err(message),
            Error::Io(_) => PyOSError::new_err(message),
            _ => raised::Error::new_err(message),
        };
        Python::attach(|py| {
            let exception = raised.value(py);
            exception.setattr("kind", error.kind().name())?;
            exception.setattr("file", error.file())?;
            exception.setattr("line", error.line())
        })
        .err()
        .unwrap_or(raised)
    }
}

#[pymodule]
fn _native(module: &Bound<PyModule>) -> PyResult<()> {
    module.add("VERSION", env!("CARGO_PKG_VERSION"))?;
    module.add("SCENARIOS", Scenario::built_in().collect::<Vec<_>>())?;
    module.add("EVENT_KINDS", EventKind::ALL.iter().map(|kind| kind.name()).collect::<Vec<_>>())?;
    module.add("MOTIONS", MotionState::ALL.iter().map(|state| state.name()).collect::<Vec<_>>())?;
    module.add("PARTNERS", tables::PARTNERS)?;
    module.add("VECTORS", tables::VECTORS)?;
    module.add("PROPERTIES", Ball::PROPERTIES.iter().map(|key| key.name).collect::<Vec<_>>())?;
    module.add_class::<position::Position>()?;
    module.add_class::<timeline::Timeline>()?;
    module.add_class::<playback::Playback>()?;
    module.add_class::<shots::Shooter>()?;
    module.add_function(wrap_pyfunction!(saving::save, module)?)?;
    module.add_class::<games::Game>()?;
    module.add_class::<games::Games>()?;
    module.add_function(wrap_pyfunction!(outcomes::outcomes, module)?)?;
    module.add_function(wrap_pyfunction!(playback::pixels, module)?)
}
