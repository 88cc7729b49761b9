//! Ensembl's phenotype associations: its database dump, and replies of its REST service.
//!
//! Neither has dates. BioMart's exports are ordinary tables.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use serde::Deserialize;

use super::{Row, Sink, Source, cell};
use crate::input::{self, Peeked};

/// Ids in Ensembl's `attrib_type` table.
const ASSOCIATED_GENE: &str = "13";
const P_VALUE: &str = "15";

/// The folder of the dump, if `path` is that folder or a file in it.
pub(super) fn dump_folder(path: &Path) -> Option<&Path> {
    if path.is_dir() {
        return Some(path);
    }
    let stem = path.file_name()?.to_str()?.split('.').next()?;
    let ours = ["phenotype", "phenotype_feature", "phenotype_feature_attrib", "study", "source"]
        .contains(&stem);
    path.parent().filter(|folder| ours && file(folder, "phenotype_feature").is_some())
}

fn file(folder: &Path, table: &str) -> Option<PathBuf> {
    ["txt.gz", "txt"]
        .iter()
        .map(|end| folder.join(format!("{table}.{end}")))
        .find(|path| path.is_file())
}

/// Calls `each` on the rows of one of the dump's tables, with the number in their first column.
fn for_each(
    folder: &Path,
    name: &str,
    mut each: impl FnMut(u64, input::Row) -> Result<()>,
) -> Result<()> {
    let path = file(folder, name).with_context(|| {
        format!(
            "{}: no {name}.txt.gz, which a folder of Ensembl's variation tables must hold",
            folder.display()
        )
    })?;
    let mut table = Peeked::open(&path)?.bare_table(b'\t', &[]);
    let mut continued = false;
    while let Some(row) = table.next_row()? {
        if !continued {
            each(row.get(0).parse().map_err(|_| row.error("the first column is not an id"))?, row)?;
        }
        // MySQL writes a line break within a text as a backslash and a line break.
        continued = row.cells().last().is_some_and(|cell| cell.ends_with('\\'));
    }
    Ok(())
}

pub(super) fn read_dump(folder: &Path, sink: &mut Sink) -> Result<Source> {
    let (mut phenotypes, mut pmids) = (HashMap::new(), HashMap::new());
    let (mut genes, mut p_values) = (HashMap::new(), HashMap::new());
    for_each(folder, "phenotype", |id, row| {
        phenotypes.insert(id, row.get(3).to_owned());
        Ok(())
    })?;
    for_each(folder, "phenotype_feature_attrib", |id, row| {
        match row.get(1) {
            ASSOCIATED_GENE => {
                genes.entry(id).or_insert_with(String::new).extend([row.get(2), ","])
            }
            P_VALUE => p_values.extend(cell::number(row.get(2), b'\t').map(|p| (id, p))),
            _ => {}
        }
        Ok(())
    })?;
    if file(folder, "study").is_some() {
        for_each(folder, "study", |id, row| {
            pmids.extend(cell::pmid(row.get(5)).map(|pmid| (id, pmid)));
            Ok(())
        })?;
    }
    for_each(folder, "phenotype_feature", |id, row| {
        let key = |column: usize| row.get(column).parse::<u64>().ok();
        let list = if row.get(4) == "Gene" {
            Some(row.get(5))
        } else {
            genes.get(&id).map(String::as_str)
        };
        match list {
            _ if row.get(6) == "0" => sink.leave_out("not significant"),
            None => sink.leave_out("no gene"),
            Some(list) => {
                let entry = Row {
                    line: row.line(),
                    disease: key(1)
                        .and_then(|key| phenotypes.get(&key))
                        .cloned()
                        .into_iter()
                        .collect(),
                    value: p_values.get(&id).copied(),
                    pmid: key(3).and_then(|key| pmids.get(&key)).copied(),
                    ..Row::default()
                };
                sink.push_each(list.split(','), &entry);
            }
        }
        Ok(())
    })?;
    Ok(Source::Ensembl)
}

pub(super) fn is_reply(head: &[u8]) -> bool {
    head.trim_ascii_start()
        .strip_prefix(b"[")
        .is_some_and(|rest| matches!(rest.trim_ascii_start(), [b'{' | b']', ..]))
}

#[derive(Deserialize)]
struct Association {
    description: String,
    #[serde(rename = "Gene")]
    gene: Option<String>,
    #[serde(default)]
    ontology_accessions: Vec<String>,
    mapped_to_accession: Option<String>,
    #[serde(default)]
    attributes: Attributes,
}

#[derive(Default, Deserialize)]
struct Attributes {
    associated_gene: Option<String>,
    p_value: Option<String>,
    external_reference: Option<String>,
}

/// Reads a reply of `/phenotype/…`. A row's line is its place in the reply.
pub(super) fn read_reply(input: Peeked, sink: &mut Sink) -> Result<()> {
    let name = input.name().to_owned();
    let reply: Vec<Association> = serde_json::from_reader(input.into_reader())
        .with_context(|| format!("{name}: not a reply of Ensembl's phenotype service"))?;
    for (association, line) in reply.into_iter().zip(1..) {
        let Association { description, gene, ontology_accessions, mapped_to_accession, attributes } =
            association;
        let Some(list) = gene.or(attributes.associated_gene) else {
            sink.leave_out("no gene");
            continue;
        };
        let entry = Row {
            line,
            disease: mapped_to_accession
                .into_iter()
                .chain(ontology_accessions)
                .chain([description])
                .collect(),
            value: attributes.p_value.and_then(|p| cell::number(&p, b'\t').ok()),
            pmid: attributes.external_reference.as_deref().and_then(cell::pmid),
            ..Row::default()
        };
        sink.push_each(list.split(','), &entry);
    }
    Ok(())
}
