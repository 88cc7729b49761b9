//! The records of one file of documents, in any format.

use std::path::Path;

use anyhow::{Result, bail};
use textproc::read::{self, Columns, Field, Format, Layout, Reader};
use textproc::{Document, Record};

use super::header::{self, Header};
use super::{Fault, Options, Peeked, Table};

/// Opens a file of documents, recognising its format from its content.
pub fn records(path: &Path, options: &Options) -> Result<Records> {
    let input = Peeked::open(path)?;
    let name = input.name.clone();
    if input.head().trim_ascii().is_empty() && input.head().len() < 1024 {
        bail!("{name}: the file is empty");
    }
    let columns = options.columns();
    let mut header = None;
    if Format::detect(input.head()) == Format::Text && options.text_unit.is_none() {
        header = table_header(&input, &columns);
    }
    let source = if let Some(header) = header {
        let names: Vec<&str> = header.names.iter().map(String::as_str).collect();
        let layout = columns.layout(&names, header.line).map_err(|e| Fault::in_file(&name, e))?;
        Source::Table(Box::new((Table::new(input, header, true), layout)))
    } else {
        let options = read::Options { columns, text_unit: options.text_unit.unwrap_or_default() };
        let reader = Reader::with_options(input.into_reader(), options);
        Source::Reader(reader.map_err(|error| Fault::in_file(&name, error))?)
    };
    Ok(Records { name, source, skip: options.skip_bad_records, skipped: 0, first_skipped: None })
}

/// The header, if the file is a table and not plain text. A table whose columns are not known is
/// still a table, so that it is refused and not read as prose.
fn table_header(input: &Peeked, columns: &Columns) -> Option<Header> {
    let names = Field::ALL.map(|field| columns.names(field));
    let known = |header: &Header| names.iter().filter(|names| header.has(names)).count();
    let has_text = |header: &Header| {
        [Field::Title, Field::Text, Field::Body].iter().any(|&f| header.has(&names[f as usize]))
    };
    let terse = |header: &Header| header.names.iter().all(|name| name.len() < 80);
    let find = |fits: &dyn Fn(&Header) -> bool| {
        header::find(input.head(), |header| {
            header.delimiter != b' ' && terse(header) && fits(header)
        })
    };
    find(&|header| has_text(header) && known(header) > 1)
        .or_else(|| find(&|header| header.line == 1 && has_text(header)))
        .or_else(|| {
            let nearest = header::nearest(input.head(), &names.each_ref().map(Vec::as_slice))?;
            let name = input.name.to_lowercase();
            let words = nearest
                .names
                .iter()
                .all(|name| name.split(' ').count() <= 2 && !name.ends_with('.'));
            let tabular = *columns != Columns::default()
                || name.split('.').skip(1).any(|extension| matches!(extension, "csv" | "tsv"))
                || nearest.names.len() > 1
                    && nearest.line == 1
                    && (nearest.delimiter == b'\t' || words)
                || known(&nearest) > 1;
            tabular.then_some(nearest)
        })
}

/// The iterator of [`records`]. It ends after an error.
pub struct Records {
    name: String,
    source: Source,
    skip: bool,
    skipped: u64,
    first_skipped: Option<String>,
}

enum Source {
    Reader(Reader<'static>),
    Table(Box<(Table<'static>, Layout)>),
    Failed,
}

impl Records {
    /// The number of damaged records passed over so far, under `--skip-bad-records`.
    pub fn skipped(&self) -> u64 {
        self.skipped
    }

    /// What was wrong with the first of them, and where.
    pub fn first_skipped(&self) -> Option<&str> {
        self.first_skipped.as_deref()
    }

    fn read(&mut self) -> Result<Option<Record>> {
        let record = match &mut self.source {
            Source::Reader(reader) => reader.next(),
            Source::Table(source) => {
                let (table, layout) = &mut **source;
                table.next_row()?.map(|row| {
                    let cells: Vec<&str> = row.cells().collect();
                    layout.document(&cells, row.line()).map(Record::Document)
                })
            }
            Source::Failed => None,
        };
        let mut record = record.transpose().map_err(|error| Fault::in_file(&self.name, error))?;
        if let Some(Record::Document(document)) = &mut record
            && document.id.is_empty()
        {
            document.id = content_id(document);
        }
        Ok(record)
    }
}

/// An id from the text and date, so that it is the same in whichever file or row the text lies.
fn content_id(document: &Document) -> String {
    let year = document.issue_date.map_or(0, |date| date.year.into());
    format!("text-{:016x}", xxhash_rust::xxh3::xxh3_64_with_seed(document.text().as_bytes(), year))
}

impl Iterator for Records {
    type Item = Result<Record>;

    fn next(&mut self) -> Option<Self::Item> {
        loop {
            let error = match self.read() {
                Ok(record) => return record.map(Ok),
                Err(error) => error,
            };
            let skippable = Fault::is_skippable(&error);
            if self.skip && skippable {
                self.skipped += 1;
                self.first_skipped.get_or_insert_with(|| error.to_string());
                continue;
            }
            self.source = Source::Failed;
            let hint =
                if skippable { " (--skip-bad-records skips and counts such records)" } else { "" };
            return Some(Err(anyhow::anyhow!("{error:#}{hint}")));
        }
    }
}
