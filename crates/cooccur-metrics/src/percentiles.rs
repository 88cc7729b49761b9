//! The measured distribution of a score.

use serde::{Deserialize, Serialize};

use crate::Error;

/// Where a score stands among others from the same corpus.
///
/// ```
/// let measured = cooccur_metrics::Percentiles::new([0.0, 0.0, 0.0, 1.5, 4.0])?;
/// assert_eq!(measured.of(1.5), 60.0);
/// assert_eq!(measured.of(0.0), 0.0);
/// assert_eq!(measured.at(80.0), 1.5);
/// # Ok::<(), cooccur_metrics::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(try_from = "Vec<f64>", into = "Vec<f64>")]
pub struct Percentiles(Vec<f64>);

impl Percentiles {
    /// Sorts a sample of scores, which must be finite and not empty.
    pub fn new(scores: impl IntoIterator<Item = f64>) -> Result<Self, Error> {
        let mut scores: Vec<f64> = scores.into_iter().collect();
        if scores.is_empty() {
            return Err(Error::Empty("scores to take percentiles of"));
        }
        if let Some(index) = scores.iter().position(|score| !score.is_finite()) {
            return Err(Error::NotFinite(index));
        }
        scores.sort_unstable_by(f64::total_cmp);
        Ok(Self(scores))
    }

    /// The percentage of the sample strictly below `score`: ties take the worst place.
    pub fn of(&self, score: f64) -> f64 {
        100.0 * self.0.partition_point(|&other| other < score) as f64 / self.0.len() as f64
    }

    /// The smallest score with at least `percentile` percent of the sample at or below it.
    pub fn at(&self, percentile: f64) -> f64 {
        let rank = (percentile * self.0.len() as f64 / 100.0).ceil() as usize;
        self.0[rank.clamp(1, self.0.len()) - 1]
    }

    /// The sample, in rising order.
    pub fn sorted(&self) -> &[f64] {
        &self.0
    }
}

impl TryFrom<Vec<f64>> for Percentiles {
    type Error = Error;

    fn try_from(scores: Vec<f64>) -> Result<Self, Error> {
        Self::new(scores)
    }
}

impl From<Percentiles> for Vec<f64> {
    fn from(percentiles: Percentiles) -> Self {
        percentiles.0
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn bad_samples_are_refused() {
        assert!(matches!(Percentiles::new([]), Err(Error::Empty(_))));
        assert_eq!(Percentiles::new([1.0, f64::NAN]), Err(Error::NotFinite(1)));
    }

    #[test]
    fn the_ends_are_the_extremes() {
        let measured = Percentiles::new([3.0, 1.0, 2.0]).unwrap();
        assert_eq!((measured.at(0.0), measured.at(100.0), measured.of(9.0)), (1.0, 3.0, 100.0));
    }
}
