//! Finding every pattern in a stream of codes.
//!
//! The Aho-Corasick automaton reads codes, not letters, as UTF-8. That keeps it a tenth of the
//! size and its matches aligned. Patterns of one code bypass it, and it sees only the stretches
//! in which each pair of neighbours occurs in some pattern, which is little of any text.

use std::ops::Range;

use aho_corasick::automaton::{Automaton, OverlappingState};
use aho_corasick::nfa::contiguous::NFA;

use crate::Error;

/// The filter of pairs has two to the power of this many bytes.
const FILTER_BITS: u32 = 19;
const NONE: u32 = u32::MAX;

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
fn slot(first: char, second: char) -> (usize, u8) {
    let hash = (u64::from(first) << 32 | u64::from(second)).wrapping_mul(0x9E37_79B9_7F4A_7C15);
    ((hash >> (64 - FILTER_BITS)) as usize, 1 << (hash >> (62 - FILTER_BITS) & 3))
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

    /// Calls `each` with the place and the pattern of every match, overlapping ones included.
    pub(crate) fn find(&self, stream: &[char], mut each: impl FnMut(Range<usize>, u32)) {
        let mut encoded = String::new();
        let mut opened = None;
        for (at, &code) in stream.iter().enumerate() {
            let single = self.singles[code as usize];
            if single != NONE {
                each(at..at + 1, single);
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
                        encoded.clear();
                        encoded.extend(&stream[start..=last]);
                        self.search(&encoded, start, &mut each);
                    }
                    opened = None;
                }
                _ => {}
            }
        }
    }

    fn search(&self, encoded: &str, offset: usize, each: &mut impl FnMut(Range<usize>, u32)) {
        let input = aho_corasick::Input::new(encoded);
        let mut state = OverlappingState::start();
        let (mut bytes, mut end) = (0, offset);
        while self.automaton.try_find_overlapping(&input, &mut state).is_ok()
            && let Some(found) = state.get_match()
        {
            end += encoded[bytes..found.end()].chars().count();
            bytes = found.end();
            let (pattern, length) = self.longer[found.pattern().as_usize()];
            each(end - length as usize..end, pattern);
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
            let (mut found, mut expected) = (BTreeSet::new(), BTreeSet::new());
            matcher.find(&stream, |place, pattern| _ = found.insert((place.start, place.end, pattern)));
            for (number, pattern) in (0..).zip(&patterns) {
                let pattern: Vec<char> = pattern.chars().collect();
                let starts = (0..stream.len()).filter(|&at| stream[at..].starts_with(&pattern));
                expected.extend(starts.map(|at| (at, at + pattern.len(), number)));
            }
            prop_assert_eq!(found, expected);
        }
    }
}
