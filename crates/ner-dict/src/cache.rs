//! Recognition mostly waits for memory, so its loops fetch what they will need beforehand.

/// Reads some values in one tight loop, in which the processor fetches them side by side.
pub(crate) fn warm(values: impl Iterator<Item = u32>) {
    std::hint::black_box(values.fold(0, |sum, value| sum ^ value));
}
