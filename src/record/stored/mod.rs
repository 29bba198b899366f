//! The types that files hold, in postcard's encoding, and how the model's turn into them and back.
//!
//! These types are promises: never reorder, remove or retype a field or a variant. To store something
//! new, add a variant at the end of [`Extra`] or of another enum, and raise `FORMAT_VERSION`. Event kinds,
//! motion states, parameters, laws and balls' properties are stored by name, and new ones need no change here.

mod ball;
mod command;
mod drive;
mod engine;
mod event;
mod legend;
mod mirror;
mod obstacle;
mod parts;
mod run;
mod world;

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

pub(super) use command::{Command, Scheduled};
pub(super) use engine::Engine;
pub(super) use legend::Codes;
pub(super) use run::{Checkpoint, Entry, Outline};
pub(super) use world::{Opening, Origin};

use crate::math::{Vec3, finite};

/// A value read from a file, or what is wrong with it.
pub(super) type Read<T> = Result<T, Flaw>;

/// Why part of a file cannot be read.
#[derive(Clone, Debug, thiserror::Error)]
pub(super) enum Flaw {
    #[error("{0}")]
    Damage(String),
    /// It is sound, but has a name that this version lacks.
    #[error("it uses {0:?}, which only a newer Carom knows")]
    Newer(String),
}

impl From<&str> for Flaw {
    fn from(damage: &str) -> Self {
        Self::Damage(damage.into())
    }
}

impl From<String> for Flaw {
    fn from(damage: String) -> Self {
        Self::Damage(damage)
    }
}

/// Room for something that a later version adds.
#[derive(Serialize, Deserialize)]
enum Extra {}

/// Most vectors are zero or level, and take less room for it. A zero's sign is kept.
#[derive(Clone, Copy, Serialize, Deserialize)]
enum Vector {
    Zero,
    Level(f64, f64),
    Upright(f64),
    Full(f64, f64, f64),
}

impl From<Vec3> for Vector {
    fn from(v: Vec3) -> Self {
        match [v.x, v.y, v.z].map(f64::to_bits) {
            [0, 0, 0] => Self::Zero,
            [_, _, 0] => Self::Level(v.x, v.y),
            [0, 0, _] => Self::Upright(v.z),
            _ => Self::Full(v.x, v.y, v.z),
        }
    }
}

impl Vector {
    #[inline]
    fn read(self) -> Read<Vec3> {
        let vector = match self {
            Self::Zero => Vec3::zeros(),
            Self::Level(x, y) => Vec3::new(x, y, 0.0),
            Self::Upright(z) => Vec3::new(0.0, 0.0, z),
            Self::Full(x, y, z) => Vec3::new(x, y, z),
        };
        if finite(vector) { Ok(vector) } else { Err("a vector is not finite".into()) }
    }
}

#[inline]
fn number(value: f64) -> Read<f64> {
    if value.is_finite() { Ok(value) } else { Err("a number is not finite".into()) }
}

fn numbers<const N: usize>(values: [f64; N]) -> Read<[f64; N]> {
    values.into_iter().try_for_each(|value| number(value).map(drop)).map(|()| values)
}

/// The variant that `from_name` finds.
fn named<T>(from_name: fn(&str) -> Option<T>, name: &str) -> Read<T> {
    from_name(name).ok_or_else(|| Flaw::Newer(name.into()))
}

/// Appends the encoding of `value`.
pub(super) fn encode(value: &impl Serialize, bytes: &mut Vec<u8>) {
    postcard::to_io(value, bytes).expect("every stored type has an encoding");
}

pub(super) fn encoded(value: &impl Serialize) -> Vec<u8> {
    let mut bytes = Vec::new();
    encode(value, &mut bytes);
    bytes
}

/// Decodes a value from the front of `bytes`. A false length fails where the bytes run out, and until
/// then serde reserves at most a megabyte.
pub(super) fn take<T: DeserializeOwned>(bytes: &mut &[u8]) -> Read<T> {
    let (value, rest) = postcard::take_from_bytes(bytes)
        .map_err(|error| format!("it cannot be decoded ({error})"))?;
    *bytes = rest;
    Ok(value)
}

/// Decodes a value that fills `bytes`.
pub(super) fn decode<T: DeserializeOwned>(mut bytes: &[u8]) -> Read<T> {
    let value = take(&mut bytes)?;
    if bytes.is_empty() { Ok(value) } else { Err("it has bytes left over".into()) }
}
