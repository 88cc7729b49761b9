//! `litmine train relations`.

use std::io::Write;
use std::path::PathBuf;

use anyhow::{Context, Result, ensure};
use relation_svm::{Model, Params};

use crate::cli::Preset;
use crate::output::{Format, Table};
use crate::relations::corpus::{self, Labelled};
use crate::{input, store, syntax};

/// Train the gene-disease relation classifier
#[derive(clap::Args)]
#[command(after_help = "Example:\n  \
    litmine train relations Train.PubTator --test Dev.PubTator --out gene-disease.bin")]
pub(super) struct Args {
    /// PubTator or BioC with relations, or tables of `sentence` (with @GENE$ and @DISEASE$) and `label`
    #[arg(required = true, value_name = "INPUT")]
    inputs: Vec<PathBuf>,
    /// The model file to write
    #[arg(long, value_name = "FILE")]
    out: PathBuf,
    /// A file on which to print the model's precision, recall and F1 (may repeat)
    #[arg(long, value_name = "FILE")]
    test: Vec<PathBuf>,
    /// Also learn wording from the documents' chemical-disease and gene-chemical relations
    #[arg(long)]
    with_chemicals: bool,
    /// Use only DTMiner's features and settings
    #[arg(long)]
    preset: Option<Preset>,
    /// The SVM's cost of a mistake [default: as for the shipped model; paper: 1]
    #[arg(long, value_name = "C")]
    cost: Option<f32>,
    /// The least probability of an association [default: as for the shipped model; paper: 0.5]
    #[arg(long, value_name = "P")]
    threshold: Option<f32>,
    /// How to print the scores on --test
    #[arg(long, default_value = "table")]
    format: Format,
    #[command(flatten)]
    syntax: syntax::Options,
}

pub(super) fn run(args: Args) -> Result<()> {
    let params = if args.preset.is_some() { Params::paper() } else { Params::default() };
    let params = args.cost.into_iter().fold(params, Params::cost);
    let params = args.threshold.into_iter().fold(params, Params::threshold).check()?;
    let (inputs, tests) = (input::files(&args.inputs)?, input::files(&args.test)?);
    let name = args.out.display();
    let is_out = |path: &PathBuf| {
        path.canonicalize().is_ok_and(|path| args.out.canonicalize().is_ok_and(|out| out == path))
    };
    let reads = inputs.iter().chain(&tests).chain(&args.syntax.files()?).any(is_out);
    ensure!(!reads, "{name} is an input; --out must be another file");
    ensure!(!args.out.is_dir(), "{name} is a folder; --out names the model's file");

    let read = |paths: &[PathBuf], chemicals| -> Result<Vec<Vec<Labelled>>> {
        paths.iter().map(|path| corpus::read(path, chemicals)).collect()
    };
    let (texts, test_texts) = (read(&inputs, args.with_chemicals)?.concat(), read(&tests, false)?);
    let trees = syntax::Trees::load(&args.syntax)?;
    let model = corpus::with_examples(&texts, &trees, |examples| {
        let found = corpus::score(&texts, examples, |_| true);
        eprintln!(
            "pairs to learn from: {} related, {} unrelated; \
             related pairs that share no sentence, or only a list: {}",
            found.true_positives, found.false_positives, found.false_negatives
        );
        Ok(Model::train(examples, &params)?)
    })?;
    let mut file = store::temporary(&args.out)?;
    let written = file.write_all(&model.to_bytes()).and_then(|()| store::publish(file, &args.out));
    written.with_context(|| format!("cannot write {name}"))?;

    let mut table = Table::new(["file", "decision", "precision", "recall", "f1"]);
    for (path, texts) in tests.iter().zip(&test_texts) {
        let scores = corpus::with_examples(texts, &trees, |examples| {
            let classifier = corpus::score(texts, examples, |it| corpus::decide(&model, it));
            Ok([
                ("classifier", classifier),
                ("same sentence", corpus::score(texts, examples, |_| true)),
            ])
        })?;
        for (decision, score) in scores {
            let figures = [score.precision(), score.recall(), score.f1()].map(Into::into);
            table.push(
                [&[path.display().to_string().into(), decision.into()][..], &figures].concat(),
            );
        }
    }
    if let Some(summary) = trees.summary() {
        eprintln!("{summary}");
    }
    if !tests.is_empty() {
        table.print(args.format)?;
    }
    Ok(())
}
