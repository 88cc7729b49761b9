//! The questions that a project answers. The command line and the explorer both ask them here.
//!
//! Everything takes `as_of`: a year to answer from what was published by its end, or `None` for
//! all documents, the undated among them.

mod corpora;
mod genetics;
mod names;
mod network;
mod order;
mod overview;
mod pair;
mod ranking;
mod score;
mod signals;
mod similar;
mod suggest;

pub use corpora::Agreement;
pub use genetics::Findings;
pub use names::{NameError, Named, find, label};
pub use network::{Link, Network};
pub use overview::{Census, CorpusYear, Mentioned, Overview};
pub use pair::{PairReport, PairYear, Standing};
pub use ranking::{RankOptions, Ranked};
pub use score::Score;
pub use signals::{NoGs, Signals};
pub use similar::{Among, Drift, Similar};
pub use suggest::{NameIndex, Suggestion};

/// A question that cannot be answered as it was put, through no fault of the project.
#[derive(Debug, thiserror::Error)]
#[error("{0}")]
pub struct BadQuery(pub String);
