//! What a build did, for its closing report.

use std::time::{Duration, Instant};

use word2vec_train::MIN_TOKENS;

use crate::output::{Cell, Table};
use crate::project::manifest::{Manifest, ViewFiles};

/// The time spent in each stage, in order of first use.
#[derive(Debug, Default)]
pub(super) struct Clock(Vec<(&'static str, Duration)>);

impl Clock {
    pub(super) fn time<T>(&mut self, stage: &'static str, work: impl FnOnce() -> T) -> T {
        let start = Instant::now();
        let result = work();
        match self.0.iter_mut().find(|(name, _)| *name == stage) {
            Some((_, spent)) => *spent += start.elapsed(),
            None => self.0.push((stage, start.elapsed())),
        }
        result
    }

    pub(super) fn total(&self) -> Duration {
        self.0.iter().map(|(_, spent)| *spent).sum()
    }
}

/// The outcome of a build.
#[derive(Debug)]
pub struct Summary {
    /// The project as it now stands.
    pub manifest: Manifest,
    /// The stored files that had to be made.
    pub made: usize,
    /// Those that were up to date.
    pub reused: usize,
    pub(super) phrases: usize,
    pub(super) crowded: u64,
    pub(super) clock: Clock,
}

impl Summary {
    /// The report, as `item`, `value` and `note`. Rare counts appear only when not zero.
    pub fn table(&self) -> Table {
        let view = &self.manifest.views[0];
        let tally = &view.tally;
        let mut table = Table::new(["item", "value", "note"]);
        let mut row =
            |item: &str, value: Cell, note: &str| table.push([item.into(), value, note.into()]);
        let names: Vec<_> = self.manifest.corpora.iter().map(|it| it.name.as_str()).collect();
        let files: usize = self.manifest.corpora.iter().map(|it| it.sources.len()).sum();
        row("files", files.into(), &format!("in {}", names.join(", ")));
        let (trained, withheld) = years(view);
        let too_small = format!("under {MIN_TOKENS} tokens, so no GS");
        let overall = u64::from(view.overall.embedding.is_some());
        let trained_note = match (tally.dated, view.years.len()) {
            (0, _) => "no document has a date".to_owned(),
            (_, 0) => "no document is from the years asked for".to_owned(),
            _ => runs(&trained),
        };
        let stale = view.overall.staleness().unwrap_or_default();
        for (item, count, always, note) in [
            ("documents read", tally.read, true, ""),
            ("documents used", tally.dated + tally.undated, true, ""),
            ("undated", tally.undated, true, "used for all years, and in no yearly slice"),
            ("revised", tally.revised, true, "replaced by another copy"),
            ("deleted", tally.deleted, true, ""),
            ("retracted", tally.retracted, true, "with their notices; they give no evidence"),
            ("shared", tally.shared, false, "counted once, though in several corpora"),
            ("left out by --until", tally.later, false, ""),
            ("bad records skipped", tally.skipped, false, ""),
            ("crowded documents", self.crowded, false, "only their nearby pairs are counted"),
            ("tokens", tally.tokens, true, ""),
            ("gene mentions", tally.gene_mentions, true, ""),
            ("disease mentions", tally.disease_mentions, true, ""),
            ("unlinked mentions", tally.unlinked_mentions, false, "ambiguous or unknown names"),
            ("pairs in lists", tally.listed_pairs, false, "counted, but not taken as evidence"),
            ("phrases", self.phrases as u64, true, ""),
            ("all-years embedding", overall, true, if overall == 0 { &too_small } else { &stale }),
            ("yearly slices", trained.len() as u64, true, &trained_note),
            (
                "years withheld",
                withheld.len() as u64,
                false,
                &format!("{}: {too_small}", runs(&withheld)),
            ),
            ("stored files made", self.made as u64, true, ""),
            ("stored files reused", self.reused as u64, false, ""),
        ] {
            if always || count > 0 {
                row(item, count.into(), note);
            }
        }
        for (stage, spent) in self.clock.0.iter().chain([&("all stages", self.clock.total())]) {
            row(&format!("seconds: {stage}"), spent.as_secs_f64().into(), "");
        }
        table
    }
}

/// The years with an embedding, and those too small for one.
fn years(view: &ViewFiles) -> (Vec<u16>, Vec<u16>) {
    let with = |wanted| {
        let slices = view.years.iter().filter(|(_, slice)| slice.embedding.is_some() == wanted);
        slices.map(|(year, _)| *year).collect()
    };
    (with(true), with(false))
}

/// Rising years as `1990-1993, 1995`.
fn runs(years: &[u16]) -> String {
    let run = |run: &[u16]| match run {
        [first, .., last] => format!("{first}-{last}"),
        _ => run[0].to_string(),
    };
    years.chunk_by(|a, b| a + 1 == *b).map(run).collect::<Vec<_>>().join(", ")
}
