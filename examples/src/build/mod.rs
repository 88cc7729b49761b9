//! The pipeline from input files to a project folder.
//!
//! Every stage is a function of named files, and is skipped when its result is already stored.
//! The project changes in one step at the end, when its manifest is replaced.

mod analyse;
mod block;
mod counts;
mod database;
mod embeddings;
mod feed;
mod merge;
mod phrases;
mod queue;
mod settings;
mod shard;
mod sources;
mod stream;
mod summary;
mod support;

use std::fs;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use anyhow::{Result, ensure};
use ner_dict::Library;
use rayon::prelude::*;

use crate::project::graph::Graph;
use crate::project::manifest::{Corpus, Manifest, Source, ViewFiles};
use crate::project::{Phrase, Project};
use crate::store::container::{Damaged, encode};
use crate::store::{self, Key, Name, Store};
use crate::{input, library};
use embeddings::Embedder;
use merge::Merged;
pub use settings::{Phrasing, Settings};
use summary::Clock;
pub use summary::Summary;

/// The corpus that inputs belong to unless they are given another.
pub const DEFAULT_CORPUS: &str = "literature";
/// The stable name of the pooled database, for users' own queries.
pub const DATABASE: &str = "litmine.sqlite";
/// A failed build that ran for longer keeps its finished stages for the next try.
const WORTH_KEEPING: Duration = Duration::from_secs(60);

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
        let existed = self.out.exists();
        let store = Store::lock(&self.out)?;
        let mut build = Build { store: &store, settings: &self.settings, clock: Clock::default() };
        let mut keep = Default::default();
        let built = previous(&self.out).and_then(|previous| {
            let others = previous.map_or(Vec::new(), |manifest| {
                keep = manifest.files;
                manifest.corpora
            });
            let corpora = build.clock.time("checksums", || self.corpora(others))?;
            build.run(corpora)
        });
        let clock = build.clock;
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

    /// The project's corpora, by name, with this request's in place of its namesake.
    fn corpora(&self, mut corpora: Vec<Corpus>) -> Result<Vec<Corpus>> {
        let sources = input::files(&self.inputs)?.into_par_iter().map(|path| {
            Ok(Source { content: Key::of_file(&path)?, path: std::path::absolute(path)? })
        });
        let sources = sources.collect::<Result<_>>()?;
        corpora.retain(|corpus| corpus.name != self.corpus);
        corpora.push(Corpus { name: self.corpus.clone(), options: self.reading.clone(), sources });
        corpora.sort_by(|a, b| a.name.cmp(&b.name));
        Ok(corpora)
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
    manifest.write(folder)?;
    let pooled = &manifest.views[0];
    store::link(&pooled.database.database(folder), &folder.join(DATABASE))?;
    store.sweep(&manifest.files)?;
    let (made, reused) = store.tally();
    let phrases = store.open(&pooled.phrases)?.value::<Vec<Phrase>>("phrases")?.len();
    let crowded = Graph::open(&store.open(&pooled.graph)?)?.totals().crowded;
    Ok(Summary { manifest, made, reused, phrases, crowded, clock })
}

struct Build<'a> {
    store: &'a Store,
    settings: &'a Settings,
    clock: Clock,
}

impl Build<'_> {
    fn run(&mut self, corpora: Vec<Corpus>) -> Result<Manifest> {
        let (store, settings) = (self.store, self.settings);
        // These are first read hours later, in a large build.
        for path in &settings.citations {
            input::open(path)?;
        }
        let (library, library_name) = self.clock.time("vocabularies", || {
            let library = library::load(&settings.library)?;
            let bytes = encode(&library)?;
            let name = Name::new("library", &Key::of_bytes(&bytes))?;
            anyhow::Ok((Arc::new(library), store.stage(name, |out| out.array("library", &bytes))?))
        })?;
        let shards = self.clock.time("reading and tagging", || {
            sources::shards(store, settings, &library, &library_name, &corpora)
        })?;
        let mut views = vec![self.view(None, &shards, &library, &library_name)?];
        if corpora.len() > 1 {
            for (corpus, own) in corpora.iter().zip(shards.chunks(1)) {
                views.push(self.view(Some(&corpus.name), own, &library, &library_name)?);
            }
        }
        Ok(Manifest {
            built_by: env!("CARGO_PKG_VERSION").to_owned(),
            settings: serde_json::to_value(settings)?,
            paper: settings.is_paper(),
            slicing: settings.slices,
            library: library_name,
            corpora,
            views,
            files: store.names(),
        })
    }

    fn view(
        &mut self,
        corpus: Option<&String>,
        shards: &[Vec<Name>],
        library: &Library,
        library_name: &Name,
    ) -> Result<ViewFiles> {
        let Self { store, settings, ref mut clock } = *self;
        let merged = &clock.time("merge", || Merged::new(store, shards, settings))?;
        let tally = merged.tally.clone();
        ensure!(
            corpus.is_some() || tally.dated + tally.undated > 0,
            "no document is left to build from: {} read, {} deleted, {} retracted, {} left out by \
             --until",
            tally.read,
            tally.deleted,
            tally.retracted,
            tally.later
        );
        let graph = clock
            .time("counts", || counts::graph(store, merged, library.len(), settings.is_paper()))?;
        let support = clock.time("citations", || {
            support::write(store, merged, library.len(), &settings.citations)
        })?;
        // Each of these two runs on one thread.
        let (phrases, database) = clock.time("phrases and database", || {
            rayon::join(
                || phrases::learn(store, merged, settings.phrases),
                || database::write(store, library, merged, &graph),
            )
        });
        let (phrases, database) = (phrases?, database?);
        let (overall, years) = clock.time("embeddings", || {
            let phrases: &Vec<Phrase> = &store.open(&phrases)?.value("phrases")?;
            Embedder { store, settings, library, library_name, merged, phrases }.run()
        })?;
        let corpus = corpus.cloned();
        Ok(ViewFiles { corpus, tally, graph, database, support, phrases, overall, years })
    }
}
