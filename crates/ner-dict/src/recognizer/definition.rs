//! A short form means what its document says it means, wherever it stands.

use std::ops::Range;

use rustc_hash::FxHashMap;

use super::link::Memo;
use super::span::{Candidate, Span, layer, overlay};
use super::{Document, Hybrid};
use crate::dictionary::GAP;
use crate::scan::Scan;
use crate::token::Class;
use crate::{Kind, Role, Source, abbreviation};

/// An abbreviation, in tokens.
#[derive(Clone, Debug)]
pub(crate) struct Definition {
    pub(crate) short: Range<usize>,
    pub(crate) long: Range<usize>,
}

/// A document's abbreviations and every use of them.
#[derive(Debug, Default)]
pub(crate) struct Definitions {
    pub(crate) all: Vec<Definition>,
    /// Tokens, and the definition in force there. Sorted, and never overlapping.
    pub(crate) uses: Vec<(Range<usize>, usize)>,
}

impl Definitions {
    pub(crate) fn find(text: &str, scan: &Scan) -> Self {
        let all: Vec<_> = abbreviation::tight(text)
            .iter()
            .map(|found| Definition {
                short: scan.covering(&found.short),
                long: scan.covering(&found.long),
            })
            .filter(|found| !found.short.is_empty() && !found.long.is_empty())
            .collect();
        if all.is_empty() {
            return Self::default();
        }
        // Plural and singular share a key, and so do IL-6 and IL6.
        let key = |tokens: Range<usize>| {
            let spelling = scan.surface(tokens.clone(), text).spelling;
            let written = text[scan.bytes(&tokens)].chars();
            let others = written.filter(|c| c.is_numeric() || c.is_alphabetic() && !c.is_ascii());
            let digits = others.fold(0u32, |sum, c| sum.wrapping_mul(31).wrapping_add(c.into()));
            (spelling.exact, spelling.pieces, spelling.digits, digits)
        };
        let mut by_key: FxHashMap<_, Vec<usize>> = FxHashMap::default();
        let mut openers = [false; 256];
        let mut longest = 1;
        for (number, definition) in all.iter().enumerate() {
            by_key.entry(key(definition.short.clone())).or_default().push(number);
            openers[scan.word(definition.short.start).spelling.exact as u8 as usize] = true;
            longest = longest.max(definition.short.len()).max(3);
        }
        let mut uses = Vec::new();
        let mut at = 0;
        while at < scan.tokens.len() {
            let word = scan.word(at);
            let opens = word.class == Class::Word && openers[word.spelling.exact as u8 as usize];
            let ends = (at + 1..=(at + longest).min(scan.tokens.len())).rev().filter(|_| opens);
            let found = opens.then(|| {
                ends.filter(|&end| scan.class(end - 1) == Class::Word).find_map(|end| {
                    let numbers = by_key.get(&key(at..end))?;
                    // The latest definition so far holds; before the first, the first does.
                    let made = numbers.partition_point(|&n| all[n].short.start <= at);
                    let number = numbers[made.saturating_sub(1)];
                    let surface = scan.surface(at..end, text);
                    let own = scan.surface(all[number].short.clone(), text);
                    (own.pause >= surface.pause && own.spaced >= surface.spaced)
                        .then_some((at..end, number))
                })
            });
            match found.flatten() {
                Some(found) => {
                    at = found.0.end;
                    uses.push(found);
                }
                None => at += 1,
            }
        }
        Self { all, uses }
    }
}

/// The span that holds a token, among sorted spans.
pub(super) fn span_at(spans: &[Span], token: usize) -> Option<usize> {
    let at = spans.partition_point(|span| span.tokens.end <= token);
    spans.get(at).is_some_and(|span| span.tokens.start <= token).then_some(at)
}

impl Document<'_> {
    /// Replaces whatever was found at each use of a short form with the meaning of its long form.
    pub(super) fn apply_definitions(
        &self,
        mut spans: Vec<Span>,
        wanted_layer: Kind,
        memo: &mut Memo,
    ) -> Vec<Span> {
        // For each definition: how many of its uses were tagged as genes, as diseases, and not.
        let mut votes = vec![[0; 3]; self.definitions.all.len()];
        for (tokens, number) in &self.definitions.uses {
            match span_at(&spans, tokens.start).map(|at| &spans[at]) {
                Some(span) if span.tokens != *tokens => {}
                Some(span) if span.tagged => {
                    votes[*number][usize::from(span.kind != Some(Kind::Gene))] += 1
                }
                _ => votes[*number][2] += 1,
            }
        }
        let meanings: Vec<_> = (self.definitions.all.iter().zip(votes))
            .map(|(definition, votes)| match self.hybrid.filter(|_| wanted_layer == Kind::Gene) {
                Some(hybrid) => self.tagged_meaning(definition, votes, &mut spans, hybrid, memo),
                None => self.meaning(definition, &spans, wanted_layer),
            })
            .collect();
        let mut defined = Vec::new();
        for (tokens, number) in &self.definitions.uses {
            let found = span_at(&spans, tokens.start).map(|at| &spans[at]);
            // The short form is a part of a longer name, as in "AD-7 antigen".
            let inside =
                |span: &Span| span.tokens.start < tokens.start || span.tokens.end > tokens.end;
            if found.is_some_and(inside) || self.scan.surface(tokens.clone(), self.text).partial {
                continue;
            }
            let mut span = Span { tokens: tokens.clone(), ..meanings[*number].clone() };
            // "Duchenne muscular dystrophy (DMD) ... the DMD gene".
            if span.kind == Some(Kind::Disease) && self.is_called_a_gene(tokens) {
                let mut genes = self.exact(tokens, |kind| kind == Kind::Gene);
                genes.retain(|gene| gene.role == Role::Preferred);
                if !genes.is_empty() {
                    genes.iter_mut().for_each(|gene| gene.weak = false);
                    (span.kind, span.candidates) = (Some(Kind::Gene), genes);
                }
            }
            defined.push(span);
        }
        let mut spans = overlay(defined, spans);
        spans.retain(|span| span.kind.is_some() || !span.candidates.is_empty());
        spans
    }

    /// What a short form stands for. With no kind and no candidates, it is nothing of ours.
    fn meaning(&self, definition: &Definition, spans: &[Span], wanted_layer: Kind) -> Span {
        let Definition { short, long } = definition;
        let ours = |kind| layer(kind) == wanted_layer;
        let named = self.exact(short, ours);
        let last = span_at(spans, long.end - 1).filter(|&at| spans[at].tokens.end == long.end);
        let mut candidates = self.exact(long, ours);
        if let Some(span) = last.map(|at| &spans[at]).filter(|span| span.tokens.start < long.start)
        {
            candidates.clone_from(&span.candidates);
        }
        let both = |candidate: &Candidate| named.iter().any(|n| n.concept == candidate.concept);
        if candidates.iter().any(both) {
            candidates.retain(both);
        }
        if candidates.is_empty() {
            candidates = named;
            candidates.retain(|candidate| self.shared_words(long, candidate.concept) >= 0.6);
        }
        // Psoriatic arthritis is an arthritis, but a TNF receptor is not TNF.
        if let Some(span) = last.map(|at| &spans[at]).filter(|_| candidates.is_empty()) {
            candidates.extend(span.candidates.iter().filter(|c| c.kind != Kind::Gene && !c.weak));
        }
        if candidates.iter().any(|candidate| candidate.kind == Kind::Disease) {
            candidates.retain(|candidate| candidate.kind == Kind::Disease);
        }
        candidates.iter_mut().for_each(|candidate| candidate.weak = false);
        let kind = candidates.first().map(|candidate| candidate.kind);
        Span {
            tokens: short.clone(),
            kind,
            source: Source::Definition,
            candidates,
            ..Span::default()
        }
    }

    /// Like [`meaning`](Self::meaning), where the CRF has had its say on both forms.
    fn tagged_meaning(
        &self,
        definition: &Definition,
        votes: [u32; 3],
        spans: &mut [Span],
        hybrid: &Hybrid,
        memo: &mut Memo,
    ) -> Span {
        let Definition { short, long } = definition;
        let last = span_at(spans, long.end - 1).filter(|&at| spans[at].tokens.end == long.end);
        let [genes, diseases, neither] = votes;
        let voted = (genes + diseases > neither).then_some(if genes > diseases {
            Kind::Gene
        } else {
            Kind::Disease
        });
        let whole = last.filter(|&at| spans[at].tokens.start <= long.start);
        let long_kind = last.and_then(|at| spans[at].kind);
        // A gene may be named after a disease, so the short form's own uses have the last word.
        let kind = voted.or(long_kind);
        let mut meaning = Span {
            tokens: short.clone(),
            kind,
            source: Source::Definition,
            tagged: true,
            ..Span::default()
        };
        let Some(kind) = kind else { return meaning };
        let own =
            last.filter(|&at| long_kind == Some(kind) && (kind != Kind::Gene || Some(at) == whole));
        let family = kind == Kind::Gene && self.is_family(long, hybrid);
        let mut candidates = self.exact(long, |found| found == kind && !family);
        let mut sure = !candidates.is_empty();
        if let Some(span) = own.map(|at| &spans[at]).filter(|_| !sure || whole.is_some()) {
            (candidates, meaning.several) = (span.candidates.clone(), span.several);
            sure = span.source == Source::Dictionary && whole.is_some();
        }
        let mut named = self.exact(short, |found| found == kind);
        let both = |candidate: &Candidate| named.iter().any(|n| n.concept == candidate.concept);
        if candidates.iter().any(both) && !meaning.several {
            candidates.retain(both);
        } else if !sure && !family {
            let name = |tokens| &self.text[self.scan.bytes(tokens)];
            let least = self.params.near_match;
            if named.is_empty() && kind == Kind::Gene && least.is_some() {
                named = self.resolve(kind, name(short), hybrid, memo).0;
            }
            let enough = match kind {
                Kind::Gene if candidates.is_empty() => 0.2,
                _ => 0.6,
            };
            named.retain(|candidate| self.shared_words(long, candidate.concept) >= enough);
            if !named.is_empty() {
                (candidates, meaning.several) = (named, false);
            } else if let Some(least) = least.filter(|_| whole.is_none()) {
                let (near, nearness) = self.resolve(kind, name(long), hybrid, memo);
                if nearness >= least.max(0.85) || (candidates.is_empty() && nearness >= least) {
                    (candidates, meaning.several) = (near, false);
                }
            }
        }
        candidates.iter_mut().for_each(|candidate| candidate.weak = false);
        if let Some(span) =
            own.filter(|_| whole.is_some() && !candidates.is_empty()).map(|at| &mut spans[at])
        {
            if !span.candidates.iter().any(|known| known.concept == candidates[0].concept) {
                span.source = Source::Definition;
            }
            (span.candidates, span.several) = (candidates.clone(), meaning.several);
        }
        Span { candidates, ..meaning }
    }

    /// The share of these tokens' words that occur in a concept's names, rare words weighing more.
    pub(super) fn shared_words(&self, tokens: &Range<usize>, concept: u32) -> f32 {
        let own = self.dictionary.words(concept);
        let (mut shared, mut all) = (0.0, f32::MIN_POSITIVE);
        for &code in self.scan.codes(tokens) {
            let weight = self.dictionary.rarity(code);
            all += weight;
            if code != GAP && own.binary_search(&code).is_ok() {
                shared += weight;
            }
        }
        shared / all
    }
}
