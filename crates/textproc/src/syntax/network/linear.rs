//! A dense layer in integer arithmetic, which is exact and twice as fast as floats.

use fearless_simd::{f32x16, i16x32, i32x16, prelude::*};

use super::units::{LANES, load, store};
use super::weights::BLOCK;
use super::{Matrix, Quantised};

/// The integer that stands for an activation of one.
pub(super) const ONE: f32 = 1024.0;

/// Turns activations into fixed point, with negative ones cut off at `floor`.
#[inline(always)]
pub(super) fn fix<S: Simd>(simd: S, values: &[f32], floor: f32, fixed: &mut [i16]) {
    for (values, fixed) in values.chunks_exact(BLOCK).zip(fixed.chunks_exact_mut(BLOCK)) {
        let low: i32x16<S> = (load(simd, values, 0).max(floor) * ONE).to_int();
        let high: i32x16<S> = (load(simd, values, 1).max(floor) * ONE).to_int();
        low.saturating_narrow(high).store_slice(fixed);
    }
}

#[derive(Debug)]
pub(super) struct Linear {
    /// A row for each block of outputs. In it, for each two inputs, each output's two weights.
    panels: Matrix<i16>,
    scales: Vec<f32>,
    pub(super) bias: Vec<f32>,
}

impl Linear {
    pub(super) fn new(weights: &Quantised, bias: &[f32]) -> Self {
        let inputs = weights.values.len() / bias.len();
        let mut panels = Matrix::zeros(bias.len() / BLOCK, inputs * BLOCK);
        for (output, values) in weights.values.chunks(inputs).enumerate() {
            let panel = panels.row_mut(output / BLOCK);
            for (input, &value) in values.iter().enumerate() {
                panel[(input / 2 * BLOCK + output % BLOCK) * 2 + input % 2] = value.into();
            }
        }
        let scales = weights.scales.iter().map(|scale| scale / ONE).collect();
        Self { panels, scales, bias: bias.to_vec() }
    }

    /// Applies the layer to each row of `inputs`.
    #[inline(always)]
    pub(super) fn apply<S: Simd>(&self, simd: S, inputs: &Matrix<i16>, outputs: &mut Matrix) {
        const ROWS: usize = 4;
        outputs.resize(inputs.rows(), self.bias.len());
        for row in outputs.chunks_exact_mut(self.bias.len()) {
            row.copy_from_slice(&self.bias);
        }
        let whole = inputs.rows() / ROWS * ROWS;
        for first in (0..whole).step_by(ROWS) {
            self.add::<S, ROWS>(simd, inputs.block(first, ROWS), outputs.block_mut(first, ROWS));
        }
        for row in whole..inputs.rows() {
            self.add::<S, 1>(simd, inputs.row(row), outputs.row_mut(row));
        }
    }

    /// Adds the weights' products with `ROWS` rows of `inputs` to `outputs`, without the bias.
    #[inline(always)]
    pub(super) fn add<S: Simd, const ROWS: usize>(
        &self,
        simd: S,
        inputs: &[i16],
        outputs: &mut [f32],
    ) {
        let steps = self.panels.width() / (2 * BLOCK);
        let pairs: &[i32] = bytemuck::cast_slice(inputs);
        let pairs: [&[i32]; ROWS] = std::array::from_fn(|row| &pairs[row * steps..][..steps]);
        for block in 0..self.panels.rows() {
            let panel = &self.panels.row(block).as_chunks::<{ 2 * BLOCK }>().0[..steps];
            let mut sums = [[i32x16::splat(simd, 0); 2]; ROWS];
            for step in 0..steps {
                let low = i16x32::from_slice(simd, &panel[step][..BLOCK]);
                let high = i16x32::from_slice(simd, &panel[step][BLOCK..]);
                for row in 0..ROWS {
                    let pair: i16x32<S> = i32x16::splat(simd, pairs[row][step]).bitcast();
                    sums[row][0] += low.pairwise_dot_product(pair);
                    sums[row][1] += high.pairwise_dot_product(pair);
                }
            }
            for (row, sums) in sums.into_iter().enumerate() {
                let outputs = &mut outputs[row * self.bias.len()..];
                for (half, sum) in sums.into_iter().enumerate() {
                    let at = block * (BLOCK / LANES) + half;
                    let product = sum.to_float::<f32x16<S>>() * load(simd, &self.scales, at);
                    store(load(simd, outputs, at) + product, outputs, at);
                }
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use fearless_simd::{Level, dispatch};
    use proptest::prelude::*;

    use super::*;

    proptest! {
        #[test]
        fn agrees_with_floats(
            rows in prop::sample::select(&[0, 1, 15, 17, 300][..]),
            values in prop::collection::vec(-1f32..1.0, 97),
        ) {
            let (mut weights, mut inputs) = (Matrix::zeros(64, 32), Matrix::zeros(rows, 32));
            let mut values = values.into_iter().cycle();
            weights.fill_with(|| values.next().unwrap());
            inputs.fill_with(|| (values.next().unwrap() * ONE) as i16);
            let bias: Vec<f32> = values.take(64).collect();
            let layer = Linear::new(&Quantised::new(&weights), &bias);
            let mut outputs = Matrix::default();
            dispatch!(Level::new(), simd => layer.apply(simd, &inputs, &mut outputs));
            prop_assert_eq!(outputs.len(), rows * 64);
            for (at, fast) in outputs.iter().enumerate() {
                let terms = inputs.row(at / 64).iter().zip(weights.row(at % 64));
                let slow: f32 = terms.map(|(&x, weight)| f32::from(x) / ONE * weight).sum();
                prop_assert!((fast - slow - bias[at % 64]).abs() < 0.06);
            }
        }
    }
}
