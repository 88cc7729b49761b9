//! The scores that are compared, and the baselines that they must beat.

use anyhow::Result;
use cooccur_metrics::{GlobalScore, LocalScore, baseline};
use ner_dict::Kind;

use crate::project::View;
use crate::project::graph::run_of;
use crate::query::Signals;

/// A way to score a pair.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Method {
    /// The combined score, fitted without the pair's disease.
    Combined,
    /// The paper's rule: LS, or GS where LS is not zero, on one scale of percentiles.
    PaperRule,
    /// The Local Score.
    Ls,
    /// The Global Score.
    Gs,
    /// Whether the two were ever within five tokens.
    EverAdjacent,
    /// Whether they ever shared a document.
    EverTogether,
    /// The documents that they share.
    Documents,
    /// The score of DISEASES (Pletscher-Frankild et al. 2015).
    Diseases,
    /// KinderMiner's Fisher test.
    KinderMiner,
    /// The gene's mentions, whatever the disease.
    Popularity,
}

impl Method {
    /// Every method.
    pub const ALL: [Self; 10] = [
        Self::Combined,
        Self::PaperRule,
        Self::Ls,
        Self::Gs,
        Self::EverAdjacent,
        Self::EverTogether,
        Self::Documents,
        Self::Diseases,
        Self::KinderMiner,
        Self::Popularity,
    ];

    /// Its name in tables.
    pub fn name(self) -> &'static str {
        match self {
            Self::Combined => "combined",
            Self::PaperRule => "paper_rule",
            Self::Ls => "ls",
            Self::Gs => "gs",
            Self::EverAdjacent => "ever_adjacent",
            Self::EverTogether => "ever_together",
            Self::Documents => "documents",
            Self::Diseases => "diseases_score",
            Self::KinderMiner => "kinderminer",
            Self::Popularity => "popularity",
        }
    }

    pub(super) fn is_a_count(self) -> bool {
        matches!(self, Self::EverAdjacent | Self::EverTogether | Self::Documents | Self::Popularity)
    }

    /// Whether it can tell apart pairs that have never shared a document.
    pub(super) fn sees_novel_pairs(self) -> bool {
        matches!(self, Self::Combined | Self::Gs | Self::Popularity)
    }
}

/// A pair's score by each of [`Method::ALL`].
pub(super) type Scores = [Option<f64>; Method::ALL.len()];

/// The totals that the baselines need.
pub(super) struct Baselines<'a> {
    view: &'a View,
    as_of: Option<u16>,
    documents: u64,
    /// The weighted counts of DISEASES, summed by concept and over all pairs.
    sums: Vec<f64>,
    total: f64,
}

impl<'a> Baselines<'a> {
    pub(super) fn new(view: &'a View, as_of: Option<u16>) -> Result<Self> {
        let (documents, sums) = (view.graph().documents(as_of), vec![0.0; view.library().len()]);
        let mut this = Self { view, as_of, documents, sums, total: 0.0 };
        for disease in view.mentioned(Kind::Disease, as_of)? {
            for (gene, together) in view.graph().neighbours(disease, as_of)? {
                if view.library().concept(gene).kind() == Kind::Gene {
                    let count = this.weighted_count(disease, gene, together.documents)?;
                    this.sums[gene as usize] += count;
                    this.sums[disease as usize] += count;
                    this.total += count;
                }
            }
        }
        Ok(this)
    }

    fn weighted_count(&self, disease: u32, gene: u32, documents: u64) -> Result<f64> {
        if documents == 0 {
            return Ok(0.0);
        }
        let claims = run_of(self.view.support().claims(disease)?, gene, |claim| claim.other);
        let in_a_sentence = claims.iter().filter(|claim| claim.year.is_by(self.as_of)).count();
        Ok(baseline::diseases_count(documents, in_a_sentence as u64))
    }

    pub(super) fn scores(&self, pair: &Signals) -> Result<Scores> {
        let Signals { gene, disease, together, gene_frequency, disease_frequency, .. } = *pair;
        let count = self.weighted_count(disease, gene, together.documents)?;
        let [of_gene, of_disease] = [gene, disease].map(|it| self.sums[it as usize]);
        let (a, b) = (gene_frequency.documents, disease_frequency.documents);
        let fisher = baseline::kinderminer(together.documents, a, b, self.documents).ok();
        Ok(Method::ALL.map(|method| match method {
            Method::Combined => pair.combined,
            Method::PaperRule => Some(paper_percentile(pair.ls, pair.gs)),
            Method::Ls => Some(pair.ls),
            Method::Gs => pair.gs,
            Method::EverAdjacent => Some(together.window.min(1) as f64),
            Method::EverTogether => Some(together.documents.min(1) as f64),
            Method::Documents => Some(together.documents as f64),
            Method::Diseases => Some(baseline::diseases(count, of_gene, of_disease, self.total)),
            Method::KinderMiner => fisher,
            Method::Popularity => Some(gene_frequency.mentions as f64),
        }))
    }
}

/// The highest percentile cutoff at which the paper calls a pair a hit.
fn paper_percentile(ls: f64, gs: Option<f64>) -> f64 {
    let by_gs = gs.filter(|_| ls > 0.0).map_or(0.0, |gs| GlobalScore(gs).percentile());
    LocalScore(ls).percentile().max(by_gs)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn gs_counts_only_where_ls_is_not_zero() {
        assert_eq!(paper_percentile(0.0, Some(3.0)), 0.0);
        assert!((paper_percentile(0.01, Some(2.0)) - 99.0).abs() < 1e-9);
        assert!((paper_percentile(3.0, None) - 95.02).abs() < 0.01);
    }
}
