//! `litmine score`.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use anyhow::Result;
use ner_dict::{Kind, Library, Resolution};
use rayon::prelude::*;

use super::shared::Target;
use crate::input;
use crate::output::{Cell, Table};
use crate::project::View;
use crate::query::Signals;

const GENE: &[&str] = &["gene", "gene symbol", "symbol", "gene name", "gene id"];
const DISEASE: &[&str] = &["disease", "disease name", "disease id", "phenotype"];
const NAMES_SHOWN: usize = 5;

/// Score every row of a table of genes and diseases
#[derive(clap::Args)]
#[command(after_help = "Example:\n  litmine score project pairs.tsv --as-of 2010 --format tsv")]
pub(super) struct Args {
    #[command(flatten)]
    target: Target,
    /// A table with the columns gene and disease; - reads standard input
    #[arg(value_name = "PAIRS")]
    pairs: PathBuf,
    /// Use only what was published up to this year
    #[arg(long, value_name = "YEAR")]
    as_of: Option<u16>,
}

/// A name as the table gives it, and its concept or the reason that it has none.
struct Given {
    name: String,
    concept: Result<u32, String>,
}

impl Given {
    fn new(library: &Library, kind: Kind, name: &str) -> Self {
        let kind_name = library.kind_name(kind);
        let concept = match library.resolve(kind, name) {
            Resolution::One(concept) => Ok(concept),
            Resolution::Unknown => Err(format!("unknown {kind_name}")),
            Resolution::Ambiguous(candidates) => {
                let ids: Vec<_> = candidates.iter().map(|&it| library.concept(it).id()).collect();
                Err(format!("ambiguous {kind_name}: {}", ids.join(", ")))
            }
        };
        Self { name: name.to_owned(), concept }
    }
}

struct Row {
    line: u64,
    gene: Given,
    disease: Given,
}

pub(super) fn run(Args { target, pairs, as_of }: Args) -> Result<()> {
    target.ask(as_of, |view| {
        let mut input = input::table(&pairs, &[GENE, DISEASE])?;
        let (gene, disease) = (input.require(GENE)?, input.require(DISEASE)?);
        let mut rows = Vec::new();
        while let Some(row) = input.next_row()? {
            rows.push(Row {
                line: row.line(),
                gene: Given::new(view.library(), Kind::Gene, row.get(gene)),
                disease: Given::new(view.library(), Kind::Disease, row.get(disease)),
            });
        }
        warn_of_unknown_names(&pairs, &rows);
        Ok(table(view, &rows, as_of)?.print(target.format)?)
    })
}

fn table(view: &View, rows: &[Row], as_of: Option<u16>) -> Result<Table> {
    let mut by_disease: BTreeMap<u32, (Vec<usize>, Vec<u32>)> = BTreeMap::new();
    for (index, row) in rows.iter().enumerate() {
        if let (Ok(gene), Ok(disease)) = (&row.gene.concept, &row.disease.concept) {
            let (indexes, genes) = by_disease.entry(*disease).or_default();
            indexes.push(index);
            genes.push(*gene);
        }
    }
    let found: Vec<_> = (by_disease.into_par_iter())
        .map(|(disease, (indexes, genes))| Ok((indexes, view.signals(disease, &genes, as_of)?)))
        .collect::<Result<_>>()?;
    let mut scored = vec![None; rows.len()];
    for (index, signals) in found.iter().flat_map(|(indexes, signals)| indexes.iter().zip(signals))
    {
        scored[*index] = Some(signals);
    }

    let columns = ["gene", "gene_id", "disease", "disease_id", "score"];
    let mut table = Table::new(columns.into_iter().chain(Signals::COLUMNS));
    for (Row { gene, disease, .. }, signals) in rows.iter().zip(scored) {
        let mut cells: Vec<Cell> = Vec::new();
        for given in [gene, disease] {
            let id = given.concept.as_ref().ok().map(|&it| view.library().concept(it).id());
            cells.extend([given.name.as_str().into(), id.into()]);
        }
        if let Some(signals) = signals {
            cells.push(view.default_score(false).of(signals).into());
            cells.extend(signals.cells());
        } else {
            let faults = [gene, disease].map(|given| given.concept.clone().err());
            cells.resize(table.columns().len() - 1, Cell::Missing);
            cells.push(faults.into_iter().flatten().collect::<Vec<_>>().join("; ").into());
        }
        table.push(cells);
    }
    Ok(table)
}

fn warn_of_unknown_names(path: &Path, rows: &[Row]) {
    let faults: Vec<_> = (rows.iter())
        .filter_map(|row| {
            let fault = |given: &Given| {
                Some(format!(
                    "line {}: {:?}: {}",
                    row.line,
                    given.name,
                    given.concept.as_ref().err()?
                ))
            };
            fault(&row.gene).or_else(|| fault(&row.disease))
        })
        .collect();
    if !faults.is_empty() {
        eprintln!(
            "warning: {} of {} rows of {} have no scores, as a name is unknown or ambiguous:\n  {}",
            faults.len(),
            rows.len(),
            path.display(),
            faults[..faults.len().min(NAMES_SHOWN)].join("\n  ")
        );
    }
}
