//! A tokenizer that keeps biomedical names whole.

use std::ops::Range;

/// Splits `text` into words and punctuation marks, as byte ranges.
///
/// A word is a run of letters and digits. It goes on across a hyphen, underscore, apostrophe or
/// full stop with a letter or digit on both sides (`IL-6`, `TGF-β`, `Crohn's`, `p.R47H`, `0.05`),
/// across a thousands comma, and across the signs of a variant (`c.76+1G>A`). Every other
/// character but white space is a token by itself.
///
/// ```
/// let text = "IL-6/STAT3 (p.R47H) rose 1,200.5%.";
/// let tokens: Vec<_> = textproc::tokens(text).map(|span| &text[span]).collect();
/// assert_eq!(tokens, ["IL-6", "/", "STAT3", "(", "p.R47H", ")", "rose", "1,200.5", "%", "."]);
/// ```
pub fn tokens(text: &str) -> Tokens<'_> {
    Tokens { text, at: 0 }
}

/// The iterator of [`tokens`].
#[derive(Clone, Debug)]
pub struct Tokens<'a> {
    text: &'a str,
    at: usize,
}

impl Iterator for Tokens<'_> {
    type Item = Range<usize>;

    #[inline]
    fn next(&mut self) -> Option<Range<usize>> {
        let bytes = self.text.as_bytes();
        loop {
            let start = self.at;
            if bytes.get(start)?.is_ascii_alphanumeric() {
                let end = ascii_run_end(bytes, start);
                if bytes.get(end) == Some(&b' ') {
                    self.at = end + 1;
                    return Some(start..end);
                }
                self.at = word_end(self.text, start, end);
                return Some(start..self.at);
            }
            let first = self.text[start..].chars().next()?;
            self.at += first.len_utf8();
            if first.is_alphanumeric() {
                self.at = word_end(self.text, start, self.at);
            } else if is_blank(first) {
                continue;
            }
            return Some(start..self.at);
        }
    }
}

/// White space, and the invisible characters that stand in for it.
pub(crate) fn is_blank(c: char) -> bool {
    c.is_whitespace() || c.is_control() || matches!(c, '\u{200b}' | '\u{feff}')
}

/// The end of the ASCII letters and digits from `at`. Eight bytes are tested at once, since a
/// branch per byte is mispredicted once a word.
#[inline]
fn ascii_run_end(bytes: &[u8], mut at: usize) -> usize {
    const ONES: u64 = u64::MAX / 255;
    const HIGH: u64 = ONES * 0x80;
    let within = |x: u64, low: u8, high: u8| {
        (x + ONES * u64::from(0x80 - low)) & !(x + ONES * u64::from(0x7f - high))
    };
    while let Some(chunk) = bytes[at..].first_chunk() {
        let raw = u64::from_le_bytes(*chunk);
        let x = raw & !HIGH;
        let alphanumeric = (within(x | (ONES * 0x20), b'a', b'z') | within(x, b'0', b'9')) & !raw;
        let stops = !alphanumeric & HIGH;
        if stops != 0 {
            return at + stops.trailing_zeros() as usize / 8;
        }
        at += 8;
    }
    at + bytes[at..].iter().take_while(|byte| byte.is_ascii_alphanumeric()).count()
}

/// The end of the word that starts at `start` and is known to reach `end`.
fn word_end(text: &str, start: usize, mut end: usize) -> usize {
    loop {
        let mut rest = text[end..].chars();
        let Some(next) = rest.next() else { return end };
        let combining = matches!(next, '\u{300}'..='\u{36f}');
        if !(next.is_alphanumeric() || combining || joins(&text[start..end], next, rest.as_str())) {
            return end;
        }
        end = ascii_run_end(text.as_bytes(), end + next.len_utf8());
    }
}

/// Whether `mark` is inside a word, given the word so far and the text after the mark.
fn joins(word: &str, mark: char, after: &str) -> bool {
    if !after.starts_with(char::is_alphanumeric) {
        return false;
    }
    let (word, after) = (word.as_bytes(), after.as_bytes());
    match mark {
        '-' | '_' | '\'' | '’' | '\u{2010}' | '\u{2011}' | '\u{ad}' => true,
        '.' => !is_run_on(word, after),
        ',' => {
            word.last().is_some_and(u8::is_ascii_digit)
                && word[0].is_ascii_digit()
                && after.iter().take(4).take_while(|byte| byte.is_ascii_digit()).count() == 3
        }
        '+' | '>' | '*' => matches!(word, [b'c' | b'g' | b'm' | b'n' | b'p' | b'r', b'.', ..]),
        _ => false,
    }
}

/// Whether a full stop between these bytes ends a sentence whose space was lost: `cells.The`.
pub(crate) fn is_run_on(before: &[u8], after: &[u8]) -> bool {
    before.last_chunk::<3>().is_some_and(|end| end.iter().all(u8::is_ascii_lowercase))
        && matches!(after, [b'A'..=b'Z', b'a'..=b'z', ..])
}

/// Whether a token is a word or number, and not punctuation.
#[inline]
pub fn is_word(token: &str) -> bool {
    token.starts_with(char::is_alphanumeric)
}

/// The token in lower case. `buffer` is used only if something changes, and can be reused.
#[inline]
pub fn normalise<'a>(token: &'a str, buffer: &'a mut String) -> &'a str {
    if token.bytes().all(|byte| byte.is_ascii() && !byte.is_ascii_uppercase()) {
        return token;
    }
    buffer.clear();
    if token.is_ascii() {
        buffer.push_str(token);
        buffer.make_ascii_lowercase();
    } else {
        buffer.extend(token.chars().flat_map(char::to_lowercase));
    }
    buffer
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    #[test]
    fn names_stay_whole_and_punctuation_stands_alone() {
        for (text, expected) in [
            ("TGF-β and α2-macroglobulin", "TGF-β|and|α2-macroglobulin"),
            ("c.76+1G>A, but a>b", "c.76+1G>A|,|but|a|>|b"),
            ("S. aureus in Crohn's", "S|.|aureus|in|Crohn's"),
            ("exons 1,2 of 12,000 cells.The end-", "exons|1|,|2|of|12,000|cells|.|The|end|-"),
            ("Sjo\u{308}gren\u{a0}x\u{200b}y", "Sjo\u{308}gren|x|y"),
        ] {
            let found: Vec<_> = tokens(text).map(|span| &text[span]).collect();
            assert_eq!(found.join("|"), expected);
        }
    }

    #[test]
    fn offsets_count_bytes() {
        assert_eq!(tokens("β2 and TP53").last(), Some(8..12));
    }

    #[test]
    fn normalising_lowers_any_alphabet() {
        let mut buffer = String::new();
        assert_eq!(normalise("TP53", &mut buffer), "tp53");
        assert_eq!(normalise("ΔF508", &mut buffer), "δf508");
    }

    proptest! {
        #[test]
        fn the_wide_scan_agrees_with_a_byte_loop(run in "[a-zA-Z0-9]{0,40}", rest: Vec<u8>) {
            let bytes = [run.as_bytes(), &rest].concat();
            let slow = bytes.iter().take_while(|byte| byte.is_ascii_alphanumeric()).count();
            prop_assert_eq!(ascii_run_end(&bytes, 0), slow);
        }

        #[test]
        fn tokens_cover_all_but_the_blanks(text in "([a-cA1 .,'>β\n-]|\\PC){0,80}") {
            let joined: String = tokens(&text).map(|span| &text[span]).collect();
            prop_assert_eq!(joined, text.replace(is_blank, ""));
        }
    }
}
