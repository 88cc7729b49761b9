//! One table, written a few rows at a time.

use std::io::{self, Write};

use anyhow::Result;

use crate::output::Table;

/// How exported rows are written.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, clap::ValueEnum)]
pub enum RowFormat {
    /// Tab-separated, with a header; a missing value is empty.
    #[default]
    Tsv,
    /// An object a line; a missing value is null.
    Jsonl,
    /// One array of those objects.
    Json,
}

pub(super) struct RowWriter<W> {
    format: RowFormat,
    out: W,
    is_first: bool,
}

impl<W: Write> RowWriter<W> {
    /// Starts a table with the columns of `empty`.
    pub(super) fn new(empty: &Table, format: RowFormat, mut out: W) -> Result<Self> {
        match format {
            RowFormat::Tsv => empty.write_delimited(b'\t', &mut out)?,
            RowFormat::Jsonl => {}
            RowFormat::Json => out.write_all(b"[")?,
        }
        Ok(Self { format, out, is_first: true })
    }

    pub(super) fn append(&mut self, table: &Table) -> Result<()> {
        if self.format == RowFormat::Tsv {
            return Ok(table.append_delimited(b'\t', &mut self.out)?);
        }
        for object in table.objects() {
            if self.format == RowFormat::Json && !std::mem::take(&mut self.is_first) {
                self.out.write_all(b",")?;
            }
            // As an I/O error, a closed pipe is known for what it is.
            serde_json::to_writer(&mut self.out, &object).map_err(io::Error::from)?;
            self.out.write_all(b"\n")?;
        }
        Ok(())
    }

    pub(super) fn finish(mut self) -> Result<()> {
        if self.format == RowFormat::Json {
            self.out.write_all(b"]\n")?;
        }
        Ok(self.out.flush()?)
    }
}
