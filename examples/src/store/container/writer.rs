//! Writing a container.

use std::io::{BufWriter, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use bytemuck::Pod;
use serde::Serialize;
use tempfile::NamedTempFile;
use xxhash_rust::xxh3::xxh3_64;

use super::{Directory, MAGIC, PAGE, Trailer, encode};
use crate::store::{FORMAT_VERSION, publish, temporary};

const ALIGNMENT: usize = 64;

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

    /// Writes a section that [`array`](super::Reader::array) maps.
    pub fn array<T: Pod>(&mut self, name: &str, values: &[T]) -> Result<()> {
        self.begin(name)?;
        self.extend(values)
    }

    /// Writes a section that [`value`](super::Reader::value) decodes.
    pub fn value(&mut self, name: &str, value: &impl Serialize) -> Result<()> {
        self.array(name, &encode(value)?)
    }

    /// Writes rows of any length, which [`rows`](super::Reader::rows) maps.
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
            publish(self.file.into_inner().map_err(|error| error.into_error())?, &self.path)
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
