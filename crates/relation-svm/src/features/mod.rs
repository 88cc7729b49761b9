//! From a candidate to its features.
//!
//! A feature is known by a hash of its parts, which are hashed once a sentence. Its name is built
//! only for callers who will read it.

mod path;
mod words;

use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::xxh3_64;

use crate::{Candidate, Group, Kernel, Role};
use path::Path;

/// One feature of a candidate.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Feature {
    /// Its group.
    pub group: Group,
    /// Its kind and its words, such as `path: risk for DISEASE`.
    pub name: String,
    /// Its value or, from [`Model::explain`](crate::Model::explain), what it adds to the score.
    pub value: f32,
}

/// A string with its hash.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Atom<'a> {
    pub(crate) text: &'a str,
    pub(crate) hash: u64,
}

impl<'a> Atom<'a> {
    #[inline(always)]
    pub(crate) fn new(text: &'a str) -> Self {
        Self { text, hash: xxh3_64(text.as_bytes()) }
    }

    /// Hashes `text` in lower case with each run of digits as 0, and leaves that form in `lower`.
    pub(crate) fn folded(text: &'a str, lower: &mut String) -> Self {
        lower.clear();
        for letter in text.chars() {
            match letter {
                '0'..='9' if lower.ends_with('0') => {}
                '0'..='9' => lower.push('0'),
                _ if letter.is_ascii() => lower.push(letter.to_ascii_lowercase()),
                _ => lower.extend(letter.to_lowercase()),
            }
        }
        Self { text, hash: xxh3_64(lower.as_bytes()) }
    }
}

/// The first six characters, which is enough to join "associated" with "association".
pub(crate) fn stem(word: &str) -> &str {
    word.char_indices().nth(6).map_or(word, |(end, _)| &word[..end])
}

/// What is kept of a feature's name.
pub(crate) trait Name {
    fn new(kind: &str, parts: &[Atom<'_>]) -> Self;
}

impl Name for () {
    fn new(_: &str, _: &[Atom<'_>]) {}
}

impl Name for String {
    fn new(kind: &str, parts: &[Atom<'_>]) -> Self {
        let parts: Vec<&str> = parts.iter().map(|part| part.text).collect();
        if parts.is_empty() { kind.to_owned() } else { format!("{kind}: {}", parts.join(" ")) }
    }
}

pub(crate) struct Entry<N> {
    pub(crate) key: u32,
    pub(crate) value: f32,
    pub(crate) group: Group,
    pub(crate) name: N,
}

impl From<Entry<String>> for Feature {
    fn from(Entry { group, name, value, .. }: Entry<String>) -> Self {
        Self { group, name, value }
    }
}

/// Collects the features of one group after another.
pub(crate) struct Sink<N> {
    group: Group,
    entries: Vec<Entry<N>>,
}

impl<N: Name> Sink<N> {
    #[inline(always)]
    fn put(&mut self, kind: &str, parts: &[Atom<'_>], value: f32) {
        let mix = |hash: u64, part: &Atom<'_>| {
            (hash.rotate_left(26) ^ part.hash).wrapping_mul(0x9e37_79b9_7f4a_7c15)
        };
        let key = (parts.iter().fold(Atom::new(kind).hash, mix) >> 32) as u32;
        self.entries.push(Entry { key, value, group: self.group, name: N::new(kind, parts) });
    }

    /// Adds a member to a bag.
    #[inline(always)]
    fn member(&mut self, kind: &str, parts: &[Atom<'_>]) {
        self.put(kind, parts, 1.0);
    }

    /// Adds a measurement, unless it is 0.
    #[inline(always)]
    pub(crate) fn measure(&mut self, name: &str, value: impl Into<f32>) {
        let value = value.into();
        if value != 0.0 {
            self.put(name, &[], value);
        }
    }
}

/// The features of `candidate`; without `tree`, those that it would have if it were not parsed.
pub(crate) fn extract<N: Name>(
    candidate: &Candidate<'_>,
    kernel: &Kernel,
    tree: bool,
) -> Vec<Entry<N>> {
    let path = tree.then(|| Path::new(candidate));
    let mut all = Vec::with_capacity(256);
    let mut sink = Sink { group: Group::Local, entries: Vec::with_capacity(64) };
    for group in Group::ALL.into_iter().filter(|&group| kernel.weight(group) > 0.0) {
        sink.group = group;
        match (group, &path) {
            (Group::Local, _) => words::local(candidate, tree, &mut sink),
            (Group::Global, Some(path)) => path.global(candidate, &mut sink),
            (Group::Edges, Some(path)) => path.edges(candidate, &mut sink),
            (Group::Global | Group::Edges, None) => {}
            (Group::Between, _) => words::between(candidate, &mut sink),
            (Group::Words, _) => words::all(candidate, &mut sink),
            (Group::Name, _) => words::name(candidate, &mut sink),
            (Group::Shape, _) => {
                words::shape(candidate, &mut sink);
                path.iter().for_each(|path| path.shape(candidate, &mut sink));
            }
            (Group::Context, _) => candidate.context.iter().for_each(|it| it.emit(&mut sink)),
        }
        let mut square = kernel.weight(group);
        if group.is_bag() {
            sink.entries.sort_unstable_by_key(|entry| entry.key);
            sink.entries.dedup_by_key(|entry| entry.key);
            square /= sink.entries.len() as f32;
        }
        let scale = square.sqrt();
        all.extend(sink.entries.drain(..).map(|it| Entry { value: it.value * scale, ..it }));
    }
    all
}

impl<'a> Candidate<'a> {
    /// What stands for the word at `index` if it is a mention, whose name says nothing of a link.
    fn mask(&self, index: usize) -> Option<Atom<'static>> {
        match self.sentence.words[index].role {
            _ if index == self.gene => Some(Atom::new("GENE")),
            _ if index == self.disease => Some(Atom::new("DISEASE")),
            Some(Role::Gene) => Some(Atom::new("OTHER_GENE")),
            Some(Role::Disease) => Some(Atom::new("OTHER_DISEASE")),
            None => None,
        }
    }

    fn lemma(&self, index: usize) -> Atom<'a> {
        self.mask(index).unwrap_or(self.sentence.nodes[index].lemma)
    }

    fn stem(&self, index: usize) -> Atom<'a> {
        self.mask(index).unwrap_or(self.sentence.words[index].stem)
    }
}
