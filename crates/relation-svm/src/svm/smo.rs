//! linfa-svm's SMO solver.
//!
//! It takes neither sparse rows nor a precomputed kernel, so it is given the Cholesky factor of
//! the kernel matrix, whose rows have the same dot products.

use linfa::Dataset;
use linfa::traits::Fit;
use linfa_svm::Svm;
use ndarray::{Array1, Array2, s};

use super::{Hyperplane, Params, Rows};
use crate::Error;

/// Three square matrices of this side take 600 MB.
const LIMIT: usize = 5_000;

/// `costs` are those of a negative and of a positive row.
pub(super) fn fit(
    rows: &Rows,
    labels: &[bool],
    costs: [f32; 2],
    params: &Params,
) -> Result<Hyperplane, Error> {
    if rows.len() > LIMIT {
        return Err(Error::TooManyRows { rows: rows.len(), limit: LIMIT });
    }
    let dataset = Dataset::new(factor(rows), Array1::from(labels.to_vec()));
    let svm = Svm::<f64, bool>::params()
        .pos_neg_weights(costs[1].into(), costs[0].into())
        .eps(params.tolerance.into())
        .linear_kernel()
        // Its shrinking gives wrong models.
        .shrinking(false)
        .fit(&dataset)
        .expect("the parameters are checked");
    // Why it stopped shows only in its description.
    if !svm.to_string().starts_with("Exited") {
        return Err(Error::NotConverged);
    }
    let multipliers: Vec<f32> = svm.alpha.iter().map(|&alpha| alpha as f32).collect();
    let mut plane = Hyperplane::fold(rows, &multipliers, 0.0);
    plane.bias = bias(&plane, rows, labels, costs);
    Ok(plane)
}

/// The bias with the least loss for these weights: the middle, if a range of them ties.
///
/// The solver's own is not finite when every multiplier is at a bound.
fn bias(plane: &Hyperplane, rows: &Rows, labels: &[bool], costs: [f32; 2]) -> f32 {
    let kink = |(row, &label)| (if label { 1.0 } else { -1.0 } - plane.score(row), label);
    let mut kinks: Vec<(f32, bool)> = rows.iter().zip(labels).map(kink).collect();
    kinks.sort_by(|a, b| a.0.total_cmp(&b.0));
    let cost = |label: bool| f64::from(costs[usize::from(label)]);
    // The loss falls with every positive row's cost, and each kink adds one row's to the slope.
    let mut slope = -cost(true) * labels.iter().filter(|&&label| label).count() as f64;
    let level = 1e-9 * cost(true);
    for two in kinks.windows(2) {
        slope += cost(two[0].1);
        if slope > -level {
            return if slope < level { two[0].0.midpoint(two[1].0) } else { two[0].0 };
        }
    }
    kinks[kinks.len() - 1].0
}

/// A lower triangle whose rows have the dot products of `rows`.
fn factor(rows: &Rows) -> Array2<f64> {
    let mut lower = Array2::<f64>::zeros((rows.len(), rows.len()));
    let mut dense = vec![0.0; rows.columns()];
    for (i, row) in rows.iter().enumerate() {
        row.iter().for_each(|&(column, value)| dense[column as usize] = f64::from(value));
        for (j, other) in rows.iter().enumerate().take(i + 1) {
            let term = |&(column, value): &(u32, f32)| dense[column as usize] * f64::from(value);
            let kernel: f64 = other.iter().map(term).sum();
            let rest = kernel - lower.slice(s![i, ..j]).dot(&lower.slice(s![j, ..j]));
            // A little on the diagonal lets equal rows through.
            lower[[i, j]] = if i == j {
                (rest.max(0.0) + 1e-8 * (1.0 + kernel)).sqrt()
            } else {
                rest / lower[[j, j]]
            };
        }
        row.iter().for_each(|&(column, _)| dense[column as usize] = 0.0);
    }
    lower
}
