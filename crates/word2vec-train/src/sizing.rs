//! Default settings by the size of the text.

use crate::{Architecture, Settings};

/// The fewest tokens whose vectors are worth comparing. A smaller text still trains, but agreement
/// with ratings of word similarity falls steeply below this.
pub const MIN_TOKENS: u64 = 100_000;

pub(crate) const PAPER: Settings = Settings {
    architecture: Architecture::SkipGram,
    dimensions: 300,
    window: 5,
    negatives: 5,
    sample: 1e-5,
    min_count: 7,
    rate: 0.025,
    epochs: 5,
};

/// A smaller text needs more passes and gentler subsampling to train at all, and does better with
/// fewer dimensions. The wide window suits links between concepts, at a small cost in similarity.
pub(crate) fn settings(architecture: Architecture, tokens: u64) -> Settings {
    let (dimensions, sample, epochs) = match tokens {
        ..30_000 => (32, 1e-3, 30),
        30_000..300_000 => (32, 1e-4, 20),
        300_000..2_000_000 => (32, 5e-5, 15),
        2_000_000..10_000_000 => (64, 2e-5, 8),
        10_000_000..100_000_000 => (128, 5e-6, 6),
        _ => return Settings { architecture, ..PAPER },
    };
    Settings {
        architecture,
        dimensions,
        sample,
        epochs,
        window: 10,
        min_count: 5,
        rate: 0.05,
        ..PAPER
    }
}
