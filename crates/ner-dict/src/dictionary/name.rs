//! What a name demands of the text that matches it, beyond folding alike.

use xxhash_rust::xxh3::xxh3_64;

use crate::fold::Piece;
use crate::{Kind, Role};

/// How a name or a stretch of text is written. Spellings of neighbouring pieces add up.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Spelling {
    /// A hash of the letters as written.
    pub(crate) exact: u32,
    /// A hash of the letters in lower case.
    pub(crate) lower: u32,
    pub(crate) letters: u8,
    pub(crate) digits: u8,
    pub(crate) capitals: u8,
    pub(crate) pieces: u8,
    /// The length of the longest piece that is written like a word, not like an acronym.
    pub(crate) longest_word: u8,
}

impl Spelling {
    pub(crate) fn of(piece: Piece<'_>) -> Self {
        let count = |n: usize| n.min(255) as u8;
        let bytes = piece.letters.as_bytes();
        if bytes.is_empty() {
            return Self { digits: count(piece.folded.len()), pieces: 1, ..Self::default() };
        }
        let capitals = bytes.iter().filter(|byte| byte.is_ascii_uppercase()).count();
        let mut lower = [0; 24];
        let lower = &mut lower[..bytes.len().min(24)];
        lower.iter_mut().zip(bytes).for_each(|(to, from)| *to = from.to_ascii_lowercase());
        let wordy = capitals == usize::from(bytes[0].is_ascii_uppercase()) || bytes.len() >= 9;
        Self {
            exact: xxh3_64(bytes) as u32,
            lower: xxh3_64(lower) as u32,
            letters: count(bytes.len()),
            digits: 0,
            capitals: count(capitals),
            pieces: 1,
            longest_word: if wordy { count(bytes.len()) } else { 0 },
        }
    }

    pub(crate) fn add(&mut self, other: Self) {
        self.exact = self.exact.wrapping_add(other.exact);
        self.lower = self.lower.wrapping_add(other.lower);
        self.letters = self.letters.saturating_add(other.letters);
        self.digits = self.digits.saturating_add(other.digits);
        self.capitals = self.capitals.saturating_add(other.capitals);
        self.pieces = self.pieces.saturating_add(other.pieces);
        self.longest_word = self.longest_word.max(other.longest_word);
    }

    /// The number of letters and digits.
    pub(crate) fn length(self) -> u8 {
        self.letters.saturating_add(self.digits)
    }
}

/// A stretch of text that folds to some name.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Surface {
    pub(crate) spelling: Spelling,
    /// It runs across a comma, a bracket or the like.
    pub(crate) pause: bool,
    /// A space parts a number or a plain word from what precedes it.
    pub(crate) spaced: bool,
    /// It is a piece of a longer code, as `AD` is of `AD-7`.
    pub(crate) partial: bool,
}

/// How well text fits a name, from best to worst.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Fit {
    /// As written, or a name in words, whose case is free.
    Exact,
    /// A symbol in another case that cannot be an English word, such as `Brca1`.
    Case,
    /// Any other form of a symbol, such as `Rest`. It takes the CRF to make this a mention.
    Loose,
}

/// How far a name is trusted without support from its document.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Trust {
    /// On the user's allow list.
    Allowed,
    Normal,
    /// On our list of names that mostly mean something else.
    Doubted,
}

/// One name of one concept.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Name {
    pub(crate) concept: u32,
    exact: u32,
    lower: u32,
    pub(crate) kind: Kind,
    pub(crate) role: Role,
    pub(crate) trust: Trust,
    /// It is a symbol or an acronym, so its case matters.
    pub(crate) symbol: bool,
    pause: bool,
    spaced: bool,
    /// It is an acronym and a word, like `WAS protein`.
    capitals: bool,
}

impl Name {
    pub(crate) fn new(
        text: &str,
        spelling: Spelling,
        concept: u32,
        kind: Kind,
        role: Role,
    ) -> Self {
        let spaced = text.contains(' ');
        let shouted = spelling.capitals == spelling.letters;
        let titled = spaced || (kind != Kind::Gene && role == Role::Preferred);
        let shortest_word = if kind == Kind::Gene && !spaced { 5 } else { 4 };
        let wordy = spelling.longest_word >= shortest_word
            || (shouted && titled && spelling.letters >= 6)
            || (spaced && spelling.capitals <= 1 && spelling.letters >= 5);
        Self {
            concept,
            exact: spelling.exact,
            lower: spelling.lower,
            kind,
            role,
            trust: Trust::Normal,
            symbol: !wordy,
            pause: text.contains([',', '(', '[', '/', '+', ':', '&']),
            spaced,
            capitals: !shouted && spelling.pieces == 2 && spelling.capitals >= 2 && {
                text.split([' ', '-']).any(|w| w.len() >= 2 && !w.contains(char::is_lowercase))
            },
        }
    }

    /// How well `surface`, which folds to this name, fits it.
    pub(crate) fn fit(&self, surface: &Surface) -> Option<Fit> {
        let text = surface.spelling;
        if surface.pause && !self.pause {
            None
        } else if !self.symbol {
            Some(if self.capitals && text.capitals == 0 { Fit::Loose } else { Fit::Exact })
        } else if text.lower != self.lower {
            None
        } else if surface.partial || (surface.spaced && !self.spaced) {
            Some(Fit::Loose)
        } else if text.exact == self.exact {
            Some(Fit::Exact)
        } else if text.digits > 0
            && text.letters >= 2
            && text.length() >= 4
            && self.kind == Kind::Gene
        {
            Some(Fit::Case)
        } else {
            Some(Fit::Loose)
        }
    }
}

/// The ways that running text writes a vocabulary's name.
pub(crate) fn variants(name: &str, kind: Kind, mut each: impl FnMut(&str)) {
    // A trailing remark, as in "period homolog 1 (Drosophila)".
    let bare = match name.strip_suffix(')').and_then(|name| name.rsplit_once(" (")) {
        Some((bare, _)) if kind == Kind::Gene || name.ends_with("(disease)") => bare,
        _ => name,
    };
    let inverted = bare.split_once(", ").filter(|_| kind != Kind::Gene);
    // Left as it is, "cancer, breast" would match the middle of a list.
    if inverted.is_none_or(|(head, tail)| head.contains(' ') || tail.contains(' ')) {
        each(bare);
    }
    if inverted.is_some() {
        let mut parts: Vec<_> = bare.split(", ").collect();
        let numbered = |part: &&str| {
            part.get(..5).is_some_and(|start| start.eq_ignore_ascii_case("type "))
                || part.starts_with(|c: char| c.is_ascii_digit()) && part.len() <= 3
        };
        let number = parts.pop_if(|part| numbered(part));
        if parts.len() <= 4 {
            parts.reverse();
            let turned = parts.join(" ");
            match number {
                Some(number) if number.contains(' ') => {
                    each(&[number, " ", &turned].concat());
                    each(&[&turned, " ", number].concat());
                }
                Some(number) => each(&[&turned, " ", number].concat()),
                None => each(&turned),
            }
        }
    }
}
