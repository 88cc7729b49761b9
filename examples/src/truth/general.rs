//! Any table with a gene column. The usual names cover HPO, DisGeNET, BioMart and GTEx.

use anyhow::Result;

use super::{Row, Sink, cell};
use crate::input::{Peeked, Table};

/// BioMart's column of the genes that a variant's study reported.
const REPORTED: &str = "associated_gene_with_phenotype";
const GENE_IDS: &[&str] = &[
    "ncbi_gene_id",
    "entrez_gene_id",
    "entrez_id",
    "entrez",
    "hgnc_id",
    "gene_id",
    "gene_curie",
    "ensembl_gene_id",
    "gene_stable_id",
];
const GENE_NAMES: &[&str] = &[
    "gene",
    "symbol",
    "gene_symbol",
    "approved_symbol",
    "hgnc_symbol",
    "gene_name",
    "genes",
    "gene_symbols",
    "associated_gene",
];
const DISEASES: &[&str] = &[
    "disease_id",
    "disease_curie",
    "mondo_id",
    "mondo",
    "doid",
    "disease",
    "disease_name",
    "disease_label",
    "disease_title",
    "diseases",
    "disorder",
    "condition",
];
/// Tried only without the above: HPO's tables have a disease and its phenotypes side by side.
const PHENOTYPES: &[&str] = &[
    "phenotype_id",
    "hpo_id",
    "phenotype",
    "phenotype_description",
    "phenotype_name",
    "trait",
    "hpo_name",
];
const YEARS: &[&str] =
    &["year", "year_initial", "first_year", "publication_year", "date", "publication_date"];
const VALUES: &[&str] = &["value", "score", "p_value", "p"];
const PMIDS: &[&str] = &["pmid", "pubmed_id", "study_external_reference"];
const LABELS: &[&str] = &["label", "associated"];

pub(super) fn read(input: Peeked, sink: &mut Sink) -> Result<()> {
    let options = sink.options;
    // A GCT matrix calls its id and symbol columns `Name` and `Description`.
    let matrix: &[&str] =
        if input.head().starts_with(b"#1.") { &["name", "description"] } else { &[] };
    let usual = [GENE_NAMES, GENE_IDS, &[REPORTED], matrix].concat();
    let wanted = options.gene_column.as_deref().map_or(usual, |name| vec![name]);
    let diseases = options
        .disease_column
        .as_deref()
        .map_or([DISEASES, PHENOTYPES].concat(), |name| vec![name]);
    // A title may pass for a header of genes alone, so a header with both comes first.
    let both: &[&[&str]] = &[&wanted, &diseases];
    let columns = if input.has_columns(both) { both } else { &both[..1] };
    let mut table = input.table(columns)?;

    let genes = match (&options.gene_column, table.column(&[REPORTED])) {
        (None, Some(reported)) => vec![reported],
        (named, _) => all(&table, named, &[GENE_IDS, GENE_NAMES, matrix].concat())?,
    };
    let mut diseases = all(&table, &options.disease_column, DISEASES)?;
    if diseases.is_empty() {
        diseases = all(&table, &None, PHENOTYPES)?;
    }
    sink.rows.has_diseases = !diseases.is_empty();
    let year = all(&table, &options.evidence_year_column, YEARS)?.first().copied();
    let mut value = all(&table, &options.value_column, VALUES)?.first().copied();
    let (pmid, label, delimiter) = (table.column(PMIDS), table.column(LABELS), table.delimiter());
    let mut numeric = options.value_column.is_some();

    sink.read(&mut table, |sink, row| {
        // BioMart's stamp of a complete reply.
        if row.get(0) == "[success]" {
            return Ok(());
        }
        if ["0", "-1", "false", "no", "negative"]
            .iter()
            .any(|no| row.get(label).eq_ignore_ascii_case(no))
        {
            sink.leave_out("labelled as not associated");
            return Ok(());
        }
        // A column that was only guessed from its name may turn out to hold grades, not numbers.
        if !numeric && !cell::is_missing(row.get(value)) {
            numeric = true;
            let is_grade = |text: &str| {
                text.chars().all(|c| c.is_alphabetic() || c == ' ') && text.parse::<f64>().is_err()
            };
            value = value.filter(|&at| !is_grade(row.get(at)));
        }
        let names = |columns: &[usize]| {
            columns.iter().map(|&at| cell::whole(row.get(at)).to_owned()).collect()
        };
        let entry = Row {
            line: row.line(),
            gene: names(&genes),
            disease: names(&diseases),
            year: cell::year(row, year)?,
            value: cell::value(row, value, delimiter)?,
            pmid: cell::pmid(row.get(pmid)),
        };
        match &entry.gene[..] {
            [list] if is_list(list) => sink.push_each(list.split([',', ';', '|']), &entry),
            _ => sink.push(entry),
        }
        Ok(())
    })
}

/// The column that the user named, or else every column with one of the usual names.
fn all(table: &Table, named: &Option<String>, usual: &[&str]) -> Result<Vec<usize>> {
    Ok(match named {
        Some(name) => vec![table.require(&[name])?],
        None => usual.iter().filter_map(|name| table.column(&[name])).collect(),
    })
}

/// Whether a cell lists symbols, as opposed to a full name that holds a comma.
fn is_list(cell: &str) -> bool {
    cell.contains([',', ';', '|'])
        && cell.split([',', ';', '|']).all(|part| !part.trim().contains(' '))
}
