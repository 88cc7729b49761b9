//! A fitted combination of named scores.
//!
//! The model is a logistic regression that adds one piecewise-linear curve for each signal. A curve
//! can be held to rise or to fall, so that more evidence never lowers a score, and a missing value
//! has a weight of its own. As the curves only add, each signal's share of a score is exact.
//!
//! ```
//! use cooccur_metrics::combine::{Examples, Params, Shape};
//!
//! let mut examples = Examples::new([("documents", Shape::Rising), ("gs", Shape::Rising)]);
//! for n in 0..100 {
//!     let gs = (n % 5 > 0).then_some(f64::from(n % 7));
//!     examples.push(&[Some(f64::from(n)), gs], n > 60, 1.0)?;
//! }
//! let model = examples.fit(Params::default().check()?)?;
//! let scorer = model.scorer(&["gs", "ls", "documents"])?;
//! assert!(scorer.probability(&[None, Some(0.3), Some(90.0)]) > 0.8);
//! assert_eq!(scorer.shares(&[None, None, Some(90.0)]).next().unwrap().0, "documents");
//! # Ok::<(), cooccur_metrics::Error>(())
//! ```

mod examples;
mod model;
mod solver;

pub use examples::{CheckedParams, Examples, Params, Shape};
pub use model::{Model, Scorer, Term};
