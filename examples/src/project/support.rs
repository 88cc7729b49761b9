//! The articles that put each gene-disease pair in one sentence, with their citation weights.

use anyhow::Result;
use bytemuck::{Pod, Zeroable};
use citation_rank::{Article, Scores};

use super::graph::Year;
use crate::store::container::{Array, Reader, Rows};

/// What one article says about a concept and one other.
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
pub struct Claim {
    /// The other concept.
    pub other: u32,
    /// The article's year.
    pub year: Year,
    /// The highest probability of an association among its sentences.
    pub probability: f32,
    /// The article's number if it asserts the link; or [`Self::NEGATIVE`] or [`Self::NEUTRAL`].
    pub(crate) article: u32,
}

impl Claim {
    pub(crate) const NEGATIVE: u32 = u32::MAX - 1;
    pub(crate) const NEUTRAL: u32 = u32::MAX;

    /// Whether a sentence of the article asserts the link.
    pub fn is_association(&self) -> bool {
        self.article < Self::NEGATIVE
    }

    /// Whether the article reports that there is no link, and nowhere asserts one.
    pub fn is_negative(&self) -> bool {
        self.article == Self::NEGATIVE
    }
}

/// An article's PageRank as of one year.
#[derive(Clone, Copy, Debug, Default, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct Weight {
    pub(crate) pagerank: f64,
    pub(crate) time_weighted: f64,
}

/// The mapped claims, by concept.
pub struct Support {
    claims: Rows<Claim>,
    authors: Rows<u32>,
    /// The years that have a row of weights; the last is undated, which stands for today.
    years: Array<Year>,
    /// Articles are numbered by rising year, so a year's row holds just those known by then.
    weights: Rows<Weight>,
}

impl Support {
    pub(crate) fn open(file: &Reader) -> Result<Self> {
        Ok(Self {
            claims: file.rows("claims")?,
            authors: file.rows("authors")?,
            years: file.array("years")?,
            weights: file.rows("weights")?,
        })
    }

    /// The claims about a gene or disease, by rising partner and year.
    pub fn claims(&self, concept: u32) -> Result<&[Claim]> {
        self.claims.get(concept as usize)
    }

    /// The weights as of a year, to score pairs with.
    pub fn as_of(&self, year: Option<u16>) -> Result<Weighted<'_>> {
        let known = self.years.all()?.partition_point(|it| it.is_by(year));
        let weights = known.checked_sub(1).map_or(Ok(&[][..]), |row| self.weights.get(row))?;
        Ok(Weighted { authors: &self.authors, weights })
    }
}

/// The articles known by one year.
pub struct Weighted<'a> {
    authors: &'a Rows<u32>,
    weights: &'a [Weight],
}

impl Weighted<'_> {
    /// DTMiner's four scores from one pair's claims.
    pub fn scores(&self, claims: &[Claim]) -> Result<Scores> {
        let mut articles = Vec::new();
        for article in claims.iter().map(|claim| claim.article as usize) {
            if let Some(&Weight { pagerank, time_weighted }) = self.weights.get(article) {
                articles.push(Article {
                    pagerank,
                    time_weighted,
                    authors: self.authors.get(article)?,
                });
            }
        }
        Ok(Scores::of(&articles))
    }
}
