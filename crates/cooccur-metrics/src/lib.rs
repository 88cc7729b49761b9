#![doc = include_str!("../README.md")]

pub mod baseline;
pub mod combine;
mod count;
mod error;
pub mod global;
mod local;
pub mod neighbours;
mod pages;
mod percentiles;

pub use count::{
    CheckedParams, ConceptCounts, Counter, Counts, Mention, PairCounts, Params, Windows,
};
pub use error::Error;
pub use global::GlobalScore;
pub use local::{Adjacency, LocalScore};
pub use ndarray;
pub use percentiles::Percentiles;
