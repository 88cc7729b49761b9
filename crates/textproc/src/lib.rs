#![doc = include_str!("../README.md")]

mod date;
mod document;
mod error;
mod ledger;
pub mod phrases;
#[cfg(feature = "read")]
pub mod read;
mod sentence;
#[cfg(feature = "syntax")]
pub mod syntax;
mod tag;
mod token;
mod vocabulary;

pub use date::{Date, DatePolicy};
pub use document::{Annotation, Document, Record, Relation, Section};
pub use error::Error;
pub use ledger::Ledger;
pub use sentence::{Sentences, sentences};
pub use tag::Tag;
pub use token::{Tokens, is_word, normalise, tokens};
pub use vocabulary::Vocabulary;
