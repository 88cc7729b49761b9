//! One thread's share of training.

use fearless_simd::{Level, dispatch};

use crate::block::{self, Block};
use crate::noise::Noise;
use crate::run::Run;
use crate::schedule::{Job, Schedule, Tally};
use crate::vocabulary::Fate;
use crate::weights::{Matrix, Shared};
use crate::{Architecture, Corpus, Error, Settings, simd};

/// What all the threads have in common.
#[derive(Clone, Copy)]
pub(crate) struct Work<'a> {
    pub(crate) corpus: Corpus<'a>,
    pub(crate) settings: Settings,
    pub(crate) level: Level,
    pub(crate) fates: &'a [Fate],
    pub(crate) noise: &'a Noise,
    pub(crate) schedule: &'a Schedule,
    pub(crate) inputs: Shared<'a>,
    pub(crate) outputs: Shared<'a>,
}

/// One thread's buffers.
struct Scratch {
    run: Run,
    /// The block being trained, and the next, whose rows are prefetched meanwhile.
    blocks: [Block; 2],
    ahead: Vec<*mut f32>,
    /// For CBOW, the means of a block's windows, then a copy of them from before the step.
    means: Matrix,
}

impl Work<'_> {
    /// Trains jobs until none is left, calling `after_job` after each.
    pub(crate) fn run(&self, mut after_job: impl FnMut()) {
        let outcome = Matrix::new(2 * block::TOKENS, self.settings.dimensions).and_then(|means| {
            let (run, blocks, ahead) = Default::default();
            let mut scratch = Scratch { run, blocks, ahead, means };
            while let Some(mut job) = self.schedule.next() {
                let tally = self.train_job(&mut job, &mut scratch)?;
                self.schedule.finish(&job, tally);
                after_job();
            }
            Ok(())
        });
        if let Err(error) = outcome {
            self.schedule.fail(error);
        }
    }

    fn train_job(&self, job: &mut Job, scratch: &mut Scratch) -> Result<Tally, Error> {
        let Scratch { run, blocks: [block, next], ahead, means } = scratch;
        let kept = run.fill(&self.corpus, self.fates, self.settings.window, job)?;
        let mut tally = Tally { kept, ..Tally::default() };
        block.plan(run, run.own.start, &self.settings, self.noise, &mut job.rng);
        while !block.tokens.is_empty() {
            next.plan(run, block.tokens.end, &self.settings, self.noise, &mut job.rng);
            self.list_new_rows(run, next, ahead);
            let through = (block.tokens.start - run.own.start) as f32 / run.own.len() as f32;
            let rate = job.rates[0] + (job.rates[1] - job.rates[0]) * through;
            let loss = match self.settings.architecture {
                Architecture::SkipGram => self.step(self.inputs, block, rate, ahead),
                Architecture::Cbow => self.step_bags(run, block, rate, ahead, means),
            };
            tally.loss += f64::from(loss);
            tally.pairs += block.pairs;
            std::mem::swap(block, next);
        }
        Ok(tally)
    }

    /// The rows that `block` needs and the block before it does not.
    fn list_new_rows(&self, run: &Run, block: &Block, rows: &mut Vec<*mut f32>) {
        let own = &run.rows[block.tokens.clone()];
        let reached = run.rows.get(block.tokens.start + self.settings.window..).unwrap_or(&[]);
        let reached = &reached[..reached.len().min(own.len())];
        let (inputs, outputs) = match self.settings.architecture {
            Architecture::SkipGram => (own, reached),
            Architecture::Cbow => (reached, own),
        };
        rows.clear();
        rows.extend(inputs.iter().map(|&row| self.inputs.row(row)));
        rows.extend(outputs.iter().chain(&block.negatives).map(|&row| self.outputs.row(row)));
    }

    fn step(&self, inputs: Shared<'_>, block: &Block, rate: f32, ahead: &[*mut f32]) -> f32 {
        let (outputs, tiles) = (self.outputs, &block.tiles);
        dispatch!(self.level, simd => simd::train(simd, inputs, outputs, tiles, rate, ahead))
    }

    /// Trains each window's mean as an input row, then gives its whole change to each word of the
    /// window, as word2vec.c does.
    fn step_bags(
        &self,
        run: &Run,
        block: &Block,
        rate: f32,
        ahead: &[*mut f32],
        means: &mut Matrix,
    ) -> f32 {
        let stride = means.stride();
        let bags = block.tokens.clone().zip(&block.windows);
        let bags =
            bags.map(|(at, window)| [&run.rows[window.start..at], &run.rows[at + 1..window.end]]);

        let (new, old) = means.floats_mut().split_at_mut(block::TOKENS * stride);
        for (bag, mean) in bags.clone().zip(new.chunks_exact_mut(stride)) {
            let scale = 1.0 / (bag[0].len() + bag[1].len()) as f32;
            dispatch!(self.level, simd => simd::sum_rows(simd, self.inputs, bag, scale, mean));
        }
        old.copy_from_slice(new);
        let loss = self.step(means.share(), block, rate, ahead);
        let (new, old) = means.floats_mut().split_at(block::TOKENS * stride);
        for (bag, (new, old)) in bags.zip(new.chunks_exact(stride).zip(old.chunks_exact(stride))) {
            dispatch!(self.level, simd => simd::add_rows(simd, self.inputs, bag, new, old));
        }
        loss
    }
}
