//! Abbreviations that a text defines, in either order.

mod align;

use std::ops::Range;

use align::Aligner;

/// How far a long form may reach from its bracket, in bytes.
const REACH: usize = 160;

/// A short form and the long form that it stands for, as byte ranges.
#[derive(Clone, Debug, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
pub struct Abbreviation {
    /// Such as `CKD`.
    pub short: Range<usize>,
    /// Such as `chronic kidney disease`.
    pub long: Range<usize>,
}

/// Finds `long form (LF)` and `LF (long form)`, in order of appearance and in linear time.
///
/// As in Schwartz and Hearst (2003), the letters of the short form must occur in the long one.
/// Of all the ways to align them this takes the cheapest, where initials are free and inner
/// letters, skipped words and unmatched letters cost.
///
/// ```
/// let text = "CKD (chronic kidney disease) rose in adults (Roe et al., 2003).";
/// let found = ner_dict::abbreviations(text);
/// assert_eq!(found.len(), 1);
/// assert_eq!(&text[found[0].long.clone()], "chronic kidney disease");
/// ```
pub fn abbreviations(text: &str) -> Vec<Abbreviation> {
    let widened = |Abbreviation { short, long }| {
        let start = if long.start < short.start {
            phrase_start(text, &short, long.start)
        } else {
            long.start
        };
        Abbreviation { short, long: start..long.end }
    };
    tight(text).into_iter().map(widened).collect()
}

/// Takes in what belongs to a long form without giving it a letter: the start of a compound such
/// as `7,8-dihydro-8-oxoguanine`, and a number in front, as in `type 1 protein phosphatase (PP1)`.
fn phrase_start(text: &str, short: &Range<usize>, start: usize) -> usize {
    let word_start = |end: usize| {
        let reach = text.ceil_char_boundary(end.saturating_sub(60));
        let before =
            text[reach..end].trim_end_matches(|c: char| c.is_alphanumeric() || "-,/'".contains(c));
        if before.is_empty() && reach > 0 {
            end
        } else {
            end - text[reach + before.len()..end].trim_start_matches(['\'', '-', ',', '/']).len()
        }
    };
    // Not the number of a "60-kilobase (kb)" stretch.
    let unit = text[short.clone()].bytes().next().is_some_and(|byte| byte.is_ascii_lowercase())
        && short.len() <= 3;
    let start = if unit { start } else { word_start(start) };
    let digit = text[short.clone()].contains(|c: char| c.is_ascii_digit());
    if !digit
        || !text[..start].ends_with(' ')
        || text[start..short.start].contains(|c: char| c.is_ascii_digit())
    {
        return start;
    }
    let number = word_start(start - 1);
    let word = &text[number..start - 1];
    if text[..number].ends_with("type ") || text[..number].ends_with("Type ") {
        number - "type ".len()
    } else if matches!(word, "first" | "second" | "third")
        || word.ends_with("kDa")
        || word.ends_with("kD")
    {
        number
    } else {
        start
    }
}

/// Abbreviations whose long forms start at the first word that gives a letter.
pub(crate) fn tight(text: &str) -> Vec<Abbreviation> {
    let bytes = text.as_bytes();
    let mut aligner = Aligner::default();
    let opens = memchr::memchr2_iter(b'(', b'[', bytes);
    opens.filter_map(|open| at_bracket(text, open, &mut aligner)).collect()
}

fn at_bracket(text: &str, open: usize, aligner: &mut Aligner) -> Option<Abbreviation> {
    let bytes = text.as_bytes();
    let before = text[..open].trim_end_matches([' ', '\u{a0}']).len();
    let inside = trimmed(text, open + 1..first_item_end(bytes, open)?);
    let attached = before == open;
    if is_short_form(&text[inside.clone()])
        && (!attached || text[inside.clone()].bytes().filter(u8::is_ascii_uppercase).count() >= 2)
        && let Some(start) = aligner.long_form(text, inside.clone(), window(text, before))
    {
        return Some(Abbreviation { short: inside, long: trimmed(text, start..before) });
    }
    let reach = text.ceil_char_boundary(before.saturating_sub(16));
    let start = text[reach..before].rfind([' ', '(', '/']).map_or(reach, |at| reach + at + 1);
    let short = trimmed(text, start..before);
    let capitals = text[short.clone()].bytes().filter(u8::is_ascii_uppercase).count();
    if attached || capitals < 2 || !is_short_form(&text[short.clone()]) {
        return None;
    }
    // A long form may hold commas of its own.
    let close = bytes[inside.end..].iter().take(REACH).position(|byte| b"();".contains(byte));
    let whole = inside.start..inside.end + close.unwrap_or(0);
    if whole != inside && aligner.long_form(text, short.clone(), whole.clone()) == Some(whole.start)
    {
        return Some(Abbreviation { short, long: whole });
    }
    let long = match text[inside.clone()].strip_prefix("for ") {
        Some(rest) => inside.end - rest.len()..inside.end,
        None => inside,
    };
    let wordy =
        text[long.clone()].bytes().filter(u8::is_ascii_lowercase).count() >= 2 * short.len();
    (wordy && aligner.long_form(text, short.clone(), long.clone()) == Some(long.start))
        .then_some(Abbreviation { short, long })
}

/// Where the first item in a bracket ends: at the closing bracket, a comma or a semicolon.
fn first_item_end(bytes: &[u8], open: usize) -> Option<usize> {
    let mut depth = 0;
    (open + 1..bytes.len().min(open + REACH)).find(|&at| {
        depth += nesting(bytes[at]);
        let parts = bytes[at] == b';' || matches!(bytes[at..], [b',' | b':', b' ', ..]);
        depth < 0 || (depth == 0 && parts)
    })
}

/// One for an opening bracket, and minus one for a closing one.
fn nesting(byte: u8) -> i32 {
    i32::from(matches!(byte, b'(' | b'[')) - i32::from(matches!(byte, b')' | b']'))
}

fn trimmed(text: &str, span: Range<usize>) -> Range<usize> {
    let marks = [' ', '"', '“', '”', ','];
    let rest = text[span.clone()].trim_start_matches(marks);
    let start = span.end - rest.len();
    start..start + rest.trim_end_matches(marks).len()
}

fn is_short_form(text: &str) -> bool {
    let letters = text.chars().filter(|c| c.is_alphabetic()).count();
    let words = 1 + text.bytes().filter(|&byte| byte == b' ').count();
    let lower = !text.contains(char::is_uppercase);
    (1..=12).contains(&letters)
        && text.len() <= 20
        && words <= if lower { 2 } else { 3 }
        && text.starts_with(|c: char| c.is_alphanumeric() || c == '[' || c == '(')
        && !text.contains(['=', '<', '>', '%', '±', '≤', '≥'])
        && !(lower && (letters > 6 || text.starts_with(|c: char| c.is_ascii_digit()) && words > 1))
        && !matches!(
            text,
            "i" | "ii" | "iii" | "iv" | "a" | "b" | "s" | "e.g." | "i.e." | "II" | "III"
        )
}

/// The text before `end` that a long form may lie in: its clause, within reach.
fn window(text: &str, end: usize) -> Range<usize> {
    let bytes = text.as_bytes();
    let reach = text.ceil_char_boundary(end.saturating_sub(REACH));
    let mut depth = 0;
    let boundary = (reach..end).rev().find(|&at| match bytes[at] {
        // The end of an earlier definition in a list.
        b')' if bytes[at..].starts_with(b") and ") || bytes[at..].starts_with(b"), ") => true,
        byte if nesting(byte) != 0 => {
            depth -= nesting(byte);
            depth < 0
        }
        // Not the stop of "S. aureus".
        b'.' => bytes[at + 1] == b' ' && !bytes.get(at + 2).is_some_and(u8::is_ascii_lowercase),
        b';' | b':' | b'?' => bytes[at + 1] == b' ',
        byte => byte == crate::PASSAGE_BREAK.as_bytes()[0],
    });
    boundary.map_or(reach, |at| at + 1)..end
}
