//! MEDLINE text, which PubMed saves as "PubMed format" and as `.nbib`.

use super::source::{Blocks, Source};
use super::{Parser, pmid, push_squeezed, quoted};
use crate::{Date, Document, Error, Record};

pub(super) struct Records<'a>(Blocks<'a>);

impl<'a> Records<'a> {
    pub(super) fn new(source: Source<'a>) -> Self {
        Self(Blocks::new(source, |line| line.trim_ascii_start().starts_with(b"PMID-")))
    }
}

impl Parser for Records<'_> {
    fn next(&mut self) -> Result<Option<Record>, Error> {
        let Some((block, first)) = self.0.next()? else { return Ok(None) };
        let mut fields: Vec<(&str, String)> = Vec::new();
        let mut in_unread = false;
        for (text, line) in block.trim_start().lines().zip(first..) {
            match (field(text), fields.last_mut()) {
                (Some((tag, value)), _) => {
                    in_unread = is_unread(tag);
                    if !in_unread {
                        fields.push((tag, value.trim().to_owned()));
                    }
                }
                (None, _) if in_unread && text.starts_with([' ', '\t']) => {}
                (None, Some((_, value))) if text.starts_with([' ', '\t']) => {
                    push_squeezed(value, text)
                }
                _ if text.trim().is_empty() => {}
                _ => {
                    let cause =
                        format!("{} is neither a tagged nor an indented line", quoted(text));
                    return Err(Error::BadRecord { line, cause });
                }
            }
        }
        let document = document(fields).map_err(|cause| Error::BadRecord { line: first, cause })?;
        Ok(Some(Record::Document(document)))
    }
}

/// The commonest tags that no document needs.
fn is_unread(tag: &str) -> bool {
    matches!(
        tag,
        "MH" | "FAU" | "AD" | "PHST" | "OT" | "IS" | "AID" | "LID" | "GR" | "RN" | "COIS" | "SO"
    )
}

/// The tag and value of a line such as `TI  - Title`.
fn field(line: &str) -> Option<(&str, &str)> {
    let (tag, rest) = line.split_at_checked(4)?;
    let tagged = tag.starts_with(|c: char| c.is_ascii_uppercase());
    Some((tag.trim_end(), rest.strip_prefix('-').filter(|_| tagged)?))
}

fn document(fields: Vec<(&str, String)>) -> Result<Document, String> {
    let first = |tags: &[&str]| {
        let value = |tag: &&str| fields.iter().find(|(t, value)| t == tag && !value.is_empty());
        tags.iter().find_map(value).map_or("", |(_, value)| value.as_str())
    };
    if !first(&["TY"]).is_empty() {
        return Err("this is RIS, which is not read; export as MEDLINE or CSV".to_owned());
    }
    if first(&["PMID"]).is_empty() {
        return Err("the record has no PMID line".to_owned());
    }
    let mut document = Document::new(pmid(first(&["PMID"]))?.to_string());
    document.title = first(&["TI", "TT", "BTI"]).to_owned();
    let english = matches!(first(&["OABL"]), "" | "eng");
    document.abstract_text = first(if english { &["AB", "OAB"] } else { &["AB"] }).to_owned();
    document.journal = first(&["TA", "JT", "BTI"]).to_owned();
    document.issue_date = Date::parse(first(&["CTDT", "DP"]));
    document.online_date = Date::parse(first(&["DEP"]));
    for (tag, value) in fields {
        match (tag, value.as_str()) {
            ("AU" | "CN", _) => document.authors.push(value),
            ("RIN", _) | ("PT", "Retracted Publication") => document.retracted = true,
            ("ROF", _) | ("PT", "Retraction of Publication" | "Retraction Notice") => {
                document.retraction_notice = true;
            }
            _ => {}
        }
    }
    Ok(document)
}
