//! Tests that compose the crates, mostly by running the `litmine` command as a user would.

mod annotate;
mod build;
mod embed;
mod evaluate;
mod fetch;
mod fixtures;
mod mock;
mod queries;
mod read;
mod pagerank;
mod relations;
mod support;
mod syntax;
mod truth;
mod updates;
mod workspace;
