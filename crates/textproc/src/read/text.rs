//! Plain text, which has no ids and no dates.

use serde::{Deserialize, Serialize};

use super::source::{Source, utf8};
use super::{Parser, squeezed};
use crate::{Document, Error, Record};

/// How much of a plain text file makes one document.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum TextUnit {
    /// Each line.
    #[default]
    Line,
    /// The lines up to a blank one.
    Paragraph,
    /// The whole file.
    File,
}

pub(super) struct Records<'a> {
    source: Source<'a>,
    unit: TextUnit,
    block: Vec<u8>,
}

impl<'a> Records<'a> {
    pub(super) fn new(source: Source<'a>, unit: TextUnit) -> Self {
        Self { source, unit, block: Vec::new() }
    }
}

impl Parser for Records<'_> {
    fn next(&mut self) -> Result<Option<Record>, Error> {
        let Some(line) = self.source.first_line(&mut self.block)? else { return Ok(None) };
        while self.unit != TextUnit::Line {
            let start = self.block.len();
            let more = self.source.append_line(&mut self.block)?;
            if !more
                || self.unit == TextUnit::Paragraph && self.block[start..].trim_ascii().is_empty()
            {
                break;
            }
        }
        let text = utf8(&self.block, line)?;
        let abstract_text = match self.unit {
            TextUnit::File => text.trim().to_owned(),
            _ => squeezed(text),
        };
        Ok(Some(Record::Document(Document { abstract_text, ..Document::new("") })))
    }
}
