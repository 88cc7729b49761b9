//! The two formats of word2vec.c, which gensim shares.

use std::io::{BufRead, BufWriter, ErrorKind, Read, Write};

use serde::{Deserialize, Serialize};

use crate::params::MAX_DIMENSIONS;
use crate::text::{self, MAX_WORD_BYTES};
use crate::words::Words;
use crate::{Error, Vectors, weights};

/// The form of a word2vec file. Both start with a line of the number of words and of dimensions.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Format {
    /// Each word, a space, and its little-endian 32-bit floats. A line end follows, as word2vec.c
    /// writes it; gensim leaves that out, and both are read.
    #[default]
    Binary,
    /// A line for each word: the word and its values, split by spaces.
    Text,
}

pub(crate) struct Contents {
    pub(crate) words: Words,
    pub(crate) width: usize,
    pub(crate) floats: Vec<f32>,
    pub(crate) duplicates: u64,
}

pub(crate) fn write(writer: impl Write, format: Format, vectors: &Vectors) -> Result<(), Error> {
    let unwritable = |word: &&str| {
        !(1..=MAX_WORD_BYTES).contains(&word.len()) || word.bytes().any(|b| b.is_ascii_whitespace())
    };
    if let Some(word) = vectors.words().find(unwritable) {
        return Err(Error::UnwritableWord(word.to_owned()));
    }
    let mut writer = BufWriter::with_capacity(1 << 18, writer);
    writeln!(writer, "{} {}", vectors.len(), vectors.dimensions())?;
    for (word, vector) in vectors.iter() {
        writer.write_all(word.as_bytes())?;
        match format {
            Format::Binary => {
                writer.write_all(b" ")?;
                writer.write_all(bytemuck::cast_slice(vector))?;
            }
            Format::Text => vector.iter().try_for_each(|value| write!(writer, " {value:?}"))?,
        }
        writer.write_all(b"\n")?;
    }
    Ok(writer.flush()?)
}

/// Memory grows with what is really there, whatever the header promises.
pub(crate) fn read(mut reader: impl BufRead, format: Format) -> Result<Contents, Error> {
    let (count, width) = read_header(&mut reader)?;
    let (mut words, mut floats, mut duplicates) = (Words::default(), Vec::new(), 0);
    let (mut word, mut line, mut vector) = (Vec::new(), Vec::new(), vec![0.0f32; width]);
    let mut textual = format == Format::Binary;
    let hint = match format {
        Format::Binary => "is it in the text format?",
        Format::Text => "is it in the binary format?",
    };
    for entry in 1..=count {
        let malformed = |cause: &str| match format {
            Format::Binary => Error::malformed(format!("entry {entry}"), cause),
            Format::Text => Error::malformed(format!("line {}", entry + 1), cause),
        };
        let ended = || malformed(&format!("the file ends, but its header promises {count} words"));
        skip(&mut reader, |byte| matches!(byte, b'\n' | b'\r'))?;
        word.clear();
        reader.by_ref().take(MAX_WORD_BYTES as u64 + 1).read_until(b' ', &mut word)?;
        let spaced = word.pop_if(|last| *last == b' ').is_some();
        let word = text::check(&word).map_err(malformed)?;
        if !spaced {
            return Err(ended());
        }
        if word.is_empty() || word.contains('\n') {
            return Err(malformed(&format!("expected a word, then a space; {hint}")));
        }
        match format {
            Format::Binary => {
                let bytes = bytemuck::cast_slice_mut(&mut vector);
                reader.read_exact(bytes).map_err(|error| match error.kind() {
                    ErrorKind::UnexpectedEof => ended(),
                    _ => error.into(),
                })?;
                // Text whose numbers take four bytes each, such as "0.5 ", also fits this layout.
                textual &= bytes.iter().all(|byte| b"0123456789.+-eE \r\n".contains(byte));
            }
            Format::Text => {
                line.clear();
                reader.by_ref().take(64 * (width as u64 + 1)).read_until(b'\n', &mut line)?;
                let line = str::from_utf8(&line)
                    .map_err(|_| malformed(&format!("the values are not text; {hint}")))?;
                parse_values(line, &mut vector).map_err(|cause| malformed(&cause))?;
                if !line.ends_with('\n') {
                    return Err(malformed(
                        "no line end follows, so the last value may be cut short",
                    ));
                }
            }
        }
        if !weights::all_finite(&vector) {
            return Err(malformed(&Error::NotFinite(word.to_owned()).to_string()));
        }
        if words.id(word.as_bytes()).is_some() {
            duplicates += 1;
        } else {
            words.push(word)?;
            floats.extend_from_slice(&vector);
        }
    }
    skip(&mut reader, |byte| byte.is_ascii_whitespace())?;
    if !reader.fill_buf()?.is_empty() {
        let cause = format!("it promises {count} words, but more follows them; {hint}");
        return Err(Error::malformed("the header", cause));
    }
    if textual && floats.len() >= 4 {
        return Err(Error::malformed("the values", format!("they are all characters; {hint}")));
    }
    Ok(Contents { words, width, floats, duplicates })
}

fn read_header(reader: &mut impl BufRead) -> Result<(u64, usize), Error> {
    let mut line = Vec::new();
    reader.take(80).read_until(b'\n', &mut line)?;
    let line = String::from_utf8_lossy(&line);
    let numbers: Result<Vec<u64>, _> = line.split_ascii_whitespace().map(str::parse).collect();
    let cause = match numbers.as_deref() {
        Ok(&[count, width]) if (1..=MAX_DIMENSIONS as u64).contains(&width) => {
            return Ok((count, width as usize));
        }
        Ok([_, width]) => format!("{width} dimensions; from 1 to {MAX_DIMENSIONS} are read"),
        _ => format!("expected the numbers of words and of dimensions, found {:?}", line.trim()),
    };
    Err(Error::malformed("the header", cause))
}

fn parse_values(line: &str, vector: &mut [f32]) -> Result<(), String> {
    let mut found = 0;
    for field in line.split_ascii_whitespace() {
        let value = field.parse().map_err(|_| format!("{field:?} is not a number"))?;
        if let Some(place) = vector.get_mut(found) {
            *place = value;
        }
        found += 1;
    }
    if found != vector.len() {
        return Err(format!("{found} values, but the header promises {}", vector.len()));
    }
    Ok(())
}

fn skip(reader: &mut impl BufRead, skipped: impl Fn(u8) -> bool) -> Result<(), Error> {
    while reader.fill_buf()?.first().is_some_and(|&byte| skipped(byte)) {
        reader.consume(1);
    }
    Ok(())
}
