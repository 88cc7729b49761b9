//! The matrix product of training.
//!
//! The recurrent steps multiply a dozen rows by the same weights again and again. A general
//! library repacks the weights at each call, which costs as much as the product; this reads them
//! in place, and rounds alike on every processor that fuses a multiply and an add.

use fearless_simd::{Level, dispatch, f32x16, prelude::*};

use crate::syntax::network::units::{load, store};
use crate::syntax::network::{BLOCK, Matrix};

/// Rows of the right factor that are used at a time, so that they stay in the cache.
const DEPTH: usize = 192;

/// The left factor: element (row, column) is `values[row * down + column * across]`.
#[derive(Clone, Copy)]
struct Left<'a> {
    values: &'a [f32],
    down: usize,
    across: usize,
}

/// `sums += left · right`, where `sums` and `left` hold whole rows.
pub(super) fn add_product(sums: &mut [f32], left: &[f32], right: &Matrix) {
    multiply(sums, Left { values: left, down: right.rows(), across: 1 }, right);
}

/// `sums += leftᵀ · right`.
pub(super) fn add_transposed_product(sums: &mut [f32], left: &Matrix, right: &Matrix) {
    multiply(sums, Left { values: left, down: 1, across: left.width() }, right);
}

fn multiply(sums: &mut [f32], left: Left, right: &Matrix) {
    let width = right.width();
    dispatch!(Level::new(), simd => {
        for (panel, right) in right.chunks(DEPTH * width).enumerate() {
            let mut row = 0;
            while row * width < sums.len() {
                let values = &left.values[row * left.down + panel * DEPTH * left.across..];
                let (left, sums) = (Left { values, ..left }, &mut sums[row * width..]);
                row += match sums.len() / width {
                    8.. => band::<_, 8>(simd, sums, left, right, width),
                    4.. => band::<_, 4>(simd, sums, left, right, width),
                    2.. => band::<_, 2>(simd, sums, left, right, width),
                    _ => band::<_, 1>(simd, sums, left, right, width),
                };
            }
        }
    });
}

/// Does the first `ROWS` rows, and returns their number.
#[inline(always)]
fn band<S: Simd, const ROWS: usize>(
    simd: S,
    sums: &mut [f32],
    left: Left,
    right: &[f32],
    width: usize,
) -> usize {
    let mut packed = [[0.0; ROWS]; DEPTH];
    let packed = &mut packed[..right.len() / width];
    for (column, packed) in packed.iter_mut().enumerate() {
        let values = &left.values[column * left.across..];
        if left.down == 1 {
            packed.copy_from_slice(&values[..ROWS]);
        } else {
            *packed = std::array::from_fn(|row| values[row * left.down]);
        }
    }
    for first in (0..width).step_by(BLOCK) {
        let mut tile = [[f32x16::splat(simd, 0.0); 2]; ROWS];
        for (factors, right) in packed.iter().zip(right.chunks_exact(width)) {
            let right = &right[first..first + BLOCK];
            let (low, high) = (load(simd, right, 0), load(simd, right, 1));
            for row in 0..ROWS {
                let factor = f32x16::splat(simd, factors[row]);
                tile[row][0] = low.mul_add(factor, tile[row][0]);
                tile[row][1] = high.mul_add(factor, tile[row][1]);
            }
        }
        for (row, [low, high]) in tile.into_iter().enumerate() {
            let sums = &mut sums[row * width + first..][..BLOCK];
            store(load(simd, sums, 0) + low, sums, 0);
            store(load(simd, sums, 1) + high, sums, 1);
        }
    }
    ROWS
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    proptest! {
        #![proptest_config(ProptestConfig::with_cases(40))]

        #[test]
        fn agrees_with_three_loops(
            rows in prop::sample::select(&[0, 1, 15, 17, 300][..]),
            depth in prop::sample::select(&[1, 15, 17, 300][..]),
            values in prop::collection::vec(-9i8..9, 97),
        ) {
            let (mut left, mut right) = (Matrix::zeros(rows, depth), Matrix::zeros(depth, 64));
            let mut values = values.into_iter().map(f32::from).cycle();
            left.fill_with(|| values.next().unwrap());
            right.fill_with(|| values.next().unwrap());
            let dot = |row, column| -> f32 {
                (0..depth).map(|at| left.row(row)[at] * right.row(at)[column]).sum()
            };
            let slow: Vec<f32> = (0..rows * 64).map(|at| 1.0 + dot(at / 64, at % 64)).collect();
            let (mut plain, mut transposed) = (vec![1.0; rows * 64], vec![1.0; rows * 64]);
            add_product(&mut plain, &left, &right);
            let mut turned = Matrix::default();
            turned.transpose_from(&left);
            add_transposed_product(&mut transposed, &turned, &right);
            prop_assert_eq!(&plain, &slow);
            prop_assert_eq!(&transposed, &slow);
        }
    }
}
