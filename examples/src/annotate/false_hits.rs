//! Measuring which names of a vocabulary mostly mean something else.

use std::collections::{BTreeMap, BTreeSet};

use ner_dict::{Kind, Mention, Recognizer, Resolution, Source, abbreviations, folded};
use rayon::prelude::*;

/// The two tests that a name can fail.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Test {
    /// The dictionary matched it. Did the CRF see a mention there?
    Matched,
    /// A document defined it. Was that as the concept whose name it is?
    Defined,
}

/// The names that fail in most of the `texts` that test them, as sorted `kind<TAB>name` lines.
///
/// Both recognizers must have one library, and must not use the built-in list.
pub fn measure(texts: &[String], dictionary: &Recognizer, hybrid: &Recognizer) -> BTreeSet<String> {
    let library = hybrid.library();
    let outcomes = texts.par_chunks(20_000).flat_map_iter(|texts| {
        let mut workers = (dictionary.worker(), hybrid.worker());
        texts.iter().flat_map(move |text| {
            let (matched, found) = (workers.0.recognize(text), workers.1.recognize(text));
            let at = |span: &std::ops::Range<usize>| -> Option<&Mention> {
                found
                    .get(found.partition_point(|m| m.span.end <= span.start))
                    .filter(|m| m.span.start < span.end)
            };
            let mut failed = BTreeMap::new();
            for mention in matched.iter().filter(|mention| mention.source == Source::Dictionary) {
                let name = &text[mention.span.clone()];
                // Words are one name in any case or number.
                let words = name.split(|c: char| !c.is_lowercase()).any(|run| run.len() >= 3);
                let key = (
                    mention.kind,
                    if words { folded(name) } else { name.to_owned() },
                    Test::Matched,
                );
                let form = if words { name.to_lowercase() } else { name.to_owned() };
                failed.entry(key).or_insert((true, form)).0 &= at(&mention.span).is_none();
            }
            for short in abbreviations(text).into_iter().map(|abbreviation| abbreviation.short) {
                let name = &text[short.clone()];
                if !name.contains(char::is_uppercase) {
                    continue;
                }
                for kind in [Kind::Gene, Kind::Disease] {
                    let concepts = match library.resolve(kind, name) {
                        Resolution::One(concept) => vec![concept],
                        Resolution::Ambiguous(concepts) => concepts,
                        Resolution::Unknown => continue,
                    };
                    // A gene that shares its symbol with its disease is still that gene elsewhere.
                    let other = |m: &Mention| {
                        m.kind == kind && m.concepts.iter().any(|c| !concepts.contains(c))
                    };
                    let wrong = at(&short).is_none_or(|m| kind == Kind::Gene && other(m));
                    failed.insert((kind, name.to_owned(), Test::Defined), (wrong, name.to_owned()));
                }
            }
            failed
        })
    });
    let mut counts: BTreeMap<_, (u32, u32, String)> = BTreeMap::new();
    for (key, (failed, form)) in outcomes.collect::<Vec<_>>() {
        let count = counts.entry(key).or_insert((0, 0, form));
        (count.0, count.1) = (count.0 + u32::from(failed), count.1 + 1);
    }
    let doubted =
        counts.into_iter().filter(|(_, (failed, all, _))| *failed >= 3 && 4 * failed >= 3 * all);
    doubted.map(|((kind, ..), (.., form))| format!("{}\t{form}", library.kind_name(kind))).collect()
}
