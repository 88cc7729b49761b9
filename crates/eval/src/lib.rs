#![doc = include_str!("../README.md")]

mod attachment;
pub mod bootstrap;
mod confusion;
mod curve;
mod error;
pub mod folds;
pub mod negatives;
mod ranking;
mod rates;
mod sign;
mod summary;
mod ties;

pub use attachment::Attachment;
pub use confusion::{Confusion, f1};
pub use curve::{Curve, Threshold, trapezoid_auc};
pub use error::Error;
pub use ranking::{AtK, Ranking};
pub use rates::{Hits, Rates};
pub use sign::SignTest;
pub use summary::Summary;
