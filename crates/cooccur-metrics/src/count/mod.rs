//! Counting which concepts share a window, a sentence or a document.

mod batch;
mod counter;
mod counts;
mod params;
mod touched;
mod windows;

pub use counter::{Counter, Mention};
pub use counts::{ConceptCounts, Counts, PairCounts};
pub use params::{CheckedParams, Params};
pub use windows::Windows;
