//! Where dependency trees come from: a model, or another parser's CoNLL-U files.

mod score;
mod supplied;

use std::ops::Range;
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicU64, Ordering};

use anyhow::{Context, Result, ensure};
use serde::{Deserialize, Serialize};
use textproc::syntax::conllu::{Reader, Sentence};
use textproc::syntax::{Model, Tree, Worker};

use crate::input::{self, Fault};
pub use score::{Scores, score_from_text, score_on_tokens};
use supplied::Supplied;

/// The largest model file, in bytes.
const LARGEST_MODEL: u64 = 256 << 20;

/// The choice of a parser.
#[derive(Clone, Debug, Default, clap::Args, Serialize, Deserialize)]
#[group(skip)]
pub struct Options {
    /// A model from `litmine train syntax` [default: the shipped one]
    #[arg(long, value_name = "FILE")]
    pub syntax_model: Option<PathBuf>,
    /// Another parser's CoNLL-U, used for every sentence that it holds (may repeat)
    #[arg(long, value_name = "FILE")]
    pub trees: Vec<PathBuf>,
}

impl Options {
    /// The files whose contents decide the trees.
    pub fn files(&self) -> Result<Vec<PathBuf>> {
        Ok(self.syntax_model.iter().cloned().chain(input::files(&self.trees)?).collect())
    }
}

/// A model and any supplied trees, shared by all threads.
pub struct Trees {
    own: Option<Model>,
    supplied: Option<Supplied>,
    found: AtomicU64,
    missing: AtomicU64,
}

impl Trees {
    /// Reads the files that `options` names.
    pub fn load(options: &Options) -> Result<Self> {
        let own = options
            .syntax_model
            .as_deref()
            .map(|path| read_model(path).with_context(|| path.display().to_string()));
        let supplied = (!options.trees.is_empty()).then(|| Supplied::read(&options.trees));
        let (own, supplied) = (own.transpose()?, supplied.transpose()?);
        Ok(Self { own, supplied, found: 0.into(), missing: 0.into() })
    }

    /// The model.
    pub fn model(&self) -> &Model {
        self.own.as_ref().unwrap_or_else(|| Model::shipped())
    }

    /// A parser for one thread. Keep it for many sentences.
    pub fn parser(&self) -> Parser<'_> {
        Parser { trees: self, worker: self.model().worker(), current: Sentence::default() }
    }

    /// If trees were supplied, a line that tells how many sentences had one.
    pub fn summary(&self) -> Option<String> {
        let [found, missing] = [&self.found, &self.missing].map(|n| n.load(Ordering::Relaxed));
        self.supplied.as_ref().map(|_| {
            format!("{found} sentences had a supplied tree; {missing} had none and were parsed")
        })
    }
}

/// Gives trees on one thread.
pub struct Parser<'a> {
    trees: &'a Trees,
    worker: Worker<'a>,
    current: Sentence,
}

impl Parser<'_> {
    /// The tree of the `sentence` of `text`, with each mention as one node: the supplied tree
    /// whose words spell the sentence, or else the model's.
    pub fn parse(
        &mut self,
        text: &str,
        sentence: Range<usize>,
        mentions: &[Range<usize>],
    ) -> Result<Tree<'_>> {
        if let Some(supplied) = &self.trees.supplied {
            if let Some(found) = supplied.find(&text[sentence.clone()])? {
                self.trees.found.fetch_add(1, Ordering::Relaxed);
                self.current = found;
                return Ok(self.current.align(text, sentence, mentions)?);
            }
            self.trees.missing.fetch_add(1, Ordering::Relaxed);
        }
        Ok(self.worker.parse(text, sentence, mentions))
    }
}

fn read_model(path: &Path) -> Result<Model> {
    let size = path.metadata()?.len();
    ensure!(
        size <= LARGEST_MODEL,
        "not a syntax model, which is at most {} MiB",
        LARGEST_MODEL >> 20
    );
    Ok(Model::from_bytes(&std::fs::read(path)?)?)
}

/// The sentences of a CoNLL-U file. Errors name the file and line.
pub fn sentences(path: &Path) -> Result<impl Iterator<Item = Result<Sentence>>> {
    Ok(Reader::new(input::open(path)?).map(|sentence| sentence.map_err(|e| in_file(path, e))))
}

/// The sentences of a CoNLL-U file in which each must be a tree.
pub fn treebank(path: &Path) -> Result<impl Iterator<Item = Result<Sentence>>> {
    let mut sentences = sentences(path)?.peekable();
    ensure!(sentences.peek().is_some(), "{}: the file holds no sentences", path.display());
    Ok(sentences.map(|sentence| {
        let sentence = sentence?;
        sentence.heads().map_err(|error| in_file(path, error))?;
        Ok(sentence)
    }))
}

/// An error with its file's name.
pub(crate) fn in_file(path: &Path, error: textproc::Error) -> anyhow::Error {
    Fault::in_file(&path.display().to_string(), error)
}
