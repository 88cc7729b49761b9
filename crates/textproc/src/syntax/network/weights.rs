//! A network as it is stored: its shape, and its weights at a byte each.

use serde::{Deserialize, Serialize};

use super::{Actions, Matrix};

/// Every layer's width is a multiple of this, so that the kernels have no remainders.
pub(crate) const BLOCK: usize = 32;
/// The widest input of a layer. It keeps the integer sums from overflowing.
const WIDEST: usize = 512;

/// The sizes of a network.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Shape {
    /// Features that a token can have, each with an embedding. Feature 0 stands for none.
    pub(crate) features: usize,
    pub(crate) embedding: usize,
    /// Bidirectional LSTM layers.
    pub(crate) layers: usize,
    /// Cells in each direction of a layer.
    pub(crate) cells: usize,
    /// Tokens that a decision looks at.
    pub(crate) slots: usize,
    /// Facts that can hold of a decision's state.
    pub(crate) facts: usize,
    pub(crate) hidden: usize,
    pub(crate) actions: usize,
}

impl Shape {
    /// The inputs and outputs of each dense layer: the input and recurrent weights of each
    /// direction of each LSTM layer, then the slots, then the scores.
    pub(crate) fn dense(&self) -> Vec<(usize, usize)> {
        let gates = 4 * self.cells;
        let mut sizes = Vec::new();
        for layer in 0..self.layers {
            let inputs = if layer == 0 { self.embedding } else { 2 * self.cells };
            sizes.extend([(inputs, gates), (self.cells, gates)].repeat(2));
        }
        sizes.push((2 * self.cells, self.slots * self.hidden));
        sizes.push((self.hidden, self.actions.next_multiple_of(BLOCK)));
        sizes
    }

    fn is_valid(&self) -> bool {
        let fits = |width: usize, most| width.is_multiple_of(BLOCK) && (1..=most).contains(&width);
        fits(self.embedding, WIDEST)
            && fits(self.cells, WIDEST / 2)
            && fits(self.hidden, WIDEST)
            && (1..=8).contains(&self.layers)
            && (1..=8).contains(&self.slots)
            && (1..=Actions::BITS as usize).contains(&self.actions)
    }
}

/// A matrix with a scale for each row and a byte for each element.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Quantised {
    pub(super) scales: Vec<f32>,
    pub(super) values: Vec<i8>,
}

impl Quantised {
    pub(crate) fn new(matrix: &Matrix) -> Self {
        let mut quantised = Self { scales: Vec::new(), values: Vec::new() };
        for row in matrix.chunks(matrix.width()) {
            let scale = row.iter().fold(1e-9, |top, value| value.abs().max(top)) / 127.0;
            quantised.scales.push(scale);
            quantised.values.extend(row.iter().map(|value| (value / scale).round() as i8));
        }
        quantised
    }

    /// The matrix, with `convert` applied to each element.
    pub(super) fn expand<T: Copy + Default>(&self, convert: impl Fn(f32) -> T) -> Matrix<T> {
        let width = self.values.len() / self.scales.len();
        let mut matrix = Matrix::zeros(self.scales.len(), width);
        for (row, (values, scale)) in self.values.chunks(width).zip(&self.scales).enumerate() {
            for (element, &value) in matrix.row_mut(row).iter_mut().zip(values) {
                *element = convert(f32::from(value) * scale);
            }
        }
        matrix
    }

    fn has_shape(&self, rows: usize, width: usize) -> bool {
        rows > 0 && self.scales.len() == rows && self.values.len() == rows * width
    }
}

/// A trained network.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Weights {
    pub(crate) shape: Shape,
    pub(crate) embeddings: Quantised,
    pub(crate) facts: Quantised,
    /// The weights (a row an output) and biases of the layers of [`Shape::dense`].
    pub(crate) dense: Vec<(Quantised, Vec<f32>)>,
}

impl Weights {
    /// Whether the matrices have the sizes that the shape gives them.
    pub(crate) fn is_consistent(&self) -> bool {
        let shape = &self.shape;
        shape.is_valid()
            && self.embeddings.has_shape(shape.features, shape.embedding)
            && self.facts.has_shape(shape.facts, shape.hidden)
            && self.dense.len() == shape.dense().len()
            && self.dense.iter().zip(shape.dense()).all(|((weights, bias), (inputs, outputs))| {
                weights.has_shape(outputs, inputs) && bias.len() == outputs
            })
    }
}
