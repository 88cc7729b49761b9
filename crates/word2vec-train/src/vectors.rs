//! Vectors with their words.

use std::fs::File;
use std::io::{BufRead, Write};
use std::sync::OnceLock;

use memmap2::Mmap;
use ndarray::{Array2, ArrayView1, ArrayView2};

use crate::files::{self, npy};
use crate::params::MAX_DIMENSIONS;
use crate::weights::{self, Matrix};
use crate::words::Words;
use crate::{Error, Format, Neighbour, Neighbours, neighbours};

/// A vector for each of some distinct words: trained, read from a file, or mapped.
#[derive(Debug)]
pub struct Vectors {
    words: Words,
    width: usize,
    storage: Storage,
    duplicates: u64,
    /// Measured by the first search.
    lengths: OnceLock<Vec<f32>>,
}

#[derive(Debug)]
pub(crate) enum Storage {
    Owned(Vec<f32>),
    Trained(Matrix),
    /// A file, and where its floats start.
    Mapped(Mmap, usize),
}

impl Vectors {
    pub(crate) fn from_parts(words: Words, width: usize, storage: Storage) -> Self {
        Self { words, width, storage, duplicates: 0, lengths: OnceLock::new() }
    }

    /// Copies a matrix that has a row for each word.
    pub fn new(
        words: impl IntoIterator<Item = impl AsRef<str>>,
        matrix: ArrayView2<'_, f32>,
    ) -> Result<Self, Error> {
        let floats = matrix.as_slice().map_or_else(|| matrix.iter().copied().collect(), Vec::from);
        Self::named(words, matrix.dim(), Storage::Owned(floats))
    }

    fn named(
        words: impl IntoIterator<Item = impl AsRef<str>>,
        (rows, width): (usize, usize),
        storage: Storage,
    ) -> Result<Self, Error> {
        let words = Words::distinct(words)?;
        if words.len() != rows {
            return Err(Error::Mismatch(format!("{} words for {rows} vectors", words.len())));
        }
        if !(1..=MAX_DIMENSIONS).contains(&width) {
            let cause = format!("vectors have from 1 to {MAX_DIMENSIONS} dimensions, not {width}");
            return Err(Error::Mismatch(cause));
        }
        Ok(Self::from_parts(words, width, storage))
    }

    /// Reads a word2vec file from gensim, word2vec.c or [`write`](Self::write). Of a word that is
    /// listed twice the first vector is kept, as in gensim; see [`duplicates`](Self::duplicates).
    pub fn read(reader: impl BufRead, format: Format) -> Result<Self, Error> {
        let files::Contents { words, width, floats, duplicates } = files::read(reader, format)?;
        Ok(Self { duplicates, ..Self::from_parts(words, width, Storage::Owned(floats)) })
    }

    /// Writes a word2vec file. If a word or a value cannot be written, nothing is.
    pub fn write(&self, writer: impl Write, format: Format) -> Result<(), Error> {
        self.check_finite()?;
        files::write(writer, format, self)
    }

    /// Maps a `.npy` matrix of 32-bit floats in row order, without reading it. `words` names its
    /// rows. The file must not be changed while the vectors live.
    pub fn map_npy(
        words: impl IntoIterator<Item = impl AsRef<str>>,
        file: &File,
    ) -> Result<Self, Error> {
        let bytes = weights::map(file)?;
        let (shape, start) = npy::layout(&bytes)?;
        Self::named(words, shape, Storage::Mapped(bytes, start))
    }

    /// Writes the matrix, without its words, for `numpy.load` and [`map_npy`](Self::map_npy).
    pub fn write_npy(&self, writer: impl Write) -> Result<(), Error> {
        self.check_finite()?;
        Ok(npy::write(writer, (self.len(), self.width), self.floats())?)
    }

    fn check_finite(&self) -> Result<(), Error> {
        match self.iter().find(|(_, vector)| !weights::all_finite(vector)) {
            Some((word, _)) => Err(Error::NotFinite(word.to_owned())),
            None => Ok(()),
        }
    }

    /// The number of words.
    pub fn len(&self) -> usize {
        self.words.len()
    }

    /// Whether there are no words.
    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// The length of a vector.
    pub fn dimensions(&self) -> usize {
        self.width
    }

    /// The entries that [`read`](Self::read) passed over because their word had come before.
    pub fn duplicates(&self) -> u64 {
        self.duplicates
    }

    /// The words, in row order.
    pub fn words(&self) -> impl ExactSizeIterator<Item = &str> {
        self.words.iter()
    }

    /// The words with their vectors, in row order.
    pub fn iter(&self) -> impl ExactSizeIterator<Item = (&str, &[f32])> {
        self.words().zip(self.floats().chunks_exact(self.width))
    }

    /// The word of a row.
    pub fn word(&self, row: usize) -> Option<&str> {
        (row < self.len()).then(|| self.words.word(row as u32))
    }

    /// The row of a word.
    pub fn row(&self, word: &str) -> Option<usize> {
        self.words.id(word.as_bytes()).map(|row| row as usize)
    }

    /// The vector of a word.
    pub fn get(&self, word: &str) -> Option<ArrayView1<'_, f32>> {
        self.row(word).map(|row| self.floats()[row * self.width..][..self.width].into())
    }

    /// All the vectors, contiguous in row order.
    pub fn matrix(&self) -> ArrayView2<'_, f32> {
        ArrayView2::from_shape((self.len(), self.width), self.floats()).expect("a row a word")
    }

    fn floats(&self) -> &[f32] {
        match &self.storage {
            Storage::Owned(floats) => floats,
            Storage::Trained(matrix) => matrix.view().to_slice().expect("the matrix is packed"),
            Storage::Mapped(bytes, start) => bytemuck::cast_slice(&bytes[*start..]),
        }
    }

    /// A search by vector, with filters.
    pub fn neighbours(&self) -> Neighbours<'_> {
        let lengths = self.lengths.get_or_init(|| neighbours::lengths(self.matrix()));
        Neighbours::with_lengths(self.matrix(), lengths)
    }

    /// The cosine of two words.
    pub fn similarity(&self, a: &str, b: &str) -> Result<f32, Error> {
        let [a, b] = self.rows([a, b])?;
        let matrix = self.matrix();
        let other = Neighbours::new(matrix.row(b).insert_axis(ndarray::Axis(0)));
        Ok(other.nearest(matrix.row(a), 1, |_| true)?.first().ok_or(Error::NoDirection)?.cosine)
    }

    /// The `count` other words nearest to one, with their cosines.
    pub fn nearest(&self, word: &str, count: usize) -> Result<Vec<(&str, f32)>, Error> {
        self.search([word], count)
    }

    /// The `count` other words that are to `c` as `b` is to `a`: those nearest to b - a + c.
    pub fn analogy(&self, [a, b, c]: [&str; 3], count: usize) -> Result<Vec<(&str, f32)>, Error> {
        self.search([a, b, c], count)
    }

    /// [`nearest`](Self::nearest) for many words at once, which is far faster for each.
    pub fn nearest_batch(
        &self,
        words: &[&str],
        count: usize,
    ) -> Result<Vec<Vec<(&str, f32)>>, Error> {
        self.search_batch::<1>(words.as_chunks().0, count)
    }

    /// [`analogy`](Self::analogy) for many questions at once.
    pub fn analogy_batch(
        &self,
        questions: &[[&str; 3]],
        count: usize,
    ) -> Result<Vec<Vec<(&str, f32)>>, Error> {
        self.search_batch(questions, count)
    }

    /// In a question of several words the first is subtracted and the others are added.
    fn search<const N: usize>(
        &self,
        question: [&str; N],
        count: usize,
    ) -> Result<Vec<(&str, f32)>, Error> {
        let (search, rows) = (self.neighbours(), self.rows(question)?);
        let query = search.combine(&rows[N / 2..], &rows[..N / 2])?;
        Ok(self.name(search.nearest(query.view(), count, |row| !rows.contains(&row))?))
    }

    fn search_batch<const N: usize>(
        &self,
        questions: &[[&str; N]],
        count: usize,
    ) -> Result<Vec<Vec<(&str, f32)>>, Error> {
        let search = self.neighbours();
        let rows: Vec<_> =
            questions.iter().map(|&words| self.rows(words)).collect::<Result<_, _>>()?;
        let mut queries = Array2::zeros((rows.len(), self.width));
        for (mut query, rows) in queries.outer_iter_mut().zip(&rows) {
            query.assign(&search.combine(&rows[N / 2..], &rows[..N / 2])?);
        }
        let found =
            search.nearest_batch(queries.view(), count, |at, row| !rows[at].contains(&row))?;
        Ok(found.into_iter().map(|found| self.name(found)).collect())
    }

    fn rows<const N: usize>(&self, words: [&str; N]) -> Result<[usize; N], Error> {
        let mut rows = [0; N];
        for (row, word) in rows.iter_mut().zip(words) {
            *row = self.row(word).ok_or_else(|| Error::UnknownWord(word.to_owned()))?;
        }
        Ok(rows)
    }

    fn name(&self, found: Vec<Neighbour>) -> Vec<(&str, f32)> {
        found.into_iter().map(|found| (self.words.word(found.row as u32), found.cosine)).collect()
    }
}
