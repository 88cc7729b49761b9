//! The pipeline from input files to a project folder.
//!
//! Every stage is a function of named files, and is skipped when its result is already stored.
//! The project changes in one step at the end, when its manifest is replaced.

mod analyse;
mod block;
mod budget;
mod counts;
mod database;
mod embeddings;
mod estimate;
mod feed;
mod merge;
mod phrases;
mod pipeline;
mod queue;
mod settings;
mod shard;
mod sources;
mod stream;
mod summary;
mod support;

use std::collections::BTreeSet;
use std::fs;
use std::path::{self, Path, PathBuf};
use std::time::Duration;

use anyhow::{Result, ensure};
use rayon::prelude::*;
use word2vec_train::MIN_TOKENS;

use crate::input;
use crate::project::graph::Graph;
use crate::project::manifest::{Corpus, Manifest, Source};
use crate::project::{Phrase, Project};
use crate::store::container::Damaged;
use crate::store::{self, Key, Store};
pub use budget::Budget;
pub use estimate::Estimate;
use pipeline::Pipeline;
pub use pipeline::Stage;
pub use settings::{Phrasing, Settings};
use summary::Clock;
pub use summary::Summary;

/// The corpus that inputs belong to unless they are given another.
pub const DEFAULT_CORPUS: &str = "literature";
/// The stable name of the pooled database, for users' own queries.
pub const DATABASE: &str = "litmine.sqlite";
/// A failed build that ran for longer keeps its finished stages for the next try.
const WORTH_KEEPING: Duration = Duration::from_secs(60);
/// The bytes of input from which a build first says what it will need.
const WORTH_ESTIMATING: u64 = 50_000_000;

/// A build to run.
#[derive(Clone, Debug, clap::Args)]
#[command(about = None, long_about = None)]
pub struct Request {
    /// Files or folders of documents, which become the corpus's whole list
    #[arg(required = true, value_name = "INPUT")]
    pub inputs: Vec<PathBuf>,
    /// The project folder to make or update
    #[arg(long, value_name = "DIR")]
    pub out: PathBuf,
    /// The corpus that the inputs are; the project's other corpora stay
    #[arg(long, value_name = "NAME", default_value = DEFAULT_CORPUS)]
    pub corpus: String,
    /// The settings.
    #[command(flatten)]
    pub settings: Settings,
    /// How the inputs are read.
    #[command(flatten)]
    pub reading: input::Options,
}

impl Request {
    /// A build of the default corpus.
    pub fn new(inputs: Vec<PathBuf>, out: PathBuf, settings: Settings) -> Self {
        let (corpus, reading) = (DEFAULT_CORPUS.to_owned(), input::Options::default());
        Self { inputs, out, corpus, settings, reading }
    }

    /// Makes or updates the project. After a failure the project is as it was.
    pub fn run(&self) -> Result<Summary> {
        self.settings.device.check(self.settings.deterministic)?;
        let existed = self.out.exists();
        let store = Store::lock(&self.out)?;
        let (mut clock, mut keep) = (Clock::default(), BTreeSet::new());
        let built = previous(&self.out).and_then(|previous| {
            keep.extend(previous.iter().flat_map(|manifest| manifest.files.clone()));
            let files = self.files()?;
            if estimate::size(&files) >= WORTH_ESTIMATING {
                eprintln!("{}", self.estimate()?);
            }
            let corpora = clock.time("checksums", || self.corpora(files, previous.as_ref()))?;
            self.within_budget(|| {
                let pipeline = Pipeline::start(&store, &self.settings, &mut clock, &corpora)?;
                pipeline.finish(corpora, previous.as_ref(), None)
            })
        });
        match built {
            Ok(manifest) => commit(&store, manifest, clock),
            Err(error) if clock.total() > WORTH_KEEPING => {
                Err(error.context("the build stopped; the next one will reuse its finished stages"))
            }
            Err(error) => {
                // The build's own error says more than any failure to tidy up after it.
                if store.undo(&keep).is_ok() && store.remove_if_empty().is_ok() && !existed {
                    _ = fs::remove_dir(&self.out);
                }
                Err(error)
            }
        }
    }

    /// Makes the project and opens it.
    pub fn open(&self) -> Result<Project> {
        self.run()?;
        Project::open(&self.out)
    }

    /// Stores the results of one stage for a later [`run`](Self::run), beside other processes that
    /// do the same. After the files, it returns the slices that have enough text to be trained.
    pub fn run_stage(&self, stage: Stage) -> Result<BTreeSet<Option<u16>>> {
        let (store, mut clock) = (Store::share(&self.out)?, Clock::default());
        let previous = if stage == Stage::Files { None } else { previous(&self.out)? };
        let corpora = self.corpora(self.files()?, previous.as_ref())?;
        self.within_budget(|| {
            let pipeline = Pipeline::start(&store, &self.settings, &mut clock, &corpora)?;
            let mut slices = BTreeSet::new();
            if stage == Stage::Files {
                return Ok(slices);
            }
            for view in pipeline.finish(corpora, previous.as_ref(), Some(stage))?.views {
                let years = view.years.into_iter().map(|(year, slice)| (Some(year), slice));
                let all = years.chain([(None, view.overall)]);
                slices.extend(all.filter(|(_, it)| it.tokens >= MIN_TOKENS).map(|(year, _)| year));
            }
            if let Stage::Slice(year) = stage {
                ensure!(slices.contains(&year), "no such slice; `litmine stage merge` lists them");
            }
            Ok(slices)
        })
    }

    /// The time, memory and disk that building these inputs from nothing will take.
    pub fn estimate(&self) -> Result<Estimate> {
        Estimate::new(&self.files()?, &self.reading, &self.settings)
    }

    /// The input files, less the project's own if it lies in an input folder.
    fn files(&self) -> Result<Vec<PathBuf>> {
        // These are first read hours later, in a large build.
        for path in &self.settings.citations {
            input::open(path)?;
        }
        let out = path::absolute(&self.out)?;
        let own = [Manifest::path(&out), out.join(DATABASE)];
        let is_own = |path: PathBuf| Store::holds(&out, &path) || own.contains(&path);
        let mut files = input::files(&self.inputs)?;
        files.retain(|path| !path::absolute(path).is_ok_and(is_own));
        Ok(files)
    }

    /// The project's corpora, by name, with this request's in place of its namesake.
    fn corpora(&self, files: Vec<PathBuf>, previous: Option<&Manifest>) -> Result<Vec<Corpus>> {
        input::check_numbering(&files, &self.reading)?;
        let source =
            |path| Ok(Source { content: Key::of_file(path)?, path: path::absolute(path)? });
        let sources = files.par_iter().map(PathBuf::as_path).map(source).collect::<Result<_>>()?;
        let mut corpora = previous.map_or(Vec::new(), |manifest| manifest.corpora.clone());
        corpora.retain(|corpus| corpus.name != self.corpus);
        corpora.push(Corpus { name: self.corpus.clone(), options: self.reading.clone(), sources });
        corpora.sort_by(|a, b| a.name.cmp(&b.name));
        Ok(corpora)
    }

    /// Runs `work` on as many of the current pool's threads as the budget has room for.
    fn within_budget<T: Send>(&self, work: impl FnOnce() -> Result<T> + Send) -> Result<T> {
        let wanted = rayon::current_num_threads();
        let (budget, threads) = (self.settings.memory, self.settings.memory.threads(wanted));
        if threads < wanted {
            eprintln!("warning: --memory {budget} has room for {threads} of {wanted} threads");
        }
        rayon::ThreadPoolBuilder::new().num_threads(threads).build()?.install(work)
    }
}

/// The manifest of the project that is being updated, if there is one.
fn previous(folder: &Path) -> Result<Option<Manifest>> {
    if !Manifest::path(folder).exists() {
        return Ok(None);
    }
    match Manifest::read(folder) {
        Err(error) if error.is::<Damaged>() => {
            eprintln!(
                "warning: {} is damaged and will be replaced; if the project had other corpora, \
                 build each of them again",
                Manifest::path(folder).display()
            );
            Ok(None)
        }
        other => other.map(Some),
    }
}

/// Makes `manifest` the project's state, and removes what only earlier states needed.
fn commit(store: &Store, manifest: Manifest, clock: Clock) -> Result<Summary> {
    let folder = store.project();
    manifest.write(store)?;
    let pooled = &manifest.views[0];
    store::link(&pooled.database.database(folder), &folder.join(DATABASE))?;
    store.sweep(&manifest.files)?;
    let (made, reused) = store.tally();
    let phrases = store.open(&pooled.phrases)?.value::<Vec<Phrase>>("phrases")?.len();
    let crowded = Graph::open(&store.open(&pooled.graph)?)?.totals().crowded;
    Ok(Summary { manifest, made, reused, phrases, crowded, clock })
}
