//! The whole story of one gene and one disease.

use anyhow::Result;
use cooccur_metrics::global::{self, Rank};
use cooccur_metrics::{GlobalScore, Percentiles};
use ner_dict::Kind;
use serde::Serialize;
use temporal_slices::{Consistency, Series};

use super::{Named, Signals, label};
use crate::combined::Explanation;
use crate::project::database::{Citation, Evidence};
use crate::project::graph::Together;
use crate::project::{View, widen};

/// The most diseases whose pairs are sampled to measure percentiles.
const SAMPLED_DISEASES: usize = 200;
/// The most genes sampled with each, for GS.
const SAMPLED_GENES: usize = 100;

/// A pair in one year.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct PairYear {
    /// The year.
    pub year: u16,
    /// That year's documents that mention both.
    pub documents: u32,
    /// The Local Score from all text up to that year.
    pub ls: f64,
    /// That year's Global Score, or the latest earlier one.
    pub gs: Option<f64>,
    /// Whether the Global Score is an earlier year's.
    pub gs_carried: bool,
}

/// Where a pair's scores stand in its own corpus.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize)]
pub struct Standing {
    /// The percentage of pairs sharing a document that have a lower LS.
    pub ls_percentile: Option<f64>,
    /// The percentage of pairs with a GS that have a lower one.
    pub gs_percentile: Option<f64>,
    /// The gene's place among genes, by likeness to the disease.
    pub among_genes: Option<Rank>,
    /// The disease's place among diseases, by likeness to the gene.
    pub among_diseases: Option<Rank>,
}

/// What `litmine pair` shows.
#[derive(Clone, Debug, Serialize)]
pub struct PairReport {
    /// The gene.
    pub gene: Named,
    /// The disease.
    pub disease: Named,
    /// The year that it is as of.
    pub as_of: Option<u16>,
    /// The default ranking's score.
    pub score: Option<f64>,
    /// Every other score.
    #[serde(flatten)]
    pub signals: Signals,
    /// Why the combined score is what it is.
    #[serde(flatten)]
    pub explanation: Explanation,
    /// Where they stand.
    #[serde(flatten)]
    pub standing: Standing,
    /// The first year with a Global Score above zero.
    pub first_signal: Option<u16>,
    /// The first year with a Global Score of 1.3 or more.
    pub first_significant: Option<u16>,
    /// The years from that to the first shared document, if the score came first.
    pub lead_time: Option<u16>,
    /// The significant years, from the first signal until the first shared document.
    pub consistency: Option<Consistency>,
    /// The yearly series.
    pub years: Vec<PairYear>,
    /// Sentences that name both, likeliest first.
    pub evidence: Vec<Evidence>,
    /// The earliest documents that mention both.
    pub earliest: Vec<Citation>,
}

impl View {
    /// A pair's Global Score in each year that has an embedding, not carried forward.
    pub fn gs_series(&self, gene: u32, disease: u32) -> Result<Series> {
        let years = self.yearly().iter().map(|(year, embedding)| {
            Ok((*year, embedding.global_score(gene, disease)?.map(widen)))
        });
        Ok(Series::new(years.collect::<Result<Vec<_>>>()?)?)
    }

    /// A pair in each year with text, from its first shared document or the first yearly slice.
    pub fn series(&self, gene: u32, disease: u32, as_of: Option<u16>) -> Result<Vec<PairYear>> {
        let graph = self.graph();
        let (edges, gs) = (graph.between(disease, gene)?, self.gs_series(gene, disease)?);
        let first_slice = self.files().years.first().map(|(year, _)| *year);
        let start =
            edges.first().and_then(|edge| edge.year.get()).into_iter().chain(first_slice).min();
        let years = graph.totals().documents.years().map(|(year, _)| year);
        years
            .filter(|&year| start.is_some_and(|it| it <= year) && as_of.is_none_or(|it| year <= it))
            .map(|year| {
                let by = Some(year);
                let (of_gene, of_disease) =
                    (graph.frequency(gene, by)?, graph.frequency(disease, by)?);
                let adjacency =
                    Together::sum(edges, by).adjacency(of_gene, of_disease, graph.tokens(by));
                let latest = gs.as_of(year);
                Ok(PairYear {
                    year,
                    documents: edges
                        .iter()
                        .find(|it| it.year.get() == by)
                        .map_or(0, |it| it.documents),
                    ls: adjacency.local_score().0,
                    gs: latest.map(|(_, score)| score),
                    gs_carried: latest.is_some_and(|(measured, _)| measured < year),
                })
            })
            .collect()
    }

    /// Everything about a pair, with at most `limit` sentences of each finding.
    pub fn pair(
        &self,
        gene: u32,
        disease: u32,
        as_of: Option<u16>,
        limit: u32,
    ) -> Result<PairReport> {
        let signals = self.signals(disease, &[gene], as_of)?.remove(0);
        let years = self.series(gene, disease, as_of)?;
        let gs = Series::new(years.iter().map(|point| (point.year, point.gs)))?;
        let (cutoff, first_year) = (GlobalScore::SIGNIFICANT.0, signals.together.first_year);
        Ok(PairReport {
            gene: label(self.library(), gene),
            disease: label(self.library(), disease),
            as_of,
            score: self.default_score(false).of(&signals),
            explanation: self.explain(&signals, as_of)?,
            standing: self.standing(&signals, as_of)?,
            first_signal: gs.first_signal(),
            first_significant: gs.first_significant(cutoff),
            lead_time: first_year.and_then(|year| gs.lead_time(cutoff, year)),
            consistency: gs.consistency(cutoff, first_year),
            evidence: self.database().evidence(gene, disease, as_of, limit)?,
            earliest: self.database().shared_documents(gene, disease, as_of, limit)?,
            signals,
            years,
        })
    }

    /// The Local Scores of the pairs that share a document, from an even sample of the diseases.
    pub fn ls_percentiles(&self, as_of: Option<u16>) -> Result<Option<Percentiles>> {
        let (graph, mut scores) = (self.graph(), Vec::new());
        let tokens = graph.tokens(as_of);
        for disease in evenly(&self.mentioned(Kind::Disease, as_of)?, SAMPLED_DISEASES) {
            let own = graph.frequency(disease, as_of)?;
            for (gene, together) in graph.neighbours(disease, as_of)? {
                if self.library().concept(gene).kind() == Kind::Gene {
                    let adjacency = together.adjacency(graph.frequency(gene, as_of)?, own, tokens);
                    scores.push(adjacency.local_score().0);
                }
            }
        }
        Ok(Percentiles::new(scores).ok())
    }

    fn standing(&self, signals: &Signals, as_of: Option<u16>) -> Result<Standing> {
        let mut standing = Standing::default();
        if signals.together.documents > 0 {
            standing.ls_percentile = self.ls_percentiles(as_of)?.map(|it| it.of(signals.ls));
        }
        let source = self.embeddings(as_of).into_iter().find(|(year, _)| *year == signals.gs_year);
        let (Some(gs), Some((_, embedding))) = (signals.gs, source) else { return Ok(standing) };

        let mut scores = Vec::new();
        for disease in evenly(embedding.diseases()?, SAMPLED_DISEASES) {
            for gene in evenly(embedding.genes()?, SAMPLED_GENES) {
                scores.extend(embedding.global_score(gene, disease)?.map(widen));
            }
        }
        standing.gs_percentile = Percentiles::new(scores).ok().map(|it| it.of(gs));

        let place = |from, to, kind| {
            let (_, control) =
                embedding.collection(|it| self.library().concept(it).kind() == kind)?;
            let mut ranks = Vec::new();
            for a in embedding.rows_of(from)? {
                for b in embedding.rows_of(to)? {
                    ranks.extend(global::pair(embedding.vectors()?, a.row, b.row, &control)?);
                }
            }
            anyhow::Ok(ranks.into_iter().min_by_key(|rank| rank.rank))
        };
        standing.among_genes = place(signals.disease, signals.gene, Kind::Gene)?;
        standing.among_diseases = place(signals.gene, signals.disease, Kind::Disease)?;
        Ok(standing)
    }
}

/// At most `most` of the values, evenly spaced.
fn evenly(values: &[u32], most: usize) -> impl Iterator<Item = u32> {
    values.iter().copied().step_by(values.len().div_ceil(most).max(1))
}
