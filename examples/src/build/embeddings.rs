//! The stages that train an embedding for all years and for each year, and rank by it.

use std::ops::ControlFlow;

use anyhow::{Context, Result};
use cooccur_metrics::global::{self, Controls};
use indicatif::ProgressBar;
use ner_dict::{Kind, Library};
use temporal_slices::Calendar;
use word2vec_train::{MIN_TOKENS, Model, Params};

use super::feed::Feed;
use super::merge::{Cohort, Merged};
use super::queue;
use super::settings::Settings;
use crate::progress;
use crate::project::Phrase;
use crate::project::embedding::{self, Owner};
use crate::project::graph::Year;
use crate::project::manifest::Slice;
use crate::store::container::Writer;
use crate::store::{Name, Store};

/// What every slice is trained from.
pub(super) struct Embedder<'a> {
    pub(super) store: &'a Store,
    pub(super) settings: &'a Settings,
    pub(super) library: &'a Library,
    pub(super) library_name: &'a Name,
    pub(super) merged: &'a Merged,
    pub(super) phrases: &'a [Phrase],
}

/// One embedding to train.
struct Job<'a> {
    /// None for all years.
    year: Option<u16>,
    cohorts: Vec<&'a Cohort>,
    tokens: u64,
}

impl<'a> Embedder<'a> {
    /// The slice of all years, and those of the years.
    pub(super) fn run(&self) -> Result<(Slice, Vec<(u16, Slice)>)> {
        let jobs = self.jobs();
        let total: u64 = jobs.iter().map(|job| self.work(job)).sum();
        let bar = progress::bar("embeddings", total);
        // One model a thread is the fastest way, until a model is more than a thread's share.
        let threads = rayon::current_num_threads();
        let is_large = |job: &&Job| {
            !self.settings.deterministic && self.work(job) * threads as u64 * 2 > total
        };
        let (large, small): (Vec<&Job>, Vec<&Job>) = jobs.iter().partition(is_large);
        let slice = |job: &Job, threads| Ok((job.year, self.slice(job, threads, &bar)?));
        let mut slices = queue::run(&small, |job| self.work(job), |job| slice(job, 1))?;
        for job in large {
            slices.push(slice(job, threads)?);
        }
        slices.sort_by_key(|(year, _)| Year::from(*year));
        let (_, overall) = slices.pop().expect("all years are always a job");
        Ok((overall, slices.into_iter().filter_map(|(year, it)| Some((year?, it))).collect()))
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
        if self.settings.is_paper() { Params::paper() } else { Params::for_tokens(job.tokens) }
    }

    /// The tokens that the trainer will read.
    fn work(&self, job: &Job) -> u64 {
        let epochs = self.params(job).settings(job.tokens).epochs;
        if job.tokens < MIN_TOKENS { 0 } else { job.tokens * u64::from(epochs) }
    }

    fn slice(&self, job: &Job, threads: usize, bar: &ProgressBar) -> Result<Slice> {
        let mut slice = Slice { tokens: job.tokens, embedding: None, stale_tokens: None };
        if job.tokens < MIN_TOKENS {
            return Ok(slice);
        }
        let Settings { seed, deterministic, .. } = *self.settings;
        let paper = self.settings.is_paper();
        let as_of = job.year.filter(|_| !paper);
        let known = self.phrases.partition_point(|phrase| Year::from(phrase.year).is_by(as_of));
        let phrases = &self.phrases[..known];
        let cohorts: Vec<_> = job.cohorts.iter().map(|it| it.key()).collect::<Result<_>>()?;
        // Each year has a random start of its own.
        let seed = seed.rotate_left(16) ^ u64::from(job.year.unwrap_or(0));
        let params = self.params(job);
        let inputs = (self.library_name, cohorts, phrases, params, seed, deterministic, paper);

        let work = self.work(job);
        let mut shown = 0;
        let name = self.store.stage(Name::new("embedding", &inputs)?, |out| {
            let feed = Feed::new(self.store, self.merged, &job.cohorts, phrases)?;
            let trainer = params.threads(threads).check()?;
            let model = trainer.train_with(&feed.corpus()?, seed, |progress| {
                let done = (progress.done as f64 / progress.total as f64 * work as f64) as u64;
                bar.inc(done.saturating_sub(shown));
                shown = shown.max(done);
                ControlFlow::Continue(())
            })?;
            out.value("settings", &params.settings(job.tokens))?;
            self.write(&feed, &model, out)
        });
        bar.inc(work.saturating_sub(shown));
        let label = job.year.map_or("all years".to_owned(), |year| year.to_string());
        slice.embedding = Some(name.with_context(|| format!("the embedding of {label}"))?);
        Ok(slice)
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
        let mut scores = vec![0.0; diseases.0.len() * genes.0.len()];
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
