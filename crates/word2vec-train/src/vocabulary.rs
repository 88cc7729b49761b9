//! Which words get a row, and how often each survives subsampling.

use std::cmp::Reverse;

use crate::{Error, Settings};

/// The row of a word that has none.
pub(crate) const NO_ROW: u32 = u32::MAX;

/// What becomes of a word's tokens.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Fate {
    pub(crate) row: u32,
    /// A token is kept when 31 random bits are below this.
    pub(crate) keep: u32,
}

impl Fate {
    #[inline]
    pub(crate) fn row_if_kept(self, random: u32) -> u32 {
        std::hint::select_unpredictable(random >> 1 < self.keep, self.row, NO_ROW)
    }
}

#[derive(Debug)]
pub(crate) struct Vocabulary {
    /// The word of each row, commonest first.
    pub(crate) ids: Vec<u32>,
    /// By word id.
    pub(crate) fates: Vec<Fate>,
}

impl Vocabulary {
    /// Gives rows to the words that reach the minimum count, and to all of `known`.
    pub(crate) fn new(counts: &[u64], known: &[u32], settings: &Settings) -> Result<Self, Error> {
        if let Some(&id) = known.iter().find(|&&id| id as usize >= counts.len()) {
            return Err(uncounted(id));
        }
        let count = |id: u32| counts[id as usize];
        let min_count = settings.min_count.max(1);
        let frequent = (0..counts.len() as u32).filter(|&id| count(id) >= min_count);
        let mut ids: Vec<u32> = frequent.chain(known.iter().copied()).collect();
        ids.sort_unstable_by_key(|&id| (Reverse(count(id)), id));
        ids.dedup();

        let total: f64 = ids.iter().map(|&id| count(id) as f64).sum();
        if total == 0.0 {
            let highest = counts.iter().copied().max().unwrap_or(0);
            return Err(Error::NoWords { min_count, highest });
        }
        let mut fates = vec![Fate { row: NO_ROW, keep: 0 }; counts.len()];
        for (row, &id) in (0..).zip(&ids) {
            let keep = keep_probability(count(id) as f64 / total, settings.sample);
            fates[id as usize] = Fate { row, keep: (keep * f64::from(1u32 << 31)) as u32 };
        }
        Ok(Self { ids, fates })
    }
}

#[cold]
pub(crate) fn uncounted(id: u32) -> Error {
    Error::Mismatch(format!("the word id {id} has no entry in the counts"))
}

/// The formula in word2vec.c, which keeps more than the one in its paper.
fn keep_probability(frequency: f64, sample: f64) -> f64 {
    if frequency == 0.0 {
        0.0
    } else if sample == 0.0 {
        1.0
    } else {
        (((frequency / sample).sqrt() + 1.0) * sample / frequency).min(1.0)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::sizing::PAPER;

    #[test]
    fn subsampling_follows_word2vec_c() {
        assert!((keep_probability(1e-3, 1e-5) - 0.11).abs() < 1e-12);
        assert_eq!(keep_probability(1e-6, 1e-5), 1.0);
    }

    #[test]
    fn rows_go_by_count_then_id_and_counts_may_pass_32_bits() {
        let vocabulary = Vocabulary::new(&[7, 6, 5_000_000_000, 7, 0], &[4, 3], &PAPER).unwrap();
        assert_eq!(vocabulary.ids, [2, 0, 3, 4]);
        assert_eq!(vocabulary.fates[1].row, NO_ROW);
    }
}
