//! Writing to the terminal, to pipes and to files, without panics and without losing what was there.

use std::fmt::Display;
use std::fs::{self, File, OpenOptions};
use std::io::{self, ErrorKind, Write};
use std::path::{Path, PathBuf};

use crate::model::Error;
use crate::scenario::Scenario;
use crate::scenario::words::printable;

/// Whether an error only means that the reader has had enough, as `head` soon has.
pub fn closed(error: &io::Error) -> bool {
    error.kind() == ErrorKind::BrokenPipe
}

/// The outcome of a command's writing.
pub fn finished(written: io::Result<()>) -> Result<(), Error> {
    match written {
        Err(error) if !closed(&error) => Err(Error::Io(error.to_string())),
        _ => Ok(()),
    }
}

/// Writes a result to standard output.
pub fn print_with(write: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> Result<(), Error> {
    let mut out = io::BufWriter::new(io::stdout().lock());
    finished(
        write(&mut out)
            .and_then(|()| out.flush())
            .map_err(|error| blame("to standard output", &error)),
    )
}

fn blame(name: &str, error: &io::Error) -> io::Error {
    io::Error::new(error.kind(), format!("cannot write {name}: {error}"))
}

/// Writes a line to standard output.
pub fn print(line: impl Display) -> Result<(), Error> {
    print_with(|out| writeln!(out, "{line}"))
}

/// Writes a line to standard error. If that fails, there is nowhere left to say so.
pub fn note(line: impl Display) {
    let _ = writeln!(io::stderr(), "{line}");
}

/// A cell that a spreadsheet will not run as a formula, whatever it takes for the separator.
pub fn text_cell(text: &str) -> String {
    let text = printable(text);
    let mark = if text.trim_start().starts_with(['=', '+', '-', '@']) { "'" } else { "" };
    format!("\"{mark}{}\"", text.replace('"', "\"\""))
}

/// Opens the outputs of one command, and keeps them off its input and off each other.
pub struct Outputs {
    taken: Vec<PathBuf>,
    /// Whether one of them is standard output.
    pub streaming: bool,
    /// Whether the command has more to give than one stream, and so goes on if a reader closes its pipe.
    pub several: bool,
}

impl Outputs {
    /// `scenario` is what was read from `input`, unless that is a recording.
    pub fn beside(input: &Path, scenario: Option<&Scenario>) -> Self {
        let named = scenario.iter().flat_map(|scenario| &scenario.files).map(PathBuf::as_path);
        let taken = named.chain([input]).filter_map(|path| path.canonicalize().ok()).collect();
        Self { taken, streaming: false, several: false }
    }

    /// Makes sure that `path` can be written, and leaves it as it is for now. `-` is standard output.
    pub fn open(&mut self, path: &Path) -> Result<Output, Error> {
        let name = printable(&path.to_string_lossy());
        let in_use = |name: &str| {
            Error::Io(format!("{name} is already used by this command; name another file"))
        };
        let mut output = Output {
            name: name.clone(),
            file: None,
            fresh: None,
            stale: false,
            outlived: self.several,
            buffer: Vec::new(),
        };
        if path == "-" {
            return if std::mem::replace(&mut self.streaming, true) {
                Err(in_use("standard output"))
            } else {
                Ok(output)
            };
        }
        let existed = path.symlink_metadata().is_ok();
        let file = OpenOptions::new().write(true).create(true).truncate(false).open(path);
        output.file = Some(file.map_err(|error| Error::Io(blame(&name, &error).to_string()))?);
        output.fresh = (!existed).then(|| path.to_owned());
        output.stale = path.is_file();
        if let (true, Ok(real)) = (output.stale, path.canonicalize()) {
            if self.taken.contains(&real) {
                return Err(in_use(&name));
            }
            self.taken.push(real);
        }
        Ok(output)
    }
}

/// A buffered output, whose errors name it. A file changes only when the buffer first fills or is
/// flushed, so dropping one before that leaves things as they were.
pub struct Output {
    name: String,
    /// `None` is standard output.
    file: Option<File>,
    /// A file that was created only to see that it could be.
    fresh: Option<PathBuf>,
    /// Whether the file's old contents are still there.
    stale: bool,
    /// Whether what is written after the reader has gone is simply dropped.
    outlived: bool,
    buffer: Vec<u8>,
}

impl Output {
    const CAPACITY: usize = 1 << 16;

    fn drain(&mut self) -> io::Result<()> {
        self.fresh = None;
        let Some(file) = &mut self.file else {
            return io::stdout().write_all(&self.buffer).and_then(|()| io::stdout().flush());
        };
        if std::mem::take(&mut self.stale) {
            file.set_len(0)?;
        }
        file.write_all(&self.buffer)
    }
}

impl Write for Output {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        if self.buffer.len() >= Self::CAPACITY {
            self.flush()?;
        }
        self.buffer.extend_from_slice(bytes);
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        let drained = self.drain();
        self.buffer.clear();
        match drained {
            Err(error) if !(self.outlived && closed(&error)) => Err(blame(&self.name, &error)),
            _ => Ok(()),
        }
    }
}

impl Drop for Output {
    fn drop(&mut self) {
        if let Some(path) = self.fresh.take() {
            self.file = None;
            let _ = fs::remove_file(path);
        }
    }
}
