//! Literature plus genetics: does a gene stand out sooner among the genes with evidence for the
//! disease's phenotypes than among all genes?

mod related;
mod report;

use std::collections::BTreeSet;

use anyhow::{Context, Result, ensure};
use cooccur_metrics::{GlobalScore, LocalScore};
use ner_dict::{Kind, Library};
use rayon::prelude::*;
pub use related::Related;
use temporal_slices::genetics::{self, Evidence, Standing};

use super::gold::frequent_genes;
use super::{Account, Protocol};
use crate::project::View;
use crate::query::Signals;
use crate::truth::{Mapped, Rows};

/// When a phenotype is related to the disease, and when a gene stands out.
#[derive(Clone, Copy, Debug, clap::Args)]
#[command(about = None, long_about = None)]
pub struct GeneticsOptions {
    /// The least LS that relates a phenotype to the disease; 3 takes 20 adjacent mentions or more
    #[arg(long, value_name = "X", default_value_t = LocalScore::SIGNIFICANT.0)]
    pub min_ls: f64,
    /// The least GS that does
    #[arg(long, value_name = "X", default_value_t = GlobalScore::SIGNIFICANT.0)]
    pub min_gs: f64,
    /// The percentile at which a gene's rank is significant
    #[arg(long, value_name = "P", default_value_t = 99, value_parser = clap::value_parser!(u32).range(1..100))]
    pub percentile: u32,
}

impl Default for GeneticsOptions {
    fn default() -> Self {
        Self {
            min_ls: LocalScore::SIGNIFICANT.0,
            min_gs: GlobalScore::SIGNIFICANT.0,
            percentile: 99,
        }
    }
}

/// A way to score a gene for the disease.
type Measure = fn(&Signals) -> Option<f64>;

/// The scores that genes are ranked by; the last is the baseline.
const MEASURES: [(&str, Measure); 3] = [
    ("ls", |it| Some(it.ls)),
    ("gs", |it| it.gs),
    ("popularity", |it| Some(it.gene_frequency.mentions as f64)),
];

/// One year of the experiment.
struct Year {
    /// None for today.
    year: Option<u16>,
    genes: u32,
    related: Vec<Related>,
    /// The indirectly linked genes.
    linked: Vec<Signals>,
    /// For each target and measure, its rank among all genes and among the linked ones.
    ranks: Vec<[[Option<u32>; 2]; MEASURES.len()]>,
}

/// The third experiment of Park et al.
pub struct Genetics<'a> {
    view: &'a View,
    protocol: Protocol,
    options: GeneticsOptions,
    disease: u32,
    targets: Vec<u32>,
    evidence: Vec<Evidence>,
    /// Evidence without a year, in a table that dates the rest. It counts only for today.
    undated: Vec<Evidence>,
    account: Account,
    years: Vec<Year>,
}

impl<'a> Genetics<'a> {
    /// Maps a table of evidence, looking its traits up in one collection, or else among the diseases
    /// and then in every collection.
    pub fn map(rows: &Rows, library: &Library, collection: Option<&str>) -> Result<Mapped> {
        let names = library.collections();
        let kinds = match collection {
            Some(name) => vec![library.collection(name).with_context(|| {
                format!("no collection {name:?} (found: {}); add one with `build --collection NAME=FILE`", names.join(", "))
            })?],
            None => [Kind::Disease].into_iter().chain(names.iter().filter_map(|it| library.collection(it))).collect(),
        };
        Ok(rows.map_to(library, &kinds))
    }

    /// Follows the `targets` among the genes of `disease`, year by year.
    pub fn run(
        view: &'a View,
        table: &Mapped,
        disease: u32,
        targets: &[u32],
        protocol: &Protocol,
        options: GeneticsOptions,
    ) -> Result<Self> {
        let years = protocol.years(view)?;
        ensure!(
            options.min_ls > 0.0 && options.min_gs >= 0.0,
            "--min-ls must be above 0, and --min-gs at least 0"
        );
        ensure!(
            !table.links.is_empty(),
            "the evidence has no row that this project's vocabularies know: {table}"
        );
        let name = view.library().concept(disease).name();
        let documents = view.graph().frequency(disease, protocol.as_of)?.documents;
        ensure!(documents > 0, "no document{} mentions {name}", protocol.when());

        let rows = table.links.iter().map(|it| Evidence {
            gene: it.gene,
            phenotype: it.disease,
            year: it.year,
        });
        let rows = BTreeSet::from_iter(rows);
        let has_years = rows.iter().any(|row| row.year.is_some());
        let (evidence, undated): (Vec<_>, Vec<_>) =
            rows.iter().partition(|row| row.year.is_some() == has_years);
        let mut account = Account::of_table(table);
        account.add(
            "rows",
            "repeats of a gene, phenotype and year",
            (table.links.len() - rows.len()) as u64,
        );
        account.add("rows", "without a year, so counted only for today", undated.len() as u64);
        let used = if has_years {
            "counted from their year"
        } else {
            "counted in every year, as none has a date"
        };
        account.add("rows", used, evidence.len() as u64);

        let (protocol, targets) = (*protocol, targets.to_vec());
        let mut this = Self {
            view,
            protocol,
            options,
            disease,
            targets,
            evidence,
            undated,
            account,
            years: Vec::new(),
        };
        let years: Vec<_> =
            years.map(Some).chain(protocol.as_of.is_none().then_some(None)).collect();
        this.years = years.into_par_iter().map(|year| this.year(year)).collect::<Result<_>>()?;
        Ok(this)
    }

    /// The years by which a target's GS with genetics was significant before its LS alone, with ranks
    /// judged against all genes, as in the paper.
    pub fn time_of_significance(&self, target: u32) -> Option<i32> {
        let target = self.targets.iter().position(|&it| it == target)?;
        let ls = self.first_year(target, 0, Judged::Alone);
        genetics::time_of_significance(ls, self.first_year(target, 1, Judged::FilteredAmongAll))
    }

    fn first_year(&self, target: usize, measure: usize, judged: Judged) -> Option<u16> {
        let standings = self.years.iter().filter_map(|it| {
            let [alone, filtered] = it.ranks[target][measure];
            let (rank, of) = match judged {
                Judged::Alone => (alone?, it.genes),
                Judged::FilteredAmongAll => (filtered?, it.genes),
                Judged::FilteredAmongLinked => (filtered?, it.linked.len() as u32),
            };
            Some((it.year?, Standing { rank, of }))
        });
        genetics::first_year(standings, self.options.percentile)
    }

    fn year(&self, year: Option<u16>) -> Result<Year> {
        let counted_by = if self.protocol.is_paper() { self.protocol.as_of } else { year };
        let genes: Vec<u32> = frequent_genes(self.view, counted_by, self.protocol.min_mentions)?
            .into_keys()
            .collect();
        let phenotypes: BTreeSet<u32> =
            self.evidence.iter().chain(&self.undated).filter_map(|it| it.phenotype).collect();
        let related = self.view.related_phenotypes(
            self.disease,
            |it| phenotypes.contains(&it),
            year,
            &self.options,
        )?;
        // The paper follows indirect links only; evidence for the disease itself is no less a link.
        let is_related = |phenotype| {
            related.iter().any(|it| it.phenotype == phenotype)
                || phenotype == self.disease && !self.protocol.is_paper()
        };
        let evidence =
            [&self.evidence[..], if year.is_none() { &self.undated } else { &[] }].concat();
        let mut linked = genetics::linked_genes(&evidence, year, is_related);
        linked.retain(|gene| genes.binary_search(gene).is_ok());
        let signals = self.view.measure(self.disease, &genes, year)?;
        let of = |gene: u32| genes.binary_search(&gene).ok().map(|at| &signals[at]);
        let ranks = |&target: &u32| {
            MEASURES.map(|(_, measure)| {
                [&genes, &linked]
                    .map(|among| genetics::rank(target, among, |gene| measure(of(gene)?)))
            })
        };
        Ok(Year {
            year,
            genes: genes.len() as u32,
            ranks: self.targets.iter().map(ranks).collect(),
            linked: linked.iter().filter_map(|&gene| of(gene).cloned()).collect(),
            related,
        })
    }
}

/// Which rank is judged, and against how many genes.
#[derive(Clone, Copy)]
enum Judged {
    Alone,
    FilteredAmongAll,
    FilteredAmongLinked,
}
