//! Name folding: the spellings of one name become one sequence of pieces.
//!
//! `TGF-β1`, `TGFbeta1` and `tgf beta 1` are all `tgf beta 1`; `Wilms' tumours` is `wilm tumor`.

use unicode_normalization::UnicodeNormalization;
use unicode_normalization::char::is_combining_mark;

use crate::token::{Class, tokens};

/// The Greek letters' names in the order of their code points, final sigma included.
const GREEK: [&str; 25] = [
    "alpha", "beta", "gamma", "delta", "epsilon", "zeta", "eta", "theta", "iota", "kappa",
    "lambda", "mu", "nu", "xi", "omicron", "pi", "rho", "sigma", "sigma", "tau", "upsilon", "phi",
    "chi", "psi", "omega",
];

/// Whether `word` names a Greek letter and nothing else, as `rho` and `tau` do not.
pub(crate) fn is_greek(word: &str) -> bool {
    matches!(
        word,
        "alpha" | "beta" | "gamma" | "delta" | "epsilon" | "zeta" | "theta" | "kappa" | "lambda"
    )
}

/// Whether a folded piece is a word that carries no meaning in a name.
pub(crate) fn is_function_word(word: &str) -> bool {
    matches!(
        word,
        "of" | "the" | "and" | "in" | "with" | "to" | "for" | "or" | "by" | "on" | "at" | "from"
    )
}

fn roman(word: &str) -> Option<&'static str> {
    Some(match word {
        "i" => "1",
        "ii" => "2",
        "iii" => "3",
        "iv" => "4",
        "v" => "5",
        "vi" => "6",
        "vii" => "7",
        "viii" => "8",
        "ix" => "9",
        "x" => "10",
        "xi" => "11",
        "xii" => "12",
        "xiii" => "13",
        _ => return None,
    })
}

/// One piece of a token.
#[derive(Clone, Copy)]
pub(crate) struct Piece<'a> {
    /// The form that is matched.
    pub(crate) folded: &'a str,
    /// The letters as written; empty for numbers and Greek letters, whose spelling is free.
    pub(crate) letters: &'a str,
}

/// Folds tokens and names, reusing its buffers.
#[derive(Clone, Debug, Default)]
pub(crate) struct Folder {
    plain: String,
    folded: String,
}

impl Folder {
    /// Calls `each` with the pieces of one word token.
    pub(crate) fn token(&mut self, token: &str, mut each: impl FnMut(Piece<'_>)) {
        let mut rest = token;
        if !token.is_ascii() {
            without_accents(token, &mut self.plain);
            rest = &self.plain;
        }
        while !rest.is_empty() {
            let (run, after) = rest.split_at(run_length(rest));
            rest = after;
            if run.as_bytes()[0].is_ascii_digit() {
                each(Piece { folded: run, letters: "" });
            } else if run != " " {
                each(fold_letters(run, &mut self.folded));
            }
        }
    }

    /// Calls `each` with the pieces of a whole name, leaving out marks and possessives.
    pub(crate) fn name(&mut self, name: &str, mut each: impl FnMut(Piece<'_>)) {
        let mut apostrophe_end = None;
        for span in tokens(name) {
            let token = &name[span.clone()];
            match Class::of(token) {
                Class::Apostrophe => apostrophe_end = Some(span.end),
                Class::Word if apostrophe_end == Some(span.start) && is_s(token) => {}
                Class::Word => self.token(token, &mut each),
                _ => {}
            }
        }
    }

    /// A name's folded pieces with a space after each.
    pub(crate) fn key(&mut self, name: &str) -> String {
        let mut key = String::with_capacity(name.len() + 4);
        self.name(name, |piece| key.extend([piece.folded, " "]));
        key
    }
}

/// Whether the token is the `s` of a possessive, given that an apostrophe precedes it.
pub(crate) fn is_s(token: &str) -> bool {
    matches!(token, "s" | "S")
}

/// A token with its accents dropped and its Greek letters spelled out, as older abstracts have it.
pub(crate) fn spelled_out(token: &str) -> std::borrow::Cow<'_, str> {
    let mut plain = String::new();
    match Class::of(token) {
        _ if token.is_ascii() => {}
        Class::Word => without_accents(token, &mut plain),
        Class::Dash => plain.push('-'),
        Class::Apostrophe => plain.push('\''),
        _ => {}
    }
    plain.retain(|c| c != ' ');
    if plain.is_empty() { token.into() } else { plain.into() }
}

/// Writes `token` without accents, and with Greek letters spelled out between spaces.
fn without_accents(token: &str, out: &mut String) {
    out.clear();
    // A sharp s among capitals is a beta typed on a German keyboard.
    let german = token.bytes().any(|byte| byte.is_ascii_lowercase());
    for c in token.nfkd().filter(|&c| !is_combining_mark(c) && c != '\u{ad}') {
        match c {
            'α'..='ω' => out.extend([" ", GREEK[c as usize - 'α' as usize], " "]),
            'Α'..='Ω' => out.extend([" ", GREEK[c as usize - 'Α' as usize], " "]),
            'ß' => out.push_str(if german { "ss" } else { " beta " }),
            'æ' | 'œ' => out.push('e'),
            'ø' => out.push('o'),
            c => out.push(c),
        }
    }
}

/// The length of the first piece of `text`: digits, a space, a Greek name or other letters.
fn run_length(text: &str) -> usize {
    let bytes = text.as_bytes();
    if bytes[0] == b' ' {
        return 1;
    }
    if bytes[0].is_ascii_digit() {
        return bytes.iter().take_while(|byte| byte.is_ascii_digit()).count();
    }
    let mut at = 0;
    while bytes.get(at).is_some_and(|&byte| !byte.is_ascii_digit() && byte != b' ') {
        let lower = bytes[at..].iter().take_while(|byte| byte.is_ascii_lowercase()).count();
        if lower >= 4 && is_greek(&text[at..at + lower]) {
            return if at == 0 { lower } else { at };
        }
        at += lower.max(1);
    }
    at
}

fn fold_letters<'a>(mut letters: &'a str, folded: &'a mut String) -> Piece<'a> {
    // The plural of an acronym.
    if let [.., a, b, b's'] = letters.as_bytes()
        && a.is_ascii_uppercase()
        && b.is_ascii_uppercase()
    {
        letters = &letters[..letters.len() - 1];
    }
    folded.clear();
    if letters.is_ascii() {
        folded.push_str(letters);
        folded.make_ascii_lowercase();
    } else {
        folded.extend(letters.chars().flat_map(char::to_lowercase));
    }
    if let Some(number) = roman(folded) {
        return Piece { folded: number, letters: "" };
    }
    if is_greek(folded) {
        return Piece { folded, letters: "" };
    }
    if folded.len() >= 4 {
        singular(folded);
        american(folded);
    }
    Piece { folded, letters }
}

fn replace_end(word: &mut String, end: &str, with: &str) -> bool {
    let found = word.len() >= end.len() + 2 && word.ends_with(end);
    if found {
        word.truncate(word.len() - end.len());
        word.push_str(with);
    }
    found
}

/// Gives singular and plural one stem: `metastasis`, `metastases`; `disease`, `diseases`.
fn singular(word: &mut String) {
    if replace_end(word, "ies", "y") || replace_end(word, "sis", "s") {
        return;
    }
    if !matches!(word.as_bytes(), [.., b's' | b'u' | b'i', b's']) {
        replace_end(word, "s", "");
    }
    if matches!(word.as_bytes(), [_, _, .., b's' | b'x' | b'h' | b'a', b'e']) {
        word.pop();
    }
    replace_end(word, "omata", "oma");
}

fn american(word: &mut String) {
    if word.len() < 5 {
        return;
    }
    if word.as_bytes().windows(2).any(|pair| matches!(pair, b"ae" | b"oe" | b"uc" | b"lp")) {
        for (british, american) in [("ae", "e"), ("oe", "e"), ("leuc", "leuk"), ("sulph", "sulf")] {
            if word.contains(british) {
                *word = word.replace(british, american);
            }
        }
    }
    for (british, american) in [
        ("our", "or"),
        ("oural", "oral"),
        ("isation", "ization"),
        ("ised", "ized"),
        ("ising", "izing"),
        ("tre", "ter"),
        ("bre", "ber"),
    ] {
        replace_end(word, british, american);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn spellings_of_one_name_fold_alike() {
        let mut folder = Folder::default();
        for spellings in [
            &["TGF-β1", "TGFbeta1", "tgf beta 1", "TGF‐ß1"][..],
            &["NF-κB", "NF-kappaB", "NF kappa B"],
            &["Wilms' tumours", "Wilms tumor", "WILMS TUMOR"],
            &["type-i glycoprotein", "type i glycoprotein", "Type 1 glycoproteins"],
            &["Sjögren’s", "Sjo\u{308}gren", "Sjogrens"],
            &["haemolytic anaemias", "hemolytic anemia"],
            &["metastasis", "metastases"],
            &["neuropathy", "neuropathies"],
            &["fistula", "fistulae", "fistulas"],
        ] {
            for spelling in spellings {
                assert_eq!(folder.key(spelling), folder.key(spellings[0]), "{spelling}");
            }
        }
        assert_ne!(folder.key("TGF-α"), folder.key("TGF-beta"));
        assert_ne!(folder.key("IL-1-2"), folder.key("IL12"));
    }
}
