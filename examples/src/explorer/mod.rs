//! The site and JSON API of `litmine serve`. It computes no score: [`crate::query`] does.
//!
//! A route is a plain function from a `Call` to a response, run off the network thread.

mod api;
mod call;
mod failure;
mod figures;
mod glossary;
mod guard;
mod listing;
mod pages;
mod params;
mod site;

use std::net::TcpListener;
use std::sync::Arc;

use anyhow::Result;
use axum::extract::rejection::RawPathParamsRejection;
use axum::extract::{RawPathParams, State};
use axum::http::{Uri, header};
use axum::response::Response;
use axum::routing::{MethodRouter, get};
use axum::{Router, middleware};
use ner_dict::Kind::{Disease, Gene};

use crate::query::BadQuery;
use call::Call;
use params::Params;
pub use site::{Extras, Site};

/// The parameters of each kind of route.
const SEARCH: &[&str] = &["q", "size"];
const LIST: &[&str] =
    &["as_of", "corpus", "by", "novel", "genetics", "sort", "order", "page", "size", "format"];
const PAIR: &[&str] = &["as_of", "corpus", "sentences"];
const TERM: &[&str] = &["q", "among", "as_of", "corpus", "size"];

impl Site {
    /// Answers requests until the process ends.
    pub fn serve(self, listener: TcpListener) -> Result<()> {
        let is_local = listener.local_addr()?.ip().is_loopback();
        let routes = routes().layer(middleware::from_fn_with_state(is_local, guard::check));
        // Further requests wait their turn, so that memory does not grow with the connections.
        let at_once = 2 * rayon::current_num_threads() + 2;
        let mut runtime = tokio::runtime::Builder::new_current_thread();
        runtime.max_blocking_threads(at_once).enable_all().build()?.block_on(async {
            listener.set_nonblocking(true)?;
            let listener = tokio::net::TcpListener::from_std(listener)?;
            Ok(axum::serve(listener, routes.with_state(Arc::new(self))).await?)
        })
    }
}

fn routes() -> Router<Arc<Site>> {
    let openapi = asset("application/json", include_str!("assets/openapi.json"));
    Router::new()
        .route("/", route(&["corpus"], pages::overview))
        .route("/search", route(SEARCH, pages::search))
        .route("/disease/{id}", route(LIST, |call| pages::partners(call, Disease)))
        .route("/gene/{id}", route(LIST, |call| pages::partners(call, Gene)))
        .route("/pair/{gene}/{disease}", route(PAIR, pages::pair))
        .route("/term", route(TERM, pages::term))
        .route("/reports/{name}", route(&[], pages::report))
        .route("/api/project", route(&["corpus"], api::project))
        .route("/api/suggest", route(SEARCH, api::suggest))
        .route("/api/disease/{id}", route(LIST, |call| api::partners(call, Disease)))
        .route("/api/gene/{id}", route(LIST, |call| api::partners(call, Gene)))
        .route("/api/pair/{gene}/{disease}", route(PAIR, api::pair))
        .route("/api/term", route(TERM, api::term))
        .route("/api", openapi.clone())
        .route("/api/", openapi.clone())
        .route("/api/openapi.json", openapi)
        .route("/assets/style.css", asset("text/css; charset=utf-8", STYLE))
        .route("/assets/explorer.js", asset("text/javascript", include_str!("assets/explorer.js")))
        .route("/assets/icon.svg", asset("image/svg+xml", include_str!("assets/icon.svg")))
        .fallback(async |uri: Uri| failure::respond(&failure::missing("no such page"), &uri))
}

const STYLE: &str = concat!(
    include_str!("assets/frame.css"),
    include_str!("assets/content.css"),
    include_str!("assets/figures.css"),
);

fn asset(media_type: &'static str, text: &'static str) -> MethodRouter<Arc<Site>> {
    get(async move || ([(header::CONTENT_TYPE, media_type)], text))
}

/// A route that takes these parameters and no others.
fn route(
    known: &'static [&'static str],
    answer: fn(&Call) -> Result<Response>,
) -> MethodRouter<Arc<Site>> {
    type Path = Result<RawPathParams, RawPathParamsRejection>;
    get(async move |State(site): State<Arc<Site>>, path: Path, uri: Uri| {
        let query = uri.query().unwrap_or_default().to_owned();
        let work = move || {
            let path = path.map_err(|error| BadQuery(error.body_text()))?;
            let names =
                path.iter().map(|(_, name)| params::short("a name", name).map(str::to_owned));
            let names = names.collect::<Result<_>>()?;
            answer(&Call { snapshot: site.current(), names, params: Params::parse(&query, known)? })
        };
        let answered = tokio::task::spawn_blocking(work).await.unwrap_or_else(|it| Err(it.into()));
        answered.unwrap_or_else(|error| failure::respond(&error, &uri))
    })
}
