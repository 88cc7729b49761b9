//! `cargo run --release --example citations [-- EDGES]`
//!
//! PageRank is not a count of citations: a paper that one classic cites can outrank one that many
//! minor papers cite. EDGES is a table of citing and cited PMIDs.

use std::collections::BTreeMap;

use anyhow::Result;
use citation_rank::{GraphBuilder, Params, Scale};
use litmine::output::{Format, Table};

fn main() -> Result<()> {
    let edges: Vec<(u32, u32)> = match std::env::args_os().nth(1) {
        Some(path) => litmine::truth::citations(path.as_ref())?.collect::<Result<_>>()?,
        // Paper 2 is a classic, and the only one to cite paper 1.
        None => {
            (10..40).map(|paper| (paper, if paper < 30 { 2 } else { 3 })).chain([(2, 1)]).collect()
        }
    };
    let (mut builder, mut counts) = (GraphBuilder::new(), BTreeMap::<u64, usize>::new());
    for (citing, cited) in edges {
        builder.citation(citing.into(), cited.into())?;
        *counts.entry(cited.into()).or_default() += 1;
    }
    let graph = builder.build();
    let ranks = graph.pagerank(&Params::default().scale(Scale::Paper).check()?)?;
    eprintln!("papers: {}; sweeps: {}", graph.papers().len(), ranks.convergence().sweeps);

    let mut best: Vec<_> = ranks.iter().collect();
    best.sort_by(|a, b| b.1.total_cmp(&a.1));
    let mut table = Table::new(["paper", "pagerank", "citations"]);
    for (paper, rank) in best.into_iter().take(10) {
        table.push([paper.into(), rank.into(), counts.get(&paper).copied().unwrap_or(0).into()]);
    }
    Ok(table.print(Format::Table)?)
}
