//! `litmine pair`.

use std::io::{self, Write};

use anyhow::Result;
use cooccur_metrics::global::Rank;
use ner_dict::Kind;

use super::shared::Target;
use crate::output::{Cell, Format, Table, one_line};
use crate::project::database::{Citation, Evidence};
use crate::query::{self, PairReport, Signals};

#[derive(Clone, Copy, clap::ValueEnum)]
enum Part {
    /// Every score, and the lead time.
    Scores,
    /// Each signal's share of the combined score.
    Shares,
    /// The yearly series.
    Years,
    /// The sentences.
    Evidence,
}

/// Show one pair's scores, yearly series, lead time and evidence sentences
#[derive(clap::Args)]
#[command(after_help = "Example:\n  litmine pair project HTT \"Huntington disease\"")]
pub(super) struct Args {
    #[command(flatten)]
    target: Target,
    /// A symbol, name, synonym or id
    gene: String,
    /// A name, synonym or id
    disease: String,
    /// Use only what was published up to this year
    #[arg(long, value_name = "YEAR")]
    as_of: Option<u16>,
    /// The most sentences to show of each finding
    #[arg(long, value_name = "N", default_value_t = 5)]
    sentences: u32,
    /// Print one part as rows [default: everything; as TSV, the years]
    #[arg(long, value_enum)]
    show: Option<Part>,
}

pub(super) fn run(args: Args) -> Result<()> {
    args.target.ask(args.as_of, |view| {
        let gene = query::find(view.library(), Kind::Gene, &args.gene)?;
        let disease = query::find(view.library(), Kind::Disease, &args.disease)?;
        let report = view.pair(gene, disease, args.as_of, args.sentences)?;
        let (format, mut out) = (args.target.format, io::stdout().lock());
        Ok(match (args.show, format) {
            (Some(Part::Scores), _) => scores(&report).print(format),
            (Some(Part::Shares), _) => shares(&report).print(format),
            (Some(Part::Years), _) | (None, Format::Tsv) => years(&report).print(format),
            (Some(Part::Evidence), _) => evidence(&report).print(format),
            (None, Format::Json) => writeln!(out, "{}", serde_json::to_string_pretty(&report)?),
            (None, Format::Table) => write_page(&report, &mut out),
        }?)
    })
}

fn scores(report: &PairReport) -> Table {
    let standing = &report.standing;
    let place = |rank: Option<Rank>| rank.map(|Rank { rank, of }| format!("{rank} of {of}")).into();
    let consistency =
        report.consistency.map(|it| format!("{} of {} years", it.significant, it.years));
    let rows = [("score", report.score.into())]
        .into_iter()
        .chain(Signals::COLUMNS.into_iter().zip(report.signals.cells()))
        .chain([
            ("ls_percentile", standing.ls_percentile.into()),
            ("gs_percentile", standing.gs_percentile.into()),
            ("among_genes", place(standing.among_genes)),
            ("among_diseases", place(standing.among_diseases)),
            ("first_signal", report.first_signal.into()),
            ("first_significant", report.first_significant.into()),
            ("lead_time", report.lead_time.into()),
            ("consistency", consistency.into()),
        ]);
    let mut table = Table::new(["item", "value"]);
    rows.for_each(|(item, value): (&str, Cell)| table.push([item.into(), value]));
    table
}

fn shares(report: &PairReport) -> Table {
    let mut table = Table::new(["signal", "value", "share"]);
    for it in &report.explanation.shares {
        table.push([it.signal.as_str().into(), it.value.into(), it.share.into()]);
    }
    table
}

fn years(report: &PairReport) -> Table {
    let mut table = Table::new(["year", "documents", "ls", "gs", "gs_carried"]);
    for it in &report.years {
        let carried = it.gs.map(|_| if it.gs_carried { "yes" } else { "no" });
        table.push([
            it.year.into(),
            it.documents.into(),
            it.ls.into(),
            it.gs.into(),
            carried.into(),
        ]);
    }
    table
}

fn evidence(report: &PairReport) -> Table {
    let mut table = Table::new(["id", "year", "probability", "finding", "retracted", "sentence"]);
    for Evidence { document, text, probability, finding, .. } in &report.evidence {
        table.push([
            document.id.as_str().into(),
            document.year.into(),
            (*probability).into(),
            finding.as_str().into(),
            if document.retracted { "yes" } else { "no" }.into(),
            text.as_str().into(),
        ]);
    }
    table
}

fn write_page(report: &PairReport, out: &mut impl Write) -> io::Result<()> {
    let PairReport { gene, disease, .. } = report;
    let when = report.as_of.map_or(String::new(), |year| format!(", as of {year}"));
    let title = format!("{} ({}) and {} ({}){when}", gene.name, gene.id, disease.name, disease.id);
    writeln!(out, "{}\n", one_line(&title))?;
    scores(report).write(Format::Table, &mut *out)?;
    if !report.explanation.shares.is_empty() {
        writeln!(out, "\nShares of the combined score (log-odds, against an ordinary pair)")?;
        shares(report).write(Format::Table, &mut *out)?;
    }
    let neighbours = report.explanation.shared_neighbours.iter().map(|it| one_line(&it.name));
    let neighbours: Vec<_> = neighbours.collect();
    if !neighbours.is_empty() {
        writeln!(out, "\nShared neighbours: {}", neighbours.join("; "))?;
    }
    if !report.years.is_empty() {
        writeln!(out, "\nBy year (LS from all text up to the year, GS from the year's own slice)")?;
        years(report).write(Format::Table, &mut *out)?;
    }
    let source = |Citation { id, year, .. }: &Citation| {
        format!("{}, {}", one_line(id), year.map_or("undated".to_owned(), |year| year.to_string()))
    };
    for (heading, wanted) in [
        ("Evidence for a link", Some("association")),
        ("Negative findings", Some("negative")),
        ("Other sentences that name both", Some("none")),
        ("From retracted articles", None),
    ] {
        let is_wanted = |it: &&Evidence| (!it.document.retracted).then_some(&*it.finding) == wanted;
        for (index, it) in report.evidence.iter().filter(is_wanted).enumerate() {
            if index == 0 {
                writeln!(out, "\n{heading} (probability, document, year)")?;
            }
            writeln!(
                out,
                "  {:.2}  [{}] {}",
                it.probability,
                source(&it.document),
                one_line(&it.text)
            )?;
        }
    }
    if !report.earliest.is_empty() {
        writeln!(out, "\nEarliest documents that mention both")?;
    }
    for document in &report.earliest {
        writeln!(out, "  [{}] {}", source(document), one_line(&document.title))?;
    }
    Ok(())
}
