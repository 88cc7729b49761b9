//! An error at a line of a file.

use std::fmt;

/// Damage in an input file, shown as `file:line: cause`.
#[derive(Debug)]
pub struct Fault {
    pub(super) file: String,
    pub(super) line: u64,
    pub(super) cause: String,
    pub(super) skippable: bool,
}

impl Fault {
    /// Whether `error` spoils only one record or row, so that reading can go on.
    pub fn is_skippable(error: &anyhow::Error) -> bool {
        error.downcast_ref::<Self>().is_some_and(|fault| fault.skippable)
    }

    pub(crate) fn in_file(file: &str, error: textproc::Error) -> anyhow::Error {
        let (line, cause, skippable) = match error {
            textproc::Error::BadRecord { line, cause } => (line, cause, true),
            textproc::Error::Malformed { line, cause } => (line, cause, false),
            textproc::Error::Io { line, cause } => (line, cause.to_string(), false),
            other => return anyhow::Error::new(other).context(file.to_owned()),
        };
        Self { file: file.to_owned(), line, cause, skippable }.into()
    }
}

impl fmt::Display for Fault {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}:{}: {}", self.file, self.line, crate::output::one_line(&self.cause))
    }
}

impl std::error::Error for Fault {}
