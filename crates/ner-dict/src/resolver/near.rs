//! The names nearest to one that no vocabulary holds.
//!
//! Shared stems find a few candidates quickly. Character trigrams mend unknown words beforehand
//! and rank the candidates afterwards.

use std::cmp::Reverse;

use rustc_hash::FxHashMap;
use xxhash_rust::xxh3::xxh3_64;

use super::stem::{is_specifier, stem, stems};
use crate::Kind;
use crate::cache::warm;
use crate::dictionary::Dictionary;
use crate::fold::{Folder, is_greek};

/// Names looked at for one query.
const BUDGET: usize = 500;
/// Of those, the ones compared by trigrams.
const FINALISTS: usize = 6;
/// How alike an unknown word must be to a known one to count as it.
const SAME_WORD: f32 = 0.72;

#[derive(Debug, Default)]
struct Stem {
    text: Box<str>,
    /// The patterns that hold it, for genes and for diseases, the shortest first.
    patterns: [Vec<u32>; 2],
}

#[derive(Debug, Default)]
pub(crate) struct NearNames {
    numbers: FxHashMap<Box<str>, u32>,
    stems: Vec<Stem>,
    /// Each stem's weight, apart from the rest so that they stay in cache.
    weights: Vec<f32>,
    /// Each pattern's stems, and where each pattern's start.
    bags: Vec<u32>,
    starts: Vec<u32>,
    by_trigram: FxHashMap<[u8; 3], Vec<u32>>,
    /// Sorted hashes of gene symbols run together, each with its pattern.
    symbols: Vec<(u64, u32)>,
}

fn trigrams(words: impl Iterator<Item = impl AsRef<str>>) -> Vec<[u8; 3]> {
    let mut all = Vec::new();
    for word in words {
        all.extend([b" ", word.as_ref().as_bytes(), b" "].concat().array_windows::<3>());
    }
    all.sort_unstable();
    all.dedup();
    all
}

fn dice(a: &[[u8; 3]], b: &[[u8; 3]]) -> f32 {
    let shared = a.iter().filter(|gram| b.binary_search(gram).is_ok()).count();
    2.0 * shared as f32 / (a.len() + b.len()).max(1) as f32
}

/// Runs a symbol's pieces together, so that `TGF-beta 1` meets `TGFB1`, and `Bcl-xL` `BCLXL`.
fn push_compact(key: &mut String, piece: &str) {
    if key.ends_with(|c: char| c.is_ascii_digit())
        && piece.starts_with(|c: char| c.is_ascii_digit())
    {
        key.push('.');
    }
    key.push_str(if is_greek(piece) { &piece[..1] } else { piece });
}

impl NearNames {
    pub(crate) fn new(dictionary: &Dictionary) -> Self {
        let mut near = Self { starts: vec![0], ..Self::default() };
        let mut stem_of: Vec<Option<u32>> = Vec::new();
        for word in dictionary.codes.words() {
            stem_of.push(stem(word).map(|stem| {
                *near.numbers.entry(stem.into()).or_insert_with(|| {
                    near.stems.push(Stem { text: stem.into(), ..Stem::default() });
                    near.stems.len() as u32 - 1
                })
            }));
        }
        let (mut key, mut bag) = (String::new(), Vec::new());
        let mut totals = [0; 2];
        for pattern in 0..dictionary.len() {
            let (codes, names) = (dictionary.pattern(pattern), dictionary.names(pattern));
            if names.iter().any(|name| name.kind == Kind::Gene) && codes.len() <= 12 {
                key.clear();
                codes.chars().for_each(|code| push_compact(&mut key, dictionary.codes.word(code)));
                near.symbols.push((xxh3_64(key.as_bytes()), pattern));
            }
            bag.clear();
            if names.iter().any(|name| !name.symbol) {
                bag.extend(codes.chars().filter_map(|code| *stem_of.get(code as usize)?));
                bag.sort_unstable();
                bag.dedup();
            }
            for (side, kind) in [Kind::Gene, Kind::Disease].into_iter().enumerate() {
                if names.iter().any(|name| name.kind == kind && !name.symbol) {
                    bag.iter()
                        .for_each(|&stem| near.stems[stem as usize].patterns[side].push(pattern));
                    totals[side] += 1;
                }
            }
            near.bags.extend(&bag);
            near.starts.push(near.bags.len() as u32);
        }
        near.symbols.sort_unstable();
        let length =
            |&pattern: &u32| near.starts[pattern as usize + 1] - near.starts[pattern as usize];
        for (number, stem) in (0..).zip(&mut near.stems) {
            let uses = stem.patterns[0].len() + stem.patterns[1].len();
            near.weights.push(((totals[0] + totals[1] + 50) as f32 / (uses + 1) as f32).ln());
            stem.patterns.iter_mut().filter(|p| p.len() > 64).for_each(|p| p.sort_by_key(length));
            if !stem.patterns[1].is_empty() && stem.text.len() >= 6 {
                for gram in trigrams([&stem.text].into_iter()) {
                    near.by_trigram.entry(gram).or_default().push(number);
                }
            }
        }
        near
    }

    /// The patterns of the gene symbols that `name` is another spelling of.
    pub(crate) fn symbols(&self, name: &str) -> Vec<u32> {
        let find = |name: &str| {
            let mut key = String::new();
            Folder::default().name(name, |piece| push_compact(&mut key, piece.folded));
            let hash = xxh3_64(key.as_bytes());
            let first = self.symbols.partition_point(|symbol| symbol.0 < hash);
            let found = self.symbols[first..].iter().take_while(|symbol| symbol.0 == hash);
            Some(found.map(|symbol| symbol.1).collect::<Vec<_>>())
                .filter(|f| !f.is_empty() && key.len() > 2)
        };
        // Marks of species, phosphorylation and protein, as in hMLH1, p-Akt and Sec61p.
        let unprefixed =
            ["phospho-", "pro-", "c-", "p-", "h-", "Hs", "hs", "hu", "h", "m", "r", "p", "s", "H"]
                .iter()
                .filter_map(|prefix| {
                    name.strip_prefix(prefix).filter(|rest| {
                        prefix.ends_with('-') || rest.starts_with(char::is_uppercase)
                    })
                });
        let unsuffixed =
            name.strip_suffix('p').filter(|rest| rest.ends_with(|c: char| c.is_ascii_digit()));
        [name].into_iter().chain(unprefixed).chain(unsuffixed).find_map(find).unwrap_or_default()
    }

    /// The pattern of the name of `kind` that is most like `name`, and how alike, up to 1.
    /// Names that cannot reach `least` are passed over.
    pub(crate) fn nearest(
        &self,
        dictionary: &Dictionary,
        kind: Kind,
        name: &str,
        least: f32,
    ) -> Option<(u32, f32)> {
        // What the stems must score, were the trigrams to agree fully.
        let least = (least - 0.25) / 0.75;
        let side = usize::from(kind != Kind::Gene);
        let unknown_weight = ((dictionary.len() + 50) as f32).ln();
        let (mut query, mut unknown) = (Vec::new(), 0.0);
        for stem in stems(name) {
            let known = self.numbers.get(stem.as_str()).copied();
            let used = known.filter(|&n| !self.stems[n as usize].patterns[side].is_empty());
            match used.or_else(|| self.misspelt(&stem).filter(|_| side == 1)).or(known) {
                Some(number) => query.push(number),
                None => unknown += unknown_weight,
            }
        }
        query.sort_unstable_by_key(|&n| (self.stems[n as usize].patterns[side].len(), n));
        query.dedup();
        let weight = |number: &u32| self.weights[*number as usize];
        let total = unknown + query.iter().map(weight).sum::<f32>();
        // A name that says less than the mention is a wider disease, but it is another gene.
        let (unsaid, added) = if side == 1 { (0.5, 1.0) } else { (1.0, 1.5) };

        let mut scored = Vec::new();
        let mut budget = BUDGET;
        // The weight that a name can share without holding any of the stems tried so far.
        let mut left = total - unknown;
        for &number in query.iter().take(3) {
            if left < least * (left + unsaid * (total - left)) {
                break;
            }
            left -= weight(&number);
            let patterns = &self.stems[number as usize].patterns[side];
            let patterns = &patterns[..patterns.len().min(budget / 2)];
            budget -= patterns.len();
            warm(patterns.iter().map(|&pattern| self.bag(pattern)[0]));
            for &pattern in patterns {
                let (mut shared, mut extra) = (0.0, 0.0);
                for stem in self.bag(pattern) {
                    let asked = query.iter().fold(false, |found, own| found | (own == stem));
                    let part = weight(stem) * f32::from(asked);
                    (shared, extra) = (shared + part, extra + (weight(stem) - part));
                }
                let score = shared / (shared + unsaid * (total - shared) + added * extra);
                if score >= least {
                    scored.push((Reverse((score * 1e4) as u32), pattern));
                }
            }
        }
        if scored.is_empty() {
            return None;
        }
        scored.sort_unstable();
        scored.dedup();
        let specifies = |stem: &&u32| is_specifier(&self.stems[**stem as usize].text);
        let agrees = |&(_, pattern): &(_, u32)| {
            let bag = self.bag(pattern);
            bag.iter().filter(specifies).all(|stem| query.contains(stem))
                && (side == 1 || query.iter().filter(specifies).all(|stem| bag.contains(stem)))
        };
        let own = trigrams(Folder::default().key(name).split_whitespace());
        let finalists =
            scored.into_iter().filter(agrees).take(FINALISTS).map(|(score, pattern)| {
                let words =
                    dictionary.pattern(pattern).chars().map(|code| dictionary.codes.word(code));
                (pattern, 0.75 * score.0 as f32 / 1e4 + 0.25 * dice(&own, &trigrams(words)))
            });
        finalists.max_by(|a, b| a.1.total_cmp(&b.1))
    }

    fn bag(&self, pattern: u32) -> &[u32] {
        let pattern = pattern as usize;
        &self.bags[self.starts[pattern] as usize..self.starts[pattern + 1] as usize]
    }

    /// The stem of a disease's name that an unknown one is a slip for.
    fn misspelt(&self, stem: &str) -> Option<u32> {
        let grams = trigrams(Some(stem).filter(|stem| stem.len() >= 6).into_iter());
        let mut lists: Vec<_> = grams.iter().filter_map(|gram| self.by_trigram.get(gram)).collect();
        lists.sort_by_key(|list| list.len());
        // Hypo- and hyper- differ early, so the first letters must be the same.
        let starts_alike = |&&n: &&u32| self.stems[n as usize].text.get(..4) == stem.get(..4);
        let candidates = lists.into_iter().take(4).flatten().filter(starts_alike);
        let scored = candidates
            .map(|&n| (n, dice(&grams, &trigrams([&self.stems[n as usize].text].into_iter()))));
        scored
            .filter(|found| found.1 >= SAME_WORD)
            .max_by(|a, b| a.1.total_cmp(&b.1))
            .map(|found| found.0)
    }
}
