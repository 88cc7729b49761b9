//! The front page: what the project holds and how it was made.

use anyhow::Result;
use askama::Template;
use axum::response::Response;
use serde_json::Value;

use super::controls::{self, Choice};
use super::{Fact, Link, html};
use crate::explorer::call::Call;
use crate::explorer::figures::Timeline;
use crate::explorer::glossary::{NONE, count};
use crate::explorer::params::Params;
use crate::project::manifest::{Corpus, Tally};
use crate::query::Census;

#[derive(Template)]
#[template(path = "overview.html")]
struct Page<'a> {
    name: String,
    built_by: &'a str,
    staleness: Option<String>,
    corpora: Vec<Choice>,
    tiles: Vec<Fact>,
    timeline: Option<Timeline>,
    commonest: [(&'static str, Vec<Link>); 2],
    sources: &'a [Corpus],
    tally: Vec<Fact>,
    settings: Vec<Fact>,
    /// Each one's name and URL.
    reports: Vec<(String, String)>,
}

pub(crate) fn overview(call: &Call) -> Result<Response> {
    let (project, view) = (&call.snapshot.project, call.view()?);
    let (overview, tally) = (view.overview()?, &view.files().tally);
    let span = overview.years.first().zip(overview.years.last());
    let years = span.map_or(NONE.to_owned(), |(a, b)| format!("{}–{}", a.year, b.year));
    let commonest = |census: &Census, kind| {
        let links = census.commonest.iter().map(|it| Link {
            detail: count(it.documents),
            ..Link::to(&it.concept, kind, &call.params)
        });
        links.collect()
    };
    let mentions = |number| format!("in {} mentions", count(number));
    let mut settings = Vec::new();
    flatten("", &project.manifest().settings, &mut settings);
    let reports = call.snapshot.reports().into_iter().map(|file| {
        (file.trim_end_matches(".html").to_owned(), Params::default().at(&["reports", &file]))
    });
    let folder = std::path::absolute(project.folder())?;
    html(&Page {
        name: folder.file_name().unwrap_or_default().to_string_lossy().into_owned(),
        built_by: &project.manifest().built_by,
        staleness: view.files().overall.staleness(),
        corpora: controls::corpora(call),
        tiles: vec![
            Fact::new(
                "Documents",
                count(overview.documents),
                format!("{} tokens", count(tally.tokens)),
            ),
            Fact::new("Years", years, format!("{} with an embedding", view.yearly().len())),
            Fact::new(
                "Genes",
                count(overview.genes.mentioned as u64),
                mentions(tally.gene_mentions),
            ),
            Fact::new(
                "Diseases",
                count(overview.diseases.mentioned as u64),
                mentions(tally.disease_mentions),
            ),
        ],
        timeline: span.map(|_| Timeline::of_corpus(&overview.years)),
        commonest: [
            ("Most discussed diseases", commonest(&overview.diseases, "disease")),
            ("Most discussed genes", commonest(&overview.genes, "gene")),
        ],
        sources: &project.manifest().corpora,
        tally: fates(tally),
        settings,
        reports: reports.collect(),
    })
}

/// What became of the records that were read.
fn fates(tally: &Tally) -> Vec<Fact> {
    let fates = [
        ("Documents read", tally.read),
        ("Counted, with a year", tally.dated),
        ("Counted, without a year", tally.undated),
        ("Replaced by a later copy", tally.revised),
        ("Deleted", tally.deleted),
        ("Also in another corpus", tally.shared),
        ("Retracted", tally.retracted),
        ("Published after the last year", tally.later),
        ("Bad records passed over", tally.skipped),
    ];
    fates
        .into_iter()
        .filter(|it| it.1 > 0)
        .map(|(name, it)| Fact::new(name, count(it), ""))
        .collect()
}

/// A line for each setting that has a value.
fn flatten(name: &str, value: &Value, lines: &mut Vec<Fact>) {
    match value {
        Value::Null => {}
        Value::Object(fields) => {
            fields.iter().for_each(|(key, it)| flatten(&format!("{name} {key}"), it, lines));
        }
        Value::Array(items) => items.iter().for_each(|it| flatten(name, it, lines)),
        Value::String(text) => lines.push(Fact::new(name.replace('_', " "), text, "")),
        other => lines.push(Fact::new(name.replace('_', " "), other, "")),
    }
}
