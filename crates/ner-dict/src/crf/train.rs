//! Training a model on annotated documents.

use std::ops::{ControlFlow, Range};

use rand::rngs::SmallRng;
use rand::seq::SliceRandom;
use rand::{Rng, SeedableRng};
use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};

use super::context::{Context, mark};
use super::features::{self, OWN, SLOTS, Traits, key};
use super::fit::{Fit, Sentence};
use super::labels::{KINDS, OUTSIDE, place};
use super::model::SCALE;
use super::weights::Weights;
use super::{Model, WordClasses};
use crate::recognizer::Definitions;
use crate::resolver::Habits;
use crate::scan::Scan;
use crate::token::Class;
use crate::{Error, Kind, Recognizer};

/// Features whose weights are all below this many steps are left out of the model.
const LEAST_WEIGHT: u8 = 4;

/// A marked mention.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Label {
    /// Its bytes in the text.
    pub span: Range<usize>,
    /// A gene or a disease.
    pub kind: Kind,
    /// Its id, such as `NCBIGene:7157` or `MESH:D003920`, if it has exactly one.
    pub id: Option<String>,
}

/// An annotated document.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Example {
    /// Its title and abstract.
    pub text: String,
    /// Its mentions.
    pub labels: Vec<Label>,
    /// The kinds that were marked throughout. Nothing is assumed about the others, so corpora of
    /// genes and corpora of diseases can be pooled.
    pub kinds: Vec<Kind>,
    /// Bytes that may or may not be a gene, such as the names of families.
    pub unsure: Vec<Range<usize>>,
    /// Which guidelines it follows. The model follows number 0; each other number gets weights of
    /// its own that absorb its differences and are then thrown away.
    pub convention: u8,
}

/// The settings of training.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[must_use]
pub struct Training {
    epochs: usize,
    rate: f32,
    dropout: f32,
}

impl Default for Training {
    fn default() -> Self {
        Self { epochs: Self::EPOCHS, rate: 0.05, dropout: 0.35 }
    }
}

impl Training {
    /// The default number of epochs.
    pub const EPOCHS: usize = 12;

    /// The number of passes over the examples.
    pub fn epochs(self, epochs: usize) -> Self {
        Self { epochs, ..self }
    }

    /// AdaGrad's learning rate.
    pub fn rate(self, rate: f32) -> Self {
        Self { rate, ..self }
    }

    /// The share of features hidden at each step, so that the model leans on no single one.
    pub fn dropout(self, dropout: f32) -> Self {
        Self { dropout, ..self }
    }

    /// Checks the settings.
    pub fn check(self) -> Result<CheckedTraining, Error> {
        if self.epochs > 0
            && self.rate > 0.0
            && self.rate <= 1.0
            && (0.0..=0.9).contains(&self.dropout)
        {
            return Ok(CheckedTraining(self));
        }
        let rule = "epochs must be at least 1, the rate in (0, 1] and dropout in [0, 0.9]";
        Err(Error::Parameter(rule.into()))
    }
}

/// Settings that have passed [`Training::check`].
#[derive(Clone, Debug, Default, PartialEq)]
pub struct CheckedTraining(Training);

/// Dense numbers for features' keys.
#[derive(Default)]
struct Numbers(FxHashMap<(u32, u8), u32>);

impl Numbers {
    fn get(&mut self, key: u32, convention: u8) -> u32 {
        let next = self.0.len() as u32;
        *self.0.entry((key, convention)).or_insert(next)
    }
}

/// The features of all examples under one vocabulary, extracted once.
#[derive(Default)]
struct View {
    word_features: Vec<[Vec<u32>; SLOTS]>,
    /// For each token of all examples: its distinct token, and the end of its other features.
    tokens: Vec<(u32, usize)>,
    features: Vec<u32>,
}

/// The labels of all examples' tokens, and the sentences that they form.
#[derive(Default)]
struct Targets {
    allowed: Vec<u16>,
    /// Each sentence's tokens, and its document's.
    sentences: Vec<(Range<usize>, Range<usize>)>,
}

impl CheckedTraining {
    /// Trains a model on one thread. The same inputs and seed give the same model.
    ///
    /// Each sentence meets the `dictionaries` in turn, so that the model learns what a match is
    /// worth in general and not in one vocabulary. `progress` hears of each finished epoch.
    pub fn train(
        &self,
        examples: &[Example],
        dictionaries: &[&Recognizer],
        classes: WordClasses,
        seed: u64,
        mut progress: impl FnMut(usize) -> ControlFlow<()>,
    ) -> Result<Model, Error> {
        if dictionaries.is_empty() || examples.iter().all(|example| example.labels.is_empty()) {
            return Err(Error::Parameter(
                "training needs a dictionary and labelled mentions".into(),
            ));
        }
        let Training { epochs, rate, dropout } = self.0;
        let mut numbers = Numbers::default();
        let mut targets = Targets::default();
        let views: Vec<_> = (dictionaries.iter().enumerate())
            .map(|(n, dictionary)| {
                View::new(
                    examples,
                    dictionary,
                    &classes,
                    &mut numbers,
                    (n == 0).then_some(&mut targets),
                )
            })
            .collect();

        let mut fit = Fit::new(numbers.0.len(), rate);
        let mut random = SmallRng::seed_from_u64(seed);
        let mut order: Vec<_> = targets.sentences.iter().enumerate().collect();
        let mut sentence = Sentence::default();
        let mut sums = vec![[0.0f32; 8]; numbers.0.len()];
        let mut summed = 0.0;
        for epoch in 0..epochs {
            order.shuffle(&mut random);
            for &(number, (tokens, document)) in &order {
                let view = &views[(number + epoch) % views.len()];
                view.fill(&mut sentence, tokens, document, dropout, &mut random);
                sentence.allowed.clear();
                sentence.allowed.extend_from_slice(&targets.allowed[tokens.clone()]);
                fit.step(&sentence, 1.0 / (1.0 - dropout));
            }
            // The mean of the later epochs is steadier than the last.
            if 2 * (epoch + 1) > epochs {
                for (sum, row) in sums.iter_mut().zip(&fit.rows) {
                    sum.iter_mut().zip(row.weights).for_each(|(sum, weight)| *sum += weight);
                }
                summed += 1.0;
            }
            if progress(epoch + 1).is_break() {
                return Err(Error::Cancelled);
            }
        }
        let shared = numbers.0.iter().filter(|(key, _)| key.1 == 0);
        let weights = shared
            .map(|(key, &number)| {
                (key.0, sums[number as usize].map(|sum| (sum / summed * SCALE).round() as i8))
            })
            .filter(|(_, weights)| {
                weights.iter().any(|weight| weight.unsigned_abs() >= LEAST_WEIGHT)
            })
            .collect();
        let transitions =
            fit.transitions.map(|row| row.map(|weight| (weight * SCALE).round() as i16));
        let libraries: Vec<_> =
            dictionaries.iter().map(|dictionary| &**dictionary.library()).collect();
        Ok(Model {
            weights: Weights::new(weights),
            transitions,
            classes,
            habits: Habits::learn(examples, &libraries),
        })
    }
}

impl View {
    fn new(
        examples: &[Example],
        recognizer: &Recognizer,
        classes: &WordClasses,
        numbers: &mut Numbers,
        mut targets: Option<&mut Targets>,
    ) -> Self {
        let dictionary = &recognizer.dictionary;
        let (mut view, mut scan) = (Self::default(), Scan::default());
        let (mut traits, mut marks): (Vec<Traits>, _) = Default::default();
        for example in examples {
            let Example { text, convention, .. } = example;
            scan.read(text, dictionary);
            for (at, token) in scan.tokens.iter().enumerate() {
                if token.word as usize == traits.len() {
                    let mut slots: [Vec<u32>; SLOTS] = Default::default();
                    let add = |slot: usize, key| slots[slot].push(numbers.get(key, 0));
                    let written = &text[token.start..token.end];
                    traits.push(features::of_word(
                        written,
                        scan.word_codes(at),
                        classes,
                        dictionary,
                        add,
                    ));
                    view.word_features.push(slots);
                }
            }
            let definitions = &Definitions::find(text, &scan);
            mark(&scan, definitions, dictionary, &mut marks);
            let context = Context { scan: &scan, definitions, marks: &marks, traits: &traits };
            for (at, token) in scan.tokens.iter().enumerate() {
                context.features(at, |key| view.features.push(numbers.get(key, 0)));
                if *convention != 0 {
                    let (own, places) = (context.traits(at), context.places(at));
                    let (left, right) =
                        (context.traits(at.wrapping_sub(1)), context.traits(at + 1));
                    let values = [
                        own.lower,
                        own.coarse,
                        own.fine,
                        own.suffix,
                        places,
                        left.lower,
                        right.lower,
                    ];
                    let keys = (0..).zip(values).map(|(template, value)| key(template, value, 0));
                    view.features.extend(keys.map(|key| numbers.get(key, *convention)));
                }
                view.tokens.push((token.word, view.features.len()));
            }
            if let Some(targets) = &mut targets {
                targets.add(example, &scan);
            }
        }
        view
    }

    /// Gathers a sentence's features, leaving out a random share.
    fn fill(
        &self,
        sentence: &mut Sentence,
        tokens: &Range<usize>,
        document: &Range<usize>,
        dropout: f32,
        random: &mut SmallRng,
    ) {
        sentence.features.clear();
        sentence.ends.clear();
        let threshold = (dropout * 256.0) as u8;
        let mut dice = [0u8; 256];
        for at in tokens.clone() {
            let first = sentence.features.len();
            for slot in 0..SLOTS {
                let speaker = (at + OWN).wrapping_sub(slot);
                if document.contains(&speaker) {
                    sentence
                        .features
                        .extend(&self.word_features[self.tokens[speaker].0 as usize][slot]);
                }
            }
            let start = at.checked_sub(1).map_or(0, |previous| self.tokens[previous].1);
            sentence.features.extend(&self.features[start..self.tokens[at].1]);
            let count = (sentence.features.len() - first).min(dice.len());
            random.fill(&mut dice[..count]);
            let mut kept = first;
            for (from, &die) in (first..).zip(&dice[..count]) {
                sentence.features[kept] = sentence.features[from];
                kept += usize::from(die >= threshold);
            }
            sentence.features.truncate(kept);
            sentence.ends.push(kept);
        }
    }
}

impl Targets {
    fn add(&mut self, example: &Example, scan: &Scan) {
        let states = |side: usize| 0b1111 << (4 * side);
        let unmarked = (0..2).filter(|&side| !example.kinds.contains(&KINDS[side]));
        let background = unmarked.fold(1 << OUTSIDE, |allowed, side| allowed | states(side));
        let mut allowed = vec![background; scan.tokens.len()];
        for span in &example.unsure {
            allowed[scan.covering(span)].fill(background | states(0));
        }
        for label in &example.labels {
            let tokens = scan.covering(&label.span);
            let side = KINDS.iter().position(|&kind| kind == label.kind);
            let free = allowed[tokens.clone()].iter().all(|states| states >> OUTSIDE == 1);
            for (at, side) in tokens.clone().filter(|_| free).filter_map(|at| Some((at, side?))) {
                allowed[at] = 1 << (4 * side + place(at, &tokens));
            }
        }
        let document = self.allowed.len()..self.allowed.len() + allowed.len();
        let mut start = document.start;
        for (at, states) in allowed.iter().enumerate() {
            let stops =
                scan.class(at) == Class::Stop && !scan.joined(at + 1) && states >> OUTSIDE == 1;
            if stops || at + 1 == allowed.len() {
                let end = document.start + at + 1;
                self.sentences.push((start..end, document.clone()));
                start = end;
            }
        }
        self.allowed.extend(allowed);
    }
}
