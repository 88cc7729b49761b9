//! Whether something takes a growing share of a literature that itself grows.

use serde::{Deserialize, Serialize};

use crate::{Calendar, Slice};

/// A count split between a recent slice and all the years before it.
///
/// ```
/// use temporal_slices::{Calendar, Slicing, trend::Trend};
///
/// let corpus: Calendar = (2000..2010).map(|year| (Some(year), 1000)).collect();
/// let recent = Slicing::Window(3).slice(2009);
/// let rising = Trend::new([(2001, 1), (2008, 6), (2009, 9)], &corpus, recent).unwrap();
/// let steady = Trend::new((2000..2010).map(|year| (year, 50)), &corpus, recent).unwrap();
/// assert!(rising.surprise() > 4.0 && steady.surprise().abs() < 1e-6);
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Trend {
    /// The count in the recent slice.
    pub recent: u64,
    /// The count before it.
    pub earlier: u64,
    /// The recent slice's share of the corpus, strictly between 0 and 1.
    pub expected_share: f64,
}

impl Trend {
    /// Splits `(year, count)` at the start of `recent`, ignoring later years.
    ///
    /// `None` when the corpus has nothing on one side, so that there is nothing to compare.
    pub fn new(
        counts: impl IntoIterator<Item = (u16, u64)>,
        corpus: &Calendar,
        recent: Slice,
    ) -> Option<Self> {
        let (now, all) = (corpus.size(recent), corpus.size(Slice { first: 0, ..recent }));
        let mut trend = Self { recent: 0, earlier: 0, expected_share: now as f64 / all as f64 };
        for (year, count) in counts.into_iter().filter(|&(year, _)| year <= recent.last) {
            *if year < recent.first { &mut trend.earlier } else { &mut trend.recent } += count;
        }
        (0 < now && now < all).then_some(trend)
    }

    /// The natural logarithm of the recent rate over the earlier one, shrunk towards zero by two
    /// imagined counts that follow the corpus. It does not grow with the size of the corpus.
    pub fn growth(self) -> f64 {
        let recent = self.recent as f64 / self.expected_share + 2.0;
        let earlier = self.earlier as f64 / (1.0 - self.expected_share) + 2.0;
        (recent / earlier).ln()
    }

    /// The signed root of the binomial deviance: about standard normal for a steady share, and
    /// positive for a rising one. Rank by this to find rising pairs.
    pub fn surprise(self) -> f64 {
        let all = (self.recent + self.earlier) as f64;
        let term = |count: u64, share: f64| match count as f64 {
            0.0 => 0.0,
            count => count * (count / (all * share)).ln(),
        };
        let half =
            term(self.recent, self.expected_share) + term(self.earlier, 1.0 - self.expected_share);
        (2.0 * half).max(0.0).sqrt().copysign(self.recent as f64 - all * self.expected_share)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Slicing;

    #[test]
    fn growing_with_the_corpus_is_no_trend() {
        let corpus = Calendar::from_iter([(Some(2000), 100), (Some(2001), 300), (Some(2002), 9)]);
        let trend = |counts: [u64; 3]| {
            Trend::new((2000..).zip(counts), &corpus, Slicing::Single.slice(2001)).unwrap()
        };
        assert_eq!((trend([1, 3, 50]).growth(), trend([1, 3, 50]).surprise()), (0.0, 0.0));
        assert_eq!(trend([0, 0, 0]).surprise(), 0.0);
        assert!((trend([4, 0, 0]).surprise() + (8.0 * 4f64.ln()).sqrt()).abs() < 1e-12);
        assert_eq!(Trend::new([], &corpus, Slicing::Single.slice(2000)), None);
    }
}
