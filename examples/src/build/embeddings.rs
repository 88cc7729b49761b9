//! The stages that train an embedding for all years and for each year, and rank by it.

use std::collections::BTreeMap;
use std::ops::ControlFlow;

use anyhow::{Context, Result};
use cooccur_metrics::global::{self, Controls};
use indicatif::ProgressBar;
use ner_dict::{Kind, Library};
use temporal_slices::Calendar;
use word2vec_train::{MIN_TOKENS, Model, Params};

use super::budget::Budget;
use super::feed::{Feed, Limits};
use super::merge::{Cohort, Merged};
use super::pipeline::Stage;
use super::queue;
use super::settings::Settings;
use crate::progress;
use crate::project::Phrase;
use crate::project::embedding::{self, Owner};
use crate::project::graph::Year;
use crate::project::manifest::Slice;
use crate::store::container::Writer;
use crate::store::{Name, Store};

/// The tokens that the trainer reads before their pages are let go.
const RESIDENT_TOKENS: u64 = 1 << 24;

/// What every slice is trained from.
pub(super) struct Embedder<'a> {
    pub(super) store: &'a Store,
    pub(super) settings: &'a Settings,
    pub(super) library: &'a Library,
    pub(super) library_name: &'a Name,
    pub(super) merged: &'a Merged,
    pub(super) phrases: &'a [Phrase],
    /// The last build's slice of all years, if retraining it is to be put off.
    pub(super) earlier: Option<&'a Slice>,
}

/// One embedding to train.
struct Job<'a> {
    /// None for all years.
    year: Option<u16>,
    cohorts: Vec<&'a Cohort>,
    tokens: u64,
}

impl<'a> Embedder<'a> {
    /// The slice of all years, and those of the years. With a `stage`, only its own is trained.
    pub(super) fn run(&self, stage: Option<Stage>) -> Result<(Slice, Vec<(u16, Slice)>)> {
        let jobs = self.jobs();
        let untrained =
            |job: &Job| Slice { tokens: job.tokens, embedding: None, stale_tokens: None };
        let mut slices: BTreeMap<Year, Slice> =
            jobs.iter().map(|job| (job.year.into(), untrained(job))).collect();
        let is_wanted = |job: &&Job| stage.is_none_or(|stage| stage == Stage::Slice(job.year));
        let mut due = Vec::new();
        for job in jobs.iter().filter(|job| job.tokens >= MIN_TOKENS).filter(is_wanted) {
            match self.deferred(job)? {
                Some(stale) => _ = slices.insert(job.year.into(), stale),
                None => due.push(job),
            }
        }
        for (job, name) in self.train_all(due)? {
            slices.insert(job.year.into(), Slice { embedding: Some(name), ..untrained(job) });
        }
        let (_, overall) = slices.pop_last().expect("all years are always a job");
        Ok((overall, slices.into_iter().filter_map(|(year, it)| Some((year.get()?, it))).collect()))
    }

    /// The last build's embedding of all years, if it is out of date and is to be kept even so.
    fn deferred(&self, job: &Job) -> Result<Option<Slice>> {
        let (None, Some(earlier)) = (job.year, self.earlier) else { return Ok(None) };
        let current = self.name(job)?;
        let name = earlier.embedding.clone().filter(|it| *it != current && self.store.keep(it));
        let stale_tokens = earlier.stale_tokens.or(Some(earlier.tokens));
        Ok(name.map(|name| Slice { tokens: job.tokens, embedding: Some(name), stale_tokens }))
    }

    /// One model a thread is the fastest way, until a model is more than a thread's share of the
    /// work or of the memory.
    fn train_all<'j>(&self, jobs: Vec<&'j Job<'a>>) -> Result<Vec<(&'j Job<'a>, Name)>> {
        let Settings { deterministic, memory, .. } = *self.settings;
        let total: u64 = jobs.iter().map(|job| self.work(job)).sum();
        let bar = progress::bar("embeddings", total);
        let threads = rayon::current_num_threads();
        let is_large = |job: &&Job| !deterministic && self.work(job) * threads as u64 * 2 > total;
        let (large, small): (Vec<&Job>, Vec<&Job>) = jobs.into_iter().partition(is_large);
        let bytes = |job: &&Job| {
            let dimensions = self.params(job).settings(job.tokens).dimensions;
            self.limits(job, 1).vectors as u64 * Budget::bytes_a_vector(dimensions)
        };
        let room = memory.free() / small.iter().map(bytes).max().unwrap_or(1);
        let mut trained = Vec::new();
        for (jobs, at_once) in [(small, threads.min(room as usize)), (large, 1)] {
            let train = |&job: &&'j Job<'a>| Ok((job, self.train(job, at_once, &bar)?));
            trained.extend(queue::run(&jobs, at_once, |job| self.work(job), train)?);
        }
        Ok(trained)
    }

    fn jobs(&self) -> Vec<Job<'a>> {
        let all = &self.merged.cohorts;
        let job = |year, cohorts: Vec<&'a Cohort>| Job {
            year,
            tokens: cohorts.iter().map(|cohort| cohort.tokens).sum(),
            cohorts,
        };
        let calendar: Calendar = all.iter().map(|cohort| (cohort.year, cohort.tokens)).collect();
        calendar
            .slices(self.settings.slices, 0)
            .filter(|slice| self.settings.years.as_ref().is_none_or(|it| it.contains(&slice.last)))
            .map(|slice| {
                job(Some(slice.last), all.iter().filter(|it| slice.contains(it.year)).collect())
            })
            .chain([job(None, all.iter().collect())])
            .collect()
    }

    fn params(&self, job: &Job) -> Params {
        let paper = self.settings.is_paper();
        let params = if paper { Params::paper() } else { Params::for_tokens(job.tokens) };
        params.device(self.settings.device.into())
    }

    /// The tokens that the trainer will read.
    fn work(&self, job: &Job) -> u64 {
        let epochs = self.params(job).settings(job.tokens).epochs;
        job.tokens * u64::from(epochs)
    }

    fn limits(&self, job: &Job, at_once: usize) -> Limits {
        let (settings, memory) = (self.params(job).settings(job.tokens), self.settings.memory);
        // A cap that cannot bind should not change the file's name.
        let possible = (job.tokens / settings.min_count) as usize;
        Limits {
            min_count: settings.min_count,
            vectors: memory.vectors(settings.dimensions).min(possible),
            words_at_once: memory.words() / at_once,
        }
    }

    /// The phrases known by the slice's year; under the paper's preset, today's.
    fn phrases(&self, job: &Job) -> &[Phrase] {
        let as_of = job.year.filter(|_| !self.settings.is_paper());
        &self.phrases[..self.phrases.partition_point(|it| Year::from(it.year).is_by(as_of))]
    }

    /// Each year has a random start of its own.
    fn seed(&self, job: &Job) -> u64 {
        self.settings.seed.rotate_left(16) ^ u64::from(job.year.unwrap_or(0))
    }

    fn name(&self, job: &Job) -> Result<Name> {
        let cohorts: Vec<_> = job.cohorts.iter().map(|it| it.key()).collect::<Result<_>>()?;
        let text = (self.library_name, cohorts, self.phrases(job), self.settings.is_paper());
        let training = (self.params(job), self.seed(job), self.settings.deterministic);
        Name::new("embedding", &(text, training, self.limits(job, 1).vectors))
    }

    fn train(&self, job: &Job, at_once: usize, bar: &ProgressBar) -> Result<Name> {
        let (params, work) = (self.params(job), self.work(job));
        let mut shown = 0;
        let name = self.store.stage(self.name(job)?, |out| {
            let texts = || job.cohorts.iter().flat_map(|cohort| self.merged.texts(cohort));
            let feed = Feed::new(self.store, texts, self.phrases(job), self.limits(job, at_once))?;
            let threads = rayon::current_num_threads() / at_once;
            let trainer =
                params.threads(threads).deterministic(self.settings.deterministic).check()?;
            let mut next_release = 0;
            let model = trainer.train_with(&feed.corpus()?, self.seed(job), |progress| {
                let done = (progress.done as f64 / progress.total as f64 * work as f64) as u64;
                bar.inc(done.saturating_sub(shown));
                shown = shown.max(done);
                if done >= next_release {
                    feed.tokens.release();
                    next_release = done + RESIDENT_TOKENS;
                }
                ControlFlow::Continue(())
            })?;
            out.value("settings", &params.settings(job.tokens))?;
            self.write(&feed, &model, out)
        });
        bar.inc(work.saturating_sub(shown));
        let label = job.year.map_or("all years".to_owned(), |year| year.to_string());
        name.with_context(|| format!("the embedding of {label}"))
    }

    fn write(&self, feed: &Feed, model: &Model, out: &mut Writer) -> Result<()> {
        let vectors = model.vectors();
        out.rows("terms", model.ids().iter().map(|&id| Ok(feed.vocabulary.word(id).as_bytes())))?;
        let counts: Vec<u64> = model.ids().iter().map(|&id| feed.counts[id as usize]).collect();
        out.array("counts", &counts)?;
        out.begin("vectors")?;
        for row in vectors.rows() {
            out.extend(row.as_slice().expect("a row is contiguous"))?;
        }

        let owners = self.owners(feed, model);
        let of_kind = |kind| {
            embedding::collection(vectors, &owners, |it| self.library.concept(it).kind() == kind)
        };
        let (genes, diseases) = (of_kind(Kind::Gene)?, of_kind(Kind::Disease)?);
        let (mut scores, row) = (self.store.spill()?, vec![0.0; genes.0.len()]);
        diseases.0.iter().try_for_each(|_| scores.extend(&row).map(drop))?;
        let mut scores = scores.map()?;
        global::all_pairs(&diseases.1, &genes.1, Controls::Both, &mut scores)?;
        out.array("owners", &owners)?;
        out.array("genes", &genes.0)?;
        out.array("diseases", &diseases.0)?;
        out.array("scores", &scores)
    }

    /// Each concept's commonest row; under the paper's preset, all the rows of a gene.
    fn owners(&self, feed: &Feed, model: &Model) -> Vec<Owner> {
        let mut rows = vec![None; feed.counts.len()];
        for (row, &id) in (0..).zip(model.ids()) {
            rows[id as usize] = Some(row);
        }
        let mut owners: Vec<_> = (feed.owners.iter())
            .filter_map(|&(concept, word)| Some(Owner { concept, row: rows[word as usize]? }))
            .collect();
        owners.sort_unstable();
        let keeps_all = |concept| {
            self.settings.is_paper() && self.library.concept(concept).kind() == Kind::Gene
        };
        owners.dedup_by(|later, first| later.concept == first.concept && !keeps_all(first.concept));
        owners
    }
}
