//! Finding the candidates of what the CRF tagged, by the surest means that works.

use std::ops::Range;

use rustc_hash::FxHashMap;

use super::span::{Candidate, Span};
use super::{Document, Hybrid};
use crate::dictionary::Fit;
use crate::resolver::{Habit, conjuncts};
use crate::{Kind, Role, Source};

/// Longer mentions are not looked up, in bytes.
const LONGEST_NAME: usize = 200;

/// The least similarity for a gene's name.
const NEAR_GENE: f32 = 0.9;

/// Below this rarity, a word says little about which gene is meant.
const COMMON_WORD: f32 = 0.5;

/// What is known of a name apart from its document.
#[derive(Clone, Debug, Default)]
pub(super) struct Lookup {
    habit: Option<Habit>,
    /// The concepts of the nearest name, once they have been sought, and how near it is.
    near: Option<(Vec<Candidate>, f32)>,
}

/// Lookups by name, for genes and for diseases.
pub(super) type Memo = [FxHashMap<Box<str>, Lookup>; 2];

impl Document<'_> {
    /// Gives a span of a known kind its candidates, and its source if they were not the CRF's own.
    pub(super) fn link(&self, span: &mut Span, hybrid: &Hybrid, memo: &mut Memo) {
        let (Some(mut kind), Source::Crf) = (span.kind, span.source) else { return };
        span.candidates = self.exact(&span.tokens, |found| found == kind);
        // A gene once named after its disease, as ATXN1 was SCA1, has given the name back.
        let former = !span.candidates.is_empty()
            && span.candidates.iter().all(|c| c.role == Role::Secondary);
        if kind == Kind::Gene
            && former
            && !self.params.paper
            && !self.is_used_as_a_gene(&span.tokens)
        {
            let mut diseases = self.exact(&span.tokens, |found| found == Kind::Disease);
            diseases.retain(|disease| disease.fit == Fit::Exact && !disease.weak);
            if !diseases.is_empty() {
                (kind, span.kind, span.candidates) = (Kind::Disease, Some(Kind::Disease), diseases);
            }
        }
        if span.candidates.iter().any(|candidate| !candidate.weak && candidate.fit != Fit::Loose) {
            span.source = Source::Dictionary;
        }
        // DTMiner's second rule: the CRF vouches for a short name.
        let written = &self.text[self.scan.bytes(&span.tokens)];
        // A mass, such as p50, has been the name of many proteins.
        let mass = written.strip_prefix('p').is_some_and(|rest| rest.parse::<u16>().is_ok());
        let generic = kind == Kind::Gene && (mass || self.is_generic(&span.tokens));
        for candidate in &mut span.candidates {
            let alias = candidate.role != Role::Preferred;
            let far_fetched =
                alias && (written.len() < 4 && candidate.fit == Fit::Loose || generic);
            let doubted = candidate.doubted && (candidate.symbol || kind == Kind::Gene);
            candidate.weak = (doubted || far_fetched) && !candidate.allowed && !self.params.paper;
        }
        span.tagged = true;
        let settled = matches!(
            span.candidates[..],
            [Candidate { kind: Kind::Gene, role: Role::Preferred, fit: Fit::Exact, .. }]
        ) || self.params.paper && !span.candidates.is_empty();
        if settled || self.scan.bytes(&span.tokens).len() > LONGEST_NAME {
            return;
        }
        let name = self.spelled_in_full(&span.tokens);
        let habit = self.lookup(kind, &name, hybrid, memo).habit;
        if habit == Some(Habit::Family) {
            return span
                .candidates
                .retain(|c| c.allowed || (c.role == Role::Preferred && c.fit != Fit::Loose));
        }
        if let Some(Habit::Concept(concept, same_ids)) = habit {
            match span.candidates.iter().position(|candidate| candidate.concept == concept) {
                Some(at) => {
                    let usual = &mut span.candidates[at];
                    (usual.usual, usual.weak) = (true, usual.weak && usual.doubted);
                }
                None if same_ids
                    && kind == Kind::Disease
                    && span.candidates.iter().any(|c| !c.symbol) =>
                {
                    span.candidates = vec![Candidate::resolved(concept, kind)];
                }
                None => {}
            }
        }
        let Some(least) = self.params.near_match.filter(|_| span.candidates.is_empty()) else {
            return;
        };
        let (candidates, nearness) = self.resolve(kind, &name, hybrid, memo);
        if nearness < 0.9 {
            let parts =
                conjuncts(&name).into_iter().map(|part| self.resolve(kind, &part, hybrid, memo));
            let best = |(found, nearness): (Vec<Candidate>, f32)| {
                found.into_iter().min_by_key(|c| c.role).filter(|_| nearness >= least)
            };
            span.candidates = parts.filter_map(best).collect();
            span.candidates.sort_by_key(|candidate| candidate.concept);
            span.candidates.dedup_by_key(|candidate| candidate.concept);
            span.several = span.candidates.len() > 1;
            if span.several {
                return;
            }
        }
        if nearness >= least {
            (span.candidates, span.source) = (candidates, Source::Resolver);
        } else if let Some(concept) =
            self.resolver.and_then(|resolver| resolver.resolve(self.library, kind, &name))
        {
            let valid = (concept as usize) < self.library.len()
                && self.library.concept(concept).kind() == kind;
            if valid {
                (span.candidates, span.source) =
                    (vec![Candidate::resolved(concept, kind)], Source::Resolver);
            }
        } else if span.candidates.is_empty() {
            span.candidates = self.contained(&span.tokens, kind);
        }
        // What rests on this document's abbreviations is no synonym for other documents.
        if span.source == Source::Resolver && *name != self.text[self.scan.bytes(&span.tokens)] {
            span.source = Source::Definition;
        }
    }

    fn lookup<'m>(
        &self,
        kind: Kind,
        name: &str,
        hybrid: &Hybrid,
        memo: &'m mut Memo,
    ) -> &'m mut Lookup {
        let memo = &mut memo[usize::from(kind == Kind::Disease)];
        if !memo.contains_key(name) {
            let habit = hybrid.habits.meaning(kind, name).filter(|habit| match habit {
                Habit::Family => true,
                Habit::Concept(concept, _) => self.library.concept(*concept).kind() == kind,
            });
            memo.insert(name.into(), Lookup { habit, near: None });
        }
        memo.get_mut(name).expect("it was just added")
    }

    /// The concepts that a name outside the vocabularies most likely means, and how surely.
    pub(super) fn resolve(
        &self,
        kind: Kind,
        name: &str,
        hybrid: &Hybrid,
        memo: &mut Memo,
    ) -> (Vec<Candidate>, f32) {
        let lookup = self.lookup(kind, name, hybrid, memo);
        let habit = lookup.habit;
        let near = lookup.near.get_or_insert_with(|| {
            let symbols = if kind == Kind::Gene { hybrid.near.symbols(name) } else { Vec::new() };
            let wordy = name.split(|c: char| !c.is_lowercase()).any(|word| word.len() >= 3);
            // Most of a gene's name is shared with its relatives, and a plural is a family.
            let least = self.params.near_match.unwrap_or(1.0).max(if kind == Kind::Gene {
                NEAR_GENE
            } else {
                0.0
            });
            let near = |found: &(u32, f32)| found.1 >= least;
            let sought = symbols.is_empty()
                && (wordy || name.len() > 8)
                && !(kind == Kind::Gene && name.ends_with('s'));
            let nearest =
                sought.then(|| hybrid.near.nearest(self.dictionary, kind, name, least)).flatten();
            let exactly = if symbols.is_empty() { 0.0 } else { 1.0 };
            let (patterns, nearness) =
                nearest.filter(near).map_or((symbols, exactly), |found| (vec![found.0], found.1));
            let names = patterns.into_iter().flat_map(|pattern| self.dictionary.names(pattern));
            let mut candidates: Vec<_> = (names.filter(|name| name.kind == kind))
                .map(|name| Candidate {
                    role: name.role,
                    ..Candidate::resolved(name.concept, kind)
                })
                .collect();
            candidates.sort_by_key(|candidate| (candidate.concept, candidate.role));
            candidates.dedup_by_key(|candidate| candidate.concept);
            match habit {
                // An acronym's meaning in other papers says little about this one.
                Some(Habit::Concept(concept, same_ids))
                    if (wordy || kind == Kind::Gene)
                        && (same_ids && kind == Kind::Disease || nearness < 0.9) =>
                {
                    (vec![Candidate::resolved(concept, kind)], 1.0)
                }
                Some(Habit::Family) => (Vec::new(), 0.0),
                _ => (candidates, nearness),
            }
        });
        near.clone()
    }

    /// Whether some tokens usually name a family of genes.
    pub(super) fn is_family(&self, tokens: &Range<usize>, hybrid: &Hybrid) -> bool {
        let habit = hybrid.habits.meaning(Kind::Gene, &self.text[self.scan.bytes(tokens)]);
        habit.map_or_else(|| self.is_generic(tokens), |habit| habit == Habit::Family)
    }

    /// Whether a gene's name is a plural or, like `DNA-binding protein`, is all common words.
    fn is_generic(&self, tokens: &Range<usize>) -> bool {
        let written = &self.text[self.scan.bytes(tokens)];
        let limit = if written.ends_with(" protein") { COMMON_WORD + 0.1 } else { COMMON_WORD };
        let common = |code: &char| self.dictionary.rarity(*code) < limit;
        let last = self.scan.word(tokens.end - 1).spelling;
        last.longest_word >= 6
            && last.capitals == 0
            && !written.contains(|c: char| c.is_numeric())
            && (["ins", "ases", "factors"].iter().any(|end| written.ends_with(end))
                || self.scan.codes(tokens).iter().all(common))
    }

    /// The text of some tokens, with long forms for short ones, and without their definitions.
    fn spelled_in_full(&self, tokens: &Range<usize>) -> std::borrow::Cow<'_, str> {
        let bytes = self.scan.bytes(tokens);
        let uses = &self.definitions.uses
            [self.definitions.uses.partition_point(|used| used.0.start < tokens.start)..];
        let (mut name, mut copied) = (String::new(), bytes.start);
        for (used, number) in
            uses.iter().take_while(|used| used.0.end <= tokens.end && used.0 != *tokens)
        {
            let (short, long) = (self.scan.bytes(used), &self.definitions.all[*number].long);
            name += &self.text[copied..short.start];
            if !tokens.contains(&long.start) {
                name += &self.text[self.scan.bytes(long)];
            }
            copied = short.end;
        }
        if copied == bytes.start {
            self.text[bytes].into()
        } else {
            (name + &self.text[copied..bytes.end]).into()
        }
    }

    /// The longest name inside a mention, where the rest only narrows it down: `severe X` is an X.
    fn contained(&self, tokens: &Range<usize>, kind: Kind) -> Vec<Candidate> {
        let found = self.scan.hits_within(tokens).filter_map(|hit| {
            let mut candidates =
                self.candidates(hit, |name, fit| name.kind == kind && fit != Fit::Loose);
            candidates.retain(|candidate| match kind {
                Kind::Gene => {
                    candidate.role == Role::Preferred
                        && self.shared_words(tokens, candidate.concept) >= 0.8
                }
                _ => !candidate.weak,
            });
            candidates.iter_mut().for_each(|candidate| candidate.weak = false);
            (!candidates.is_empty()).then_some((hit.surface.spelling.pieces, candidates))
        });
        found.max_by_key(|found| found.0).map(|found| found.1).unwrap_or_default()
    }
}

impl Candidate {
    fn resolved(concept: u32, kind: Kind) -> Self {
        let (role, fit) = (Role::Exact, Fit::Exact);
        Self {
            concept,
            kind,
            role,
            fit,
            symbol: false,
            weak: false,
            doubted: false,
            allowed: false,
            usual: false,
        }
    }
}
