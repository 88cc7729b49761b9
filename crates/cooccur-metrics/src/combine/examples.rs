use ndarray::Array2;
use serde::{Deserialize, Serialize};

use super::solver::Problem;
use super::{Model, Term};
use crate::Error;

/// Which way a signal's curve may go.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Shape {
    /// More is never worse, and a missing value is never better than the lowest.
    Rising,
    /// More is never better.
    Falling,
    /// Either way.
    Free,
}

/// How closely a model may follow its examples.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Params {
    segments: usize,
    ridge: f64,
    smoothness: f64,
}

impl Default for Params {
    fn default() -> Self {
        Self { segments: 3, ridge: 0.3, smoothness: 3.0 }
    }
}

impl Params {
    /// The straight pieces in each curve; 1 gives a plain logistic regression. Default 3.
    pub fn segments(self, segments: usize) -> Self {
        Self { segments, ..self }
    }

    /// The penalty on each piece's rise. Default 0.3.
    pub fn ridge(self, ridge: f64) -> Self {
        Self { ridge, ..self }
    }

    /// The penalty on bends, which draws a curve towards a straight line. Default 3.
    pub fn smoothness(self, smoothness: f64) -> Self {
        Self { smoothness, ..self }
    }

    /// Checks the parameters.
    pub fn check(self) -> Result<CheckedParams, Error> {
        let (name, expected) = if !(1..=32).contains(&self.segments) {
            ("segments", "from 1 to 32")
        } else if !(1e-9..=1e9).contains(&self.ridge) {
            ("ridge", "from 1e-9 to 1e9")
        } else if !(0.0..=1e9).contains(&self.smoothness) {
            ("smoothness", "from 0 to 1e9")
        } else {
            return Ok(CheckedParams(self));
        };
        Err(Error::Parameter { name, expected })
    }
}

/// Parameters that can fit.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct CheckedParams(Params);

/// Labelled rows of signals.
#[derive(Clone, Debug)]
pub struct Examples {
    signals: Vec<(String, Shape)>,
    /// A column for each signal.
    values: Vec<Vec<Option<f64>>>,
    labels: Vec<bool>,
    importance: Vec<f64>,
}

impl Examples {
    /// No examples yet, of these signals.
    pub fn new(signals: impl IntoIterator<Item = (impl Into<String>, Shape)>) -> Self {
        let signals: Vec<_> =
            signals.into_iter().map(|(name, shape)| (name.into(), shape)).collect();
        let values = vec![Vec::new(); signals.len()];
        Self { signals, values, labels: Vec::new(), importance: Vec::new() }
    }

    /// Adds a row with one value for each signal. It counts as `weight` examples.
    pub fn push(&mut self, row: &[Option<f64>], label: bool, weight: f64) -> Result<(), Error> {
        let (expected, found) = (self.signals.len(), row.len());
        if expected != found {
            return Err(Error::Size { what: "signals in a row", expected, found });
        }
        if let Some(index) = row.iter().position(|value| value.is_some_and(|x| !x.is_finite())) {
            return Err(Error::NotFinite(index));
        }
        if !(weight > 0.0 && weight.is_finite()) {
            return Err(Error::Parameter { name: "an example's weight", expected: "positive" });
        }
        self.values.iter_mut().zip(row).for_each(|(column, &value)| column.push(value));
        self.labels.push(label);
        self.importance.push(weight);
        Ok(())
    }

    /// Fits the one best model. The cost is examples × (signals × segments)² for each of about ten
    /// steps. A signal that the examples never have gets no say.
    pub fn fit(&self, params: CheckedParams) -> Result<Model, Error> {
        let positives = self.labels.iter().filter(|&&label| label).count();
        let negatives = self.labels.len() - positives;
        if positives == 0 || negatives == 0 {
            return Err(Error::OneClass { positives, negatives });
        }
        let knots: Vec<_> =
            self.values.iter().map(|column| knots(column, params.0.segments)).collect();
        let weights = self.problem(&knots, params.0).solve().to_vec();
        let mut model = Model { intercept: weights[0], terms: Vec::new() };
        let mut weights = weights[1..].iter();
        for (((name, _), knots), column) in self.signals.iter().zip(&knots).zip(&self.values) {
            let Some(&lowest) = knots.first() else { continue };
            let missing = weights.next().copied().unwrap_or_default();
            let mut term = Term { name: name.clone(), points: vec![[lowest, 0.0]], missing };
            for (&knot, rise) in knots[1..].iter().zip(&mut weights) {
                term.points.push([knot, term.points[term.points.len() - 1][1] + rise]);
            }
            let mean = self.mean_of_negatives(|example| term.share(column[example]));
            model.intercept += mean;
            term.points.iter_mut().for_each(|point| point[1] -= mean);
            term.missing = if column.contains(&None) { missing - mean } else { 0.0 };
            model.terms.push(term);
        }
        Ok(model)
    }

    fn mean_of_negatives(&self, value: impl Fn(usize) -> f64) -> f64 {
        let negatives = || (0..self.labels.len()).filter(|&example| !self.labels[example]);
        let sum: f64 = negatives().map(|example| self.importance[example] * value(example)).sum();
        sum / negatives().map(|example| self.importance[example]).sum::<f64>()
    }

    /// After the intercept, each signal has a weight for being missing and one for each piece's rise.
    fn problem(&self, knots: &[Vec<f64>], params: Params) -> Problem<'_> {
        let width = 1 + knots.iter().map(Vec::len).sum::<usize>();
        let mut design = Array2::zeros((self.labels.len(), width));
        let mut penalty = Array2::eye(width) * params.ridge;
        let (below, above) = (f64::NEG_INFINITY, f64::INFINITY);
        let mut bounds = vec![(below, above)];
        design.column_mut(0).fill(1.0);
        penalty[(0, 0)] = 1e-9;
        for (((_, shape), knots), column) in self.signals.iter().zip(knots).zip(&self.values) {
            let (first, Some(pieces)) = (bounds.len(), knots.len().checked_sub(1)) else {
                continue;
            };
            let (missing, rise) = match shape {
                Shape::Rising => ((below, 0.0), (0.0, above)),
                Shape::Falling => ((below, above), (below, 0.0)),
                Shape::Free => ((below, above), (below, above)),
            };
            bounds.extend(std::iter::once(missing).chain(std::iter::repeat_n(rise, pieces)));
            for (mut row, value) in design.rows_mut().into_iter().zip(column) {
                row[first] = f64::from(u8::from(value.is_none()));
                for (piece, ends) in knots.windows(2).enumerate() {
                    let along = value.map_or(0.0, |value| (value - ends[0]) / (ends[1] - ends[0]));
                    let limit = if piece + 1 == pieces { above } else { 1.0 };
                    row[first + 1 + piece] = along.clamp(0.0, limit);
                }
            }
            for piece in first + 2..=first + pieces {
                for (x, y, sign) in [(0, 0, 1.0), (1, 1, 1.0), (0, 1, -1.0), (1, 0, -1.0)] {
                    penalty[(piece - x, piece - y)] += sign * params.smoothness;
                }
            }
        }
        Problem { design, labels: &self.labels, importance: &self.importance, bounds, penalty }
    }
}

/// Evenly spaced values that span all but a signal's outliers.
fn knots(column: &[Option<f64>], segments: usize) -> Vec<f64> {
    let mut values: Vec<f64> = column.iter().flatten().copied().collect();
    values.sort_unstable_by(f64::total_cmp);
    // Repeats go first: most signals are zero for most pairs, which says nothing of their range.
    values.dedup();
    let Some(&low) = values.get(values.len() / 1000) else { return Vec::new() };
    let high = values[values.len() - 1 - values.len() / 100];
    let segments = segments.min(values.len() - 1).max(1);
    let mut knots: Vec<f64> =
        (0..=segments).map(|knot| low + (high - low) * knot as f64 / segments as f64).collect();
    knots.dedup();
    knots
}
