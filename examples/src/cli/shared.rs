//! Arguments that several queries take.

use std::path::PathBuf;

use anyhow::Result;
use ner_dict::{Kind, Library};
use temporal_slices::Slicing;

use crate::combined::Weights;
use crate::output::Format;
use crate::project::{Project, View};
use crate::query;

/// The project to ask, and how to print the answer.
#[derive(clap::Args)]
#[command(about = None, long_about = None)]
pub(super) struct Target {
    /// The project folder
    #[arg(value_name = "DIR")]
    folder: PathBuf,
    /// Answer from this corpus alone [default: all of them together]
    #[arg(long, value_name = "NAME")]
    corpus: Option<String>,
    /// Weights for the combined score, from `litmine train combined` [default: the shipped ones]
    #[arg(long, value_name = "FILE")]
    weights: Option<PathBuf>,
    /// How to print the rows
    #[arg(long, value_enum, default_value_t)]
    pub(super) format: Format,
}

impl Target {
    /// Opens the project and runs `query` on the chosen corpus, which is asked as of a year.
    pub(super) fn ask(
        &self,
        as_of: Option<u16>,
        query: impl FnOnce(&View) -> Result<()>,
    ) -> Result<()> {
        let mut project = Project::open(&self.folder)?;
        if let Some(path) = &self.weights {
            project = project.with_weights(&Weights::read(path)?);
        }
        let view = project.view(self.corpus.as_deref())?;
        if let Some(staleness) = view.files().overall.staleness() {
            eprintln!("warning: {staleness}");
        }
        let text_by =
            |year| view.graph().totals().documents.require(Slicing::Cumulative.slice(year));
        if let Some(Err(cause)) = as_of.map(text_by) {
            eprintln!("warning: {cause}");
        }
        query(view)
    }
}

/// Whose partners to list.
#[derive(clap::Args)]
#[command(about = None, long_about = None)]
#[group(required = true, multiple = false)]
pub(super) struct Anchor {
    /// List the genes of this disease: a name, synonym or id
    #[arg(long, value_name = "Q")]
    disease: Option<String>,
    /// List the diseases of this gene: a symbol, name, synonym or id
    #[arg(long, value_name = "Q")]
    gene: Option<String>,
}

impl Anchor {
    pub(super) fn find(&self, library: &Library) -> Result<u32> {
        let (kind, name) = match &self.gene {
            Some(gene) => (Kind::Gene, gene),
            None => (Kind::Disease, self.disease.as_ref().expect("the group requires one")),
        };
        Ok(query::find(library, kind, name)?)
    }
}

/// How many rows to print.
#[derive(Clone, Copy, clap::Args)]
#[command(about = None, long_about = None)]
pub(super) struct Top {
    /// The most rows to print; 0 prints all
    #[arg(long, value_name = "K", default_value_t = 20)]
    top: usize,
}

impl Top {
    pub(super) fn get(self) -> usize {
        if self.top == 0 { usize::MAX } else { self.top }
    }
}
