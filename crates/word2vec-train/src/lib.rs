#![doc = include_str!("../README.md")]

mod block;
mod corpus;
mod device;
mod error;
mod files;
#[cfg(feature = "gpu")]
mod gpu;
mod model;
mod neighbours;
mod noise;
mod params;
mod repeats;
mod run;
mod schedule;
mod simd;
mod sizing;
mod text;
mod trainer;
mod vectors;
mod vocabulary;
mod weights;
mod words;
mod worker;

pub use corpus::Corpus;
pub use device::Device;
pub use error::Error;
pub use files::Format;
pub use model::{Model, Report, Saved};
pub use ndarray;
pub use neighbours::{Neighbour, Neighbours};
pub use params::{Architecture, Params, Settings};
pub use schedule::Progress;
pub use simd::Simd;
pub use sizing::MIN_TOKENS;
pub use text::Text;
pub use trainer::Trainer;
pub use vectors::Vectors;
