//! Part-of-speech tags, lemmas and dependency trees.
//!
//! The tagger and the parser are small bidirectional LSTMs that run in integer arithmetic on the
//! processor's widest vectors. The parser is transition-based (Kiperwasser and Goldberg, 2016), so
//! time is linear in a sentence's length and any text gives one tree. The feature `model` adds
//! weights trained on CRAFT, whose dependencies are in the Stanford style: prepositions are heads.
//!
//! ```
//! # #[cfg(feature = "model")] {
//! let text = "Mutations in BRCA1 cause breast cancer.";
//! let (gene, disease) = (13..18, 25..38);
//! let mut worker = textproc::syntax::Model::shipped().worker();
//! let tree = worker.parse(text, 0..text.len(), &[gene, disease.clone()]);
//! let disease = tree.node(&disease).unwrap();
//! assert_eq!(tree.labels[disease], "dobj");
//! assert_eq!(tree.lemmas[tree.heads[disease].unwrap()], "cause");
//! # }
//! ```

pub mod conllu;
mod features;
mod lemma;
mod model;
mod network;
mod parsing;
mod split;
mod tagging;
mod train;
mod tree;
mod worker;

pub use model::Model;
pub use train::{CheckedParams, Params, Progress, train};
pub use tree::Tree;
pub use worker::Worker;
