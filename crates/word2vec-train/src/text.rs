//! Plain text, read into word ids.

use std::fs::File;
use std::io::{BufRead, Read, Seek, Write};

use memmap2::Mmap;

use crate::run::places;
use crate::words::Words;
use crate::{Corpus, Error, weights};

/// The bytes that are split at a time, however long the lines are.
const CHUNK: u64 = 1 << 16;
/// Longer "words" are a sign of a file that is not text.
pub(crate) const MAX_WORD_BYTES: usize = 1 << 16;

/// A text as word ids, with its words and their counts.
///
/// Tokens are split at ASCII white space and otherwise left as they are. A line is one text:
/// windows never leave it, and it may have any length.
#[derive(Debug)]
pub struct Text {
    words: Words,
    counts: Vec<u64>,
    offsets: Vec<u64>,
    tokens: Tokens,
}

#[derive(Debug)]
enum Tokens {
    Owned(Vec<u32>),
    Mapped(Mmap),
}

impl Text {
    /// Reads UTF-8 text into memory, at four bytes a token.
    pub fn read(reader: impl BufRead) -> Result<Self, Error> {
        Self::scan(reader, None)
    }

    /// Like [`read`](Self::read), for text larger than memory: the tokens replace the contents of
    /// `scratch` and are mapped from there. The file must be open for reading and writing, and
    /// nothing else may change it while the text lives.
    pub fn read_mapped(reader: impl BufRead, mut scratch: File) -> Result<Self, Error> {
        scratch.set_len(0)?;
        scratch.rewind()?;
        Self::scan(reader, Some(scratch))
    }

    fn scan(mut reader: impl BufRead, mut scratch: Option<File>) -> Result<Self, Error> {
        let (mut words, mut counts, mut offsets) = (Words::default(), Vec::new(), vec![0]);
        let (mut bytes, mut tokens) = (Vec::new(), Vec::new());
        let (mut line, mut total) = (1u64, 0);
        let malformed = |line, cause: &str| Error::malformed(format!("line {line}"), cause);
        let mut finished = false;
        while !finished {
            finished = reader.by_ref().take(CHUNK).read_to_end(&mut bytes)? == 0;
            if finished {
                bytes.push(b'\n');
            }
            let (mut start, counted) = (0, tokens.len());
            for end in spaces(&bytes) {
                let word = &bytes[start..end];
                if !word.is_empty() {
                    let id = match words.id(word) {
                        Some(id) => id,
                        None => words.push(check(word).map_err(|cause| malformed(line, cause))?)?,
                    };
                    tokens.push(id);
                    total += 1;
                }
                if matches!(bytes[end], b'\n' | b'\r') {
                    line += u64::from(bytes[end] == b'\n');
                    if offsets.last() != Some(&total) {
                        offsets.push(total);
                    }
                }
                start = end + 1;
            }
            // Counting apart lets the look-ups above overlap their cache misses.
            counts.resize(words.len(), 0);
            tokens[counted..].iter().for_each(|&id| counts[id as usize] += 1);
            bytes.drain(..start);
            if bytes.len() > MAX_WORD_BYTES {
                return Err(malformed(line, TOO_LONG));
            }
            if let Some(file) = &mut scratch {
                file.write_all(bytemuck::cast_slice(&tokens))?;
                tokens.clear();
            }
        }
        let tokens = match scratch {
            _ if total == 0 => return Err(Error::EmptyText),
            Some(file) => Tokens::Mapped(weights::map(&file)?),
            None => Tokens::Owned(tokens),
        };
        Ok(Self { words, counts, offsets, tokens })
    }

    /// The text in the form that is trained on.
    pub fn corpus(&self) -> Corpus<'_> {
        let tokens = match &self.tokens {
            Tokens::Owned(tokens) => tokens.as_slice(),
            Tokens::Mapped(bytes) => bytemuck::cast_slice(bytes),
        };
        Corpus { tokens, offsets: &self.offsets, counts: &self.counts }
    }

    /// The word with this id. Ids count from 0 in order of first appearance.
    ///
    /// # Panics
    /// If the id is not one of this text's.
    pub fn word(&self, id: u32) -> &str {
        self.words.word(id)
    }

    /// The id of a word.
    pub fn id(&self, word: &str) -> Option<u32> {
        self.words.id(word.as_bytes())
    }

    /// How often each word occurs, by id.
    pub fn counts(&self) -> &[u64] {
        &self.counts
    }

    /// The ids of a saved model's words, for [`Saved::new`](crate::Saved::new). Words that the text
    /// lacks get new ids, with a count of zero.
    pub fn add_words<'a>(
        &mut self,
        words: impl IntoIterator<Item = &'a str>,
    ) -> Result<Vec<u32>, Error> {
        let add = |word| self.id(word).map_or_else(|| self.words.push(word), Ok);
        let ids = words.into_iter().map(add).collect();
        self.counts.resize(self.words.len(), 0);
        ids
    }
}

const TOO_LONG: &str = "a word is longer than 65,536 bytes; words must be split by white space";

/// A word of a text or of a vector file as a string, or what is wrong with it.
pub(crate) fn check(word: &[u8]) -> Result<&str, &'static str> {
    if word.len() > MAX_WORD_BYTES {
        return Err(TOO_LONG);
    }
    str::from_utf8(word).map_err(|_| "a word is not UTF-8")
}

fn spaces(bytes: &[u8]) -> impl Iterator<Item = usize> {
    bytes.chunks(64).enumerate().flat_map(|(index, chunk)| {
        places(chunk, u8::is_ascii_whitespace).map(move |at| index * 64 + at)
    })
}
