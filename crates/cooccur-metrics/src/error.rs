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
    /// A model names a signal that is not on offer.
    #[error("the model needs the signal {name:?}, which is not among {}", offered.join(", "))]
    UnknownSignal {
        /// The signal.
        name: String,
        /// Those that there are.
        offered: Vec<String>,
    },
    /// A model cannot be fitted to one class.
    #[error(
        "fitting needs both classes, but there are {positives} positives and {negatives} negatives"
    )]
    OneClass {
        /// The positives given.
        positives: usize,
        /// The negatives given.
        negatives: usize,
    },
    /// The system refused memory.
    #[error("cannot allocate {0} bytes")]
    Memory(usize),
    /// There is nothing to measure.
    #[error("there are no {0}")]
    Empty(&'static str),
}
