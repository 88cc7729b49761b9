//! The one reader for delimited tables, however they were saved.

use std::fmt::Display;
use std::io::{self, Read};
use std::path::Path;

use anyhow::{Result, anyhow};
use textproc::read::MAX_RECORD_BYTES;

use super::header::{self, Header};
use super::lines::LineFeeds;
use super::{Fault, Peeked, Row};

/// Opens a table. Each of `wanted` lists the names that one required column may have.
///
/// Names match whatever their case, spaces and punctuation. The header may follow a title or sit
/// in a `#` comment, and it decides the delimiter: tab, comma, semicolon, bar or spaces.
pub fn table(path: &Path, wanted: &[&[&str]]) -> Result<Table<'static>> {
    Peeked::open(path)?.table(wanted)
}

/// Like [`table`], for text that is already open. Messages call it `name`.
pub fn table_from<'a>(
    input: impl Read + Send + 'a,
    name: impl Display,
    wanted: &[&[&str]],
) -> Result<Table<'a>> {
    Peeked::new(LineFeeds::new(input), name.to_string())?.table(wanted)
}

impl<'a> Peeked<'a> {
    /// Whether [`table`](Self::table) would find these columns.
    pub fn has_columns(&self, wanted: &[&[&str]]) -> bool {
        self.header(wanted).is_some()
    }

    /// Reads the file as [`table`] does.
    pub fn table(self, wanted: &[&[&str]]) -> Result<Table<'a>> {
        if let Some(header) = self.header(wanted) {
            return Ok(Table::new(self, header, true));
        }
        let nearest = header::nearest(self.head(), wanted);
        let nearest = nearest.ok_or_else(|| anyhow!("{}: the file is empty", self.name))?;
        let names = wanted.iter().find(|names| !nearest.has(names)).copied().unwrap_or_default();
        Err(no_column(&self.name, nearest.line, names, &nearest.names))
    }

    /// Reads a file with no header line and no quoting, whose first columns are `names`.
    pub fn bare_table(self, delimiter: u8, names: &[&str]) -> Table<'a> {
        let names = names.iter().map(|&name| name.to_owned()).collect();
        Table::new(self, Header { names, delimiter, line: 0, end: 0 }, false)
    }

    fn header(&self, wanted: &[&[&str]]) -> Option<Header> {
        // Split at spaces, any prose may hold one wanted word.
        let plausible = |header: &Header| {
            header.delimiter != b' ' || wanted.len() > 1 && header.names.len() <= wanted.len() + 3
        };
        header::find(self.head(), |header| {
            plausible(header) && wanted.iter().all(|names| header.has(names))
        })
    }
}

fn no_column(file: &str, line: u64, names: &[&str], found: &[String]) -> anyhow::Error {
    let names: Vec<_> = names.iter().take(4).map(|name| format!("{name:?}")).collect();
    let found: String = found.join(", ").chars().take(400).collect();
    let cause = format!("no column {} (found: {found})", names.join(" or "));
    Fault { file: file.to_owned(), line, cause, skippable: false }.into()
}

/// A table being read, a row at a time. Blank rows, comments and repeated headers are passed over.
pub struct Table<'a> {
    name: String,
    header: Header,
    reader: csv::Reader<Bounded<'a>>,
    cells: csv::StringRecord,
    strays: bool,
}

/// The input, with a final line feed and a limit on the bytes of one row.
struct Bounded<'a> {
    input: Box<dyn Read + Send + 'a>,
    row_bytes: usize,
    ended: bool,
}

impl Read for Bounded<'_> {
    fn read(&mut self, out: &mut [u8]) -> io::Result<usize> {
        let length = self.input.read(out)?;
        self.row_bytes += length;
        self.ended = length == 0;
        if self.row_bytes > MAX_ROW_BYTES {
            let limit = MAX_ROW_BYTES >> 20;
            return Err(io::Error::other(format!("a row is over the limit of {limit} MiB")));
        }
        Ok(length)
    }
}

/// Less than other records get, since the parser keeps eight bytes for each cell, however empty.
const MAX_ROW_BYTES: usize = MAX_RECORD_BYTES / 4;

impl<'a> Table<'a> {
    pub(super) fn new(input: Peeked<'a>, header: Header, quoting: bool) -> Self {
        let name = input.name.clone();
        let input = Box::new(input.reader_from(header.end).chain(&b"\n"[..]));
        Self::over(name, header, Bounded { input, row_bytes: 0, ended: false }, quoting)
    }

    fn over(name: String, header: Header, input: Bounded<'a>, quoting: bool) -> Self {
        let reader = csv::ReaderBuilder::new()
            .delimiter(header.delimiter)
            .quoting(quoting)
            .has_headers(false)
            .flexible(true)
            .buffer_capacity(64 << 10)
            .from_reader(input);
        Self { name, header, reader, cells: csv::StringRecord::new(), strays: false }
    }

    /// For a publisher who writes quotes as plain text, unpaired: a quote then never joins cells
    /// or lines of a tab-separated file, and is dropped only as a pair around a whole cell. Other
    /// delimiters come from a spreadsheet, which quotes properly. Call it before the first row.
    #[must_use]
    pub fn with_stray_quotes(self) -> Self {
        if self.delimiter() != b'\t' {
            return self;
        }
        Self { strays: true, ..Self::over(self.name, self.header, self.reader.into_inner(), false) }
    }

    /// The file's name, as messages show it.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// The columns' names.
    pub fn header(&self) -> &[String] {
        &self.header.names
    }

    /// The delimiter. A semicolon suggests that numbers have decimal commas.
    pub fn delimiter(&self) -> u8 {
        self.header.delimiter
    }

    /// The column with the first of `names` that the table has.
    pub fn column(&self, names: &[&str]) -> Option<usize> {
        header::position(self.header(), names)
    }

    /// Like [`column`](Self::column), with an error that lists the columns there are.
    pub fn require(&self, names: &[&str]) -> Result<usize> {
        self.column(names)
            .ok_or_else(|| no_column(&self.name, self.header.line, names, self.header()))
    }

    /// The next row. After an error that [`Fault::is_skippable`], the one after it can be read.
    pub fn next_row(&mut self) -> Result<Option<Row<'_>>> {
        loop {
            self.reader.get_mut().row_bytes = 0;
            let first_line = self.header.line + self.reader.position().line();
            let read = self.reader.read_record(&mut self.cells);
            let last_line = self.header.line + self.reader.position().line() - 1;
            let fault = |line, cause: &str, skippable| {
                Err(Fault { file: self.name.clone(), line, cause: cause.to_owned(), skippable }
                    .into())
            };
            match read {
                Ok(false) => return Ok(None),
                Ok(true) => {}
                Err(error) if error.is_io_error() => {
                    return fault(first_line, &error.to_string(), false);
                }
                Err(_) => {
                    return fault(last_line, "the text is not UTF-8; save the file as UTF-8", true);
                }
            }
            let mut line = last_line;
            if last_line != first_line || self.reader.get_ref().ended {
                let text = self.cells.as_slice();
                line -= text.matches('\n').count() as u64;
                // Every proper row ends at a line feed, so only an open quote reaches the end.
                if self.reader.get_ref().ended {
                    return fault(line + 1, "a quote is never closed", false);
                }
                if self.cells.iter().any(|cell| self.holds_rows(cell)) {
                    return fault(
                        line,
                        "a quote is not closed, and takes in the rows below",
                        false,
                    );
                }
            }
            if self.header.delimiter == b' ' {
                self.cells = self.cells.iter().filter(|cell| !cell.is_empty()).collect();
            }
            if self.strays && self.cells.as_slice().contains('"') {
                let open = self
                    .cells
                    .iter()
                    .next_back()
                    .is_some_and(|c| c.starts_with('"') && c.matches('"').count() == 1);
                if open && self.cells.len() < self.header.names.len() {
                    return fault(
                        line,
                        "a cell runs on to the next line, which this format does not allow",
                        false,
                    );
                }
                self.cells = self.cells.iter().map(unquoted).collect();
            }
            if !self.is_data() {
                continue;
            }
            let width = self.header.names.len();
            if self.header.line > 0
                && self.cells.len() > width
                && self.cells.iter().skip(width).any(|cell| !cell.trim().is_empty())
            {
                let (cells, delimiter) = (self.cells.len(), self.header.delimiter as char);
                let cause = format!(
                    "{cells} cells under {width} columns; put quotes around a cell that holds {delimiter:?}"
                );
                return fault(line, &cause, true);
            }
            return Ok(Some(Row { file: &self.name, cells: &self.cells, line }));
        }
    }

    /// Whether the lines of a quoted cell are shaped like rows. Prose has commas of its own, but
    /// with a space after each.
    fn holds_rows(&self, cell: &str) -> bool {
        let delimiter = self.header.delimiter as char;
        let is_row = |line: &str| {
            let tight = line
                .split(delimiter)
                .skip(1)
                .filter(|rest| !rest.starts_with(' ') && !rest.is_empty());
            line.matches(delimiter).count() + 1 >= self.header.names.len() && tight.count() > 0
        };
        let mut below = cell.split('\n').skip(1).peekable();
        below.peek().is_some() && {
            let (rows, others): (Vec<_>, Vec<_>) = below.partition(|line| is_row(line));
            // The line that closes the quote is cut short at it.
            !rows.is_empty() && others.len() <= 1 && (delimiter == '\t' || rows.len() > 1)
        }
    }

    fn is_data(&self) -> bool {
        let first = self.cells.get(0).unwrap_or_default();
        if first.starts_with(|c: char| c.is_ascii_digit()) {
            return true;
        }
        let rest_blank = || self.cells.iter().skip(1).all(|cell| cell.trim().is_empty());
        let comment = first.starts_with("```")
            || first == "#"
            || first.starts_with("# ")
            || first.starts_with('#') && rest_blank();
        let names = self.header.names.iter().map(String::as_str);
        let cells = self.cells.iter().map(|cell| cell.trim_start_matches(['\u{feff}', '#']).trim());
        !(comment || first.trim().is_empty() && rest_blank() || cells.eq(names))
    }
}

/// A cell without the quotes that a spreadsheet put around it.
fn unquoted(cell: &str) -> String {
    match cell.strip_prefix('"').and_then(|rest| rest.strip_suffix('"')) {
        Some(inner) if !inner.replace("\"\"", "").contains('"') => inner.replace("\"\"", "\""),
        _ => cell.to_owned(),
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    fn rows(text: &str) -> Result<Vec<(u64, String, String)>> {
        let mut table = table_from(text.as_bytes(), "t", &[&["gene"], &["disease"]])?;
        let (gene, disease) = (table.require(&["gene"])?, table.require(&["disease"])?);
        let mut rows = Vec::new();
        while let Some(row) = table.next_row()? {
            rows.push((row.line(), row.get(gene).to_owned(), row.get(disease).to_owned()));
        }
        Ok(rows)
    }

    #[test]
    fn tables_as_people_save_them_give_the_same_row_and_its_true_line() {
        for (text, line) in [
            ("gene\tdisease\nAB1\tgout", 2),
            ("Gene disease pairs\r\n\r\nGENE;Disease;\r\n;;\r\n\r\n AB1 ;\"gout\";\r\n", 6),
            ("# Fields:\r# gene\tdisease\r#\rAB1\tgout\r# the end, at last\r", 4),
            ("note,disease,gene\n\n\"two\nlines\",gout,AB1\nnote,disease,gene\n", 3),
            ("gene   disease\nAB1    gout\n", 2),
        ] {
            assert_eq!(rows(text).unwrap(), [(line, "AB1".into(), "gout".into())], "{text:?}");
        }
    }

    #[test]
    fn damage_is_named_with_its_line() {
        for (text, message) in [
            ("", "t: the file is empty"),
            ("Title\ngene,name\n", "t:2: no column \"disease\" (found: gene, name)"),
            ("gene,disease\nA,gout, early\n", "t:2: 3 cells under 2 columns"),
            ("gene,disease\nA,x\nB,\"y\nC,z\n", "t:3: a quote is never closed"),
            ("gene\tdisease\nA\t\"x\nB\ty\nC\t\"z\"\n", "t:2: a quote is not closed"),
        ] {
            let error = rows(text).unwrap_err().to_string();
            assert!(error.starts_with(message), "{error}");
        }
    }

    proptest! {
        #[test]
        fn what_the_csv_crate_writes_comes_back(
            cells in prop::collection::vec(("[A-Z][A-Z,;\" ]{0,5}é", "[x-z][,;|\t\"]?\n?[x-z]"), 0..5),
            delimiter in prop::sample::select(&b"\t,;|"[..]),
        ) {
            let mut writer = csv::WriterBuilder::new().delimiter(delimiter).from_writer(Vec::new());
            writer.write_record(["gene", "disease"])?;
            cells.iter().try_for_each(|row| writer.serialize(row))?;
            let read = rows(&String::from_utf8(writer.into_inner()?)?).unwrap();
            prop_assert_eq!(read.into_iter().map(|(_, a, b)| (a, b)).collect::<Vec<_>>(), cells);
        }
    }
}
