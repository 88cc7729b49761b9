//! One row of a table.

use std::fmt::Display;

use super::Fault;

/// One row of a [`Table`](super::Table).
#[derive(Clone, Copy)]
pub struct Row<'a> {
    pub(super) file: &'a str,
    pub(super) cells: &'a csv::StringRecord,
    pub(super) line: u64,
}

impl<'a> Row<'a> {
    /// A cell without the white space around it. It is empty if the row or the table lacks it.
    #[inline]
    pub fn get(&self, column: impl Into<Option<usize>>) -> &'a str {
        column.into().and_then(|column| self.cells.get(column)).unwrap_or_default().trim()
    }

    /// Every cell.
    pub fn cells(&self) -> impl Iterator<Item = &'a str> + use<'a> {
        self.cells.iter().map(str::trim)
    }

    /// The line on which the row starts, from 1.
    pub fn line(&self) -> u64 {
        self.line
    }

    /// An error about this row, shown as `file:line: cause`.
    pub fn error(&self, cause: impl Display) -> anyhow::Error {
        let (file, cause) = (self.file.to_owned(), cause.to_string());
        Fault { file, line: self.line, cause, skippable: true }.into()
    }
}
