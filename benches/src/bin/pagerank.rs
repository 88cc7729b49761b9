//! `pagerank PAPERS CITATIONS [FOLDER]`: times PageRank on a generated graph.
//!
//! With a folder, it leaves `edges.txt` and `ranks.f64` there for a peer.

use std::fs::File;
use std::io::{BufWriter, Write};
use std::path::Path;

use anyhow::{Result, bail};
use citation_rank::CheckedParams;
use litmine_benches::{best_of, citations};

fn main() -> Result<()> {
    let args: Vec<String> = std::env::args().skip(1).collect();
    let [papers, count, folder @ ..] = &args[..] else {
        bail!("usage: pagerank PAPERS CITATIONS [FOLDER]");
    };
    let (papers, count) = (papers.parse()?, count.parse()?);
    let (graph, build_seconds) = best_of(1, || citations::graph(papers, count));
    let graph = graph?;
    let (ranks, seconds) = best_of(2, || graph.pagerank(&CheckedParams::default()));
    let ranks = ranks?;
    if let Some(folder) = folder.first().map(Path::new) {
        let mut out = BufWriter::new(File::create(folder.join("edges.txt"))?);
        citations::edges(papers, count).try_for_each(|(from, to)| writeln!(out, "{from} {to}"))?;
        out.flush()?;
        let bytes: Vec<u8> = ranks.iter().flat_map(|(_, rank)| rank.to_le_bytes()).collect();
        std::fs::write(folder.join("ranks.f64"), bytes)?;
    }
    let report = serde_json::json!({
        "citations": graph.citation_count(),
        "build_seconds": build_seconds,
        "seconds": seconds,
        "sweeps": ranks.convergence().sweeps,
    });
    println!("{report}");
    Ok(())
}
