//! The stage that settles which documents count, and the reading of them year by year.

use std::collections::BTreeMap;

use anyhow::Result;
use rustc_hash::FxHashSet;
use serde::{Deserialize, Serialize};
use textproc::Ledger;
use xxhash_rust::xxh3::xxh3_64_with_seed;

use super::block::{Entry, Text};
use super::settings::Settings;
use super::shard::{self, Contents, Stamp};
use crate::project::graph::Year;
use crate::project::manifest::Tally;
use crate::store::container::Reader;
use crate::store::{Key, Name, Store};

/// What becomes of a stored document.
#[derive(Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
enum Status {
    Dropped,
    /// Its sentences can be seen, set apart, but it adds to no score.
    Retracted,
    Counted,
}

/// A block, and the status of each of its documents.
#[derive(Serialize, Deserialize)]
struct Part {
    shard: usize,
    block: usize,
    content: Key,
    statuses: Vec<Status>,
}

/// The documents of one year, or the undated ones.
#[derive(Default, Serialize, Deserialize)]
pub(super) struct Cohort {
    pub(super) year: Option<u16>,
    pub(super) tokens: u64,
    parts: Vec<Part>,
}

impl Cohort {
    /// A hash of its content, whichever files that came from.
    pub(super) fn key(&self) -> Result<Key> {
        let parts: Vec<_> = self.parts.iter().map(|part| (&part.content, &part.statuses)).collect();
        Key::of(&(self.year, parts))
    }
}

/// The live documents of one or more corpora.
pub(super) struct Merged {
    /// The merge's own file, whose name stands for all the documents.
    pub(super) name: Name,
    pub(super) tally: Tally,
    /// By rising year, the undated last.
    pub(super) cohorts: Vec<Cohort>,
    shards: Vec<Reader>,
}

impl Merged {
    /// Merges the shards of each corpus, in order.
    pub(super) fn new(store: &Store, corpora: &[Vec<Name>], settings: &Settings) -> Result<Self> {
        let shards: Vec<_> =
            corpora.iter().flatten().map(|name| store.open(name)).collect::<Result<_>>()?;
        let name = Name::new("merge", &(corpora, settings.until, settings.keep_retracted))?;
        let name = store.stage(name, |out| {
            let mut merge = Merge::default();
            let mut first = 0;
            for corpus in corpora {
                merge.corpus(
                    &shards[first..][..corpus.len()],
                    first,
                    corpora.len() > 1,
                    settings,
                )?;
                first += corpus.len();
            }
            out.value("merged", &(merge.tally, merge.cohorts.into_values().collect::<Vec<_>>()))
        })?;
        let (tally, cohorts) = store.open(&name)?.value("merged")?;
        Ok(Self { name, tally, cohorts, shards })
    }

    /// The words of a cohort's documents that count, block by block.
    pub(super) fn texts(&self, cohort: &Cohort) -> impl Iterator<Item = Result<Text>> {
        cohort.parts.iter().map(|part| {
            let mut text: Text = self.shards[part.shard].take(&shard::text_section(part.block))?;
            let mut statuses = part.statuses.iter();
            text.passages.retain(|_| statuses.next() == Some(&Status::Counted));
            Ok(text)
        })
    }

    /// Hands `each` a cohort's live documents, and whether they count towards scores.
    pub(super) fn entries(
        &self,
        cohort: &Cohort,
        mut each: impl FnMut(Entry, bool) -> Result<()>,
    ) -> Result<()> {
        for part in &cohort.parts {
            let entries: Vec<Entry> =
                self.shards[part.shard].take(&shard::entries_section(part.block))?;
            for (entry, &status) in entries.into_iter().zip(&part.statuses) {
                if status != Status::Dropped {
                    each(entry, status == Status::Counted)?;
                }
            }
        }
        Ok(())
    }
}

#[derive(Default)]
struct Merge {
    tally: Tally,
    cohorts: BTreeMap<Year, Cohort>,
    /// Corpora number their documents in their own ways, so an article is the same in two of them
    /// only if its id and its title are.
    seen: FxHashSet<u64>,
}

impl Merge {
    fn corpus(
        &mut self,
        shards: &[Reader],
        first: usize,
        pooled: bool,
        settings: &Settings,
    ) -> Result<()> {
        let mut ledger = Ledger::default();
        for shard in shards {
            for stamp in shard.take::<Contents>("contents")?.records {
                match stamp {
                    Stamp::Copy { id, precedence, .. } => _ = ledger.add(&id, precedence),
                    Stamp::Deletion(id) => ledger.delete(&id),
                }
            }
        }
        self.tally.revised += ledger.revised() as u64;
        self.tally.deleted += ledger.deleted() as u64;

        let mut copies = 0..;
        for (shard, file) in (first..).zip(shards) {
            let Contents { blocks, records, skipped } = file.take("contents")?;
            self.tally.skipped += skipped;
            let mut statuses = vec![Status::Dropped; records.len()];
            for (stamp, status) in records.iter().zip(&mut statuses) {
                let Stamp::Copy { id, is_evidence, title_hash, .. } = stamp else { continue };
                self.tally.read += 1;
                if !copies.next().is_some_and(|copy| ledger.is_live(copy)) {
                    continue;
                }
                if pooled && !self.seen.insert(xxh3_64_with_seed(id.as_bytes(), *title_hash)) {
                    self.tally.shared += 1;
                } else if *is_evidence || settings.keep_retracted {
                    *status = Status::Counted;
                } else {
                    *status = Status::Retracted;
                }
            }
            for (index, block) in blocks.into_iter().enumerate() {
                let part = Part {
                    shard,
                    block: index,
                    content: block.content.clone(),
                    statuses: block.documents.iter().map(|&(record, _)| statuses[record]).collect(),
                };
                self.add(&block, part, settings.until);
            }
        }
        Ok(())
    }

    fn add(&mut self, block: &shard::Block, part: Part, until: Option<u16>) {
        let (tally, year) = (&mut self.tally, block.year);
        let live = part.statuses.iter().filter(|&&status| status != Status::Dropped).count() as u64;
        if live == 0 || !Year::from(year).is_by(until) {
            tally.later += live;
            return;
        }
        let cohort = self.cohorts.entry(year.into()).or_default();
        cohort.year = year;
        for ((_, sizes), status) in block.documents.iter().zip(&part.statuses) {
            match status {
                Status::Dropped => {}
                Status::Retracted => tally.retracted += 1,
                Status::Counted => {
                    *if year.is_some() { &mut tally.dated } else { &mut tally.undated } += 1;
                    cohort.tokens += u64::from(sizes.tokens);
                    tally.tokens += u64::from(sizes.tokens);
                    tally.gene_mentions += u64::from(sizes.genes);
                    tally.disease_mentions += u64::from(sizes.diseases);
                    tally.unlinked_mentions += u64::from(sizes.unlinked);
                    tally.listed_pairs += u64::from(sizes.listed);
                }
            }
        }
        cohort.parts.push(part);
    }
}
