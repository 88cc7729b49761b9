//! `litmine export`.

use std::fs::File;
use std::io::{self, BufWriter, IsTerminal, Write};
use std::path::PathBuf;

use anyhow::{Context, Result, ensure};
use word2vec_train::Format;

use crate::combined::Weights;
use crate::export::{Export, RowFormat};
use crate::project::Project;
use crate::store;

#[derive(Clone, Copy, PartialEq, Eq, clap::ValueEnum)]
enum Part {
    /// Every score of every pair that shares a document.
    Associations,
    /// Every sentence that names a gene and a disease.
    Evidence,
    /// The embedding, in word2vec format.
    Vectors,
    /// The associations, as GraphML.
    Graph,
}

/// Write a project's associations, evidence, vectors or graph for other tools
#[derive(clap::Args)]
#[command(
    after_help = "Example:\n  litmine export project evidence --format jsonl --out evidence.jsonl"
)]
pub(super) struct Args {
    /// The project folder
    #[arg(value_name = "DIR")]
    folder: PathBuf,
    /// What to write
    #[arg(value_enum, default_value = "associations")]
    what: Part,
    /// The file to write [default: standard output]
    #[arg(long, value_name = "FILE")]
    out: Option<PathBuf>,
    /// How to write associations or evidence [default: as --out ends, or else tsv]
    #[arg(long, value_enum)]
    format: Option<RowFormat>,
    /// Write vectors as text, not binary
    #[arg(long)]
    text: bool,
    /// Add each disease's K best genes among those never in a document with it
    #[arg(long, value_name = "K")]
    novel: Option<usize>,
    /// Use only what was published up to this year
    #[arg(long, value_name = "YEAR")]
    as_of: Option<u16>,
    /// Export this corpus alone [default: all of them together]
    #[arg(long, value_name = "NAME")]
    corpus: Option<String>,
    /// Weights for the combined score, from `litmine train combined` [default: the shipped ones]
    #[arg(long, value_name = "FILE")]
    weights: Option<PathBuf>,
}

pub(super) fn run(args: Args) -> Result<()> {
    use Part::{Associations, Evidence, Graph, Vectors};
    let what = args.what;
    let (has_rows, has_pairs) =
        (matches!(what, Associations | Evidence), matches!(what, Associations | Graph));
    ensure!(args.format.is_none() || has_rows, "--format is for associations and evidence");
    ensure!(args.novel.is_none() || has_pairs, "--novel is for associations and the graph");
    ensure!(!args.text || what == Vectors, "--text is for vectors");
    ensure!(
        what != Vectors || args.text || args.out.is_some() || !io::stdout().is_terminal(),
        "binary vectors are not for a terminal; give --out FILE, or --text"
    );
    let mut project = Project::open(&args.folder)?;
    if let Some(path) = &args.weights {
        project = project.with_weights(&Weights::read(path)?);
    }
    let view = project.view(args.corpus.as_deref())?;
    let export = Export { view, as_of: args.as_of, novel: args.novel.unwrap_or(0) };
    let ending = args.out.as_ref().and_then(|path| path.extension()?.to_str());
    let named = ending.and_then(|ending| clap::ValueEnum::from_str(ending, true).ok());
    let format = args.format.or(named).unwrap_or_default();

    let write = |out: &mut dyn Write| {
        let out = BufWriter::new(out);
        match what {
            Associations => export.associations(format, out),
            Evidence => export.evidence(format, out),
            Graph => export.graph(out),
            Vectors => {
                let format = if args.text { Format::Text } else { Format::Binary };
                if let Some(year) =
                    export.vectors(format, out)?.filter(|&it| Some(it) != args.as_of)
                {
                    eprintln!(
                        "warning: these are the vectors of {year}, the latest year by then that has any"
                    );
                }
                Ok(())
            }
        }
    };
    let Some(path) = &args.out else { return write(&mut io::stdout().lock()) };
    let failed = || format!("cannot write {}", path.display());
    if path.exists() && !path.is_file() {
        // A pipe or a device cannot be replaced, only written to.
        return write(&mut File::create(path).with_context(failed)?);
    }
    let mut file = store::temporary(path)?;
    write(&mut file)?;
    store::publish(file, path).with_context(failed)
}
