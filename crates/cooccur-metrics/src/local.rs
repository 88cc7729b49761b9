//! Pointwise mutual information and the Local Score.

use serde::{Deserialize, Serialize};

/// How often two concepts stand side by side, against how often they occur at all.
#[derive(Clone, Copy, Debug, Default, PartialEq, PartialOrd, Serialize, Deserialize)]
pub struct LocalScore(pub f64);

impl LocalScore {
    /// The paper's cutoff. It is no statistical test: it takes 20 adjacencies whatever the PMI, and
    /// common concepts pass it by chance in a large corpus. See [`crate::Percentiles`].
    pub const SIGNIFICANT: Self = Self(3.0);

    /// The cutoff for a percentile from 0 to 100, were LS exponential with rate 1.
    ///
    /// Supplementary Table 2 of the paper; its caption divides by the percentile, its values by 100.
    pub fn at_percentile(percentile: f64) -> Self {
        Self(-(1.0 - percentile / 100.0).ln())
    }

    /// The inverse of [`Self::at_percentile`].
    pub fn percentile(self) -> f64 {
        -100.0 * (-self.0).exp_m1()
    }
}

/// The four counts behind PMI and LS. For the composite LS, sum the first three over synonyms.
///
/// ```
/// use cooccur_metrics::Adjacency;
///
/// // The paper's worked example.
/// let rare = Adjacency { together: 1, a: 1, b: 1_000_000, tokens: 100_000_000_000 };
/// assert_eq!(rare.pmi(), Some(5.0));
/// assert!((rare.local_score().0 - 0.6728294904587201).abs() < 1e-15);
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Adjacency {
    /// Pairs of positions within one window, each pair counted once.
    pub together: u64,
    /// Occurrences of the first concept.
    pub a: u64,
    /// Occurrences of the second concept.
    pub b: u64,
    /// Tokens in the corpus.
    pub tokens: u64,
}

impl Adjacency {
    /// Park et al. (2019), equation 3, in base 10. `None` when any count is zero.
    pub fn pmi(&self) -> Option<f64> {
        self.lift().map(f64::log10)
    }

    /// Park et al. (2019), equation 4. Zero when the pair never shares a window.
    pub fn local_score(&self) -> LocalScore {
        LocalScore(self.lift().map_or(0.0, |lift| {
            let pmi = lift.ln() * std::f64::consts::LOG10_E;
            (self.together as f64 + 1.0).ln() / (1.0 + (1.5 - pmi).exp())
        }))
    }

    fn lift(&self) -> Option<f64> {
        // In floating point: at the paper's scale the products pass 64 bits.
        let observed = self.together as f64 * self.tokens as f64;
        let expected = self.a as f64 * self.b as f64;
        (observed > 0.0 && expected > 0.0).then(|| observed / expected)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn exact_values() {
        for (together, a, b, tokens, expected) in [
            (10, 100, 1000, 1e6, 1.4925922877981623),
            (100, 1000, 10_000, 1e7, 2.872724830328968),
            (1000, 10_000, 100_000, 1e8, 4.300418879370168),
            (19, 19, 19, 1e11, 2.994926998),
            (20, 20, 20, 1e11, 3.043685617),
            (10_000, 1_000_000, 1_000_000, 1e9, 3.4773158160737503),
        ] {
            let found = Adjacency { together, a, b, tokens: tokens as u64 }.local_score();
            assert!((found.0 - expected).abs() < 1e-9, "{together}: {found:?}");
        }
    }

    #[test]
    fn never_adjacent_is_zero_without_a_pmi() {
        for counts in [Adjacency::default(), Adjacency { together: 0, a: 5, b: 5, tokens: 99 }] {
            assert_eq!((counts.pmi(), counts.local_score()), (None, LocalScore(0.0)));
        }
    }

    #[test]
    fn counts_past_64_bits_in_product() {
        let big = 1_000_000_000;
        let pmi = Adjacency { together: big, a: big, b: big, tokens: 1000 * big }.pmi().unwrap();
        assert!((pmi - 3.0).abs() < 1e-12);
    }

    #[test]
    fn the_papers_percentile_table() {
        let table = [(99.0, 4.605170), (95.0, 2.995732), (80.0, 1.609438), (25.0, 0.287682)];
        for (percentile, expected) in table {
            let cutoff = LocalScore::at_percentile(percentile);
            assert!((cutoff.0 - expected).abs() < 1e-6);
            assert!((cutoff.percentile() - percentile).abs() < 1e-9);
        }
    }
}
