//! A scenario together with its file's text, which an editor changes in place.
//!
//! The text is the truth. A change is written into it, and the world is read from it again. So what is seen is what
//! is saved, a fill makes room for a new wall, and comments, units and expectations stay as their author wrote them.

mod amend;
mod document;
#[cfg(test)]
mod tests;

use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::ball::Defaults;
use super::builder::Contact;
use super::map::Window;
use super::tree::{self, Format};
use super::write::Toml;
use super::{PhysicsPreset, Scenario, read, text};
use crate::model::key::{Declared, Json};
use crate::model::{Error, Obstacle, Obstacles, Physics, World};
use document::Document;

/// Cloning one is cheap.
#[derive(Clone, Debug)]
pub struct Design {
    scenario: Arc<Scenario>,
    /// What it was read from. Without one, it is as `Scenario::to_toml` writes it.
    source: Option<(Arc<str>, Format)>,
    /// Its file, beside which are the files that it names.
    file: PathBuf,
}

/// The keys of one table, as `write` gives them.
fn keys(write: impl FnOnce(&mut Toml)) -> String {
    let mut out = Toml::default();
    write(&mut out);
    out.0
}

/// Defaults from which every radius and mass differs, since a file may have any.
fn stating_size(physics: &Arc<Physics>) -> Defaults {
    Defaults { physics: physics.clone(), radius: f64::NAN, mass: f64::NAN }
}

impl Design {
    /// A built-in scenario by name, or else a file.
    pub fn load(path: &Path) -> Result<Self, Error> {
        match Scenario::built_in_text(&path.to_string_lossy()) {
            Some((name, text)) => Self::of_text(format!("{name}.toml").as_ref(), text),
            None => Self::of_text(path, &Scenario::file_text(path)?),
        }
    }

    /// The file at `path`, which has this `text`.
    pub fn of_text(path: &Path, text: &str) -> Result<Self, Error> {
        let (scenario, format) = Scenario::of_file(path, text)?;
        let source = format.map(|format| (text.into(), format));
        Ok(Self { scenario: scenario.into(), source, file: path.into() })
    }

    /// A world that has no file. It takes the description and the map's window of any that it is `like`.
    pub fn of_world(world: World, like: Option<&Self>) -> Self {
        let mut scenario = Scenario::of(world);
        if let Some(like) = like {
            scenario.description = like.scenario.description.clone();
            scenario.window = like.scenario.window.clone();
        }
        Self { scenario: scenario.into(), source: None, file: PathBuf::new() }
    }

    pub fn scenario(&self) -> &Scenario {
        &self.scenario
    }

    pub fn world(&self) -> &World {
        &self.scenario.world
    }

    /// Whether it was written in TOML, so that saving it changes nothing but what was edited.
    pub fn is_toml(&self) -> bool {
        matches!(self.source, Some((_, Format::Toml)))
    }

    /// The size of its window and whether that has a border, if it is a map.
    pub fn window(&self) -> Option<([f64; 2], bool)> {
        self.scenario.window.as_ref().map(|window| (window.size, window.borders(self.world())))
    }

    /// Its file, in TOML, to be kept in `folder`. The tables that it names go into it, unless they would still be found.
    pub fn text_for(&self, folder: Option<&Path>) -> Result<String, Error> {
        let own = self.file.parent().unwrap_or(Path::new(""));
        let real = |folder: &Path| folder.join(".").canonicalize().ok();
        if self.scenario.files.is_empty() || folder.is_some_and(|new| real(new) == real(own)) {
            return self.toml();
        }
        let mut document = self.document()?;
        let mut files = self.scenario.files.iter();
        for place in 0..document.count("fill") {
            if let Some(path) = document.word("fill", place, "path").and_then(|_| files.next()) {
                let rows = text::read(path)
                    .map_err(|cause| Error::Io(format!("{}: {cause}", path.display())))?;
                document.swap_key("fill", place, "path", ("text", &rows));
            }
        }
        Ok(self.styled(document.text()))
    }

    fn toml(&self) -> Result<String, Error> {
        Ok(match &self.source {
            None => self.scenario.to_toml(),
            Some((text, Format::Toml)) => text.to_string(),
            Some((text, Format::Json)) => {
                let text = text::tidy(text).map_err(Error::Refused)?;
                let root = tree::parse(&text, Format::Json);
                document::from_tree(&root.map_err(|problem| Error::Refused(problem.message))?)
            }
        })
    }

    fn document(&self) -> Result<Document, Error> {
        let text = self.toml()?;
        let text = text::tidy(&text).map_err(Error::Refused)?;
        let outline = tree::parse(&text, Format::Toml).and_then(|root| read::outline(&root, &text));
        Document::new(&text, outline.map_err(|problem| Error::Refused(problem.message))?)
    }

    /// `text` with the line endings and the byte-order mark of its source.
    fn styled(&self, text: String) -> String {
        let source = self.source.as_ref().map_or("", |(source, _)| source);
        let text = if source.contains("\r\n") { text.replace('\n', "\r\n") } else { text };
        if source.starts_with('\u{feff}') { format!("\u{feff}{text}") } else { text }
    }

    /// The design that a changed text gives. An error has no place, as the user has not seen that text.
    fn rewritten(&self, change: impl FnOnce(&mut Document)) -> Result<Self, Error> {
        let mut document = self.document()?;
        change(&mut document);
        let text = self.styled(document.text());
        match Scenario::parse("", &text, Some(Format::Toml), Some(&self.file)) {
            Ok(scenario) => Ok(Self {
                scenario: scenario.into(),
                source: Some((text.into(), Format::Toml)),
                file: self.file.clone(),
            }),
            Err(Error::Scenario(fault)) => Err(Error::Refused(fault.message)),
            Err(other) => Err(other),
        }
    }

    /// With what `wanted` has changed from its world. What a file works out from those values is worked out again.
    pub fn amended(&self, wanted: &World) -> Result<Self, Error> {
        let mut own = self.clone();
        if amend::touches_generated(&self.document()?, self.world(), wanted) {
            own = own.rewritten(|document| amend::spell_out(document, self.world()))?;
        }
        own.rewritten(|document| amend::amend(document, own.world(), wanted))
    }

    /// As [`amended`](Self::amended), for a world that has only gained commands, and whose run must keep its bits.
    pub fn with_commands_of(&self, wanted: &World) -> Result<Self, Error> {
        let amended = self.amended(wanted)?;
        // The tolerances follow the speeds that commands give, unless they are stated.
        if amended.world().settings == wanted.settings {
            return Ok(amended);
        }
        let stated = keys(|out| out.stated(&Contact::of(wanted, &wanted.setting())));
        amended.rewritten(|document| document.patch(Some("contact"), "", &stated))
    }

    /// With a preset in place of its own coefficients and laws. Its balls keep their masses.
    pub fn with_preset(&self, preset: PhysicsPreset) -> Result<Self, Error> {
        let changed = self.rewritten(|document| {
            let replaced = Physics::KEYS.iter().filter(|key| key.name != "collisions");
            replaced.for_each(|key| document.remove_key("physics", key.name));
            document.patch(Some("physics"), "", &keys(|out| _ = out.put("preset", preset.name())));
        })?;
        let mut pairs = self.world().balls().iter().zip(changed.world().balls());
        let Some((before, _)) = pairs.find(|(before, after)| before.mass != after.mass) else {
            return Ok(changed);
        };
        let mass = keys(|out| _ = out.put("mass", before.mass));
        changed.rewritten(|document| document.patch(Some("physics"), "", &mass))
    }

    /// With a rack of this game, whose front ball is at `apex` or else on its spot.
    pub fn with_rack(&self, game: &str, apex: Option<[f64; 2]>) -> Result<Self, Error> {
        let rack = keys(|out| _ = out.put("game", game).put("apex", apex.map(Json::from)));
        self.rewritten(|document| {
            ["rows", "apex"].into_iter().for_each(|key| document.remove_key("rack", key));
            document.patch(Some("rack"), "", &rack);
            // A rack would otherwise bring its game's table.
            document.patch(
                Some("table"),
                "",
                &document.unstated("table", &keys(|out| out.table(self.world()))),
            );
        })
    }

    /// With a gas of `count` balls between two `corners`, or else all over the table.
    pub fn with_gas(&self, gas: &NewGas) -> Result<Self, Error> {
        let is_taken = |name: &String| {
            let prefix = format!("{name}-");
            self.world().balls().iter().any(|ball| ball.id.starts_with(&prefix))
        };
        let mut names = std::iter::once("gas".into()).chain((2..).map(|k| format!("gas{k}")));
        let fill = keys(|out| {
            out.put("kind", "gas").put("name", names.find(|name| !is_taken(name)));
            out.put("count", gas.count).put("radius", gas.radius).put("mass", gas.mass);
            out.put("rms_speed", gas.rms_speed).put("rect", serde_json::json!(gas.corners));
            out.put("color", gas.color.map(super::color::hex));
        });
        self.rewritten(|document| document.push("fill", &fill))
    }

    /// A map with a window of this size, with a border or without.
    pub fn with_window(&self, size: [f64; 2], has_border: bool) -> Result<Self, Error> {
        let mut world = self.world().clone();
        let mut list = world.obstacles().to_vec();
        let border = Obstacle::polygon(Window { size, ..Window::default() }.border());
        list.splice(
            ..usize::from(self.window().is_some_and(|own| own.1)),
            has_border.then_some(border),
        );
        world.obstacles = Obstacles::new(list, &world.table).into();
        let size = keys(|out| _ = out.put("size", size));
        self.rewritten(|document| {
            amend::amend(document, self.world(), &world);
            document.patch(Some("map"), "", &size);
        })
    }
}

/// A `[[fill]]` of gas.
#[derive(Clone, Debug)]
pub struct NewGas {
    pub count: usize,
    pub radius: f64,
    pub mass: f64,
    pub rms_speed: f64,
    pub color: Option<[u8; 3]>,
    pub corners: Option<[Vec<f64>; 2]>,
}
