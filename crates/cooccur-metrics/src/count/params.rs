use serde::{Deserialize, Serialize};

use crate::Error;

/// What counts as co-occurring.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Params {
    pub(super) window: u32,
    pub(super) cross_sentences: bool,
    pub(super) max_concepts: usize,
}

impl Default for Params {
    fn default() -> Self {
        Self { window: 5, cross_sentences: true, max_concepts: 1000 }
    }
}

impl Params {
    /// The greatest distance, in tokens, at which two mentions are adjacent. Default 5.
    pub fn window(self, window: u32) -> Self {
        Self { window, ..self }
    }

    /// Whether a window runs on past the end of a sentence. Default true. None crosses documents.
    pub fn cross_sentences(self, cross_sentences: bool) -> Self {
        Self { cross_sentences, ..self }
    }

    /// The most distinct concepts that a document may name and have all their pairs counted.
    ///
    /// Pairs grow with the square of this, and a longer list says nothing about any of them. In such
    /// a document only pairs that share a window are counted, and [`crate::Counts::crowded`] says
    /// how many there were. Default 1,000.
    pub fn max_concepts(self, max_concepts: usize) -> Self {
        Self { max_concepts, ..self }
    }

    /// Checks the parameters.
    pub fn check(self) -> Result<CheckedParams, Error> {
        if !(1..=1000).contains(&self.window) {
            return Err(Error::Parameter { name: "window", expected: "from 1 to 1,000 tokens" });
        }
        Ok(CheckedParams(self))
    }
}

/// Parameters that a [`crate::Counter`] accepts.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct CheckedParams(pub(super) Params);
