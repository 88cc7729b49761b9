//! From a corpus to a model.

use std::ops::ControlFlow;

use rand::rngs::SmallRng;
use rand::{Rng, RngCore, SeedableRng};
use rayon::prelude::*;

use crate::device::Engine;
use crate::noise::Noise;
use crate::schedule::{Schedule, Work};
use crate::vocabulary::Vocabulary;
use crate::weights::Matrix;
use crate::{Corpus, Error, Model, Params, Progress, Saved, worker};

/// Checked parameters, made by [`Params::check`]. One trainer can train many models, also at once.
#[derive(Clone, Copy, Debug)]
pub struct Trainer {
    pub(crate) params: Params,
    pub(crate) engine: Engine,
}

impl Trainer {
    /// Trains a model from a random start.
    pub fn train(&self, corpus: &Corpus<'_>, seed: u64) -> Result<Model, Error> {
        self.train_with(corpus, seed, |_| ControlFlow::Continue(()))
    }

    /// Like [`train`](Self::train), calling `progress` on the calling thread every few
    /// milliseconds (on a GPU, after each batch) and at the end. Breaking stops with [`Error::Cancelled`].
    pub fn train_with(
        &self,
        corpus: &Corpus<'_>,
        seed: u64,
        progress: impl FnMut(Progress) -> ControlFlow<()>,
    ) -> Result<Model, Error> {
        self.run(corpus, None, seed, progress)
    }

    /// Trains on from saved vectors, with a new schedule of rates. Every saved word keeps its
    /// vector however rare it is in `corpus`, and new words that reach the minimum count join them.
    /// The dimensions are those of `saved`, unless others were set, which is an error.
    pub fn resume(
        &self,
        corpus: &Corpus<'_>,
        saved: Saved<'_>,
        seed: u64,
        progress: impl FnMut(Progress) -> ControlFlow<()>,
    ) -> Result<Model, Error> {
        let params = self.params.with_saved_dimensions(saved.vectors.ncols())?;
        params.check()?.run(corpus, Some(saved), seed, progress)
    }

    /// Whether the GPU that was found is only emulated by the processor. That serves for tests,
    /// but is far slower than [`Device::Cpu`](crate::Device::Cpu).
    pub fn is_software_gpu(&self) -> bool {
        match self.engine {
            #[cfg(feature = "gpu")]
            Engine::Gpu(driver) => driver == crate::gpu::Driver::Software,
            Engine::Cpu(_) => false,
        }
    }

    fn run(
        &self,
        corpus: &Corpus<'_>,
        saved: Option<Saved<'_>>,
        seed: u64,
        mut progress: impl FnMut(Progress) -> ControlFlow<()>,
    ) -> Result<Model, Error> {
        if corpus.is_empty() {
            return Err(Error::EmptyText);
        }
        let settings = self.params.settings(corpus.len());
        let known = saved.map_or(&[][..], |saved| saved.ids);
        let vocabulary = Vocabulary::new(corpus.counts, known, &settings)?;
        #[cfg(feature = "gpu")]
        if let Engine::Gpu(driver) = self.engine {
            driver.check_size(vocabulary.ids.len(), settings.dimensions)?;
        }
        let noise = Noise::new(vocabulary.ids.iter().map(|&id| corpus.counts[id as usize]));
        let mut rng = SmallRng::seed_from_u64(seed);
        let schedule = Schedule::new(corpus.len(), settings, SmallRng::from_rng(&mut rng));
        let threads = (self.params.thread_limit() as u64).min(schedule.jobs_per_epoch()) as usize;

        let mut inputs = Matrix::new(vocabulary.ids.len(), settings.dimensions)?;
        let mut outputs = Matrix::new(vocabulary.ids.len(), settings.dimensions)?;
        randomise(&mut inputs, settings.dimensions, rng.next_u64(), threads > 1);
        if let Some(saved) = saved {
            saved.copy_to(&vocabulary, &mut inputs, &mut outputs);
        }
        let work = Work {
            corpus: *corpus,
            settings,
            threads,
            fates: &vocabulary.fates,
            noise: &noise,
            schedule: &schedule,
        };
        let mut announced = 0;
        let mut announce = || {
            let now = schedule.progress();
            if std::mem::replace(&mut announced, now.done) < now.done && progress(now).is_break() {
                schedule.fail(Error::Cancelled);
            }
        };
        let matrices = [&mut inputs, &mut outputs];
        match self.engine {
            Engine::Cpu(level) => worker::train(level, &work, matrices, &mut announce),
            #[cfg(feature = "gpu")]
            Engine::Gpu(driver) => driver.train(&work, matrices, &mut announce)?,
        }
        if !schedule.failed() {
            announce();
        }

        let report = schedule.report(threads)?;
        let finite = if threads > 1 {
            rayon::join(|| inputs.pack(), || outputs.pack())
        } else {
            (inputs.pack(), outputs.pack())
        };
        if finite != (true, true) {
            return Err(Error::Diverged { rate: settings.rate });
        }
        Ok(Model { vocabulary, inputs, outputs, report })
    }
}

/// Fills the rows uniformly within ±1 / width, as gensim does.
fn randomise(matrix: &mut Matrix, width: usize, seed: u64, parallel: bool) {
    let stride = matrix.stride();
    let scale = 1.0 / width as f32 / 32_768.0;
    let fill = |(index, rows): (usize, &mut [f32])| {
        let mut rng = SmallRng::seed_from_u64(seed.wrapping_add(index as u64));
        let mut draws = vec![0i16; width];
        for row in rows.chunks_exact_mut(stride) {
            rng.fill(draws.as_mut_slice());
            for (weight, &draw) in row.iter_mut().zip(&draws) {
                *weight = (f32::from(draw) + 0.5) * scale;
            }
        }
    };
    if parallel {
        matrix.floats_mut().par_chunks_mut(4096 * stride).enumerate().for_each(fill);
    } else {
        matrix.floats_mut().chunks_mut(4096 * stride).enumerate().for_each(fill);
    }
}
