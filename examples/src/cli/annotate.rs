//! `litmine annotate`.

use std::io::{self, BufWriter, Write};
use std::path::PathBuf;
use std::sync::Mutex;

use anyhow::Result;
use ner_dict::{Library, Mention};
use rayon::prelude::*;
use textproc::Document;

use super::Preset;
use crate::annotate::{self, Annotator, pubtator};
use crate::output::{Cell, Format, Table};
use crate::{input, library, progress};

/// Documents annotated at a time.
const BATCH: usize = 1024;

const COLUMNS: [&str; 10] =
    ["document", "start", "end", "text", "type", "id", "name", "source", "ambiguous", "inherited"];

/// Mark the genes and diseases in documents, as PubTator text
#[derive(clap::Args)]
#[command(
    after_help = "Example:\n  litmine annotate abstracts.xml --genes hgnc.txt --diseases mondo.obo"
)]
pub(super) struct Args {
    /// Files or folders, oldest first; `-` is standard input
    #[arg(required = true, value_name = "INPUT")]
    inputs: Vec<PathBuf>,
    /// Print a row for each mention instead, saying why it was found
    #[arg(long)]
    format: Option<Format>,
    /// Follow DTMiner's rules as published
    #[arg(long)]
    preset: Option<Preset>,
    #[command(flatten)]
    sources: library::Sources,
    #[command(flatten)]
    recognition: annotate::Options,
    #[command(flatten)]
    reading: input::Options,
}

/// One document's output.
enum Annotated {
    Record(String),
    Rows(Vec<[Cell; COLUMNS.len()]>),
}

pub(super) fn run(args: Args) -> Result<()> {
    let mut documents = input::documents(&args.inputs, &args.reading)?;
    let library = library::load(&args.sources)?.into();
    let annotator = Annotator::new(library, &args.recognition, args.preset == Some(Preset::Paper))?;
    let workers: Vec<_> =
        (0..rayon::current_num_threads()).map(|_| Mutex::new(annotator.worker())).collect();
    let annotate = |document: &Document| {
        let worker = &workers[rayon::current_thread_index().unwrap_or(0)];
        let text = document.text();
        let mentions = worker.lock().expect("no worker panics").annotate(document, &text)?;
        let library = annotator.library();
        Ok(match args.format {
            None => Annotated::Record(pubtator::record(document, &text, &mentions, library)),
            Some(_) => Annotated::Rows(rows(document, &text, &mentions, library)),
        })
    };

    let bar = progress::bar("annotating", documents.summary().documents as u64);
    let mut out = BufWriter::with_capacity(64 << 10, io::stdout().lock());
    let mut table = Table::new(COLUMNS);
    loop {
        let batch: Vec<_> = documents.by_ref().take(BATCH).collect::<Result<_>>()?;
        if batch.is_empty() {
            break;
        }
        for annotated in batch.par_iter().map(annotate).collect::<Result<Vec<_>>>()? {
            match annotated {
                Annotated::Record(record) => writeln!(out, "{record}")?,
                Annotated::Rows(rows) => rows.into_iter().for_each(|row| table.push(row)),
            }
        }
        bar.inc(batch.len() as u64);
    }
    drop(bar);
    if let Some(format) = args.format {
        table.write(format, &mut out)?;
    }
    out.flush()?;
    eprintln!("{}", documents.summary());
    annotator.finish()
}

fn rows(
    document: &Document,
    text: &str,
    mentions: &[Mention],
    library: &Library,
) -> Vec<[Cell; COLUMNS.len()]> {
    let optional = |text: String| Cell::from(Some(text).filter(|text| !text.is_empty()));
    let rows = pubtator::in_characters(text, mentions).map(|(mention, place)| {
        let names: Vec<_> = mention.concepts.iter().map(|&c| library.concept(c).name()).collect();
        [
            document.id.as_str().into(),
            place.start.into(),
            place.end.into(),
            text[mention.span.clone()].into(),
            pubtator::type_name(library, mention.kind).into(),
            optional(pubtator::ids(library, &mention.concepts)),
            optional(names.join("|")),
            mention.source.name().into(),
            if mention.ambiguous { "yes" } else { "no" }.into(),
            optional(pubtator::ids(library, &mention.inherited)),
        ]
    });
    rows.collect()
}
