//! `litmine train syntax`.

use std::io::Write;
use std::ops::ControlFlow;
use std::path::PathBuf;

use anyhow::{Context, Result, ensure};
use textproc::syntax::{Params, train};

use crate::store;
use crate::syntax::{in_file, treebank};

/// Steps of the progress bar.
const STEPS: u64 = 1000;

/// Train the tagger, lemmatiser and parser on a CoNLL-U treebank
#[derive(clap::Args)]
#[command(after_help = "Example:\n  litmine train syntax train.conllu.gz --out craft.syntax")]
pub(super) struct Args {
    /// The treebank, with Penn tags in XPOS
    treebank: PathBuf,
    /// The model file to write
    #[arg(long, value_name = "FILE")]
    out: PathBuf,
    /// The tagger's passes over the treebank [default: as for the shipped model]
    #[arg(long, value_name = "N")]
    tagger_epochs: Option<usize>,
    /// The parser's passes over the treebank [default: as for the shipped model]
    #[arg(long, value_name = "N")]
    parser_epochs: Option<usize>,
    /// The seed of the random numbers
    #[arg(long, value_name = "N", default_value_t = 0)]
    seed: u64,
}

pub(super) fn run(args: Args) -> Result<()> {
    let params = Params::default().seed(args.seed);
    let params = args.tagger_epochs.into_iter().fold(params, Params::tagger_epochs);
    let params = args.parser_epochs.into_iter().fold(params, Params::parser_epochs).check()?;
    let sentences: Vec<_> = treebank(&args.treebank)?.collect::<Result<_>>()?;

    // Training takes minutes, so a bad destination is refused first.
    let name = args.out.display();
    ensure!(!args.out.is_dir(), "{name} is a folder; --out names the model's file");
    let is_input =
        args.out.canonicalize().is_ok_and(|out| args.treebank.canonicalize().ok() == Some(out));
    ensure!(!is_input, "{name} is the treebank; --out must be another file");
    let mut file = store::temporary(&args.out)?;

    let bar = crate::progress::bar("training", STEPS);
    let model = train(&sentences, &params, |progress| {
        bar.set_prefix(progress.stage);
        bar.set_message(format!("loss {:.3}", progress.loss));
        bar.set_position((progress.done * STEPS as f32) as u64);
        ControlFlow::Continue(())
    });
    drop(bar);
    let model = model.map_err(|error| in_file(&args.treebank, error))?;
    let written = file.write_all(&model.to_bytes()).and_then(|()| store::publish(file, &args.out));
    written.with_context(|| format!("cannot write {name}"))?;
    eprintln!("{name}: trained on {} sentences", sentences.len());
    Ok(())
}
