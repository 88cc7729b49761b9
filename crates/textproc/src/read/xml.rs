//! Finds the records in an XML file and hands each to its dialect.

use quick_xml::escape::resolve_predefined_entity;
use quick_xml::events::{BytesRef, Event};

use super::source::Source;
use super::tree::{Element, Tree};
use super::{MAX_DEPTH, Parser, bioc, jats, pubmed, quoted, trials};
use crate::{Document, Error, Record};

/// Bounds the memory of a record made of tiny elements.
const MAX_ELEMENTS: usize = 2_000_000;

type Dialect = fn(Element) -> Result<Document, String>;

/// What an element outside any record is.
enum Role {
    Record(Dialect),
    /// A list of withdrawn PMIDs.
    Deletions,
    /// A known wrapper, which may well be empty.
    Collection,
    /// A service's error message, saved in place of its reply.
    Failure,
    Unknown,
}

fn role(name: &str) -> Role {
    match name {
        "PubmedArticle" | "PubmedBookArticle" | "MedlineCitation" | "BookDocument" => {
            Role::Record(pubmed::document)
        }
        "article" => Role::Record(jats::document),
        "document" => Role::Record(bioc::from_xml),
        "clinical_study" => Role::Record(trials::from_xml),
        "DeleteCitation" | "DeleteDocument" => Role::Deletions,
        "PubmedArticleSet" | "MedlineCitationSet" | "BookDocumentSet" | "pmc-articleset"
        | "collection" => Role::Collection,
        "ERROR" | "error" => Role::Failure,
        _ => Role::Unknown,
    }
}

/// Bulky elements that no dialect reads.
fn is_unread(name: &str) -> bool {
    matches!(
        name,
        "MeshHeadingList"
            | "ChemicalList"
            | "History"
            | "DateCompleted"
            | "DateRevised"
            | "AffiliationInfo"
            | "GrantList"
            | "KeywordList"
            | "Pagination"
            | "tex-math"
            | "mml:annotation"
            | "clinical_results"
    )
}

pub(super) struct Records<'a> {
    xml: quick_xml::Reader<Source<'a>>,
    buffer: Vec<u8>,
    tree: Tree,
    /// The depth outside records.
    depth: usize,
    root: Option<String>,
    recognised: bool,
    /// Deletions still to hand out, last first.
    deletions: Vec<Result<u32, String>>,
    line: u64,
}

impl<'a> Records<'a> {
    pub(super) fn new(source: Source<'a>) -> Self {
        Self {
            xml: quick_xml::Reader::from_reader(source),
            buffer: Vec::new(),
            tree: Tree::default(),
            depth: 0,
            root: None,
            recognised: false,
            deletions: Vec::new(),
            line: 1,
        }
    }

    fn malformed(&mut self, cause: impl std::fmt::Display) -> Error {
        let byte = self.xml.buffer_position();
        Error::Malformed {
            line: self.xml.get_mut().line(),
            cause: format!("{cause} (byte {byte})"),
        }
    }

    fn failed(&mut self, error: quick_xml::Error) -> Error {
        match error {
            quick_xml::Error::Io(cause) => Error::Io {
                line: self.xml.get_mut().line(),
                cause: std::io::Error::new(cause.kind(), cause),
            },
            other => self.malformed(other),
        }
    }

    fn check_depth(&mut self, inner: usize) -> Result<(), Error> {
        if self.depth + inner > MAX_DEPTH {
            return Err(
                self.malformed(format!("elements nest deeper than the limit of {MAX_DEPTH}"))
            );
        }
        Ok(())
    }

    /// Reads the rest of the record whose root the tree holds. The inner error spoils only it.
    fn fill_tree(&mut self) -> Result<Result<(), String>, Error> {
        let mut outcome = Ok(());
        // The depth inside an unread element.
        let mut unread = 0;
        while self.tree.depth() > 0 {
            self.buffer.clear();
            self.xml.config_mut().trim_text_start = unread > 0;
            match self.xml.read_event_into(&mut self.buffer) {
                Ok(Event::Start(tag)) => {
                    if unread > 0 || is_unread(tag.name().0) {
                        unread += 1;
                    } else {
                        self.tree.open(&tag);
                    }
                    self.check_depth(self.tree.depth() + unread)?;
                }
                Ok(Event::End(_)) if unread > 0 => unread -= 1,
                Ok(Event::End(_)) => self.tree.close(),
                Ok(Event::Eof) => return Err(self.malformed("the file ends inside a record")),
                Err(error) => return Err(self.failed(error)),
                _ if unread > 0 => {}
                Ok(Event::Text(text)) => self.tree.text.push_str(&text),
                Ok(Event::CData(text)) => self.tree.text.push_str(&text),
                Ok(Event::Empty(tag)) => {
                    self.tree.open(&tag);
                    self.tree.close();
                    if matches!(tag.name().0, "break" | "br") {
                        self.tree.text.push(' ');
                    }
                }
                Ok(Event::GeneralRef(entity)) => {
                    outcome = outcome.and_then(|()| push_entity(&mut self.tree.text, &entity));
                }
                Ok(_) => {}
            }
            if self.tree.len() > MAX_ELEMENTS {
                let cause = format!("a record has more than the limit of {MAX_ELEMENTS} elements");
                return Err(self.malformed(cause));
            }
        }
        Ok(outcome)
    }

    /// Moves into the next record, or to the end of the file.
    fn find_record(&mut self) -> Result<Option<Role>, Error> {
        loop {
            self.buffer.clear();
            let event = self.xml.read_event_into(&mut self.buffer);
            match &event {
                Ok(Event::Start(tag) | Event::Empty(tag)) => {
                    let empty = matches!(event, Ok(Event::Empty(_)));
                    self.root.get_or_insert_with(|| tag.name().0.to_owned());
                    let role = role(tag.name().0);
                    self.recognised |= !matches!(role, Role::Unknown);
                    if !matches!(role, Role::Collection | Role::Unknown) {
                        self.tree.clear();
                        self.tree.open(tag);
                        if empty {
                            self.tree.close();
                        }
                        return Ok(Some(role));
                    }
                    self.depth += usize::from(!empty);
                    self.check_depth(0)?;
                }
                Ok(Event::End(_)) => self.depth -= 1,
                Ok(Event::Eof) if self.depth > 0 || self.root.is_none() => {
                    return Err(self.malformed("the file ends before its root element does"));
                }
                Ok(Event::Eof) if !self.recognised => {
                    let root = quoted(self.root.as_deref().unwrap_or_default());
                    return Err(self.malformed(format!(
                        "XML with the root {root} is not PubMed, JATS, BioC or ClinicalTrials.gov"
                    )));
                }
                Ok(Event::Eof) => return Ok(None),
                Ok(_) => {}
                Err(error) => {
                    let error = error.clone();
                    return Err(self.failed(error));
                }
            }
        }
    }
}

impl Parser for Records<'_> {
    fn next(&mut self) -> Result<Option<Record>, Error> {
        let record = loop {
            if let Some(pmid) = self.deletions.pop() {
                break pmid.map(|pmid| Record::Deletion(pmid.to_string()));
            }
            let Some(role) = self.find_record()? else { return Ok(None) };
            self.line = self.xml.get_mut().start_record();
            if let Err(cause) = self.fill_tree()? {
                break Err(cause);
            }
            let root = self.tree.root();
            match role {
                Role::Record(dialect) => break dialect(root).map(Record::Document),
                Role::Deletions => {
                    self.deletions.extend(root.all("PMID").map(|pmid| super::pmid(pmid.text())));
                    self.deletions.reverse();
                }
                _ => {
                    break Err(format!(
                        "the file holds a service's error: {}",
                        quoted(root.text())
                    ));
                }
            }
        };
        record.map(Some).map_err(|cause| Error::BadRecord { line: self.line, cause })
    }
}

fn push_entity(text: &mut String, entity: &BytesRef) -> Result<(), String> {
    match (entity.resolve_char_ref(), resolve_predefined_entity(entity)) {
        (Ok(Some(character)), _) => text.push(character),
        (_, Some(replacement)) => text.push_str(replacement),
        _ => return Err(format!("the entity {} is unknown; DTDs are not read", quoted(entity))),
    }
    Ok(())
}
