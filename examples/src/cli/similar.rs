//! `litmine similar`.

use anyhow::Result;

use super::shared::{Target, Top};
use crate::output::{Cell, Format, Table};
use crate::query::{Among, Drift, Similar};

const COLUMNS: [&str; 6] = ["rank", "term", "kind", "id", "cosine", "count"];
/// The neighbours that fit on a year's line of the aligned table.
const NEIGHBOURS_A_LINE: usize = 6;

/// List the words, phrases, genes or diseases nearest to a term
#[derive(clap::Args)]
#[command(after_help = "Example:\n  litmine similar project HTT --among genes --over-time")]
pub(super) struct Args {
    #[command(flatten)]
    target: Target,
    /// A word, phrase, gene or disease
    term: String,
    /// Which terms to list
    #[arg(long, value_enum, default_value_t)]
    among: Among,
    /// Use this year's embedding, or the latest earlier one that has the term
    #[arg(long, value_name = "YEAR")]
    as_of: Option<u16>,
    /// List each year's neighbours, and how far the term moved from the year before
    #[arg(long)]
    over_time: bool,
    #[command(flatten)]
    top: Top,
}

pub(super) fn run(Args { target, term, among, as_of, over_time, top }: Args) -> Result<()> {
    target.ask(as_of, |view| {
        let table = if over_time {
            years(view.drift(&term, among, top.get(), as_of)?, target.format)
        } else {
            let mut table = Table::new(COLUMNS);
            rows(view.similar(&term, among, top.get(), as_of)?).for_each(|row| table.push(row));
            table
        };
        Ok(table.print(target.format)?)
    })
}

fn rows(neighbours: Vec<Similar>) -> impl Iterator<Item = [Cell; 6]> {
    (1usize..).zip(neighbours).map(|(rank, Similar { term, kind, id, cosine, count })| {
        [rank.into(), term.into(), kind.into(), id.into(), cosine.into(), count.into()]
    })
}

fn years(years: Vec<Drift>, format: Format) -> Table {
    let rest: &[&str] = if format == Format::Table { &["neighbours"] } else { &COLUMNS };
    let mut table = Table::new(["year", "moved"].iter().chain(rest).copied());
    for Drift { year, moved, neighbours } in years {
        let when: [Cell; 2] = [year.into(), moved.into()];
        if format == Format::Table {
            let terms = neighbours.iter().take(NEIGHBOURS_A_LINE).map(|it| it.term.as_str());
            table.push([&when[..], &[terms.collect::<Vec<_>>().join("; ").into()]].concat());
        } else {
            rows(neighbours).for_each(|row| table.push([&when[..], &row].concat()));
        }
    }
    table
}
