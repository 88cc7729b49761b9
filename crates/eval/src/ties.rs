//! Scored items, gathered into runs of equal score.

use serde::{Deserialize, Serialize};

use crate::Error;

/// The items that share one score.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Tie {
    pub(crate) score: f64,
    pub(crate) positives: u64,
    pub(crate) negatives: u64,
}

impl Tie {
    pub(crate) fn size(&self) -> u64 {
        self.positives + self.negatives
    }
}

/// Items by falling score.
pub(crate) fn sorted<T>(items: impl IntoIterator<Item = (f64, T)>) -> Result<Vec<(f64, T)>, Error> {
    let mut items: Vec<_> = items.into_iter().collect();
    if let Some(index) = items.iter().position(|item| item.0.is_nan()) {
        return Err(Error::NotANumber(index));
    }
    items.sort_unstable_by(|x, y| y.0.total_cmp(&x.0));
    Ok(items)
}

/// Ties by falling score.
pub(crate) fn gather(scored: impl IntoIterator<Item = (f64, bool)>) -> Result<Vec<Tie>, Error> {
    let items = sorted(scored)?;
    let ties = items.chunk_by(|x, y| x.0 == y.0).map(|run| {
        let positives = run.iter().filter(|item| item.1).count() as u64;
        Tie { score: run[0].0, positives, negatives: run.len() as u64 - positives }
    });
    Ok(ties.collect())
}

/// The chance that a positive outscores a negative, a tie counting half, from `(positives,
/// negatives)` by falling score. It is counted in integers, so the only rounding is the last division.
pub(crate) fn auc(ties: impl Iterator<Item = (u64, u64)>) -> Result<f64, Error> {
    let (mut positives, mut negatives, mut half_wins) = (0, 0, 0);
    for (more_positives, more_negatives) in ties {
        half_wins += u128::from(more_negatives) * u128::from(2 * positives + more_positives);
        positives += more_positives;
        negatives += more_negatives;
    }
    if positives == 0 || negatives == 0 {
        return Err(Error::OneClass { positives, negatives });
    }
    Ok(half_wins as f64 / (2.0 * positives as f64 * negatives as f64))
}
