//! `litmine build`.

use anyhow::Result;

use crate::build::Request;
use crate::output::Format;

/// Make or update a project folder from documents and vocabularies
#[derive(clap::Args)]
#[command(after_help = "Example:\n  litmine build pubmed/ --genes hgnc_complete_set.txt \
                        --diseases mondo.obo --out project")]
pub(super) struct Args {
    /// How to print the summary
    #[arg(long, value_enum, default_value_t)]
    format: Format,
    /// Only say how much time, memory and disk the build will need
    #[arg(long)]
    dry_run: bool,
    #[command(flatten)]
    request: Request,
}

pub(super) fn run(args: Args) -> Result<()> {
    if args.dry_run {
        println!("{}", args.request.estimate()?);
        return Ok(());
    }
    Ok(args.request.run()?.table().print(args.format)?)
}
