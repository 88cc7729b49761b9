//! Published co-occurrence scores, to stand beside any new one.

use statrs::function::factorial::ln_binomial;

use crate::Error;

/// The weighted count of DISEASES: 3 for each shared document, and 0.2 more for each of those in
/// which the pair also shares a sentence.
pub fn diseases_count(documents: u64, documents_with_a_shared_sentence: u64) -> f64 {
    3.0 * documents as f64 + 0.2 * documents_with_a_shared_sentence as f64
}

/// The score of DISEASES (Pletscher-Frankild et al. 2015).
///
/// The arguments are sums of [`diseases_count`]: for the pair, over the gene's pairs, over the
/// disease's pairs, and over all pairs. Zero when the pair never co-occurs.
///
/// ```
/// let score = cooccur_metrics::baseline::diseases(10.0, 100.0, 50.0, 10_000.0);
/// assert!((score - 13.195079107728944).abs() < 1e-12);
/// ```
pub fn diseases(pair: f64, gene: f64, disease: f64, all: f64) -> f64 {
    if [pair, gene, disease, all].iter().all(|&count| count > 0.0) {
        pair.powf(0.6) * (pair * all / (gene * disease)).powf(0.4)
    } else {
        0.0
    }
}

/// KinderMiner's score: -log10 of the one-sided Fisher p-value, from counts of documents.
///
/// It is computed in logarithms, so it stays finite where the p-value underflows.
///
/// ```
/// let score = cooccur_metrics::baseline::kinderminer(3, 4, 5, 20)?;
/// assert!((10f64.powf(-score) - 0.0319917441).abs() < 1e-10);
/// # Ok::<(), cooccur_metrics::Error>(())
/// ```
pub fn kinderminer(both: u64, a: u64, b: u64, documents: u64) -> Result<f64, Error> {
    if both > a.min(b) || b > documents || a - both > documents - b {
        let expected = "consistent: both <= a, both <= b and a + b - both <= documents";
        return Err(Error::Parameter { name: "the counts of documents", expected });
    }
    let fewest = a.saturating_sub(documents - b);
    if both == fewest {
        return Ok(0.0);
    }
    let ln_mass =
        |k| ln_binomial(b, k) + ln_binomial(documents - b, a - k) - ln_binomial(documents, a);
    // The probability of k + 1 shared documents over that of k.
    let step = |k: u64| {
        let neither = documents - b - (a - k);
        (a - k) as f64 * (b - k) as f64 / ((k + 1) as f64 * (neither + 1) as f64)
    };
    // Summing away from the mode makes the terms shrink, so few are needed and none overflows.
    let ln_p = if step(both - 1) < 1.0 {
        ln_mass(both) + series((both..a.min(b)).map(step)).ln()
    } else {
        let below = series((fewest..both - 1).rev().map(|k| step(k).recip()));
        (-ln_mass(both - 1).exp() * below).ln_1p()
    };
    Ok((-ln_p * std::f64::consts::LOG10_E).max(0.0))
}

/// 1 + r0 + r0·r1 + …, until the terms no longer matter.
fn series(ratios: impl Iterator<Item = f64>) -> f64 {
    let terms = ratios.scan(1.0, |term, ratio| {
        *term *= ratio;
        (*term > 1e-17).then_some(*term)
    });
    1.0 + terms.sum::<f64>()
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    proptest! {
        #[test]
        fn fisher_matches_the_plain_sum(cells in prop::array::uniform4(0u64..15)) {
            let [both, only_a, only_b, _] = cells;
            let (a, b, all) = (both + only_a, both + only_b, cells.iter().sum());
            let choose = |n: u64, k: u64| -> f64 {
                (0..k).map(|i| n.saturating_sub(i) as f64 / (i + 1) as f64).product()
            };
            let ways: f64 = (both..=a.min(b)).map(|k| choose(b, k) * choose(all - b, a - k)).sum();
            let p = 10f64.powf(-kinderminer(both, a, b, all).unwrap());
            prop_assert!((p / (ways / choose(all, a)) - 1.0).abs() < 1e-9);
        }
    }

    #[test]
    fn fisher_is_finite_at_both_extremes() {
        let strong = kinderminer(50_000, 60_000, 70_000, 30_000_000).unwrap();
        assert!(strong.is_finite() && strong > 100_000.0);
        assert_eq!(kinderminer(1, 3_000_000, 3_000_000, 30_000_000), Ok(0.0));
    }

    #[test]
    fn impossible_counts_are_refused() {
        assert!(kinderminer(5, 4, 9, 20).is_err());
        assert!(kinderminer(0, 15, 15, 20).is_err());
    }

    #[test]
    fn diseases_is_zero_without_counts() {
        assert_eq!(diseases(0.0, 0.0, 0.0, 0.0), 0.0);
    }
}
