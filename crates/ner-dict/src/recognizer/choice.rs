//! Choosing among the concepts that share a name.

use std::cell::LazyCell;
use std::ops::Range;

use rustc_hash::{FxHashMap, FxHashSet};

use super::Document;
use super::span::{Candidate, Span};
use crate::dictionary::Fit;
use crate::scan::Token;
use crate::{Kind, Mention, Role};

/// A symbol without its final number.
fn stem(symbol: &str) -> &str {
    symbol.trim_end_matches(|c: char| c.is_ascii_digit())
}

/// A name as a unit of DNA. The alleles of a triplet repeat are numbered, as in `GAA1`.
fn unit(name: &str) -> &str {
    if stem(name).len() == 3 { stem(name) } else { name }
}

impl Document<'_> {
    /// Turns spans into mentions, dropping weak ones that nothing supports.
    pub(super) fn choose(&self, mut spans: Vec<Span>) -> Vec<Mention> {
        if !self.params.paper {
            self.doubt_stems(&mut spans);
        }
        // Where each concept is first named beyond doubt.
        let mut named: FxHashMap<u32, usize> = FxHashMap::default();
        for span in &spans {
            let sure = match span.candidates[..] {
                [only] if !only.weak => Some(only.concept),
                _ if self.params.paper || !self.is_used_as_a_gene(&span.tokens) => None,
                _ => span
                    .candidates
                    .iter()
                    .find(|c| c.kind == Kind::Gene && c.role == Role::Preferred)
                    .map(|c| c.concept),
            };
            if let Some(concept) = sure {
                named.entry(concept).or_insert(span.tokens.start);
            }
        }
        let repeats = self.repeat_units(&spans);
        let words = LazyCell::new(|| self.scan.stream.iter().copied().collect::<FxHashSet<char>>());
        let mut mentions = Vec::with_capacity(spans.len());
        for Span { tokens, kind, source, mut candidates, several, tagged } in spans {
            if !repeats.is_empty() && repeats.contains(unit(&self.text[self.scan.bytes(&tokens)])) {
                continue;
            }
            if tagged
                && kind == Some(Kind::Gene)
                && !self.params.paper
                && self.names_a_relative(&tokens)
            {
                candidates.clear();
            }
            let supported = |candidate: &Candidate| {
                named
                    .get(&candidate.concept)
                    .is_some_and(|&at| at <= tokens.start || !self.params.paper)
            };
            if !several && candidates.iter().any(supported) {
                candidates.retain(supported);
            } else if !candidates.is_empty() {
                candidates.retain(|candidate| !candidate.weak);
                if candidates.is_empty() && !tagged {
                    continue;
                }
            }
            let Some(kind) = kind.or_else(|| self.likelier_kind(&tokens, &candidates)) else {
                continue;
            };
            candidates.retain(|candidate| candidate.kind == kind);
            let (concepts, ambiguous) = if self.params.paper || several || candidates.len() < 2 {
                (
                    candidates.iter().map(|candidate| candidate.concept).collect(),
                    candidates.len() > 1 && !several,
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

    /// Beside `SMN1`, `SMN` means that gene or its family, not another that has it as an alias.
    fn doubt_stems(&self, spans: &mut [Span]) {
        let written = |span: &Span| &self.text[self.scan.bytes(&span.tokens)];
        let approved =
            |span: &&Span| span.candidates.iter().any(|c| c.symbol && c.role == Role::Preferred);
        let numbered =
            spans.iter().filter(approved).map(written).filter(|name| stem(name) != *name);
        let stems: FxHashSet<&str> = numbered.map(stem).collect();
        for span in spans.iter_mut().filter(|span| stems.contains(written(span))) {
            for candidate in span.candidates.iter_mut().filter(|c| c.kind == Kind::Gene) {
                candidate.weak |=
                    candidate.role != Role::Preferred && !candidate.usual && !candidate.allowed;
            }
        }
    }

    /// The likes of `GAA` and `CAT` where the document uses them as DNA, not as symbols.
    fn repeat_units(&self, spans: &[Span]) -> FxHashSet<&str> {
        let units = spans.iter().map(|span| unit(&self.text[self.scan.bytes(&span.tokens)]));
        let is_dna = |unit: &&str| unit.bytes().all(|byte| b"ACGTU".contains(&byte));
        let units: FxHashSet<_> = units.filter(|_| !self.params.paper).filter(is_dna).collect();
        let tokens = if units.is_empty() { &[] } else { &self.scan.tokens[..] };
        let cues = ["repeat", "triplet", "trinucleotide", "expan", "codon", "motif", "tract"];
        let cued = |(at, token): (usize, &Token)| {
            let unit = *units.get(unit(&self.text[token.start..token.end]))?;
            let mut next = tokens[at + 1..].iter().take(3).map(|next| &self.text[next.start..]);
            let cued = next.any(|next| cues.iter().any(|cue| next.starts_with(cue)));
            (cued || self.text[token.end..].starts_with(")n")).then_some(unit)
        };
        tokens.iter().enumerate().filter_map(cued).collect()
    }

    /// Whether a gene's name only describes something else here, as in `EGF-like`, `Ras family`
    /// or `yeast Rad50`.
    fn names_a_relative(&self, tokens: &Range<usize>) -> bool {
        let bytes = self.scan.bytes(tokens);
        let after = self.text[bytes.end..].trim_start_matches([')', ' ', '-']);
        let after = after.strip_prefix("gene ").or(after.strip_prefix("protein ")).unwrap_or(after);
        let groups = ["like ", "family", "subfamily", "superfamily", "homology", "motif", "box"];
        let species =
            ["yeast ", "Drosophila ", "elegans ", "cerevisiae ", "pombe ", "coli ", "Arabidopsis "];
        groups.iter().any(|cue| after.starts_with(cue))
            || species.iter().any(|cue| self.text[..bytes.start].ends_with(cue))
    }

    /// Whether the next word says that these tokens are a gene.
    pub(super) fn is_called_a_gene(&self, tokens: &Range<usize>) -> bool {
        let next = self.scan.tokens.get(tokens.end).map(|token| &self.text[token.start..token.end]);
        matches!(next, Some("gene" | "protein" | "mRNA" | "transcript" | "promoter"))
    }

    /// Whether the words around these tokens are those that go with genes.
    pub(super) fn is_used_as_a_gene(&self, tokens: &Range<usize>) -> bool {
        let bytes = self.scan.bytes(tokens);
        let (before, after) = (&self.text[..bytes.start], &self.text[bytes.end..]);
        let follow = [
            " gene ",
            " genes",
            " mutation",
            " variant",
            " expression",
            " allele",
            " polymorphism",
        ];
        self.is_called_a_gene(tokens)
            || follow.iter().any(|cue| after.starts_with(cue))
            || ["utations in ", "utation in ", "ariants in ", " gene "]
                .iter()
                .any(|cue| before.ends_with(cue))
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
            let documents =
                self.hybrid.map_or(0, |hybrid| hybrid.habits.documents(candidate.concept));
            let habit = 3.0 * f32::from(candidate.usual) + 0.5 * f32::from(documents).ln_1p();
            role + fit + prior + habit + context
        };
        let mut scored: Vec<_> = candidates.iter().map(|c| (score(c), c.concept)).collect();
        scored.sort_by(|a, b| b.0.total_cmp(&a.0));
        let margin = scored[0].0 - scored[1].0;
        (if margin > 0.0 { vec![scored[0].1] } else { Vec::new() }, margin < 1.0)
    }
}
