//! A slice's text as the trainer takes it: rare words dropped, phrases merged, on disk, and mapped.

use std::cmp::Reverse;

use anyhow::Result;
use rustc_hash::FxHashSet;
use textproc::Vocabulary;
use textproc::phrases::{self, BOUNDARY, Phrases};
use word2vec_train::Corpus;
use xxhash_rust::xxh3::xxh3_64;

use super::block::Text;
use crate::project::Phrase;
use crate::store::{Spilled, Store};

/// Which words get a vector, and how many words are held at once to find them.
#[derive(Clone, Copy)]
pub(super) struct Limits {
    pub(super) min_count: u64,
    pub(super) vectors: usize,
    pub(super) words_at_once: usize,
}

pub(super) struct Feed {
    pub(super) vocabulary: Vocabulary,
    pub(super) counts: Vec<u64>,
    /// The concepts mentioned, each with a word that stands for it.
    pub(super) owners: FxHashSet<(u32, u32)>,
    pub(super) tokens: Spilled<u32>,
    offsets: Spilled<u64>,
}

impl Feed {
    /// Lays out the documents of `texts`, a line each.
    pub(super) fn new<I: Iterator<Item = Result<Text>>>(
        store: &Store,
        texts: impl Fn() -> I,
        known: &[Phrase],
        limits: Limits,
    ) -> Result<Self> {
        // Phrases take the first ids, so that a phrase's number is its id.
        let mut vocabulary = Vocabulary::default();
        for phrase in known {
            vocabulary.add(&phrase.text);
        }
        let numbered = |phrase: &Phrase| phrases::Phrase {
            words: phrase.text.split(' ').map(|word| vocabulary.add(word)).collect(),
            year: 0,
            count: phrase.count,
            score: phrase.score,
        };
        let phrases = Phrases::from(known.iter().map(numbered).collect::<Vec<_>>());
        for (_, word) in common_words(&texts, limits)? {
            vocabulary.add(&word);
        }

        let (mut tokens, mut offsets) = (store.spill()?, store.spill()?);
        offsets.extend(&[0])?;
        let (mut counts, mut owners) = (vec![0; vocabulary.len()], FxHashSet::default());
        let (mut words, mut line) = (Vec::new(), Vec::new());
        for text in texts() {
            let text = text?;
            let id = |word| vocabulary.id(word).unwrap_or(BOUNDARY);
            let ids: Vec<u32> = text.words.split('\n').map(id).collect();
            for passage in &text.passages {
                words.clear();
                words.extend(passage.tokens.iter().map(|&token| ids[token as usize]));
                line.clear();
                phrases.rewrite(&words, 0, 0, &mut line);
                line.retain(|&id| id != BOUNDARY);
                line.iter().for_each(|&id| counts[id as usize] += 1);
                offsets.extend(&[tokens.extend(&line)? as u64])?;
                let named = passage.owners.iter().map(|&(it, word)| (it, ids[word as usize]));
                owners.extend(named.filter(|&(_, id)| id != BOUNDARY));
            }
        }

        // With the phrases there may be too many again. The trainer skips a word of count zero.
        let mut order: Vec<usize> = (0..counts.len()).collect();
        order.sort_by_key(|&id| Reverse(counts[id]));
        order.iter().skip(limits.vectors).for_each(|&id| counts[id] = 0);
        Ok(Self { vocabulary, counts, owners, tokens: tokens.map()?, offsets: offsets.map()? })
    }

    pub(super) fn corpus(&self) -> Result<Corpus<'_>> {
        Ok(Corpus::new(&self.tokens, &self.offsets, &self.counts)?)
    }
}

/// The words that may get a vector, commonest first. If the text has more distinct words than can
/// be held at once, it is read several times, each time for a share of them.
fn common_words<I: Iterator<Item = Result<Text>>>(
    texts: impl Fn() -> I,
    limits: Limits,
) -> Result<Vec<(Reverse<u64>, String)>> {
    'attempt: for passes in (0..32).map(|power| 4u64.pow(power)) {
        let mut common = Vec::new();
        for pass in 0..passes {
            let mut share = Vocabulary::default();
            for text in texts() {
                for (word, count) in text?.counted_words() {
                    if count > 0 && (passes == 1 || xxh3_64(word.as_bytes()) % passes == pass) {
                        share.add_count(word, count);
                    }
                }
                if share.len() > limits.words_at_once {
                    continue 'attempt;
                }
            }
            let enough = share.iter().filter(|&(_, count)| count >= limits.min_count);
            common.extend(enough.map(|(word, count)| (Reverse(count), word.to_owned())));
            common.sort_unstable();
            common.truncate(limits.vectors);
        }
        return Ok(common);
    }
    unreachable!("a share of the words has become empty long before")
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::build::block::Passage;

    /// Word `n`, of 1 to 40, occurs `n` times.
    fn texts() -> impl Iterator<Item = Result<Text>> {
        (1..=40).map(|n| {
            let passage = Passage { tokens: vec![1; n], ..Passage::default() };
            Ok(Text { words: format!("\nw{n}"), passages: vec![passage] })
        })
    }

    #[test]
    fn counting_in_shares_finds_the_same_words() {
        let limits = Limits { min_count: 30, vectors: 100, words_at_once: 100 };
        let at_once = common_words(texts, limits).unwrap();
        assert_eq!((at_once.len(), &at_once[0]), (11, &(Reverse(40), "w40".to_owned())));
        assert_eq!(common_words(texts, Limits { words_at_once: 5, ..limits }).unwrap(), at_once);
    }

    #[test]
    fn the_cap_keeps_the_commonest_words() {
        let folder = tempfile::tempdir().unwrap();
        let store = Store::lock(folder.path()).unwrap();
        let limits = Limits { min_count: 1, vectors: 3, words_at_once: 100 };
        let feed = Feed::new(&store, texts, &[], limits).unwrap();
        assert_eq!(feed.counts, [40, 39, 38]);
        assert_eq!(feed.corpus().unwrap().len(), 117);
    }
}
