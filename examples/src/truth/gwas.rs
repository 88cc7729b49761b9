//! The NHGRI-EBI GWAS Catalog's associations.

use anyhow::Result;

use super::{Row, Sink, cell};
use crate::input::Table;

pub(super) const COLUMNS: &[&[&str]] = &[&["DISEASE/TRAIT"], &["MAPPED_GENE", "REPORTED GENE(S)"]];

pub(super) fn read(table: &mut Table, sink: &mut Sink) -> Result<()> {
    let [reported_trait, mapped_traits, uris, mapped, reported, date, pmid] = [
        "DISEASE/TRAIT",
        "MAPPED_TRAIT",
        "MAPPED_TRAIT_URI",
        "MAPPED_GENE",
        "REPORTED GENE(S)",
        "DATE",
        "PUBMEDID",
    ]
    .map(|name| table.column(&[name]));
    let named =
        |name: &Option<String>| name.as_deref().map(|name| table.require(&[name])).transpose();
    let date = named(&sink.options.evidence_year_column)?.or(date);
    let value = named(&sink.options.value_column)?.or(table.column(&["P-VALUE"]));
    let delimiter = table.delimiter();
    sink.read(table, |sink, row| {
        let mut symbols = genes(row.get(mapped));
        if symbols.is_empty() {
            symbols = genes(row.get(reported));
        }
        if symbols.is_empty() {
            sink.leave_out("no gene");
            return Ok(());
        }
        let (year, value) = (cell::year(row, date)?, cell::value(row, value, delimiter)?);
        for disease in traits(row.get(reported_trait), row.get(mapped_traits), row.get(uris)) {
            let entry = Row {
                line: row.line(),
                disease,
                year,
                value,
                pmid: cell::pmid(row.get(pmid)),
                ..Row::default()
            };
            sink.push_each(symbols.iter().copied(), &entry);
        }
        Ok(())
    })
}

/// The genes of `A, B` (overlapping), `A - B` (flanking), `A; B` (haplotype) and `A x B`
/// (interaction). A bare hyphen is part of a symbol.
fn genes(list: &str) -> Vec<&str> {
    let parts = list
        .split([',', ';'])
        .flat_map(|part| part.split(" - "))
        .flat_map(|part| part.split(" x "));
    let is_gene = |part: &&str| {
        !cell::is_missing(part)
            && !["intergenic", "No mapped genes"].iter().any(|no| part.eq_ignore_ascii_case(no))
    };
    parts.map(str::trim).filter(is_gene).collect()
}

/// For each mapped trait, its id and names. The authors' own wording counts only for a sole trait.
fn traits(reported: &str, names: &str, uris: &str) -> Vec<Vec<String>> {
    let id = |uri: &str| uri.trim().rsplit('/').next().unwrap_or_default().replacen('_', ":", 1);
    let ids: Vec<String> = uris.split(',').map(id).collect();
    if let [id] = &ids[..] {
        return vec![vec![id.clone(), names.to_owned(), reported.to_owned()]];
    }
    // Names can hold commas of their own, and then cannot be paired with the ids.
    let mut names: Vec<&str> = names.split(',').map(str::trim).collect();
    if names.len() != ids.len() {
        names = vec![""; ids.len()];
    }
    ids.into_iter().zip(names).map(|(id, name)| vec![id, name.to_owned()]).collect()
}
