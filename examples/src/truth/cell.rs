//! Years, numbers and ids as tables spell them.

use anyhow::Result;
use textproc::Date;

use crate::input::Row;

/// Whether a cell stands for no value.
pub fn is_missing(cell: &str) -> bool {
    textproc::read::is_missing(cell) || matches!(cell, "\\N" | "NR" | ".")
}

pub(super) fn year(row: Row, column: Option<usize>) -> Result<Option<u16>> {
    match row.get(column) {
        text if is_missing(text) || text == "0" => Ok(None),
        text => match Date::parse(text) {
            Some(date) => Ok(Some(date.year)),
            None => Err(row.error(format!("the date {text:?} has no four-digit year"))),
        },
    }
}

pub(super) fn value(row: Row, column: Option<usize>, delimiter: u8) -> Result<Option<f64>> {
    match row.get(column) {
        text if is_missing(text) => Ok(None),
        text => number(text, delimiter)
            .map(Some)
            .map_err(|cause| row.error(format!("{text:?} {cause}"))),
    }
}

const NOT_A_NUMBER: &str = "is not a number";

/// Reads a number with a decimal point or comma, and perhaps separators of thousands.
pub(super) fn number(text: &str, delimiter: u8) -> Result<f64, &'static str> {
    let mut text = text.replace([' ', '\u{a0}', '\u{202f}', '\'', '<', '>'], "").replace('−', "-");
    let scale = if text.ends_with('%') && text.pop().is_some() { 100.0 } else { 1.0 };
    let plain = match (text.rfind(','), text.rfind('.')) {
        (None, _) if text.matches('.').count() > 1 && is_grouped(&text, '.') => {
            text.replace('.', "")
        }
        (None, _) => text,
        (Some(comma), Some(point)) if comma < point => text.replace(',', ""),
        (Some(_), Some(_)) => text.replace('.', "").replace(',', "."),
        _ if !is_grouped(&text, ',') => text.replace(',', "."),
        _ if text.matches(',').count() > 1 => text.replace(',', ""),
        // Spreadsheets write semicolons where the comma is the decimal mark.
        _ if delimiter == b';' => text.replace(',', "."),
        _ => {
            return Err(
                "could have a decimal comma or a thousands separator; write it with a point or without",
            );
        }
    };
    plain
        .parse::<f64>()
        .ok()
        .filter(|number| number.is_finite())
        .map(|n| n / scale)
        .ok_or(NOT_A_NUMBER)
}

/// Whether `mark` splits the digits into thousands.
fn is_grouped(text: &str, mark: char) -> bool {
    let mut groups = text.trim_start_matches('-').split(mark);
    let digits = |group: &str| group.bytes().all(|byte| byte.is_ascii_digit());
    groups.next().is_some_and(|first| {
        (1..=3).contains(&first.len()) && digits(first) && !first.starts_with('0')
    }) && groups.all(|group| group.len() == 3 && digits(group))
}

/// The PMID in `7`, `PMID:7` or `pubmed/7`.
pub fn pmid(text: &str) -> Option<u32> {
    whole(text.strip_prefix("PMID:").or(text.strip_prefix("pubmed/")).unwrap_or(text)).parse().ok()
}

/// An id without the `.0` that data frames add to a number, or the version of an Ensembl id.
pub(super) fn whole(id: &str) -> &str {
    match id.split_once('.') {
        Some((stem, "0")) if stem.bytes().all(|byte| byte.is_ascii_digit()) => stem,
        Some((stem, _)) if stem.starts_with("ENSG") => stem,
        _ => id,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn numbers_are_read_in_any_locale_unless_ambiguous() {
        for (text, expected) in [
            ("0,125", 0.125),
            ("1.234,5", 1234.5),
            ("1,234.5", 1234.5),
            ("5,0E-8", 5e-8),
            ("−2", -2.0),
            ("50%", 0.5),
            ("1,234,567", 1234567.0),
        ] {
            assert_eq!(number(text, b'\t'), Ok(expected), "{text}");
        }
        assert_eq!(number("1,234", b';'), Ok(1.234));
        assert!(number("1,234", b'\t').unwrap_err().contains("decimal comma"));
        assert_eq!(number("inf", b','), Err(NOT_A_NUMBER));
    }
}
