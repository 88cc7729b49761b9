//! The parameters of phrase learning.

use serde::{Deserialize, Serialize};

use crate::Error;

/// What counts as a phrase.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Params {
    pub(super) min_count: u32,
    pub(super) min_score: f32,
    pub(super) max_words: usize,
    pub(super) capacity: usize,
}

impl Default for Params {
    fn default() -> Self {
        Self { min_count: 10, min_score: 0.45, max_words: 5, capacity: 7_000_000 }
    }
}

impl Params {
    /// The times that a phrase must have been seen outside any longer one. Default 10.
    pub fn min_count(self, min_count: u32) -> Self {
        Self { min_count, ..self }
    }

    /// The least [`score`](super::Phrase::score). Default 0.45.
    pub fn min_score(self, min_score: f32) -> Self {
        Self { min_score, ..self }
    }

    /// The words of the longest phrase. Default 5.
    pub fn max_words(self, max_words: usize) -> Self {
        Self { max_words, ..self }
    }

    /// The most runs of words to keep counts of, at about 20 bytes each. When there are more, the
    /// rarer half is forgotten. Default 7 million.
    pub fn capacity(self, capacity: usize) -> Self {
        Self { capacity, ..self }
    }

    /// Checks the parameters.
    pub fn check(self) -> Result<CheckedParams, Error> {
        let rules = [
            (self.min_count >= 1, "min_count", "at least 1"),
            (self.min_score > 0.0 && self.min_score <= 1.0, "min_score", "above 0 and at most 1"),
            ((2..=16).contains(&self.max_words), "max_words", "from 2 to 16"),
            (self.capacity >= 100, "capacity", "at least 100"),
        ];
        match rules.into_iter().find(|(holds, ..)| !holds) {
            Some((_, name, rule)) => Err(Error::Parameter { name, rule }),
            None => Ok(CheckedParams(self)),
        }
    }
}

/// Parameters that a [`Learner`](super::Learner) accepts.
#[derive(Clone, Debug, PartialEq)]
pub struct CheckedParams(pub(super) Params);
