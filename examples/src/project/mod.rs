//! A built project folder, opened for reading. Nothing but the vocabulary is loaded whole.

pub mod database;
pub mod embedding;
pub mod graph;
pub mod manifest;
pub mod support;

use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Result, bail};
use ner_dict::Library;
use serde::{Deserialize, Serialize};
use temporal_slices::Slicing;

use crate::combined::{Weights, profiles};
use crate::store::container::Reader;
use database::Database;
use embedding::Embedding;
use graph::Graph;
use manifest::{Manifest, Slice, ViewFiles};
use support::Support;

/// One complete state of a project. A later build does not change what it answers.
pub struct Project {
    folder: PathBuf,
    manifest: Manifest,
    views: Vec<View>,
}

impl Project {
    /// Opens a project folder.
    pub fn open(folder: &Path) -> Result<Self> {
        let mut manifest = Manifest::read(folder)?;
        loop {
            match open_views(folder, &manifest) {
                Ok(views) => return Ok(Self { folder: folder.to_owned(), manifest, views }),
                Err(error) => {
                    // A build that ended meanwhile has removed files of the state that we read.
                    let newer = Manifest::read(folder)?;
                    if newer.files == manifest.files {
                        return Err(error);
                    }
                    manifest = newer;
                }
            }
        }
    }

    /// Gives the combined score these weights in place of the shipped ones.
    pub fn with_weights(mut self, weights: &Weights) -> Self {
        self.views.iter_mut().for_each(|view| view.weights = weights.clone());
        self
    }

    /// The folder.
    pub fn folder(&self) -> &Path {
        &self.folder
    }

    /// What it was built from.
    pub fn manifest(&self) -> &Manifest {
        &self.manifest
    }

    /// The genes, diseases and collections.
    pub fn library(&self) -> &Library {
        self.pooled().library()
    }

    /// The scores of all corpora together.
    pub fn pooled(&self) -> &View {
        &self.views[0]
    }

    /// The scores of one corpus, or of all together.
    pub fn view(&self, corpus: Option<&str>) -> Result<&View> {
        let Some(corpus) = corpus else { return Ok(self.pooled()) };
        let names: Vec<_> = self.manifest.corpora.iter().map(|it| it.name.as_str()).collect();
        if !names.contains(&corpus) {
            bail!("no corpus {corpus:?} in this project (found: {})", names.join(", "));
        }
        let own = self.views.iter().find(|view| view.files.corpus.as_deref() == Some(corpus));
        Ok(own.unwrap_or(self.pooled()))
    }
}

fn open_views(folder: &Path, manifest: &Manifest) -> Result<Vec<View>> {
    let library = Arc::new(manifest.library.open(folder)?.value::<Library>("library")?);
    let embedding = |slice: &Slice| {
        slice.embedding.as_ref().map(|name| Embedding::open(&name.open(folder)?)).transpose()
    };
    let open = |files: &ViewFiles| {
        let mut yearly = Vec::new();
        for (year, slice) in &files.years {
            yearly.extend(embedding(slice)?.map(|embedding| (*year, embedding)));
        }
        Ok(View {
            paper: manifest.paper,
            slicing: manifest.slicing,
            profiles: profiles::Stored::open(&files.profiles.open(folder)?)?,
            weights: Weights::shipped(),
            library: library.clone(),
            graph: Graph::open(&files.graph.open(folder)?)?,
            support: Support::open(&files.support.open(folder)?)?,
            database: Database::open(files.database.database(folder))?,
            phrases: files.phrases.open(folder)?,
            overall: embedding(&files.overall)?,
            yearly,
            files: files.clone(),
        })
    };
    manifest.views.iter().map(open).collect()
}

/// A learned phrase.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Phrase {
    /// Its words, with a space between them.
    pub text: String,
    /// The year from which it is known; none if it took undated text to learn it.
    pub year: Option<u16>,
    /// Its occurrences by then.
    pub count: u32,
    /// The strength of association of its words.
    pub score: f32,
}

/// Everything known from one corpus, or from all. [`crate::query`] computes scores from it.
pub struct View {
    files: ViewFiles,
    paper: bool,
    slicing: Slicing,
    profiles: profiles::Stored,
    weights: Weights,
    library: Arc<Library>,
    graph: Graph,
    support: Support,
    database: Database,
    phrases: Reader,
    overall: Option<Embedding>,
    yearly: Vec<(u16, Embedding)>,
}

impl View {
    /// Its entry in the manifest.
    pub fn files(&self) -> &ViewFiles {
        &self.files
    }

    /// Whether it was built with `--preset paper`.
    pub fn is_paper(&self) -> bool {
        self.paper
    }

    /// The genes, diseases and collections.
    pub fn library(&self) -> &Library {
        &self.library
    }

    /// How far back each year's embedding reaches.
    pub fn slicing(&self) -> Slicing {
        self.slicing
    }

    /// The weights of the combined score.
    pub fn weights(&self) -> &Weights {
        &self.weights
    }

    pub(crate) fn profiles(&self) -> &profiles::Stored {
        &self.profiles
    }

    /// The yearly counts.
    pub fn graph(&self) -> &Graph {
        &self.graph
    }

    /// The articles behind each pair.
    pub fn support(&self) -> &Support {
        &self.support
    }

    /// The documents and sentences.
    pub fn database(&self) -> &Database {
        &self.database
    }

    /// The phrases, in the order in which they became known.
    pub fn phrases(&self) -> Result<Vec<Phrase>> {
        self.phrases.value("phrases")
    }

    /// The embedding of all years, unless the corpus is too small for one.
    pub fn overall(&self) -> Option<&Embedding> {
        self.overall.as_ref()
    }

    /// The yearly embeddings, by rising year.
    pub fn yearly(&self) -> &[(u16, Embedding)] {
        &self.yearly
    }

    /// The embeddings that may answer as of a year, newest first, each with its year. With no year
    /// that is the embedding of all years alone.
    pub fn embeddings(&self, as_of: Option<u16>) -> Vec<(Option<u16>, &Embedding)> {
        let Some(as_of) = as_of else { return self.overall.iter().map(|it| (None, it)).collect() };
        let known = self.yearly.iter().rev().filter(|(year, _)| *year <= as_of);
        known.map(|(year, embedding)| (Some(*year), embedding)).collect()
    }
}

/// A stored score to six decimals; more would only show the rounding of an `f32`.
pub(crate) fn widen(stored: f32) -> f64 {
    (f64::from(stored) * 1e6).round() / 1e6
}
