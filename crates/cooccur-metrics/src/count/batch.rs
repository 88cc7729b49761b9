//! Co-occurrences waiting to be added up.
//!
//! A hash map of pairs misses the cache once a pair. Here a sentence or document is stored once, as
//! a sorted list, and each member points at the members after it. Adding up goes concept by concept
//! into one dense row, as a sparse matrix product does, and the rows come out sorted.

use super::PairCounts;
use super::touched::Touched;

/// What two concepts share.
#[derive(Clone, Copy, Debug)]
pub(super) enum Level {
    Window,
    Sentence,
    Document,
}

/// Concept `a` co-occurs with each of `members[start..][..length]`.
#[derive(Clone, Copy, Debug)]
struct Run {
    a: u32,
    start: u32,
    length: u16,
    level: Level,
}

#[derive(Clone, Debug, Default)]
pub(super) struct Batch {
    members: Vec<u32>,
    runs: Vec<Run>,
}

impl Batch {
    /// A measure of the memory held.
    pub(super) fn len(&self) -> usize {
        self.members.len()
    }

    pub(super) fn push_pair(&mut self, level: Level, x: u32, y: u32) {
        self.runs.push(Run { a: x.min(y), start: self.members.len() as u32, length: 1, level });
        self.members.push(x.max(y));
    }

    /// Adds every pair of `concepts`, which are distinct and rising.
    pub(super) fn push_group(&mut self, level: Level, concepts: impl Iterator<Item = u32>) {
        let first = self.members.len();
        self.members.extend(concepts);
        let end = self.members.len();
        for member in first..end {
            for start in (member + 1..end).step_by(u16::MAX.into()) {
                let length = (end - start).min(u16::MAX.into()) as u16;
                self.runs.push(Run { a: self.members[member], start: start as u32, length, level });
            }
        }
    }

    /// Empties the batch into sorted rows. Every id is below `concepts`.
    pub(super) fn drain(&mut self, concepts: usize) -> Vec<PairCounts> {
        let mut row = vec![[0u32; 3]; concepts];
        let mut touched = Touched::new(concepts);
        let mut pairs = Vec::new();
        for runs in self.sorted_runs(concepts).chunk_by(|x, y| x.a == y.a) {
            for run in runs {
                for &b in &self.members[run.start as usize..][..run.length.into()] {
                    row[b as usize][run.level as usize] += 1;
                    touched.insert(b as usize);
                }
            }
            touched.drain(|b| {
                let [window, sentences, documents] = std::mem::take(&mut row[b]);
                pairs.push(PairCounts { a: runs[0].a, b: b as u32, window, sentences, documents });
            });
        }
        self.members.clear();
        self.runs.clear();
        pairs
    }

    /// A counting sort by concept.
    fn sorted_runs(&self, concepts: usize) -> Vec<Run> {
        let mut next = vec![0u32; concepts];
        for run in &self.runs {
            next[run.a as usize] += 1;
        }
        let mut total = 0;
        for slot in &mut next {
            total += std::mem::replace(slot, total);
        }
        let mut sorted = self.runs.clone();
        for run in &self.runs {
            let slot = &mut next[run.a as usize];
            sorted[*slot as usize] = *run;
            *slot += 1;
        }
        sorted
    }
}
