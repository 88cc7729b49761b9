//! The one document type that every reader fills.

use std::ops::Range;

use serde::{Deserialize, Serialize};

use crate::{Date, DatePolicy};

/// One entry of an input file.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[expect(clippy::large_enum_variant, reason = "nearly every record is a document")]
pub enum Record {
    /// A document, which replaces earlier copies with its id.
    Document(Document),
    /// The id of a document that has been withdrawn from the collection.
    Deletion(String),
}

/// An article, book chapter, trial, patent or any other text. What a source lacks is left empty.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Document {
    /// The PMID where there is one, otherwise the source's own id.
    pub id: String,
    /// The version of the article: 1 unless the source says otherwise, 0 for a bare citation.
    pub version: u32,
    /// The title.
    pub title: String,
    /// The abstract, with the labels of a structured one written as `METHODS: `.
    #[serde(rename = "abstract")]
    pub abstract_text: String,
    /// The body of a full text.
    pub sections: Vec<Section>,
    /// The date of the journal issue, or a source's only date.
    pub issue_date: Option<Date>,
    /// The date of online publication.
    pub online_date: Option<Date>,
    /// Authors as PubMed writes them (`Doe JA`), or a group's name.
    pub authors: Vec<String>,
    /// The PMIDs of cited articles. Empty usually means unknown.
    pub references: Vec<u32>,
    /// The journal's abbreviation, or the book's title.
    pub journal: String,
    /// Whether the article has been retracted.
    pub retracted: bool,
    /// Whether this is the notice that retracts another article.
    pub retraction_notice: bool,
    /// The mentions marked in a PubTator or BioC file.
    pub annotations: Vec<Annotation>,
    /// The relations marked in a PubTator or BioC file.
    pub relations: Vec<Relation>,
}

/// A part of a full text's body.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Section {
    /// The heading, which may be empty.
    pub heading: String,
    /// The paragraphs and captions under it.
    pub paragraphs: Vec<String>,
}

/// A marked mention.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Annotation {
    /// Its bytes in [`Document::text`].
    pub span: Range<usize>,
    /// Its spelling in the file, which now and then differs from the text at `span`.
    pub text: String,
    /// Its type as the file spells it, such as `Gene` or `DiseaseOrPhenotypicFeature`.
    pub kind: String,
    /// Its identifier as the file spells it, which may be empty or a list such as `D1|D2`.
    pub concept: String,
}

/// A marked relation between two concepts.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Relation {
    /// Its type as the file spells it, such as `Association` or `CID`.
    pub kind: String,
    /// The first concept's identifier.
    pub first: String,
    /// The second concept's identifier.
    pub second: String,
}

impl Document {
    /// The first version of a document with this id, and nothing in it yet.
    pub fn new(id: impl Into<String>) -> Self {
        Self { id: id.into(), version: 1, ..Self::default() }
    }

    /// The id as a PMID, if it is a plain number.
    pub fn pmid(&self) -> Option<u32> {
        plain_number(&self.id)
    }

    /// The year under `policy`, or `None` for an undated document.
    pub fn year(&self, policy: DatePolicy) -> Option<u16> {
        let mut years = [self.issue_date, self.online_date].into_iter().flatten().map(|d| d.year);
        match policy {
            DatePolicy::Earliest => years.min(),
            DatePolicy::Issue => years.next(),
        }
    }

    /// Whether the text counts as evidence: it is neither retracted nor a retraction notice.
    pub fn is_evidence(&self) -> bool {
        !self.retracted && !self.retraction_notice
    }

    /// How this copy ranks against others with its id, for [`Ledger::add`](crate::Ledger::add).
    ///
    /// A higher version wins. Within a version, a copy that knows of a retraction wins, since
    /// most formats cannot say so; then a full text wins over an abstract.
    pub fn precedence(&self) -> u32 {
        (self.version.min(u32::MAX >> 2) << 2)
            | (u32::from(!self.is_evidence()) << 1)
            | u32::from(!self.sections.is_empty())
    }

    /// The title, the abstract, and the body's headings and paragraphs, joined by single spaces.
    pub fn text(&self) -> String {
        self.parts().collect::<Vec<_>>().join(" ")
    }

    /// The non-empty ranges of [`text`](Self::text) that hold the title, the abstract, and each
    /// heading and paragraph. No sentence crosses them.
    pub fn passages(&self) -> impl Iterator<Item = Range<usize>> {
        let ranges = self.parts().scan(0, |next, part| {
            let start = std::mem::replace(next, *next + part.len() + 1);
            Some(start..start + part.len())
        });
        ranges.filter(|range| !range.is_empty())
    }

    /// The sentences of `text`, which must be this document's [`text`](Self::text).
    pub fn sentences(&self, text: &str) -> impl Iterator<Item = Range<usize>> {
        self.passages().flat_map(|passage| {
            let at = passage.start;
            crate::sentences(&text[passage])
                .by_punctuation()
                .map(move |range| at + range.start..at + range.end)
        })
    }

    fn parts(&self) -> impl Iterator<Item = &str> {
        let body = self.sections.iter().flat_map(|section| {
            Some(&section.heading).filter(|h| !h.is_empty()).into_iter().chain(&section.paragraphs)
        });
        [&self.title, &self.abstract_text].into_iter().chain(body).map(String::as_str)
    }
}

/// The number that prints as exactly `id`, so that `007` and `7` stay different ids.
pub(crate) fn plain_number(id: &str) -> Option<u32> {
    id.parse().ok().filter(|_| !id.starts_with(['0', '+']))
}
