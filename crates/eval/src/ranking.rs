//! Metrics of one query's ranked answers.

use serde::{Deserialize, Serialize};

use crate::Error;
use crate::confusion::{f1, ratio};
use crate::ties::{self, Tie};

/// The quality of the first K answers.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct AtK {
    /// True answers among them; fractional when K falls inside a tie.
    pub hits: f64,
    /// Hits over K, even where fewer than K were ranked.
    pub precision: f64,
    /// Hits over all true answers, ranked or not.
    pub recall: f64,
    /// Their harmonic mean.
    pub f1: f64,
}

/// One query's answers in order. Each metric is its exact mean over all orders of tied answers.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Ranking {
    ties: Vec<Tie>,
    /// True answers, ranked or not.
    gold: u64,
}

impl Ranking {
    /// Ranks `(score, is true)` by falling score. `unranked` counts true answers with no score.
    pub fn new(
        scored: impl IntoIterator<Item = (f64, bool)>,
        unranked: usize,
    ) -> Result<Self, Error> {
        Ok(Self::from_ties(ties::gather(scored)?, unranked))
    }

    /// Takes answers that are already in order, best first, with no ties.
    pub fn from_order(is_true: impl IntoIterator<Item = bool>, unranked: usize) -> Self {
        let alone = |hit: bool| Tie { score: 0.0, positives: hit.into(), negatives: (!hit).into() };
        Self::from_ties(is_true.into_iter().map(alone).collect(), unranked)
    }

    fn from_ties(ties: Vec<Tie>, unranked: usize) -> Self {
        Self { gold: ties.iter().map(|tie| tie.positives).sum::<u64>() + unranked as u64, ties }
    }

    /// Precision, recall and F of the first `k` answers.
    pub fn at(&self, k: usize) -> AtK {
        let inside = self.hit_ties().map(|(above, tie)| {
            let places = (k as u64).saturating_sub(above).min(tie.size());
            tie.positives as f64 * places as f64 / tie.size() as f64
        });
        let hits = inside.fold(0.0, |sum, hits| sum + hits);
        let (precision, recall) = (ratio(hits, k as f64), ratio(hits, self.gold as f64));
        AtK { hits, precision, recall, f1: f1(precision, recall) }
    }

    /// One over the rank of the first true answer, or zero: the usual reading of MRR.
    pub fn first_hit_reciprocal_rank(&self) -> f64 {
        let Some((above, tie)) = self.hit_ties().next() else { return 0.0 };
        let (mut none_yet, mut mean) = (1.0, 0.0);
        for misses in 0..=tie.negatives {
            let hit = tie.positives as f64 / (tie.size() - misses) as f64;
            mean += none_yet * hit / (above + misses + 1) as f64;
            none_yet *= 1.0 - hit;
        }
        mean
    }

    /// The mean of one over the rank of every true answer, an unranked one counting zero.
    ///
    /// This is the "MRR" of Xu et al. (2016). With n true answers it cannot pass (1 + … + 1/n) / n.
    pub fn mean_reciprocal_rank(&self) -> f64 {
        let sums = self.hit_ties().map(|(above, tie)| {
            let places: f64 = (1..=tie.size()).map(|place| 1.0 / (above + place) as f64).sum();
            places * tie.positives as f64 / tie.size() as f64
        });
        ratio(sums.fold(0.0, |sum, part| sum + part), self.gold as f64)
    }

    /// The ties that hold a true answer, each with the number of answers above it.
    fn hit_ties(&self) -> impl Iterator<Item = (u64, &Tie)> {
        let placed = self
            .ties
            .iter()
            .scan(0, |above, tie| Some((std::mem::replace(above, *above + tie.size()), tie)));
        placed.filter(|(_, tie)| tie.positives > 0)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_tie_scores_the_mean_of_its_orders() {
        let metrics = |ranking: Ranking| {
            [ranking.first_hit_reciprocal_rank(), ranking.mean_reciprocal_rank(), ranking.at(3).f1]
        };
        let mut mean = [0.0; 3];
        for order in (0u8..32).filter(|bits| bits.count_ones() == 2) {
            let tie = (0..5).map(|place| order >> place & 1 == 1);
            let found = metrics(Ranking::from_order([false].into_iter().chain(tie), 1));
            mean.iter_mut().zip(found).for_each(|(mean, found)| *mean += found / 10.0);
        }
        let scored = (0..5).map(|index| (1.0, index < 2)).chain([(2.0, false)]);
        let tied = metrics(Ranking::new(scored, 1).unwrap());
        assert!(tied.iter().zip(mean).all(|(tied, mean)| (tied - mean).abs() < 1e-12));
    }

    #[test]
    fn nothing_ranked_scores_zero() {
        for unranked in [0, 3] {
            let empty = Ranking::from_order([], unranked);
            assert_eq!((empty.at(0), empty.at(10)), (AtK::default(), AtK::default()));
            assert_eq!(
                (empty.mean_reciprocal_rank(), empty.first_hit_reciprocal_rank()),
                (0.0, 0.0)
            );
        }
    }
}
