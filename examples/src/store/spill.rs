//! Arrays that may outgrow memory: written to a nameless file in the store, and then mapped.

use std::fs::File;
use std::io::{BufWriter, Write};
use std::marker::PhantomData;
use std::ops::{Deref, DerefMut};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use bytemuck::Pod;
use memmap2::MmapMut;

use super::mapping;

/// An array being written.
pub struct Spill<T> {
    folder: PathBuf,
    file: BufWriter<File>,
    length: usize,
    values: PhantomData<T>,
}

impl<T: Pod> Spill<T> {
    pub(super) fn new(folder: &Path) -> Result<Self> {
        let file = tempfile::tempfile_in(folder).with_context(|| failure(folder))?;
        let file = BufWriter::with_capacity(1 << 18, file);
        Ok(Self { folder: folder.to_owned(), file, length: 0, values: PhantomData })
    }

    /// Appends values, and returns the new length.
    pub fn extend(&mut self, values: &[T]) -> Result<usize> {
        self.file.write_all(bytemuck::cast_slice(values)).with_context(|| failure(&self.folder))?;
        self.length += values.len();
        Ok(self.length)
    }

    /// Maps what was written. The system keeps as much of it in memory as there is room for.
    pub fn map(mut self) -> Result<Spilled<T>> {
        let map = self.file.flush().and_then(|()| mapping::map_private_file(self.file.get_ref()));
        Ok(Spilled { map: map.with_context(|| failure(&self.folder))?, values: PhantomData })
    }
}

fn failure(folder: &Path) -> String {
    format!("cannot write a temporary file in {}", folder.display())
}

/// A mapped array, whose file goes when it is dropped.
pub struct Spilled<T> {
    map: MmapMut,
    values: PhantomData<T>,
}

impl<T> Spilled<T> {
    /// Takes what has been read so far out of the process's resident memory. It stays readable.
    pub fn release(&self) {
        mapping::release_private_file(&self.map);
    }
}

impl<T: Pod> Deref for Spilled<T> {
    type Target = [T];

    fn deref(&self) -> &[T] {
        bytemuck::cast_slice(&self.map)
    }
}

impl<T: Pod> DerefMut for Spilled<T> {
    fn deref_mut(&mut self) -> &mut [T] {
        bytemuck::cast_slice_mut(&mut self.map)
    }
}
