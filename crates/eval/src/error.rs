/// Why a metric is undefined.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The metric compares two classes and one is absent.
    #[error(
        "both classes are needed, but there are {positives} positives and {negatives} negatives"
    )]
    OneClass {
        /// The positives given.
        positives: u64,
        /// The negatives given.
        negatives: u64,
    },
    /// A score has no place in an order.
    #[error("score {0} is NaN; give a missing score as negative infinity")]
    NotANumber(usize),
    /// The folds cannot all be filled.
    #[error(
        "cannot make {folds} folds of {groups} groups; there must be two or more, and a group for each"
    )]
    Folds {
        /// The folds asked for.
        folds: usize,
        /// The groups, or ungrouped items, given.
        groups: usize,
    },
    /// A prediction and its gold standard are not of one length.
    #[error("the gold standard has {gold} items and the prediction {predicted}")]
    Lengths {
        /// The length of the gold standard.
        gold: usize,
        /// The length of the prediction.
        predicted: usize,
    },
}
