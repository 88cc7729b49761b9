//! Row-major matrices that start on a cache line.

use std::ops::{Deref, DerefMut};

const LINE: usize = 64;

/// A matrix that derefs to its elements. A vector load that straddles two cache lines costs two.
#[derive(Debug, Default)]
pub(crate) struct Matrix<T = f32> {
    store: Vec<T>,
    start: usize,
    rows: usize,
    width: usize,
}

impl<T: Copy + Default> Matrix<T> {
    pub(crate) fn zeros(rows: usize, width: usize) -> Self {
        let mut matrix = Self::default();
        matrix.resize(rows, width);
        matrix
    }

    /// Changes the shape, leaving arbitrary contents.
    pub(crate) fn resize(&mut self, rows: usize, width: usize) {
        let needed = rows * width + LINE;
        if self.store.len() < needed {
            self.store = vec![T::default(); needed];
            self.start = self.store.as_ptr().align_offset(LINE).min(LINE);
        }
        (self.rows, self.width) = (rows, width);
    }

    /// Changes the shape, leaving zeros.
    pub(crate) fn reset(&mut self, rows: usize, width: usize) {
        self.resize(rows, width);
        self.fill(T::default());
    }

    pub(crate) fn rows(&self) -> usize {
        self.rows
    }

    pub(crate) fn width(&self) -> usize {
        self.width
    }

    #[inline(always)]
    pub(crate) fn row(&self, row: usize) -> &[T] {
        &self.store[self.start + row * self.width..][..self.width]
    }

    #[inline(always)]
    pub(crate) fn row_mut(&mut self, row: usize) -> &mut [T] {
        &mut self.store[self.start + row * self.width..][..self.width]
    }

    /// `count` rows, from `first` on.
    pub(crate) fn block(&self, first: usize, count: usize) -> &[T] {
        &self[first * self.width..][..count * self.width]
    }

    pub(crate) fn block_mut(&mut self, first: usize, count: usize) -> &mut [T] {
        let width = self.width;
        &mut self[first * width..][..count * width]
    }

    /// Makes this the transpose of `other`.
    pub(crate) fn transpose_from(&mut self, other: &Self) {
        const BAND: usize = 16;
        self.resize(other.width, other.rows);
        for first in (0..other.rows).step_by(BAND) {
            let band = other.block(first, BAND.min(other.rows - first));
            for column in 0..other.width {
                let sources = band.chunks_exact(other.width);
                for (target, source) in self.row_mut(column)[first..].iter_mut().zip(sources) {
                    *target = source[column];
                }
            }
        }
    }
}

impl<T> Deref for Matrix<T> {
    type Target = [T];

    #[inline(always)]
    fn deref(&self) -> &[T] {
        &self.store[self.start..][..self.rows * self.width]
    }
}

impl<T> DerefMut for Matrix<T> {
    #[inline(always)]
    fn deref_mut(&mut self) -> &mut [T] {
        &mut self.store[self.start..][..self.rows * self.width]
    }
}
