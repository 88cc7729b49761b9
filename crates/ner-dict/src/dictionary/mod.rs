//! Every name of a library in one Aho-Corasick automaton.
//!
//! The automaton reads word numbers, not letters: each folded piece is written as the character
//! with that code point. That keeps it a tenth of the size, and UTF-8 keeps matches aligned.

mod name;

use std::ops::Range;

use aho_corasick::automaton::{Automaton, OverlappingState};
use aho_corasick::nfa::contiguous::NFA;
use rustc_hash::{FxHashMap, FxHashSet};
use xxhash_rust::xxh3::xxh3_64;

pub(crate) use name::{Fit, Name, Spelling, Surface, Trust};

use crate::fold::Folder;
use crate::{Error, Kind, Library};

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
#[derive(Debug, Default)]
pub(crate) struct Codes(FxHashMap<u64, char>);

impl Codes {
    pub(crate) fn get(&self, folded: &str) -> char {
        self.0.get(&xxh3_64(folded.as_bytes())).copied().unwrap_or(GAP)
    }

    /// One more than the highest code.
    pub(crate) fn end(&self) -> usize {
        self.0.len() + 1 + 0x800
    }

    fn add(&mut self, folded: &str) -> char {
        let next = self.0.len() as u32 + 1;
        // Surrogates are not characters. Past the last character, words share a code.
        let code = char::from_u32(if next < 0xD800 { next } else { next + 0x800 });
        *self.0.entry(xxh3_64(folded.as_bytes())).or_insert(code.unwrap_or(char::MAX))
    }
}

#[derive(Debug)]
pub(crate) struct Dictionary {
    pub(crate) codes: Codes,
    automaton: NFA,
    /// Where each pattern's names start, and where the last one's end.
    starts: Vec<u32>,
    names: Vec<Name>,
    /// The codes in each concept's names, sorted.
    words: Vec<Box<[char]>>,
    /// For each code, the number of concepts that use it.
    uses: Vec<u32>,
}

impl Dictionary {
    pub(crate) fn new(library: &Library) -> Result<Self, Error> {
        let mut codes = Codes::default();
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
            (pattern, spelling.exact)
        };
        let [blocked, allowed]: [FxHashSet<String>; 2] = [&library.blocked, &library.allowed]
            .map(|names| names.iter().map(|name| pattern_of(name).0).collect());
        let generic: FxHashSet<String> = GENERIC.iter().map(|name| pattern_of(name).0).collect();
        let mut doubted: FxHashMap<String, Vec<(bool, u32)>> = FxHashMap::default();
        for (kind, name) in DOUBTED.lines().filter_map(|line| line.split_once('\t')) {
            let (pattern, exact) = pattern_of(name);
            doubted.entry(pattern).or_default().push((kind == "gene", exact));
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
                    let listed = |&(gene, exact): &(bool, u32)| {
                        gene == (kind == Kind::Gene) && (!name.symbol || exact == spelling.exact)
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

        // The automaton's builder keeps transitions in sorted lists, so it is many times faster
        // when each pattern sorts before the last.
        let bytes = |span: &Range<usize>| &patterns.as_bytes()[span.clone()];
        entries.sort_by_cached_key(|entry| std::cmp::Reverse(bytes(&entry.0)));
        let (mut starts, mut distinct) = (vec![0], Vec::new());
        for group in entries.chunk_by(|a, b| bytes(&a.0) == bytes(&b.0)) {
            starts.push(starts[distinct.len()] + group.len() as u32);
            distinct.push(bytes(&group[0].0));
        }
        let automaton = NFA::builder()
            .prefilter(false)
            .dense_depth(2)
            .build(distinct)
            .map_err(|cause| Error::Library(format!("too many names to match: {cause}")))?;
        let mut uses = vec![0; codes.end()];
        words.iter().flatten().for_each(|&code| uses[code as usize] += 1);
        let names = entries.into_iter().map(|entry| entry.1).collect();
        Ok(Self { codes, automaton, starts, names, words, uses })
    }

    /// Calls `each` with every match in a stream of codes: its bytes there, and its pattern.
    pub(crate) fn matches(&self, stream: &str, mut each: impl FnMut(Range<usize>, u32)) {
        let input = aho_corasick::Input::new(stream);
        let mut state = OverlappingState::start();
        while self.automaton.try_find_overlapping(&input, &mut state).is_ok()
            && let Some(found) = state.get_match()
        {
            each(found.range(), found.pattern().as_u32());
        }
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
