//! `litmine train ner`.

use std::collections::HashSet;
use std::io::Write;
use std::ops::ControlFlow;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Context, Result, ensure};
use ner_dict::{Example, Library, Model, Params, Recognizer, Training, WordClasses};
use textproc::Vocabulary;

use crate::annotate::gold::Corpus;
use crate::annotate::{false_hits, with_breaks};
use crate::{input, library, progress, store};

/// Train the CRF that finds genes and diseases
#[derive(clap::Args)]
#[command(after_help = "Example:\n  \
    litmine train ner Train.PubTator --exclude Test.PubTator --genes hgnc.txt --diseases mondo.obo --out ner.bin")]
pub(super) struct Args {
    /// PubTator or BioC files whose conventions the model is to follow
    #[arg(required = true, value_name = "INPUT")]
    inputs: Vec<PathBuf>,
    /// A further annotated file to learn from, with conventions of its own (may repeat)
    #[arg(long, value_name = "FILE")]
    auxiliary: Vec<PathBuf>,
    /// Documents to keep out of all training, such as a test set (may repeat)
    #[arg(long, value_name = "FILE")]
    exclude: Vec<PathBuf>,
    /// A gene vocabulary; training takes each in turn with its --diseases (may repeat)
    #[arg(long, value_name = "FILE", required = true)]
    genes: Vec<PathBuf>,
    /// A disease vocabulary for each --genes
    #[arg(long, value_name = "FILE", required = true)]
    diseases: Vec<PathBuf>,
    /// Unlabelled documents, read into memory, for word classes [default: the shipped classes]
    #[arg(long, value_name = "INPUT")]
    text: Vec<PathBuf>,
    /// Also write the names that mostly mean something else in --text
    #[arg(long, value_name = "FILE", requires = "text")]
    false_hits: Option<PathBuf>,
    /// Passes over the annotated files
    #[arg(long, value_name = "N", default_value_t = Training::EPOCHS)]
    epochs: usize,
    /// The seed; the same inputs and seed give the same model
    #[arg(long, value_name = "N", default_value_t = 1)]
    seed: u64,
    /// The model file to write
    #[arg(long, value_name = "FILE")]
    out: PathBuf,
    #[command(flatten)]
    reading: input::Options,
}

pub(super) fn run(args: Args) -> Result<()> {
    let training = Training::default().epochs(args.epochs).check()?;
    ensure!(args.genes.len() == args.diseases.len(), "give one --diseases for each --genes");
    let read =
        [&args.inputs, &args.auxiliary, &args.exclude, &args.genes, &args.diseases, &args.text];
    let read = input::files(&read.into_iter().flatten().cloned().collect::<Vec<_>>())?;
    for out in args.false_hits.iter().chain([&args.out]) {
        let same =
            |path: &PathBuf| out.exists() && path.canonicalize().ok() == out.canonicalize().ok();
        ensure!(
            !read.iter().any(same) && !out.is_dir(),
            "{} is an input or a folder",
            out.display()
        );
        store::temporary(out)?;
    }

    let excluded = input::documents(&args.exclude, &input::Options::default())?;
    let excluded: HashSet<String> =
        excluded.map(|document| Ok(document?.id)).collect::<Result<_>>()?;
    let examples = examples(&args, &excluded)?;
    let mut texts = Vec::new();
    for document in input::documents(&args.text, &args.reading)? {
        let document = Some(document?).filter(|document| !excluded.contains(&document.id));
        texts
            .extend(document.map(|document| with_breaks(&document, &document.text()).into_owned()));
    }
    let classes = if args.text.is_empty() {
        Model::shipped().classes().clone()
    } else {
        classes(&texts, args.seed)?
    };

    let sources = args
        .genes
        .iter()
        .zip(&args.diseases)
        .map(|(genes, diseases)| library::Sources::new(genes, diseases));
    let recognizer =
        |library: Arc<Library>| Recognizer::new(library, Params::default().doubts(false).check()?);
    let dictionaries = sources.map(|sources| Ok(recognizer(library::load(&sources)?.into())?));
    let dictionaries: Vec<_> = dictionaries.collect::<Result<_>>()?;
    let bar = progress::bar("training", args.epochs as u64);
    let model = training.train(
        &examples,
        &dictionaries.iter().collect::<Vec<_>>(),
        classes,
        args.seed,
        |epoch| {
            bar.set_position(epoch as u64);
            ControlFlow::Continue(())
        },
    )?;
    drop(bar);
    write(&args.out, &model.to_bytes())?;

    if let Some(path) = &args.false_hits {
        let mut lines = std::collections::BTreeSet::new();
        for dictionary in &dictionaries {
            let hybrid = recognizer(dictionary.library().clone())?.with_model(model.clone());
            lines.extend(false_hits::measure(&texts, dictionary, &hybrid));
        }
        write(path, lines.into_iter().map(|line| line + "\n").collect::<String>().as_bytes())?;
    }
    Ok(())
}

fn examples(args: &Args, excluded: &HashSet<String>) -> Result<Vec<Example>> {
    let followed = input::files(&args.inputs)?.into_iter().map(|path| (path, 0));
    let auxiliary = input::files(&args.auxiliary)?;
    ensure!(auxiliary.len() <= 255, "there can be at most 255 auxiliary files");
    let (mut examples, mut seen) = (Vec::new(), HashSet::new());
    for (path, convention) in followed.chain(auxiliary.into_iter().zip(1..=u8::MAX)) {
        let (corpus, before) = (Corpus::read(&path, &args.reading)?, examples.len());
        for document in corpus.documents.iter().filter(|document| !excluded.contains(&document.id))
        {
            // The corpora share abstracts. A second full annotation of one only contradicts the first.
            if seen.insert(document.id.clone()) || convention == 0 || corpus.kinds.len() == 1 {
                examples.push(corpus.example(document, convention));
            }
        }
        eprintln!(
            "{}: {} of {} documents used",
            path.display(),
            examples.len() - before,
            corpus.documents.len()
        );
    }
    Ok(examples)
}

/// Clusters embeddings of a narrow window, which groups words by their type more than their topic.
fn classes(texts: &[String], seed: u64) -> Result<WordClasses> {
    let (mut words, mut tokens, mut offsets) = (Vocabulary::default(), Vec::new(), vec![0]);
    for text in texts {
        tokens.extend(WordClasses::tokens(text).map(|token| words.add(&token)));
        offsets.push(tokens.len() as u64);
    }
    let params =
        word2vec_train::Params::default().dimensions(64).window(2).sample(1e-4).min_count(4);
    let trainer = params.epochs(5).threads(1).check()?;
    let model =
        trainer.train(&word2vec_train::Corpus::new(&tokens, &offsets, words.counts())?, seed)?;
    let rows: Vec<_> =
        model.ids().iter().map(|&id| (words.word(id), words.counts()[id as usize])).collect();
    Ok(WordClasses::cluster(&rows, &model.vectors().iter().copied().collect::<Vec<_>>())?)
}

fn write(path: &Path, bytes: &[u8]) -> Result<()> {
    let mut file = store::temporary(path)?;
    let written = file.write_all(bytes).and_then(|()| store::publish(file, path));
    written.with_context(|| format!("cannot write {}", path.display()))
}
