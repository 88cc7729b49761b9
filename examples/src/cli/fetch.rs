//! `litmine fetch`.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result};

use crate::fetch::{self, CATALOG, Caller, Fetched, Folder};
use crate::output::{Format, Table};

/// Download vocabularies, truth sets, a PubMed query or all of PubMed
#[derive(clap::Args)]
#[command(after_help = "NCBI_API_KEY, if set, makes queries three times as fast.\n\n\
    Example:\n  litmine fetch --query \"Huntington disease\" --email you@example.org")]
pub(super) struct Args {
    /// What to fetch, from --list: a name, or one of the groups vocabularies, truth and genetics
    #[arg(value_name = "NAME", required_unless_present_any = ["query", "list"])]
    names: Vec<String>,
    /// Fetch the records that this PubMed query finds, and the vocabularies that `build` needs
    #[arg(long)]
    query: Option<String>,
    /// Your address, which NCBI asks for with every query [default: NCBI_EMAIL]
    #[arg(long)]
    email: Option<String>,
    /// The folder to fill or bring up to date
    #[arg(long, value_name = "DIR", default_value = "data")]
    out: PathBuf,
    /// List what can be fetched
    #[arg(long, conflicts_with_all = ["names", "query"])]
    list: bool,
    /// How to print the rows
    #[arg(long, value_enum, default_value_t)]
    format: Format,
    #[command(flatten)]
    options: fetch::Options,
}

pub(super) fn run(mut args: Args) -> Result<()> {
    if args.list {
        let mut table = Table::new(["name", "group", "about", "terms"]);
        for item in &CATALOG {
            table.push([item.name, item.group, item.about, item.terms].map(Into::into));
        }
        return Ok(table.print(args.format)?);
    }
    let variable =
        |name| std::env::var(name).ok().map(|v| v.trim().to_owned()).filter(|v| !v.is_empty());
    let mut search = None;
    if let Some(query) = args.query {
        let email = args.email.or(variable("NCBI_EMAIL"));
        let email = email.context(
            "NCBI asks for an e-mail address with every query: give --email, or set NCBI_EMAIL",
        )?;
        search = Some((query, Caller { email, api_key: variable("NCBI_API_KEY") }));
    }
    if search.is_some() || args.names.iter().any(|name| name.eq_ignore_ascii_case("pubmed")) {
        args.names.extend(["hgnc".into(), "mondo".into()]);
    }
    let items = fetch::select(&args.names)?;
    let mut folder = Folder::open(&args.out, args.options)?;
    let mut results: Vec<(&str, Fetched)> = Vec::new();
    if let Some((query, caller)) = search {
        results.push(("query", folder.search(&query, &caller)?));
    }
    for item in items {
        let resume =
            || format!("cannot fetch {} (the same command carries on from here)", item.name);
        results.push((item.name, folder.fetch(item).with_context(resume)?));
    }

    let mut table = Table::new(["name", "path", "downloaded", "kept"]);
    for (name, fetched) in &results {
        let path = fetched.path.display().to_string();
        table.push([(*name).into(), path.into(), fetched.downloaded.into(), fetched.kept.into()]);
        fetched.notes.iter().for_each(|note| eprintln!("{name}: {note}"));
    }
    table.print(args.format)?;
    let path =
        |wanted| results.iter().find(|(name, _)| *name == wanted).map(|(_, f)| quoted(&f.path));
    if let (Some(text), Some(genes), Some(diseases)) =
        (path("pubmed").or(path("query")), path("hgnc"), path("mondo"))
    {
        eprintln!("\nRecords are courtesy of the U.S. National Library of Medicine. Next:");
        eprintln!("  litmine build {text} --genes {genes} --diseases {diseases} --out project");
    }
    Ok(())
}

/// A path as one word of a shell command.
fn quoted(path: &Path) -> String {
    let path = path.to_string_lossy();
    shlex::try_quote(&path).map_or_else(|_| path.to_string(), Into::into)
}
