//! `litmine rank`.

use anyhow::Result;

use super::shared::{Anchor, Target, Top};
use crate::output::Format;
use crate::query::RankOptions;

/// The columns of the aligned table, which has to fit a terminal.
const NARROW: [&str; 13] = [
    "rank",
    "gene",
    "gene_id",
    "disease",
    "disease_id",
    "score",
    "documents",
    "first_year",
    "ls",
    "gs",
    "frequency",
    "pagerank",
    "negative",
];

/// Rank a disease's genes, or a gene's diseases
#[derive(clap::Args)]
#[command(after_help = "TSV and JSON have every score; the table shows the main ones.\n\n\
                        Example:\n  litmine rank project --disease \"cystic fibrosis\" --as-of 2005")]
pub(super) struct Args {
    #[command(flatten)]
    target: Target,
    #[command(flatten)]
    anchor: Anchor,
    #[command(flatten)]
    options: RankOptions,
    #[command(flatten)]
    top: Top,
}

pub(super) fn run(Args { target, anchor, options, top }: Args) -> Result<()> {
    target.ask(options.as_of, |view| {
        let anchor = anchor.find(view.library())?;
        let rows = view.rank(anchor, options)?;
        if rows.is_empty() {
            eprintln!("warning: {}", view.why_empty(anchor, options)?);
        }
        let mut table = view.ranking_table(rows.iter().take(top.get()));
        if target.format == Format::Table {
            table = table.select(&NARROW);
        }
        Ok(table.print(target.format)?)
    })
}
