#![doc = include_str!("../README.md")]

#[cfg(feature = "align")]
pub mod align;
mod calendar;
mod error;
pub mod genetics;
mod series;
mod slice;
pub mod trend;

pub use calendar::Calendar;
pub use error::Error;
#[cfg(feature = "align")]
pub use ndarray;
pub use series::{Consistency, Point, Series};
pub use slice::{Slice, Slicing};
