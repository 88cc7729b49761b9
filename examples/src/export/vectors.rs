//! An embedding as a word2vec file.

use std::io::Write;

use anyhow::{Context, Result};
use rustc_hash::FxHashSet;
use word2vec_train::{Error, Format, Vectors};

use super::Export;

impl Export<'_> {
    /// Writes the embedding of all years, or the latest one up to `as_of`, and returns its year.
    ///
    /// Spaces in a term become `_`, and a concept is its kind and name, as in `gene:HTT`.
    pub fn vectors(&self, format: Format, mut out: impl Write) -> Result<Option<u16>> {
        let embeddings = self.view.embeddings(self.as_of);
        let &(year, embedding) =
            embeddings.first().context("no slice of that time has enough text for an embedding")?;
        let matrix = embedding.vectors()?;
        let (mut words, mut taken) = (Vec::new(), FxHashSet::default());
        for row in 0..matrix.nrows() as u32 {
            let (term, kind, concept) = self.view.describe(embedding, row)?;
            let plain = concept.map_or(term.to_owned(), |_| format!("{kind}:{term}"));
            let plain = plain.replace(char::is_whitespace, "_");
            let mut word = plain.clone();
            for copy in 2u32.. {
                if taken.insert(word.clone()) {
                    break;
                }
                word = format!("{plain}#{copy}");
            }
            words.push(word);
        }
        match Vectors::new(words, matrix)?.write(&mut out, format) {
            // As an I/O error, a closed pipe is known for what it is.
            Err(Error::Io(error)) => return Err(error.into()),
            written => written?,
        }
        out.flush()?;
        Ok(year)
    }
}
