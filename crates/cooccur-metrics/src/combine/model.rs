use serde::{Deserialize, Serialize};

use crate::Error;

/// One signal's part in a [`Model`], in log-odds, measured from its mean over the negatives.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Term {
    /// The signal.
    pub name: String,
    /// `[value, share]` by rising value. The curve is level below the first point and keeps its
    /// last slope above the last, so that values larger than any seen in fitting are still ordered.
    pub points: Vec<[f64; 2]>,
    /// The share when the value is missing.
    pub missing: f64,
}

impl Term {
    /// The share of a value. One that is not finite counts as missing.
    pub fn share(&self, value: Option<f64>) -> f64 {
        let Some(value) = value.filter(|value| value.is_finite()) else { return self.missing };
        match self.points[..] {
            [] => self.missing,
            [[_, share]] => share,
            _ => {
                let inner = &self.points[1..self.points.len() - 1];
                let segment = inner.partition_point(|point| point[0] <= value);
                let ([x0, y0], [x1, y1]) = (self.points[segment], self.points[segment + 1]);
                y0 + (y1 - y0) * (value - x0).max(0.0) / (x1 - x0)
            }
        }
    }
}

/// Log-odds as an intercept plus one share for each signal.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Model {
    /// The mean log-odds of the negatives.
    pub intercept: f64,
    /// The signals' curves.
    pub terms: Vec<Term>,
}

impl Model {
    /// Checks the model, and finds its signals among the columns `names` of the rows to be scored.
    pub fn scorer(&self, names: &[&str]) -> Result<Scorer, Error> {
        let column = |term: &Term| {
            let numbers = term.points.iter().flatten().chain([&term.missing, &self.intercept]);
            let bounded = numbers.into_iter().all(|number| number.abs() < 1e30);
            if !bounded || !term.points.is_sorted_by(|x, y| x[0] < y[0]) {
                let expected = "finite, with each curve's points by rising value";
                return Err(Error::Parameter { name: "a model's numbers", expected });
            }
            names.iter().position(|&name| name == term.name).ok_or_else(|| Error::UnknownSignal {
                name: term.name.clone(),
                offered: names.iter().map(|&name| name.to_owned()).collect(),
            })
        };
        let columns = self.terms.iter().map(column).collect::<Result<_, _>>()?;
        Ok(Scorer { model: self.clone(), columns })
    }
}

/// A checked model that knows where its signals are in a row.
#[derive(Clone, Debug)]
pub struct Scorer {
    model: Model,
    columns: Vec<usize>,
}

impl Scorer {
    /// The model.
    pub fn model(&self) -> &Model {
        &self.model
    }

    /// Each signal's name and share. With the intercept they sum to [`Self::log_odds`].
    pub fn shares<'a>(&'a self, row: &[Option<f64>]) -> impl Iterator<Item = (&'a str, f64)> {
        let terms = self.model.terms.iter().zip(&self.columns);
        terms.map(|(term, &at)| (term.name.as_str(), term.share(row.get(at).copied().flatten())))
    }

    /// The score. Rank by this: probabilities tie once they round to 1.
    pub fn log_odds(&self, row: &[Option<f64>]) -> f64 {
        self.model.intercept + self.shares(row).map(|(_, share)| share).sum::<f64>()
    }

    /// The score as a probability, among examples weighted as in fitting.
    pub fn probability(&self, row: &[Option<f64>]) -> f64 {
        super::solver::sigmoid(self.log_odds(row))
    }
}
