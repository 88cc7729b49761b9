//! `litmine.json`: which stored files make up the project. Replacing it completes a build.

use std::collections::BTreeSet;
use std::fs;
use std::io::Write;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use serde::{Deserialize, Serialize};
use serde_json::value::RawValue;
use temporal_slices::Slicing;

use crate::input;
use crate::store::container::damaged;
use crate::store::{self, FORMAT_VERSION, Key, Name, Store};

const FILE: &str = "litmine.json";

/// What a project was built from, and where its parts are.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Manifest {
    /// The version of the program that built it.
    pub built_by: String,
    /// Every option of that build, for the record.
    pub settings: serde_json::Value,
    /// Whether it was built with `--preset paper`.
    pub paper: bool,
    /// How far back each year's embedding reaches.
    pub slicing: Slicing,
    /// The genes, diseases and collections.
    pub library: Name,
    /// The inputs, by corpus.
    pub corpora: Vec<Corpus>,
    /// The scores of all corpora together, then of each alone if there are several.
    pub views: Vec<ViewFiles>,
    /// Every stored file that is in use.
    pub files: BTreeSet<Name>,
}

/// A named list of input files.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Corpus {
    /// Its name.
    pub name: String,
    /// How its files are read.
    pub options: input::Options,
    /// Its files, in the order in which revisions apply.
    pub sources: Vec<Source>,
}

/// An input file.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Source {
    /// Where it was.
    pub path: PathBuf,
    /// The hash of its content.
    pub content: Key,
}

/// The stored files that answer queries about one corpus, or about all of them.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct ViewFiles {
    /// The corpus; none for all of them together.
    pub corpus: Option<String>,
    /// What became of the records.
    pub tally: Tally,
    /// The yearly counts.
    pub graph: Name,
    /// The documents, pairs and evidence sentences.
    pub database: Name,
    /// The articles behind each pair, and their PageRank.
    pub support: Name,
    /// The phrases.
    pub phrases: Name,
    /// Each concept's neighbours and context, for the combined score.
    pub profiles: Name,
    /// The embedding of all years.
    pub overall: Slice,
    /// The yearly embeddings, by rising year.
    pub years: Vec<(u16, Slice)>,
}

/// Some text and its embedding.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Slice {
    /// The size of the text.
    pub tokens: u64,
    /// The embedding; none if the text is too small to support one.
    pub embedding: Option<Name>,
    /// The size of the earlier text that the embedding comes from, if its retraining was put off.
    pub stale_tokens: Option<u64>,
}

impl Slice {
    /// How stale the embedding is, if it is.
    pub fn staleness(&self) -> Option<String> {
        let (then, now) = (self.stale_tokens?, self.tokens);
        let change = (now as f64 / then as f64 - 1.0) * 100.0;
        Some(format!(
            "the all-years embedding is stale: it was trained on {then} tokens and the corpus now \
             has {now} ({change:+.1}%); build without --defer-embedding to retrain it"
        ))
    }
}

/// What became of the records of a build. The first seven counts after `read` add up to it.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Tally {
    /// Documents read.
    pub read: u64,
    /// Documents that count and have a year.
    pub dated: u64,
    /// Documents that count towards all years, and towards no single year.
    pub undated: u64,
    /// Copies that lost to a later or fuller copy.
    pub revised: u64,
    /// Documents that a deletion removed.
    pub deleted: u64,
    /// Documents that an earlier corpus also holds.
    pub shared: u64,
    /// Retracted articles and retraction notices, which give no evidence.
    pub retracted: u64,
    /// Documents left out by `--until`.
    pub later: u64,
    /// Bad records passed over under `--skip-bad-records`.
    pub skipped: u64,
    /// The tokens of the documents that count.
    pub tokens: u64,
    /// Their gene mentions.
    pub gene_mentions: u64,
    /// Their disease mentions.
    pub disease_mentions: u64,
    /// Their mentions that were tied to no single concept, and count as plain words.
    pub unlinked_mentions: u64,
    /// Their candidate pairs that were in list-like sentences, and were not classified.
    pub listed_pairs: u64,
}

#[derive(Serialize, Deserialize)]
struct Envelope<'a> {
    format: u32,
    checksum: Key,
    #[serde(borrow)]
    project: &'a RawValue,
}

impl Manifest {
    /// The manifest's path in a project folder.
    pub fn path(folder: &Path) -> PathBuf {
        folder.join(FILE)
    }

    /// Reads and checks a project's manifest.
    pub fn read(folder: &Path) -> Result<Self> {
        let path = Self::path(folder);
        ensure!(
            path.exists(),
            "{} is not a litmine project: it has no {FILE}; make one with `litmine build` or \
             `litmine demo`",
            folder.display()
        );
        let bytes = fs::read(&path).with_context(|| format!("cannot read {}", path.display()))?;
        let broken = |error: serde_json::Error| damaged(&path, &error.to_string());
        let envelope: Envelope = serde_json::from_slice(&bytes).map_err(broken)?;
        ensure!(
            envelope.checksum == Key::of(&(envelope.format, envelope.project.get()))?,
            damaged(&path, "wrong checksum")
        );
        store::check_version(&path, envelope.format)?;
        serde_json::from_str(envelope.project.get()).map_err(broken)
    }

    /// Replaces a project's manifest in one step.
    pub fn write(&self, store: &Store) -> Result<()> {
        let path = Self::path(store.project());
        let project = RawValue::from_string(serde_json::to_string_pretty(self)?)?;
        let checksum = Key::of(&(FORMAT_VERSION, project.get()))?;
        let envelope = Envelope { format: FORMAT_VERSION, checksum, project: &project };
        let mut file = store.temporary()?;
        file.write_all(&serde_json::to_vec(&envelope)?)
            .and_then(|()| store::publish(file, &path))
            .with_context(|| format!("cannot write {}", path.display()))
    }
}
