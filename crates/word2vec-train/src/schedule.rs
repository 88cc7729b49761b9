//! The order of the work, its learning rate, and the account of what is done.

use std::ops::Range;
use std::sync::{Mutex, MutexGuard, PoisonError};

use rand::rngs::SmallRng;
use rand::{RngCore, SeedableRng};
use serde::{Deserialize, Serialize};

use crate::noise::Noise;
use crate::vocabulary::Fate;
use crate::{Corpus, Error, Report, Settings};

/// Jobs are cut by tokens, so that threads share the work evenly however long the lines are.
const JOB_TOKENS: u64 = 8192;

/// How far training has come.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Progress {
    /// Tokens read so far, over all epochs.
    pub done: u64,
    /// The text's tokens times the epochs.
    pub total: u64,
    /// The current epoch, from 0.
    pub epoch: u32,
    /// The current learning rate.
    pub rate: f32,
    /// The current epoch's mean loss so far, as in [`Report::losses`].
    pub loss: Option<f64>,
}

/// One stretch of the text in one epoch.
#[derive(Debug)]
pub(crate) struct Job {
    pub(crate) epoch: u32,
    /// Counted from the first line's start.
    pub(crate) tokens: Range<u64>,
    /// The learning rate at its start and at its end.
    pub(crate) rates: [f32; 2],
    pub(crate) rng: SmallRng,
}

impl Job {
    /// The learning rate at the start of one of the job's equal parts.
    pub(crate) fn rate(&self, part: usize, parts: usize) -> f32 {
        self.rates[0] + (self.rates[1] - self.rates[0]) * part as f32 / parts as f32
    }
}

/// What some jobs came to.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Tally {
    pub(crate) kept: u64,
    pub(crate) pairs: u64,
    pub(crate) loss: f64,
}

impl Tally {
    fn mean_loss(&self) -> Option<f64> {
        (self.pairs > 0).then(|| self.loss / self.pairs as f64)
    }
}

/// Everything about a training run but its weights: the same on every device.
#[derive(Clone, Copy)]
pub(crate) struct Work<'a> {
    pub(crate) corpus: Corpus<'a>,
    pub(crate) settings: Settings,
    pub(crate) threads: usize,
    pub(crate) fates: &'a [Fate],
    pub(crate) noise: &'a Noise,
    pub(crate) schedule: &'a Schedule,
}

/// Hands out jobs to threads and adds up their results.
#[derive(Debug)]
pub(crate) struct Schedule {
    tokens: u64,
    settings: Settings,
    state: Mutex<State>,
}

#[derive(Debug)]
struct State {
    rng: SmallRng,
    jobs_started: u64,
    tokens_started: u64,
    tokens_done: u64,
    epochs: Vec<Tally>,
    failure: Option<Error>,
}

impl Schedule {
    pub(crate) fn new(tokens: u64, settings: Settings, rng: SmallRng) -> Self {
        let epochs = vec![Tally::default(); settings.epochs as usize];
        let state = State {
            rng,
            jobs_started: 0,
            tokens_started: 0,
            tokens_done: 0,
            epochs,
            failure: None,
        };
        Self { tokens, settings, state: Mutex::new(state) }
    }

    pub(crate) fn jobs_per_epoch(&self) -> u64 {
        self.tokens.div_ceil(JOB_TOKENS)
    }

    fn total(&self) -> u64 {
        self.tokens * u64::from(self.settings.epochs)
    }

    fn rate(&self, done: u64) -> f32 {
        self.settings.rate * (1.0 - done as f64 / self.total() as f64).max(1e-4) as f32
    }

    fn state(&self) -> MutexGuard<'_, State> {
        self.state.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// The next job, until all are taken or one has failed.
    pub(crate) fn next(&self) -> Option<Job> {
        let mut state = self.state();
        if state.tokens_started == self.total() || state.failure.is_some() {
            return None;
        }
        let jobs = self.jobs_per_epoch();
        let start = state.jobs_started % jobs * JOB_TOKENS;
        let tokens = start..self.tokens.min(start + JOB_TOKENS);
        let epoch = (state.jobs_started / jobs) as u32;
        let before = state.tokens_started;
        state.jobs_started += 1;
        state.tokens_started += tokens.end - tokens.start;
        let rates = [self.rate(before), self.rate(state.tokens_started)];
        Some(Job { epoch, tokens, rates, rng: SmallRng::seed_from_u64(state.rng.next_u64()) })
    }

    /// Records a finished job.
    pub(crate) fn finish(&self, job: &Job, tally: Tally) {
        let mut state = self.state();
        state.tokens_done += job.tokens.end - job.tokens.start;
        let epoch = &mut state.epochs[job.epoch as usize];
        epoch.kept += tally.kept;
        epoch.pairs += tally.pairs;
        epoch.loss += tally.loss;
        if !tally.loss.is_finite() {
            state.failure.get_or_insert(Error::Diverged { rate: self.settings.rate });
        }
    }

    /// Hands out no more jobs. The first failure is the one reported.
    pub(crate) fn fail(&self, error: Error) {
        self.state().failure.get_or_insert(error);
    }

    pub(crate) fn failed(&self) -> bool {
        self.state().failure.is_some()
    }

    pub(crate) fn progress(&self) -> Progress {
        let state = self.state();
        let done = state.tokens_done;
        let epoch = (done.saturating_sub(1) / self.tokens) as u32;
        let loss = state.epochs[epoch as usize].mean_loss().filter(|loss| loss.is_finite());
        Progress { done, total: self.total(), epoch, rate: self.rate(done), loss }
    }

    /// The account of the whole run, or why its vectors are worthless.
    pub(crate) fn report(self, threads: usize) -> Result<Report, Error> {
        let Self { tokens, settings, state } = self;
        let state = state.into_inner().unwrap_or_else(PoisonError::into_inner);
        if let Some(error) = state.failure {
            return Err(error);
        }
        let losses: Vec<Option<f64>> = state.epochs.iter().map(Tally::mean_loss).collect();
        // Too high a rate can also end with finite weights that predict far worse than a coin.
        let untrained = (1 + settings.negatives) as f64 * std::f64::consts::LN_2;
        match losses.iter().flatten().next_back() {
            None => Err(Error::NoPairs),
            Some(&last) if last > 2.0 * untrained => Err(Error::Diverged { rate: settings.rate }),
            Some(_) => Ok(Report {
                settings,
                threads,
                tokens,
                kept: state.epochs.iter().map(|epoch| epoch.kept).sum(),
                pairs: state.epochs.iter().map(|epoch| epoch.pairs).sum(),
                losses,
            }),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::sizing::PAPER;

    fn schedule(tokens: u64) -> Schedule {
        Schedule::new(tokens, PAPER, SmallRng::seed_from_u64(1))
    }

    #[test]
    fn the_rate_is_right_past_32_bits() {
        let schedule = schedule(1_000_000_000);
        assert_eq!(schedule.rate(2_500_000_000), 0.0125);
        assert_eq!(schedule.rate(5_000_000_000), 0.025 * 1e-4);
    }

    #[test]
    fn a_large_loss_still_grows() {
        let schedule = schedule(10);
        let job = schedule.next().unwrap();
        schedule.finish(&job, Tally { kept: 1, pairs: 1, loss: 134_217_728.0 });
        schedule.finish(&job, Tally { kept: 0, pairs: 0, loss: 1.0 });
        assert_eq!(schedule.state().epochs[0].loss, 134_217_729.0);
    }

    #[test]
    fn each_epoch_covers_each_token_once() {
        for tokens in [1, JOB_TOKENS, 6 * JOB_TOKENS - 1, 30 * JOB_TOKENS - 5] {
            let schedule = schedule(tokens);
            let mut jobs: Vec<Job> = std::iter::from_fn(|| schedule.next()).collect();
            jobs.sort_by_key(|job| (job.epoch, job.tokens.start));
            let mut end = 0;
            for job in jobs {
                assert_eq!(u64::from(job.epoch) * tokens + job.tokens.start, end);
                end += job.tokens.end - job.tokens.start;
            }
            assert_eq!(end, 5 * tokens);
        }
    }
}
