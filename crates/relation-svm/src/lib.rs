#![doc = include_str!("../README.md")]

mod candidate;
mod context;
mod error;
mod features;
mod kernel;
mod model;
mod platt;
mod sentence;
mod stance;
mod survey;
pub mod svm;
mod train;

pub use candidate::Candidate;
pub use error::Error;
pub use features::Feature;
pub use kernel::{Group, Kernel};
pub use model::{Finding, Model, Prediction};
pub use sentence::{Role, Scheme, Sentence};
pub use stance::Stance;
pub use survey::{Capped, Mention, Pair, Survey};
pub use train::{CheckedParams, Example, Params};
