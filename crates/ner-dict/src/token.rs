//! The units that mentions are made of: runs of letters and digits, and single marks.

use std::ops::Range;

use unicode_normalization::char::is_combining_mark;

/// Put this between a title and an abstract, or between paragraphs, to keep mentions from
/// running across. It is one byte, so it can stand in for a space without moving any offset.
pub const PASSAGE_BREAK: &str = "\u{1e}";

/// Whether `c` continues a word. Accents and soft hyphens do, in any normal form.
fn in_word(c: char) -> bool {
    c.is_alphanumeric() || is_combining_mark(c) || c == '\u{ad}'
}

/// The first token at or after byte `at`.
fn next_token(text: &str, at: usize) -> Option<Range<usize>> {
    let rest = text[at..].trim_start();
    let start = text.len() - rest.len();
    let word = rest.find(|c| !in_word(c)).unwrap_or(rest.len());
    Some(start..start + word.max(rest.chars().next()?.len_utf8()))
}

/// The byte ranges of the tokens of `text`.
pub(crate) fn tokens(text: &str) -> impl Iterator<Item = Range<usize>> {
    std::iter::successors(next_token(text, 0), |last| next_token(text, last.end))
}

/// Calls `each` with the same [`tokens`]. Stretches of ASCII are cut by masks of 64 bytes, which
/// spares a long text a mispredicted branch for every word.
pub(crate) fn for_each_token(text: &str, mut each: impl FnMut(Range<usize>)) {
    let mut at = 0;
    loop {
        if let Some(block) = text.as_bytes()[at..].first_chunk() {
            let word =
                mask(block, |b| ((b | 32).wrapping_sub(b'a') < 26) | (b.wrapping_sub(b'0') < 10));
            let space = mask(block, |b| (b == b' ') | (b.wrapping_sub(b'\t') < 5));
            let ascii = mask(block, |b| b.is_ascii()).trailing_ones();
            // A word that reaches the end of the ASCII may go on.
            let closed = !word & u64::MAX.unbounded_shr(64 - ascii);
            let length = 64 - closed.leading_zeros();
            let mut starts = !space & !(word & word << 1) & u64::MAX.unbounded_shr(64 - length);
            while starts != 0 {
                let start = starts.trailing_zeros();
                let end = start + (word >> start).trailing_ones().max(1);
                each(at + start as usize..at + end as usize);
                starts &= starts - 1;
            }
            at += length as usize;
            if length > 0 {
                continue;
            }
        }
        let Some(token) = next_token(text, at) else { return };
        at = token.end;
        each(token);
    }
}

/// One bit for each byte that passes a test.
fn mask(block: &[u8; 64], test: impl Fn(u8) -> bool) -> u64 {
    let flags: [u8; 64] = std::array::from_fn(|at| test(block[at]).into());
    // The product gathers the low bits of eight bytes in its top one.
    let gather =
        |eight: &[u8; 8]| u64::from_le_bytes(*eight).wrapping_mul(0x0102_0408_1020_4080) >> 56;
    flags.as_chunks().0.iter().rfold(0, |mask, eight| mask << 8 | gather(eight))
}

/// What a token does to a name that runs across it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Class {
    /// Letters and digits.
    Word,
    /// Any hyphen or dash.
    Dash,
    /// Any apostrophe or prime.
    Apostrophe,
    /// A full stop, which ends a sentence unless a word follows at once.
    Stop,
    /// A mark that only names with such a mark may cross: commas, brackets and the like.
    Pause,
    /// A mark that no name crosses.
    Break,
}

impl Class {
    pub(crate) fn of(token: &str) -> Self {
        match token.chars().next().unwrap_or(' ') {
            '-' | '_' | '\u{2010}'..='\u{2015}' | '\u{2212}' => Self::Dash,
            '\'' | '`' | '\u{b4}' | '\u{2018}' | '\u{2019}' | '\u{2032}' => Self::Apostrophe,
            '.' => Self::Stop,
            ',' | '(' | ')' | '[' | ']' | '/' | '+' | ':' | '&' => Self::Pause,
            c if in_word(c) => Self::Word,
            _ => Self::Break,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn words_keep_their_accents_and_marks_stand_alone() {
        let text = "Sjo\u{308}gren’s\u{a0}IL-1β (p53)";
        let found: Vec<_> = tokens(text).map(|span| &text[span]).collect();
        assert_eq!(found, ["Sjo\u{308}gren", "’", "s", "IL", "-", "1β", "(", "p53", ")"]);
    }

    proptest::proptest! {
        #[test]
        fn masks_cut_where_single_characters_do(text in "([ -~\\x00-\\x7f]{0,70}|[a-zA-Z0-9]{60,70}|[β’\u{a0}\u{308}]){0,8}") {
            let mut found = Vec::new();
            for_each_token(&text, |token| found.push(token));
            assert_eq!(found, tokens(&text).collect::<Vec<_>>());
        }
    }
}
