use std::collections::hash_map::Entry;

use petgraph::csr::Csr;
use rayon::slice::ParallelSliceMut;
use rustc_hash::FxHashMap;

use crate::Error;
use crate::graph::{Dates, Dropped, Graph, UNDATED};

/// Collects papers and citations, in any order.
#[derive(Clone, Debug, Default)]
pub struct GraphBuilder {
    /// Numbers the papers in order of arrival, which halves the size of an edge.
    numbers: FxHashMap<u64, u32>,
    years: Vec<u16>,
    edges: Vec<(u32, u32)>,
    self_citations: u64,
}

impl GraphBuilder {
    /// An empty builder.
    pub fn new() -> Self {
        Self::default()
    }

    /// Adds a paper, which need not cite or be cited. Of several years the earliest is kept.
    pub fn paper(&mut self, id: u64, year: Option<u16>) -> Result<(), Error> {
        let number = self.number(id)?;
        let known = &mut self.years[number as usize];
        *known = year.unwrap_or(UNDATED).min(*known);
        Ok(())
    }

    /// Adds a citation, and both papers if they are new.
    pub fn citation(&mut self, citing: u64, cited: u64) -> Result<(), Error> {
        let edge = (self.number(citing)?, self.number(cited)?);
        if citing == cited {
            self.self_citations += 1;
        } else {
            self.edges.push(edge);
        }
        Ok(())
    }

    /// Adds `(citing, cited)` pairs.
    pub fn citations(&mut self, edges: impl IntoIterator<Item = (u64, u64)>) -> Result<(), Error> {
        edges.into_iter().try_for_each(|(citing, cited)| self.citation(citing, cited))
    }

    fn number(&mut self, id: u64) -> Result<u32, Error> {
        match self.numbers.entry(id) {
            Entry::Occupied(entry) => Ok(*entry.get()),
            Entry::Vacant(_) if self.years.len() == u32::MAX as usize => Err(Error::TooManyPapers),
            Entry::Vacant(entry) => {
                self.years.push(UNDATED);
                Ok(*entry.insert(self.years.len() as u32 - 1))
            }
        }
    }

    /// Sorts the papers by time and the edges by paper, on rayon's current pool.
    pub fn build(self) -> Graph {
        let Self { numbers, years, mut edges, self_citations } = self;
        let mut papers: Vec<(u64, u32)> = numbers.into_iter().collect();
        papers.par_sort_unstable();
        let nodes = time_order(papers.iter().map(|&(_, number)| years[number as usize]));

        let mut renumbered = vec![0; papers.len()];
        let mut dates = vec![Dates::default(); papers.len()];
        for (&(_, number), &node) in papers.iter().zip(&nodes) {
            renumbered[number as usize] = node;
            let year = years[number as usize];
            dates[node as usize] = Dates { published: year, first_cited: UNDATED };
        }
        let ids = papers.iter().map(|&(id, _)| id).collect();
        drop(papers);
        for edge in &mut edges {
            *edge = (renumbered[edge.0 as usize], renumbered[edge.1 as usize]);
        }
        drop(renumbered);

        edges.par_sort_unstable_by_key(|&(from, to)| u64::from(from) << 32 | u64::from(to));
        let given = edges.len();
        edges.dedup();
        let dropped = Dropped { self_citations, repeated: (given - edges.len()) as u64 };
        for &(citing, cited) in &edges {
            let year = dates[citing as usize].published;
            let first = &mut dates[cited as usize].first_cited;
            *first = year.min(*first);
        }
        let mut references: Csr = Csr::from_sorted_edges(&edges).expect("sorted and distinct");
        while references.node_count() < dates.len() {
            references.add_node(());
        }
        Graph { ids, nodes, dates, references, dropped }
    }
}

/// Each paper's place in order of year and then of id, from their years in order of id.
///
/// An undated paper is placed as if it had the year of the id before it. That only makes the
/// solver's order better; no result as of a year depends on it.
fn time_order(years: impl Iterator<Item = u16>) -> Vec<u32> {
    let mut last = 0;
    let guesses: Vec<usize> = years
        .map(|year| {
            if year != UNDATED {
                last = year.into();
            }
            last
        })
        .collect();
    let mut next = vec![0u32; guesses.iter().max().map_or(0, |latest| latest + 1)];
    guesses.iter().for_each(|&year| next[year] += 1);
    let mut before = 0;
    for count in &mut next {
        before += std::mem::replace(count, before);
    }
    let place = |&year: &usize| {
        next[year] += 1;
        next[year] - 1
    };
    guesses.iter().map(place).collect()
}
