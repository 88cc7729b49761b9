//! Downloading vocabularies, truth sets, a PubMed query or all of PubMed into one folder.

mod baseline;
mod catalog;
mod download;
mod eutils;
mod icite;
mod log;
mod query;

use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::Result;
pub use catalog::{CATALOG, Item, select};
pub use eutils::Caller;

use crate::http::Client;

/// How to reach the services.
#[derive(Clone, Debug, clap::Args)]
#[group(id = "fetch_options")]
#[command(about = None, long_about = None)]
pub struct Options {
    /// Fetch URLs that start with FROM from TO instead; may repeat, and the first that fits is used
    #[arg(long = "mirror", value_name = "FROM=TO", value_parser = mirror)]
    pub mirrors: Vec<(String, String)>,
    /// The wait before the first retry, which then doubles
    #[arg(long, value_name = "TIME", default_value = "1s", value_parser = humantime::parse_duration)]
    pub retry_wait: Duration,
}

fn mirror(text: &str) -> Result<(String, String), &'static str> {
    let (from, to) = text
        .split_once('=')
        .filter(|(from, to)| from.starts_with("http") && to.starts_with("http"))
        .ok_or("expected two URLs, as FROM=TO")?;
    Ok((from.to_owned(), to.to_owned()))
}

impl Options {
    fn url(&self, url: &str) -> String {
        let mirrored = self
            .mirrors
            .iter()
            .find_map(|(from, to)| Some(format!("{to}{}", url.strip_prefix(from)?)));
        mirrored.unwrap_or_else(|| url.to_owned())
    }
}

/// A folder of downloads, locked against other runs.
pub struct Folder {
    path: PathBuf,
    log: log::Log,
    client: Client,
    options: Options,
}

/// What fetching one item or query gave.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Fetched {
    /// The file or folder to give to other commands.
    pub path: PathBuf,
    /// The number of files downloaded.
    pub downloaded: usize,
    /// The number that were already there and current.
    pub kept: usize,
    /// What the user should know.
    pub notes: Vec<String>,
}

impl Fetched {
    fn new(path: PathBuf) -> Self {
        Self { path, downloaded: 0, kept: 0, notes: Vec::new() }
    }

    fn count(&mut self, downloaded: bool) {
        self.downloaded += usize::from(downloaded);
        self.kept += usize::from(!downloaded);
    }
}

impl Folder {
    /// Opens or makes the folder.
    pub fn open(path: &Path, options: Options) -> Result<Self> {
        let client = Client::new(Duration::ZERO).first_wait(options.retry_wait);
        Ok(Self { path: path.to_owned(), log: log::Log::open(path)?, client, options })
    }

    /// Brings one item of the [`CATALOG`] up to date.
    pub fn fetch(&mut self, item: &Item) -> Result<Fetched> {
        match item.place {
            catalog::Place::PubMed => baseline::fetch(self),
            catalog::Place::Citations => icite::fetch(self),
            catalog::Place::Files { folder, base, files } => {
                let mut fetched = Fetched::new(self.path.join(folder));
                for (remote, name) in files {
                    fetched.count(self.download(
                        &format!("{base}{remote}"),
                        &format!("{folder}/{name}"),
                        None,
                    )?);
                }
                if let [(_, only)] = files {
                    fetched.path.push(only);
                }
                Ok(fetched)
            }
        }
    }

    fn get(&self, url: &str) -> Result<String> {
        Ok(String::from_utf8_lossy(&self.client.get(&self.options.url(url), &[])?).into_owned())
    }
}
