//! From the character offsets of annotation files to byte ranges.

use std::ops::Range;

use super::quoted;
use crate::Annotation;

/// A text, indexed by character.
pub(super) struct Characters<'a> {
    text: &'a str,
    /// The byte at which each character starts, then the end. Empty for ASCII, where they agree.
    starts: Vec<u32>,
}

impl<'a> Characters<'a> {
    pub(super) fn new(text: &'a str) -> Self {
        let mut starts = Vec::new();
        if !text.is_ascii() {
            starts.extend(text.char_indices().map(|(at, _)| at as u32).chain([text.len() as u32]));
        }
        Self { text, starts }
    }

    /// The bytes of a mention that the file places at `span` and spells `mention`.
    ///
    /// Offsets count characters, but some tools count bytes; the spelling tells which.
    pub(super) fn locate(&self, span: Range<usize>, mention: &str) -> Result<Range<usize>, String> {
        let byte = |at: usize| self.starts.get(at).map(|&byte| byte as usize);
        let by_character = byte(span.start).zip(byte(span.end)).map(|(start, end)| start..end);
        let text = |range: &Range<usize>| self.text.get(range.clone());
        let candidates =
            || by_character.iter().chain([&span]).filter(|range| text(range).is_some());
        let found = candidates().find(|range| text(range) == Some(mention)).or(candidates().next());
        found.cloned().ok_or_else(|| {
            format!("the mention {} is marked at {span:?}, outside the text", quoted(mention))
        })
    }
}

/// Refuses a document whose text has been changed under its offsets. Published corpora misspell
/// or misplace the odd mention, so that takes more than half of them.
pub(super) fn check(annotations: &[Annotation], text: &str) -> Result<(), String> {
    let at = |annotation: &Annotation| &text[annotation.span.clone()];
    let wrong: Vec<_> = annotations
        .iter()
        .filter(|a| !a.text.is_empty() && !a.text.eq_ignore_ascii_case(at(a)))
        .collect();
    if wrong.len() * 2 <= annotations.len() {
        return Ok(());
    }
    let (spelt, found) = (quoted(&wrong[0].text), quoted(at(wrong[0])));
    Err(format!("the offsets do not fit the text: {spelt} is marked where there is {found}"))
}
