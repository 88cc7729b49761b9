#![doc = include_str!("../README.md")]

pub mod baseline;
mod count;
mod error;
pub mod global;
mod local;
pub mod neighbours;
mod percentiles;

pub use count::{CheckedParams, ConceptCounts, Counter, Counts, Mention, PairCounts, Params};
pub use error::Error;
pub use global::GlobalScore;
pub use local::{Adjacency, LocalScore};
pub use percentiles::Percentiles;
