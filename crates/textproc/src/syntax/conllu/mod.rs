//! CoNLL-U files: <https://universaldependencies.org/format.html>.
//!
//! ```
//! use textproc::syntax::conllu::Reader;
//!
//! let file = "# sent_id = 1\n1\tIt\tit\tPRON\tPRP\t_\t2\tnsubj\t_\t_\n\
//!             2\trose\trise\tVERB\tVBD\t_\t0\troot\t_\t_\n\n";
//! let sentence = Reader::new(file.as_bytes()).next().unwrap()?;
//! assert_eq!(sentence.heads()?, [Some(1), None]);
//! assert_eq!(sentence.to_string(), file);
//! # Ok::<(), textproc::Error>(())
//! ```

mod align;
mod reader;

use std::fmt;
use std::ops::Range;

use serde::{Deserialize, Serialize};

use super::tree::{Tree, depths};
use crate::Error;
pub use align::fingerprint;
pub use reader::Reader;

const NO_SPACE: &str = "SpaceAfter=No";

/// A word's line. An unknown field holds `_`.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Word {
    /// The word as it is written.
    pub form: String,
    /// Its lemma.
    pub lemma: String,
    /// Its universal tag.
    pub upos: String,
    /// The treebank's own tag.
    pub xpos: String,
    /// Morphological features.
    pub features: String,
    /// The number of its head, from 1, or 0 for the root.
    pub head: Option<usize>,
    /// Its relation to its head.
    pub label: String,
    /// Enhanced dependencies.
    pub enhanced: String,
    /// Anything else, such as `SpaceAfter=No`.
    pub misc: String,
}

impl Word {
    /// Whether no space follows the word.
    pub fn touches_next(&self) -> bool {
        self.misc.split('|').any(|item| item == NO_SPACE)
    }

    fn new(form: &str, touches_next: bool) -> Self {
        let blank = || "_".to_owned();
        Self {
            form: one_line(form),
            lemma: blank(),
            upos: blank(),
            xpos: blank(),
            features: blank(),
            head: None,
            label: blank(),
            enhanced: blank(),
            misc: if touches_next { NO_SPACE.to_owned() } else { blank() },
        }
    }
}

/// A sentence. It displays as its lines and the blank line after them.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Sentence {
    /// The line of the file at which it starts, or 0.
    pub line: u64,
    /// The comment lines, each without its `#` and the space around it.
    pub comments: Vec<String>,
    /// The words.
    pub words: Vec<Word>,
    /// The lines of multiword tokens, each with the index of the word that it stands before.
    pub multiwords: Vec<(usize, String)>,
}

impl Sentence {
    /// The sentence that `tree` was parsed from, with a `text` comment after `comments`.
    pub fn from_tree(text: &str, tree: &Tree, comments: Vec<String>) -> Self {
        let word = |(at, span): (usize, &Range<usize>)| {
            let touches_next = tree.spans.get(at + 1).is_some_and(|next| next.start == span.end);
            Word::new(&text[span.clone()], touches_next)
        };
        let words = tree.spans.iter().enumerate().map(word).collect();
        let mut sentence = Self { comments, words, ..Self::default() };
        sentence.comments.push(format!("text = {}", sentence.text().0));
        sentence.annotate(tree);
        sentence
    }

    /// Replaces everything but the forms and the last column by what `tree` says of each word.
    pub fn annotate(&mut self, tree: &Tree) {
        for (at, word) in self.words.iter_mut().enumerate().take(tree.spans.len()) {
            word.lemma = one_line(&tree.lemmas[at]);
            tree.tags[at].universal().clone_into(&mut word.upos);
            tree.tags[at].penn().clone_into(&mut word.xpos);
            "_".clone_into(&mut word.features);
            word.head = Some(tree.heads[at].map_or(0, |head| head + 1));
            tree.labels[at].clone_into(&mut word.label);
            "_".clone_into(&mut word.enhanced);
        }
    }

    /// The value of the comment `# key = value`.
    pub fn comment(&self, key: &str) -> Option<&str> {
        let mut pairs = self.comments.iter().filter_map(|comment| comment.split_once('='));
        pairs.find(|(name, _)| name.trim() == key).map(|(_, value)| value.trim())
    }

    /// The words as they are written.
    pub fn forms(&self) -> impl Iterator<Item = &str> {
        self.words.iter().map(|word| &*word.form)
    }

    /// The text that the words and their spacing make, and each word's bytes in it.
    pub fn text(&self) -> (String, Vec<Range<usize>>) {
        let (mut text, mut spans, mut is_spaced) = (String::new(), Vec::new(), false);
        for word in &self.words {
            text.extend(is_spaced.then_some(' '));
            spans.push(text.len()..text.len() + word.form.len());
            text.push_str(&word.form);
            is_spaced = !word.touches_next();
        }
        (text, spans)
    }

    /// The index of each word's head, or an error if the words do not make one tree.
    pub fn heads(&self) -> Result<Vec<Option<usize>>, Error> {
        let head = |word: &Word| match word.head {
            Some(head) if head <= self.words.len() => Ok(head.checked_sub(1)),
            Some(head) => {
                Err(self.error(format!("the head of {:?}, {head}, is no word", word.form)))
            }
            None => Err(self.error(format!("{:?} has no head", word.form))),
        };
        let heads = self.words.iter().map(head).collect::<Result<Vec<_>, _>>()?;
        match heads.iter().filter(|head| head.is_none()).count() {
            1 if depths(&heads).is_some() => Ok(heads),
            1 => Err(self.error("its heads make a cycle".to_owned())),
            roots => Err(self.error(format!("it has {roots} roots, not one"))),
        }
    }

    pub(super) fn error(&self, cause: String) -> Error {
        Error::BadRecord { line: self.line, cause: format!("in this sentence, {cause}") }
    }
}

impl fmt::Display for Sentence {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        for comment in &self.comments {
            writeln!(out, "# {}", one_line(comment))?;
        }
        let mut multiwords = self.multiwords.iter().peekable();
        for (at, word) in self.words.iter().enumerate() {
            while let Some((_, line)) = multiwords.next_if(|(before, _)| *before <= at) {
                writeln!(out, "{line}")?;
            }
            let Word { form, lemma, upos, xpos, features, head, label, enhanced, misc } = word;
            let head: &dyn fmt::Display = head.as_ref().map_or(&"_", |head| head);
            write!(out, "{}\t{form}\t{lemma}\t{upos}\t{xpos}\t{features}\t", at + 1)?;
            writeln!(out, "{head}\t{label}\t{enhanced}\t{misc}")?;
        }
        writeln!(out)
    }
}

/// `text` with a space for each tab or line break, which would end its field.
fn one_line(text: &str) -> String {
    text.replace(|character: char| character.is_whitespace() || character.is_control(), " ")
}
