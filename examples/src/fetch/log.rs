//! `fetched.jsonl`: what came from where and when. It only grows, and it is the folder's lock.

use std::collections::HashMap;
use std::fs::{self, File, TryLockError};
use std::io::{Read, Write};
use std::path::Path;
use std::time::SystemTime;

use anyhow::{Context, Result, bail};
use serde::{Deserialize, Serialize};

/// One download.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(super) struct Entry {
    /// The path within the folder.
    pub(super) file: String,
    pub(super) url: String,
    /// Set when the entry is added.
    pub(super) time: String,
    pub(super) bytes: u64,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(super) md5: Option<String>,
    /// The server's ETag, or else its date of last change.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(super) validator: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(super) search: Option<Search>,
}

/// What a PubMed query found.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) struct Search {
    pub(super) query: String,
    pub(super) found: usize,
    /// PMIDs that the search listed but the service did not return.
    pub(super) missing: Vec<u32>,
}

pub(super) struct Log {
    file: File,
    latest: HashMap<String, Entry>,
}

impl Log {
    pub(super) fn open(folder: &Path) -> Result<Self> {
        let path = folder.join("fetched.jsonl");
        let open = || {
            fs::create_dir_all(folder)?;
            let mut file = File::options().read(true).append(true).create(true).open(&path)?;
            match file.try_lock() {
                Err(TryLockError::WouldBlock) => bail!("another fetch is using this folder"),
                other => other?,
            }
            let mut bytes = Vec::new();
            file.read_to_end(&mut bytes)?;
            // A run that was killed may have left half a line; its file is then fetched again.
            if bytes.last().is_some_and(|&last| last != b'\n') {
                file.write_all(b"\n")?;
            }
            let entries =
                bytes.split(|&byte| byte == b'\n').flat_map(serde_json::from_slice::<Entry>);
            Ok(Self { file, latest: entries.map(|entry| (entry.file.clone(), entry)).collect() })
        };
        open().with_context(|| path.display().to_string())
    }

    pub(super) fn latest(&self, file: &str) -> Option<&Entry> {
        self.latest.get(file)
    }

    pub(super) fn add(&mut self, mut entry: Entry) -> Result<()> {
        entry.time = humantime::format_rfc3339_seconds(SystemTime::now()).to_string();
        let line = serde_json::to_string(&entry)? + "\n";
        self.file.write_all(line.as_bytes()).context("cannot add to fetched.jsonl")?;
        self.latest.insert(entry.file.clone(), entry);
        Ok(())
    }
}
