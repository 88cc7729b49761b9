//! From a document's text to its mentions.

mod choice;
mod definition;
mod params;
mod span;

use std::sync::Arc;

pub use params::{CheckedParams, Params};

use crate::dictionary::Dictionary;
use crate::scan::Scan;
use crate::{Error, Kind, Library, Mention};
use definition::Definitions;

/// Finds and links the mentions of a [`Library`]'s concepts. Share one between threads.
#[derive(Debug)]
pub struct Recognizer {
    library: Arc<Library>,
    dictionary: Dictionary,
    params: Params,
}

impl Recognizer {
    /// A recognizer that uses the dictionary alone. Time and memory are linear in the names.
    pub fn new(library: impl Into<Arc<Library>>, params: CheckedParams) -> Result<Self, Error> {
        let library = library.into();
        Ok(Self { dictionary: Dictionary::new(&library)?, library, params: params.0 })
    }

    /// The concepts that mentions point to.
    pub fn library(&self) -> &Arc<Library> {
        &self.library
    }

    /// A worker for one thread. Keep it for many documents: it caches what it learns of tokens.
    pub fn worker(&self) -> Worker<'_> {
        Worker { recognizer: self, scan: Scan::default() }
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
}

impl Worker<'_> {
    /// The mentions in one whole document, title first, sorted by position.
    ///
    /// Genes and diseases never overlap each other. A collection's mentions may overlap those of
    /// any other kind. No mention crosses [`PASSAGE_BREAK`](crate::PASSAGE_BREAK). Time is linear in the text.
    pub fn recognize(&mut self, text: &str) -> Vec<Mention> {
        let Recognizer { library, dictionary, params } = self.recognizer;
        self.scan.trim();
        self.scan.read(text, dictionary);
        let scan = &self.scan;
        let definitions =
            if params.paper { Definitions::default() } else { Definitions::find(text, scan) };
        let document = Document { text, scan, definitions, library, dictionary, params };
        let collections = (0..=u8::MAX).take(library.collections().len()).map(Kind::Collection);
        let mut mentions = Vec::new();
        for layer in [Kind::Gene].into_iter().chain(collections) {
            let spans = document.apply_definitions(document.longest_first(layer), layer);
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
}
