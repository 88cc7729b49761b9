//! Trainable parts: parameters with their optimiser, dense layers, tables and dropout.

use fearless_simd::{Level, Simd, dispatch};
use rand::Rng;

use super::Random;
use super::product::{add_product, add_transposed_product};
use crate::syntax::network::units::add;
use crate::syntax::network::{Matrix, Quantised};

/// The settings of one update by AdamW (Loshchilov and Hutter, 2019).
#[derive(Clone, Copy)]
pub(super) struct Update {
    pub(super) rate: f32,
    pub(super) decay: f32,
}

/// Weights, their gradient, and its first two moments.
pub(super) struct Parameter {
    pub(super) values: Matrix,
    pub(super) gradient: Matrix,
    mean: Matrix,
    square: Matrix,
}

impl Parameter {
    /// Weights drawn evenly from `-range..range`.
    fn new(rows: usize, width: usize, range: f32, random: &mut Random) -> Self {
        let [mut values, gradient, mean, square] = [(); 4].map(|()| Matrix::zeros(rows, width));
        values.fill_with(|| (2.0 * random.random::<f32>() - 1.0) * range);
        Self { values, gradient, mean, square }
    }

    /// Updates these rows and clears their gradient.
    fn update(&mut self, rows: impl Iterator<Item = usize>, Update { rate, decay }: Update) {
        dispatch!(Level::new(), _simd => for row in rows {
            let moments = self.mean.row_mut(row).iter_mut().zip(self.square.row_mut(row));
            let weights = self.values.row_mut(row).iter_mut().zip(self.gradient.row_mut(row));
            for ((value, gradient), (mean, square)) in weights.zip(moments) {
                let gradient = std::mem::take(gradient);
                *mean += 0.1 * (gradient - *mean);
                *square += 0.01 * (gradient * gradient - *square);
                *value -= rate * (*mean / (square.sqrt() + 1e-4) + decay * *value);
            }
        });
    }
}

pub(super) struct Dense {
    /// A row an input.
    pub(super) weights: Parameter,
    pub(super) bias: Parameter,
    /// The weights with a row an output.
    pub(super) transposed: Matrix,
}

impl Dense {
    pub(super) fn new((inputs, outputs): (usize, usize), random: &mut Random) -> Self {
        let weights = Parameter::new(inputs, outputs, (1.5 / inputs as f32).sqrt(), random);
        let mut transposed = Matrix::default();
        transposed.transpose_from(&weights.values);
        Self { weights, bias: Parameter::new(1, outputs, 0.0, random), transposed }
    }

    /// Applies the layer to whole rows.
    pub(super) fn forward(&self, inputs: &[f32], outputs: &mut [f32]) {
        for row in outputs.chunks_exact_mut(self.bias.values.len()) {
            row.copy_from_slice(&self.bias.values);
        }
        add_product(outputs, inputs, &self.weights.values);
    }

    /// Gathers the layer's gradient from that of its outputs, and adds to that of its inputs.
    pub(super) fn backward(&mut self, inputs: &Matrix, of_outputs: &Matrix, of_inputs: &mut [f32]) {
        add_transposed_product(&mut self.weights.gradient, inputs, of_outputs);
        add_product(of_inputs, of_outputs, &self.transposed);
        dispatch!(Level::new(), simd => for row in of_outputs.chunks_exact(of_outputs.width()) {
            add(simd, &mut self.bias.gradient, row);
        });
    }

    pub(super) fn update(&mut self, update: Update) {
        self.weights.update(0..self.weights.values.rows(), update);
        self.bias.update(0..1, Update { decay: 0.0, ..update });
        self.transposed.transpose_from(&self.weights.values);
    }

    pub(super) fn quantise(&self) -> (Quantised, Vec<f32>) {
        (Quantised::new(&self.transposed), self.bias.values.to_vec())
    }
}

/// Embeddings, of which an update touches only those in use.
pub(super) struct Table {
    pub(super) rows: Parameter,
    used: Vec<usize>,
    is_used: Vec<bool>,
}

impl Table {
    pub(super) fn new(rows: usize, width: usize, random: &mut Random) -> Self {
        let is_used = vec![false; rows];
        Self { rows: Parameter::new(rows, width, 0.05, random), used: Vec::new(), is_used }
    }

    #[inline(always)]
    pub(super) fn backward<S: Simd>(&mut self, simd: S, row: usize, gradient: &[f32]) {
        if !std::mem::replace(&mut self.is_used[row], true) {
            self.used.push(row);
        }
        add(simd, self.rows.gradient.row_mut(row), gradient);
    }

    pub(super) fn update(&mut self, update: Update) {
        self.rows.update(self.used.drain(..).inspect(|&row| self.is_used[row] = false), update);
    }
}

/// Zeroes a random share of activations, and then the same elements of their gradient.
#[derive(Default)]
pub(super) struct Dropout {
    draws: Vec<u8>,
}

impl Dropout {
    pub(super) fn forward(&mut self, share: f32, values: &mut [f32], random: &mut Random) {
        self.draws.resize(values.len(), 0);
        random.fill(&mut self.draws[..]);
        self.backward(share, values);
    }

    pub(super) fn backward(&self, share: f32, values: &mut [f32]) {
        let threshold = (share * 256.0) as u8;
        let scale = 256.0 / (256.0 - f32::from(threshold));
        dispatch!(Level::new(), _simd => for (value, &draw) in values.iter_mut().zip(&self.draws) {
            *value *= if draw < threshold { 0.0 } else { scale };
        });
    }
}
