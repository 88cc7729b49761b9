//! A job's text after rare and subsampled words are removed.

use std::ops::Range;

use rand::Rng;
use rand::rngs::SmallRng;

use crate::schedule::Job;
use crate::vocabulary::{Fate, NO_ROW, uncounted};
use crate::{Corpus, Error};

/// The kept tokens of one job. Where the job starts or ends inside a line, a margin of the
/// neighbouring tokens is included, so that windows reach across and no line is ever cut.
#[derive(Debug, Default)]
pub(crate) struct Run {
    /// The row of each token.
    pub(crate) rows: Vec<u32>,
    /// For each token, the start and end of its line in `rows`.
    pub(crate) lines: Vec<[u32; 2]>,
    /// The tokens that are this job's to train: all but the margins.
    pub(crate) own: Range<usize>,
    pub(crate) tossed: Vec<u32>,
}

impl Run {
    /// Reads the job's tokens, and returns how many were kept.
    pub(crate) fn fill(
        &mut self,
        corpus: &Corpus<'_>,
        fates: &[Fate],
        window: usize,
        job: &mut Job,
    ) -> Result<u64, Error> {
        let Corpus { tokens, offsets, .. } = *corpus;
        let [start, end] = [job.tokens.start, job.tokens.end].map(|at| (offsets[0] + at) as usize);
        self.toss(&tokens[start..end], fates, &mut job.rng)?;
        self.rows.clear();
        self.lines.clear();
        let (mut kept, mut before, mut after) = (0, 0, 0);
        let first_line = offsets.partition_point(|&offset| offset <= start as u64) - 1;
        let lines = offsets[first_line..].windows(2).map(|line| [line[0], line[1]]);
        for [line_start, line_end] in lines.map(|line| line.map(|at| at as usize)) {
            if line_start >= end {
                break;
            }
            let from = self.rows.len();
            self.append(line_start.saturating_sub(start)..line_end.min(end) - start);
            if self.rows.len() == from {
                continue;
            }
            kept += (self.rows.len() - from) as u64;
            let mut survivor = |&id: &u32| {
                Some(fates.get(id as usize)?.row_if_kept(job.rng.random()))
                    .filter(|&row| row != NO_ROW)
            };
            if line_start < start {
                let margin = tokens[line_start..start].iter().rev().filter_map(&mut survivor);
                self.rows.extend(margin.take(window));
                before = self.rows.len() - kept as usize;
                self.rows.rotate_right(before);
                self.rows[..before].reverse();
            }
            if line_end > end {
                let own_end = self.rows.len();
                self.rows.extend(tokens[end..line_end].iter().filter_map(survivor).take(window));
                after = self.rows.len() - own_end;
            }
            // A word alone in its line is in no pair.
            if self.rows.len() == from + 1 {
                self.rows.pop();
            }
            self.lines.resize(self.rows.len(), [from as u32, self.rows.len() as u32]);
        }
        self.own = before..self.rows.len() - after;
        Ok(kept)
    }

    /// Finds the row of each token, or [`NO_ROW`] if it is dropped.
    fn toss(&mut self, ids: &[u32], fates: &[Fate], rng: &mut SmallRng) -> Result<(), Error> {
        if let Some(id) = ids.iter().copied().max().filter(|&id| id as usize >= fates.len()) {
            return Err(uncounted(id));
        }
        self.tossed.resize(ids.len(), 0);
        rng.fill(self.tossed.as_mut_slice());
        // Training has pushed the table out of the cache. A loop this short overlaps the misses.
        for (toss, &id) in self.tossed.iter_mut().zip(ids) {
            *toss = fates[id as usize].row_if_kept(*toss);
        }
        Ok(())
    }

    /// Adds the kept ones among some of the job's tokens.
    fn append(&mut self, tokens: Range<usize>) {
        // A mask for 64 tokens spares a branch on each toss.
        for rows in self.tossed[tokens].chunks(64) {
            self.rows.extend(places(rows, |&row| row != NO_ROW).map(|at| rows[at]));
        }
    }

    /// The tokens within `reach` of one, itself included, in its line.
    #[inline]
    pub(crate) fn window(&self, at: usize, reach: usize) -> Range<usize> {
        let [start, end] = self.lines[at];
        at.saturating_sub(reach).max(start as usize)..(at + reach + 1).min(end as usize)
    }
}

/// The places of the items that pass a test, among at most 64, found without a branch for each.
#[inline]
pub(crate) fn places<T>(items: &[T], test: impl Fn(&T) -> bool) -> impl Iterator<Item = usize> {
    let mut flags = [0u8; 64];
    flags.iter_mut().zip(items).for_each(|(flag, item)| *flag = u8::from(test(item)));
    // The product gathers the low bits of eight bytes in its top byte.
    let pack = |eight: [u8; 8]| {
        (u64::from_le_bytes(eight).wrapping_mul(0x0102_0408_1020_4080) >> 56) as u8
    };
    let mut mask = u64::from_le_bytes(bytemuck::cast::<_, [[u8; 8]; 8]>(flags).map(pack));
    (0..mask.count_ones()).map(move |_| {
        let at = mask.trailing_zeros() as usize;
        mask &= mask - 1;
        at
    })
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use rand::SeedableRng;

    use super::*;

    proptest! {
        #[test]
        fn windows_do_not_depend_on_where_jobs_are_cut(
            lines in prop::collection::vec(prop::collection::vec(0u32..6, 0..30), 1..8),
            job_tokens in 1u64..40,
            reach in 1usize..5,
        ) {
            // Words 0 and 1 are always dropped, and the others always kept.
            let fates: Vec<Fate> =
                (0..6).map(|row| Fate { row, keep: if row < 2 { 0 } else { 1 << 31 } }).collect();
            let (mut tokens, mut offsets, mut expected) = (vec![5; 3], vec![3], Vec::new());
            for line in &lines {
                tokens.extend(line);
                offsets.push(tokens.len() as u64);
                let kept: Vec<u32> = line.iter().copied().filter(|&id| id >= 2).collect();
                expected.extend((0..kept.len()).filter(|_| kept.len() > 1).map(|at| {
                    kept[at.saturating_sub(reach)..kept.len().min(at + reach + 1)].to_vec()
                }));
            }
            let corpus = Corpus::new(&tokens, &offsets, &[1; 6]).unwrap();
            let (mut run, mut windows) = (Run::default(), Vec::new());
            for start in (0..corpus.len()).step_by(job_tokens as usize) {
                let tokens = start..corpus.len().min(start + job_tokens);
                let rng = SmallRng::seed_from_u64(start);
                let mut job = Job { epoch: 0, tokens, rates: [0.0; 2], rng };
                run.fill(&corpus, &fates, reach, &mut job).unwrap();
                windows.extend(run.own.clone().map(|at| run.rows[run.window(at, reach)].to_vec()));
            }
            prop_assert_eq!(windows, expected);
        }
    }
}
