//! Mapping the store's files: the only `unsafe` in the glue.
#![allow(unsafe_code)]

use std::fs::File;
use std::io;
use std::ops::Range;

use memmap2::{Mmap, MmapMut};

/// Maps one of the store's files.
pub(super) fn map(file: &File) -> io::Result<Mmap> {
    // SAFETY: a stored file is complete before it is mapped and is never written again; a rebuild
    // replaces or unlinks it, which leaves existing mappings as they were.
    unsafe { Mmap::map(file) }
}

/// Maps a temporary file that has no name, for writing.
pub(super) fn map_private_file(file: &File) -> io::Result<MmapMut> {
    // SAFETY: nothing else can open the file, and its one handle is dropped after this call.
    unsafe { MmapMut::map_mut(file) }
}

/// Takes part of a mapping out of this process's resident memory. It is only a hint.
#[cfg_attr(not(unix), expect(unused_variables))]
pub(super) fn release(map: &Mmap, range: Range<usize>) {
    #[cfg(unix)]
    // SAFETY: the mapping is a shared one of a file that does not change, so a page that is dropped
    // comes back with the same bytes.
    let _ = unsafe {
        map.unchecked_advise_range(memmap2::UncheckedAdvice::DontNeed, range.start, range.len())
    };
}

/// Does the same for all of a temporary file's mapping.
#[cfg_attr(not(unix), expect(unused_variables))]
pub(super) fn release_private_file(map: &MmapMut) {
    #[cfg(unix)]
    // SAFETY: the mapping is a shared one of a file, so a dropped page keeps what was written to it.
    let _ = unsafe { map.unchecked_advise(memmap2::UncheckedAdvice::DontNeed) };
}
