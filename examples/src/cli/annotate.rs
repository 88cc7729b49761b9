//! `litmine annotate`.

use std::io::{self, BufWriter, Write};
use std::path::PathBuf;
use std::sync::Mutex;

use anyhow::{Result, ensure};
use ner_dict::{Library, Mention};
use rayon::prelude::*;
use textproc::Document;

use super::Preset;
use crate::annotate::{self, Annotator, pubtator};
use crate::output::{Cell, Format, Table, one_line};
use crate::relations::{self, Extractor, Found};
use crate::{input, library, progress};

/// Documents annotated at a time.
const BATCH: usize = 1024;

const COLUMNS: [&str; 10] =
    ["document", "start", "end", "text", "type", "id", "name", "source", "ambiguous", "inherited"];

#[rustfmt::skip]
const PAIR_COLUMNS: [&str; 9] = [
    "document", "gene", "gene_id", "disease", "disease_id", "finding", "probability", "ambiguous",
    "sentence",
];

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
    /// Add the gene-disease associations; with --format, print a row for each pair in a sentence
    #[arg(long)]
    relations: bool,
    /// Follow DTMiner's rules as published
    #[arg(long)]
    preset: Option<Preset>,
    #[command(flatten)]
    sources: library::Sources,
    #[command(flatten)]
    recognition: annotate::Options,
    #[command(flatten)]
    extraction: relations::Options,
    #[command(flatten)]
    reading: input::Options,
}

/// One document's output.
enum Annotated {
    Record(String),
    Rows(Vec<[Cell; COLUMNS.len()]>),
    Pairs(Vec<[Cell; PAIR_COLUMNS.len()]>),
}

pub(super) fn run(args: Args) -> Result<()> {
    let is_set = args.extraction.max_pairs.is_some() || !args.extraction.files()?.is_empty();
    ensure!(args.relations || !is_set, "the options for relations need --relations");
    let extractor = args.relations.then(|| Extractor::new(&args.extraction)).transpose()?;
    let paper = args.preset == Some(Preset::Paper);
    let mut documents = input::documents(&args.inputs, &args.reading)?;
    let library = library::load(&args.sources)?.into();
    let annotator = Annotator::new(library, &args.recognition, paper)?;
    let worker = |_| Mutex::new((annotator.worker(), extractor.as_ref().map(Extractor::worker)));
    let workers: Vec<_> = (0..rayon::current_num_threads()).map(worker).collect();
    let annotate = |document: &Document| {
        let worker = &workers[rayon::current_thread_index().unwrap_or(0)];
        let (recognizer, extractor) = &mut *worker.lock().expect("no worker panics");
        let text = document.text();
        let mentions = recognizer.annotate(document, &text)?;
        let found = extractor.as_mut().map(|extractor| {
            extractor.extract(&text, &document.sentences(&text).collect::<Vec<_>>(), &mentions)
        });
        let library = annotator.library();
        Ok(match (args.format, found.transpose()?) {
            (None, found) => {
                let mut record = pubtator::record(document, &text, &mentions, library);
                for (gene, disease) in found.unwrap_or_default().associations(paper) {
                    let [gene, disease] =
                        [gene, disease].map(|it| one_line(pubtator::id(library, it)));
                    let id = pubtator::document_id(document);
                    record += &format!("{id}\tAssociation\t{gene}\t{disease}\n");
                }
                Annotated::Record(record)
            }
            (Some(_), None) => Annotated::Rows(rows(document, &text, &mentions, library)),
            (Some(_), Some(found)) => Annotated::Pairs(pairs(document, &text, &found, library)),
        })
    };

    let bar = progress::bar("annotating", documents.summary().documents as u64);
    let mut out = BufWriter::with_capacity(64 << 10, io::stdout().lock());
    let mut table = if args.relations { Table::new(PAIR_COLUMNS) } else { Table::new(COLUMNS) };
    loop {
        let batch: Vec<_> = documents.by_ref().take(BATCH).collect::<Result<_>>()?;
        if batch.is_empty() {
            break;
        }
        for annotated in batch.par_iter().map(annotate).collect::<Result<Vec<_>>>()? {
            match annotated {
                Annotated::Record(record) => writeln!(out, "{record}")?,
                Annotated::Rows(rows) => rows.into_iter().for_each(|row| table.push(row)),
                Annotated::Pairs(rows) => rows.into_iter().for_each(|row| table.push(row)),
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
    if let Some(extractor) = &extractor {
        eprintln!("{}", extractor.summary());
    }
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

fn pairs(
    document: &Document,
    text: &str,
    found: &Found,
    library: &Library,
) -> Vec<[Cell; PAIR_COLUMNS.len()]> {
    let rows = found.candidates.iter().map(|pair| {
        [
            document.id.as_str().into(),
            library.concept(pair.gene).name().into(),
            pubtator::id(library, pair.gene).into(),
            library.concept(pair.disease).name().into(),
            pubtator::id(library, pair.disease).into(),
            pair.finding.name().into(),
            pair.probability.into(),
            if pair.ambiguous { "yes" } else { "no" }.into(),
            text[pair.sentence.clone()].into(),
        ]
    });
    rows.collect()
}
