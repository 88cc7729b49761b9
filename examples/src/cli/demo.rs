//! `litmine demo`.

use std::io::{self, Write};
use std::path::PathBuf;

use anyhow::{Result, ensure};
use ner_dict::Kind;

use crate::demo::{Literature, YEARS};
use crate::output::{Format, Table};
use crate::project::View;
use crate::query::{self, RankOptions};

/// The subfolder for the generated files.
const INPUT: &str = "synthetic-input";

/// Run the whole pipeline, offline, on a generated literature
#[derive(clap::Args)]
#[command(after_help = "Example:\n  litmine demo --out litmine-demo")]
pub(super) struct Args {
    /// The project folder to make
    #[arg(long, value_name = "DIR", default_value = "litmine-demo")]
    out: PathBuf,
    /// The seed of the literature
    #[arg(long, default_value_t = 1)]
    seed: u64,
    /// How to print the planted links; TSV and JSON print nothing else
    #[arg(long, value_enum, default_value_t)]
    format: Format,
}

pub(super) fn run(Args { out, seed, format }: Args) -> Result<()> {
    let is_empty = out.read_dir().map_or(true, |mut entries| entries.next().is_none());
    ensure!(
        is_empty || out.join(INPUT).exists(),
        "{} holds something other than a demo; choose another folder with --out",
        out.display()
    );
    let literature = Literature::generate(&out.join(INPUT), seed)?;
    let project = literature.request(&out).open()?;
    let (table, findings) = recovered(&literature, project.pooled())?;
    if format != Format::Table {
        return Ok(table.print(format)?);
    }

    let mut stdout = io::stdout().lock();
    writeln!(
        stdout,
        "A synthetic literature of {} abstracts, {}-{}. Every gene, disease and paper is invented.\n\n\
         Each disease has one planted gene. From the year under \"hinted\", papers on the gene use\n\
         the disease's vocabulary; from the year under \"published\", papers name the two together.\n",
        project.pooled().files().tally.read,
        YEARS.start(),
        YEARS.end(),
    )?;
    table.print(format)?;
    // The first is published after a hint, and the third never is.
    let [hinted, _, hidden, ..] = &literature.world.diseases[..] else { unreachable!() };
    let gene = &literature.world.genes[hinted.gene].symbol;
    let (folder, year) = (quoted(&out.to_string_lossy()), hinted.published.unwrap_or_default() - 1);
    // Cargo sets this for the program that it runs.
    let litmine =
        if std::env::var_os("CARGO").is_some() { "cargo run --release --" } else { "litmine" };
    let (hinted, hidden) = (quoted(&hinted.name), quoted(&hidden.name));
    Ok(writeln!(
        stdout,
        "\n{findings}\n\nTry next:\n  \
         {litmine} rank {folder} --disease {hinted}\n  \
         {litmine} pair {folder} {gene} {hinted}\n  \
         {litmine} rank {folder} --disease {hinted} --as-of {year} --novel\n  \
         {litmine} rank {folder} --disease {hidden} --novel\n  \
         {litmine} similar {folder} {gene}\n\n\
         Or explore it in your browser:\n  \
         {litmine} serve {folder}"
    )?)
}

/// What the project says of each planted link, and a sentence on all of them.
fn recovered(literature: &Literature, view: &View) -> Result<(Table, String)> {
    let columns = [
        "disease",
        "gene",
        "hinted",
        "published",
        "rank",
        "ls",
        "gs",
        "gs_significant",
        "lead_time",
    ];
    let mut table = Table::new(columns);
    let (mut published, mut hidden, mut leads) = ([0; 2], [0; 2], Vec::new());
    for link in &literature.world.diseases {
        let symbol = &literature.world.genes[link.gene].symbol;
        let gene = query::find(view.library(), Kind::Gene, symbol)?;
        let disease = query::find(view.library(), Kind::Disease, &link.name)?;
        let novel = link.published.is_none();
        let ranking = view.rank(disease, RankOptions { novel, ..RankOptions::default() })?;
        let rank = ranking.iter().find(|row| row.signals.gene == gene).map(|row| row.rank);
        let report = view.pair(gene, disease, None, 0)?;
        let [first, all] = if novel { &mut hidden } else { &mut published };
        *first += u32::from(rank == Some(1));
        *all += 1;
        if link.published.is_some_and(|year| year > link.foreshadowed) {
            leads.push(report.lead_time);
        }
        table.push([
            link.name.as_str().into(),
            symbol.as_str().into(),
            link.foreshadowed.into(),
            link.published.into(),
            rank.into(),
            report.signals.ls.into(),
            report.signals.gs.into(),
            report.first_significant.into(),
            report.lead_time.into(),
        ]);
    }
    let findings = format!(
        "The planted gene ranks first for {} of {} published links, and first among novel genes \
         for {} of {}\nunpublished ones. The Global Score was significant before publication for \
         {} of {} hinted links.",
        published[0],
        published[1],
        hidden[0],
        hidden[1],
        leads.iter().flatten().count(),
        leads.len(),
    );
    Ok((table, findings))
}

/// A word as a shell needs it.
fn quoted(word: &str) -> String {
    shlex::try_quote(word).map_or_else(|_| word.to_owned(), Into::into)
}
