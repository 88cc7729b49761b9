//! The crate as its users see it.

mod files;
mod gpu;
mod neighbours;
mod text;
mod topics;
mod training;
