//! A list of phrases, and rewriting text with it.

use std::ops::Deref;

use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize, Serializer};

use super::counts::Key;

/// A phrase, as it stood in the year in which it became known.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Phrase {
    /// Its words.
    pub words: Vec<u32>,
    /// The year from which it is known.
    pub year: u16,
    /// The times that it had been seen by then.
    pub count: u32,
    /// How firmly its parts held together, at the weakest joint: 0 by chance, 1 if never apart.
    pub score: f32,
}

/// Phrases, numbered by their place. This derefs to a slice and is stored as one, so a list can be
/// inspected, edited, and turned back with `from`.
#[derive(Clone, Debug, Default, PartialEq, Deserialize)]
#[serde(from = "Vec<Phrase>")]
pub struct Phrases {
    list: Vec<Phrase>,
    /// Every run that starts a phrase, with the phrase that it is, if any.
    starts: FxHashMap<Key, Option<Match>>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
struct Match {
    phrase: u32,
    year: u16,
    /// The phrase's score for each of its joints.
    gain: f32,
}

/// The best way to rewrite the words up to some point, by its last token.
#[derive(Clone, Copy)]
struct Ending {
    gain: f32,
    words: usize,
    token: u32,
}

impl Phrases {
    /// Appends `words` to `tokens`, with `first_id + n` in place of phrase number `n` if that is
    /// known by the year `as_of`. Where phrases overlap, those that hold together best are taken.
    /// Time is linear in the words.
    ///
    /// # Panics
    /// If an id would not fit in a `u32`.
    pub fn rewrite(&self, words: &[u32], as_of: u16, first_id: u32, tokens: &mut Vec<u32>) {
        assert!(self.list.len() <= (u32::MAX - first_id) as usize, "the phrases' ids must fit");
        const NOTHING: Ending = Ending { gain: -1.0, words: 0, token: 0 };
        // The words since the last point that no phrase crosses.
        let (mut start, mut endings) = (0, vec![Ending { gain: 0.0, ..NOTHING }]);
        for at in 0..words.len() {
            let base = endings[at - start].gain;
            let mut offer = |words: usize, token, gain: f32| {
                let end = at - start + words;
                endings.resize(endings.len().max(end + 1), NOTHING);
                if base + gain > endings[end].gain {
                    endings[end] = Ending { gain: base + gain, words, token };
                }
            };
            offer(1, words[at], 0.0);
            let mut key = Key::EMPTY;
            for (length, &word) in (1..).zip(&words[at..]) {
                key = key.then(word);
                let Some(found) = self.starts.get(&key) else { break };
                if let Some(found) = found.filter(|found| found.year <= as_of) {
                    offer(length, first_id + found.phrase, found.gain);
                }
            }
            if endings.len() == at - start + 2 {
                let (first, mut end) = (tokens.len(), endings.len() - 1);
                while end > 0 {
                    tokens.push(endings[end].token);
                    end -= endings[end].words;
                }
                tokens[first..].reverse();
                endings.truncate(1);
                start = at + 1;
            }
        }
    }
}

impl From<Vec<Phrase>> for Phrases {
    fn from(list: Vec<Phrase>) -> Self {
        let mut starts = FxHashMap::default();
        for (phrase, Phrase { words, year, score, .. }) in (0..).zip(&list) {
            for length in 1..words.len() {
                starts.entry(Key::of(&words[..length])).or_insert(None);
            }
            let gain = score.clamp(0.0, 1.0) * (words.len() as f32 - 1.0);
            starts.insert(Key::of(words), Some(Match { phrase, year: *year, gain }));
        }
        Self { list, starts }
    }
}

impl Deref for Phrases {
    type Target = [Phrase];

    fn deref(&self) -> &[Phrase] {
        &self.list
    }
}

impl Serialize for Phrases {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        self.list.serialize(serializer)
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    fn rewrite(list: &[(Vec<u32>, f32)], words: &[u32]) -> Vec<u32> {
        let phrase = |(words, score): (_, f32)| Phrase { words, year: 2000, count: 1, score };
        let phrases = Phrases::from(list.iter().cloned().map(phrase).collect::<Vec<_>>());
        let mut tokens = Vec::new();
        phrases.rewrite(words, 2000, 100, &mut tokens);
        tokens
    }

    #[test]
    fn the_firmer_of_overlapping_phrases_wins() {
        let (human, lung, cancer, cells) = (0, 1, 2, 3);
        let list =
            [(vec![human, lung], 0.5), (vec![lung, cancer], 0.8), (vec![lung, cancer, cells], 0.5)];
        assert_eq!(rewrite(&list, &[human, lung, cancer]), [human, 101]);
        assert_eq!(rewrite(&list, &[human, lung, cancer, cells, human, lung]), [human, 102, 100]);
    }

    proptest! {
        #[test]
        fn spelling_the_phrases_out_gives_the_words_back(
            list in prop::collection::vec((prop::collection::vec(0u32..3, 0..5), -1f32..2.0), 0..9),
            words in prop::collection::vec(0u32..4, 0..60),
        ) {
            let spell = |token: u32| match token.checked_sub(100) {
                Some(phrase) => list[phrase as usize].0.clone(),
                None => vec![token],
            };
            let spelt: Vec<_> = rewrite(&list, &words).into_iter().flat_map(spell).collect();
            prop_assert_eq!(spelt, words);
        }
    }
}
