//! Content hashes, which name the stored files.

use std::fmt;
use std::fs::File;
use std::io;
use std::path::Path;

use anyhow::{Context, Result, ensure};
use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::{Xxh3, xxh3_128};

use super::container::encode;

/// A 128-bit hash, in hexadecimal.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Key(String);

impl Key {
    /// The hash of any value.
    pub fn of(value: &impl Serialize) -> Result<Self> {
        Ok(Self::of_bytes(&encode(value)?))
    }

    /// The hash of some bytes.
    pub fn of_bytes(bytes: &[u8]) -> Self {
        Self::new(xxh3_128(bytes))
    }

    /// The hash of a file's content.
    pub fn of_file(path: &Path) -> Result<Self> {
        let hash = || {
            ensure!(
                path.metadata()?.is_file(),
                "it is not a regular file, and `build` reads its inputs more than once"
            );
            let mut hasher = Xxh3::new();
            io::copy(&mut io::BufReader::with_capacity(1 << 18, File::open(path)?), &mut hasher)?;
            Ok(Self::new(hasher.digest128()))
        };
        hash().with_context(|| format!("cannot read {}", path.display()))
    }

    /// The hashes of several files' contents.
    pub fn of_files(paths: impl IntoIterator<Item = impl AsRef<Path>>) -> Result<Vec<Self>> {
        paths.into_iter().map(|path| Self::of_file(path.as_ref())).collect()
    }

    fn new(hash: u128) -> Self {
        Self(format!("{hash:032x}"))
    }
}

impl fmt::Display for Key {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(&self.0)
    }
}
