//! The crate's error type.

/// What can go wrong in this crate.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The input could not be read any further.
    #[error("line {line}: {cause}")]
    Io {
        /// The line reached, from 1.
        line: u64,
        /// The underlying error.
        cause: std::io::Error,
    },
    /// The input is damaged or past a limit, so that the next record cannot be found.
    #[error("line {line}: {cause}")]
    Malformed {
        /// The line, from 1.
        line: u64,
        /// What is wrong.
        cause: String,
    },
    /// One record is unusable. The reader can go on to the next.
    #[error("line {line}: {cause}")]
    BadRecord {
        /// The line, from 1.
        line: u64,
        /// What is wrong.
        cause: String,
    },
}
