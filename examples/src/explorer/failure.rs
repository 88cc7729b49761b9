//! From an error to a status, and to a page or a JSON object that gives the cause.

use anyhow::Error;
use axum::http::{StatusCode, Uri};
use axum::response::{IntoResponse, Response};
use serde_json::json;

use super::{api, pages};
use crate::query::{BadQuery, NameError};

#[derive(Debug, thiserror::Error)]
#[error("{0}")]
struct Missing(&'static str);

/// The error for a URL that leads nowhere.
pub(super) fn missing(cause: &'static str) -> Error {
    Missing(cause).into()
}

pub(super) fn respond(error: &Error, uri: &Uri) -> Response {
    let name = error.downcast_ref::<NameError>();
    let status = if error.is::<BadQuery>() || name.is_some_and(|it| it.ambiguous) {
        StatusCode::BAD_REQUEST
    } else if name.is_some() || error.is::<Missing>() {
        StatusCode::NOT_FOUND
    } else {
        eprintln!("error: {error:#}");
        StatusCode::INTERNAL_SERVER_ERROR
    };
    // The further lines of a name's error list the candidates, which are given apart.
    let message = format!("{error:#}");
    let cause = message.lines().next().unwrap_or_default();
    let body = if uri.path().starts_with("/api/") {
        let suggestions = name.map_or(&[][..], |it| &it.candidates);
        api::json(&json!({ "error": cause, "suggestions": suggestions }))
    } else {
        pages::failure(status, cause, name)
    };
    (status, body.unwrap_or_else(|_| message.clone().into_response())).into_response()
}
