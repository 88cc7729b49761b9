//! A zip archive as one stream.

use std::fs::File;
use std::io::{self, BufReader, Read, Write};
use std::path::Path;
use std::thread::JoinHandle;

use anyhow::{Context, Result, ensure};
use zip::ZipArchive;

use super::files::is_clutter;

/// The archive's one file, or its XML or JSON files end to end, as trial registries ship them.
///
/// A member's reader borrows the archive, so a thread owns both and feeds a pipe.
pub(super) struct Members {
    pipe: io::PipeReader,
    feeder: Option<JoinHandle<io::Result<()>>>,
}

impl Members {
    pub(super) fn open(path: &Path) -> Result<Self> {
        let mut archive = ZipArchive::new(BufReader::new(File::open(path)?))
            .context("the zip archive is cut short or damaged")?;
        let office =
            archive.index_for_name("[Content_Types].xml").or(archive.index_for_name("mimetype"));
        ensure!(
            office.is_none(),
            "this is a workbook or other Office file; save it as CSV or text"
        );
        let mut members = Vec::new();
        for index in 0..archive.len() {
            let name = archive.by_index_raw(index)?.name()?.to_lowercase();
            if !name.ends_with('/') && !name.split('/').any(is_clutter) && name != "contents.txt" {
                members.push((index, name));
            }
        }
        let all = |end: &str| members.iter().all(|(_, name)| name.ends_with(end));
        ensure!(
            members.len() == 1 || !members.is_empty() && (all("xml") || all(".json")),
            "the archive holds {} files; unpack it and name the ones to read",
            members.len()
        );
        let (pipe, mut writer) = io::pipe()?;
        let feeder = std::thread::spawn(move || {
            members.iter().try_for_each(|(index, _)| {
                io::copy(&mut archive.by_index(*index)?, &mut writer)?;
                writer.write_all(if members.len() > 1 { b"\n" } else { b"" })
            })
        });
        Ok(Self { pipe, feeder: Some(feeder) })
    }
}

impl Read for Members {
    fn read(&mut self, out: &mut [u8]) -> io::Result<usize> {
        let length = self.pipe.read(out)?;
        if let Some(feeder) = self.feeder.take_if(|_| length == 0 && !out.is_empty()) {
            feeder.join().map_err(|_| io::Error::other("the zip reader failed"))??;
        }
        Ok(length)
    }
}
