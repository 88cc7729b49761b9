//! Counts of runs of words, in bounded memory.

use rustc_hash::FxHashMap;

/// The 64-bit hash that stands for a run of words.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) struct Key(u64);

impl Key {
    pub(super) const EMPTY: Key = Key(0x243f_6a88_85a3_08d3);

    pub(super) fn of(words: &[u32]) -> Self {
        words.iter().fold(Self::EMPTY, |key, &word| key.then(word))
    }

    /// The key of this run with one more word.
    pub(super) fn then(self, word: u32) -> Self {
        let product = u128::from(self.0 ^ u64::from(word)) * 0x9e37_79b9_7f4a_7c15;
        Self(product as u64 ^ (product >> 64) as u64)
    }
}

#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Count {
    pub(super) all: u32,
    /// The times that the run could be a phrase by its tags.
    pub(super) fitting: u32,
}

#[derive(Debug, Default)]
pub(super) struct Counts(FxHashMap<Key, Count>);

impl Counts {
    pub(super) fn len(&self) -> usize {
        self.0.len()
    }

    /// Counts a run once, and returns its counts.
    #[inline]
    pub(super) fn add(&mut self, key: Key, fits: bool) -> Count {
        let count = self.0.entry(key).or_default();
        count.all = count.all.saturating_add(1);
        count.fitting = count.fitting.saturating_add(u32::from(fits));
        *count
    }

    pub(super) fn get(&self, words: &[u32]) -> Count {
        self.0.get(&Key::of(words)).copied().unwrap_or_default()
    }

    /// Forgets the rarer half of the runs, and any that tie with them.
    pub(super) fn halve(&mut self) {
        let mut counts: Vec<u32> = self.0.values().map(|count| count.all).collect();
        let median = *counts.select_nth_unstable(self.0.len() / 2).1;
        // Deleting in place would leave tombstones, which make the table grow.
        let kept: Vec<_> = self.0.drain().filter(|(_, count)| count.all > median).collect();
        self.0.extend(kept);
    }
}
