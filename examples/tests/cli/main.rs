//! Tests that compose the crates, mostly by running the `litmine` command as a user would.

mod annotate;
mod build;
mod embed;
mod evaluate;
mod export;
mod fetch;
mod fixtures;
mod gpu;
mod mock;
mod pagerank;
mod queries;
mod read;
mod relations;
mod serve;
mod server;
mod stored;
mod support;
mod syntax;
mod truth;
mod updates;
mod workspace;
