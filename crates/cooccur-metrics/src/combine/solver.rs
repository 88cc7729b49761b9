//! Penalised logistic regression in which a weight may be held to one sign.

use ndarray::{Array1, Array2, ArrayView1, Axis};

pub(super) fn sigmoid(x: f64) -> f64 {
    1.0 / (1.0 + (-x).exp())
}

pub(super) struct Problem<'a> {
    /// A row for each example.
    pub(super) design: Array2<f64>,
    pub(super) labels: &'a [bool],
    pub(super) importance: &'a [f64],
    /// The lowest and highest value of each weight.
    pub(super) bounds: Vec<(f64, f64)>,
    /// The loss gains half of `weights · penalty · weights`. It is positive definite.
    pub(super) penalty: Array2<f64>,
}

impl Problem<'_> {
    /// Newton's method, with each step solved inside the bounds and halved until the loss falls.
    /// The loss is strictly convex, so this ends at its one minimum.
    pub(super) fn solve(&self) -> Array1<f64> {
        let mut weights = Array1::zeros(self.bounds.len());
        let mut loss = self.loss(&weights);
        for _ in 0..100 {
            let step = self.step(&weights);
            let trials = (0..30).map(|halvings| &weights + &step / f64::from(1 << halvings));
            let mut trials = trials.map(|trial| (self.loss(&trial), trial));
            let Some((lower, better)) = trials.find(|trial| trial.0 < loss) else { break };
            weights = better;
            if std::mem::replace(&mut loss, lower) - lower < 1e-7 * lower {
                break;
            }
        }
        weights
    }

    fn loss(&self, weights: &Array1<f64>) -> f64 {
        let margins = self.design.dot(weights);
        let losses =
            margins.iter().zip(self.labels).zip(self.importance).map(|((&m, &label), w)| {
                let wrong = if label { -m } else { m };
                w * (wrong.max(0.0) + (-wrong.abs()).exp().ln_1p())
            });
        losses.sum::<f64>() + 0.5 * weights.dot(&self.penalty.dot(weights))
    }

    fn step(&self, weights: &Array1<f64>) -> Array1<f64> {
        let (mut gradient, mut hessian) = (self.penalty.dot(weights), self.penalty.clone());
        let mut examples = self.labels.iter().zip(self.importance);
        for block in self.design.axis_chunks_iter(Axis(0), 1024) {
            let mut scaled = block.to_owned();
            for (mut row, (&label, importance)) in scaled.rows_mut().into_iter().zip(&mut examples)
            {
                let p = sigmoid(row.dot(weights));
                gradient.scaled_add(importance * (p - f64::from(u8::from(label))), &row);
                row *= importance * p * (1.0 - p);
            }
            hessian += &block.t().dot(&scaled);
        }
        self.descend(weights.view(), gradient, &hessian)
    }

    /// Minimises the quadratic approximation inside the bounds, one weight at a time.
    fn descend(
        &self,
        at: ArrayView1<f64>,
        mut slope: Array1<f64>,
        hessian: &Array2<f64>,
    ) -> Array1<f64> {
        let mut next = at.to_owned();
        for _ in 0..5000 {
            let mut largest = 0f64;
            for (index, &(low, high)) in self.bounds.iter().enumerate() {
                let best = (next[index] - slope[index] / hessian[(index, index)]).clamp(low, high);
                let change = best - std::mem::replace(&mut next[index], best);
                slope.scaled_add(change, &hessian.row(index));
                largest = largest.max(change.abs());
            }
            if largest < 1e-7 {
                break;
            }
        }
        next - at
    }
}
