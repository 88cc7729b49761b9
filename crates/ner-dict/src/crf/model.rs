//! A trained model and its file.

use rustc_hash::FxHashMap;
use xxhash_rust::xxh3::xxh3_64;

use super::WordClasses;
use super::classes::Usage;
use super::labels::{LANES, STATES};
use super::weights::Weights;
use crate::Error;
use crate::resolver::Habits;

/// Weights are stored as whole numbers of this many steps to the unit.
pub(super) const SCALE: f32 = 64.0;

/// Changes whenever the features or the layout do.
const MAGIC: &[u8; 16] = b"ner-dict model 1";

/// The CRF's weights and word classes, and what the training sets say about linking.
#[derive(Clone, PartialEq)]
pub struct Model {
    pub(super) weights: Weights,
    pub(super) transitions: [[i16; STATES]; STATES],
    pub(super) classes: WordClasses,
    pub(crate) habits: Habits,
}

impl Model {
    /// The model that comes with this crate; its README names the corpora.
    #[cfg(feature = "model")]
    pub fn shipped() -> Self {
        Self::from_bytes(include_bytes!("../../data/model.bin"))
            .expect("the shipped model is sound")
    }

    /// Its word classes, for training another model without a large text.
    pub fn classes(&self) -> &WordClasses {
        &self.classes
    }

    /// The model as a file's content. Equal models give equal bytes.
    pub fn to_bytes(&self) -> Vec<u8> {
        let mut out = MAGIC.to_vec();
        out.extend(self.transitions.as_flattened().iter().flat_map(|weight| weight.to_le_bytes()));
        write_map(&mut out, &self.weights.all, |weights| weights.map(i8::cast_unsigned));
        write_map(&mut out, &self.classes.0, |usage| {
            let [[a, b], [c, d], [e, f], [g, h]] = usage.clusters.map(u16::to_le_bytes);
            [a, b, c, d, e, f, g, h, usage.frequency, usage.lower_case]
        });
        write_map(&mut out, &self.habits.meanings, |id| id.to_le_bytes());
        write_map(&mut out, &self.habits.documents, |count| count.to_le_bytes());
        out.extend(xxh3_64(&out).to_le_bytes());
        out
    }

    /// Reads what [`to_bytes`](Self::to_bytes) wrote.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self, Error> {
        if !bytes.starts_with(MAGIC) {
            let ours = bytes.starts_with(&MAGIC[..MAGIC.len() - 1]);
            let cause = if ours {
                "it is of another version; train it again"
            } else {
                "it is another kind of file"
            };
            return Err(Error::Model(cause.into()));
        }
        let parse = || {
            let (body, sum) = bytes.split_last_chunk()?;
            let mut rest =
                body.get(MAGIC.len()..).filter(|_| xxh3_64(body) == u64::from_le_bytes(*sum))?;
            let mut transitions = [[0; STATES]; STATES];
            for weight in transitions.as_flattened_mut() {
                *weight = i16::from_le_bytes(take(&mut rest)?);
            }
            let weights = read_map(&mut rest, |bytes: [u8; LANES]| bytes.map(u8::cast_signed))?;
            let classes =
                read_map(&mut rest, |[a, b, c, d, e, f, g, h, frequency, lower_case]| {
                    let clusters = [[a, b], [c, d], [e, f], [g, h]].map(u16::from_le_bytes);
                    Usage { clusters, frequency, lower_case }
                })?;
            let meanings = read_map(&mut rest, u64::from_le_bytes)?;
            let habits = Habits { meanings, documents: read_map(&mut rest, u16::from_le_bytes)? };
            Some(Self {
                weights: Weights::new(weights),
                transitions,
                classes: WordClasses(classes),
                habits,
            })
        };
        parse().ok_or_else(|| Error::Model("it is damaged or cut short".into()))
    }
}

impl std::fmt::Debug for Model {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "Model({} features, {} words)", self.weights.all.len(), self.classes.0.len())
    }
}

fn write_map<V, const N: usize>(
    out: &mut Vec<u8>,
    map: &FxHashMap<u32, V>,
    bytes: impl Fn(&V) -> [u8; N],
) {
    let mut entries: Vec<_> = map.iter().map(|(key, value)| (*key, bytes(value))).collect();
    entries.sort_unstable();
    out.extend((entries.len() as u32).to_le_bytes());
    out.extend(entries.iter().flat_map(|entry| entry.0.to_le_bytes()));
    out.extend(entries.iter().flat_map(|entry| entry.1));
}

fn take<const N: usize>(rest: &mut &[u8]) -> Option<[u8; N]> {
    rest.split_off(..N)?.try_into().ok()
}

fn read_map<V, const N: usize>(
    rest: &mut &[u8],
    value: impl Fn([u8; N]) -> V,
) -> Option<FxHashMap<u32, V>> {
    let count = u32::from_le_bytes(take(rest)?) as usize;
    let keys = rest.split_off(..count.checked_mul(4)?)?.as_chunks().0;
    let values = rest.split_off(..count.checked_mul(N)?)?.as_chunks().0;
    Some(
        keys.iter()
            .zip(values)
            .map(|(key, bytes)| (u32::from_le_bytes(*key), value(*bytes)))
            .collect(),
    )
}
