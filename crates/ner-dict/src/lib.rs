#![doc = include_str!("../README.md")]

mod abbreviation;
mod dictionary;
mod error;
mod fold;
mod folded;
mod library;
mod mention;
mod recognizer;
mod scan;
mod token;
mod vocabulary;

pub use abbreviation::{Abbreviation, abbreviations};
pub use error::Error;
pub use folded::folded;
pub use library::{Builder, Concept, Kind, Library, Resolution, Role};
pub use mention::{Mention, Source};
pub use recognizer::{CheckedParams, Params, Recognizer, Worker};
pub use token::PASSAGE_BREAK;
pub use vocabulary::{Entry, Format, Table, Vocabulary};
