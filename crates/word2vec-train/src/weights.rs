//! The memory behind the matrices, and how threads share it.
//!
//! # Why the sharing is acceptable
//!
//! Threads update the same rows without locks (Hogwild; Niu et al., 2011). While they do, the
//! matrix is borrowed by [`Shared`], which hands out only raw pointers: no reference to a weight
//! exists, so no `&mut` is aliased and the compiler is promised nothing about the contents. Every
//! bit pattern is a valid `f32`, and no address, length or loop bound is computed from a weight.
//! So a collision can lose one update to one vector's worth of lanes, and do nothing else.
//!
//! Rust's memory model still calls unsynchronised access a data race, and has no atomic vector
//! load or store with which to say otherwise. Training on several threads relies on aligned vector
//! moves behaving as the hardware defines them, as word2vec.c and gensim do. Training on one
//! thread has no race.
#![allow(unsafe_code)]

use std::fs::File;
use std::io;
use std::marker::PhantomData;

use memmap2::{Mmap, MmapMut};
use ndarray::{ArrayView2, ShapeBuilder};

use crate::Error;

/// The floats in a cache line, and in the widest vector.
pub(crate) const LINE: usize = 16;

/// A matrix of zeros to begin with, whose rows start on cache lines until it is packed.
#[derive(Debug)]
pub(crate) struct Matrix {
    memory: MmapMut,
    rows: usize,
    width: usize,
    stride: usize,
}

impl Matrix {
    pub(crate) fn new(rows: usize, width: usize) -> Result<Self, Error> {
        let stride = width.next_multiple_of(LINE);
        let memory = rows
            .checked_mul(stride * size_of::<f32>())
            .and_then(|bytes| MmapMut::map_anon(bytes).ok())
            .ok_or(Error::OutOfMemory { words: rows, dimensions: width })?;
        // Rows are visited at random, so with small pages most visits miss the TLB. The advice is
        // only a hint: training is right without it.
        #[cfg(target_os = "linux")]
        let _ = memory.advise(memmap2::Advice::HugePage);
        Ok(Self { memory, rows, width, stride })
    }

    /// The distance between rows, in floats.
    pub(crate) fn stride(&self) -> usize {
        self.stride
    }

    /// All the rows, with their padding, which must stay zero.
    pub(crate) fn floats_mut(&mut self) -> &mut [f32] {
        &mut bytemuck::cast_slice_mut(&mut self.memory)[..self.rows * self.stride]
    }

    pub(crate) fn row_mut(&mut self, row: usize) -> &mut [f32] {
        let (start, width) = (row * self.stride, self.width);
        &mut self.floats_mut()[start..][..width]
    }

    pub(crate) fn view(&self) -> ArrayView2<'_, f32> {
        let shape = (self.rows, self.width).strides((self.stride, 1));
        ArrayView2::from_shape(shape, bytemuck::cast_slice(&self.memory)).expect("the rows fit")
    }

    /// Closes the gaps between rows, in place. Returns whether every weight is finite.
    pub(crate) fn pack(&mut self) -> bool {
        let Self { rows, width, stride, .. } = *self;
        let floats = self.floats_mut();
        let mut finite = true;
        for row in 0..rows {
            let from = row * stride..row * stride + width;
            finite &= all_finite(&floats[from.clone()]);
            floats.copy_within(from, row * width);
        }
        self.stride = width;
        finite
    }

    pub(crate) fn share(&mut self) -> Shared<'_> {
        assert!(self.stride.is_multiple_of(LINE), "a packed matrix is not trained");
        let Self { rows, stride, .. } = *self;
        Shared { start: self.floats_mut().as_mut_ptr(), rows, stride, matrix: PhantomData }
    }
}

/// Does not stop early, so that it is vectorised.
pub(crate) fn all_finite(values: &[f32]) -> bool {
    values.iter().fold(true, |finite, value| finite & value.is_finite())
}

/// A matrix that any number of threads update at once.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Shared<'a> {
    start: *mut f32,
    rows: usize,
    stride: usize,
    matrix: PhantomData<&'a mut Matrix>,
}

// SAFETY: the matrix is borrowed exclusively for `'a`, and is reached only through raw pointers;
// the module's documentation covers concurrent access.
unsafe impl Send for Shared<'_> {}
// SAFETY: as for `Send`.
unsafe impl Sync for Shared<'_> {}

impl Shared<'_> {
    /// The floats in a row, a multiple of [`LINE`].
    #[inline(always)]
    pub(crate) fn stride(&self) -> usize {
        self.stride
    }

    /// The start of a row: aligned to 64 bytes, and valid for reads and writes of
    /// [`stride`](Self::stride) floats while the matrix is borrowed.
    #[inline(always)]
    pub(crate) fn row(&self, row: u32) -> *mut f32 {
        assert!((row as usize) < self.rows, "the row is in the matrix");
        self.start.wrapping_add(row as usize * self.stride)
    }
}

/// Maps a whole file for reading.
pub(crate) fn map(file: &File) -> io::Result<Mmap> {
    // SAFETY: the bytes are only ever read as integers or floats, for which any value is valid,
    // and each public caller documents that the file must not be changed while it is mapped.
    unsafe { Mmap::map(file) }
}
