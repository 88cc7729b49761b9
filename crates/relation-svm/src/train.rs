use std::collections::BTreeMap;
use std::ops::{ControlFlow, Range};

use serde::{Deserialize, Serialize};

use crate::features::extract;
use crate::model::{Linear, Rules};
use crate::platt::Platt;
use crate::svm::{self, ClassWeights, Columns, Hyperplane, Rows};
use crate::{Candidate, Error, Group, Kernel, Model, Scheme, Stance};

/// The folds that give calibration its held-out scores.
const FOLDS: usize = 5;

/// A labelled pair.
#[derive(Clone, Debug)]
pub struct Example<'a> {
    /// One sentence or, for a label on a whole document, every sentence that names the pair.
    /// The SVM learns from their mean, and is calibrated on the best of them.
    pub candidates: Vec<Candidate<'a>>,
    /// Whether the two are linked.
    pub related: bool,
    /// Examples of one group, such as a document, are held out together.
    pub group: u64,
    /// Whether the pair is of a kindred type, such as a drug and a disease. It then teaches the
    /// SVM how links are worded, but plays no part in calibration.
    pub auxiliary: bool,
}

/// The settings of training.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Params {
    kernel: Kernel,
    svm: svm::Params,
    threshold: f32,
    stance: bool,
}

impl Default for Params {
    /// The shipped model's settings.
    fn default() -> Self {
        let svm = svm::Params::default().cost(0.06).class_weights(ClassWeights::Balanced);
        Self { kernel: Kernel::default(), svm, threshold: 0.42, stance: true }
    }
}

impl Params {
    /// The paper's classifier: its kernel, a cost of 1, and no rules of stance.
    pub fn paper() -> Self {
        Self { kernel: Kernel::paper(), svm: svm::Params::default(), threshold: 0.5, stance: false }
    }

    /// The features and their weights.
    pub fn kernel(self, kernel: Kernel) -> Self {
        Self { kernel, ..self }
    }

    /// The solver, cost and class weights.
    pub fn svm(self, svm: svm::Params) -> Self {
        Self { svm, ..self }
    }

    /// The SVM's cost of a mistake, with its other settings as they are.
    pub fn cost(self, cost: f32) -> Self {
        self.svm(self.svm.cost(cost))
    }

    /// The least probability of an association. F1 is best near half of the F1 reached.
    pub fn threshold(self, threshold: f32) -> Self {
        Self { threshold, ..self }
    }

    /// Whether a sentence that denies a pair or only asks about it ([`Stance`]) is never an
    /// association, whatever its score. The SVM then learns from the other sentences alone.
    pub fn stance(self, stance: bool) -> Self {
        Self { stance, ..self }
    }

    /// Checks every value.
    pub fn check(self) -> Result<CheckedParams, Error> {
        self.kernel.check()?;
        let threshold = self.threshold;
        Error::require(
            (0.0..=1.0).contains(&threshold),
            "the threshold",
            threshold,
            "from 0 to 1",
        )?;
        Ok(CheckedParams { svm: self.svm.check()?, params: self })
    }
}

/// [`Params`] that have passed [`Params::check`].
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct CheckedParams {
    params: Params,
    svm: svm::CheckedParams,
}

impl Model {
    /// Trains and calibrates a model, on the calling thread.
    pub fn train(examples: &[Example<'_>], params: &CheckedParams) -> Result<Self, Error> {
        Self::train_with(examples, params, |_| ControlFlow::Continue(()))
    }

    /// [`train`](Self::train), calling `progress` with the share done after each SVM.
    pub fn train_with(
        examples: &[Example<'_>],
        checked: &CheckedParams,
        mut progress: impl FnMut(f32) -> ControlFlow<()>,
    ) -> Result<Self, Error> {
        let Params { kernel, threshold, stance, .. } = checked.params;
        let mut bags = Vec::new();
        for example in examples {
            Error::length("candidates in an example", example.candidates.len().min(1), 1)?;
            let is_stated = |it: &&Candidate<'_>| !stance || it.stance == Stance::Stated;
            let candidates: Vec<_> = example.candidates.iter().filter(is_stated).copied().collect();
            if !candidates.is_empty() {
                bags.push(Example { candidates, ..*example });
            }
        }
        let rules = stance.then(|| Rules {
            denied: rate(examples, Stance::Denied),
            asked: rate(examples, Stance::Asked),
        });
        let parsed = |bag: &&Example<'_>| bag.candidates.iter().all(|it| it.sentence.has_tree());
        let parsed: Vec<&Example<'_>> = bags.iter().filter(parsed).collect();
        let schemes = parsed.iter().filter_map(|bag| bag.candidates[0].sentence.scheme());
        let votes = |scheme| schemes.clone().filter(|&it| it == scheme).count();
        let scheme = [Scheme::Universal, Scheme::Stanford].into_iter().filter(|&it| votes(it) > 0);

        let fits = (FOLDS + 1) * if parsed.is_empty() { 1 } else { 2 };
        let mut done = 0;
        let mut step = || {
            done += 1;
            progress(done as f32 / fits as f32).continue_value().ok_or(Error::Cancelled)
        };
        let lexical = fit(&bags.iter().collect::<Vec<_>>(), false, checked, &mut step)?;
        let syntactic = (!parsed.is_empty()).then(|| fit(&parsed, true, checked, &mut step));
        let (scheme, syntactic) = (scheme.max_by_key(|&it| votes(it)), syntactic.transpose()?);
        Ok(Self { kernel, threshold, rules, scheme, lexical, syntactic })
    }
}

/// The share that are related, of the examples whose sentences all take `stance`. It is smoothed
/// towards 0, and never over a quarter, since a corpus may label denials as related.
fn rate(examples: &[Example<'_>], stance: Stance) -> f32 {
    let own = examples.iter().filter(|example| !example.auxiliary);
    let chosen = own.filter(|example| example.candidates.iter().all(|it| it.stance == stance));
    let related = chosen.clone().filter(|example| example.related).count();
    ((related + 1) as f32 / (chosen.count() + 20) as f32).min(0.25)
}

/// A bag's rows: those of its sentences, and their mean.
struct Bag {
    sentences: Range<usize>,
    mean: Vec<(u32, f32)>,
    related: bool,
    auxiliary: bool,
    fold: usize,
}

fn fit(
    examples: &[&Example<'_>],
    tree: bool,
    CheckedParams { params, svm }: &CheckedParams,
    step: &mut impl FnMut() -> Result<(), Error>,
) -> Result<Linear, Error> {
    let own = || examples.iter().filter(|example| !example.auxiliary);
    svm::both_classes(own().map(|example| example.related))?;
    let folds = deal(examples);
    let (mut columns, mut sentences) = (Columns::default(), Rows::new());
    let mut bags = Vec::new();
    for &Example { candidates, related, group, auxiliary } in examples {
        let start = sentences.len();
        for candidate in candidates {
            sentences.push(columns.row(candidate, &params.kernel, tree))?;
        }
        let entries = (start..sentences.len()).flat_map(|index| sentences.row(index));
        let mean = svm::merge(entries.map(|it| (it.0, it.1 / candidates.len() as f32)).collect());
        bags.push(Bag {
            sentences: start..sentences.len(),
            mean,
            related: *related,
            auxiliary: *auxiliary,
            fold: folds[group],
        });
    }
    let without = |fold: usize| -> Result<Hyperplane, Error> {
        let (mut rows, mut labels) = (Rows::new(), Vec::new());
        for bag in bags.iter().filter(|bag| bag.fold != fold) {
            rows.push(bag.mean.iter().copied())?;
            labels.push(bag.related);
        }
        svm::fit(&rows, &labels, svm)
    };

    let mut held_out = Vec::new();
    for fold in 0..FOLDS {
        let plane = without(fold).map_err(|error| match error {
            Error::OneClass { .. } => Error::TooFewGroups,
            other => other,
        })?;
        for bag in bags.iter().filter(|bag| bag.fold == fold && !bag.auxiliary) {
            let scores = bag.sentences.clone().map(|index| plane.score(sentences.row(index)));
            held_out.push((scores.fold(f32::MIN, f32::max).into(), bag.related));
        }
        step()?;
    }
    let Hyperplane { weights, bias } = without(FOLDS)?;
    step()?;
    let weights = columns.keys.into_iter().zip(weights).filter(|it| it.1 != 0.0).collect();
    let mut linear = Linear { weights, bias, usual_context: 0.0, platt: Platt::fit(&held_out) };

    let context = Kernel::only(&[]).with(Group::Context, params.kernel.weight(Group::Context));
    let share = |example: &&Example<'_>| {
        let entries = extract::<()>(&example.candidates[0], &context, false);
        entries.iter().map(|entry| linear.contribution(entry)).sum::<f32>()
    };
    linear.usual_context = own().map(share).sum::<f32>() / own().count() as f32;
    Ok(linear)
}

/// Each group's fold. Groups are dealt out in turn, with those that hold the same classes side by
/// side, so that a class in two groups is in two folds.
fn deal(examples: &[&Example<'_>]) -> BTreeMap<u64, usize> {
    let mut balance: BTreeMap<u64, [bool; 2]> = BTreeMap::new();
    for example in examples {
        balance.entry(example.group).or_default()[usize::from(example.related)] = true;
    }
    let mut groups: Vec<_> = balance.into_iter().collect();
    groups.sort_by_key(|&(_, [negative, positive])| i8::from(positive) - i8::from(negative));
    groups.into_iter().enumerate().map(|(turn, (group, _))| (group, turn % FOLDS)).collect()
}
