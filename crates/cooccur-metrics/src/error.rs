/// Why a count or a score could not be made.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// A parameter is out of range.
    #[error("{name} must be {expected}")]
    Parameter {
        /// The parameter.
        name: &'static str,
        /// What it may be.
        expected: &'static str,
    },
    /// A collection names a row that the matrix lacks.
    #[error("no row {row}: the matrix has {rows}")]
    NoSuchRow {
        /// The row asked for.
        row: u32,
        /// The rows that there are.
        rows: usize,
    },
    /// A vector has no direction, so it has no cosine.
    #[error("row {0} is all zeros or is not finite; leave it out of the collection")]
    NoDirection(u32),
    /// Two inputs that must be of one size are not.
    #[error("{what}: expected {expected}, found {found}")]
    Size {
        /// What was measured.
        what: &'static str,
        /// The size needed.
        expected: usize,
        /// The size given.
        found: usize,
    },
    /// A score is NaN or infinite.
    #[error("value {0} is not finite; leave missing scores out")]
    NotFinite(usize),
    /// There is nothing to measure.
    #[error("there are no {0}")]
    Empty(&'static str),
}
