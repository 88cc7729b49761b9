//! The one file format of a project's store: named sections, checksummed page by page.
//!
//! ```text
//! magic, format version | sections, each aligned to 64 bytes | directory | page checksums | trailer
//! ```
//!
//! A file is mapped, and each page is checked when it is first read, so a query pays only for what
//! it touches and still never computes from damaged bytes. Numbers are little-endian.

use std::collections::BTreeMap;
use std::fs::File;
use std::io::{BufWriter, Write};
use std::marker::PhantomData;
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use anyhow::{Context, Result, ensure};
use bytemuck::{Pod, Zeroable};
use memmap2::Mmap;
use serde::Serialize;
use serde::de::DeserializeOwned;
use tempfile::NamedTempFile;
use xxhash_rust::xxh3::xxh3_64;

use super::{FORMAT_VERSION, mapping, temporary};

const MAGIC: [u8; 8] = *b"litmine\0";
const PAGE: usize = 4096;
const ALIGNMENT: usize = 64;
/// How much of a file is resident while all of it is checked.
const VERIFY_STEP: usize = 16 << 20;
/// The most memory that decoding one value may claim.
const DECODE_LIMIT: usize = u32::MAX as usize;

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

/// Writes a container under a temporary name; it appears at its path only when whole.
pub struct Writer {
    path: PathBuf,
    file: BufWriter<NamedTempFile>,
    page: Vec<u8>,
    checksums: Vec<u64>,
    directory: Directory,
    current: Option<(String, usize)>,
}

impl Writer {
    /// Starts the file that will become `path`.
    pub fn create(path: &Path) -> Result<Self> {
        let mut writer = Self {
            path: path.to_owned(),
            file: BufWriter::with_capacity(1 << 18, temporary(path)?),
            page: Vec::with_capacity(PAGE),
            checksums: Vec::new(),
            directory: Directory::new(),
            current: None,
        };
        writer.extend(&MAGIC)?;
        writer.extend(&[FORMAT_VERSION])?;
        Ok(writer)
    }

    /// Starts a section, which [`extend`](Self::extend) fills.
    pub fn begin(&mut self, name: &str) -> Result<()> {
        self.close_section()?;
        self.current = Some((name.to_owned(), self.position()));
        Ok(())
    }

    /// Appends raw values to the current section.
    pub fn extend<T: Pod>(&mut self, values: &[T]) -> Result<()> {
        let mut bytes: &[u8] = bytemuck::cast_slice(values);
        self.file.write_all(bytes).with_context(|| self.failure())?;
        while !bytes.is_empty() {
            let (head, rest) = bytes.split_at(bytes.len().min(PAGE - self.page.len()));
            self.page.extend_from_slice(head);
            if self.page.len() == PAGE {
                self.checksums.push(xxh3_64(&self.page));
                self.page.clear();
            }
            bytes = rest;
        }
        Ok(())
    }

    /// Writes a section that [`Reader::array`] maps.
    pub fn array<T: Pod>(&mut self, name: &str, values: &[T]) -> Result<()> {
        self.begin(name)?;
        self.extend(values)
    }

    /// Writes a section that [`Reader::value`] decodes.
    pub fn value(&mut self, name: &str, value: &impl Serialize) -> Result<()> {
        self.array(name, &encode(value)?)
    }

    /// Writes rows of any length, which [`Reader::rows`] maps.
    pub fn rows<T: Pod, R: AsRef<[T]>>(
        &mut self,
        name: &str,
        rows: impl IntoIterator<Item = Result<R>>,
    ) -> Result<()> {
        self.begin(name)?;
        let mut offsets = vec![0];
        let mut length = 0;
        for row in rows {
            let row = row?;
            self.extend(row.as_ref())?;
            length += row.as_ref().len() as u64;
            offsets.push(length);
        }
        self.array(&format!("{name}.offsets"), &offsets)
    }

    /// Completes the file and moves it into place.
    pub fn finish(mut self) -> Result<()> {
        self.close_section()?;
        let start = self.position();
        self.extend(&encode(&self.directory)?)?;
        let trailer = Trailer::new(start as u64, self.position() as u64);
        if !self.page.is_empty() {
            self.checksums.push(xxh3_64(&self.page));
        }
        let failure = self.failure();
        let finish = move || {
            self.file.write_all(bytemuck::cast_slice(&self.checksums))?;
            self.file.write_all(bytemuck::bytes_of(&trailer))?;
            super::publish(self.file.into_inner().map_err(|error| error.into_error())?, &self.path)
        };
        finish().context(failure)
    }

    fn position(&self) -> usize {
        self.checksums.len() * PAGE + self.page.len()
    }

    fn close_section(&mut self) -> Result<()> {
        let end = self.position();
        if let Some((name, start)) = self.current.take() {
            self.directory.insert(name, start..end);
        }
        self.extend(&[0u8; ALIGNMENT][..end.next_multiple_of(ALIGNMENT) - end])
    }

    fn failure(&self) -> String {
        format!("cannot write {}", self.path.display())
    }
}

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
        super::check_version(path, version)?;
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
