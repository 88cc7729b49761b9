//! The parameters of training.

use serde::{Deserialize, Serialize};

use crate::Error;

/// How to train. The defaults, with seed 0, are those of the shipped model.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Params {
    pub(super) tagger_epochs: usize,
    pub(super) parser_epochs: usize,
    pub(super) seed: u64,
}

impl Default for Params {
    fn default() -> Self {
        Self { tagger_epochs: 16, parser_epochs: 20, seed: 0 }
    }
}

impl Params {
    /// The tagger's passes over the treebank.
    pub fn tagger_epochs(self, tagger_epochs: usize) -> Self {
        Self { tagger_epochs, ..self }
    }

    /// The parser's passes over the treebank.
    pub fn parser_epochs(self, parser_epochs: usize) -> Self {
        Self { parser_epochs, ..self }
    }

    /// The seed of the first weights, the order of sentences and the noise.
    pub fn seed(self, seed: u64) -> Self {
        Self { seed, ..self }
    }

    /// Checks the parameters.
    pub fn check(self) -> Result<CheckedParams, Error> {
        for (name, epochs) in
            [("tagger_epochs", self.tagger_epochs), ("parser_epochs", self.parser_epochs)]
        {
            if !(1..=10_000).contains(&epochs) {
                return Err(Error::Parameter { name, rule: "from 1 to 10,000" });
            }
        }
        Ok(CheckedParams(self))
    }
}

/// Parameters that [`train`](super::train) accepts.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct CheckedParams(Params);

impl CheckedParams {
    pub(super) fn get(&self) -> &Params {
        &self.0
    }
}
