//! The WebAssembly module of the npm package. `web/package/src` wraps it in the interface that users see.
//!
//! States cross as arrays of numbers, and all that is small as JSON, whose numbers keep their bits.

mod game;
mod simulation;

use serde::de::DeserializeOwned;
use wasm_bindgen::prelude::*;

use crate::model::key::{Declared, Json};
use crate::model::{Error, Strike};
use crate::scenario::Scenario;
use crate::scenario::words::{advice, quoted};

#[wasm_bindgen(raw_module = "./error.js")]
extern "C" {
    type CaromError;

    #[wasm_bindgen(constructor)]
    fn new(message: &str, kind: &str, line: Option<usize>) -> CaromError;
}

impl From<Error> for JsValue {
    fn from(error: Error) -> Self {
        CaromError::new(&error.to_string(), error.kind().name(), error.line()).into()
    }
}

/// A value of the caller's, which a message calls `what`.
fn parsed<T: DeserializeOwned>(what: &str, json: &str) -> Result<T, Error> {
    let value = serde_json::from_str(json).and_then(serde_json::from_value);
    value.map_err(|error| Error::Refused(format!("{what}: {error}")))
}

/// The keys of a `[[strike]]`, as numbers in SI units.
fn strike(keys: Json) -> Result<Strike, Error> {
    let refused = |cause: String| Error::Refused(format!("a strike {cause}"));
    let Json::Object(keys) = keys else {
        return Err(refused("must be an object, such as { speed: 2, aim: 0 }".into()));
    };
    if !keys.contains_key("speed") {
        return Err(refused("needs a `speed`".into()));
    }
    let (mut strike, names) =
        (Strike::new(0.0, 0.0), Vec::from_iter(Strike::KEYS.iter().map(|key| key.name)));
    for (name, value) in keys {
        if !names.contains(&name.as_str()) {
            return Err(refused(format!(
                "has no key {}; {}",
                quoted(&name),
                advice(&name, &names)
            )));
        }
        strike
            .set(&name, value)
            .map_err(|_| refused(format!("needs a finite number for `{name}`")))?;
    }
    Ok(strike)
}

/// A count, which JavaScript has as a float.
fn whole(name: &str, number: f64) -> Result<u64, Error> {
    let is_exact = number.fract() == 0.0 && (0.0..9e15).contains(&number);
    is_exact.then_some(number as u64).ok_or_else(|| {
        Error::Refused(format!("{name} must be a whole number from 0, not {number}"))
    })
}

#[wasm_bindgen]
pub fn scenarios() -> Vec<String> {
    Scenario::built_in().map(Into::into).collect()
}

#[wasm_bindgen]
pub struct World(Scenario);

#[wasm_bindgen]
impl World {
    pub fn built_in(name: &str) -> Result<World, Error> {
        if Scenario::built_in_text(name).is_none() {
            let hint = crate::scenario::words::nearest(name, Scenario::built_in())
                .map(|near| format!("did you mean `{near}`? "));
            return Err(Error::scenario(format!(
                "{} is not a built-in scenario; {}`scenarios()` names them all, and `World.parse` reads a file",
                quoted(name),
                hint.unwrap_or_default()
            )));
        }
        Scenario::load(name).map(Self)
    }

    /// The file of this `name`, whose extension and text tell its kind.
    pub fn of_text(name: &str, text: &str) -> Result<World, Error> {
        Scenario::of_file(name.as_ref(), text).map(|(scenario, _)| Self(scenario))
    }

    pub fn to_toml(&self) -> String {
        self.0.to_toml()
    }

    pub fn about(&self) -> String {
        about(self.0.world(), self.0.description()).to_string()
    }
}

fn about(world: &crate::World, description: &str) -> Json {
    let pockets = world.table().pockets.iter().map(|own| [own.centre.x, own.centre.y, own.radius]);
    serde_json::json!({
        "description": description,
        "warnings": world.warnings(),
        "until": world.until(),
        "size": world.table().size(),
        "pockets": Vec::from_iter(pockets),
    })
}
