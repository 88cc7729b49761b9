//! The scores that a ranking can go by, and the columns in which they are shown.

use serde::{Deserialize, Serialize};

use super::{NoGs, Signals};
use crate::output::Cell;

/// The values of `--by`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, clap::ValueEnum)]
#[serde(rename_all = "kebab-case")]
pub enum Score {
    /// A fitted combination of all the others with shared neighbours, as a probability
    Combined,
    /// Local Score: how often, and how exclusively, the two stand within five words
    #[value(alias = "local")]
    Ls,
    /// Global Score: how alike their contexts are, against all other genes or diseases
    #[value(alias = "global")]
    Gs,
    /// Pointwise mutual information within five words
    Pmi,
    /// The documents that mention both
    Documents,
    /// The articles with a sentence that asserts a link
    Frequency,
    /// The summed PageRank of those articles
    Pagerank,
    /// The same, with one team's repeated articles weighing as one
    #[value(alias = "suppressed-pagerank")]
    Suppressed,
    /// The same again, favouring articles that recent work cites
    #[value(alias = "time_weighted", alias = "time-weighted-pagerank")]
    TimeWeighted,
    /// How far the shared documents of the last five years exceed their due
    Rising,
}

impl Score {
    /// A pair's score.
    pub fn of(self, signals: &Signals) -> Option<f64> {
        match self {
            Self::Combined => signals.combined,
            Self::Ls => Some(signals.ls),
            Self::Gs => signals.gs,
            Self::Pmi => signals.pmi,
            Self::Documents => Some(signals.together.documents as f64),
            Self::Frequency => Some(signals.support.frequency as f64),
            Self::Pagerank => Some(signals.support.pagerank),
            Self::Suppressed => Some(signals.support.suppressed),
            Self::TimeWeighted => Some(signals.support.time_weighted),
            Self::Rising => signals.rising,
        }
    }

    /// Whether it can tell apart pairs that have never shared a document.
    pub fn sees_novel_pairs(self) -> bool {
        matches!(self, Self::Combined | Self::Gs)
    }

    /// Whether zero means that there is no evidence of this kind at all.
    pub(super) fn is_a_sum(self) -> bool {
        !matches!(self, Self::Combined | Self::Gs | Self::Pmi | Self::Rising)
    }
}

impl Signals {
    /// The columns that follow `score` in a table of pairs.
    pub const COLUMNS: [&str; 16] = [
        "documents",
        "first_year",
        "ls",
        "gs",
        "gs_year",
        "pmi",
        "sentences",
        "frequency",
        "pagerank",
        "suppressed",
        "time_weighted",
        "probability",
        "negative",
        "rising",
        "combined",
        "note",
    ];

    /// The values of [`COLUMNS`](Self::COLUMNS).
    pub fn cells(&self) -> [Cell; Self::COLUMNS.len()] {
        [
            self.together.documents.into(),
            self.together.first_year.into(),
            self.ls.into(),
            self.gs.into(),
            self.gs_year.into(),
            self.pmi.into(),
            self.together.sentences.into(),
            self.support.frequency.into(),
            self.support.pagerank.into(),
            self.support.suppressed.into(),
            self.support.time_weighted.into(),
            self.probability.into(),
            self.negative.into(),
            self.rising.into(),
            self.combined.into(),
            self.no_gs.map(NoGs::reason).into(),
        ]
    }
}
