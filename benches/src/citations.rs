//! A generated citation graph.

use rand::rngs::SmallRng;
use rand::{Rng, SeedableRng};

/// About `citations` distinct `(citing, cited)` pairs among papers numbered in order of time.
///
/// Reference lists vary from empty to twice the mean length. They favour recent papers, but reach
/// back to the first; one citation in 200 points forward, to any later paper.
pub fn edges(papers: u64, citations: u64) -> impl Iterator<Item = (u64, u64)> {
    let mut rng = SmallRng::seed_from_u64(1);
    (1..papers).flat_map(move |citing| {
        let mut references: Vec<u64> = (0..rng.random_range(0..=2 * citations / papers))
            .map(|_| {
                if rng.random_ratio(1, 200) {
                    rng.random_range(citing..papers)
                } else {
                    (citing as f64 * rng.random::<f64>().sqrt()) as u64
                }
            })
            .filter(|&cited| cited != citing)
            .collect();
        references.sort_unstable();
        references.dedup();
        references.into_iter().map(move |cited| (citing, cited))
    })
}

/// The graph of [`edges`].
pub fn graph(papers: u64, citations: u64) -> Result<citation_rank::Graph, citation_rank::Error> {
    let mut builder = citation_rank::GraphBuilder::new();
    (0..papers).try_for_each(|paper| builder.paper(paper, None))?;
    builder.citations(edges(papers, citations))?;
    Ok(builder.build())
}
