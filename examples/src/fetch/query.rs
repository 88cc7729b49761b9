//! The records of one PubMed query, as a folder of files.

use std::collections::HashSet;
use std::fs::{self, File};
use std::io::Write;
use std::path::Path;

use anyhow::{Context, Result, ensure};
use xxhash_rust::xxh3::xxh3_64;

use super::eutils::{self, Caller, Eutils};
use super::log::{Entry, Search};
use super::{Fetched, Folder};

const BATCH: usize = 400;

impl Folder {
    /// Fetches what `query` finds in PubMed, in place of what it found before.
    ///
    /// Batches gather in a hidden folder, from which a run that was stopped carries on.
    pub fn search(&mut self, query: &str, caller: &Caller) -> Result<Fetched> {
        let query = query.trim();
        ensure!(!query.is_empty(), "the query is empty");
        let name = folder_name(query);
        let (file, staging) =
            (format!("queries/{name}"), self.path.join(format!("queries/.{name}.part")));
        let mut fetched = Fetched::new(self.path.join(&file));
        let service = Eutils::new(&self.options, caller);
        let ids = service.search(query, &mut fetched.notes)?;
        fs::create_dir_all(&staging).with_context(|| staging.display().to_string())?;

        let bar = crate::progress::bar("fetching", ids.len() as u64);
        let (mut names, mut missing, mut bytes) = (HashSet::new(), Vec::new(), 0);
        for batch in ids.chunks(BATCH) {
            let name = format!(
                "batch-{:09}-{:016x}.xml.gz",
                batch[0],
                xxh3_64(bytemuck::cast_slice(batch))
            );
            let path = staging.join(&name);
            let stored =
                || crate::input::open(&path).ok().and_then(|file| eutils::pmids(file).ok());
            let earlier = stored();
            fetched.count(earlier.is_none());
            if earlier.is_none() {
                write(&path, &service.records(batch)?)
                    .with_context(|| path.display().to_string())?;
            }
            let got = earlier
                .or_else(stored)
                .with_context(|| format!("{}: cannot be read back", path.display()))?;
            missing.extend(batch.iter().filter(|id| !got.contains(id)));
            bytes += path.metadata()?.len();
            names.insert(name);
            bar.inc(batch.len() as u64);
        }
        if missing.len() == ids.len() {
            fs::remove_dir_all(&staging)?;
            anyhow::bail!("PubMed listed {} records and returned none; try again later", ids.len());
        }
        replace(&fetched.path, &staging, &names)
            .with_context(|| fetched.path.display().to_string())?;

        fetched.notes.push(format!("{} records", ids.len() - missing.len()));
        if !missing.is_empty() {
            fetched.notes.push(format!(
                "{} more were listed but not returned; fetched.jsonl names them",
                missing.len()
            ));
        }
        let search = Some(Search { query: query.to_owned(), found: ids.len(), missing });
        let url = crate::http::public(&self.options.url(eutils::BASE));
        self.log.add(Entry { file, url, bytes, search, ..Entry::default() })?;
        Ok(fetched)
    }
}

/// The query's first words, and a hash that keeps similar queries apart.
fn folder_name(query: &str) -> String {
    let words: Vec<_> =
        query.split(|c: char| !c.is_ascii_alphanumeric()).filter(|w| !w.is_empty()).collect();
    format!("{:.40}-{:08x}", words.join("-").to_lowercase(), xxh3_64(query.as_bytes()) as u32)
}

fn write(path: &Path, xml: &[u8]) -> std::io::Result<()> {
    let mut out =
        flate2::write::GzEncoder::new(File::create(path)?, flate2::Compression::default());
    out.write_all(xml)?;
    out.finish()?.sync_all()
}

/// Moves the new batches in before taking the old ones out, so that no record is ever absent.
fn replace(folder: &Path, staging: &Path, names: &HashSet<String>) -> std::io::Result<()> {
    fs::create_dir_all(folder)?;
    names.iter().try_for_each(|name| fs::rename(staging.join(name), folder.join(name)))?;
    for entry in fs::read_dir(folder)? {
        let name = entry?.file_name().to_string_lossy().into_owned();
        if name.starts_with("batch-") && name.ends_with(".xml.gz") && !names.contains(&name) {
            fs::remove_file(folder.join(name))?;
        }
    }
    fs::remove_dir_all(staging)
}
