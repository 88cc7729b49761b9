//! The settings of recognition.

use serde::{Deserialize, Serialize};

use crate::Error;

/// The settings of a [`Recognizer`](crate::Recognizer).
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[must_use]
pub struct Params {
    pub(crate) paper: bool,
    pub(crate) parent_depth: usize,
    pub(crate) near_match: Option<f32>,
    pub(crate) doubts: bool,
}

impl Default for Params {
    fn default() -> Self {
        Self { paper: false, parent_depth: 0, near_match: Some(0.7), doubts: true }
    }
}

impl Params {
    /// DTMiner's rules (Xu et al. 2016): a name under four characters needs an earlier, longer
    /// synonym or the CRF; definitions are ignored; an ambiguous name gives every id; direct
    /// parents are inherited.
    pub fn paper() -> Self {
        Self { paper: true, parent_depth: 1, ..Self::default() }
    }

    /// How many levels of ancestors a mention inherits. The default is none.
    pub fn parent_depth(self, parent_depth: usize) -> Self {
        Self { parent_depth, ..self }
    }

    /// The least similarity, from 0 to 1, at which a CRF mention is tied to a name that is not
    /// quite its own. `None` switches the offline resolver off.
    pub fn near_match(self, near_match: Option<f32>) -> Self {
        Self { near_match, ..self }
    }

    /// Whether names on the built-in list of false hits need support from their document. They do
    /// by default; switch it off to measure such a list.
    pub fn doubts(self, doubts: bool) -> Self {
        Self { doubts, ..self }
    }

    /// Checks the settings.
    pub fn check(self) -> Result<CheckedParams, Error> {
        match self.near_match {
            Some(least) if !(least > 0.0 && least <= 1.0) => Err(Error::Parameter(format!(
                "the near-match similarity must be above 0 and at most 1, not {least}"
            ))),
            _ => Ok(CheckedParams(self)),
        }
    }
}

/// Settings that have passed [`Params::check`].
#[derive(Clone, Debug, Default, PartialEq)]
pub struct CheckedParams(pub(crate) Params);
