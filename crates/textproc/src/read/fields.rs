//! Documents from named fields: JSON objects, and the rows of a table.

use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::{pmid, quoted};
use crate::{Date, Document};

/// A part of a [`Document`] that a column can hold.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Field {
    /// The id.
    Id,
    /// The version.
    Version,
    /// The title.
    Title,
    /// The abstract, or a source's only text.
    Text,
    /// The body of a full text.
    Body,
    /// A year or a date.
    Date,
    /// The date of online publication.
    OnlineDate,
    /// The authors.
    Authors,
    /// The cited PMIDs.
    References,
    /// The journal.
    Journal,
    /// The citation line of PubMed's CSV export, which holds both dates.
    Citation,
    /// Whether the article is retracted.
    Retracted,
    /// Whether the record is a retraction notice.
    RetractionNotice,
}

impl Field {
    /// Every field.
    pub const ALL: [Self; 13] = [
        Self::Id,
        Self::Version,
        Self::Title,
        Self::Text,
        Self::Body,
        Self::Date,
        Self::OnlineDate,
        Self::Authors,
        Self::References,
        Self::Journal,
        Self::Citation,
        Self::Retracted,
        Self::RetractionNotice,
    ];

    fn usual_names(self) -> &'static [&'static str] {
        match self {
            Self::Id => &[
                "pmid",
                "pubmed_id",
                "entrez_uid",
                "id",
                "doc_id",
                "document_id",
                "nct_id",
                "nct_number",
                "application_id",
                "patent_id",
                "patent_number",
                "publication_number",
                "doi",
            ],
            Self::Version => &["version"],
            Self::Title => {
                &["title", "article_title", "project_title", "study_title", "patent_title"]
            }
            Self::Text => &[
                "abstract",
                "abstract_text",
                "abstract_note",
                "patent_abstract",
                "text",
                "summary",
                "brief_summary",
                "content",
                "description",
            ],
            Self::Body => &["sections", "body", "full_text"],
            Self::Date => &[
                "issue_date",
                "year",
                "publication_year",
                "pub_year",
                "date",
                "publication_date",
                "pub_date",
                "patent_date",
                "first_posted",
                "fy",
            ],
            Self::OnlineDate => &["online_date"],
            Self::Authors => &["authors", "author"],
            Self::References => &["references"],
            Self::Journal => &["journal", "journal/book", "source_title"],
            Self::Citation => &["citation", "details"],
            Self::Retracted => &["retracted"],
            Self::RetractionNotice => &["retraction_notice"],
        }
    }
}

/// Which column or JSON key holds each [`Field`]. The usual names need no setting.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Columns {
    named: Vec<(Field, String)>,
}

/// Whether two column names are the same but for case, spaces and punctuation.
pub fn same_name(a: &str, b: &str) -> bool {
    fn letters(name: &str) -> impl Iterator<Item = u8> {
        let kept = name.bytes().filter(|byte| byte.is_ascii_alphanumeric() || !byte.is_ascii());
        kept.map(|byte| byte.to_ascii_lowercase())
    }
    letters(a).eq(letters(b))
}

impl Columns {
    /// Takes `field` from the column `name` and from no other.
    #[must_use]
    pub fn name(mut self, field: Field, name: impl Into<String>) -> Self {
        self.named.retain(|(named, _)| *named != field);
        self.named.push((field, name.into()));
        self
    }

    /// The names that may hold `field`, best first.
    pub fn names(&self, field: Field) -> Vec<&str> {
        match self.named.iter().find(|(named, _)| *named == field) {
            Some((_, name)) => vec![name],
            None => field.usual_names().to_vec(),
        }
    }

    /// Matches the fields to the names in `header`, which is on `line`.
    pub fn layout(&self, header: &[&str], line: u64) -> Result<Layout, crate::Error> {
        let position = |name: &str| header.iter().position(|column| same_name(column, name));
        let missing = |what: String| {
            let found: Vec<_> = header.iter().take(30).map(|name| quoted(name)).collect();
            let cause = format!("no {what} (found: {})", found.join(", "));
            Err(crate::Error::BadRecord { line, cause })
        };
        if let Some((_, name)) = self.named.iter().find(|(_, name)| position(name).is_none()) {
            return missing(format!("column {name:?}"));
        }
        let taken =
            |field, at| self.named.iter().any(|(f, n)| *f != field && position(n) == Some(at));
        let mut columns = Field::ALL.map(|field| -> Vec<usize> {
            let named = self.named.iter().any(|(named, _)| *named == field);
            let found = self.names(field).into_iter().filter_map(position);
            found.filter(|&at| named || !taken(field, at)).collect()
        });
        // PubMed's older CSV export keeps the authors under "Description".
        if position("EntrezUID").is_some() && columns[Field::Authors as usize].is_empty() {
            columns[Field::Authors as usize].extend(position("Description"));
            columns[Field::Text as usize].retain(|&at| Some(at) != position("Description"));
        }
        if [Field::Title, Field::Text, Field::Body].iter().all(|&f| columns[f as usize].is_empty())
        {
            return missing(
                "title, abstract or text column; name the one that holds the text".into(),
            );
        }
        Ok(Layout { columns })
    }
}

/// Where each field lies in a row. Of several columns, the best that is not empty is taken.
#[derive(Clone, Debug)]
pub struct Layout {
    columns: [Vec<usize>; Field::ALL.len()],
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
        let mut document = Document::new(id(text(take(Field::Id))?)?);
        let bare = has(Field::Citation) && !has(Field::Text) && !has(Field::Body);
        document.version = text(take(Field::Version))?.parse().unwrap_or(u32::from(!bare));
        document.title = text(take(Field::Title))?;
        document.abstract_text = text(take(Field::Text))?;
        document.sections = sections(take(Field::Body))?;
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
                items.into_iter().filter_map(|v| pmid(&text(v).ok()?).ok()).collect()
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

/// Undoes what data frames do to a numeric id, and refuses one that a spreadsheet has rounded.
fn id(text: String) -> Result<String, String> {
    if text.contains("E+") && text.replace(',', ".").parse::<f64>().is_ok() {
        return Err(format!(
            "the id {} has been rounded; format its column as text",
            quoted(&text)
        ));
    }
    let number = text.strip_prefix("PMID:").or(text.strip_suffix(".0")).and_then(|n| pmid(n).ok());
    Ok(number.map_or(text, |number| number.to_string()))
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
