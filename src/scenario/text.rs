//! From a file, as editors really save it, to clean text.

use std::borrow::Cow;
use std::fs::File;
use std::io::Read;
use std::path::Path;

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
    check_size(bytes.len() as u64)?;
    let text = decode(bytes)?;
    if text.contains('\0') {
        return Err("this is not a text file; a scenario is TOML, JSON or a map".into());
    }
    Ok(text)
}

fn decode(bytes: Vec<u8>) -> Result<String, String> {
    // Without a byte-order mark, UTF-16 shows in the zero byte of its first, ASCII, character.
    let unit: fn([u8; 2]) -> u16 = match bytes[..] {
        [0xff, 0xfe, ..] | [1..=0x7f, 0, ..] => u16::from_le_bytes,
        [0xfe, 0xff, ..] | [0, 1..=0x7f, ..] => u16::from_be_bytes,
        _ => {
            return Ok(String::from_utf8(bytes).unwrap_or_else(|error| {
                error.as_bytes().iter().copied().map(windows_1252).collect()
            }));
        }
    };
    let (pairs, rest) = bytes.as_chunks();
    let text: Option<String> =
        char::decode_utf16(pairs.iter().copied().map(unit)).map(Result::ok).collect();
    text.filter(|_| rest.is_empty())
        .ok_or_else(|| "this is damaged UTF-16, or not text; save it as UTF-8".into())
}

fn windows_1252(byte: u8) -> char {
    const FROM_0X80: &str = "€\u{81}‚ƒ„…†‡ˆ‰Š‹Œ\u{8d}Ž\u{8f}\u{90}‘’“”•–—˜™š›œ\u{9d}žŸ";
    let special = byte.checked_sub(0x80).and_then(|index| FROM_0X80.chars().nth(index.into()));
    special.unwrap_or(char::from(byte))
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
