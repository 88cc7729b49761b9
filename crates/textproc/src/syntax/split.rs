//! Turning the crate's tokens into the treebank's.
//!
//! CRAFT splits compounds at their hyphens, except after a prefix, and splits off `'s` and `not`.
//! It keeps an abbreviation's full stop, a degree sign and a web address with their word.

use std::ops::Range;

use crate::{is_word, tokens};

const HYPHENS: [char; 3] = ['-', '\u{2010}', '\u{2011}'];
const PREFIXES: &[&str] = &[
    "ante", "anti", "auto", "bi", "co", "counter", "cross", "de", "extra", "hemi", "hetero",
    "homo", "hyper", "hypo", "inter", "intra", "macro", "mega", "meta", "micro", "mid", "mini",
    "mis", "mono", "multi", "neo", "non", "over", "pan", "para", "peri", "poly", "post", "pre",
    "pro", "pseudo", "quasi", "re", "semi", "sub", "super", "supra", "tri", "ultra", "un", "uni",
];
/// Words whose full stop is their own even at the end of a sentence.
const ABBREVIATIONS: &[&str] = &["al", "etc", "Inc", "Ltd", "Corp", "Co"];

/// Appends the treebank's tokens for a run of [`tokens`], which may end its sentence.
pub(super) fn extend(
    pieces: &mut Vec<Range<usize>>,
    text: &str,
    tokens: impl Iterator<Item = Range<usize>>,
    ends_sentence: bool,
) {
    let (first, mut tokens) = (pieces.len(), tokens.peekable());
    while let Some(mut span) = tokens.next() {
        let token = &text[span.clone()];
        let next = tokens.peek().map(|next| (next.start == span.end, &text[next.clone()]));
        let previous = pieces[first..].last_mut().filter(|previous| previous.end == span.start);
        if let Some(previous) = previous
            && token == "."
            && is_abbreviation(&text[previous.clone()], next.map(|next| next.1), ends_sentence)
        {
            previous.end = span.end;
        } else if matches!(token, "http" | "https" | "ftp") && text[span.end..].starts_with("://") {
            let is_inside = |next: &str| !matches!(next, ")" | "]" | "," | ";");
            while let Some(next) =
                tokens.next_if(|next| next.start == span.end && is_inside(&text[next.clone()]))
            {
                span.end = next.end;
            }
            let stop = span.end - usize::from(text[span.clone()].ends_with('.'));
            pieces.push(span.start..stop);
            pieces.extend(Some(stop..span.end).filter(|stop| !stop.is_empty()));
        } else if token == "°" && matches!(next, Some((true, "C" | "F"))) {
            pieces.extend(tokens.next().map(|unit| span.start..unit.end));
        } else if token.bytes().all(|byte| byte.is_ascii_alphanumeric()) && token != "cannot" {
            pieces.push(span);
        } else {
            split_word(pieces, token, span.start);
        }
    }
}

/// Whether the full stop between `word` and `next` belongs to the word.
fn is_abbreviation(word: &str, next: Option<&str>, ends_sentence: bool) -> bool {
    let is_last = ends_sentence && matches!(next, None | Some(")" | "]" | "\"" | "”"));
    word.ends_with(char::is_alphabetic)
        && word.len() <= 8
        && (!is_last || next.is_some() && (ABBREVIATIONS.contains(&word) || word.contains('.')))
}

fn split_word(pieces: &mut Vec<Range<usize>>, word: &str, offset: usize) {
    let clitic = ["'s", "’s", "n't", "n’t"].into_iter().find(|clitic| word.ends_with(clitic));
    let clitic = if word.eq_ignore_ascii_case("cannot") { "not" } else { clitic.unwrap_or("") };
    let stem = &word[..word.len() - clitic.len()];
    let mut push = |part: Range<usize>| {
        pieces.extend((!part.is_empty()).then(|| offset + part.start..offset + part.end));
    };
    let (mut start, mut part_start) = (0, 0);
    for (at, hyphen) in stem.match_indices(HYPHENS) {
        let (before, after) = (&stem[part_start..at], &stem[at + hyphen.len()..]);
        part_start = at + hyphen.len();
        let is_bound = PREFIXES.iter().any(|prefix| prefix.eq_ignore_ascii_case(before))
            || matches!(after, "fold" | "ray" | "rays");
        if !is_bound {
            push(start..at);
            push(at..part_start);
            start = part_start;
        }
    }
    push(start..stem.len());
    push(stem.len()..word.len());
}

/// The word that the networks read in place of a name: the last before any preposition, comma or
/// bracket, leaving out numbers and single letters. "cancer" for "cancer of the lung", "IL" for
/// "IL-6".
pub(super) fn head_word(name: &str) -> &str {
    let is_end =
        |word: &str| matches!(word, "," | "(" | "of" | "in" | "with" | "to" | "due" | "for");
    let mut pieces = Vec::new();
    extend(&mut pieces, name, tokens(name), false);
    let words = pieces.into_iter().map(|piece| &name[piece]).take_while(|word| !is_end(word));
    let is_full = |word: &&str| {
        is_word(word) && word.chars().nth(1).is_some() && word.contains(char::is_alphabetic)
    };
    words.filter(is_full).last().unwrap_or(name)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn tokens_follow_the_treebank() {
        for (text, expected) in [
            ("Non-small-cell tumours rose 2-fold.", "Non-small|-|cell|tumours|rose|2-fold|."),
            ("Crohn's cannot, didn't", "Crohn|'s|can|not|,|did|n't"),
            ("S. aureus (Doe et al.) at 37°C.", "S.|aureus|(|Doe|et|al.|)|at|37|°C|."),
            ("Kinases, e.g. JAK2, in hepatitis C.", "Kinases|,|e.g.|JAK2|,|in|hepatitis|C|."),
            ("See http://a.example/b-c.", "See|http://a.example/b-c|."),
        ] {
            let mut pieces = Vec::new();
            extend(&mut pieces, text, tokens(text), true);
            let found: Vec<_> = pieces.into_iter().map(|piece| &text[piece]).collect();
            assert_eq!(found.join("|"), expected);
        }
    }

    #[test]
    fn a_name_is_read_as_its_head() {
        let names = ["cancer of the lung", "IL-6", "hepatitis C", "Crohn's disease", "5", "(x)"];
        assert_eq!(names.map(head_word), ["cancer", "IL", "hepatitis", "disease", "5", "(x)"]);
    }
}
