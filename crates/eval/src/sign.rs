//! The sign test.

use serde::{Deserialize, Serialize};
use statrs::function::{beta::beta_reg, erf::erfc};

/// The cases in which two systems differ. Cases in which they agree say nothing.
///
/// Over single decisions this is the micro sign test of Yang and Liu, which DTMiner uses. It
/// compares accuracy, not F1.
///
/// ```
/// use assoc_eval::SignTest;
///
/// let test = SignTest { wins: 14, losses: 6 };
/// assert!((test.p_value() - 0.0577).abs() < 1e-4);
/// assert!((test.normal_p_value() - 0.0368).abs() < 1e-4);
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct SignTest {
    /// Cases in which the first system is better.
    pub wins: u64,
    /// Cases in which the second is.
    pub losses: u64,
}

impl SignTest {
    /// Counts `(first, second)` results: whether each was right, or any score that should be high.
    pub fn new<T: PartialOrd>(results: impl IntoIterator<Item = (T, T)>) -> Self {
        results.into_iter().fold(Self::default(), |test, (first, second)| Self {
            wins: test.wins + u64::from(first > second),
            losses: test.losses + u64::from(first < second),
        })
    }

    /// The exact one-sided chance of so many wins or more between equal systems; 1 with no win.
    pub fn p_value(&self) -> f64 {
        if self.wins == 0 { 1.0 } else { beta_reg(self.wins as f64, self.losses as f64 + 1.0, 0.5) }
    }

    /// The normal approximation, without a continuity correction. It is too bold for few cases.
    pub fn normal_p_value(&self) -> f64 {
        match (self.wins + self.losses) as f64 {
            0.0 => 1.0,
            cases => erfc((self.wins as f64 - self.losses as f64) / (2.0 * cases).sqrt()) / 2.0,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn exact_values() {
        for (wins, cases, expected) in [
            (0, 0, 1.0),
            (5, 5, 0.03125),
            (4, 4, 0.0625),
            (8, 10, 0.0546875),
            (9, 10, 0.01074219),
            (10, 12, 0.01928711),
            (60, 100, 0.02844397),
            (5001, 10_001, 0.5),
        ] {
            let found = SignTest { wins, losses: cases - wins }.p_value();
            assert!((found - expected).abs() < 1e-8, "{wins} of {cases}: {found}");
        }
    }

    #[test]
    fn agreement_is_left_out() {
        let test = SignTest::new([(true, false), (true, true), (false, false), (false, true)]);
        assert_eq!(test, SignTest { wins: 1, losses: 1 });
    }
}
