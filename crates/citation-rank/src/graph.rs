use petgraph::csr::Csr;
use serde::{Deserialize, Serialize};

/// Stands for no year. It is later than every year, so the earliest of several is their minimum.
pub(crate) const UNDATED: u16 = u16::MAX;

#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Dates {
    pub(crate) published: u16,
    /// The year of the earliest dated paper that cites this one.
    pub(crate) first_cited: u16,
}

impl Dates {
    /// Whether the paper's references count as of `limit`.
    pub(crate) fn cites_by(self, limit: u16) -> bool {
        self.published <= limit
    }

    /// The paper's year as it could be known at `limit`, or `None` if nothing had yet named it.
    /// A paper cited before its publication is treated as any other from outside the corpus.
    pub(crate) fn year_at(self, limit: u16) -> Option<u16> {
        let dated = self.published != UNDATED && self.cites_by(limit);
        Some(if dated { self.published } else { self.first_cited }).filter(|&year| year <= limit)
    }
}

/// The edges that were left out of a [`Graph`].
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Dropped {
    /// Edges from a paper to itself.
    pub self_citations: u64,
    /// Further copies of an edge.
    pub repeated: u64,
}

/// Papers and their citations, made by [`GraphBuilder`](crate::GraphBuilder).
///
/// One graph serves every year and every setting, and threads can share it.
#[derive(Clone, Debug)]
pub struct Graph {
    /// Ascending.
    pub(crate) ids: Vec<u64>,
    /// The node of each of `ids`. Nodes are numbered from the oldest paper to the newest.
    pub(crate) nodes: Vec<u32>,
    /// By node.
    pub(crate) dates: Vec<Dates>,
    pub(crate) references: Csr,
    pub(crate) dropped: Dropped,
}

impl Graph {
    /// The id of every paper, citing, cited or neither, in ascending order.
    pub fn papers(&self) -> &[u64] {
        &self.ids
    }

    /// The number of distinct citations.
    pub fn citation_count(&self) -> usize {
        self.references.edge_count()
    }

    /// The citations that undated papers make, which no result as of a year includes.
    pub fn undated_citation_count(&self) -> usize {
        let undated = (0..).zip(&self.dates).filter(|(_, dates)| dates.published == UNDATED);
        undated.map(|(node, _)| self.references.out_degree(node)).sum()
    }

    /// The edges that were left out.
    pub fn dropped(&self) -> Dropped {
        self.dropped
    }

    /// The year that a paper was given, if any.
    pub fn year(&self, paper: u64) -> Option<u16> {
        let node = self.nodes[self.ids.binary_search(&paper).ok()?];
        Some(self.dates[node as usize].published).filter(|&year| year != UNDATED)
    }
}
