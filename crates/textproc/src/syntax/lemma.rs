//! Lemmas, by rules that rewrite a word's ending.

use std::collections::{BTreeMap, HashMap};

use rustc_hash::FxBuildHasher;
use serde::{Deserialize, Serialize};

use crate::Tag;

/// The longest ending, in bytes, that a rule is learned for. Irregular words are listed whole.
const LONGEST_ENDING: usize = 6;
/// Stands before a word, so that a whole word is an ending too.
const START: char = ' ';

/// Cuts bytes off a word, and appends others.
#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
struct Edit {
    cut: usize,
    append: String,
}

impl Edit {
    fn between(word: &str, lemma: &str) -> Self {
        let shared = word.chars().zip(lemma.chars()).take_while(|(a, b)| a == b);
        let kept: usize = shared.map(|(character, _)| character.len_utf8()).sum();
        Self { cut: word.len() - kept, append: lemma[kept..].to_owned() }
    }
}

/// The rules of a treebank, as they are stored.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(super) struct Lemmatiser {
    /// Whether the treebank writes every number as 0, as CRAFT does.
    folds_numbers: bool,
    /// Of the endings that a word has, the longest decides.
    rules: Vec<(Tag, String, Edit)>,
}

impl Lemmatiser {
    /// Learns from each word's form, tag and lemma. A lemma of `_` is unknown.
    pub(super) fn learn<'a>(words: impl Iterator<Item = (&'a str, Tag, &'a str)> + Clone) -> Self {
        let words = words.filter(|&(_, _, lemma)| lemma != "_");
        let unchanged = |folds| {
            words.clone().filter(|&(form, _, lemma)| fold(form, folds)[1..] == *lemma).count()
        };
        let folds_numbers = unchanged(true) > unchanged(false);

        type Votes = BTreeMap<Edit, usize>;
        let mut whole = BTreeMap::<(u8, String), Votes>::new();
        for (form, tag, lemma) in words {
            let word = fold(form, folds_numbers);
            let edit = Edit::between(&word[1..], lemma);
            *whole.entry((tag as u8, word)).or_default().entry(edit).or_default() += 1;
        }
        let winner = |votes: &Votes| {
            let most = votes.iter().rev().max_by_key(|&(_, count)| count);
            most.map(|(edit, _)| edit.clone()).unwrap_or_default()
        };
        // A word votes once however common it is: new words behave like the rare ones.
        let mut ballots = BTreeMap::<(usize, u8, &str), Votes>::new();
        for ((tag, word), votes) in &whole {
            let edit = winner(votes);
            for ending in endings(word).filter(|ending| ending.len() >= edit.cut) {
                let votes = ballots.entry((ending.len(), *tag, ending)).or_default();
                *votes.entry(edit.clone()).or_default() += 1;
            }
        }
        // Shortest first, keeping a rule only where it overrules the shorter ones.
        let (mut rules, mut known) = (Vec::new(), Rules::new(folds_numbers));
        for ((_, tag, ending), votes) in ballots {
            let (tag, edit) = (Tag::ALL[usize::from(tag)], winner(&votes));
            let standing = known.find(ending, tag).cloned().unwrap_or_default();
            let is_backed = ending.starts_with(START) || votes[&edit] > 1;
            if is_backed && votes[&edit] > votes.get(&standing).copied().unwrap_or(0) {
                known.edits[tag as usize].insert(ending.to_owned(), edit.clone());
                rules.push((tag, ending.to_owned(), edit));
            }
        }
        Self { folds_numbers, rules }
    }

    pub(super) fn index(&self) -> Rules {
        let mut rules = Rules::new(self.folds_numbers);
        for (tag, ending, edit) in &self.rules {
            rules.edits[*tag as usize].insert(ending.clone(), edit.clone());
        }
        rules
    }
}

/// A lemmatiser, for look-up.
#[derive(Debug)]
pub(super) struct Rules {
    folds_numbers: bool,
    /// By tag and ending.
    edits: Vec<HashMap<String, Edit, FxBuildHasher>>,
}

impl Rules {
    fn new(folds_numbers: bool) -> Self {
        Self { folds_numbers, edits: vec![HashMap::default(); Tag::ALL.len()] }
    }

    fn find(&self, word: &str, tag: Tag) -> Option<&Edit> {
        endings(word).find_map(|ending| self.edits[tag as usize].get(ending))
    }

    pub(super) fn lemma(&self, form: &str, tag: Tag) -> String {
        let mut word = fold(form, self.folds_numbers);
        let edit = self.find(&word, tag);
        word.remove(0);
        if let Some(Edit { cut, append }) = edit
            && let Some(kept) = word.len().checked_sub(*cut)
            && word.is_char_boundary(kept)
            && kept + append.len() > 0
        {
            word.replace_range(kept.., append);
        }
        word
    }
}

/// [`START`], then the form in lower case.
fn fold(form: &str, folds_numbers: bool) -> String {
    let mut word = String::with_capacity(form.len() + 2);
    word.push(START);
    let mut in_number = false;
    for (at, character) in form.char_indices() {
        let is_separator = matches!(character, '.' | ',')
            && (in_number || at == 0)
            && form.as_bytes().get(at + 1).is_some_and(u8::is_ascii_digit);
        let is_number = folds_numbers && (character.is_ascii_digit() || is_separator);
        if !is_number {
            word.push(character.to_ascii_lowercase());
        } else if !in_number {
            word.push('0');
        }
        in_number = is_number;
    }
    word
}

/// The whole word and then its endings, longest first.
fn endings(word: &str) -> impl Iterator<Item = &str> {
    let starts = word.len().saturating_sub(LONGEST_ENDING).max(1)..word.len();
    [0].into_iter().chain(starts).filter_map(|start| word.get(start..))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn endings_generalise_and_irregular_words_do_not() {
        let plurals = "cells cell,genes gene,rats rat,dogs dog,assays assay,bodies body,\
                       studies study,mice mouse,T1Rs t0r,P53 p0";
        let words = plurals.split(',').filter_map(|pair| pair.split_once(' '));
        let rules = Lemmatiser::learn(words.map(|(form, lemma)| (form, Tag::Nns, lemma))).index();
        let lemmas = ["Tumours", "remedies", "mice", "slice", "s", "β12.5s"]
            .map(|form| rules.lemma(form, Tag::Nns));
        assert_eq!(lemmas, ["tumour", "remedy", "mouse", "slice", "s", "β0"]);
        assert_eq!(rules.lemma("its", Tag::PrpPossessive), "its");
    }
}
