//! Rows of results, written as an aligned table, TSV, CSV or JSON.

use std::borrow::Cow;
use std::io::{self, BufWriter, Write};

use serde::Serialize;
use serde::ser::SerializeMap;

/// The values of `--format`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, clap::ValueEnum)]
pub enum Format {
    /// Aligned columns, rounded for reading.
    #[default]
    Table,
    /// Tab-separated, with a header; a missing value is empty.
    Tsv,
    /// An array of objects; a missing value is null.
    Json,
}

/// One value of a row.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[serde(untagged)]
pub enum Cell {
    /// A value that the data cannot support.
    Missing,
    /// A count, rank or year.
    Integer(i64),
    /// A finite score.
    Number(f64),
    /// Any text.
    Text(String),
}

macro_rules! integer_cells {
    ($($type:ty),*) => {$(
        impl From<$type> for Cell {
            fn from(value: $type) -> Self {
                i64::try_from(value).map_or(Self::Number(value as f64), Self::Integer)
            }
        }
    )*};
}
integer_cells!(i16, u16, i32, u32, u64, usize);

impl From<f64> for Cell {
    fn from(value: f64) -> Self {
        // Adding zero turns -0 into 0.
        if value.is_finite() { Self::Number(value + 0.0) } else { Self::Missing }
    }
}

impl From<f32> for Cell {
    /// Goes through the shortest decimal form, so that 0.1 is not shown as 0.10000000149.
    fn from(value: f32) -> Self {
        value.to_string().parse::<f64>().ok().into()
    }
}

impl From<String> for Cell {
    fn from(value: String) -> Self {
        Self::Text(value)
    }
}

impl From<&str> for Cell {
    fn from(value: &str) -> Self {
        Self::Text(value.to_owned())
    }
}

impl<T: Into<Cell>> From<Option<T>> for Cell {
    fn from(value: Option<T>) -> Self {
        value.map_or(Self::Missing, Into::into)
    }
}

impl Cell {
    /// The value for reading: rounded, and on one line.
    pub fn rounded(&self) -> String {
        match self {
            Self::Missing => "-".to_owned(),
            Self::Integer(value) => value.to_string(),
            Self::Number(value) if *value != 0.0 && value.abs() < 1e-3 => format!("{value:.2e}"),
            Self::Number(value) => format!("{value:.3}"),
            Self::Text(text) => one_line(text).into_owned(),
        }
    }

    /// The value in full. Text that a spreadsheet would run as a formula gains an apostrophe.
    fn field(&self) -> String {
        match self {
            Self::Missing => String::new(),
            Self::Integer(value) => value.to_string(),
            Self::Number(value) => value.to_string(),
            Self::Text(text) if text.trim_start().starts_with(['=', '+', '-', '@']) => {
                format!("'{}", one_line(text))
            }
            Self::Text(text) => one_line(text).into_owned(),
        }
    }
}

/// Replaces tabs, line ends and terminal escapes with spaces.
pub fn one_line(text: &str) -> Cow<'_, str> {
    if text.contains(char::is_control) {
        text.replace(char::is_control, " ").into()
    } else {
        text.into()
    }
}

/// Named columns and their rows. It serialises as an array of objects.
#[derive(Clone, Debug, Default)]
pub struct Table {
    columns: Vec<String>,
    rows: Vec<Vec<Cell>>,
}

impl Table {
    /// An empty table with these columns.
    pub fn new(columns: impl IntoIterator<Item = impl Into<String>>) -> Self {
        Self { columns: columns.into_iter().map(Into::into).collect(), rows: Vec::new() }
    }

    /// Adds a row, which must have one cell a column.
    pub fn push(&mut self, row: impl Into<Vec<Cell>>) {
        let row = row.into();
        assert_eq!(row.len(), self.columns.len(), "one cell a column");
        self.rows.push(row);
    }

    /// The columns' names.
    pub fn columns(&self) -> &[String] {
        &self.columns
    }

    /// The rows.
    pub fn rows(&self) -> &[Vec<Cell>] {
        &self.rows
    }

    /// The table with only the columns that are among `names`.
    pub fn select(mut self, names: &[&str]) -> Self {
        let kept: Vec<bool> = self.columns.iter().map(|it| names.contains(&it.as_str())).collect();
        for row in &mut self.rows {
            let mut kept = kept.iter();
            row.retain(|_| kept.next() == Some(&true));
        }
        self.columns.retain(|column| names.contains(&column.as_str()));
        self
    }

    /// Writes the table to standard output.
    pub fn print(&self, format: Format) -> io::Result<()> {
        self.write(format, io::stdout().lock())
    }

    /// Writes the table to `out`.
    pub fn write(&self, format: Format, out: impl Write) -> io::Result<()> {
        let mut out = BufWriter::new(out);
        match format {
            Format::Table => self.write_aligned(&mut out)?,
            Format::Tsv => self.write_delimited(b'\t', &mut out)?,
            Format::Json => {
                serde_json::to_writer_pretty(&mut out, self)?;
                writeln!(out)?;
            }
        }
        out.flush()
    }

    /// Writes a header and the rows with `delimiter` between fields, quoting where needed.
    pub fn write_delimited(&self, delimiter: u8, out: impl Write) -> io::Result<()> {
        self.delimited(true, delimiter, out)
    }

    /// Like [`write_delimited`](Self::write_delimited), without the header.
    pub fn append_delimited(&self, delimiter: u8, out: impl Write) -> io::Result<()> {
        self.delimited(false, delimiter, out)
    }

    /// The rows, each of which serialises as an object.
    pub fn objects(&self) -> impl Iterator<Item = impl Serialize> {
        self.rows.iter().map(|row| Object(&self.columns, row))
    }

    fn delimited(&self, header: bool, delimiter: u8, out: impl Write) -> io::Result<()> {
        // The csv crate's own conversion hides the kind of an I/O error, such as a closed pipe.
        let unwrap = |error: csv::Error| match error.into_kind() {
            csv::ErrorKind::Io(error) => error,
            other => io::Error::other(format!("{other:?}")),
        };
        let mut writer = csv::WriterBuilder::new().delimiter(delimiter).from_writer(out);
        if header {
            writer.write_record(&self.columns).map_err(unwrap)?;
        }
        for row in &self.rows {
            writer.write_record(row.iter().map(Cell::field)).map_err(unwrap)?;
        }
        writer.flush()
    }

    fn write_aligned(&self, out: &mut impl Write) -> io::Result<()> {
        let mut lines = vec![self.columns.clone()];
        lines.extend(self.rows.iter().map(|row| row.iter().map(Cell::rounded).collect()));
        let layout: Vec<(usize, bool)> = (0..self.columns.len())
            .map(|column| {
                let width = lines.iter().map(|line| line[column].chars().count()).max();
                let text = self.rows.iter().any(|row| matches!(row[column], Cell::Text(_)));
                (width.unwrap_or(0).min(u16::MAX.into()), text)
            })
            .collect();
        for line in &lines {
            let padded: Vec<String> = line
                .iter()
                .zip(&layout)
                .map(
                    |(cell, &(width, text))| {
                        if text { format!("{cell:<width$}") } else { format!("{cell:>width$}") }
                    },
                )
                .collect();
            writeln!(out, "{}", padded.join("  ").trim_end())?;
        }
        Ok(())
    }
}

impl Serialize for Table {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_seq(self.objects())
    }
}

struct Object<'a>(&'a [String], &'a [Cell]);

impl Serialize for Object<'_> {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut map = serializer.serialize_map(Some(self.0.len()))?;
        for (column, cell) in self.0.iter().zip(self.1) {
            map.serialize_entry(column, cell)?;
        }
        map.end()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn written(format: Format) -> String {
        let mut table = Table::new(["name", "score", "year"]);
        table.push(["=SUM(A1)\tx".into(), (-0.25).into(), None::<u16>.into()]);
        table.push(["HTT".into(), f64::NAN.into(), 1993u16.into()]);
        let mut out = Vec::new();
        table.write(format, &mut out).unwrap();
        String::from_utf8(out).unwrap()
    }

    #[test]
    fn tsv_keeps_text_as_text_and_leaves_missing_empty() {
        assert_eq!(written(Format::Tsv), "name\tscore\tyear\n'=SUM(A1) x\t-0.25\t\nHTT\t\t1993\n");
    }

    #[test]
    fn json_has_null_for_missing() {
        let rows: serde_json::Value = serde_json::from_str(&written(Format::Json)).unwrap();
        assert_eq!(rows[1], serde_json::json!({"name": "HTT", "score": null, "year": 1993}));
    }

    #[test]
    fn tables_align_numbers_to_the_right() {
        assert_eq!(written(Format::Table).lines().last(), Some("HTT              -  1993"));
    }
}
