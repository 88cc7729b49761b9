//! Intervals from resampling whole groups.
//!
//! One disease's pairs are not independent, so drawing single pairs gives intervals that are too
//! narrow. Here whole groups are drawn, with replacement.

use std::collections::BTreeMap;

use rand::rngs::SmallRng;
use rand::{Rng, SeedableRng};
use serde::{Deserialize, Serialize};

use crate::summary::quantile;
use crate::{Error, ties};

/// A 95% percentile interval.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Interval {
    /// The 2.5th percentile.
    pub low: f64,
    /// The 97.5th percentile.
    pub high: f64,
}

/// The interval of any statistic, which is given how many times each of `groups` was drawn.
///
/// Resamples in which the statistic is undefined play no part. `None` with fewer than two groups,
/// or when it never is defined.
pub fn interval(
    groups: usize,
    resamples: usize,
    seed: u64,
    mut statistic: impl FnMut(&[u32]) -> Option<f64>,
) -> Option<Interval> {
    if groups < 2 {
        return None;
    }
    let mut random = SmallRng::seed_from_u64(seed);
    let mut draws = vec![0; groups];
    let mut resample = |_| {
        draws.fill(0);
        (0..groups).for_each(|_| draws[random.random_range(0..groups)] += 1);
        statistic(&draws)
    };
    let mut values: Vec<f64> = (0..resamples).filter_map(&mut resample).collect();
    values.sort_unstable_by(f64::total_cmp);
    Some(Interval { low: quantile(&values, 0.025)?, high: quantile(&values, 0.975)? })
}

/// The interval of the mean of one value a group.
///
/// ```
/// let values: Vec<f64> = (0..400).map(|group| f64::from(group % 2)).collect();
/// let mean = assoc_eval::bootstrap::mean(&values, 1000, 7).unwrap();
/// assert!((mean.low - 0.45).abs() < 0.01 && (mean.high - 0.55).abs() < 0.01);
/// ```
pub fn mean(values: &[f64], resamples: usize, seed: u64) -> Option<Interval> {
    interval(values.len(), resamples, seed, |draws| {
        let sum: f64 = values.iter().zip(draws).map(|(value, &n)| value * f64::from(n)).sum();
        Some(sum / values.len() as f64)
    })
}

/// `(score, is positive, group)` items, sorted once so that each resample's AUC takes linear time.
#[derive(Clone, Debug)]
pub struct GroupedScores {
    /// The dense group and the label of each item, by falling score.
    items: Vec<(usize, bool)>,
    /// The length of each run of equal scores.
    ties: Vec<usize>,
    groups: usize,
}

impl GroupedScores {
    /// Sorts the items. Groups are numbered in their own order, so two scores of the same items can
    /// be compared on the same draws.
    pub fn new(items: impl IntoIterator<Item = (f64, bool, u32)>) -> Result<Self, Error> {
        let items =
            ties::sorted(items.into_iter().map(|(score, label, group)| (score, (group, label))))?;
        let mut groups: BTreeMap<u32, usize> = items.iter().map(|(_, item)| (item.0, 0)).collect();
        groups.values_mut().enumerate().for_each(|(number, slot)| *slot = number);
        Ok(Self {
            ties: items.chunk_by(|x, y| x.0 == y.0).map(<[_]>::len).collect(),
            items: items.iter().map(|&(_, (group, label))| (groups[&group], label)).collect(),
            groups: groups.len(),
        })
    }

    /// The interval of the AUC.
    pub fn auc(&self, resamples: usize, seed: u64) -> Option<Interval> {
        interval(self.groups, resamples, seed, |draws| self.resampled(draws))
    }

    /// The interval of this score's AUC minus that of another score of the same groups.
    pub fn auc_gain(&self, other: &Self, resamples: usize, seed: u64) -> Option<Interval> {
        let groups = Some(self.groups).filter(|&groups| groups == other.groups)?;
        interval(groups, resamples, seed, |draws| {
            Some(self.resampled(draws)? - other.resampled(draws)?)
        })
    }

    fn resampled(&self, draws: &[u32]) -> Option<f64> {
        let mut items = self.items.iter();
        let ties = self.ties.iter().map(|&length| {
            let mut classes = [0; 2];
            for &(group, label) in items.by_ref().take(length) {
                classes[usize::from(label)] += u64::from(draws[group]);
            }
            (classes[1], classes[0])
        });
        ties::auc(ties).ok()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Forty groups, of which three in four are ranked rightly, each repeated `copies` times.
    fn scores(copies: usize) -> GroupedScores {
        let group = |group: u32| [(f64::from(group % 4), true, group), (0.5, false, group)];
        GroupedScores::new((0..40).flat_map(|index| group(index).repeat(copies))).unwrap()
    }

    #[test]
    fn copies_within_a_group_add_no_certainty() {
        let interval = scores(1).auc(500, 3).unwrap();
        assert!(interval.low < 0.7 && interval.low > 0.55 && interval.high > 0.8);
        assert_eq!(scores(20).auc(500, 3), Some(interval));
    }

    #[test]
    fn a_gain_is_measured_on_the_same_draws() {
        assert_eq!(scores(1).auc_gain(&scores(2), 100, 3), Some(Interval { low: 0.0, high: 0.0 }));
    }

    #[test]
    fn one_group_has_no_interval() {
        assert_eq!(mean(&[0.5], 100, 0), None);
    }
}
