//! Makes a larger corpus from a real one: `enlarge INPUT OUT COPIES`.
//!
//! Each copy has fresh PMIDs, cites within itself, and respells a third of the rare words in its
//! own way, so the vocabulary keeps growing. `OUT/update.jsonl.zst` is a further 1% of documents,
//! all of the newest year; the rest go to `OUT/corpus`.

use std::fs::{self, File};
use std::io::{BufWriter, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail};
use litmine::input;
use rayon::prelude::*;
use textproc::{DatePolicy, Document, Vocabulary};

/// More than any real PMID.
const STRIDE: u32 = 50_000_000;
const RARE: u64 = 20;

fn main() -> Result<()> {
    let args: Vec<String> = std::env::args().skip(1).collect();
    let [source, out, copies] = &args[..] else { bail!("usage: enlarge INPUT OUT COPIES") };
    let (out, copies) = (PathBuf::from(out), copies.parse::<u32>()?);
    let documents: Vec<Document> =
        input::documents(&[source.into()], &input::Options::default())?.collect::<Result<_>>()?;
    let mut words = Vocabulary::default();
    for text in documents.iter().map(|document| &document.abstract_text) {
        text.split(' ').for_each(|word| _ = words.add(word));
    }

    fs::create_dir_all(out.join("corpus"))?;
    (0..copies).into_par_iter().try_for_each(|copy| {
        documents.chunks(30_000).enumerate().try_for_each(|(part, documents)| {
            let path = out.join(format!("corpus/{copy:02}-{part:02}.jsonl.zst"));
            write(&path, documents.iter(), copy, None, &words)
        })
    })?;
    let newest = documents.iter().filter_map(|it| it.year(DatePolicy::Earliest)).max();
    let update = documents.iter().rev().take(documents.len() * copies as usize / 100);
    write(&out.join("update.jsonl.zst"), update, copies, newest, &words)
}

fn write<'a>(
    path: &Path,
    documents: impl Iterator<Item = &'a Document>,
    copy: u32,
    year: Option<u16>,
    words: &Vocabulary,
) -> Result<()> {
    let letter = |n: u32| char::from(b'a' + (n % 26) as u8);
    let ending = format!("{}{}", letter(copy / 26), letter(copy));
    let is_respelt = |word: &str| {
        let rare = words.id(word).filter(|&id| words.counts()[id as usize] <= RARE);
        copy > 0
            && rare.is_some_and(|id| (id + copy).is_multiple_of(3))
            && word.ends_with(|last: char| last.is_ascii_lowercase())
    };
    let mut out = BufWriter::new(zstd::Encoder::new(File::create(path)?, 1)?);
    for document in documents {
        let mut text = String::new();
        for word in document.abstract_text.split(' ') {
            text.extend([word, if is_respelt(word) { &ending } else { "" }, " "]);
        }
        let shift = |pmid: &u32| pmid + copy * STRIDE;
        let record = serde_json::json!({
            "pmid": shift(&document.pmid().context("a document has no PMID")?),
            "year": year.or(document.year(DatePolicy::Earliest)),
            "title": document.title,
            "abstract": text.trim_end(),
            "authors": document.authors,
            "references": document.references.iter().map(shift).collect::<Vec<_>>(),
        });
        writeln!(out, "{record}")?;
    }
    out.into_inner().map_err(|error| error.into_error())?.finish()?;
    Ok(())
}
