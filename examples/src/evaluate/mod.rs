//! The three experiments of Park et al. (2019), on a built project and the user's own truth.

mod backtest;
mod distributions;
mod genetics;
mod gold;
mod methods;
mod recapitulation;

use std::fmt::Display;

use anyhow::{Result, ensure};
use assoc_eval::bootstrap::{GroupedScores, Interval};
use assoc_eval::{Curve, Rates};
pub use backtest::{Forecast, Retrospective};
pub use genetics::{Genetics, GeneticsOptions, Related};
pub use gold::Gold;
pub use methods::Method;
pub use recapitulation::{Outcome, Recapitulation};
use temporal_slices::Slicing;

use crate::cli::Preset;
use crate::output::{Cell, Table};
use crate::project::View;
use crate::report::Section;

/// The number of negative sets, as in the paper.
const SETS: usize = 15;
/// A matched negative is among so many genes on either side of the positive's, by mentions.
const MATCHED_AMONG: usize = 50;
const RESAMPLES: usize = 500;

/// The rules that all the experiments share.
#[derive(Clone, Copy, Debug, clap::Args)]
#[command(about = None, long_about = None)]
pub struct Protocol {
    /// Use only what was published up to this year
    #[arg(long, value_name = "YEAR")]
    pub as_of: Option<u16>,
    /// The fewest mentions that a gene or disease needs to take part (the paper asks for 1,001)
    #[arg(long, value_name = "N", default_value_t = Self::default().min_mentions,
          value_parser = clap::value_parser!(u64).range(1..))]
    pub min_mentions: u64,
    /// Follow the published protocol
    #[arg(long, value_enum)]
    pub preset: Option<Preset>,
    /// The seed of the negatives, folds and intervals
    #[arg(long, default_value_t = 0)]
    pub seed: u64,
}

impl Default for Protocol {
    fn default() -> Self {
        Self { as_of: None, min_mentions: 7, preset: None, seed: 0 }
    }
}

impl Protocol {
    fn is_paper(&self) -> bool {
        self.preset == Some(Preset::Paper)
    }

    /// Refuses a year that has no text by then.
    fn check(&self, view: &View) -> Result<()> {
        if let Some(year) = self.as_of {
            view.graph().totals().documents.require(Slicing::Cumulative.slice(year))?;
        }
        Ok(())
    }

    /// From the first year that has an embedding to the last, up to `as_of`.
    fn years(&self, view: &View) -> Result<std::ops::RangeInclusive<u16>> {
        view.graph().totals().documents.span()?;
        self.check(view)?;
        let embeddings = view.embeddings(Some(self.as_of.unwrap_or(u16::MAX)));
        let years: Vec<u16> = embeddings.iter().filter_map(|(year, _)| *year).collect();
        ensure!(
            !years.is_empty(),
            "no year{} has enough text for an embedding of its own; build with --slices cumulative, \
             or with wider --years",
            self.when()
        );
        Ok(years[years.len() - 1]..=years[0])
    }

    /// Such as ` up to 2009`, or nothing.
    fn when(&self) -> String {
        self.as_of.map_or(String::new(), |year| format!(" up to {year}"))
    }

    /// A file name that differs with the options that change the question.
    fn name(&self, view: &View, experiment: &str, flags: &[(&str, bool)]) -> String {
        let mut parts = vec![experiment.to_owned()];
        parts.extend(view.files().corpus.clone());
        parts.extend(self.as_of.map(|year| year.to_string()));
        let flags = flags.iter().copied().chain([("paper", self.is_paper())]);
        parts.extend(flags.filter(|flag| flag.1).map(|flag| flag.0.to_owned()));
        parts.join("-").replace(|letter: char| !letter.is_alphanumeric(), "-")
    }
}

/// An account of what was left out, and why.
#[derive(Clone, Debug, Default)]
pub struct Account(Vec<(&'static str, String, u64)>);

impl Account {
    fn add(&mut self, of: &'static str, reason: impl Display, count: u64) {
        let reason = reason.to_string();
        match self.0.iter_mut().find(|row| row.0 == of && row.1 == reason) {
            Some(row) => row.2 += count,
            None => self.0.push((of, reason, count)),
        }
    }

    /// The reasons that apply, on one line.
    fn summary(&self) -> String {
        let rows = self.0.iter().filter(|row| row.2 > 0);
        rows.map(|(of, reason, count)| format!("{count} {of}: {reason}"))
            .collect::<Vec<_>>()
            .join("; ")
    }

    fn section(&self) -> Section {
        let mut table = Table::new(["of", "what", "count"]);
        for (of, reason, count) in &self.0 {
            table.push([(*of).into(), reason.as_str().into(), (*count).into()]);
        }
        let text = "The vocabularies, the truth set and the shipped recognition and sentence models \
                    are today's, and cannot be dated. Everything counted in text is dated.";
        Section::new("What was used and what was left out", text).table("excluded", table)
    }
}

/// An AUC, with its 95% interval from resampling diseases.
#[derive(Clone, Debug)]
pub struct Auc {
    /// The whole curve.
    pub curve: Curve,
    /// The interval, given two diseases or more.
    pub interval: Option<Interval>,
    grouped: GroupedScores,
}

impl Auc {
    /// From `(score, is positive, disease)`. A missing score ranks last.
    fn new(items: impl Iterator<Item = (Option<f64>, bool, u32)>, seed: u64) -> Result<Self> {
        let items: Vec<_> =
            items.map(|it| (it.0.unwrap_or(f64::NEG_INFINITY), it.1, it.2)).collect();
        let curve = Curve::new(items.iter().map(|it| (it.0, it.1)))?;
        let grouped = GroupedScores::new(items)?;
        Ok(Self { curve, interval: grouped.auc(RESAMPLES, seed), grouped })
    }

    /// The area under the curve.
    pub fn value(&self) -> f64 {
        self.curve.auc()
    }

    fn cells(&self) -> [Cell; 3] {
        [Some(self.value()), self.interval.map(|it| it.low), self.interval.map(|it| it.high)]
            .map(Cell::from)
    }
}

impl Display for Auc {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "{:.3}", self.value())?;
        self.interval.map_or(Ok(()), |it| write!(f, " ({:.3} to {:.3})", it.low, it.high))
    }
}

/// The columns that Tables 1 and 2 of the paper share.
const RATE_COLUMNS: [&str; 5] = ["hits", "tpr", "mean_fpr", "sd_fpr", "f1"];

fn rate_cells(hits: u64, rates: &Rates) -> [Cell; 5] {
    [hits.into(), rates.tpr.into(), rates.fpr.into(), rates.fpr_deviation.into(), rates.f1.into()]
}
