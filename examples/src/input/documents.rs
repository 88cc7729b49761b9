//! The live documents of many files.
//!
//! Which copy of an id is live is known only after the last file. So the files are read once, in
//! parallel, into temporary files, from which the live documents are then taken in order.

use std::fmt;
use std::fs::File;
use std::io::{BufRead, BufReader, BufWriter, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};
use std::sync::Mutex;

use anyhow::{Context, Result};
use rayon::prelude::*;
use textproc::{DatePolicy, Document, Ledger, Record};

use super::Options;

const NO_ROOM: &str = "cannot write a temporary file (TMPDIR chooses the folder)";

/// The documents of the files and folders at `paths`, after revisions and deletions. Retracted
/// ones are among them, flagged. Any damage is reported before the first is given.
pub fn documents(paths: &[PathBuf], options: &Options) -> Result<Documents> {
    Spool::fill(paths, options, |document, out| serde_json::to_writer(out, document)).map(Documents)
}

/// The iterator of [`documents`].
pub struct Documents(Spool);

impl Documents {
    /// What the files held.
    pub fn summary(&self) -> &Summary {
        self.0.summary()
    }
}

impl Iterator for Documents {
    type Item = Result<Document>;

    fn next(&mut self) -> Option<Self::Item> {
        let line = self.0.next_line().transpose()?;
        Some(line.and_then(|line| Ok(serde_json::from_slice(line)?)))
    }
}

/// What became of every record.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Summary {
    /// Live documents.
    pub documents: usize,
    /// Live documents with no date.
    pub undated: usize,
    /// Live documents that are retracted, or are retraction notices.
    pub retracted: usize,
    /// Copies that lost to another copy.
    pub revised: usize,
    /// Documents removed by a deletion.
    pub deleted: usize,
    /// Damaged records passed over.
    pub skipped: u64,
    /// What was wrong with the first of those.
    pub first_skipped: Option<String>,
}

impl fmt::Display for Summary {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { documents, undated, retracted, revised, deleted, skipped, .. } = self;
        write!(f, "{documents} documents ({undated} undated, {retracted} retracted or notices); ")?;
        write!(f, "{revised} revised or repeated, {deleted} deleted, {skipped} skipped")?;
        self.first_skipped.iter().try_for_each(|first| write!(f, "\nfirst skipped: {first}"))
    }
}

/// The live documents as lines of JSON, in a form of the caller's choosing.
pub struct Spool {
    stores: Vec<BufReader<File>>,
    extents: std::vec::IntoIter<Extent>,
    current: Extent,
    ledger: Ledger,
    copy: usize,
    line: Vec<u8>,
    summary: Summary,
}

/// Where one input file's documents lie.
#[derive(Clone, Copy, Default)]
struct Extent {
    store: usize,
    start: u64,
    documents: usize,
}

enum Entry {
    Copy { id: String, precedence: u32, undated: bool, retracted: bool },
    Deletion(String),
}

struct Stored {
    extent: Extent,
    entries: Vec<Entry>,
    skipped: u64,
    first_skipped: Option<String>,
}

/// Writes a document as JSON on one line.
type Encode = fn(&Document, &mut BufWriter<File>) -> serde_json::Result<()>;

impl Spool {
    /// Reads every file, keeping each document as `encode` writes it.
    pub fn fill(paths: &[PathBuf], options: &Options, encode: Encode) -> Result<Self> {
        let files = super::files(paths)?;
        super::check_numbering(&files, options)?;
        let bar = crate::progress::bar("reading", files.len() as u64);
        let threads = rayon::current_num_threads();
        let new_store =
            |_| Ok(Mutex::new(BufWriter::with_capacity(64 << 10, tempfile::tempfile()?)));
        let stores: Vec<_> = (0..threads).map(new_store).collect::<Result<_>>().context(NO_ROOM)?;
        let (mut ledger, mut summary) = (Ledger::default(), Summary::default());
        let (mut extents, mut flags) = (Vec::new(), Vec::new());
        // In batches, so that only the ledger grows with the number of files.
        for batch in files.chunks(threads * 8) {
            let read = |path: &PathBuf| {
                let index = rayon::current_thread_index().unwrap_or(0);
                let mut out = stores[index].lock().expect("no reader panics");
                store(path, options, encode, index, &mut out).inspect(|_| bar.inc(1))
            };
            for stored in batch.par_iter().with_max_len(1).map(read).collect::<Vec<_>>() {
                let stored = stored?;
                extents.push(stored.extent);
                summary.skipped += stored.skipped;
                summary.first_skipped = summary.first_skipped.or(stored.first_skipped);
                for entry in stored.entries {
                    match entry {
                        Entry::Deletion(id) => ledger.delete(&id),
                        Entry::Copy { id, precedence, undated, retracted } => {
                            ledger.add(&id, precedence);
                            flags.push((undated, retracted));
                        }
                    }
                }
            }
        }
        for (_, &(undated, retracted)) in
            flags.iter().enumerate().filter(|(n, _)| ledger.is_live(*n))
        {
            summary.undated += usize::from(undated);
            summary.retracted += usize::from(retracted);
        }
        (summary.documents, summary.revised, summary.deleted) =
            (ledger.live(), ledger.revised(), ledger.deleted());
        let reopen = |store: Mutex<BufWriter<File>>| {
            let file =
                store.into_inner().expect("no reader panics").into_inner().context(NO_ROOM)?;
            Ok(BufReader::with_capacity(64 << 10, file))
        };
        let stores = stores.into_iter().map(reopen).collect::<Result<_>>()?;
        let (extents, current) = (extents.into_iter(), Extent::default());
        Ok(Self { stores, extents, current, ledger, copy: 0, line: Vec::new(), summary })
    }

    /// What the files held.
    pub fn summary(&self) -> &Summary {
        &self.summary
    }

    /// The next live document's line, with its line feed.
    pub fn next_line(&mut self) -> Result<Option<&[u8]>> {
        loop {
            while self.current.documents == 0 {
                let Some(extent) = self.extents.next() else { return Ok(None) };
                self.stores[extent.store].seek(SeekFrom::Start(extent.start))?;
                self.current = extent;
            }
            self.line.clear();
            self.stores[self.current.store].read_until(b'\n', &mut self.line)?;
            self.current.documents -= 1;
            self.copy += 1;
            if self.ledger.is_live(self.copy - 1) {
                return Ok(Some(&self.line));
            }
        }
    }
}

fn store(
    path: &Path,
    options: &Options,
    encode: Encode,
    store: usize,
    out: &mut BufWriter<File>,
) -> Result<Stored> {
    let mut extent = Extent { store, start: out.stream_position().context(NO_ROOM)?, documents: 0 };
    let mut entries = Vec::new();
    let mut records = super::records(path, options)?;
    for record in &mut records {
        entries.push(match record? {
            Record::Deletion(id) => Entry::Deletion(id),
            Record::Document(document) => {
                encode(&document, out).context(NO_ROOM)?;
                out.write_all(b"\n").context(NO_ROOM)?;
                extent.documents += 1;
                Entry::Copy {
                    precedence: document.precedence(),
                    undated: document.year(DatePolicy::default()).is_none(),
                    retracted: !document.is_evidence(),
                    id: document.id,
                }
            }
        });
    }
    let first_skipped = records.first_skipped().map(str::to_owned);
    Ok(Stored { extent, entries, skipped: records.skipped(), first_skipped })
}
