//! One pass over a document: its tokens, and every place where a name matches.

use std::ops::Range;

use rustc_hash::FxHashMap;
use xxhash_rust::xxh3::xxh3_64;

use crate::dictionary::{Dictionary, Fit, GAP, Name, Spelling, Surface};
use crate::fold::{Folder, is_s};
use crate::token::{Class, tokens};

/// Distinct tokens to remember between documents.
const CACHE_LIMIT: usize = 300_000;

/// What is worked out once for each distinct token.
#[derive(Clone, Debug)]
pub(crate) struct Word {
    pub(crate) class: Class,
    pub(crate) spelling: Spelling,
    /// Its codes in [`Scan::codes`].
    codes: Range<u32>,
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

/// The current document, and a cache of the tokens of earlier ones.
#[derive(Clone, Debug, Default)]
pub(crate) struct Scan {
    known: FxHashMap<u64, u32>,
    pub(crate) words: Vec<Word>,
    codes: String,
    folder: Folder,
    pub(crate) tokens: Vec<Token>,
    /// Ordered by their ends.
    pub(crate) hits: Vec<Hit>,
    /// The document's codes, and the token that each byte of them came from.
    pub(crate) stream: String,
    owners: Vec<usize>,
}

impl Scan {
    /// Forgets the cached tokens if there are too many, and says whether it did.
    pub(crate) fn trim(&mut self) -> bool {
        let full = self.words.len() > CACHE_LIMIT;
        if full {
            *self = Self::default();
        }
        full
    }

    pub(crate) fn read(&mut self, text: &str, dictionary: &Dictionary) {
        self.tokens.clear();
        self.stream.clear();
        self.owners.clear();
        let mut apostrophe_end = usize::MAX;
        for Range { start, end } in tokens(text) {
            let token = &text[start..end];
            let hash = xxh3_64(token.as_bytes());
            let number = match self.known.get(&hash) {
                Some(&number) => number,
                None => self.learn(hash, token, dictionary),
            };
            let word = &self.words[number as usize];
            match word.class {
                Class::Word if start == apostrophe_end && is_s(token) => {}
                Class::Word => {
                    self.stream += &self.codes[word.codes.start as usize..word.codes.end as usize];
                }
                Class::Apostrophe => apostrophe_end = end,
                Class::Stop if text[end..].starts_with(char::is_alphanumeric) => {}
                Class::Stop | Class::Break => self.stream.push(GAP),
                Class::Dash | Class::Pause => {}
            }
            self.owners.resize(self.stream.len(), self.tokens.len());
            self.tokens.push(Token { start, end, word: number });
        }
        let mut hits = std::mem::take(&mut self.hits);
        hits.clear();
        dictionary.matches(&self.stream, |bytes, pattern| {
            let (first, last) = (self.owners[bytes.start], self.owners[bytes.end - 1]);
            let whole = self.owners.get(bytes.end) != Some(&last)
                && (bytes.start == 0 || self.owners[bytes.start - 1] != first);
            // A long row of dashes is not a way of writing a name.
            if whole && last - first <= 2 * bytes.len() {
                let tokens = first..last + 1;
                let hit = Hit { surface: self.surface(tokens.clone(), text), tokens, pattern };
                if hit.names(dictionary).next().is_some() {
                    hits.push(hit);
                }
            }
        });
        self.hits = hits;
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
        }
        let number = self.words.len() as u32;
        self.words.push(Word { class, spelling, codes: start as u32..self.codes.len() as u32 });
        self.known.insert(hash, number);
        number
    }

    pub(crate) fn word(&self, token: usize) -> &Word {
        &self.words[self.tokens[token].word as usize]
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
    pub(crate) fn codes(&self, tokens: &Range<usize>) -> &str {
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
