use std::cmp::Ordering;
use std::collections::BTreeSet;

use serde::{Deserialize, Serialize};

use crate::Adjacency;

/// How often one concept occurs.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct ConceptCounts {
    /// The concept.
    pub concept: u32,
    /// Its mentions.
    pub mentions: u64,
    /// The documents that mention it.
    pub documents: u64,
}

/// How often two concepts occur together. The counts stop at `u32::MAX`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct PairCounts {
    /// The concept with the lower id.
    pub a: u32,
    /// The concept with the higher id.
    pub b: u32,
    /// Pairs of positions within one window.
    pub window: u32,
    /// Sentences that mention both.
    pub sentences: u32,
    /// Documents that mention both.
    pub documents: u32,
}

/// Everything counted in some documents.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Counts {
    /// All tokens, whether mentions or not.
    pub tokens: u64,
    /// All documents, whether they have mentions or not.
    pub documents: u64,
    /// Documents with more concepts than [`crate::Params::max_concepts`].
    pub crowded: u64,
    /// The concepts that occur, by rising id.
    pub concepts: Vec<ConceptCounts>,
    /// The pairs that co-occur, by rising `(a, b)`.
    pub pairs: Vec<PairCounts>,
}

impl Counts {
    /// A concept's counts; zeros if it never occurs.
    pub fn concept(&self, concept: u32) -> ConceptCounts {
        let found = self.concepts.binary_search_by_key(&concept, |row| row.concept);
        found.map_or(ConceptCounts { concept, ..Default::default() }, |row| self.concepts[row])
    }

    /// A pair's counts, given in either order; zeros if it never co-occurs.
    pub fn pair(&self, a: u32, b: u32) -> PairCounts {
        let (a, b) = (a.min(b), a.max(b));
        let found = self.pairs.binary_search_by_key(&(a, b), |row| (row.a, row.b));
        found.map_or(PairCounts { a, b, ..Default::default() }, |row| self.pairs[row])
    }

    /// The counts behind a pair's PMI and Local Score.
    pub fn adjacency(&self, a: u32, b: u32) -> Adjacency {
        let [a_mentions, b_mentions] = [a, b].map(|concept| self.concept(concept).mentions);
        let together = self.pair(a, b).window.into();
        Adjacency { together, a: a_mentions, b: b_mentions, tokens: self.tokens }
    }

    /// The counts behind the composite Local Score of two sets of synonyms (equations 5 and 6).
    ///
    /// A synonym listed twice counts once, and so does a pair of synonyms that both sets hold.
    pub fn composite(&self, a: &[u32], b: &[u32]) -> Adjacency {
        let pairs: BTreeSet<_> =
            a.iter().flat_map(|&a| b.iter().map(move |&b| (a.min(b), a.max(b)))).collect();
        let together = pairs.iter().map(|&(a, b)| u64::from(self.pair(a, b).window)).sum();
        let [a, b] = [a, b].map(|synonyms| {
            let distinct: BTreeSet<_> = synonyms.iter().collect();
            distinct.into_iter().map(|&synonym| self.concept(synonym).mentions).sum()
        });
        Adjacency { together, a, b, tokens: self.tokens }
    }

    /// Adds the counts of other documents, in time linear in the rows of both.
    pub fn merge(&mut self, other: &Self) {
        self.tokens += other.tokens;
        self.documents += other.documents;
        self.crowded += other.crowded;
        self.concepts = union(
            &self.concepts,
            &other.concepts,
            |row| row.concept,
            |x, y| ConceptCounts {
                concept: x.concept,
                mentions: x.mentions + y.mentions,
                documents: x.documents + y.documents,
            },
        );
        self.pairs = union(
            &self.pairs,
            &other.pairs,
            |row| (row.a, row.b),
            |x, y| PairCounts {
                window: x.window.saturating_add(y.window),
                sentences: x.sentences.saturating_add(y.sentences),
                documents: x.documents.saturating_add(y.documents),
                ..x
            },
        );
    }
}

/// Merges two sorted lists, adding rows with equal keys.
fn union<T: Copy, K: Ord>(
    mut left: &[T],
    mut right: &[T],
    key: impl Fn(&T) -> K,
    add: impl Fn(T, T) -> T,
) -> Vec<T> {
    let mut rows = Vec::with_capacity(left.len() + right.len());
    while let (Some(x), Some(y)) = (left.first(), right.first()) {
        let order = key(x).cmp(&key(y));
        rows.push(match order {
            Ordering::Less => *x,
            Ordering::Greater => *y,
            Ordering::Equal => add(*x, *y),
        });
        left = &left[order.is_le().into()..];
        right = &right[order.is_ge().into()..];
    }
    rows.extend_from_slice(left);
    rows.extend_from_slice(right);
    rows.shrink_to_fit();
    rows
}
