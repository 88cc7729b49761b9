//! Documents from named fields: JSON objects, and the rows of a table.

use serde_json::Value;

use super::{Field, pmid, quoted};
use crate::{Date, Document};

/// Where each field lies in a row. Of several columns, the best that is not empty is taken.
#[derive(Clone, Debug)]
pub struct Layout {
    pub(super) columns: [Vec<usize>; Field::ALL.len()],
    /// Whether the id column says that it holds PMIDs.
    pub(super) pmids: bool,
}

impl Layout {
    /// The document in a table's row on `line`. Its id is empty if the row has none.
    pub fn document(&self, row: &[&str], line: u64) -> Result<Document, crate::Error> {
        self.build(&mut row.iter().map(|&cell| cell.into()).collect::<Vec<_>>())
            .map_err(|cause| crate::Error::BadRecord { line, cause })
    }

    pub(super) fn build(&self, row: &mut [Value]) -> Result<Document, String> {
        let has = |field: Field| !self.columns[field as usize].is_empty();
        let mut take = |field: Field| {
            let mut columns = self.columns[field as usize].iter();
            let at = columns.find(|&&at| row.get(at).is_some_and(|value| !is_absent(value)));
            at.map_or(Value::Null, |&at| row[at].take())
        };
        let mut document = Document::new(id(text(take(Field::Id))?, self.pmids)?);
        let bare = has(Field::Citation) && !has(Field::Text) && !has(Field::Body);
        document.version = text(take(Field::Version))?.parse().unwrap_or(u32::from(!bare));
        document.title = text(take(Field::Title))?;
        document.abstract_text = text(take(Field::Text))?;
        document.sections = sections(take(Field::Body))?;
        if document.id.is_empty() && document.passages().next().is_none() {
            return Err("the record has neither an id nor any text".to_owned());
        }
        document.journal = name(take(Field::Journal))?;
        if bare {
            super::citation::apply(&text(take(Field::Citation))?, &mut document);
        }
        document.issue_date = document.issue_date.or(date(take(Field::Date))?);
        document.online_date = document.online_date.or(date(take(Field::OnlineDate))?);
        document.authors = match take(Field::Authors) {
            Value::String(list) if bare => super::citation::pubmed_authors(&list),
            other => authors(other)?,
        };
        // References to anything but PubMed cannot join the citation graph.
        document.references = match take(Field::References) {
            Value::Array(items) => {
                items.into_iter().filter_map(|v| loose_pmid(&text(v).ok()?)).collect()
            }
            other => {
                let list = text(other)?;
                let items = list.split([' ', ',', ';', '|', '[', ']']).filter(|s| !s.is_empty());
                items.map(pmid).collect::<Result<_, _>>().unwrap_or_default()
            }
        };
        document.retracted = flag(take(Field::Retracted))?;
        document.retraction_notice = flag(take(Field::RetractionNotice))?;
        Ok(document)
    }
}

/// Whether a cell is empty, or holds what R, pandas, SQL or a spreadsheet writes for no value.
pub fn is_missing(cell: &str) -> bool {
    matches!(
        cell.trim(),
        "" | "-" | "NA" | "N/A" | "n/a" | "#N/A" | "NaN" | "nan" | "NULL" | "null" | "None"
    )
}

fn is_absent(value: &Value) -> bool {
    value.as_str().map_or(value.is_null(), is_missing)
}

fn text(value: Value) -> Result<String, String> {
    match value {
        Value::Null => Ok(String::new()),
        Value::String(text) if text.trim().len() == text.len() => Ok(text),
        Value::String(text) => Ok(text.trim().to_owned()),
        Value::Array(parts) => {
            Ok(parts.into_iter().map(text).collect::<Result<Vec<_>, _>>()?.join(" "))
        }
        Value::Object(_) => Err(format!("expected text, found {}", quoted(&value.to_string()))),
        scalar => Ok(scalar.to_string()),
    }
}

/// A PMID as data frames and spreadsheets write it: `7.0`, `1,234,567` or `1.234567E+06`.
fn loose_pmid(text: &str) -> Option<u32> {
    let text = text.strip_prefix("PMID:").or(text.strip_suffix(".0")).unwrap_or(text);
    if let Some((mantissa, exponent)) = text.split_once("E+") {
        let digits = mantissa.replace([',', '.'], "");
        return pmid(&digits).ok().filter(|_| exponent.parse() == Ok(digits.len() - 1));
    }
    let mut groups = text.trim().split([',', '.', ' ', '\u{a0}', '\u{202f}']);
    let first = groups.next()?;
    pmid(&groups.try_fold(first.to_owned(), |all, group| (group.len() == 3).then(|| all + group))?)
        .ok()
}

/// Refuses an id that a spreadsheet has spoilt, since different documents would come to share it.
fn id(text: String, is_pmid: bool) -> Result<String, String> {
    if let Some(number) = loose_pmid(&text).filter(|_| is_pmid || text.ends_with(".0")) {
        return Ok(number.to_string());
    }
    if text.contains("E+") && text.replace(',', ".").parse::<f64>().is_ok() {
        return Err(format!(
            "the id {} has been rounded; format its column as text",
            quoted(&text)
        ));
    }
    if text.starts_with('#') && text.ends_with(['!', '?'])
        || is_pmid && !text.bytes().all(|b| b.is_ascii_graphic())
    {
        return Err(format!("{} is not an id", quoted(&text)));
    }
    Ok(text)
}

/// A name given as text, or as an object with a `name`.
fn name(mut value: Value) -> Result<String, String> {
    text(value.get_mut("name").map(Value::take).unwrap_or(value))
}

fn date(value: Value) -> Result<Option<Date>, String> {
    match text(value)?.as_str() {
        "" | "0" | "n.d." => Ok(None),
        text => match Date::parse(text) {
            None => Err(format!("the date {} has no four-digit year", quoted(text))),
            date => Ok(date),
        },
    }
}

fn flag(value: Value) -> Result<bool, String> {
    match text(value)?.to_lowercase().as_str() {
        "" | "false" | "no" | "n" | "0" => Ok(false),
        "true" | "yes" | "y" | "1" => Ok(true),
        other => Err(format!("expected true or false, found {}", quoted(other))),
    }
}

fn authors(value: Value) -> Result<Vec<String>, String> {
    match value {
        Value::Array(names) => names.into_iter().map(name).collect(),
        other => Ok(super::citation::authors(&name(other)?)),
    }
}

fn sections(value: Value) -> Result<Vec<crate::Section>, String> {
    if value.get(0).is_some_and(Value::is_object) {
        return serde_json::from_value(value).map_err(|error| format!("in the sections: {error}"));
    }
    let paragraphs = vec![text(value)?];
    let section = crate::Section { heading: String::new(), paragraphs };
    Ok(Some(section).filter(|section| !section.paragraphs[0].is_empty()).into_iter().collect())
}
