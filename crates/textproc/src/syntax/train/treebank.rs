//! The answers of a treebank, checked and numbered.

use super::lessons::Arc;
use crate::syntax::conllu::Sentence;
use crate::syntax::parsing::MOST_LABELS;
use crate::syntax::worker::WINDOW;
use crate::{Error, Tag};

pub(super) struct Treebank {
    pub(super) labels: Vec<String>,
    pub(super) tags: Vec<Vec<Tag>>,
    pub(super) arcs: Vec<Vec<Arc>>,
}

impl Treebank {
    pub(super) fn new(sentences: &[Sentence]) -> Result<Self, Error> {
        if sentences.is_empty() {
            return Err(Error::EmptyTreebank);
        }
        // The parser needs a label for the root and one for anything else, whatever the treebank has.
        let labels = vec!["root".to_owned(), "dep".to_owned()];
        let mut treebank = Self { labels, tags: Vec::new(), arcs: Vec::new() };
        for sentence in sentences {
            treebank.add(sentence)?;
        }
        Ok(treebank)
    }

    fn add(&mut self, sentence: &Sentence) -> Result<(), Error> {
        let length = sentence.words.len();
        if length > WINDOW {
            return Err(sentence.error(format!("{length} words; training takes at most {WINDOW}")));
        }
        let (mut tags, mut arcs) = (Vec::new(), Vec::new());
        for (word, head) in sentence.words.iter().zip(sentence.heads()?) {
            tags.push(Tag::from_penn(&word.xpos).ok_or_else(|| {
                sentence.error(format!("{:?} has XPOS {:?}, not a Penn tag", word.form, word.xpos))
            })?);
            let known = self.labels.iter().skip(1).position(|label| *label == word.label);
            let label = match (head, known) {
                (None, _) => 0,
                (_, Some(label)) => label + 1,
                _ if self.labels.len() == MOST_LABELS => {
                    let cause =
                        format!("{:?} is past the limit of {MOST_LABELS} labels", word.label);
                    return Err(sentence.error(cause));
                }
                _ => {
                    self.labels.push(word.label.clone());
                    self.labels.len() - 1
                }
            };
            arcs.push(Arc { head: head.unwrap_or(length), label: label as u8 });
        }
        self.tags.push(tags);
        self.arcs.push(arcs);
        Ok(())
    }
}
