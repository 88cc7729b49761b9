//! Asking EBI's Ontology Lookup Service and HGNC about names that nothing offline explains.

use std::collections::HashMap;
use std::fs::{self, File};
use std::io::Write;
use std::path::{Path, PathBuf};
use std::sync::Mutex;
use std::time::Duration;

use anyhow::{Context, Result};
use ner_dict::{Kind, Library, folded};
use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::http::{Client, encode};

/// HGNC allows ten requests a second, and OLS states no limit.
const INTERVAL: Duration = Duration::from_millis(150);

/// One line of the cache.
#[derive(Serialize, Deserialize)]
struct Answer {
    service: String,
    name: String,
    ids: Vec<String>,
}

struct Cache {
    answers: HashMap<(String, String), Vec<String>>,
    file: File,
}

/// The two services, behind a cache that outlives the run.
pub(super) struct Online {
    client: Client,
    ols: String,
    hgnc: String,
    cache: Mutex<Cache>,
}

fn default_cache() -> Result<PathBuf> {
    let folder = std::env::var_os("XDG_CACHE_HOME").map(PathBuf::from);
    let folder = folder.or_else(|| Some(std::env::home_dir()?.join(".cache")));
    Ok(folder
        .context("there is no home folder; give --resolver-cache")?
        .join("litmine/resolver.jsonl"))
}

fn open_cache(path: &Path) -> Result<Cache> {
    fs::create_dir_all(path.parent().unwrap_or(path))?;
    let file = File::options().read(true).append(true).create(true).open(path)?;
    let answers = serde_json::Deserializer::from_reader(std::io::BufReader::new(&file)).into_iter();
    let answers =
        answers.map(|answer| answer.map(|Answer { service, name, ids }| ((service, name), ids)));
    Ok(Cache { answers: answers.collect::<Result<_, _>>()?, file })
}

impl Online {
    pub(super) fn new(options: &super::Options) -> Result<Self> {
        let path = options.resolver_cache.clone().map_or_else(default_cache, Ok)?;
        let cache = open_cache(&path)
            .with_context(|| format!("cannot use {} as the resolver's cache", path.display()))?;
        let url = |given: &Option<String>, usual| {
            given.as_deref().unwrap_or(usual).trim_end_matches('/').to_owned()
        };
        Ok(Self {
            client: Client::new(INTERVAL),
            ols: url(&options.ols_url, "https://www.ebi.ac.uk/ols4"),
            hgnc: url(&options.hgnc_url, "https://rest.genenames.org"),
            cache: Mutex::new(cache),
        })
    }

    /// The one concept of the library that the service knows by exactly this name.
    pub(super) fn resolve(&self, library: &Library, kind: Kind, name: &str) -> Result<Option<u32>> {
        let service = if kind == Kind::Gene { &self.hgnc } else { &self.ols };
        let key = (service.clone(), name.to_owned());
        // Held throughout, so that two threads never ask the same question.
        let mut cache = self.cache.lock().expect("no resolver panics");
        if !cache.answers.contains_key(&key) {
            let ids = if kind == Kind::Gene { self.genes(name) } else { self.diseases(name) };
            let ids = ids.with_context(|| format!("cannot look a name up at {service}"))?;
            let answer = Answer { service: key.0.clone(), name: key.1.clone(), ids };
            let line = serde_json::to_string(&answer)? + "\n";
            cache.file.write_all(line.as_bytes()).context("cannot write the resolver's cache")?;
            cache.answers.insert(key.clone(), answer.ids);
        }
        Ok(match &cache.answers[&key][..] {
            [id] => library.resolve(kind, id).one(),
            _ => None,
        })
    }

    fn diseases(&self, name: &str) -> Result<Vec<String>> {
        let url = format!(
            "{}/api/search?q={}&ontology=mondo&type=class&exact=true&queryFields=label,synonym\
             &fieldList=obo_id,label,synonym&rows=50",
            self.ols,
            encode(&words(name))
        );
        let mut ids = self.ids(&url, name, "obo_id", &["label", "synonym"])?;
        ids.retain(|id| id.starts_with("MONDO:"));
        Ok(ids)
    }

    fn genes(&self, name: &str) -> Result<Vec<String>> {
        let symbol =
            !name.contains(' ') && name.contains(|c: char| c.is_uppercase() || c.is_numeric());
        let fields = if symbol {
            &["symbol", "alias_symbol", "prev_symbol"][..]
        } else {
            &["name", "alias_name"]
        };
        for field in fields {
            let url = format!("{}/fetch/{field}/{}", self.hgnc, encode(&words(name)));
            let ids = self.ids(&url, name, "hgnc_id", &[field])?;
            if !ids.is_empty() {
                return Ok(ids);
            }
        }
        Ok(Vec::new())
    }

    /// The ids of the records at `url` that hold `name`. Both services also return near misses.
    fn ids(&self, url: &str, name: &str, id: &str, fields: &[&str]) -> Result<Vec<String>> {
        let reply = self.client.get(url, &[("Accept", "application/json")])?;
        let reply: Value = serde_json::from_slice(&reply).context("the reply is not JSON")?;
        let records =
            reply["response"]["docs"].as_array().context("the reply has no response.docs")?;
        let key = folded(name);
        let holds_name = |record: &&Value| {
            let values = fields.iter().map(|field| &record[field]);
            let mut names = values.flat_map(|value| {
                value.as_array().map_or(std::slice::from_ref(value), Vec::as_slice)
            });
            names.any(|name| name.as_str().is_some_and(|name| folded(name) == key))
        };
        let ids = records.iter().filter(holds_name).filter_map(|record| record[id].as_str());
        let mut ids: Vec<_> = ids.map(str::to_owned).collect();
        ids.sort_unstable();
        ids.dedup();
        Ok(ids)
    }
}

/// A name without the marks and operators that the services would read as query syntax.
fn words(name: &str) -> String {
    let words = name.split(|c: char| !c.is_alphanumeric() && c != '-' && c != '\'');
    let words = words.map(|word| word.trim_matches('-')).filter(|word| !word.is_empty());
    let plain = |word: &str| {
        if matches!(word, "AND" | "OR" | "NOT") { word.to_lowercase() } else { word.to_owned() }
    };
    words.map(plain).collect::<Vec<_>>().join(" ")
}
