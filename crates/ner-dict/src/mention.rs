//! What recognition finds.

use std::ops::Range;

use serde::{Deserialize, Serialize};

use crate::Kind;

/// Why a mention was found.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Source {
    /// It is a name in a vocabulary.
    Dictionary,
    /// The CRF found it, and the dictionary alone would not have.
    Crf,
    /// The document defines it as an abbreviation.
    Definition,
    /// The CRF found it, and a resolver tied it to a concept.
    Resolver,
    /// It came with the document.
    Imported,
}

impl Source {
    /// Its name in lower case.
    pub fn name(self) -> &'static str {
        match self {
            Self::Dictionary => "dictionary",
            Self::Crf => "crf",
            Self::Definition => "definition",
            Self::Resolver => "resolver",
            Self::Imported => "imported",
        }
    }
}

/// A stretch of text that names a gene, a disease or a member of a collection.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Mention {
    /// Its bytes in the text.
    pub span: Range<usize>,
    /// What it names.
    pub kind: Kind,
    /// Indexes into the library: none if it could not be linked; several for a phrase such as
    /// `breast and ovarian cancer`, or for an ambiguous name under the paper's rules.
    pub concepts: Vec<u32>,
    /// The concepts' ancestors, up to the chosen depth.
    pub inherited: Vec<u32>,
    /// Why it was found.
    pub source: Source,
    /// Whether several concepts have this name and nothing in the document settles which.
    pub ambiguous: bool,
}
