//! Rules that are written in Python. They are reached through `_Referee` in `python/carom/_rules.py`.

use pyo3::call::PyCallArgs;
use pyo3::prelude::*;

use super::games::{CallCode, read_situation, write_situation};
use super::outcomes::Single;
use crate::game::{BallSet, Equipment, Evidence, Foul, Rules, Situation};
use crate::model::Error;

#[derive(Debug)]
pub struct OwnRules {
    pub name: String,
    pub referee: Py<PyAny>,
}

impl OwnRules {
    /// Calls a method of the referee. What it raises becomes an error that quotes the traceback.
    fn call<T>(&self, method: &str, arguments: impl for<'py> PyCallArgs<'py>) -> Result<T, Error>
    where
        T: for<'py> FromPyObjectOwned<'py>,
    {
        Python::attach(|py| {
            let result = self.referee.bind(py).call_method1(method, arguments);
            result.and_then(|value| value.extract().map_err(Into::into)).map_err(|error| {
                let trace = error.traceback(py).and_then(|trace| trace.format().ok());
                Error::Refused(format!(
                    "the rules' {method} raised {error}\n{}",
                    trace.unwrap_or_default()
                ))
            })
        })
    }
}

impl Rules for OwnRules {
    fn name(&self) -> &str {
        &self.name
    }

    fn start(&self, equipment: &Equipment, situation: &mut Situation) -> Result<(), Error> {
        let text: String = self.call("start", (ids(equipment), write_situation(situation)))?;
        *situation = read_situation(&text)?;
        Ok(())
    }

    fn on(&self, equipment: &Equipment, situation: &Situation) -> Result<BallSet, Error> {
        let balls: Vec<usize> = self.call("on", (ids(equipment), write_situation(situation)))?;
        Ok(balls.into_iter().collect())
    }

    fn judge(&self, shot: &Evidence, after: &mut Situation) -> Result<Option<Foul>, Error> {
        let Evidence { equipment, before, on, call, outcome } = *shot;
        let facts = (
            write_situation(before),
            on.iter().collect::<Vec<_>>(),
            CallCode::of(call).0,
            Single::new(before.cue, outcome),
            shot.called_pot(),
        );
        let (text, foul, spotted): (String, Option<String>, Vec<usize>) =
            self.call("judge", (ids(equipment), facts, write_situation(after)))?;
        *after = read_situation(&text)?;
        spotted.into_iter().for_each(|ball| equipment.spot(after, ball, equipment.foot_spot()));
        Ok(foul.map(Foul::Other))
    }
}

pub fn ids(equipment: &Equipment) -> Vec<String> {
    equipment.world().balls().iter().map(|ball| ball.id().into()).collect()
}
