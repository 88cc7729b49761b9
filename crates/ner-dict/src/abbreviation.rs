//! Abbreviations that a text defines, in either order.

use std::ops::Range;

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
    (open + 1..bytes.len().min(open + REACH)).find(|&at| match bytes[at] {
        b'(' | b'[' => {
            depth += 1;
            false
        }
        b')' | b']' => {
            depth -= 1;
            depth < 0
        }
        b';' => depth == 0,
        b',' | b':' => depth == 0 && bytes.get(at + 1) == Some(&b' '),
        _ => false,
    })
}

fn trimmed(text: &str, span: Range<usize>) -> Range<usize> {
    let marks = [' ', '"', '“', '”', ','];
    let rest = text[span.clone()].trim_start_matches(marks);
    let start = span.end - rest.len();
    start..start + rest.trim_end_matches(marks).len()
}

fn is_short_form(text: &str) -> bool {
    let letters = text.chars().filter(|c| c.is_alphabetic()).count();
    let words = text.split(' ').count();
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
        b')' | b']' => {
            depth += 1;
            false
        }
        b'(' | b'[' => {
            depth -= 1;
            depth < 0
        }
        // Not the stop of "S. aureus".
        b'.' => bytes[at + 1] == b' ' && !bytes.get(at + 2).is_some_and(u8::is_ascii_lowercase),
        b';' | b':' | b'?' => bytes[at + 1] == b' ',
        byte => byte == crate::PASSAGE_BREAK.as_bytes()[0],
    });
    boundary.map_or(reach, |at| at + 1)..end
}

const INNER: u32 = 10;
const NEXT_LETTER: u32 = 3;
const HEADLESS_WORD: u32 = 14;
const SKIPPED_WORD: u32 = 13;
const SKIPPED_PART: u32 = 5;
const SKIPPED_SMALL_WORD: u32 = 2;
const UNMATCHED_LETTER: u32 = 27;
const UNMATCHED_DIGIT: u32 = 12;
const NEVER: u32 = 1 << 20;

/// A letter or digit of the long form's window.
#[derive(Clone, Copy)]
struct Letter {
    lower: u8,
    initial: bool,
    /// The number of its word, where hyphens part words too.
    word: usize,
}

#[derive(Clone, Copy)]
struct Word {
    /// Where a long form that begins with this word starts.
    start: usize,
    initial: u8,
    small: bool,
    /// The cost of skipping every word up to and including this one.
    skipped: u32,
}

#[derive(Default)]
struct Aligner {
    short: Vec<u8>,
    letters: Vec<Letter>,
    words: Vec<Word>,
    /// The cheapest alignments of the rest of the short form: first letter used, and cost.
    paths: Vec<(usize, u32)>,
    next: Vec<(usize, u32)>,
}

/// One byte for a letter, so that a Greek letter matches its name's initial.
fn simple(c: char) -> u8 {
    match c {
        'α'..='ω' => b"abgdezetiklmnxoprsstupcpo"[c as usize - 'α' as usize],
        c if c.is_ascii() => c.to_ascii_lowercase() as u8,
        c => 128 | c as u8,
    }
}

impl Aligner {
    /// Where the long form of `short` starts, if one ends at the end of `window`.
    fn long_form(
        &mut self,
        text: &str,
        short: Range<usize>,
        window: Range<usize>,
    ) -> Option<usize> {
        let written = &text[short];
        self.short.clear();
        self.short.extend(written.chars().filter(|c| c.is_alphanumeric()).map(simple));
        self.split(text, window.clone());
        let length = self.short.len() as u32;
        let lower = !written.contains(char::is_uppercase);
        let budget = match length {
            1 => 0,
            _ if lower => 4 * length + 4,
            _ => 7 * length + 12,
        };
        let (word, cost) = self.align()?;
        let shuffled = self.shuffled_initials().filter(|_| cost > 20 && !lower);
        let word = shuffled.or((cost <= budget).then_some(word))?;
        let long = &text[self.words[word].start..window.end];
        let repeats = long.split(' ').any(|word| word == written);
        let balanced = long.matches(['(', '[']).count() == long.matches([')', ']']).count();
        (long.len() > written.len() + 1 && !repeats && balanced).then_some(self.words[word].start)
    }

    /// Lists the letters and words of as much of the window's end as a long form could fill.
    fn split(&mut self, text: &str, window: Range<usize>) {
        self.letters.clear();
        self.words.clear();
        let most = (2 * self.short.len()).min(self.short.len() + 4) + 1;
        let spaces = text[window.clone()].rmatch_indices(' ').nth(most);
        let mut at = spaces.map_or(window.start, |(at, _)| window.start + at + 1);
        let mut skipped = 0;
        for chunk in text[at..window.end].split(' ') {
            let mut lead =
                Some(at + chunk.len() - chunk.trim_start_matches(['"', '\'', '“']).len());
            let mut offset = at;
            for part in chunk.split_inclusive(|c: char| !c.is_alphanumeric()) {
                let word = part.trim_end_matches(|c: char| !c.is_alphanumeric());
                if let Some(first) = word.chars().next() {
                    let small = crate::fold::is_function_word(word) || matches!(word, "a" | "s");
                    let number = first.is_ascii_digit();
                    skipped += match lead {
                        _ if small => SKIPPED_SMALL_WORD,
                        Some(_) if !number && word != "type" => SKIPPED_WORD,
                        _ => SKIPPED_PART,
                    };
                    let start = if number { *lead.as_ref().unwrap_or(&offset) } else { offset };
                    // Locants belong to the name that follows them, as in "2,4-dinitrophenol".
                    let locants =
                        text[at..offset].bytes().filter(u8::is_ascii_alphabetic).count() <= 1;
                    let quote = chunk.len() - chunk.trim_start_matches(['"', '\'', '“']).len();
                    let start = if locants { at + quote } else { start };
                    let mut previous = ' ';
                    for c in word.chars() {
                        let initial = previous == ' '
                            || c.is_ascii_digit()
                            || previous.is_ascii_digit()
                            || c.is_uppercase();
                        self.letters.push(Letter {
                            lower: simple(c),
                            initial,
                            word: self.words.len(),
                        });
                        previous = c;
                    }
                    self.words.push(Word { start, initial: simple(first), small, skipped });
                    lead = None;
                }
                offset += part.len();
            }
            if chunk.ends_with(',') {
                skipped += SKIPPED_PART;
            }
            at += chunk.len() + 1;
        }
    }

    /// The first word and the cost of the cheapest alignment, found from right to left.
    fn align(&mut self) -> Option<(usize, u32)> {
        let (letters, words) = (&self.letters, &self.words);
        let end = letters.len();
        let all_skipped = words.last()?.skipped;
        self.paths.clear();
        self.paths.push((end, 0));
        for (position, &wanted) in self.short.iter().enumerate().rev() {
            self.next.clear();
            for (at, letter) in letters.iter().enumerate().filter(|l| l.1.lower == wanted) {
                let step = |&(to, cost): &(usize, u32)| {
                    let passed = words[letter.word].skipped;
                    let Some(target) = letters.get(to) else {
                        return cost + (all_skipped - passed) * 3 / 2;
                    };
                    cost + match target {
                        _ if to <= at => NEVER,
                        Letter { word, initial, .. } if *word > letter.word => {
                            let entry = if *initial { 0 } else { INNER + HEADLESS_WORD };
                            words[word - 1].skipped - passed + entry
                        }
                        Letter { initial: true, .. } => 1,
                        _ if to == at + 1 => NEXT_LETTER,
                        _ => INNER,
                    }
                };
                self.next.push((at, self.paths.iter().map(step).min().unwrap_or(NEVER)));
            }
            let plural = wanted == b's' && position + 1 == self.short.len() && position >= 2;
            let unmatched = match wanted {
                _ if plural => SKIPPED_PART,
                b'0'..=b'9' => UNMATCHED_DIGIT,
                _ if position == 0 => UNMATCHED_LETTER + SKIPPED_PART,
                _ => UNMATCHED_LETTER,
            };
            self.next.extend(self.paths.iter().map(|&(to, cost)| (to, cost + unmatched)));
            self.next.retain(|path| path.1 < 120);
            self.next.sort_unstable();
            self.next.dedup_by_key(|path| path.0);
            std::mem::swap(&mut self.paths, &mut self.next);
        }
        let complete = self.paths.iter().filter_map(|&(at, cost)| {
            let letter = letters.get(at)?;
            let opens = at == 0 || letters[at - 1].word != letter.word;
            let entry = if opens {
                0
            } else if letter.initial {
                INNER
            } else {
                INNER + HEADLESS_WORD
            };
            let small = words[letter.word].small;
            Some((letter.word, cost + entry + if small { UNMATCHED_LETTER } else { 0 }))
        });
        complete.min_by_key(|&(word, cost)| (cost, std::cmp::Reverse(word)))
    }

    /// The first word of a long form whose initials are the short form's in another order.
    fn shuffled_initials(&self) -> Option<usize> {
        let mut left = self.short.clone();
        for (number, word) in self.words.iter().enumerate().rev().filter(|_| self.short.len() > 1) {
            match left.iter().position(|&letter| letter == word.initial) {
                _ if word.small => {}
                Some(at) => _ = left.swap_remove(at),
                None => return None,
            }
            if left.is_empty() {
                return Some(number);
            }
        }
        None
    }
}
