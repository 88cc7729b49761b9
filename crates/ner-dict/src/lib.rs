#![doc = include_str!("../README.md")]

mod abbreviation;
mod cache;
mod crf;
mod dictionary;
mod error;
mod fold;
mod folded;
mod library;
mod mention;
mod recognizer;
mod resolver;
mod scan;
mod token;
mod vocabulary;

pub use abbreviation::{Abbreviation, abbreviations};
pub use crf::{CheckedTraining, Example, Label, Model, Training, WordClasses};
pub use error::Error;
pub use folded::folded;
pub use library::{Builder, Concept, Kind, Library, Resolution, Role};
pub use mention::{Mention, Source};
pub use recognizer::{CheckedParams, Params, Recognizer, Worker};
pub use resolver::Resolver;
pub use token::PASSAGE_BREAK;
pub use vocabulary::{Entry, Format, Table, Vocabulary};
