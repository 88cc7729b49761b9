use std::collections::BTreeSet;

use serde::{Deserialize, Serialize};

use super::batch::{Batch, Level};
use super::{CheckedParams, ConceptCounts, Counts, Params};

/// One occurrence of a concept in a document.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Mention {
    /// The concept. Ids are dense: memory grows with the largest.
    pub concept: u32,
    /// The token's index in the document. An ambiguous name is several mentions at one position.
    pub position: u32,
    /// The sentence's index in the document, which never falls as the position rises.
    pub sentence: u32,
}

/// The fewest stored co-occurrences that are worth adding up.
const BATCH: usize = 1 << 22;
/// The most: a batch is indexed by 32 bits.
const LARGEST_BATCH: usize = 1 << 28;

/// Counts documents one at a time.
///
/// Each pair of positions is counted once. A concept never pairs with itself, and nor does a
/// position: the two readings of one ambiguous name are not a co-occurrence. Memory grows with the
/// distinct pairs, not with the text. To use several threads, [merge](Counts::merge) their counts.
#[derive(Clone, Debug, Default)]
pub struct Counter {
    params: Params,
    counts: Counts,
    batch: Batch,
    /// Mentions and documents of each concept.
    totals: Vec<[u64; 2]>,
    group: Vec<Member>,
}

/// A concept in the high half, so that members sort by it, and its position in the low half.
type Member = u64;
/// The position of a concept that has several.
const SEVERAL: u64 = u32::MAX as u64;

fn concept(member: Member) -> u32 {
    (member >> 32) as u32
}

impl Counter {
    /// A counter that has seen nothing.
    pub fn new(params: CheckedParams) -> Self {
        Self { params: params.0, ..Self::default() }
    }

    /// Adds a document of `tokens` tokens. Mentions may come in any order; repeats count once.
    pub fn add(&mut self, mentions: &[Mention], tokens: u64) {
        self.counts.tokens += tokens;
        self.counts.documents += 1;
        if mentions.is_sorted_by(|x, y| x.position < y.position) {
            self.add_sorted(mentions, false);
        } else {
            let mut sorted = mentions.to_vec();
            sorted.sort_unstable_by_key(|mention| (mention.position, mention.concept));
            sorted.dedup_by_key(|mention| (mention.position, mention.concept));
            self.add_sorted(&sorted, true);
        }
        // Waiting for as many as are already counted keeps the merging linear overall.
        if self.batch.len() >= self.counts.pairs.len().clamp(BATCH, LARGEST_BATCH) {
            self.flush();
        }
    }

    /// The counts of everything added.
    pub fn finish(mut self) -> Counts {
        self.flush();
        let rows = self.totals.iter().zip(0..).filter(|(totals, _)| totals[0] > 0);
        let concepts = rows
            .map(|(&[mentions, documents], concept)| ConceptCounts { concept, mentions, documents })
            .collect();
        Counts { concepts, ..self.counts }
    }

    fn flush(&mut self) {
        let pairs = self.batch.drain(self.totals.len());
        if self.counts.pairs.is_empty() {
            self.counts.pairs = pairs;
        } else {
            self.counts.merge(&Counts { pairs, ..Counts::default() });
        }
    }

    fn add_sorted(&mut self, mentions: &[Mention], ambiguous: bool) {
        self.gather(mentions);
        let Some(&last) = self.group.last() else { return };
        if self.totals.len() <= concept(last) as usize {
            self.totals.resize(concept(last) as usize + 1, [0; 2]);
        }
        for mention in mentions {
            self.totals[mention.concept as usize][0] += 1;
        }
        for &member in &self.group {
            self.totals[concept(member) as usize][1] += 1;
        }
        if self.group.len() == 1 {
            return;
        }
        if self.group.len() > self.params.max_concepts {
            return self.add_crowded(mentions);
        }
        self.push_group(Level::Document, ambiguous);
        for sentence in mentions.chunk_by(|x, y| x.sentence == y.sentence) {
            if sentence.len() > 1 {
                self.gather(sentence);
                self.push_group(Level::Sentence, ambiguous);
            }
        }
        adjacent(&self.params, mentions, |x, y| {
            self.batch.push_pair(Level::Window, x.concept, y.concept);
        });
    }

    fn add_crowded(&mut self, mentions: &[Mention]) {
        self.counts.crowded += 1;
        let (mut in_document, mut in_sentence) = (BTreeSet::new(), BTreeSet::new());
        adjacent(&self.params, mentions, |x, y| {
            let (a, b) = (x.concept.min(y.concept), x.concept.max(y.concept));
            self.batch.push_pair(Level::Window, a, b);
            if in_document.insert((a, b)) {
                self.batch.push_pair(Level::Document, a, b);
            }
            if x.sentence == y.sentence && in_sentence.insert((x.sentence, a, b)) {
                self.batch.push_pair(Level::Sentence, a, b);
            }
        });
    }

    /// Fills `group` with the distinct concepts of `mentions`.
    fn gather(&mut self, mentions: &[Mention]) {
        self.group.clear();
        let member = |m: &Mention| u64::from(m.concept) << 32 | u64::from(m.position);
        self.group.extend(mentions.iter().map(member));
        self.group.sort_unstable();
        self.group.dedup_by(|next, kept| {
            let same = concept(*next) == concept(*kept);
            *kept |= if same { SEVERAL } else { 0 };
            same
        });
    }

    fn push_group(&mut self, level: Level, ambiguous: bool) {
        if !ambiguous {
            return self.batch.push_group(level, self.group.iter().copied().map(concept));
        }
        for (index, &x) in self.group.iter().enumerate() {
            for &y in &self.group[index + 1..] {
                if x & SEVERAL == SEVERAL || x & SEVERAL != y & SEVERAL {
                    self.batch.push_pair(level, concept(x), concept(y));
                }
            }
        }
    }
}

/// Visits each pair of different concepts at different positions within one window.
fn adjacent(params: &Params, mentions: &[Mention], mut visit: impl FnMut(&Mention, &Mention)) {
    for (index, x) in mentions.iter().enumerate() {
        let near = |y: &&Mention| {
            y.position - x.position <= params.window
                && (params.cross_sentences || x.sentence == y.sentence)
        };
        for y in mentions[index + 1..].iter().take_while(near) {
            if x.concept != y.concept && x.position != y.position {
                visit(x, y);
            }
        }
    }
}
