//! The cheapest way to find the letters of a short form in the words before it.

use std::ops::Range;

const INNER: u32 = 10;
const NEXT_LETTER: u32 = 3;
const HEADLESS_WORD: u32 = 14;
const SKIPPED_WORD: u32 = 12;
const SKIPPED_PART: u32 = 5;
const SKIPPED_SMALL_WORD: u32 = 2;
const UNMATCHED_LETTER: u32 = 32;
const UNMATCHED_DIGIT: u32 = 16;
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
pub(super) struct Aligner {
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
    pub(super) fn long_form(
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
            _ if lower => 5 * length + 8,
            _ => 6 * length + 16,
        };
        let (word, cost) = self.align()?;
        let shuffled = self.shuffled_initials().filter(|_| cost > 20 && !lower);
        let word = shuffled.or((cost <= budget).then_some(word))?;
        let long = &text[self.words[word].start..window.end];
        let repeats = long.split([' ']).any(|word| word == written);
        let balanced = long.matches(['(', '[']).count() == long.matches([')', ']']).count();
        // One symbol beside another is a synonym, not its long form.
        let wordy =
            long.as_bytes().split(|byte| !byte.is_ascii_alphabetic()).any(|word| word.len() >= 4);
        (long.len() > written.len() + 1 && wordy && !repeats && balanced)
            .then_some(self.words[word].start)
    }

    /// Lists the letters and words of as much of the window's end as a long form could fill.
    fn split(&mut self, text: &str, window: Range<usize>) {
        self.letters.clear();
        self.words.clear();
        let most = (2 * self.short.len()).min(self.short.len() + 4) + 2;
        let spaces = text[window.clone()].rmatch_indices([' ']).nth(most);
        let mut at = spaces.map_or(window.start, |(at, _)| window.start + at + 1);
        let mut skipped = 0;
        for chunk in text[at..window.end].split([' ']) {
            let mut leads = true;
            // Another abbreviation in passing, as in "growth factor (GF) receptor".
            let mut bracketed =
                chunk.starts_with('(') && chunk[1..].starts_with(char::is_uppercase);
            for part in chunk.split_inclusive(|c: char| !c.is_alphanumeric()) {
                let word = part.trim_end_matches(|c: char| !c.is_alphanumeric());
                if let Some(first) = word.chars().next() {
                    let small = crate::fold::is_function_word(word) || matches!(word, "a" | "s");
                    let generic =
                        matches!(word, "type" | "gene" | "protein" | "domain" | "complex" | "acid");
                    skipped += match leads && !generic && !first.is_ascii_digit() {
                        _ if bracketed => 0,
                        _ if small => SKIPPED_SMALL_WORD,
                        true => SKIPPED_WORD,
                        false => SKIPPED_PART,
                    };
                    self.push_letters(word);
                    self.words.push(Word {
                        start: at,
                        initial: simple(first),
                        small: small || bracketed,
                        skipped,
                    });
                    leads = false;
                }
                bracketed &= !part.ends_with(')');
                at += part.len();
            }
            if chunk.ends_with(',') {
                skipped += SKIPPED_PART;
            }
            at += 1;
        }
    }

    fn push_letters(&mut self, written: &str) {
        let word = self.words.len();
        let digit = match written {
            "I" | "one" | "first" => Some(b'1'),
            "II" | "two" | "Two" | "second" => Some(b'2'),
            "III" | "three" | "Three" | "third" => Some(b'3'),
            "IV" | "four" => Some(b'4'),
            _ => None,
        };
        self.letters.extend(digit.map(|lower| Letter { lower, initial: true, word }));
        let mut previous = ' ';
        for c in written.chars() {
            let initial = previous == ' '
                || c.is_ascii_digit()
                || previous.is_ascii_digit()
                || c.is_uppercase();
            self.letters.push(Letter { lower: simple(c), initial, word });
            previous = c;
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
                        return cost + (all_skipped - passed) * 5 / 4;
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
