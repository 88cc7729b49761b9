//! The merged concepts of all vocabularies.

mod builder;
pub(crate) mod id;
mod merge;
mod query;

use std::ops::Range;

use serde::{Deserialize, Serialize};

pub use builder::Builder;
pub use query::Resolution;

/// What a concept is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub enum Kind {
    /// A gene or its product.
    Gene,
    /// A disease.
    Disease,
    /// A member of a further collection, such as phenotypes; see [`Builder::collection`].
    Collection(u8),
}

/// How a string stands to its concept. Earlier roles win when concepts share a name.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub enum Role {
    /// The preferred name, or a gene's approved symbol.
    Preferred,
    /// An exact synonym.
    Exact,
    /// A former name, or the name of a narrower thing.
    Secondary,
    /// A broad, related, ambiguous or deprecated synonym: it answers queries, and matches no text.
    Loose,
    /// An identifier.
    Id,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
struct Row {
    kind: Kind,
    minor: bool,
    /// Its strings: the id, the name, synonyms, then cross-references.
    strings: Range<u32>,
    parents: Range<u32>,
}

/// Concepts by dense index, with their names, cross-references and parents.
///
/// It is a few flat arrays, search index included, so it deserialises in milliseconds.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Library {
    rows: Vec<Row>,
    text: String,
    ends: Vec<u32>,
    roles: Vec<Role>,
    parents: Vec<u32>,
    /// Sorted; the hash of a string's key in the high half and the string's number in the low.
    index: Vec<u64>,
    collections: Vec<String>,
    pub(crate) blocked: Vec<String>,
    pub(crate) allowed: Vec<String>,
}

impl Library {
    /// Starts an empty library.
    pub fn builder() -> Builder {
        Builder::default()
    }

    /// The number of concepts, of all kinds.
    pub fn len(&self) -> usize {
        self.rows.len()
    }

    /// Whether there are no concepts.
    pub fn is_empty(&self) -> bool {
        self.rows.is_empty()
    }

    /// The concept at `index`.
    ///
    /// # Panics
    /// If `index` is not below [`len`](Self::len).
    pub fn concept(&self, index: u32) -> Concept<'_> {
        Concept { library: self, index, row: &self.rows[index as usize] }
    }

    /// All concepts, in the order of their indexes.
    pub fn concepts(&self) -> impl ExactSizeIterator<Item = Concept<'_>> {
        (0..self.rows.len() as u32).map(|index| self.concept(index))
    }

    /// The collections' names; [`Kind::Collection`] counts into them.
    pub fn collections(&self) -> &[String] {
        &self.collections
    }

    /// The kind of the collection of this name.
    pub fn collection(&self, name: &str) -> Option<Kind> {
        let position = self.collections.iter().position(|known| known == name)?;
        Some(Kind::Collection(position as u8))
    }

    /// `gene`, `disease` or the collection's name.
    pub fn kind_name(&self, kind: Kind) -> &str {
        match kind {
            Kind::Gene => "gene",
            Kind::Disease => "disease",
            Kind::Collection(n) => self.collections.get(usize::from(n)).map_or("", String::as_str),
        }
    }

    /// The ancestors of a concept up to `depth` steps away, nearest first, each once.
    ///
    /// A cycle of parents is walked once, and the concept is never its own ancestor.
    pub fn ancestors(&self, index: u32, depth: usize) -> Vec<u32> {
        let mut found = vec![index];
        let mut seen = rustc_hash::FxHashSet::from_iter([index]);
        let mut level = 0..1;
        for _ in 0..depth {
            for at in level.clone() {
                let parents = self.concept(found[at]).parents();
                found.extend(parents.iter().filter(|&&parent| seen.insert(parent)));
            }
            level = level.end..found.len();
            if level.is_empty() {
                break;
            }
        }
        found.remove(0);
        found
    }

    fn string(&self, number: u32) -> &str {
        let start = number.checked_sub(1).map_or(0, |previous| self.ends[previous as usize]);
        &self.text[start as usize..self.ends[number as usize] as usize]
    }
}

/// One concept of a [`Library`].
#[derive(Clone, Copy)]
pub struct Concept<'a> {
    library: &'a Library,
    index: u32,
    row: &'a Row,
}

impl<'a> Concept<'a> {
    /// Its place in the library.
    pub fn index(self) -> u32 {
        self.index
    }

    /// What it is.
    pub fn kind(self) -> Kind {
        self.row.kind
    }

    /// Its id in the first vocabulary that held it, such as `HGNC:4851`.
    pub fn id(self) -> &'a str {
        self.library.string(self.row.strings.start)
    }

    /// Its preferred name. A gene's is its symbol.
    pub fn name(self) -> &'a str {
        self.library.string(self.row.strings.start + 1)
    }

    /// Its other names, leaving out [`Role::Loose`] ones.
    pub fn synonyms(self) -> impl Iterator<Item = &'a str> {
        self.names().skip(1).map(|(name, _)| name)
    }

    /// Its ids in other vocabularies.
    pub fn xrefs(self) -> impl Iterator<Item = &'a str> {
        self.ids().skip(1)
    }

    /// The local part of its first id with this prefix, such as `3064` for `NCBIGene`.
    pub fn xref(self, prefix: &str) -> Option<&'a str> {
        self.ids().map(id::split).find(|id| id.0 == prefix).map(|id| id.1)
    }

    /// The indexes of its direct parents.
    pub fn parents(self) -> &'a [u32] {
        &self.library.parents[self.row.parents.start as usize..self.row.parents.end as usize]
    }

    /// Whether it is seldom meant when it shares a name, as a pseudogene is.
    pub(crate) fn is_minor(self) -> bool {
        self.row.minor
    }

    /// The names that may match text, the preferred one first.
    pub(crate) fn names(self) -> impl Iterator<Item = (&'a str, Role)> {
        self.strings().filter(|string| string.1 < Role::Loose)
    }

    pub(crate) fn ids(self) -> impl Iterator<Item = &'a str> {
        self.strings().filter(|string| string.1 == Role::Id).map(|string| string.0)
    }

    fn strings(self) -> impl Iterator<Item = (&'a str, Role)> {
        let library = self.library;
        self.row.strings.clone().map(move |n| (library.string(n), library.roles[n as usize]))
    }
}

impl std::fmt::Debug for Concept<'_> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "{} ({})", self.name(), self.id())
    }
}
