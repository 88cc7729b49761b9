//! Publication dates, which often stop at the year or the month.

use std::fmt;

use serde::{Deserialize, Serialize};

const MONTHS: [&str; 12] =
    ["jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec"];

/// A date, as precise as its source.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Date {
    /// The year.
    pub year: u16,
    /// The month, from 1.
    pub month: Option<u8>,
    /// The day of the month, from 1.
    pub day: Option<u8>,
}

/// Which of an article's dates gives its year.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum DatePolicy {
    /// The earlier of the online and issue dates: when the text could first be read.
    #[default]
    Earliest,
    /// The issue date, or the online date where there is none.
    Issue,
}

impl Date {
    /// Reads the first date in `text`, which must have a four-digit year from 1500 to 2199.
    ///
    /// Where day and month could be swapped, as in `01/02/2024`, only the year is kept.
    ///
    /// ```
    /// # use textproc::Date;
    /// let parse = |text| Date::parse(text).map(|date| date.to_string());
    /// assert_eq!(parse("1993 Dec-1994 Feb").unwrap(), "1993-12");
    /// assert_eq!(parse("July 10, 2007").unwrap(), "2007-07-10");
    /// assert_eq!(parse("23-Jul-2014").unwrap(), "2014-07-23");
    /// assert_eq!(parse("20120230").unwrap(), "2012-02");
    /// assert_eq!(parse("01/02/2024").unwrap(), "2024");
    /// assert_eq!(parse("01/02/24"), None);
    /// ```
    pub fn parse(text: &str) -> Option<Self> {
        let parts: Vec<&str> =
            text.split(|c: char| !c.is_ascii_alphanumeric()).filter(|s| !s.is_empty()).collect();
        let (at, year) = parts.iter().enumerate().find_map(|(at, part)| {
            let digits = part.bytes().take_while(u8::is_ascii_digit).count();
            let year = part.get(..4).filter(|_| digits == 4 || digits == 8 && parts.len() == 1)?;
            Some((at, year.parse().ok().filter(|year| (1500..2200).contains(year))?))
        })?;
        let (month, day) = match parts[..] {
            [packed] => (packed.get(4..6).and_then(number), packed.get(6..8).and_then(number)),
            [_, month, ref rest @ ..] if at == 0 => {
                (month_name(month).or(number(month)), rest.first().and_then(|day| number(day)))
            }
            _ => {
                let before = &parts[at.saturating_sub(2)..at];
                let month = before.iter().find_map(|part| month_name(part));
                (month, before.iter().find_map(|part| number(part)))
            }
        };
        let month = month.filter(|month| (1..=12).contains(month));
        let day = day.filter(|&day| month.is_some_and(|m| (1..=days(year, m)).contains(&day)));
        Some(Self { year, month, day })
    }
}

/// The one or two digits that open `part`, which in a timestamp a `T` may follow.
fn number(part: &str) -> Option<u8> {
    part.split('T').next().filter(|digits| digits.len() <= 2)?.parse().ok()
}

fn month_name(part: &str) -> Option<u8> {
    let stem = part.get(..3)?;
    MONTHS.iter().zip(1..).find(|(name, _)| name.eq_ignore_ascii_case(stem)).map(|(_, n)| n)
}

fn days(year: u16, month: u8) -> u8 {
    let leap = year.is_multiple_of(4) && (!year.is_multiple_of(100) || year.is_multiple_of(400));
    match month {
        2 => 28 + u8::from(leap),
        4 | 6 | 9 | 11 => 30,
        _ => 31,
    }
}

impl From<u16> for Date {
    fn from(year: u16) -> Self {
        Self { year, month: None, day: None }
    }
}

impl fmt::Display for Date {
    /// ISO 8601, as far as the date is known.
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}", self.year)?;
        [self.month, self.day].into_iter().map_while(|n| n).try_for_each(|n| write!(f, "-{n:02}"))
    }
}
