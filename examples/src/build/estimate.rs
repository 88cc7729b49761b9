//! What a build will need, judged from the start of a few of its files.

use std::fmt;
use std::fs::File;
use std::io::{self, Read};
use std::path::Path;
use std::time::Duration;

use anyhow::Result;
use bytesize::ByteSize;
use indicatif::HumanDuration;
use textproc::Record;
use word2vec_train::Params;

use super::budget::Budget;
use super::settings::Settings;
use crate::input;

const FILES_SAMPLED: usize = 5;
const BYTES_SAMPLED: u64 = 2 << 20;
// The next four are rounded from builds of the sample corpus and of ten times it. The time lies
// between that of a processor with AVX-512 and of one without.
const TEXT_BYTES_A_TOKEN: f64 = 7.0;
const CORE_SECONDS_A_TOKEN: f64 = 6e-6;
const DISK_BYTES_A_TOKEN: f64 = 25.0;
/// Words with a vector, over the 0.7th power of the tokens (Heaps' law).
const VECTORS_COEFFICIENT: f64 = 0.6;

/// The rough needs of a build from nothing.
#[derive(Clone, Copy, Debug)]
pub struct Estimate {
    /// The size of the text.
    pub tokens: u64,
    /// The threads that it will run on.
    pub threads: usize,
    /// The time.
    pub time: Duration,
    /// The peak of memory, in bytes.
    pub memory: u64,
    /// The peak of disk space, in bytes.
    pub disk: u64,
}

impl Estimate {
    pub(super) fn new(
        files: &[impl AsRef<Path>],
        options: &input::Options,
        settings: &Settings,
    ) -> Result<Self> {
        let (mut stored, mut text) = (0, 0);
        for path in files.iter().step_by(files.len().div_ceil(FILES_SAMPLED).max(1)) {
            let sample = sample(path.as_ref(), options)?;
            (stored, text) = (stored + sample.0, text + sample.1);
        }
        let tokens = size(files) as f64 * text as f64 / stored.max(1) as f64 / TEXT_BYTES_A_TOKEN;
        let budget = settings.memory;
        let threads = budget.threads(rayon::current_num_threads());
        let dimensions = Params::default().settings(tokens as u64).dimensions;
        let vectors = (VECTORS_COEFFICIENT * tokens.powf(0.7)) as u64;
        let memory = Budget::for_reading(threads) + vectors * Budget::bytes_a_vector(dimensions);
        Ok(Self {
            tokens: tokens as u64,
            threads,
            time: Duration::from_secs_f64(tokens * CORE_SECONDS_A_TOKEN / threads as f64),
            memory: memory.min(budget.bytes()),
            disk: (tokens * DISK_BYTES_A_TOKEN) as u64,
        })
    }
}

impl fmt::Display for Estimate {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(
            formatter,
            "about {:.1} million tokens: roughly {} on {} threads, {} of memory and {} of disk \
             (less for stages that are already stored)",
            self.tokens as f64 / 1e6,
            HumanDuration(self.time),
            self.threads,
            ByteSize(self.memory).display().si(),
            ByteSize(self.disk).display().si(),
        )
    }
}

/// The files' bytes as stored.
pub(super) fn size(files: &[impl AsRef<Path>]) -> u64 {
    files.iter().filter_map(|path| path.as_ref().metadata().ok()).map(|it| it.len()).sum()
}

/// Some stored bytes from the start of a file, and the bytes of text that they hold.
fn sample(path: &Path, options: &input::Options) -> Result<(u64, u64)> {
    let mut start = tempfile::NamedTempFile::new()?;
    let stored = io::copy(&mut File::open(path)?.take(BYTES_SAMPLED), &mut start)?;
    let (stored, records) = match input::records(start.path(), options) {
        Ok(records) => (stored, records),
        // A zip cannot be read in part.
        Err(_) => (size(&[path]), input::records(path, options)?),
    };
    let length = |record| match record {
        Record::Document(document) => document.text().len() as u64,
        Record::Deletion(_) => 0,
    };
    // The copy ends in mid-record, so an error only marks its end.
    Ok((stored, records.map_while(Result::ok).map(length).sum()))
}
