//! Truth and evidence tables: known gene-disease pairs, genetic evidence, and citation edges.
//!
//! [`read`] recognises the publisher from the content and gives [`Rows`] of raw identifiers and
//! names. [`Rows::map`] resolves them to concepts and keeps what it could not resolve.

mod cell;
mod citations;
mod ensembl;
mod general;
mod gwas;
mod map;
mod omim;
mod options;

use std::collections::{BTreeMap, HashSet};
use std::path::Path;

use anyhow::Result;
pub use cell::{is_missing, pmid};
pub use citations::{Citations, citations, edge_table};
pub use map::{Link, Mapped, Unmapped};
pub use options::Options;

use crate::input::{self, Peeked, Table};

/// The kinds of table that are told apart.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Source {
    /// OMIM's `genemap2.txt`.
    GeneMap,
    /// OMIM's `morbidmap.txt`.
    MorbidMap,
    /// NCBI's `mim2gene_medgen`.
    Mim2Gene,
    /// HPO's `phenotype.hpoa`, which names OMIM's and Orphanet's diseases but has no genes.
    DiseaseNames,
    /// The GWAS Catalog's associations.
    GwasCatalog,
    /// Ensembl's phenotype tables, or a reply of its REST service.
    Ensembl,
    /// Any table with a gene column, such as HPO's, DisGeNET's or BioMart's.
    General,
}

/// One gene, with what a table says about it. A line that lists several gives several rows.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Row {
    /// The line of the file.
    pub line: u64,
    /// What the table calls the gene, the most reliable first: ids, then symbols.
    pub gene: Vec<String>,
    /// What it calls the disease or phenotype, likewise.
    pub disease: Vec<String>,
    /// The year of the evidence.
    pub year: Option<u16>,
    /// A score, P value or measurement.
    pub value: Option<f64>,
    /// The article that reported it.
    pub pmid: Option<u32>,
}

/// A table as read.
#[derive(Clone, Debug)]
pub struct Rows {
    /// What kind of table it was.
    pub source: Source,
    /// Whether it has diseases or phenotypes, and not only genes.
    pub has_diseases: bool,
    /// The rows that passed the filters.
    pub rows: Vec<Row>,
    /// How many were left out, by reason.
    pub filtered: BTreeMap<&'static str, u64>,
}

/// Reads a truth or evidence table, or a folder of Ensembl's phenotype tables.
pub fn read(path: &Path, options: &Options) -> Result<Rows> {
    let rows = Rows {
        source: Source::General,
        has_diseases: true,
        rows: Vec::new(),
        filtered: BTreeMap::new(),
    };
    let mut sink = Sink { rows, options };
    sink.rows.source = if let Some(folder) = ensembl::dump_folder(path) {
        ensembl::read_dump(folder, &mut sink)?
    } else {
        read_file(Peeked::open(path)?, &mut sink)?
    };
    if let Some(names) = &options.disease_names {
        omim::add_names(&mut sink.rows, &read(names, &Options::default())?);
    }
    Ok(sink.rows)
}

fn read_file(input: Peeked, sink: &mut Sink) -> Result<Source> {
    type Reader = fn(&mut Table, &mut Sink) -> Result<()>;
    let known: [(Source, &[&[&str]], Reader); 5] = [
        (Source::GeneMap, omim::GENE_MAP, omim::read_gene_map),
        (Source::MorbidMap, omim::MORBID_MAP, omim::read_gene_map),
        (Source::Mim2Gene, omim::MIM2GENE, omim::read_mim2gene),
        (Source::DiseaseNames, omim::HPOA, omim::read_names),
        (Source::GwasCatalog, gwas::COLUMNS, gwas::read),
    ];
    if sink.options.gene_column.is_none() && sink.options.disease_column.is_none() {
        if let Some((source, columns, read)) = known.iter().find(|known| input.has_columns(known.1))
        {
            return read(&mut input.table(columns)?.with_stray_quotes(), sink).map(|()| *source);
        }
        if omim::is_bare_morbid_map(input.head()) {
            let mut table = input.bare_table(b'\t', &[]);
            return omim::read_bare_morbid_map(&mut table, sink).map(|()| Source::MorbidMap);
        }
    }
    if ensembl::is_reply(input.head()) {
        return ensembl::read_reply(input, sink).map(|()| Source::Ensembl);
    }
    general::read(input, sink).map(|()| Source::General)
}

/// Collects rows, and counts those left out.
struct Sink<'a> {
    rows: Rows,
    options: &'a Options,
}

impl Sink<'_> {
    fn push(&mut self, mut row: Row) {
        let Options { min_value, max_value, .. } = *self.options;
        let fits = |limit: Option<f64>, test: fn(&f64, &f64) -> bool| {
            limit.is_none_or(|limit| row.value.is_some_and(|value| test(&value, &limit)))
        };
        if !fits(min_value, f64::ge) || !fits(max_value, f64::le) {
            return self.leave_out("value missing or out of range");
        }
        row.gene.retain(|name| !cell::is_missing(name));
        row.disease.retain(|name| !cell::is_missing(name));
        self.rows.rows.push(row);
    }

    /// Adds a copy of `row` for each distinct one of `genes`.
    fn push_each<'g>(&mut self, genes: impl Iterator<Item = &'g str>, row: &Row) {
        let mut seen = HashSet::new();
        for gene in genes.map(str::trim).filter(|gene| !gene.is_empty() && seen.insert(*gene)) {
            self.push(Row { gene: vec![gene.to_owned()], disease: row.disease.clone(), ..*row });
        }
        if seen.is_empty() {
            self.leave_out("no gene");
        }
    }

    fn leave_out(&mut self, reason: &'static str) {
        *self.rows.filtered.entry(reason).or_default() += 1;
    }

    /// Calls `each` on the rows of `table` that meet the user's conditions.
    fn read(
        &mut self,
        table: &mut Table,
        mut each: impl FnMut(&mut Self, input::Row) -> Result<()>,
    ) -> Result<()> {
        let conditions = self
            .options
            .conditions
            .iter()
            .map(|(name, value)| Ok((table.require(&[name])?, value)));
        let conditions: Vec<_> = conditions.collect::<Result<_>>()?;
        while let Some(row) = table.next_row()? {
            if conditions.iter().all(|(column, value)| row.get(*column).eq_ignore_ascii_case(value))
            {
                each(self, row)?;
            } else {
                self.leave_out("excluded by --where");
            }
        }
        Ok(())
    }
}
