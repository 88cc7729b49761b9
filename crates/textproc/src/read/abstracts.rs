//! PubMed's "Abstract (text)" export: untagged paragraphs, from a citation to a `PMID:` line.

use super::source::{Source, utf8};
use super::{Parser, citation, pmid, push_squeezed, squeezed};
use crate::{Document, Error, Record};

/// How the paragraphs that are not part of the abstract begin.
const ASIDES: [&str; 24] = [
    "Author information",
    "Collaborators:",
    "Comment in",
    "Comment on",
    "Erratum in",
    "Erratum for",
    "Update in",
    "Update of",
    "Retraction in",
    "Retraction of",
    "Expression of concern",
    "Republished ",
    "Corrected and republished",
    "Retracted and republished",
    "Summary for patients in",
    "Original report in",
    "Dataset ",
    "[Article in ",
    "Publisher:",
    "Plain Language Summary",
    "DOI:",
    "PMCID:",
    "PMID:",
    "Conflict of interest statement",
];

/// Words that mark a short paragraph as a copyright line.
const NOTICES: [&str; 10] = [
    "©",
    "copyright",
    "(c) ",
    "published by",
    "creative commons",
    "rights reserved",
    "verlag",
    "thieme",
    "the author(s)",
    "cc by",
];

pub(super) struct Records<'a> {
    source: Source<'a>,
    block: Vec<u8>,
}

impl<'a> Records<'a> {
    pub(super) fn new(source: Source<'a>) -> Self {
        Self { source, block: Vec::new() }
    }
}

impl Parser for Records<'_> {
    fn next(&mut self) -> Result<Option<Record>, Error> {
        let Some(first) = self.source.first_line(&mut self.block)? else { return Ok(None) };
        let mut start = 0;
        while !is_pmid_line(&String::from_utf8_lossy(&self.block[start..])) {
            start = self.block.len();
            if !self.source.append_line(&mut self.block)? {
                break;
            }
        }
        let mut paragraphs = vec![String::new()];
        let block = utf8(&self.block, first)?;
        for line in block.lines() {
            match paragraphs.last_mut() {
                Some(last) if !line.trim().is_empty() => push_squeezed(last, line),
                _ => paragraphs.push(String::new()),
            }
        }
        paragraphs.retain(|paragraph| !paragraph.is_empty());
        // A conflict of interest statement follows the PMID, so it opens the next block.
        let trailing =
            paragraphs.first().is_some_and(|first| first.starts_with("Conflict of interest"));
        let cited = paragraphs.iter().position(|p| is_citation(p)).filter(|_| trailing);
        let bad = |cause: String| Error::BadRecord { line: first, cause };
        let Some(last) = block.lines().next_back().filter(|line| is_pmid_line(line)) else {
            if trailing && cited.is_none() {
                return Ok(None);
            }
            return Err(bad("the file ends before this record's PMID line".to_owned()));
        };
        let id = pmid(last.split_whitespace().nth(1).unwrap_or_default()).map_err(bad)?;
        let paragraphs = &paragraphs[cited.unwrap_or(usize::from(trailing))..];
        Ok(Some(Record::Document(document(id, paragraphs))))
    }
}

/// Whether this is `PMID: 7` or `PMID: 7 [Indexed for MEDLINE]`, and not a wrapped line of prose.
pub(super) fn is_pmid_line(line: &str) -> bool {
    line.strip_prefix("PMID: ").is_some_and(|rest| {
        let rest = rest.trim_start_matches(|c: char| c.is_ascii_digit()).trim();
        rest.is_empty() || rest.starts_with('[') || rest.starts_with("PMCID")
    })
}

/// The text after a record's number.
fn after_number(paragraph: &str) -> Option<&str> {
    let (number, rest) = paragraph.split_once(['.', ':'])?;
    number.parse::<u32>().ok().and(rest.strip_prefix(' '))
}

fn is_citation(paragraph: &str) -> bool {
    after_number(paragraph).is_some()
}

fn document(id: u32, paragraphs: &[String]) -> Document {
    let mut document = Document::new(id.to_string());
    for paragraph in paragraphs {
        document.retracted |= paragraph.starts_with("Retraction in") || is_banner(paragraph);
        document.retraction_notice |=
            paragraph.starts_with("Retraction of ") && paragraph.contains(';');
    }
    let paragraphs = paragraphs.iter().filter(|paragraph| !is_banner(paragraph));
    let mut paragraphs = paragraphs.map(String::as_str).peekable();
    let is_aside = |text: &&str| ASIDES.iter().any(|start| text.starts_with(start));
    let citation = paragraphs.next().unwrap_or_default();
    let citation = after_number(citation).unwrap_or(citation);
    if paragraphs.clone().nth(1).is_some_and(|third| third.starts_with("In: ")) {
        // A book chapter: title, authors, then the book and its date.
        document.title = citation.to_owned();
        document.authors = authors(paragraphs.next().unwrap_or_default());
        let book = paragraphs.next().unwrap_or_default();
        document.issue_date = book.rsplit(". ").find_map(crate::Date::parse);
    } else {
        citation::apply(citation, &mut document);
        document.title =
            paragraphs.next_if(|next| !next.starts_with("PMID:")).unwrap_or_default().to_owned();
        paragraphs.next_if(|next| next.starts_with("[Article in "));
        let listed =
            paragraphs.next_if(|next| !is_aside(next) && (is_authors(next) || next.len() < 150));
        document.authors =
            listed.filter(|list| !list.starts_with("[No authors")).map(authors).unwrap_or_default();
    }
    for paragraph in paragraphs.filter(|paragraph| !is_aside(paragraph)) {
        let lower = paragraph.to_lowercase();
        let short = lower.len() < 400 && NOTICES.iter().any(|notice| lower.contains(notice));
        if !(short || lower.starts_with('©') || lower.starts_with("copyright ©")) {
            push_squeezed(&mut document.abstract_text, paragraph);
        }
    }
    document
}

fn is_banner(paragraph: &str) -> bool {
    paragraph.trim_end_matches('.') == "RETRACTED ARTICLE"
}

/// Whether the paragraph opens with a name such as `van Roe JA(1)`.
fn is_authors(paragraph: &str) -> bool {
    let name = paragraph.split([',', ';', '(', '.']).next().unwrap_or_default();
    let name = name.trim_end_matches(" Jr").trim_end_matches(" 2nd").trim_end_matches(" 3rd");
    name.rsplit_once(' ').is_some_and(|(surname, initials)| {
        surname.split(' ').count() <= 4
            && (1..=4).contains(&initials.chars().count())
            && initials.chars().all(char::is_uppercase)
    })
}

fn authors(list: &str) -> Vec<String> {
    // Affiliations are marked `(1)`, and equal contributions `(#)`.
    let mut parts = list.split('(');
    let mut plain = parts.next().unwrap_or_default().to_owned();
    for part in parts {
        match part.split_once(')') {
            Some((mark, rest)) if mark == "#" || mark.parse::<u32>().is_ok() => {
                plain.push_str(rest)
            }
            _ => plain.extend(["(", part]),
        }
    }
    citation::pubmed_authors(&squeezed(&plain))
}
