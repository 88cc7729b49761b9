//! What the networks are told about a token.

use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::xxh3_64_with_seed;

use crate::Tag;

/// Features of a word's spelling: the word itself, its shape, and its beginnings and endings.
const SPELLING: usize = 11;
/// How many of them, from the first, the parser sees.
const PARSED: usize = 3;
/// Feature 0 is none; then come the ways of spacing, the tags, and the lexicon's features.
const FIRST_SPACING: u32 = 1;
const FIRST_TAG: u32 = FIRST_SPACING + 5;
const FIRST_SPELLING: u32 = FIRST_TAG + Tag::ALL.len() as u32;
/// Sentences that count as one stretch of text, about an article's worth.
const STRETCH: usize = 300;

/// A token's features: its spelling, then its spacing.
pub(super) type Features = [u32; SPELLING + 1];

/// Hashes the features of words.
#[derive(Debug, Default)]
pub(super) struct Speller {
    folded: String,
    shape: String,
}

impl Speller {
    fn hashes(&mut self, word: &str) -> [u64; SPELLING] {
        let Self { folded, shape } = self;
        folded.clear();
        shape.clear();
        let mut run = ('\0', 0);
        for character in word.chars() {
            let class = match character {
                '‐' | '‑' => '-',
                '’' => '\'',
                _ if character.is_uppercase() => 'A',
                _ if character.is_ascii_lowercase() => 'a',
                _ if character.is_alphabetic() => 'α',
                _ if character.is_numeric() => '0',
                _ => character,
            };
            run = (class, if class == run.0 { run.1 + 1 } else { 1 });
            match class {
                'A' => folded.extend(character.to_lowercase()),
                'a' | 'α' => folded.push(character),
                '0' if run.1 > 1 => {}
                _ => folded.push(class),
            }
            if run.1 <= 2 || class == '0' && run.1 <= 4 {
                shape.push(class);
            }
        }
        let ending = |length: usize| {
            let start = folded.char_indices().rev().nth(length - 1);
            start.map_or(&folded[..], |(start, _)| &folded[start..])
        };
        fn beginning(word: &str, length: usize) -> &str {
            word.char_indices().nth(length).map_or(word, |(end, _)| &word[..end])
        }
        let parts: [&str; SPELLING] = [
            folded,
            shape,
            ending(3),
            ending(1),
            ending(2),
            ending(4),
            ending(5),
            beginning(word, 1),
            beginning(folded, 2),
            beginning(folded, 4),
            // The spelling as it stands, where folding loses something: "In", "A", "1".
            if word == folded { "" } else { word },
        ];
        std::array::from_fn(|kind| xxh3_64_with_seed(parts[kind].as_bytes(), kind as u64))
    }
}

/// The features of spelling that the treebank has, by hash.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(super) struct Lexicon {
    /// The parser's features come first.
    hashes: Vec<u64>,
    parsed: usize,
}

impl Lexicon {
    /// The lexicon of these sentences, and for each feature the stretches of text that have it.
    pub(super) fn learn<'a>(
        sentences: impl Iterator<Item = impl Iterator<Item = &'a str>>,
    ) -> (Self, Vec<u32>) {
        #[derive(Default)]
        struct Seen {
            kind: usize,
            count: usize,
            stretches: u32,
            last: Option<usize>,
        }
        let (mut speller, mut seen) = (Speller::default(), FxHashMap::<u64, Seen>::default());
        for (sentence, words) in sentences.enumerate() {
            let stretch = Some(sentence / STRETCH);
            for (kind, hash) in words.flat_map(|word| speller.hashes(word).into_iter().enumerate())
            {
                let seen = seen.entry(hash).or_insert(Seen { kind, ..Seen::default() });
                seen.count += 1;
                seen.stretches += u32::from(std::mem::replace(&mut seen.last, stretch) != stretch);
            }
        }
        let is_parsed = |seen: &Seen| seen.kind < PARSED && seen.count >= 3;
        let is_kept = |seen: &Seen| match seen.kind {
            0 => true,
            1..=4 => seen.count >= 2,
            _ => seen.stretches >= 2 && seen.count >= 3,
        };
        let mut kept: Vec<_> = seen.into_iter().filter(|(_, seen)| is_kept(seen)).collect();
        // Common features lie together, which spares the cache.
        kept.sort_unstable_by_key(|(hash, seen)| {
            (!is_parsed(seen), usize::MAX - seen.count, *hash)
        });
        let parsed = kept.partition_point(|(_, seen)| is_parsed(seen));
        let mut stretches = vec![u32::MAX; FIRST_SPELLING as usize];
        stretches.extend(kept.iter().map(|(_, seen)| seen.stretches));
        (Self { hashes: kept.into_iter().map(|(hash, _)| hash).collect(), parsed }, stretches)
    }

    pub(super) fn tagger_features(&self) -> usize {
        FIRST_SPELLING as usize + self.hashes.len()
    }

    pub(super) fn parser_features(&self) -> usize {
        self.parsed.saturating_add(FIRST_SPELLING as usize)
    }

    pub(super) fn index(&self) -> Index {
        Index(self.hashes.iter().copied().zip(FIRST_SPELLING..).collect())
    }

    /// What the parser sees of tagged tokens.
    pub(super) fn for_parser(&self, tokens: &[Features], tags: &[Tag]) -> Vec<[u32; PARSED + 2]> {
        let known = |feature: u32| feature * u32::from((feature as usize) < self.parser_features());
        let seen = |(token, &tag): (&Features, &Tag)| {
            let tag = FIRST_TAG + tag as u32;
            [known(token[0]), known(token[1]), known(token[2]), token[SPELLING], tag]
        };
        tokens.iter().zip(tags).map(seen).collect()
    }
}

/// A lexicon, for look-up.
#[derive(Debug)]
pub(super) struct Index(FxHashMap<u64, u32>);

impl Index {
    /// The features of a word whose spacing is unknown.
    pub(super) fn features(&self, word: &str, speller: &mut Speller) -> Features {
        let mut features = [FIRST_SPACING; SPELLING + 1];
        for (feature, hash) in features.iter_mut().zip(speller.hashes(word)) {
            *feature = self.0.get(&hash).copied().unwrap_or(0);
        }
        features
    }
}

/// Records which tokens touch their neighbours; `touches(i)` is whether token `i` touches the
/// next. A sentence in which none does may have been split beforehand, so it tells nothing.
pub(super) fn add_spacing(tokens: &mut [Features], touches: impl Fn(usize) -> bool) {
    let last = tokens.len().saturating_sub(1);
    if (0..last).any(&touches) {
        let mut before = false;
        for (at, token) in tokens.iter_mut().enumerate() {
            let after = at < last && touches(at);
            token[SPELLING] = FIRST_SPACING + 1 + u32::from(before) + 2 * u32::from(after);
            before = after;
        }
    }
}
