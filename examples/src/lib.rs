//! The glue between the eight litmine crates, and the `litmine` command.

pub mod annotate;
pub mod cli;
pub mod input;
pub mod library;
pub mod output;
pub mod progress;
pub mod relations;
pub mod syntax;
pub mod truth;
