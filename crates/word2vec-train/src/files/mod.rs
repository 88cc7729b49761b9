//! Files of vectors.

pub(crate) mod npy;
mod word2vec;

pub use self::word2vec::Format;
pub(crate) use self::word2vec::{Contents, read, write};

const _: () = assert!(cfg!(target_endian = "little"), "floats are copied to and from files as is");
