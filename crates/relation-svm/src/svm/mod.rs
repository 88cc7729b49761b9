//! A linear SVM on sparse rows, for callers who bring their own features.
//!
//! ```
//! use relation_svm::svm::{Params, Rows, fit};
//!
//! let mut rows = Rows::new();
//! rows.push([(0, 1.0), (2, 1.0)])?;
//! rows.push([(1, 1.0), (2, 1.0)])?;
//! let plane = fit(&rows, &[true, false], &Params::default().check()?)?;
//! assert!(plane.score(rows.row(0)) > 0.0 && plane.score(rows.row(1)) < 0.0);
//! # Ok::<(), relation_svm::Error>(())
//! ```

mod descent;
mod rows;
#[cfg(feature = "smo")]
mod smo;

use serde::{Deserialize, Serialize};

use crate::Error;
pub use rows::Rows;
pub(crate) use rows::{Columns, merge};

/// How the SVM is solved. Both minimise `|w|²/2 + Σ cost · hinge loss`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Solver {
    /// Dual coordinate descent (Hsieh et al., 2008), in time linear in the rows.
    /// The bias is a feature of value 1, so it is penalised like a weight.
    #[default]
    Descent,
    /// Sequential minimal optimisation, as in the paper, by linfa-svm. It takes cubic time and at
    /// most 5,000 rows.
    #[cfg(feature = "smo")]
    Smo,
}

/// How much more a mistake on one class costs.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub enum ClassWeights {
    /// Every row counts alike.
    #[default]
    Equal,
    /// Both classes count alike.
    Balanced,
    /// Factors on the cost.
    Given {
        /// For positive rows.
        positive: f32,
        /// For negative rows.
        negative: f32,
    },
}

/// The settings of the SVM.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Params {
    cost: f32,
    class_weights: ClassWeights,
    solver: Solver,
    tolerance: f32,
    max_passes: u32,
    seed: u64,
}

impl Default for Params {
    fn default() -> Self {
        Self {
            cost: 1.0,
            class_weights: ClassWeights::default(),
            solver: Solver::default(),
            tolerance: 0.01,
            max_passes: 100_000,
            seed: 0,
        }
    }
}

impl Params {
    /// The cost `C` of a mistake. Default 1.
    pub fn cost(self, cost: f32) -> Self {
        Self { cost, ..self }
    }

    /// Factors on the cost by class. Default [`ClassWeights::Equal`].
    pub fn class_weights(self, class_weights: ClassWeights) -> Self {
        Self { class_weights, ..self }
    }

    /// The solver. Default [`Solver::Descent`].
    pub fn solver(self, solver: Solver) -> Self {
        Self { solver, ..self }
    }

    /// The spread of the projected gradient at which to stop, as in liblinear. Default 0.01.
    pub fn tolerance(self, tolerance: f32) -> Self {
        Self { tolerance, ..self }
    }

    /// The passes after which coordinate descent gives [`Error::NotConverged`]. Default 100,000.
    pub fn max_passes(self, max_passes: u32) -> Self {
        Self { max_passes, ..self }
    }

    /// The seed of the order in which rows are visited.
    pub fn seed(self, seed: u64) -> Self {
        Self { seed, ..self }
    }

    /// Checks every value.
    pub fn check(self) -> Result<CheckedParams, Error> {
        let moderate = |name, value: f32| {
            Error::require((1e-6..=1e6).contains(&value), name, value, "from 1e-6 to 1e6")
        };
        moderate("the cost", self.cost)?;
        moderate("the tolerance", self.tolerance)?;
        if let ClassWeights::Given { positive, negative } = self.class_weights {
            moderate("the positive class's weight", positive)?;
            moderate("the negative class's weight", negative)?;
        }
        Error::require(self.max_passes > 0, "the number of passes", self.max_passes, "at least 1")?;
        Ok(CheckedParams(self))
    }
}

/// [`Params`] that have passed [`Params::check`].
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct CheckedParams(Params);

/// A fitted SVM.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Hyperplane {
    /// One weight a column.
    pub weights: Vec<f32>,
    /// The score of an empty row.
    pub bias: f32,
}

impl Hyperplane {
    /// The sum of the rows, each times its signed dual multiplier.
    fn fold(rows: &Rows, multipliers: &[f32], bias: f32) -> Self {
        let mut weights = vec![0.0; rows.columns()];
        for (row, &multiplier) in rows.iter().zip(multipliers).filter(|(_, it)| **it != 0.0) {
            row.iter().for_each(|&(column, value)| weights[column as usize] += multiplier * value);
        }
        Self { weights, bias }
    }

    /// The decision value, positive for the positive class. Unknown columns count for nothing.
    pub fn score(&self, row: &[(u32, f32)]) -> f32 {
        let term = |&(column, value): &(u32, f32)| Some(self.weights.get(column as usize)? * value);
        self.bias + row.iter().filter_map(term).sum::<f32>()
    }
}

/// Fits an SVM, on the calling thread.
pub fn fit(
    rows: &Rows,
    labels: &[bool],
    CheckedParams(params): &CheckedParams,
) -> Result<Hyperplane, Error> {
    Error::length("labels", labels.len(), rows.len())?;
    let (positive, negative) = both_classes(labels.iter().copied())?;
    let factors = match params.class_weights {
        ClassWeights::Equal => [1.0; 2],
        ClassWeights::Balanced => [negative, positive].map(|n| rows.len() as f32 / (2 * n) as f32),
        ClassWeights::Given { positive, negative } => [negative, positive],
    };
    let costs = factors.map(|factor| factor * params.cost);
    match params.solver {
        Solver::Descent => descent::fit(rows, labels, costs, params),
        #[cfg(feature = "smo")]
        Solver::Smo => smo::fit(rows, labels, costs, params),
    }
}

/// Counts the positive and the negative labels; there must be some of each.
pub(crate) fn both_classes(labels: impl Iterator<Item = bool>) -> Result<(usize, usize), Error> {
    let mut counts = [0; 2];
    labels.for_each(|label| counts[usize::from(label)] += 1);
    let [negative, positive] = counts;
    if counts.contains(&0) {
        return Err(Error::OneClass { positive, negative });
    }
    Ok((positive, negative))
}
