//! Reading a container, and checking each page as it is first read.

use std::fs::File;
use std::marker::PhantomData;
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use anyhow::{Result, ensure};
use bytemuck::Pod;
use memmap2::Mmap;
use serde::de::DeserializeOwned;
use xxhash_rust::xxh3::xxh3_64;

use super::{Directory, MAGIC, PAGE, Trailer, damaged};
use crate::store::{check_version, mapping};

/// How much of a file is resident while all of it is checked.
const VERIFY_STEP: usize = 16 << 20;
/// The most memory that decoding one value may claim.
const DECODE_LIMIT: usize = u32::MAX as usize;

/// A mapped file and the pages of it that have been checked.
struct Pages {
    path: PathBuf,
    map: Mmap,
    /// The length of the checksummed part.
    length: usize,
    checked: Vec<AtomicBool>,
}

impl Pages {
    fn bytes(&self, range: Range<usize>) -> Result<&[u8]> {
        ensure!(
            range.start <= range.end && range.end <= self.length,
            damaged(&self.path, "a section lies outside the file")
        );
        for page in range.start / PAGE..range.end.div_ceil(PAGE) {
            if !self.checked[page].load(Ordering::Relaxed) {
                self.check(page)?;
            }
        }
        Ok(&self.map[range])
    }

    #[cold]
    fn check(&self, page: usize) -> Result<()> {
        let start = page * PAGE;
        let found = xxh3_64(&self.map[start..self.length.min(start + PAGE)]);
        ensure!(
            self.map[self.length + page * 8..][..8] == found.to_le_bytes(),
            damaged(&self.path, &format!("wrong checksum for the page at byte {start}"))
        );
        self.checked[page].store(true, Ordering::Relaxed);
        Ok(())
    }

    fn decode<T: DeserializeOwned>(&self, range: Range<usize>) -> Result<T> {
        let config = bincode::config::standard().with_limit::<DECODE_LIMIT>();
        let decoded = bincode::serde::decode_from_slice(self.bytes(range)?, config);
        Ok(decoded.map_err(|error| damaged(&self.path, &error.to_string()))?.0)
    }
}

/// An open container.
pub struct Reader {
    pages: Arc<Pages>,
    directory: Directory,
}

impl Reader {
    /// Maps the file and reads its directory.
    pub fn open(path: &Path) -> Result<Self> {
        let map = File::open(path)
            .and_then(|file| mapping::map(&file))
            .map_err(|error| damaged(path, &error.to_string()))?;
        let end = map.len().checked_sub(size_of::<Trailer>()).filter(|_| map.starts_with(&MAGIC));
        let end = end.ok_or_else(|| damaged(path, "it is not a litmine file"))?;
        let trailer: Trailer = bytemuck::pod_read_unaligned(&map[end..]);
        let (start, length) = (trailer.directory_start as usize, trailer.directory_end as usize);
        let count = length.div_ceil(PAGE);
        ensure!(
            trailer.checksum == Trailer::new(start as u64, length as u64).checksum
                && length.checked_add(count * 8) == Some(end),
            damaged(path, "it is cut short or its end is overwritten")
        );
        let checked = (0..count).map(|_| AtomicBool::new(false)).collect();
        let pages = Arc::new(Pages { path: path.to_owned(), map, length, checked });
        let version: u32 = bytemuck::pod_read_unaligned(pages.bytes(MAGIC.len()..MAGIC.len() + 4)?);
        check_version(path, version)?;
        let directory = pages.decode(start..length)?;
        Ok(Self { pages, directory })
    }

    /// Checks every page.
    pub fn verify(&self) -> Result<()> {
        for start in (0..self.pages.length).step_by(VERIFY_STEP) {
            let range = start..self.pages.length.min(start + VERIFY_STEP);
            self.pages.bytes(range.clone())?;
            mapping::release(&self.pages.map, range);
        }
        Ok(())
    }

    /// The file's path.
    pub fn path(&self) -> &Path {
        &self.pages.path
    }

    /// Decodes a section.
    pub fn value<T: DeserializeOwned>(&self, name: &str) -> Result<T> {
        self.pages.decode(self.section(name)?)
    }

    /// Decodes a section that is read once, and gives its pages back to the system.
    pub fn take<T: DeserializeOwned>(&self, name: &str) -> Result<T> {
        let value = self.value(name)?;
        mapping::release(&self.pages.map, self.section(name)?);
        Ok(value)
    }

    /// A section of raw values.
    pub fn array<T: Pod>(&self, name: &str) -> Result<Array<T>> {
        Ok(Array { pages: self.pages.clone(), bytes: self.section(name)?, values: PhantomData })
    }

    /// A section of rows.
    pub fn rows<T: Pod>(&self, name: &str) -> Result<Rows<T>> {
        Ok(Rows { values: self.array(name)?, offsets: self.array(&format!("{name}.offsets"))? })
    }

    fn section(&self, name: &str) -> Result<Range<usize>> {
        let range = self.directory.get(name).cloned();
        range.ok_or_else(|| damaged(self.path(), &format!("it has no section {name:?}")))
    }
}

/// Mapped values, checked as they are read.
pub struct Array<T> {
    pages: Arc<Pages>,
    bytes: Range<usize>,
    values: PhantomData<T>,
}

impl<T: Pod> Array<T> {
    /// The number of values.
    pub fn len(&self) -> usize {
        self.bytes.len() / size_of::<T>()
    }

    /// Whether there are no values.
    pub fn is_empty(&self) -> bool {
        self.bytes.is_empty()
    }

    /// Some of the values.
    pub fn slice(&self, range: Range<usize>) -> Result<&[T]> {
        ensure!(
            range.start <= range.end && range.end <= self.len(),
            damaged(&self.pages.path, "an index lies outside its section")
        );
        let byte = |index| self.bytes.start + index * size_of::<T>();
        bytemuck::try_cast_slice(self.pages.bytes(byte(range.start)..byte(range.end))?)
            .map_err(|_| damaged(&self.pages.path, "a section is not aligned"))
    }

    /// One value.
    pub fn get(&self, index: usize) -> Result<T> {
        Ok(self.slice(index..index + 1)?[0])
    }

    /// All the values.
    pub fn all(&self) -> Result<&[T]> {
        self.slice(0..self.len())
    }
}

/// Mapped rows of any length.
pub struct Rows<T> {
    values: Array<T>,
    offsets: Array<u64>,
}

impl<T: Pod> Rows<T> {
    /// The number of rows.
    pub fn len(&self) -> usize {
        self.offsets.len().saturating_sub(1)
    }

    /// Whether there are no rows.
    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// One row.
    pub fn get(&self, row: usize) -> Result<&[T]> {
        let ends = self.offsets.slice(row..row + 2)?;
        self.values.slice(ends[0] as usize..ends[1] as usize)
    }

    /// Every row's values, end to end, and the offsets of the rows in them.
    pub fn flat(&self) -> Result<(&[T], &[u64])> {
        Ok((self.values.all()?, self.offsets.all()?))
    }
}

impl Rows<u8> {
    /// One row, as the text that it was written from.
    pub fn text(&self, row: usize) -> Result<&str> {
        str::from_utf8(self.get(row)?)
            .map_err(|error| damaged(&self.values.pages.path, &error.to_string()))
    }
}
