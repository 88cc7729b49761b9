//! NCBI's E-utilities: searching PubMed past the cap on results, and fetching records.

use std::collections::BTreeSet;
use std::time::Duration;

use anyhow::{Result, bail, ensure};
use serde_json::Value;
use textproc::read::{Format, Reader};

use super::Options;
use crate::http::{self, Client, Failure};

pub(super) const BASE: &str = "https://eutils.ncbi.nlm.nih.gov/entrez/eutils";
/// The most ids that one search returns, with or without the history server.
const CAP: usize = 9_999;
/// About three times the highest PMID so far.
const LAST_PMID: u32 = 1 << 27;

/// Who is calling. It has no `Debug`, so that the key cannot be logged by accident.
pub struct Caller {
    /// The address to which NCBI writes before it blocks a caller.
    pub email: String,
    /// An API key, which raises the limit from 3 to 10 requests a second.
    pub api_key: Option<String>,
}

pub(super) struct Eutils<'a> {
    client: Client,
    options: Options,
    caller: &'a Caller,
}

struct Hits {
    count: usize,
    ids: Vec<u32>,
    /// Words of the query that PubMed does not know, and so ignored.
    unknown: Vec<String>,
}

impl<'a> Eutils<'a> {
    pub(super) fn new(options: &Options, caller: &'a Caller) -> Self {
        let interval = Duration::from_millis(if caller.api_key.is_some() { 110 } else { 370 });
        Self {
            client: Client::new(interval).first_wait(options.retry_wait),
            options: options.clone(),
            caller,
        }
    }

    /// Posts a form, which keeps the key out of URLs. A reply that `parse` refuses is asked for
    /// again, since the service reports its own failures with status 200.
    fn call<T>(
        &self,
        tool: &str,
        fields: &[(&str, &str)],
        parse: impl Fn(Vec<u8>) -> Result<T, String>,
    ) -> Result<T> {
        let url = self.options.url(&format!("{BASE}/{tool}.fcgi"));
        let key = self.caller.api_key.as_deref();
        let mut form = vec![("db", "pubmed"), ("tool", "litmine"), ("email", &self.caller.email)];
        form.extend(key.map(|key| ("api_key", key)).iter().chain(fields));
        self.client.retry(&url, || {
            let response = self.client.send_form(&url, &form)?;
            // Some are timeouts behind the service.
            if response.status() == 400 {
                return Err(Failure::transient(format!(
                    "HTTP 400{}",
                    if key.is_some() { "; is NCBI_API_KEY right?" } else { "" }
                )));
            }
            let redacted =
                |cause: String| key.map_or(cause.clone(), |key| cause.replace(key, "[key]"));
            parse(http::body(response)?).map_err(|cause| Failure::transient(redacted(cause)))
        })
    }

    fn search_once(&self, term: &str) -> Result<Hits> {
        self.call(
            "esearch",
            &[("term", term), ("retmode", "json"), ("retmax", &CAP.to_string())],
            |reply| {
                let reply: Value =
                    serde_json::from_slice(&reply).map_err(|_| "the reply is not JSON")?;
                let result = &reply["esearchresult"];
                if let Some(error) = result["ERROR"].as_str().or(reply["error"].as_str()) {
                    return Err(format!("the search failed: {error:?}"));
                }
                let texts = |list: &Value| -> Vec<String> {
                    list.as_array()
                        .into_iter()
                        .flatten()
                        .filter_map(|item| Some(item.as_str()?.to_owned()))
                        .collect()
                };
                let count: usize = result["count"]
                    .as_str()
                    .and_then(|n| n.parse().ok())
                    .ok_or("the reply has no count")?;
                let ids: Vec<u32> =
                    texts(&result["idlist"]).iter().flat_map(|id| id.parse()).collect();
                if count <= CAP && ids.len() != count {
                    return Err(format!("the reply lists {} of {count} ids", ids.len()));
                }
                Ok(Hits { count, ids, unknown: texts(&result["errorlist"]["phrasesnotfound"]) })
            },
        )
    }

    /// Every PMID that `query` finds, in order. Ranges of PMIDs are halved until each fits the cap.
    pub(super) fn search(&self, query: &str, notes: &mut Vec<String>) -> Result<Vec<u32>> {
        let all = self.search_once(query)?;
        let unknown = (!all.unknown.is_empty())
            .then(|| format!("PubMed does not know {:?}", all.unknown.join(", ")));
        if all.count == 0 {
            bail!(
                "the query finds nothing{}",
                unknown.map_or(String::new(), |note| format!(": {note}"))
            );
        }
        notes.extend(unknown.map(|note| format!("{note}, and searched without it")));
        let mut ids = BTreeSet::from_iter(all.ids);
        let mut crowded = if all.count > CAP { vec![(1, LAST_PMID)] } else { Vec::new() };
        let bar = crate::progress::bar("searching", all.count as u64);
        while let Some((low, high)) = crowded.pop() {
            let middle = low + (high - low) / 2;
            for (low, high) in [(low, middle), (middle + 1, high)] {
                let hits = self.search_once(&format!("({query}) AND {low}:{high}[UID]"))?;
                ensure!(
                    hits.ids.iter().all(|id| (low..=high).contains(id))
                        && hits.count <= (high - low + 1) as usize,
                    "PubMed ignored a range of ids added to the query; check its brackets and quotes"
                );
                if hits.count > CAP {
                    crowded.push((low, high));
                }
                ids.extend(hits.ids);
                bar.set_position(ids.len() as u64);
            }
        }
        // PubMed changes during a long search, but not by much.
        let account = format!("PubMed counted {} records, and listed {}", all.count, ids.len());
        ensure!(ids.len().abs_diff(all.count) <= all.count / 1000, "{account}; try again");
        notes.extend((ids.len() != all.count).then_some(account));
        Ok(ids.into_iter().collect())
    }

    /// The XML of these records. The service leaves out deleted ones without a word.
    pub(super) fn records(&self, ids: &[u32]) -> Result<Vec<u8>> {
        let list = ids.iter().map(u32::to_string).collect::<Vec<_>>().join(",");
        self.call("efetch", &[("id", &list), ("retmode", "xml")], |reply| {
            pmids(&reply[..]).map(|_| reply)
        })
    }
}

/// The PMIDs in a reply, or why it is not a whole set of records.
pub(super) fn pmids(reply: impl std::io::BufRead + Send) -> Result<BTreeSet<u32>, String> {
    let reader = Reader::new(reply).ok().filter(|reader| reader.format() == Format::Xml);
    // The reader's own message would quote the reply, which can echo the key.
    let damaged = || "the reply is an error or is cut short, and not PubMed XML".to_owned();
    reader
        .ok_or_else(damaged)?
        .documents()
        .map(|read| read.ok().and_then(|d| d.pmid()).ok_or_else(damaged))
        .collect()
}
