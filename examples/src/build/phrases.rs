//! The stage that learns phrases year by year.

use anyhow::Result;
use textproc::Vocabulary;
use textproc::phrases::{BOUNDARY, Learner, Params, is_function_word};

use super::block::Text;
use super::merge::Merged;
use super::settings::{Phrasing, Settings};
use crate::project::Phrase;
use crate::store::{Name, Store};

/// The year under which the learner is given undated text.
const UNDATED: u16 = u16::MAX;
const ADMISSION_STEPS: usize = 16;

/// The id in `vocabulary` of each of a block's words, or the phrase boundary.
///
/// The fuller the vocabulary, the more often a new word must occur in one block to enter it, so
/// there is still room for the common words of the last year.
fn admit(text: &Text, vocabulary: &mut Vocabulary, phrasing: Phrasing, most: usize) -> Vec<u32> {
    let id = |(word, count)| {
        if count == 0 || phrasing == Phrasing::Statistics && is_function_word(word) {
            return BOUNDARY;
        }
        let hurdle = (vocabulary.len() * ADMISSION_STEPS / most) as u64;
        let admitted = count > hurdle && vocabulary.len() < most;
        if admitted { vocabulary.add(word) } else { vocabulary.id(word).unwrap_or(BOUNDARY) }
    };
    text.counted_words().map(id).collect()
}

pub(super) fn learn(store: &Store, merged: &Merged, settings: &Settings) -> Result<Name> {
    let (phrasing, most) = (settings.phrases, settings.memory.words());
    store.stage(Name::new("phrases", &(&merged.name, phrasing, most))?, |out| {
        let mut vocabulary = Vocabulary::default();
        let mut learner = Learner::new(Params::default().check()?);
        let mut words = Vec::new();
        for cohort in merged.cohorts.iter().filter(|_| phrasing != Phrasing::Off) {
            for text in merged.texts(cohort) {
                let text = text?;
                let ids = admit(&text, &mut vocabulary, phrasing, most);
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
