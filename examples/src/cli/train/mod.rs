//! `litmine train`: one module a shipped model.

use anyhow::Result;

mod combined;
mod ner;
mod relations;
mod syntax;

commands! {
    Syntax => syntax,
    Ner => ner,
    Relations => relations,
    Combined => combined,
}

/// Retrain a shipped model from annotated files
#[derive(clap::Args)]
pub(super) struct Args {
    #[command(subcommand)]
    model: Command,
}

pub(super) fn run(args: Args) -> Result<()> {
    args.model.run()
}
