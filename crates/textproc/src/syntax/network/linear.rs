//! A dense layer in integer arithmetic, which is exact and twice as fast as floats.

use fearless_simd::{i32x16, prelude::*};

use super::units::load;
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
    /// They stay bytes, since a step of an LSTM waits on the cache and not on arithmetic.
    panels: Matrix<i8>,
    scales: Vec<f32>,
    bias: Vec<f32>,
}

impl Linear {
    pub(super) fn new(weights: &Quantised, bias: &[f32]) -> Self {
        let inputs = weights.values.len() / bias.len();
        let mut panels = Matrix::zeros(bias.len() / BLOCK, inputs * BLOCK);
        for (output, values) in weights.values.chunks(inputs).enumerate() {
            let panel = panels.row_mut(output / BLOCK);
            for (input, &value) in values.iter().enumerate() {
                panel[(input / 2 * BLOCK + output % BLOCK) * 2 + input % 2] = value;
            }
        }
        let scales = weights.scales.iter().map(|scale| scale / ONE).collect();
        Self { panels, scales, bias: bias.to_vec() }
    }

    /// Applies the layer to each row of `inputs`.
    #[inline(always)]
    pub(super) fn apply<S: Simd>(&self, simd: S, inputs: &Matrix<i16>, outputs: &mut Matrix) {
        const ROWS: usize = 6;
        outputs.resize(inputs.rows(), self.bias.len());
        let mut first = 0;
        while first < inputs.rows() {
            if inputs.rows() >= ROWS && first + 1 < inputs.rows() {
                // The last band goes over some rows again, which beats taking the rest singly.
                first = first.min(inputs.rows() - ROWS);
                let (inputs, outputs) = (inputs.block(first, ROWS), outputs.block_mut(first, ROWS));
                self.multiply::<S, ROWS, 1>(simd, inputs, Some(&self.bias), outputs);
                first += ROWS;
            } else {
                self.multiply::<S, 1, 4>(
                    simd,
                    inputs.row(first),
                    Some(&self.bias),
                    outputs.row_mut(first),
                );
                first += 1;
            }
        }
    }

    /// Adds the weights' product with one row of `inputs` to `outputs`.
    #[inline(always)]
    pub(super) fn add<S: Simd>(&self, simd: S, inputs: &[i16], outputs: &mut [f32]) {
        self.multiply::<S, 1, 4>(simd, inputs, None, outputs);
    }

    /// Adds the products with `ROWS` rows to `bias`, or else to what `outputs` holds. Each sum is
    /// kept in `PARTS` parts, so that enough of them are under way at once.
    #[inline(always)]
    fn multiply<S: Simd, const ROWS: usize, const PARTS: usize>(
        &self,
        simd: S,
        inputs: &[i16],
        bias: Option<&[f32]>,
        outputs: &mut [f32],
    ) {
        let steps = self.panels.width() / (2 * BLOCK * PARTS);
        let pairs = bytemuck::cast_slice::<_, i32>(inputs).as_chunks::<PARTS>().0;
        let mut rows = [pairs; ROWS];
        for (at, row) in rows.iter_mut().enumerate() {
            *row = &pairs[at * steps..][..steps];
        }
        // Two of the processor's own vectors of outputs at a time, so that the sums fit its registers.
        let lanes = S::i32s::LEN;
        for first in (0..self.bias.len()).step_by(2 * lanes) {
            let panel = self.panels.row(first / BLOCK).as_chunks::<{ 2 * BLOCK }>().0;
            let panel = &panel.as_chunks::<PARTS>().0[..steps];
            let column = first % BLOCK / (2 * lanes) * 4 * lanes;
            let mut sums = [[[S::i32s::splat(simd, 0); PARTS]; 2]; ROWS];
            for step in 0..steps {
                for part in 0..PARTS {
                    let weights = &panel[step][part][column..][..4 * lanes];
                    let (low, high) = S::i8s::from_slice(simd, weights).widen();
                    for row in 0..ROWS {
                        let pair: S::i16s = S::i32s::splat(simd, rows[row][step][part]).bitcast();
                        sums[row][0][part] += low.pairwise_dot_product(pair);
                        sums[row][1][part] += high.pairwise_dot_product(pair);
                    }
                }
            }
            for (row, halves) in sums.into_iter().enumerate() {
                let outputs = &mut outputs[row * self.bias.len()..];
                for (half, parts) in halves.into_iter().enumerate() {
                    let (at, mut sum) = (first + half * lanes, parts[0]);
                    for &part in &parts[1..] {
                        sum += part;
                    }
                    let scales = S::f32s::from_slice(simd, &self.scales[at..][..lanes]);
                    let start = S::f32s::from_slice(simd, &bias.unwrap_or(outputs)[at..][..lanes]);
                    (start + sum.to_float::<S::f32s>() * scales)
                        .store_slice(&mut outputs[at..][..lanes]);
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
