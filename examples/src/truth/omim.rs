//! OMIM's gene maps, and the tables that NCBI and HPO derive from them.
//!
//! Park et al. (2019) leave out non-diseases, susceptibilities and provisional entries.

use std::collections::{HashMap, HashSet};

use anyhow::Result;

use super::{Row, Rows, Sink, cell};
use crate::input::Table;

const SYMBOLS: &[&str] = &["Gene Symbols", "Gene/Locus And Other Related Symbols"];
pub(super) const GENE_MAP: &[&[&str]] = &[&["Phenotypes"], &["MIM Number"], SYMBOLS];
pub(super) const MORBID_MAP: &[&[&str]] = &[&["Phenotype"], &["MIM Number"], SYMBOLS];
pub(super) const MIM2GENE: &[&[&str]] = &[&["MIM number"], &["GeneID"], &["type"], &["Comment"]];
pub(super) const HPOA: &[&[&str]] = &[&["database_id"], &["disease_name"], &["hpo_id"]];

const NON_DISEASE: &str = "non-disease";
const SUSCEPTIBILITY: &str = "susceptibility";
const PROVISIONAL: &str = "provisional";

/// Reads `genemap2.txt`, or `morbidmap.txt`, which has some of the same columns.
pub(super) fn read_gene_map(table: &mut Table, sink: &mut Sink) -> Result<()> {
    let phenotypes = table.require(&["Phenotypes", "Phenotype"])?;
    let (mim, symbols) = (table.require(&["MIM Number"])?, table.require(SYMBOLS)?);
    let entrez = table.column(&["Entrez Gene ID"]);
    let approved = table.column(&["Approved Symbol", "Approved Gene Symbol"]);
    sink.read(table, |sink, row| {
        let first_symbol = row.get(symbols).split(',').next().unwrap_or_default();
        let mim = format!("OMIM:{}", cell::whole(row.get(mim)));
        let gene = [cell::whole(row.get(entrez)), row.get(approved), &mim, first_symbol]
            .map(str::to_owned);
        let mut rest = row.get(phenotypes);
        if rest.is_empty() {
            sink.leave_out("no phenotype");
        }
        while let Some((phenotype, after)) = split_at_key(rest) {
            push(sink, row.line(), &gene, phenotype);
            // The modes of inheritance come before the next phenotype.
            rest = after.split_once(';').map_or("", |(_, next)| next);
        }
        for phenotype in rest.split(';').filter(|phenotype| !phenotype.trim().is_empty()) {
            push(sink, row.line(), &gene, phenotype);
        }
        Ok(())
    })
}

/// The text on either side of the first mapping key, `(1)` to `(4)`.
fn split_at_key(text: &str) -> Option<(&str, &str)> {
    let at = text
        .as_bytes()
        .windows(4)
        .position(|key| matches!(key, [b' ', b'(', b'1'..=b'4', b')']))?;
    Some((&text[..at], &text[at + 4..]))
}

/// Adds a phenotype such as `{Diabetes, type 2}, 125853`, unless its marks exclude it.
fn push(sink: &mut Sink, line: u64, gene: &[String], phenotype: &str) {
    let phenotype = phenotype.trim();
    let numbered = phenotype.rsplit_once([',', ' ']).filter(|(_, number)| is_mim(number));
    let (name, mim) = numbered.map_or((phenotype, None), |(name, mim)| (name, Some(mim)));
    let marks = &name[..name.len() - name.trim_start_matches(['[', '{', '?']).len()];
    let reasons = [('[', NON_DISEASE), ('{', SUSCEPTIBILITY), ('?', PROVISIONAL)];
    if let Some((_, reason)) =
        reasons.iter().find(|(mark, _)| marks.contains(*mark) && !sink.options.all_omim)
    {
        return sink.leave_out(reason);
    }
    let name = name[marks.len()..].trim_end_matches([']', '}', ',', ' ']);
    let disease = mim.map(|mim| format!("OMIM:{mim}")).into_iter().chain(names(name)).collect();
    sink.push(Row { line, gene: gene.to_vec(), disease, ..Row::default() });
}

fn is_mim(text: &str) -> bool {
    text.len() == 6 && text.bytes().all(|byte| byte.is_ascii_digit())
}

/// A name, then the disease that it is a subtype of: `Cataract 4, multiple types` is a cataract.
fn names(name: &str) -> Vec<String> {
    let head = name.split(", ").next().unwrap_or_default();
    let numbered = head
        .rsplit_once([' ', '-'])
        .filter(|(_, last)| last.starts_with(|c: char| c.is_ascii_digit()));
    let mut names =
        vec![name, head, numbered.map_or(head, |(stem, _)| stem.trim_end_matches(" type"))];
    names.dedup();
    names.into_iter().map(str::to_owned).collect()
}

/// The phenotype, first symbol and gene's MIM number in a line of the morbid map.
fn morbid_line(line: &str) -> Option<(&str, &str, &str)> {
    let (phenotype, rest) = split_at_key(line)?;
    let mut words = rest.split([' ', '\t', '|', ',']).filter(|word| !word.is_empty());
    Some((phenotype, words.next()?, words.find(|word| is_mim(word))?))
}

/// Whether this is a morbid map without a header, as older releases and pasted copies are.
pub(super) fn is_bare_morbid_map(head: &[u8]) -> bool {
    let head = String::from_utf8_lossy(head);
    let mut lines = head.lines().filter(|line| !line.trim().is_empty() && !line.starts_with('#'));
    lines.next().and_then(morbid_line).is_some()
}

pub(super) fn read_bare_morbid_map(table: &mut Table, sink: &mut Sink) -> Result<()> {
    sink.read(table, |sink, row| {
        let line = row.cells().collect::<Vec<_>>().join(" ");
        let (phenotype, symbol, mim) = morbid_line(&line).ok_or_else(|| {
            row.error("expected a phenotype, a key such as (3), symbols and a MIM number")
        })?;
        push(sink, row.line(), &[format!("OMIM:{mim}"), symbol.to_owned()], phenotype);
        Ok(())
    })
}

pub(super) fn read_mim2gene(table: &mut Table, sink: &mut Sink) -> Result<()> {
    let [mim, gene, kind, medgen, comment] =
        ["MIM number", "GeneID", "type", "MedGenCUI", "Comment"].map(|name| table.column(&[name]));
    let reasons = [
        ("nondisease", NON_DISEASE),
        ("susceptibility", SUSCEPTIBILITY),
        ("question", PROVISIONAL),
    ];
    sink.read(table, |sink, row| {
        let marked = reasons.iter().find(|(mark, _)| row.get(comment).contains(mark));
        if !row.get(kind).eq_ignore_ascii_case("phenotype") {
            sink.leave_out("no phenotype");
        } else if cell::is_missing(row.get(gene)) {
            sink.leave_out("no gene");
        } else if let Some((_, reason)) = marked.filter(|_| !sink.options.all_omim) {
            sink.leave_out(reason);
        } else {
            let mut disease = vec![format!("OMIM:{}", cell::whole(row.get(mim)))];
            // MedGen's own ids start with CN; the others are UMLS's.
            let cui =
                Some(row.get(medgen)).filter(|cui| cui.starts_with('C') && !cui.starts_with("CN"));
            disease.extend(cui.map(|cui| format!("UMLS:{cui}")));
            let gene = vec![cell::whole(row.get(gene)).to_owned()];
            sink.push(Row { line: row.line(), gene, disease, ..Row::default() });
        }
        Ok(())
    })
}

/// Reads each disease's id and name from `phenotype.hpoa`.
pub(super) fn read_names(table: &mut Table, sink: &mut Sink) -> Result<()> {
    let (id, name) = (table.require(HPOA[0])?, table.require(HPOA[1])?);
    let mut seen = HashSet::new();
    sink.read(table, |sink, row| {
        if seen.insert(row.get(id).to_owned()) {
            let disease =
                [row.get(id).to_owned()].into_iter().chain(names(row.get(name))).collect();
            sink.push(Row { line: row.line(), disease, ..Row::default() });
        } else {
            sink.leave_out("disease already named");
        }
        Ok(())
    })
}

/// Gives each row the names that `named` has for its disease's first id.
pub(super) fn add_names(rows: &mut Rows, named: &Rows) {
    let names: HashMap<_, _> =
        named.rows.iter().filter_map(|row| row.disease.split_first()).collect();
    for row in &mut rows.rows {
        if let Some(names) = row.disease.first().and_then(|id| names.get(id)) {
            row.disease.extend_from_slice(names);
        }
    }
}
