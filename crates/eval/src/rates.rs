//! One positive set against several negative sets.

use serde::{Deserialize, Serialize};

use crate::{Error, Summary};

/// How many of a set passed a cutoff.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Hits {
    /// Those that passed.
    pub hits: u64,
    /// The size of the set.
    pub of: u64,
}

impl FromIterator<bool> for Hits {
    fn from_iter<I: IntoIterator<Item = bool>>(passed: I) -> Self {
        let add = |sum: Self, hit| Self { hits: sum.hits + u64::from(hit), of: sum.of + 1 };
        passed.into_iter().fold(Self::default(), add)
    }
}

/// A row of Table 1 or 2 of Park et al. (2019).
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Rates {
    /// The true positive rate.
    pub tpr: f64,
    /// The mean of the sets' false positive rates.
    pub fpr: f64,
    /// Their sample standard deviation, given two sets or more.
    pub fpr_deviation: Option<f64>,
    /// F1 from counts, with the mean number of false positives. It depends on the sets' sizes.
    pub f1: f64,
}

impl Rates {
    /// The rates at one cutoff. An empty negative set has no rate and plays no part.
    pub fn new(positive: Hits, negatives: &[Hits]) -> Result<Self, Error> {
        let sets: Vec<_> = negatives.iter().filter(|set| set.of > 0).collect();
        let rates = Summary::new(sets.iter().map(|set| set.hits as f64 / set.of as f64));
        let Some(rates) = rates.filter(|_| positive.of > 0) else {
            let negatives = sets.iter().map(|set| set.of).sum();
            return Err(Error::OneClass { positives: positive.of, negatives });
        };
        let false_hits = sets.iter().map(|set| set.hits as f64).sum::<f64>() / sets.len() as f64;
        let (hits, all) = (positive.hits as f64, positive.of as f64);
        let f1 = 2.0 * hits / (hits + all + false_hits);
        Ok(Self { tpr: hits / all, fpr: rates.mean, fpr_deviation: rates.deviation, f1 })
    }

    /// TPR over FPR; `None` without a false positive.
    pub fn enrichment(&self) -> Option<f64> {
        (self.fpr > 0.0).then(|| self.tpr / self.fpr)
    }
}
