//! From a document's tokens and mentions to one stream of word ids, each name a single token.

use std::ops::Range;

use ner_dict::{Kind, Library};
use textproc::{Tag, Vocabulary};

use super::block::{BREAK, Entry, Mention, Passage};
use crate::project::embedding::Term;

/// A linked mention, and where in the text it takes its token.
pub(super) struct Name<'a> {
    mention: &'a ner_dict::Mention,
    start: usize,
}

/// The mentions that count, in the order in which [`Stream::sentence`] takes them.
///
/// A collection's term that overlaps a gene or disease comes after it, and shares its token.
pub(super) fn names(mentions: &[ner_dict::Mention], paper: bool) -> Vec<Name<'_>> {
    let is_extra = |mention: &ner_dict::Mention| matches!(mention.kind, Kind::Collection(_));
    let linked = mentions.iter().filter(|it| !it.concepts.is_empty() && (paper || !it.ambiguous));
    let hosts: Vec<_> = linked.clone().filter(|it| !is_extra(it)).map(|it| &it.span).collect();
    let mut names: Vec<_> = linked
        .map(|mention| {
            let host = hosts.get(hosts.partition_point(|host| host.end <= mention.span.start));
            let host = host.filter(|host| host.start < mention.span.end);
            Name { mention, start: host.unwrap_or(&&mention.span).start }
        })
        .collect();
    names.sort_by_key(|name| (name.start, is_extra(name.mention)));
    names
}

/// Writes one document's stream.
pub(super) struct Stream<'a> {
    library: &'a Library,
    paper: bool,
    words: &'a mut Vocabulary,
    text: &'a str,
    names: std::iter::Peekable<std::vec::IntoIter<Name<'a>>>,
    /// The last name that took a token, and that token.
    host: (Range<usize>, u32),
    sentence: u32,
    buffer: String,
    passage: Passage,
    entry: Entry,
}

impl<'a> Stream<'a> {
    pub(super) fn new(
        library: &'a Library,
        paper: bool,
        words: &'a mut Vocabulary,
        text: &'a str,
        names: Vec<Name<'a>>,
    ) -> Self {
        Self {
            library,
            paper,
            words,
            text,
            names: names.into_iter().peekable(),
            host: (0..0, BREAK),
            sentence: 0,
            buffer: String::new(),
            passage: Passage::default(),
            entry: Entry::default(),
        }
    }

    /// Adds a sentence's tokens. `tags` has one a token, or none.
    pub(super) fn sentence(&mut self, tokens: &[Range<usize>], tags: &[Tag]) {
        for (index, token) in tokens.iter().enumerate() {
            let tag = tags.get(index).copied();
            // A name may be part of a token, as in "BRCA1-associated".
            while let Some(name) = self.names.next_if(|name| name.start < token.end) {
                self.word(token.start..name.start, tag);
                self.name(&name, tag);
            }
            self.word(token.clone(), tag);
        }
        self.push_break(tags.last().copied());
        self.sentence += 1;
    }

    /// The stream, and an entry with the mentions and sizes filled in.
    pub(super) fn finish(mut self) -> (Passage, Entry) {
        self.passage.owners.sort_unstable();
        self.passage.owners.dedup();
        (self.passage, self.entry)
    }

    /// Adds what the last name has left of `span`.
    fn word(&mut self, span: Range<usize>, tag: Option<Tag>) {
        let Some(piece) = self.text.get(span.start.max(self.host.0.end)..span.end) else { return };
        let piece = piece.trim_matches(['-', '\u{2010}', '\u{2011}', '.']);
        if textproc::is_word(piece) {
            let word = self.words.add(textproc::normalise(piece, &mut self.buffer));
            self.push(word, tag);
        } else {
            self.push_break(tag);
        }
    }

    fn name(&mut self, &Name { mention, start }: &Name, tag: Option<Tag>) {
        let surface = &self.text[mention.span.clone()];
        if start >= self.host.0.end {
            let token = if self.paper {
                surface.split_whitespace().collect::<Vec<_>>().join(" ").to_lowercase()
            } else {
                Term::token_of(mention.concepts[0])
            };
            self.host = (mention.span.clone(), self.words.add(&token));
            self.push_break(tag);
            self.push(self.host.1, tag);
            self.push_break(tag);
        }
        self.entry.sizes.genes += u32::from(mention.kind == Kind::Gene);
        self.entry.sizes.diseases += u32::from(mention.kind == Kind::Disease);
        for (index, &concept) in mention.concepts.iter().chain(&mention.inherited).enumerate() {
            let scored = !self.paper
                || mention.kind == Kind::Gene
                || ner_dict::folded(surface)
                    == ner_dict::folded(self.library.concept(concept).name());
            let owners = if self.paper { mention.concepts.len() } else { 1 };
            if scored && index < owners && mention.span == self.host.0 {
                self.passage.owners.push((concept, self.host.1));
            }
            let position = self.entry.sizes.tokens - 1;
            let at = cooccur_metrics::Mention { concept, position, sentence: self.sentence };
            self.entry.mentions.push(Mention { at, scored });
        }
    }

    fn push_break(&mut self, tag: Option<Tag>) {
        if self.passage.tokens.last().is_some_and(|&last| last != BREAK) {
            self.push(BREAK, tag);
        }
    }

    fn push(&mut self, word: u32, tag: Option<Tag>) {
        self.passage.tokens.push(word);
        self.passage.tags.extend(tag);
        self.entry.sizes.tokens += u32::from(word != BREAK);
    }
}
