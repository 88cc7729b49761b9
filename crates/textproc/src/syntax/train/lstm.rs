//! One direction of an LSTM layer over a batch of sentences, and its gradient.

use fearless_simd::{Level, dispatch, prelude::*};

use super::layers::Dense;
use super::product::{add_product, add_transposed_product};
use crate::syntax::network::Matrix;
use crate::syntax::network::units::{LANES, load, lstm_step, store, tanh};

/// Where the tokens of a batch lie: every sentence's first token, then every second one, and so
/// on, longest sentence first, so that one step of all sentences is one block of rows.
pub(super) struct Layout {
    starts: Vec<usize>,
}

/// The rows of one step.
struct Step {
    first: usize,
    count: usize,
    /// The first row of the step before, and how many sentences go on from it.
    previous: usize,
    continued: usize,
}

impl Layout {
    /// `lengths` do not increase.
    pub(super) fn new(lengths: &[usize]) -> Self {
        let mut starts = vec![0];
        for token in 0..lengths[0] {
            starts.push(starts[token] + lengths.partition_point(|&length| length > token));
        }
        Self { starts }
    }

    pub(super) fn rows(&self) -> usize {
        self.starts[self.starts.len() - 1]
    }

    pub(super) fn row(&self, sentence: usize, token: usize) -> usize {
        self.starts[token] + sentence
    }

    fn steps(&self, direction: usize) -> Vec<Step> {
        let mut blocks: Vec<_> = self.starts.windows(2).map(|at| (at[0], at[1] - at[0])).collect();
        if direction == 1 {
            blocks.reverse();
        }
        let before = [(0, 0)].into_iter().chain(blocks.clone());
        let step = |((first, count), (previous, live)): ((usize, usize), _)| Step {
            first,
            count,
            previous,
            continued: count.min(live),
        };
        blocks.into_iter().zip(before).map(step).collect()
    }
}

/// What the forward pass leaves for the backward one.
#[derive(Default)]
pub(super) struct Trace {
    /// Activations, which the backward pass turns into the gradient of the gates' sums.
    gates: Matrix,
    cells: Matrix,
    /// The output of the step before.
    earlier: Matrix,
    /// For each sentence, the gradient that flows back through the output and through the cell.
    of_output: Matrix,
    of_cell: Matrix,
}

impl Trace {
    /// Fills the half of `outputs` that belongs to `direction`.
    pub(super) fn forward(
        &mut self,
        [input, recurrent]: &[Dense; 2],
        (layout, direction): (&Layout, usize),
        inputs: &Matrix,
        outputs: &mut Matrix,
    ) {
        let Self { gates, cells, earlier, .. } = self;
        let width = outputs.width() / 2;
        let half = direction * width..(direction + 1) * width;
        gates.resize(layout.rows(), 4 * width);
        cells.reset(layout.rows(), width);
        earlier.reset(layout.rows(), width);
        input.forward(inputs, gates);
        for Step { first, count, previous, continued } in layout.steps(direction) {
            cells.copy_within(previous * width..(previous + continued) * width, first * width);
            for sentence in 0..continued {
                let output = &outputs.row(previous + sentence)[half.clone()];
                earlier.row_mut(first + sentence).copy_from_slice(output);
            }
            let weights = &recurrent.weights.values;
            add_product(
                gates.block_mut(first, continued),
                earlier.block(first, continued),
                weights,
            );
            dispatch!(Level::new(), simd => for row in first..first + count {
                let output = &mut outputs.row_mut(row)[half.clone()];
                lstm_step(simd, gates.row_mut(row), cells.row_mut(row), output);
            });
        }
    }

    /// Gathers the weights' gradient from that of the outputs, and adds to that of the inputs.
    pub(super) fn backward(
        &mut self,
        [input, recurrent]: &mut [Dense; 2],
        (layout, direction): (&Layout, usize),
        inputs: &Matrix,
        of_outputs: &Matrix,
        of_inputs: &mut Matrix,
    ) {
        let width = self.cells.width();
        self.of_output.reset(layout.starts[1], width);
        self.of_cell.reset(layout.starts[1], width);
        for step in layout.steps(direction).iter().rev() {
            dispatch!(Level::new(), simd => for sentence in 0..step.count {
                let above = &of_outputs.row(step.first + sentence)[direction * width..];
                self.step_back(simd, step, sentence, above);
            });
            add_product(
                self.of_output.block_mut(0, step.continued),
                self.gates.block(step.first, step.continued),
                &recurrent.transposed,
            );
        }
        add_transposed_product(&mut recurrent.weights.gradient, &self.earlier, &self.gates);
        input.backward(inputs, &self.gates, of_inputs);
    }

    #[inline(always)]
    fn step_back<S: Simd>(&mut self, simd: S, step: &Step, sentence: usize, above: &[f32]) {
        let (gates, cell) = (self.gates.row_mut(step.first + sentence), &self.cells);
        let before = (sentence < step.continued).then(|| cell.row(step.previous + sentence));
        let cell = cell.row(step.first + sentence);
        let (of_output, of_cell) =
            (self.of_output.row_mut(sentence), self.of_cell.row_mut(sentence));
        let vectors = cell.len() / LANES;
        for at in 0..vectors {
            let input = load(simd, gates, at);
            let forget = load(simd, gates, vectors + at);
            let output = load(simd, gates, 2 * vectors + at);
            let candidate = load(simd, gates, 3 * vectors + at);
            let squashed = tanh(load(simd, cell, at));
            let of_result = load(simd, above, at) + load(simd, of_output, at);
            let of_state =
                load(simd, of_cell, at) + of_result * (output - output * squashed * squashed);
            let of_forget = match before {
                Some(before) => of_state * load(simd, before, at),
                None => of_state * 0.0,
            };
            store(of_state * forget, of_cell, at);
            store(of_state * candidate * (input - input * input), gates, at);
            store(of_forget * (forget - forget * forget), gates, vectors + at);
            store(of_result * squashed * (output - output * output), gates, 2 * vectors + at);
            store(of_state * (input - input * candidate * candidate), gates, 3 * vectors + at);
        }
        of_output.fill(0.0);
    }
}
