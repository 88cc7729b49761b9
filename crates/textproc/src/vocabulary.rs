//! Words as dense ids, with counts.

use std::hash::BuildHasher;

use hashbrown::HashTable;
use rustc_hash::FxBuildHasher;
use serde::{Deserialize, Deserializer, Serialize, Serializer};

/// Gives each distinct word an id, in order of first appearance, and counts it.
///
/// ```
/// let mut vocabulary = textproc::Vocabulary::default();
/// let ids = ["a", "b", "a"].map(|word| vocabulary.add(word));
/// assert_eq!(ids, [0, 1, 0]);
/// assert_eq!((vocabulary.word(1), vocabulary.counts()), ("b", &[2, 1][..]));
/// ```
#[derive(Clone, Debug, Default)]
pub struct Vocabulary {
    words: Words,
    counts: Vec<u64>,
    index: HashTable<u32>,
}

/// Words end to end in one allocation.
#[derive(Clone, Debug, Default)]
struct Words {
    text: String,
    ends: Vec<usize>,
}

impl Words {
    #[inline]
    fn get(&self, id: u32) -> &str {
        let id = id as usize;
        &self.text[id.checked_sub(1).map_or(0, |before| self.ends[before])..self.ends[id]]
    }
}

impl Vocabulary {
    /// Counts one occurrence of `word` and returns its id.
    #[inline]
    pub fn add(&mut self, word: &str) -> u32 {
        self.add_count(word, 1)
    }

    /// Counts `count` occurrences of `word`, which may be none, and returns its id.
    ///
    /// # Panics
    /// Past 2³² distinct words.
    #[inline]
    pub fn add_count(&mut self, word: &str, count: u64) -> u32 {
        let id = self.id(word).unwrap_or_else(|| self.insert(word));
        self.counts[id as usize] = self.counts[id as usize].saturating_add(count);
        id
    }

    fn insert(&mut self, word: &str) -> u32 {
        let id = u32::try_from(self.len()).expect("at most 2^32 words");
        self.words.text.push_str(word);
        self.words.ends.push(self.words.text.len());
        self.counts.push(0);
        let hash = |&id: &u32| FxBuildHasher.hash_one(self.words.get(id));
        self.index.insert_unique(hash(&id), id, hash);
        id
    }

    /// Adds the words and counts of `other`, and returns the id here of each of its ids.
    pub fn merge(&mut self, other: &Self) -> Vec<u32> {
        other.iter().map(|(word, count)| self.add_count(word, count)).collect()
    }

    /// The id of `word`, if it has been added.
    #[inline]
    pub fn id(&self, word: &str) -> Option<u32> {
        self.index.find(FxBuildHasher.hash_one(word), |&id| self.words.get(id) == word).copied()
    }

    /// The word with this id.
    ///
    /// # Panics
    /// If the id is not below [`len`](Self::len).
    pub fn word(&self, id: u32) -> &str {
        self.words.get(id)
    }

    /// The counts, by id.
    pub fn counts(&self) -> &[u64] {
        &self.counts
    }

    /// The words and their counts, by id.
    pub fn iter(&self) -> impl ExactSizeIterator<Item = (&str, u64)> {
        self.counts.iter().enumerate().map(|(id, &count)| (self.word(id as u32), count))
    }

    /// The number of distinct words.
    pub fn len(&self) -> usize {
        self.counts.len()
    }

    /// Whether no word has been added.
    pub fn is_empty(&self) -> bool {
        self.counts.is_empty()
    }
}

impl Serialize for Vocabulary {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_seq(self.iter())
    }
}

impl<'de> Deserialize<'de> for Vocabulary {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let mut vocabulary = Self::default();
        for (id, (word, count)) in
            Vec::<(String, u64)>::deserialize(deserializer)?.iter().enumerate()
        {
            if vocabulary.add_count(word, *count) as usize != id {
                return Err(serde::de::Error::custom(format!("the word {word:?} is listed twice")));
            }
        }
        Ok(vocabulary)
    }
}
