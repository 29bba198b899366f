//! The container: a signature and a version, then checksummed chunks. docs/recordings.md has the layout.

use std::io::{self, Read, Seek, SeekFrom, Write};

use xxhash_rust::xxh3::{xxh3_64, xxh3_64_with_seed};

/// Not text, and changed by any transfer that rewrites line ends.
pub(crate) const SIGNATURE: [u8; 8] = *b"\x89CAROM\r\n";
/// The version of the format that this Carom writes, and the newest that it reads.
pub const FORMAT_VERSION: u32 = 2;
/// The length of the signature and the version.
pub(super) const PREAMBLE: u64 = 12;
/// Begins every chunk, so that a reader can find the next one after damage.
pub(super) const MARKER: [u8; 6] = *b"\x89chunk";
pub(super) const HEADER: usize = 56;
/// No span holds more events. This bounds the work that one chunk can ask for.
pub(super) const LONGEST_SPAN: u64 = 4096;

/// Bodies are compressed in blocks of this many bytes. Below 64 KiB, `lz4_flex` gives the same bytes on
/// 32-bit and 64-bit machines, and a false length cannot ask for more.
const BLOCK: usize = 60_000;
/// An index is written after this many chunks, so that the writer need not remember them all.
const INDEX_EVERY: usize = 256;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Kind {
    World = 1,
    Checkpoint = 2,
    Span = 3,
    Index = 4,
    End = 5,
}

/// An instant of a run. They are ordered by their events, and then by their times.
#[derive(Clone, Copy, Debug, PartialEq, PartialOrd)]
pub(crate) struct Point {
    /// How many events have passed.
    pub events: u64,
    pub time: f64,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Chunk {
    /// Of the header in the file.
    pub offset: u64,
    pub kind: Kind,
    /// In the end chunk, why the run stopped.
    pub stop: u8,
    /// Of the body, as stored.
    pub length: u64,
    /// The number of events before this chunk.
    pub first: u64,
    /// Where the run is after it.
    pub end: Point,
    checksum: u64,
}

impl Chunk {
    fn header(&self) -> [u8; HEADER] {
        let mut bytes = [0; HEADER];
        bytes[..6].copy_from_slice(&MARKER);
        bytes[6..8].copy_from_slice(&[self.kind as u8, self.stop]);
        let words =
            [self.length, self.first, self.end.events, self.end.time.to_bits(), self.checksum];
        bytes[8..48].copy_from_slice(words.map(u64::to_le_bytes).as_flattened());
        let check = xxh3_64_with_seed(&bytes[..48], self.offset);
        bytes[48..].copy_from_slice(&check.to_le_bytes());
        bytes
    }

    /// The chunk that begins at `offset` with these bytes, if they are a sound header for that place.
    pub fn parse(bytes: &[u8; HEADER], offset: u64) -> Option<Self> {
        Self::unchecked(bytes, offset).filter(|chunk| chunk.header() == *bytes)
    }

    /// The chunk that *ends* at `end`, from a copy of its header.
    pub fn parse_before(bytes: &[u8; HEADER], end: u64) -> Option<Self> {
        let length = Self::unchecked(bytes, 0)?.length;
        Self::parse(bytes, end.checked_sub(length)?.checked_sub(HEADER as u64)?)
    }

    fn unchecked(bytes: &[u8; HEADER], offset: u64) -> Option<Self> {
        let word = |k: usize| u64::from_le_bytes(bytes.as_chunks().0[k]);
        let kinds = [Kind::World, Kind::Checkpoint, Kind::Span, Kind::Index, Kind::End];
        let kind = kinds.into_iter().find(|&kind| kind as u8 == bytes[6])?;
        let end = Point { events: word(3), time: f64::from_bits(word(4)) };
        let (length, first, checksum) = (word(1), word(2), word(5));
        Some(Self { offset, kind, stop: bytes[7], length, first, end, checksum })
    }

    /// The offset of whatever follows.
    pub fn next(&self) -> u64 {
        (self.offset + HEADER as u64).saturating_add(self.length)
    }

    /// Says which part of the file this is.
    pub fn describe(&self) -> String {
        let what = match self.kind {
            Kind::World => "the world".into(),
            Kind::Checkpoint => format!("the checkpoint at event {}", self.first),
            Kind::Span => {
                format!(
                    "the chunk of events {} to {}",
                    self.first.saturating_add(1),
                    self.end.events
                )
            }
            Kind::Index => "an index".into(),
            Kind::End => "the end mark".into(),
        };
        format!("{what} (bytes {} to {})", self.offset, self.next())
    }
}

/// Writes chunks one after another, with their indexes.
pub(super) struct ChunkWriter<W> {
    out: W,
    offset: u64,
    at: Point,
    /// The headers of the last index and of the chunks since.
    unlisted: Vec<[u8; HEADER]>,
}

impl<W: Write> ChunkWriter<W> {
    pub fn new(mut out: W, at: Point) -> io::Result<Self> {
        out.write_all(&SIGNATURE)?;
        out.write_all(&FORMAT_VERSION.to_le_bytes())?;
        Ok(Self { out, offset: PREAMBLE, at, unlisted: Vec::new() })
    }

    /// Where the run is after the last chunk.
    pub fn at(&self) -> Point {
        self.at
    }

    /// Compresses and writes a chunk that takes the run to `end`.
    pub fn write(&mut self, kind: Kind, end: Point, body: &[u8]) -> io::Result<()> {
        if self.unlisted.len() >= INDEX_EVERY {
            self.list(Kind::Index, 0)?;
        }
        self.put(kind, 0, end, &compress(body))
    }

    /// Ends the file. The end mark lists the last index alone, so that it has a known length.
    pub fn finish(mut self, stop: u8) -> io::Result<W> {
        self.list(Kind::Index, 0)?;
        self.list(Kind::End, stop)?;
        Ok(self.out)
    }

    /// Leaves the file without an end.
    pub fn into_inner(self) -> W {
        self.out
    }

    fn list(&mut self, kind: Kind, stop: u8) -> io::Result<()> {
        let headers = std::mem::take(&mut self.unlisted);
        self.put(kind, stop, self.at, headers.as_flattened())
    }

    fn put(&mut self, kind: Kind, stop: u8, end: Point, body: &[u8]) -> io::Result<()> {
        let (offset, first) = (self.offset, self.at.events);
        let (length, checksum) = (body.len() as u64, xxh3_64(body));
        let chunk = Chunk { offset, kind, stop, length, first, end, checksum };
        self.out.write_all(&chunk.header())?;
        self.out.write_all(body)?;
        self.unlisted.push(chunk.header());
        (self.offset, self.at) = (chunk.next(), end);
        // What has been flushed is always a recording that plays, which needs a checkpoint after the world.
        if kind == Kind::World { Ok(()) } else { self.out.flush() }
    }
}

fn compress(body: &[u8]) -> Vec<u8> {
    let mut stored = Vec::with_capacity(body.len());
    for block in body.chunks(BLOCK) {
        let packed = lz4_flex::block::compress(block);
        stored.extend((packed.len() as u16).to_le_bytes());
        stored.extend(packed);
    }
    stored
}

fn decompress(mut stored: &[u8]) -> Option<Vec<u8>> {
    let (mut body, mut block) = (Vec::with_capacity(2 * stored.len()), vec![0; BLOCK]);
    while !stored.is_empty() {
        let (length, rest) = stored.split_first_chunk()?;
        let (packed, rest) = rest.split_at_checked(u16::from_le_bytes(*length).into())?;
        let length = lz4_flex::block::decompress_into(packed, &mut block).ok()?;
        body.extend_from_slice(&block[..length]);
        stored = rest;
    }
    Some(body)
}

pub(super) trait Source: Read + Seek + Send {}
impl<T: Read + Seek + Send> Source for T {}

/// Reads parts of a file, and never more than it holds.
pub(super) struct ChunkReader {
    source: Box<dyn Source>,
    pub length: u64,
}

impl ChunkReader {
    pub fn new(mut source: Box<dyn Source>) -> io::Result<Self> {
        Ok(Self { length: source.seek(SeekFrom::End(0))?, source })
    }

    /// The bytes from `offset`; fewer than `length` if the file ends.
    pub fn bytes(&mut self, offset: u64, length: u64) -> io::Result<Vec<u8>> {
        let length = length.min(self.length.saturating_sub(offset));
        let mut bytes = vec![0; usize::try_from(length).map_err(io::Error::other)?];
        self.source.seek(SeekFrom::Start(offset))?;
        self.source.read_exact(&mut bytes)?;
        Ok(bytes)
    }

    pub fn chunk_at(&mut self, offset: u64) -> io::Result<Option<Chunk>> {
        let bytes = self.bytes(offset, HEADER as u64)?;
        Ok(bytes.first_chunk().and_then(|header| Chunk::parse(header, offset)))
    }

    /// The body as it is stored, or `None` if the chunk is damaged.
    pub fn stored(&mut self, chunk: &Chunk) -> io::Result<Option<Vec<u8>>> {
        if self.chunk_at(chunk.offset)?.is_none_or(|found| found.header() != chunk.header()) {
            return Ok(None);
        }
        let body = self.bytes(chunk.offset + HEADER as u64, chunk.length)?;
        Ok((xxh3_64(&body) == chunk.checksum).then_some(body))
    }

    /// The body as it was written, or `None` if the chunk is damaged.
    pub fn body(&mut self, chunk: &Chunk) -> io::Result<Option<Vec<u8>>> {
        Ok(self.stored(chunk)?.and_then(|stored| decompress(&stored)))
    }
}

/// Whether `path` is to be read as a recording, by its name or by its first bytes.
#[cfg(any(feature = "cli", feature = "window"))]
pub fn is_recording(path: &std::path::Path) -> bool {
    use std::io::Read;
    let mut start = [0; SIGNATURE.len()];
    let mut signed = || {
        std::fs::File::open(path).and_then(|mut file| file.read_exact(&mut start)).is_ok()
            && start == SIGNATURE
    };
    crate::scenario::text::has_extension(path, "carom") || (path.is_file() && signed())
}
