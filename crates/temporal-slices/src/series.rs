//! One pair's score through the years.

use serde::{Deserialize, Serialize};

use crate::Error;

/// A year of a [`Series`].
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Point {
    /// The year.
    pub year: u16,
    /// The score, if there is one. Missing is not zero.
    pub score: Option<f64>,
    /// Whether the score is an earlier year's.
    pub carried: bool,
}

/// How many of a run of years had a significant score.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Consistency {
    /// The years at or above the cutoff.
    pub significant: u32,
    /// The years with a score.
    pub years: u32,
}

impl Consistency {
    /// The share of significant years, from 0 to 100.
    pub fn percent(self) -> f64 {
        100.0 * f64::from(self.significant) / f64::from(self.years.max(1))
    }

    /// Whether the share is at least `percent`, compared in integers.
    pub fn reaches(self, percent: u32) -> bool {
        100 * u64::from(self.significant) >= u64::from(percent) * u64::from(self.years)
    }
}

/// Scores by rising year.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Series(Vec<Point>);

impl Series {
    /// A series from `(year, score)` in any order.
    pub fn new(scores: impl IntoIterator<Item = (u16, Option<f64>)>) -> Result<Self, Error> {
        let point = |(year, score)| Point { year, score, carried: false };
        let mut points: Vec<Point> = scores.into_iter().map(point).collect();
        points.sort_by_key(|point| point.year);
        if let Some(pair) = points.windows(2).find(|pair| pair[0].year == pair[1].year) {
            return Err(Error::RepeatedYear(pair[0].year));
        }
        match points.iter().find(|point| point.score.is_some_and(|score| !score.is_finite())) {
            Some(point) => Err(Error::NotFinite(point.year)),
            None => Ok(Self(points)),
        }
    }

    /// The years in order.
    pub fn points(&self) -> &[Point] {
        &self.0
    }

    /// Gives each year without a score the latest earlier one, flagged as carried.
    ///
    /// This is the paper's rule. It lets one lucky year count many times towards consistency.
    pub fn carried_forward(mut self) -> Self {
        let mut latest = None;
        for point in &mut self.0 {
            point.carried |= point.score.is_none() && latest.is_some();
            latest = point.score.or(latest);
            point.score = latest;
        }
        self
    }

    /// The series as it stood at the end of `year`.
    pub fn until(mut self, year: u16) -> Self {
        self.0.retain(|point| point.year <= year);
        self
    }

    /// The latest score up to `year`, with the year that it was measured in.
    pub fn as_of(&self, year: u16) -> Option<(u16, f64)> {
        let mut measured = self.0.iter().rev().filter(|point| point.year <= year && !point.carried);
        measured.find_map(|point| Some((point.year, point.score?)))
    }

    /// The first year with a score other than zero.
    pub fn first_signal(&self) -> Option<u16> {
        self.scores().find(|&(_, score)| score != 0.0).map(|(year, _)| year)
    }

    /// The first year with a score of at least `cutoff`.
    pub fn first_significant(&self, cutoff: f64) -> Option<u16> {
        self.scores().find(|&(_, score)| score >= cutoff).map(|(year, _)| year)
    }

    /// The share of scores at or above `cutoff`, from the first signal up to but not including the
    /// year `before` (the first co-occurrence), or to the end of the series without one.
    ///
    /// `None` when there is no signal before that year: such a pair could not have been predicted.
    pub fn consistency(&self, cutoff: f64, before: Option<u16>) -> Option<Consistency> {
        let first = self.first_signal()?;
        let judged = |&(year, _): &(u16, f64)| year >= first && before.is_none_or(|end| year < end);
        let mut tally = Consistency { significant: 0, years: 0 };
        for (_, score) in self.scores().filter(judged) {
            tally.significant += u32::from(score >= cutoff);
            tally.years += 1;
        }
        (tally.years > 0).then_some(tally)
    }

    /// Years from the first significant score to the first co-occurrence, if the score came first.
    pub fn lead_time(&self, cutoff: f64, first_cooccurrence: u16) -> Option<u16> {
        first_cooccurrence.checked_sub(self.first_significant(cutoff)?).filter(|&years| years > 0)
    }

    fn scores(&self) -> impl Iterator<Item = (u16, f64)> + '_ {
        self.0.iter().filter_map(|point| Some((point.year, point.score?)))
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    fn series(scores: &[Option<f64>]) -> Series {
        Series::new((2000..).zip(scores.iter().copied())).unwrap()
    }

    #[test]
    fn carrying_is_flagged_and_optional() {
        let measured = series(&[None, Some(2.0), None, None, Some(0.1)]);
        assert_eq!(measured.consistency(1.3, None), Some(Consistency { significant: 1, years: 2 }));
        let carried = measured.carried_forward();
        assert_eq!(carried.consistency(1.3, None), Some(Consistency { significant: 3, years: 4 }));
        let flags: Vec<bool> = carried.points().iter().map(|point| point.carried).collect();
        assert_eq!(flags, [false, false, true, true, false]);
        assert_eq!((carried.as_of(2003), carried.as_of(2000)), (Some((2001, 2.0)), None));
    }

    #[test]
    fn a_signal_in_the_year_of_cooccurrence_predicts_nothing() {
        let late = series(&[Some(0.0), Some(2.0)]);
        assert_eq!((late.consistency(1.3, Some(2001)), late.lead_time(1.3, 2001)), (None, None));
    }

    #[test]
    fn cutoffs_are_inclusive_and_exact() {
        assert_eq!(series(&[Some(1.3)]).first_significant(1.3), Some(2000));
        let share = Consistency { significant: 7, years: 10 };
        assert!(share.reaches(70) && !share.reaches(71));
    }

    #[test]
    fn bad_series_are_refused() {
        assert_eq!(Series::new([(1999, None), (1999, None)]), Err(Error::RepeatedYear(1999)));
        assert_eq!(Series::new([(1999, Some(f64::NAN))]), Err(Error::NotFinite(1999)));
    }

    proptest! {
        #[test]
        fn later_years_change_nothing_earlier(
            scores in prop::collection::vec(prop::option::of(0.0..3.0), 12),
            known in 1u16..12,
        ) {
            let early = series(&scores[..known.into()]).carried_forward();
            let whole = series(&scores).carried_forward();
            prop_assert_eq!(whole.consistency(1.3, Some(2000 + known)), early.consistency(1.3, None));
            prop_assert_eq!(whole.until(1999 + known), early);
        }
    }
}
