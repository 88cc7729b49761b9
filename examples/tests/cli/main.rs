//! Tests that compose the crates, mostly by running the `litmine` command as a user would.

mod annotate;
mod build;
mod embed;
mod evaluate;
mod fetch;
mod fixtures;
mod mock;
mod pagerank;
mod queries;
mod read;
mod relations;
mod stored;
mod support;
mod syntax;
mod truth;
mod updates;
mod workspace;
