//! `litmine parse`.

use std::fmt::Write as _;
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::sync::Mutex;

use anyhow::{Context, Result};
use rayon::prelude::*;
use textproc::Document;
use textproc::syntax::conllu::Sentence;
use textproc::syntax::{Model, Worker};

use crate::input::{self, Peeked};
use crate::output::{Cell, Format, Table};
use crate::syntax::{self, Trees};

/// The sentences or documents that each thread is given between writes.
const BATCH: usize = 128;

/// Print tags, lemmas and dependency trees as CoNLL-U
///
/// Given CoNLL-U, it keeps the tokens and predicts the rest.
#[derive(clap::Args)]
#[command(after_help = "Example:\n  litmine parse abstracts.jsonl > abstracts.conllu")]
pub(super) struct Args {
    /// Files or folders of documents or CoNLL-U; `-` is standard input
    #[arg(required = true, value_name = "INPUT")]
    inputs: Vec<PathBuf>,
    /// A model from `litmine train syntax` [default: the shipped one]
    #[arg(long, value_name = "FILE")]
    syntax_model: Option<PathBuf>,
    /// Print the accuracy on each input, a CoNLL-U treebank, in per cent
    #[arg(long)]
    score: bool,
    /// How to print the accuracy
    #[arg(long, value_enum, default_value_t, requires = "score")]
    format: Format,
    #[command(flatten)]
    options: input::Options,
}

pub(super) fn run(args: Args) -> Result<()> {
    let trees = Trees::load(&syntax::Options { syntax_model: args.syntax_model, trees: vec![] })?;
    let mut files = input::files(&args.inputs)?;
    if args.score {
        return Ok(scores(trees.model(), &files)?.print(args.format)?);
    }
    // A pipe can be read only once, and its start has to be looked at first.
    let mut copies = Vec::new();
    for file in files.iter_mut().filter(|file| !file.is_file()) {
        let mut copy = tempfile::NamedTempFile::with_prefix("piped-input-")?;
        io::copy(&mut input::open(file)?, &mut copy).with_context(|| file.display().to_string())?;
        *file = copy.path().to_owned();
        copies.push(copy);
    }
    let (mut conllu, mut others) = (Vec::new(), Vec::new());
    for file in files {
        if is_conllu(&file)? { &mut conllu } else { &mut others }.push(file);
    }
    let documents = input::documents(&others, &args.options)?;
    let summary = documents.summary().clone();
    for file in &conllu {
        print(trees.model(), syntax::sentences(file)?, reparse)?;
    }
    if !others.is_empty() {
        print(trees.model(), documents, parse)?;
        eprintln!("{summary}");
    }
    Ok(())
}

/// Whether the file is named as CoNLL-U, or its first line after any comments is a first word.
fn is_conllu(path: &Path) -> Result<bool> {
    let input = Peeked::open(path)?;
    let head = String::from_utf8_lossy(input.head());
    let line = head.lines().find(|line| !line.trim().is_empty() && !line.starts_with('#'));
    let is_word = |line: &str| {
        (line.starts_with("1\t") || line.starts_with("1-")) && line.split('\t').count() == 10
    };
    let name = path.file_name().unwrap_or_default().to_string_lossy().to_lowercase();
    Ok(line.is_some_and(is_word) || name.split('.').skip(1).any(|part| part == "conllu"))
}

/// Prints what `work` makes of each item, in order, on all threads.
fn print<T: Send>(
    model: &Model,
    mut items: impl Iterator<Item = Result<T>>,
    work: fn(&mut Worker, T) -> String,
) -> Result<()> {
    let threads = rayon::current_num_threads();
    let workers: Vec<_> = (0..threads).map(|_| Mutex::new(model.worker())).collect();
    let work = |item| {
        let worker = &workers[rayon::current_thread_index().unwrap_or(0)];
        work(&mut worker.lock().expect("no worker panics"), item)
    };
    loop {
        let batch: Vec<T> = items.by_ref().take(BATCH * threads).collect::<Result<_>>()?;
        if batch.is_empty() {
            return Ok(());
        }
        io::stdout().write_all(batch.into_par_iter().map(work).collect::<String>().as_bytes())?;
    }
}

fn reparse(worker: &mut Worker, mut sentence: Sentence) -> String {
    let (text, spans) = sentence.text();
    sentence.annotate(&worker.parse_tokens(&text, spans));
    sentence.to_string()
}

fn parse(worker: &mut Worker, document: Document) -> String {
    let (text, id, mut lines) = (document.text(), &document.id, String::new());
    let trees = document.sentences(&text).map(|sentence| worker.parse(&text, sentence, &[]));
    for (number, tree) in (1..).zip(trees.filter(|tree| !tree.spans.is_empty())) {
        let mut comments = Vec::from_iter((number == 1).then(|| format!("newdoc id = {id}")));
        comments.push(format!("sent_id = {id}-{number}"));
        write!(lines, "{}", Sentence::from_tree(&text, &tree, comments)).expect("a string grows");
    }
    lines
}

fn scores(model: &Model, files: &[PathBuf]) -> Result<Table> {
    let mut table =
        Table::new(["file", "given", "sentences", "tokens", "xpos", "lemmas", "uas", "las"]);
    for file in files {
        let treebank: Vec<_> = syntax::treebank(file)?.collect::<Result<_>>()?;
        let (on_tokens, from_text) = rayon::join(
            || syntax::score_on_tokens(model, &treebank),
            || syntax::score_from_text(model, &treebank),
        );
        for (given, scores) in [("tokens", on_tokens?), ("text", from_text?)] {
            let syntax::Scores { sentences, tokens, xpos, lemmas, uas, las } = scores;
            let shares = [sentences, tokens].into_iter().chain([xpos, lemmas, uas, las].map(Some));
            let mut row: Vec<Cell> = vec![file.display().to_string().into(), given.into()];
            row.extend(shares.map(|share| share.map(|share| 100.0 * share).into()));
            table.push(row);
        }
    }
    Ok(table)
}
