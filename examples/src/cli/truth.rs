//! `litmine truth`.

use std::path::PathBuf;

use anyhow::Result;
use ner_dict::Kind;

use crate::output::{Format, Table};
use crate::{library, truth};

/// Show how a truth or evidence table maps to the vocabularies
#[derive(clap::Args)]
#[command(
    after_help = "Example:\n  litmine truth mim2gene_medgen --genes hgnc_complete_set.txt --diseases mondo.obo --unmapped"
)]
pub(super) struct Args {
    /// A table from OMIM, NCBI, HPO, DisGeNET, the GWAS Catalog or Ensembl, or your own
    table: PathBuf,
    #[command(flatten)]
    sources: library::Sources,
    /// List the rows that could not be mapped, in place of those that could
    #[arg(long)]
    unmapped: bool,
    /// How to print the rows
    #[arg(long, value_enum, default_value_t)]
    format: Format,
    #[command(flatten)]
    options: truth::Options,
}

pub(super) fn run(args: Args) -> Result<()> {
    let rows = truth::read(&args.table, &args.options)?;
    let library = library::load(&args.sources)?;
    let collections = library.collections().iter().filter_map(|name| library.collection(name));
    let kinds: Vec<Kind> = [Kind::Disease].into_iter().chain(collections).collect();
    let mapped = rows.map_to(&library, &kinds);
    let mut table;
    if args.unmapped {
        table = Table::new(["line", "reason", "gene", "disease"]);
        for truth::Unmapped { row, reason } in &mapped.unmapped {
            table.push([
                row.line.into(),
                (*reason).into(),
                row.gene.join(" | ").into(),
                row.disease.join(" | ").into(),
            ]);
        }
    } else {
        table = Table::new(["gene", "gene_id", "disease", "disease_id", "year", "value"]);
        for link in &mapped.links {
            let (gene, disease) =
                (library.concept(link.gene), link.disease.map(|d| library.concept(d)));
            table.push([
                gene.name().into(),
                gene.id().into(),
                disease.map(|disease| disease.name()).into(),
                disease.map(|disease| disease.id()).into(),
                link.year.into(),
                link.value.into(),
            ]);
        }
    }
    table.print(args.format)?;
    if rows.source == truth::Source::DiseaseNames {
        eprintln!(
            "{} disease names and no genes: this file is for --disease-names",
            rows.rows.len()
        );
        return Ok(());
    }
    if !rows.has_diseases {
        eprintln!(
            "no disease column was found, so these are genes alone; --disease-column names one"
        );
    }
    eprintln!("{mapped}");
    if !args.unmapped && !mapped.unmapped.is_empty() {
        eprintln!("--unmapped lists the rows that were not mapped");
    }
    Ok(())
}
