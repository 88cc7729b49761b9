//! The small network around the top of a ranking.

use anyhow::Result;
use serde::Serialize;

use super::{Named, label};
use crate::project::View;

/// The most concepts on the anchor's side.
const NEAR: usize = 8;

/// Genes on one side and diseases on the other.
#[derive(Clone, Debug, Serialize)]
pub struct Network {
    /// The anchor, then others of its kind.
    pub near: Vec<Named>,
    /// Its partners.
    pub far: Vec<Named>,
    /// The anchor's link to each partner, and the others' that have a Local Score.
    pub links: Vec<Link>,
}

/// A line of a [`Network`].
#[derive(Clone, Copy, Debug, Serialize)]
pub struct Link {
    /// A place in [`Network::near`].
    pub near: usize,
    /// A place in [`Network::far`].
    pub far: usize,
    /// The documents that mention both.
    pub documents: u64,
}

impl View {
    /// `anchor` and its `partners`, with the other concept that has the best Local Score with each.
    pub fn network(&self, anchor: u32, partners: &[u32], as_of: Option<u16>) -> Result<Network> {
        let (graph, library) = (self.graph(), self.library());
        let (kind, tokens) = (library.concept(anchor).kind(), graph.tokens(as_of));
        let (mut near, mut candidates) = (vec![anchor], Vec::new());
        for (far, &partner) in partners.iter().enumerate() {
            let (own, mut shared) = (graph.frequency(partner, as_of)?, 0);
            let mut best = (0.0, anchor);
            for (other, together) in graph.neighbours(partner, as_of)? {
                if other == anchor {
                    shared = together.documents;
                } else if together.window > 0 && library.concept(other).kind() == kind {
                    let theirs = graph.frequency(other, as_of)?;
                    let ls = together.adjacency(own, theirs, tokens).local_score().0;
                    best = if ls > best.0 { (ls, other) } else { best };
                    candidates.extend((ls > 0.0).then_some((other, far, together.documents)));
                }
            }
            candidates.push((anchor, far, shared));
            if near.len() < NEAR && !near.contains(&best.1) {
                near.push(best.1);
            }
        }
        let link = |(concept, far, documents)| {
            Some(Link { near: near.iter().position(|&it| it == concept)?, far, documents })
        };
        let labels = |concepts: &[u32]| concepts.iter().map(|&it| label(library, it)).collect();
        let links = candidates.into_iter().filter_map(link).collect();
        Ok(Network { near: labels(&near), far: labels(partners), links })
    }
}
