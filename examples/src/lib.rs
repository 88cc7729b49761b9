//! The glue between the eight litmine crates, and the `litmine` command.

pub mod annotate;
pub mod build;
pub mod cli;
pub mod combined;
pub mod demo;
pub mod device;
pub mod evaluate;
pub mod explorer;
pub mod export;
pub mod fetch;
pub mod http;
pub mod input;
pub mod library;
pub mod output;
pub mod progress;
pub mod project;
pub mod query;
pub mod relations;
pub mod report;
pub mod store;
pub mod syntax;
pub mod truth;
