//! From a document's mentions to the classifier's candidates, in the same way for training and use.

use std::ops::Range;

use anyhow::{Result, ensure};
use relation_svm::{Candidate, Capped, Mention, Pair, Role, Sentence, Survey};
use textproc::syntax::{Tree, Worker};

use crate::syntax::{self, Trees};

/// One thread's parser.
pub(super) struct Parser<'a> {
    trees: &'a Trees,
    parser: syntax::Parser<'a>,
    /// For a sentence whose supplied tree has a gene and a disease in one word.
    fallback: Option<Worker<'a>>,
    max_pairs: usize,
}

/// A document's pairs, and the trees of their sentences.
pub(super) struct Parsed<'a> {
    text: &'a str,
    survey: Survey,
    /// The sentences that hold a pair, in order.
    sentences: Vec<ParsedSentence>,
    /// Each mention's node, if its sentence is parsed.
    nodes: Vec<usize>,
}

struct ParsedSentence {
    index: usize,
    spans: Vec<Range<usize>>,
    lemmas: Vec<String>,
    heads: Vec<Option<usize>>,
    labels: Vec<String>,
    mentions: Vec<(usize, Role)>,
}

impl<'p> Parser<'p> {
    /// A parser that passes over lists of more than `max_pairs`.
    pub(super) fn new(trees: &'p Trees, max_pairs: usize) -> Self {
        Self { trees, parser: trees.parser(), fallback: None, max_pairs }
    }

    /// Pairs the mentions, each given as its span, role and concepts, and parses their sentences.
    /// No gene may overlap a disease.
    pub(super) fn parse<'a, 'm>(
        &mut self,
        text: &'a str,
        sentences: &[Range<usize>],
        mentions: impl Iterator<Item = (Range<usize>, Role, &'m [u32])>,
    ) -> Result<Parsed<'a>> {
        let mention = |(span, role, concepts): (Range<usize>, Role, &'m [u32])| {
            let sentence = sentences.partition_point(|sentence| sentence.end <= span.start);
            // An imported annotation may cover nothing but the space between two sentences.
            let inside = sentences.get(sentence).is_some_and(|it| it.start < span.end)
                && text
                    .get(span.clone())
                    .is_some_and(|name| textproc::tokens(name).next().is_some());
            let (sentence, concepts) = if inside { (sentence, concepts) } else { (0, &[][..]) };
            Mention { sentence, span, role, concepts }
        };
        let mentions: Vec<_> = mentions.map(mention).collect();
        let survey = Survey::new(sentences.len().max(1), &mentions, self.max_pairs)?;
        let mut parsed =
            Parsed { text, survey, sentences: Vec::new(), nodes: vec![0; mentions.len()] };
        let mut members = vec![Vec::new(); sentences.len().max(1)];
        mentions.iter().enumerate().for_each(|(at, mention)| members[mention.sentence].push(at));

        for pairs in parsed.survey.pairs().chunk_by(|a, b| a.sentence == b.sentence) {
            let index = pairs[0].sentence;
            let spans: Vec<_> =
                members[index].iter().map(|&at| mentions[at].span.clone()).collect();
            let separates = |tree: &Tree<'_>| {
                let node = |at: usize| tree.node(&mentions[at].span);
                pairs.iter().all(|pair| {
                    let (gene, disease) = (node(pair.gene_mention), node(pair.disease_mention));
                    gene.is_some() && disease.is_some() && gene != disease
                })
            };
            let mut tree = self.parser.parse(text, sentences[index].clone(), &spans)?;
            if !separates(&tree) {
                let worker = self.fallback.get_or_insert_with(|| self.trees.model().worker());
                tree = worker.parse(text, sentences[index].clone(), &spans);
            }
            let sentence = &text[sentences[index].clone()];
            ensure!(separates(&tree), "a gene overlaps a disease in {sentence:?}");
            let mut marks = Vec::new();
            for &at in &members[index] {
                if let Some(node) = tree.node(&mentions[at].span) {
                    parsed.nodes[at] = node;
                    marks.push((node, mentions[at].role));
                }
            }
            let Tree { spans, lemmas, heads, labels, .. } = tree;
            let labels = labels.into_iter().map(str::to_owned).collect();
            parsed.sentences.push(ParsedSentence {
                index,
                spans,
                lemmas,
                heads,
                labels,
                mentions: marks,
            });
        }
        Ok(parsed)
    }
}

impl Parsed<'_> {
    /// The lists that were passed over.
    pub(super) fn capped(&self) -> Capped {
        self.survey.capped()
    }

    /// The sentences that hold a pair, as the classifier takes them.
    pub(super) fn sentences(&self) -> Result<Vec<Sentence<'_>>> {
        let mut sentences = Vec::with_capacity(self.sentences.len());
        for ParsedSentence { spans, lemmas, heads, labels, mentions, .. } in &self.sentences {
            let words = Sentence::new(spans.iter().map(|span| &self.text[span.clone()]));
            let mut sentence = words.with_tree(lemmas, heads, labels)?;
            mentions.iter().try_for_each(|&(node, role)| sentence.mark(node, role))?;
            sentences.push(sentence);
        }
        Ok(sentences)
    }

    /// Every pair with its candidate. `sentences` must come from [`sentences`](Self::sentences).
    pub(super) fn candidates<'s>(
        &self,
        sentences: &'s [Sentence<'s>],
    ) -> Result<Vec<(Pair, Candidate<'s>)>> {
        let candidates = self.survey.candidates(|pair| {
            let at = self.sentences.partition_point(|sentence| sentence.index < pair.sentence);
            (&sentences[at], self.nodes[pair.gene_mention], self.nodes[pair.disease_mention])
        })?;
        Ok(self.survey.pairs().iter().copied().zip(candidates).collect())
    }
}
