//! Literature plus genetics: rank only the genes with evidence for a disease's phenotypes.
//!
//! ```
//! use temporal_slices::genetics::{Evidence, linked_genes, rank};
//!
//! let evidence = [
//!     Evidence { gene: 1, phenotype: Some(70), year: Some(2003) },
//!     Evidence { gene: 2, phenotype: Some(70), year: Some(2009) },
//! ];
//! let genes = linked_genes(&evidence, Some(2005), |phenotype| phenotype == 70);
//! assert_eq!(genes, [1]);
//!
//! let score = |gene: u32| Some([0.9, 0.6, 0.8][gene as usize]);
//! assert_eq!(rank(1, &[0, 1, 2], score), Some(3));
//! assert_eq!(rank(1, &genes, score), Some(1));
//! ```

use serde::{Deserialize, Serialize};

/// A finding about a gene: a SNP, a change in expression, an adverse event.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Evidence {
    /// The gene.
    pub gene: u32,
    /// The phenotype that it was found for; `None` if it bears on the disease itself.
    pub phenotype: Option<u32>,
    /// When it was published; `None` if it is to count in every year.
    pub year: Option<u16>,
}

/// The genes, distinct and rising, with evidence by `year` for a phenotype that is `related`.
///
/// For Park et al. a phenotype is related in a year when its LS and its GS to the disease are both
/// significant. Without a year, all evidence counts.
pub fn linked_genes(
    evidence: &[Evidence],
    year: Option<u16>,
    mut related: impl FnMut(u32) -> bool,
) -> Vec<u32> {
    let known = evidence.iter().filter(|row| row.year.zip(year).is_none_or(|(at, now)| at <= now));
    let mut genes: Vec<u32> =
        known.filter(|row| row.phenotype.is_none_or(&mut related)).map(|row| row.gene).collect();
    genes.sort_unstable();
    genes.dedup();
    genes
}

/// A gene's rank among `genes` by falling score, or `None` if it is not among them.
///
/// Ties take the worst rank, and a missing score is below every other.
pub fn rank(gene: u32, genes: &[u32], score: impl Fn(u32) -> Option<f64>) -> Option<u32> {
    let own = score(gene);
    genes.contains(&gene).then(|| genes.iter().filter(|&&other| score(other) >= own).count() as u32)
}

/// A rank and the number of genes that it is judged against.
///
/// The paper judges a rank in the filtered list against all genes, so a shorter list alone brings a
/// gene nearer the top. Judging it against the list's own length shows whether anything else did.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Standing {
    /// From 1, the best.
    pub rank: u32,
    /// The denominator.
    pub of: u32,
}

impl Standing {
    /// Whether the rank is at or above a percentile: for 99, rank 138 of 13,839 is, and 139 is not.
    pub fn reaches(self, percentile: u32) -> bool {
        let share = u64::from(100u32.saturating_sub(percentile));
        100 * u64::from(self.rank) <= share * u64::from(self.of)
    }
}

/// The first year in which a standing reaches `percentile`.
pub fn first_year(
    standings: impl IntoIterator<Item = (u16, Standing)>,
    percentile: u32,
) -> Option<u16> {
    let reached = standings.into_iter().filter(|(_, standing)| standing.reaches(percentile));
    reached.map(|(year, _)| year).min()
}

/// The years by which GS with genetics came before LS alone, given the [`first_year`] of each.
pub fn time_of_significance(ls_alone: Option<u16>, gs_with_genetics: Option<u16>) -> Option<i32> {
    Some(i32::from(ls_alone?) - i32::from(gs_with_genetics?))
}
