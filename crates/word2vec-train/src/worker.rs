//! Training on the processor.

use std::thread;

use fearless_simd::{Level, dispatch};

use crate::block::{self, Block};
use crate::run::Run;
use crate::schedule::{Job, Tally, Work};
use crate::weights::{Matrix, Shared};
use crate::{Architecture, Error, simd};

/// Does all the work, calling `after_job` when the calling thread ends a job.
pub(crate) fn train(
    level: Level,
    work: &Work<'_>,
    [inputs, outputs]: [&mut Matrix; 2],
    after_job: &mut dyn FnMut(),
) {
    let worker = Worker { work: *work, level, inputs: inputs.share(), outputs: outputs.share() };
    let run = |after_job: &mut dyn FnMut()| {
        worker.run(after_job).unwrap_or_else(|error| work.schedule.fail(error));
    };
    // Threads of our own, since a job that holds a pool's threads for hours would starve it.
    thread::scope(|scope| {
        for _ in 1..work.threads {
            if let Err(error) = thread::Builder::new().spawn_scoped(scope, || run(&mut || ())) {
                work.schedule.fail(error.into());
                break;
            }
        }
        run(after_job);
    });
}

/// What all the threads have in common.
struct Worker<'a> {
    work: Work<'a>,
    level: Level,
    inputs: Shared<'a>,
    outputs: Shared<'a>,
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

impl Worker<'_> {
    /// Trains jobs until none is left.
    fn run(&self, after_job: &mut dyn FnMut()) -> Result<(), Error> {
        let means = Matrix::new(2 * block::TOKENS, self.work.settings.dimensions)?;
        let (run, blocks, ahead) = Default::default();
        let mut scratch = Scratch { run, blocks, ahead, means };
        while let Some(mut job) = self.work.schedule.next() {
            let tally = self.train_job(&mut job, &mut scratch)?;
            self.work.schedule.finish(&job, tally);
            after_job();
        }
        Ok(())
    }

    fn train_job(&self, job: &mut Job, scratch: &mut Scratch) -> Result<Tally, Error> {
        let Scratch { run, blocks: [block, next], ahead, means } = scratch;
        let Work { corpus, settings, fates, noise, .. } = &self.work;
        let kept = run.fill(corpus, fates, settings.window, job)?;
        let mut tally = Tally { kept, ..Tally::default() };
        let count = Block::count(run);
        let mut plan = |block: &mut Block, index: usize| {
            block.plan(run, index, job.rate(index, count), settings, noise, &mut job.rng);
        };
        if count > 0 {
            plan(block, 0);
        }
        for following in 1..=count {
            ahead.clear();
            if following < count {
                plan(next, following);
                self.list_new_rows(run, next, ahead);
            }
            let loss = match settings.architecture {
                Architecture::SkipGram => self.step(self.inputs, block, ahead),
                Architecture::Cbow => self.step_bags(block, ahead, means),
            };
            tally.loss += f64::from(loss);
            tally.pairs += block.pairs;
            std::mem::swap(block, next);
        }
        Ok(tally)
    }

    /// The rows that `block` needs and the block before it does not.
    fn list_new_rows(&self, run: &Run, block: &Block, rows: &mut Vec<*mut f32>) {
        let (own, reached) = match self.work.settings.architecture {
            Architecture::SkipGram => (self.inputs, self.outputs),
            Architecture::Cbow => (self.outputs, self.inputs),
        };
        let furthest =
            |at: usize| run.rows[(at + self.work.settings.window).min(run.rows.len() - 1)];
        rows.extend(block.tokens.iter().map(|&at| own.row(run.rows[at])));
        rows.extend(block.tokens.iter().map(|&at| reached.row(furthest(at))));
        rows.extend(block.negatives.iter().map(|&row| self.outputs.row(row)));
    }

    fn step(&self, inputs: Shared<'_>, block: &Block, ahead: &[*mut f32]) -> f32 {
        dispatch!(self.level, simd => simd::train(simd, inputs, self.outputs, &block.tiles, ahead))
    }

    /// Trains each window's mean as an input row, then gives its whole change to each word of the
    /// window, as word2vec.c does.
    fn step_bags(&self, block: &Block, ahead: &[*mut f32], means: &mut Matrix) -> f32 {
        let stride = means.stride();
        let (new, old) = means.floats_mut().split_at_mut(block::TOKENS * stride);
        for (bag, mean) in block.bags().zip(new.chunks_exact_mut(stride)) {
            dispatch!(self.level, simd => simd::mean_of_rows(simd, self.inputs, bag, mean));
        }
        old.copy_from_slice(new);
        let loss = self.step(means.share(), block, ahead);
        let (new, changes) = means.floats_mut().split_at_mut(block::TOKENS * stride);
        changes.iter_mut().zip(new).for_each(|(old, new)| *old = *new - *old);
        for (bag, change) in block.bags().zip(changes.chunks_exact(stride)) {
            let rows = bag.iter().map(|&row| (row, block.repeats.damping(row)));
            dispatch!(self.level, simd => simd::add_to_rows(simd, self.inputs, rows, change));
        }
        loss
    }
}
