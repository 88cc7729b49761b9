//! One pass over a document: its tokens, and every place where a name matches.

use std::ops::Range;

use rustc_hash::FxHashMap;
use xxhash_rust::xxh3::xxh3_64;

use crate::cache::warm;
use crate::dictionary::{Dictionary, Fit, GAP, Matches, Name, Spelling, Surface};
use crate::fold::{Folder, is_s};
use crate::token::{Class, for_each_token};

const RECENT: usize = 1 << 15;

/// What is worked out once for each distinct token.
#[derive(Clone, Debug)]
pub(crate) struct Word {
    pub(crate) class: Class,
    pub(crate) spelling: Spelling,
    /// Its codes in [`Scan::codes`].
    codes: Range<u32>,
    /// The first of them, which is nearly always the only one.
    first: char,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Token {
    pub(crate) start: usize,
    pub(crate) end: usize,
    pub(crate) word: u32,
}

/// Tokens that fit at least one name.
#[derive(Clone, Debug)]
pub(crate) struct Hit {
    pub(crate) tokens: Range<usize>,
    pub(crate) surface: Surface,
    pattern: u32,
}

impl Hit {
    /// The names that it fits, and how well.
    pub(crate) fn names<'a>(
        &'a self,
        dictionary: &'a Dictionary,
    ) -> impl Iterator<Item = (&'a Name, Fit)> {
        let names = dictionary.names(self.pattern).iter();
        names.filter_map(|name| Some((name, name.fit(&self.surface)?)))
    }
}

/// A token's hash. Short tokens take a path with no branch on their length.
#[inline]
fn token_hash(text: &[u8], start: usize, end: usize) -> u64 {
    let length = end - start;
    let short = |block: [u8; 16]| {
        let bytes = u128::from_le_bytes(block) & ((1 << (8 * length)) - 1);
        xxh3_64(&(bytes | (length as u128) << 120).to_le_bytes())
    };
    match text[start..].first_chunk() {
        _ if length >= 16 => long_hash(&text[start..end]),
        Some(&block) => short(block),
        None => short(padded(&text[start..])),
    }
}

#[cold]
fn long_hash(token: &[u8]) -> u64 {
    xxh3_64(token)
}

#[cold]
fn padded(rest: &[u8]) -> [u8; 16] {
    std::array::from_fn(|at| rest.get(at).copied().unwrap_or(0))
}

/// The current document, and a cache of the tokens of earlier ones.
#[derive(Clone, Debug, Default)]
pub(crate) struct Scan {
    known: FxHashMap<u64, u32>,
    /// The part of that which was used last, small enough to stay in the processor's cache.
    recent: Vec<(u32, u32)>,
    hashes: Vec<u64>,
    /// The tokens that were not among the recent ones.
    missed: Vec<usize>,
    pub(crate) words: Vec<Word>,
    codes: Vec<char>,
    folder: Folder,
    pub(crate) tokens: Vec<Token>,
    /// Ordered by their ends.
    pub(crate) hits: Vec<Hit>,
    /// The document's codes, and the token that each came from.
    pub(crate) stream: Vec<char>,
    owners: Vec<usize>,
    matches: Matches,
}

impl Scan {
    pub(crate) fn read(&mut self, text: &str, dictionary: &Dictionary) {
        self.tokenise(text, dictionary);
        self.encode(text);
        dictionary.matcher.find(&self.stream, &mut self.matches);
        let matches = &self.matches.found;
        warm(matches.iter().map(|found| dictionary.names(found.pattern)[0].concept));
        let mut hits = std::mem::take(&mut self.hits);
        hits.clear();
        for found in matches {
            let (codes, pattern) =
                (found.start..found.start + found.length as usize, found.pattern);
            let (first, last) = (self.owners[codes.start], self.owners[codes.end - 1]);
            let whole = self.owners.get(codes.end) != Some(&last)
                && (codes.start == 0 || self.owners[codes.start - 1] != first);
            // A long row of dashes is not a way of writing a name.
            if whole && last - first <= 4 * codes.len() {
                let tokens = first..last + 1;
                let hit = Hit { surface: self.surface(tokens.clone(), text), tokens, pattern };
                if hit.names(dictionary).next().is_some() {
                    hits.push(hit);
                }
            }
        }
        hits.sort_by_key(|hit| (hit.tokens.end, hit.tokens.start));
        self.hits = hits;
    }

    fn tokenise(&mut self, text: &str, dictionary: &Dictionary) {
        self.tokens.clear();
        self.hashes.clear();
        for_each_token(text, |Range { start, end }| {
            self.hashes.push(token_hash(text.as_bytes(), start, end));
            self.tokens.push(Token { start, end, word: 0 });
        });
        // No tag is zero, which marks an empty slot.
        let place = |hash: u64| (hash as usize % RECENT, (hash >> 32) as u32 | 1);
        self.recent.resize(RECENT, (0, 0));
        self.missed.resize(self.tokens.len(), 0);
        // A loop without branches, in which the lookups overlap.
        let mut missed = 0;
        for (at, (token, &hash)) in self.tokens.iter_mut().zip(&self.hashes).enumerate() {
            let (slot, tag) = place(hash);
            token.word = self.recent[slot].1;
            self.missed[missed] = at;
            missed += usize::from(self.recent[slot].0 != tag);
        }
        warm(
            self.missed[..missed]
                .iter()
                .filter_map(|&at| self.known.get(&self.hashes[at]).copied()),
        );
        for index in 0..missed {
            let at = self.missed[index];
            let (hash, Token { start, end, .. }) = (self.hashes[at], self.tokens[at]);
            let known = self.known.get(&hash).copied();
            let word = known.unwrap_or_else(|| self.learn(hash, &text[start..end], dictionary));
            let (slot, tag) = place(hash);
            (self.recent[slot], self.tokens[at].word) = ((tag, word), word);
        }
    }

    /// Turns the tokens into the stream of codes.
    fn encode(&mut self, text: &str) {
        warm(self.tokens.iter().map(|token| self.words[token.word as usize].first.into()));
        self.stream.clear();
        self.owners.clear();
        let mut apostrophe_end = usize::MAX;
        for (at, &Token { start, end, word: number }) in self.tokens.iter().enumerate() {
            let word = &self.words[number as usize];
            let length = self.stream.len();
            // Writing a code and taking it back is cheaper than guessing whether there is one.
            self.stream.push(word.first);
            self.owners.push(at);
            let inner_stop =
                (word.class == Class::Stop) & (text.as_bytes().get(end) != Some(&b' '));
            let mut count = word.codes.len();
            if inner_stop
                | (count > 1)
                | (start == apostrophe_end)
                | (word.class == Class::Apostrophe)
            {
                match word.class {
                    Class::Apostrophe => apostrophe_end = end,
                    Class::Word if start == apostrophe_end && is_s(&text[start..end]) => count = 0,
                    Class::Stop if text[end..].starts_with(char::is_alphanumeric) => count = 0,
                    _ => {
                        let codes = &self.codes[word.codes.start as usize..word.codes.end as usize];
                        self.stream.extend(codes.iter().skip(1));
                        self.owners.resize(self.stream.len(), at);
                    }
                }
            }
            self.stream.truncate(length + count);
            self.owners.truncate(length + count);
        }
    }

    #[cold]
    fn learn(&mut self, hash: u64, token: &str, dictionary: &Dictionary) -> u32 {
        let class = Class::of(token);
        let mut spelling = Spelling::default();
        let start = self.codes.len();
        if class == Class::Word {
            self.folder.token(token, |piece| {
                if spelling.pieces < u8::MAX {
                    self.codes.push(dictionary.codes.get(piece.folded));
                }
                spelling.add(Spelling::of(piece));
            });
        } else if matches!(class, Class::Stop | Class::Break) {
            self.codes.push(GAP);
        }
        let number = self.words.len() as u32;
        let first = self.codes.get(start).copied().unwrap_or(GAP);
        self.words.push(Word {
            class,
            spelling,
            first,
            codes: start as u32..self.codes.len() as u32,
        });
        self.known.insert(hash, number);
        number
    }

    pub(crate) fn word(&self, token: usize) -> &Word {
        &self.words[self.tokens[token].word as usize]
    }

    /// The codes of one token; a mark has none.
    pub(crate) fn word_codes(&self, token: usize) -> &[char] {
        let Word { class, codes, .. } = self.word(token);
        if *class == Class::Word {
            &self.codes[codes.start as usize..codes.end as usize]
        } else {
            &[]
        }
    }

    /// The class of a token, or a break past either end of the document.
    pub(crate) fn class(&self, token: usize) -> Class {
        self.tokens.get(token).map_or(Class::Break, |token| self.words[token.word as usize].class)
    }

    /// Whether a token follows the one before it with no space.
    pub(crate) fn joined(&self, token: usize) -> bool {
        let before = self.tokens.get(token.wrapping_sub(1));
        before.zip(self.tokens.get(token)).is_some_and(|(a, b)| a.end == b.start)
    }

    /// The bytes of some tokens, of which there is at least one.
    pub(crate) fn bytes(&self, tokens: &Range<usize>) -> Range<usize> {
        self.tokens[tokens.start].start..self.tokens[tokens.end - 1].end
    }

    /// The tokens that overlap some bytes.
    pub(crate) fn covering(&self, bytes: &Range<usize>) -> Range<usize> {
        let first = self.tokens.partition_point(|token| token.end <= bytes.start);
        first..self.tokens.partition_point(|token| token.start < bytes.end).max(first)
    }

    /// The codes of some tokens.
    pub(crate) fn codes(&self, tokens: &Range<usize>) -> &[char] {
        let at = |token: usize| self.owners.partition_point(|&owner| owner < token);
        &self.stream[at(tokens.start)..at(tokens.end)]
    }

    /// The hits that lie within some tokens.
    pub(crate) fn hits_within(&self, tokens: &Range<usize>) -> impl Iterator<Item = &Hit> {
        let Range { start, end } = *tokens;
        let first = self.hits.partition_point(|hit| hit.tokens.end <= start);
        let hits = self.hits[first..].iter().take_while(move |hit| hit.tokens.end <= end);
        hits.filter(move |hit| hit.tokens.start >= start)
    }

    pub(crate) fn surface(&self, tokens: Range<usize>, text: &str) -> Surface {
        let mut surface = Surface::default();
        let is_number = |token: usize| {
            let written = self.tokens.get(token).map_or("", |token| &text[token.start..token.end]);
            !written.is_empty() && written.bytes().all(|byte| byte.is_ascii_digit())
        };
        for token in tokens.clone() {
            let word = self.word(token);
            if token > tokens.start {
                let spaced = !self.joined(token);
                // A dash between spaces parts clauses.
                surface.pause |= word.class == Class::Pause
                    || (word.class == Class::Dash && spaced && !self.joined(token + 1));
                surface.spaced |= spaced && (word.spelling.letters > 0 || is_number(token));
                if self.class(token - 1) == Class::Apostrophe && word.spelling.letters == 1 {
                    continue;
                }
            }
            surface.spelling.add(word.spelling);
        }
        let dash_between = |dash: usize| {
            self.class(dash) == Class::Dash && self.joined(dash) && self.joined(dash + 1)
        };
        let before = tokens.start.wrapping_sub(1);
        surface.partial = (dash_between(tokens.end) && is_number(tokens.end + 1))
            || (dash_between(before)
                && is_number(before - 1)
                && self.class(before.wrapping_sub(2)) != Class::Dash);
        surface
    }
}
