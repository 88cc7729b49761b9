//! Borrowed text, as word ids.

use crate::Error;

/// Lines of word ids. The arrays are only borrowed, so they may be mapped from files larger than
/// memory.
///
/// ```
/// use word2vec_train::{Corpus, Params};
///
/// let (tokens, offsets, counts) = ([2, 0, 2, 1, 0, 2], [0, 3, 6], [2, 1, 3]);
/// let corpus = Corpus::new(&tokens, &offsets, &counts)?;
/// let model = Params::default().min_count(2).sample(0.0).check()?.train(&corpus, 1)?;
/// assert_eq!(model.ids(), [2, 0]);
/// # Ok::<(), word2vec_train::Error>(())
/// ```
#[derive(Clone, Copy, Debug)]
pub struct Corpus<'a> {
    pub(crate) tokens: &'a [u32],
    pub(crate) offsets: &'a [u64],
    pub(crate) counts: &'a [u64],
}

impl<'a> Corpus<'a> {
    /// Line `i` is `tokens[offsets[i]..offsets[i + 1]]`, so there is one more offset than there
    /// are lines, and a part of `offsets` selects a part of the text. `counts[id]` is how often a
    /// word occurs in those lines; ids may come in any order, and one whose count is given as zero
    /// is skipped.
    pub fn new(tokens: &'a [u32], offsets: &'a [u64], counts: &'a [u64]) -> Result<Self, Error> {
        if let Some(line) = offsets.windows(2).position(|pair| pair[0] > pair[1]) {
            return Err(Error::Mismatch(format!("offset {} is below the one before", line + 1)));
        }
        if let Some(end) = offsets.last().filter(|&&end| end > tokens.len() as u64) {
            let cause = format!("the last offset is {end}, but there are {} tokens", tokens.len());
            return Err(Error::Mismatch(cause));
        }
        if u32::try_from(counts.len()).is_err() {
            return Err(Error::TooManyWords);
        }
        Ok(Self { tokens, offsets, counts })
    }

    /// The number of tokens in the lines.
    pub fn len(&self) -> u64 {
        self.offsets.last().map_or(0, |end| end - self.offsets[0])
    }

    /// Whether the lines hold no token.
    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }
}
