//! The crate's error.

use std::io;

use crate::Simd;

/// Why training, reading, writing or a query failed.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// A parameter is out of range.
    #[error("{name} is {value}; it must be {allowed}")]
    Parameter {
        /// The parameter.
        name: &'static str,
        /// What it was set to.
        value: String,
        /// What it may be.
        allowed: String,
    },
    /// The processor lacks the instructions that were asked for.
    #[error("this processor cannot run {0}; its best is {best}", best = Simd::best())]
    UnsupportedSimd(Simd),
    /// A GPU was asked for, but the feature `gpu` was off.
    #[error("this program was built without GPU support; build it with `--features gpu`")]
    BuiltWithoutGpu,
    /// There is no driver, or no adapter that can run the kernel.
    #[error(
        "no usable GPU was found; install NVIDIA's driver and the CUDA toolkit, or a Vulkan driver \
         for a card with subgroup operations, or train on the CPU"
    )]
    NoGpu,
    /// Determinism was asked of a GPU.
    #[error("training on a GPU cannot be deterministic; train on the CPU, or do without")]
    DeterministicGpu,
    /// A matrix would not fit in the GPU's largest buffer.
    #[error(
        "the GPU holds at most {most} words of {dimensions} dimensions, and there are {words}; \
         raise the minimum count, use fewer dimensions, or train on the CPU"
    )]
    TooLargeForGpu {
        /// The words that need vectors.
        words: usize,
        /// The length of a vector.
        dimensions: usize,
        /// The most words that fit.
        most: usize,
    },
    /// The GPU or its driver failed while training.
    #[error("the GPU failed: {0}")]
    GpuFailed(String),
    /// The text has no tokens.
    #[error("the text is empty")]
    EmptyText,
    /// Every word is rarer than the minimum count.
    #[error(
        "no word occurs {min_count} times (the commonest has {highest}); \
         lower the minimum count or add text"
    )]
    NoWords {
        /// The minimum count.
        min_count: u64,
        /// The count of the commonest word.
        highest: u64,
    },
    /// No two words met in a window, so the vectors would be their random start.
    #[error(
        "nothing to train on: no line has two words left after the minimum count and subsampling; \
         put a whole sentence or document on each line, lower the minimum count, or subsample less"
    )]
    NoPairs,
    /// Arrays that were passed together do not fit each other.
    #[error("{0}")]
    Mismatch(String),
    /// The weights grew without bound.
    #[error("training diverged at a learning rate of {rate:?}; lower it")]
    Diverged {
        /// The starting rate.
        rate: f32,
    },
    /// The progress callback asked to stop.
    #[error("training was cancelled")]
    Cancelled,
    /// The system refused the memory for a matrix.
    #[error(
        "no memory for {words} vectors of {dimensions} dimensions; \
         raise the minimum count or use fewer dimensions"
    )]
    OutOfMemory {
        /// The matrix's rows.
        words: usize,
        /// Its columns.
        dimensions: usize,
    },
    /// There are more distinct words than 32-bit ids.
    #[error("more than {} distinct words", u32::MAX)]
    TooManyWords,
    /// A text or vector file is damaged, or is not of the format that it was read as.
    #[error("{place}: {cause}")]
    Malformed {
        /// The line, entry or header.
        place: String,
        /// What is wrong there.
        cause: String,
    },
    /// A word2vec file cannot hold this word.
    #[error(
        "a word2vec file cannot hold the word {0:?}: it is empty or has ASCII white space; \
         join the words of a phrase with `_`"
    )]
    UnwritableWord(String),
    /// A vector holds NaN or infinity.
    #[error("the vector of {0:?} holds NaN or infinity")]
    NotFinite(String),
    /// A query names a word that has no vector.
    #[error("no vector for {0:?}")]
    UnknownWord(String),
    /// A query is all zeros or is not finite, so it has no cosine with anything.
    #[error("the query vector is zero or not finite, so it has no neighbours")]
    NoDirection,
    /// Reading or writing failed.
    #[error(transparent)]
    Io(#[from] io::Error),
}

impl Error {
    pub(crate) fn malformed(place: impl Into<String>, cause: impl Into<String>) -> Self {
        Self::Malformed { place: place.into(), cause: cause.into() }
    }
}
