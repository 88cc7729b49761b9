//! Merging the CRF's mentions with the dictionary's.

use std::ops::Range;

use rustc_hash::FxHashMap;

use super::Document;
use super::span::{Span, overlay};
use crate::crf::Tagged;
use crate::dictionary::Fit;
use crate::fold::is_function_word;
use crate::{Kind, Role, Source};

/// Longer stretches are not looked for again in their document.
const LONGEST_REPEAT: usize = 12;

/// Counts in the text behind the word classes: of a word never seen, and of one such as `measles`.
const NEW: u64 = 1;
const RARE: u64 = 1024;

impl Document<'_> {
    /// The CRF's mentions, laid over those of the dictionary's that are safe without it.
    pub(super) fn merge(&self, tagged: Vec<Tagged>) -> Vec<Span> {
        let span = |Tagged { tokens, kind }| Span {
            tokens,
            kind: Some(kind),
            source: Source::Crf,
            ..Span::default()
        };
        let mut spans: Vec<_> = tagged.into_iter().map(span).collect();
        if !self.params.paper {
            spans.retain(|span| self.is_well_formed(&span.tokens));
            spans = self.made_consistent(spans);
        }
        spans.retain(|span| !self.dictionary.is_blocked(self.scan, &span.tokens));
        let is_free = |tokens: &Range<usize>| {
            let next = spans.partition_point(|span| span.tokens.end <= tokens.start);
            spans.get(next).is_none_or(|span| span.tokens.start >= tokens.end)
        };
        let mut matched = self.longest_first(Kind::Gene, is_free);
        matched.retain(|span| self.params.paper || self.stands_alone(span));
        overlay(spans, matched)
    }

    /// Whether brackets pair up within some tokens, there is a letter, and the last word is a real one.
    fn is_well_formed(&self, tokens: &Range<usize>) -> bool {
        let written = &self.text[self.scan.bytes(tokens)];
        written.matches(['(', '[']).count() == written.matches([')', ']']).count()
            && written.contains(char::is_alphabetic)
            && !is_function_word(&self.text[self.scan.bytes(&(tokens.end - 1..tokens.end))])
    }

    /// Whether a dictionary match is too particular to be chance, whatever the CRF thinks.
    fn stands_alone(&self, span: &Span) -> bool {
        let spelling = self.scan.surface(span.tokens.clone(), self.text).spelling;
        span.candidates.iter().any(|candidate| {
            let particular = match candidate.kind {
                Kind::Gene if candidate.symbol => {
                    (candidate.role == Role::Preferred || self.has_word_below(span, NEW))
                        && spelling.length() >= 4
                }
                Kind::Gene => spelling.pieces >= 4 || self.has_word_below(span, NEW),
                _ if candidate.symbol => false,
                _ if candidate.role == Role::Preferred => {
                    spelling.pieces >= 3 || self.has_word_below(span, RARE)
                }
                _ => spelling.pieces >= 3 || self.has_word_below(span, NEW),
            };
            candidate.allowed || (particular && !candidate.weak && candidate.fit == Fit::Exact)
        })
    }

    /// Whether one of the span's words is so seldom used that the CRF's opinion is worth little.
    fn has_word_below(&self, span: &Span, count: u64) -> bool {
        let mut words = self.scan.tokens[span.tokens.clone()]
            .iter()
            .map(|token| &self.text[token.start..token.end]);
        self.hybrid
            .is_some_and(|hybrid| words.any(|word| hybrid.model.classes().count(word) < count))
    }

    /// One sense for each document: a name takes the kind that most of its uses were given, and
    /// is marked wherever it was missed.
    fn made_consistent(&self, mut spans: Vec<Span>) -> Vec<Span> {
        #[derive(Default)]
        struct Votes {
            kinds: [u32; 2],
            missed: u32,
        }
        let written = |tokens: &Range<usize>| &self.text[self.scan.bytes(tokens)];
        let mut votes: FxHashMap<&str, Votes> = FxHashMap::default();
        // For a token that opens a name, the names' lengths as bits.
        let mut lengths: FxHashMap<u32, u16> = FxHashMap::default();
        let mut may_open = [false; 1024];
        let slot = |token: usize| self.scan.tokens[token].word as usize % 1024;
        for span in spans.iter().filter(|span| span.tokens.len() <= LONGEST_REPEAT) {
            may_open[slot(span.tokens.start)] = true;
            votes.entry(written(&span.tokens)).or_default().kinds
                [usize::from(span.kind != Some(Kind::Gene))] += 1;
            *lengths.entry(self.scan.tokens[span.tokens.start].word).or_default() |=
                1 << span.tokens.len();
        }
        let mut missed = Vec::new();
        let ends = spans.iter().map(|span| span.tokens.start).chain([self.scan.tokens.len()]);
        let starts = [0].into_iter().chain(spans.iter().map(|span| span.tokens.end));
        for (mut at, end) in starts.zip(ends) {
            while let Some(opener) = (at..end).find(|&at| may_open[slot(at)]) {
                at = opener;
                let bits = lengths.get(&self.scan.tokens[at].word).copied().unwrap_or(0);
                let fitting = (1..=(end - at).min(16 - bits.leading_zeros() as usize)).rev();
                let found = (fitting
                    .filter(|length| *length < 16 && bits >> length & 1 == 1)
                    .map(|length| at..at + length))
                .find(|tokens| {
                    votes.contains_key(written(tokens))
                        && !self.scan.surface(tokens.clone(), self.text).partial
                });
                at = found.as_ref().map_or(at + 1, |tokens| tokens.end);
                if let Some(tokens) = found {
                    votes.entry(written(&tokens)).or_default().missed += 1;
                    missed.push(Span { tokens, source: Source::Crf, ..Span::default() });
                }
            }
        }
        let decide = |span: &mut Span| {
            let Some(Votes { kinds: [genes, diseases], missed }) = votes.get(written(&span.tokens))
            else {
                return true;
            };
            let was = span.kind;
            if was.is_none() || (genes != diseases && !self.is_called_a_gene(&span.tokens)) {
                span.kind = Some(if genes >= diseases { Kind::Gene } else { Kind::Disease });
            }
            // A symbol means one thing throughout; a word must have been tagged fairly often.
            let spelling = self.scan.surface(span.tokens.clone(), self.text).spelling;
            let symbol = spelling.capitals >= 2 || spelling.digits > 0;
            was.is_some()
                || (spelling.length() > 1 && (symbol || 2 * (genes + diseases) >= *missed))
        };
        spans.retain_mut(decide);
        missed.retain_mut(decide);
        overlay(spans, missed)
    }
}
