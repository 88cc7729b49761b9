//! The glue between the eight litmine crates, and the `litmine` command.

pub mod cli;
pub mod input;
pub mod output;
pub mod progress;
