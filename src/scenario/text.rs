//! From a file, as editors really save it, to clean text.

use std::borrow::Cow;
use std::fs::File;
use std::io::Read;
use std::path::Path;

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};

/// The largest scenario file. Parsing needs some tens of times as much memory.
const MAX_BYTES: u64 = 128 << 20;

fn check_size(bytes: u64) -> Result<(), String> {
    if bytes <= MAX_BYTES {
        return Ok(());
    }
    Err(format!(
        "larger than the limit of {} MiB for a file; generate large worlds with [[fill]]",
        MAX_BYTES >> 20
    ))
}

/// The text of a file in UTF-8, UTF-16 or Windows-1252.
pub fn read(path: &Path) -> Result<String, String> {
    if path.is_dir() {
        return Err("this is a folder; name a .toml, .json or map .txt file".into());
    }
    let cannot = |error: std::io::Error| format!("cannot be read: {error}");
    let file = File::open(path).map_err(cannot)?;
    check_size(file.metadata().map_err(cannot)?.len())?;
    // A pipe reports no size, so the reading itself is bounded too.
    let mut bytes = Vec::new();
    file.take(MAX_BYTES + 1).read_to_end(&mut bytes).map_err(cannot)?;
    of_bytes(&bytes)
}

/// The text of a file that has these bytes.
pub fn of_bytes(bytes: &[u8]) -> Result<String, String> {
    check_size(bytes.len() as u64)?;
    let text = decode(bytes)?;
    if text.contains('\0') {
        return Err("this is not a text file, or is UTF-16 with no byte-order mark; a scenario is TOML, JSON or a map, best saved as UTF-8".into());
    }
    Ok(text)
}

fn decode(bytes: &[u8]) -> Result<String, String> {
    let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
    detector.feed(bytes, true);
    // A Western domain makes Windows-1252 the answer, unless there is strong evidence against it.
    let encoding = detector.guess(Some(b"uk"), Utf8Detection::Allow);
    // A byte-order mark overrides the guess.
    match encoding.decode(bytes) {
        (text, _, false) => Ok(text.into_owned()),
        (_, found, true) => {
            Err(format!("this is damaged {}, or not text; save it as UTF-8", found.name()))
        }
    }
}

/// `text` without a byte-order mark, and with every kind of line ending as a line feed.
pub fn tidy(text: &str) -> Result<Cow<'_, str>, String> {
    check_size(text.len() as u64)?;
    let text = text.trim_start_matches('\u{feff}');
    Ok(if text.contains('\r') {
        text.replace("\r\n", "\n").replace('\r', "\n").into()
    } else {
        text.into()
    })
}

/// Whether `path` has this extension, in any letter case.
pub fn has_extension(path: &Path, extension: &str) -> bool {
    path.extension().is_some_and(|found| found.eq_ignore_ascii_case(extension))
}
