//! Mentions as PubTator text.

use std::fmt::Write;
use std::ops::Range;

use ner_dict::{Kind, Library, Mention};
use textproc::Document;

use crate::output::one_line;

/// The id that PubTator would give: a gene's NCBI Gene id if it has one, else the concept's own.
pub fn id(library: &Library, concept: u32) -> &str {
    let concept = library.concept(concept);
    concept.xref("NCBIGene").filter(|_| concept.kind() == Kind::Gene).unwrap_or(concept.id())
}

/// The ids of some concepts, with bars between them.
pub fn ids(library: &Library, concepts: &[u32]) -> String {
    concepts.iter().map(|&concept| id(library, concept)).collect::<Vec<_>>().join("|")
}

/// `Gene`, `Disease` or a collection's name.
pub fn type_name(library: &Library, kind: Kind) -> &str {
    match kind {
        Kind::Gene => "Gene",
        Kind::Disease => "Disease",
        Kind::Collection(_) => library.kind_name(kind),
    }
}

/// Each of some sorted mentions with its place in characters, which is how PubTator counts.
pub fn in_characters<'a>(
    text: &'a str,
    mentions: &'a [Mention],
) -> impl Iterator<Item = (&'a Mention, Range<usize>)> {
    let (mut bytes, mut characters) = (0, 0);
    mentions.iter().map(move |mention| {
        characters += text[bytes..mention.span.start].chars().count();
        bytes = mention.span.start;
        (mention, characters..characters + text[mention.span.clone()].chars().count())
    })
}

/// The document's id as a PubTator line can hold it.
pub fn document_id(document: &Document) -> String {
    one_line(&document.id).replace('|', " ")
}

/// A document's title, abstract and mention lines, without the blank line that ends a record.
/// The body of a full text continues the abstract.
pub fn record(document: &Document, text: &str, mentions: &[Mention], library: &Library) -> String {
    let pmid = document_id(document);
    let (title, rest) = (one_line(&document.title), one_line(&text[document.title.len() + 1..]));
    let mut out = format!("{pmid}|t|{title}\n{pmid}|a|{rest}\n");
    for (mention, Range { start, end }) in in_characters(text, mentions) {
        let (name, kind) =
            (one_line(&text[mention.span.clone()]), type_name(library, mention.kind));
        let ids = ids(library, &mention.concepts);
        let ids = one_line(if ids.is_empty() { "-" } else { &ids });
        writeln!(out, "{pmid}\t{start}\t{end}\t{name}\t{kind}\t{ids}")
            .expect("a string takes any text");
    }
    out
}
