//! A model's accuracy on a treebank. Punctuation counts.

use std::ops::Range;

use anyhow::Result;
use assoc_eval::{Attachment, Confusion};
use textproc::syntax::conllu::Sentence;
use textproc::syntax::{Model, Tree};

/// Shares from 0 to 1: accuracies on given tokens, and F1 where the tokens may differ.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Scores {
    /// Sentences with the right start and end.
    pub sentences: Option<f64>,
    /// Tokens with the right start and end.
    pub tokens: Option<f64>,
    /// Penn tags.
    pub xpos: f64,
    /// Lemmas.
    pub lemmas: f64,
    /// Heads.
    pub uas: f64,
    /// Heads with their labels.
    pub las: f64,
}

/// Scores the model on the treebank's own tokens, with the tags that it predicts.
pub fn score_on_tokens(model: &Model, treebank: &[Sentence]) -> Result<Scores> {
    let (mut worker, mut arcs, mut tags, mut lemmas) =
        (model.worker(), Attachment::default(), 0, 0);
    for sentence in treebank {
        let (text, spans) = sentence.text();
        let (tree, words) = (worker.parse_tokens(&text, spans), &sentence.words);
        let gold = sentence.heads()?.into_iter().zip(words.iter().map(|word| &*word.label));
        arcs.add(gold, tree.heads.into_iter().zip(tree.labels))?;
        tags += words.iter().zip(tree.tags).filter(|(word, tag)| word.xpos == tag.penn()).count();
        lemmas +=
            words.iter().zip(tree.lemmas).filter(|(word, lemma)| word.lemma == *lemma).count();
    }
    let [xpos, lemmas] = [tags, lemmas].map(|right| right as f64 / arcs.tokens.max(1) as f64);
    Ok(Scores { sentences: None, tokens: None, xpos, lemmas, uas: arcs.uas(), las: arcs.las() })
}

/// A token as it is compared. Bytes of the paragraph name it and its head.
struct Token {
    span: (usize, usize),
    tag: String,
    lemma: String,
    head: Option<(usize, usize)>,
    label: String,
}

/// Scores the sentence splitter, the tokenizer and the model together, on the text of each
/// paragraph that the treebank marks with `newpar` or `newdoc`.
pub fn score_from_text(model: &Model, treebank: &[Sentence]) -> Result<Scores> {
    let (mut worker, mut totals) = (model.worker(), [Confusion::default(); 6]);
    let is_opening =
        |comment: &String| comment.starts_with("newpar") || comment.starts_with("newdoc");
    for paragraph in treebank.chunk_by(|_, next| !next.comments.iter().any(is_opening)) {
        let (mut text, mut gold_sentences, mut gold) = (String::new(), Vec::new(), Vec::new());
        for sentence in paragraph {
            let start = text.len();
            text += &sentence.text().0;
            gold_sentences.push((start, text.len()));
            let mut tree = sentence.align(&text, start..text.len(), &[])?;
            tree.lemmas = sentence.words.iter().map(|word| word.lemma.clone()).collect();
            gold.extend(tokens(&tree));
            text.push(' ');
        }
        let sentences: Vec<_> = textproc::sentences(&text).collect();
        let mut found = Vec::new();
        for sentence in &sentences {
            found.extend(tokens(&worker.parse(&text, sentence.clone(), &[])));
        }
        macro_rules! compare {
            ($($field:ident),*) => {
                Confusion::from_sets(
                    gold.iter().map(|token| ($(&token.$field,)*)),
                    found.iter().map(|token| ($(&token.$field,)*)),
                )
            };
        }
        let counts = [
            Confusion::from_sets(gold_sentences, sentences.iter().map(ends)),
            compare!(span),
            compare!(span, tag),
            compare!(span, lemma),
            compare!(span, head),
            compare!(span, head, label),
        ];
        totals.iter_mut().zip(counts).for_each(|(total, count)| *total += count);
    }
    let [sentences, tokens, xpos, lemmas, uas, las] = totals.map(|total| total.f1());
    Ok(Scores { sentences: Some(sentences), tokens: Some(tokens), xpos, lemmas, uas, las })
}

fn tokens(tree: &Tree) -> Vec<Token> {
    let token = |at: usize| Token {
        span: ends(&tree.spans[at]),
        tag: tree.tags[at].to_string(),
        lemma: tree.lemmas[at].clone(),
        head: tree.heads[at].map(|head| ends(&tree.spans[head])),
        label: tree.labels[at].to_owned(),
    };
    (0..tree.spans.len()).map(token).collect()
}

fn ends(span: &Range<usize>) -> (usize, usize) {
    (span.start, span.end)
}
