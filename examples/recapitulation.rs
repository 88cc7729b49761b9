//! `cargo run --release --example recapitulation [-- PROJECT TRUTH]`
//!
//! Park et al.'s first experiment: the scores tell known gene-disease pairs from random ones, and
//! the combined score does so better than the paper's rule. Without arguments it runs on the demo.

use std::path::PathBuf;

use litmine::demo::Literature;
use litmine::evaluate::{Gold, Protocol, Recapitulation};
use litmine::project::Project;

fn main() -> anyhow::Result<()> {
    let scratch = tempfile::tempdir()?;
    let (project, truth) = match &Vec::from_iter(std::env::args_os().skip(1).map(PathBuf::from))[..]
    {
        [] => Literature::built(scratch.path()).map(|(demo, project)| (project, demo.truth))?,
        [project, truth] => (Project::open(project)?, truth.clone()),
        _ => anyhow::bail!("usage: recapitulation [PROJECT TRUTH]"),
    };
    let (view, protocol) = (project.pooled(), Protocol::default());
    let gold = Gold::read(view, &truth, &Default::default(), &protocol)?;
    Recapitulation::run(view, &gold, &protocol, false)?.report()?.print()
}
