//! Jobs, laid out for the device.

use rand::Rng;
use rayon::prelude::*;

use crate::Error;
use crate::run::Run;
use crate::schedule::{Job, Tally, Work};

/// The subsampled text of some jobs.
#[derive(Debug, Default)]
pub(super) struct Batch {
    /// Each token's row; then its window's room to the left and right, in the high and low halves.
    pub(super) tokens: Vec<[u32; 2]>,
    /// The start and end of a stretch of tokens, the bits of its learning rate, and its seed.
    pub(super) segments: Vec<[u32; 4]>,
    /// Each job, its kept tokens and the number of its segments.
    jobs: Vec<(Job, u64, usize)>,
}

impl Batch {
    /// Takes up to `jobs` jobs, and cuts them into segments of at most `length` tokens.
    pub(super) fn take(work: &Work<'_>, jobs: usize, length: usize) -> Result<Option<Self>, Error> {
        let jobs: Vec<Job> = std::iter::from_fn(|| work.schedule.next()).take(jobs).collect();
        let lay_out = |job| Self::of_job(work, job, length);
        let parts: Result<Vec<Self>, Error> = if work.threads > 1 {
            jobs.into_par_iter().map(lay_out).collect()
        } else {
            jobs.into_iter().map(lay_out).collect()
        };
        Ok(parts?.into_iter().reduce(Self::join))
    }

    fn of_job(work: &Work<'_>, mut job: Job, length: usize) -> Result<Self, Error> {
        let (mut run, window) = (Run::default(), work.settings.window);
        let kept = run.fill(&work.corpus, work.fates, window, &mut job)?;
        let token = |(at, &row)| {
            let window = run.window(at, window);
            [row, ((at - window.start) << 16 | (window.end - 1 - at)) as u32]
        };
        let count = run.own.len().div_ceil(length);
        // Segments of equal length finish together.
        let edge = |index: usize| (run.own.start + index * run.own.len() / count) as u32;
        let segment = |index| {
            [edge(index), edge(index + 1), job.rate(index, count).to_bits(), job.rng.random()]
        };
        let segments = (0..count).map(segment).collect();
        let tokens = run.rows.iter().enumerate().map(token).collect();
        Ok(Self { tokens, segments, jobs: vec![(job, kept, count)] })
    }

    fn join(mut self, other: Self) -> Self {
        let by = self.tokens.len() as u32;
        let moved = |[start, end, rate, seed]: [u32; 4]| [start + by, end + by, rate, seed];
        self.segments.extend(other.segments.into_iter().map(moved));
        self.tokens.extend(other.tokens);
        self.jobs.extend(other.jobs);
        self
    }

    /// Records the kernel's results, after checking that it trained every token.
    pub(super) fn finish(self, work: &Work<'_>, results: &[[u32; 3]]) -> Result<(), Error> {
        let ends = self.segments.iter().map(|segment| segment[1]);
        if !ends.eq(results.iter().map(|result| result[2])) {
            return Err(Error::GpuFailed(
                "its driver stopped the kernel early; update it".to_owned(),
            ));
        }
        let mut results = results.iter();
        for (job, kept, segments) in self.jobs {
            let mut tally = Tally { kept, ..Tally::default() };
            for &[loss, pairs, _] in results.by_ref().take(segments) {
                tally.loss += f64::from(f32::from_bits(loss));
                tally.pairs += u64::from(pairs);
            }
            work.schedule.finish(&job, tally);
        }
        Ok(())
    }
}
