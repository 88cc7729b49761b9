/// What can go wrong in this crate.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// A parameter is outside its range.
    #[error("{name} is {value}, but must be {expected}")]
    Parameter {
        /// The parameter.
        name: &'static str,
        /// What it was given.
        value: f64,
        /// What it accepts.
        expected: &'static str,
    },
    /// Slices that must run in parallel differ in length.
    #[error("there are {found} {what}, but there must be {expected}")]
    Length {
        /// The slice at fault.
        what: &'static str,
        /// Its length.
        found: usize,
        /// The length of the others.
        expected: usize,
    },
    /// An index is past the end.
    #[error("{what} {index} does not exist: there are {count}, counted from 0")]
    Index {
        /// What it should point to.
        what: &'static str,
        /// The index.
        index: usize,
        /// How many there are.
        count: usize,
    },
    /// Following heads from this word leads back to it.
    #[error("the heads form a cycle through word {0} (counted from 0), so they are not a tree")]
    Cycle(usize),
    /// The gene and the disease are the same word.
    #[error("the gene and the disease overlap at word {0}; one mention cannot be both")]
    Overlap(usize),
    /// A row holds NaN, infinity or a value whose square is not finite, or repeats a column.
    #[error("row {0} repeats a column, or holds a value that is not finite or is too large")]
    Row(usize),
    /// Training needs both classes.
    #[error(
        "training needs related and unrelated examples, but there are {positive} related and \
         {negative} unrelated"
    )]
    OneClass {
        /// The related examples.
        positive: usize,
        /// The unrelated ones.
        negative: usize,
    },
    /// No examples can be held out for calibration.
    #[error("calibration needs each class in at least two groups, such as two documents")]
    TooFewGroups,
    /// The SMO solver holds the whole kernel matrix.
    #[error("the SMO solver takes at most {limit} rows, not {rows}; use coordinate descent")]
    TooManyRows {
        /// The rows given.
        rows: usize,
        /// The most it takes.
        limit: usize,
    },
    /// The solver stopped before meeting its tolerance.
    #[error("the solver did not converge; lower the cost, or raise the tolerance or the passes")]
    NotConverged,
    /// The progress callback asked to stop.
    #[error("training was cancelled")]
    Cancelled,
    /// The bytes do not start as a model does.
    #[error("this is not a relation model")]
    NotAModel,
    /// The model was written for other features.
    #[error("the relation model has format {0}, which this version cannot use; train it again")]
    Version(u8),
    /// The model's checksum or structure is wrong.
    #[error("the relation model is damaged or cut short")]
    Damaged,
}

impl Error {
    pub(crate) fn require(
        holds: bool,
        name: &'static str,
        value: impl Into<f64>,
        expected: &'static str,
    ) -> Result<(), Self> {
        if holds { Ok(()) } else { Err(Self::Parameter { name, value: value.into(), expected }) }
    }

    pub(crate) fn length(what: &'static str, found: usize, expected: usize) -> Result<(), Self> {
        if found == expected { Ok(()) } else { Err(Self::Length { what, found, expected }) }
    }

    pub(crate) fn index(what: &'static str, index: usize, count: usize) -> Result<(), Self> {
        if index < count { Ok(()) } else { Err(Self::Index { what, index, count }) }
    }
}
