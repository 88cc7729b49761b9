//! `cargo run --release --example retrospective [-- PROJECT TRUTH]`
//!
//! Park et al.'s second experiment: a known pair's yearly Global Score stands out years before the
//! two share a document. It is run as published, and again with negatives matched for frequency and
//! judged over the same years. Without arguments it runs on the demo.

use std::path::Path;

use litmine::cli::Preset;
use litmine::demo::Literature;
use litmine::evaluate::{Gold, Protocol, Retrospective};
use litmine::project::Project;

fn compare(project: &Project, truth: &Path) -> anyhow::Result<()> {
    for (name, preset) in [("As published", Some(Preset::Paper)), ("Matched", None)] {
        let protocol = Protocol { preset, ..Protocol::default() };
        let gold = Gold::read(project.pooled(), truth, &Default::default(), &protocol)?;
        print!("\n{name}: ");
        Retrospective::run(project.pooled(), &gold, &protocol, true)?.report()?.print()?;
    }
    Ok(())
}

fn main() -> anyhow::Result<()> {
    let mut args = std::env::args_os().skip(1);
    match (args.next(), args.next()) {
        (Some(project), Some(truth)) => compare(&Project::open(project.as_ref())?, truth.as_ref()),
        (Some(_), None) => anyhow::bail!("usage: retrospective [PROJECT TRUTH]"),
        (None, _) => {
            let scratch = tempfile::tempdir()?;
            let (demo, project) = Literature::built(scratch.path())?;
            compare(&project, &demo.truth)
        }
    }
}
