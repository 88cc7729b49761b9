//! Name folding, for callers that compare names themselves.

use crate::fold::Folder;

/// A key that is the same for all spellings of a name that the dictionary takes as one.
///
/// ```
/// use ner_dict::folded;
///
/// assert_eq!(folded("Wilms' tumours"), folded("wilms tumor"));
/// assert_ne!(folded("TGF-β"), folded("TGF-alpha"));
/// ```
pub fn folded(name: &str) -> String {
    Folder::default().key(name)
}
