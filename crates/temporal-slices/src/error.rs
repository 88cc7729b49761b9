/// Why slices, a series or an alignment could not be made.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// A series gives one year twice.
    #[error("the series has two scores for {0}")]
    RepeatedYear(u16),
    /// A score is NaN or infinite.
    #[error("the score for {0} is not finite; a missing score is None")]
    NotFinite(u16),
    /// Nothing has a date.
    #[error("no document has a date, so there are no years to slice")]
    NoDates,
    /// A slice is empty.
    #[error("there is no text for {year}: the documents run from {first} to {last}")]
    NoText {
        /// The year asked for.
        year: u16,
        /// The first year with text.
        first: u16,
        /// The last year with text.
        last: u16,
    },
    /// Two embeddings cannot be aligned.
    #[error("cannot align the embeddings: {0}")]
    Alignment(String),
}
