//! Phrases: frequent runs of words that belong together, each to be treated as one token.
//!
//! A [`Learner`] reads word ids year by year, so each phrase has the year from which it is known,
//! and later text never changes an earlier year. With [`Tag`](crate::Tag)s it keeps only noun
//! phrases. Without them it goes by the statistics alone; it then helps to give [`BOUNDARY`] in
//! place of each [function word](is_function_word).
//!
//! ```
//! use textproc::phrases::{BOUNDARY, Learner, Params};
//!
//! let (lung, cancer, kills) = (0, 1, 2);
//! let mut learner = Learner::new(Params::default().min_count(2).check()?);
//! learner.add(&[lung, cancer, kills, BOUNDARY, lung, cancer], None);
//! learner.close(2005)?;
//! let phrases = learner.finish();
//!
//! let (mut early, mut late) = (Vec::new(), Vec::new());
//! phrases.rewrite(&[lung, cancer, kills], 2004, 100, &mut early);
//! phrases.rewrite(&[lung, cancer, kills], 2005, 100, &mut late);
//! assert_eq!((early, late), (vec![lung, cancer, kills], vec![100, kills]));
//! # Ok::<(), textproc::Error>(())
//! ```

mod counts;
mod learner;
mod list;
mod params;
mod pattern;

pub use learner::Learner;
pub use list::{Phrase, Phrases};
pub use params::{CheckedParams, Params};
pub use pattern::is_function_word;

/// The word id that no phrase crosses: for sentence ends, punctuation and names.
pub const BOUNDARY: u32 = u32::MAX;
