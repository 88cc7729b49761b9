//! From a document's text to its mentions.

mod choice;
mod definition;
mod hybrid;
mod link;
mod params;
mod span;

use std::sync::Arc;

pub use params::{CheckedParams, Params};

use crate::crf::Decoder;
use crate::dictionary::Dictionary;
use crate::resolver::{BoundHabits, NearNames};
use crate::scan::Scan;
use crate::{Error, Kind, Library, Mention};
use crate::{Model, Resolver};
pub(crate) use definition::Definitions;
use link::Memo;

/// Distinct tokens and names that a worker remembers between documents.
const CACHE_LIMIT: usize = 400_000;

/// Finds and links the mentions of a [`Library`]'s concepts. Share one between threads.
#[derive(Debug)]
pub struct Recognizer {
    library: Arc<Library>,
    pub(crate) dictionary: Dictionary,
    params: Params,
    hybrid: Option<Hybrid>,
}

/// What the hybrid needs beyond the dictionary.
#[derive(Debug)]
struct Hybrid {
    model: Model,
    habits: BoundHabits,
    near: NearNames,
}

impl Recognizer {
    /// A recognizer that uses the dictionary alone. Time and memory are linear in the names.
    pub fn new(library: impl Into<Arc<Library>>, params: CheckedParams) -> Result<Self, Error> {
        let library = library.into();
        Ok(Self { dictionary: Dictionary::new(&library)?, library, params: params.0, hybrid: None })
    }

    /// Makes it DTMiner's hybrid: the CRF decides what is a gene or a disease, with the
    /// dictionary's matches as evidence, and what it finds beyond them is linked where possible.
    #[must_use]
    pub fn with_model(mut self, model: Model) -> Self {
        let (habits, near) = (model.habits.bind(&self.library), NearNames::new(&self.dictionary));
        self.hybrid = Some(Hybrid { model, habits, near });
        self
    }

    /// The concepts that mentions point to.
    pub fn library(&self) -> &Arc<Library> {
        &self.library
    }

    /// A worker for one thread. Keep it for many documents: it caches what it learns of tokens.
    pub fn worker(&self) -> Worker<'_> {
        Worker {
            recognizer: self,
            scan: Scan::default(),
            decoder: Decoder::default(),
            memo: Memo::default(),
        }
    }

    /// Fills in a mention's ancestors, to the depth of this recognizer's settings.
    pub fn inherit(&self, mention: &mut Mention) {
        let depth = self.params.parent_depth;
        for &concept in mention.concepts.iter().filter(|_| depth > 0) {
            mention.inherited.extend(self.library.ancestors(concept, depth));
        }
        mention.inherited.sort_unstable();
        mention.inherited.dedup();
        mention.inherited.retain(|ancestor| !mention.concepts.contains(ancestor));
    }
}

/// A [`Recognizer`] with one thread's buffers. Results never depend on earlier documents.
#[derive(Clone, Debug)]
pub struct Worker<'a> {
    recognizer: &'a Recognizer,
    scan: Scan,
    decoder: Decoder,
    memo: Memo,
}

impl Worker<'_> {
    /// The mentions in one whole document, title first, sorted by position.
    ///
    /// Genes and diseases never overlap each other. A collection's mentions may overlap those of
    /// any other kind. No mention crosses [`PASSAGE_BREAK`](crate::PASSAGE_BREAK). Time is linear in the text.
    pub fn recognize(&mut self, text: &str) -> Vec<Mention> {
        self.run(text, None)
    }

    /// Like [`recognize`](Self::recognize), with a last resort for names that stay unlinked.
    pub fn recognize_with(&mut self, text: &str, resolver: &dyn Resolver) -> Vec<Mention> {
        self.run(text, Some(resolver))
    }

    fn run(&mut self, text: &str, resolver: Option<&dyn Resolver>) -> Vec<Mention> {
        let Recognizer { library, dictionary, params, hybrid } = self.recognizer;
        if self.scan.words.len() + self.memo[0].len() + self.memo[1].len() > CACHE_LIMIT {
            *self = self.recognizer.worker();
        }
        self.scan.read(text, dictionary);
        let scan = &self.scan;
        let hybrid = hybrid.as_ref();
        let mut definitions = Definitions::find(text, scan);
        let mut tagged = hybrid
            .map(|hybrid| self.decoder.tag(&hybrid.model, text, scan, &definitions, dictionary));
        if params.paper {
            definitions = Definitions::default();
        }
        let document =
            Document { text, scan, definitions, library, dictionary, params, hybrid, resolver };
        let collections = (0..=u8::MAX).take(library.collections().len()).map(Kind::Collection);
        let mut mentions = Vec::new();
        for layer in [Kind::Gene].into_iter().chain(collections) {
            let spans = match tagged.take().zip(hybrid) {
                Some((tagged, hybrid)) => {
                    let mut spans = document.merge(tagged);
                    spans.iter_mut().for_each(|span| document.link(span, hybrid, &mut self.memo));
                    spans
                }
                None => document.longest_first(layer, |_| true),
            };
            let spans = document.apply_definitions(spans, layer, &mut self.memo);
            mentions.extend(document.choose(spans));
        }
        mentions.sort_by_key(|mention| mention.span.start);
        mentions.iter_mut().for_each(|mention| self.recognizer.inherit(mention));
        mentions
    }
}

/// Everything known while one document is being recognised.
struct Document<'a> {
    text: &'a str,
    scan: &'a Scan,
    definitions: Definitions,
    library: &'a Library,
    dictionary: &'a Dictionary,
    params: &'a Params,
    hybrid: Option<&'a Hybrid>,
    resolver: Option<&'a dyn Resolver>,
}
