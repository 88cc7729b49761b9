//! A linear-chain conditional random field over genes and diseases.

mod classes;
mod context;
mod decode;
mod features;
mod fit;
mod labels;
mod model;
mod train;
mod weights;

pub use classes::WordClasses;
pub(crate) use decode::{Decoder, Tagged};
pub use model::Model;
pub use train::{CheckedTraining, Example, Label, Training};
