//! Finds the records in JSON and JSON Lines, and tells their dialects apart.

use std::io::BufRead;

use serde_json::{Map, Value};

use super::source::{Source, utf8};
use super::{Columns, Format, Layout, MAX_DEPTH, Parser, bioc, trials};
use crate::{Document, Error, Record};

/// Keys under which a top-level object lists its records.
const LISTS: [&str; 5] = ["documents", "studies", "PubTator3", "collection", "records"];

/// Bounds the memory of a record made of tiny values.
const MAX_VALUES: usize = 1_000_000;

pub(super) struct Records<'a> {
    source: Source<'a>,
    lined: bool,
    columns: Columns,
    /// The keys of the last record, and their layout.
    layout: Option<(Vec<String>, Layout)>,
    buffer: Vec<u8>,
    /// The closing bracket of each list or wrapper that the scan is inside.
    closers: Vec<u8>,
    /// Records of a list that was parsed whole, last first.
    pending: Vec<Value>,
    line: u64,
}

impl<'a> Records<'a> {
    pub(super) fn new(source: Source<'a>, format: Format, columns: Columns) -> Self {
        let lined = format == Format::JsonLines;
        let (buffer, closers, pending) = Default::default();
        Self { source, lined, columns, layout: None, buffer, closers, pending, line: 1 }
    }

    fn malformed(&mut self, cause: &str) -> Error {
        Error::Malformed { line: self.source.line(), cause: cause.to_owned() }
    }

    fn byte(&mut self) -> Result<Option<u8>, Error> {
        let byte = self.source.peek()?.first().copied();
        self.source.consume(usize::from(byte.is_some()));
        Ok(byte)
    }

    /// Puts the next record in the buffer. Lists of records are entered and not loaded, so a
    /// file of any size takes the memory of one record.
    fn scan(&mut self) -> Result<bool, Error> {
        self.source.start_record();
        loop {
            match self.byte()? {
                None if self.closers.is_empty() => return Ok(false),
                None => return Err(self.malformed("the file ends inside a list")),
                Some(b'{') => {
                    self.line = self.source.line();
                    if self.scan_object()? {
                        return Ok(true);
                    }
                }
                Some(b'[') if self.closers.is_empty() => self.closers.push(b']'),
                Some(b']') if self.closers.pop_if(|closer| *closer == b']').is_some() => {
                    // The wrapper's remaining keys, such as a page token.
                    if self.closers.pop_if(|closer| *closer == b'}').is_some() {
                        self.scan_object()?;
                    }
                }
                Some(b',' | b' ' | b'\t' | b'\r' | b'\n') => {}
                Some(_) => return Err(self.malformed("expected a JSON object")),
            }
        }
    }

    /// Copies an object whose `{` has been read. False if it turns out to wrap a list of records.
    fn scan_object(&mut self) -> Result<bool, Error> {
        self.buffer.clear();
        self.buffer.push(b'{');
        let (mut depth, mut string) = (1, 0..0);
        while depth > 0 {
            let Some(byte) = self.byte()? else {
                return Err(self.malformed("the file ends inside a record"));
            };
            self.buffer.push(byte);
            match byte {
                b'"' => {
                    let start = self.buffer.len();
                    self.scan_string()?;
                    string = start..self.buffer.len() - 1;
                }
                b'[' if depth == 1
                    && self.closers.len() < 4
                    && LISTS.iter().any(|key| key.as_bytes() == &self.buffer[string.clone()]) =>
                {
                    self.closers.extend(b"}]");
                    return Ok(false);
                }
                b'{' | b'[' if depth == MAX_DEPTH => {
                    let cause = format!("values nest deeper than the limit of {MAX_DEPTH}");
                    return Err(self.malformed(&cause));
                }
                b'{' | b'[' => depth += 1,
                b'}' | b']' => depth -= 1,
                _ => {}
            }
        }
        Ok(true)
    }

    /// Copies the rest of a string, with its closing quote.
    fn scan_string(&mut self) -> Result<(), Error> {
        loop {
            let ahead = self.source.peek()?;
            let plain = memchr::memchr2(b'"', b'\\', ahead).unwrap_or(ahead.len());
            self.buffer.extend(&ahead[..plain]);
            self.source.consume(plain);
            let byte = self.byte()?;
            self.buffer.extend(byte);
            match byte {
                None => return Err(self.malformed("the file ends inside a string")),
                Some(b'"') => return Ok(()),
                Some(b'\\') => {
                    let escaped = self.byte()?;
                    self.buffer.extend(escaped);
                }
                Some(_) => {}
            }
        }
    }

    fn next_value(&mut self) -> Result<Option<Value>, Error> {
        if let Some(value) = self.pending.pop() {
            return Ok(Some(value));
        }
        if self.lined {
            let Some(line) = self.source.first_line(&mut self.buffer)? else { return Ok(None) };
            self.line = line;
        } else if !self.scan()? {
            return Ok(None);
        }
        if self.buffer.len() > MAX_VALUES
            && memchr::memchr3_iter(b',', b'{', b'[', &self.buffer).count() > MAX_VALUES
        {
            let cause =
                format!("a record has more than the limit of {MAX_VALUES} commas and brackets");
            return Err(Error::BadRecord { line: self.line, cause });
        }
        serde_json::from_str(utf8(&self.buffer, self.line)?.trim_end()).map(Some).map_err(|error| {
            let message = error.to_string();
            let cause = message.split(" at line ").next().unwrap_or_default();
            Error::BadRecord {
                line: self.line + error.line().saturating_sub(1) as u64,
                cause: format!("bad JSON at column {}: {cause}", error.column()),
            }
        })
    }

    fn flat_document(&mut self, object: Map<String, Value>) -> Result<Document, Error> {
        let (keys, mut values): (Vec<String>, Vec<Value>) = object.into_iter().unzip();
        let layout = match &mut self.layout {
            Some((known, layout)) if *known == keys => layout,
            slot => {
                let header: Vec<&str> = keys.iter().map(String::as_str).collect();
                let layout = self.columns.layout(&header, self.line)?;
                &mut slot.insert((keys, layout)).1
            }
        };
        layout.build(&mut values).map_err(|cause| Error::BadRecord { line: self.line, cause })
    }
}

impl Parser for Records<'_> {
    fn next(&mut self) -> Result<Option<Record>, Error> {
        let document = loop {
            let Some(mut value) = self.next_value()? else { return Ok(None) };
            if let Some(key) = LISTS.iter().find(|&key| value[key].is_array())
                && let Value::Array(list) = value[key].take()
            {
                self.pending.extend(list.into_iter().rev());
                continue;
            }
            break match value {
                _ if value.get("passages").is_some() => bioc::from_json(&value),
                _ if value.get("protocolSection").is_some() => {
                    trials::from_json(&value["protocolSection"])
                }
                Value::Object(object) => Ok(self.flat_document(object)?),
                _ => Err("expected a JSON object".to_owned()),
            };
        };
        let document = document.map_err(|cause| Error::BadRecord { line: self.line, cause })?;
        Ok(Some(Record::Document(document)))
    }
}
