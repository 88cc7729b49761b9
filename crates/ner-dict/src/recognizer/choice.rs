//! Choosing among the concepts that share a name.

use std::cell::LazyCell;
use std::ops::Range;

use rustc_hash::{FxHashMap, FxHashSet};

use super::Document;
use super::span::{Candidate, Span};
use crate::dictionary::Fit;
use crate::{Kind, Mention, Role};

impl Document<'_> {
    /// Turns spans into mentions, dropping weak ones that nothing supports.
    pub(super) fn choose(&self, spans: Vec<Span>) -> Vec<Mention> {
        // Where each concept is first named beyond doubt.
        let mut named: FxHashMap<u32, usize> = FxHashMap::default();
        for span in &spans {
            if let [only] = span.candidates[..]
                && !only.weak
            {
                named.entry(only.concept).or_insert(span.tokens.start);
            }
        }
        let words = LazyCell::new(|| self.scan.stream.chars().collect::<FxHashSet<char>>());
        let mut mentions = Vec::with_capacity(spans.len());
        for Span { tokens, kind, source, mut candidates } in spans {
            let supported = |candidate: &Candidate| {
                named
                    .get(&candidate.concept)
                    .is_some_and(|&at| at <= tokens.start || !self.params.paper)
            };
            if candidates.iter().any(supported) {
                candidates.retain(supported);
            } else if !candidates.is_empty() {
                let called_a_gene = !self.params.paper && self.is_called_a_gene(&tokens);
                let vouched = |c: &Candidate| {
                    called_a_gene && c.kind == Kind::Gene && c.role == Role::Preferred
                };
                candidates.retain(|candidate| !candidate.weak || vouched(candidate));
                if candidates.is_empty() {
                    continue;
                }
            }
            let Some(kind) = kind.or_else(|| self.likelier_kind(&tokens, &candidates)) else {
                continue;
            };
            candidates.retain(|candidate| candidate.kind == kind);
            let (concepts, ambiguous) = if self.params.paper || candidates.len() < 2 {
                (
                    candidates.iter().map(|candidate| candidate.concept).collect(),
                    candidates.len() > 1,
                )
            } else {
                self.likeliest(&candidates, &words)
            };
            let span = self.scan.bytes(&tokens);
            mentions.push(Mention {
                span,
                kind,
                concepts,
                inherited: Vec::new(),
                source,
                ambiguous,
            });
        }
        mentions
    }

    /// Whether the next word says that these tokens are a gene.
    pub(super) fn is_called_a_gene(&self, tokens: &Range<usize>) -> bool {
        let next = self.scan.tokens.get(tokens.end).map(|token| &self.text[token.start..token.end]);
        matches!(next, Some("gene" | "protein" | "mRNA" | "transcript" | "promoter"))
    }

    /// Many genes were once named after their disease, so a shared name is the disease's unless
    /// it is the gene's approved symbol or is called a gene.
    fn likelier_kind(&self, tokens: &Range<usize>, candidates: &[Candidate]) -> Option<Kind> {
        let called = self.is_called_a_gene(tokens);
        let gene = |c: &Candidate| {
            c.kind == Kind::Gene && c.symbol && (called || c.role == Role::Preferred)
        };
        if candidates.iter().any(gene) {
            return Some(Kind::Gene);
        }
        candidates.iter().map(|candidate| candidate.kind).max()
    }

    /// The best candidate, or none in a tie, and whether the choice was close.
    fn likeliest(&self, candidates: &[Candidate], words: &FxHashSet<char>) -> (Vec<u32>, bool) {
        let score = |candidate: &Candidate| {
            let concept = self.library.concept(candidate.concept);
            let own = self.dictionary.words(candidate.concept);
            let shared = own.iter().filter(|code| words.contains(code));
            let context: f32 = shared.map(|&code| self.dictionary.rarity(code).powi(2)).sum();
            let role = match candidate.role {
                Role::Preferred => 3.0,
                Role::Exact => 0.3,
                _ => 0.0,
            };
            let fit = if candidate.fit == Fit::Exact { 0.5 } else { 0.0 };
            // Well-studied concepts have gathered more names.
            let prior = 0.3 * (own.len() as f32).ln() - f32::from(concept.is_minor());
            role + fit + prior + context
        };
        let mut scored: Vec<_> = candidates.iter().map(|c| (score(c), c.concept)).collect();
        scored.sort_by(|a, b| b.0.total_cmp(&a.0));
        let margin = scored[0].0 - scored[1].0;
        (if margin > 0.0 { vec![scored[0].1] } else { Vec::new() }, margin < 1.0)
    }
}
