//! A term's neighbours, now and over time.

use anyhow::Result;
use askama::Template;
use axum::response::Response;
use clap::ValueEnum;
use ner_dict::Kind;

use super::controls::{Choice, Controls};
use super::{Link, html};
use crate::explorer::call::{Call, Neighbourhood};
use crate::explorer::glossary::{NONE, decimal};
use crate::explorer::params::name_of;
use crate::query::{Among, Similar};

/// The neighbours that fit on a year's line.
const A_YEAR: usize = 6;

struct Year {
    year: u16,
    moved: String,
    /// Each with whether no earlier year showed it.
    neighbours: Vec<(Link, bool)>,
}

#[derive(Template)]
#[template(path = "term.html")]
struct Page<'a> {
    name: &'a str,
    note: Option<String>,
    among: Vec<Choice>,
    controls: Controls,
    /// Each with the length of its bar, from 0 to 100.
    neighbours: Vec<(Link, f32)>,
    years: Vec<Year>,
    api: String,
}

pub(crate) fn term(call: &Call) -> Result<Response> {
    let (query, library, among) = (call.query(), call.view()?.library(), call.among()?);
    let Neighbourhood { note, neighbours, years } = match query {
        "" => Neighbourhood::default(),
        _ => call.neighbourhood()?,
    };
    let link = |it: &Similar| Link {
        url: call.params.with("q", it.id.as_ref().unwrap_or(&it.term)).at(&["term"]),
        name: it.term.clone(),
        kind: it.kind.clone(),
        detail: decimal(it.cosine.into(), 2),
    };
    let mut seen = rustc_hash::FxHashSet::default();
    let years = years.iter().map(|it| Year {
        year: it.year,
        moved: it.moved.map_or(NONE.to_owned(), |it| decimal(it.into(), 2)),
        neighbours: it
            .neighbours
            .iter()
            .take(A_YEAR)
            .map(|it| (link(it), seen.insert(&it.term)))
            .collect(),
    });
    // Links name a concept by its id, and the page by its name.
    let collections = library.collections().iter().filter_map(|it| library.collection(it));
    let mut concepts =
        [Kind::Gene, Kind::Disease].into_iter().chain(collections).filter_map(|kind| {
            library
                .resolve(kind, query)
                .one()
                .map(|it| library.concept(it))
                .filter(|it| it.id() == query)
        });
    let choice = |it: &Among| Choice {
        value: name_of(it),
        label: format!("{it:?}"),
        selected: *it == among,
    };
    html(&Page {
        name: concepts.next().map_or(query, |it| it.name()),
        note,
        among: Among::value_variants().iter().map(choice).collect(),
        controls: Controls::new(call)?,
        neighbours: neighbours
            .iter()
            .map(|it| (link(it), (100.0 * it.cosine.max(0.0)).round()))
            .collect(),
        years: years.collect(),
        api: call.params.at(&["api", "term"]),
    })
}
