//! The JSON routes, which `assets/openapi.json` describes.

use anyhow::{Result, ensure};
use axum::http::header;
use axum::response::{IntoResponse, Response};
use ner_dict::Kind;
use serde::Serialize;
use serde_json::json;

use super::call::Call;
use super::listing::Listing;
use crate::query::{BadQuery, Named, Network, PairYear, Score, label};

pub(super) fn json(body: &impl Serialize) -> Result<Response> {
    Ok(([(header::CONTENT_TYPE, "application/json")], serde_json::to_vec(body)?).into_response())
}

pub(super) fn project(call: &Call) -> Result<Response> {
    let (manifest, view) = (call.snapshot.project.manifest(), call.view()?);
    json(&json!({
        "built_by": manifest.built_by,
        "settings": manifest.settings,
        "corpora": manifest.corpora,
        "tally": view.files().tally,
        "overview": view.overview()?,
        "genetics": call.snapshot.genetics.is_some(),
        "reports": call.snapshot.reports(),
    }))
}

pub(super) fn suggest(call: &Call) -> Result<Response> {
    json(&call.suggestions(10)?)
}

pub(super) fn partners(call: &Call, kind: Kind) -> Result<Response> {
    #[derive(Serialize)]
    struct Row<T> {
        #[serde(flatten)]
        columns: T,
        years: Vec<PairYear>,
    }

    #[derive(Serialize)]
    struct Page<'a, T> {
        #[serde(flatten)]
        anchor: Named,
        synonyms: Vec<&'a str>,
        as_of: Option<u16>,
        by: Score,
        total: usize,
        page: usize,
        pages: usize,
        note: Option<String>,
        rows: Vec<Row<T>>,
        network: Network,
    }

    let listing = Listing::new(call, kind)?;
    if listing.is_csv {
        return listing.csv();
    }
    let table = listing.view.ranking_table(listing.shown());
    let rows =
        table.objects().zip(listing.series()?).map(|(columns, years)| Row { columns, years });
    json(&Page {
        anchor: label(listing.view.library(), listing.anchor.index()),
        synonyms: listing.anchor.synonyms().collect(),
        as_of: listing.options.as_of,
        by: listing.by,
        total: listing.rows.len(),
        page: listing.page,
        pages: listing.pages(),
        note: listing.note()?,
        rows: rows.collect(),
        network: listing.network()?,
    })
}

pub(super) fn pair(call: &Call) -> Result<Response> {
    json(&call.pair()?)
}

pub(super) fn term(call: &Call) -> Result<Response> {
    ensure!(!call.query().is_empty(), BadQuery("q must name a term".to_owned()));
    json(&call.neighbourhood()?)
}
