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
    /// A parameter is out of range.
    #[error("{name} must be {rule}")]
    Parameter {
        /// The parameter.
        name: &'static str,
        /// What it must be.
        rule: &'static str,
    },
    /// Phrases were learned for a year that is not after the last one.
    #[error("phrases are learned year by year, and {year} does not come after {last}")]
    YearOutOfOrder {
        /// The year given.
        year: u16,
        /// The latest year already closed.
        last: u16,
    },
    /// There is nothing to train on.
    #[error("the treebank has no sentences")]
    EmptyTreebank,
    /// The progress callback asked to stop.
    #[error("training was cancelled")]
    Cancelled,
    /// The bytes are not a model's at all.
    #[error("not a syntax model")]
    NotAModel,
    /// A model's file is corrupt.
    #[error("the model is damaged: {cause}")]
    DamagedModel {
        /// What is wrong.
        cause: &'static str,
    },
    /// A model was written by a later version of this crate.
    #[error(
        "the model is in format {found}, newer than the {known} that this version reads; upgrade or retrain"
    )]
    NewerModel {
        /// The file's format.
        found: u32,
        /// The format that this version reads.
        known: u32,
    },
}
