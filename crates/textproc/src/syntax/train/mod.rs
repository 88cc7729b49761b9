//! Training a model on a treebank.

mod layers;
mod learner;
mod lessons;
mod loss;
mod lstm;
mod params;
mod product;
mod treebank;

use std::ops::ControlFlow;

use rand::seq::SliceRandom;
use rand::{Rng, SeedableRng};

use super::conllu::Sentence;
use super::features::{Features, Index, Lexicon, Speller, add_spacing};
use super::lemma::Lemmatiser;
use super::model::{Model, Parts};
use super::network::{Network, Scratch, Shape, Weights};
use super::parsing::{self, Parsing};
use super::tagging::{self, Tagging};
use crate::Error;
use layers::Update;
use learner::{Example, Learner, Lesson, Noise};
use lessons::Guided;
pub use params::{CheckedParams, Params};
use treebank::Treebank;

/// Unlike `SmallRng`, this gives the same numbers in every version and on every processor.
type Random = rand_xoshiro::Xoshiro256PlusPlus;

/// The tokens of a batch.
const BATCH: usize = 480;
/// The highest learning rate. It rises to this at first, and then falls evenly to nothing.
const RATE: f32 = 0.005;
const WARM_UP_BATCHES: f32 = 300.0;
const WEIGHT_DECAY: f32 = 0.04;
/// The shares of sentences that are shown in these styles.
const ALL_CAPITALS: f32 = 0.015;
const TITLE_CASE: f32 = 0.04;

/// How far training has come.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Progress {
    /// `"tagger"` or `"parser"`.
    pub stage: &'static str,
    /// The share of the stage that is done, up to one.
    pub done: f32,
    /// The mean loss of a token in this epoch so far.
    pub loss: f32,
}

/// Trains a tagger, a lemmatiser and a parser on the calling thread. The same sentences and
/// parameters give the same model.
///
/// The sentences need Penn tags in XPOS, and trees with at most 63 labels. `progress` is called
/// after each batch, and can cancel.
pub fn train(
    sentences: &[Sentence],
    params: &CheckedParams,
    mut progress: impl FnMut(Progress) -> ControlFlow<()>,
) -> Result<Model, Error> {
    let params = params.get();
    let treebank = Treebank::new(sentences)?;
    let (lexicon, stretches) = Lexicon::learn(sentences.iter().map(Sentence::forms));
    let mut course =
        Course { sentences, index: lexicon.index(), speller: Speller::default(), stretches };

    let stage = Stage {
        name: "tagger",
        shape: tagging::shape(lexicon.tagger_features()),
        steps: 1,
        epochs: params.tagger_epochs,
        noise: Noise { dropout: 0.125, exploration: 1.0 },
    };
    let tagger = course.teach(stage, params.seed, &mut progress, |at, tokens| {
        let process = Tagging::new(tokens.len(), &[]);
        Example { tokens, lesson: Guided { process, answers: &treebank.tags[at] } }
    })?;

    let (network, mut scratch) = (Network::new(&tagger), Scratch::default());
    let stage = Stage {
        name: "parser",
        shape: parsing::shape(lexicon.parser_features(), treebank.labels.len()),
        steps: 2,
        epochs: params.parser_epochs,
        noise: Noise { dropout: 0.15, exploration: 0.9 },
    };
    let parser = course.teach(stage, params.seed, &mut progress, |at, tokens| {
        // With rare words hidden, the tagger errs on its own training text as it will on new text.
        let mut tagging = Tagging::new(tokens.len(), &[]);
        network.run(&tokens, &mut tagging, &mut scratch);
        let tokens = lexicon.for_parser(&tokens, &tagging.tags);
        let process = Parsing::new(tagging.tags, treebank.labels.len());
        Example { tokens, lesson: Guided { process, answers: &treebank.arcs[at] } }
    })?;

    let words = sentences.iter().flat_map(|sentence| &sentence.words);
    let tagged = words.zip(treebank.tags.iter().flatten());
    let lemmatiser = Lemmatiser::learn(tagged.map(|(word, &tag)| (&*word.form, tag, &*word.lemma)));
    Model::new(Parts { lexicon, lemmatiser, labels: treebank.labels, tagger, parser })
}

/// One network to train.
struct Stage {
    name: &'static str,
    shape: Shape,
    /// Decisions a token.
    steps: usize,
    epochs: usize,
    noise: Noise,
}

/// The training text.
struct Course<'a> {
    sentences: &'a [Sentence],
    index: Index,
    speller: Speller,
    /// For each feature, the stretches of text that have it.
    stretches: Vec<u32>,
}

impl Course<'_> {
    fn teach<L: Lesson, const N: usize>(
        &mut self,
        stage: Stage,
        seed: u64,
        progress: &mut impl FnMut(Progress) -> ControlFlow<()>,
        mut example: impl FnMut(usize, Vec<Features>) -> Example<L, N>,
    ) -> Result<Weights, Error> {
        let mut random = Random::seed_from_u64(seed);
        let mut learner = Learner::new(stage.shape, &mut random);
        for epoch in 0..stage.epochs {
            let batches = self.batches(&mut random);
            let (mut loss, mut tokens) = (0.0, 0);
            // There is nothing to learn from the mistakes of a network that knows nothing.
            let noise =
                if epoch == 0 { Noise { exploration: 0.0, ..stage.noise } } else { stage.noise };
            for (number, batch) in batches.iter().enumerate() {
                let mut examples: Vec<_> =
                    batch.iter().map(|&at| example(at, self.disguised(at, &mut random))).collect();
                loss += learner.study(&mut examples, stage.steps, noise, &mut random);
                tokens += examples.iter().map(|example| example.tokens.len()).sum::<usize>();
                let updates = (epoch * batches.len() + number + 1) as f32;
                let all = (stage.epochs * batches.len()) as f32;
                let (done, warmth) = (updates / all, updates / WARM_UP_BATCHES.min(all / 10.0));
                let rate = RATE * warmth.min(1.0) * (1.0 - done);
                learner.update(Update { rate, decay: WEIGHT_DECAY });
                let report = Progress { stage: stage.name, done, loss: loss / tokens as f32 };
                if progress(report).is_break() {
                    return Err(Error::Cancelled);
                }
            }
        }
        Ok(learner.weights())
    }

    /// Batches of sentences of like length, in random order.
    fn batches(&self, random: &mut Random) -> Vec<Vec<usize>> {
        let mut order: Vec<usize> = (0..self.sentences.len()).collect();
        order.shuffle(random);
        order.sort_by_key(|&at| std::cmp::Reverse(self.sentences[at].words.len()));
        let (mut batches, mut batch, mut tokens) = (Vec::new(), Vec::new(), 0);
        for at in order {
            batch.push(at);
            tokens += self.sentences[at].words.len();
            if tokens >= BATCH {
                batches.push(std::mem::take(&mut batch));
                tokens = 0;
            }
        }
        batches.extend(Some(batch).filter(|batch| !batch.is_empty()));
        batches.shuffle(random);
        batches
    }

    /// A sentence's features as they might be in a new article. A feature of few articles is often
    /// unknown, however often those use it; titles come in capitals; and spacing is not always
    /// given.
    fn disguised(&mut self, at: usize, random: &mut Random) -> Vec<Features> {
        let style: f32 = random.random();
        let restyle = |word: &'_ str| match word.split_at_checked(1) {
            _ if style < ALL_CAPITALS => Some(word.to_ascii_uppercase()),
            Some((first, rest)) if style < ALL_CAPITALS + TITLE_CASE && rest.len() > 2 => {
                Some(first.to_ascii_uppercase() + rest)
            }
            _ => None,
        };
        let features =
            |word| self.index.features(restyle(word).as_deref().unwrap_or(word), &mut self.speller);
        let mut tokens: Vec<_> = self.sentences[at].forms().map(features).collect();
        for token in &mut tokens {
            let draw: f32 = random.random();
            for feature in token {
                if draw * (0.8 + self.stretches[*feature as usize] as f32) < 1.0 {
                    *feature = 0;
                }
            }
        }
        if random.random_bool(0.8) {
            add_spacing(&mut tokens, |token| self.sentences[at].words[token].touches_next());
        }
        tokens
    }
}
