use serde::{Deserialize, Serialize};

use crate::features::{Atom, stem};
use crate::stance::{self, Cue};
use crate::{Candidate, Error};

/// Which end of a pair a mention can be.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub enum Role {
    /// A gene or its product.
    Gene,
    /// A disease.
    Disease,
}

/// A convention for dependency trees. Paths in one say little to a model trained on the other.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Scheme {
    /// Prepositions head their phrases (`prep`, `pobj`), as in Stanford's basic dependencies.
    Stanford,
    /// Prepositions hang from their nouns (`case`, `obl`), as in Universal Dependencies.
    Universal,
}

#[derive(Clone, Debug)]
pub(crate) struct Word<'a> {
    pub(crate) form: Atom<'a>,
    pub(crate) stem: Atom<'a>,
    pub(crate) cue: Cue,
    pub(crate) role: Option<Role>,
}

#[derive(Clone, Debug)]
pub(crate) struct Node<'a> {
    pub(crate) lemma: Atom<'a>,
    pub(crate) label: Atom<'a>,
    pub(crate) head: Option<usize>,
    /// The first negation or adverb that modifies this node, and the next after this one.
    pub(crate) modifier: Option<usize>,
    pub(crate) next_modifier: Option<usize>,
}

/// A sentence's words, and its tree if it has one. Each mention must be one word.
#[derive(Clone, Debug)]
pub struct Sentence<'a> {
    pub(crate) words: Vec<Word<'a>>,
    /// Empty without a tree.
    pub(crate) nodes: Vec<Node<'a>>,
    scheme: Option<Scheme>,
}

impl<'a> Sentence<'a> {
    /// A sentence with no tree. Punctuation marks are words.
    pub fn new(words: impl IntoIterator<Item = &'a str>) -> Self {
        let mut lower = String::new();
        let word = |text| {
            let form = Atom::folded(text, &mut lower);
            let stem = Atom { text: stem(text), ..Atom::new(stem(&lower)) };
            Word { form, stem, cue: stance::cue(&lower), role: None }
        };
        Self { words: words.into_iter().map(word).collect(), nodes: Vec::new(), scheme: None }
    }

    /// Adds a dependency tree: a lemma, head and label for each word. Heads count from 0, and a
    /// root has none. Several roots are allowed.
    pub fn with_tree(
        mut self,
        lemmas: &'a [impl AsRef<str>],
        heads: &[Option<usize>],
        labels: &'a [impl AsRef<str>],
    ) -> Result<Self, Error> {
        let count = self.words.len();
        Error::length("lemmas", lemmas.len(), count)?;
        Error::length("heads", heads.len(), count)?;
        Error::length("labels", labels.len(), count)?;
        check_acyclic(heads)?;
        let mut lower = String::new();
        let node = |index: usize| Node {
            lemma: Atom::folded(lemmas[index].as_ref(), &mut lower),
            label: Atom::new(labels[index].as_ref()),
            head: heads[index],
            modifier: None,
            next_modifier: None,
        };
        self.nodes = (0..count).map(node).collect();
        for index in (0..count).rev() {
            if let (Some(head), "neg" | "advmod") = (heads[index], labels[index].as_ref()) {
                self.nodes[index].next_modifier = self.nodes[head].modifier.replace(index);
            }
        }
        let has = |wanted: &[&str]| labels.iter().any(|label| wanted.contains(&label.as_ref()));
        self.scheme = (has(&["prep", "pobj", "poss"]).then_some(Scheme::Stanford))
            .or_else(|| has(&["case", "obl", "obj"]).then_some(Scheme::Universal));
        Ok(self)
    }

    /// Marks a word as a mention, so that its name is hidden from the features of other pairs.
    pub fn mark(&mut self, word: usize, role: Role) -> Result<(), Error> {
        Error::index("word", word, self.words.len())?;
        self.words[word].role = Some(role);
        self.words[word].cue = Cue::Other;
        Ok(())
    }

    /// The pair of the words at these two places.
    pub fn candidate(&self, gene: usize, disease: usize) -> Result<Candidate<'_>, Error> {
        Error::index("word", gene.max(disease), self.words.len())?;
        if gene == disease {
            return Err(Error::Overlap(gene));
        }
        let stance = stance::of(&self.words, gene.min(disease), gene.max(disease));
        Ok(Candidate { sentence: self, gene, disease, stance, context: None })
    }

    /// The convention that the tree's labels show, if they show one.
    pub fn scheme(&self) -> Option<Scheme> {
        self.scheme
    }

    /// Whether there is a tree.
    pub fn has_tree(&self) -> bool {
        !self.nodes.is_empty()
    }
}

fn check_acyclic(heads: &[Option<usize>]) -> Result<(), Error> {
    // The word from which each word was first reached.
    let mut reached_from = vec![None; heads.len()];
    for start in 0..heads.len() {
        let mut next = Some(start);
        while let Some(word) = next {
            Error::index("head", word, heads.len())?;
            match reached_from[word] {
                Some(origin) if origin == start => return Err(Error::Cycle(word)),
                Some(_) => break,
                None => reached_from[word] = Some(start),
            }
            next = heads[word];
        }
    }
    Ok(())
}
