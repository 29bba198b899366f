//! A scene and a place in its run, as the part of a link after its `#`. docs/browser.md gives the format.

use base64::Engine;
use base64::prelude::BASE64_URL_SAFE_NO_PAD;
use miniz_oxide::inflate::{TINFLStatus, decompress_to_vec_zlib_with_limit};
use percent_encoding::percent_decode_str;

use super::Move;
use super::contest::{Opponent, Setup};
#[cfg(any(test, target_arch = "wasm32"))]
use super::{Kind, Session, files::Subject};
use crate::game::Discipline;
use crate::model::Error;
use crate::scenario::Scenario;
use crate::scenario::words::{choose, quoted};

/// The longest link, and the largest file in one, in bytes. Some browsers take no longer address.
const LONGEST: usize = 1 << 20;
const LARGEST_FILE: usize = 8 << 20;

#[derive(Clone, Debug, PartialEq)]
pub enum Scene {
    BuiltIn(&'static str),
    NewGame(Setup),
    /// A scenario or a game, whose name has the extension of its kind.
    File {
        name: String,
        text: String,
    },
}

#[derive(Clone, Debug, PartialEq)]
pub struct Link {
    pub scene: Scene,
    /// A time or an event.
    pub place: Option<Move>,
}

fn damaged(cause: impl std::fmt::Display) -> Error {
    Error::Refused(format!("this link cannot be opened: {cause}"))
}

fn unpacked(packed: &str) -> Result<Scene, Error> {
    let broken = || damaged("it is damaged or cut short; ask for it again, and copy all of it");
    let bytes = BASE64_URL_SAFE_NO_PAD.decode(packed).map_err(|_| broken())?;
    let bytes =
        decompress_to_vec_zlib_with_limit(&bytes, LARGEST_FILE).map_err(|error| {
            match error.status {
                TINFLStatus::HasMoreOutput => {
                    damaged(format!("its file passes the limit of {} MiB", LARGEST_FILE >> 20))
                }
                _ => broken(),
            }
        })?;
    let whole = String::from_utf8(bytes).map_err(|_| broken())?;
    let (name, text) = whole.split_once('\n').ok_or_else(broken)?;
    Ok(Scene::File { name: name.into(), text: text.into() })
}

impl Link {
    pub fn read(text: &str) -> Result<Self, Error> {
        if text.len() > LONGEST {
            return Err(damaged(format!("it passes the limit of {} MiB", LONGEST >> 20)));
        }
        let (mut scene, mut place, mut opponent) = (None, None, Opponent::Club);
        for part in text.trim_start_matches('#').split('&') {
            let (key, value) = part.split_once('=').unwrap_or(("scene", part));
            let value = &*percent_decode_str(value).decode_utf8_lossy();
            let unfit =
                |wanted| damaged(format!("`{key}` must be {wanted}, not {}", quoted(value)));
            match key {
                "scene" => {
                    let known =
                        Scenario::built_in_text(value).map(|(name, _)| Scene::BuiltIn(name));
                    scene = Some(known.ok_or_else(|| unfit("the name of a built-in scenario"))?);
                }
                "game" => {
                    let discipline = Discipline::named(value).map_err(damaged)?;
                    scene = Some(Scene::NewGame(Setup { discipline, opponent, seed: 1 }));
                }
                "against" => {
                    opponent =
                        choose("player", value, Opponent::ALL, Opponent::name).map_err(damaged)?
                }
                "file" => scene = Some(unpacked(value)?),
                "event" => {
                    place = Some(Move::Event(value.parse().map_err(|_| unfit("a whole number"))?))
                }
                "time" => {
                    let time = value.parse().ok().filter(|time| (0.0..=1e50).contains(time));
                    place = Some(Move::Time(time.ok_or_else(|| unfit("a number of seconds"))?));
                }
                _ => return Err(damaged(format!("{} is no part of a link", quoted(key)))),
            }
        }
        if let Some(Scene::NewGame(setup)) = &mut scene {
            setup.opponent = opponent;
        }
        Ok(Self { scene: scene.ok_or_else(|| damaged("it names no scene"))?, place })
    }

    #[cfg(any(test, target_arch = "wasm32"))]
    pub fn write(&self) -> Result<String, Error> {
        let too_large =
            || Error::Refused("this scene is too large for a link; save it as a file".into());
        let scene = match &self.scene {
            Scene::BuiltIn(name) => format!("scene={name}"),
            Scene::NewGame(setup) => {
                format!("game={}&against={}", setup.discipline.name(), setup.opponent.name())
            }
            Scene::File { name, text } if name.len() + text.len() >= LARGEST_FILE => {
                return Err(too_large());
            }
            Scene::File { name, text } => {
                let packed = miniz_oxide::deflate::compress_to_vec_zlib(
                    format!("{name}\n{text}").as_bytes(),
                    6,
                );
                format!("file={}", BASE64_URL_SAFE_NO_PAD.encode(packed))
            }
        };
        // The place comes first, so that a link that is cut short fails its checksum.
        let link = match self.place {
            Some(Move::Event(number)) => format!("event={number}&{scene}"),
            Some(Move::Time(time)) => format!("time={time:?}&{scene}"),
            _ => scene,
        };
        if link.len() < LONGEST { Ok(link) } else { Err(too_large()) }
    }
}

#[cfg(any(test, target_arch = "wasm32"))]
impl Session {
    /// The link to the version with this place in the history.
    pub fn link(&self, version: usize, place: Option<Move>) -> Result<String, Error> {
        let file = |kind: Kind, text| Scene::File {
            name: format!("{}.{}", self.name, kind.extension()),
            text,
        };
        let scene = match &self.history.versions[version].subject {
            Subject::Game(contest) => file(Kind::Game, contest.to_json()),
            Subject::Recording => {
                return Err(Error::Refused(
                    "a recording does not fit in a link; send its file".into(),
                ));
            }
            Subject::Design(_) => {
                let text = self.history.versions[version].design()?.text_for(None)?;
                match Scenario::built_in_text(&self.name).filter(|(_, own)| *own == text) {
                    Some((name, _)) => Scene::BuiltIn(name),
                    None => file(Kind::Scenario, text),
                }
            }
        };
        Link { scene, place }.write()
    }

    /// Where the playhead is, as a link says it.
    pub fn place(&self) -> Move {
        let playhead = &self.run().playhead;
        let is_counted = self.on_event() || playhead.place() == self.run().start;
        if is_counted { Move::Event(playhead.events()) } else { Move::Time(playhead.time()) }
    }
}
