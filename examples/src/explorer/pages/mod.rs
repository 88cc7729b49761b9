//! The HTML pages. Each module gathers what its template in `examples/templates` shows.

mod controls;
mod evidence;
mod overview;
mod pair;
mod partners;
mod term;

use anyhow::Result;
use askama::Template;
use axum::http::{StatusCode, header};
use axum::response::{Html, IntoResponse, Response};

use super::call::Call;
use super::failure::missing;
use super::glossary::counted;
use super::params::Params;
use crate::query::{NameError, Named};
pub(super) use overview::overview;
pub(super) use pair::pair;
pub(super) use partners::partners;
pub(super) use term::term;

/// A report styles itself, and may do nothing else.
const REPORT_POLICY: &str = "sandbox; default-src 'none'; style-src 'unsafe-inline'; img-src data:";

fn html(page: &impl Template) -> Result<Response> {
    Ok(Html(page.render()?).into_response())
}

/// A named link, with a word about where it leads.
struct Link {
    url: String,
    name: String,
    /// `gene`, `disease`, or whatever else it is.
    kind: String,
    detail: String,
}

impl Link {
    /// The link to a concept's partners, or to the neighbours of one that has no such page.
    fn to(concept: &Named, kind: &str, scope: &Params) -> Self {
        let url = match kind {
            "gene" | "disease" => scope.at(&[kind, &concept.id]),
            _ => scope.with("q", &concept.id).at(&["term"]),
        };
        Self { url, name: concept.name.clone(), kind: kind.to_owned(), detail: concept.id.clone() }
    }
}

/// A value, with its name and a note on it.
struct Fact {
    label: String,
    value: String,
    note: String,
}

impl Fact {
    fn new(label: impl ToString, value: impl ToString, note: impl ToString) -> Self {
        Self { label: label.to_string(), value: value.to_string(), note: note.to_string() }
    }
}

pub(super) fn search(call: &Call) -> Result<Response> {
    #[derive(Template)]
    #[template(path = "search.html")]
    struct Page<'a> {
        query: &'a str,
        /// Each with the number of its documents.
        found: Vec<(Link, String)>,
        as_term: String,
    }

    let found = call.suggestions(30)?.into_iter().map(|it| {
        let mut link = Link::to(&it.concept, &it.kind, &Params::default());
        if let Some(synonym) = it.synonym {
            link.detail += &format!(" · also called {synonym}");
        }
        (link, counted(it.documents, "document"))
    });
    let as_term = Params::default().with("q", call.query()).at(&["term"]);
    html(&Page { query: call.query(), found: found.collect(), as_term })
}

pub(super) fn report(call: &Call) -> Result<Response> {
    let page = call.snapshot.report(&call.names[0])?.ok_or_else(|| missing("no such report"))?;
    Ok(([(header::CONTENT_SECURITY_POLICY, REPORT_POLICY)], Html(page)).into_response())
}

pub(super) fn failure(
    status: StatusCode,
    cause: &str,
    name: Option<&NameError>,
) -> Result<Response> {
    #[derive(Template)]
    #[template(path = "failure.html")]
    struct Page<'a> {
        title: &'a str,
        cause: &'a str,
        links: Vec<Link>,
    }

    let title = match status {
        _ if name.is_some_and(|it| it.ambiguous) => "Which one?",
        StatusCode::NOT_FOUND => "Not found",
        StatusCode::BAD_REQUEST => "That cannot be answered",
        _ => "Something went wrong",
    };
    let links = name.iter().flat_map(|name| {
        name.candidates.iter().map(|it| Link::to(it, &name.kind, &Params::default()))
    });
    html(&Page { title, cause, links: links.collect() })
}
