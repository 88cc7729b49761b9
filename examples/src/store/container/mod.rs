//! The one file format of a project's store: named sections, checksummed page by page.
//!
//! ```text
//! magic, format version | sections, each aligned to 64 bytes | directory | page checksums | trailer
//! ```
//!
//! A file is mapped, and each page is checked when it is first read, so a query pays only for what
//! it touches and still never computes from damaged bytes. Numbers are little-endian.

mod reader;
mod writer;

use std::collections::BTreeMap;
use std::ops::Range;
use std::path::{Path, PathBuf};

use anyhow::Result;
use bytemuck::{Pod, Zeroable};
use serde::Serialize;
use xxhash_rust::xxh3::xxh3_64;

pub use reader::{Array, Reader, Rows};
pub use writer::Writer;

const MAGIC: [u8; 8] = *b"litmine\0";
const PAGE: usize = 4096;

const _: () = assert!(cfg!(target_endian = "little"), "arrays are mapped as little-endian");

type Directory = BTreeMap<String, Range<usize>>;

/// Where the directory lies. The page checksums follow it.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct Trailer {
    directory_start: u64,
    directory_end: u64,
    checksum: u64,
}

impl Trailer {
    fn new(directory_start: u64, directory_end: u64) -> Self {
        let checksum = xxh3_64(bytemuck::bytes_of(&[directory_start, directory_end]));
        Self { directory_start, directory_end, checksum }
    }
}

/// The stored form of `value`.
pub fn encode(value: &impl Serialize) -> Result<Vec<u8>> {
    Ok(bincode::serde::encode_to_vec(value, bincode::config::standard())?)
}

/// A stored file that is not as it was written.
#[derive(Debug, thiserror::Error)]
#[error("{} is damaged: {cause}; run the same `litmine build` to remake it", path.display())]
pub struct Damaged {
    path: PathBuf,
    cause: String,
}

/// The error for a damaged file.
pub fn damaged(path: &Path, cause: &str) -> anyhow::Error {
    Damaged { path: path.to_owned(), cause: cause.to_owned() }.into()
}

#[cfg(test)]
mod tests {
    use std::fs;

    use super::*;

    fn sample(path: &Path) {
        let mut writer = Writer::create(path).unwrap();
        writer.value("name", &"HTT").unwrap();
        writer.array("numbers", &(0..1500u32).collect::<Vec<_>>()).unwrap();
        writer.rows("rows", [&[1u64, 2][..], &[], &[3]].map(Ok)).unwrap();
        assert!(!path.exists());
        writer.finish().unwrap();
    }

    #[test]
    fn sections_round_trip() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("file");
        sample(&path);
        let reader = Reader::open(&path).unwrap();
        assert_eq!(reader.value::<String>("name").unwrap(), "HTT");
        let numbers = reader.array::<u32>("numbers").unwrap();
        assert_eq!(numbers.slice(1498..1500).unwrap(), [1498, 1499]);
        assert!(numbers.get(1500).is_err());
        let rows = reader.rows::<u64>("rows").unwrap();
        assert_eq!([0, 1, 2].map(|row| rows.get(row).unwrap()), [&[1, 2][..], &[], &[3]]);
    }

    #[test]
    fn every_flipped_byte_and_every_cut_is_found() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("file");
        sample(&path);
        let whole = fs::read(&path).unwrap();
        for at in (0..16).chain((16..whole.len()).step_by(61)).chain(whole.len() - 48..whole.len())
        {
            let mut flipped = whole.clone();
            flipped[at] ^= 1;
            for bytes in [&flipped, &whole[..at]] {
                fs::write(&path, bytes).unwrap();
                let error = Reader::open(&path).and_then(|reader| reader.verify()).unwrap_err();
                assert!(error.to_string().contains("is damaged"), "byte {at}: {error}");
            }
        }
    }
}
