#![doc = include_str!("../README.md")]

mod authors;
mod builder;
mod error;
mod evidence;
mod graph;
mod pagerank;
mod params;
mod scores;
mod teleport;

pub use authors::{author_key, author_weights};
pub use builder::GraphBuilder;
pub use error::Error;
pub use evidence::{Evidence, Query, Ranked, Weights};
pub use graph::{Dropped, Graph};
pub use pagerank::{Progress, Ranks};
pub use params::{CheckedParams, DEFAULT_TIME_CONSTANT, Params, Scale};
pub use scores::{Article, Method, Scores};
