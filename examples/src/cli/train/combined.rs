//! `litmine train combined`.

use std::path::PathBuf;

use anyhow::Result;

use crate::combined::Training;
use crate::evaluate::{Gold, Protocol};
use crate::output::Format;
use crate::project::Project;
use crate::truth;

/// Fit the combined score to your own known pairs; queries take the result as --weights
#[derive(clap::Args)]
#[command(
    after_help = "Example:\n  litmine train combined project --truth pairs.tsv --out weights.json\n  \
                        litmine rank project --disease asthma --weights weights.json"
)]
pub(super) struct Args {
    /// The project folder
    #[arg(value_name = "DIR")]
    folder: PathBuf,
    /// The known pairs: OMIM's, HPO's or DisGeNET's file, or a table with gene and disease columns
    #[arg(long, value_name = "FILE")]
    truth: PathBuf,
    /// The JSON file to write
    #[arg(long, value_name = "FILE")]
    out: PathBuf,
    /// Fit on this corpus alone [default: all of them together]
    #[arg(long, value_name = "NAME")]
    corpus: Option<String>,
    /// Use only what was published up to this year
    #[arg(long, value_name = "YEAR")]
    as_of: Option<u16>,
    /// The seed of the sample of other genes
    #[arg(long, default_value_t = 0)]
    seed: u64,
    /// How to print each signal's reach in log-odds
    #[arg(long, value_enum, default_value_t)]
    format: Format,
    #[command(flatten)]
    table: truth::Options,
}

pub(super) fn run(args: Args) -> Result<()> {
    let project = Project::open(&args.folder)?;
    let view = project.view(args.corpus.as_deref())?;
    let protocol = Protocol { as_of: args.as_of, ..Protocol::default() };
    let gold = Gold::read(view, &args.truth, &args.table, &protocol)?;
    let weights = Training::new(view, &gold, args.as_of, args.seed)?.fit(|_| true)?;
    weights.write(&args.out)?;
    eprintln!(
        "Fitted on {} known pairs whose two sides the text mentions.",
        gold.mentioned().len()
    );
    Ok(weights.table().print(args.format)?)
}
