//! The update step: gradient descent on tiles of four input rows by four output rows.
//!
//! Everything here is inlined into a function compiled for one set of instructions, and the short
//! loops over arrays unroll so that the arrays live in registers. Closures would not be inlined
//! reliably, so none holds vector code.
#![allow(unsafe_code, clippy::needless_range_loop)]

use fearless_simd::f32x4;
use fearless_simd::prelude::*;

use super::logistic::loss_and_slope;
use crate::weights::{LINE, Shared};

/// The rows on each side of a tile.
pub(crate) const SIDE: usize = 4;
pub(crate) const HALF: usize = SIDE / 2;
const CELLS: usize = SIDE * SIDE;
/// Tiles that are scored before any is applied, so that their logistic functions overlap.
pub(super) const BATCH: usize = 4;

/// Sixteen pairs of rows. A row may be named more than once.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Tile {
    pub(crate) inputs: [u32; SIDE],
    pub(crate) outputs: [u32; SIDE],
    /// By output, then input: above zero for an observed pair, below for noise, zero for neither.
    pub(crate) weights: [[f32; SIDE]; SIDE],
    /// The learning rate of each input's pairs.
    pub(crate) rates: [f32; SIDE],
    /// Whether the last two outputs have no weight, and can be passed over.
    pub(crate) half: bool,
}

impl Tile {
    /// The halves of the outputs that are in use.
    #[inline(always)]
    pub(super) fn halves<'a, T>(
        &self,
        outputs: &'a [T; SIDE],
    ) -> impl Iterator<Item = &'a [T; HALF]> {
        outputs.as_chunks().0.iter().take(if self.half { 1 } else { 2 })
    }
}

/// A whole tile needs 32 registers; with 16, it is done in halves.
#[inline(always)]
pub(super) const fn whole_at_once<S: Simd>() -> bool {
    S::f32s::LEN == 16 || cfg!(target_arch = "aarch64")
}

/// Takes one step on each tile, and returns their weighted loss from before it. Each pass over a
/// tile's columns also prefetches one of the rows in `ahead`.
#[inline(always)]
pub(crate) fn train<S: Simd>(
    simd: S,
    inputs: Shared<'_>,
    outputs: Shared<'_>,
    tiles: &[Tile],
    ahead: &[*mut f32],
) -> f32 {
    let stride = inputs.stride();
    assert_eq!(stride, outputs.stride());
    let lanes = S::f32s::LEN;
    let mut ahead = ahead.iter();
    let mut next = |idle: &[*mut f32; SIDE]| *ahead.next().unwrap_or(&idle[0]);
    let mut total = S::f32s::splat(simd, 0.0);
    let mut rows = [[[std::ptr::null_mut(); SIDE]; 2]; BATCH];
    let mut cells = [[0.0; CELLS]; BATCH];
    for batch in tiles.chunks(BATCH) {
        for ((tile, [x, y]), cells) in batch.iter().zip(&mut rows).zip(&mut cells) {
            for i in 0..SIDE {
                (x[i], y[i]) = (inputs.row(tile.inputs[i]), outputs.row(tile.outputs[i]));
            }
            // SAFETY: the rows come from `Shared::row` of matrices with this stride.
            unsafe {
                if whole_at_once::<S>() && !tile.half {
                    score::<S, SIDE>(simd, *x, y, stride, next(x), cells);
                } else {
                    for (y, cells) in tile.halves(y).zip(cells.chunks_exact_mut(SIDE * HALF)) {
                        score::<S, HALF>(simd, *x, y, stride, next(x), cells);
                    }
                }
            }
        }
        for (tile, cells) in batch.iter().zip(&mut cells) {
            let rates = S::f32s::block_splat(f32x4::load_array(simd, tile.rates));
            let weights = tile.weights.as_flattened().chunks_exact(lanes);
            for (weights, cells) in weights.zip(cells.chunks_exact_mut(lanes)) {
                let weights = S::f32s::from_slice(simd, weights);
                let sign = S::f32s::splat(simd, 1.0).copysign(weights);
                let (loss, slope) = loss_and_slope(simd, S::f32s::from_slice(simd, cells) * sign);
                total = loss.mul_add(weights.abs(), total);
                (weights * rates * slope).store_slice(cells);
            }
        }
        for ((tile, [x, y]), steps) in batch.iter().zip(&rows).zip(&cells) {
            // SAFETY: the same rows as above.
            unsafe {
                if whole_at_once::<S>() && !tile.half {
                    update::<S, SIDE>(simd, *x, y, stride, next(x), steps);
                } else {
                    for (y, steps) in tile.halves(y).zip(steps.chunks_exact(SIDE * HALF)) {
                        update::<S, HALF>(simd, *x, y, stride, next(x), steps);
                    }
                }
            }
        }
    }
    for &row in ahead {
        prefetch_row(row, stride);
    }
    total.reduce_sum()
}

/// Writes the dot product of each `y` with each `x`.
///
/// # Safety
/// `x` and `y` must be rows of [`Shared`] matrices with this stride.
#[inline(always)]
unsafe fn score<S: Simd, const OUTPUTS: usize>(
    simd: S,
    x: [*mut f32; SIDE],
    y: &[*mut f32; OUTPUTS],
    stride: usize,
    next: *mut f32,
    scores: &mut [f32],
) {
    let lanes = S::f32s::LEN;
    let zero = S::f32s::splat(simd, 0.0);
    let mut sums = [zero; CELLS];
    let mut column = 0;
    while column < stride {
        prefetch(next.wrapping_add(column));
        let mut outputs = [zero; SIDE];
        // SAFETY: `column` is a multiple of the lanes and below the stride.
        unsafe {
            for o in 0..OUTPUTS {
                outputs[o] = load::<S>(y[o], column);
            }
            for i in 0..SIDE {
                let input = load::<S>(x[i], column);
                for o in 0..OUTPUTS {
                    sums[o * SIDE + i] = input.mul_add(outputs[o], sums[o * SIDE + i]);
                }
            }
        }
        column += lanes;
    }
    // Each round adds neighbouring lanes and packs two vectors into one.
    for round in 1..lanes.ilog2() + 1 {
        for at in 0..CELLS / 2 {
            if at < (SIDE * OUTPUTS).div_ceil(1 << round) {
                let (even, odd) = sums[2 * at].deinterleave(sums[2 * at + 1]);
                sums[at] = even + odd;
            }
        }
    }
    let filled = lanes.min(SIDE * OUTPUTS);
    for at in 0..SIDE * OUTPUTS / filled {
        scores[at * filled..][..filled].copy_from_slice(&sums[at].as_slice()[..filled]);
    }
}

/// Adds `step * y` to `x` and `step * x` to `y` for each pair, in one pass.
///
/// # Safety
/// As for [`score`].
#[inline(always)]
unsafe fn update<S: Simd, const OUTPUTS: usize>(
    simd: S,
    x: [*mut f32; SIDE],
    y: &[*mut f32; OUTPUTS],
    stride: usize,
    next: *mut f32,
    cells: &[f32],
) {
    let zero = S::f32s::splat(simd, 0.0);
    let mut steps = [zero; CELLS];
    for at in 0..SIDE * OUTPUTS {
        steps[at] = S::f32s::splat(simd, cells[at]);
    }
    let mut column = 0;
    while column < stride {
        prefetch(next.wrapping_add(column));
        let (mut outputs, mut changes) = ([zero; SIDE], [zero; SIDE]);
        // SAFETY: `column` is a multiple of the lanes and below the stride.
        unsafe {
            for o in 0..OUTPUTS {
                outputs[o] = load::<S>(y[o], column);
            }
            for i in 0..SIDE {
                let mut input = load::<S>(x[i], column);
                for o in 0..OUTPUTS {
                    let step = steps[o * SIDE + i];
                    changes[o] =
                        if i == 0 { step * input } else { step.mul_add(input, changes[o]) };
                }
                for o in 0..OUTPUTS {
                    input = steps[o * SIDE + i].mul_add(outputs[o], input);
                }
                store::<S>(x[i], column, input);
            }
            // Loaded again, so that a row named twice gets both of its changes.
            for o in 0..OUTPUTS {
                store::<S>(y[o], column, load::<S>(y[o], column) + changes[o]);
            }
        }
        column += S::f32s::LEN;
    }
}

/// Sets `mean` to the mean of some rows.
#[inline(always)]
pub(crate) fn mean_of_rows<S: Simd>(simd: S, matrix: Shared<'_>, rows: &[u32], mean: &mut [f32]) {
    let (lanes, share) = (S::f32s::LEN, 1.0 / rows.len() as f32);
    let mean = &mut mean[..matrix.stride()];
    mean.fill(0.0);
    for &row in rows {
        let row = matrix.row(row);
        for (at, mean) in mean.chunks_exact_mut(lanes).enumerate() {
            // SAFETY: `mean` was cut to the stride, so the column is below it.
            let term = unsafe { load::<S>(row, at * lanes) };
            term.mul_add(share, S::f32s::from_slice(simd, mean)).store_slice(mean);
        }
    }
}

/// Adds to each row its own multiple of `change`.
#[inline(always)]
pub(crate) fn add_to_rows<S: Simd>(
    simd: S,
    matrix: Shared<'_>,
    rows: impl Iterator<Item = (u32, f32)>,
    change: &[f32],
) {
    let lanes = S::f32s::LEN;
    let change = &change[..matrix.stride()];
    for (row, share) in rows {
        let row = matrix.row(row);
        for (at, change) in change.chunks_exact(lanes).enumerate() {
            let change = S::f32s::from_slice(simd, change);
            // SAFETY: `change` was cut to the stride, so the column is below it.
            unsafe {
                store::<S>(row, at * lanes, change.mul_add(share, load::<S>(row, at * lanes)))
            };
        }
    }
}

/// # Safety
/// `row` must come from [`Shared::row`], and `column` be a multiple of the lanes below its stride.
#[inline(always)]
unsafe fn load<S: Simd>(row: *mut f32, column: usize) -> S::f32s {
    const { assert!(size_of::<S::f32s>() == 4 * S::f32s::LEN && LINE.is_multiple_of(S::f32s::LEN)) };
    // SAFETY: the address is aligned and in the row. A vector is its lanes and an empty token,
    // which `S` being in use shows to be valid.
    unsafe { row.add(column).cast::<S::f32s>().read() }
}

/// # Safety
/// As for [`load`].
#[inline(always)]
unsafe fn store<S: Simd>(row: *mut f32, column: usize, value: S::f32s) {
    // SAFETY: the address is aligned and in the row, to which no reference exists.
    unsafe { row.add(column).cast::<S::f32s>().write(value) }
}

#[inline(always)]
fn prefetch_row(row: *mut f32, stride: usize) {
    for column in (0..stride).step_by(LINE) {
        prefetch(row.wrapping_add(column));
    }
}

/// Asks for a line in the second-level cache; the first is full of rows in use.
#[inline(always)]
fn prefetch(address: *mut f32) {
    #[cfg(target_arch = "x86_64")]
    // SAFETY: a prefetch is a hint that cannot fault, and SSE is part of x86-64.
    unsafe {
        std::arch::x86_64::_mm_prefetch::<{ std::arch::x86_64::_MM_HINT_T1 }>(address.cast());
    }
    #[cfg(target_arch = "aarch64")]
    // SAFETY: a prefetch is a hint that cannot fault.
    unsafe {
        std::arch::asm!("prfm pstl2keep, [{}]", in(reg) address, options(nostack, readonly, preserves_flags));
    }
    let _ = address;
}
