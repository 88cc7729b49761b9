//! The stage that settles which documents count, and the reading of them year by year.

use std::collections::BTreeMap;
use std::mem::{replace, take};
use std::ops::Range;

use anyhow::Result;
use rustc_hash::FxHashSet;
use serde::{Deserialize, Serialize};
use textproc::Ledger;
use xxhash_rust::xxh3::{xxh3_64, xxh3_64_with_seed};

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
#[derive(Clone, Serialize, Deserialize)]
struct Part {
    /// The tokens of the documents that count.
    tokens: u64,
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
    /// Splits it into runs of blocks, each closed once it has `tokens` tokens.
    pub(super) fn split(&self, tokens: u64) -> Vec<Self> {
        let mut runs: Vec<Self> = Vec::new();
        for part in &self.parts {
            if runs.last().is_none_or(|run| run.tokens >= tokens) {
                runs.push(Self { year: self.year, ..Self::default() });
            }
            let run = runs.last_mut().expect("there is one by now");
            run.tokens += part.tokens;
            run.parts.push(part.clone());
        }
        runs
    }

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
            let ranges =
                corpora.iter().scan(0, |next, it| Some(replace(next, *next + it.len())..*next));
            let merge = Merge::new(&shards, &ranges.collect::<Vec<_>>(), settings)?;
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
    /// By shard and record.
    statuses: Vec<Vec<Status>>,
}

impl Merge {
    /// `corpora` holds each corpus's range of `shards`.
    fn new(shards: &[Reader], corpora: &[Range<usize>], settings: &Settings) -> Result<Self> {
        let mut merge = Self::default();
        for shard in shards {
            merge.statuses.push(vec![Status::Dropped; shard.value("records")?]);
        }
        let records = merge.statuses.iter().map(|statuses| statuses.len() as u64).sum();
        let passes = settings.memory.merge_passes(records);
        for pass in 0..passes {
            let in_pass = |id: &str| xxh3_64(id.as_bytes()) % passes == pass;
            let mut seen = (corpora.len() > 1).then(FxHashSet::default);
            for corpus in corpora {
                merge.settle(shards, corpus.clone(), in_pass, seen.as_mut(), settings)?;
            }
        }
        for ((shard, file), statuses) in shards.iter().enumerate().zip(take(&mut merge.statuses)) {
            let Contents { blocks, skipped, .. } = file.take("contents")?;
            merge.tally.skipped += skipped;
            for (index, block) in blocks.iter().enumerate() {
                let statuses =
                    block.documents.iter().map(|&(record, _)| statuses[record]).collect();
                let part = Part {
                    tokens: 0,
                    shard,
                    block: index,
                    content: block.content.clone(),
                    statuses,
                };
                merge.add(block, part, settings.until);
            }
        }
        Ok(merge)
    }

    /// Sets the statuses of one corpus's ids that are `in_pass`.
    ///
    /// `seen` holds the articles of earlier corpora. Corpora number their documents in their own
    /// ways, so an article is the same in two of them only if its id and its title are.
    fn settle(
        &mut self,
        shards: &[Reader],
        corpus: Range<usize>,
        in_pass: impl Fn(&str) -> bool,
        mut seen: Option<&mut FxHashSet<u64>>,
        settings: &Settings,
    ) -> Result<()> {
        let mut ledger = Ledger::default();
        for shard in &shards[corpus.clone()] {
            for stamp in shard.take::<Contents>("contents")?.records {
                match stamp {
                    Stamp::Copy { id, precedence, .. } if in_pass(&id) => {
                        _ = ledger.add(&id, precedence)
                    }
                    Stamp::Deletion(id) => ledger.delete(&id),
                    Stamp::Copy { .. } => {}
                }
            }
        }
        self.tally.revised += ledger.revised() as u64;
        self.tally.deleted += ledger.deleted() as u64;

        let mut copies = 0..;
        for shard in corpus {
            let records = shards[shard].take::<Contents>("contents")?.records;
            for (stamp, status) in records.iter().zip(&mut self.statuses[shard]) {
                let Stamp::Copy { id, is_evidence, title_hash, .. } = stamp else { continue };
                self.tally.read += u64::from(in_pass(id));
                if !in_pass(id) || !copies.next().is_some_and(|copy| ledger.is_live(copy)) {
                    continue;
                }
                let article = xxh3_64_with_seed(id.as_bytes(), *title_hash);
                if seen.as_mut().is_some_and(|seen| !seen.insert(article)) {
                    self.tally.shared += 1;
                } else if *is_evidence || settings.keep_retracted {
                    *status = Status::Counted;
                } else {
                    *status = Status::Retracted;
                }
            }
        }
        Ok(())
    }

    fn add(&mut self, block: &shard::Block, mut part: Part, until: Option<u16>) {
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
                    part.tokens += u64::from(sizes.tokens);
                    tally.tokens += u64::from(sizes.tokens);
                    tally.gene_mentions += u64::from(sizes.genes);
                    tally.disease_mentions += u64::from(sizes.diseases);
                    tally.unlinked_mentions += u64::from(sizes.unlinked);
                    tally.listed_pairs += u64::from(sizes.listed);
                }
            }
        }
        cohort.tokens += part.tokens;
        cohort.parts.push(part);
    }
}
