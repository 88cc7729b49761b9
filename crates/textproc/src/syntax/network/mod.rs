//! The network that the tagger and the parser share.
//!
//! A token's embedding is the sum of its features' embeddings. Bidirectional LSTMs put it in
//! context, and it is projected once for each slot in which a decision can look at it. A decision
//! then only adds up rows: those of the tokens in its slots and those of the facts about its
//! state. One rectified layer turns the sum into a score for each action.

mod linear;
mod matrix;
pub(super) mod units;
mod weights;

use fearless_simd::{Level, dispatch, i16x32, prelude::*};

use linear::{Linear, ONE, fix};
pub(super) use matrix::Matrix;
pub(super) use units::Actions;
pub(super) use weights::{BLOCK, Quantised, Shape, Weights};

/// A sequence of decisions about one sentence.
pub(super) trait Process {
    /// The actions that can be taken now: none once the sentence is done.
    fn allowed(&self) -> Actions;
    /// The token in each slot.
    fn slots(&self) -> impl IntoIterator<Item = Option<usize>>;
    /// The facts that hold now.
    fn facts(&self) -> impl IntoIterator<Item = usize>;
    fn take(&mut self, action: usize);
}

/// The buffers of one thread.
#[derive(Debug, Default)]
pub(super) struct Scratch {
    inputs: Matrix<i16>,
    outputs: Matrix<i16>,
    sums: Matrix,
    cell: Matrix,
    hidden: Matrix,
    scores: Matrix,
}

/// A trained network, laid out for prediction.
#[derive(Debug)]
pub(super) struct Network {
    level: Level,
    shape: Shape,
    embeddings: Matrix<i16>,
    facts: Matrix,
    dense: Vec<Linear>,
}

impl Network {
    pub(super) fn new(weights: &Weights) -> Self {
        Self {
            level: Level::new(),
            shape: weights.shape,
            embeddings: weights.embeddings.expand(|value| (value * ONE) as i16),
            facts: weights.facts.expand(|value| value),
            dense: weights.dense.iter().map(|(weights, bias)| Linear::new(weights, bias)).collect(),
        }
    }

    /// Takes `process` to its end, by the best action at each step, over tokens with these
    /// features.
    pub(super) fn run<const N: usize>(
        &self,
        tokens: &[[u32; N]],
        process: &mut impl Process,
        scratch: &mut Scratch,
    ) {
        dispatch!(self.level, simd => self.encode(simd, tokens.as_flattened(), N, scratch));
        dispatch!(self.level, simd => self.decide(simd, process, scratch));
    }

    /// Leaves each token's row for each slot in `scratch.sums`.
    #[inline(always)]
    fn encode<S: Simd>(&self, simd: S, features: &[u32], each: usize, scratch: &mut Scratch) {
        let Scratch { inputs, outputs, sums, cell, hidden, .. } = scratch;
        let (length, cells) = (features.len() / each, self.shape.cells);
        inputs.resize(length, self.shape.embedding);
        for (token, features) in features.chunks_exact(each).enumerate() {
            for (block, sums) in inputs.row_mut(token).chunks_exact_mut(BLOCK).enumerate() {
                let mut sum = i16x32::splat(simd, 0);
                for &feature in features {
                    let values = &self.embeddings.row(feature as usize)[block * BLOCK..][..BLOCK];
                    sum = sum.saturating_add(i16x32::from_slice(simd, values));
                }
                sum.store_slice(sums);
            }
        }
        hidden.resize(1, cells);
        for layer in self.dense.as_chunks::<4>().0 {
            outputs.resize(length, 2 * cells);
            for (direction, [input, recurrent]) in layer.as_chunks().0.iter().enumerate() {
                input.apply(simd, inputs, sums);
                cell.reset(1, cells);
                let half = direction * cells..(direction + 1) * cells;
                let mut previous = None;
                for step in 0..length {
                    let token = if direction == 0 { step } else { length - 1 - step };
                    let gates = sums.row_mut(token);
                    if let Some(previous) = previous.replace(token) {
                        recurrent.add(simd, &outputs.row(previous)[half.clone()], gates);
                    }
                    units::lstm_step(simd, gates, cell, hidden);
                    fix(simd, hidden, -1.0, &mut outputs.row_mut(token)[half.clone()]);
                }
            }
            std::mem::swap(inputs, outputs);
        }
        self.dense[self.dense.len() - 2].apply(simd, inputs, sums);
    }

    #[inline(always)]
    fn decide<S: Simd>(&self, simd: S, process: &mut impl Process, scratch: &mut Scratch) {
        let Scratch { inputs, sums, hidden, scores, .. } = scratch;
        hidden.resize(1, self.shape.hidden);
        inputs.resize(1, self.shape.hidden);
        loop {
            let allowed = process.allowed();
            if allowed == 0 {
                return;
            }
            hidden.fill(0.0);
            for (slot, token) in process.slots().into_iter().enumerate() {
                if let Some(token) = token {
                    units::add(simd, hidden, &sums.row(token)[slot * self.shape.hidden..]);
                }
            }
            for fact in process.facts() {
                units::add(simd, hidden, self.facts.row(fact));
            }
            fix(simd, hidden, 0.0, inputs);
            self.dense[self.dense.len() - 1].apply(simd, inputs, scores);
            process.take(units::best(simd, scores, allowed));
        }
    }
}
