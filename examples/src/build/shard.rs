//! The stage that reads one input file and stores it as blocks of analysed documents.

use std::collections::BTreeMap;
use std::path::Path;
use std::sync::Mutex;

use anyhow::{Context, Result};
use rayon::prelude::*;
use serde::{Deserialize, Serialize};
use textproc::{DatePolicy, Document, Record};
use xxhash_rust::xxh3::xxh3_64;

use super::analyse::{Analyser, Worker};
use super::block::Sizes;
use crate::input;
use crate::store::Key;
use crate::store::container::{Writer, encode};

/// The text of a full block. Larger blocks repeat fewer words; smaller ones spread over threads.
const BLOCK_BYTES: usize = 1 << 20;
/// The most text that waits for its year's block to fill.
const WAITING_BYTES: usize = 32 << 20;

/// A shard's table of contents, which is all that the merge reads.
#[derive(Default, Serialize, Deserialize)]
pub(super) struct Contents {
    pub(super) blocks: Vec<Block>,
    /// The records, in the order of the file.
    pub(super) records: Vec<Stamp>,
    pub(super) skipped: u64,
}

#[derive(Serialize, Deserialize)]
pub(super) struct Block {
    pub(super) year: Option<u16>,
    pub(super) content: Key,
    /// Each document's place in `records`, and its sizes.
    pub(super) documents: Vec<(usize, Sizes)>,
}

#[derive(Serialize, Deserialize)]
pub(super) enum Stamp {
    Copy { id: String, precedence: u32, is_evidence: bool, title_hash: u64 },
    Deletion(String),
}

/// The name of the section with a block's [`Text`](super::block::Text).
pub(super) fn text_section(block: usize) -> String {
    format!("text.{block}")
}

/// The name of the section with a block's [`Entry`](super::block::Entry) list.
pub(super) fn entries_section(block: usize) -> String {
    format!("entries.{block}")
}

/// Documents of one year, on their way to becoming a block.
#[derive(Default)]
struct Batch {
    year: Option<u16>,
    records: Vec<usize>,
    documents: Vec<Document>,
    bytes: usize,
}

/// Makes shards. Its workers keep their caches from file to file.
pub(super) struct Sharder<'a> {
    analyser: &'a Analyser,
    policy: DatePolicy,
    idle: Mutex<Vec<Worker<'a>>>,
}

impl<'a> Sharder<'a> {
    pub(super) fn new(analyser: &'a Analyser, policy: DatePolicy) -> Self {
        Self { analyser, policy, idle: Mutex::default() }
    }

    /// Writes the shard of `path`, calling `progress` with the number of documents newly done.
    pub(super) fn write(
        &self,
        path: &Path,
        options: &input::Options,
        out: &mut Writer,
        progress: impl Fn(usize),
    ) -> Result<()> {
        let mut contents = Contents::default();
        let mut waiting: BTreeMap<Option<u16>, Batch> = BTreeMap::new();
        let mut waiting_bytes = 0;
        let mut ready = Vec::new();
        let mut flush = |ready: Vec<Batch>, blocks: &mut Vec<Block>| {
            let documents = ready.iter().map(|batch| batch.documents.len()).sum();
            let done: Result<Vec<_>> = ready.into_par_iter().map(|it| self.analyse(it)).collect();
            for (block, text, entries) in done.with_context(|| path.display().to_string())? {
                out.array(&text_section(blocks.len()), &text)?;
                out.array(&entries_section(blocks.len()), &entries)?;
                blocks.push(block);
            }
            progress(documents);
            anyhow::Ok(())
        };
        let mut records = input::records(path, options)?;
        for record in &mut records {
            let document = match record? {
                Record::Document(document) => document,
                Record::Deletion(id) => {
                    contents.records.push(Stamp::Deletion(id));
                    continue;
                }
            };
            let year = document.year(self.policy);
            let bytes = size_of::<Document>() + document.passages().last().map_or(0, |it| it.end);
            let batch = waiting.entry(year).or_insert_with(|| Batch { year, ..Batch::default() });
            batch.records.push(contents.records.len());
            contents.records.push(Stamp::Copy {
                id: document.id.clone(),
                precedence: document.precedence(),
                is_evidence: document.is_evidence(),
                title_hash: xxh3_64(document.title.as_bytes()),
            });
            batch.documents.push(document);
            batch.bytes += bytes;
            waiting_bytes += bytes;
            if batch.bytes >= BLOCK_BYTES || waiting_bytes >= WAITING_BYTES {
                let fullest = waiting.values().max_by_key(|it| it.bytes).map(|it| it.year);
                let batch = fullest.and_then(|year| waiting.remove(&year)).expect("one is waiting");
                waiting_bytes -= batch.bytes;
                ready.push(batch);
            }
            if ready.len() >= 4 * rayon::current_num_threads() {
                flush(std::mem::take(&mut ready), &mut contents.blocks)?;
            }
        }
        ready.extend(waiting.into_values());
        flush(ready, &mut contents.blocks)?;
        contents.skipped = records.skipped() as u64;
        out.value("records", &contents.records.len())?;
        out.value("contents", &contents)
    }

    /// A block's entry in the table of contents, and its two sections.
    fn analyse(&self, batch: Batch) -> Result<(Block, Vec<u8>, Vec<u8>)> {
        let idle = || self.idle.lock().expect("no holder of the lock panics");
        let worker = idle().pop();
        let mut worker = worker.unwrap_or_else(|| self.analyser.worker());
        let (text, entries) = worker.block(batch.documents)?;
        idle().push(worker);
        let documents = batch.records.into_iter().zip(entries.iter().map(|it| it.sizes)).collect();
        let (text, entries) = (encode(&text)?, encode(&entries)?);
        let content = Key::of(&(Key::of_bytes(&text), Key::of_bytes(&entries)))?;
        Ok((Block { year: batch.year, content, documents }, text, entries))
    }
}
