//! The one pass over a document's text: sentences, tokens, tags, mentions and relations.

use std::ops::Range;
use std::sync::Arc;

use anyhow::{Context, Result};
use ner_dict::{Library, Mention};
use textproc::{Document, Vocabulary, syntax};

use super::block::{Entry, Pair, Passage, Sentence, Text};
use super::settings::{Phrasing, Settings};
use super::stream::{self, Stream};
use crate::annotate;
use crate::relations::{self, Candidate};

/// The models, which all threads share.
pub(super) struct Analyser {
    library: Arc<Library>,
    paper: bool,
    annotator: annotate::Annotator,
    extractor: relations::Extractor,
    tagger: Option<&'static syntax::Model>,
}

/// One thread's caches and scratch space.
pub(super) struct Worker<'a> {
    analyser: &'a Analyser,
    annotator: annotate::Worker<'a>,
    extractor: relations::Worker<'a>,
    tagger: Option<syntax::Worker<'static>>,
}

impl Analyser {
    pub(super) fn new(library: &Arc<Library>, settings: &Settings) -> Result<Self> {
        let paper = settings.is_paper();
        Ok(Self {
            library: library.clone(),
            paper,
            annotator: annotate::Annotator::new(library.clone(), &settings.recognition, paper)?,
            extractor: relations::Extractor::new(&settings.relations)?,
            tagger: (settings.phrases == Phrasing::Tagged).then(syntax::Model::shipped),
        })
    }

    pub(super) fn worker(&self) -> Worker<'_> {
        Worker {
            analyser: self,
            annotator: self.annotator.worker(),
            extractor: self.extractor.worker(),
            tagger: self.tagger.map(syntax::Model::worker),
        }
    }

    /// Writes the synonyms that were learned, if the settings ask for that, and says how many of
    /// any supplied trees were of use.
    pub(super) fn finish(self, settings: &Settings) -> Result<()> {
        if !settings.relations.syntax.trees.is_empty() {
            eprintln!("{}", self.extractor.summary());
        }
        self.annotator.finish()
    }
}

impl Worker<'_> {
    /// Analyses the documents of one block.
    pub(super) fn block(&mut self, documents: Vec<Document>) -> Result<(Text, Vec<Entry>)> {
        let mut words = Vocabulary::default();
        // The empty word takes the id of a break.
        words.add("");
        let (passages, entries) = documents
            .into_iter()
            .map(|document| {
                let id = document.id.clone();
                self.document(document, &mut words).with_context(|| format!("document {id}"))
            })
            .collect::<Result<_>>()?;
        let words = words.iter().map(|(word, _)| word).collect::<Vec<_>>().join("\n");
        Ok((Text { words, passages }, entries))
    }

    fn document(&mut self, document: Document, words: &mut Vocabulary) -> Result<(Passage, Entry)> {
        let Analyser { library, paper, .. } = self.analyser;
        let text = document.text();
        let sentences: Vec<_> = document.sentences(&text).collect();
        let mentions = self.annotator.annotate(&document, &text)?;

        let names = stream::names(&mentions, *paper);
        let unlinked = (mentions.len() - names.len()) as u32;
        let mut stream = Stream::new(library, *paper, words, &text, names);
        let (mut tokens, mut tags) = (Vec::new(), Vec::new());
        for sentence in &sentences {
            let shift = |span: Range<usize>| sentence.start + span.start..sentence.start + span.end;
            tokens.clear();
            tokens.extend(textproc::tokens(&text[sentence.clone()]).map(shift));
            tags.clear();
            if let Some(tagger) = &mut self.tagger {
                tagger.tag(&text, &tokens, &mut tags);
            }
            stream.sentence(&tokens, &tags);
        }
        let (passage, mut entry) = stream.finish();

        let mut found = self.extractor.extract(&text, &sentences, &mentions)?;
        found.candidates.retain(|candidate| *paper || !candidate.ambiguous);
        entry.sizes.unlinked = unlinked;
        entry.sizes.listed = found.dropped as u32;
        let entry = Entry {
            retracted: !document.is_evidence(),
            id: document.id,
            title: document.title,
            journal: document.journal,
            authors: document.authors,
            references: document.references,
            sentences: evidence(&text, &found.candidates, &mentions),
            ..entry
        };
        Ok((passage, entry))
    }
}

/// Groups candidates by their sentence, and extends each to the disease's inherited concepts.
fn evidence(text: &str, candidates: &[Candidate], mentions: &[Mention]) -> Vec<Sentence> {
    let sentence = |group: &[Candidate]| {
        let range = &group[0].sentence;
        let inside = |span: &Range<usize>| {
            span.start.saturating_sub(range.start)..span.end.min(range.end) - range.start
        };
        let mut pairs = Vec::new();
        for candidate in group {
            let ancestors = mentions[candidate.mentions[1]].inherited.iter().map(|&it| (it, true));
            pairs.extend(ancestors.chain([(candidate.disease, false)]).map(
                |(disease, inherited)| Pair {
                    gene: candidate.gene,
                    disease,
                    inherited,
                    gene_span: inside(&candidate.gene_span),
                    disease_span: inside(&candidate.disease_span),
                    probability: candidate.probability,
                    finding: candidate.finding,
                },
            ));
        }
        // A parent may be named itself, or be reached from several of its children.
        let key = |pair: &Pair| (pair.gene, pair.disease);
        pairs.sort_by(|a, b| key(a).cmp(&key(b)).then(b.probability.total_cmp(&a.probability)));
        pairs.dedup_by_key(|pair| key(pair));
        Sentence { text: text[range.clone()].to_owned(), pairs }
    };
    candidates.chunk_by(|a, b| a.sentence == b.sentence).map(sentence).collect()
}
