//! The yearly counts of every concept and of every pair that shares a document.

use anyhow::Result;
use bytemuck::{Pod, Zeroable};
use cooccur_metrics::Adjacency;
use serde::{Deserialize, Serialize};
use temporal_slices::Calendar;

use crate::store::container::{Reader, Rows};

/// A stored year. Undated sorts last, so that it is after every year that a query can name.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Pod, Zeroable)]
#[repr(transparent)]
pub struct Year(u32);

impl Year {
    /// The year, unless undated.
    pub fn get(self) -> Option<u16> {
        self.0.try_into().ok()
    }

    /// Whether it counts as of a year; with no year, everything does.
    pub fn is_by(self, as_of: Option<u16>) -> bool {
        self <= Self::from(as_of)
    }
}

impl From<Option<u16>> for Year {
    fn from(year: Option<u16>) -> Self {
        Self(year.map_or(u32::MAX, u32::from))
    }
}

/// A concept's counts in one year.
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
pub struct Occurrence {
    /// The year.
    pub year: Year,
    /// The documents that mention it.
    pub documents: u32,
    /// Its mentions.
    pub mentions: u64,
}

/// A concept's counts with one other concept in one year.
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
pub struct Edge {
    /// The other concept.
    pub other: u32,
    /// The year.
    pub year: Year,
    /// Pairs of mentions within one window.
    pub window: u32,
    /// Sentences that mention both.
    pub sentences: u32,
    /// Documents that mention both.
    pub documents: u32,
}

/// The size of the corpus in each year.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Totals {
    /// In tokens.
    pub tokens: Calendar,
    /// In documents.
    pub documents: Calendar,
    /// The documents that name too many concepts for all their pairs to be counted.
    pub crowded: u64,
}

/// A concept's counts up to a year.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
pub struct Frequency {
    /// Its mentions.
    pub mentions: u64,
    /// The documents that mention it.
    pub documents: u64,
}

/// A pair's counts up to a year.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
pub struct Together {
    /// Pairs of mentions within one window.
    pub window: u64,
    /// Sentences that mention both.
    pub sentences: u64,
    /// Documents that mention both.
    pub documents: u64,
    /// The year of the first dated document that mentions both.
    pub first_year: Option<u16>,
}

impl Together {
    /// Sums one pair's edges, which are by rising year.
    pub fn sum(edges: &[Edge], as_of: Option<u16>) -> Self {
        let mut sum = Self::default();
        for edge in edges.iter().take_while(|edge| edge.year.is_by(as_of)) {
            sum.window += u64::from(edge.window);
            sum.sentences += u64::from(edge.sentences);
            sum.documents += u64::from(edge.documents);
            sum.first_year = sum.first_year.or(edge.year.get());
        }
        sum
    }

    /// The counts behind the pair's PMI and Local Score.
    pub fn adjacency(&self, a: Frequency, b: Frequency, tokens: u64) -> Adjacency {
        Adjacency { together: self.window, a: a.mentions, b: b.mentions, tokens }
    }
}

/// The rows of `rows`, which are sorted by `key`, that have this key.
pub fn run_of<T>(rows: &[T], wanted: u32, key: impl Fn(&T) -> u32) -> &[T] {
    let rest = &rows[rows.partition_point(|row| key(row) < wanted)..];
    &rest[..rest.iter().take_while(|row| key(row) == wanted).count()]
}

/// The mapped counts, by concept.
pub struct Graph {
    totals: Totals,
    occurrences: Rows<Occurrence>,
    edges: Rows<Edge>,
}

impl Graph {
    pub(crate) fn open(file: &Reader) -> Result<Self> {
        Ok(Self {
            totals: file.value("totals")?,
            occurrences: file.rows("occurrences")?,
            edges: file.rows("edges")?,
        })
    }

    /// The size of the corpus in each year.
    pub fn totals(&self) -> &Totals {
        &self.totals
    }

    /// The corpus's tokens up to a year.
    pub fn tokens(&self, as_of: Option<u16>) -> u64 {
        amount(&self.totals.tokens, as_of)
    }

    /// The corpus's documents up to a year.
    pub fn documents(&self, as_of: Option<u16>) -> u64 {
        amount(&self.totals.documents, as_of)
    }

    /// A concept's counts, by rising year.
    pub fn occurrences(&self, concept: u32) -> Result<&[Occurrence]> {
        self.occurrences.get(concept as usize)
    }

    /// A concept's counts up to a year.
    pub fn frequency(&self, concept: u32, as_of: Option<u16>) -> Result<Frequency> {
        let years = self.occurrences(concept)?.iter().take_while(|row| row.year.is_by(as_of));
        Ok(years.fold(Frequency::default(), |sum, row| Frequency {
            mentions: sum.mentions + row.mentions,
            documents: sum.documents + u64::from(row.documents),
        }))
    }

    /// A concept's edges to concepts of every kind, by rising concept and year.
    pub fn edges(&self, concept: u32) -> Result<&[Edge]> {
        self.edges.get(concept as usize)
    }

    /// The edges between two concepts of any kinds, by rising year.
    pub fn between(&self, a: u32, b: u32) -> Result<&[Edge]> {
        Ok(run_of(self.edges(a)?, b, |edge| edge.other))
    }

    /// The concepts that have shared a document with `concept` by a year, in rising order.
    pub fn neighbours(
        &self,
        concept: u32,
        as_of: Option<u16>,
    ) -> Result<impl Iterator<Item = (u32, Together)>> {
        let pairs = self.edges(concept)?.chunk_by(|a, b| a.other == b.other);
        Ok(pairs
            .filter(move |edges| edges[0].year.is_by(as_of))
            .map(move |edges| (edges[0].other, Together::sum(edges, as_of))))
    }
}

fn amount(calendar: &Calendar, as_of: Option<u16>) -> u64 {
    match as_of {
        Some(year) => calendar.size(temporal_slices::Slicing::Cumulative.slice(year)),
        None => calendar.years().map(|(_, amount)| amount).sum::<u64>() + calendar.undated(),
    }
}
