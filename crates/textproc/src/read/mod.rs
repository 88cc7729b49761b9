//! Streaming readers that turn any supported file into [`Record`]s.
//!
//! [`Reader`] recognises the format from the content. It takes UTF-8: decompress and decode first.
//! It opens nothing itself, so a DTD or external entity is never fetched.

mod abstracts;
mod bioc;
mod citation;
mod fields;
mod format;
mod jats;
mod json;
mod layout;
mod medline;
mod pubmed;
mod pubtator;
mod source;
mod spans;
mod text;
mod tree;
mod trials;
mod xml;

use std::io::BufRead;

pub use fields::{Columns, Field, same_name};
pub use format::Format;
pub use layout::{Layout, is_missing};
use serde::{Deserialize, Serialize};
use source::Source;
pub use text::TextUnit;

use crate::{Document, Error, Record};

/// The most bytes that one record may take.
pub const MAX_RECORD_BYTES: usize = 64 << 20;

/// The deepest that XML elements or JSON values may nest.
pub const MAX_DEPTH: usize = 128;

/// How to read JSON records and plain text.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Options {
    /// The keys of JSON records.
    pub columns: Columns,
    /// What makes a document in plain text.
    pub text_unit: TextUnit,
}

/// The records of one file, in order. A document whose source gives it no id has an empty one.
///
/// After [`Error::BadRecord`] it goes on with the next record; after any other error it ends.
///
/// ```
/// use textproc::read::Reader;
///
/// let file = "7|t|Loss of PKD1.\n7|a|It causes cysts.\n7\t8\t12\tPKD1\tGene\t5310\n";
/// let document = Reader::new(file.as_bytes())?.documents().next().unwrap()?;
/// assert_eq!(&document.text()[document.annotations[0].span.clone()], "PKD1");
/// # Ok::<(), textproc::Error>(())
/// ```
pub struct Reader<'a> {
    format: Format,
    parser: Option<Box<dyn Parser + Send + 'a>>,
}

/// One format's way from bytes to records.
trait Parser {
    fn next(&mut self) -> Result<Option<Record>, Error>;
}

impl<'a> Reader<'a> {
    /// Reads `input` in whichever format it turns out to have.
    pub fn new(input: impl BufRead + Send + 'a) -> Result<Self, Error> {
        Self::with_options(input, Options::default())
    }

    /// Like [`new`](Self::new), for the formats that leave something to choose.
    pub fn with_options(input: impl BufRead + Send + 'a, options: Options) -> Result<Self, Error> {
        let source = Source::new(Box::new(input))?;
        let format = Format::detect(source.head());
        let parser: Box<dyn Parser + Send> = match format {
            Format::Xml => Box::new(xml::Records::new(source)),
            Format::Json | Format::JsonLines => {
                Box::new(json::Records::new(source, format, options.columns))
            }
            Format::Text => Box::new(text::Records::new(source, options.text_unit)),
            Format::Medline => Box::new(medline::Records::new(source)),
            Format::AbstractText => Box::new(abstracts::Records::new(source)),
            Format::PubTator => Box::new(pubtator::Records::new(source)),
        };
        Ok(Self { format, parser: Some(parser) })
    }

    /// The format that was recognised.
    pub fn format(&self) -> Format {
        self.format
    }

    /// The documents alone, without the deletions. See [`Ledger`](crate::Ledger) to apply those.
    pub fn documents(self) -> impl Iterator<Item = Result<Document, Error>> {
        self.filter_map(|record| match record {
            Ok(Record::Document(document)) => Some(Ok(document)),
            Ok(Record::Deletion(_)) => None,
            Err(error) => Some(Err(error)),
        })
    }
}

impl Iterator for Reader<'_> {
    type Item = Result<Record, Error>;

    fn next(&mut self) -> Option<Self::Item> {
        let next = self.parser.as_mut()?.next().transpose();
        if !matches!(next, Some(Ok(_) | Err(Error::BadRecord { .. }))) {
            self.parser = None;
        }
        next
    }
}

/// Appends `text` with its runs of white space made single, after a space if `out` has text.
fn push_squeezed(out: &mut String, text: &str) {
    let text = text.trim();
    let bytes = text.as_bytes();
    // Folds without an early exit, which lets the compiler use vectors on text that is tidy.
    let pairs = bytes.iter().zip(bytes.get(1..).unwrap_or_default());
    let untidy = pairs.fold(false, |any, (&a, &b)| any | (a < b' ') | ((a == b' ') & (b == b' ')));
    let mut push = |part: &str| {
        if !out.is_empty() && !part.is_empty() {
            out.push(' ');
        }
        out.push_str(part);
    };
    if untidy { text.split_ascii_whitespace().for_each(push) } else { push(text) }
}

/// `text` on one line, with single spaces.
fn squeezed(text: &str) -> String {
    let mut out = String::with_capacity(text.len());
    push_squeezed(&mut out, text);
    out
}

/// Checks that `text` is a PMID.
fn pmid(text: &str) -> Result<u32, String> {
    crate::document::plain_number(text.trim())
        .ok_or_else(|| format!("{} is not a PMID", quoted(text.trim())))
}

/// The start of `text` in quotes, for a message.
fn quoted(text: &str) -> String {
    let end = text.floor_char_boundary(60);
    format!("{:?}{}", &text[..end], if end < text.len() { "…" } else { "" })
}
