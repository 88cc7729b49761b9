//! A URL's parameters: read with a cause for every refusal, and written back into links.

use std::fmt::Display;
use std::ops::RangeInclusive;
use std::str::FromStr;

use anyhow::{Result, bail, ensure};
use clap::ValueEnum;
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};

use crate::query::BadQuery;

/// The most characters of a name or value.
const LONGEST: usize = 200;
/// What is escaped in a path. An id's colon is not, so that it can be read.
const IN_PATH: &AsciiSet = &NON_ALPHANUMERIC.remove(b':').remove(b'-').remove(b'_').remove(b'.');

/// The text, unless it is too long.
pub(super) fn short<'a>(what: &str, text: &'a str) -> Result<&'a str> {
    let cause = || BadQuery(format!("{what} may have at most {LONGEST} characters"));
    ensure!(text.chars().count() <= LONGEST, cause());
    Ok(text)
}

/// The name of a choice, as the command line spells it.
pub(super) fn name_of(choice: &impl ValueEnum) -> String {
    choice.to_possible_value().map_or(String::new(), |it| it.get_name().to_owned())
}

/// The parameters that have a value.
#[derive(Clone, Default)]
pub(super) struct Params(Vec<(&'static str, String)>);

impl Params {
    /// A misspelt name is refused: ignoring it would answer another question than was asked.
    pub(super) fn parse(query: &str, known: &[&'static str]) -> Result<Self> {
        let mut params = Self::default();
        for (name, value) in form_urlencoded::parse(query.as_bytes()) {
            let name = short("a parameter's name", &name)?;
            let Some(&name) = known.iter().find(|&&it| it == name) else {
                let known = if known.is_empty() { "none".to_owned() } else { known.join(", ") };
                bail!(BadQuery(format!("there is no parameter {name:?} here (known: {known})")));
            };
            ensure!(params.text(name).is_none(), BadQuery(format!("{name} is given twice")));
            params = params.with(name, short(name, value.trim())?);
        }
        Ok(params)
    }

    pub(super) fn text(&self, name: &str) -> Option<&str> {
        self.0.iter().find(|it| it.0 == name).map(|it| it.1.as_str())
    }

    pub(super) fn number<T>(&self, name: &str, range: RangeInclusive<T>) -> Result<Option<T>>
    where
        T: FromStr + PartialOrd + Display,
    {
        let expected = format!("a whole number from {} to {}", range.start(), range.end());
        self.read(name, &expected, |text| text.parse().ok().filter(|it| range.contains(it)))
    }

    pub(super) fn flag(&self, name: &str) -> Result<bool> {
        let parse = |text: &str| match text.to_ascii_lowercase().as_str() {
            "true" | "1" => Some(true),
            "false" | "0" => Some(false),
            _ => None,
        };
        Ok(self.read(name, "true or false", parse)?.unwrap_or(false))
    }

    pub(super) fn choice<T: ValueEnum>(&self, name: &str) -> Result<Option<T>> {
        let names: Vec<_> = T::value_variants().iter().map(name_of).collect();
        let expected = format!("one of {}", names.join(", "));
        self.read(name, &expected, |text| T::from_str(text, true).ok())
    }

    fn read<T>(
        &self,
        name: &str,
        expected: &str,
        parse: impl Fn(&str) -> Option<T>,
    ) -> Result<Option<T>> {
        let refuse = |text| BadQuery(format!("{name} must be {expected}, not {text:?}"));
        Ok(self.text(name).map(|text| parse(text).ok_or_else(|| refuse(text))).transpose()?)
    }

    /// These parameters with one set, or removed if the value is empty.
    pub(super) fn with(&self, name: &'static str, value: impl ToString) -> Self {
        let others = self.0.iter().filter(|it| it.0 != name).cloned();
        Self(others.chain([(name, value.to_string())]).filter(|it| !it.1.is_empty()).collect())
    }

    /// Only the year and the corpus, which carry over from page to page.
    pub(super) fn scope(&self) -> Self {
        Self(self.0.iter().filter(|it| ["as_of", "corpus"].contains(&it.0)).cloned().collect())
    }

    /// The URL of a path with these parameters.
    pub(super) fn at(&self, path: &[&str]) -> String {
        let path = path.iter().map(|part| format!("/{}", utf8_percent_encode(part, IN_PATH)));
        let mut url: String = path.collect();
        if !self.0.is_empty() {
            url.push('?');
            url += &form_urlencoded::Serializer::new(String::new()).extend_pairs(&self.0).finish();
        }
        url
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_link_keeps_names_and_values_whole() {
        let params = Params::parse("q=a%26b+c&as_of=", &["q", "as_of"]).unwrap();
        assert_eq!(params.at(&["gene", "X:1/2?#"]), "/gene/X:1%2F2%3F%23?q=a%26b+c");
    }
}
