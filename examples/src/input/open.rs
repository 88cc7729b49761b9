//! From a path to UTF-8 text.

use std::fs::File;
use std::io::{self, BufRead, BufReader, Cursor, Read};
use std::path::Path;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};

use anyhow::{Context, Result, bail};
use encoding_rs_io::DecodeReaderBytesBuilder;

use super::files::name;
use super::lines::LineFeeds;

/// A compressed file may unpack to this many times its size, on top of the allowance. PubMed's
/// XML unpacks to about ten times.
const MAX_GROWTH: u64 = 250;
const GROWTH_ALLOWANCE: u64 = 128 << 20;
const BUFFER: usize = 64 << 10;

type Stream = Box<dyn Read + Send>;

/// Opens a file, or standard input for `-`, as UTF-8 with line feeds for line ends.
///
/// gzip, zstd and zip are recognised by content, and UTF-16 by its byte-order mark. Other bytes
/// pass unchanged, so that the parser can name the line of any that are not UTF-8.
pub fn open(path: &Path) -> Result<Box<dyn BufRead + Send>> {
    let bytes = unpack(path).with_context(|| name(path))?;
    let text = DecodeReaderBytesBuilder::new().utf8_passthru(true).strip_bom(true).build(bytes);
    Ok(Box::new(BufReader::with_capacity(BUFFER, LineFeeds::new(text))))
}

fn unpack(path: &Path) -> Result<Stream> {
    let mut file: Stream =
        if path.as_os_str() == "-" { Box::new(io::stdin()) } else { Box::new(File::open(path)?) };
    let mut magic = Vec::new();
    (&mut file).take(8).read_to_end(&mut magic)?;
    let packed = Arc::new(AtomicU64::new(0));
    let file = Counted { input: Cursor::new(magic.clone()).chain(file), count: packed.clone() };
    let input: Stream = match magic[..] {
        [0x1f, 0x8b, ..] => Box::new(flate2::read::MultiGzDecoder::new(file)),
        [0x28, 0xb5, 0x2f, 0xfd, ..] | [0x50..=0x5f, 0x2a, 0x4d, 0x18, ..] => {
            Box::new(zstd::Decoder::new(file)?)
        }
        [b'P', b'K', 3, 4, ..] => {
            packed.store(path.metadata()?.len(), Ordering::Relaxed);
            Box::new(super::zip::Members::open(path)?)
        }
        [b'B', b'Z', b'h', _, b'1', b'A', ..] | [0xfd, b'7', b'z', b'X', b'Z', ..] => {
            bail!("bzip2 and xz are not read; unpack the file, or use gzip, zstd or zip")
        }
        [0xd0, 0xcf, 0x11, 0xe0, ..] => bail!("this is an Office file; save it as CSV or text"),
        [b'%', b'P', b'D', b'F', b'-', ..] => bail!("this is a PDF; extract its text first"),
        _ => return Ok(Box::new(file)),
    };
    Ok(Box::new(Unpacked { input, packed, unpacked: 0 }))
}

struct Counted<R> {
    input: R,
    count: Arc<AtomicU64>,
}

impl<R: Read> Read for Counted<R> {
    fn read(&mut self, out: &mut [u8]) -> io::Result<usize> {
        let length = self.input.read(out)?;
        self.count.fetch_add(length as u64, Ordering::Relaxed);
        Ok(length)
    }
}

/// A decompressor's output, with a limit on growth and the place of any damage.
struct Unpacked {
    input: Stream,
    packed: Arc<AtomicU64>,
    unpacked: u64,
}

impl Read for Unpacked {
    fn read(&mut self, out: &mut [u8]) -> io::Result<usize> {
        let length = self.input.read(out).map_err(|cause| {
            let at = self.unpacked;
            let message = format!(
                "the compressed data is cut short or damaged after unpacked byte {at}: {cause}"
            );
            io::Error::new(cause.kind(), message)
        })?;
        self.unpacked += length as u64;
        if self.unpacked > GROWTH_ALLOWANCE + MAX_GROWTH * self.packed.load(Ordering::Relaxed) {
            let message =
                format!("the file unpacks to over the limit of {MAX_GROWTH} times its size");
            return Err(io::Error::other(message));
        }
        Ok(length)
    }
}

/// An opened file whose start can be looked at before choosing how to read it.
pub struct Peeked<'a> {
    pub(super) name: String,
    head: Vec<u8>,
    rest: Box<dyn Read + Send + 'a>,
}

impl<'a> Peeked<'a> {
    /// Opens a file as [`open`] does.
    pub fn open(path: &Path) -> Result<Self> {
        Self::new(open(path)?, name(path))
    }

    pub(super) fn new(input: impl Read + Send + 'a, name: String) -> Result<Self> {
        let (mut head, mut rest) = (Vec::with_capacity(BUFFER), Box::new(input));
        (&mut rest).take(BUFFER as u64).read_to_end(&mut head).with_context(|| name.clone())?;
        if let Some(at) = memchr::memchr(0, &head) {
            bail!(
                "{name}: byte {at} is zero, so this is not text; unpack an archive, and save text as UTF-8"
            );
        }
        Ok(Self { name, head, rest })
    }

    /// The file's name, as messages show it.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// The first 64 KB.
    pub fn head(&self) -> &[u8] {
        &self.head
    }

    /// The whole file, from its start.
    pub fn into_reader(self) -> impl BufRead + Send + 'a {
        self.reader_from(0)
    }

    /// The file from a byte of its head.
    pub(super) fn reader_from(mut self, start: usize) -> impl BufRead + Send + 'a {
        self.head.drain(..start);
        BufReader::new(Cursor::new(self.head).chain(self.rest))
    }
}

/// The first 64 KB of a file's text, for recognising its format.
pub fn head(path: &Path) -> Result<String> {
    Ok(String::from_utf8_lossy(Peeked::open(path)?.head()).into_owned())
}
