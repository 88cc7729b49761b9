//! Default settings by the size of the text.

use crate::{Architecture, Settings};

/// The fewest tokens whose vectors are worth comparing. A smaller text still trains.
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

pub(crate) fn settings(architecture: Architecture, tokens: u64) -> Settings {
    let base = Settings { architecture, ..PAPER };
    match tokens {
        ..3_000_000 => {
            Settings { dimensions: 96, sample: 1e-4, min_count: 5, rate: 0.05, epochs: 15, ..base }
        }
        3_000_000..100_000_000 => Settings { dimensions: 192, rate: 0.05, ..base },
        _ => base,
    }
}
