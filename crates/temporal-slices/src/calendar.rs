//! How much text each year has.

use std::collections::BTreeMap;
use std::ops::RangeInclusive;

use serde::{Deserialize, Serialize};

use crate::{Error, Slice, Slicing};

/// An amount for each year (of tokens, say, or documents), and for what has no date.
///
/// ```
/// use temporal_slices::{Calendar, Slicing};
///
/// let tokens: Calendar = [(Some(2000), 40), (Some(2002), 70), (None, 5)].into_iter().collect();
/// let years = |slicing| tokens.slices(slicing, 50).map(|slice| slice.last).collect::<Vec<_>>();
/// assert_eq!(years(Slicing::Single), [2002]);
/// assert_eq!(tokens.size(Slicing::Cumulative.slice(2002)), 110);
/// assert_eq!(tokens.undated(), 5);
/// ```
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Calendar {
    years: BTreeMap<u16, u64>,
    undated: u64,
}

impl Calendar {
    /// Adds to a year's amount, or to the undated amount.
    pub fn add(&mut self, year: Option<u16>, amount: u64) {
        match year {
            Some(_) if amount == 0 => {}
            Some(year) => *self.years.entry(year).or_default() += amount,
            None => self.undated += amount,
        }
    }

    /// The amount that is in no slice.
    pub fn undated(&self) -> u64 {
        self.undated
    }

    /// The years with any text and their amounts, in order.
    pub fn years(&self) -> impl DoubleEndedIterator<Item = (u16, u64)> + '_ {
        self.years.iter().map(|(&year, &amount)| (year, amount))
    }

    /// From the first to the last year with text.
    pub fn span(&self) -> Result<RangeInclusive<u16>, Error> {
        let (first, last) =
            self.years().next().zip(self.years().next_back()).ok_or(Error::NoDates)?;
        Ok(first.0..=last.0)
    }

    /// The amount in a slice.
    pub fn size(&self, slice: Slice) -> u64 {
        self.years().filter(|&(year, _)| slice.contains(year)).map(|(_, amount)| amount).sum()
    }

    /// The amount in a slice, or an error that says why there is none.
    pub fn require(&self, slice: Slice) -> Result<u64, Error> {
        let (first, last) = self.span()?.into_inner();
        let size = Some(self.size(slice)).filter(|&size| size > 0);
        size.ok_or(Error::NoText { year: slice.last, first, last })
    }

    /// A slice for each year that has text of its own, if the slice holds at least `minimum`.
    pub fn slices(&self, slicing: Slicing, minimum: u64) -> impl Iterator<Item = Slice> + '_ {
        let all = self.years().map(move |(year, _)| slicing.slice(year));
        all.filter(move |&slice| self.size(slice) >= minimum)
    }
}

impl FromIterator<(Option<u16>, u64)> for Calendar {
    fn from_iter<I: IntoIterator<Item = (Option<u16>, u64)>>(amounts: I) -> Self {
        let mut calendar = Self::default();
        amounts.into_iter().for_each(|(year, amount)| calendar.add(year, amount));
        calendar
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn missing_text_names_its_cause() {
        let slice = Slicing::Single.slice(2001);
        assert_eq!(Calendar::from_iter([(None, 9)]).require(slice), Err(Error::NoDates));
        let calendar = Calendar::from_iter([(Some(2000), 1), (Some(2001), 0), (Some(2003), 1)]);
        assert_eq!(
            calendar.require(slice),
            Err(Error::NoText { year: 2001, first: 2000, last: 2003 })
        );
        assert_eq!(calendar.require(Slicing::Window(2).slice(2001)), Ok(1));
    }
}
