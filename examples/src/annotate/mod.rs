//! A document's mentions, found in the way that the user chose. `annotate` and `build` share it.

pub mod imported;
pub mod pubtator;

use std::borrow::Cow;
use std::path::PathBuf;
use std::sync::Arc;

use anyhow::Result;
use ner_dict::{Kind, Library, Mention, PASSAGE_BREAK, Params, Recognizer};
use serde::{Deserialize, Serialize};
use textproc::Document;

/// How mentions are found.
#[derive(Clone, Debug, Default, PartialEq, clap::Args, Serialize, Deserialize)]
#[command(next_help_heading = "Recognition", about = None, long_about = None)]
#[group(id = "recognition")]
pub struct Options {
    /// Match names only, without the CRF: faster, and less accurate
    #[arg(long)]
    pub dictionary_only: bool,
    /// Take genes and diseases from the annotations of PubTator or BioC input
    #[arg(long, conflicts_with = "dictionary_only")]
    pub import_annotations: bool,
    /// Levels of ancestors that a mention also counts for [default: 0; paper: 1]
    #[arg(long, value_name = "N")]
    pub parent_depth: Option<usize>,
}

impl Options {
    /// The files that the mentions depend on, besides the library's.
    pub fn files(&self) -> Vec<PathBuf> {
        Vec::new()
    }
}

/// Finds mentions. Share it between threads, and give each a [`Worker`].
pub struct Annotator {
    recognizer: Recognizer,
    options: Options,
}

impl Annotator {
    /// Gets ready to match. With `paper`, it follows DTMiner's rules as published.
    pub fn new(library: Arc<Library>, options: &Options, paper: bool) -> Result<Self> {
        let mut params = if paper { Params::paper() } else { Params::default() };
        if let Some(depth) = options.parent_depth {
            params = params.parent_depth(depth);
        }
        let recognizer = Recognizer::new(library, params.check()?)?;
        Ok(Self { recognizer, options: options.clone() })
    }

    /// The concepts that mentions point to.
    pub fn library(&self) -> &Library {
        self.recognizer.library()
    }

    /// One thread's caches. It is fastest when kept for thousands of documents.
    pub fn worker(&self) -> Worker<'_> {
        Worker { annotator: self, worker: self.recognizer.worker() }
    }

    /// Writes the table of learned synonyms, if one was asked for. Call it after the last document.
    pub fn finish(&self) -> Result<()> {
        Ok(())
    }
}

/// An [`Annotator`] with one thread's caches.
pub struct Worker<'a> {
    annotator: &'a Annotator,
    worker: ner_dict::Worker<'a>,
}

impl Worker<'_> {
    /// The mentions in `text`, which must be the document's [`text`](Document::text), by position.
    ///
    /// Genes and diseases never overlap each other; a collection's mentions may overlap them.
    pub fn annotate(&mut self, document: &Document, text: &str) -> Result<Vec<Mention>> {
        let Annotator { recognizer, options } = self.annotator;
        if !options.import_annotations {
            return Ok(self.worker.recognize(&with_breaks(document, text)));
        }
        let mut mentions = imported::mentions(document, text, recognizer.library());
        mentions.iter_mut().for_each(|mention| recognizer.inherit(mention));
        if !recognizer.library().collections().is_empty() {
            let found = self.worker.recognize(&with_breaks(document, text)).into_iter();
            mentions.extend(found.filter(|mention| matches!(mention.kind, Kind::Collection(_))));
            mentions.sort_by_key(|mention| mention.span.start);
        }
        Ok(mentions)
    }
}

/// The document's text, with a break after each passage that has no full stop of its own.
pub fn with_breaks<'a>(document: &Document, text: &'a str) -> Cow<'a, str> {
    let mut marked = Cow::Borrowed(text);
    for end in document.passages().map(|passage| passage.end).filter(|&end| end < text.len()) {
        if !text[..end].ends_with('.') {
            marked.to_mut().replace_range(end..=end, PASSAGE_BREAK);
        }
    }
    marked
}
