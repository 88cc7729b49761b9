//! Genes and diseases for a name that is half typed or misspelt.
//!
//! The index is of words, which are far fewer than names. Each word of a query earns a name the
//! letters that it has right, as a whole word, as the start of one, or with a slip or two.

use std::iter;

use anyhow::Result;
use ner_dict::{Concept, Kind, Resolution};
use rustc_hash::FxHashMap;
use serde::Serialize;

use super::{Named, label};
use crate::project::View;

const QUERY_WORDS: u8 = 12;
/// The share of a query's letters that a name must account for.
const LEAST_FOUND: f32 = 0.6;
/// What an unfinished word costs, in letters.
const UNFINISHED: f32 = 0.25;
/// What a slip costs besides, in the first letter, where slips are rare.
const FALSE_START: f32 = 0.5;

/// A gene or disease that a query may mean.
#[derive(Clone, Debug, Serialize)]
pub struct Suggestion {
    /// Its id and preferred name.
    #[serde(flatten)]
    pub concept: Named,
    /// `gene` or `disease`.
    pub kind: String,
    /// The synonym that matched, unless the preferred name did.
    pub synonym: Option<String>,
    /// The documents that mention it.
    pub documents: u64,
}

struct Name {
    concept: u32,
    /// Its place among the concept's names; the preferred one is first.
    place: u32,
    letters: f32,
    /// Settles near ties for preferred names and for concepts that are often written about.
    bonus: f32,
}

struct Word {
    text: String,
    /// Its first two bytes and the set of all of them, which turn most words away unread.
    start: [u8; 2],
    bytes: u64,
    names: Vec<u32>,
}

/// Every name of the genes and diseases that a corpus mentions.
pub struct NameIndex {
    /// Those of one concept are together.
    names: Vec<Name>,
    words: Vec<Word>,
}

impl NameIndex {
    /// Indexes the names of what `view` mentions.
    pub fn new(view: &View) -> Result<Self> {
        let (mut names, mut postings) = (Vec::new(), FxHashMap::<String, Vec<u32>>::default());
        for kind in [Kind::Gene, Kind::Disease] {
            for concept in view.mentioned(kind, None)? {
                let documents = view.graph().frequency(concept, None)?.documents;
                let fame = 0.025 * (documents as f32).max(1.0).log10();
                for (place, name) in (0..).zip(names_of(view.library().concept(concept))) {
                    let (lower, number, mut letters) = (name.to_lowercase(), names.len() as u32, 0);
                    for word in words(&lower) {
                        letters += word.len();
                        match postings.get_mut(word) {
                            Some(names) => names.push(number),
                            None => _ = postings.insert(word.to_owned(), vec![number]),
                        }
                    }
                    let bonus = if place == 0 { fame } else { fame - 0.02 };
                    names.push(Name { concept, place, letters: letters as f32, bonus });
                }
            }
        }
        let words = postings.into_iter().map(|(text, names)| Word::new(text, names)).collect();
        Ok(Self { names, words })
    }

    /// Up to `limit` genes and diseases, the likeliest first. One that no document mentions is
    /// found only by its full name or its id.
    pub fn suggest(&self, view: &View, query: &str, limit: usize) -> Result<Vec<Suggestion>> {
        let library = view.library();
        let documents = |concept| anyhow::Ok(view.graph().frequency(concept, None)?.documents);
        let mut found = self.scored(query);
        for kind in [Kind::Gene, Kind::Disease] {
            let exact = match library.resolve(kind, query) {
                Resolution::One(concept) => vec![concept],
                Resolution::Ambiguous(concepts) => concepts,
                Resolution::Unknown => Vec::new(),
            };
            for concept in exact {
                match found.iter_mut().find(|it| it.1 == concept) {
                    Some(known) => known.0 += 1.0,
                    None if documents(concept)? > 0 => found.push((2.0, concept, 0)),
                    None => found.push((0.95, concept, 0)),
                }
            }
        }
        found.sort_unstable_by(|a, b| b.0.total_cmp(&a.0).then(a.1.cmp(&b.1)));
        let suggestion = |&(_, index, place): &(f32, u32, u32)| {
            let concept = library.concept(index);
            let synonym = names_of(concept).nth(place as usize).filter(|_| place > 0);
            Ok(Suggestion {
                concept: label(library, index),
                kind: library.kind_name(concept.kind()).to_owned(),
                synonym: synonym.map(str::to_owned),
                documents: documents(index)?,
            })
        };
        found.iter().take(limit).map(suggestion).collect()
    }

    /// The score, concept and place of the best name of each concept that is like the query.
    fn scored(&self, query: &str) -> Vec<(f32, u32, u32)> {
        let (mut earned, mut paid_by) = (vec![0.0; self.names.len()], vec![0; self.names.len()]);
        let (lower, mut typed_letters) = (query.to_lowercase(), 0.0);
        for (number, typed) in (1..=QUERY_WORDS).zip(words(&lower)) {
            typed_letters += typed.len() as f32;
            let typed = Word::new(typed.to_owned(), Vec::new());
            let mut near: Vec<_> =
                self.words.iter().filter_map(|word| Some((typed.credit(word)?, word))).collect();
            near.sort_unstable_by(|a, b| b.0.total_cmp(&a.0));
            for (credit, word) in near {
                for name in word.names.iter().map(|&name| name as usize) {
                    if paid_by[name] != number {
                        paid_by[name] = number;
                        earned[name] += credit;
                    }
                }
            }
        }
        let mut best: Vec<(f32, u32, u32)> = Vec::new();
        let enough = |earned: f32| earned > 0.0 && earned >= LEAST_FOUND * typed_letters;
        for (name, earned) in self.names.iter().zip(earned).filter(|it| enough(it.1)) {
            let covered = (earned / name.letters).min(1.0);
            let score = 0.7 * earned / typed_letters + 0.3 * covered + name.bonus;
            match best.last_mut().filter(|last| last.1 == name.concept) {
                Some(last) if last.0 < score => *last = (score, name.concept, name.place),
                Some(_) => {}
                None => best.push((score, name.concept, name.place)),
            }
        }
        best
    }
}

impl Word {
    fn new(text: String, names: Vec<u32>) -> Self {
        let start = [0, 1].map(|at| text.as_bytes().get(at).copied().unwrap_or(0));
        // Digits and lower-case letters each have a bit of their own.
        let bit = |byte: u8| 1u64 << (byte % 38);
        Self { start, bytes: text.bytes().fold(0, |set, byte| set | bit(byte)), text, names }
    }

    /// The letters that this typed word has right, if it may be `word` or the start of it.
    fn credit(&self, word: &Self) -> Option<f32> {
        let length = self.text.len();
        let slips = usize::from(length >= 4) + usize::from(length >= 8);
        let starts_alike = self.start[0] == word.start[0]
            || (slips > 0 && self.start.iter().any(|byte| word.start.contains(byte)));
        if !starts_alike || (self.bytes & !word.bytes).count_ones() as usize > slips {
            return None;
        }
        if word.text.starts_with(&self.text) {
            return Some(length as f32 - if word.text.len() > length { UNFINISHED } else { 0.0 });
        }
        if slips == 0 {
            return None;
        }
        let false_start = if self.start[0] == word.start[0] { 0.0 } else { FALSE_START };
        let whole = Some(word.text.as_str()).filter(|it| it.len().abs_diff(length) <= slips);
        let start = word.text.get(..length).filter(|it| it.len() < word.text.len());
        [(whole, 0.0), (start, UNFINISHED)].into_iter().find_map(|(text, cost)| {
            let edits = strsim::osa_distance(&self.text, text?);
            (edits <= slips).then(|| (length - edits) as f32 - cost - false_start)
        })
    }
}

fn names_of(concept: Concept<'_>) -> impl Iterator<Item = &str> {
    iter::once(concept.name()).chain(concept.synonyms())
}

fn words(text: &str) -> impl Iterator<Item = &str> {
    text.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_word_earns_the_letters_that_it_has_right() {
        let word = |text: &str| Word::new(text.to_owned(), Vec::new());
        for (typed, indexed, credit) in [
            ("brca1", "brca1", Some(5.0)),
            ("brac1", "brca1", Some(4.0)),
            ("brac1", "rac1", Some(3.5)),
            ("hunt", "huntington", Some(3.75)),
            ("hnuti", "huntington", Some(3.75)),
            ("huntingdom", "huntington", Some(8.0)),
            ("sjogren", "sjögren", Some(6.0)),
            ("htt", "htr", None),
            ("asthma", "anaemia", None),
        ] {
            assert_eq!(word(typed).credit(&word(indexed)), credit, "{typed}");
        }
    }
}
