//! What a shard stores of some documents of one year.
//!
//! A block has its own word ids, so it can be made, and read, without any other.

use std::ops::Range;

use relation_svm::Finding;
use serde::{Deserialize, Serialize};
use textproc::Tag;

/// The word id of punctuation and of the edges of sentences and names, which no phrase crosses.
pub(super) const BREAK: u32 = 0;

/// A block's words, which the phrase learner and the trainer read.
#[derive(Default, Serialize, Deserialize)]
pub(super) struct Text {
    /// The words by id, a line each.
    pub(super) words: String,
    pub(super) passages: Vec<Passage>,
}

impl Text {
    /// The words by id, each with its count in the passages. A break has none.
    pub(super) fn counted_words(&self) -> impl Iterator<Item = (&str, u64)> {
        let mut counts = vec![0; self.words.split('\n').count()];
        for &token in self.passages.iter().flat_map(|passage| &passage.tokens) {
            counts[token as usize] += 1;
        }
        counts[BREAK as usize] = 0;
        self.words.split('\n').zip(counts)
    }
}

/// One document's words.
#[derive(Default, Serialize, Deserialize)]
pub(super) struct Passage {
    pub(super) tokens: Vec<u32>,
    /// One a token, or none if the tagger is off.
    pub(super) tags: Vec<Tag>,
    /// The concepts mentioned, each with the word that stands for it.
    pub(super) owners: Vec<(u32, u32)>,
}

/// Everything else about one document.
#[derive(Default, Serialize, Deserialize)]
pub(super) struct Entry {
    pub(super) id: String,
    pub(super) title: String,
    pub(super) journal: String,
    pub(super) retracted: bool,
    pub(super) authors: Vec<String>,
    pub(super) references: Vec<u32>,
    pub(super) sizes: Sizes,
    pub(super) mentions: Vec<Mention>,
    pub(super) sentences: Vec<Sentence>,
}

/// What a document adds to the build's tally.
#[derive(Clone, Copy, Default, Serialize, Deserialize)]
pub(super) struct Sizes {
    pub(super) tokens: u32,
    pub(super) genes: u32,
    pub(super) diseases: u32,
    pub(super) unlinked: u32,
    pub(super) listed: u32,
}

#[derive(Serialize, Deserialize)]
pub(super) struct Mention {
    pub(super) at: cooccur_metrics::Mention,
    /// Whether it counts towards LS. Park et al. count a disease under its preferred name only.
    pub(super) scored: bool,
}

/// A sentence that names a gene and a disease.
#[derive(Serialize, Deserialize)]
pub(super) struct Sentence {
    pub(super) text: String,
    pub(super) pairs: Vec<Pair>,
}

#[derive(Serialize, Deserialize)]
pub(super) struct Pair {
    pub(super) gene: u32,
    pub(super) disease: u32,
    /// Whether the sentence names a subtype of the disease, and not the disease itself.
    pub(super) inherited: bool,
    /// Bytes in the sentence.
    pub(super) gene_span: Range<usize>,
    pub(super) disease_span: Range<usize>,
    pub(super) probability: f32,
    pub(super) finding: Finding,
}
