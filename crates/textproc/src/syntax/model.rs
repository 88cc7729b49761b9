//! A trained model and its file.

use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::xxh3_64;

use super::features::{Index, Lexicon};
use super::lemma::{Lemmatiser, Rules};
use super::network::{Network, Shape, Weights};
use super::worker::Worker;
use super::{parsing, tagging};
use crate::Error;

/// A file holds this, the format's version, a checksum, and the parts in bincode.
const MAGIC: &[u8; 8] = b"TPSYNTAX";
const VERSION: u32 = 1;
/// The most that decoding may allocate.
const LIMIT: usize = 1 << 28;

/// What is stored.
#[derive(Debug, Serialize, Deserialize)]
pub(super) struct Parts {
    pub(super) lexicon: Lexicon,
    pub(super) lemmatiser: Lemmatiser,
    pub(super) labels: Vec<String>,
    pub(super) tagger: Weights,
    pub(super) parser: Weights,
}

impl Parts {
    /// Whether the networks fit the processes that they drive.
    fn is_consistent(&self) -> bool {
        let fits = |weights: &Weights, wanted: Shape| {
            let outline = |shape: Shape| (shape.features, shape.slots, shape.facts, shape.actions);
            weights.is_consistent() && outline(weights.shape) == outline(wanted)
        };
        (2..=parsing::MOST_LABELS).contains(&self.labels.len())
            && fits(&self.tagger, tagging::shape(self.lexicon.tagger_features()))
            && fits(&self.parser, parsing::shape(self.lexicon.parser_features(), self.labels.len()))
    }
}

/// A tagger, a lemmatiser and a parser. Threads share one model, and each has a [`Worker`].
#[derive(Debug)]
pub struct Model {
    pub(super) parts: Parts,
    pub(super) index: Index,
    pub(super) lemmas: Rules,
    pub(super) tagger: Network,
    pub(super) parser: Network,
}

impl Model {
    pub(super) fn new(parts: Parts) -> Result<Self, Error> {
        if !parts.is_consistent() {
            return Err(Error::DamagedModel { cause: "its parts do not fit together" });
        }
        Ok(Self {
            index: parts.lexicon.index(),
            lemmas: parts.lemmatiser.index(),
            tagger: Network::new(&parts.tagger),
            parser: Network::new(&parts.parser),
            parts,
        })
    }

    /// The model trained on CRAFT (University of Colorado, CC BY 3.0), loaded at the first call.
    #[cfg(feature = "model")]
    pub fn shipped() -> &'static Self {
        static MODEL: std::sync::LazyLock<Model> = std::sync::LazyLock::new(|| {
            Model::from_bytes(include_bytes!("../../models/craft.syntax"))
                .expect("the shipped model is sound")
        });
        &MODEL
    }

    /// Reads what [`to_bytes`](Self::to_bytes) wrote.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self, Error> {
        let damaged = |cause| Error::DamagedModel { cause };
        let rest = bytes.strip_prefix(MAGIC).ok_or(Error::NotAModel)?;
        let (version, rest) = rest.split_first_chunk().ok_or(damaged("it is cut short"))?;
        match u32::from_le_bytes(*version) {
            VERSION => {}
            0 => return Err(damaged("it has no version")),
            found => return Err(Error::NewerModel { found, known: VERSION }),
        }
        let (checksum, body) = rest.split_first_chunk().ok_or(damaged("it is cut short"))?;
        if u64::from_le_bytes(*checksum) != xxh3_64(body) {
            return Err(damaged("its checksum does not match"));
        }
        let config = bincode::config::standard().with_limit::<LIMIT>();
        let (parts, _) = bincode::serde::decode_from_slice(body, config)
            .map_err(|_| damaged("it cannot be decoded"))?;
        Self::new(parts)
    }

    /// The model as the contents of a file.
    pub fn to_bytes(&self) -> Vec<u8> {
        let body = bincode::serde::encode_to_vec(&self.parts, bincode::config::standard())
            .expect("plain data encodes");
        [&MAGIC[..], &VERSION.to_le_bytes(), &xxh3_64(&body).to_le_bytes(), &body].concat()
    }

    /// The dependency labels that the parser can give.
    pub fn labels(&self) -> &[String] {
        &self.parts.labels
    }

    /// Buffers and a cache of words for one thread. Keep it for many sentences.
    pub fn worker(&self) -> Worker<'_> {
        Worker::new(self)
    }
}
