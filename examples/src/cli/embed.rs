//! `litmine embed`.

use std::fs::File;
use std::io::BufReader;
use std::ops::ControlFlow;
use std::path::{Path, PathBuf};
use std::time::Instant;

use anyhow::{Context, Result, ensure};
use word2vec_train::{
    Architecture, Format, MIN_TOKENS, Model, Params, Progress, Saved, Simd, Text, Trainer, Vectors,
};

use super::Preset;
use crate::device::Device;
use crate::input::Peeked;
use crate::{progress, store};

/// Train word vectors on a text, and write a word2vec file
///
/// Whatever is not given is chosen from the size of the text.
#[derive(clap::Args)]
#[command(after_help = "Example:\n  litmine embed abstracts.txt --out vectors.bin")]
pub(super) struct Args {
    /// Tokens split by white space, a sentence or document a line; `-` is standard input
    text: PathBuf,
    /// The file of vectors to write
    #[arg(long, value_name = "FILE")]
    out: PathBuf,
    /// Also write the output (context) vectors, which --resume needs
    #[arg(long, value_name = "FILE")]
    out_contexts: Option<PathBuf>,
    /// The form of the files that are written, and of those that --resume reads
    #[arg(long, value_enum, default_value = "binary", value_name = "FORM")]
    file_format: FileFormat,
    /// Train on from an earlier --out and --out-contexts
    #[arg(long, num_args = 2, action = clap::ArgAction::Set, value_names = ["VECTORS", "CONTEXTS"])]
    resume: Option<Vec<PathBuf>>,
    /// Start from the first paper's settings, which need a large text
    #[arg(long, value_enum)]
    preset: Option<Preset>,
    /// Train CBOW in place of skip-gram
    #[arg(long)]
    cbow: bool,
    /// The length of a vector
    #[arg(long, value_name = "N")]
    dimensions: Option<usize>,
    /// The widest reach on each side of a word
    #[arg(long, value_name = "N")]
    window: Option<usize>,
    /// Noise words for each observed pair
    #[arg(long, value_name = "N")]
    negatives: Option<usize>,
    /// Passes over the text
    #[arg(long, value_name = "N")]
    epochs: Option<u32>,
    /// The fewest occurrences that earn a vector
    #[arg(long, value_name = "N")]
    min_count: Option<u64>,
    /// Subsample words more frequent than this; 0 keeps all
    #[arg(long, value_name = "T", allow_hyphen_values = true)]
    sample: Option<f64>,
    /// The starting learning rate
    #[arg(long, value_name = "R", allow_hyphen_values = true)]
    rate: Option<f32>,
    /// The seed of the random start and draws
    #[arg(long, default_value_t = 1, value_name = "N")]
    seed: u64,
    /// Give the same bytes for the same seed, by training on one thread
    #[arg(long)]
    deterministic: bool,
    /// Where to train
    #[arg(long, value_enum, default_value_t)]
    device: Device,
    /// The vector instructions to use [default: the best that the processor has]
    #[arg(long, value_enum, value_name = "SET")]
    simd: Option<Instructions>,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum FileFormat {
    Binary,
    Text,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Instructions {
    Avx512,
    Avx2,
    Baseline,
}

impl Args {
    fn params(&self) -> Params {
        fn set<T>(params: Params, value: Option<T>, setter: fn(Params, T) -> Params) -> Params {
            value.map_or(params, |value| setter(params, value))
        }
        let simd = self.simd.map(|simd| match simd {
            Instructions::Avx512 => Simd::Avx512,
            Instructions::Avx2 => Simd::Avx2,
            Instructions::Baseline => Simd::Baseline,
        });
        let mut params = self.preset.map_or_else(Params::default, |Preset::Paper| Params::paper());
        params = set(params, self.cbow.then_some(Architecture::Cbow), Params::architecture);
        params = set(params, self.dimensions, Params::dimensions);
        params = set(params, self.window, Params::window);
        params = set(params, self.negatives, Params::negatives);
        params = set(params, self.epochs, Params::epochs);
        params = set(params, self.min_count, Params::min_count);
        params = set(params, self.sample, Params::sample);
        params = set(params, self.rate, Params::rate);
        set(params, simd, Params::simd).deterministic(self.deterministic).device(self.device.into())
    }

    fn format(&self) -> Format {
        match self.file_format {
            FileFormat::Binary => Format::Binary,
            FileFormat::Text => Format::Text,
        }
    }
}

pub(super) fn run(args: Args) -> Result<()> {
    let started = Instant::now();
    args.device.check(args.deterministic)?;
    let trainer = args.params().check()?;
    // Whatever can be wrong with the outputs is found before the hours of training.
    let mut taken: Vec<PathBuf> = args.text.canonicalize().into_iter().collect();
    let mut outputs = Vec::new();
    for path in [&args.out].into_iter().chain(&args.out_contexts) {
        let target = target(path).with_context(|| format!("cannot write {}", path.display()))?;
        ensure!(!taken.contains(&target), "{} is the text or the other output", path.display());
        taken.push(target.clone());
        outputs.push((store::temporary(&target)?, target));
    }
    let folder = outputs[0].1.parent().context("an output has a folder")?;
    let input = Peeked::open(&args.text)?;
    let name = input.name().to_owned();
    let mut text =
        Text::read_mapped(input.into_reader(), tempfile::tempfile_in(folder)?).context(name)?;
    let tokens = text.corpus().len();

    let model = train(&args, &trainer, &mut text)?;
    let summary = summary(&model, &text);
    let (vectors, contexts) = model.into_both(|id| text.word(id))?;
    for ((file, path), vectors) in outputs.iter().zip([vectors, contexts]) {
        let written = vectors.write(file.as_file(), args.format());
        written.with_context(|| format!("cannot write {}", path.display()))?;
    }
    for (file, path) in outputs {
        store::publish(file, &path).with_context(|| format!("cannot write {}", path.display()))?;
    }
    eprintln!("{summary}; {:.1} s", started.elapsed().as_secs_f64());
    if args.resume.is_none() && tokens < MIN_TOKENS {
        eprintln!("warning: vectors from fewer than {MIN_TOKENS} tokens are unreliable");
    } else if args.preset.is_some() && tokens < PAPER_MIN_TOKENS {
        eprintln!("warning: the paper's settings starve a text this small; leave out --preset");
    }
    Ok(())
}

/// Below this, the paper's subsampling and five epochs leave the vectors far from trained.
const PAPER_MIN_TOKENS: u64 = 5_000_000;

/// The file that a finished output replaces, with links followed.
fn target(path: &Path) -> Result<PathBuf> {
    if path.exists() {
        ensure!(path.is_file(), "it is not an ordinary file");
        return Ok(path.canonicalize()?);
    }
    let path = std::path::absolute(path)?;
    let (folder, name) = path.parent().zip(path.file_name()).context("it names no file")?;
    Ok(folder.canonicalize()?.join(name))
}

fn train(args: &Args, trainer: &Trainer, text: &mut Text) -> Result<Model> {
    let bar = progress::bar("training", 1);
    let show = |progress: Progress| {
        bar.set_length(progress.total);
        bar.set_position(progress.done);
        ControlFlow::Continue(())
    };
    let Some([vectors, contexts]) = args.resume.as_deref() else {
        return Ok(trainer.train_with(&text.corpus(), args.seed, show)?);
    };
    let read = |path: &Path| {
        let read = || Vectors::read(BufReader::new(File::open(path)?), args.format());
        let vectors = read().with_context(|| path.display().to_string())?;
        ensure!(vectors.duplicates() == 0, "{}: a word is listed twice", path.display());
        Ok(vectors)
    };
    let (vectors, contexts) = (read(vectors)?, read(contexts)?);
    ensure!(vectors.words().eq(contexts.words()), "the files of --resume list different words");
    ensure!(vectors.matrix() != contexts.matrix(), "the files of --resume hold the same vectors");
    let ids = text.add_words(vectors.words())?;
    let saved = Saved::new(&ids, vectors.matrix(), contexts.matrix())?;
    Ok(trainer.resume(&text.corpus(), saved, args.seed, show)?)
}

fn summary(model: &Model, text: &Text) -> String {
    let report = model.report();
    let word2vec_train::Settings { dimensions, window, negatives, sample, epochs, rate, .. } =
        report.settings;
    let (words, tokens, min_count) = (model.ids().len(), report.tokens, report.settings.min_count);
    let rare = tokens - model.ids().iter().map(|&id| text.counts()[id as usize]).sum::<u64>();
    let loss = report.losses.iter().flatten().next_back().unwrap_or(&0.0);
    format!(
        "{words} words from {tokens} tokens ({rare} tokens are of words seen fewer than \
         {min_count} times)\n{dimensions} dimensions, window {window}, {negatives} negatives, \
         sample {sample:e}, rate {rate}, {epochs} epochs\nfinal loss {loss:.3}"
    )
}
