//! Finding every pattern in a stream of codes.
//!
//! The Aho-Corasick automaton reads codes, not letters, as UTF-8. That keeps it a tenth of the
//! size and its matches aligned. Patterns of one code bypass it, and it sees only the stretches
//! in which each pair of neighbours occurs in some pattern, which is little of any text.

use std::ops::Range;

use aho_corasick::automaton::{Automaton, OverlappingState};
use aho_corasick::nfa::contiguous::NFA;
use rustc_hash::FxHashMap;
use xxhash_rust::xxh3::xxh3_64_with_seed;

use crate::Error;
use crate::cache::warm;

/// The filter of pairs has two to the power of this many bytes.
const FILTER_BITS: u32 = 19;
const NONE: u32 = u32::MAX;
/// The most stretches whose matches are remembered between documents.
const STRETCHES_KEPT: usize = 200_000;

/// A pattern, and its place in codes.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Match {
    pub(crate) start: usize,
    pub(crate) length: u32,
    pub(crate) pattern: u32,
}

/// The matches in the last stream, and what the automaton found in earlier stretches, which recur.
#[derive(Clone, Debug, Default)]
pub(crate) struct Matches {
    pub(crate) found: Vec<Match>,
    /// The last stream's stretches, each with its hash.
    stretches: Vec<(u64, Range<usize>)>,
    /// By a stretch's hash, its part of `remembered`.
    known: FxHashMap<u64, Range<u32>>,
    remembered: Vec<Match>,
    encoded: String,
}

#[derive(Debug)]
pub(crate) struct Matcher {
    /// By code, the pattern that is this code alone.
    singles: Vec<u32>,
    automaton: NFA,
    /// For each of the automaton's patterns, its number among all and its length in codes.
    longer: Vec<(u32, u32)>,
    /// A Bloom filter. The low half of a byte is for pairs that open a pattern, the high for all.
    pairs: Vec<u8>,
    /// Another, for the pairs that close a pattern.
    closers: Vec<u8>,
}

/// A pair's byte in the filter, and its bit in that byte's low half.
///
/// The higher code, which tends to be the rarer in names, chooses a cache line or two. So the lines
/// that a text reads are as few as its words, not as many as its pairs.
fn slot(first: char, second: char) -> (usize, u8) {
    let mix = |key: u64| key.wrapping_mul(0x9E37_79B9_7F4A_7C15);
    let home = mix(first.max(second).into()) >> (64 - FILTER_BITS);
    let hash = mix(u64::from(first) << 32 | u64::from(second));
    ((home ^ hash >> 57) as usize, 1 << (hash >> 55 & 3))
}

/// A pair's byte and bit in the filter of closing pairs, which is half the size.
fn closer(first: char, second: char) -> (usize, u8) {
    let (byte, bit) = slot(first, second);
    (byte / 2, bit << (byte % 2 * 4))
}

impl Matcher {
    /// Takes distinct patterns, whose codes are all below `codes`.
    pub(super) fn new<'a>(
        patterns: impl Iterator<Item = &'a str>,
        codes: usize,
    ) -> Result<Self, Error> {
        let (mut singles, mut pairs) = (vec![NONE; codes], vec![0; 1 << FILTER_BITS]);
        let mut closers = vec![0; 1 << (FILTER_BITS - 1)];
        let (mut longer, mut texts) = (Vec::new(), Vec::new());
        for (number, pattern) in (0..).zip(patterns) {
            if let Ok(code) = pattern.parse::<char>() {
                singles[code as usize] = number;
                continue;
            }
            for (at, (first, second)) in pattern.chars().zip(pattern.chars().skip(1)).enumerate() {
                let (byte, bit) = slot(first, second);
                pairs[byte] |= bit << 4 | if at == 0 { bit } else { 0 };
            }
            for (second, first) in pattern.chars().rev().zip(pattern.chars().rev().skip(1)).take(1)
            {
                let (byte, bit) = closer(first, second);
                closers[byte] |= bit;
            }
            longer.push((number, pattern.chars().count() as u32));
            texts.push(pattern);
        }
        let automaton = (NFA::builder().prefilter(false).dense_depth(3).build(texts))
            .map_err(|cause| Error::Library(format!("too many names to match: {cause}")))?;
        Ok(Self { singles, automaton, longer, pairs, closers })
    }

    /// Finds every match, overlapping ones included, in no particular order.
    pub(crate) fn find(&self, stream: &[char], matches: &mut Matches) {
        let Matches { found, stretches, known, remembered, encoded } = matches;
        if known.len() >= STRETCHES_KEPT {
            known.clear();
            remembered.clear();
        }
        found.clear();
        stretches.clear();
        self.sift(stream, found, stretches);
        warm(stretches.iter().filter_map(|(hash, _)| {
            Some(remembered.get(known.get(hash)?.start as usize)?.pattern)
        }));
        for (hash, stretch) in stretches.iter() {
            let place = known.entry(*hash).or_insert_with(|| {
                let first = remembered.len() as u32;
                encoded.clear();
                encoded.extend(&stream[stretch.clone()]);
                self.search(encoded, remembered);
                first..remembered.len() as u32
            });
            let within = &remembered[place.start as usize..place.end as usize];
            found.extend(within.iter().map(|&it| Match { start: stretch.start + it.start, ..it }));
        }
    }

    /// Finds the patterns of one code, and the stretches that could hold a longer one.
    fn sift(
        &self,
        stream: &[char],
        found: &mut Vec<Match>,
        stretches: &mut Vec<(u64, Range<usize>)>,
    ) {
        let mut opened = None;
        for (at, &code) in stream.iter().enumerate() {
            let pattern = self.singles[code as usize];
            if pattern != NONE {
                found.push(Match { start: at, length: 1, pattern });
            }
            let (byte, bit) = slot(code, stream.get(at + 1).copied().unwrap_or(code));
            let known = if at + 1 < stream.len() { self.pairs[byte] } else { 0 };
            match opened {
                None if known & bit != 0 => opened = Some(at),
                Some(start) if known & bit << 4 == 0 => {
                    let closes = |&last: &usize| {
                        let (byte, bit) = closer(stream[last - 1], stream[last]);
                        self.closers[byte] & bit != 0
                    };
                    if let Some(last) = (start + 1..=at).rev().find(closes) {
                        let mix = |hash: u64, &code| {
                            xxh3_64_with_seed(&u32::from(code).to_le_bytes(), hash)
                        };
                        stretches.push((stream[start..=last].iter().fold(0, mix), start..last + 1));
                    }
                    opened = None;
                }
                _ => {}
            }
        }
    }

    fn search(&self, encoded: &str, found: &mut Vec<Match>) {
        let input = aho_corasick::Input::new(encoded);
        let mut state = OverlappingState::start();
        let (mut bytes, mut end) = (0, 0);
        while self.automaton.try_find_overlapping(&input, &mut state).is_ok()
            && let Some(last) = state.get_match()
        {
            end += encoded[bytes..last.end()].chars().count();
            bytes = last.end();
            let (pattern, length) = self.longer[last.pattern().as_usize()];
            found.push(Match { start: end - length as usize, length, pattern });
        }
    }
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;

    use proptest::prelude::*;

    use super::*;

    proptest! {
        #[test]
        fn it_finds_what_trying_every_place_finds(
            patterns in prop::collection::btree_set("[abé€]{1,4}", 0..12),
            text in "[abcé€]{0,40}",
        ) {
            let matcher = Matcher::new(patterns.iter().map(String::as_str), 0x2100).unwrap();
            let stream: Vec<char> = text.chars().collect();
            let (mut matches, mut expected) = (Matches::default(), BTreeSet::new());
            // What it remembers of another text must not matter.
            matcher.find(&stream[stream.len() / 3..], &mut matches);
            matcher.find(&stream, &mut matches);
            let place = |it: &Match| (it.start, it.start + it.length as usize, it.pattern);
            let found = BTreeSet::from_iter(matches.found.iter().map(place));
            for (number, pattern) in (0..).zip(&patterns) {
                let pattern: Vec<char> = pattern.chars().collect();
                let starts = (0..stream.len()).filter(|&at| stream[at..].starts_with(&pattern));
                expected.extend(starts.map(|at| (at, at + pattern.len(), number)));
            }
            prop_assert_eq!(found, expected);
        }
    }
}
