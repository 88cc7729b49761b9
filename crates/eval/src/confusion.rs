//! Precision, recall and F.

use std::collections::BTreeSet;
use std::iter::Sum;
use std::ops::{Add, AddAssign, Range};

use serde::{Deserialize, Serialize};

/// The harmonic mean of precision and recall; zero when both are.
///
/// ```
/// // DTMiner's hybrid recogniser, in Table 3 of Xu et al. (2016).
/// assert!((assoc_eval::f1(0.87, 0.885) - 0.8774).abs() < 1e-4);
/// ```
pub fn f1(precision: f64, recall: f64) -> f64 {
    ratio(2.0 * precision * recall, precision + recall)
}

/// A quotient that is zero when there is nothing to divide by.
pub(crate) fn ratio(part: f64, whole: f64) -> f64 {
    if whole == 0.0 { 0.0 } else { part / whole }
}

/// Counts of right and wrong decisions. Add them up over documents for a micro average.
///
/// A rate of nothing, such as precision with no prediction, is zero.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Confusion {
    /// Predicted and true.
    pub true_positives: u64,
    /// Predicted but false.
    pub false_positives: u64,
    /// True but missed.
    pub false_negatives: u64,
    /// Neither; zero for sets and spans.
    pub true_negatives: u64,
}

impl Confusion {
    /// Counts `(gold, predicted)` decisions.
    pub fn from_decisions(decisions: impl IntoIterator<Item = (bool, bool)>) -> Self {
        let one = |(gold, predicted): (bool, bool)| Self {
            true_positives: (gold && predicted).into(),
            false_positives: (!gold && predicted).into(),
            false_negatives: (gold && !predicted).into(),
            true_negatives: (!gold && !predicted).into(),
        };
        decisions.into_iter().map(one).sum()
    }

    /// Compares two sets: of ids, of pairs, or of exact spans such as `(start, end, type)`.
    ///
    /// ```
    /// let scored = assoc_eval::Confusion::from_sets([(0, 4), (9, 15)], [(0, 4), (9, 12), (0, 4)]);
    /// assert_eq!((scored.precision(), scored.recall()), (0.5, 0.5));
    /// ```
    pub fn from_sets<T: Ord>(
        gold: impl IntoIterator<Item = T>,
        predicted: impl IntoIterator<Item = T>,
    ) -> Self {
        let (gold, predicted) = (BTreeSet::from_iter(gold), BTreeSet::from_iter(predicted));
        Self::matched(gold.intersection(&predicted).count(), gold.len(), predicted.len())
    }

    /// Compares one text's spans leniently: any overlap matches, but each span matches only once.
    pub fn from_overlaps(
        gold: impl IntoIterator<Item = Range<usize>>,
        predicted: impl IntoIterator<Item = Range<usize>>,
    ) -> Self {
        let key = |span: Range<usize>| (span.end, span.start);
        let gold: BTreeSet<_> = gold.into_iter().map(key).collect();
        let predicted: BTreeSet<_> = predicted.into_iter().map(key).collect();
        // Giving the span that ends first the open partner that ends first matches the most.
        let mut by_start: Vec<_> = (gold.iter().map(|&span| (span, 0)))
            .chain(predicted.iter().map(|&span| (span, 1)))
            .filter(|((end, start), _)| start < end)
            .collect();
        let mut by_end = by_start.clone();
        by_end.sort_unstable();
        by_start.sort_unstable_by_key(|((_, start), _)| *start);
        let mut starts = by_start.into_iter().peekable();
        let (mut open, mut matches) = ([BTreeSet::new(), BTreeSet::new()], 0);
        for (span, side) in by_end {
            while let Some((span, side)) = starts.next_if(|((_, start), _)| *start < span.0) {
                open[side].insert(span);
            }
            matches +=
                usize::from(open[side].remove(&span) && open[1 - side].pop_first().is_some());
        }
        Self::matched(matches, gold.len(), predicted.len())
    }

    fn matched(both: usize, gold: usize, predicted: usize) -> Self {
        Self {
            true_positives: both as u64,
            false_positives: (predicted - both) as u64,
            false_negatives: (gold - both) as u64,
            true_negatives: 0,
        }
    }

    /// The share of predictions that are true.
    pub fn precision(&self) -> f64 {
        share(self.true_positives, self.false_positives)
    }

    /// The share of the truth that is predicted: the true positive rate.
    pub fn recall(&self) -> f64 {
        share(self.true_positives, self.false_negatives)
    }

    /// The share of negatives that are predicted.
    pub fn false_positive_rate(&self) -> f64 {
        share(self.false_positives, self.true_negatives)
    }

    /// The harmonic mean of precision and recall.
    pub fn f1(&self) -> f64 {
        share(2 * self.true_positives, self.false_positives + self.false_negatives)
    }

    /// The share of decisions that are right.
    pub fn accuracy(&self) -> f64 {
        share(
            self.true_positives + self.true_negatives,
            self.false_positives + self.false_negatives,
        )
    }

    /// What answering "yes" to each of the same questions would score.
    pub fn always_yes(&self) -> Self {
        Self {
            true_positives: self.true_positives + self.false_negatives,
            false_positives: self.false_positives + self.true_negatives,
            ..Self::default()
        }
    }
}

fn share(these: u64, others: u64) -> f64 {
    ratio(these as f64, (these + others) as f64)
}

impl Add for Confusion {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        Self {
            true_positives: self.true_positives + other.true_positives,
            false_positives: self.false_positives + other.false_positives,
            false_negatives: self.false_negatives + other.false_negatives,
            true_negatives: self.true_negatives + other.true_negatives,
        }
    }
}

impl AddAssign for Confusion {
    fn add_assign(&mut self, other: Self) {
        *self = *self + other;
    }
}

impl Sum for Confusion {
    fn sum<I: Iterator<Item = Self>>(parts: I) -> Self {
        parts.fold(Self::default(), Add::add)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn dtminers_f_scores() {
        for (precision, recall, expected) in
            [(0.593, 0.549, 0.5702), (0.839, 0.659, 0.7382), (0.846, 0.88, 0.8627), (0.0, 0.0, 0.0)]
        {
            assert!((f1(precision, recall) - expected).abs() < 1e-4);
        }
    }

    #[test]
    fn always_yes_on_dtminers_classes() {
        let silent = Confusion::from_decisions((0..3357).map(|index| (index < 2080, false)));
        assert_eq!((silent.precision(), silent.f1()), (0.0, 0.0));
        assert!((silent.always_yes().f1() - 0.765).abs() < 5e-4);
    }

    #[test]
    fn an_overlap_matches_once() {
        let found = Confusion::from_overlaps([0..10, 12..14, 20..22], [1..3, 5..8, 14..20]);
        assert_eq!(found, Confusion::matched(1, 3, 3));
        assert_eq!(Confusion::from_overlaps([0..10, 2..4], [3..5, 8..9]).f1(), 1.0);
    }
}
