//! Annotated corpora: as examples to learn from, and as the standard to score against.

use std::collections::BTreeSet;
use std::ops::Range;
use std::path::Path;

use anyhow::{Result, ensure};
use assoc_eval::Confusion;
use ner_dict::{Example, Kind, Label, Library, Mention};
use textproc::{Annotation, Document};

use super::{imported, with_breaks};
use crate::input;

/// The documents of one PubTator or BioC file.
pub struct Corpus {
    /// Its documents.
    pub documents: Vec<Document>,
    /// The kinds that it marks anywhere, and so presumably everywhere.
    pub kinds: Vec<Kind>,
}

impl Corpus {
    /// Reads a file, which must mark genes or diseases.
    pub fn read(path: &Path, options: &input::Options) -> Result<Self> {
        let documents = input::documents(&[path.to_owned()], options)?;
        if documents.summary().skipped > 0 {
            eprintln!("{}: {}", path.display(), documents.summary());
        }
        let documents: Vec<Document> = documents.collect::<Result<_>>()?;
        let kinds: BTreeSet<_> =
            documents.iter().flat_map(|d| &d.annotations).filter_map(imported::kind).collect();
        ensure!(!kinds.is_empty(), "{}: no gene or disease is annotated", path.display());
        Ok(Self { documents, kinds: kinds.into_iter().collect() })
    }

    /// One of its documents as an example. A family's name may or may not count as a gene.
    pub fn example(&self, document: &Document, convention: u8) -> Example {
        let is_family = |annotation: &&Annotation| annotation.kind == "FamilyName";
        let label = |annotation: &Annotation| {
            let span = annotation.span.clone();
            let kind = imported::kind(annotation)?;
            let ids: Vec<_> = imported::ids(annotation).collect();
            Some(Label { span, kind, id: (ids.len() == 1).then(|| prefixed(kind, ids[0])) })
        };
        Example {
            text: with_breaks(document, &document.text()).into_owned(),
            labels: document.annotations.iter().filter_map(label).collect(),
            kinds: self.kinds.clone(),
            unsure: document
                .annotations
                .iter()
                .filter(is_family)
                .map(|family| family.span.clone())
                .collect(),
            convention,
        }
    }
}

/// An id with the prefix that the corpora leave out.
fn prefixed(kind: Kind, id: &str) -> String {
    let prefix = match kind {
        _ if id.contains(':') => "",
        Kind::Gene => "NCBIGene:",
        _ if id.starts_with(['C', 'D']) => "MESH:",
        _ => "OMIM:",
    };
    format!("{prefix}{id}")
}

fn marked(document: &Document, kind: Kind) -> impl Iterator<Item = &Annotation> {
    document.annotations.iter().filter(move |annotation| imported::kind(annotation) == Some(kind))
}

/// The exact spans of `kind` in one document: those marked, and those found.
pub fn spans(
    document: &Document,
    mentions: &[Mention],
    kind: Kind,
) -> [BTreeSet<(usize, usize)>; 2] {
    let ends = |span: &Range<usize>| (span.start, span.end);
    let found = mentions.iter().filter(|mention| mention.kind == kind);
    [
        marked(document, kind).map(|a| ends(&a.span)).collect(),
        found.map(|m| ends(&m.span)).collect(),
    ]
}

/// How the set of concepts found in one document agrees with the set marked.
///
/// A disease's id that the library lacks counts as missed. A gene's is taken to be of another
/// species and is left out.
pub fn ids(document: &Document, mentions: &[Mention], kind: Kind, library: &Library) -> Confusion {
    let gold = marked(document, kind)
        .flat_map(imported::ids)
        .map(|id| library.resolve(kind, id).one().ok_or(id));
    let found = mentions
        .iter()
        .filter(|mention| mention.kind == kind)
        .flat_map(|mention| &mention.concepts);
    Confusion::from_sets(
        gold.filter(|id| id.is_ok() || kind != Kind::Gene),
        found.map(|&concept| Ok(concept)),
    )
}
