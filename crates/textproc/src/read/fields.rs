//! Which column or JSON key holds which part of a document.

use serde::{Deserialize, Serialize};

use super::{Layout, quoted};

/// A part of a [`Document`](crate::Document) that a column can hold.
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
        let first_id = columns[Field::Id as usize].first();
        let pmids = first_id.is_some_and(|&at| {
            ["pmid", "pubmed_id"].iter().any(|name| same_name(header[at], name))
        });
        Ok(Layout { columns, pmids })
    }
}
