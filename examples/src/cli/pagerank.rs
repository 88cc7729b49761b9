//! `litmine pagerank`.

use std::path::{Path, PathBuf};

use anyhow::Result;
use citation_rank::{DEFAULT_TIME_CONSTANT, GraphBuilder, Params, Scale};
use textproc::{Date, Vocabulary};

use super::Preset;
use crate::output::{Cell, Format, Table};
use crate::{input, truth};

const ID: &[&str] = &["id", "pmid", "paper"];
const YEAR: &[&str] = &["year", "date"];

/// Rank the papers of a citation list by PageRank
#[derive(clap::Args)]
#[command(after_help = "Example:\n  litmine pagerank citations.tsv --top 20")]
pub(super) struct Args {
    /// A table with the columns `citing` and `cited`, or NIH's Open Citation Collection
    edges: PathBuf,
    /// A table of `id` and `year`, for --as-of and --time-weighted
    #[arg(long, value_name = "FILE")]
    years: Option<PathBuf>,
    /// Count only the references of papers published up to this year
    #[arg(long, value_name = "YEAR", requires = "years")]
    as_of: Option<u16>,
    /// Favour papers that recent work cites
    #[arg(long, requires = "years")]
    time_weighted: bool,
    /// The years in which a paper's weight falls by a factor of e
    #[arg(long, value_name = "YEARS", requires = "time_weighted")]
    #[arg(default_value_t = DEFAULT_TIME_CONSTANT)]
    time_constant: f64,
    /// The share of its rank that a paper passes to those it cites
    #[arg(long, value_name = "D", default_value_t = 0.85)]
    damping: f64,
    /// Give ranks on DTMiner's scale, where an uncited paper has 1 - D, and not as probabilities
    #[arg(long)]
    preset: Option<Preset>,
    /// Print only the best K papers [default: all]
    #[arg(long, value_name = "K")]
    top: Option<usize>,
    /// How to print the rows
    #[arg(long, value_enum, default_value_t)]
    format: Format,
}

/// Papers' keys. A PMID is its own key, which keeps them in rough order of time; any other id is
/// numbered after them.
#[derive(Default)]
struct Keys(Vocabulary);

impl Keys {
    const FIRST_NAME: u64 = 1 << 32;

    fn of(&mut self, id: &str) -> u64 {
        // A leading zero marks an id that is not a number, such as arXiv's.
        let number = truth::pmid(id).filter(|&number| number == 0 || !id.starts_with('0'));
        number.map_or_else(|| Self::FIRST_NAME + u64::from(self.0.add(id)), u64::from)
    }

    fn id(&self, key: u64) -> Cell {
        match key.checked_sub(Self::FIRST_NAME) {
            Some(name) => self.0.word(name as u32).into(),
            None => key.to_string().into(),
        }
    }
}

pub(super) fn run(args: Args) -> Result<()> {
    let params = Params::default()
        .damping(args.damping)
        .as_of(args.as_of)
        .time_constant(args.time_weighted.then_some(args.time_constant))
        .scale(if args.preset.is_some() { Scale::Paper } else { Scale::Probability })
        .check()?;
    let (mut builder, mut keys) = (GraphBuilder::new(), Keys::default());
    if let Some(years) = &args.years {
        read_years(years, &mut builder, &mut keys)?;
    }
    let incomplete = read_edges(&args.edges, &mut builder, &mut keys)?;
    let graph = builder.build();
    eprintln!("papers: {}; citations: {}", graph.papers().len(), graph.citation_count());
    let undated = args.as_of.map_or(0, |_| graph.undated_citation_count() as u64);
    for (count, what) in [
        (incomplete, "rows with a missing id"),
        (graph.dropped().self_citations, "self-citations"),
        (graph.dropped().repeated, "repeated citations"),
        (undated, "citations by papers with no year"),
    ] {
        if count > 0 {
            eprintln!("left out, {what}: {count}");
        }
    }

    let mut ranks: Vec<_> = graph.pagerank(&params)?.iter().collect();
    ranks.sort_by(|a, b| b.1.total_cmp(&a.1));
    let mut table = Table::new(["id", "pagerank"]);
    for (key, rank) in ranks.into_iter().take(args.top.unwrap_or(usize::MAX)) {
        table.push([keys.id(key), rank.into()]);
    }
    Ok(table.print(args.format)?)
}

/// Returns the number of rows that lack an id. The other id of such a row is still a paper.
fn read_edges(path: &Path, builder: &mut GraphBuilder, keys: &mut Keys) -> Result<u64> {
    let (mut table, citing, cited) = truth::edge_table(path)?;
    let mut incomplete = 0;
    while let Some(row) = table.next_row()? {
        let ids = [row.get(citing), row.get(cited)];
        if ids.into_iter().any(truth::is_missing) {
            incomplete += 1;
            for id in ids.into_iter().filter(|id| !truth::is_missing(id)) {
                builder.paper(keys.of(id), None)?;
            }
            continue;
        }
        let citing = keys.of(ids[0]);
        // iCite lists a paper's references in one cell.
        let list = ids[1].split([' ', ';', '|']).filter(|id| !id.is_empty());
        if list.clone().all(|id| truth::pmid(id).is_some()) {
            builder.citations(list.map(|id| (citing, keys.of(id))))?;
        } else {
            builder.citation(citing, keys.of(ids[1]))?;
        }
    }
    Ok(incomplete)
}

fn read_years(path: &Path, builder: &mut GraphBuilder, keys: &mut Keys) -> Result<()> {
    let mut table = input::table(path, &[ID, YEAR])?;
    let (id, year) = (table.require(ID)?, table.require(YEAR)?);
    while let Some(row) = table.next_row()? {
        let (id, date) = (row.get(id), row.get(year));
        let year = Date::parse(date).map(|date| date.year);
        if truth::is_missing(id) {
            return Err(row.error("the id is missing"));
        } else if year.is_none() && !truth::is_missing(date) {
            return Err(row.error(format!("{date:?} has no four-digit year")));
        }
        builder.paper(keys.of(id), year)?;
    }
    Ok(())
}
