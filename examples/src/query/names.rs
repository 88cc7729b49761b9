//! From what a user typed to a concept.

use std::fmt;

use ner_dict::{Kind, Library, Resolution};
use serde::Serialize;

const SUGGESTIONS: usize = 5;
const CANDIDATES_SHOWN: usize = 20;

/// A concept as it is shown.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Named {
    /// Its index in the library.
    #[serde(skip)]
    pub index: u32,
    /// Its id.
    pub id: String,
    /// Its preferred name or symbol.
    pub name: String,
}

/// The id and name of a concept.
pub fn label(library: &Library, index: u32) -> Named {
    let concept = library.concept(index);
    Named { index, id: concept.id().to_owned(), name: concept.name().to_owned() }
}

/// A name that is not that of exactly one concept.
#[derive(Debug, thiserror::Error)]
pub struct NameError {
    /// `gene`, `disease` or a collection's name.
    pub kind: String,
    /// The name.
    pub query: String,
    /// Whether the candidates all have the name; otherwise they are suggestions.
    pub ambiguous: bool,
    /// What may have been meant.
    pub candidates: Vec<Named>,
}

impl fmt::Display for NameError {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { kind, query, candidates, .. } = self;
        if self.ambiguous {
            write!(formatter, "the {kind} name {query:?} is ambiguous; give one of these ids:")?;
        } else if candidates.is_empty() {
            write!(formatter, "no {kind} is named {query:?}, and none has a name like it")?;
        } else {
            write!(formatter, "no {kind} is named {query:?}; did you mean one of these?")?;
        }
        for Named { id, name, .. } in candidates.iter().take(CANDIDATES_SHOWN) {
            write!(formatter, "\n  {id}  {name}")?;
        }
        if candidates.len() > CANDIDATES_SHOWN {
            write!(formatter, "\n  and {} more", candidates.len() - CANDIDATES_SHOWN)?;
        }
        Ok(())
    }
}

/// The concept with this symbol, name, synonym or id.
pub fn find(library: &Library, kind: Kind, query: &str) -> Result<u32, NameError> {
    let (ambiguous, candidates) = match library.resolve(kind, query) {
        Resolution::One(concept) => return Ok(concept),
        Resolution::Ambiguous(candidates) => (true, candidates),
        Resolution::Unknown => (false, library.suggest(kind, query, SUGGESTIONS)),
    };
    Err(NameError {
        kind: library.kind_name(kind).to_owned(),
        query: query.to_owned(),
        ambiguous,
        candidates: candidates.into_iter().map(|index| label(library, index)).collect(),
    })
}
