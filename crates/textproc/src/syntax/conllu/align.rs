//! Laying another parser's tree over a text.

use std::ops::Range;

use super::Sentence;
use crate::syntax::tree::{Tree, depths, disjoint, overlapping};
use crate::token::is_blank;
use crate::{Error, Tag};

/// How Penn Treebank tools spell some marks.
const ESCAPES: &[(&str, &[&str])] = &[
    ("-LRB-", &["("]),
    ("-RRB-", &[")"]),
    ("-LSB-", &["["]),
    ("-RSB-", &["]"]),
    ("-LCB-", &["{"]),
    ("-RCB-", &["}"]),
    ("``", &["\"", "“"]),
    ("''", &["\"", "”"]),
];

/// A hash of the text that some words spell, which is the same however the text is split and
/// whether or not its brackets are escaped. It serves to find a sentence's tree among many.
///
/// ```
/// use textproc::syntax::conllu::fingerprint;
///
/// assert_eq!(fingerprint(["IL", "-", "6", "-LRB-", "n", "-RRB-"]), fingerprint(["IL-6 (n)"]));
/// assert_ne!(fingerprint(["IL-6"]), fingerprint(["IL6"]));
/// ```
pub fn fingerprint<'a>(words: impl IntoIterator<Item = &'a str>) -> u64 {
    let mut text: String = words.into_iter().flat_map(|word| word.split(is_blank)).collect();
    for (escape, marks) in ESCAPES {
        if text.contains(escape) {
            text = text.replace(escape, marks[0]);
        }
    }
    xxhash_rust::xxh3::xxh3_64(text.replace(['“', '”'], "\"").as_bytes())
}

impl Sentence {
    /// This sentence's tree over the `sentence` of `text`, as [`Worker::parse`] would give it.
    ///
    /// The words must spell the sentence, white space aside. The words that a mention overlaps
    /// become one node, in the place of the one nearest the root. Two mentions in one word, as in
    /// `BRCA1/BRCA2`, share their node. An XPOS that is no Penn tag becomes [`Tag::Unknown`].
    ///
    /// # Panics
    /// If `sentence` is not a slice of `text`.
    ///
    /// [`Worker::parse`]: crate::syntax::Worker::parse
    pub fn align(
        &self,
        text: &str,
        sentence: Range<usize>,
        mentions: &[Range<usize>],
    ) -> Result<Tree<'_>, Error> {
        let heads = self.heads()?;
        let depths = depths(&heads).unwrap_or_default();
        let spans = self.locate(text, sentence.clone())?;
        let mut joins_previous = vec![false; spans.len()];
        for mention in disjoint(text, &sentence, mentions) {
            overlapping(&spans, &mention).skip(1).for_each(|word| joins_previous[word] = true);
        }
        let words: Vec<_> = (0..spans.len()).collect();
        let groups: Vec<_> = words.chunk_by(|_, &word| joins_previous[word]).collect();
        let nodes: Vec<_> = groups
            .iter()
            .enumerate()
            .flat_map(|(node, words)| words.iter().map(move |_| node))
            .collect();
        let mut tree = Tree::default();
        for words in groups {
            // Its head is nearer the root than any word of the group, so no cycle can arise.
            let top = words.iter().copied().min_by_key(|&word| depths[word]).unwrap_or(words[0]);
            let word = &self.words[top];
            tree.spans.push(spans[words[0]].start..spans[words[words.len() - 1]].end);
            tree.tags.push(Tag::from_penn(&word.xpos).unwrap_or(Tag::Unknown));
            tree.lemmas
                .push(if word.lemma == "_" { &word.form } else { &word.lemma }.to_lowercase());
            tree.heads.push(heads[top].map(|head| nodes[head]));
            tree.labels.push(&word.label);
        }
        Ok(tree)
    }

    /// Each word's bytes in `text`.
    fn locate(&self, text: &str, sentence: Range<usize>) -> Result<Vec<Range<usize>>, Error> {
        let mut rest = &text[sentence.clone()];
        let mismatch = |form: &str, rest: &str| {
            let found = &rest[..rest.floor_char_boundary(30)];
            self.error(format!("the words have {form:?} where the text has {found:?}"))
        };
        let mut spans = Vec::new();
        for form in self.forms() {
            rest = rest.trim_start_matches(is_blank);
            let start = sentence.end - rest.len();
            let escaped =
                ESCAPES.iter().filter(|(name, _)| *name == form).flat_map(|(_, marks)| *marks);
            let after =
                [&form].into_iter().chain(escaped).find_map(|spelling| strip(rest, spelling));
            rest = after.ok_or_else(|| mismatch(form, rest))?;
            spans.push(start..sentence.end - rest.len());
        }
        match rest.trim_start_matches(is_blank) {
            "" => Ok(spans),
            rest => Err(mismatch("", rest)),
        }
    }
}

/// `text` after `word`, white space aside.
fn strip<'a>(text: &'a str, word: &str) -> Option<&'a str> {
    let mut letters = word.chars().filter(|&letter| !is_blank(letter));
    letters.try_fold(text, |rest, letter| rest.trim_start_matches(is_blank).strip_prefix(letter))
}
