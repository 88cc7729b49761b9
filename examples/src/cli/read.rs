//! `litmine read`.

use std::io::{self, BufWriter, Write};
use std::path::PathBuf;

use anyhow::Result;
use serde::Serialize;
use textproc::{DatePolicy, Document, Section};

use crate::input::{Options, Spool};

/// Print the documents of any supported files as JSON Lines, after revisions and deletions
#[derive(clap::Args)]
#[command(after_help = "Example:\n  litmine read baseline/ updatefiles/ > pubmed.jsonl")]
pub(super) struct Args {
    /// Files or folders, oldest first; `-` is standard input
    #[arg(required = true, value_name = "INPUT")]
    inputs: Vec<PathBuf>,
    #[command(flatten)]
    options: Options,
}

/// One line of output. Reading it again gives the same document, less any annotations.
#[derive(Serialize)]
struct Line<'a> {
    #[serde(skip_serializing_if = "Option::is_none")]
    pmid: Option<u32>,
    #[serde(skip_serializing_if = "Option::is_none")]
    id: Option<&'a str>,
    year: Option<u16>,
    title: &'a str,
    r#abstract: &'a str,
    authors: &'a [String],
    references: &'a [u32],
    journal: &'a str,
    #[serde(skip_serializing_if = "Option::is_none")]
    issue_date: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    online_date: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    version: Option<u32>,
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    retracted: bool,
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    retraction_notice: bool,
    #[serde(skip_serializing_if = "<[_]>::is_empty")]
    sections: &'a [Section],
}

impl<'a> From<&'a Document> for Line<'a> {
    fn from(document: &'a Document) -> Self {
        Self {
            pmid: document.pmid(),
            id: document.pmid().is_none().then_some(&document.id),
            year: document.year(DatePolicy::default()),
            title: &document.title,
            r#abstract: &document.abstract_text,
            authors: &document.authors,
            references: &document.references,
            journal: &document.journal,
            issue_date: document.issue_date.map(|date| date.to_string()),
            online_date: document.online_date.map(|date| date.to_string()),
            version: Some(document.version).filter(|&version| version != 1),
            retracted: document.retracted,
            retraction_notice: document.retraction_notice,
            sections: &document.sections,
        }
    }
}

pub(super) fn run(args: Args) -> Result<()> {
    let mut spool = Spool::fill(&args.inputs, &args.options, |document, out| {
        serde_json::to_writer(out, &Line::from(document))
    })?;
    let mut out = BufWriter::with_capacity(64 << 10, io::stdout().lock());
    while let Some(line) = spool.next_line()? {
        out.write_all(line)?;
    }
    out.flush()?;
    eprintln!("{}", spool.summary());
    Ok(())
}
