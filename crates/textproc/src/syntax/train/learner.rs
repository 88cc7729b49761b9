//! The network in floats, learning from one batch at a time.

use fearless_simd::{Level, dispatch};
use rand::Rng;

use super::Random;
use super::layers::{Dense, Dropout, Table, Update};
use super::loss::cross_entropy;
use super::lstm::{Layout, Trace};
use crate::syntax::network::units::{add, best};
use crate::syntax::network::{Actions, Matrix, Process, Quantised, Shape, Weights};

/// Embeddings are updated seldom, so they take longer steps.
const EMBEDDING_RATE: f32 = 4.0;
/// The share of the hidden layer that is dropped.
const HIDDEN_DROPOUT: f32 = 0.125;

/// A process whose right outcome is known.
pub(super) trait Lesson: Process {
    /// The allowed actions that lose nothing more of the right outcome.
    fn right(&self) -> Actions;
}

/// A sentence: its tokens' features, and the decisions to learn.
pub(super) struct Example<L, const N: usize> {
    pub(super) tokens: Vec<[u32; N]>,
    pub(super) lesson: L,
}

/// The noise of one batch.
#[derive(Clone, Copy)]
pub(super) struct Noise {
    /// The share of activations that are dropped.
    pub(super) dropout: f32,
    /// How often a mistake is carried through, so that the network learns to recover from it
    /// (Goldberg and Nivre, 2012).
    pub(super) exploration: f64,
}

pub(super) struct Learner {
    shape: Shape,
    embeddings: Table,
    facts: Table,
    dense: Vec<Dense>,
    /// The embeddings and each LSTM layer's outputs.
    levels: Vec<(Matrix, Dropout)>,
    traces: Vec<[Trace; 2]>,
    slots: Matrix,
    decisions: Decisions,
    gradients: [Matrix; 2],
}

/// The decisions of a batch, a row each.
#[derive(Default)]
struct Decisions {
    hidden: Matrix,
    dropout: Dropout,
    /// Scores, and then their gradient.
    scores: Matrix,
    /// The decision and the part of `Learner::slots` that was added to it.
    slots: Vec<(usize, usize)>,
    /// The decision and the fact that was added to it.
    facts: Vec<(usize, usize)>,
}

impl Learner {
    pub(super) fn new(shape: Shape, random: &mut Random) -> Self {
        let mut embeddings = Table::new(shape.features, shape.embedding, random);
        embeddings.rows.values.row_mut(0).fill(0.0);
        let mut dense: Vec<_> =
            shape.dense().into_iter().map(|size| Dense::new(size, random)).collect();
        for input in dense[..4 * shape.layers].iter_mut().step_by(2) {
            // Cells start by remembering.
            input.bias.values[shape.cells..2 * shape.cells].fill(1.0);
        }
        Self {
            shape,
            embeddings,
            facts: Table::new(shape.facts, shape.hidden, random),
            dense,
            levels: (0..=shape.layers).map(|_| Default::default()).collect(),
            traces: (0..shape.layers).map(|_| Default::default()).collect(),
            slots: Matrix::default(),
            decisions: Decisions::default(),
            gradients: Default::default(),
        }
    }

    /// Gathers the gradient of a batch, longest sentence first, and returns its loss. A token
    /// takes `steps` decisions.
    pub(super) fn study<L: Lesson, const N: usize>(
        &mut self,
        batch: &mut [Example<L, N>],
        steps: usize,
        noise: Noise,
        random: &mut Random,
    ) -> f32 {
        let lengths: Vec<_> = batch.iter().map(|example| example.tokens.len()).collect();
        let layout = Layout::new(&lengths);
        let mut features = Vec::new();
        for (sentence, example) in batch.iter().enumerate() {
            for (token, own) in example.tokens.iter().enumerate() {
                let own = own.iter().filter(|&&feature| feature != 0);
                features
                    .extend(own.map(|&feature| (layout.row(sentence, token), feature as usize)));
            }
        }
        self.encode(&layout, &features, noise.dropout, random);
        let loss = self.decide(&layout, batch, steps, noise, random);
        self.decide_back();
        self.encode_back(&layout, &features, noise.dropout);
        loss
    }

    fn encode(
        &mut self,
        layout: &Layout,
        features: &[(usize, usize)],
        share: f32,
        random: &mut Random,
    ) {
        let (embedded, dropout) = &mut self.levels[0];
        embedded.reset(layout.rows(), self.shape.embedding);
        dispatch!(Level::new(), simd => for &(row, feature) in features {
            add(simd, embedded.row_mut(row), self.embeddings.rows.values.row(feature));
        });
        dropout.forward(share, embedded, random);
        let weights = self.dense.as_chunks().0;
        for (layer, traces) in self.traces.iter_mut().enumerate() {
            let (below, above) = self.levels.split_at_mut(layer + 1);
            let (outputs, dropout) = &mut above[0];
            outputs.resize(layout.rows(), 2 * self.shape.cells);
            for (direction, trace) in traces.iter_mut().enumerate() {
                let weights = &weights[2 * layer + direction];
                trace.forward(weights, (layout, direction), &below[layer].0, outputs);
            }
            dropout.forward(share, outputs, random);
        }
        let top = self.shape.layers;
        self.slots.resize(layout.rows(), self.shape.slots * self.shape.hidden);
        self.dense[4 * top].forward(&self.levels[top].0, &mut self.slots);
    }

    /// Takes all the lessons forward together, a decision at a time.
    fn decide<L: Lesson, const N: usize>(
        &mut self,
        layout: &Layout,
        batch: &mut [Example<L, N>],
        steps: usize,
        noise: Noise,
        random: &mut Random,
    ) -> f32 {
        let Decisions { hidden, dropout, scores, slots, facts } = &mut self.decisions;
        let (shape, output) = (self.shape, &self.dense[self.dense.len() - 1]);
        hidden.reset(steps * layout.rows(), shape.hidden);
        scores.resize(hidden.rows(), output.bias.values.len());
        slots.clear();
        facts.clear();
        let (mut first, mut loss) = (0, 0.0);
        while first < hidden.rows() {
            let live = batch.partition_point(|example| example.lesson.allowed() != 0);
            let (old_slots, old_facts) = (slots.len(), facts.len());
            for (sentence, Example { lesson, .. }) in batch[..live].iter().enumerate() {
                for (slot, token) in lesson.slots().into_iter().enumerate() {
                    let part = token.map(|token| layout.row(sentence, token) * shape.slots + slot);
                    slots.extend(part.map(|part| (first + sentence, part)));
                }
                facts.extend(lesson.facts().into_iter().map(|fact| (first + sentence, fact)));
            }
            dispatch!(Level::new(), simd => {
                for &(decision, part) in &slots[old_slots..] {
                    add(simd, hidden.row_mut(decision), &self.slots[part * shape.hidden..]);
                }
                for &(decision, fact) in &facts[old_facts..] {
                    add(simd, hidden.row_mut(decision), self.facts.rows.values.row(fact));
                }
                hidden.block_mut(first, live).iter_mut().for_each(|sum| *sum = sum.max(0.0));
            });
            dropout.forward(HIDDEN_DROPOUT, hidden.block_mut(first, live), random);
            output.forward(hidden.block(first, live), scores.block_mut(first, live));
            for (sentence, Example { lesson, .. }) in batch[..live].iter_mut().enumerate() {
                let (scores, allowed) = (scores.row_mut(first + sentence), lesson.allowed());
                let right = lesson.right();
                let followed = if random.random_bool(noise.exploration) { allowed } else { right };
                dispatch!(Level::new(), simd => {
                    lesson.take(best(simd, scores, followed));
                    loss += cross_entropy(simd, scores, allowed, right);
                });
            }
            first += live;
        }
        loss
    }

    /// Leaves the gradient of the slots in their place.
    fn decide_back(&mut self) {
        let Decisions { hidden, scores, slots, facts, .. } = &self.decisions;
        let of_hidden = &mut self.gradients[0];
        of_hidden.reset(hidden.rows(), hidden.width());
        self.dense[4 * self.shape.layers + 1].backward(hidden, scores, of_hidden);
        self.slots.fill(0.0);
        dispatch!(Level::new(), simd => {
            for (gradient, &value) in of_hidden.iter_mut().zip(hidden.iter()) {
                *gradient *= if value > 0.0 { 1.0 / (1.0 - HIDDEN_DROPOUT) } else { 0.0 };
            }
            for &(decision, part) in slots {
                add(simd, &mut self.slots[part * hidden.width()..], of_hidden.row(decision));
            }
            for &(decision, fact) in facts {
                self.facts.backward(simd, fact, of_hidden.row(decision));
            }
        });
    }

    fn encode_back(&mut self, layout: &Layout, features: &[(usize, usize)], share: f32) {
        let [above, below] = &mut self.gradients;
        let top = self.shape.layers;
        above.reset(layout.rows(), 2 * self.shape.cells);
        self.dense[4 * top].backward(&self.levels[top].0, &self.slots, above);
        let weights = self.dense.as_chunks_mut().0;
        for (layer, traces) in self.traces.iter_mut().enumerate().rev() {
            self.levels[layer + 1].1.backward(share, above);
            let inputs = &self.levels[layer].0;
            below.reset(inputs.rows(), inputs.width());
            for (direction, trace) in traces.iter_mut().enumerate() {
                let weights = &mut weights[2 * layer + direction];
                trace.backward(weights, (layout, direction), inputs, above, below);
            }
            std::mem::swap(above, below);
        }
        self.levels[0].1.backward(share, above);
        dispatch!(Level::new(), simd => for &(row, feature) in features {
            self.embeddings.backward(simd, feature, above.row(row));
        });
    }

    /// Moves the weights against the gathered gradient.
    pub(super) fn update(&mut self, update: Update) {
        self.embeddings.update(Update {
            rate: EMBEDDING_RATE * update.rate,
            decay: update.decay / EMBEDDING_RATE,
        });
        self.facts.update(update);
        self.dense.iter_mut().for_each(|layer| layer.update(update));
    }

    pub(super) fn weights(&self) -> Weights {
        Weights {
            shape: self.shape,
            embeddings: Quantised::new(&self.embeddings.rows.values),
            facts: Quantised::new(&self.facts.rows.values),
            dense: self.dense.iter().map(Dense::quantise).collect(),
        }
    }
}

#[cfg(test)]
mod tests {
    use rand::SeedableRng;

    use super::super::lessons::Guided;
    use super::*;
    use crate::Tag;
    use crate::syntax::tagging::{self, Tagging};

    #[test]
    fn the_gradient_is_the_slope_of_the_loss() {
        const STEP: f32 = 0.01;
        let shape = Shape { layers: 2, ..tagging::shape(9) };
        // The loss, and each dense layer's gradient, with one layer moved along a direction.
        let study = |moved: usize, direction: &[f32], step: f32| {
            let mut random = Random::seed_from_u64(1);
            let mut learner = Learner::new(shape, &mut random);
            learner.embeddings.rows.values.iter_mut().for_each(|value| *value *= 20.0);
            let weights = learner.dense[moved].weights.values.iter_mut();
            weights.zip(direction).for_each(|(weight, along)| *weight += step * along);
            let mut batch = [5, 3, 1].map(|length| Example {
                tokens: (0..length as u32).map(|token| [1 + token, 8 - token]).collect(),
                lesson: Guided { process: Tagging::new(length, &[]), answers: Tag::ALL },
            });
            let noise = Noise { dropout: 0.2, exploration: 0.0 };
            let loss = learner.study(&mut batch, 1, noise, &mut random);
            (loss, learner.dense[moved].weights.gradient.to_vec())
        };
        for layer in 0..shape.dense().len() {
            let gradient = study(layer, &[], 0.0).1;
            let norm = gradient.iter().map(|part| part * part).sum::<f32>().sqrt();
            let [up, down] = [STEP, -STEP].map(|step| study(layer, &gradient, step / norm).0);
            let slope = (up - down) / (2.0 * STEP);
            assert!((slope / norm - 1.0).abs() < 0.05, "layer {layer}: {slope} against {norm}");
        }
    }
}
