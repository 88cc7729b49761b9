//! Every name of a library, as a pattern of numbered pieces.

mod matcher;
mod name;

use std::ops::Range;

use rustc_hash::{FxHashMap, FxHashSet};
use xxhash_rust::xxh3::xxh3_64;

pub(crate) use name::{Fit, Name, Spelling, Surface, Trust};

use crate::fold::Folder;
use crate::{Error, Kind, Library, Role};
use matcher::Matcher;
pub(crate) use matcher::Matches;

/// Stands for a piece that is in no name, and for a mark that no name crosses.
pub(crate) const GAP: char = '\0';

/// Longer names are descriptions, and would let one token start too many matches.
const MOST_PIECES: u8 = 24;

/// Names that mostly mean something else, as `kind<TAB>name`; `litmine train ner` measures them.
const DOUBTED: &str = include_str!("../../data/doubted.tsv");

/// Words that name the class of all diseases or genes, not a member of it.
const GENERIC: [&str; 14] = [
    "disease",
    "disorder",
    "syndrome",
    "condition",
    "medical condition",
    "other disease",
    "illness",
    "abnormality",
    "phenotype",
    "symptom",
    "gene",
    "protein",
    "all",
    "disease or disorder",
];

/// The numbers of the folded pieces of all names.
#[derive(Debug)]
pub(crate) struct Codes {
    by_hash: FxHashMap<u64, char>,
    /// By code. The gap and the surrogates, which are not characters, have empty ones.
    words: Vec<Box<str>>,
}

impl Codes {
    pub(crate) fn get(&self, folded: &str) -> char {
        self.by_hash.get(&xxh3_64(folded.as_bytes())).copied().unwrap_or(GAP)
    }

    pub(crate) fn word(&self, code: char) -> &str {
        &self.words[code as usize]
    }

    pub(crate) fn words(&self) -> &[Box<str>] {
        &self.words
    }

    /// A piece's code. When there are no more, it is the gap.
    fn add(&mut self, folded: &str) -> char {
        *self.by_hash.entry(xxh3_64(folded.as_bytes())).or_insert_with(|| {
            if self.words.len() == 0xD800 {
                self.words.resize(0xE000, Box::default());
            }
            self.words.push(folded.into());
            char::from_u32(self.words.len() as u32 - 1).unwrap_or(GAP)
        })
    }
}

#[derive(Debug)]
pub(crate) struct Dictionary {
    pub(crate) codes: Codes,
    pub(crate) matcher: Matcher,
    /// Where each pattern's names start, and where the last one's end.
    starts: Vec<u32>,
    names: Vec<Name>,
    /// The patterns' codes, and each pattern's place among them.
    patterns: String,
    places: Vec<Range<usize>>,
    /// The patterns of the user's block list.
    blocked: FxHashSet<String>,
    /// For each code, how many names of genes hold it, of diseases hold it, and of diseases end in it.
    profiles: Vec<[u32; 3]>,
    /// The codes in each concept's names, sorted.
    words: Vec<Box<[char]>>,
    /// For each code, the number of concepts that use it.
    uses: Vec<u32>,
}

impl Dictionary {
    pub(crate) fn new(library: &Library) -> Result<Self, Error> {
        let mut codes = Codes { by_hash: FxHashMap::default(), words: vec![Box::default()] };
        let mut folder = Folder::default();
        let mut encode = |name: &str, pattern: &mut String| {
            let mut spelling = Spelling::default();
            folder.name(name, |piece| {
                pattern.push(codes.add(piece.folded));
                spelling.add(Spelling::of(piece));
            });
            spelling
        };
        let mut pattern_of = |name: &str| {
            let mut pattern = String::new();
            let spelling = encode(name, &mut pattern);
            (pattern, spelling)
        };
        let [blocked, allowed]: [FxHashSet<String>; 2] = [&library.blocked, &library.allowed]
            .map(|names| names.iter().map(|name| pattern_of(name).0).collect());
        let generic: FxHashSet<String> = GENERIC.iter().map(|name| pattern_of(name).0).collect();
        let mut doubted: FxHashMap<String, Vec<(bool, Spelling)>> = FxHashMap::default();
        for (kind, name) in DOUBTED.lines().filter_map(|line| line.split_once('\t')) {
            let (pattern, spelling) = pattern_of(name);
            doubted.entry(pattern).or_default().push((kind == "gene", spelling));
        }

        let mut patterns = String::new();
        let mut entries: Vec<(Range<usize>, Name)> = Vec::new();
        let mut words = Vec::with_capacity(library.len());
        for concept in library.concepts() {
            let (first, kind) = (patterns.len(), concept.kind());
            for (written, role) in concept.names() {
                name::variants(written, kind, |text| {
                    let start = patterns.len();
                    let spelling = encode(text, &mut patterns);
                    let pattern = &patterns[start..];
                    let mut name = Name::new(text, spelling, concept.index(), kind, role);
                    // A symbol is listed as written; words are listed in lower case. The CRF may
                    // miss a rare disease throughout, so a preferred name in words is never doubted.
                    let listed = |&(gene, form): &(bool, Spelling)| {
                        let same = if name.symbol {
                            form.exact == spelling.exact
                        } else {
                            form.capitals == 0 && role != Role::Preferred
                        };
                        same && gene == (kind == Kind::Gene)
                    };
                    if allowed.contains(pattern) {
                        name.trust = Trust::Allowed;
                    } else if doubted.get(pattern).is_some_and(|forms| forms.iter().any(listed)) {
                        name.trust = Trust::Doubted;
                    }
                    let vague = spelling.letters == 0
                        || spelling.length() < 2
                        || (spelling.capitals < 2 && generic.contains(pattern));
                    if (!vague || name.trust == Trust::Allowed)
                        && (1..=MOST_PIECES).contains(&spelling.pieces)
                        && !blocked.contains(pattern)
                    {
                        entries.push((start..patterns.len(), name));
                    }
                });
            }
            let mut own: Vec<char> = patterns[first..].chars().collect();
            own.sort_unstable();
            own.dedup();
            words.push(own.into_boxed_slice());
        }

        if codes.words.len() > char::MAX as usize {
            return Err(Error::Library("the names hold over a million distinct words".into()));
        }
        let mut profiles = vec![[0; 3]; codes.words.len()];
        for (place, name) in
            entries.iter().filter(|entry| !entry.1.symbol && entry.1.kind <= Kind::Disease)
        {
            let (codes, side) =
                (patterns[place.clone()].chars(), usize::from(name.kind == Kind::Disease));
            codes.clone().for_each(|code| profiles[code as usize][side] += 1);
            codes.rev().take(side).for_each(|code| profiles[code as usize][2] += 1);
        }

        // The automaton's builder keeps transitions in sorted lists, so it is many times faster
        // when each pattern sorts before the last.
        let bytes = |span: &Range<usize>| &patterns.as_bytes()[span.clone()];
        entries.sort_by_cached_key(|entry| std::cmp::Reverse(bytes(&entry.0)));
        let (mut starts, mut places) = (vec![0], Vec::new());
        for group in entries.chunk_by(|a, b| bytes(&a.0) == bytes(&b.0)) {
            starts.push(starts[places.len()] + group.len() as u32);
            places.push(group[0].0.clone());
        }
        let matcher =
            Matcher::new(places.iter().map(|place| &patterns[place.clone()]), codes.words.len())?;
        let mut uses = vec![0; codes.words.len()];
        words.iter().flatten().for_each(|&code| uses[code as usize] += 1);
        let names = entries.into_iter().map(|entry| entry.1).collect();
        Ok(Self { codes, matcher, starts, names, patterns, places, blocked, profiles, words, uses })
    }

    /// The number of patterns.
    pub(crate) fn len(&self) -> u32 {
        self.places.len() as u32
    }

    /// A pattern's codes.
    pub(crate) fn pattern(&self, pattern: u32) -> &str {
        &self.patterns[self.places[pattern as usize].clone()]
    }

    /// Whether some tokens are a name on the user's block list.
    pub(crate) fn is_blocked(&self, scan: &crate::scan::Scan, tokens: &Range<usize>) -> bool {
        !self.blocked.is_empty() && self.blocked.contains(&String::from_iter(scan.codes(tokens)))
    }

    /// In coarse steps, how many names of genes hold a word, how many of diseases, and how many of
    /// diseases end in it. All zero for a token of several pieces.
    pub(crate) fn profile(&self, codes: &[char]) -> [u8; 3] {
        let counts = if let [code] = *codes { self.profiles[code as usize] } else { [0; 3] };
        counts.map(|count| count.checked_ilog(6).map_or(0, |steps| 1 + steps.min(3) as u8))
    }

    /// The names that fold to a pattern.
    pub(crate) fn names(&self, pattern: u32) -> &[Name] {
        let pattern = pattern as usize;
        &self.names[self.starts[pattern] as usize..self.starts[pattern + 1] as usize]
    }

    /// The codes in a concept's names, sorted.
    pub(crate) fn words(&self, concept: u32) -> &[char] {
        &self.words[concept as usize]
    }

    /// How much a shared word says: near 0 for `protein`, near 1 for a word of one concept.
    pub(crate) fn rarity(&self, code: char) -> f32 {
        let uses = self.uses.get(code as usize).map_or(1, |&uses| uses.max(1));
        1.0 - (uses as f32).ln() / (self.words.len() as f32 + 20.0).ln()
    }
}
