//! The stage that learns phrases year by year.

use anyhow::Result;
use textproc::Vocabulary;
use textproc::phrases::{BOUNDARY, Learner, Params, is_function_word};

use super::block::{BREAK, Text};
use super::merge::Merged;
use super::settings::Phrasing;
use crate::project::Phrase;
use crate::store::{Name, Store};

/// The year under which the learner is given undated text.
const UNDATED: u16 = u16::MAX;

/// The id in `vocabulary` of each of a block's words, with a break as the phrase boundary.
pub(super) fn renumber(text: &Text, vocabulary: &mut Vocabulary) -> Vec<u32> {
    let mut ids: Vec<_> =
        text.words.split('\n').map(|word| vocabulary.add_count(word, 0)).collect();
    ids[BREAK as usize] = BOUNDARY;
    ids
}

pub(super) fn learn(store: &Store, merged: &Merged, phrasing: Phrasing) -> Result<Name> {
    store.stage(Name::new("phrases", &(&merged.name, phrasing))?, |out| {
        let mut vocabulary = Vocabulary::default();
        let mut learner = Learner::new(Params::default().check()?);
        let mut words = Vec::new();
        for cohort in merged.cohorts.iter().filter(|_| phrasing != Phrasing::Off) {
            for text in merged.texts(cohort) {
                let text = text?;
                let mut ids = renumber(&text, &mut vocabulary);
                if phrasing == Phrasing::Statistics {
                    let words = text.words.split('\n').zip(&mut ids);
                    words
                        .filter(|(word, _)| is_function_word(word))
                        .for_each(|(_, id)| *id = BOUNDARY);
                }
                for passage in &text.passages {
                    words.clear();
                    words.extend(passage.tokens.iter().map(|&token| ids[token as usize]));
                    learner.add(&words, (phrasing == Phrasing::Tagged).then_some(&passage.tags));
                }
            }
            learner.close(cohort.year.unwrap_or(UNDATED))?;
        }
        let mut phrases: Vec<_> = (learner.finish().iter())
            .map(|phrase| {
                let words: Vec<_> = phrase.words.iter().map(|&id| vocabulary.word(id)).collect();
                let year = Some(phrase.year).filter(|&year| year != UNDATED);
                Phrase { text: words.join(" "), year, count: phrase.count, score: phrase.score }
            })
            .collect();
        // Word ids depend on superseded documents; this order does not.
        let order = |phrase: &Phrase| phrase.year.unwrap_or(UNDATED);
        phrases.sort_unstable_by(|a, b| (order(a), &a.text).cmp(&(order(b), &b.text)));
        out.value("phrases", &phrases)
    })
}
