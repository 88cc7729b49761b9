//! A sentence splitter for biomedical text.

mod headings;
#[cfg(test)]
mod training;

use std::ops::Range;

use crate::token::{is_blank, is_run_on};

/// Splits `text` into sentences, as byte ranges without the white space around them.
///
/// A sentence ends at `.`, `?` or `!` unless the words around the mark show an abbreviation, an
/// initial or a species name. A blank line always ends one; a single line break does not. A small
/// classifier also ends a heading that has no full stop and runs into the text.
///
/// ```
/// let text = "Doe et al. saw S. aureus in hepatitis C. The p.R47H allele was rare.";
/// let sentences: Vec<_> = textproc::sentences(text).map(|span| &text[span]).collect();
/// assert_eq!(sentences[1], "The p.R47H allele was rare.");
/// ```
pub fn sentences(text: &str) -> Sentences<'_> {
    Sentences { text, at: 0, limit: 0, headings: true }
}

/// The iterator of [`sentences`].
#[derive(Clone, Debug)]
pub struct Sentences<'a> {
    text: &'a str,
    at: usize,
    /// The next end that punctuation gives.
    limit: usize,
    headings: bool,
}

impl Sentences<'_> {
    /// Does not look for headings. For text whose headings are already set apart, this is faster
    /// and never cuts a title in two.
    #[must_use]
    pub fn by_punctuation(self) -> Self {
        Self { headings: false, ..self }
    }
}

impl Iterator for Sentences<'_> {
    type Item = Range<usize>;

    fn next(&mut self) -> Option<Range<usize>> {
        let rest = self.text[self.at..].trim_start_matches(is_blank);
        if rest.is_empty() {
            return None;
        }
        let start = self.text.len() - rest.len();
        if self.limit <= start {
            self.limit = start + first_end(rest);
        }
        let sentence = &self.text[start..self.limit];
        let heading = if self.headings { headings::end(sentence) } else { None };
        let sentence = &sentence[..heading.unwrap_or(sentence.len())];
        self.at = start + sentence.len();
        Some(start..start + sentence.trim_end_matches(is_blank).len())
    }
}

/// How far the rules look on either side of a mark, which keeps the time linear.
const REACH: usize = 120;

/// The end of the sentence that opens `text`.
fn first_end(text: &str) -> usize {
    let mut from = 0;
    while let Some(found) = find_mark(&text.as_bytes()[from..]) {
        let mark = from + found;
        from = mark + 1;
        let after = &text[from..];
        if text.as_bytes()[mark] == b'\n' {
            if after.trim_start_matches([' ', '\t', '\r']).starts_with('\n') {
                return mark;
            }
            continue;
        }
        let after = after.trim_start_matches([')', ']', '"', '\'', '”', '’']);
        let after = without_citation(after);
        let end = text.len() - after.len();
        let before = &text[text.ceil_char_boundary(mark.saturating_sub(REACH))..mark];
        let next = after.trim_start_matches(is_blank);
        let ends = if next.len() == after.len() {
            end == from && is_run_on(before.as_bytes(), after.as_bytes())
        } else {
            let next = &next[..next.floor_char_boundary(REACH)];
            is_boundary(before, text.as_bytes()[mark] == b'.' && end == from, next)
        };
        if ends {
            return end;
        }
    }
    text.len()
}

/// The text after a citation such as `[3,4]` that some journals set after the full stop.
fn without_citation(after: &str) -> &str {
    let cited = after
        .strip_prefix('[')
        .map(|list| list.trim_start_matches(|c: char| c.is_ascii_digit() || ",-– ".contains(c)));
    cited.and_then(|rest| rest.strip_prefix(']')).unwrap_or(after)
}

/// The first `.`, `?`, `!` or line feed.
fn find_mark(bytes: &[u8]) -> Option<usize> {
    let common = memchr::memchr3(b'.', b'?', b'\n', &bytes[..bytes.len().min(1024)]);
    match memchr::memchr(b'!', &bytes[..common.unwrap_or(bytes.len().min(1024))]).or(common) {
        None => bytes.iter().position(|byte| b".?!\n".contains(byte)),
        found => found,
    }
}

/// Whether a mark followed by white space ends a sentence. `bare` is true for a full stop with no
/// closing bracket or quote, the only mark that can belong to an abbreviation.
fn is_boundary(before: &str, bare: bool, next: &str) -> bool {
    let opened = next.trim_start_matches(['(', '[', '"', '“', '‘', '\'']);
    let following = opened.split(is_blank).next().unwrap_or_default();
    let Some(first) = following.chars().next().filter(|c| !",;:.)]=±".contains(*c)) else {
        return false;
    };
    // Names such as p53, mRNA and β-catenin keep their case at the start of a sentence.
    let plain_lower = first.is_ascii_lowercase()
        && !following.contains(|c: char| c.is_uppercase() || c.is_ascii_digit())
        && !is_label(following);
    if !bare {
        return !plain_lower;
    }
    let mut words = before.rsplit(|c: char| is_blank(c) || "([/;,".contains(c));
    let word = words.next().unwrap_or_default();
    let opener = || opened.len() == next.len() && is_opener(following.trim_end_matches(','));
    match classify(word) {
        Word::Leading => false,
        Word::Abbreviation => opener(),
        Word::Initial => {
            let labelled = words.next().is_some_and(|previous| {
                previous.len() > 3
                    && previous.starts_with(|c: char| c.is_lowercase() || c.is_ascii_digit())
                    && !matches!(previous, "thank" | "from" | "with" | "acknowledge")
            });
            opener() || labelled && first.is_uppercase() && !following.ends_with('.')
        }
        Word::Letter => word.len() < before.len() && !plain_lower,
        // The number of a list item.
        Word::Plain if word.len() == before.len() && word.parse::<u8>().is_ok() => false,
        Word::Plain => !plain_lower,
    }
}

/// Whether a word in small letters is a panel's label (`b)`, `c-e:`), a short key of a legend
/// (`onl,`), or a name with a one-letter prefix (`c-myc`).
fn is_label(word: &str) -> bool {
    match word.as_bytes() {
        [_, b'-' | b')' | b':' | b',', ..] | [_, b'.'] => true,
        [_, _, b',' | b':'] | [_, _, _, b','] => {
            !matches!(word, "ie," | "eg," | "and," | "or," | "but," | "etc,")
        }
        _ => false,
    }
}

/// What the word before a full stop says about it.
enum Word {
    /// An abbreviation that needs something after it: `e.g.`, `Dr.`.
    Leading,
    /// An abbreviation that can also end a sentence: `et al.`, `Inc.`, `i.p.`.
    Abbreviation,
    /// One capital: a person's initial, a genus, or a label as in `hepatitis C.`.
    Initial,
    /// One small letter: a unit, or the label of a figure's panel.
    Letter,
    Plain,
}

fn classify(word: &str) -> Word {
    match word {
        "e.g" | "E.g" | "eg" | "i.e" | "I.e" | "ie" | "cf" | "Cf" | "vs" | "Vs" | "viz" | "Dr"
        | "Drs" | "Prof" | "Mr" | "Mrs" | "Ms" | "St" | "Mt" | "Fig" | "Figs" | "fig" | "figs"
        | "Eq" | "Eqs" | "eq" | "Ref" | "Refs" | "ref" | "refs" | "approx" | "ca" | "Suppl"
        | "Tab" | "Vol" | "vol" | "pp" => Word::Leading,
        "al" | "etc" | "Inc" | "Ltd" | "Co" | "Corp" | "Jr" | "no" | "No" | "nos" | "Nos"
        | "sp" | "spp" | "ssp" | "subsp" | "var" | "cv" | "pv" | "nov" | "resp" | "wt" | "mol"
        | "cat" | "Cat" | "Chr" | "chr" | "Dept" | "Univ" | "Natl" | "Acad" | "Sci" | "Proc"
        | "Biol" | "Chem" | "Biochem" | "Biophys" | "Mol" | "Med" | "Res" | "Am" | "Clin"
        | "Exp" | "Physiol" | "Ph" | "str" | "Mm" | "Hs" | "Acc" | "acc" | "v" => {
            Word::Abbreviation
        }
        _ => match word.as_bytes() {
            [b'A'..=b'Z'] => Word::Initial,
            [b'a'..=b'z'] => Word::Letter,
            [.., b'.', last] | [.., b'.', b'-', last] if last.is_ascii_alphabetic() => {
                if word.contains(|c: char| c.is_ascii_digit()) {
                    Word::Plain
                } else {
                    Word::Abbreviation
                }
            }
            _ => Word::Plain,
        },
    }
}

/// Whether `word` is one that often opens a sentence and is hardly ever part of a name.
fn is_opener(word: &str) -> bool {
    const OPENERS: &str = "A Additionally After All Also Although Among An Another As At Because \
        Both But By Conversely Despite During Each Finally First For From Further Furthermore \
        Given Hence Here However If In Indeed Interestingly It Its Many Moreover Most No None Of \
        On One Only Other Our Overall Several Similarly Since Some Such Taken That The Their Then \
        There Therefore These They This Those Three Thus To Together Two Under Unlike Using We \
        When Whereas While With";
    word.starts_with(char::is_uppercase)
        && (OPENERS.split(' ').any(|opener| opener == word)
            || word.len() > 4 && word.ends_with(':'))
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    #[test]
    fn splits_at_the_bars_and_nowhere_else() {
        for marked in [
            "All had hepatitis C. |The p.R47H allele was rare.",
            "Doe et al. tested kinases, e.g. JAK2, in S. aureus sepsis.",
            "It fell (Fig. 2). |p53 rose. |β-catenin did not.",
            "Why? |Nobody knows! |\"It is odd.\" |Yes.",
            "A gift of J. Smith and Dr. A. B. Roe (Acme Inc., St. Louis).",
            "Mice got 0.5 mg i.p. twice, as in Roe et al. (2003). |Most lived.",
            "A heading\r\n\r\n|A wrapped\nline of cells.|Then more.",
            "1. Rats were fed. |2. They grew.",
            "Materials and Methods |The mice came from The Jackson Laboratory.",
            "It is known.[3,4] |(b) Cysts in the cortex. |c-myc was high.",
        ] {
            let text = marked.replace('|', "");
            let found: Vec<_> = sentences(&text).map(|span| &text[span]).collect();
            assert_eq!(found, marked.split('|').map(str::trim).collect::<Vec<_>>());
        }
    }

    proptest! {
        #[test]
        fn sentences_cover_all_but_the_blanks(text in "([aA1 .?)β\n]|al\\. |\\PC){0,200}") {
            let parts: Vec<_> = sentences(&text).map(|span| &text[span]).collect();
            prop_assert!(parts.iter().all(|part| !part.is_empty() && part.trim() == *part));
            prop_assert_eq!(parts.concat().replace(is_blank, ""), text.replace(is_blank, ""));
        }
    }
}
