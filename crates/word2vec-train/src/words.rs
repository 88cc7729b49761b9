//! Strings with dense ids.

use std::hash::BuildHasher;

use hashbrown::{DefaultHashBuilder, HashTable};

use crate::Error;

/// Distinct words in the order they were added, in one allocation.
#[derive(Clone, Debug, Default)]
pub(crate) struct Words {
    text: String,
    ends: Vec<usize>,
    table: HashTable<u32>,
    hasher: DefaultHashBuilder,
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
        let same = |&id: &u32| &self.text.as_bytes()[span(&self.ends, id)] == word;
        self.table.find(self.hasher.hash_one(word), same).copied()
    }

    /// Adds a word that is not there yet.
    pub(crate) fn push(&mut self, word: &str) -> Result<u32, Error> {
        let id = u32::try_from(self.len() + 1).map_err(|_| Error::TooManyWords)? - 1;
        self.text.push_str(word);
        self.ends.push(self.text.len());
        let hash = |&id: &u32| self.hasher.hash_one(&self.text.as_bytes()[span(&self.ends, id)]);
        self.table.insert_unique(hash(&id), id, hash);
        Ok(id)
    }
}

#[inline]
fn span(ends: &[usize], id: u32) -> std::ops::Range<usize> {
    let id = id as usize;
    id.checked_sub(1).map_or(0, |before| ends[before])..ends[id]
}
