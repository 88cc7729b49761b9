//! Scores of dependency trees.

use serde::{Deserialize, Serialize};

use crate::Error;
use crate::confusion::ratio;

/// Counts of tokens with the right head, and with the right head and label.
///
/// ```
/// let mut scored = assoc_eval::Attachment::default();
/// scored.add([(2, "nsubj"), (0, "root")], [(2, "dobj"), (0, "root")])?;
/// assert_eq!((scored.uas(), scored.las()), (1.0, 0.5));
/// assert!(scored.add([(0, "root")], []).is_err());
/// # Ok::<(), assoc_eval::Error>(())
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Attachment {
    /// All tokens scored.
    pub tokens: u64,
    /// Those with the right head.
    pub heads: u64,
    /// Those with the right head and label.
    pub labelled: u64,
}

impl Attachment {
    /// Adds a sentence, given as `(head, label)` for each token. Punctuation counts if it is given.
    ///
    /// Where the two tokenisations differ, give `(span, head's span, label)` to
    /// [`crate::Confusion::from_sets`] instead.
    pub fn add<H: PartialEq, L: PartialEq>(
        &mut self,
        gold: impl IntoIterator<Item = (H, L)>,
        predicted: impl IntoIterator<Item = (H, L)>,
    ) -> Result<(), Error> {
        let (gold, predicted) = (Vec::from_iter(gold), Vec::from_iter(predicted));
        if gold.len() != predicted.len() {
            return Err(Error::Lengths { gold: gold.len(), predicted: predicted.len() });
        }
        for (gold, predicted) in gold.iter().zip(&predicted) {
            self.tokens += 1;
            self.heads += u64::from(gold.0 == predicted.0);
            self.labelled += u64::from(gold == predicted);
        }
        Ok(())
    }

    /// The unlabelled attachment score, from 0 to 1.
    pub fn uas(&self) -> f64 {
        ratio(self.heads as f64, self.tokens as f64)
    }

    /// The labelled attachment score, from 0 to 1.
    pub fn las(&self) -> f64 {
        ratio(self.labelled as f64, self.tokens as f64)
    }
}
