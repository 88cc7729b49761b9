//! One slice's vectors, and the Global Score of every gene with every disease in it.

use anyhow::Result;
use bytemuck::{Pod, Zeroable};
use cooccur_metrics::global::{Collection, MISSING};
use ndarray::ArrayView2;

use super::graph::run_of;
use crate::store::container::{Array, Reader, Rows};

/// What a concept's token starts with. No word can.
const CONCEPT_MARK: char = '\u{1}';

/// What a row of an embedding stands for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Term<'a> {
    /// A word, or a phrase with spaces between its words.
    Text(&'a str),
    /// A gene, disease or member of a collection, under all its names.
    Concept(u32),
}

impl<'a> Term<'a> {
    /// The token that stands for a concept in text.
    pub(crate) fn token_of(concept: u32) -> String {
        format!("{CONCEPT_MARK}{concept}")
    }

    fn parse(token: &'a str) -> Self {
        let concept = token.strip_prefix(CONCEPT_MARK).and_then(|number| number.parse().ok());
        concept.map_or(Self::Text(token), Self::Concept)
    }
}

/// A row that stands for a concept. Under the paper's preset a gene has one for each synonym.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Pod, Zeroable)]
#[repr(C)]
pub struct Owner {
    /// The concept.
    pub concept: u32,
    /// The row.
    pub row: u32,
}

/// The concepts among `owners` that are `wanted`, in rising order, and their vectors.
pub(crate) fn collection(
    vectors: ArrayView2<f32>,
    owners: &[Owner],
    wanted: impl Fn(u32) -> bool,
) -> Result<(Vec<u32>, Collection)> {
    let (concepts, rows): (Vec<u32>, Vec<Vec<u32>>) = owners
        .chunk_by(|a, b| a.concept == b.concept)
        .filter(|group| wanted(group[0].concept))
        .map(|group| (group[0].concept, group.iter().map(|owner| owner.row).collect()))
        .unzip();
    Ok((concepts, Collection::grouped(vectors, rows)?))
}

/// A mapped embedding.
pub struct Embedding {
    settings: word2vec_train::Settings,
    terms: Rows<u8>,
    counts: Array<u64>,
    vectors: Array<f32>,
    owners: Array<Owner>,
    genes: Array<u32>,
    diseases: Array<u32>,
    /// A row a disease, a column a gene.
    scores: Array<f32>,
}

impl Embedding {
    pub(crate) fn open(file: &Reader) -> Result<Self> {
        Ok(Self {
            settings: file.value("settings")?,
            terms: file.rows("terms")?,
            counts: file.array("counts")?,
            vectors: file.array("vectors")?,
            owners: file.array("owners")?,
            genes: file.array("genes")?,
            diseases: file.array("diseases")?,
            scores: file.array("scores")?,
        })
    }

    /// What it was trained with.
    pub fn settings(&self) -> &word2vec_train::Settings {
        &self.settings
    }

    /// The vectors, a row a term, commonest first.
    pub fn vectors(&self) -> Result<ArrayView2<'_, f32>> {
        let shape = (self.terms.len(), self.settings.dimensions);
        Ok(ArrayView2::from_shape(shape, self.vectors.all()?)?)
    }

    /// What a row stands for.
    pub fn term(&self, row: u32) -> Result<Term<'_>> {
        Ok(Term::parse(self.terms.text(row as usize)?))
    }

    /// How often each row's term occurs in the slice.
    pub fn counts(&self) -> Result<&[u64]> {
        self.counts.all()
    }

    /// The row of a word or phrase.
    pub fn find(&self, text: &str) -> Result<Option<u32>> {
        let (bytes, offsets) = self.terms.flat()?;
        let matches = |ends: &[u64]| &bytes[ends[0] as usize..ends[1] as usize] == text.as_bytes();
        Ok(offsets.windows(2).position(matches).map(|row| row as u32))
    }

    /// Which rows stand for which concepts, by rising concept and row.
    pub fn owners(&self) -> Result<&[Owner]> {
        self.owners.all()
    }

    /// A concept's rows, commonest first; none if it is too rare in this slice.
    pub fn rows_of(&self, concept: u32) -> Result<&[Owner]> {
        Ok(run_of(self.owners()?, concept, |owner| owner.concept))
    }

    /// The `wanted` concepts that have a vector, in rising order, as a control collection.
    pub fn collection(&self, wanted: impl Fn(u32) -> bool) -> Result<(Vec<u32>, Collection)> {
        collection(self.vectors()?, self.owners()?, wanted)
    }

    /// The genes that have a vector, in rising order.
    pub fn genes(&self) -> Result<&[u32]> {
        self.genes.all()
    }

    /// The diseases that have a vector, in rising order.
    pub fn diseases(&self) -> Result<&[u32]> {
        self.diseases.all()
    }

    /// A pair's Global Score, the greater over both control collections.
    pub fn global_score(&self, gene: u32, disease: u32) -> Result<Option<f32>> {
        let Ok(row) = self.diseases()?.binary_search(&disease) else { return Ok(None) };
        let Ok(column) = self.genes()?.binary_search(&gene) else { return Ok(None) };
        let score = self.scores.get(row * self.genes.len() + column)?;
        Ok((score != MISSING).then_some(score))
    }
}
