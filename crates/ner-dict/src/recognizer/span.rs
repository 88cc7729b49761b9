//! Mentions in the making, and the longest-first choice among the dictionary's matches.

use std::cmp::Reverse;
use std::ops::Range;

use super::Document;
use crate::dictionary::{Fit, Name, Trust};
use crate::scan::Hit;
use crate::{Kind, Role, Source};

/// A concept that a span may name.
#[derive(Clone, Copy, Debug)]
pub(super) struct Candidate {
    pub(super) concept: u32,
    pub(super) kind: Kind,
    pub(super) role: Role,
    pub(super) fit: Fit,
    pub(super) symbol: bool,
    /// It counts only if something else in the document supports it.
    pub(super) weak: bool,
    /// Its name is on our list of those that mostly mean something else.
    pub(super) doubted: bool,
    /// Its name is on the user's allow list.
    pub(super) allowed: bool,
    /// It is what this name mostly meant in the training sets.
    pub(super) usual: bool,
}

#[derive(Clone, Debug)]
pub(super) struct Span {
    pub(super) tokens: Range<usize>,
    /// Unknown while the candidates are of two kinds.
    pub(super) kind: Option<Kind>,
    pub(super) source: Source,
    /// One for each concept.
    pub(super) candidates: Vec<Candidate>,
    /// It names all of its candidates, not one of them.
    pub(super) several: bool,
    /// The CRF found it, so it is a mention even if it cannot be linked.
    pub(super) tagged: bool,
}

impl Default for Span {
    fn default() -> Self {
        let (source, candidates) = (Source::Dictionary, Vec::new());
        Self { tokens: 0..0, kind: None, source, candidates, several: false, tagged: false }
    }
}

/// Genes and diseases compete for text; each collection is a layer of its own.
pub(super) fn layer(kind: Kind) -> Kind {
    if kind == Kind::Disease { Kind::Gene } else { kind }
}

impl Document<'_> {
    /// The concepts of a hit whose names are `wanted`, each by its best name.
    pub(super) fn candidates(
        &self,
        hit: &Hit,
        wanted: impl Fn(&Name, Fit) -> bool,
    ) -> Vec<Candidate> {
        let names = hit.names(self.dictionary).filter(|(name, fit)| wanted(name, *fit));
        let mut candidates: Vec<_> = names
            .map(|(name, fit)| {
                let Name { concept, kind, role, symbol, .. } = *name;
                let (doubted, allowed) = (
                    name.trust == Trust::Doubted && self.params.doubts,
                    name.trust == Trust::Allowed,
                );
                let weak = self.is_weak(hit, name);
                Candidate { concept, kind, role, fit, symbol, weak, doubted, allowed, usual: false }
            })
            .collect();
        candidates.sort_unstable_by_key(|c| (c.concept, c.fit, c.weak, c.role, c.symbol));
        candidates.dedup_by_key(|candidate| candidate.concept);
        // Subtypes often list their parent's name as a synonym; it is the parent's all the same.
        let owns = |candidate: &Candidate| candidate.role == Role::Preferred && !candidate.symbol;
        if let Some(kind) =
            candidates.iter().find(|c| owns(c) && !self.params.paper).map(|c| c.kind)
        {
            candidates.retain(|candidate| candidate.kind != kind || owns(candidate));
        }
        candidates
    }

    fn is_weak(&self, hit: &Hit, name: &Name) -> bool {
        let spelling = hit.surface.spelling;
        let short = spelling.length() < 4;
        match name.trust {
            Trust::Allowed => false,
            _ if self.params.paper => short,
            Trust::Doubted if self.params.doubts => true,
            // Of the short names, approved symbols and the likes of p53 are safe.
            Trust::Normal | Trust::Doubted => {
                let safe = name.role == Role::Preferred || spelling.digits > 0;
                short && !(spelling.length() == 3 && name.kind == Kind::Gene && safe)
            }
        }
    }

    /// The longest match wins its tokens, then the leftmost; unlike leftmost-longest, this finds
    /// `b c d` in `a b c d` although `a b` is a name too. Of the winners, it gives those to `keep`.
    pub(super) fn longest_first(
        &self,
        wanted_layer: Kind,
        keep: impl Fn(&Range<usize>) -> bool,
    ) -> Vec<Span> {
        let wanted = |name: &Name, fit| fit != Fit::Loose && layer(name.kind) == wanted_layer;
        let usable = |hit: &&Hit| hit.names(self.dictionary).any(|(name, fit)| wanted(name, fit));
        let mut hits: Vec<&Hit> = self.scan.hits.iter().filter(usable).collect();
        hits.sort_by_key(|hit| (Reverse(hit.surface.spelling.pieces), hit.tokens.start));
        let mut taken = vec![false; self.scan.tokens.len()];
        hits.retain(|hit| {
            let tokens = &mut taken[hit.tokens.clone()];
            let free = !tokens.contains(&true);
            if free {
                tokens.fill(true);
            }
            free && keep(&hit.tokens)
        });
        hits.sort_unstable_by_key(|hit| hit.tokens.start);
        let span = |hit: &Hit| {
            let candidates = self.candidates(hit, wanted);
            let kind = Some(candidates[0].kind).filter(|&k| candidates.iter().all(|c| c.kind == k));
            Span { tokens: hit.tokens.clone(), kind, candidates, ..Span::default() }
        };
        hits.into_iter().map(span).collect()
    }

    /// The candidates of `kind` among the names that cover exactly these tokens.
    pub(super) fn exact(
        &self,
        tokens: &Range<usize>,
        kind: impl Fn(Kind) -> bool,
    ) -> Vec<Candidate> {
        let hit = self.scan.hits_within(tokens).find(|hit| hit.tokens == *tokens);
        hit.map_or(Vec::new(), |hit| self.candidates(hit, |name, _| kind(name.kind)))
    }
}

/// Lays `upper` over `lower`: a lower span survives only where no upper one touches it.
/// Both are sorted, and neither overlaps itself.
pub(super) fn overlay(upper: Vec<Span>, lower: Vec<Span>) -> Vec<Span> {
    let mut merged: Vec<Span> = Vec::with_capacity(upper.len() + lower.len());
    let mut upper = upper.into_iter().peekable();
    for span in lower {
        merged.extend(std::iter::from_fn(|| upper.next_if(|u| u.tokens.start < span.tokens.end)));
        if merged.last().is_none_or(|last| last.tokens.end <= span.tokens.start) {
            merged.push(span);
        }
    }
    merged.extend(upper);
    merged
}
