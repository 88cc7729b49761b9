//! Tests that compose the crates, mostly by running the `litmine` command as a user would.

mod build;
mod fixtures;
mod queries;
mod embed;
mod support;
mod syntax;
mod updates;
mod fetch;
mod mock;
mod read;
mod support;
mod truth;
mod workspace;
