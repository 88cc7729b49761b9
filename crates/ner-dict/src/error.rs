//! What can go wrong.

/// An error of this crate. Callers add the file's name.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The reader failed, or its bytes are not UTF-8.
    #[error("line {line}: {cause}")]
    Read {
        /// The line being read, from 1.
        line: u64,
        /// The reader's error.
        cause: std::io::Error,
    },
    /// A line breaks its format's rules.
    #[error("line {line}: {cause}")]
    Malformed {
        /// The line, from 1.
        line: u64,
        /// What is wrong with it.
        cause: String,
    },
    /// The vocabularies cannot make a library.
    #[error("{0}")]
    Library(String),
    /// A parameter is out of range.
    #[error("{0}")]
    Parameter(String),
    /// A model is damaged or of another version.
    #[error("not a usable recognition model: {0}")]
    Model(String),
    /// The progress callback asked to stop.
    #[error("training was cancelled")]
    Cancelled,
}
