//! The memory budget, and each stage's share of it.

use std::fmt;
use std::str::FromStr;

use anyhow::{Result, anyhow, ensure};
use bytesize::{ByteSize, GB, MB};
use serde::Serialize;

const LEAST: u64 = GB;
/// The vocabularies, the models and the phrase counts, whatever the size of the corpus.
const RESERVED: u64 = 400 * MB;
/// A thread's documents on their way into a shard, and its caches.
const BYTES_A_THREAD: u64 = 200 * MB;
/// A word in a hash table, allowing for the table's growth.
const BYTES_A_WORD: u64 = 100;
/// A document's id while the live copies are being settled, allowing for the same.
const BYTES_AN_ID: u64 = 64;

/// The most memory that a build may allocate. Mapped files, which the system can drop from memory
/// at any time, do not count.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
pub struct Budget(u64);

impl Default for Budget {
    /// Fixed, so that a result does not depend on the machine that built it.
    fn default() -> Self {
        Self(12 * GB)
    }
}

impl FromStr for Budget {
    type Err = anyhow::Error;

    fn from_str(text: &str) -> Result<Self> {
        let size: ByteSize =
            text.parse().map_err(|_| anyhow!("give a size such as 4G or 1500M"))?;
        ensure!(size.0 >= LEAST, "a build needs at least {}; give a size such as 4G", Self(LEAST));
        Ok(Self(size.0))
    }
}

impl fmt::Display for Budget {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        ByteSize(self.0).display().si().fmt(formatter)
    }
}

impl Budget {
    pub(super) fn bytes(self) -> u64 {
        self.0
    }

    /// What the stage that is running may use.
    pub(super) fn free(self) -> u64 {
        self.0 - RESERVED
    }

    /// How many of `wanted` threads there is room for.
    pub(super) fn threads(self, wanted: usize) -> usize {
        wanted.min((self.free() / BYTES_A_THREAD) as usize)
    }

    /// The passes that the merge makes over `records` records, each for a share of the ids.
    pub(super) fn merge_passes(self, records: u64) -> u64 {
        (records * BYTES_AN_ID).div_ceil(self.free() / 2).max(1)
    }

    /// The distinct words that are held at once while counting them.
    pub(super) fn words(self) -> usize {
        (self.free() / 2 / BYTES_A_WORD) as usize
    }

    /// The most vectors of this length that an embedding may have.
    pub(super) fn vectors(self, dimensions: usize) -> usize {
        (self.free() * 3 / 4 / Self::bytes_a_vector(dimensions)) as usize
    }

    /// A row of each of the trainer's two matrices, its word, and its place in the noise table.
    pub(super) fn bytes_a_vector(dimensions: usize) -> u64 {
        8 * dimensions.next_multiple_of(16) as u64 + 2 * BYTES_A_WORD
    }

    /// What reading takes on this many threads.
    pub(super) fn for_reading(threads: usize) -> u64 {
        RESERVED + threads as u64 * BYTES_A_THREAD
    }

    /// The years whose PageRank is solved at once.
    pub(super) fn pagerank_threads(self, papers: usize, citations: usize) -> usize {
        let left = (self.free() as usize).saturating_sub(papers * 24 + citations * 4);
        (left / (papers * 64).max(1)).clamp(1, rayon::current_num_threads())
    }

    /// Refuses a citation graph that does not fit; PageRank needs it whole.
    pub(super) fn check_citations(self, papers: u64, citations: u64) -> Result<()> {
        // Building takes 12 bytes an edge. A paper that is only cited is charged to its edge.
        ensure!(
            papers * 48 + citations * 12 <= self.free(),
            "the citation graph does not fit in {self} of memory, with {citations} citations and \
             {papers} papers read so far; raise --memory, or leave out --citations"
        );
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_budget_is_read_with_its_unit_and_survives_display() {
        assert_eq!("1500M".parse::<Budget>().unwrap().bytes(), 1_500_000_000);
        assert_eq!("2 GiB".parse::<Budget>().unwrap().bytes(), 2 << 30);
        assert_eq!(Budget::default().to_string().parse::<Budget>().unwrap(), Budget::default());
        assert!("16".parse::<Budget>().unwrap_err().to_string().contains("such as 4G"));
    }

    #[test]
    fn all_of_pubmed_is_merged_in_one_pass_by_default_and_in_several_on_the_least_budget() {
        assert_eq!(Budget::default().merge_passes(45_000_000), 1);
        assert_eq!(Budget(LEAST).merge_passes(45_000_000), 10);
    }
}
