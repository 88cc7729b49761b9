//! Stems, under which `renal tumors` and `tumor of the kidney` are the same bag of words.

use crate::fold::{Folder, is_function_word, is_greek};

/// Words that stand for each other in names, as they are folded. The first is the stem.
const ALIKE: &[&[&str]] = &[
    &["tumor", "cancer", "neoplasm", "neoplasia", "malignancy", "carcinoma", "neoplastic"],
    &["diseas", "disorder", "syndrome", "condition", "illness"],
    &["deficiency", "deficient", "deficit"],
    &["abnormality", "anomaly", "malformation", "abnormal", "defect"],
    &["hereditary", "inherited", "familial", "heritable", "genetic"],
    &["injury", "damage"],
    &["kidney", "renal"],
    &["liver", "hepatic"],
    &["heart", "cardiac"],
    &["lung", "pulmonary"],
    &["brain", "cerebral"],
    &["stomach", "gastric"],
    &["eye", "ocular"],
    &["skin", "cutaneous"],
    &["muscle", "muscular"],
    &["breast", "mammary"],
];

const SUFFIXES: [&str; 22] = [
    "ically", "ical", "otic", "atous", "ation", "ated", "ity", "ive", "ion", "ism", "ian", "ous",
    "ic", "ia", "al", "ar", "um", "us", "os", "y", "e", "a",
];

/// The stem of a folded piece, or `None` for one that means nothing in a name.
pub(super) fn stem(word: &str) -> Option<&str> {
    if is_function_word(word) || matches!(word, "type" | "gene" | "human" | "form") {
        return None;
    }
    if let Some(alike) = ALIKE.iter().find(|alike| alike.contains(&word)) {
        return Some(alike[0]);
    }
    let stems = SUFFIXES.iter().filter_map(|suffix| word.strip_suffix(suffix));
    Some(stems.into_iter().find(|stem| stem.len() >= 4).unwrap_or(word))
}

/// Whether a stem tells members of a family apart: a number, a Greek letter or a single letter.
pub(super) fn is_specifier(stem: &str) -> bool {
    stem.len() == 1
        || stem.starts_with(|c: char| c.is_ascii_digit())
        || is_greek(stem)
        || stem == "alph"
}

/// A name's distinct stems, sorted.
pub(super) fn stems(name: &str) -> Vec<String> {
    let mut stems = Vec::new();
    Folder::default().name(name, |piece| stems.extend(stem(piece.folded).map(str::to_owned)));
    stems.sort_unstable();
    stems.dedup();
    stems
}
