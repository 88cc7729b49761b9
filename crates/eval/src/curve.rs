//! ROC and precision-recall curves.

use serde::{Deserialize, Serialize};

use crate::{Confusion, Error, ties};

/// What happens when everything that scores at least `score` is called positive.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Threshold {
    /// The lowest score accepted.
    pub score: f64,
    /// The decisions that result.
    pub confusion: Confusion,
}

/// A score's decisions at every threshold.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Curve {
    thresholds: Vec<Threshold>,
    auc: f64,
}

impl Curve {
    /// Sorts `(score, is positive)`. Give a missing score as negative infinity, which ranks last.
    pub fn new(scored: impl IntoIterator<Item = (f64, bool)>) -> Result<Self, Error> {
        let ties = ties::gather(scored)?;
        let auc = ties::auc(ties.iter().map(|tie| (tie.positives, tie.negatives)))?;
        let mut confusion = Confusion {
            false_negatives: ties.iter().map(|tie| tie.positives).sum(),
            true_negatives: ties.iter().map(|tie| tie.negatives).sum(),
            ..Confusion::default()
        };
        let thresholds = ties.iter().map(|tie| {
            confusion.true_positives += tie.positives;
            confusion.false_negatives -= tie.positives;
            confusion.false_positives += tie.negatives;
            confusion.true_negatives -= tie.negatives;
            Threshold { score: tie.score, confusion }
        });
        Ok(Self { thresholds: thresholds.collect(), auc })
    }

    /// The area under the ROC curve: the chance that a positive outscores a negative, ties halved.
    pub fn auc(&self) -> f64 {
        self.auc
    }

    /// One threshold for each distinct score, from the highest.
    pub fn thresholds(&self) -> &[Threshold] {
        &self.thresholds
    }

    /// `(false positive rate, true positive rate)` from (0, 0) to (1, 1).
    pub fn roc(&self) -> impl Iterator<Item = (f64, f64)> + '_ {
        let points = self.confusions().map(|at| (at.false_positive_rate(), at.recall()));
        std::iter::once((0.0, 0.0)).chain(points)
    }

    /// `(recall, precision)` at each threshold.
    pub fn precision_recall(&self) -> impl Iterator<Item = (f64, f64)> + '_ {
        self.confusions().map(|at| (at.recall(), at.precision()))
    }

    /// The sum of precision times the step in recall, with no interpolation.
    pub fn average_precision(&self) -> f64 {
        let mut previous = 0.0;
        let steps = self.precision_recall().map(|(recall, precision)| {
            (recall - std::mem::replace(&mut previous, recall)) * precision
        });
        steps.sum()
    }

    fn confusions(&self) -> impl Iterator<Item = Confusion> + '_ {
        self.thresholds.iter().map(|threshold| threshold.confusion)
    }
}

/// The area under a few `(false positive rate, true positive rate)` points, in any order, joined by
/// straight lines to each other and to (0, 0) and (1, 1).
pub fn trapezoid_auc(points: impl IntoIterator<Item = (f64, f64)>) -> f64 {
    let mut points: Vec<_> = points.into_iter().chain([(0.0, 0.0), (1.0, 1.0)]).collect();
    points.sort_by(|x, y| x.0.total_cmp(&y.0).then(x.1.total_cmp(&y.1)));
    points.windows(2).map(|pair| (pair[1].0 - pair[0].0) * (pair[0].1 + pair[1].1) / 2.0).sum()
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    proptest! {
        #[test]
        fn auc_is_the_share_of_pairs_won(
            positives in prop::collection::vec(-2i8..3, 1..30),
            negatives in prop::collection::vec(-2i8..3, 1..30),
        ) {
            let wins = positives.iter().flat_map(|p| negatives.iter().map(move |n| p.cmp(n) as i32 + 1));
            let expected = f64::from(wins.sum::<i32>()) / (2 * positives.len() * negatives.len()) as f64;
            let label = |scores: Vec<i8>, label| scores.into_iter().map(move |s| (s.into(), label));
            let curve = Curve::new(label(positives, true).chain(label(negatives, false))).unwrap();
            prop_assert_eq!(curve.auc(), expected);
            prop_assert!((trapezoid_auc(curve.roc()) - expected).abs() < 1e-12);
        }
    }

    #[test]
    fn equal_scores_are_chance() {
        for (x, y) in [(0.0, -0.0), (f64::NEG_INFINITY, f64::NEG_INFINITY)] {
            let curve = Curve::new([(x, true), (y, false), (y, false), (y, false)]).unwrap();
            assert_eq!((curve.auc(), curve.average_precision()), (0.5, 0.25));
        }
    }

    #[test]
    fn average_precision_steps_with_recall() {
        let curve = Curve::new([(0.1, false), (0.4, false), (0.35, true), (0.8, true)]).unwrap();
        assert!((curve.average_precision() - 5.0 / 6.0).abs() < 1e-12);
    }

    #[test]
    fn undefined_curves_are_errors() {
        assert_eq!(Curve::new([(1.0, true)]), Err(Error::OneClass { positives: 1, negatives: 0 }));
        assert_eq!(Curve::new([(1.0, true), (f64::NAN, false)]), Err(Error::NotANumber(1)));
    }
}
