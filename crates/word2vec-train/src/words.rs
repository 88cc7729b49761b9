//! Strings with dense ids.

use std::hash::BuildHasher;

use hashbrown::{DefaultHashBuilder, HashTable};

use crate::Error;

/// Distinct words in the order they were added, in one allocation.
#[derive(Clone, Debug, Default)]
pub(crate) struct Words {
    text: String,
    ends: Vec<usize>,
    table: HashTable<Entry>,
    hasher: DefaultHashBuilder,
}

/// Most words are told apart by their first bytes, which spares two more cache misses.
#[derive(Clone, Copy, Debug)]
struct Entry {
    start: u64,
    length: u32,
    id: u32,
}

impl Words {
    pub(crate) fn distinct(list: impl IntoIterator<Item = impl AsRef<str>>) -> Result<Self, Error> {
        let mut words = Self::default();
        for word in list {
            let word = word.as_ref();
            if words.id(word.as_bytes()).is_some() {
                return Err(Error::Mismatch(format!("two vectors are named {word:?}")));
            }
            words.push(word)?;
        }
        Ok(words)
    }

    pub(crate) fn len(&self) -> usize {
        self.ends.len()
    }

    pub(crate) fn word(&self, id: u32) -> &str {
        &self.text[span(&self.ends, id)]
    }

    pub(crate) fn iter(&self) -> impl ExactSizeIterator<Item = &str> {
        (0..self.len() as u32).map(|id| self.word(id))
    }

    #[inline]
    pub(crate) fn id(&self, word: &[u8]) -> Option<u32> {
        let (start, length) = (start(word), word.len() as u32);
        let same = |entry: &Entry| {
            (entry.start, entry.length) == (start, length)
                && (word.len() <= 8 || self.word(entry.id).as_bytes() == word)
        };
        self.table.find(self.hasher.hash_one(word), same).map(|entry| entry.id)
    }

    /// Adds a word that is not there yet.
    pub(crate) fn push(&mut self, word: &str) -> Result<u32, Error> {
        let id = u32::try_from(self.len() + 1).map_err(|_| Error::TooManyWords)? - 1;
        self.text.push_str(word);
        self.ends.push(self.text.len());
        let entry = Entry { start: start(word.as_bytes()), length: word.len() as u32, id };
        let text = self.text.as_bytes();
        let hash = |entry: &Entry| self.hasher.hash_one(&text[span(&self.ends, entry.id)]);
        self.table.insert_unique(hash(&entry), entry, hash);
        Ok(id)
    }
}

#[inline]
fn span(ends: &[usize], id: u32) -> std::ops::Range<usize> {
    let id = id as usize;
    id.checked_sub(1).map_or(0, |before| ends[before])..ends[id]
}

/// With its length, this identifies a word of up to eight bytes.
#[inline]
fn start(word: &[u8]) -> u64 {
    let four = |at: usize| {
        u64::from(u32::from_le_bytes([word[at], word[at + 1], word[at + 2], word[at + 3]]))
    };
    match word.len() {
        0 => 0,
        length @ 1..4 => {
            u64::from_le_bytes([word[0], word[length / 2], word[length - 1], 0, 0, 0, 0, 0])
        }
        length => four(0) | four(length.min(8) - 4) << 32,
    }
}
