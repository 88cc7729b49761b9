//! The matrix product behind the cosines.
//!
//! A general product repacks its right side at every call, which costs as much as multiplying the
//! few rows whose cosines fit in cache. Here a collection is packed once, when it is made.

use fearless_simd::{Level, Simd, dispatch, prelude::*};

/// Vectors side by side in a panel: two registers of the widest kind.
const PANEL: usize = 32;
/// Queries multiplied together: twelve sums fit in the registers of every target.
const TILE: usize = 6;

/// One dimension of a panel, on its own cache lines.
#[derive(Clone, Copy, Debug)]
#[repr(align(64))]
struct Line([f32; PANEL]);

/// Unit vectors, stored a panel at a time and within a panel a dimension at a time.
#[derive(Clone, Debug)]
pub(super) struct Units {
    lines: Vec<Line>,
    width: usize,
}

impl Units {
    pub(super) fn new(vectors: usize, width: usize) -> Self {
        Self { lines: vec![Line([0.0; PANEL]); vectors.div_ceil(PANEL) * width], width }
    }

    pub(super) fn width(&self) -> usize {
        self.width
    }

    pub(super) fn set(&mut self, vector: usize, values: impl Iterator<Item = f32>) {
        let panel = &mut self.lines[vector / PANEL * self.width..];
        panel.iter_mut().zip(values).for_each(|(line, value)| line.0[vector % PANEL] = value);
    }

    fn get(&self, vector: usize, dimension: usize) -> f32 {
        self.lines[vector / PANEL * self.width + dimension].0[vector % PANEL]
    }

    /// Starts `out` with a row of cosines for each of `rows` of `queries`, and gives the distance
    /// between rows. Every cosine is summed in one order, so equal vectors tie exactly.
    pub(super) fn cosines(&self, queries: &Self, rows: &[usize], out: &mut Vec<f32>) -> usize {
        let stride = self.lines.len().checked_div(self.width).unwrap_or(0) * PANEL;
        let mut tiles = Vec::with_capacity(rows.len().div_ceil(TILE) * self.width);
        for rows in rows.chunks(TILE) {
            let value = |at: usize, k| rows.get(at).map_or(0.0, |&row| queries.get(row, k));
            tiles.extend((0..self.width).map(|k| std::array::from_fn(|at| value(at, k))));
        }
        out.resize(rows.len().next_multiple_of(TILE) * stride, 0.0);
        if stride > 0 {
            dispatch!(Level::new(), simd => self.multiply(simd, &tiles, out, stride));
        }
        stride
    }

    #[inline(always)]
    fn multiply<S: Simd>(&self, simd: S, tiles: &[[f32; TILE]], out: &mut [f32], stride: usize) {
        let lanes = S::f32s::LEN;
        for (index, panel) in self.lines.chunks_exact(self.width).enumerate() {
            for (tile, out) in tiles.chunks_exact(self.width).zip(out.chunks_mut(TILE * stride)) {
                for first in (0..PANEL).step_by(2 * lanes) {
                    let mut sums = [[S::f32s::splat(simd, 0.0); 2]; TILE];
                    for (line, queries) in panel.iter().zip(tile) {
                        let left = S::f32s::from_slice(simd, &line.0[first..][..lanes]);
                        let right = S::f32s::from_slice(simd, &line.0[first + lanes..][..lanes]);
                        for (sums, &query) in sums.iter_mut().zip(queries) {
                            let query = S::f32s::splat(simd, query);
                            *sums = [left.mul_add(query, sums[0]), right.mul_add(query, sums[1])];
                        }
                    }
                    for (row, sums) in sums.iter().enumerate() {
                        let out = &mut out[row * stride + index * PANEL + first..];
                        sums[0].store_slice(&mut out[..lanes]);
                        sums[1].store_slice(&mut out[lanes..][..lanes]);
                    }
                }
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn matches_plain_dot_products() {
        let value = |vector: usize, k: usize| ((vector * 31 + k * k) as f32).sin();
        for (vectors, width) in [(1, 1), (15, 17), (17, 15), (70, 300)] {
            let mut units = Units::new(vectors, width);
            (0..vectors).for_each(|v| units.set(v, (0..width).map(|k| value(v, k))));
            let (rows, mut out) = (Vec::from_iter((0..vectors).rev()), Vec::new());
            let stride = units.cosines(&units, &rows, &mut out);
            for (&a, cosines) in rows.iter().zip(out.chunks(stride)) {
                for (b, found) in cosines[..vectors].iter().enumerate() {
                    let expected: f32 = (0..width).map(|k| value(a, k) * value(b, k)).sum();
                    assert!((found - expected).abs() < 1e-3, "{a} {b} of {vectors}");
                }
            }
        }
    }
}
