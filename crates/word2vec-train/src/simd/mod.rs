//! The arithmetic of training, written once for every set of vector instructions.

mod kernel;
mod logistic;
#[cfg(test)]
mod tests;

use std::fmt;

use fearless_simd::Level;
use serde::{Deserialize, Serialize};

pub(crate) use self::kernel::{HALF, SIDE, Tile, add_to_rows, mean_of_rows, train};
use crate::Error;

/// A set of vector instructions. The best one is chosen when the program runs.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Simd {
    /// AVX-512 as on Ice Lake, Zen 4 and later.
    Avx512,
    /// AVX2 with fused multiply-add.
    Avx2,
    /// What the program was compiled for: by default SSE2 on x86-64, and NEON on aarch64.
    Baseline,
}

impl Simd {
    /// The sets that this processor runs, best first.
    pub fn available() -> impl Iterator<Item = Self> {
        [Self::Avx512, Self::Avx2, Self::Baseline].into_iter().filter(|simd| simd.level().is_ok())
    }

    /// The fastest set that this processor runs.
    pub fn best() -> Self {
        Self::available().next().unwrap_or(Self::Baseline)
    }

    pub(crate) fn level(self) -> Result<Level, Error> {
        match self {
            #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
            Self::Avx512 => Level::new().as_avx512().map(Level::Avx512),
            #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
            Self::Avx2 => Level::new().as_avx2().map(Level::Avx2),
            other => (other == Self::Baseline).then(Level::baseline),
        }
        .ok_or(Error::UnsupportedSimd(self))
    }
}

impl fmt::Display for Simd {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Avx512 => "AVX-512",
            Self::Avx2 => "AVX2",
            Self::Baseline if cfg!(target_arch = "aarch64") => "NEON",
            Self::Baseline => "the baseline instructions",
        })
    }
}
