//! Which years' text a year's model sees.

use std::fmt;
use std::ops::RangeInclusive;

use serde::{Deserialize, Serialize};

/// How far back a year's slice reaches. None reaches forward.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Slicing {
    /// That year alone, as Park et al. train their embeddings.
    #[default]
    Single,
    /// Everything up to that year, as they count for the Local Score.
    Cumulative,
    /// So many years, ending with that year. It always holds that year itself.
    Window(u16),
}

impl Slicing {
    /// The slice that ends with `year`.
    ///
    /// ```
    /// use temporal_slices::Slicing;
    ///
    /// assert_eq!(Slicing::Window(3).slice(2001).years(), 1999..=2001);
    /// assert_eq!(Slicing::Cumulative.slice(2001).to_string(), "up to 2001");
    /// assert!(!Slicing::Single.slice(2001).contains(2000));
    /// ```
    pub fn slice(self, year: u16) -> Slice {
        let first = match self {
            Self::Single => year,
            Self::Cumulative => 0,
            Self::Window(years) => year.saturating_sub(years.saturating_sub(1)),
        };
        Slice { first, last: year }
    }
}

/// A run of years. An undated document is in no slice.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Slice {
    /// The first year; 0 for a cumulative slice.
    pub first: u16,
    /// The last year, which the slice is known by.
    pub last: u16,
}

impl Slice {
    /// The years in the slice.
    pub fn years(self) -> RangeInclusive<u16> {
        self.first..=self.last
    }

    /// Whether a document of this year, or of none, is in the slice.
    pub fn contains(self, year: impl Into<Option<u16>>) -> bool {
        year.into().is_some_and(|year| self.years().contains(&year))
    }
}

impl fmt::Display for Slice {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match *self {
            Self { first, last } if first == last => write!(f, "{last}"),
            Self { first: 0, last } => write!(f, "up to {last}"),
            Self { first, last } => write!(f, "{first}-{last}"),
        }
    }
}
