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

const ALPHANUMERIC: [bool; 256] = {
    let mut table = [false; 256];
    let mut byte = 0u8;
    while byte < 128 {
        table[byte as usize] = byte.is_ascii_alphanumeric();
        byte += 1;
    }
    table
};

/// The byte ranges of the tokens of `text`.
pub(crate) fn tokens(text: &str) -> impl Iterator<Item = Range<usize>> {
    let bytes = text.as_bytes();
    let mut at = 0;
    std::iter::from_fn(move || {
        loop {
            let start = at;
            loop {
                while bytes.get(at).is_some_and(|&byte| ALPHANUMERIC[usize::from(byte)]) {
                    at += 1;
                }
                if bytes.get(at).is_none_or(u8::is_ascii) {
                    break;
                }
                match text[at..].chars().next() {
                    Some(c) if in_word(c) => at += c.len_utf8(),
                    _ => break,
                }
            }
            if at > start {
                return Some(start..at);
            }
            if *bytes.get(at)? == b' ' {
                at += 1;
                continue;
            }
            let c = text[at..].chars().next()?;
            at += c.len_utf8();
            if !c.is_whitespace() {
                return Some(start..at);
            }
        }
    })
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
}
