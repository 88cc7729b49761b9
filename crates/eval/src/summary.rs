//! The middle and the spread of some numbers.

use serde::{Deserialize, Serialize};

/// Descriptive statistics.
///
/// ```
/// let years = assoc_eval::Summary::new([2.0, 9.0, 3.0, 2.0]).unwrap();
/// assert_eq!((years.median, years.mean), (2.5, 4.0));
/// assert_eq!(years.deviation, Some((34.0f64 / 3.0).sqrt()));
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Summary {
    /// How many numbers there are.
    pub count: usize,
    /// The middle one, or the mean of the middle two.
    pub median: f64,
    /// The arithmetic mean.
    pub mean: f64,
    /// The sample standard deviation (over n - 1), given two numbers or more.
    pub deviation: Option<f64>,
}

impl Summary {
    /// `None` without any number.
    pub fn new(values: impl IntoIterator<Item = f64>) -> Option<Self> {
        let mut values: Vec<f64> = values.into_iter().collect();
        values.sort_unstable_by(f64::total_cmp);
        let (count, median) = (values.len(), quantile(&values, 0.5)?);
        let mean = values.iter().sum::<f64>() / count as f64;
        let squares: f64 = values.iter().map(|value| (value - mean).powi(2)).sum();
        let deviation = (count > 1).then(|| (squares / (count - 1) as f64).sqrt());
        Some(Self { count, median, mean, deviation })
    }
}

/// A quantile of sorted values, interpolated between neighbours.
pub(crate) fn quantile(sorted: &[f64], share: f64) -> Option<f64> {
    let place = share * sorted.len().checked_sub(1)? as f64;
    let (below, above) = (sorted[place.floor() as usize], sorted[place.ceil() as usize]);
    Some(below + (above - below) * place.fract())
}
