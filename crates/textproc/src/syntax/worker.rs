//! Tagging and parsing on one thread.

use std::ops::Range;

use xxhash_rust::xxh3::xxh3_64;

use super::features::{Features, Speller, add_spacing};
use super::network::Scratch;
use super::parsing::Parsing;
use super::tagging::Tagging;
use super::tree::{Tree, disjoint};
use super::{Model, split};
use crate::{Tag, is_word, tokens};

/// The tokens that a network sees at a time, which bounds memory on text with no sentence ends.
pub(super) const WINDOW: usize = 1000;
/// Words in the cache.
const CACHED: usize = 1 << 16;

/// Tags and parses sentences. What it gives does not depend on what it has seen before.
#[derive(Debug)]
pub struct Worker<'m> {
    model: &'m Model,
    /// A word's hash and its features, at the place that the hash picks.
    cache: Vec<(u64, Features)>,
    speller: Speller,
    scratch: Scratch,
    pieces: Vec<Range<usize>>,
    features: Vec<Features>,
}

impl<'m> Worker<'m> {
    pub(super) fn new(model: &'m Model) -> Self {
        Self {
            model,
            cache: vec![Default::default(); CACHED],
            speller: Speller::default(),
            scratch: Scratch::default(),
            pieces: Vec::new(),
            features: Vec::new(),
        }
    }

    /// Appends a tag to `tags` for each of one sentence's [`tokens`].
    ///
    /// The tagger reads the sentence as its treebank would split it, and a compound such as
    /// `dose-dependent` takes the tag of its head.
    ///
    /// # Panics
    /// If a span is not a slice of `text`.
    pub fn tag(&mut self, text: &str, tokens: &[Range<usize>], tags: &mut Vec<Tag>) {
        let mut pieces = std::mem::take(&mut self.pieces);
        pieces.clear();
        split::extend(&mut pieces, text, tokens.iter().cloned(), true);
        let piece_tags = self.tag_pieces(text, &pieces, &[]);
        let mut first = 0;
        tags.extend(tokens.iter().map(|token| {
            first += pieces[first..].iter().take_while(|piece| piece.end <= token.start).count();
            let count = pieces[first..].iter().take_while(|piece| piece.start < token.end).count();
            match piece_tags[first..first + count] {
                // The full stop of an abbreviation, or the sign of a unit.
                [_] if pieces[first] != *token && !is_word(&text[token.clone()]) => Tag::Nfp,
                [tag] => tag,
                ref parts => compound_tag(parts),
            }
        }));
        self.pieces = pieces;
    }

    /// Splits the `sentence` of `text` as the treebank would, and parses it.
    ///
    /// Each of the `mentions` becomes one token, which [`Tree::node`] finds. They may come in any
    /// order; overlapping ones are joined, and what lies outside the sentence is ignored.
    ///
    /// # Panics
    /// If `sentence` is not a slice of `text`.
    pub fn parse(
        &mut self,
        text: &str,
        sentence: Range<usize>,
        mentions: &[Range<usize>],
    ) -> Tree<'m> {
        let (mut spans, mut names, mut start) = (Vec::new(), Vec::new(), sentence.start);
        let between = |gap: Range<usize>| {
            tokens(&text[gap.clone()]).map(move |span| gap.start + span.start..gap.start + span.end)
        };
        for mention in disjoint(text, &sentence, mentions) {
            split::extend(&mut spans, text, between(start..mention.start), false);
            start = mention.end;
            names.push(spans.len());
            spans.push(mention);
        }
        split::extend(&mut spans, text, between(start..sentence.end), true);
        self.analyse(text, spans, &names)
    }

    /// Parses a sentence whose tokens are given, in order.
    ///
    /// # Panics
    /// If a span is not a slice of `text`.
    pub fn parse_tokens(&mut self, text: &str, tokens: Vec<Range<usize>>) -> Tree<'m> {
        self.analyse(text, tokens, &[])
    }

    fn analyse(&mut self, text: &str, spans: Vec<Range<usize>>, names: &[usize]) -> Tree<'m> {
        let Model { parts, parser, lemmas, .. } = self.model;
        let tags = self.tag_pieces(text, &spans, names);
        let lemmas =
            spans.iter().zip(&tags).map(|(span, &tag)| lemmas.lemma(&text[span.clone()], tag));
        let mut tree = Tree { lemmas: lemmas.collect(), spans, tags, ..Tree::default() };
        let mut root = None;
        for (features, tags) in self.features.chunks(WINDOW).zip(tree.tags.chunks(WINDOW)) {
            let mut parsing = Parsing::new(tags.to_vec(), parts.labels.len());
            parser.run(&parts.lexicon.for_parser(features, tags), &mut parsing, &mut self.scratch);
            let first = tree.heads.len();
            for (head, label) in parsing.heads.into_iter().zip(parsing.labels) {
                let (head, label) = match (head, root) {
                    (Some(head), _) => (Some(first + head), &*parts.labels[usize::from(label)]),
                    (None, Some(_)) => (root, "dep"),
                    (None, None) => {
                        root = Some(tree.heads.len());
                        (None, "root")
                    }
                };
                tree.heads.push(head);
                tree.labels.push(label);
            }
        }
        tree
    }

    /// Tags tokens of the treebank's kind, leaving their features in `self.features`.
    fn tag_pieces(&mut self, text: &str, spans: &[Range<usize>], names: &[usize]) -> Vec<Tag> {
        self.features.clear();
        for span in spans {
            let features = self.look_up(&text[span.clone()]);
            self.features.push(features);
        }
        for &name in names {
            self.features[name] = self.look_up(split::head_word(&text[spans[name].clone()]));
        }
        add_spacing(&mut self.features, |at| spans[at].end == spans[at + 1].start);
        let mut tagging = Tagging::new(spans.len(), names);
        for window in self.features.chunks(WINDOW) {
            tagging.open(window.len());
            self.model.tagger.run(window, &mut tagging, &mut self.scratch);
        }
        tagging.tags
    }

    fn look_up(&mut self, word: &str) -> Features {
        let hash = xxh3_64(word.as_bytes());
        let entry = &mut self.cache[hash as usize % CACHED];
        if entry.0 != hash {
            *entry = (hash, self.model.index.features(word, &mut self.speller));
        }
        entry.1
    }
}

/// The tag of a word from those of its parts.
fn compound_tag(parts: &[Tag]) -> Tag {
    match parts {
        // "Crohn's"
        [.., tag, Tag::Pos] => *tag,
        // "5-10", but not "IL-6"
        [Tag::Cd, .., Tag::Cd] => Tag::Cd,
        // "drug-induced", "DNA-binding", "age-dependent"
        [_, .., Tag::Vbn | Tag::Vbd | Tag::Vbg | Tag::Jj | Tag::Jjr | Tag::Rb]
            if parts.len() > 2 =>
        {
            Tag::Jj
        }
        // "cannot", "didn't"
        [tag, Tag::Rb] => *tag,
        [.., tag] if tag.is_noun() => *tag,
        // "follow-up", "IL-6"
        _ => Tag::Nn,
    }
}
