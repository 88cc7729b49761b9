//! The annotations that PubTator and BioC files carry, as mentions.

use std::cmp::Reverse;

use ner_dict::{Kind, Library, Mention, Source};
use textproc::{Annotation, Document};

/// The kind that an annotation's type stands for in PubTator Central and the public corpora.
pub fn kind(annotation: &Annotation) -> Option<Kind> {
    match annotation.kind.to_ascii_lowercase().as_str() {
        "gene" | "geneorgeneproduct" | "protein" => Some(Kind::Gene),
        "disease"
        | "diseaseorphenotypicfeature"
        | "specificdisease"
        | "diseaseclass"
        | "modifier"
        | "compositemention" => Some(Kind::Disease),
        _ => None,
    }
}

/// The ids in an annotation, such as `D1|D2`, `7157;7158` or `7157(Tax:9606)`.
pub fn ids(annotation: &Annotation) -> impl Iterator<Item = &str> {
    let ids = annotation.concept.split(['|', ',', ';', '+']);
    let ids = ids.map(|id| id.split('(').next().unwrap_or(id).trim());
    ids.filter(|id| !matches!(*id, "" | "-" | "-1" | "None"))
}

/// A document's gene and disease annotations. Of two that overlap, the first and longest stays.
///
/// One whose id is not in the library, such as a mouse gene's, stays unlinked. One with no id
/// column at all is linked by its name.
pub(super) fn mentions(document: &Document, text: &str, library: &Library) -> Vec<Mention> {
    let mention = |annotation: &Annotation| {
        let (kind, span) = (kind(annotation)?, annotation.span.clone());
        let name = text.get(span.clone()).filter(|name| !name.is_empty())?;
        let queries = ids(annotation).chain(annotation.concept.is_empty().then_some(name));
        let mut concepts: Vec<_> =
            queries.filter_map(|id| library.resolve(kind, id).one()).collect();
        concepts.sort_unstable();
        concepts.dedup();
        let source = Source::Imported;
        Some(Mention { span, kind, concepts, inherited: Vec::new(), source, ambiguous: false })
    };
    let mut mentions: Vec<_> = document.annotations.iter().filter_map(mention).collect();
    mentions.sort_by_key(|mention| (mention.span.start, Reverse(mention.span.end)));
    mentions.dedup_by(|later, earlier| later.span.start < earlier.span.end);
    mentions
}
