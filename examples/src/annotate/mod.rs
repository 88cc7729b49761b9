//! A document's mentions, found in the way that the user chose. `annotate` and `build` share it.

pub mod false_hits;
pub mod gold;
pub mod imported;
mod learned;
mod online;
pub mod pubtator;

use std::borrow::Cow;
use std::cell::RefCell;
use std::path::PathBuf;
use std::sync::Arc;

use anyhow::{Context, Result};
use ner_dict::{Kind, Library, Mention, Model, PASSAGE_BREAK, Params, Recognizer};
use serde::{Deserialize, Serialize};
use textproc::Document;

use learned::Learned;
use online::Online;

const WITHOUT_CRF: [&str; 2] = ["dictionary_only", "import_annotations"];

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
    /// A model from `litmine train ner` [default: the shipped one]
    #[arg(long, value_name = "FILE", conflicts_with_all = WITHOUT_CRF)]
    pub ner_model: Option<PathBuf>,
    /// Add the names that a resolver linked to this table, which can be passed back as a vocabulary
    #[arg(long, value_name = "FILE", conflicts_with_all = WITHOUT_CRF)]
    pub learned_synonyms: Option<PathBuf>,
    /// Send names that stay unlinked to EBI's Ontology Lookup Service and to HGNC
    #[arg(long, conflicts_with_all = WITHOUT_CRF)]
    pub resolve_online: bool,
    /// Where their answers are kept [default: ~/.cache/litmine/resolver.jsonl]
    #[arg(long, value_name = "FILE", requires = "resolve_online")]
    pub resolver_cache: Option<PathBuf>,
    /// A mirror of the Ontology Lookup Service
    #[arg(long, value_name = "URL", requires = "resolve_online")]
    pub ols_url: Option<String>,
    /// A mirror of HGNC's REST service
    #[arg(long, value_name = "URL", requires = "resolve_online")]
    pub hgnc_url: Option<String>,
}

impl Options {
    fn model(&self) -> Result<Option<Model>> {
        let read = |path: &PathBuf| anyhow::Ok(Model::from_bytes(&std::fs::read(path)?)?);
        match &self.ner_model {
            _ if self.dictionary_only || self.import_annotations => Ok(None),
            Some(path) => read(path).map(Some).with_context(|| path.display().to_string()),
            None => Ok(Some(Model::shipped())),
        }
    }

    /// The files that the mentions depend on, besides the library's.
    pub fn files(&self) -> Vec<PathBuf> {
        self.ner_model.iter().cloned().collect()
    }
}

/// Finds mentions. Share it between threads, and give each a [`Worker`].
pub struct Annotator {
    recognizer: Recognizer,
    options: Options,
    online: Option<Online>,
    learned: Option<Learned>,
}

impl Annotator {
    /// Gets ready to match. With `paper`, it follows DTMiner's rules as published.
    pub fn new(library: Arc<Library>, options: &Options, paper: bool) -> Result<Self> {
        let mut params = if paper { Params::paper() } else { Params::default() };
        if let Some(depth) = options.parent_depth {
            params = params.parent_depth(depth);
        }
        let online = options.resolve_online.then(|| Online::new(options)).transpose()?;
        let learned = options.learned_synonyms.as_deref().map(Learned::new).transpose()?;
        let (recognizer, model) =
            rayon::join(|| Recognizer::new(library, params.check()?), || options.model());
        let recognizer = model?.into_iter().fold(recognizer?, Recognizer::with_model);
        Ok(Self { recognizer, options: options.clone(), online, learned })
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
        self.learned.iter().try_for_each(|learned| learned.write(self.library()))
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
        let Annotator { recognizer, options, online, learned } = self.annotator;
        if !options.import_annotations {
            let (marked, failure) = (with_breaks(document, text), RefCell::new(None));
            let ask = |library: &Library, kind: Kind, name: &str| {
                let online = online.as_ref().filter(|_| failure.borrow().is_none())?;
                online
                    .resolve(library, kind, name)
                    .map_err(|error| failure.replace(Some(error)))
                    .ok()?
            };
            let mentions = self.worker.recognize_with(&marked, &ask);
            learned.iter().for_each(|learned| learned.add(text, &mentions));
            return failure.take().map_or(Ok(mentions), Err);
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
