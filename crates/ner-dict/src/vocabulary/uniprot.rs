//! UniProt's flat text, and the protein names of its tables.

use std::io::BufRead;

use super::{Entry, Vocabulary, each_line};
use crate::{Error, Kind, Role};

pub(super) fn read(kind: Kind, reader: impl BufRead) -> Result<Vocabulary, Error> {
    let mut vocabulary = Vocabulary::default();
    let mut humans = Vec::new();
    let mut entry = Entry::new(kind, "", "");
    let (mut human, mut in_parts) = (false, false);
    let mut open_since = None;
    let mut gene_lines = String::new();
    each_line(reader, |number, line| {
        let (code, rest) = line.split_once("   ").map_or((line, ""), |(a, b)| (a, b.trim_start()));
        open_since.get_or_insert(number);
        match code {
            "AC" if entry.id.is_empty() => {
                entry.id = format!("UniProtKB:{}", rest.split(';').next().unwrap_or(rest));
            }
            // The names of a protein's cleavage products and domains are not its own.
            "DE" if matches!(rest, "Contains:" | "Includes:") => in_parts = true,
            "DE" if !in_parts => {
                let name = ["Full=", "Short="].iter().find_map(|key| rest.split_once(key));
                entry.add_names(name.map(|name| without_evidence(name.1)), Role::Exact);
            }
            "GN" => gene_lines.extend([rest, " "]),
            "OX" => human = without_evidence(rest) == "NCBI_TaxID=9606",
            "DR" => {
                if let Some((source @ ("GeneID" | "HGNC"), ids)) = rest.split_once("; ") {
                    entry.add_xref(source, ids.split(';').next().unwrap_or(ids));
                }
            }
            "//" if entry.id.is_empty() => return Err("the entry has no AC line".to_owned()),
            "//" => {
                add_gene_names(&mut entry, &std::mem::take(&mut gene_lines));
                let entry = std::mem::replace(&mut entry, Entry::new(kind, "", ""));
                if entry.name.is_empty() {
                    vocabulary.skip("no gene name", 1);
                } else {
                    vocabulary.entries.push(entry);
                    humans.push(human);
                }
                (human, in_parts, open_since) = (false, false, None);
            }
            _ => {}
        }
        Ok(())
    })?;
    if let Some(line) = open_since {
        let cause = "the file ends inside the entry that starts here".to_owned();
        return Err(Error::Malformed { line, cause });
    }
    vocabulary.keep_human(&humans);
    Ok(vocabulary)
}

fn without_evidence(value: &str) -> &str {
    value.split(['{', ';']).next().unwrap_or(value).trim()
}

/// Takes the first gene's symbol and synonyms from an entry's joined GN lines.
fn add_gene_names(entry: &mut Entry, lines: &str) {
    let first_gene = lines.split("; and ").next().unwrap_or(lines);
    // Evidence in braces holds commas of its own.
    let plain: String = first_gene.split(['{', '}']).step_by(2).collect();
    for field in plain.split(';') {
        match field.trim().split_once('=') {
            Some(("Name", symbol)) => entry.name = symbol.trim().to_owned(),
            Some(("Synonyms", symbols)) => entry.add_names(symbols.split(','), Role::Exact),
            _ => {}
        }
    }
}

/// Splits `Name (Other name) (A(2) name) (EC 1.1.1.1) [Cleaved into: ...]` into its names.
pub(super) fn protein_names(cell: &str) -> Vec<&str> {
    let parts = [" [Cleaved into:", " [Includes:"].iter().filter_map(|mark| cell.find(mark)).min();
    let mut rest = cell[..parts.unwrap_or(cell.len())].trim_end();
    let mut names = Vec::new();
    while rest.ends_with(')') {
        let mut depth = 0;
        let open = rest.bytes().rposition(|byte| {
            depth += i64::from(byte == b')') - i64::from(byte == b'(');
            depth == 0
        });
        let Some(open) = open.filter(|&open| rest[..open].ends_with(' ')) else { break };
        names.push(&rest[open + 1..rest.len() - 1]);
        rest = rest[..open].trim_end();
    }
    names.push(rest);
    names.retain(|name| !name.starts_with("EC ") && !name.starts_with("Fragment"));
    names.into_iter().rev().map(|name| name.trim_start_matches("CD antigen ")).collect()
}
