//! Tests that compose the crates, mostly by running the `litmine` command as a user would.

mod support;
mod syntax;
mod workspace;
