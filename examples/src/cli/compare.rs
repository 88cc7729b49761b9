//! `litmine compare`.

use std::path::PathBuf;

use anyhow::Result;

use super::shared::{Anchor, Top};
use crate::output::Format;
use crate::project::Project;
use crate::query::{Agreement, RankOptions};

/// Set a project's corpora side by side: where they agree, and what only one knows
#[derive(clap::Args)]
#[command(after_help = "Example:\n  litmine compare project --disease asthma --only trials")]
pub(super) struct Args {
    /// The project folder
    #[arg(value_name = "DIR")]
    folder: PathBuf,
    #[command(flatten)]
    anchor: Anchor,
    #[command(flatten)]
    options: RankOptions,
    /// Only pairs that share a document in this corpus and in no other
    #[arg(long, value_name = "CORPUS", conflicts_with = "novel")]
    only: Option<String>,
    /// Only pairs that share a document in every corpus
    #[arg(long, conflicts_with_all = ["only", "novel"])]
    agreed: bool,
    #[command(flatten)]
    top: Top,
    /// How to print the rows
    #[arg(long, value_enum, default_value_t)]
    format: Format,
}

pub(super) fn run(args: Args) -> Result<()> {
    let project = Project::open(&args.folder)?;
    project.view(args.only.as_deref())?;
    let rows = project.compare(args.anchor.find(project.library())?, args.options)?;
    let wanted = |row: &&Agreement| {
        project.manifest().corpora.iter().zip(&row.documents).all(
            |(corpus, &documents)| match &args.only {
                Some(only) => (documents > 0) == (corpus.name == *only),
                None => documents > 0 || !args.agreed,
            },
        )
    };
    let table = project.comparison_table(rows.iter().filter(wanted).take(args.top.get()));
    Ok(table.print(args.format)?)
}
