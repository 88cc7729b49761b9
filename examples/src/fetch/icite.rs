//! The newest snapshot of the NIH Open Citation Collection, whose address changes each month.

use anyhow::{Context, Result};
use serde::Deserialize;
use serde::de::DeserializeOwned;

use super::download::find_md5;
use super::{Fetched, Folder};

const API: &str = "https://api.figshare.com/v2";

#[derive(Deserialize)]
struct Snapshot {
    id: u64,
    published_date: Option<String>,
}

#[derive(Deserialize)]
struct Details {
    files: Vec<File>,
}

#[derive(Deserialize)]
struct File {
    name: String,
    download_url: String,
    supplied_md5: Option<String>,
}

pub(super) fn fetch(folder: &mut Folder) -> Result<Fetched> {
    let snapshots: Vec<Snapshot> = get(folder, "collections/4586573/articles?page_size=1000")?;
    let newest = snapshots.iter().max_by_key(|snapshot| (&snapshot.published_date, snapshot.id));
    let id = newest.context("figshare lists no iCite snapshot")?.id;
    let Details { files } = get(folder, &format!("articles/{id}"))?;
    let file = ["open_citation_collection.zip", "open_citation_collection.csv"]
        .iter()
        .find_map(|name| files.iter().find(|file| file.name == *name))
        .with_context(|| format!("iCite snapshot {id} has no open_citation_collection file"))?;
    let name = format!("citations/{}", file.name);
    let mut fetched = Fetched::new(folder.path.join(&name));
    let md5 = file.supplied_md5.as_deref().and_then(find_md5);
    fetched.count(folder.download(&file.download_url, &name, md5.as_deref())?);
    Ok(fetched)
}

fn get<T: DeserializeOwned>(folder: &Folder, path: &str) -> Result<T> {
    let url = format!("{API}/{path}");
    serde_json::from_str(&folder.get(&url)?).with_context(|| format!("{url}: unexpected reply"))
}
