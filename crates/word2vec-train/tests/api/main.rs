//! The crate as its users see it.

mod files;
mod neighbours;
mod text;
mod topics;
mod training;
