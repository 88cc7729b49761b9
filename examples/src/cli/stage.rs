//! `litmine stage`.

use anyhow::{Context, Result};

use crate::build::{Request, Stage};

/// Do one part of a build, so that a workflow engine can spread the parts over machines
#[derive(clap::Args)]
#[command(after_help = "Give every stage the options of the final `litmine build`, which finds \
                        their results in the project folder and completes it.\n\n\
                        Example:\n  litmine stage files pubmed/pubmed26n0001.xml.gz \
                        --genes hgnc.txt --diseases mondo.obo --out project")]
pub(super) struct Args {
    /// files: read the inputs given; merge: count them all, and print the slices left to train;
    /// a year, or all-years: train that slice
    #[arg(value_parser = stage)]
    stage: Stage,
    #[command(flatten)]
    request: Request,
}

const ALL_YEARS: &str = "all-years";

fn stage(text: &str) -> Result<Stage> {
    Ok(match text {
        "files" => Stage::Files,
        "merge" => Stage::Merge,
        ALL_YEARS => Stage::Slice(None),
        year => {
            Stage::Slice(Some(year.parse().ok().context("give files, merge, all-years or a year")?))
        }
    })
}

pub(super) fn run(args: Args) -> Result<()> {
    let slices = args.request.run_stage(args.stage)?;
    for year in slices.into_iter().filter(|_| args.stage == Stage::Merge) {
        println!("{}", year.map_or(ALL_YEARS.to_owned(), |year| year.to_string()));
    }
    Ok(())
}
