//! What to train, and how.

use serde::{Deserialize, Serialize};

use crate::device::Engine;
use crate::{Device, Error, Simd, Trainer, sizing};

/// The most dimensions that are trained or read.
pub(crate) const MAX_DIMENSIONS: usize = 65_536;

/// The two models of Mikolov et al. (2013). Both are trained by negative sampling.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Architecture {
    /// A word predicts each word of its window. Better for rare words.
    #[default]
    SkipGram,
    /// The mean of a window predicts its centre. Faster.
    Cbow,
}

/// The values that one model is trained with. The setters of [`Params`] describe them.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Settings {
    /// Skip-gram or CBOW.
    pub architecture: Architecture,
    /// The length of a vector.
    pub dimensions: usize,
    /// The widest reach on each side of a word.
    pub window: usize,
    /// Noise words for each observed pair.
    pub negatives: usize,
    /// The subsampling threshold.
    pub sample: f64,
    /// The fewest occurrences that earn a vector.
    pub min_count: u64,
    /// The starting learning rate.
    pub rate: f32,
    /// Passes over the text.
    pub epochs: u32,
}

/// Training parameters. Whatever is not set is chosen from the size of the text.
///
/// ```
/// use word2vec_train::Params;
///
/// let params = Params::default().dimensions(64);
/// assert_eq!(params.settings(300_000).dimensions, 64);
/// assert!(params.settings(300_000).epochs > params.settings(300_000_000).epochs);
/// assert!(params.dimensions(0).check().is_err());
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
#[must_use]
pub struct Params {
    architecture: Architecture,
    dimensions: Option<usize>,
    window: Option<usize>,
    negatives: Option<usize>,
    sample: Option<f64>,
    min_count: Option<u64>,
    rate: Option<f32>,
    epochs: Option<u32>,
    threads: Option<usize>,
    deterministic: bool,
    simd: Option<Simd>,
    device: Device,
}

impl From<Settings> for Params {
    fn from(settings: Settings) -> Self {
        Self::default()
            .architecture(settings.architecture)
            .dimensions(settings.dimensions)
            .window(settings.window)
            .negatives(settings.negatives)
            .sample(settings.sample)
            .min_count(settings.min_count)
            .rate(settings.rate)
            .epochs(settings.epochs)
    }
}

impl Params {
    /// The settings of Park et al. (2019): skip-gram, 300 dimensions, window 5, 5 negatives,
    /// subsampling at 1e-5, minimum count 7, rate 0.025, and word2vec.c's five epochs.
    /// They were meant for billions of tokens and starve a small text.
    pub fn paper() -> Self {
        sizing::PAPER.into()
    }

    /// The default settings for a text of this many tokens, fixed now.
    pub fn for_tokens(tokens: u64) -> Self {
        Self::default().settings(tokens).into()
    }

    /// The values that these parameters come to on a text of this many tokens.
    pub fn settings(&self, tokens: u64) -> Settings {
        let sized = sizing::settings(self.architecture, tokens);
        Settings {
            architecture: self.architecture,
            dimensions: self.dimensions.unwrap_or(sized.dimensions),
            window: self.window.unwrap_or(sized.window),
            negatives: self.negatives.unwrap_or(sized.negatives),
            sample: self.sample.unwrap_or(sized.sample),
            min_count: self.min_count.unwrap_or(sized.min_count),
            rate: self.rate.unwrap_or(sized.rate),
            epochs: self.epochs.unwrap_or(sized.epochs),
        }
    }

    /// Skip-gram (the default) or CBOW.
    pub fn architecture(self, architecture: Architecture) -> Self {
        Self { architecture, ..self }
    }

    /// The length of a vector, up to 65,536. Time and memory round it up to a multiple of 16.
    pub fn dimensions(self, dimensions: usize) -> Self {
        Self { dimensions: Some(dimensions), ..self }
    }

    /// The widest reach on each side of a word, up to 1,000. The reach in use is drawn from
    /// `1..=window`, after rare and subsampled words are removed, and never leaves the line.
    pub fn window(self, window: usize) -> Self {
        Self { window: Some(window), ..self }
    }

    /// Noise words for each observed pair, up to 100, drawn in proportion to count^0.75.
    pub fn negatives(self, negatives: usize) -> Self {
        Self { negatives: Some(negatives), ..self }
    }

    /// The subsampling threshold *t*: a word of frequency *f* is kept with probability
    /// (√(*f*/*t*) + 1)·*t*/*f*, as in word2vec.c. Zero keeps every word.
    pub fn sample(self, sample: f64) -> Self {
        Self { sample: Some(sample), ..self }
    }

    /// The fewest occurrences that earn a vector. Rarer words are skipped.
    pub fn min_count(self, min_count: u64) -> Self {
        Self { min_count: Some(min_count), ..self }
    }

    /// The starting learning rate. It falls in a straight line to 1e-4 of that.
    pub fn rate(self, rate: f32) -> Self {
        Self { rate: Some(rate), ..self }
    }

    /// Passes over the text, up to 100,000.
    pub fn epochs(self, epochs: u32) -> Self {
        Self { epochs: Some(epochs), ..self }
    }

    /// The most threads to train on, the calling one among them; by default, as many as rayon's
    /// current pool has. With one, no other thread is used and the result is deterministic.
    pub fn threads(self, threads: usize) -> Self {
        Self { threads: Some(threads), ..self }
    }

    /// Makes a seed give the same bytes in every run on one [`Simd`] level, whatever
    /// [`threads`](Self::threads) says, by training on the calling thread alone.
    pub fn deterministic(self, deterministic: bool) -> Self {
        Self { deterministic, ..self }
    }

    /// Forces a set of instructions in place of [`Simd::best`].
    pub fn simd(self, simd: Simd) -> Self {
        Self { simd: Some(simd), ..self }
    }

    /// The processor (the default) or a GPU. With a GPU, the threads only prepare its text.
    pub fn device(self, device: Device) -> Self {
        Self { device, ..self }
    }

    /// Checks every value and gives the type that can train.
    pub fn check(self) -> Result<Trainer, Error> {
        let settings = self.settings(0);
        for (name, value, most) in [
            ("the number of dimensions", settings.dimensions, MAX_DIMENSIONS),
            ("the window", settings.window, 1_000),
            ("the number of negatives", settings.negatives, 100),
            ("the number of epochs", settings.epochs as usize, 100_000),
            ("the number of threads", self.threads.unwrap_or(1), 65_536),
        ] {
            require((1..=most).contains(&value), name, value, &format!("from 1 to {most}"))?;
        }
        let Settings { sample, rate, .. } = settings;
        require((0.0..1.0).contains(&sample), "the subsampling threshold", sample, "in [0, 1)")?;
        require(rate > 0.0 && rate.is_finite(), "the learning rate", rate, "finite and above 0")?;
        if self.deterministic && self.device == Device::Gpu {
            return Err(Error::DeterministicGpu);
        }
        let engine = Engine::find(self.device, self.simd.unwrap_or_else(Simd::best))?;
        Ok(Trainer { params: self, engine })
    }

    pub(crate) fn with_saved_dimensions(self, saved: usize) -> Result<Self, Error> {
        let set = self.dimensions.unwrap_or(saved);
        let allowed = format!("{saved}, as in the saved vectors");
        require(set == saved, "the number of dimensions", set, &allowed)?;
        Ok(self.dimensions(saved))
    }

    pub(crate) fn thread_limit(&self) -> usize {
        if self.deterministic { 1 } else { self.threads.unwrap_or_else(rayon::current_num_threads) }
    }
}

fn require(ok: bool, name: &'static str, value: impl ToString, allowed: &str) -> Result<(), Error> {
    if ok {
        return Ok(());
    }
    Err(Error::Parameter { name, value: value.to_string(), allowed: allowed.to_owned() })
}
