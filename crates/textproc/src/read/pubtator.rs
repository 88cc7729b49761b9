//! PubTator: a title line, an abstract line, then mentions and relations.

use super::source::{Blocks, Source};
use super::spans::{self, Characters};
use super::{Parser, quoted};
use crate::{Annotation, Document, Error, Record, Relation};

/// The id, the kind (`t` or `a`) and the text of a line such as `7|t|Title`.
pub(super) fn passage(line: &str) -> Option<(&str, &str, &str)> {
    let (id, rest) = line.split_once('|')?;
    let (kind, text) = rest.split_once('|')?;
    let id = id.trim_start();
    (matches!(kind, "t" | "a") && !id.is_empty() && !id.contains('\t')).then_some((id, kind, text))
}

pub(super) struct Records<'a>(Blocks<'a>);

impl<'a> Records<'a> {
    pub(super) fn new(source: Source<'a>) -> Self {
        let is_title =
            |line: &[u8]| matches!(passage(&String::from_utf8_lossy(line)), Some((_, "t", _)));
        Self(Blocks::new(source, is_title))
    }
}

impl Parser for Records<'_> {
    fn next(&mut self) -> Result<Option<Record>, Error> {
        self.0
            .next()?
            .map(|(block, first)| document(block, first).map(Record::Document))
            .transpose()
    }
}

/// Spaces after the title count towards the offsets, unless an editor added them later.
fn document(block: &str, first: u64) -> Result<Document, Error> {
    parse(block, first, |text| text)
        .or_else(|error| parse(block, first, str::trim_end).map_err(|_| error))
}

fn parse(block: &str, first: u64, tidy: fn(&str) -> &str) -> Result<Document, Error> {
    let lines = block.lines().zip(first..);
    let mut lines = lines.filter(|(line, _)| !line.trim().is_empty()).peekable();
    let Some((id, "t", title)) = lines.next().and_then(|(line, _)| passage(line)) else {
        return Err(Error::BadRecord { line: first, cause: "expected `ID|t|title`".to_owned() });
    };
    let mut document = Document { title: tidy(title).to_owned(), ..Document::new(id) };
    if let Some((.., text)) = lines.peek().and_then(|(line, _)| passage(line)).filter(|p| p.0 == id)
    {
        tidy(text).clone_into(&mut document.abstract_text);
        lines.next();
    }
    let text = document.text();
    let characters = Characters::new(&text);
    for (row, line) in lines {
        add_row(&mut document, &characters, row)
            .map_err(|cause| Error::BadRecord { line, cause })?;
    }
    spans::check(&document.annotations, &text)
        .map_err(|cause| Error::BadRecord { line: first, cause })?;
    Ok(document)
}

fn add_row(document: &mut Document, characters: &Characters, row: &str) -> Result<(), String> {
    let fields: Vec<&str> = row.splitn(8, '\t').collect();
    if fields[0].trim() != document.id {
        return Err(format!("{} does not belong to document {}", quoted(row), document.id));
    }
    let is_number = |field: &str| field.trim().parse::<usize>().ok();
    match (fields.get(1).and_then(|field| is_number(field)), &fields[1..]) {
        (Some(start), [_, end, mention, kind, rest @ ..]) => {
            let end = is_number(end).ok_or_else(|| format!("{} is not an offset", quoted(end)))?;
            document.annotations.push(Annotation {
                span: characters.locate(start..end, mention)?,
                text: (*mention).to_owned(),
                kind: kind.trim().to_owned(),
                concept: rest.first().map_or("", |concept| concept.trim()).to_owned(),
            });
        }
        (None, [kind, first, second, ..]) => document.relations.push(Relation {
            kind: kind.trim().to_owned(),
            first: first.trim().to_owned(),
            second: second.trim().to_owned(),
        }),
        // An annotator's remark, as in the tmVar corpus.
        (None, [_, _]) => {}
        _ => return Err(format!("{} is neither a mention nor a relation", quoted(row))),
    }
    Ok(())
}
