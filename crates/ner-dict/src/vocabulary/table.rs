//! Vocabularies that are tables: HGNC, NCBI gene_info, UniProt, CTD MEDIC, SSSOM and users' own.

use super::{Entry, Vocabulary, is_number, uniprot};
use crate::{Error, Kind, Role};

#[derive(Clone, Copy, Debug, PartialEq)]
enum Layout {
    Hgnc,
    GeneInfo,
    UniProt,
    Medic,
    Sssom,
    Own,
}

/// Each layout, how many of its first columns it needs, and its columns' names. A name is
/// written as lower-case letters and digits, with bars between alternatives.
const LAYOUTS: [(Layout, usize, &[&str]); 6] = [
    (
        Layout::Hgnc,
        2,
        &[
            "hgncid",
            "symbol|approvedsymbol",
            "name|approvedname",
            "aliassymbol|aliassymbols",
            "aliasname|aliasnames",
            "prevsymbol|previoussymbols|previoussymbol",
            "prevname|previousname|previousnames",
            "status",
            "locusgroup",
            "entrezid|ncbigeneid|ncbigeneidsuppliedbyncbi",
            "ensemblgeneid|ensemblidsuppliedbyensembl",
            "uniprotids",
            "omimid",
        ],
    ),
    (
        Layout::GeneInfo,
        3,
        &[
            "geneid",
            "symbol",
            "taxid",
            "synonyms|aliases",
            "description",
            "otherdesignations",
            "symbolfromnomenclatureauthority",
            "dbxrefs",
            "typeofgene",
        ],
    ),
    (Layout::UniProt, 2, &["entry", "genenames", "proteinnames", "organism", "geneid", "hgnc"]),
    (Layout::Medic, 2, &["diseaseid", "diseasename", "synonyms", "altdiseaseids", "parentids"]),
    (
        Layout::Sssom,
        3,
        &["subjectid", "objectid", "predicateid", "subjectlabel", "predicatemodifier"],
    ),
    (
        Layout::Own,
        1,
        &[
            "symbol|genesymbol|name|preferredname|label|genename|gene|disease|term",
            "id|identifier|geneid|diseaseid|conceptid",
            "synonyms|synonym|aliases|alias",
            "name|genename",
            "xrefs|xref",
            "parents|parent",
            "kind",
        ],
    ),
];

/// Reads a vocabulary from the rows of a table, whose layout is recognised from its header.
///
/// ```
/// use ner_dict::{Kind, Table};
///
/// let mut rows = "hgnc_id\tsymbol\nHGNC:90001\tZORB1".lines().map(|row| row.split('\t'));
/// let mut table = Table::new(Kind::Gene, rows.next().unwrap()).unwrap();
/// for (line, row) in (2..).zip(rows) {
///     table.row(line, &row.collect::<Vec<_>>())?;
/// }
/// assert_eq!(table.finish().len(), 1);
/// # Ok::<(), ner_dict::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Table {
    kind: Kind,
    layout: Layout,
    needed: usize,
    columns: Vec<Option<usize>>,
    header: Vec<String>,
    vocabulary: Vocabulary,
    human: Vec<bool>,
}

impl Table {
    /// For finding a header: each layout's required columns, and the names that each may have.
    /// Case, spaces and punctuation in a name are free. A user's own layout comes last.
    pub fn headers() -> impl Iterator<Item = Vec<Vec<&'static str>>> {
        let names = |column: &&'static str| column.split('|').collect();
        LAYOUTS
            .iter()
            .map(move |(_, needed, columns)| columns[..*needed].iter().map(names).collect())
    }

    /// Starts a table of concepts of `kind`, or gives `None` if this is no known header.
    pub fn new<'a>(kind: Kind, header: impl IntoIterator<Item = &'a str>) -> Option<Self> {
        let header: Vec<String> = header.into_iter().map(str::to_owned).collect();
        let plain: Vec<_> = header
            .iter()
            .map(|name| name.to_lowercase().replace(|c: char| !c.is_alphanumeric(), ""))
            .collect();
        let find = |names: &&str| names.split('|').find_map(|n| plain.iter().position(|p| p == n));
        let (layout, needed, columns) = LAYOUTS.iter().find_map(|&(layout, needed, names)| {
            let columns: Vec<_> = names.iter().map(find).collect();
            columns[..needed].iter().all(Option::is_some).then_some((layout, needed, columns))
        })?;
        let (vocabulary, human) = Default::default();
        Some(Self { kind, layout, needed, columns, header, vocabulary, human })
    }

    /// Adds the row that stands on `line` of its file.
    pub fn row(&mut self, line: u64, cells: &[&str]) -> Result<(), Error> {
        let mut values = [""; 13];
        for (value, column) in values.iter_mut().zip(&self.columns) {
            let cell = column.and_then(|at| cells.get(at)).map_or("", |cell| cell.trim());
            *value = if cell == "-" { "" } else { cell };
        }
        if let Some(missing) = values[..self.needed].iter().position(|value| value.is_empty()) {
            if self.layout == Layout::UniProt && missing == 1 {
                self.vocabulary.skip("no gene name", 1);
                return Ok(());
            }
            let column = self.columns[missing].map_or("", |at| &self.header[at]);
            return Err(Error::Malformed { line, cause: format!("column \"{column}\" is empty") });
        }
        let entry = match self.layout {
            Layout::Hgnc => hgnc(self.kind, values),
            Layout::GeneInfo => gene_info(self.kind, values),
            Layout::UniProt => Ok(uniprot(self.kind, values)),
            Layout::Medic => Ok(medic(self.kind, values)),
            Layout::Sssom => sssom(self.kind, values),
            Layout::Own => own(self.kind, values),
        };
        match entry {
            Err(reason) => self.vocabulary.skip(reason, 1),
            Ok(entry) if self.layout == Layout::Sssom => self.vocabulary.mappings.push(entry),
            Ok(entry) if self.kind == Kind::Gene && is_date(&entry.name) => {
                let cause =
                    format!("\"{}\" is a symbol that a spreadsheet made a date", entry.name);
                self.vocabulary.warnings.push((line, cause));
            }
            Ok(mut entry) => {
                entry.synonyms.retain(|synonym| !is_date(&synonym.0));
                self.vocabulary.entries.push(entry);
                self.human.push(match self.layout {
                    Layout::GeneInfo => values[2] == "9606",
                    Layout::UniProt => values[3].starts_with("Homo sapiens"),
                    _ => true,
                });
            }
        }
        Ok(())
    }

    /// The vocabulary of all rows.
    pub fn finish(mut self) -> Vocabulary {
        self.vocabulary.keep_human(&self.human);
        self.vocabulary
    }
}

/// The items of a cell that holds a list, which may still be in its quotes.
fn list<'a>(cell: &'a str, separators: &'a [char]) -> impl Iterator<Item = &'a str> {
    let items = cell.split(separators).map(|item| item.trim().trim_matches('"'));
    items.filter(|item| !item.is_empty())
}

/// Whether a cell reads like `9-Sep`, `Sep-09`, `09.Sep`, `2024-09-09` or `9/9/2024`.
fn is_date(cell: &str) -> bool {
    const MONTHS: [&str; 12] =
        ["Jan", "Feb", "Mar", "Apr", "May", "Jun", "Jul", "Aug", "Sep", "Oct", "Nov", "Dec"];
    let mut parts = cell.split(['-', '/', '.']).map(str::trim);
    match [parts.next(), parts.next(), parts.next(), parts.next()] {
        [Some(a), Some(b), _, None] if is_number(a) && MONTHS.contains(&b) => true,
        // Oct-4 is a real alias; spreadsheets write two digits.
        [Some(a), Some(b), None, _] => MONTHS.contains(&a) && b.len() == 2 && is_number(b),
        [Some(a), Some(b), Some(c), None] => [a, b, c].into_iter().all(is_number) && cell.len() > 7,
        _ => false,
    }
}

type Values<'a> = [&'a str; 13];

fn hgnc(kind: Kind, values: Values<'_>) -> Result<Entry, &'static str> {
    let [id, symbol, name, aliases, alias_names, previous, previous_names, status, group, ids @ ..] =
        values;
    if status.to_ascii_lowercase().contains("withdrawn") {
        return Err("withdrawn");
    }
    let mut entry = Entry::new(kind, &format!("HGNC:{id}"), symbol).synonyms([name]);
    entry.minor = !group.is_empty() && !group.starts_with("protein-coding");
    entry.add_names(list(aliases, &['|', ',']).chain(list(alias_names, &['|'])), Role::Exact);
    let former = list(previous, &['|', ',']).chain(list(previous_names, &['|']));
    entry.add_names(former, Role::Secondary);
    for (prefix, cell) in ["NCBIGene", "Ensembl", "UniProtKB", "OMIM"].into_iter().zip(ids) {
        list(cell, &['|', ',']).for_each(|local| entry.add_xref(prefix, local));
    }
    Ok(entry)
}

fn gene_info(kind: Kind, values: Values<'_>) -> Result<Entry, &'static str> {
    let [id, symbol, _, aliases, description, others, approved, xrefs, gene_type, ..] = values;
    // Most records of unknown type are loci that are named after a disease.
    if gene_type == "biological-region" || symbol == "NEWENTRY" || gene_type == "unknown" {
        return Err("a region or locus, not a gene");
    }
    let name = if approved.is_empty() { symbol } else { approved };
    let mut entry = Entry::new(kind, &format!("NCBIGene:{id}"), name)
        .synonyms(list(aliases, &['|', ',']).chain([symbol, description]))
        .xrefs(list(xrefs, &['|']));
    entry.minor = !gene_type.is_empty() && gene_type != "protein-coding";
    entry.add_names(list(others, &['|']), Role::Secondary);
    Ok(entry)
}

fn uniprot(
    kind: Kind,
    [accession, symbols, names, _, gene_ids, hgnc_ids, ..]: Values<'_>,
) -> Entry {
    let mut symbols = symbols.split(';').next().unwrap_or(symbols).split_whitespace();
    let mut entry =
        Entry::new(kind, &format!("UniProtKB:{accession}"), symbols.next().unwrap_or(""))
            .synonyms(symbols.chain(uniprot::protein_names(names)))
            .xrefs(list(hgnc_ids, &[';']));
    list(gene_ids, &[';']).for_each(|local| entry.add_xref("NCBIGene", local));
    entry
}

fn medic(kind: Kind, [id, name, synonyms, xrefs, parents, ..]: Values<'_>) -> Entry {
    // MEDIC keeps OMIM's way of listing the further titles of an entry.
    let titles = list(synonyms, &['|', ';']).flat_map(|title| title.split(", INCLUDED"));
    Entry::new(kind, id, name)
        .synonyms(titles.flat_map(|title| title.split("  ")))
        .xrefs(list(xrefs, &['|']))
        .parents(list(parents, &['|']))
}

fn sssom(kind: Kind, values: Values<'_>) -> Result<Entry, &'static str> {
    let [subject, object, predicate, label, modifier, ..] = values;
    if !matches!(predicate, "skos:exactMatch" | "owl:equivalentClass") || !modifier.is_empty() {
        return Err("not an exact mapping");
    }
    if label.starts_with("obsolete ") {
        return Err("obsolete");
    }
    Ok(Entry::new(kind, subject, label).xrefs([object]))
}

fn own(kind: Kind, values: Values<'_>) -> Result<Entry, &'static str> {
    let [name, id, synonyms, long_name, xrefs, parents, row_kind, ..] = values;
    let is = |word: &str| row_kind.eq_ignore_ascii_case(word);
    if (is("gene") && kind != Kind::Gene) || (is("disease") && kind != Kind::Disease) {
        return Err("of another kind");
    }
    // Disease names hold commas; gene symbols do not.
    let commas = kind == Kind::Gene && !synonyms.contains(['|', ';']) && {
        list(synonyms, &[',']).all(|item| !item.contains(' '))
    };
    let separators: &[char] = if commas { &[','] } else { &['|', ';'] };
    let mut entry = Entry::new(kind, if id.is_empty() { name } else { id }, name)
        .synonyms(list(synonyms, separators).chain([long_name]))
        .xrefs(list(xrefs, &['|', ';', ',']))
        .parents(list(parents, &['|', ';', ',']));
    if kind == Kind::Gene && is_number(id.strip_suffix(".0").unwrap_or(id)) {
        entry.add_xref("NCBIGene", id);
    }
    Ok(entry)
}
