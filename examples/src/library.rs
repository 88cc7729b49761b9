//! From the vocabulary files that a user names to one library of concepts.

use std::io::BufRead;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, anyhow, bail, ensure};
use ner_dict::{Format, Kind, Library, Table, Vocabulary};
use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use crate::input::{self, Peeked};
use crate::output::one_line;

/// Warnings shown for each file; the rest are counted.
const SHOWN_WARNINGS: usize = 30;

/// The files that make a library.
#[derive(Clone, Debug, Default, PartialEq, clap::Args, Serialize, Deserialize)]
#[command(next_help_heading = "Vocabularies", about = None, long_about = None)]
pub struct Sources {
    /// Genes: HGNC, NCBI gene_info, UniProt, or a table of id, name, synonyms (may repeat)
    #[arg(long, value_name = "FILE", required = true)]
    pub genes: Vec<PathBuf>,
    /// Diseases: OBO, CTD MEDIC, UMLS, MedDRA, SSSOM, or a table (may repeat)
    #[arg(long, value_name = "FILE", required = true)]
    pub diseases: Vec<PathBuf>,
    /// A further kind of concept, such as phenotypes=hp.obo (may repeat)
    #[arg(long = "collection", value_name = "NAME=FILE", value_parser = collection)]
    pub collections: Vec<(String, PathBuf)>,
    /// Names that are never a mention, one a line
    #[arg(long, value_name = "FILE")]
    pub block: Vec<PathBuf>,
    /// Short or doubtful names that are to be trusted, one a line
    #[arg(long, value_name = "FILE")]
    pub allow: Vec<PathBuf>,
}

fn collection(value: &str) -> Result<(String, PathBuf)> {
    let (name, file) = value.split_once('=').context("write it as NAME=FILE")?;
    let plain = |c: char| c.is_alphanumeric() || c == '_' || c == '-';
    ensure!(!name.is_empty() && name.chars().all(plain), "NAME takes letters, digits, - and _");
    let reserved = ["gene", "genes", "disease", "diseases"].contains(&&*name.to_lowercase());
    ensure!(!reserved, "use --genes or --diseases for those");
    Ok((name.to_owned(), file.into()))
}

impl Sources {
    /// One file of genes and one of diseases.
    pub fn new(genes: impl Into<PathBuf>, diseases: impl Into<PathBuf>) -> Self {
        Self { genes: vec![genes.into()], diseases: vec![diseases.into()], ..Self::default() }
    }

    /// Every file that the library depends on, with folders expanded.
    pub fn files(&self) -> Result<Vec<PathBuf>> {
        let collections = self.collections.iter().map(|collection| &collection.1);
        let lists = [&self.genes, &self.diseases, &self.block, &self.allow].into_iter().flatten();
        input::files(&lists.chain(collections).cloned().collect::<Vec<_>>())
    }
}

/// Reads and merges the vocabularies, and says on standard error what it left out of each.
pub fn load(sources: &Sources) -> Result<Library> {
    let mut builder =
        Library::builder().block(names(&sources.block)?).allow(names(&sources.allow)?);
    let mut files = Vec::new();
    for (kind, paths) in [(Kind::Gene, &sources.genes), (Kind::Disease, &sources.diseases)] {
        files.extend(input::files(paths)?.into_iter().map(|file| (kind, file)));
    }
    for (name, path) in &sources.collections {
        let kind = builder.collection(name)?;
        files
            .extend(input::files(std::slice::from_ref(path))?.into_iter().map(|file| (kind, file)));
    }
    let read: Vec<_> = files.par_iter().map(|(kind, path)| vocabulary(*kind, path)).collect();
    for ((_, path), vocabulary) in files.iter().zip(read) {
        let vocabulary = vocabulary?;
        report(path, &vocabulary);
        let of_another_kind = vocabulary.skipped().contains_key("of another kind");
        ensure!(!vocabulary.is_empty() || of_another_kind, "{}: no usable entries", path.display());
        builder = builder.vocabulary(vocabulary);
    }
    Ok(builder.build()?)
}

/// Reads one file of any supported format, which is recognised from its content.
pub fn vocabulary(kind: Kind, path: &Path) -> Result<Vocabulary> {
    let file = Peeked::open(path)?;
    let vocabulary = match Format::detect(&String::from_utf8_lossy(file.head())) {
        Some(format) => Vocabulary::read(format, kind, file.into_reader()).map_err(at(path))?,
        None => table(kind, path, file)?,
    };
    match (kind, vocabulary.evident_kind()) {
        (Kind::Gene, Some(Kind::Disease)) => {
            bail!("{}: this holds diseases, not genes", path.display())
        }
        (Kind::Disease, Some(Kind::Gene)) => {
            bail!("{}: this holds genes, not diseases", path.display())
        }
        _ => Ok(vocabulary),
    }
}

fn table(kind: Kind, path: &Path, file: Peeked<'_>) -> Result<Vocabulary> {
    let headers: Vec<_> = Table::headers().collect();
    let headers: Vec<Vec<&[&str]>> =
        headers.iter().map(|columns| columns.iter().map(Vec::as_slice).collect()).collect();
    let own = headers.len() - 1;
    let mut rows = match headers.iter().position(|wanted| file.has_columns(wanted)) {
        Some(layout) if layout < own => file.table(&headers[layout])?.with_stray_quotes(),
        None if is_plain_list(file.head()) => file.bare_table(b'\t', &["name"]),
        _ => file.table(&headers[own]).map_err(|cause| {
            anyhow!(
                "{cause}; nor is it HGNC, gene_info, UniProt, OBO, MEDIC, UMLS, MedDRA or SSSOM"
            )
        })?,
    };
    let mut table = Table::new(kind, rows.header().iter().map(String::as_str))
        .with_context(|| format!("{}: the header is of no known layout", path.display()))?;
    while let Some(row) = rows.next_row()? {
        table.row(row.line(), &row.cells().collect::<Vec<_>>()).map_err(at(path))?;
    }
    Ok(table.finish())
}

/// Whether a file with no header is one name a line, and not prose, markup or a table.
fn is_plain_list(head: &[u8]) -> bool {
    let head = String::from_utf8_lossy(head);
    let lines: Vec<_> = head.lines().map(str::trim).filter(|line| !line.is_empty()).collect();
    let is_name = |line: &&str| {
        line.len() < 200 && !line.replace(", ", "").contains(['\t', ',', ';', '|', '<', '{', '"'])
    };
    !lines.is_empty() && lines.iter().all(is_name)
}

/// Puts the file's name before an error's line.
fn at(path: &Path) -> impl Fn(ner_dict::Error) -> anyhow::Error {
    move |error| match error {
        ner_dict::Error::Malformed { line, cause } => anyhow!("{}:{line}: {cause}", path.display()),
        ner_dict::Error::Read { line, cause } => anyhow!("{}:{line}: {cause}", path.display()),
        other => anyhow!("{}: {other}", path.display()),
    }
}

fn report(path: &Path, vocabulary: &Vocabulary) {
    let (file, warnings) = (path.display(), vocabulary.warnings());
    for (line, cause) in warnings.iter().take(SHOWN_WARNINGS) {
        eprintln!("warning: {file}:{line}: {}; left out", one_line(cause));
    }
    let mut left: Vec<_> =
        vocabulary.skipped().iter().map(|(why, n)| format!("{n} {why}")).collect();
    if !warnings.is_empty() {
        left.push(format!("{} with warnings", warnings.len()));
    }
    if !left.is_empty() {
        eprintln!("{file}: {} entries; left out: {}", vocabulary.len(), left.join(", "));
    }
}

/// The lines of block or allow lists, less blank ones and `#` comments.
fn names(paths: &[PathBuf]) -> Result<Vec<String>> {
    let mut names = Vec::new();
    for path in input::files(paths)? {
        for (number, line) in (1..).zip(input::open(&path)?.lines()) {
            let line = line.with_context(|| format!("{}:{number}", path.display()))?;
            names.extend(
                Some(line).filter(|line| !line.trim().is_empty() && !line.starts_with('#')),
            );
        }
    }
    Ok(names)
}
