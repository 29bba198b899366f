//! Files and generators to a validated world, and back.
//!
//! Text becomes a tree of values that remember their places (`text`, `tree`), `read` turns the tree
//! into a [`WorldBuilder`] by the tables in `keys`, and every world, from a file or from code, passes through `validate`.

mod ball;
mod builder;
pub(crate) mod color;
#[cfg(feature = "window")]
pub(crate) mod design;
mod expect;
mod fill;
mod keys;
mod links;
mod listing;
mod map;
mod materials;
mod migrate;
mod neighbours;
mod numerals;
mod placement;
mod pockets;
mod presets;
mod rack;
mod read;
mod resolve;
mod sandbox;
pub(crate) mod scales;
mod schema;
mod surroundings;
pub(crate) mod text;
pub(crate) mod tree;
pub(crate) mod units;
mod validate;
pub(crate) mod words;
mod write;

use std::path::Path;

pub use ball::NewBall;
pub use builder::WorldBuilder;
pub use fill::Gas;
pub use materials::MaterialPreset;
pub use presets::PhysicsPreset;
pub use rack::Rack;

use crate::model::{Diagnostic, Error, TablePreset, World};
use expect::Expectation;
use tree::Format;

/// The most balls that a world may hold. WebAssembly has 4 GB in all, and a page must load a world between two frames.
pub(crate) const MAX_BALLS: usize = match (cfg!(target_arch = "wasm32"), cfg!(feature = "window")) {
    (false, _) => 10_000_000,
    (true, false) => 1_000_000,
    (true, true) => 50_000,
};

/// The name and text of each file under `scenarios/`, in order of name.
const BUILT_IN: &[(&str, &str)] = include!(concat!(env!("OUT_DIR"), "/scenarios.rs"));

/// A world, with a description and what physics expects of it.
///
/// ```
/// use carom::{Scenario, Simulation};
///
/// let scenario = Scenario::load("draw")?;
/// let mut sim = Simulation::new(scenario.world());
/// sim.run()?;
/// assert!(scenario.expectation_count() > 0 && scenario.check(&sim)?.is_empty());
/// # Ok::<(), carom::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Scenario {
    description: String,
    world: World,
    expectations: Vec<Expectation>,
    /// The other files that it was read from.
    #[cfg_attr(
        not(any(feature = "cli", feature = "window")),
        allow(dead_code, reason = "commands must not write over them")
    )]
    pub(crate) files: Vec<std::path::PathBuf>,
    /// Present if it came from a map.
    window: Option<map::Window>,
}

impl Scenario {
    /// Loads a built-in scenario by name, or else a `.toml`, `.json`, `.xyz` or map `.txt` file.
    pub fn load(name_or_path: impl AsRef<Path>) -> Result<Self, Error> {
        let path = name_or_path.as_ref();
        match Self::built_in_text(&path.to_string_lossy()) {
            Some((name, text)) => Self::parse(name, text, Some(Format::Toml), None),
            None => Self::of_file(path, &Self::file_text(path)?).map(|(scenario, _)| scenario),
        }
    }

    /// The usual spelling of a built-in scenario's name, and its file.
    pub(crate) fn built_in_text(name: &str) -> Option<(&'static str, &'static str)> {
        BUILT_IN.iter().copied().find(|(known, _)| words::same(known, name))
    }

    fn file_text(path: &Path) -> Result<String, Error> {
        let name = path.to_string_lossy();
        let shown = words::printable(&name);
        if path.extension().is_none() && !path.exists() {
            let hint = words::nearest(&name, Self::built_in())
                .map_or_else(String::new, |near| format!("did you mean `{near}`? "));
            return Err(Error::scenario(format!(
                "{shown} is neither a built-in scenario nor a file; {hint}`carom list` names them all"
            )));
        }
        text::read(path).map_err(|cause| Error::Io(format!("{shown}: {cause}")))
    }

    /// Reads the `text` of the file at `path`. Also gives its format, if that is TOML or JSON.
    pub(crate) fn of_file(path: &Path, text: &str) -> Result<(Self, Option<Format>), Error> {
        let shown = words::printable(&path.to_string_lossy());
        let is = |extension| text::has_extension(path, extension);
        if is("xyz") || is("extxyz") {
            let world = text::tidy(text).and_then(|text| listing::xyz::world(&text));
            return world
                .map(|world| (Self::of(world), None))
                .map_err(|cause| Error::scenario(format!("{shown}: {cause}")));
        }
        // A scenario saved as .txt has an `=` or a brace, and a damaged map has neither.
        let is_map = map::is_map(text) || (is("txt") && !text.contains(['=', '{']));
        let format = (is("toml") || is("json") || !is_map).then(|| Format::of(path, text));
        Ok((Self::parse(&shown, text, format, Some(path))?, format))
    }

    /// Reads a scenario written in TOML.
    pub fn from_toml(text: &str) -> Result<Self, Error> {
        Self::parse("<toml>", text, Some(Format::Toml), None)
    }

    /// Reads a scenario written in JSON.
    pub fn from_json(text: &str) -> Result<Self, Error> {
        Self::parse("<json>", text, Some(Format::Json), None)
    }

    /// Reads a bouncing-ball map.
    pub fn from_map(text: &str) -> Result<Self, Error> {
        Self::parse("<map>", text, None, None)
    }

    /// The balls and obstacles as a bouncing-ball map, with the labels that it was read with. It must
    /// have come from a map, or have a `[map]` table.
    pub fn to_map(&self) -> Result<String, Error> {
        let message = "only a scenario with a [map] table can be saved as a map; give it one, with the \
                       window's `size`, and lay it out with a metre for each pixel";
        Ok(self.window.as_ref().ok_or(Error::Refused(message.into()))?.write(&self.world))
    }

    /// A world that says nothing of itself.
    fn of(world: World) -> Self {
        Self {
            description: String::new(),
            world,
            expectations: Vec::new(),
            files: Vec::new(),
            window: None,
        }
    }

    /// Reads `text`, which messages call `origin`. A `format` of `None` is a map.
    fn parse(
        origin: &str,
        text: &str,
        format: Option<Format>,
        file: Option<&Path>,
    ) -> Result<Self, Error> {
        let placed = |diagnostic| {
            let (origin, file) = (Some(origin.into()), file.map(Into::into));
            Error::Scenario(Diagnostic { origin, file, ..diagnostic }.into())
        };
        let folder = file.and_then(Path::parent).unwrap_or(Path::new(""));
        let text = text::tidy(text)
            .map_err(|message| placed(Diagnostic { message, ..Diagnostic::default() }))?;
        let scenario = match format {
            Some(format) => {
                tree::parse(&text, format).and_then(|root| read::scenario(&root, &text, folder))
            }
            None => map::scenario(&text),
        };
        scenario.map_err(|problem| placed(problem.locate(&text)))
    }

    /// The names of the built-in scenarios, in order.
    pub fn built_in() -> impl Iterator<Item = &'static str> {
        BUILT_IN.iter().map(|(name, _)| *name)
    }

    /// The built-in scenarios with their descriptions, without the cost of building their worlds.
    #[cfg(feature = "window")]
    pub(crate) fn built_in_descriptions() -> impl Iterator<Item = (&'static str, String)> {
        BUILT_IN.iter().map(|&(name, text)| {
            let root = tree::parse(text, Format::Toml).unwrap_or_default();
            match root.child("description").map(|node| &node.value) {
                Some(tree::Value::Text(about)) => (name, about.trim().into()),
                _ => (name, String::new()),
            }
        })
    }

    /// The JSON Schema of scenario files, with which editors complete them.
    pub fn json_schema() -> String {
        format!("{:#}\n", schema::schema())
    }

    /// What the scenario shows. Empty if the file does not say.
    pub fn description(&self) -> &str {
        &self.description
    }

    /// The world that a run starts from.
    pub fn world(&self) -> &World {
        &self.world
    }

    /// What was changed or left out in reading it.
    pub fn warnings(&self) -> &[String] {
        self.world.warnings()
    }

    /// How many `[[expect]]` entries the scenario has.
    pub fn expectation_count(&self) -> usize {
        self.expectations.len()
    }
}

impl World {
    /// Loads a built-in scenario by name, or else a `.toml`, `.json`, `.xyz` or map `.txt` file.
    pub fn load(name_or_path: impl AsRef<Path>) -> Result<Self, Error> {
        Scenario::load(name_or_path).map(|scenario| scenario.world)
    }

    /// Reads a scenario written in TOML.
    pub fn from_toml(text: &str) -> Result<Self, Error> {
        Scenario::from_toml(text).map(|scenario| scenario.world)
    }

    /// Reads a scenario written in JSON.
    pub fn from_json(text: &str) -> Result<Self, Error> {
        Scenario::from_json(text).map(|scenario| scenario.world)
    }
}
