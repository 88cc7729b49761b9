//! One source's entries, and the readers of the formats that they come in.

mod meddra;
mod obo;
mod table;
mod umls;
mod uniprot;

use std::collections::{BTreeMap, BTreeSet};
use std::io::{BufRead, Read};

use serde::{Deserialize, Serialize};

use crate::library::id;
use crate::{Error, Kind, Role};

pub use table::Table;

/// The longest line of a vocabulary, in bytes.
const LINE_LIMIT: u64 = 16 << 20;

/// One source's record of one concept.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[must_use]
pub struct Entry {
    pub(crate) kind: Kind,
    pub(crate) id: String,
    pub(crate) name: String,
    pub(crate) synonyms: Vec<(String, Role)>,
    pub(crate) xrefs: Vec<String>,
    pub(crate) parents: Vec<String>,
    pub(crate) minor: bool,
}

impl Entry {
    /// An entry with an id and a preferred name, which for a gene is its symbol.
    pub fn new(kind: Kind, id: &str, name: &str) -> Self {
        let (id, name) = (id::normalize(id), name.trim().to_owned());
        Self { kind, id, name, synonyms: vec![], xrefs: vec![], parents: vec![], minor: false }
    }

    /// Adds exact synonyms.
    pub fn synonyms<'a>(mut self, names: impl IntoIterator<Item = &'a str>) -> Self {
        self.add_names(names, Role::Exact);
        self
    }

    /// Adds the ids of the same concept in other sources.
    pub fn xrefs<'a>(mut self, ids: impl IntoIterator<Item = &'a str>) -> Self {
        self.xrefs.extend(ids.into_iter().map(id::normalize));
        self
    }

    /// Adds the ids of parents. Those that no vocabulary defines are ignored.
    pub fn parents<'a>(mut self, ids: impl IntoIterator<Item = &'a str>) -> Self {
        self.parents.extend(ids.into_iter().map(id::normalize));
        self
    }

    fn add_names<'a>(&mut self, names: impl IntoIterator<Item = &'a str>, role: Role) {
        let names = names.into_iter().map(str::trim).filter(|name| !name.is_empty());
        self.synonyms.extend(names.map(|name| (name.to_owned(), role)));
    }

    fn add_xref(&mut self, prefix: &str, local: &str) {
        if !local.is_empty() {
            self.xrefs.push(id::normalize(&[prefix, ":", local].concat()));
        }
    }

    pub(crate) fn exact_names(&self) -> impl Iterator<Item = &str> {
        let exact = self.synonyms.iter().filter(|synonym| synonym.1 == Role::Exact);
        exact.map(|synonym| synonym.0.as_str()).chain([self.name.as_str()])
    }
}

/// The formats that are not tables. For those that are, see [`Table`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Format {
    /// An ontology such as Mondo, the Disease Ontology or HPO.
    Obo,
    /// UniProt's flat text.
    UniProt,
    /// `MRCONSO.RRF` or `MRSTY.RRF` of UMLS.
    Umls,
    /// MedDRA's `.asc` files of terms and of their hierarchy.
    MedDra,
}

impl Format {
    /// Recognises a format from the first few kilobytes of a file.
    pub fn detect(start: &str) -> Option<Self> {
        let mut lines = start.lines().map(str::trim).filter(|line| !line.is_empty());
        let first = lines.clone().next()?;
        if first.starts_with("ID   ") {
            Some(Self::UniProt)
        } else if umls::is_row(first) {
            Some(Self::Umls)
        } else if meddra::is_row(first) {
            Some(Self::MedDra)
        } else {
            lines.any(|l| l == "[Term]" || l.starts_with("format-version:")).then_some(Self::Obo)
        }
    }
}

/// The entries of one file, with an account of what was left out.
///
/// Make one with [`read`](Self::read), with a [`Table`], or by collecting [`Entry`] values.
#[derive(Clone, Debug, Default)]
pub struct Vocabulary {
    pub(crate) entries: Vec<Entry>,
    /// Cross-references for the entries of any vocabulary.
    pub(crate) mappings: Vec<Entry>,
    pub(crate) from_umls: bool,
    pub(crate) umls_diseases: Option<BTreeSet<String>>,
    skipped: BTreeMap<&'static str, usize>,
    warnings: Vec<(u64, String)>,
}

impl Vocabulary {
    /// Reads UTF-8 text in `format` as concepts of `kind`. A line may have up to 16 MiB.
    pub fn read(format: Format, kind: Kind, reader: impl BufRead) -> Result<Self, Error> {
        match format {
            Format::Obo => obo::read(kind, reader),
            Format::UniProt => uniprot::read(kind, reader),
            Format::Umls => umls::read(kind, reader),
            Format::MedDra => meddra::read(kind, reader),
        }
    }

    /// The number of entries, mappings and semantic types that were kept.
    pub fn len(&self) -> usize {
        self.entries.len()
            + self.mappings.len()
            + self.umls_diseases.as_ref().map_or(0, |d| d.len())
    }

    /// Whether nothing was kept.
    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// Whether its ids show it to be a source of genes or of diseases, however it was read.
    pub fn evident_kind(&self) -> Option<Kind> {
        match id::split(&self.entries.first()?.id).0 {
            "HGNC" | "NCBIGene" | "UniProtKB" => Some(Kind::Gene),
            "MONDO" | "DOID" | "HP" | "MedDRA" | "MESH" => Some(Kind::Disease),
            _ => None,
        }
    }

    /// How many records were left out, for each reason, such as `obsolete`.
    pub fn skipped(&self) -> &BTreeMap<&'static str, usize> {
        &self.skipped
    }

    /// Lines that could not be used, by number, each with the cause.
    pub fn warnings(&self) -> &[(u64, String)] {
        &self.warnings
    }

    fn skip(&mut self, reason: &'static str, count: usize) {
        if count > 0 {
            *self.skipped.entry(reason).or_default() += count;
        }
    }

    /// Drops and counts the entries that are not `wanted`, given each one's position.
    fn keep(&mut self, reason: &'static str, wanted: impl Fn(usize, &Entry) -> bool) {
        let before = self.entries.len();
        let mut positions = 0..;
        self.entries.retain(|entry| positions.next().is_some_and(|at| wanted(at, entry)));
        self.skip(reason, before - self.entries.len());
    }

    /// Keeps only the human entries of a file that has any, given which ones are.
    fn keep_human(&mut self, human: &[bool]) {
        if human.contains(&true) {
            self.keep("not human", |at, _| human[at]);
        }
    }
}

impl FromIterator<Entry> for Vocabulary {
    fn from_iter<I: IntoIterator<Item = Entry>>(entries: I) -> Self {
        Self { entries: entries.into_iter().collect(), ..Self::default() }
    }
}

/// Calls `each` with every line that is not blank, trimmed, and its number.
fn each_line(
    mut reader: impl BufRead,
    mut each: impl FnMut(u64, &str) -> Result<(), String>,
) -> Result<(), Error> {
    let mut text = String::new();
    for line in 1.. {
        text.clear();
        let read = reader.by_ref().take(LINE_LIMIT).read_line(&mut text);
        let outcome = match read.map_err(|cause| Error::Read { line, cause })? as u64 {
            0 => break,
            LINE_LIMIT => Err("the line is longer than 16 MiB".to_owned()),
            _ if text.trim().is_empty() => Ok(()),
            _ => each(line, text.trim()),
        };
        outcome.map_err(|cause| Error::Malformed { line, cause })?;
    }
    Ok(())
}

fn is_number(text: &str) -> bool {
    !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_digit())
}
