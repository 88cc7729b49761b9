//! The fitted curves, and their file.

use std::io::Write;
use std::path::Path;

use anyhow::{Context, Result};
use cooccur_metrics::combine::{Model, Scorer};
use serde::{Deserialize, Serialize};

use super::Features;
use super::features::{NOVEL_SIGNALS, SIGNALS};
use crate::output::Table;
use crate::{input, store};

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct File {
    linked: Model,
    novel: Model,
}

/// The curves for pairs that share a document, and for pairs that do not.
#[derive(Clone, Debug)]
pub struct Weights {
    linked: Scorer,
    novel: Scorer,
}

impl Weights {
    pub(super) fn new(linked: &Model, novel: &Model) -> Result<Self> {
        let names = SIGNALS.map(|(name, _)| name);
        Ok(Self { linked: linked.scorer(&names)?, novel: novel.scorer(&names[..NOVEL_SIGNALS])? })
    }

    fn parse(json: impl std::io::Read) -> Result<Self> {
        let File { linked, novel } = serde_json::from_reader(json)?;
        Self::new(&linked, &novel)
    }

    /// The weights that come with the program, fitted on OMIM's pairs.
    pub fn shipped() -> Self {
        Self::parse(&include_bytes!("weights.json")[..]).expect("a test reads the shipped weights")
    }

    /// Reads what `litmine train combined` wrote.
    pub fn read(path: &Path) -> Result<Self> {
        Self::parse(input::open(path)?).with_context(|| {
            format!("{} does not hold weights from `litmine train combined`", path.display())
        })
    }

    /// Writes them as JSON.
    pub fn write(&self, path: &Path) -> Result<()> {
        let file = File { linked: self.linked.model().clone(), novel: self.novel.model().clone() };
        let json = serde_json::to_string_pretty(&file)?;
        let mut out = store::temporary(path)?;
        writeln!(out, "{json}")
            .and_then(|()| store::publish(out, path))
            .with_context(|| format!("cannot write {}", path.display()))
    }

    /// A pair's combined score.
    pub fn probability(&self, features: &Features) -> f64 {
        self.scorer(features).probability(features.values())
    }

    pub(super) fn scorer(&self, features: &Features) -> &Scorer {
        if features.is_novel() { &self.novel } else { &self.linked }
    }

    /// How far each signal can move the log-odds, over the values seen in fitting.
    pub fn table(&self) -> Table {
        let mut table = Table::new(["signal", "linked_pairs", "novel_pairs"]);
        for (name, _) in SIGNALS {
            let reach = |scorer: &Scorer| {
                let term = scorer.model().terms.iter().find(|term| term.name == name)?;
                Some(term.points.last()?[1] - term.points[0][1])
            };
            table.push([name.into(), reach(&self.linked).into(), reach(&self.novel).into()]);
        }
        table
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_shipped_curves_cover_every_signal_and_never_fall() {
        let Weights { linked, novel } = Weights::shipped();
        for (scorer, signals) in [(linked, SIGNALS.len()), (novel, NOVEL_SIGNALS)] {
            assert_eq!(scorer.model().terms.len(), signals);
            for term in &scorer.model().terms {
                assert!(term.points.is_sorted_by(|a, b| a[1] <= b[1]), "{}", term.name);
            }
        }
    }
}
