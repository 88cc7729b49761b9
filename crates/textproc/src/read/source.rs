//! A buffer over the input that knows its line and bounds the size of a record.

use std::io::{self, BufRead, Read};

use super::MAX_RECORD_BYTES;
use crate::Error;

const CAPACITY: usize = 64 << 10;

pub(super) struct Source<'a> {
    input: Box<dyn Read + Send + 'a>,
    buffer: Vec<u8>,
    at: usize,
    /// The line on which `buffer[counted]` lies.
    line: u64,
    counted: usize,
    record_bytes: usize,
    /// An error met while reading ahead, held back until the bytes before it are used.
    failure: Option<io::Error>,
}

impl<'a> Source<'a> {
    pub(super) fn new(input: Box<dyn Read + Send + 'a>) -> Result<Self, Error> {
        let buffer = Vec::with_capacity(CAPACITY);
        let mut source =
            Self { input, buffer, at: 0, line: 1, counted: 0, record_bytes: 0, failure: None };
        source.peek()?;
        if source.buffer.starts_with("\u{feff}".as_bytes()) {
            source.at = 3;
        }
        Ok(source)
    }

    /// The bytes read ahead.
    pub(super) fn head(&self) -> &[u8] {
        &self.buffer[self.at..]
    }

    /// The bytes read ahead, which are empty only at the end of the input.
    pub(super) fn peek(&mut self) -> Result<&[u8], Error> {
        match self.fill_buf() {
            Ok(_) => Ok(self.head()),
            Err(cause) => Err(Error::Io { line: self.line(), cause }),
        }
    }

    /// The line of the next byte.
    pub(super) fn line(&mut self) -> u64 {
        self.line += memchr::memchr_iter(b'\n', &self.buffer[self.counted..self.at]).count() as u64;
        self.counted = self.at;
        self.line
    }

    /// Starts the count towards the limit anew, and returns the line.
    pub(super) fn start_record(&mut self) -> u64 {
        self.record_bytes = 0;
        self.line()
    }

    /// Appends the next line, with its line end, to `out`. False at the end of the input.
    pub(super) fn append_line(&mut self, out: &mut Vec<u8>) -> Result<bool, Error> {
        let start = out.len();
        let read = self.read_until(b'\n', out);
        let length = read.map_err(|cause| Error::Io { line: self.line(), cause })?;
        // Files joined end to end leave byte-order marks in the middle.
        if out[start..].starts_with("\u{feff}".as_bytes()) {
            out.drain(start..start + 3);
        }
        Ok(length > 0)
    }

    /// Starts a record, puts the next line that is not blank in `out`, and returns its number.
    pub(super) fn first_line(&mut self, out: &mut Vec<u8>) -> Result<Option<u64>, Error> {
        self.start_record();
        loop {
            out.clear();
            let line = self.line();
            if !self.append_line(out)? {
                return Ok(None);
            }
            if !out.trim_ascii().is_empty() {
                return Ok(Some(line));
            }
        }
    }

    #[cold]
    fn refill(&mut self) -> io::Result<()> {
        self.line();
        if self.record_bytes > MAX_RECORD_BYTES {
            let limit = MAX_RECORD_BYTES >> 20;
            return Err(io::Error::other(format!("a record is over the limit of {limit} MiB")));
        }
        self.buffer.clear();
        (self.at, self.counted) = (0, 0);
        if self.failure.is_none() {
            self.failure =
                (&mut self.input).take(CAPACITY as u64).read_to_end(&mut self.buffer).err();
        }
        self.record_bytes += self.buffer.len();
        self.failure.take_if(|_| self.buffer.is_empty()).map_or(Ok(()), Err)
    }
}

impl Read for Source<'_> {
    fn read(&mut self, out: &mut [u8]) -> io::Result<usize> {
        let length = self.fill_buf()?.read(out)?;
        self.consume(length);
        Ok(length)
    }
}

impl BufRead for Source<'_> {
    #[inline]
    fn fill_buf(&mut self) -> io::Result<&[u8]> {
        if self.at == self.buffer.len() {
            self.refill()?;
        }
        Ok(self.head())
    }

    #[inline]
    fn consume(&mut self, length: usize) {
        self.at += length;
    }
}

/// The text of a record that starts on `line`.
pub(super) fn utf8(bytes: &[u8], line: u64) -> Result<&str, Error> {
    str::from_utf8(bytes).map_err(|error| Error::BadRecord {
        line: line + memchr::memchr_iter(b'\n', &bytes[..error.valid_up_to()]).count() as u64,
        cause: "the text is not UTF-8; save the file as UTF-8".to_owned(),
    })
}

/// Splits the input into blocks of lines, each running up to the line that opens the next.
pub(super) struct Blocks<'a> {
    source: Source<'a>,
    opens: fn(&[u8]) -> bool,
    block: Vec<u8>,
    /// The line that ended the last block, and its number.
    ahead: Option<(Vec<u8>, u64)>,
}

impl<'a> Blocks<'a> {
    pub(super) fn new(source: Source<'a>, opens: fn(&[u8]) -> bool) -> Self {
        Self { source, opens, block: Vec::new(), ahead: None }
    }

    /// The next block and the number of its first line.
    pub(super) fn next(&mut self) -> Result<Option<(&str, u64)>, Error> {
        let first;
        if let Some(ahead) = self.ahead.take() {
            (self.block, first) = ahead;
            self.source.start_record();
        } else if let Some(line) = self.source.first_line(&mut self.block)? {
            first = line;
        } else {
            return Ok(None);
        }
        loop {
            let (start, number) = (self.block.len(), self.source.line());
            if !self.source.append_line(&mut self.block)? {
                break;
            }
            if (self.opens)(&self.block[start..]) {
                self.ahead = Some((self.block.split_off(start), number));
                break;
            }
        }
        Ok(Some((utf8(&self.block, first)?, first)))
    }
}
