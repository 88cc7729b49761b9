//! The result of training.

use ndarray::{ArrayView2, ArrayViewMut1};
use serde::{Deserialize, Serialize};

use crate::vectors::Storage;
use crate::vocabulary::{NO_ROW, Vocabulary};
use crate::weights::Matrix;
use crate::words::Words;
use crate::{Error, Settings, Vectors};

/// What a training run did.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Report {
    /// The values used.
    pub settings: Settings,
    /// The threads used; a short text gets fewer than were allowed.
    pub threads: usize,
    /// The tokens in the text.
    pub tokens: u64,
    /// The tokens that survived the minimum count and subsampling, over all epochs.
    pub kept: u64,
    /// The observed pairs (in CBOW, the windows) trained, over all epochs.
    pub pairs: u64,
    /// Each epoch's mean loss, in nats, of an observed pair and its negatives; `None` if
    /// subsampling left that epoch no pair. An untrained model has (1 + negatives)·ln 2.
    pub losses: Vec<Option<f64>>,
}

/// Two matrices with a row for each word, commonest first. Every weight is finite.
#[derive(Debug)]
pub struct Model {
    pub(crate) vocabulary: Vocabulary,
    pub(crate) inputs: Matrix,
    pub(crate) outputs: Matrix,
    pub(crate) report: Report,
}

impl Model {
    /// The word id of each row.
    pub fn ids(&self) -> &[u32] {
        &self.vocabulary.ids
    }

    /// The row of a word id, if it has one.
    pub fn row(&self, id: u32) -> Option<usize> {
        let row = self.vocabulary.fates.get(id as usize)?.row;
        (row != NO_ROW).then_some(row as usize)
    }

    /// The word vectors, contiguous in row order. They are not scaled to unit length.
    pub fn vectors(&self) -> ArrayView2<'_, f32> {
        self.inputs.view()
    }

    /// The output (context) vectors, in the same order.
    pub fn output_vectors(&self) -> ArrayView2<'_, f32> {
        self.outputs.view()
    }

    /// The settings, counts and losses of the run.
    pub fn report(&self) -> &Report {
        &self.report
    }

    /// This model as a start for [`Trainer::resume`](crate::Trainer::resume).
    pub fn saved(&self) -> Saved<'_> {
        Saved { ids: self.ids(), vectors: self.vectors(), output_vectors: self.output_vectors() }
    }

    /// Names the word vectors by their ids, without copying them. Names must be distinct.
    pub fn into_vectors<W: AsRef<str>>(self, word: impl FnMut(u32) -> W) -> Result<Vectors, Error> {
        Ok(self.into_both(word)?.0)
    }

    /// Like [`into_vectors`](Self::into_vectors), with the output vectors second.
    pub fn into_both<W: AsRef<str>>(
        self,
        word: impl FnMut(u32) -> W,
    ) -> Result<(Vectors, Vectors), Error> {
        let words = Words::distinct(self.vocabulary.ids.into_iter().map(word))?;
        let width = self.report.settings.dimensions;
        let outputs = Vectors::from_parts(words.clone(), width, Storage::Trained(self.outputs));
        Ok((Vectors::from_parts(words, width, Storage::Trained(self.inputs)), outputs))
    }
}

/// The matrices of an earlier model, to train on from.
#[derive(Clone, Copy, Debug)]
pub struct Saved<'a> {
    pub(crate) ids: &'a [u32],
    pub(crate) vectors: ArrayView2<'a, f32>,
    output_vectors: ArrayView2<'a, f32>,
}

impl<'a> Saved<'a> {
    /// `ids` gives each row's word id in the new corpus; see [`Text::add_words`](crate::Text::add_words).
    pub fn new(
        ids: &'a [u32],
        vectors: ArrayView2<'a, f32>,
        output_vectors: ArrayView2<'a, f32>,
    ) -> Result<Self, Error> {
        let (shape, output_shape) = (vectors.dim(), output_vectors.dim());
        if shape != output_shape || shape.0 != ids.len() {
            return Err(Error::Mismatch(format!(
                "{} saved words have vectors of shape {shape:?} and output vectors of shape \
                 {output_shape:?}",
                ids.len()
            )));
        }
        if !vectors.iter().chain(&output_vectors).all(|weight| weight.is_finite()) {
            return Err(Error::Mismatch("a saved vector holds NaN or infinity".to_owned()));
        }
        let mut sorted = ids.to_vec();
        sorted.sort_unstable();
        if let Some(pair) = sorted.windows(2).find(|pair| pair[0] == pair[1]) {
            return Err(Error::Mismatch(format!("the word {} has two saved rows", pair[0])));
        }
        Ok(Self { ids, vectors, output_vectors })
    }

    pub(crate) fn copy_to(&self, words: &Vocabulary, inputs: &mut Matrix, outputs: &mut Matrix) {
        for (saved, matrix) in [(self.vectors, inputs), (self.output_vectors, outputs)] {
            for (&id, vector) in self.ids.iter().zip(saved.rows()) {
                let row = words.fates[id as usize].row as usize;
                ArrayViewMut1::from(matrix.row_mut(row)).assign(&vector);
            }
        }
    }
}
